//! Tests of the comparison on small hand-written listings of MIR, for a solution and a library,
//! `kit`.

use std::collections::BTreeMap;

use super::facts::{BundleFacts, CrateFacts};
use super::never::JudgesChoice;
use super::renames::Imports;
use super::{compare_mir, Positions, Probe, Renames, Stubs};
use crate::base::edition::Edition;
use crate::base::text::Text;
use crate::project::crates::{CrateId, Dependency, Role, SOLUTION};
use crate::syntax::functions::FunctionId;
use crate::syntax::source::Source;

const KIT: CrateId = CrateId::from_raw_unchecked(1);

/// The source of the bundle in every test. Each `in_…` word lets a test find the function around
/// it.
const BUNDLE: &str = "fn main() {}
mod __oj { pub mod kit {
pub mod solve { pub fn step() { in_step } }
pub fn solve() { in_solve; fn nested() {} }
pub mod a { pub fn run() { in_a_run } } pub mod b { pub fn run() {} }
pub struct Guard(Rc<u8>);
impl Guard { fn go() { in_first_go } }
impl Other { fn go() {} }
struct Other; macro_rules! define { () => { fn made() { in_made } } }
} }";

/// The two sides of a comparison: Cargo's build and the bundle.
#[derive(Default)]
struct Pair<'a> {
    /// The MIR of Cargo's two crates, and of the bundle.
    app: String,
    kit: String,
    bundle: String,
    /// The `use`s of the solution, of `kit`, and of a third crate that depends on `kit`.
    imports: [&'a str; 3],
    judges_choice: JudgesChoice,
}

impl Pair<'_> {
    /// Makes a pair in which the solution's `main` has these steps on each side.
    fn of_main(original: &[&str], bundle: &[&str]) -> Self {
        let kit = function("a::run", &[]) + &function("b::run", &[]);
        let (app, bundle) = (function("main", original), function("main", bundle));
        Pair { app, kit, bundle, ..Pair::default() }
    }

    /// Makes a pair in which a function of `kit` drops a value of type `ty` before a call in the
    /// original, and after the call in the bundle.
    fn with_moved_drop(path: &str, ty: &str) -> Self {
        let (make, drop, call) = ("_1 = make()", "drop(_1)", "_2 = work()");
        let typed = |mir: String| mir.replace("let _1: u8", &format!("let _1: {ty}"));
        Pair {
            kit: typed(function(path, &[make, drop, call])),
            bundle: typed(function(&format!("__oj::kit::{path}"), &[make, call, drop])),
            ..Pair::default()
        }
    }

    fn compare(&self) -> crate::base::error::Result<super::Comparison> {
        let plain = Source::new(Text::of_file("lib.rs".as_ref(), BUNDLE.to_owned()))?;
        let facts = |name, role, edition, module| CrateFacts {
            name,
            role,
            edition,
            module,
            exports_macros: false,
        };
        let crates = index_vec::index_vec![
            facts("app", Role::Solution, Edition::E2021, None),
            facts("kit", Role::Own, Edition::E2024, Some("kit")),
        ];
        let facts = BundleFacts {
            plain,
            edition: Edition::E2021,
            module: "__oj",
            crates,
            may_implement_for_never: false,
            judges_choice: self.judges_choice,
        };
        let on_kit = [Dependency { name: "kit".into(), target: KIT, platform: None }];
        let imports =
            |(code, needs): (&str, _)| Imports::read(&Source::new(code.into()).unwrap(), needs);
        let renames: Renames =
            self.imports.into_iter().zip([&on_kit[..], &[], &on_kit]).map(imports).collect();
        let originals = BTreeMap::from([
            (SOLUTION, format!("// MIR\n{}", self.app)),
            (KIT, format!("// MIR\n{}", self.kit)),
        ]);
        compare_mir(
            &facts,
            &originals,
            &renames,
            &Probe::of(BUNDLE, Stubs::None, Positions::Literal)?,
            &self.bundle,
        )
    }

    #[track_caller]
    fn assert_same(&self) {
        let comparison = self.compare().unwrap();
        let said = comparison.differences.iter().map(|it| it.to_error().to_string());
        assert_eq!(Vec::from_iter(said), [""; 0]);
        assert_eq!(comparison.matched, 1);
    }

    #[track_caller]
    fn assert_differs(&self, words: &str) {
        let differences = self.compare().unwrap().differences;
        assert_eq!(differences.len(), 1);
        let said = differences[0].to_error().to_string();
        assert!(said.contains(words), "{said}");
        assert!(!["_1", "_2", "move ", "const "].iter().any(|it| said.contains(it)), "{said}");
    }
}

/// Returns the MIR of a function with one block for each call or drop.
fn function(path: &str, steps: &[&str]) -> String {
    let mut mir = format!("fn {path}() -> () {{\n    let _1: u8;\n    let _2: u8;\n");
    for (number, step) in steps.iter().enumerate() {
        let exit = format!("[return: bb{}, unwind continue]", number + 1);
        mir += &format!("    bb{number}: {{\n        {step} -> {exit};\n    }}\n");
    }
    mir + &format!("    bb{}: {{\n        return;\n    }}\n}}\n", steps.len())
}

/// Returns the function of `BUNDLE` whose body contains `word`.
fn function_with(word: &str) -> FunctionId {
    let plain = Source::new(Text::of_file("lib.rs".as_ref(), BUNDLE.to_owned())).unwrap();
    FunctionId::around(&plain, BUNDLE.find(word).unwrap()).unwrap()
}

