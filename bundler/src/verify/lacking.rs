//! Finds which stand-ins a draft needs. A name alone does not tell, since others may have it too.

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

/// The names that a draft has stand-ins for, as a compiler that is not the judge's has to know.
#[derive(Default)]
pub struct StandInNames {
    pub names: BTreeSet<&'static str>,
    /// The methods among them that can mean nothing else.
    sure: BTreeSet<&'static str>,
    /// The methods of std that hide a trait's, and that have no stand-in.
    hiders: BTreeSet<String>,
    /// The names of the stand-ins' traits, which the user has never seen.
    traits: BTreeSet<&'static str>,
}

impl StandInNames {
    pub fn by(stand_ins: &StandIns, program: &Program) -> StandInNames {
        let chosen = stand_ins.chosen.iter();
        let sure = chosen.flat_map(|it| it.sure_names(program).filter(|name| it.is_method(name)));
        let names = stand_ins.names();
        let hiders = stand_ins.hidden_calls.iter().map(|it| it.name.clone());
        let hiders = hiders.filter(|it| !names.contains(it.as_str())).collect();
        let traits = stand_ins.chosen.iter().flat_map(|it| it.traits()).collect();
        StandInNames { names, sure: sure.collect(), hiders, traits }
    }

    /// The source with those methods in capitals. A newer std's own then do not hide the stand-ins,
    /// so a call that those cannot serve, as in a constant, fails as it will at the judge.
    pub fn disguise(&self, source: &str) -> Result<String> {
        if self.sure.is_empty() {
            return Ok(source.into());
        }
        let (source, mut edits) = (Source::new(source.into())?, Edits::default());
        walk(source.tokens(), &mut |word| {
            if self.sure.contains(word.text()) && (is_call(word) || word.follows("fn")) {
                edits.replace(word.token().range(), word.text().to_uppercase());
            }
        });
        edits.apply_to_str(source.as_str())
    }

    /// A compiler's message about a draft, with no name in it that the bundler made up.
    pub fn unmask(&self, message: &str) -> String {
        if words(message).any(|word| lower::is_range_support(&word)) {
            return "the judge's rustc lacks `..` in patterns, and this range has no other form; \
                    compare with `<` in a guard"
                .into();
        }
        let mut text = message.to_owned();
        for word in words(message) {
            match name_before_renaming(&word) {
                Some(name) if self.hiders.contains(name) => {
                    return format!(
                        "Cargo's build calls std's `{name}` here, and the judge would call a \
                         trait's; write `Trait::{name}(…)` if that is the one you mean"
                    );
                }
                Some(name) if self.names.contains(name) => text = text.replace(&word, name),
                _ => {}
            }
        }
        for name in &self.sure {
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

/// Whether an error mentions the type that the faster `repeat_n` returns.
pub fn blames_unnamed_type(rejection: &Rejection) -> bool {
    let mut errors = rejection.errors.iter().filter_map(|it| it.rendered.as_ref());
    errors.any(|it| it.contains("impl DoubleEndedIterator") && it.contains("FusedIterator"))
}

/// `mir` is that of `probe`, from this machine's compiler, and `rejection` is the judge's.
/// `known` are the names that have a stand-in already.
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
    // MIR lacks code that is never taken, as that of `debug_assert!` is.
    let errors = rejection.iter().flat_map(|it| &it.errors);
    let blamed: BTreeSet<String> = errors.flat_map(blamed_words).collect();
    let all = candidates.clone();
    let is_in_mir =
        |name: &'static str| all.iter().any(|it| it.names.contains(&name) && is_called(it, name));
    // With no type to go by, every owner of the name comes, at the latest when the others did not help.
    let is_blamed =
        |name: &'static str| blamed.contains(name) && (known.contains(name) || !is_in_mir(name));
    candidates.retain(|it| it.names.iter().any(|&name| is_called(it, name) || is_blamed(name)));
    candidates.into_iter().collect()
}

/// Tells whether a path in MIR that starts with this word may lead to an item of the bundle.
pub type IsBundled<'a> = &'a dyn Fn(&str) -> bool;

/// A function of std that some MIR uses.
#[derive(Debug, Eq, Ord, PartialEq, PartialOrd)]
pub struct StdCall<'a> {
    /// Its type, trait or module, as `library.rs` spells it.
    pub owner: &'a str,
    pub name: &'a str,
}

/// The functions of std that `mir` uses, and that have one of these names.
pub fn calls_of_std<'a>(
    names: &BTreeSet<&str>,
    mir: &'a str,
    is_bundled: IsBundled,
) -> BTreeSet<StdCall<'a>> {
    // The other lines define functions, and a probe defines one for each word of the bundle.
    let bodies = mir.lines().filter(|line| line.starts_with(' ') && !names.is_empty());
    let paths = bodies.flat_map(|line| line.match_indices("::").map(|(at, _)| line.split_at(at)));
    let calls = paths.filter_map(|(path, rest)| {
        let name = rest[2..].split(|it: char| !it.is_alphanumeric() && it != '_').next()?;
        let owner = names.contains(name).then(|| owner_in_std(path, is_bundled))??;
        Some(StdCall { owner, name })
    });
    calls.collect()
}

/// Each path in `mir` that has this name after a `::`, as its owner in std if it has one.
pub fn uses_of<'a>(name: &str, mir: &'a str, is_bundled: IsBundled) -> Vec<Option<&'a str>> {
    let uses = mir.match_indices(name).filter(|(at, _)| {
        !mir[at + name.len()..].starts_with(|it: char| it.is_alphanumeric() || it == '_')
    });
    let owners = uses.filter_map(|(at, _)| mir[..at].strip_suffix("::"));
    owners.map(|path| owner_in_std(path, is_bundled)).collect()
}

/// The words of the code that an error points at.
pub fn blamed_words(error: &Diagnostic) -> Vec<String> {
    let lines = error.spans.iter().filter(|span| span.is_primary).flat_map(|span| &span.text);
    let marked = lines.map(|line| {
        let marked = line.text.chars().take(line.highlight_end - 1).skip(line.highlight_start - 1);
        // A method's arguments are not at fault.
        marked.take_while(|&it| it != '(').collect::<String>()
    });
    marked.flat_map(|text| Vec::from_iter(words(&text))).collect()
}

/// The owner, as `library.rs` spells it, at the end of this text. `None` if it is not std's.
fn owner_in_std<'a>(mut path: &'a str, is_bundled: IsBundled) -> Option<&'a str> {
    if path.ends_with('>') {
        let (before, inside) = last_brackets(path)?;
        match (inside.strip_prefix("impl "), before.strip_suffix("::")) {
            // Only std can have an impl for such a type.
            (Some(primitive), _) => return family(primitive),
            (None, Some(generic)) => path = generic,
            (None, None) => path = trait_in(inside)?,
        }
    }
    let start =
        path.trim_end_matches(|it: char| it.is_alphanumeric() || it == '_' || it == ':').len();
    let mut segments = path[start..].split("::");
    let (first, last) = (segments.next()?, segments.last());
    // rustc leaves out the start of a path if no other item has its name.
    let is_stds = ["std", "core", "alloc"].contains(&first) || !is_bundled(first);
    is_stds.then_some(last.unwrap_or(first))
}

/// The path of the trait in `Type as Trait<…>`, without its arguments.
fn trait_in(qualified: &str) -> Option<&str> {
    let bare = if qualified.ends_with('>') { last_brackets(qualified)?.0 } else { qualified };
    Some(bare.rsplit_once(" as ")?.1)
}

/// The text before the `<…>` that ends this one, and the text in it.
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

fn family(primitive: &str) -> Option<&'static str> {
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
