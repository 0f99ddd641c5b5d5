//! <%url%>

use std::io::{self, BufRead, BufReader, BufWriter, Stdin, Stdout, Write};

fn main() -> io::Result<()> {
    let (input, out) = (BufReader::new(io::stdin()), BufWriter::new(io::stdout()));
    let mut io = Io { input, out, line: String::new(), used: 0 };

    // Replace this loop, which repeats each word of the input.
    while let Some(word) = io.read::<String>() {
        writeln!(io.out, "{word}")?;
    }
    io.out.flush()
}

struct Io {
    input: BufReader<Stdin>,
    out: BufWriter<Stdout>,
    line: String,
    used: usize,
}

impl Io {
    /// The next word, or `None` at the end. It sends what was written before it waits.
    fn read<T: std::str::FromStr>(&mut self) -> Option<T> {
        loop {
            let rest = self.line[self.used..].trim_start();
            if let Some(word) = rest.split_whitespace().next() {
                self.used = self.line.len() - rest.len() + word.len();
                return Some(word.parse().unwrap_or_else(|_| panic!("unexpected {word:?}")));
            }
            if !self.input.buffer().contains(&b'\n') {
                self.out.flush().unwrap();
            }
            self.line = (&mut self.input).lines().next()?.unwrap();
            self.used = 0;
        }
    }
}
