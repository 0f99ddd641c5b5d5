//! Decides whether an output is right.

use super::cause;
use super::difference::{Difference, Place};
use super::Verdict;
use crate::text::printable;

pub struct Mismatch<'a> {
    pub verdict: Verdict,
    pub difference: Difference<'a>,
}

/// `None` if the output is accepted.
pub fn compare<'a>(
    expected: &'a [u8],
    output: &'a [u8],
    tolerance: Option<f64>,
) -> Option<Mismatch<'a>> {
    let difference = match tolerance {
        None => by_lines(expected, output)?,
        Some(tolerance) => by_words(expected, output, tolerance)?,
    };
    let ink = |text: &'a [u8]| text.iter().filter(|byte| !is_space(byte));
    let verdict = match ink(expected).eq(ink(output)) {
        true => Verdict::PresentationError,
        false => Verdict::WrongAnswer,
    };
    Some(Mismatch { verdict, difference })
}

/// BOJ's rule: a line may end with one space more or fewer, and final newlines are optional.
fn by_lines<'a>(expected: &'a [u8], output: &'a [u8]) -> Option<Difference<'a>> {
    let (mut expected, mut output) =
        first_mismatch(lines(expected), lines(output), |want, got| {
            let [want, got] = [want, got].map(|place| place.map_or(&[][..], |it| it.line));
            want == got
                || want.strip_suffix(b" ") == Some(got)
                || got.strip_suffix(b" ") == Some(want)
        })?;
    if let (Some(want), Some(got)) = (&mut expected, &mut output) {
        let same = want.line.iter().zip(got.line).take_while(|(a, b)| a == b);
        let same = &want.line[..same.count()];
        // Two characters may differ only in their last byte.
        let last = same.utf8_chunks().last();
        want.offset = same.len() - last.map_or(0, |chunk| chunk.invalid().len());
        got.offset = want.offset;
    }
    Some(Difference { cause: cause::of_lines(expected, output), expected, output })
}

/// Word by word, where a number may be off by `tolerance`, absolutely or relatively.
fn by_words<'a>(expected: &'a [u8], output: &'a [u8], tolerance: f64) -> Option<Difference<'a>> {
    let (expected, output) = first_mismatch(words(expected), words(output), |want, got| {
        let [want, got] = [want, got].map(|place| place.map_or(&[][..], word));
        match (number(want), number(got)) {
            // The epsilon keeps rounding from refusing an error of exactly the tolerance.
            (Some(want), Some(got)) => {
                (want - got).abs() <= (tolerance + 2.0 * f64::EPSILON) * want.abs().max(1.0)
            }
            _ => want == got,
        }
    })?;
    let cause = match (expected.map(word), output.map(word)) {
        (Some(want), Some(got)) => number(want).and(number(got)).map(|_| {
            let [want, got] = [want, got].map(|word| printable(&String::from_utf8_lossy(word)));
            format!("{got:.40} is not within {tolerance:e} of {want:.40}")
        }),
        _ => cause::of_lines(expected, output),
    };
    Some(Difference { expected, output, cause })
}

/// Walks both texts in step. A text that has ended gives `None`.
fn first_mismatch<'a>(
    mut expected: impl Iterator<Item = Place<'a>>,
    mut output: impl Iterator<Item = Place<'a>>,
    agree: impl Fn(Option<Place<'a>>, Option<Place<'a>>) -> bool,
) -> Option<(Option<Place<'a>>, Option<Place<'a>>)> {
    std::iter::repeat_with(|| (expected.next(), output.next()))
        .take_while(|(want, got)| want.is_some() || got.is_some())
        .find(|&(want, got)| !agree(want, got))
}

fn lines(text: &[u8]) -> impl Iterator<Item = Place<'_>> {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    lines.zip(1..).map(|(line, number)| Place {
        number,
        line: line.strip_suffix(b"\n").unwrap_or(line),
        offset: 0,
    })
}

fn words(text: &[u8]) -> impl Iterator<Item = Place<'_>> {
    lines(text).flat_map(|place| {
        let line = place.line;
        let starts =
            move |&at: &usize| !is_space(&line[at]) && (at == 0 || is_space(&line[at - 1]));
        let offsets = (0..line.len()).filter(starts);
        offsets.map(move |offset| Place { offset, ..place })
    })
}

fn word(place: Place<'_>) -> &[u8] {
    place.rest().split(is_space).next().unwrap_or_default()
}

fn number(word: &[u8]) -> Option<f64> {
    let number: f64 = std::str::from_utf8(word).ok()?.parse().ok()?;
    number.is_finite().then_some(number)
}

