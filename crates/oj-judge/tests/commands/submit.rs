//! Tests `submit`.

use crate::project::{printing, Project};
use crate::support::run;

/// Creates a project whose solution `abc400_a` passes.
fn project(settings: &str) -> Project {
    let project = Project::new();
    project.write("src/bin/abc400_a.rs", printing("1"));
    project.write("samples/abc400_a/1.in", "");
    project.write("samples/abc400_a/1.out", "1");
    project.write(".oj-judge/settings.toml", settings);
    project
}

#[test]
fn the_users_command_gets_the_bundle_only_after_a_pass_under_a_full_name() {
    let project =
        project("\u{feff}submit = ['bin/send', '%url%', '--file=%file%', '$HOME * %edition%']\r\n");
    project.add_recorder("send");
    project.run("submit abc400_a").fails().says("has no `url`");
    let url = "https://oj.test/a b;%file%&%url%";
    project.write("samples/abc400_a/problem.toml", format!("url = '{url}'"));
    for guess in ["submit", "submit a", "submit ."] {
        project.run(guess).fails().says("full name");
    }
    project.write("samples/abc400_a/1.out", "2");
    project.run("submit abc400_a").fails().says("nothing was submitted").gives("1", "WA");
    assert!(project.recorded("send").is_empty());

    project.write("samples/abc400_a/1.out", "1");
    project.run("test abc400_a").succeeds();
    run(project.command("submit abc400_a").current_dir(project.path("src")), "yes")
        .succeeds()
        .says(&format!("submitting it to {url}"));
    let [words] = &project.recorded("send")[..] else { panic!("it did not run once") };
    assert_eq!([&*words[0], &*words[2], &*words[3]], [url, "$HOME * 2021", "yes"]);
    let (file, bundle) = (&words[1]["--file=".len()..], "target/bundle/abc400_a/main.rs");
    assert_eq!(std::fs::read_to_string(file).unwrap(), project.read(bundle));

    // A later build leaves the submitted file alone.
    project.write("src/bin/abc400_a.rs", printing("untested"));
    project.run("bundle abc400_a").succeeds();
    assert!(!std::fs::read_to_string(file).unwrap().contains("untested"));
    project.write("samples/abc400_a/1.out", "untested");
    project.write(".oj-judge/settings.toml", "submit = ['bin/send', 'fail']");
    project.run("submit src/bin/abc400_a.rs").fails().says("the `submit` command failed");
}

#[test]
fn a_solution_that_is_saved_while_it_is_judged_is_not_submitted() {
    let project = project("submit = ['bin/send']");
    project.add_recorder("send");
    let (path, draft) = (project.path("src/bin/abc400_a.rs"), project.path("draft"));
    // The program may run before its bundle's check has ended, so the source that it saves must
    // still pass that check.
    let saving = format!(
        "fn main() {{
            let source = std::fs::read_to_string({path:?}).unwrap();
            std::fs::write({draft:?}, source + \"\\n\").unwrap();
            std::fs::rename({draft:?}, {path:?}).unwrap();
            print!(\"1\")
        }}"
    );
    project.write("src/bin/abc400_a.rs", saving);
    project.run("submit abc400_a").fails().says("abc400_a.rs changed during the run");
    assert!(project.recorded("send").is_empty());
}

#[test]
fn a_bad_command_is_named_before_any_work() {
    for (settings, words) in [
        ("submit = 'oj submit %file%'", "a list of words"),
        ("submit = []", "the list is empty"),
        ("sumbit = ['oj']", "unknown field"),
        ("submit = ['no-such-command']", "there is no command"),
    ] {
        let ran = project(settings).run("submit abc400_a").fails();
        ran.says(words).says("settings.toml").never_says("1 sample");
    }
    let project = project("submit = ['rustc', '%url%']");
    project.write("samples/abc400_a/problem.toml", "url = '--version'");
    project.run("submit abc400_a").fails().says("is not an address");
}

#[test]
fn with_no_command_the_bundle_is_copied_and_the_address_is_shown() {
    let project = project("");
    project.add_recorder("clipboard");
    project.write("samples/abc400_a/problem.toml", "url = 'https://boj.kr/1000'");
    project.run("submit 1000").fails().says("abc400_a stands for").says("correct `url` in");
    for (from, to) in
        [("src/bin/abc400_a.rs", "src/bin/sum.rs"), ("samples/abc400_a", "samples/sum")]
    {
        std::fs::rename(project.path(from), project.path(to)).unwrap();
    }
    let ran = project.run("submit 1000");
    ran.succeeds().says("submit it at https://www.acmicpc.net/submit/1000 as Rust 2021\n");
    assert_eq!(project.recorded("clipboard"), [[project.read("target/bundle/sum/main.rs")]]);
}
