//! Tests that the cache from earlier runs makes a run quicker, and never changes its bundle.

use std::collections::BTreeSet;

use crate::support::{run, Case, Ran};

const REUSED: &str = "the last result is reused";

/// A third party's library. `feature_name!` has a `cfg` whose value depends on the calling crate.
const KIT: &str = r#"
use std::fmt;
#[macro_export]
macro_rules! feature_name { () => { if cfg!(feature = "on") { "on" } else { "off" } }; (short) => { 1 }; }
pub fn feature() -> &'static str { feature_name!() }
macro_rules! name { () => { env!("CARGO_PKG_NAME") }; }
pub fn name() -> &'static str { name!() }

pub struct Num(pub u64);
impl Num {
    pub fn new(n: u64) -> Num { Num(n) }
    pub fn max(self, other: Num) -> Num { Num(if self.0 > other.0 { self.0 } else { other.0 }) }
    pub fn halved(&self) -> Num { Num(self.0 >> 1) }
    pub fn root(&self) -> u64 { self.0.isqrt() }
}
impl std::ops::Add for Num { type Output = Num; fn add(self, other: Num) -> Num { Num(self.0 + other.0) } }
impl std::ops::Add<u64> for Num { type Output = Num; fn add(self, other: u64) -> Num { Num(self.0 + other) } }
impl std::ops::Rem<u64> for Num { type Output = u64; fn rem(self, other: u64) -> u64 { self.0 % other } }
impl Clone for Num { fn clone(&self) -> Num { Num(self.0) } }
impl fmt::Display for Num { fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { self.0.fmt(f) } }
impl fmt::Debug for Num { fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { write!(f, "<{}>", self.0) } }

pub trait Marker {}
impl Marker for Num {}
impl Marker for u8 {}
pub fn marked<T: Marker>(_: T) -> u8 { 1 }
pub fn only_elsewhere() {}
pub fn twin() {}
pub mod twin { pub fn one() {} }
pub mod prelude {
    pub trait Twice: Sized { fn pow(self, _: u32) -> u8 { 2 } }
    impl Twice for crate::Num {}
    pub use crate::Num;
}
"#;

/// Lines of `main`, each of which an edit may add or remove. Some use the library, some only share
/// a name or an operator with it, and some are code that never runs here.
const LINES: [&str; 20] = [
    r#"println!("{}", Num::new(n) + Num(1));"#,
    r#"println!("{}", Num::new(n) + 2);"#,
    r#"println!("{:?}", Num(n).halved());"#,
    r#"println!("{}", Num(n).root());"#,
    r#"println!("{}", Num(n).pow(2));"#,
    r#"println!("{}", kit::marked(Num(n)));"#,
    r#"println!("{}", kit::marked(3u8));"#,
    r#"println!("{}", kit::feature_name!());"#,
    r#"println!("{}", own::tripled(n));"#,
    r#"println!("{}", n % 7);"#,
    r#"println!("{}", n.max(3));"#,
    r#"println!("{}", n.pow(2));"#,
    r#"println!("{}", n.isqrt());"#,
    r#"println!("{}", n.min(3) * 2);"#,
    r#"println!("{}", vec![n].len());"#,
    r#"println!("{:?}", Some(n).clone());"#,
    r#"fn unused(it: &Num) -> Num { it.clone() }"#,
    r#"#[derive(Debug)] struct Unused(Num);"#,
    r#"debug_assert!(Num(n) % 2 < 2);"#,
    r#"#[cfg(target_os = "haiku")] kit::only_elsewhere();"#,
];

fn project() -> Case {
    let case = Case::new(&format!(
        "-- app/Cargo.toml --\n[package]\nname = \"app\"\nedition = \"2021\"\n\
         [dependencies]\nown.path = \"../own\"\n\
         -- app/src/main.rs --\n\
         -- own/src/lib.rs --\npub fn tripled(n: u64) -> u64 {{ n * 3 }}\n\
         -- kit/Cargo.toml --\n[package]\nname = \"kit\"\nedition = \"2021\"\nlicense = \"CC0-1.0\"\n\
         [features]\ndefault = [\"on\"]\non = []\n\
         -- kit/src/lib.rs --\n{KIT}"
    ));
    case.depend_by_git("kit");
    case
}

fn write_solution<'a>(case: &Case, constant: u64, lines: impl IntoIterator<Item = &'a str>) {
    let lines: String = lines.into_iter().map(|line| format!("    {line}\n")).collect();
    let start = r#"println!("{} {} {}", Num(n).0, kit::feature(), kit::name());"#;
    let main = format!("fn main() {{\n    let n: u64 = {constant};\n    {start}\n{lines}}}\n");
    case.write("app/src/main.rs", format!("use kit::prelude::*;\n{main}"));
}

/// Runs the bundler with the debug log on, and with `target` as its target folder.
fn bundle(case: &Case, flags: &[&str], target: &str) -> Ran {
    let mut command = case.bundler(flags);
    // Cargo keeps its clones of git dependencies in its home folder.
    command.env("CARGO_HOME", case.path("home")).env("CARGO_TARGET_DIR", case.path(target));
    run(command.env("OJ_LOG", "debug"), "")
}

