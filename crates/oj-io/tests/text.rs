//! Words, lines, the end of the input, and errors.

mod support;

use fastrand::Rng;
use oj_io::Input;
use std::io::{self, ErrorKind, Read, Result};
use support::{Pieces, SPACES};

#[test]
fn words_come_whole_wherever_the_pieces_end() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let words: Vec<_> = (0..50).map(|_| text(&mut random, "a-7별é€😀", 1)).collect();
        let mut spaced = |word: &String| random.choice(SPACES).unwrap().to_owned() + word;
        let all: String = words.iter().map(&mut spaced).collect();
        let mut input = Input::new(Pieces::new(all.as_bytes(), seed));
        for pair in words.chunks(2) {
            assert!(!input.at_end().unwrap());
            assert_eq!(input.read::<String>().unwrap(), pair[0]);
            assert_eq!(input.read_bytes().unwrap(), pair[1].as_bytes());
        }
        assert!(input.at_end().unwrap());
    }
}

#[test]
fn lines_keep_their_spaces_even_when_at_end_looks_ahead() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let mut lines: Vec<_> = (0..50).map(|_| text(&mut random, "   *별", 0)).collect();
        lines.push("last".into());
        let start = random.choice(["", "\u{feff}"]).unwrap();
        let ending = random.choice(["\n", "\r\n"]).unwrap();
        let all = format!("{start}{}{}", lines.join(ending), ending.repeat(random.usize(..3)));
        let mut input = Input::new(Pieces::new(all.as_bytes(), seed));
        let mut read = Vec::new();
        while !input.at_end().unwrap() {
            read.push(input.read_line().unwrap());
        }
        assert_eq!(read, lines, "seed {seed}");
    }
}

#[test]
fn a_line_after_a_word_is_the_rest_or_else_the_next() {
    let mut input = Input::new("1 \r\n\r\n b\n2\t c \n3".as_bytes());
    assert_eq!(input.read::<u8>().unwrap(), 1);
    assert_eq!([(); 2].map(|()| input.read_line().unwrap()), ["", " b"]);
    assert_eq!(input.read::<char>().unwrap(), '2');
    assert_eq!(input.read_line().unwrap(), "c ");
    assert_eq!(input.read::<u8>().unwrap(), 3);
    assert_eq!(message(input.read_line()), "expected a line, found nothing");
}

#[test]
fn many_blank_lines_are_passed_only_once() {
    let all = "\n".repeat(300_000) + "last";
    let (mut input, mut count) = (Input::new(all.as_bytes()), 0);
    while !input.at_end().unwrap() {
        count += usize::from(input.read_line().unwrap().is_empty());
    }
    assert_eq!(count, 300_000);
}

#[test]
fn a_word_or_a_line_may_be_longer_than_any_buffer() {
    let long = "x".repeat(3 << 19);
    let all = format!("{long} {long}\n");
    let mut input = Input::new(all.as_bytes());
    assert!(input.read::<String>().unwrap() == long);
    assert!(input.read_line().unwrap() == long);
}

#[test]
fn tuples_nest_and_fill_vectors() {
    let mut input = Input::new("a 1 -2.5 b 3 4".as_bytes());
    let read: Vec<(char, (u8, f64))> = input.read_vec(2).unwrap();
    assert_eq!(read, [('a', (1, -2.5)), ('b', (3, 4.0))]);
}

#[test]
fn nothing_is_asked_for_before_it_is_needed() {
    let typed = |text: &'static [u8]| Input::new(text.chain(Untouchable));
    assert_eq!(typed(b"12 -3\n").read::<(u8, i8)>().unwrap(), (12, -3));
    assert_eq!(typed(b"word ").read::<String>().unwrap(), "word");
    assert_eq!(typed(b"\xe2\n").read_bytes().unwrap(), b"\xe2");
    assert_eq!(typed(b"\n").read_line().unwrap(), "");
    assert_eq!(typed(b"").read_vec::<u8>(0).unwrap(), []);
    assert!(!typed(b"\n1").at_end().unwrap());
    assert_eq!(message(typed(b"12").read::<u8>()), "asked for more");
}

#[test]
fn an_error_says_what_was_expected_and_what_was_found() {
    let input = |text: &'static [u8]| Input::new(text);
    for (found, expected) in [
        (message(input(b"256").read::<u8>()), "u8, found 256"),
        (message(input(b"1").read_vec::<i8>(usize::MAX)), "i8, found nothing"),
        (message(input(b"1,5").read::<f64>()), "f64, found 1,5"),
        (message(input(b"ab").read::<char>()), "char, found ab"),
        (message(input(b" ").read::<String>()), "a word in UTF-8, found nothing"),
        (message(input(b"a\xea\xb0").read::<String>()), "a word in UTF-8, found a\u{fffd}"),
        (message(input(b"\xff\n").read_line()), "a line in UTF-8, found \u{fffd}\\n"),
        (message(input(b"").read_bytes()), "a word, found nothing"),
        (message(input(b"\x1b[2J").read_in("N", 1..=9)), "N from 1 to 9, found \\u{1b}[2J"),
        (message(input(b"3").read_if("even", |n: u8| (n & 1 == 0).then_some(n))), "even, found 3"),
    ] {
        assert!(found.starts_with("expected ") && found.ends_with(expected), "{found}");
    }
    assert_eq!(input(b"x").read::<u8>().unwrap_err().kind(), ErrorKind::InvalidInput);
}

/// Stands for a person who has typed nothing more.
struct Untouchable;

impl Read for Untouchable {
    fn read(&mut self, _: &mut [u8]) -> Result<usize> {
        Err(io::Error::new(ErrorKind::WouldBlock, "asked for more"))
    }
}

fn text(random: &mut Rng, letters: &str, shortest: usize) -> String {
    let letters: Vec<_> = letters.chars().collect();
    (0..random.usize(shortest..6)).map(|_| *random.choice(&letters).unwrap()).collect()
}

fn message<T>(result: Result<T>) -> String {
    result.err().unwrap().to_string()
}
