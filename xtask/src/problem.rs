//! A problem's number, and the ways in which people write it.

use anyhow::{Context, Result};
use std::fmt;
use std::num::NonZeroU32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Problem(NonZeroU32);

impl Problem {
    /// Reads `2447`, `boj2447` or the problem's URL.
    pub fn parse(text: &str) -> Result<Self> {
        let name = text.trim().to_ascii_lowercase();
        Self::from_digits(name.strip_prefix("boj").unwrap_or(&name))
            .or_else(|| Self::from_url(&name))
            .with_context(|| {
                format!(
                    "{text:?} is not a BOJ problem; \
                     write 2447, boj2447 or https://www.acmicpc.net/problem/2447"
                )
            })
    }

    pub fn from_url(url: &str) -> Option<Self> {
        let without_scheme = |scheme| url.strip_prefix(scheme);
        let address = without_scheme("https://").or(without_scheme("http://"));
        let address = address.unwrap_or(url);
        let address = address.strip_prefix("www.").unwrap_or(address);
        let page = address.split(['?', '#']).next()?.trim_end_matches('/');
        let digits = page.strip_prefix("acmicpc.net/problem/");
        Self::from_digits(digits.or(page.strip_prefix("boj.kr/"))?)
    }

    fn from_digits(digits: &str) -> Option<Self> {
        let plain = digits.bytes().all(|byte| byte.is_ascii_digit());
        digits.parse().ok().filter(|_| plain).map(Self)
    }

    /// The name of its solution's folder and package.
    pub fn package(self) -> String {
        format!("boj{self}")
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling() {
        for text in [
            "2447",
            " 02447\n",
            "BOJ2447",
            "https://www.acmicpc.net/problem/2447",
            "http://acmicpc.net/problem/2447/",
            "www.acmicpc.net/problem/2447?from=1#hint",
            "https://boj.kr/2447",
        ] {
            assert_eq!(Problem::parse(text).unwrap().package(), "boj2447");
        }
    }

    #[test]
    fn refuses_anything_else() {
        for text in [
            "",
            "0",
            "+7",
            "../7",
            "99999999999",
            "https://codeforces.com/problem/2447",
            "https://acmicpc.net.example.com/problem/2447",
            "https://www.acmicpc.net/contest/problem/1/2",
            "https://www.acmicpc.net/problem/2447/../1",
        ] {
            assert!(Problem::parse(text).is_err(), "{text}");
        }
    }
}
