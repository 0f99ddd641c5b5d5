//! Checks that the rewrites for an older rustc do not change the types in a program.
//!
//! For a judge with an older rustc, the bundler rewrites newer syntax into older forms and adds
//! stand-ins. The older forms and stand-ins do the same work with other statements, so the
//! comparison with Cargo's build is given the *bare* bundle, which has neither. This file then
//! compares the bare bundle with the real one, by the types of each function's variables and calls.

use rustc_hash::FxHashMap;

use super::body::Body;
use super::listing::{Item, Listing};
use super::lockstep::Mismatch;
use super::origin::Origins;
use super::types::SCALARS;
use super::variables;
use super::words::Word;
use super::{Difference, Positions, Probe, Stubs};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::notes::Note;
use crate::emit::Draft;
use crate::syntax::source::Source;
use crate::tools::rustc::{Product, MIR_FLAGS};
use crate::verify::{Attempt, Check, Checker, Compared, SHOWN};

impl Checker<'_> {
    /// Refuses a bundle that matched Cargo's build, if its rewrites change a type. If differences
    /// are allowed, it returns them as warnings instead, and records their number in `check`.
    pub fn compare_older_forms(&self, attempt: &Attempt, check: &mut Check) -> Result<Vec<Note>> {
        let draft = &attempt.draft;
        let is_rewritten = draft.printed.source != draft.bare().printed.source;
        if !is_rewritten || !matches!(check.compared, Compared::Same(_)) {
            return Ok(Vec::new());
        }
        let differences = match differences(self, draft) {
            Ok(differences) if differences.is_empty() => return Ok(Vec::new()),
            Ok(differences) => differences,
            Err(cause) => {
                let cause = self.with_untested_rustc_hint(cause)?;
                let text =
                    "the bundle compiles, but its rewrites for an older rustc were not compared";
                return Ok(vec![Note::Warning(format!("{text}: {cause}"))]);
            }
        };
        let errors = differences.iter().take(SHOWN).map(Difference::to_error);
        if attempt.recipe.style.allow_differences {
            check.compared = Compared::Differs(differences.len());
            return Ok(errors.map(|it| Note::Warning(it.to_string())).collect());
        }
        let message = "rewritten for an older rustc, the bundle would not behave as \
                       `cargo run --release` does";
        let refusal = errors.fold(Error::of_kind(ErrorKind::Differs, message), Error::and);
        let refusal = self.with_untested_rustc_hint(refusal)?;
        Err(refusal.help("`--allow-differences` hands the bundle over all the same"))
    }
}

/// Compiles the bare draft and the real draft, and returns the items in which a type differs.
fn differences(checker: &Checker, draft: &Draft) -> Result<Vec<Difference>> {
    let start = |draft: &Draft| -> Result<_> {
        let mut compiler = checker.start_local(Product::Mir, &MIR_FLAGS)?;
        let probe = Probe::of(&draft.printed.source, Stubs::None, Positions::Real)?;
        compiler.feed(probe.source.as_str());
        Ok((probe, compiler))
    };
    let ((probe, mut for_bare), (_, mut for_real)) = (start(draft.bare())?, start(draft)?);
    let (bare, real) = (for_bare.output(Product::Mir)?, for_real.output(Product::Mir)?);
    let (bare, real) = (Listing::read(&bare)?, Listing::read(&real)?);

    // Members of different impls share a path. They come in the same order in both listings.
    let mut namesakes: FxHashMap<&[&str], Vec<&Item>> = FxHashMap::default();
    for item in real.items.iter().rev() {
        namesakes.entry(&item.path).or_default().push(item);
    }
    let plain = Source::new(draft.bare().linked.plain())?;
    let origins = Origins::new(&probe.source, &plain);
    let mut differences = Vec::new();
    for item in bare.items.iter().filter(|it| !probe.is_added(it)) {
        let Some(rewritten) = namesakes.get_mut(&item.path[..]).and_then(Vec::pop) else {
            continue;
        };
        if let Some(mismatch) = changed_type(item, rewritten)? {
            let (function, place) = (origins.function_of(item), origins.place_of(item));
            let edition = checker.edition;
            differences.push(Difference::new(function, place, &mismatch, edition, edition));
        }
    }
    Ok(differences)
}

fn changed_type<'a>(bare: &Item<'a>, real: &Item<'a>) -> Result<Option<Mismatch>> {
    if bare.text == real.text {
        return Ok(None);
    }
    let (bare_body, real_body) = (Body::read(bare)?, Body::read(real)?);
    let lists = [
        (variables::variables(&bare_body), variables::variables(&real_body)),
        (variables::calls(&bare_body), variables::calls(&real_body)),
    ];
    Ok(lists.into_iter().find_map(|(mut before, mut after)| {
        variables::remove_matches(&mut before, &mut after, |one, other| one == other);
        variables::remove_matches(&mut before, &mut after, may_be_replacement);
        variables::changed_type(&before, &after)
    }))
}

/// Whether a change of type may be intended. A stand-in has another type than std's item, and a
/// slice may replace an array. But if a rewrite has made inference choose another type, the first
/// word that differs is a scalar type on both sides.
fn may_be_replacement(bare: &[Word], real: &[Word]) -> bool {
    let is_scalar = |word: &Word| matches!(word, Word::Path(path) if SCALARS.contains(&path[0]));
    let first_difference = bare.iter().zip(real).find(|(one, other)| one != other);
    !first_difference.is_some_and(|(one, other)| is_scalar(one) && is_scalar(other))
}
