//! Copies one program's output to the other program's input, and writes a transcript.

use crate::session::lock;
use std::fs::File;
use std::io::{self, BufWriter, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::sync::Mutex;
use std::time::Duration;

/// How long to hide the end of a program's output from the other program. This gives the supervisor
/// time to see the writer's exit first.
const DELAY: Duration = Duration::from_millis(300);

/// How much longer to hide it if the writer has crashed. An interactor that gives its verdict
/// within this time cannot have been misled by the solution's crash.
const DELAY_AFTER_CRASH: Duration = Duration::from_secs(1);

/// Tells a relay that the program whose output it carries has failed.
pub struct Crashed;

/// The program that printed a part of the dialogue.
#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Solution,
    Interactor,
}

/// Carries one direction of a dialogue.
pub struct Relay {
    pub speaker: Speaker,
    pub from: PipeReader,
    pub to: PipeWriter,
    /// A file that receives a copy of everything that the speaker prints.
    pub copy: File,
    /// Controls the delay at the end of the stream. A message extends the delay, and dropping the
    /// sender ends it.
    pub hold: Receiver<Crashed>,
}

/// The dialogue as text. The solution's lines start with `> `, and the interactor's with `< `.
pub struct Transcript {
    file: BufWriter<File>,
    /// The speaker whose last line has no newline yet, if any.
    unfinished: Option<Speaker>,
}

impl Relay {
    /// Copies until the speaker's output ends, waits out the delay, and closes the reader's input.
    /// Sets `has_closed` before the reader can see that.
    pub fn run(
        mut self,
        transcript: &Mutex<Transcript>,
        has_closed: &AtomicBool,
    ) -> io::Result<()> {
        let mut copy = BufWriter::new(self.copy);
        let mut buffer = vec![0; 1 << 16];
        while let length @ 1.. = self.from.read(&mut buffer)? {
            let said = &buffer[..length];
            copy.write_all(said)?;
            lock(transcript).add(self.speaker, said)?;
            // Keep reading even if the reader has exited, so that the speaker gets no broken pipe.
            let _ = self.to.write_all(said);
        }
        if let Ok(Crashed) = self.hold.recv_timeout(DELAY) {
            let _ = self.hold.recv_timeout(DELAY_AFTER_CRASH);
        }
        has_closed.store(true, Ordering::SeqCst);
        copy.flush()
    }
}

impl Transcript {
    pub fn new(file: File) -> Self {
        Self { file: BufWriter::new(file), unfinished: None }
    }

    pub fn finish(&mut self) -> io::Result<()> {
        self.break_line()?;
        self.file.flush()
    }

    fn add(&mut self, speaker: Speaker, said: &[u8]) -> io::Result<()> {
        for line in said.split_inclusive(|&byte| byte == b'\n') {
            if self.unfinished != Some(speaker) {
                self.break_line()?;
                self.file.write_all(match speaker {
                    Speaker::Solution => b"> ",
                    Speaker::Interactor => b"< ",
                })?;
            }
            self.file.write_all(line)?;
            self.unfinished = (!line.ends_with(b"\n")).then_some(speaker);
        }
        Ok(())
    }

    /// Ends an unfinished line, and marks it as having had no newline.
    fn break_line(&mut self) -> io::Result<()> {
        match self.unfinished.take() {
            Some(_) => self.file.write_all(b" (no newline)\n"),
            None => Ok(()),
        }
    }
}
