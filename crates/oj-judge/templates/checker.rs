//! Judges one output. It is run as testlib's checkers are: `checker INPUT OUTPUT ANSWER`.

/// Return to accept the output, and panic to reject it, as `assert!` does.
///
/// Read the input and the answer first: until the output is read, a panic is this checker's failure.
#[allow(unused_variables)]
fn check(input: &mut Reader, output: &mut Reader, answer: &mut Reader) {
    // Replace this, which wants the words of the answer. With no answer, `answer` is empty.
    let mut expected: Vec<String> = vec![answer.read()];
    while !answer.is_at_end() {
        expected.push(answer.read());
    }
    for word in expected {
        assert_eq!(output.read::<String>(), word);
    }
}

fn main() {
    turn_panics_into_verdicts();
    let mut input = Reader::of_argument(1, Source::Input);
    let mut output = Reader::of_argument(2, Source::Output);
    let mut answer = Reader::of_argument(3, Source::Answer);
    check(&mut input, &mut output, &mut answer);
    assert!(output.is_at_end(), "the output goes on after the answer");
}
