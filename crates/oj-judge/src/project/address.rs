//! Works out from a problem's URL which judge it is on, and what to call its solution.
//!
//! Each judge lists URL patterns, with a name pattern for each. A pattern's host also matches its
//! subdomains. In its path, `{word}` matches one segment, `{number}` matches a number, and `**`
//! skips any number of segments. The matched values fill the same placeholders in the name.

use super::Stored;
use anyhow::Result;
use oj_bundler::paths::is_device_name;
use oj_bundler::{Judge, Judges};
use std::num::NonZeroU64;

const LONGEST_NAME: usize = 64;

/// A URL, with what the judges' patterns say about it.
#[derive(Debug)]
pub struct Address {
    pub url: String,
    pub site: Site,
    /// The name for the problem's solution. It is valid as a file name and as a crate name.
    pub name: String,
    /// The problem's title, if known. On an unknown site, it is all that tells apart two problems
    /// that share a URL.
    pub title: Option<String>,
    /// A lower-case piece of text that every spelling of the URL contains, for a quick first
    /// filter. It is the last path segment for a known judge's problem, and the host otherwise.
    pub clue: String,
    /// A key that is equal for every spelling of the same problem's URL.
    identity: String,
    /// The host and the path, in lower case.
    page: String,
}

/// What kind of page a URL leads to.
#[derive(Debug, PartialEq)]
pub enum Site {
    /// The URL is a problem on the judge with this name.
    Problem(String),
    /// The URL is on the judge with this name, but matches none of its problem patterns.
    OtherPage(String),
    Unknown,
}

impl Address {
    /// Parses a URL, or a BOJ problem written as `2447` or `boj2447`. Returns `None` if the text is
    /// neither.
    pub fn parse(text: &str, judges: &Judges) -> Result<Option<Self>> {
        let lower = text.trim().to_ascii_lowercase();
        if let Some(number) = number(lower.strip_prefix("boj").unwrap_or(&lower)) {
            return Self::of_url(&format!("https://www.acmicpc.net/problem/{number}"), judges)
                .map(Some);
        }
        let address = Self::of_url(text, judges)?;
        let has_scheme = lower.starts_with("http://") || lower.starts_with("https://");
        Ok((has_scheme || address.site != Site::Unknown).then_some(address))
    }

    /// Returns the problem that a name such as `abc401_a` stands for, on the first judge among
    /// `candidates` that names its problems that way.
    pub fn of_name(name: &str, candidates: &[Judge], judges: &Judges) -> Result<Option<Self>> {
        for judge in candidates {
            if let Some(url) = judge.url_of(name)? {
                let site = Site::Problem(judge.name.clone());
                return Ok(Some(Self { site, ..Self::of_url(&url, judges)? }));
            }
        }
        Ok(None)
    }

    pub fn of_url(url: &str, judges: &Judges) -> Result<Self> {
        let url = url.trim();
        let lower = url.to_ascii_lowercase();
        let whole = lower.split_once("://").map_or(&*lower, |(_, rest)| rest);
        let whole = whole.trim_start_matches("www.").trim_end_matches('/');
        let page = whole.split(['?', '#']).next().unwrap_or_default();
        let (host, path) = page.split_once('/').unwrap_or((page, ""));
        let host = host.split(':').next().unwrap_or_default();
        let segments: Vec<_> = path.split('/').filter(|segment| !segment.is_empty()).collect();

        let mut address = Self {
            url: url.into(),
            site: Site::Unknown,
            name: name_on_any_site(host, whole),
            title: None,
            clue: host.into(),
            identity: whole.into(),
            page: page.trim_end_matches('/').into(),
        };
        for judge in judges.all()? {
            let mirror = judge.mirrors.iter().find(|(mirror, _)| is_on(host, mirror));
            let host = mirror.map_or(host, |(_, main)| main);
            for (pattern, name) in &judge.addresses {
                let pattern = pattern.to_ascii_lowercase();
                let parts: Vec<_> = pattern.split('/').filter(|part| !part.is_empty()).collect();
                let Some((domain, parts)) = parts.split_first() else { continue };
                if !is_on(host, domain) {
                    continue;
                }
                if let Some(name) = fill(parts, &segments, &name.to_ascii_lowercase()) {
                    address.name = safe_name(&name);
                    address.clue = segments.last().unwrap_or(&"").trim_start_matches('0').into();
                    address.identity = format!("{} {name}", judge.name);
                    address.site = Site::Problem(judge.name);
                    return Ok(address);
                }
                address.site = Site::OtherPage(judge.name.clone());
            }
        }
        Ok(address)
    }

