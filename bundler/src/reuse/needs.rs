//! Computes a solution's *needs*: a summary of everything in it that can change a search's result.
//!
//! Two versions of a solution with the same needs get the same library code in their bundles. Each
//! need is the hash of a set, so the order of the code, its constants, and whatever concerns only
//! std play no part. When in doubt, a thing is counted as a need, since a needless difference only
//! costs time.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::unchecked::{self, LibraryNames};
use super::{mir, EditionChoice};
use crate::base::error::{Error, Result};
use crate::base::files::read_text;
use crate::emit::stand_ins::{is_call, StandIn};
use crate::emit::Recipe;
use crate::front::Program;
use crate::names::index::{Form, Import, Index, NodeKind, Used};
use crate::project::crates::SOLUTION;
use crate::project::provided::Provided;
use crate::project::setup::Setup;
use crate::search::Search;
use crate::syntax::cursor::walk;
use crate::tools::cache::hash;
use crate::typed::InstanceQuery;
use crate::verify::{Attempt, Verifier};

/// Records what mattered in a search, which decides how the needs of a solution are computed.
#[derive(Deserialize, Serialize)]
pub struct Criteria {
    /// The hashes of the names and operators that decide what is live; see
    /// `shake/mark/triggers.rs`.
    triggers: BTreeSet<u64>,
    /// For each draft whose size was tested against the judge's limit, how many bytes larger than
    /// the bundle it was. An edit changes all those sizes by the same amount.
    extra_bytes: Vec<isize>,
    names: LibraryNames,
    /// Whether the search needed more than its first draft, or another edition was refused first.
    has_remedy: bool,
    /// Whether the bundle is shaken by types.
    pub is_by_types: bool,
    /// Whether shaking by types was tried, in this edition or in a refused one.
    has_asked_for_types: bool,
}

/// The needs that are known without a compiler.
#[derive(Debug, Deserialize, PartialEq, Serialize)]
pub struct TextNeeds {
    /// A hash of the live library code. It changes when the solution stops using something.
    libraries: u64,
    /// A hash of those `Criteria::triggers` that the solution uses.
    triggers: u64,
    /// A hash of the uses in code that our compiler may not check; see `unchecked.rs`.
    unchecked: u64,
    /// A hash of the imports that may lead into a library. An import keeps every item of its name.
    imports: u64,
    /// A hash of the text of the macro calls whose arguments matter; see the function
    /// `macro_calls`.
    macro_calls: u64,
    /// A hash of the solution's words that name a stand-in (a replacement for an item that the
    /// judge's std lacks) or, if shaking by types was tried, a trait that a library implements.
    words: u64,
    /// A hash of which of the search's drafts would now fit the judge's size limit.
    fits: u64,
    /// A hash of how the program uses the crates that the judge provides.
    provided: u64,
}

/// The needs that are known only after running a compiler.
#[derive(Debug, Deserialize, PartialEq, Serialize)]
pub struct CompiledNeeds {
    /// A hash of the library functions that the program instantiates, if the search asked for them.
    instances: Option<u64>,
    /// A hash of the types and calls in the solution that involve a library. They tell which impls
    /// the solution needs in order to compile, even in code that never runs.
    types: u64,
}

impl Criteria {
    /// Collects the criteria of a finished search. `whole` is the program that it started from.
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
            names: LibraryNames::of(whole),
            has_remedy: search.has_remedied() || choice == EditionChoice::AfterRefusal,
            is_by_types,
            has_asked_for_types: search.has_branched() || choice == EditionChoice::AfterRefusal,
        }
    }

    /// Starts the compiler that lists the instantiated functions. Returns `None` if they are not
    /// among the needs.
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
    /// Computes the needs of `program`, which has the stored libraries. `attempt` is its draft.
    /// Fails if shaking by types would also cut the solution's own modules.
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

        let mut relevant_names = stand_in_names(setup);
        if criteria.has_asked_for_types {
            relevant_names.extend(implemented_traits(index));
        }
        let mut words = BTreeSet::new();
        walk(program.crates[SOLUTION].source.tokens(), &mut |word| {
            words.extend(relevant_names.get(word.text()).map(|&name| (name, is_call(word))));
        });

        let limit = setup.judge.as_ref().and_then(|judge| judge.source_limit);
        let sizes = criteria.extra_bytes.iter().map(|&it| attempt.size().saturating_add_signed(it));
        let followed = criteria.has_asked_for_types.then(|| unchecked::followed_by_names(index));
        Ok(TextNeeds {
            libraries: hash((&linked.opening, Vec::from_iter(bodies))),
            triggers: hash(Vec::from_iter(used.intersection(&criteria.triggers))),
            unchecked: hash(unchecked::uses(index, &followed.unwrap_or_default(), &criteria.names)),
            imports: hash(imports(index, &criteria.names)),
            macro_calls: hash(macro_calls(program, criteria)),
            words: hash(words),
            fits: hash(Vec::from_iter(sizes.map(|size| limit.is_none_or(|limit| size <= limit)))),
            provided: provided_in_use(program, setup),
        })
    }
}

