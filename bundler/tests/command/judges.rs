//! Tests of bundling for a judge: its editions, compiler, size limit, crates and settings.

use crate::project;
use crate::support::{run, Case};

fn with_settings(settings: &str, main: &str) -> Case {
    project(
        &format!(
            "-- Cargo.toml --\n[workspace]\nresolver = \"2\"\nmembers = [\"app\"]\n{settings}"
        ),
        main,
    )
}

const DOUBLES: &str = "fn main() { println!(\"{}\", shapes::double(4)); }";

#[test_gates::slow]
#[test]
fn a_solution_is_bundled_in_an_edition_that_the_judge_has() {
    let main = "macro_rules! show { ($e:expr) => { println!(\"{}\", $e) }; }\nfn main() { show!(shapes::double(4)); }";
    let newcomer = project("editions: app=2024 shapes=2024", main);
    let source = newcomer.bundle(&["--judge", "cses"]).output();
    assert!(source.starts_with("// Submit as Rust 2021."));
    assert_eq!(newcomer.run_bundle(&source, "-O"), "8\n");
    assert!(newcomer.bundle(&[]).output().starts_with("// Submit as Rust 2024."));
    assert!(project("", main)
        .bundle(&["--judge", "atcoder"])
        .output()
        .starts_with("// Submit as Rust 2024."));
}

#[test_gates::slow]
#[test]
fn a_solution_that_would_change_with_the_edition_is_refused_with_its_line() {
    let refused = |editions: &str, judge, line: &str| {
        let case = project(editions, &format!("fn main() {{\n{line}\n}}"));
        case.bundle(&["--judge", judge]).assert_refused(&["main.rs:2", judge, "edition"]);
    };
    refused(
        "editions: app=2024",
        "cses",
        "let all: Box<[u8]> = Box::new([1]); println!(\"{:?}\", all.into_iter());",
    );
    refused("editions: app=2021", "atcoder", "let gen = 1; println!(\"{gen}\");");
}

#[test]
fn the_check_has_the_judges_flags() {
    let case = project("", "#[cfg(ONLINE_JUDGE)]\nconst N: u8 = \"text\";\nfn main() {}");
    case.bundle(&[]).output();
    case.bundle(&["--judge", "codeforces"]).assert_refused(&["main.rs:2", "mismatched types"]);
}

#[test_gates::slow]
#[test]
fn a_call_that_is_newer_than_the_judges_compiler_is_refused() {
    let case = project("", "fn main() {\n    println!(\"{}\", 17u64.unbounded_shl(1));\n}");
    // This needs BOJ's compilers or clippy, as CI has.
    case.bundle(&["--judge", "boj"]).assert_refused(&["main.rs:2", "unbounded_shl", "1.85"]);
    case.bundle(&["--judge", "codeforces"]).assert_says(&["Checked for codeforces"]);
    let broken = run(case.bundler(&["--judge", "boj"]).env("BOJ_RUSTC", case.path("absent")), "");
    broken.assert_refused(&["BOJ_RUSTC", "absent"]);
}

#[test_gates::slow]
#[test]
fn only_the_stand_ins_in_use_are_added_and_named_with_or_without_the_judges_compiler() {
    let own = "struct Big; impl Big { fn midpoint(&self) {} }";
    let case = project("", &format!("{own} fn main() {{ Big.midpoint(); 17u64.isqrt(); }}"));
    let with = case.bundle(&["--judge", "boj"]);
    with.assert_says(&["what the judge's std lacks: isqrt\n"]);
    let without = run(case.bundler(&["--judge", "boj"]).env_remove("BOJ_RUSTC"), "").output();
    assert_eq!(with.output(), without);
    assert_eq!(without.matches("trait ").count(), 1, "{without}");
    assert!(!case.bundle(&["--judge", "codeforces"]).output().contains("trait "));
}

