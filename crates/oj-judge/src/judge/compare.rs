//! Compares an output with the expected answer, by the rule that the problem's settings choose.

use super::words::{is_space, Rule};
use super::{lines, Finding, LineNumbers, Verdict};
use crate::project::{Settings, SETTINGS_FILE};
use oj_bundler::Compare;

/// Returns `None` if the output is accepted. Otherwise returns WA or PE with the first difference,
/// and suggests a setting if one would make the output pass.
pub fn compare(expected: &[u8], output: &[u8], settings: &Settings) -> Option<Finding> {
    if expected == output {
        return None;
    }
    let in_same_case = in_case_of(expected, output);
    if settings.ignore_case {
        return find(expected, &in_same_case, settings);
    }
    let mut finding = find(expected, output, settings)?;
    if in_same_case != output && find(expected, &in_same_case, settings).is_none() {
        finding.add(&format!(
            "if the problem allows any letter case, set `ignore-case = true` in {SETTINGS_FILE}"
        ));
    }
    Some(finding)
}

/// Returns a copy of `output` in which each word that differs from the expected word only in letter
/// case is replaced by the expected word.
fn in_case_of(expected: &[u8], output: &[u8]) -> Vec<u8> {
    let mut output = output.to_vec();
    let wanted = expected.split(is_space).filter(|word| !word.is_empty());
    for (want, got) in wanted.zip(output.split_mut(is_space).filter(|word| !word.is_empty())) {
        if want.eq_ignore_ascii_case(got) {
            got.copy_from_slice(want);
        }
    }
    output
}

/// Does the work of [`compare`], with letter case always significant.
fn find(expected: &[u8], output: &[u8], settings: &Settings) -> Option<Finding> {
    let Settings { compare, tolerance, .. } = *settings;
    let rule = Rule { tolerance, by_line: compare == Compare::WordsByLine };
    let difference = match (compare, tolerance) {
        (Compare::Boj, None) => lines::as_boj(expected, output)?,
        (Compare::Exact, None) => lines::exactly(expected, output)?,
        // Each number is a word, so a tolerance implies comparing word by word.
        _ => rule.compare(expected, output)?,
    };
    let is_only_layout =
        settings.sees_spaces() && non_whitespace(expected).eq(non_whitespace(output));
    let verdict = if is_only_layout { Verdict::PresentationError } else { Verdict::WrongAnswer };
    let mut detail = difference.to_string();
    if tolerance.is_none() {
        if let Some(enough) = rule.suggest_tolerance(expected, output) {
            detail += &format!(
                "\n    only the last digits differ; if the problem allows an error, \
                 set `tolerance = {enough:e}` or its own figure in {SETTINGS_FILE}"
            );
        }
    }
    let lines = LineNumbers {
        expected: difference.expected.map(|position| position.number),
        output: difference.output.map(|position| position.number),
    };
    Some(Finding { first_difference: Some(lines), ..Finding::new(verdict, detail) })
}

