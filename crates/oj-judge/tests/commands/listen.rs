//! Tests `listen`, with real requests on loopback.

use crate::project::Project;
use crate::support::{assert_reply, problem, problem_with, until};
use serde_json::{json, Value};
use std::io::Write;
use std::net::TcpStream;

const SETTINGS: &str = "samples/boj1074/problem.toml";

#[test]
fn a_problem_arrives_ready_to_be_judged_whatever_its_title() {
    let project = Project::new();
    let listener = project.listen();
    assert!(listener.address.ip().is_loopback());
    let title = "별 \"*/ ../x\n[dependencies]\nx = '1'\u{202e}\x1b[2J";
    let response = listener.post(problem_with("name", title));
    assert_reply(&response, 200, r"\u{202e}\u{1b}[2J): 0.5 s, 512 MB, 2 new samples");
    assert_eq!(project.list("src/bin"), ["boj1074.rs"]);

    let settings: toml_edit::DocumentMut = project.read(SETTINGS).parse().unwrap();
    assert_eq!(settings["title"].as_str(), Some(title));
    project.run("test 1074").succeeds().says("2 samples, 0.5 s, 512 MB");
}

#[test]
fn the_users_code_and_samples_are_never_touched() {
    let project = Project::new();
    project.run("new 1074").succeeds();
    let mine = ["src/bin/boj1074.rs", "samples/boj1074/1.in", "samples/boj1074/boj-1.out"];
    for path in mine {
        project.write(path, "mine");
    }
    let listener = project.listen();
    assert_reply(&listener.post(problem()), 200, "2 new samples");
    assert_reply(&listener.post(problem_with("timeLimit", 3000)), 200, "0 new samples");
    assert!(project.read(SETTINGS).contains("time-limit-seconds = 3\n"));

    let edited = "samples/boj1074/boj-2.out";
    project.write(edited, "mine");
    assert_reply(&listener.post(problem()), 200, "boj-2 has the input of boj-4");
    for path in mine.iter().chain([&edited]) {
        assert_eq!(project.read(path), "mine");
    }
}

#[test]
fn each_problem_of_a_contest_is_made_as_it_arrives_though_nobody_reads_the_reply() {
    let project = Project::new();
    let listener = project.listen();
    for index in ["a", "b", "c"] {
        let mut problem =
            problem_with("url", format!("https://codeforces.com/contest/9/problem/{index}"));
        problem["batch"] = json!({"id": "one", "size": 4});
        let body = problem.to_string();
        let cookies = format!("Cookie: a={}\r\n", "b".repeat(4000)).repeat(150);
        let request =
            format!("POST / HTTP/1.1\r\n{cookies}Content-Length: {}\r\n\r\n{body}", body.len());
        TcpStream::connect(listener.address).unwrap().write_all(request.as_bytes()).unwrap();
        until(|| project.path(&format!("samples/cf9_{index}/codeforces-2.in")).exists());
    }
    assert_eq!(project.list("src/bin"), ["cf9_a.rs", "cf9_b.rs", "cf9_c.rs"]);
    assert!(project.read("samples/cf9_c/problem.toml").contains("judge = \"codeforces\""));
}

#[test_gates::slow]
#[test]
fn problems_of_an_unknown_site_get_safe_names_of_their_own() {
    let project = Project::new();
    let listener = project.listen();
    let post = |url: &str, title: &str| {
        let mut problem = problem_with("url", url);
        problem["name"] = title.into();
        listener.post(problem)
    };
    assert_reply(&post("https://oj.test/../../a/b", "One"), 200, "compared by words");
    assert_reply(&post("https://oj.test/a.b", "One"), 200, "created");
    assert_reply(&post("https://oj.test/a.b", "Two"), 200, "created");
    assert_reply(&post("https://oj.test/a.b", "One"), 200, "nothing changed in oj_a_b_2");
    assert_reply(&post("", "../x"), 200, "created");
    assert_eq!(project.list("samples"), ["oj_a_b", "oj_a_b_2", "oj_a_b_3", "problem"]);
    assert!(project.read("samples/oj_a_b/problem.toml").contains("compare = \"words\""));
    project.run("test oj_a_b_3").succeeds().gives("web-1", "AC");
}

#[test]
fn a_limit_that_is_missing_null_or_zero_gets_the_default() {
    let project = Project::new();
    let listener = project.listen();
    let mut bare = problem_with("timeLimit", Value::Null);
    bare.as_object_mut().unwrap().remove("memoryLimit");
    let response = listener.post(bare);
    assert_reply(&response, 200, "no time limit came with it, so it has the default 2 s");
    assert_reply(&response, 200, "no memory limit came with it, so it has the default 256 MB");

    project.replace(SETTINGS, "# memory-limit-mb = 256", "memory-limit-mb = 64");
    assert_reply(&listener.post(problem_with("memoryLimit", 0)), 200, "0.5 s, 64 MB");
}

#[test]
fn every_refusal_shows_in_the_terminal_and_listening_goes_on() {
    let project = Project::new();
    let listener = project.listen();
    // A client that says nothing must not hold up the others.
    let _silent = TcpStream::connect(listener.address).unwrap();
    let large = " ".repeat((8 << 20) + 1);
    let chunked = |body: &str| {
        let chunks = format!("{:x}\r\n{body}\r\n0\r\n\r\n", body.len());
        listener.send("POST", "Transfer-Encoding: chunked", &chunks)
    };
    let refusals = [
        (listener.post(""), 400, "JSON"),
        (listener.post("[]"), 400, "JSON"),
        (listener.post(r#"{"name": "Z"}"#), 400, "missing field"),
        (listener.post(problem_with("timeLimit", -1)), 400, "bad limit"),
        (listener.post(problem_with("memoryLimit", -1)), 400, "bad limit"),
        (listener.send("GET", "Accept: */*", ""), 405, "POST"),
        (listener.post_from("https://example.com", &problem().to_string()), 403, "web page"),
        (listener.post(&large), 413, "8 MiB"),
        (chunked(&large), 413, "8 MiB"),
        (listener.send("POST", "Content-Length: 999999999999999", "{}"), 413, "8 MiB"),
        (listener.send("POST", "Content-Length: many", "{}"), 400, "not a number"),
        (listener.send("POST", "Content-Length: 9", "{}"), 400, "cut short"),
        (listener.send("POST", &format!("Cookie: {large}"), ""), 400, "2 MiB"),
        (listener.send_raw("\x16\x03 hello\r\n\r\n"), 400, "not HTTP"),
    ];
    assert!(!project.path("samples").exists());
    assert_reply(&chunked(&problem().to_string()), 200, "created");
    project.run(&format!("listen --port {}", listener.address.port())).fails().says("--port");

    let terminal = listener.stop();
    assert_eq!(terminal.lines().count(), refusals.len(), "{terminal}");
    for ((response, status, words), line) in refusals.iter().zip(terminal.lines()) {
        assert_reply(response, *status, words);
        assert!(line.contains(words), "{line}");
    }
}

#[test]
fn localhost_may_mean_either_address() {
    let project = Project::new();
    let mut listener = project.listen();
    // Use IPv6 if the machine has it. Otherwise the request goes over IPv4.
    if let Ok(other) = std::net::TcpListener::bind("[::1]:0") {
        let taken = other.local_addr().unwrap();
        project.run(&format!("listen --port {}", taken.port())).fails().says("cannot listen");
        listener.address.set_ip(taken.ip());
    }
    assert_reply(&listener.post(problem()), 200, "2 new samples");
}
