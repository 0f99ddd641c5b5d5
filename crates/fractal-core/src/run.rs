use std::io::{stdout, ErrorKind, Result, Write};
use std::process::ExitCode;

/// Runs `solve` on standard output. Reports any error but a closed pipe.
pub fn run(solve: fn(&mut dyn Write) -> Result<()>) -> ExitCode {
    match solve(&mut raw_stdout()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

/// Avoids `Stdout`, which splits each write at its last newline.
fn raw_stdout() -> Box<dyn Write> {
    #[cfg(unix)]
    if let Ok(fd) = std::os::fd::AsFd::as_fd(&stdout()).try_clone_to_owned() {
        return Box::new(std::fs::File::from(fd));
    }
    Box::new(stdout())
}
