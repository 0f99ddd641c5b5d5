//! A running `listen`, and real requests to it on loopback.

use super::{spawn, Killed};
use serde_json::{json, Value};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::process::Command;

pub struct Listener {
    child: Killed,
    pub address: SocketAddr,
}

impl Listener {
    /// Starts `command`, which must be `listen --port 0`, and reads the address that it prints.
    pub fn start(mut command: Command) -> Self {
        let mut child = spawn(&mut command);
        let mut stdout = BufReader::new(child.stdout.as_mut().unwrap());
        let mut line = String::new();
        stdout.read_line(&mut line).unwrap();
        let address = line.trim().rsplit('/').next().unwrap().parse().unwrap();
        Self { child: Killed(child), address }
    }

    /// Wraps a process that has been started already, with its output sent elsewhere.
    pub fn of(child: Killed, address: SocketAddr) -> Self {
        Self { child, address }
    }

    pub fn send(&self, method: &str, headers: &str, body: &str) -> String {
        let head = format!("{method} / HTTP/1.1\r\nHost: localhost\r\nConnection: close");
        self.send_raw(&format!("{head}\r\n{headers}\r\n\r\n{body}"))
    }

    /// Kills the process, and returns what it has printed on standard error.
    pub fn stop(mut self) -> String {
        self.child.0.kill().unwrap();
        std::io::read_to_string(self.child.0.stderr.take().unwrap()).unwrap()
    }

    pub fn send_raw(&self, request: &str) -> String {
        let mut stream = TcpStream::connect(self.address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        stream.shutdown(Shutdown::Write).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    pub fn post(&self, body: impl ToString) -> String {
        self.post_from("chrome-extension://abc", &body.to_string())
    }

    pub fn post_from(&self, origin: &str, body: &str) -> String {
        let headers = format!("Origin: {origin}\r\nContent-Length: {}", body.len());
        self.send("POST", &headers, body)
    }
}

pub fn problem() -> Value {
    json!({
        "name": "Z",
        "group": "Baekjoon Online Judge",
        "url": "https://www.acmicpc.net/problem/1074",
        "memoryLimit": 512,
        "timeLimit": 500,
        "tests": [{"input": "a b\n", "output": "a\nb\n"}, {"input": "c\r\n", "output": "c"}],
    })
}

pub fn problem_with(field: &str, value: impl Into<Value>) -> Value {
    let mut problem = problem();
    problem[field] = value.into();
    problem
}

#[track_caller]
pub fn assert_reply(response: &str, status: u16, words: &str) {
    let matches = response.starts_with(&format!("HTTP/1.1 {status}"));
    assert!(matches && response.contains(words), "{response}");
}
