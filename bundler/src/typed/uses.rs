//! What each item refers to, as far as names can tell.

use index_vec::{index_vec, IndexVec};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::names::index::{
    Access, Def, Extern, Impl, Index, Member, Named, Namespace, NodeId, NodeKind, Part, Shape, Use,
    Used,
};
use crate::names::resolve::MemberPath;
use crate::names::std_names::{self, Cue};
use crate::project::crates::{CrateId, PerCrate};

pub struct Uses<'a> {
    pub index: &'a Index,
    pub of: IndexVec<NodeId, Vec<&'a Use>>,
    /// The members of each impl and trait.
    pub members: FxHashMap<NodeId, Vec<NodeId>>,
    /// The members that a name or an operator may call.
    called_by: FxHashMap<Cue<'a>, Vec<NodeId>>,
    own_types: FxHashMap<NodeId, Vec<NodeId>>,
    seen_from: PerCrate<Vec<CrateId>>,
}

impl<'a> Uses<'a> {
    pub fn new(index: &'a Index) -> Self {
        let of = index_vec![Vec::new(); index.nodes.len()];
        let seen_from = index.crates.indices().map(|it| with_dependencies(index, it)).collect();
        let mut uses = Uses {
            index,
            of,
            members: FxHashMap::default(),
            called_by: FxHashMap::default(),
            own_types: FxHashMap::default(),
            seen_from,
        };
        for it in &index.uses {
            let node = &index.nodes[it.node];
            let is_in_bound = matches!(node.kind, NodeKind::Bound(_));
            uses.of[if is_in_bound { node.parent.unwrap_or(it.node) } else { it.node }].push(it);
        }
        for (id, node) in index.nodes.iter_enumerated() {
            if let Some([named]) = uses.header(id).map(|it| &it.self_type[..]) {
                uses.own_types.insert(id, uses.meanings(named));
            }
            let NodeKind::Member(member) = &node.kind else { continue };
            uses.members.entry(member.of).or_default().push(id);
            let sign = uses.trait_of(member.of).and_then(|it| std_names::sign(last_name(it)));
            let by_sign = sign.into_iter().flat_map(|sign| [Cue::Sign(sign), Cue::Unknown]);
            for cue in by_sign.chain([Cue::Word(&node.name)]) {
                uses.called_by.entry(cue).or_default().push(id);
            }
        }
        uses
    }

