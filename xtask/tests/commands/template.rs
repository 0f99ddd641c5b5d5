//! Tests solutions that start from this workspace's template.

use crate::scratch::{run, Scratch};
use std::process::Command;

const MAIN: &str = "solutions/boj1/src/main.rs";

/// Creates a new solution, with `body` in place of the template's `main`.
fn from_template(body: &str) -> Scratch {
    let scratch = Scratch::with(&[]);
    scratch.xtask("new 1").succeeds();
    let template = scratch.read(MAIN);
    scratch.write(MAIN, format!("{}{body}", &template[..template.find("fn main").unwrap()]));
    scratch
}

#[test]
fn a_nested_module_prints_in_order_with_no_import() {
    let scratch = from_template(
        "mod outer { pub mod inner { pub fn speak() { print!(\"2\"); println!(); } } }
        fn main() { println!(\"1\"); outer::inner::speak(); println!(\"{}\", read::<u8>()); }",
    );
    assert_eq!(run(&mut Command::new(scratch.build("1")), "3").stdout, "1\n2\n3\n");
}

#[test]
fn a_bundle_has_only_the_functions_that_the_solution_calls() {
    let scratch = from_template("fn main() { println!(\"{}\", read::<u8>()); }");
    let bundle = scratch.xtask("bundle 1 --stdout").succeeds().stdout;
    for unused in ["read_vec", "read_line", "at_end", "fn join", "struct Input", "///"] {
        assert!(!bundle.contains(unused), "{unused} is in:\n{bundle}");
    }
}

#[test_gates::slow]
#[test]
fn a_wrong_read_is_shown_at_the_users_line() {
    let scratch = from_template("fn main() {\n    println!(\"{:?}\", read_vec::<usize>(2));\n}\n");
    let line = scratch.read(MAIN).lines().count() - 1;
    scratch.write("solutions/boj1/samples/1.in", "1\n");
    scratch.write("solutions/boj1/samples/1.out", "\n");
    let ran = scratch.xtask("test 1").fails().gives("1", "RE");
    ran.says(&format!("expected usize, found nothing at {MAIN}:{line}\n"));
}
