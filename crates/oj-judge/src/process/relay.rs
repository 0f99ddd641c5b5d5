//! Carries what one program prints to the other, and writes the dialogue down.

use crate::session::lock;
use std::fs::File;
use std::io::{self, BufWriter, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::sync::Mutex;
use std::time::Duration;

/// How long the end of a program's output is kept from the other, while its exit may be on its way.
const DELAY: Duration = Duration::from_millis(300);

/// How much longer if it has crashed. An interactor that gives its verdict within this time
/// cannot have been misled by the solution's death.
const DELAY_AFTER_CRASH: Duration = Duration::from_secs(1);

/// Tells a relay that its speaker has ended badly.
pub struct Crashed;

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Solution,
    Interactor,
}

/// One direction of a dialogue.
pub struct Relay {
    pub speaker: Speaker,
    pub from: PipeReader,
    pub to: PipeWriter,
    /// Gets all that the speaker prints.
    pub copy: File,
    /// Its sender is dropped once there is no need for the delay.
    pub hold: Receiver<Crashed>,
}

pub struct Transcript {
    file: BufWriter<File>,
    /// Who is in the middle of a line.
    unfinished: Option<Speaker>,
}

impl Relay {
    /// Runs until the speaker's output ends, and sets `has_closed` before the listener can tell.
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
            // A listener that has gone must not take the speaker with it.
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

    fn break_line(&mut self) -> io::Result<()> {
        match self.unfinished.take() {
            Some(_) => self.file.write_all(b" (no newline)\n"),
            None => Ok(()),
        }
    }
}
