//! <%url%>

use oj_io::{run, Input};
use std::process::ExitCode;

fn main() -> ExitCode {
    run(|out| {
        let mut input = Input::stdin();

        // Replace this loop, which repeats each word of the input.
        while !input.at_end()? {
            let word: String = input.read()?;
            writeln!(out, "{word}")?;
        }
        Ok(())
    })
}