#[test_gates::slow]
#[test]
fn constants_and_macros_reach_stand_ins_without_the_judges_compiler() {
    let case = project(
        "",
        "macro_rules! call { ($n:expr, $method:ident) => { $n.$method() } }
        const ROOT: u32 = 90u32.isqrt();
        fn main() { println!(\"{}\", call!(ROOT, isqrt)); }",
    );
    let without = run(case.bundler(&["--judge", "boj"]).env_remove("BOJ_RUSTC"), "").output();
    assert_eq!(without, case.bundle(&["--judge", "boj"]).output());
    assert_eq!(case.run_bundle(&without, "-O"), "3\n");
}

#[test_gates::slow]
#[test]
fn a_bundle_over_the_limit_is_refused_with_what_would_help() {
    let limited = |limit: usize| {
        let settings = format!(
            "[workspace.metadata.oj-bundle]\njudge = \"tiny\"\njudges.tiny.source-limit = {limit}"
        );
        with_settings(&settings, DOUBLES)
    };
    let [readable, minified] =
        [&[][..], &["--minify"]].map(|flags| limited(9999).bundle(flags).output().len());
    limited(readable).bundle(&[]).output();
    let (size, limit) = (format!("{readable} bytes"), format!("limit of {minified}"));
    limited(minified).bundle(&[]).assert_refused(&[
        &size,
        &limit,
        "shapes ",
        "`--minify` it would fit",
    ]);
    limited(minified - 1).bundle(&[]).assert_refused(&["would not fit"]);
}

#[test_gates::slow]
#[test]
fn a_crate_that_the_judge_has_stays_out_if_its_version_is_compatible() {
    let main = "fn main() { println!(\"{}\", hash::FxHashSet::<u8>::default().len() as u8 + shapes::double(1)); }";
    let over = |version| {
        project(
            &format!("depends: hash = {{ package = \"rustc-hash\", version = \"={version}\" }}"),
            main,
        )
    };
    let current = over("2.1.1");
    let source = current.bundle(&["--judge", "atcoder"]).output();
    assert!(
        source.contains("use ::rustc_hash as hash;")
            && !source.contains("FxHasher")
            && !source.contains("MIT")
    );
    assert!(over("1.1.0").bundle(&["--judge", "atcoder"]).output().contains("struct FxHasher"));
    current.write("app/src/main.rs", "#[cfg(atcoder)]\nuse hash::Absent;\nfn main() {}");
    current.bundle(&["--judge", "atcoder"]).assert_refused(&["main.rs:2", "Absent"]);
}

#[test_gates::slow]
#[test]
fn a_package_overrides_its_workspace_which_overrides_the_table() {
    let case = with_settings(
        "[workspace.metadata.oj-bundle]\njudge = \"atcoder\"\njudges.boj.editions = [2018]",
        DOUBLES,
    );
    let header = |flags: &[&str]| case.bundle(flags).output().lines().next().unwrap().to_owned();
    assert_eq!(
        [header(&[]), header(&["--judge", "boj"])],
        ["// Submit as Rust 2024.", "// Submit as Rust 2018."]
    );
    let manifest = std::fs::read_to_string(case.path("app/Cargo.toml")).unwrap();
    case.write(
        "app/Cargo.toml",
        manifest + "[package.metadata.oj-bundle]\njudge = \"codeforces\"\n",
    );
    assert_eq!(header(&[]), "// Submit as Rust 2021.");
}

#[test_gates::slow]
#[test]
fn the_example_in_the_docs_adds_a_judge() {
    let example = "[workspace.metadata.oj-bundle.judges.codingame]\nrustc = \"1.90\"\nsource-limit = 100_000\n\
        crates = { itertools = \"0.14.0\", rand = \"0.9.2\" }";
    let ran = with_settings(example, DOUBLES).bundle(&["--judge", "codingame"]);
    ran.assert_says(&["Checked for codingame"]);
}

#[test]
fn bad_settings_are_named() {
    let refused = |settings: &str, words| {
        let case = with_settings(&format!("[workspace.metadata.oj-bundle]\n{settings}"), DOUBLES);
        case.bundle(&["--judge", "boj"]).assert_refused(words);
    };
    refused("jugde = \"boj\"", &["jugde"]);
    refused("judges.boj.limit = 5", &["limit", "source-limit"]);
    refused("judges.boj.rustc = \"new\"", &["`new`", "judges.boj"]);
    refused("judges.boj.editions = [\"2020\"]", &["2020"]);
    refused("judges.boj = false", &["no judge is named `boj`", "atcoder, codeforces"]);
}
