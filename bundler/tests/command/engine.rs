//! Tests of the results that the library's API returns, and of the debug log.

use oj_bundler::{Compared, Compiled, Depth, ErrorKind, Note, Options, Progress, Workspace};

use crate::support::{run, Case};
use crate::{doubling, project};

fn open<T: Send>(case: &Case, work: impl FnOnce(&mut oj_bundler::Bundler) -> T + Send) -> T {
    let mut options = Options::default();
    options.project.manifest_path = Some(case.path("app/Cargo.toml"));
    let workspace = Workspace::load(&options.project, Depth::Members, Progress::Hidden).unwrap();
    workspace.open(&options, work).unwrap()
}

#[test]
fn the_notes_and_the_check_are_data_that_a_record_keeps_until_a_file_changes() {
    let case = doubling();
    let note = Note::status("Compared", "with Cargo's build: 3 functions matched");
    let records = open(&case, |bundler| {
        let draft = bundler.draft().unwrap();
        let bundle = bundler.bundle().unwrap();
        assert_eq!((draft.source(), &draft.check().compiled), (bundle.source(), &Compiled::Not));
        assert_eq!(bundle.check().compiled, Compiled::AsByTheJudge);
        assert_eq!(bundler.notes(), std::slice::from_ref(&note));
        [(); 2].map(|()| bundler.record(&bundle).unwrap())
    });
    let [first, second] = records;
    open(&case, |bundler| {
        assert_eq!(bundler.restore(first).unwrap().check().compared, Compared::Same(3));
        assert_eq!(bundler.notes(), [note]);
    });
    case.write("shapes/src/lib.rs", "pub fn double(n: u8) -> u8 { n + n }");
    assert!(open(&case, |bundler| bundler.restore(second).is_none()));
}

#[test]
fn an_error_has_its_kind_place_and_help() {
    let case = project("", "fn main() {}\nmod saved;");
    case.write("app/src/saved.rs", b"// \xff");
    let (error, inputs) = open(&case, |it| (it.bundle().unwrap_err(), it.inputs()));
    let place = error.place().unwrap();
    assert_eq!((error.kind(), place.line), (ErrorKind::Compile, 2));
    assert!(place.file.ends_with("main.rs") && error.message().ends_with("is not UTF-8"));
    assert_eq!(error.advice(), Some("save the file as UTF-8"));
    assert!(inputs.iter().any(|path| path.ends_with("saved.rs")), "{inputs:?}");
}

#[test]
fn the_log_has_each_step_and_keeps_the_drafts_that_failed() {
    let case = Case::read("meaning/if-let-2024-library.txtar");
    let ran = run(case.bundler(&[]).env("OJ_LOG", "debug"), "");
    ran.assert_says(&["\"metadata\"", "recipe: ", "differ", "remedy: SpellOutDrops", "kept as"]);
    let draft = std::fs::read_to_string(case.path("target/oj-bundle/drafts/app-1.rs")).unwrap();
    assert!(draft.contains("fn main") && draft != ran.stdout);
    assert!(!case.bundle(&[]).stderr.contains("recipe"));
}
