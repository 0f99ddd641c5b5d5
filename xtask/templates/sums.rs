// BOJ 15552, read and printed as this workspace's template does.
use oj_io::{println, read};

fn main() {
    for _ in 0..read() {
        let (a, b): (i64, i64) = read();
        println!("{}", a + b);
    }
}
