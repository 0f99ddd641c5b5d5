//! Tests that a kept build is never outdated, and that `--watch` sees each save.

use crate::project::{printing, Project, MANIFEST};
use crate::support::{run, until, Killed};
use std::fs::{self, File};

const FRESH: &str = "Fresh";

/// Changes a file, but keeps its size and its modification time.
fn edit_unseen(project: &Project, path: &str, old: &str, new: &str) {
    let modified = fs::metadata(project.path(path)).unwrap().modified().unwrap();
    project.replace(path, old, new);
    File::options().write(true).open(project.path(path)).unwrap().set_modified(modified).unwrap();
}

#[test_gates::slow]
#[test]
fn every_kind_of_edit_is_seen() {
    let project = Project::solving(
        r#"fn main() {
    let (feature, flag) = (cfg!(feature = "f"), cfg!(ONLINE_JUDGE));
    let variable = option_env!("WORD").unwrap_or("unset");
    println!("{} {} {feature} {flag} {variable}", mine::word(), include_str!("../../word.txt"));
}"#,
    );
    project.write("Cargo.toml", format!("{MANIFEST}[features]\ndefault = []\nf = []\n"));
    project.write("src/lib.rs", "pub fn word() -> u8 { 1 }\npub fn unused() -> u8 { 0 }\n");
    project.write("word.txt", "a");
    let prints = |line: &str| {
        project.sample("1", "", line);
        project.run("test a -v").succeeds()
    };
    prints("1 a false false unset").never_says(FRESH);
    let bundle = project.read("target/bundle/a/main.rs");
    project.write("target/bundle/a/main.rs", "changed by hand");
    prints("1 a false false unset").says(FRESH);
    assert_eq!(project.read("target/bundle/a/main.rs"), bundle);

    project.replace("src/lib.rs", "{ 1 }", "{ 2 }");
    prints("2 a false false unset");
    project.write("word.txt", "c");
    prints("2 c false false unset");
    edit_unseen(&project, "word.txt", "c", "b");
    prints("2 b false false unset").never_says(FRESH);
    project.replace("Cargo.toml", "default = []", "default = ['f']");
    prints("2 b true false unset");
    project.set("judge = 'codeforces'");
    prints("2 b true true unset");
    project.sample("1", "", "2 b true true set");
    run(project.command("test a").env("WORD", "set"), "").succeeds();
    prints("2 b true true unset");

    // Changes to the comparison and to the samples need no new build.
    project.set("judge = 'codeforces'\ncompare = 'exact'");
    project.sample("1", "", " 2 b true true unset");
    project.run("test a -v").fails().says(FRESH).gives("1", "PE");
    project.run("test a --why mine::word").says("-> mine::word");

    // The bundle would stay the same, since it leaves this function out.
    project.replace("src/lib.rs", "{ 0 }", "{ \"\" }");
    project.run("test a").fails().says("CE").says("lib.rs:2");
    assert!(!project.path("target/bundle/a/main.rs").exists());
}

#[test_gates::slow]
#[test]
#[cfg(unix)]
fn a_save_during_the_build_is_not_taken_for_the_one_before_it() {
    let project = Project::solving(&printing("old"));
    project.write("Cargo.toml", format!("{MANIFEST}[package.metadata.oj-bundle.judges.own]"));
    project.set("judge = 'own'");
    project.write("new.rs", printing("new"));
    let save = "case \"$*\" in *' -O') [ -f new.rs ] && mv new.rs src/bin/a.rs;; esac";
    project.write_script("wrapper", &format!("{save}\nexec rustc \"$@\""));
    let test = || run(project.command("test a -v").env("OWN_RUSTC", project.path("wrapper")), "");
    project.sample("1", "", "old");
    test();
    assert_eq!(project.read("src/bin/a.rs"), printing("new"));
    project.write("src/bin/a.rs", printing("old"));
    test().succeeds().never_says(FRESH);
}

#[test_gates::slow]
#[test]
#[cfg(unix)]
fn another_compiler_builds_again() {
    let project = Project::solving("fn main() { println!(\"{}\", cfg!(wrapped)); }");
    project.write("Cargo.toml", format!("{MANIFEST}[package.metadata.oj-bundle.judges.own]"));
    project.set("judge = 'own'");
    project.sample("1", "", "false");
    let test = || run(project.command("test a -v").env("OWN_RUSTC", project.path("wrapper")), "");
    project.run("test a").succeeds();
    project.write_script("wrapper", "exec rustc \"$@\"");
    test().succeeds().never_says(FRESH);
    test().succeeds().says(FRESH);
    project.write_script("wrapper", "exec rustc --cfg wrapped \"$@\"");
    test().fails().never_says(FRESH);
}

#[test_gates::slow]
#[test]
fn the_bundle_is_copied_only_if_every_sample_passes() {
    let project = Project::solving(&printing("1"));
    project.add_recorder("clipboard");
    let test = || project.run("test a --copy -v");
    project.sample("1", "", "1");
    project.sample("2", "", "2");
    test().fails().never_says("copied");
    assert!(project.recorded("clipboard").is_empty());
    project.sample("2", "", "1");
    test().succeeds().says("copied to the clipboard");
    assert_eq!(project.recorded("clipboard"), [[project.read("target/bundle/a/main.rs")]]);
}

#[test_gates::slow]
#[test]
fn watching_runs_again_at_each_save_and_outlives_errors() {
    let project = Project::solving("fn main() { println!(\"{}\", include_str!(\"word.txt\")); }");
    project.write("src/bin/word.txt", "one");
    project.sample("1", "", "one");
    // The log is in the project, and must not start a round itself.
    let log = File::create(project.path("log.txt")).unwrap();
    let mut command = project.command("test a --watch");
    let child = command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap();
    let _child = Killed(child);
    let mut seen = 0;
    let mut next_round_says = |words: &str| {
        let rounds = || project.read("log.txt").matches("waiting for a save").count();
        until(|| rounds() > seen);
        let log = project.read("log.txt");
        assert!(log.split("waiting for a save").nth(seen).unwrap().contains(words), "{log}");
        seen += 1;
    };
    next_round_says("passed 1 sample");
    project.write("src/bin/word.txt", "two");
    next_round_says("failed 1 of 1");
    project.write("samples/a/1.out", "two");
    next_round_says("passed 1 sample");
    project.write("Cargo.toml", "[package");
    next_round_says("Cargo.toml");
    project.write("Cargo.toml", MANIFEST);
    next_round_says("passed 1 sample");
    // Many editors save by renaming.
    project.write("src/bin/.a.rs.tmp", "fn main() { unfinished }");
    fs::rename(project.path("src/bin/.a.rs.tmp"), project.path("src/bin/a.rs")).unwrap();
    next_round_says("CE");
    project.run("test b --watch").fails().says("no binary or example is named");
}