/// Makes seeded edits, and compares each bundle with the one that an empty target folder gives.
fn check_series(seed: u64, flags: &[&str]) {
    let (case, mut random) = (project(), fastrand::Rng::with_seed(seed));
    let (mut present, mut reused) = (BTreeSet::new(), 0);
    for edit in 0..24 {
        // Removals are as likely as additions, since the check accepts a bundle that is too large.
        let line = match random.choice(&present) {
            Some(&line) if random.bool() && present.len() > 2 => line,
            _ => LINES[random.usize(..LINES.len())],
        };
        if edit % 4 != 3 && !present.remove(line) {
            present.insert(line);
        }
        write_solution(&case, edit, present.iter().copied());
        let (warm, cold) = (bundle(&case, flags, "warm"), bundle(&case, flags, "cold"));
        std::fs::remove_dir_all(case.path("cold")).unwrap();
        assert!(warm.success && cold.success, "{}\n{}", warm.stderr, cold.stderr);
        assert!(!cold.stderr.contains(REUSED));
        assert_eq!(warm.stdout, cold.stdout, "seed {seed}, edit {edit}, of the line {line}");
        reused += usize::from(warm.stderr.contains(REUSED));
    }
    assert!(reused >= 4, "only {reused} edits reused a result");
}

#[test_gates::slow]
#[test]
fn each_bundle_in_a_series_of_edits_is_that_of_an_empty_target_folder() {
    seeds().for_each(|seed| check_series(seed, &["--judge=boj"]));
}

#[test_gates::slow]
#[test]
fn each_bundle_in_a_series_of_edits_is_the_same_when_shaken_by_types() {
    seeds().for_each(|seed| check_series(seed + 1000, &["--minify"]));
}

/// Returns the seeds for the series of edits. Set `OJ_SEEDS=0..20` to try more than one.
fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("OJ_SEEDS") else { return 0..1 };
    let (start, end) = range.split_once("..").unwrap();
    start.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn a_result_is_reused_only_while_the_libraries_and_the_needs_stay() {
    let case = project();
    let own = r#"println!("{}", own::tripled(n));"#;
    let after = |lines: &[&str]| {
        write_solution(&case, 1, [own].iter().chain(lines).copied());
        bundle(&case, &[], "target")
    };
    assert!(!after(&[]).stderr.contains(REUSED));
    after(&["let _ = vec![n.min(2) * 5].len();"]).assert_says(&[REUSED, "functions matched"]);

    let broken = after(&["let _: bool = n;"]);
    broken.assert_refused(&["mismatched types"]);
    assert_eq!(broken.stderr.matches("indexed ").count(), 1, "it has read the whole libraries");
    after(&[]).assert_says(&[REUSED]);

    // No compiler here sees this line. Only the record of what the solution needs from its
    // libraries can tell that the cached bundle lacks a function.
    let elsewhere = after(&["#[cfg(target_os = \"haiku\")] kit::only_elsewhere();"]);
    elsewhere.assert_says(&["the third-party crates are expanded already"]);
    assert!(elsewhere.output().contains("fn only_elsewhere"));
    assert!(!after(&[]).output().contains("fn only_elsewhere"));

    case.write("own/src/lib.rs", "pub fn tripled(n: u64) -> u64 { n * 333 }");
    assert!(after(&[]).output().contains("n * 333"));
}

/// Each edit changes what the bundle needs in a way that the compiler here does not object to.
#[test_gates::slow]
#[test]
fn an_edit_that_the_check_cannot_see_gives_the_bundle_of_an_empty_target_folder() {
    let elsewhere = "#[cfg(target_os = \"haiku\")]";
    let helpers = "fn b() -> u64 { Num(4).halved().0 } fn c() -> u64 { Num(4).root() } b();";
    let edits = [
        // Only the judge's build would call `c`, so the body of `root` must come back.
        (
            "--minify",
            format!("{helpers} fn a() -> u64 {{ BEFORE }} {elsewhere} a();"),
            "b()",
            "c()",
        ),
        (
            "--judge=boj",
            format!("use kit::*; BEFORE {elsewhere} only_elsewhere();"),
            "fn only_elsewhere() {}",
            "",
        ),
        (
            "--judge=boj",
            "let isqrt = n; debug_assert!(BEFORE > 0);".into(),
            "isqrt.isqrt()",
            "isqrt",
        ),
        ("--judge=boj", "BEFORE::one();".into(), "kit::twin", "use kit::twin; twin"),
        ("--judge=boj", "kit::feature_name!(short); BEFORE".into(), "kit::feature_name!();", ""),
    ];
    let case = project();
    for (flag, line, before, after) in edits {
        write_solution(&case, 1, [&*line.replace("BEFORE", before)]);
        bundle(&case, &[flag], "warm").output();
        write_solution(&case, 1, [&*line.replace("BEFORE", after)]);
        let (warm, cold) = (bundle(&case, &[flag], "warm"), bundle(&case, &[flag], "cold"));
        std::fs::remove_dir_all(case.path("cold")).unwrap();
        assert_eq!(warm.output(), cold.output(), "{line}");
    }
}

#[test]
fn a_variable_that_a_library_reads_is_read_again() {
    let case = project();
    case.write("own/src/lib.rs", "pub fn word() -> &'static str { env!(\"WORD\") }");
    write_solution(&case, 1, [r#"println!("{}", own::word());"#]);
    for word in ["first", "second"] {
        let mut command = case.bundler(&[]);
        command.env("CARGO_HOME", case.path("home")).env("WORD", word).env("OJ_LOG", "debug");
        let ran = run(&mut command, "");
        // The bundler must notice the change itself. A cached build is reused on the same
        // condition, and is not compared with Cargo's build again.
        assert_eq!(ran.stderr.contains("a library has changed"), word == "second");
        assert!(ran.output().contains(word));
    }
}
