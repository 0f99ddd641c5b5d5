//! Tests of the crates that a judge provides, which must be checked as the judge has built them.

use crate::project;

#[test_gates::slow]
#[test]
fn a_feature_that_the_judges_crate_lacks_is_named_if_it_is_needed() {
    let case = project(
        "depends: rand = { version = \"0.8\", features = [\"small_rng\"] }",
        "use rand::SeedableRng;\nfn main() { rand::rngs::SmallRng::seed_from_u64(1); }",
    );
    case.bundle(&["--judge", "dmoj"]).assert_refused(&["`rand/small_rng`", "main.rs:2"]);
    case.write("app/src/main.rs", "fn main() { rand::random::<u8>(); }");
    assert!(!case.bundle(&["--judge", "dmoj"]).output().contains("mod rand"));
}

#[test_gates::slow]
#[test]
fn an_item_that_the_judges_crate_renames_is_no_difference() {
    let main = "use proconio::source::auto::AutoSource;\n\
        fn main() { let source = AutoSource::new(std::io::stdin().lock());\n\
        proconio::input! { from source, n: i32 } println!(\"{n}\"); }";
    let case = project("depends: proconio = \"=0.5.0\"", main);
    case.bundle(&["--judge", "atcoder"]).assert_says(&["1 function matched"]);
}

/// The judge's compiler is a mock: the local rustc, with another version number and one more `cfg`.
#[cfg(unix)]
#[test_gates::slow]
#[test]
fn the_judges_compiler_checks_a_bundle_that_uses_its_crates() {
    let main = "fn main() { rustc_hash::FxHashSet::<u8>::default(); }\n\
        #[cfg(mock)]\ncompile_error!(\"the mock saw this\");";
    let case = project("depends: rustc-hash = \"=2.1.1\"", main);
    let bundle = |condition: &str| {
        let script = format!(
            "[ \"$1\" = -vV ] && {{ rustc -vV | sed 's/^release:.*/release: 1.89.9/'; exit; }}\n\
             {condition} && exec rustc --cfg mock \"$@\""
        );
        case.write_script("mock", &script);
        let mut command = case.bundler(&["--judge", "atcoder"]);
        crate::support::run(command.env("ATCODER_RUSTC", case.path("mock")), "")
    };
    bundle("false").assert_says(&["the local rustc"]);
    bundle("true").assert_refused(&["the mock saw this"]);
}
