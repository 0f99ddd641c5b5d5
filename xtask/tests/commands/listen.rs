//! `cargo xtask listen`, with real requests on loopback.

use crate::scratch::{spawn, Scratch};
use serde_json::{json, Value};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::process::Child;

const DIR: &str = "solutions/boj1074";

struct Listener {
    child: Child,
    address: SocketAddr,
}

impl Listener {
    fn start(scratch: &Scratch) -> Self {
        let mut child = spawn(&mut scratch.command("listen --port 0"));
        let mut stdout = BufReader::new(child.stdout.as_mut().unwrap());
        let mut line = String::new();
        stdout.read_line(&mut line).unwrap();
        let address = line.trim().rsplit('/').next().unwrap().parse().unwrap();
        Self { child, address }
    }

    fn send(&self, method: &str, headers: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(self.address).unwrap();
        let head = format!("{method} / HTTP/1.1\r\nHost: localhost\r\nConnection: close");
        let request = format!("{head}\r\n{headers}\r\n\r\n{body}");
        stream.write_all(request.as_bytes()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    fn post(&self, body: impl ToString) -> String {
        self.post_from("chrome-extension://abc", &body.to_string())
    }

    fn post_from(&self, origin: &str, body: &str) -> String {
        let headers = format!("Origin: {origin}\r\nContent-Length: {}", body.len());
        self.send("POST", &headers, body)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn problem() -> Value {
    json!({
        "name": "Z",
        "group": "Baekjoon Online Judge",
        "url": "https://www.acmicpc.net/problem/1074",
        "memoryLimit": 512,
        "timeLimit": 500,
        "tests": [{"input": "a b\n", "output": "a\nb\n"}, {"input": "c\r\n", "output": "c"}],
    })
}

fn problem_with(field: &str, value: impl Into<Value>) -> Value {
    let mut problem = problem();
    problem[field] = value.into();
    problem
}

#[track_caller]
fn assert_reply(response: &str, status: u16, words: &str) {
    let matches = response.starts_with(&format!("HTTP/1.1 {status}"));
    assert!(matches && response.contains(words), "{response}");
}

#[test]
fn a_problem_arrives_ready_to_be_judged_whatever_its_title() {
    let scratch = Scratch::with(&[]);
    let listener = Listener::start(&scratch);
    assert!(listener.address.ip().is_loopback());
    let title = "별 \"*/ ../x\n[dependencies]\nx = '1'\u{202e}\x1b[2J";
    let response = listener.post(problem_with("name", title));
    assert_reply(&response, 200, r"\u{202e}\u{1b}[2J): 0.5 s, 512 MB, 2 new samples");
    assert_eq!(scratch.list("solutions"), ["boj1074"]);

    let manifest = scratch.read(&format!("{DIR}/Cargo.toml"));
    let manifest: toml_edit::DocumentMut = manifest.parse().unwrap();
    let stored = manifest["package"]["metadata"]["boj"]["title"].as_str();
    assert_eq!(stored, Some(title));
    let output = scratch.xtask("test 1074").succeeds();
    output.says("2 samples, 0.5 s, 512 MB");
}

#[test]
fn the_users_code_and_samples_are_never_touched() {
    let scratch = Scratch::with(&[]);
    scratch.xtask("new 1074").succeeds();
    let mine = ["src/main.rs", "samples/1.in", "samples/boj-1.out"];
    let mine = mine.map(|path| format!("{DIR}/{path}"));
    for path in &mine {
        scratch.write(path, "mine");
    }
    let listener = Listener::start(&scratch);
    assert_reply(&listener.post(problem()), 200, "2 new samples");
    assert_reply(&listener.post(problem_with("timeLimit", 3000)), 200, "0 new samples");
    let manifest = scratch.read(&format!("{DIR}/Cargo.toml"));
    assert!(manifest.contains("time-limit-seconds = 3\n"), "{manifest}");

    let edited = format!("{DIR}/samples/boj-2.out");
    scratch.write(&edited, "mine");
    assert_reply(&listener.post(problem()), 200, "boj-2 has the input of boj-4");
    for path in mine.iter().chain([&edited]) {
        assert_eq!(scratch.read(path), "mine");
    }
}

#[test]
fn a_bad_request_is_explained_and_listening_goes_on() {
    let scratch = Scratch::with(&[]);
    let listener = Listener::start(&scratch);
    // A client that says nothing must not hold up the others.
    let _silent = TcpStream::connect(listener.address).unwrap();
    for body in ["", "{", "[]", r#"{"name": "Z"}"#] {
        assert_reply(&listener.post(body), 400, "JSON");
    }
    for url in ["https://atcoder.jp/problem/1", "https://acmicpc.net/problem/../../1"] {
        assert_reply(&listener.post(problem_with("url", url)), 400, "not a BOJ problem");
    }
    for limit in ["timeLimit", "memoryLimit"] {
        assert_reply(&listener.post(problem_with(limit, -1)), 400, "bad limit");
    }
    assert_reply(&listener.send("GET", "Accept: */*", ""), 405, "POST");
    let from_a_page = listener.post_from("https://example.com", &problem().to_string());
    assert_reply(&from_a_page, 403, "web page");

    let large = " ".repeat((8 << 20) + 1);
    assert_reply(&listener.post(&large), 413, "8 MiB");
    let chunks = format!("{:x}\r\n{large}\r\n0\r\n\r\n", large.len());
    assert_reply(&listener.send("POST", "Transfer-Encoding: chunked", &chunks), 413, "8 MiB");
    listener.send("POST", "Content-Length: 999999999999999", "{}");

    assert_eq!(scratch.list("solutions"), [""; 0]);
    assert_reply(&listener.post(problem()), 200, "created");
    let second = scratch.xtask(&format!("listen --port {}", listener.address.port()));
    second.fails().says("--port");
}
