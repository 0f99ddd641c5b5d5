//! Tests of the comparison with Cargo's build. A script replaces rustc, and uses `sed` to damage
//! the copy of the bundle that is compiled for the comparison.

use fastrand::Rng;

use crate::project;
use crate::support::{run, Case, Ran};

const FUNCTIONS: usize = 4;
/// The line of the library on which the function `f0` is.
const FIRST_LINE: usize = 5;

/// Makes a project whose library functions each have a constant, a call and drops to damage. The
/// names in a function include its number, so that a script can damage that function alone.
fn case() -> Case {
    let calls: String = (0..FUNCTIONS).map(|n| format!("kit::f{n}(1);")).collect();
    let function = |n| {
        format!(
            "pub fn f{n}(x{n}: u32) {{ let a{n} = Loud(1); let b{n} = Loud(2); let _c{n} = Loud(3); \
             let y = low::pick(x{n}) + high::pick(7{n}7); tell(y, a{n}.0, b{n}.0); }}\n"
        )
    };
    let case = project("-- kit/src/lib.rs --", &format!("fn main() {{ {calls} }}"));
    case.write(
        "kit/src/lib.rs",
        format!(
            "struct Loud(u32); impl Drop for Loud {{ fn drop(&mut self) {{ print!(\"{{}}\", self.0) }} }}\n\
             mod low {{ pub fn pick(x: u32) -> u32 {{ x.min(3) }} }}\n\
             mod high {{ pub fn pick(x: u32) -> u32 {{ x.max(3) }} }}\n\
             fn tell(x: u32, y: u32, z: u32) {{ print!(\"{{}}\", x + y + z) }}\n{}",
            (0..FUNCTIONS).map(function).collect::<String>()
        ),
    );
    case.write_script(
        "bin/rustc",
        r#"case "$*" in
        *oj_probe*) sed "$DAMAGE" | rustc "$@" ;;
        *) exec rustc "$@" ;;
        esac"#,
    );
    case
}

/// Runs the bundler, with the `sed` script applied to the bundle that is compared.
fn damaged(case: &Case, script: &str, flags: &[&str]) -> Ran {
    run(case.bundler(flags).env("RUSTC", case.path("bin/rustc")).env("DAMAGE", script), "")
}

#[test_gates::slow]
#[test]
fn each_kind_of_damage_is_caught_in_its_function() {
    let case = case();
    damaged(&case, "", &[]).assert_says(&["Compared", "10 functions matched"]);
    let kinds = [
        ("s/7N7/7N8/", "another constant"),
        ("s/low::pick(xN)/high::pick(xN)/", "call another function"),
        ("s/let bN = Loud(2);/let (bN, aN) = (Loud(2), aN);/", "would"),
        ("s/let _cN = Loud(3)/let _ = Loud(3)/", "drop a `Loud`"),
        ("s/tell(y, aN.0, bN.0);//", "would"),
    ];
    let mut rng = Rng::with_seed(11);
    for (script, words) in kinds {
        let number = rng.usize(0..FUNCTIONS);
        let (name, place) = (format!("`f{number}`"), format!("lib.rs:{}:", FIRST_LINE + number));
        let ran = damaged(&case, &script.replace('N', &number.to_string()), &[]);
        ran.assert_refused(&[words, &name, &place, "--allow-differences"]);
    }
}

/// The library's closure goes from edition 2018 to 2021, so its function is compared only in
/// outline, which leaves out most statements.
#[test_gates::slow]
#[test]
fn another_type_is_caught_where_statements_are_not_compared() {
    let case = case();
    case.write("kit/Cargo.toml", "[package]\nname = \"kit\"\nedition = \"2018\"\n");
    case.write("app/src/main.rs", "fn main() { kit::show((300, 2)); }");
    case.write(
        "kit/src/lib.rs",
        "pub fn show(pair: (u32, u32)) { let first = || pair.0; let low = first() as u8; \
         let all = [low as _, low as _]; let _: [u64; 2] = all; let sum = all[0] * all[1]; \
         print!(\"{}\", sum as u32 + pair.1 as u16 as u32); }",
    );
    damaged(&case, "", &[]).assert_says(&["Compared", "matched"]);
    damaged(&case, "s/u64; 2/i8; 2/", &[]).assert_refused(&["`all` another type", "lib.rs:1"]);
    damaged(&case, "s/as u16/as i8/", &[]).assert_refused(&["`show`", "lib.rs:1"]);
}

