//! Tests `contest`.

use crate::project::{printing, Project, MANIFEST};
use crate::support::{assert_reply, problem_with, until, Killed, Listener};
use serde_json::json;
use std::cell::Cell;
use std::fs::{self, File};
use std::time::Duration;
use test_gates::slow;

struct Contest {
    // This field comes first, so that the process is stopped before its folder is removed.
    listener: Listener,
    project: Project,
    /// How many bytes of the log have been checked.
    read: Cell<usize>,
}

/// Returns a correct solution with the comment `mark`, by which its bundle can be recognised.
fn right(mark: &str) -> String {
    format!("// {mark}\nfn main() {{ println!(\"{{}}\", mine::ONE); }}")
}

impl Contest {
    /// Starts `contest` in a project that has correct solutions `abc1_a` and `abc1_b`.
    fn start(prepare: impl FnOnce(&Project)) -> Self {
        let project = Project::new();
        project.write("src/lib.rs", "pub const ONE: u8 = 1;");
        for name in ["abc1_a", "abc1_b"] {
            project.write(&format!("src/bin/{name}.rs"), right(name));
            project.write(&format!("samples/{name}/1.in"), "");
            project.write(&format!("samples/{name}/1.out"), "1");
        }
        project.add_recorder("clipboard");
        prepare(&project);
        let log = File::create(project.path("log.txt")).unwrap();
        let mut command = project.command("contest --port 0");
        command.stdout(log.try_clone().unwrap()).stderr(log);
        for variable in ["VISUAL", "EDITOR", "TERM_PROGRAM"] {
            command.env_remove(variable);
        }
        let child = Killed(command.spawn().unwrap());
        until(|| project.read("log.txt").ends_with(" ]\n"));
        let log = project.read("log.txt");
        let address = log.lines().next().unwrap().rsplit('/').next().unwrap().parse().unwrap();
        Self { listener: Listener::of(child, address), project, read: Cell::new(log.len()) }
    }

    fn save(&self, name: &str, source: &str) {
        self.project.write(&format!("src/bin/{name}.rs"), source);
    }

    fn click(&self, task: &str, batch: &str) -> String {
        let mut problem =
            problem_with("url", format!("https://atcoder.jp/contests/x/tasks/{task}"));
        problem["batch"] = json!({ "id": batch, "size": 2 });
        problem["tests"] = json!([{ "input": task, "output": "1" }]);
        self.listener.post(problem)
    }

    /// Waits for this status line, and returns everything that was printed since the last wait.
    #[track_caller]
    fn shows(&self, states: &str) -> String {
        let line = format!("[ {states} ]\n");
        let news = || self.project.read("log.txt").split_off(self.read.get());
        until(|| news().contains(&line));
        let mut news = news();
        news.truncate(news.find(&line).unwrap() + line.len());
        self.read.set(self.read.get() + news.len());
        news
    }

    /// Returns the marking comment of each bundle that was copied.
    fn copies(&self) -> Vec<String> {
        let mark = |run: &Vec<String>| {
            let mut comments = run.last()?.lines().filter_map(|line| line.strip_prefix("// "));
            comments.find(|it| !it.contains(' ')).map(String::from)
        };
        self.project.recorded("clipboard").iter().map(|it| mark(it).unwrap()).collect()
    }
}

impl Drop for Contest {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.project.read("log.txt"));
        }
    }
}

#[slow]
#[test]
fn the_saved_solution_is_judged_and_copied_and_no_error_ends_it() {
    let contest = Contest::start(|_| ());
    let project = &contest.project;
    contest.save("abc1_a", &right("first"));
    assert!(contest.shows("abc1_a AC | abc1_b -").contains("the clipboard holds abc1_a"));
    contest.save("abc1_b", &printing("2"));
    assert!(contest.shows("abc1_a AC | abc1_b WA").contains("last copy here was of abc1_a"));

    // Vim saves by moving the file away and writing a new one. Other editors write a new file and
    // move it in.
    fs::rename(project.path("src/bin/abc1_b.rs"), project.path("src/bin/abc1_b.rs~")).unwrap();
    contest.save("abc1_b", "fn main() { unfinished }");
    contest.shows("abc1_a AC | abc1_b CE");
    project.write("src/bin/.new", right("second"));
    fs::rename(project.path("src/bin/.new"), project.path("src/bin/abc1_b.rs")).unwrap();
    contest.shows("abc1_a AC | abc1_b AC");

    assert_reply(&contest.listener.post("{"), 400, "JSON");
    project.write("Cargo.toml", "[package");
    let said = contest.shows("abc1_a changed | abc1_b error");
    assert!(said.contains("was of an earlier version of abc1_b"), "{said}");
    assert_reply(&contest.click("abc1_c", "x"), 500, "Cargo.toml");
    project.write("Cargo.toml", MANIFEST);
    contest.shows("abc1_a changed | abc1_b AC");
    project.write("src/lib.rs", "pub const ONE: u8 = 2;");
    assert!(!contest.shows("abc1_a changed | abc1_b WA").contains("abc1_a:"));

    // A save that changes nothing brings a solution back to the clipboard.
    project.write("samples/abc1_b/1.out", "2");
    contest.shows("abc1_a changed | abc1_b AC");
    contest.save("abc1_b", &right("second"));
    contest.shows("abc1_a changed | abc1_b AC");
    assert_eq!(contest.copies(), ["first", "second", "second", "second", "second"]);
}

