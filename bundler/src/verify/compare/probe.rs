//! The copy of a bundle that is compiled for the comparison.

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

const DECOYS: &str = "__oj_decoys";
const DECOY_VALUE: &str = "1928374656";

/// What `line!` and `column!` give. A constant with this or `NAME` in it describes a place in the
/// bundle, and may differ.
pub const POSITION: &str = "1928374655";

/// Starts the name of a constant that stands for a `line!` or `column!`.
pub const NAMED_POSITION: &str = "__oj_position_";

/// How a probe marks `line!` and `column!`.
#[derive(Clone, Copy, PartialEq)]
pub enum Positions {
    /// As `POSITION`, which any macro takes, but with which a constant may overflow.
    Literal,
    /// As constants with about their real values, wherever a macro may not need a literal.
    Named,
    /// Not at all, where their values are not compared.
    Real,
}

/// It is in the machine code only if a stub is.
const STUB_MESSAGE: &str = "a stub of oj_probe";

/// Whether a function that the program never instantiates may have lost its body.
#[derive(Clone, Copy, PartialEq)]
pub enum Stubs {
    None,
    Allowed,
}

pub struct Probe {
    stubs: Stubs,
    pub has_positions: bool,
    pub source: Source,
    /// Every word in the bundle.
    pub names: BTreeSet<String>,
}

impl Probe {
    /// The name of its crate, which `module_path!` gives.
    pub const NAME: &str = "oj_probe";

    /// Fails if the program can run a stub.
    pub fn check_stubs(&self, compiler: &mut PrestartedRustc) -> Result<()> {
        if self.stubs == Stubs::Allowed && compiler.output(Product::Llvm)?.contains(STUB_MESSAGE) {
            return Err(Error::new("the program instantiates a function that has lost its body"));
        }
        Ok(())
    }

    /// Whether the item is a decoy or a stub, which the original cannot have.
    pub fn is_added(&self, item: &Item) -> bool {
        // A decoy's own path may be printed in short, so it is known by its value.
        let is_decoy = item.signature == ": u32" && item.text.contains(DECOY_VALUE)
            || item.name().starts_with(NAMED_POSITION);
        // An older rustc lifts the message out of the function.
        let is_stub = item.promoted.iter().chain([item]).any(|it| it.text.contains(STUB_MESSAGE));
        is_decoy || self.stubs == Stubs::Allowed && is_stub
    }

    pub fn of(bundle: &str, stubs: Stubs, positions: Positions) -> Result<Probe> {
        let bundle = Source::new(bundle.into())?;
        let mut edits = Edits::default();
        let mut names = BTreeSet::new();
        let mut own_macros = BTreeSet::new();
        let (mut has_positions, mut constants) = (false, String::new());
        // Where those arguments start that `concat!` or a format string may take as text.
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
                // rustc would print a plain number in place of the name.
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

/// A bundle that is not minified has spaces in it.
fn is_stub(token: &Token) -> bool {
    token.kind == TokenKind::Braces
        && token.text.chars().filter(|c| !c.is_whitespace()).eq(STUB.chars())
}

/// rustc prints a path in short if its last name is unique. With a second item of each name, every
/// path in the bundle's MIR is printed in full.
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
    // One of the types may be called `u32`.
    format!("{module}mod types {{\n{types}}}\n}}\n")
}