fn non_whitespace(text: &[u8]) -> impl Iterator<Item = &u8> {
    text.iter().filter(|byte| !is_space(byte))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::TestStatus;
    use Verdict::*;

    fn by(compare: Compare) -> Settings {
        Settings {
            time_limit_seconds: 1.0,
            memory_limit_mb: 1,
            extra_memory_mb: 0,
            stack: None,
            compare,
            ignore_case: false,
            tolerance: None,
            files: Default::default(),
            checker_style: None,
            lacks_interactor: false,
            lacks_checker: false,
            checker_is_archived: false,
            may_score_zero: Default::default(),
        }
    }

    fn within(tolerance: f64) -> Settings {
        Settings { tolerance: Some(crate::project::Tolerance::of(tolerance)), ..by(Compare::Boj) }
    }

    fn verdict(expected: &str, output: &str, settings: &Settings) -> Verdict {
        match compare(expected.as_bytes(), output.as_bytes(), settings).map(|it| it.status) {
            None => Accepted,
            Some(TestStatus::Verdict(verdict)) => verdict,
            Some(other) => panic!("{other:?}"),
        }
    }

    fn explain(expected: &str, output: &str) -> String {
        compare(expected.as_bytes(), output.as_bytes(), &by(Compare::Boj)).unwrap().detail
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
            ("a b c  \n", Accepted),
            ("a\nb\nc  \n", Accepted),
            ("a \nb \nc  \n", Accepted),
            ("a  b\nc  \n", PresentationError),
            ("a\n\nb\nc  \n", PresentationError),
            ("a\n b\nc  \n", PresentationError),
            ("a b  c  \n", PresentationError),
            ("a b\n c  \n", PresentationError),
            ("a b\nc\n\n\n", PresentationError),
            ("a b\nc  \n  \n", PresentationError),
            ("a\0b\nc  \n", WrongAnswer),
            ("a b\0\nc  \n", WrongAnswer),
            ("a\u{a0}b\nc  \n", WrongAnswer),
            ("a b\n", WrongAnswer),
            ("a b\nc  \nd\n", WrongAnswer),
            ("", WrongAnswer),
        ] {
            assert_eq!(verdict("a b\nc  \n", output, &by(Compare::Boj)), expected, "{output:?}");
        }
    }

    #[test]
    fn a_trailing_space_does_not_make_up_for_a_leading_one() {
        for output in ["* \n *\n", "*  \n *\n", "*\n   *\n"] {
            assert_eq!(verdict("* \n  *\n", output, &by(Compare::Boj)), PresentationError);
        }
    }

    #[test]
    fn words_forgive_all_whitespace_and_exact_forgives_none() {
        for (output, by_words, exactly) in [
            ("Yes 1\n", Accepted, Accepted),
            ("Yes 1", Accepted, PresentationError),
            ("Yes 1\n\n", Accepted, PresentationError),
            ("Yes 1 \n", Accepted, PresentationError),
            ("\n Yes\t\r\n1\n", Accepted, PresentationError),
            ("Yes1\n", WrongAnswer, PresentationError),
            ("YES 1\n", WrongAnswer, WrongAnswer),
            ("Yes 01\n", WrongAnswer, WrongAnswer),
            ("Yes 1 1\n", WrongAnswer, WrongAnswer),
        ] {
            assert_eq!(verdict("Yes 1\n", output, &by(Compare::Words)), by_words, "{output:?}");
            assert_eq!(verdict("Yes 1\n", output, &by(Compare::Exact)), exactly, "{output:?}");
        }
    }

    #[test]
    fn letter_case_can_be_ignored_under_every_comparison() {
        for compare in [Compare::Boj, Compare::Words, Compare::Exact] {
            let in_any_case = Settings { ignore_case: true, ..by(compare) };
            assert_eq!(verdict("Yes\nno\n", "YES\nNo\n", &in_any_case), Accepted);
            assert_eq!(verdict("Yes\nno\n", "YES\nYes\n", &in_any_case), WrongAnswer);
            let indented = if compare == Compare::Words { Accepted } else { PresentationError };
            assert_eq!(verdict("Yes\n", " YES\n", &in_any_case), indented);
        }
        let both = Settings { ignore_case: true, ..within(0.1) };
        assert_eq!(verdict("0.50 Yes\n", "0.5 YES\n", &both), Accepted);
    }

    #[test]
    fn words_by_line_minds_line_breaks_and_no_other_whitespace() {
        let by_line = |output| verdict("1 2\n3\n", output, &by(Compare::WordsByLine));
        assert_eq!(
            ["\n 1  2 \n\n3", "1 2 3\n", "1\n2\n3\n"].map(by_line),
            [Accepted, WrongAnswer, WrongAnswer]
        );
    }

    #[test]
    fn ignoring_case_is_suggested_only_where_it_is_enough() {
        assert!(explain("Yes\nNo\n", "YES\nNO\n").contains("ignore-case = true"));
        assert!(!explain("Yes\nNo\n", "YES\nYES\n").contains("ignore-case"));
    }

    #[test]
    fn a_tolerance_is_suggested_only_for_the_last_digits_of_decimals() {
        assert!(explain("x 0.333333333\n", "x 0.3333333\n").contains("tolerance = 1e-6"));
        assert!(explain("2.5 1\n", "2.499 1.0\n").contains("tolerance = 1e-3"));
        for (expected, output) in [
            ("1000000007\n", "1000000008\n"),
            ("0.5\n", "0.7\n"),
            ("0.50 a\n", "0.5 b\n"),
            ("0.50 1\n", "0.5\n"),
            ("0.5\n", " 0.5\n"),
        ] {
            assert!(!explain(expected, output).contains("tolerance"), "{output}");
        }
    }

    #[test]
    fn a_newline_for_a_space_is_not_shown_as_the_difference() {
        let text = explain("1 2 3\n", "1\n2\n4\n");
        assert!(text.starts_with("    first difference at line 3, column 1\n"), "{text}");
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
            let found = verdict("x 0.5\n2000\n", output, &within(1e-3));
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
        for settings in [by(Compare::Boj), by(Compare::Words), by(Compare::Exact), within(0.1)] {
            for _ in 0..3000 {
                let (a, b) = (text(), text());
                let finding = compare(&a, &b, &settings);
                if settings.compare == Compare::Exact {
                    assert_eq!(finding.is_none(), a == b);
                }
                match finding {
                    Some(Finding { detail, .. }) => assert!(!detail.contains(['\0', '\r'])),
                    None => assert!(
                        settings.tolerance.is_some() || non_whitespace(&a).eq(non_whitespace(&b))
                    ),
                }
            }
        }
    }
}
