//! Finds which stand-ins a draft needs, and keeps their made-up names out of error messages.
//!
//! A method's name alone does not tell whether it needs a stand-in, since other types may have a
//! method of that name. So this file reads the calls in the MIR, where each has its *owner*: the
//! type, trait or module that the function belongs to.

use std::collections::BTreeSet;

use cargo_metadata::diagnostic::Diagnostic;

use super::check::words;
use super::{Probe, Rejection};
use crate::base::error::Result;
use crate::emit::stand_ins::{is_call, name_before_renaming, StandIn, StandIns};
use crate::front::{lower, Program};
use crate::syntax::cursor::walk;
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;

/// The names that a draft has stand-ins for. A checking compiler other than the judge's has the
/// real items too, so its input and its errors are adjusted with these names.
#[derive(Default)]
pub struct StandInNames {
    pub names: BTreeSet<&'static str>,
    /// The methods among `names` that can mean nothing but std's method in this program.
    unambiguous: BTreeSet<&'static str>,
    /// The methods of std that hide a trait's method, and that have no stand-in.
    hiding_methods: BTreeSet<String>,
    /// The names of the stand-ins' traits, which the user has never seen.
    traits: BTreeSet<&'static str>,
}

impl StandInNames {
    pub fn new(stand_ins: &StandIns, program: &Program) -> StandInNames {
        let chosen = stand_ins.chosen.iter();
        let unambiguous =
            chosen.flat_map(|it| it.sure_names(program).filter(|name| it.is_method(name)));
        let names = stand_ins.names();
        let hiding_methods = stand_ins.renamed_calls.iter().map(|it| it.name.clone());
        let hiding_methods = hiding_methods.filter(|it| !names.contains(it.as_str())).collect();
        let traits = stand_ins.chosen.iter().flat_map(|it| it.traits()).collect();
        StandInNames { names, unambiguous: unambiguous.collect(), hiding_methods, traits }
    }

    /// Returns the source with the unambiguous methods spelled in capitals, so that the local std's
    /// methods do not hide their stand-ins. A call that a stand-in cannot serve, such as a call in
    /// a constant, then fails here as it will at the judge.
    pub fn disguise(&self, source: &str) -> Result<String> {
        if self.unambiguous.is_empty() {
            return Ok(source.into());
        }
        let (source, mut edits) = (Source::new(source.into())?, Edits::default());
        walk(source.tokens(), &mut |word| {
            if self.unambiguous.contains(word.text()) && (is_call(word) || word.follows("fn")) {
                edits.replace(word.token().range(), word.text().to_uppercase());
            }
        });
        edits.apply_to_str(source.as_str())
    }

    /// Rewrites a compiler's message about a draft so that it has no name that the bundler made up.
    pub fn unmask(&self, message: &str) -> String {
        if words(message).any(|word| lower::is_range_support(&word)) {
            return "the judge's rustc lacks `..` in patterns, and this range has no other form; \
                    compare with `<` in a guard"
                .into();
        }
        let mut text = message.to_owned();
        for word in words(message) {
            match name_before_renaming(&word) {
                Some(name) if self.hiding_methods.contains(name) => {
                    return format!(
                        "Cargo's build calls std's `{name}` here, and the judge would call a \
                         trait's; write `Trait::{name}(…)` if that is the one you mean"
                    );
                }
                Some(name) if self.names.contains(name) => text = text.replace(&word, name),
                _ => {}
            }
        }
        for name in &self.unambiguous {
            text = text.replace(&name.to_uppercase(), name);
        }
        if !words(&text).any(|word| self.traits.contains(word.as_str())) {
            return text;
        }
        let name = words(&text).find(|word| self.names.contains(word.as_str()));
        let name = name.map_or("this method".into(), |name| format!("`{name}`"));
        format!(
            "the judge's std lacks {name}, and the bundler's stand-in for it cannot be used here"
        )
    }
}

/// Whether an error mentions the `impl Trait` type that the faster stand-in for `repeat_n` returns.
pub fn blames_unnamed_type(rejection: &Rejection) -> bool {
    let mut errors = rejection.errors.iter().filter_map(|it| it.rendered.as_ref());
    errors.any(|it| it.contains("impl DoubleEndedIterator") && it.contains("FusedIterator"))
}

/// Returns the `candidates` that the draft calls, or that a compile error points at.
///
/// `mir` is the local rustc's MIR of `probe`, and `rejection` comes from the checking compiler.
/// `known` has the names that have a stand-in already.
pub fn needed(
    mut candidates: Vec<&'static StandIn>,
    probe: &Probe,
    mir: &str,
    rejection: Option<&Rejection>,
    known: &BTreeSet<&str>,
) -> BTreeSet<&'static StandIn> {
    let names = candidates.iter().flat_map(|it| &it.names).copied().collect();
    let calls = calls_of_std(&names, mir, &|word| probe.names.contains(word));
    let is_called =
        |stand_in: &StandIn, name| calls.contains(&StdCall { owner: stand_in.owner, name });
    // Errors are read too, since MIR leaves out code that never runs, such as a `debug_assert!`.
    let errors = rejection.iter().flat_map(|it| &it.errors);
    let blamed: BTreeSet<String> = errors.flat_map(blamed_words).collect();
    let all = candidates.clone();
    let is_in_mir =
        |name: &'static str| all.iter().any(|it| it.names.contains(&name) && is_called(it, name));
    // An error does not tell the owner, so it brings in the stand-ins of every owner of the name.
    // That happens if the MIR has no call of the name, or if the stand-ins so far have not helped.
    let is_blamed =
        |name: &'static str| blamed.contains(name) && (known.contains(name) || !is_in_mir(name));
    candidates.retain(|it| it.names.iter().any(|&name| is_called(it, name) || is_blamed(name)));
    candidates.into_iter().collect()
}

