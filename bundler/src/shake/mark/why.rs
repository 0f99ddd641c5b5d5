//! Explains why an item is in the bundle.

use super::graph::{Fact, State};
use super::Liveness;
use crate::base::error::{Error, Result};
use crate::names::index::{Index, NodeId, NodeKind};
use crate::project::crates::{Crates, Role, SOLUTION};

/// The chain of uses from the solution to each item that `path` names.
pub fn why(path: &str, index: &Index, liveness: &Liveness, crates: &Crates) -> Result<String> {
    let wanted: Vec<String> =
        path.trim_end_matches('!').split("::").map(|part| part.replace('-', "_")).collect();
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
        // Modules may be left out, since users know items by their re-exports.
        let segments = segments(index, node);
        let mut words = segments.iter().flat_map(|it| it.split(['<', '>', ' ']));
        wanted.last() == segments.last() && wanted.iter().all(|part| words.any(|word| word == part))
    };
    let items: Vec<NodeId> = index.nodes.indices().filter(is_item).filter(is_wanted).collect();
    if items.is_empty() {
        return match crates.iter().any(|krate| {
            krate.name == wanted[0] && matches!(krate.role, Role::Unnamed | Role::Provided)
        }) {
            true => {
                Ok(format!("`{path}` is not in the bundle: no code in it names `{}`", wanted[0]))
            }
            false => Err(Error::new(format!("no item is named `{path}`"))
                .help("give a path such as `Dsu::leader`")),
        };
    }
    let answers = items.into_iter().map(|item| {
        let name = segments(index, item).join("::");
        if !liveness.has(item) {
            return format!(
                "`{name}` is not in the bundle: nothing that the solution uses refers to it"
            );
        }
        let lines = chain(index, liveness, item)
            .into_iter()
            .rev()
            .map(|node| describe(index, crates, node));
        format!("`{name}` is kept by this chain:\n  {}", lines.collect::<Vec<_>>().join("\n  -> "))
    });
    Ok(answers.collect::<Vec<_>>().join("\n"))
}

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
    // A facet stands for its import or macro.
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
