//! Tests with extreme or bad input: deep nesting, long chains of imports, and files that are not
//! source code.

use crate::support::Case;
use crate::{doubling, project};

fn nested(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), middle.to_owned(), close.repeat(depth)].concat()
}

#[test]
fn nesting_past_the_limits_is_refused_with_its_line() {
    let brackets = format!("fn main() {{\n{};\n}}", nested("(", "1", ")", 100_000));
    project("", &brackets).bundle(&[]).assert_refused(&["main.rs:2", "limit of 256"]);
    for chain in [
        nested("- ", "1", "", 100_000),
        nested("|| ", "1", "", 100_000),
        nested("", "1", " + 1", 100_000),
    ] {
        project("", &format!("fn main() {{\n{chain};\n}}"))
            .bundle(&[])
            .assert_refused(&["main.rs:2", "limit of 20000"]);
    }
}

#[test]
fn nesting_within_the_limits_is_bundled() {
    let case = doubling();
    let (value, ty) = (nested("(", "n", ")", 200), nested("Box<", "u8", ">", 3_000));
    case.write(
        "shapes/src/lib.rs",
        format!("pub fn double(n: u8) -> u8 {{ {value} * 2 }}\ntype Deep = {ty};"),
    );
    assert_eq!(case.run_bundle(&case.bundle(&["--no-check"]).output(), "-O"), "8\n");
}

#[test]
fn files_that_nest_too_deep_are_refused() {
    let case = project("", "#[path = \"0.rs\"] mod next;\nfn main() {}");
    for number in 0..300 {
        case.write(
            &format!("app/src/{number}.rs"),
            format!("#[path = \"{}.rs\"] mod next;", number + 1),
        );
    }
    case.bundle(&[]).assert_refused(&["254.rs:1", "limit of 256"]);
}

#[test]
fn a_long_chain_of_re_exports_is_followed() {
    let case = doubling();
    let link = |at: usize| format!("pub mod m{at} {{ pub use crate::m{}::double; }}\n", at + 1);
    let chain: String = (0..5_000).map(link).collect();
    case.write("shapes/src/lib.rs", format!("pub use m0::double;\n{chain}pub mod m5000 {{ pub fn double(n: u8) -> u8 {{ n * 2 }} }}"));
    assert_eq!(case.bundle(&["--no-check"]).output().matches("::double;").count(), 5_001);
}

#[test]
fn names_are_found_through_many_globs() {
    let case = doubling();
    let module = |at: usize| {
        format!("mod m{at} {{ use crate::*; pub fn f{at}() -> u8 {{ f{}() }} pub fn dead_{at}() {{}} }} pub use m{at}::*;\n", at + 1)
    };
    let modules: String = (0..40).map(module).collect();
    let last = "mod deep { pub fn f40() -> u8 { 2 } } mod last { pub use crate::deep::*; } pub use last::*;";
    case.write(
        "shapes/src/lib.rs",
        format!("{modules}{last} pub fn double(n: u8) -> u8 {{ n * f0() }}"),
    );
    let source = case.bundle(&["--no-check"]).output();
    assert!(!source.contains("dead_"));
    assert_eq!(case.run_bundle(&source, "-O"), "8\n");
}

#[test]
fn files_that_are_not_source_are_named() {
    let broken = |bytes: &[u8], words| {
        let case: Case = doubling();
        case.write("shapes/src/lib.rs", bytes);
        case.bundle(&[]).assert_refused(words);
    };
    broken(b"\n// \xba\xb0\n", &["lib.rs:2", "UTF-8"]);
    broken(b"\npub fn double() { \"open }", &["lib.rs:2", "never closed"]);
    broken(b"\npub fn double() { (] }", &["lib.rs:2", "bracket"]);
    broken(b"\n\0", &["lib.rs:2", "not a valid token"]);
    broken(b"\npub fn", &["lib.rs:2"]);
    broken(b"\nconst A: &str = include_str!(\"absent.txt\");", &["lib.rs:2", "absent.txt"]);
    broken(b"\nconst A: &str = env!(\"NOT_SET_ANYWHERE\");", &["lib.rs:2", "NOT_SET_ANYWHERE"]);
}
