//! Sums up what a solution needs from its libraries: all of the solution that can change a search.
//!
//! Two versions of a solution with the same needs get the same libraries in their bundles. Each need
//! is a hash of a set, so the order of the code, its constants, and all that only concerns std play
//! no part. When in doubt, a thing is counted as a need, since a needless difference only costs time.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::EditionChoice;
use crate::base::error::{Error, Result};
use crate::base::files::read_text;
use crate::emit::stand_ins::StandIn;
use crate::emit::Recipe;
use crate::front::Program;
use crate::names::index::{Index, NodeId, NodeKind, Use, Used};
use crate::project::crates::SOLUTION;
use crate::project::provided::Provided;
use crate::project::setup::Setup;
use crate::search::Search;
use crate::syntax::cursor::walk;
use crate::tools::cache::hash;
use crate::typed::InstanceQuery;
use crate::verify::{Attempt, Verifier};

/// What mattered in a search. It says how to compute the needs of a later version of the solution.
#[derive(Deserialize, Serialize)]
pub struct Criteria {
    /// The names and operators that decide what is live; see `shake/mark/triggers.rs`.
    triggers: BTreeSet<u64>,
    /// For each draft whose size was tested against the judge's limit, how many bytes larger than
    /// the bundle it was. An edit changes all those sizes by the same amount.
    extra_bytes: Vec<isize>,
    /// Whether the bundle is shaken by types.
    pub is_by_types: bool,
    /// Whether shaking by types was tried, in this edition or in a refused one.
    has_asked_for_types: bool,
}

/// The needs that are known without a compiler.
#[derive(Debug, Deserialize, PartialEq, Serialize)]
pub struct TextNeeds {
    /// The library code that is live. It shrinks when the solution stops using something.
    libraries: u64,
    /// The deciding names and operators that the solution has.
    triggers: u64,
    /// The names in code that the compiler here may not check; see `unchecked_names`.
    unchecked: u64,
    /// The macro calls among the solution's items. Other arguments may keep more of the macro.
    item_macros: u64,
    /// The solution's words that name a stand-in, or with types, a trait that a library implements.
    words: u64,
    /// Which drafts fit the judge's limit.
    fits: u64,
    /// Whether the code uses a crate that the judge provides.
    has_provided: bool,
}

/// The needs that a compiler has to tell.
#[derive(Debug, Deserialize, PartialEq, Serialize)]
pub struct CompiledNeeds {
    /// The library functions that the program instantiates, if the search asked for them.
    instances: Option<u64>,
    /// The types and calls in the solution that involve a library. They tell which impls it needs
    /// to compile, even in code that never runs.
    types: u64,
}

impl Criteria {
    pub fn of(search: &Search, whole: &Program, choice: EditionChoice) -> Criteria {
        let (found, by_names) = (search.attempt(), search.attempt_by_names());
        let first = Recipe::new(&found.recipe.style);
        let mut triggers = first.triggers(whole).deciding;
        if by_names.recipe.shaking != first.shaking || !by_names.recipe.put_back.is_empty() {
            triggers.extend(by_names.recipe.triggers(whole).deciding);
        }
        let is_by_types = found.recipe.cuts.is_some();
        if is_by_types {
            triggers.extend(found.recipe.triggers(search.program()).deciding);
        }
        let sizes = search.deciding_sizes().chain([found.size()]);
        Criteria {
            triggers,
            extra_bytes: sizes.map(|size| size as isize - found.size() as isize).collect(),
            is_by_types,
            has_asked_for_types: search.has_branched() || choice == EditionChoice::AfterRefusal,
        }
    }

    /// Starts the compiler that lists the instantiated functions, if they are among the needs.
    pub fn ask_for_instances<'a>(
        &self,
        program: &Program,
        recipe: &Recipe,
        verifier: &'a Verifier<'a>,
    ) -> Result<Option<InstanceQuery<'a>>> {
        if !self.has_asked_for_types {
            return Ok(None);
        }
        let mut query = InstanceQuery::start(&verifier.checker)?;
        query.ask(program, recipe)?;
        Ok(Some(query))
    }
}

