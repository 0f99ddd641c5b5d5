//! Checks that test files are found even if their names look like something else.

use crate::project::{printing, Project};

#[test]
fn two_files_that_pair_are_a_test_whatever_their_names() {
    let project = Project::solving(&printing("1"));
    for (input, answer, text) in [
        ("task.in.c", "task.out.c", "2"),
        ("in/notes.txt", "out/notes.txt", "1"),
        ("in/02_in_range.txt", "out/02_in_range.txt", "1"),
        ("in/02_out_range.txt", "out/02_out_range.txt", "2"),
        ("1.in.bak", "1.out.bak", "2"),
    ] {
        project.write(&format!("samples/a/{input}"), "");
        project.write(&format!("samples/a/{answer}"), text);
    }
    project.write("samples/a/task.in.h", "");
    let ran = project.run("test a").fails().says("failed 2 of 4").says("task.in.h");
    ran.gives("task.c", "WA").gives("notes", "AC").gives("02_out_range", "WA");
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf_8_stay_distinct() {
    use std::os::unix::ffi::OsStrExt;
    use std::{ffi::OsStr, path::Path};

    let project = Project::solving(&printing("1"));
    project.set("");
    for (byte, ending, text) in
        [(0xb0, "in", ""), (0xb0, "out", "1"), (0xb1, "in", ""), (0xb1, "out", "2")]
    {
        let name = Path::new(OsStr::from_bytes(&[byte])).with_extension(ending);
        std::fs::write(project.path("samples/a").join(name), text).unwrap();
    }
    project.run("test a").fails().gives("%B0", "AC").gives("%B1", "WA");
}