    pub fn judge(&self) -> Option<&str> {
        match &self.site {
            Site::Problem(judge) | Site::OtherPage(judge) => Some(judge),
            Site::Unknown => None,
        }
    }

    /// Returns whether this URL is known to be a different problem from `named`, the address that
    /// was derived from a solution's name.
    pub fn is_another_problem_than(&self, named: &Self) -> bool {
        if !matches!(self.site, Site::Problem(_)) || self.identity == named.identity {
            return false;
        }
        let list = |it: &Self| Some(it.page.rsplit_once('/')?.0.to_owned());
        match (self.name.split_once('_'), named.name.split_once('_')) {
            // Two contests can share a task, and one then lists it under the other's name. So
            // within one task list, only names of the same contest can be compared.
            (Some((contest, index)), Some((named_contest, named_index)))
                if list(self) == list(named) =>
            {
                contest == named_contest && !is_same_index(index, named_index)
            }
            _ => true,
        }
    }

    /// Returns whether the stored settings belong to a different problem than this address.
    pub fn contradicts(&self, stored: &Stored, judges: &Judges) -> Result<bool> {
        let Some(url) = &stored.url else { return Ok(false) };
        if Self::of_url(url, judges)?.identity != self.identity {
            return Ok(true);
        }
        // Some sites show all the problems of a contest at one address.
        Ok(match (&self.site, &self.title, &stored.title) {
            (Site::OtherPage(_) | Site::Unknown, Some(ours), Some(theirs)) => ours != theirs,
            _ => false,
        })
    }
}

/// Returns whether two spellings mean the same problem of a contest. AtCoder's oldest URLs have `1`
/// for problem A, and its problem Ex is at `h`.
fn is_same_index(in_address: &str, in_name: &str) -> bool {
    match (in_address.as_bytes(), in_name.as_bytes()) {
        (&[digit @ b'1'..=b'9'], &[letter]) => letter == b'a' + (digit - b'1'),
        _ => (in_address, in_name) == ("h", "ex"),
    }
}

/// Returns whether `host` is `domain` or one of its subdomains.
fn is_on(host: &str, domain: &str) -> bool {
    host == domain || host.ends_with(&format!(".{domain}"))
}

/// Matches a URL's path `segments` against a pattern's `parts`. On a match, returns the pattern
/// `name` with its placeholders filled in.
fn fill(parts: &[&str], segments: &[&str], name: &str) -> Option<String> {
    let Some((&part, later_parts)) = parts.split_first() else {
        return segments.is_empty().then(|| name.to_owned());
    };
    if part == "**" {
        return (0..=segments.len()).find_map(|skip| fill(later_parts, &segments[skip..], name));
    }
    let (&segment, later_segments) = segments.split_first()?;
    let name = match part {
        "{number}" => name.replace(part, &number(segment)?.to_string()),
        _ if part.starts_with('{') => name.replace(part, segment),
        _ if part == segment => name.to_owned(),
        _ => return None,
    };
    fill(later_parts, later_segments, &name)
}

fn number(digits: &str) -> Option<NonZeroU64> {
    let is_plain = digits.len() <= 10 && digits.bytes().all(|byte| byte.is_ascii_digit());
    digits.parse().ok().filter(|_| is_plain)
}

/// Makes a solution's name for a URL that matches no pattern. It joins the site's name and the last
/// three words of the URL, where a problem's number usually is.
fn name_on_any_site(host: &str, whole: &str) -> String {
    let site = site_name(host);
    let rest = whole.strip_prefix(host).unwrap_or(whole);
    let words = rest.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let words: Vec<_> = words.collect();
    safe_name(&format!("{site}_{}", words[words.len().saturating_sub(3)..].join("_")))
}

