//! <%url%>

use std::io::{self, BufWriter, Write};

fn main() -> io::Result<()> {
    let input = io::read_to_string(io::stdin())?;
    let mut out = BufWriter::new(io::stdout().lock());

    // Replace this loop, which repeats each word of the input.
    for word in input.split_whitespace() {
        writeln!(out, "{word}")?;
    }
    out.flush()
}
