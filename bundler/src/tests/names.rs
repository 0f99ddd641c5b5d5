//! Tests of name resolution. Each shows what a path resolves to by the items that shaking keeps.

use super::check_shaken;

#[test]
fn an_own_item_hides_a_glob() {
    check_shaken(
        "fn main() { kit::f() }",
        "mod other { pub fn f() { dead() } fn dead() {} }
         pub use other::*;
         pub fn f() { live() } fn live() {}",
    );
}

#[test]
fn a_renamed_re_export_is_followed() {
    check_shaken(
        "fn main() { kit::g() }",
        "mod inner { pub fn live() {} pub fn dead() {} }
         pub use inner::{live as g, dead as h};",
    );
}

#[test]
fn globs_in_a_cycle_are_followed() {
    check_shaken(
        "fn main() { kit::a::live() }",
        "pub mod a { pub use crate::b::*; }
         pub mod b { pub use crate::a::*; pub fn live() {} pub fn dead() {} }",
    );
}

#[test]
fn a_variable_hides_a_function() {
    check_shaken(
        "fn main() { kit::f() }",
        "pub fn f() { let g = 1; g; }
         fn g() { dead() } fn dead() {}",
    );
}

#[test]
fn a_pattern_keeps_a_constant() {
    check_shaken(
        "fn main() { kit::f(1) }",
        "pub fn f(n: u8) { match n { LIVE => {} _ => {} } }
         const LIVE: u8 = 1; const DEAD: u8 = 2;",
    );
}

#[test]
fn a_format_string_keeps_what_it_names() {
    check_shaken(
        "fn main() { kit::f() }",
        r#"pub fn f() { println!("{LIVE:LIVE_WIDTH$}") }
         const LIVE: u8 = 1; const LIVE_WIDTH: usize = 2; const DEAD: u8 = 3;"#,
    );
}

#[test]
fn a_type_and_a_function_may_share_a_name() {
    check_shaken(
        "fn main() { kit::f() }",
        "pub fn f() {} pub mod f { pub fn dead() {} } pub struct Dead;",
    );
}

#[test]
fn a_cfg_left_to_the_judge_keeps_each_definition() {
    check_shaken(
        "fn main() { kit::live() }",
        r#"#[cfg(unix)] pub fn live() {}
         #[cfg(not(unix))] pub fn live() {}
         #[cfg(feature = "off")] pub fn dead() {}"#,
    );
}
