//! BOJ 15552 as a user of proconio writes it.

use proconio::{fastout, input};

#[fastout]
fn main() {
    input!(count: usize);
    for _ in 0..count {
        input!(a: i64, b: i64);
        println!("{}", a + b);
    }
}
