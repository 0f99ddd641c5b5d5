use crate::Error;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

/// Runs `solve` on standard output. Reports any error but a closed pipe.
pub fn run(solve: fn(&mut dyn Write) -> Result<(), Error>) -> ExitCode {
    match solve(&mut raw_stdout()) {
        Err(Error::Io(error)) if error.kind() == ErrorKind::BrokenPipe => {}
        Err(error) => {
            eprintln!("error: {error}");
            return ExitCode::FAILURE;
        }
        Ok(()) => {}
    }
    ExitCode::SUCCESS
}

/// Avoids `Stdout`, which splits each write at its last newline.
fn raw_stdout() -> Box<dyn Write> {
    #[cfg(unix)]
    if let Ok(fd) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Box::new(std::fs::File::from(fd));
    }
    Box::new(io::stdout())
}