/// A function that tells whether a MIR path that starts with a given word may lead into the bundle.
pub type IsBundled<'a> = &'a dyn Fn(&str) -> bool;

/// A function of std that some MIR uses.
#[derive(Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct StdCall<'a> {
    /// The function's type, trait or module, as `front/stand_in_catalog/library.rs` spells it.
    pub owner: &'a str,
    pub name: &'a str,
}

/// Returns the functions of std that `mir` uses, and that have one of these names.
pub fn calls_of_std<'a>(
    names: &BTreeSet<&str>,
    mir: &'a str,
    is_bundled: IsBundled,
) -> BTreeSet<StdCall<'a>> {
    // Only indented lines are code. The others declare items, and a probe declares an item for
    // every word of the bundle.
    let bodies = mir.lines().filter(|line| line.starts_with(' ') && !names.is_empty());
    let paths = bodies.flat_map(|line| line.match_indices("::").map(|(at, _)| line.split_at(at)));
    let calls = paths.filter_map(|(path, rest)| {
        let name = rest[2..].split(|it: char| !it.is_alphanumeric() && it != '_').next()?;
        let owner = names.contains(name).then(|| owner_in_std(path, is_bundled))??;
        Some(StdCall { owner, name })
    });
    calls.collect()
}

/// Returns an entry for each `::name` in `mir`: its owner if that is in std, and otherwise `None`.
pub fn uses_of<'a>(name: &str, mir: &'a str, is_bundled: IsBundled) -> Vec<Option<&'a str>> {
    let uses = mir.match_indices(name).filter(|(at, _)| {
        !mir[at + name.len()..].starts_with(|it: char| it.is_alphanumeric() || it == '_')
    });
    let owners = uses.filter_map(|(at, _)| mir[..at].strip_suffix("::"));
    owners.map(|path| owner_in_std(path, is_bundled)).collect()
}

/// Returns the words of the code that an error points at.
pub fn blamed_words(error: &Diagnostic) -> Vec<String> {
    let lines = error.spans.iter().filter(|span| span.is_primary).flat_map(|span| &span.text);
    let marked = lines.map(|line| {
        let marked = line.text.chars().take(line.highlight_end - 1).skip(line.highlight_start - 1);
        // A method's arguments are not at fault.
        marked.take_while(|&it| it != '(').collect::<String>()
    });
    marked.flat_map(|text| Vec::from_iter(words(&text))).collect()
}

/// Returns the owner that `path` ends with, spelled as in `StdCall::owner`, or `None` if the owner
/// is not in std. `path` is a line of MIR up to the `::` before a function's name.
fn owner_in_std<'a>(mut path: &'a str, is_bundled: IsBundled) -> Option<&'a str> {
    if path.ends_with('>') {
        let (before, inside) = last_brackets(path)?;
        match (inside.strip_prefix("impl "), before.strip_suffix("::")) {
            // `<impl u32>` is an inherent impl for a primitive type, which only std can have.
            (Some(primitive), _) => return primitive_family(primitive),
            (None, Some(generic)) => path = generic,
            (None, None) => path = trait_in(inside)?,
        }
    }
    let start =
        path.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_' || it == ':').len();
    let mut segments = path[start..].split("::");
    let (first, last) = (segments.next()?, segments.last());
    // A path that goes on after `<…>::` leads to an item inside one of the bundle's methods.
    if first.is_empty() {
        return None;
    }
    // rustc leaves out the start of a path if no other item has its name.
    let is_stds = ["std", "core", "alloc"].contains(&first) || !is_bundled(first);
    is_stds.then_some(last.unwrap_or(first))
}

/// Returns the path of the trait in `Type as Trait<…>`, without its generic arguments.
fn trait_in(qualified: &str) -> Option<&str> {
    let bare = if qualified.ends_with('>') { last_brackets(qualified)?.0 } else { qualified };
    Some(bare.rsplit_once(" as ")?.1)
}

/// Splits a text that ends in `<…>` into the part before the brackets and the part inside them.
fn last_brackets(text: &str) -> Option<(&str, &str)> {
    let mut depth = 0;
    for (at, bracket) in text.rmatch_indices(['<', '>']) {
        match bracket {
            ">" if text[..at].ends_with('-') => {}
            ">" => depth += 1,
            _ if depth == 1 => return Some((&text[..at], &text[at + 1..text.len() - 1])),
            _ => depth -= 1,
        }
    }
    None
}

/// Returns the owner name that the stand-ins use for a primitive type, such as "unsigned" for `u8`.
fn primitive_family(primitive: &str) -> Option<&'static str> {
    let is_number = |it: &str| it == "size" || it.parse::<u8>().is_ok();
    Some(match primitive.split_at_checked(1)? {
        ("u", width) if is_number(width) => "unsigned",
        ("i", width) if is_number(width) => "signed",
        ("f", width) if is_number(width) => "float",
        ("[", _) => "slice",
        ("s", "tr") => "str",
        _ => return None,
    })
}
