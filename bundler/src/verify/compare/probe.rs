//! Makes the *probe*: the copy of a bundle that is compiled for the comparison.
//!
//! It differs from the bundle in three ways. `line!` and `column!` give marked values, since they
//! are expected to differ from the original's. Each *stub*, a function whose body shaking by types
//! has removed, panics with a known message. And a module of *decoys* makes rustc print full paths.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::listing::Item;
use crate::base::error::{Error, Result};
use crate::shake::sweep::STUB;
use crate::syntax::cursor::walk;
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::{Token, TokenKind};
use crate::tools::prestarted::PrestartedRustc;
use crate::tools::rustc::Product;

/// The name of the module of decoys.
const DECOYS: &str = "__oj_decoys";
/// The value of every decoy constant, by which it is recognised in MIR.
const DECOY_VALUE: &str = "1928374656";

/// The value of `line!` and `column!` in a probe. A literal that contains this or `Probe::NAME`
/// describes a place in the bundle, so it may differ from the original's.
pub const POSITION: &str = "1928374655";

/// The prefix of the names of the constants that replace `line!` and `column!`.
pub const NAMED_POSITION: &str = "__oj_position_";

/// How a probe marks `line!` and `column!`.
#[derive(Clone, Copy, PartialEq)]
pub enum Positions {
    /// Each becomes the literal `POSITION`. Any macro accepts that, but a constant may overflow.
    Literal,
    /// Each becomes a named constant with about its real value, unless a macro may need a literal.
    Named,
    /// The calls are left alone. This is for a probe whose values are not compared.
    Real,
}

/// The message with which a stub panics. It is in the LLVM IR only if a stub is instantiated.
const STUB_MESSAGE: &str = "a stub of oj_probe";

/// Whether a draft may have stubs: functions that are never instantiated, and whose bodies shaking
/// by types has removed.
#[derive(Clone, Copy, PartialEq)]
pub enum Stubs {
    None,
    Allowed,
}

/// A bundle, marked for the comparison.
pub struct Probe {
    stubs: Stubs,
    /// Whether any `line!` or `column!` was replaced.
    pub has_positions: bool,
    pub source: Source,
    /// Every identifier and keyword in the bundle.
    pub names: BTreeSet<String>,
}

impl Probe {
    /// The name of the probe's crate, which `module_path!` gives.
    pub const NAME: &str = "oj_probe";

    /// Fails if the program instantiates a stub, and so could run it. `compiler` is the process
    /// that compiled this probe.
    pub fn check_stubs(&self, compiler: &mut PrestartedRustc) -> Result<()> {
        if self.stubs == Stubs::Allowed && compiler.output(Product::Llvm)?.contains(STUB_MESSAGE) {
            return Err(Error::new("the program instantiates a function that has lost its body"));
        }
        Ok(())
    }

    /// Whether the item is a decoy or a stub, which the original cannot have.
    pub fn is_added(&self, item: &Item) -> bool {
        // A decoy's own path may be shortened, so a decoy is recognised by its value.
        let is_decoy = item.signature == ": u32" && item.text.contains(DECOY_VALUE)
            || item.name().starts_with(NAMED_POSITION);
        // An older rustc puts the message in a promoted constant.
        let is_stub = item.promoted.iter().chain([item]).any(|it| it.text.contains(STUB_MESSAGE));
        is_decoy || self.stubs == Stubs::Allowed && is_stub
    }

    /// Makes the probe for the text of a bundle.
    pub fn of(bundle: &str, stubs: Stubs, positions: Positions) -> Result<Probe> {
        let bundle = Source::new(bundle.into())?;
        let mut edits = Edits::default();
        let mut names = BTreeSet::new();
        let mut own_macros = BTreeSet::new();
        let (mut has_positions, mut constants) = (false, String::new());
        // The offsets of the macro arguments that may have to stay literals, as in `concat!`.
        let mut literals = BTreeSet::new();
        walk(bundle.tokens(), &mut |cursor| {
            names.extend(cursor.of_kind(TokenKind::Ident).map(|word| word.name()));
            own_macros.extend(cursor.definition().map(|definition| definition.name));
            if stubs == Stubs::Allowed && is_stub(cursor.token()) {
                edits.replace(cursor.token().range(), format!("{{panic!({STUB_MESSAGE:?})}}"));
            }
            let Some(call) = cursor.call() else { return };
            let is_position =
                matches!(call.name, "line" | "column") && call.arguments.inner.is_empty();
            if !own_macros.contains(call.name) && call.name != "vec" {
                let arguments = call.arguments.inner.split(|it| matches!(it.text, "," | "="));
                let short = arguments.filter(|it| matches!(it, [_name, _bang, _parentheses]));
                literals.extend(short.map(|it| it[0].start));
            }
            if !is_position || positions == Positions::Real || own_macros.contains(call.name) {
                return;
            }
            has_positions = true;
            let start = call.range().start;
            if positions == Positions::Literal || literals.contains(&start) {
                edits.replace(call.range(), format!(" {POSITION}u32 "));
            } else {
                let lines = bundle.as_str()[..start].split('\n');
                let column = lines.clone().next_back().map_or(0, |it| it.chars().count()) + 1;
                let value = if call.name == "line" { lines.count() } else { column };
                // Without the `+ 0`, rustc would print the number in place of the constant's name.
                let _ = writeln!(constants, "const {NAMED_POSITION}{start}: u32 = {value} + 0;");
                edits.replace(call.range(), format!(" crate::{NAMED_POSITION}{start} "));
            }
        });
        edits.insert(bundle.text().len(), decoys(&names) + &constants);
        Ok(Probe {
            source: bundle.edited(&edits)?,
            names: names.into_iter().map(String::from).collect(),
            stubs,
            has_positions,
        })
    }
}

/// Whether the token is a stub's body. Whitespace is ignored, since the bundle may be formatted.
fn is_stub(token: &Token) -> bool {
    token.kind == TokenKind::Braces
        && token.text.chars().filter(|c| !c.is_whitespace()).eq(STUB.chars())
}

/// Returns a module that defines a constant and a type for each name. rustc shortens a path if its
/// last name is unique, so with these decoys it prints every path of the bundle in full.
fn decoys(names: &BTreeSet<&str>) -> String {
    let mut module = format!("\nmod {DECOYS} {{\nconst _: u32 = {DECOY_VALUE};\n");
    let mut types = String::new();
    for &name in names {
        // rustc 1.73 reads `const r#move` and `const r#static` as the start of a closure.
        if !matches!(name, "_" | "self" | "Self" | "super" | "crate" | "move" | "static") {
            let _ = writeln!(module, "const r#{name}: u32 = {DECOY_VALUE};");
            let _ = writeln!(types, "type r#{name} = ();");
        }
    }
    // The types get a module of their own, since one of them may be called `u32`.
    format!("{module}mod types {{\n{types}}}\n}}\n")
}