impl TextNeeds {
    /// `program` has the kept libraries, and `attempt` is its draft.
    pub fn of(
        program: &Program,
        attempt: &Attempt,
        criteria: &Criteria,
        setup: &Setup,
    ) -> Result<TextNeeds> {
        let (index, linked) = (&program.index, &attempt.draft.bare().linked);
        let own_nodes = || index.nodes.iter().filter(|it| it.krate == SOLUTION);
        if criteria.is_by_types && own_nodes().any(|it| !it.is_fixed && it.parent.is_some()) {
            return Err(Error::new("the solution has modules that would be shaken by types too"));
        }
        let bodies = linked.libraries.iter().map(|it| (&it.opening, it.body.as_str()));
        let used = attempt.recipe.triggers(program).used;
        let calls = own_nodes().filter(|it| matches!(it.kind, NodeKind::Call));
        let calls = calls.filter_map(|it| it.site()?.text(&program.crates));

        let mut telling = stand_in_names(setup);
        if criteria.has_asked_for_types {
            telling.extend(implemented_traits(index));
        }
        let mut words = BTreeSet::new();
        walk(program.crates[SOLUTION].source.tokens(), &mut |word| {
            words.extend(telling.get(word.text()).copied());
        });

        let limit = setup.judge.as_ref().and_then(|judge| judge.source_limit);
        let sizes = criteria.extra_bytes.iter().map(|&it| attempt.size().saturating_add_signed(it));
        let needs = TextNeeds {
            libraries: hash((&linked.opening, Vec::from_iter(bodies))),
            triggers: hash(Vec::from_iter(used.intersection(&criteria.triggers))),
            unchecked: hash(unchecked_names(index, criteria)),
            item_macros: hash(BTreeSet::from_iter(calls)),
            words: hash(words),
            fits: hash(Vec::from_iter(sizes.map(|size| limit.is_none_or(|limit| size <= limit)))),
            has_provided: false,
        };
        Ok(needs.with_provided(program, setup))
    }

    /// Takes `has_provided` from this program. The whole libraries may name a judge's crate in dead
    /// code, and that decides which compiler makes the check.
    pub fn with_provided(self, program: &Program, setup: &Setup) -> TextNeeds {
        let has_provided = !Provided::in_use(&program.crates, setup.judge.as_ref()).is_empty();
        TextNeeds { has_provided, ..self }
    }
}

impl CompiledNeeds {
    pub fn of(program: &Program, query: Option<InstanceQuery>, setup: &Setup) -> Result<Self> {
        let functions = query.map(InstanceQuery::answer).transpose()?.map(|it| it.functions);
        let instances = functions.map(|functions| {
            let sites = functions.iter().filter_map(|&it| program.index.nodes[it].site());
            let in_libraries = sites.filter(|it| it.krate != SOLUTION);
            hash(BTreeSet::from_iter(in_libraries.map(|it| (it.krate, it.range.start))))
        });
        let solution = &program.crates[SOLUTION];
        let mir = setup.cargo.check()?.mir(&solution.package.id, &solution.root_file);
        let mir =
            read_text(&mir.ok_or_else(|| Error::new("Cargo wrote no MIR for the solution"))?)?;
        let types = lines_naming(&mir, &library_names(program), &stand_in_names(setup));
        Ok(CompiledNeeds { instances, types: hash(types) })
    }
}

/// The names and operators in the solution's code for which the check is no safeguard.
///
/// Code under a `cfg` that is off here is not compiled, so a library item that it lacks would go
/// unnoticed. A word in a macro call that cannot be expanded may name anything. And shaking by types
/// keeps all that such code, or an impl that the judge's std might call, reaches by name.
fn unchecked_names(index: &Index, criteria: &Criteria) -> BTreeSet<u64> {
    let own_uses = || index.uses.iter().filter(|it| index.nodes[it.node].krate == SOLUTION);
    let mut followed: FxHashSet<NodeId> = FxHashSet::default();
    if criteria.has_asked_for_types {
        followed.extend(&index.undecided);
        let is_followed = |it: &&Use| it.condition.is_some() || is_in_trait_impl(it.node, index);
        followed.extend(own_uses().filter(is_followed).map(|it| it.node));
    }
    let is_unchecked = |it: &&Use| {
        it.condition.is_some() || followed.contains(&it.node) || matches!(it.what, Used::Word(_))
    };
    let uses = own_uses().filter(is_unchecked).map(|it| match &it.what {
        Used::Path(path, _) | Used::Macro(path, _) | Used::Pattern(path) => hash(&path.segments),
        Used::Member(name, _) | Used::Word(name) => hash(name),
        Used::Cue(cue) => hash(cue),
        Used::Statement(_) => 0,
    });
    let imports = index.imports.iter().filter(|it| {
        index.nodes[it.node].krate == SOLUTION && index.nodes[it.node].condition.is_some()
    });
    uses.chain(imports.map(|it| hash(&it.path.segments))).collect()
}

