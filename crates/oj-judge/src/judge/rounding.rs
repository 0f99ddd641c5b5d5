//! Tolerates differences in the last digits of decimals, when the answer was computed by an
//! archive's correct solution.
//!
//! A judge's own tests avoid inputs on which two correct programs round differently. Generated
//! inputs do not, so such a difference does not prove that the solution is wrong.

use std::ops::Range;

/// The absolute or relative error that is tolerated, however many digits are printed.
const TOLERANCE: f64 = 1e-6;

/// Returns a copy of `output` in which each number that is close to the corresponding expected
/// decimal is replaced by that decimal.
pub fn rounded_like(expected: &[u8], output: &[u8]) -> Vec<u8> {
    let (mut result, mut copied) = (Vec::new(), 0);
    for (want, got) in numbers(expected).zip(numbers(output)) {
        if is_close(&expected[want.clone()], &output[got.clone()]) {
            result.extend_from_slice(&output[copied..got.start]);
            result.extend_from_slice(&expected[want]);
            copied = got.end;
        }
    }
    result.extend_from_slice(&output[copied..]);
    result
}

/// Returns the byte range of each run of digits and decimal points, including a leading minus sign.
fn numbers(text: &[u8]) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].iter().position(u8::is_ascii_digit)?;
        let run = text[start..].iter().take_while(|it| it.is_ascii_digit() || **it == b'.').count();
        // A trailing point is a full stop, and not part of the number.
        end = start + text[start..start + run].iter().rposition(u8::is_ascii_digit)? + 1;
        Some(start - usize::from(text[..start].ends_with(b"-"))..end)
    })
}

/// Returns whether `want` is a decimal and `got` is within [`TOLERANCE`] of it, or has as many
/// decimal places and differs by one in the last place.
fn is_close(want: &[u8], got: &[u8]) -> bool {
    let places = |number: &[u8]| number.iter().rev().position(|&byte| byte == b'.');
    let value = |number: &[u8]| std::str::from_utf8(number).ok()?.parse::<f64>().ok();
    let Some(wanted_places) = places(want) else { return false };
    let (Some(wanted), Some(found)) = (value(want), value(got)) else { return false };
    let error = (wanted - found).abs();
    let last_place = 0.1_f64.powf(wanted_places as f64);
    wanted.is_finite() && error <= TOLERANCE * wanted.abs().max(1.0)
        || places(got) == Some(wanted_places) && error < 1.5 * last_place
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_last_digits_of_decimals_are_forgiven() {
        for (expected, output, is_forgiven) in [
            ("0.13\n", "0.12\n", true),
            ("0.00 1\n", "-0.00 1\n", true),
            ("Case 1: $2.50.\n", "Case 1: $2.49.\n", true),
            ("0.333333333\n", "0.3333333333333333\n", true),
            ("2.000000\n", "2\n", true),
            ("0.13\n", "0.11\n", false),
            ("0.13\n", "0.1\n", false),
            ("0.50\n", "-0.50\n", false),
            ("1000000007\n", "1000000008\n", false),
            ("10.0.0.1\n", "10.0.0.2\n", false),
            ("a 0.5\n", "b 0.5\n", false),
            ("0.5\n", "0.5 0.5\n", false),
        ] {
            let rounded = super::rounded_like(expected.as_bytes(), output.as_bytes());
            assert_eq!(rounded == expected.as_bytes(), is_forgiven, "{output}");
        }
    }
}
