//! Tests of the warnings about text that a judge's web site may refuse.

use crate::project;

const FLAGS: [&str; 3] = ["--judge", "boj", "--no-check"];

#[test]
fn text_that_looks_like_html_gets_a_warning_with_its_line() {
    let case = project("", "fn main() {\n    shapes::small(1, 2);\n}");
    let library = "// If n < base holds\npub fn small(n: u8, base: u8) {\n    if n <\n base {}\n}";
    case.write("shapes/src/lib.rs", library);
    for style in ["--no-docs", "--minify"] {
        let ran = case.bundle(&[&FLAGS[..], &[style]].concat());
        ran.assert_says(&["warning", "lib.rs:3", "another name"]);
        assert!(ran.output().contains("base"));
    }
}

#[test_gates::slow]
#[test]
fn the_patterns_are_settings() {
    let warns = |setting: &str, line: &str| {
        let root = format!(
            "-- Cargo.toml --\n[workspace]\nmembers = [\"app\"]\n\
             [workspace.metadata.oj-bundle.judges.boj]\n{setting}"
        );
        let ran = project(&root, &format!("fn main() {{}}\n// {line}")).bundle(&FLAGS);
        ran.stderr.contains("main.rs:2")
    };
    for line in ["Vec<Link<T>>", "a --> b", "<!--", "< Formula", "x.parentNode"] {
        assert!(warns("", line), "{line}");
    }
    assert!(!warns("", "Vec<Link> n < based") && !warns("blocked-text = false", "-->"));
    assert!(!warns("blocked-text.comment = false", "-->") && warns("blocked-text.a = 'z+'", "zz"));
}
