//! Works out each node's extent: the text to delete if the node is dead.

use quote::ToTokens;
use rustc_hash::FxHashMap;

use super::{Builder, Extent, NodeKind, Site};
use crate::project::crates::SOLUTION;
use crate::syntax::templates;

impl Builder<'_> {
    /// Returns the extent of an item. If a macro made the item, the result is provisional: it holds
    /// only the item's last token, and `find_templates` completes it after the walk.
    pub fn extent(&self, item: &impl ToTokens) -> Extent {
        let last = || self.index.layout.of_span(item.to_token_stream().into_iter().last()?.span());
        match self.written(item) {
            Some(site) => Extent::Written(site.range),
            None => last().map_or(Extent::Tied, Extent::Template),
        }
    }

    /// Returns where `node` is written, or `None` inside a macro expansion, where deleting the text
    /// could change what the macro matches.
    pub fn written(&self, node: &impl ToTokens) -> Option<Site> {
        self.cx.is_written().then(|| self.index.layout.of_node(node))?
    }

    /// Completes each provisional [`Extent::Template`], by finding the item in a macro's body that
    /// ends at the recorded token. The node becomes [`Extent::Tied`] if there is no such item, if
    /// the text is the solution's, or if the node is a `use` or an `extern crate`.
    pub fn find_templates(&mut self) {
        let mut by_crate = FxHashMap::default();
        for node in &mut self.index.nodes {
            let Extent::Template(Site { krate, range }) = node.extent.clone() else { continue };
            node.extent = Extent::Tied;
            if krate == SOLUTION {
                continue;
            }
            let tokens = self.crates[krate].source.tokens();
            let found =
                by_crate.entry(krate).or_insert_with(|| templates::find(tokens)).get(&range.end);
            if let Some(range) =
                found.filter(|_| !matches!(node.kind, NodeKind::UseTree | NodeKind::ExternCrate(_)))
            {
                node.extent = Extent::Template(Site { krate, range: range.clone() });
            }
        }
    }
}

impl From<Option<Site>> for Extent {
    fn from(site: Option<Site>) -> Extent {
        site.map_or(Extent::Tied, |site| Extent::Written(site.range))
    }
}
