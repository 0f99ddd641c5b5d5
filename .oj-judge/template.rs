//! <%url%>

// With this, `print!` and `println!` are oj-io's fast ones, in every module.
#[macro_use]
extern crate oj_io;

use oj_io::prelude::*;

fn main() {
    // Replace this loop. Also at hand: read_vec, read_matrix, read_index, read_line, read_lines, join.
    while !at_end() {
        let word: String = read();
        println!("{word}");
    }
}
