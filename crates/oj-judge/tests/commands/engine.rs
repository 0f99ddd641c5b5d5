//! Tests that the judge and the bundler work from one reading of the project.

use crate::project::{printing, Project, MANIFEST};
use crate::support::run;
use test_gates::slow;

#[test]
#[cfg(unix)]
fn the_compiler_that_cargo_is_given_builds_the_bundle_and_is_part_of_the_kept_build() {
    let project = Project::solving("fn main() { println!(\"{}\", cfg!(own)); }");
    project.write(".cargo/config.toml", "build.rustc = 'tools/rustc'");
    project.write_script("tools/rustc", "exec rustc --cfg own \"$@\"");
    project.sample("1", "", "true");
    project.run("test a").succeeds();
    project.run("test a -v").succeeds().says("Fresh");
    project.write_script("tools/rustc", "exec rustc \"$@\"");
    project.run("test a -v").fails().never_says("Fresh");
}

#[test]
fn a_warning_is_given_for_each_solution_and_by_a_kept_build() {
    let project = Project::solving(&printing("1"));
    project.write("Cargo.toml", format!("{MANIFEST}[profile.release]\noverflow-checks = true"));
    project.write("src/bin/b.rs", printing("1"));
    for name in ["a", "b"] {
        project.write(&format!("samples/{name}/1.in"), "");
        project.write(&format!("samples/{name}/1.out"), "1");
    }
    for fresh in [0, 2] {
        let said = project.run("test --all --force -v").succeeds().stderr;
        let count = |words| said.matches(words).count();
        assert_eq!([count("overflow-checks"), count("matched"), count("Fresh")], [2, 2, fresh]);
    }
}

#[test]
fn a_kept_build_still_warns_that_it_differs() {
    let project = Project::solving(
        "fn main() { println!(\"{}\", option_env!(\"CARGO_PRIMARY_PACKAGE\").is_some()); }",
    );
    project.sample("1", "", "false");
    let test =
        || project.run("test a --allow-differences -v").succeeds().says("warning: in the bundle");
    test().never_says("Fresh");
    test().says("Fresh");
}

#[test]
fn cargo_is_asked_about_the_workspace_once() {
    let project = Project::solving(&printing("1"));
    project.sample("1", "", "1");
    let log = run(project.command("test a").env("OJ_LOG", "debug"), "").succeeds().stderr;
    let count = |words| log.matches(words).count();
    assert_eq!([count("\"metadata\""), count("recipe:"), count("\"-O\"")], [1, 1, 1], "{log}");
}

#[slow]
#[test]
fn a_bundle_that_fits_only_when_shaken_by_types_is_kept() {
    let project = Project::solving("fn main() { println!(\"{}\", mine::Small.size()); }");
    let judge = "[package.metadata.oj-bundle.judges.own]\nsource-limit = 600";
    project.write("Cargo.toml", format!("{MANIFEST}{judge}"));
    let library = format!(
        "pub trait Size {{ fn size(&self) -> usize; }}
        pub struct Small;
        impl Size for Small {{ fn size(&self) -> usize {{ 1 }} }}
        impl Size for u8 {{ fn size(&self) -> usize {{ {:?}.len() }} }}",
        "*".repeat(600)
    );
    project.write("src/lib.rs", library);
    project.replace("src/bin/a.rs", "fn main", "use mine::Size; fn main");
    project.set("judge = 'own'");
    project.sample("1", "", "1");
    project.run("test a").fails().says("with `--minify` it would fit");
    project.run("test a --minify -v").succeeds().never_says("Fresh");
    project.run("test a --minify -v").succeeds().says("Fresh");
}
