//! Tests that nothing of the user's is lost, and that nothing outdated is run, left to be pasted,
//! or copied.

use crate::project::{printing, Project, MANIFEST};
use std::fs::File;
use std::time::SystemTime;
use test_gates::slow;

const BUNDLE: &str = "target/bundle/a/main.rs";

/// Writes a file with an old modification time, as moving an older file into place does.
fn write_older(project: &Project, path: &str, text: &str) {
    project.write(path, text);
    let file = File::options().write(true).open(project.path(path)).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
}

#[test]
fn the_output_flag_replaces_nothing_but_an_earlier_bundle() {
    let project = Project::solving(&printing("1"));
    project.write("src/lib.rs", "pub mod dsu;");
    let header = "// Submit as Rust 2021.\n";
    for (file, text) in [
        ("notes.txt", "mine"),
        ("src/dsu.rs", header),
        ("src/bin/b.rs", header),
        (".oj-judge/template.rs", header),
        ("samples/a/1.in", ""),
    ] {
        project.write(file, text);
        project.run(&format!("bundle a -o {file}")).fails().says("will not overwrite");
        project.run(&format!("bundle missing -o {file}")).fails();
        assert_eq!(project.read(file), text);
    }
    for earlier in ["", "\u{feff}// Submit as Rust 2018.\r\nedited"] {
        project.write("submit.rs", earlier);
        project.run("bundle a -o submit.rs").succeeds();
        assert_eq!(project.read("submit.rs"), project.read(BUNDLE));
    }
}

#[test]
fn no_failure_leaves_an_earlier_bundle_to_be_pasted() {
    let mistakes = [
        ("samples/boj7/problem.toml", "time-limit = 3".to_owned()),
        ("Cargo.toml", "[package".into()),
        ("Cargo.toml", format!("{MANIFEST}[dependencies]\ngone = {{ path = 'gone' }}")),
        ("Cargo.toml", format!("{MANIFEST}[package.metadata.oj-bundle]\njudges = 1")),
        ("src/bin/boj7.rs", "mod missing;".into()),
    ];
    let earlier = "// Submit as Rust 2021.\nedited";
    for (file, text) in mistakes {
        let project = Project::new();
        project.write("src/bin/boj7.rs", printing("1"));
        project.write(file, text);
        project.write("target/bundle/other/main.rs", earlier);
        project.write("submit.rs", earlier);
        for command in ["bundle 7 -o submit.rs", "test boj7", "stress 7"] {
            project.write("target/bundle/boj7/main.rs", earlier);
            let ran = project.run(command).fails();
            assert!(!project.path("target/bundle/boj7/main.rs").exists(), "{ran:?}");
            assert_eq!(ran.stderr.contains("1-submit.rs"), command.contains("-o"), "{ran:?}");
        }
        assert!(!project.path("submit.rs").exists());
        assert_eq!(project.read("target/earlier-bundles/1-submit.rs"), earlier);
        assert_eq!(project.read("target/bundle/other/main.rs"), earlier);
    }
}

#[slow]
#[test]
fn cargos_builds_go_by_contents() {
    let project = Project::solving("fn main() { println!(\"{}\", mine::word()); }");
    project.write("src/lib.rs", "mod inner; pub use inner::word;");
    project.write("src/inner.rs", "pub fn word() -> u8 { 1 }");
    project.write("src/bin/brute.rs", printing("1"));
    project.sample("1", "", "1");
    project.write("src/bin/gen.rs", printing(""));
    let stress = "stress a --generator gen --reference brute --runs 2";
    // Let Cargo build first. The tool must not trust that build after the edit below.
    crate::support::run(&mut project.command_for("cargo", "build"), "").succeeds();
    write_older(&project, "src/inner.rs", "pub fn word() -> u8 { 2 }");
    project.run("test a --debug").fails().gives("1", "WA");
    project.run(stress).fails().says("stress-1");

    write_older(&project, "src/bin/brute.rs", &printing("2"));
    project.run(stress).succeeds();
    write_older(&project, "src/inner.rs", "pub fn word() -> u8 { 1 }");
    for command in ["test a --sample 1", "test a --sample 1 --debug"] {
        project.run(command).succeeds();
    }
}

