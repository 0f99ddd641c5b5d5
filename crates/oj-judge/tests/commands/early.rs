//! Tests that a verdict comes before the bundle's check has ended, and that a pass still rests on
//! the checked bundle.

use crate::project::{Project, MANIFEST};
use crate::support::{run, Run};
use test_gates::slow;

/// Creates a project whose compiler delays the check of a bundle until some build of the solution
/// has run.
fn with_late_check(manifest: &str, body: &str) -> Project {
    let project = Project::new();
    let judge = "[package.metadata.oj-bundle.judges.own]\nflags = ['--cfg', 'judged']";
    project.write("Cargo.toml", format!("{MANIFEST}{judge}\n{manifest}"));
    project.set("judge = 'own'");
    let count = format!(
        "let mut runs = std::fs::File::options().create(true).append(true).open({:?}).unwrap();
        std::io::Write::write_all(&mut runs, b\"*\").unwrap();",
        project.path("runs")
    );
    project.write("src/bin/a.rs", format!("fn main() {{ {count} {body} }}"));
    let wait =
        "for _ in $(seq 1200); do [ -f runs ] && break; sleep 0.1; done; [ -f runs ] || exit 9";
    // With a published crate, the draft's build is delayed too, so that it does not finish first.
    let late = if manifest.is_empty() { "*metadata*" } else { "*metadata*|*' -O'" };
    project.write_script(
        "wrapper",
        &format!("case \"$*\" in {late}) {wait};; esac\nexec rustc \"$@\""),
    );
    project.write_script("bin/clipboard", "cat > copied");
    project
}

/// Creates a project in which Cargo takes `kit` for a crate from its registry.
fn on_published_crate(body: &str) -> Project {
    let manifest = "[dependencies]\nkit = '1'\n[profile.release]\noverflow-checks = true";
    let project = with_late_check(manifest, body);
    let sources = "source.crates-io.replace-with = 'here'\nsource.here.directory = 'vendor'";
    project.write(".cargo/config.toml", sources);
    project.write("vendor/kit/Cargo.toml", MANIFEST.replace("mine", "kit") + "version = '1.0.0'");
    project.write("vendor/kit/.cargo-checksum.json", r#"{"files": {}}"#);
    project.write("vendor/kit/src/lib.rs", "pub fn next(it: u8) -> u8 { it + 1 }");
    project
}

fn test(project: &Project) -> Run {
    let _ = std::fs::remove_file(project.path("runs"));
    let mut command = project.command("test a --copy");
    run(command.env("OWN_RUSTC", project.path("wrapper")), "")
}

#[slow]
#[test]
fn the_drafts_verdicts_stand_if_it_is_the_bundle_and_are_no_pass_if_the_check_fails() {
    let project = with_late_check("", "println!(\"1\");");
    project.sample("1", "", "1");
    project.sample("2", "", "1");
    assert_eq!(test(&project).succeeds().stdout.lines().count(), 4);
    assert_eq!(project.read("runs"), "**");

    std::fs::remove_file(project.path("copied")).unwrap();
    // Only the comparison with Cargo's build finds that these differ.
    let differing = "print!(\"{}\", u8::from(option_env!(\"CARGO_PRIMARY_PACKAGE\").is_none()));";
    project.replace("src/bin/a.rs", "println!(\"1\");", differing);
    test(&project).fails().gives("1", "AC").says("would not behave").never_says("passed");
    assert!(!project.path("copied").exists() && !project.path("target/bundle/a/main.rs").exists());
}

#[slow]
#[test]
fn cargos_build_has_the_judges_settings_and_its_verdicts_are_not_shown_twice() {
    let project = on_published_crate("print!(\"{} {}\", kit::next(255), mine::IS_JUDGED);");
    project.write("src/lib.rs", "pub const IS_JUDGED: bool = cfg!(judged);");
    project.sample("1", "", "0 true");
    assert_eq!(test(&project).succeeds().gives("1", "AC").stdout.lines().count(), 3);
    assert_eq!(project.read("runs"), "**");
}

#[slow]
#[test]
fn the_bundle_has_the_last_word_where_cargos_build_differs() {
    let project = on_published_crate(
        "print!(\"{} {}\", kit::next(0), std::panic::Location::caller().file());",
    );
    project.sample("1", "", "1 src/bin/a.rs");
    let ran = test(&project).fails().gives("1", "AC").never_says("passed");
    ran.says("the checked bundle gets another verdict").says("WA").says("failed 1 of 1");
    assert!(!project.path("copied").exists());

    project.sample("1", "", "1 main.rs");
    // With a cached build, the next run might not need Cargo's.
    std::fs::remove_dir_all(project.path("target/oj-judge")).unwrap();
    test(&project).succeeds().gives("1", "WA").says("Cargo's build failed 1 sample)");
}
