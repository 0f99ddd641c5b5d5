//! Tells which items and members each item may refer to, as far as names can show.
//!
//! `shake/mark/` only finds what is live in the whole program. Shaking by types also needs to
//! follow the uses of one particular function, to see what it may call.

use index_vec::{index_vec, IndexVec};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::names::index::{
    Access, Def, Extern, Impl, Index, Member, NamedType, Namespace, NodeId, NodeKind, Part, Shape,
    Use, Used,
};
use crate::names::resolve::MemberPath;
use crate::names::std_names::{self, Cue};
use crate::project::crates::{CrateId, PerCrate};

/// Lookup tables over an index, for following uses from item to item.
pub struct Uses<'a> {
    pub index: &'a Index,
    /// The uses in each node's code. The uses in a `where` bound are listed under the bound's impl.
    pub of: IndexVec<NodeId, Vec<&'a Use>>,
    /// The members of each impl and trait.
    pub members: FxHashMap<NodeId, Vec<NodeId>>,
    /// For each name or operator, the members that it may call.
    called_by: FxHashMap<Cue<'a>, Vec<NodeId>>,
    /// For each impl whose self type names exactly one type, the bundled items that it may mean.
    own_types: FxHashMap<NodeId, Vec<NodeId>>,
    /// For each crate, the crate itself and all its direct and indirect dependencies.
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
            let operator =
                uses.trait_of(member.of).and_then(|it| std_names::operator_of(last_name(it)));
            let by_operator =
                operator.into_iter().flat_map(|operator| [Cue::Operator(operator), Cue::Unknown]);
            for cue in by_operator.chain([Cue::Word(&node.name)]) {
                uses.called_by.entry(cue).or_default().push(id);
            }
        }
        uses
    }

    /// Returns the header of `node`, if it is an impl.
    pub fn header(&self, node: NodeId) -> Option<&'a Impl> {
        match &self.index.nodes[node].kind {
            NodeKind::Impl(header) => Some(header),
            _ => None,
        }
    }

    /// Returns the trait that `node` implements, if it is a trait impl.
    pub fn trait_of(&self, node: NodeId) -> Option<&'a NamedType> {
        self.header(node)?.of_trait.as_ref()
    }

    /// Returns the bundled traits that `node` may implement. There are none for a trait of std.
    pub fn bundled_traits(&self, node: NodeId) -> Vec<NodeId> {
        self.trait_of(node).map(|it| self.meanings(it)).unwrap_or_default()
    }

    pub fn is_alias(&self, node: NodeId) -> bool {
        matches!(self.index.nodes[node].kind, NodeKind::Alias(_))
    }

    /// Returns the impl or trait that contains `node`, if it is a member.
    pub fn owner(&self, node: NodeId) -> Option<NodeId> {
        match &self.index.nodes[node].kind {
            NodeKind::Member(member) => Some(member.of),
            _ => None,
        }
    }

    pub fn members_of(&self, node: NodeId) -> &[NodeId] {
        self.members.get(&node).map_or(&[], Vec::as_slice)
    }

    /// Returns whether `other` is in the same crate as `node`, or in a dependency of that crate.
    pub fn sees(&self, node: NodeId, other: NodeId) -> bool {
        self.seen_from[self.index.nodes[node].krate].contains(&self.index.nodes[other].krate)
    }

    /// Returns all members that have the same name as `member`, including itself.
    pub fn same_named(&self, member: NodeId) -> &[NodeId] {
        self.called_by.get(&Cue::Word(&self.index.nodes[member].name)).map_or(&[], Vec::as_slice)
    }

    /// Returns the bundled items that a type or trait in a header may resolve to.
    pub fn meanings(&self, named: &NamedType) -> Vec<NodeId> {
        let defs = self.index.resolve(named.scope, &named.path, Namespace::Type).defs;
        defs.iter().filter_map(Def::node).collect()
    }

    /// Returns the items and members that a use may refer to. Macros are not included.
    pub fn targets(&self, it: &Use) -> Vec<NodeId> {
        let resolution = match &it.what {
            Used::Path(path, namespace) => self.index.resolve(it.scope, path, *namespace),
            Used::Pattern(path) => self.index.resolve(it.scope, path, Namespace::Value),
            Used::Member(name, access) => {
                return self
                    .called(it, Cue::Word(name))
                    .filter(|&member| self.fits_access(member, *access))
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

    /// Returns the nodes that the path of a use passes through: modules, types, and the facets of
    /// imports and macros.
    pub fn route(&self, it: &Use) -> Vec<NodeId> {
        match &it.what {
            Used::Path(path, namespace) => self.index.resolve(it.scope, path, *namespace).route,
            Used::Macro(path, textual) => self.index.resolve_macro(it.scope, path, *textual).route,
            _ => Vec::new(),
        }
    }

    /// Returns the members that the use `it` may call through this name or operator.
    fn called<'s>(&'s self, it: &'s Use, cue: Cue<'s>) -> impl Iterator<Item = NodeId> + 's {
        // Code can call into a crate that it does not depend on only if it is generic, and only
        // through a trait that it can see.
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

    /// Returns whether code that accesses a member in this way can mean `member`.
    fn fits_access(&self, member: NodeId, access: Access) -> bool {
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

    /// Returns whether `Type::name` may mean `member`. `types` has the bundled items that `Type`
    /// may mean, and is empty if `Type` is from std.
    fn may_be_of(&self, member: NodeId, types: &[NodeId]) -> bool {
        let is_plain = |types: &[NodeId]| {
            types
                .iter()
                .all(|&it| matches!(self.index.nodes[it].kind, NodeKind::Type | NodeKind::Enum(_)))
        };
        match self.owner(member).and_then(|it| self.own_type(it)) {
            // `types` must not be empty here: a path such as `Add::add` goes through a trait of
            // std, and can reach a member of any type.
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

    /// Returns whether the member's impl may be for a type of std, directly or through an alias.
    fn is_for_std(&self, member: NodeId) -> bool {
        let own = self.owner(member).and_then(|it| self.own_type(it)).unwrap_or_default();
        own.iter().all(|&it| self.is_alias(it))
    }

    /// Returns the bundled items that the self type of the impl `node` may mean. Returns `None` if
    /// the self type does not name exactly one type, as with `T` or `(A, B)`.
    pub fn own_type(&self, node: NodeId) -> Option<&[NodeId]> {
        self.own_types.get(&node).map(Vec::as_slice)
    }

    /// Adds the items in `queue` to `found`, with all that they name outside function bodies,
    /// recursively.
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

/// Returns `krate` and all its direct and indirect dependencies.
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

/// Returns the last segment of the path, such as `Add` for `std::ops::Add`.
pub fn last_name(named: &NamedType) -> &str {
    named.path.segments.last().map_or("", String::as_str)
}

/// Returns all types in an impl's header: those in the self type and in the trait's arguments, and
/// their own type arguments at any depth.
pub fn types_in(header: &Impl) -> Vec<&NamedType> {
    let of_trait = header.of_trait.iter().flat_map(|it| &it.arguments);
    let mut types: Vec<&NamedType> = header.self_type.iter().chain(of_trait).collect();
    let mut done = 0;
    while let Some(&named) = types.get(done) {
        types.extend(&named.arguments);
        done += 1;
    }
    types
}
