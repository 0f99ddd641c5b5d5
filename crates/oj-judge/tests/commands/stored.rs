//! Tests that files from earlier releases still open. The test of storage format 1 is among xtask's
//! tests, since xtask wrote that format.

use crate::project::{printing, Project};
use crate::support::{assert_reply, problem};

/// Format 2: `problem.toml`, `samples/NAME/` and `.oj-judge/`, as the second release wrote them.
#[test]
fn a_project_of_the_second_release_still_opens() {
    let project = Project::new();
    let settings =
        "judge = \"atcoder\"\nurl = \"https://atcoder.jp/contests/abc300/tasks/abc300_a\"\n\
                    title = \"A - N-choice question\"\ntime-limit-seconds = 1.5\n\
                    memory-limit-mb = 1024\ntolerance = 1e-6\n";
    project.write("src/bin/first.rs", printing("0.3333333"));
    project.write("samples/first/problem.toml", settings);
    for (name, answer) in [("atcoder-1", "0.333333333333\n"), ("mine", "0.34\n")] {
        project.write(&format!("samples/first/{name}.in"), "");
        project.write(&format!("samples/first/{name}.out"), answer);
    }
    let output = project.run("test https://atcoder.jp/contests/abc300/tasks/abc300_a -v").fails();
    let output = output.says("first: 2 samples, 1.5 s, 1024 MB").says("Checked for atcoder");
    output.gives("atcoder-1", "AC").gives("mine", "WA");
    assert_eq!(project.read("samples/first/problem.toml"), settings);

    project.write("kit/Cargo.toml", "[package]\nname = \"kit\"\nedition = \"2021\"\n");
    project.write("kit/src/lib.rs", "");
    project.write(".oj-judge/template.rs", "//! %name%: <%url%>\n\nfn main() {}\n");
    project.write(".oj-judge/dependencies.toml", "[dependencies]\nkit = { path = \"kit\" }\n");
    project.run("new 1000").succeeds();
    assert_eq!(
        project.read("src/bin/boj1000.rs"),
        "//! boj1000: <https://www.acmicpc.net/problem/1000>\n\nfn main() {}\n"
    );
    assert!(project.read("Cargo.toml").contains("kit = { path = \"kit\" }"));
}

/// Format 3: `settings.toml`, `.received.json` and more keys, as the third release wrote them.
#[test]
fn a_project_of_the_third_release_still_opens() {
    let project = Project::new();
    project.write("src/bin/boj1074.rs", printing("YES"));
    let settings = "judge = \"boj\"\nurl = \"https://www.acmicpc.net/problem/1074\"\ntitle = \"Z\"\n\
                    time-limit-seconds = 3\nmemory-limit-mb = 128\ncompare = \"words\"\n\
                    ignore-case = true\ninteractive = false\nchecker-style = \"testlib\"\ntests = \"more\"\n";
    project.write("samples/boj1074/problem.toml", settings);
    project.write(
        "samples/boj1074/.received.json",
        r#"{"title":"Z","seconds":0.5,"megabytes":128,"input_file":null,"output_file":null,"interactive":null}"#,
    );
    project.write("more/1.in", "");
    project.write("more/1.out", "yes");
    project.write(
        ".oj-judge/settings.toml",
        "open = [\"edit\", \"%file%\"]\nsubmit = [\"bin/send\", \"%url%\"]\n",
    );
    project.add_recorder("send");
    project.run("submit 1074").succeeds().says("1 test, 3 s, 128 MB");
    assert_eq!(project.recorded("send")[0][0], "https://www.acmicpc.net/problem/1074");

    // The record tells that the time limit is the user's edit, and that the memory limit is not.
    assert_reply(&project.listen().post(problem()), 200, "3 s, 512 MB, 2 new samples");
}

/// In formats 2 and 3, `new` wrote the default limits as real keys.
#[test]
fn the_default_limits_that_earlier_releases_wrote_still_give_way() {
    const SETTINGS: &str = "samples/boj1074/problem.toml";
    let written = "judge = \"boj\"\nurl = \"https://www.acmicpc.net/problem/1074\"\n\
                   time-limit-seconds = 2\nmemory-limit-mb = 256\n# tolerance = 1e-6\n";
    let project = Project::new();
    project.write("src/bin/boj1074.rs", "fn main() {}");
    project.write("t/problem.yaml", "limits: {time_limit: 3, memory: 512}");
    project.write("t/data/secret/1.in", "");
    project.write("t/data/secret/1.ans", "");
    let listener = project.listen();
    for (settings, with_package, after_click) in [
        (written.to_owned(), "3 s, 512 MB", "0.5 s, 512 MB"),
        (written.replace("256", "100"), "3 s, 100 MB", "0.5 s, 100 MB"),
        (written.replace("# tol", "tol"), "2 s, 256 MB", "0.5 s, 512 MB"),
        (format!("title = 'Z'\n{written}"), "2 s, 256 MB", "2 s, 256 MB"),
    ] {
        project.write(SETTINGS, &settings);
        project.run("test 1074 --tests t").succeeds().says(&format!("1 test, {with_package}"));
        assert_eq!(project.read(SETTINGS), settings);
        assert_reply(&listener.post(problem()), 200, &format!("): {after_click}"));
        std::fs::remove_dir_all(project.path("samples/boj1074")).unwrap();
    }
}
