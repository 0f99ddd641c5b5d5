//! Tests of which methods, impls and unreferenced items shaking keeps.

use super::check_shaken;

#[test]
fn keeps_a_called_method_and_removes_the_rest() {
    check_shaken(
        "fn main() { kit::A.live() }",
        "pub struct A; impl A { pub fn live(&self) {} pub fn dead(&self) {} }",
    );
}

#[test]
fn removes_a_namesake_with_other_arguments() {
    check_shaken(
        "fn main() { let _ = kit::A; [1].len(); }",
        "pub struct A; impl A { pub fn len(&self, dead: u8) {} }",
    );
}

#[test]
fn keeps_drop_with_its_type() {
    check_shaken(
        "fn main() { kit::A; }",
        "pub struct A; impl Drop for A { fn drop(&mut self) { live() } } fn live() {}
         struct Dead; impl Drop for Dead { fn drop(&mut self) {} }",
    );
}

#[test]
fn keeps_only_the_operators_that_are_written() {
    check_shaken(
        "fn main() { -kit::A; }",
        "pub struct A;
         impl std::ops::Neg for A { type Output = (); fn neg(self) { let live; } }
         impl std::ops::Sub for A { type Output = (); fn sub(self, dead: A) {} }",
    );
}

#[test]
fn keeps_only_the_formats_that_are_written() {
    check_shaken(
        r#"fn main() { print!("{:x}", kit::A); }"#,
        "use std::fmt::*; pub struct A;
         impl LowerHex for A { fn fmt(&self, live: &mut Formatter) -> Result { Ok(()) } }
         impl Binary for A { fn fmt(&self, dead: &mut Formatter) -> Result { Ok(()) } }",
    );
}

#[test]
fn removes_a_trait_member_with_its_overrides() {
    check_shaken(
        "use kit::T; fn main() { 1.live() }",
        "pub trait T { fn live(&self); fn dead(&self) {} }
         impl T for i32 { fn live(&self) {} fn dead(&self) {} }",
    );
}

#[test]
fn keeps_what_acts_without_being_named() {
    check_shaken("fn main() { kit::f() }", "pub fn f() {} #[no_mangle] fn live() {} fn dead() {}");
}

#[test]
fn removes_tests() {
    check_shaken(
        "fn main() { kit::f() } #[test] fn dead() {}",
        "pub fn f() {} #[cfg(test)] mod dead;",
    );
}
