//! Tests `cargo xtask bundle`.

use crate::scratch::{run, Scratch};

const BUNDLE: &str = "target/bundle/boj2447/main.rs";
const MAIN: &str = "solutions/boj2447/src/main.rs";

#[test]
fn the_carpets_bundle_holds_only_the_carpet() {
    let scratch = Scratch::with(&["2447"]);
    let output = scratch.xtask("bundle 2447").succeeds();
    let bundle = scratch.read(BUNDLE);
    output.says(&format!("main.rs ({} bytes)", bundle.len()));
    assert!(bundle.contains(&scratch.read(MAIN)), "{bundle}");
    assert!(bundle.contains("/// The Sierpinski carpet."));
    for word in ["TRIANGLE", "paint", "#[test]", "scratch"] {
        assert!(!bundle.contains(word), "{word}");
    }
}

#[test_gates::slow]
#[test]
fn the_bytes_are_the_same_however_and_wherever_it_is_asked() {
    let first = Scratch::with(&["2447"]);
    let bundle = first.xtask("bundle 2447 --stdout").succeeds().stdout;
    assert_eq!(bundle, first.read(BUNDLE));

    let scratch = Scratch::with(&["2447", "2448"]);
    for (dir, arguments) in [
        ("crates/fractal-core/src", "bundle boj2447"),
        ("solutions/boj2448", "bundle https://www.acmicpc.net/problem/2447"),
        ("solutions/boj2447/src", "bundle"),
        ("", "bundle solutions/boj2447/"),
    ] {
        scratch.write(BUNDLE, "old");
        run(scratch.command(arguments).current_dir(scratch.path(dir)), "").succeeds();
        assert_eq!(scratch.read(BUNDLE), bundle, "{arguments}");
    }
}

#[test_gates::slow]
#[test]
fn the_style_flags_reach_the_bundler() {
    let scratch = Scratch::with(&["2447"]);
    let size = |flag| {
        let output = scratch.xtask(&format!("bundle 2447 --stdout{flag}"));
        output.succeeds().stdout.len()
    };
    let sizes = [" --minify", " --no-docs", "", " --no-shake"].map(size);
    assert!(sizes.is_sorted_by(|a, b| a < b), "{sizes:?}");
    let why = scratch.xtask("bundle 2447 --why fractal_core::rows::write_rows");
    why.succeeds().says("boj2447::main (").says("-> fractal_core::rows::write_rows (");
    scratch.xtask("bundle 2447 --why fractal_core::absent").fails().says("absent");
}

#[test]
fn an_unknown_problem_gets_the_known_ones() {
    let scratch = Scratch::with(&["2447", "10993"]);
    for arguments in ["bundle 1", "bundle carpet", "test 1", "view 1 1"] {
        scratch.xtask(arguments).fails().says("2447, 10993");
    }
    scratch.xtask("bundle 2474").fails().says("nearest names: boj2447\n");
}

#[test_gates::slow]
#[test]
fn a_failure_removes_the_old_bundle_and_spares_the_others() {
    let scratch = Scratch::with(&["2447", "2448"]);
    for broken in ["fn main() {\n    let _: u8 = \"\";\n}\n", "fn main() {\n    let = ;\n}\n"] {
        scratch.write(BUNDLE, "old");
        scratch.write(MAIN, broken);
        let output = scratch.xtask("bundle --all").fails();
        output.says("main.rs:2").says("failed: boj2447");
        assert_eq!(scratch.list("target/bundle/boj2447"), [""; 0]);
        assert_eq!(scratch.list("target/bundle/boj2448"), ["main.rs"]);
    }
}

#[test_gates::slow]
#[test]
fn an_error_that_cargo_check_misses_is_caught() {
    let scratch = Scratch::solving("fn main() {\n    std::process::exit([0][3]);\n}\n");
    scratch.xtask("bundle 1").fails().says("out of bounds").says("main.rs:2");
    assert!(!scratch.path("target/bundle/boj1/main.rs").exists());
}

#[test_gates::slow]
#[test]
fn a_call_that_is_too_new_for_boj_is_refused_until_the_setting_changes() {
    let scratch =
        Scratch::solving("fn main() {\n    println!(\"{}\", 17u64.unbounded_shl(1));\n}\n");
    let manifest = scratch.read("Cargo.toml");
    let set_rustc = |version| {
        let setting = format!("[workspace.metadata.oj-bundle.judges.boj]\nrustc = '{version}'");
        scratch.write("Cargo.toml", format!("{manifest}\n{setting}"));
    };
    set_rustc("1.73");
    scratch.xtask("bundle 1").fails().says("unbounded_shl").says("1.73").says("main.rs:2");

    // If the judge's version of rustc is not installed, clippy does the check instead.
    let bundle = || run(scratch.command("bundle 1").env_remove("BOJ_RUSTC"), "");
    set_rustc("1.86");
    bundle().fails().says("unbounded_shl").says("1.86").says("main.rs:2");
    set_rustc("1.87");
    bundle().succeeds().says("1.87");
}
