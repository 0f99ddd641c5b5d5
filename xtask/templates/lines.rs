// A million short lines through `run`.
fn main() -> std::process::ExitCode {
    oj_io::run(|out| (0..1_000_000).try_for_each(|line| writeln!(out, "{line}")))
}
