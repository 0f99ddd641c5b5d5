//! Tests of macros: which calls stay as written, which are expanded, and what shaking keeps for
//! them.

use super::{check_has, check_shaken, minified, over_kit};

#[test]
fn a_call_keeps_only_what_its_rule_names() {
    check_shaken(
        "fn main() { kit::f() }",
        "macro_rules! call { ($f:ident) => { $f() }; }
         pub fn f() { call!(live) } fn live() {} fn dead() {}",
    );
}

#[test]
fn a_call_goes_if_nothing_that_it_makes_is_used() {
    check_shaken(
        "fn main() { kit::live() }",
        "macro_rules! make { ($f:ident) => { pub fn $f() {} }; }
         make!(live); make!(dead);",
    );
}

#[test]
fn an_item_goes_from_a_body_if_no_call_needs_it() {
    check_shaken(
        "fn main() { kit::live() }",
        "macro_rules! make { () => { pub fn live() {} pub fn dead() {} }; } make!();",
    );
}

#[test]
fn a_variable_is_that_of_the_caller() {
    let fixture = over_kit(
        "fn main() { kit::name!(); }",
        r#"#[macro_export] macro_rules! name { () => { env!("NAME") }; }"#,
    );
    check_has(&fixture, r#"fn main(){"app";}"#);
}

#[test]
fn a_written_out_macro_keeps_its_variables_apart() {
    let fixture = over_kit(
        r#"macro_rules! m { ($e:expr) => {{ let x = env!("NAME"); $e }}; }
         fn main() { let x = 1; m!(x); }"#,
        "",
    );
    check_has(&fixture, r#"{let x_1_="app";x}"#);
}

#[test]
fn a_feature_in_an_exported_macro_is_that_of_the_caller() {
    let fixture = over_kit(
        "fn main() { kit::m!(); }",
        r#"#[macro_export] macro_rules! m { () => { cfg!(feature = "on") }; }"#,
    );
    check_has(&fixture, "cfg!(all())");
}

#[test]
fn only_what_rustc_rejects_is_a_compile_error() {
    let is_compile_error =
        |main: &str| minified(&over_kit(main, "")).unwrap_err().is_compile_error();
    assert!(is_compile_error("fn main() { let = }"));
    assert!(is_compile_error("mod absent;"));
    assert!(is_compile_error(r#"const A: &str = include_str!("absent");"#));
    assert!(!is_compile_error(&format!("const A: u8 = {}1{};", "(".repeat(300), ")".repeat(300))));
    assert!(!is_compile_error(
        r#"#[cfg(unix)] macro_rules! m { () => { env!("NAME") } }
        #[cfg(not(unix))] macro_rules! m { () => { "" } }
        fn main() { m!(); }"#
    ));
}
