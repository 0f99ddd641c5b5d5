//! Talks with the solution. It is run as testlib's interactors are: `interactor INPUT OUTFILE`.

/// `input` is the test, `solution` is what the solution prints, and `println!` replies to it.
/// Return to accept the solution, and panic to reject it, as `assert!` does.
///
/// Read the input first: until the solution is read, a panic is this interactor's failure.
fn interact(input: &mut Reader, solution: &mut Reader) {
    // Replace this, which hides the input's number and answers guesses with `<`, `>` or `=`.
    let secret: i64 = input.read();
    for _ in 0..30 {
        let guess: i64 = solution.read();
        if guess == secret {
            println!("=");
            return;
        }
        println!("{}", if secret < guess { "<" } else { ">" });
    }
    panic!("too many guesses");
}

fn main() {
    turn_panics_into_verdicts();
    let mut input = Reader::of_argument(1, Source::Input);
    let mut solution = Reader::new(std::io::stdin().lock(), Source::Output);
    interact(&mut input, &mut solution);
}