#[slow]
#[test]
fn an_arrival_is_no_save_and_the_first_of_a_batch_is_opened() {
    let contest = Contest::start(|project| {
        project.add_recorder("edit");
        project.write(".oj-judge/settings.toml", "open = ['bin/edit', '%file%']");
        // Each new solution passes unedited, and creating the first one changes the manifest.
        project.write(".oj-judge/template.rs", right("template"));
        project.write("kit/Cargo.toml", MANIFEST.replace("mine", "kit"));
        project.write("kit/src/lib.rs", "");
        project.write(".oj-judge/dependencies.toml", "kit.path = 'kit'");
    });
    contest.save("abc1_a", &right("mine"));
    contest.shows("abc1_a AC | abc1_b -");
    for task in ["abc2_a", "arc9_a"] {
        assert_reply(&contest.click(task, "one"), 200, "created");
    }
    let mut said = contest.shows("abc2_a - | arc9_a -");
    // This click adds a sample on which the solution has not been judged.
    contest.click("abc1_a", "two");
    said += &contest.shows("abc1_a changed | abc1_b -");
    assert!(!said.contains(" KB "), "{said}");
    assert_eq!(contest.copies(), ["mine"]);
    until(|| contest.project.recorded("edit").len() == 2);
    for (run, file) in contest.project.recorded("edit").iter().zip(["abc2_a.rs", "abc1_a.rs"]) {
        assert!(
            same_file::is_same_file(&run[0], contest.project.path("src/bin").join(file)).unwrap()
        );
    }

    // The extension sends to every port that listens, so a `listen` may store the problem too.
    let mut problem = problem_with("url", "https://atcoder.jp/contests/x/tasks/abc3_a");
    problem["tests"] = json!([{ "input": "", "output": "1" }]);
    contest.project.listen().post(problem);
    std::thread::sleep(Duration::from_secs(1));
    contest.save("arc9_a", &right("new"));
    assert!(!contest.shows("abc2_a - | arc9_a AC").contains("abc3_a"));
}

#[slow]
#[test]
fn only_a_save_of_one_solution_takes_the_clipboard() {
    let contest = Contest::start(|_| ());
    let project = &contest.project;
    contest.save("abc1_a", &right("first"));
    contest.shows("abc1_a AC | abc1_b -");
    // Save two solutions in quick succession, as `cargo fmt` does.
    contest.save("abc1_a", &right("formatted"));
    std::thread::sleep(Duration::from_millis(80));
    contest.save("abc1_b", &right("formatted"));
    assert!(contest.shows("abc1_a AC | abc1_b AC").contains("none is copied"));

    // Write files as `stress`, `bundle -o` and a shell's redirection do.
    project.write("samples/abc1_b/2.in", "");
    contest.shows("abc1_a AC | abc1_b AC");
    project.write("submit.rs", right("bundled"));
    project.write("notes.out", "");
    contest.save("brute", &right("helper"));
    until(|| project.read("log.txt").contains("brute has no samples"));
    assert_eq!(contest.copies(), ["first"]);

    project.write("src/lib.rs", "pub const ONE: u8 = 2 - 1;");
    assert!(contest.shows("abc1_a AC | abc1_b changed").contains("holds abc1_a"));
}

#[slow]
#[test]
fn a_newer_save_stops_the_run_in_progress() {
    let contest = Contest::start(|project| {
        project.write("samples/abc1_a/problem.toml", "time-limit-seconds = 600");
    });
    let lock = contest.project.path("running.txt");
    let holding = format!(
        "fn main() {{
            let file = std::fs::File::create({lock:?}).unwrap();
            file.lock().unwrap();
            std::fs::write({:?}, \"\").unwrap();
            std::thread::sleep(std::time::Duration::from_secs(500));
        }}",
        contest.project.path("started.txt")
    );
    contest.save("abc1_a", &holding);
    until(|| contest.project.path("started.txt").exists());
    std::thread::sleep(Duration::from_secs(1));
    contest.save("abc1_b", &right("newer"));
    assert!(contest.shows("abc1_a - | abc1_b AC").contains("stopped judging abc1_a"));
    until(|| File::open(&lock).unwrap().try_lock().is_ok());
    assert_eq!(contest.copies(), ["newer"]);
}

