//! Tests runs of many tests: their order, their summary, their JSON, and running them in parallel.

use crate::project::Project;
use crate::support::Run;
use serde_json::{json, Value};

/// Creates a project with tests `1` to `count`, which fail from `first_wrong` on.
fn echoes(count: u32, first_wrong: u32) -> Project {
    let project = Project::moody();
    for number in 1..=count {
        let answer = if number < first_wrong { number } else { 0 };
        project.sample(&number.to_string(), &format!("echo\n{number}"), &answer.to_string());
    }
    project
}

fn objects(run: &Run) -> Vec<Value> {
    run.stdout.lines().map(|line| serde_json::from_str(line).expect(line)).collect()
}

#[test_gates::slow]
#[test]
fn a_long_run_is_in_order_shows_few_failures_and_ends_with_a_summary() {
    let project = echoes(50, 8);
    let run = project.run("test a --jobs 4").fails().says("a failed 43 of 50 samples");
    let rows = run.stdout.lines().filter(|line| line.contains(" KB  "));
    assert!(rows.map(|row| row.split_whitespace().next().unwrap().parse().unwrap_or(0)).eq(1..=50));
    assert_eq!(run.stdout.matches("input, in ").count(), 3);
    run.says("summary: 7 AC, 43 WA\n  WA: 8, 9, 10,").says(" 50\n  slowest: ").says("largest: ");
    assert_eq!(project.list("target/oj-judge/a/runs"), ["10.stdout", "8.stdout", "9.stdout"]);

    let run = project.run("test a --jobs 4 --fail-fast").fails();
    run.says("summary: 7 AC, 1 WA; 42 did not run\n  WA: 8\n");

    let lines = objects(&project.run("test a --message-format json").fails());
    assert_eq!(lines.len(), 51);
    assert_eq!((&lines[7]["name"], &lines[7]["verdict"]), (&json!("8"), &json!("WA")));
    // Wine forgets the peak memory of a program that has ended.
    let is_wine = option_env!("UNDER_WINE").is_some();
    assert!(lines[7]["time_ms"].is_u64() && (lines[7]["memory_kb"].is_u64() || is_wine));
    assert_eq!(lines[50]["result"], "failed");
    assert_eq!(lines[50]["counts"], json!({ "AC": 7, "WA": 43 }));
}

#[test_gates::slow]
#[test]
fn json_has_a_summary_for_each_solution_whatever_becomes_of_it() {
    let project = echoes(1, 2);
    project.write("src/bin/brute.rs", "fn main() {}");
    for (name, settings) in [("b", ""), ("c", "no such setting")] {
        project.write(&format!("src/bin/{name}.rs"), "fn main() { missing() }");
        project.write(&format!("samples/{name}/1.in"), "");
        project.write(&format!("samples/{name}/problem.toml"), settings);
    }
    let results = |arguments: &str| {
        let lines =
            objects(&project.run(&format!("test {arguments} --message-format json")).fails());
        let summaries = lines.iter().filter(|it| it["type"] == "summary");
        Value::from_iter(summaries.map(|it| json!([it["solution"], it["result"]])))
    };
    assert_eq!(results("--all"), json!([["a", "passed"], ["b", "CE"], ["c", "error"]]));
    assert_eq!(results("nothing"), json!([[null, "error"]]));
}

#[test_gates::slow]
#[test]
fn flags_win_over_the_settings() {
    let project = Project::moody();
    project.set("time-limit-seconds = 5\nmemory-limit-mb = 100\ntolerance = 1e-9");
    project.sample("1", "echo\n1.001", "1");
    let run = project.run("test a --time-limit 0.5 --memory-limit 64 --tolerance 1e-2");
    run.succeeds().says("a: 1 sample, 0.5 s, 64 MB").never_says("summary");
}

#[test]
fn a_bad_limit_is_named_by_its_flag() {
    let project = Project::new();
    for (flag, value) in [
        ("--time-limit", "0"),
        ("--time-limit", "nan"),
        ("--memory-limit", "0"),
        ("--tolerance", "1"),
        ("--tolerance", "-1e-6"),
    ] {
        let run = project.run(&format!("test a {flag} {value}"));
        run.says(&format!("invalid value '{value}' for '{flag} "));
    }
}

/// A solution that logs each run. If another copy runs at the same time, it does what its input
/// says. With the input `always`, it needs no other copy.
#[cfg(unix)]
const JEALOUS: &str = r#"use std::{fs, io::Write, thread::sleep, time::Duration};
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let (mood, dir) = input.trim().split_once(' ').unwrap();
    let log = fs::File::options().append(true).open(format!("{dir}/log"));
    log.unwrap().write_all(b"x").unwrap();
    // The link breaks once this run's folder is removed, so a working link means a running copy.
    fs::write("mine", "").unwrap();
    let mine = format!("{dir}/running/{}", std::process::id());
    std::os::unix::fs::symlink(fs::canonicalize("mine").unwrap(), &mine).unwrap();
    sleep(Duration::from_millis(200));
    let all = fs::read_dir(format!("{dir}/running")).unwrap().flatten();
    let has_neighbour = all.filter(|it| it.path().exists()).count() > 1;
    match mood {
        "spin" if has_neighbour => loop {},
        "abort" if has_neighbour => std::process::abort(),
        "always" => loop {},
        _ => println!("{mood}"),
    }
}"#;

#[cfg(unix)]
#[test_gates::slow]
#[test]
fn only_what_a_neighbour_may_have_caused_is_run_again() {
    let project = Project::solving(JEALOUS);
    project.set("time-limit-seconds = 0.2");
    std::fs::create_dir(project.path("running")).unwrap();
    let runs = |mood: &str, summary: &str| {
        project.write("log", "");
        for number in 1..=11 {
            let input = format!("{mood} {}", project.path("").display());
            project.sample(&number.to_string(), &input, &mood.replace("wrong", "right"));
        }
        project.run("test a --jobs 2").says(&format!("summary: {summary}\n"));
        project.read("log").len()
    };
    assert!(runs("spin", "11 AC") > 11);
    assert!(runs("abort", "11 AC") > 11);
    assert!(runs("always", "11 TLE") < 20);
    // Three of the runs are of the debug build.
    assert_eq!(runs("wrong", "11 WA"), 11 + 3);
}

#[cfg(unix)]
#[test_gates::slow]
#[test]
fn a_checkers_runs_may_share_a_file() {
    let project = echoes(12, 12);
    project.set("checker = ['sh', 'check.sh']");
    project.write("samples/a/check.sh", "cp \"$2\" seen; sleep 0.05; cmp -s seen \"$3\"");
    project.run("test a --jobs 4").fails().says("summary: 11 AC, 1 WA\n  WA: 12\n");
}

#[cfg(unix)]
#[test_gates::slow]
#[test]
fn points_are_added_up_and_count_as_a_pass() {
    let project = Project::moody();
    project.set("checker = ['sh', 'score.sh']");
    project.write("samples/a/score.sh", "echo \"points $(cat \"$2\")\" >&2; exit 7");
    project.write("samples/a/1.in", "echo\n60.5");
    project.write("samples/a/2.in", "echo\n100.5");
    project.run("test a").succeeds().says("a scored 161 points on 2 samples; paste ");
    let lines = objects(&project.run("test a --message-format json").succeeds());
    assert_eq!(
        Value::from_iter(lines.iter().map(|it| it["points"].clone())),
        json!([60.5, 100.5, 161.0])
    );
}
