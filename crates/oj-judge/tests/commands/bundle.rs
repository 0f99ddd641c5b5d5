//! Tests `bundle`, and the places that a bundle can be written to.

use crate::project::{printing, Project};

const BUNDLE: &str = "target/bundle/a/main.rs";

#[test]
fn the_bundle_goes_to_a_file_of_the_users_choice_but_never_over_a_source() {
    let project = Project::solving(&printing("별"));
    let printed =
        project.run("bundle a -o submit.rs --stdout").succeeds().says("submit.rs (").stdout;
    assert_eq!([project.read("submit.rs"), project.read(BUNDLE)], [printed.clone(), printed]);
    project.run("bundle a -o src/bin/a.rs").fails().says("will not overwrite");
    assert_eq!(project.read("src/bin/a.rs"), printing("별"));
}

#[test_gates::slow]
#[test]
#[cfg(target_os = "linux")]
fn output_that_cannot_be_written_is_a_failure() {
    let project = Project::solving(&printing("1"));
    project.sample("1", "", "1");
    for arguments in ["bundle a --stdout", "test a", "new b", "listen --port 0", "--help"] {
        let full = std::fs::File::create("/dev/full").unwrap();
        let output = project.command(arguments).stdout(full).output().unwrap();
        crate::support::Run::from(output).fails().says("cannot write the output");
    }
}

#[test_gates::slow]
#[test]
#[cfg(unix)]
fn copying_uses_the_first_clipboard_that_works_or_says_that_there_is_none() {
    let project = Project::solving(&printing("별"));
    for clipboard in ["pbcopy", "wl-copy", "xclip", "xsel", "clip.exe"] {
        project.write_script(&format!("bin/{clipboard}"), "exit 1");
    }
    let copy = || {
        let mut command = project.command("bundle a --copy");
        crate::support::run(
            command.env_remove("OJ_CLIPBOARD").env("PATH", project.search_path()),
            "",
        )
        .succeeds()
    };
    copy().says("there is no clipboard here").says(BUNDLE).never_says("copied");

    project.write_script("bin/clip.exe", "cat > copied");
    copy().says("copied to the clipboard");
    let utf16: Vec<_> = project.read(BUNDLE).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(std::fs::read(project.path("copied")).unwrap(), utf16);

    project.write_script("bin/xclip", "cat > copied");
    copy().says("copied to the clipboard");
    assert_eq!(project.read("copied"), project.read(BUNDLE));
}

#[test_gates::slow]
#[test]
#[cfg(windows)]
fn windows_own_clipboard_gets_the_bundle_and_nothing_else() {
    let project = Project::solving(&printing("별"));
    let mut command = project.command("bundle a --copy");
    // Log to a file: Wine starts a desktop for the clipboard, which would hold a pipe open.
    let log = std::fs::File::create(project.path("log.txt")).unwrap();
    command.env_remove("OJ_CLIPBOARD").stdout(log.try_clone().unwrap()).stderr(log);
    assert!(command.status().unwrap().success() && project.read("log.txt").contains("copied to"));
    assert_eq!(clipboard_win::get_clipboard_string().unwrap(), project.read(BUNDLE));
}

#[test]
fn no_new_file_gets_the_name_of_a_device() {
    let project = Project::solving(&printing("1"));
    for arguments in [
        "bundle a -o nul",
        "bundle a -o out/Aux/main.rs",
        "add a --input 1 --name nul",
        "add a --input 1 --name COM1.big",
        "new con",
    ] {
        project.run(arguments).fails().says("is the name of a device on Windows");
    }
    assert!(!project.path("samples").exists() && !project.path("out").exists());
}