#[slow]
#[test]
fn a_solution_that_is_saved_as_it_passes_is_not_copied() {
    let contest = Contest::start(|_| ());
    let (path, wrong) = (contest.project.path("src/bin/abc1_a.rs"), printing("2"));
    let saving =
        format!("fn main() {{ print!(\"1\"); std::fs::write({path:?}, {wrong:?}).unwrap() }}");
    contest.save("abc1_a", &saving);
    contest.shows("abc1_a WA | abc1_b -");
    assert!(contest.project.recorded("clipboard").is_empty());
}

#[slow]
#[test]
fn a_test_that_changes_during_its_run_is_judged_again() {
    let contest = Contest::start(|project| {
        project.write("samples/abc1_a/input2.txt", "");
        project.write("samples/abc1_a/output2.txt", "1");
    });
    let answer = contest.project.path("samples/abc1_a/output2.txt");
    let editing = format!(
        "fn main() {{
            std::thread::sleep(std::time::Duration::from_millis(200));
            if std::fs::read({answer:?}).unwrap() == b\"1\" {{ std::fs::write({answer:?}, \"2\").unwrap() }}
            print!(\"1\");
        }}"
    );
    contest.save("abc1_a", &editing);
    contest.shows("abc1_a WA | abc1_b -");
    assert!(contest.project.recorded("clipboard").is_empty());
}

#[slow]
#[test]
fn a_checker_that_writes_among_the_samples_does_not_stop_its_own_round() {
    let contest = Contest::start(|project| {
        let checker = "fn main() {
            std::fs::write(\"notes\", std::process::id().to_string()).unwrap();
            std::thread::sleep(std::time::Duration::from_millis(300));
        }";
        project.write("src/bin/check.rs", checker);
        project
            .write("samples/abc1_a/problem.toml", "checker = 'check'\nchecker-style = 'testlib'");
    });
    for mark in ["first", "second"] {
        contest.save("abc1_a", &right(mark));
        assert!(!contest.shows("abc1_a AC | abc1_b -").contains("stopped"));
    }
    contest.save("check", "fn main() { std::process::exit(1) }");
    contest.shows("abc1_a WA | abc1_b -");
}

#[slow]
#[test]
fn a_workspace_with_no_member_yet_gets_packages_that_are_watched() {
    let contest = Contest::start(|_| ());
    let project = &contest.project;
    project.write("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['solutions/*']");
    assert_reply(&contest.click("abc2_a", "one"), 200, "created");
    assert!(contest.shows("abc2_a -").contains("to have it opened"));
    project.write("solutions/abc2_a/src/main.rs", "mod part; fn main() { part::solve() }");
    project.write("solutions/abc2_a/src/part.rs", "pub fn solve() { println!(\"2\") }");
    contest.shows("abc2_a WA");
    project.write("solutions/abc2_a/src/part.rs", "pub fn solve() { println!(\"1\") }");
    assert!(contest.shows("abc2_a AC").contains("holds abc2_a"));
}

#[slow]
#[test]
fn deleting_or_renaming_another_solution_keeps_the_current_one() {
    let contest = Contest::start(|_| ());
    let project = &contest.project;
    project.write("src/lib.rs", "pub const ONE: u8 = 1 * 1;");
    until(|| project.read("log.txt").contains("no solution has been yet"));
    contest.save("abc1_a", &right("first"));
    contest.shows("abc1_a AC | abc1_b -");
    fs::rename(project.path("src/bin/abc1_b.rs"), project.path("src/bin/abc1_c.rs")).unwrap();
    std::thread::sleep(Duration::from_secs(1));
    fs::remove_file(project.path("src/bin/abc1_c.rs")).unwrap();
    std::thread::sleep(Duration::from_secs(1));
    project.write("src/lib.rs", "pub const ONE: u8 = 2;");
    contest.shows("abc1_a WA");
}

#[cfg(unix)]
#[slow]
#[test]
fn saves_are_seen_through_links_and_build_scripts_and_past_unreadable_folders() {
    use std::os::unix::fs::{symlink, PermissionsExt};
    let outside = crate::support::Folder::new();
    let contest = Contest::start(|project| {
        fs::remove_file(project.path("src/bin/abc1_a.rs")).unwrap();
        outside.write("a.rs", printing("2"));
        symlink(outside.path("a.rs"), project.path("src/bin/abc1_a.rs")).unwrap();
        project.write("build.rs", r#"fn main() { print!("cargo:rustc-env=N={}", std::fs::read_to_string("n.txt").unwrap()) }"#);
        project.write("n.txt", "1");
        fs::create_dir(project.path("samples/locked")).unwrap();
        fs::set_permissions(project.path("samples/locked"), PermissionsExt::from_mode(0o0))
            .unwrap();
    });
    let project = &contest.project;
    fs::set_permissions(project.path("samples/locked"), PermissionsExt::from_mode(0o700)).unwrap();
    outside.write("a.rs", "fn main() { print!(env!(\"N\")) }");
    contest.shows("abc1_a AC | abc1_b -");
    project.write("n.txt", "2");
    contest.shows("abc1_a WA | abc1_b -");
}
