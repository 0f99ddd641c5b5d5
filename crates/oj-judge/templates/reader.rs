use std::sync::atomic::{AtomicBool, Ordering};

// testlib's exit statuses. 0 accepts.
const WRONG_ANSWER: i32 = 1;
const JURY_FAILED: i32 = 3;

static HAS_READ_OUTPUT: AtomicBool = AtomicBool::new(false);

fn turn_panics_into_verdicts() {
    std::panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        let has_solution_left = message.contains("failed printing to stdout");
        let is_wrong = HAS_READ_OUTPUT.load(Ordering::SeqCst) || has_solution_left;
        quit(if is_wrong { WRONG_ANSWER } else { JURY_FAILED }, &message)
    }));
}

fn quit(status: i32, message: &str) -> ! {
    eprintln!("{message}");
    std::process::exit(status)
}

#[allow(dead_code)]
#[derive(Clone, Copy, Debug, PartialEq)]
enum Source {
    Input,
    /// What the solution prints. The other two are the jury's.
    Output,
    Answer,
}

/// Reads words. A missing or bad word is WA in the output, and the jury's failure elsewhere.
struct Reader {
    source: Source,
    text: Box<dyn std::io::BufRead>,
    /// What is left of the last line that was read.
    words: std::collections::VecDeque<String>,
}

impl Reader {
    fn new(text: impl std::io::BufRead + 'static, source: Source) -> Self {
        Self { source, text: Box::new(text), words: Default::default() }
    }

    fn of_argument(position: usize, source: Source) -> Self {
        let path = std::env::args_os().nth(position).expect("an argument is missing");
        let file = std::fs::File::open(path).expect("a file cannot be opened");
        Self::new(std::io::BufReader::new(file), source)
    }

    fn read<T: std::str::FromStr>(&mut self) -> T {
        if self.is_at_end() {
            self.reject("it ends too early");
        }
        let word = self.words.pop_front().unwrap();
        word.parse().unwrap_or_else(|_| self.reject(&format!("unexpected {word:?}")))
    }

    fn is_at_end(&mut self) -> bool {
        if self.source == Source::Output {
            HAS_READ_OUTPUT.store(true, Ordering::SeqCst);
        }
        while self.words.is_empty() {
            let mut line = String::new();
            match self.text.read_line(&mut line) {
                Ok(0) => return true,
                Ok(_) => self.words.extend(line.split_ascii_whitespace().map(String::from)),
                Err(error) => self.reject(&error.to_string()),
            }
        }
        false
    }

    /// Ends the program, and blames whoever wrote this text.
    fn reject(&self, reason: &str) -> ! {
        let status = if self.source == Source::Output { WRONG_ANSWER } else { JURY_FAILED };
        quit(status, &format!("{:?}: {reason}", self.source))
    }
}
