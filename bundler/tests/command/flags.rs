//! Tests of the command's flags, and of what it prints and writes.

use std::fs::read_to_string;

use crate::support::{run, Case};
use crate::{doubling, project};

#[test]
fn the_bundle_names_its_edition_and_then_has_the_solution_as_typed() {
    let main = "// my   note\nfn main( ) {\n\n  println!(\"{}\",shapes::double(4)) ; /* kept */ }";
    let source = project("", main).bundle(&[]).output();
    assert!(source.starts_with(&format!("// Submit as Rust 2021.\n{main}\n")), "{source}");
}

#[test_gates::slow]
#[test]
fn the_same_sources_give_the_same_bytes_in_any_folder() {
    assert_eq!(doubling().bundle(&[]).output(), doubling().bundle(&[]).output());
}

#[test]
fn output_has_a_file_only_after_a_success() {
    let case = doubling();
    assert_eq!(case.bundle(&["-o", "out/main.rs"]).output(), "");
    let saved = read_to_string(case.path("app/out/main.rs")).unwrap();
    assert_eq!(case.run_bundle(&saved, "-O"), "8\n");
    case.write("app/src/main.rs", "fn main() { missing() }");
    case.bundle(&["-o", "out/main.rs"]).assert_refused(&["main.rs:1"]);
    assert_eq!(read_to_string(case.path("target/earlier-bundles/1-main.rs")).unwrap(), saved);
    assert_eq!(case.path("app/out").read_dir().unwrap().count(), 0);
}

#[test]
fn output_refuses_to_overwrite_a_source() {
    let case = project(
        "-- app/src/note.txt --\nnote",
        "fn main() { shapes::double(include_str!(\"note.txt\").len() as u8); }",
    );
    for source in [
        "src/main.rs",
        "src/../../shapes/src/lib.rs",
        "src/note.txt",
        "Cargo.toml",
        "missing/../src/main.rs",
    ] {
        let file = case.path("app").join(source.trim_start_matches("missing/../"));
        let before = read_to_string(&file).unwrap();
        case.bundle(&["-o", source]).assert_refused(&["will not overwrite"]);
        assert_eq!(read_to_string(file).unwrap(), before);
    }
}

#[test]
fn output_replaces_only_an_earlier_bundle_and_moves_that_away_on_a_failure() {
    let case = doubling();
    let bundle_to = |file| case.bundle(&["--no-check", "--bin", "app", "-o", file]);
    for file in ["submit.rs", "submit.rs", "src/bin/copy.rs"] {
        bundle_to(file).output();
    }
    bundle_to("src/bin/copy.rs").assert_refused(&["one of the project's sources"]);
    case.write("app/notes.txt", "mine");
    bundle_to("notes.txt").assert_refused(&["not an earlier bundle"]);

    let earlier = read_to_string(case.path("app/submit.rs")).unwrap();
    case.write("app/Cargo.toml", "[package");
    bundle_to("submit.rs").assert_refused(&["Cargo.toml", "earlier-bundles"]);
    assert!(!case.path("app/submit.rs").exists());
    assert_eq!(read_to_string(case.path("target/earlier-bundles/1-submit.rs")).unwrap(), earlier);
}

#[test_gates::slow]
#[test]
fn no_shake_keeps_unused_crates_unless_that_would_change_the_program() {
    assert!(Case::read("shake/unused-items.txtar")
        .bundle(&["--no-shake"])
        .output()
        .contains("dead_crate"));
    let case = Case::read("shake/roots-follow-linking.txtar");
    case.write("app/src/main.rs", "fn main() { println!(\"{}\", vec![1u8].repeat(2).len()); }");
    assert_eq!(case.run_bundle(&case.bundle(&["--no-shake"]).output(), "-O"), "2\n");
}

#[test]
fn status_is_plain_in_a_pipe_and_absent_when_quiet() {
    let case = doubling();
    let said = case.bundle(&["-o", "main.rs"]).stderr;
    assert!(said.contains("Bundled main.rs") && !said.contains('\x1b'), "{said}");
    assert_eq!(case.bundle(&["-o", "main.rs", "--quiet"]).stderr, "");
}

#[test]
fn no_check_hands_over_what_does_not_compile() {
    let case = project("", "fn main() { let _: u8 = \"text\"; }");
    case.bundle(&[]).assert_refused(&["main.rs:1", "mismatched types"]);
    assert!(case.bundle(&["--no-check"]).output().contains("\"text\""));
}

#[test_gates::slow]
#[test]
fn styles_keep_and_drop_what_they_say() {
    let case = doubling();
    let has = |flags: &[&str], word| case.bundle(flags).output().contains(word);
    assert!(has(&[], "/// Twice") && !has(&["--no-docs"], "Twice") && !has(&["--minify"], "Twice"));
    assert!(has(&["--no-shake"], "fn unused") && !has(&[], "fn unused"));
    assert!(has(&["--minify"], "pub fn double(n:u8)->u8{helper(n)*2}"));
}

#[test]
fn why_prints_the_chain_from_the_solution() {
    let case = doubling();
    let said = case.bundle(&["--why", "shapes::helper"]).stderr;
    let steps = ["app::main", "main.rs:1", "shapes::double", "lib.rs:2", "-> shapes::helper"]
        .map(|it| said.find(it));
    assert!(steps.is_sorted() && steps[0].is_some(), "{said}");
    case.bundle(&["--why", "unused"]).assert_says(&["`shapes::unused` is not in the bundle"]);
    case.bundle(&["--why", "absent"]).assert_refused(&["no item is named `absent`"]);
}