fn is_space(byte: &u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::*;

    fn verdict(expected: &str, output: &str, tolerance: Option<f64>) -> Verdict {
        compare(expected.as_bytes(), output.as_bytes(), tolerance).map_or(Accepted, |it| it.verdict)
    }

    fn explain(expected: &str, output: &str) -> String {
        let mismatch = compare(expected.as_bytes(), output.as_bytes(), None);
        mismatch.unwrap().difference.to_string()
    }

    #[test]
    fn follows_bojs_rule() {
        for (output, expected) in [
            ("a b\nc  \n", Accepted),
            ("a b \nc \n", Accepted),
            ("a b\nc   ", Accepted),
            ("a b\nc  \n\n\n", Accepted),
            ("a b  \nc  \n", PresentationError),
            ("a b\nc\n", PresentationError),
            (" a b\nc  \n", PresentationError),
            ("\na b\nc  \n", PresentationError),
            ("a b\t\nc  \n", PresentationError),
            ("a b\r\nc  \r\n", PresentationError),
            ("ab\nc  \n", PresentationError),
            ("a b c  \n", PresentationError),
            ("a b\nc  \n  \n", PresentationError),
            ("a\0b\nc  \n", WrongAnswer),
            ("a b\0\nc  \n", WrongAnswer),
            ("a\u{a0}b\nc  \n", WrongAnswer),
            ("a b\n", WrongAnswer),
            ("a b\nc  \nd\n", WrongAnswer),
            ("", WrongAnswer),
        ] {
            assert_eq!(verdict("a b\nc  \n", output, None), expected, "{output:?}");
        }
    }

    #[test]
    fn a_tolerance_is_absolute_or_relative_and_only_for_numbers() {
        for (output, expected) in [
            ("x 0.5009\n2001\n", Accepted),
            ("x 5e-1 2000.000", Accepted),
            ("x 0.501 1998", Accepted),
            ("x 0.502\n2000\n", WrongAnswer),
            ("x 0.5\n2003\n", WrongAnswer),
            ("y 0.5\n2000\n", WrongAnswer),
            ("x NaN\n2000\n", WrongAnswer),
            ("x 0.5\ninf\n", WrongAnswer),
            ("x 0.5\0\n2000\n", WrongAnswer),
            ("x 0.5\n", WrongAnswer),
            ("x 0.5\n2000 1\n", WrongAnswer),
        ] {
            let found = verdict("x 0.5\n2000\n", output, Some(1e-3));
            assert_eq!(found, expected, "{output:?}");
        }
    }

    #[test]
    fn a_plain_cause_is_named() {
        for (expected, output, cause) in [
            ("*   \n", "*\n", "line 1 lacks 3 trailing spaces"),
            ("a\n*\n", "a\n*  \n", "line 2 has 2 extra trailing spaces"),
            ("  *\n", " *\n", "line 1 lacks 1 leading space"),
            ("*\n", " *\n", "line 1 has 1 extra leading space"),
            ("* *\n", "*\0*\n", "has a NUL where a space should be"),
            ("*\n", "*\r\n", "ends with a carriage return"),
            ("a\nb\n", "a\n\nb\n", "line 2 is empty"),
            ("a\n\nb\n", "a\nb\n", "line 2 should be empty"),
            ("a\nb\n", "a\n", "the output ends before line 2"),
            ("a\n", "a\nb\n", "the output should have ended"),
            ("a\n", "", "the program printed nothing"),
            ("YES\n", "Yes\n", "upper and lower case"),
            ("a\u{a0}b\n", "a b\n", "the .out file has a no-break space"),
        ] {
            let text = explain(expected, output);
            assert!(text.contains(cause), "{text}");
        }
    }

    #[test]
    fn the_difference_is_shown_by_character_with_blanks_visible() {
        let text = explain("1\n한 가 x\n", "1\n한 각\0\r\n");
        let lines = [
            "    first difference at line 2, column 3",
            "    expected  한·가·x",
            r"    output    한·각\0\r",
            "                 ^",
        ];
        assert_eq!(text, lines.join("\n"));
    }

    #[test]
    fn only_a_window_of_a_long_line_is_shown() {
        let side = "*".repeat(5000);
        let text = explain(&format!("{side}a{side}"), &format!("{side}b{side}"));
        assert!(text.contains("column 5001") && text.contains("*b*"));
        assert!(text.len() < 300, "{text}");
    }

    #[test]
    fn any_bytes_can_be_compared_and_shown() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = || -> Vec<u8> {
            let bytes = b"  \n\n\r\x001.a\xea\xb0\x80\xff";
            let length = random.usize(..8);
            (0..length).map(|_| bytes[random.usize(..bytes.len())]).collect()
        };
        for tolerance in [None, Some(0.1)].repeat(2000) {
            let (a, b) = (text(), text());
            assert!(compare(&a, &a, tolerance).is_none());
            if let Some(mismatch) = compare(&a, &b, tolerance) {
                let shown = mismatch.difference.to_string();
                assert!(!shown.contains(['\0', '\r']), "{shown}");
            }
        }
    }
}