const CALLS_A: &str = "_1 = kit::a::run()";
const BUNDLE_CALLS_A: &str = "_1 = __oj::kit::a::run()";
const BUNDLE_CALLS_B: &str = "_1 = __oj::kit::b::run()";

#[test]
fn a_call_is_the_same_under_the_bundles_module() {
    Pair::of_main(&[CALLS_A], &[BUNDLE_CALLS_A]).assert_same();
}

#[test]
fn a_call_of_a_namesake_differs() {
    Pair::of_main(&[CALLS_A], &[BUNDLE_CALLS_B]).assert_differs("call another function");
}

#[test]
fn another_constant_differs() {
    Pair::of_main(&["_1 = work(const 1_u8)"], &["_1 = work(const 2_u8)"])
        .assert_differs("use another constant");
}

#[test]
fn a_missing_call_differs() {
    Pair::of_main(&["_1 = work()"], &[]).assert_differs("do something else");
}

#[test]
fn locals_may_have_other_numbers_but_not_other_roles() {
    let original = ["_1 = make()", "_2 = more()", "_0 = work(move _1, move _2)"];
    Pair::of_main(&original, &["_2 = make()", "_1 = more()", "_0 = work(move _2, move _1)"])
        .assert_same();
    Pair::of_main(&original, &["_1 = make()", "_2 = more()", "_0 = work(move _2, move _1)"])
        .assert_differs("`main`");
}

#[test]
fn another_signature_differs() {
    let mut pair = Pair::of_main(&[], &[]);
    pair.bundle = pair.bundle.replace("-> ()", "-> u8");
    pair.assert_differs("have other types");
}

#[test]
fn a_function_that_cargo_did_not_build_differs() {
    Pair { bundle: function("__oj::kit::solve", &[]), ..Pair::default() }
        .assert_differs("Cargo's build does not have it");
}

#[test]
fn mir_that_cannot_be_read_is_an_error() {
    for bundle in ["", "// nothing\n", "fn main() -> () {\n    bb0: {\n"] {
        assert!(Pair { bundle: bundle.into(), ..Pair::of_main(&[], &[]) }.compare().is_err());
    }
}

#[test]
fn a_function_may_be_printed_by_the_module_that_renames_it() {
    let renamed = |imports| Pair { imports, ..Pair::of_main(&[CALLS_A], &[BUNDLE_CALLS_B]) };
    renamed(["", "pub use crate::b::run as go;", ""]).assert_same();
    renamed(["", "", "pub use kit::b::run as go;"]).assert_same();
}

#[test]
fn a_rename_elsewhere_does_not_hide_a_call_of_a_namesake() {
    for imports in [
        ["pub use kit::b::run as go;", "", ""],
        ["", "", "use kit::b::run as go;"],
        ["", "", "pub use own::run as go;"],
    ] {
        Pair { imports, ..Pair::of_main(&[CALLS_A], &[BUNDLE_CALLS_B]) }
            .assert_differs("call another function");
    }
}

#[test]
fn a_drop_may_move_if_its_type_is_known_to_be_harmless() {
    for ty in ["std::vec::Vec<u8>", "std::vec::Vec<(&Guard, fn(Guard) -> Guard)>", "Other"] {
        Pair::with_moved_drop("solve", ty).assert_same();
    }
}

#[test]
fn no_other_drop_may_move() {
    for ty in [
        "std::cell::RefMut<'_, u8>",
        "std::io::BufWriter<std::io::Stdout>",
        "std::boxed::Box<dyn std::fmt::Debug>",
        "std::vec::Vec<(&u8, std::fs::File)>",
        "std::process::Child",
        "NeverHeardOf",
        "{async block@lib.rs:1:2: 3:4}",
    ] {
        Pair::with_moved_drop("solve", ty).assert_differs("at another time");
    }
}

const FIRST_GO: &str = "<impl at <anon>:7:1: 7:11>::go";

#[test]
fn a_difference_names_the_function_to_pin() {
    for (word, path) in [
        ("in_solve", "solve::{closure#0}"),
        ("in_step", "solve::step"),
        ("in_first_go", FIRST_GO),
        ("in_made", "a::made"),
    ] {
        let comparison = Pair::with_moved_drop(path, "std::fs::File").compare().unwrap();
        assert_eq!(comparison.differences[0].complaint.function, Some(function_with(word)));
    }
}

#[test]
fn a_copy_is_the_same_whether_or_not_it_is_marked() {
    let with =
        |copy: &str| function("main", &[&format!("_2 = {copy} _1;\n        _1 = work(move _2)")]);
    Pair { app: with("no_retag copy"), bundle: with("copy"), ..Pair::of_main(&[], &[]) }
        .assert_same();
}

#[test]
fn a_never_that_an_older_judge_reads_as_unit_may_not_be_measured() {
    let choice = |judge: &str, local: &str, edition| {
        JudgesChoice::of(Some(&judge.parse().unwrap()), &local.parse().unwrap(), edition)
    };
    let pair = |step, judges_choice| Pair { judges_choice, ..Pair::of_main(&[step], &[step]) };
    let (measures, older) =
        ("_1 = size_of::<Option<!>>()", choice("1.73.0", "1.100.0", Edition::E2021));
    pair(measures, older).assert_differs("never returns");
    pair("_1 = run::<!>()", older).assert_same();
    pair(measures, choice("1.73.0", "1.99.0", Edition::E2021)).assert_same();
    pair(measures, choice("1.89.0", "1.100.0", Edition::E2024)).assert_same();
}
