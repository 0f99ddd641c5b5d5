//! Tests of linking: the paths, visibilities and macros that change when a crate becomes a module.

use super::{check_has, over_kit};

#[test]
fn the_solution_imports_the_library() {
    let fixture = over_kit("fn main() { kit::f() }", "pub fn f() {}");
    check_has(&fixture, "use crate::libs::kit;");
}

#[test]
fn a_global_path_is_rewritten() {
    let fixture = over_kit("fn main() { ::kit::f() }", "pub fn f() {}");
    check_has(&fixture, "{crate::libs::kit::f()}");
}

#[test]
fn crate_means_the_library() {
    let fixture =
        over_kit("fn main() { kit::a::f() }", "pub mod a { pub fn f() { crate::g() } } fn g() {}");
    check_has(&fixture, "{super::g()}");
}

#[test]
fn crate_visibility_ends_at_the_library() {
    let fixture =
        over_kit("fn main() { kit::f() }", "pub fn f() { a::g() } mod a { pub(crate) fn g() {} }");
    check_has(&fixture, "pub(super)fn g");
}

#[test]
fn the_module_takes_a_free_name() {
    let fixture = over_kit("fn main() { let libs = kit::f(); }", "pub fn f() {}");
    check_has(&fixture, "mod libs_2{");
}

#[test]
fn an_exported_macro_gets_a_name_of_its_own() {
    let fixture =
        over_kit("fn main() { kit::m!() }", "#[macro_export] macro_rules! m { () => {}; }");
    check_has(&fixture, "pub use crate::_0_m as m;");
}

#[test]
fn the_solution_takes_the_highest_recursion_limit() {
    let fixture =
        over_kit("fn main() { kit::f() }", r#"#![recursion_limit = "512"] pub fn f() {}"#);
    check_has(&fixture, r#"#![recursion_limit="512"]fn main"#);
}