#[test_gates::slow]
#[test]
fn package_and_manifest_path_work_from_elsewhere() {
    let case = doubling();
    let expected = case.bundle(&[]).output();
    assert_eq!(
        run(case.bundler(&["-p", "app"]).current_dir(case.path("shapes")), "").output(),
        expected
    );
    assert_eq!(
        run(case.bundler(&["--manifest-path", "app/Cargo.toml"]).current_dir(case.path("")), "")
            .output(),
        expected
    );
    case.bundle(&["-p", "absent"]).assert_refused(&["`absent`", "`app`"]);
    case.bundle(&["-p", "shapes"]).assert_refused(&["no binary"]);
    case.bundle(&["--features", "absent"]).assert_refused(&["absent"]);
}

#[test]
fn locked_refuses_to_write_a_lock_file() {
    let case = doubling();
    case.bundle(&["--locked", "--offline"]).assert_refused(&["--locked"]);
    assert!(!case.path("Cargo.lock").exists());
}

#[test_gates::slow]
#[test]
fn a_second_run_reuses_the_built_macros() {
    let case = Case::read("macros/local-proc-macros.txtar");
    let shims = || {
        let entries = case.path("target/oj-bundle").read_dir().unwrap().flatten();
        Vec::from_iter(
            entries
                .filter(|it| it.path().is_dir())
                .map(|it| it.metadata().unwrap().modified().unwrap()),
        )
    };
    let (first, built) = (case.bundle(&[]).output(), shims());
    assert_eq!((case.bundle(&[]).output(), shims(), built.len()), (first, built, 1));
    let macros = read_to_string(case.path("derives/src/lib.rs")).unwrap();
    case.write("derives/src/lib.rs", macros.replace("6 * 7", "5"));
    assert_eq!(case.run_bundle(&case.bundle(&[]).output(), "-O"), "enter\nStar Star 5\n");
}

#[test_gates::slow]
#[test]
#[cfg(unix)]
fn copy_gives_the_clipboard_the_bundle() {
    let case = doubling();
    case.write_script("tools/pbcopy", "cat > copied");
    let path = format!("{}:{}", case.path("tools").display(), std::env::var("PATH").unwrap());
    let ran = run(case.bundler(&["--copy"]).env("PATH", path), "");
    ran.assert_says(&["Copied"]);
    assert_eq!(read_to_string(case.path("app/copied")).unwrap(), ran.output());
}

#[test_gates::slow]
#[test]
#[cfg(unix)]
fn a_shaken_bundle_that_does_not_compile_is_handed_over_unshaken() {
    let case = doubling();
    // This mock imitates a fault in shaking: it needs a removed function, and does not say which.
    case.write_script(
        "tools/rustc",
        r#"case "$*" in
        *oj_probe*) exec rustc "$@" ;;
        "- --error-format"*) source=$(cat)
            case "$source" in *"fn unused"*) ;; *) source='compile_error!("no");' ;; esac
            printf '%s\n' "$source" | rustc "$@" ;;
        *) exec rustc "$@" ;; esac"#,
    );
    let ran = run(case.bundler(&[]).env("RUSTC", case.path("tools/rustc")), "");
    ran.assert_says(&["this one is unshaken"]);
    assert!(ran.success && ran.stdout.contains("fn unused"));
    assert_eq!(case.run_bundle(&ran.stdout, "-O"), "8\n");
}

#[test_gates::slow]
#[test]
#[should_panic(expected = "`kepes` is not one of")]
fn a_case_with_a_misspelt_setting_is_not_run() {
    project("kepes: main", "");
}

#[test_gates::slow]
#[test]
fn required_features_have_to_be_on() {
    let case = project("", "fn main() {}");
    let manifest = read_to_string(case.path("app/Cargo.toml")).unwrap();
    let target = "[[bin]]\nname = \"app\"\npath = \"src/main.rs\"\nrequired-features = [\"big\"]";
    case.write("app/Cargo.toml", format!("{manifest}[features]\nbig = []\n{target}"));
    case.bundle(&[]).assert_refused(&["requires the feature `big`"]);
    case.bundle(&["--features", "big"]).output();
}

#[test_gates::slow]
#[test]
fn why_and_the_limit_tell_of_the_bundle_that_is_shaken_by_types() {
    let case = Case::read("typed/std-may-call-more.txtar");
    case.bundle(&["--why", "dead_sign"]).assert_says(&["is not in the bundle"]);
    case.bundle(&["--why", "neg"]).assert_says(&["has lost its body"]);

    let size = case.bundle(&[]).output().len();
    let settings = format!("[workspace]\nmembers = [\"app\"]\n[workspace.metadata.oj-bundle.judges.tiny]\nsource-limit = {size}");
    case.write("Cargo.toml", settings);
    let mut readable = case.command(env!("CARGO_BIN_EXE_cargo-oj-bundle"));
    run(readable.args(["--judge", "tiny"]), "")
        .assert_refused(&[&format!("it would fit, at {size} bytes")]);
}

#[cfg(unix)]
#[test_gates::slow]
#[test]
fn a_failure_to_shake_by_types_leaves_the_bundle_shaken_by_names() {
    let case = Case::read("typed/method-of-same-name.txtar");
    case.write_script("bin/rustc", r#"case "$*" in *llvm-ir*) exit 1 ;; esac; exec rustc "$@""#);
    let ran = run(case.bundler(&[]).env("RUSTC", case.path("bin/rustc")), "");
    ran.assert_says(&["by names alone", "matched"]);
    assert!(ran.stdout.contains("dead_roots"));
    assert_eq!(case.run_bundle(&ran.stdout, "-O"), case.stream("stdout"));
}