impl CompiledNeeds {
    /// Computes the needs from the answer to `query` and from the MIR of Cargo's build of the
    /// solution. Waits for both compilers.
    pub fn of(program: &Program, query: Option<InstanceQuery>, setup: &Setup) -> Result<Self> {
        let functions = query.map(InstanceQuery::answer).transpose()?.map(|it| it.functions);
        let instances = functions.map(|functions| {
            let sites = functions.iter().filter_map(|&it| program.index.nodes[it].site());
            let in_libraries = sites.filter(|it| it.krate != SOLUTION);
            hash(BTreeSet::from_iter(in_libraries.map(|it| (it.krate, it.range.start))))
        });
        let solution = &program.crates[SOLUTION];
        let file = setup.cargo.check()?.mir(&solution.package.id, &solution.root_file);
        let text =
            read_text(&file.ok_or_else(|| Error::new("Cargo wrote no MIR for the solution"))?)?;
        let types = mir::paths_naming(&text, &library_names(program), &stand_in_names(setup));
        Ok(CompiledNeeds { instances, types: hash(types) })
    }
}

/// Returns a hash of how the program uses the crates that the judge provides. That decides which
/// compiler makes the check, and which warnings there are.
pub fn provided_in_use(program: &Program, setup: &Setup) -> u64 {
    let provided = Provided::in_use(&program.crates, setup.judge.as_ref());
    hash((provided.is_empty(), provided.newer()))
}

/// Returns a hash for each of the solution's imports that may lead into a library.
fn imports(index: &Index, names: &LibraryNames) -> BTreeSet<u64> {
    let own = index.imports.iter().filter(|it| index.nodes[it.node].krate == SOLUTION);
    let into_libraries = own.filter(|import| match import.form {
        _ if import.path.segments.first().is_some_and(|it| it == "std") => false,
        Form::Glob => true,
        Form::Named { .. } => names.has_any(&import.path.segments),
    });
    let is_glob = |import: &Import| matches!(import.form, Form::Glob);
    into_libraries
        .map(|it| hash((&it.path.segments, is_glob(it), &index.nodes[it.node].condition)))
        .collect()
}

/// Returns the text of the solution's macro calls whose arguments matter in ways that no other need
/// shows.
fn macro_calls<'a>(program: &'a Program, criteria: &Criteria) -> BTreeSet<&'a str> {
    let (index, source) = (&program.index, &program.crates[SOLUTION].source);
    let mut calls = BTreeSet::new();
    // The arguments of a call decide which items in the body of a library's macro are kept.
    let own_nodes = index.nodes.iter().filter(|it| it.krate == SOLUTION);
    for node in own_nodes.filter(|it| matches!(it.kind, NodeKind::Call)) {
        let path = Vec::from_iter(node.name.trim_end_matches('!').split("::"));
        if criteria.names.has_any(&path) {
            calls.extend(node.site().and_then(|it| it.text(&program.crates)));
        }
    }
    // Whether a `cfg` in a library's macro is replaced by its value depends on which of the macro's
    // rules are called.
    let own_uses = index.uses.iter().filter(|it| index.nodes[it.node].krate == SOLUTION);
    let mut called = own_uses.flat_map(|it| match &it.what {
        Used::Macro(path, textual) => index.resolve_macro(it.scope, path, *textual).defs,
        _ => Vec::new(),
    });
    let calls_macro_with_flag = called.any(|def| {
        let site =
            def.node().and_then(|it| index.nodes[it].site()).filter(|it| it.krate != SOLUTION);
        site.and_then(|it| it.text(&program.crates)).is_some_and(|it| it.contains("cfg"))
    });
    walk(source.tokens(), &mut |cursor| {
        let Some(call) = cursor.call() else { return };
        // The code in `debug_assert!` is not in the MIR, yet it may be the only reason why the
        // search had to change its recipe.
        let is_hidden = criteria.has_remedy && call.name.starts_with("debug_assert");
        if is_hidden || calls_macro_with_flag && criteria.names.has_any(&[call.name]) {
            calls.insert(&source.as_str()[call.range()]);
        }
    });
    calls
}

/// Returns the names of the traits that the libraries implement.
fn implemented_traits(index: &Index) -> impl Iterator<Item = &str> {
    index.nodes.iter().filter(|it| it.krate != SOLUTION).filter_map(|node| match &node.kind {
        NodeKind::Impl(header) => Some(header.of_trait.as_ref()?.path.segments.last()?.as_str()),
        _ => None,
    })
}

/// Returns the names of the items that the judge's std lacks and the bundler has a stand-in for.
fn stand_in_names<'a>(setup: &Setup) -> FxHashSet<&'a str> {
    let rustc = setup.judge.as_ref().and_then(|judge| judge.rustc.as_ref());
    let lacking = rustc.into_iter().flat_map(|it| StandIn::lacking_in(&it.version));
    lacking.flat_map(|it| &it.names).copied().collect()
}

/// Returns the names with which the path of a library's item may start in rustc's MIR.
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
