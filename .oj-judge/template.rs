//! <%url%>

#[allow(unused)]
use oj_io::{print, println, run, Input};

fn main() -> std::process::ExitCode {
    run(|_| {
        let mut input = Input::stdin();

        // Replace this loop.
        while !input.at_end()? {
            let word: String = input.read()?;
            println!("{word}");
        }
        Ok(())
    })
}
