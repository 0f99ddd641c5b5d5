//! Tests of the credits, licence notices and library docs that a bundle keeps.

use crate::support::{run, Case};

const MIT: &str = "Permission is hereby granted";

/// Makes a solution with git dependencies. Each is given as its name, manifest lines and licence
/// file.
fn over(libraries: &[[&str; 3]]) -> Case {
    let calls: String = libraries.iter().map(|[name, ..]| format!("{name}::go();")).collect();
    let case = Case::new(&format!("-- app/src/main.rs --\nfn main() {{ {calls} }}"));
    for [name, lines, licence] in libraries {
        case.write(
            &format!("{name}/Cargo.toml"),
            format!("[package]\nname = \"{name}\"\nversion = \"1.2.3\"\n{lines}\n"),
        );
        case.write(
            &format!("{name}/src/lib.rs"),
            format!("/// Its docs.\npub fn go() {{ println!(\"{name}\") }}"),
        );
        if !licence.is_empty() {
            case.write(&format!("{name}/LICENSE"), licence);
        }
        case.depend_by_git(name);
    }
    case
}

fn bundle(case: &Case, flags: &[&str]) -> String {
    // Cargo keeps its clones of git dependencies in `CARGO_HOME`, so the test has its own.
    run(case.bundler(flags).env("CARGO_HOME", case.path("home")), "").output()
}

#[test_gates::slow]
#[test]
fn each_third_party_crate_is_credited_and_a_short_licence_is_there_once() {
    let case = over(&[
        [
            "first",
            "license = \"MIT\"",
            "MIT License\n\nCopyright (c) 2020 First Holder\n\nPermission",
        ],
        ["second", "license = \"MIT OR Apache-2.0\"\nauthors = [\"Second Author\"]", ""],
        [
            "third",
            "license = \"Apache-2.0\"\nauthors = [\"Third Author\"]",
            "Copyright [yyyy] [name]",
        ],
        ["fourth", "license = \"ISC\"", "Copyright 2021 Fourth Holder\n\nUse it\nfreely."],
    ]);
    for flags in [&[][..], &["--minify"]] {
        let source = bundle(&case, flags);
        for credit in [
            "first 1.2.3 (MIT): Copyright (c) 2020 First Holder",
            "second 1.2.3 (MIT OR Apache-2.0): by Second Author",
            "third 1.2.3 (Apache-2.0): by Third Author",
            "https://www.apache.org/licenses/LICENSE-2.0",
            "ISC: Use it freely.",
        ] {
            assert!(source.contains(credit), "no `{credit}` in:\n{source}");
        }
        assert_eq!(source.matches(MIT).count(), 1);
        assert!(!source.contains("Its docs"));
        assert_eq!(case.run_bundle(&source, "-O"), "first\nsecond\nthird\nfourth\n");
    }
}

#[test]
fn own_crates_and_unused_crates_get_no_credit() {
    assert!(!crate::doubling().bundle(&[]).output().contains("0.1.0"));
    let case = over(&[["first", "license = \"MIT\"", ""]]);
    case.write("app/src/main.rs", "fn main() { let first = 1; println!(\"{first}\") }");
    assert!(!bundle(&case, &[]).contains("MIT"));
}

const HEADER: &str = "// Copyright 2020 Kim\n// Use it freely.\n";

#[test]
fn a_librarys_attributions_stay_once_if_code_from_their_file_does() {
    let case = crate::project("", "fn main() { println!(\"{}\", shapes::used::one()); }");
    case.write("shapes/src/lib.rs", format!("{HEADER}\n// Plain.\npub mod used;\npub mod unused;"));
    let function = "/// One.\n///\n/// Source: Lee's book\npub fn one() -> u8 { 1 }";
    case.write("shapes/src/used.rs", format!("{HEADER}\n{function}"));
    case.write("shapes/src/unused.rs", "// Copyright 2021 Park\npub fn two() -> u8 { 2 }");
    for flags in [&[][..], &["--no-docs"], &["--minify"]] {
        let source = case.bundle(flags).output();
        let counts =
            [HEADER, "Source: Lee's book", "Park", "Plain"].map(|it| source.matches(it).count());
        assert_eq!(counts, [1, 1, 0, 0], "with {flags:?}:\n{source}");
        assert_eq!(case.run_bundle(&source, "-O"), "1\n");
    }
}

#[test]
fn a_library_says_how_much_of_its_docs_to_keep() {
    let case = crate::project("", "fn main() { shapes::lines(); shapes::block(); }");
    case.write(
        "shapes/src/lib.rs",
        "/// First line,\n/// second line.\n///\n/// Details.\n/// ```\n/// example();\n/// ```\n\
         pub fn lines() {}\n/** Opening.\n *\n * Rest.\n */\npub fn block() {}",
    );
    let manifest = std::fs::read_to_string(case.path("shapes/Cargo.toml")).unwrap();
    let bundle = |docs: &str| {
        let setting = format!("[package.metadata.oj-bundle]\ndocs = '{docs}'");
        case.write("shapes/Cargo.toml", format!("{manifest}{setting}"));
        case.bundle(&[])
    };
    let kept = |docs| {
        let source = bundle(docs).output();
        let parts = ["second line", "Details", "example", "Opening", "Rest"];
        Vec::from_iter(parts.into_iter().filter(|it| source.contains(it))).join(", ")
    };
    assert_eq!(kept("text"), "second line, Details, Opening, Rest");
    assert_eq!(kept("summary"), "second line, Opening");
    assert_eq!(kept("none"), "");
    bundle("short").assert_refused(&["shapes", "Cargo.toml", "\"summary\"", "short"]);
}