/// Returns the domain label before the host's suffix, such as `poj` for `poj.org`. Under a country
/// code the suffix may have two labels, as in `co.kr`.
fn site_name(host: &str) -> &str {
    const KINDS: [&str; 19] = [
        "ac", "co", "com", "ed", "edu", "go", "gob", "gov", "hs", "ms", "ne", "net", "or", "org",
        "pe", "re", "res", "sch", "web",
    ];
    match Vec::from_iter(host.split('.'))[..] {
        [.., site, kind, country] if country.len() == 2 && KINDS.contains(&kind) => site,
        [.., site, _] => site,
        _ => host,
    }
}

/// Turns text into a name that Cargo and every file system accept. A name that is already
/// acceptable is returned unchanged.
pub fn safe_name(text: &str) -> String {
    const RESERVED: [&str; 14] = [
        "alloc",
        "build",
        "core",
        "crate",
        "deps",
        "examples",
        "incremental",
        "lib",
        "main",
        "proc_macro",
        "self",
        "std",
        "super",
        "test",
    ];
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let mut name = words.join("_");
    let lower = name.to_ascii_lowercase();
    if name.is_empty() {
        name = "problem".into();
    } else if is_device_name(&name)
        || RESERVED.contains(&lower.as_str())
        || !name.starts_with(|c: char| c.is_ascii_alphabetic())
    {
        name.insert_str(0, "p_");
    }
    name.truncate(LONGEST_NAME);
    name
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{json, Value};

    fn parse(text: &str) -> Option<Address> {
        Address::parse(text, &Judges::read([&Value::Null; 2]).unwrap()).unwrap()
    }

    #[test]
    fn reads_every_spelling_of_a_boj_problem() {
        for text in [
            "2447",
            " 02447\n",
            "BOJ2447",
            "https://www.acmicpc.net/problem/2447",
            "http://acmicpc.net/problem/2447/",
            "www.acmicpc.net/problem/2447?from=1#hint",
            "https://boj.kr/2447",
        ] {
            let address = parse(text).unwrap();
            assert_eq!((&*address.name, &*address.identity), ("boj2447", "boj boj2447"), "{text}");
        }
        for text in ["", "0", "+7", "../7", "99999999999", "carpet", "src/bin/a.rs"] {
            assert!(parse(text).is_none(), "{text}");
        }
    }

    #[test]
    fn knows_each_judges_addresses() {
        for (url, judge, name) in [
            ("www.acmicpc.net/contest/problem/12/3", "boj", "boj_contest12_3"),
            ("atcoder.jp/contests/abc300/tasks/abc300_a?lang=en", "atcoder", "abc300_a"),
            ("atcoder.jp/contests/x/tasks/1202Contest_a", "atcoder", "p_1202contest_a"),
            ("codeforces.com/contest/1850/problem/A1", "codeforces", "cf1850_a1"),
            ("m1.codeforces.com/problemset/problem/1850/A1", "codeforces", "cf1850_a1"),
            ("codeforces.com/gym/102001/problem/B", "codeforces", "cf102001_b"),
            ("codeforces.com/group/Ab1/contest/7/problem/C", "codeforces", "cf7_c"),
            ("codeforces.com/problemset/gymProblem/102001/B", "codeforces", "cf102001_b"),
            ("codeforces.net/contest/4/problem/A", "codeforces", "cf4_a"),
            ("m2.codeforces.ml/problemset/problem/4/A", "codeforces", "cf4_a"),
            ("codeforc.es/gym/102001/problem/B", "codeforces", "cf102001_b"),
            ("judge.yosupo.jp/problem/unionfind", "library-checker", "yosupo_unionfind"),
            ("open.kattis.com/problems/hello", "kattis", "kattis_hello"),
            ("nus.kattis.com/contests/x/problems/a.b", "kattis", "kattis_a_b"),
            ("dmoj.ca/problem/ccc00s1", "dmoj", "dmoj_ccc00s1"),
            ("cses.fi/problemset/task/1068/", "cses", "cses1068"),
            ("yukicoder.me/problems/no/9", "yukicoder", "yuki9"),
            ("www.codingame.com/ide/puzzle/onboarding", "codingame", "codingame_onboarding"),
        ] {
            let address = parse(&format!("https://{url}")).unwrap();
            assert_eq!((address.site, &*address.name), (Site::Problem(judge.into()), name));
        }
    }

    #[test]
    fn a_usual_name_leads_back_to_its_address() {
        let judges = Judges::read([&Value::Null; 2]).unwrap();
        let of = |name| Address::of_name(name, &judges.all().unwrap(), &judges).unwrap();
        for name in [
            "abc042_a",
            "arc180_f",
            "cf1850_a1",
            "cf102001_b",
            "boj7",
            "cses1068",
            "yuki9",
            "yosupo_point_add",
            "kattis_hello",
            "dmoj_ccc00s1",
            "codingame_the-descent",
        ] {
            assert_eq!(of(name).unwrap().name, name);
        }
        assert_eq!(of("cf4_a").unwrap().url, "https://codeforces.com/contest/4/problem/A");
        for name in ["abc", "abc_a", "abc400_brute", "cf4", "my_cf4_a"] {
            assert!(of(name).is_none(), "{name}");
        }
    }

    #[test]
    fn a_name_and_an_address_may_stand_for_different_problems() {
        let judges = Judges::read([&Value::Null; 2]).unwrap();
        for (name, url, differs) in [
            ("cf1900_c2", "codeforces.com/contest/1900/problem/C1", true),
            ("cf1900_c2", "codeforces.com/contest/1901/problem/C2", true),
            ("cf1900_c2", "m1.codeforces.com/problemset/problem/1900/C2", false),
            ("abc042_c", "atcoder.jp/contests/abc042/tasks/arc058_a?lang=en", false),
            ("abc042_c", "atcoder.jp/contests/abc042/tasks/abc042_b", true),
            ("abc042_c", "atcoder.jp/contests/abc043/tasks/arc059_a", true),
            ("abc001_b", "atcoder.jp/contests/abc001/tasks/abc001_2", false),
            ("abc001_b", "atcoder.jp/contests/abc001/tasks/abc001_1", true),
            ("yosupo_point_add", "judge.yosupo.jp/problem/range_sum", true),
            ("boj1000", "boj.kr/1001", true),
            ("abc042_c", "boj.kr/1001", true),
            ("boj1000", "mirror.test/1001", false),
        ] {
            let named = Address::of_name(name, &judges.all().unwrap(), &judges).unwrap().unwrap();
            let address = Address::of_url(&format!("https://{url}"), &judges).unwrap();
            assert_eq!(address.is_another_problem_than(&named), differs, "{name} at {url}");
        }
    }

    #[test]
    fn any_other_address_gets_a_safe_name() {
        for (url, judge, name) in [
            ("http://poj.org/problem?id=1000", None, "poj_problem_id_1000"),
            ("https://acmicpc.net.example.com/problem/1", None, "example_problem_1"),
            ("https://notcodeforces.com/contest/1/problem/A", None, "notcodeforces_1_problem_a"),
            ("https://acmicpc.net/problem/../../1", Some("boj"), "acmicpc_problem_1"),
            ("https://예.한국/문제", None, "problem"),
            ("https://jungol.co.kr/problem/1000", None, "jungol_problem_1000"),
            ("https://acm.hdu.edu.cn/p/1", None, "hdu_p_1"),
            ("https://www.luogu.com.cn/problem/P1", None, "luogu_problem_p1"),
            ("https://solved.ac/p/1", None, "solved_p_1"),
            ("http://con/", None, "p_con"),
        ] {
            let address = parse(url).unwrap();
            assert_eq!((address.judge(), &*address.name), (judge, name));
        }
        assert_eq!(safe_name(&"a".repeat(999)).len(), LONGEST_NAME);
    }

    #[test]
    fn a_project_can_add_an_address() {
        let table = json!({"oj-bundle": {"judges": {"school": {
            "addresses": {"oj.school.test/task/{id}": "school_{id}"}
        }}}});
        let judges = Judges::read([&table, &Value::Null]).unwrap();
        let address = Address::of_url("http://oj.school.test:8080/task/Sum", &judges).unwrap();
        assert_eq!((address.judge(), &*address.name), (Some("school"), "school_sum"));
    }
}