/// The damage is done only to the bundle in which `0..60` has its older form.
#[test_gates::slow]
#[test]
fn another_type_is_caught_in_the_older_form_of_newer_syntax() {
    let case = case();
    let judge = "[workspace.metadata.oj-bundle.judges.old]\nrustc = \"1.79\"\n";
    case.write("Cargo.toml", format!("[workspace]\nmembers = [\"app\"]\n{judge}"));
    case.write(
        "app/src/main.rs",
        "fn read<T: Default>() -> T { T::default() }\n\
         fn named() -> bool { let n: u64 = read(); matches!(n, 0..60) }\n\
         fn unnamed() -> bool { matches!(read::<u16>(), 0..60) }\n\
         fn main() { print!(\"{}\", named() && unnamed()); }",
    );
    let flags = ["--judge", "old"];
    damaged(&case, "", &flags).assert_says(&["Compared", "matched"]);
    let (variable, call) = ("/=59/s/u64/i32/", "/=59/s/u16/i32/");
    damaged(&case, variable, &flags).assert_refused(&["`n` another type", "u64", "main.rs:2"]);
    damaged(&case, call, &flags).assert_refused(&["`read` another type", "u16", "main.rs:3"]);
    let allowed = damaged(&case, variable, &["--judge", "old", "--allow-differences"]);
    allowed.assert_says(&["warning", "`n` another type"]);
    assert!(allowed.output().contains("fn named"));
}

#[test]
fn a_difference_can_be_allowed() {
    let ran = damaged(&case(), "s/707/708/", &["--allow-differences"]);
    ran.assert_says(&["warning", "`f0` would use another constant", "lib.rs:5"]);
    assert!(ran.output().contains("fn f0"));
}

#[test_gates::slow]
#[test]
fn two_impls_that_swap_their_bodies_are_caught() {
    let case = case();
    case.write("app/src/main.rs", "fn main() { print!(\"{0} {0:?}\", kit::A); }");
    let printer = |name, text| {
        format!("impl fmt::{name} for A {{ fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {{ f.pad(\"{text}\") }} }}\n")
    };
    let impls = printer("Display", "one") + &printer("Debug", "two");
    case.write("kit/src/lib.rs", format!("use std::fmt; pub struct A;\n{impls}"));
    let swap = r#"s/"one"/"was"/; s/"two"/"one"/; s/"was"/"two"/"#;
    damaged(&case, swap, &[]).assert_refused(&["lib.rs:2", "lib.rs:3"]);
}

#[test_gates::slow]
#[test]
fn a_compiler_whose_output_cannot_be_read_stops_nothing() {
    let case = case();
    case.write_script(
        "bin/rustc",
        r#"rustc "$@" || exit
        for word in "$@"; do
            case $word in *.mir) echo "of another form" > "$word" ;; esac
        done
        exit 0"#,
    );
    let ran = damaged(&case, "", &[]);
    ran.assert_says(&["could not be compared"]);
    assert!(ran.success && ran.stdout.contains("fn f0"));
}

/// Replaces the script from `case` with a script that also reports `release` as rustc's version.
fn claim_release(case: &Case, release: &str) {
    let script = format!(
        r#"case "$*" in
        -vV) rustc -vV | sed 's/^release:.*/release: {release}/' ;;
        *oj_probe*) sed "$DAMAGE" | rustc "$@" ;;
        *) exec rustc "$@" ;;
        esac"#
    );
    case.write_script("bin/rustc", &script);
}

#[test_gates::slow]
#[test]
fn a_failed_comparison_says_when_rustc_is_newer_than_any_that_was_tested() {
    const HINT: &str = "your rustc 1.999.0 is newer than any that this tool was tested with";
    let case = case();
    let judge = "[workspace.metadata.oj-bundle.judges.old]\nrustc = \"1.79\"\n";
    case.write("Cargo.toml", format!("[workspace]\nmembers = [\"app\"]\n{judge}"));
    case.write(
        "app/src/main.rs",
        "fn main() { let n: u64 = Default::default(); print!(\"{} {}\", matches!(n, 0..60), 707); }",
    );
    let (differs, does_not_compile) = ("s/707/708/", "s/707/absent/");
    let lacks_hint = |ran: &Ran| !ran.stderr.contains("was tested with");

    claim_release(&case, "1.999.0");
    let matched = damaged(&case, "", &[]);
    assert!(matched.success && lacks_hint(&matched), "{}", matched.stderr);
    let refused = damaged(&case, differs, &[]);
    refused.assert_refused(&[HINT, "update this tool", "report it", "--allow-differences"]);
    damaged(&case, does_not_compile, &[]).assert_says(&["could not be compared", HINT]);
    // Only the bundle that is rewritten for an older rustc has `0..=59`.
    let old = ["--judge", "old"];
    damaged(&case, "/=59/s/u64/i32/", &old).assert_refused(&["`n` another type", HINT]);
    damaged(&case, "s/=59/=absent/", &old).assert_says(&["were not compared", HINT]);

    // Every patch release of the version that the hint names counts as tested.
    let tested = refused.stderr.split("(up to ").nth(1).and_then(|it| it.split(')').next());
    claim_release(&case, &format!("{}.9", tested.unwrap()));
    let refused = damaged(&case, differs, &[]);
    refused.assert_refused(&["another constant"]);
    assert!(lacks_hint(&refused), "{}", refused.stderr);
}
