//! Answers `--why`: explains why an item is in the bundle, or says that it is not.

use super::graph::{Fact, State};
use super::Liveness;
use crate::base::error::{Error, Result};
use crate::front::Program;
use crate::names::index::{Index, NodeId, NodeKind};
use crate::project::crates::{Crate, Crates, Role, SOLUTION};

/// Returns a text that shows, for each item that `path` names, the chain of uses that keeps it.
/// Fails if `path` names nothing.
///
/// `liveness` belongs to `shaken`, the program that the bundle was made from. That may be only a
/// part of `whole`, which is searched for the items that were removed earlier.
pub fn why(path: &str, whole: &Program, shaken: &Program, liveness: &Liveness) -> Result<String> {
    let wanted: Vec<String> =
        path.trim_end_matches('!').split("::").map(|part| part.replace('-', "_")).collect();
    let Program { index, crates, .. } = shaken;
    let items = items_named(&wanted, index);
    if items.is_empty() {
        let is_left_out = |krate: &Crate| {
            krate.name == wanted[0] && matches!(krate.role, Role::Unnamed | Role::Provided)
        };
        return if let Some(&item) = items_named(&wanted, &whole.index).first() {
            Ok(absence(&segments(&whole.index, item).join("::")))
        } else if crates.iter().any(is_left_out) {
            Ok(format!("`{path}` is not in the bundle: no code in it names `{}`", wanted[0]))
        } else {
            Err(Error::new(format!("no item is named `{path}`"))
                .help("give a path such as `Dsu::leader`"))
        };
    }
    let answers = items.into_iter().map(|item| {
        let name = segments(index, item).join("::");
        if !liveness.has(item) {
            return absence(&name);
        }
        let state = if liveness.cuts.stubs.contains(&item) {
            "never runs, and has lost its body. It is"
        } else {
            "is"
        };
        let lines = chain(index, liveness, item)
            .into_iter()
            .rev()
            .map(|node| describe(index, crates, node));
        format!(
            "`{name}` {state} kept by this chain:\n  {}",
            lines.collect::<Vec<_>>().join("\n  -> ")
        )
    });
    Ok(answers.collect::<Vec<_>>().join("\n"))
}

/// Returns the answer for an item that was removed.
fn absence(name: &str) -> String {
    format!("`{name}` is not in the bundle: nothing that the solution uses needs it")
}

/// Returns the items whose path ends in the last of `wanted`, and has all of `wanted` in order.
fn items_named(wanted: &[String], index: &Index) -> Vec<NodeId> {
    let is_item = |&node: &NodeId| {
        !matches!(
            index.nodes[node].kind,
            NodeKind::Facet
                | NodeKind::UseTree
                | NodeKind::Import(_)
                | NodeKind::ExternCrate(_)
                | NodeKind::Impl(_)
        )
    };
    let is_wanted = |&node: &NodeId| {
        // The user may leave out modules, since items are often known by their re-exports.
        let segments = segments(index, node);
        let mut words = segments.iter().flat_map(|it| it.split(['<', '>', ' ']));
        wanted.last() == segments.last() && wanted.iter().all(|part| words.any(|word| word == part))
    };
    index.nodes.indices().filter(is_item).filter(is_wanted).collect()
}

/// Returns `item`, the node that made it live, the node that made that live, and so on to a root.
fn chain(index: &Index, liveness: &Liveness, item: NodeId) -> Vec<NodeId> {
    let reason = |&fact: &Fact| {
        if let State::Because(before) = liveness.states[fact] {
            Some(before)
        } else {
            None
        }
    };
    let nodes = std::iter::successors(Some(item.into()), reason)
        .filter(|fact| fact.index() < index.nodes.len())
        .map(|fact| NodeId::new(fact.index()));
    // A facet has no name, so show its import or macro instead.
    let shown = nodes.map(|node| {
        index.nodes[node]
            .parent
            .filter(|_| matches!(index.nodes[node].kind, NodeKind::Facet))
            .unwrap_or(node)
    });
    let mut chain: Vec<NodeId> =
        shown.filter(|&node| !matches!(index.nodes[node].kind, NodeKind::UseTree)).collect();
    chain.dedup();
    chain
}

/// Formats one line of a chain: the node's path and where it is written.
fn describe(index: &Index, crates: &Crates, id: NodeId) -> String {
    let node = &index.nodes[id];
    let mut segments = segments(index, id);
    let name = match node.kind {
        NodeKind::Import(_) => {
            format!("use {} in {}", segments.pop().unwrap_or_default(), segments.join("::"))
        }
        NodeKind::Impl(_) => format!("impl {}", segments.join("::")),
        _ => segments.join("::"),
    };
    let place = index.layout.of_span(node.span).and_then(|site| site.place(crates));
    let note = if node.is_root && node.krate != SOLUTION {
        ", which acts without being named"
    } else {
        ""
    };
    place.map_or(name.clone(), |place| format!("{name}{note} ({place})"))
}

/// Returns the names from the crate down to `node`, without enclosing macro calls, `use` lists and
/// `extern` blocks.
fn segments(index: &Index, node: NodeId) -> Vec<String> {
    let is_named = |&it: &NodeId| {
        it == node
            || !matches!(
                index.nodes[it].kind,
                NodeKind::Call | NodeKind::UseTree | NodeKind::Foreign(_)
            )
    };
    let mut names: Vec<String> =
        index.ancestors(node).filter(is_named).map(|it| index.nodes[it].name.clone()).collect();
    names.reverse();
    names
}
