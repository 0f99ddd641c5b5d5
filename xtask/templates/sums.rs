// BOJ 15552, read and printed as this workspace's template does.
use oj_io::{println, run, Input};

fn main() -> std::process::ExitCode {
    run(|_| {
        let mut input = Input::stdin();
        for _ in 0..input.read::<usize>()? {
            let (a, b): (i64, i64) = input.read()?;
            println!("{}", a + b);
        }
        Ok(())
    })
}