fn is_in_trait_impl(node: NodeId, index: &Index) -> bool {
    let mut around = index.ancestors(node).map(|it| &index.nodes[it].kind);
    around.any(|kind| matches!(kind, NodeKind::Impl(header) if header.of_trait.is_some()))
}

/// The names of the traits that the libraries have impls of.
fn implemented_traits(index: &Index) -> impl Iterator<Item = &str> {
    index.nodes.iter().filter(|it| it.krate != SOLUTION).filter_map(|node| match &node.kind {
        NodeKind::Impl(header) => Some(header.of_trait.as_ref()?.path.segments.last()?.as_str()),
        _ => None,
    })
}

/// The names of all that the judge's std lacks, and that the bundler has a stand-in for.
fn stand_in_names<'a>(setup: &Setup) -> FxHashSet<&'a str> {
    let rustc = setup.judge.as_ref().and_then(|judge| judge.rustc.as_ref());
    let lacking = rustc.into_iter().flat_map(|it| StandIn::lacking_in(&it.version));
    lacking.flat_map(|it| &it.names).copied().collect()
}

/// The names with which rustc may start the path of a library's item.
fn library_names(program: &Program) -> FxHashSet<&str> {
    let in_libraries = program.index.nodes.iter().filter(|it| it.krate != SOLUTION);
    let items = in_libraries.filter(|node| match node.kind {
        NodeKind::Type | NodeKind::Enum(_) | NodeKind::Trait => true,
        NodeKind::Function | NodeKind::Value => true,
        NodeKind::Module(_) => node.parent.is_none(),
        _ => false,
    });
    let dependencies = program.crates[SOLUTION].dependencies.iter().map(|it| it.name.as_str());
    items.map(|it| it.name.as_str()).chain(dependencies).collect()
}

/// The lines of `mir` that have a path which starts with one of `roots`, or which has one of
/// `members` further on. Each line is reduced to its paths and its `&`s, so that the numbers of
/// variables, blocks and source lines drop out.
fn lines_naming<'a>(
    mir: &'a str,
    roots: &FxHashSet<&str>,
    members: &FxHashSet<&str>,
) -> BTreeSet<Vec<&'a str>> {
    let is_telling = |path: &&str| {
        let mut segments = path.split("::");
        segments.next().is_some_and(|it| roots.contains(it))
            || segments.any(|it| members.contains(it))
    };
    // A `debug` line has the name of a variable, which may be any word.
    let lines = mir.lines().filter(|line| !line.trim_start().starts_with("debug "));
    let reduced = lines.map(|line| {
        let code = line.split(" -> [").next().unwrap_or(line);
        let parts = code.split_inclusive(|c: char| !c.is_alphanumeric() && c != '_' && c != ':');
        let parts = parts.flat_map(|part| {
            let path = part.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '_');
            [path, if part.ends_with('&') { "&" } else { "" }]
        });
        Vec::from_iter(parts.filter(|part| !is_numbering(part)))
    });
    reduced.filter(|paths| paths.iter().any(is_telling)).collect()
}

/// Whether this is empty, a number, a variable such as `_3`, a block such as `bb3`, or the end of a
/// source position such as `rs:3:14`.
fn is_numbering(part: &str) -> bool {
    let rest = ["_", "bb", "alloc", "rs:"].iter().find_map(|it| part.strip_prefix(it));
    rest.unwrap_or(part).chars().next().is_none_or(|c| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn needs(mir: &str) -> BTreeSet<Vec<&str>> {
        lines_naming(mir, &FxHashSet::from_iter(["kit", "Big"]), &FxHashSet::from_iter(["isqrt"]))
    }

    #[test]
    fn only_types_and_calls_that_involve_a_library_or_a_stand_in_count() {
        let call = "_3 = <&Big as Add>::add(move _4, const 1_u8) -> [return: bb1, unwind: bb2];";
        let moved =
            "_9 = <&Big as Add>::add(move _8, const 7_u8) -> [return: bb5, unwind continue];";
        let others = "debug kit => _1;\nlet _2: std::slice::Big;\n_5 = Ord::max(_1, _2);";
        assert_eq!(needs(call), needs(&format!("{others}\n{moved}")));
        assert_ne!(needs(call), needs(&call.replace("&Big", "Big")));
        assert_eq!(
            needs("let _1: kit::Iter<{closure@a.rs:3:4: 3:9}>;"),
            needs("let _2: kit::Iter<{closure@a.rs:8:1: 8:6}>;")
        );
        assert_ne!(
            needs("_1 = core::num::<impl u32>::isqrt(_2);"),
            needs("_1 = core::num::<impl i32>::isqrt(_2);")
        );
    }
}