    pub fn header(&self, node: NodeId) -> Option<&'a Impl> {
        match &self.index.nodes[node].kind {
            NodeKind::Impl(header) => Some(header),
            _ => None,
        }
    }

    /// The trait that this node is an impl of.
    pub fn trait_of(&self, node: NodeId) -> Option<&'a Named> {
        self.header(node)?.of_trait.as_ref()
    }

    /// The bundled traits that this node may be an impl of.
    pub fn bundled_traits(&self, node: NodeId) -> Vec<NodeId> {
        self.trait_of(node).map(|it| self.meanings(it)).unwrap_or_default()
    }

    pub fn is_alias(&self, node: NodeId) -> bool {
        matches!(self.index.nodes[node].kind, NodeKind::Alias(_))
    }

    /// The impl or trait that this node is a member of.
    pub fn owner(&self, node: NodeId) -> Option<NodeId> {
        match &self.index.nodes[node].kind {
            NodeKind::Member(member) => Some(member.of),
            _ => None,
        }
    }

    pub fn members_of(&self, node: NodeId) -> &[NodeId] {
        self.members.get(&node).map_or(&[], Vec::as_slice)
    }

    /// Whether `other` is in the crate of `node`, or in one that that depends on.
    pub fn sees(&self, node: NodeId, other: NodeId) -> bool {
        self.seen_from[self.index.nodes[node].krate].contains(&self.index.nodes[other].krate)
    }

    /// The members that have this one's name.
    pub fn namesakes(&self, member: NodeId) -> &[NodeId] {
        self.called_by.get(&Cue::Word(&self.index.nodes[member].name)).map_or(&[], Vec::as_slice)
    }

    /// The bundled items that a name in a header may mean.
    pub fn meanings(&self, named: &Named) -> Vec<NodeId> {
        let defs = self.index.resolve(named.scope, &named.path, Namespace::Type).defs;
        defs.iter().filter_map(Def::node).collect()
    }

    /// The items and members that a use may mean.
    pub fn targets(&self, it: &Use) -> Vec<NodeId> {
        let resolution = match &it.what {
            Used::Path(path, namespace) => self.index.resolve(it.scope, path, *namespace),
            Used::Pattern(path) => self.index.resolve(it.scope, path, Namespace::Value),
            Used::Member(name, access) => {
                return self
                    .called(it, Cue::Word(name))
                    .filter(|&member| self.suits(member, *access))
                    .collect()
            }
            Used::Word(name) => return self.called(it, Cue::Word(name)).collect(),
            Used::Cue(cue) => return self.called(it, *cue).collect(),
            Used::Macro(..) | Used::Statement(_) => return Vec::new(),
        };
        let mut targets: Vec<NodeId> = resolution.defs.iter().filter_map(Def::node).collect();
        for MemberPath { owner, name } in &resolution.members {
            let types: Option<Vec<NodeId>> =
                owner.as_ref().map(|owner| Vec::from_iter(owner.node()));
            targets.extend(
                self.called(it, Cue::Word(name))
                    .filter(|&member| types.as_ref().is_none_or(|it| self.may_be_of(member, it))),
            );
            targets.extend(types.into_iter().flatten());
        }
        targets
    }

    /// The imports that a use passes through, or the macros that it may call.
    pub fn route(&self, it: &Use) -> Vec<NodeId> {
        match &it.what {
            Used::Path(path, namespace) => self.index.resolve(it.scope, path, *namespace).route,
            Used::Macro(path, textual) => self.index.resolve_macro(it.scope, path, *textual).route,
            _ => Vec::new(),
        }
    }

    fn called<'s>(&'s self, it: &'s Use, cue: Cue<'s>) -> impl Iterator<Item = NodeId> + 's {
        // Only generic code can call into a crate that depends on its own, through a trait that it knows.
        let is_generic = self.index.signatures.get(&it.node).is_some_and(|it| it.is_generic);
        let is_of_trait = move |member| {
            let of_trait = self.owner(member).and_then(|it| self.trait_of(it));
            of_trait.is_some_and(|named| {
                self.meanings(named).iter().all(|&known| self.sees(it.node, known))
            })
        };
        let members = self.called_by.get(&cue).into_iter().flatten().copied();
        members
            .filter(move |&member| self.sees(it.node, member) || is_generic && is_of_trait(member))
    }

    fn suits(&self, member: NodeId, access: Access) -> bool {
        let NodeKind::Member(Member { of, shape }) = self.index.nodes[member].kind else {
            return false;
        };
        match (access, shape) {
            (Access::Method(count), Shape::Method(its)) => its.is_none_or(|its| its == count),
            (Access::Method(_), _) => false,
            (Access::OnSelf(around), _) => {
                self.own_type(around).is_none_or(|it| self.may_be_of(member, it))
            }
            (Access::OnParameter, _) => self.header(of).is_none_or(|it| it.of_trait.is_some()),
            (Access::Unknown, _) => true,
        }
    }

    /// Whether `Type::name` may be this member. `types` are what `Type` means; none if it is std's.
    fn may_be_of(&self, member: NodeId, types: &[NodeId]) -> bool {
        let is_plain = |types: &[NodeId]| {
            types
                .iter()
                .all(|&it| matches!(self.index.nodes[it].kind, NodeKind::Type | NodeKind::Enum(_)))
        };
        match self.owner(member).and_then(|it| self.own_type(it)) {
            // With no bundled type, `Add::add` may be a path through one of std's traits.
            Some(own) if is_plain(own) && is_plain(types) && !types.is_empty() => {
                own.iter().any(|it| types.contains(it))
            }
            Some(_) if types.is_empty() => {
                self.owner(member).is_some_and(|it| {
                    self.trait_of(it).is_some_and(|it| self.meanings(it).is_empty())
                }) || self.is_for_std(member)
            }
            _ => true,
        }
    }

    fn is_for_std(&self, member: NodeId) -> bool {
        let own = self.owner(member).and_then(|it| self.own_type(it)).unwrap_or_default();
        own.iter().all(|&it| self.is_alias(it))
    }

    /// What the type of an impl means. `None` if it may be any type, or is not named alone.
    pub fn own_type(&self, node: NodeId) -> Option<&[NodeId]> {
        self.own_types.get(&node).map(Vec::as_slice)
    }

    /// Adds these items, and all that their headers name, and so on.
    pub fn add_with_headers(&self, mut queue: Vec<NodeId>, found: &mut FxHashSet<NodeId>) {
        while let Some(node) = queue.pop() {
            if found.insert(node) {
                queue.extend(
                    self.of[node]
                        .iter()
                        .filter(|it| it.part == Part::Header)
                        .flat_map(|it| self.targets(it)),
                );
            }
        }
    }
}

fn with_dependencies(index: &Index, krate: CrateId) -> Vec<CrateId> {
    let (mut found, mut queue) = (Vec::new(), vec![krate]);
    while let Some(next) = queue.pop() {
        if !found.contains(&next) {
            found.push(next);
            queue.extend(index.crates[next].externs.values().filter_map(|it| match it {
                Extern::Crate(other) => Some(*other),
                Extern::Sysroot(_) => None,
            }));
        }
    }
    found
}

pub fn last_name(named: &Named) -> &str {
    named.path.segments.last().map_or("", String::as_str)
}

/// The types in a header, each with those in its arguments.
pub fn types_in(header: &Impl) -> Vec<&Named> {
    let of_trait = header.of_trait.iter().flat_map(|it| &it.arguments);
    let mut types: Vec<&Named> = header.self_type.iter().chain(of_trait).collect();
    let mut done = 0;
    while let Some(&named) = types.get(done) {
        types.extend(&named.arguments);
        done += 1;
    }
    types
}