#[slow]
#[test]
fn what_a_build_script_reads_and_a_library_outside_the_workspace_go_by_contents() {
    let project = Project::solving(
        r#"fn main() { println!("{} {}", include_str!(concat!(env!("OUT_DIR"), "/w")), kit::WORD); }"#,
    );
    let more = "[dependencies]\nkit = { path = 'kit' }\n[workspace]\nexclude = ['kit']";
    project.write("Cargo.toml", format!("{MANIFEST}{more}"));
    project.write("kit/Cargo.toml", MANIFEST.replace("mine", "kit"));
    project.write(
        "build.rs",
        r#"fn main() {
            println!("cargo:rerun-if-changed=a word.txt");
            std::fs::copy("a word.txt", std::env::var("OUT_DIR").unwrap() + "/w").unwrap();
        }"#,
    );
    for (word, number) in [("x", 1), ("y", 1), ("y", 2)] {
        write_older(&project, "a word.txt", word);
        write_older(&project, "kit/src/lib.rs", &format!("pub const WORD: u8 = {number};"));
        project.sample("1", "", &format!("{word} {number}"));
        project.run("test a").succeeds();
    }
}

#[slow]
#[test]
fn a_damaged_kept_build_is_made_again() {
    let project = Project::solving(&printing("1"));
    project.sample("1", "", "1");
    project.run("test a").succeeds();
    let (bundle, kept) = (project.read(BUNDLE), "target/oj-judge/a/build");
    for file in project.list(kept) {
        let path = project.path(&format!("{kept}/{file}"));
        let bytes = std::fs::read(&path).unwrap();
        std::fs::write(path, &bytes[..bytes.len() / 2]).unwrap();
        project.run("test a -v").succeeds().never_says("Fresh");
        assert_eq!(project.read(BUNDLE), bundle);
    }
}

#[test]
fn the_last_line_says_what_was_not_checked_and_all_names_what_it_skipped() {
    let project = Project::solving(&printing(" *"));
    let judge = "[package.metadata.oj-bundle.judges.own]\nrustc = '1.999'\ncompare = 'boj'";
    project.write("Cargo.toml", format!("{MANIFEST}{judge}"));
    project.write("examples/tool.rs", "fn main() {}");
    project.set("judge = 'own'");
    project.sample("own-1", "", " *");
    project.write("samples/a/2.in", "");
    let caveats = "(not built with the judge's rustc 1.999; trailing spaces not judged; \
                   1 sample with no answer)\n";
    for command in ["test a --offline", "test --all --offline"] {
        let ran = project.run(command).succeeds();
        assert!(ran.stdout.ends_with(caveats), "{ran:?}");
        assert_eq!(ran.stdout.contains("lack of samples: tool"), command.contains("--all"));
    }
}

#[slow]
#[test]
fn a_watcher_runs_and_copies_only_for_its_own_solution() {
    use crate::support::{until, Killed};
    let project = Project::solving("fn main() { println!(\"{}\", mine::ONE); }");
    project.write("src/lib.rs", "pub const ONE: u8 = 1;");
    project.sample("1", "", "1");
    project.add_recorder("clipboard");
    let log = File::create(project.path("log.txt")).unwrap();
    let mut command = project.command("test a --watch --copy");
    command.stdout(log.try_clone().unwrap()).stderr(log);
    let _child = Killed(command.spawn().unwrap());
    let round = |number: usize| {
        let rounds = || Vec::from_iter(project.read("log.txt").split("waiting").map(String::from));
        until(|| rounds().len() > number);
        rounds().remove(number - 1)
    };
    // These saves must start no round. If one did, it would take the place of the round that is
    // expected next.
    let work_on_another = |name: &str| {
        project.write(&format!("src/bin/{name}.rs"), printing("2"));
        project.write(&format!("samples/{name}/1.in"), "");
        std::thread::sleep(std::time::Duration::from_secs(2));
    };
    assert!(round(1).contains("copied to the clipboard"));
    work_on_another("b");
    project.write("Cargo.toml", format!("{MANIFEST}[[bin]]\nname = 'b'"));
    work_on_another("b");
    project.write("src/lib.rs", "pub const ONE: u8 = ;");
    assert!(round(2).contains("CE") && round(2).contains("holds an earlier bundle"));
    work_on_another("c");
    project.write("src/lib.rs", "pub const ONE: u8 = 2 - 1;");
    assert!(round(3).contains("copied") && project.read("bin/clipboard.log").contains("2 - 1"));
}
