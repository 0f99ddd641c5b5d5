//! Prints a linked bundle as its final text, either readable or minified.
//!
//! The input is a `Linked` and the user's `Style`. By default the solution is printed as typed, so
//! that its author recognizes it, and the libraries are formatted.
//!
//! - `docs.rs` removes or shortens the libraries' doc comments.
//! - `minify.rs` and `commas.rs` make the text as short as possible, for `--minify`.
//! - `attributions.rs` and `credits.rs` append the notices that licences may require.

mod attributions;
mod commas;
mod credits;
mod docs;
mod minify;

use self::docs::Docs;
use super::link::{drop_lint_levels, Linked};
use crate::base::error::Result;
use crate::base::options::Style;
use crate::front::Program;
use crate::project::crates::{CrateId, Role, SOLUTION};
use crate::syntax::edits::Edits;
use crate::syntax::pretty;
use crate::syntax::source::Source;
use crate::syntax::token_sensitive::TokenSensitiveMacros;

/// The text with which every bundle starts. The edition follows it.
pub const HEADER: &str = "// Submit as Rust ";

/// The final text of a bundle.
pub struct Printed {
    pub source: String,
    /// The number of bytes that each crate takes in `source`.
    pub sizes: Vec<(CrateId, usize)>,
}

/// Prints the header, the solution, the libraries, the stand-ins and the notices.
pub fn print(linked: &Linked, program: &Program, style: &Style) -> Result<Printed> {
    let Program { crates, edition, .. } = program;
    let sensitive_macros = TokenSensitiveMacros::find(linked.sources());
    let minified = |source: &Source| {
        minify::minify(&docs::strip(source, Docs::None, &sensitive_macros)?, &sensitive_macros)
    };
    // The minifier needs balanced braces, so close the module first and then cut that brace off.
    let opening = |line: &str| {
        let closed = minified(&Source::new(format!("{line}}}").into())?)?;
        Result::<_>::Ok(closed[..closed.len() - 1].to_owned())
    };
    let as_typed = |source: &Source| match style.minify {
        true => {
            let mut edits = Edits::default();
            drop_lint_levels(source.tokens(), &mut edits);
            minified(&source.edited(&edits)?)
        }
        false if source.as_str().trim().is_empty() => Ok(String::new()),
        false => Ok(format!("{}\n", source.as_str().trim_end())),
    };
    let (before, after) = (as_typed(&linked.solution.before)?, as_typed(&linked.solution.after)?);
    let mut sizes = vec![(SOLUTION, before.len() + after.len())];
    let mut libraries = Vec::new();
    for library in &linked.libraries {
        let krate = &crates[library.krate];
        let keeps_docs = krate.role == Role::Own && !style.no_docs;
        let docs = if keeps_docs { Docs::chosen_by(&krate.package)? } else { Docs::None };
        // The code inside `mod libs` and `pub mod name` is not indented, so that lines stay as wide
        // as they were written.
        let text = match style.minify {
            true => format!(
                "{}{}}}",
                opening(&library.opening)?,
                minified(&commas::trim(&library.body)?)?
            ),
            false => {
                let body = pretty::file(&docs::strip(&library.body, docs, &sensitive_macros)?)?;
                format!("{}\n{body}}}\n", library.opening)
            }
        };
        sizes.push((library.krate, text.len()));
        libraries.push(text);
    }

    let mut source = format!("{HEADER}{edition}.\n{before}");
    if style.minify && !libraries.is_empty() {
        source += &format!("\n{}{}}}", opening(&linked.opening)?, libraries.concat());
    } else if !libraries.is_empty() {
        source += &format!("\n{}{}}}\n", linked.opening, libraries.join("\n"));
    }
    source += &after;
    if !source.ends_with('\n') {
        source.push('\n');
    }
    if !linked.stand_ins.text().is_empty() {
        let text = as_typed(&linked.stand_ins)?;
        source += &format!("{}{}\n", if style.minify { "" } else { "\n" }, text.trim());
    }
    let third_party = linked
        .libraries
        .iter()
        .map(|it| &crates[it.krate])
        .filter(|it| it.role == Role::ThirdParty);
    source += &attributions::missing_from(&source, linked, crates);
    source += &credits::notice(third_party.map(|krate| &*krate.package));
    Ok(Printed { source, sizes })
}
