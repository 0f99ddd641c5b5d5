//! Works out which text each node can be deleted from.

use quote::ToTokens;

use super::{Builder, Extent, Kind, Site};
use crate::base::error::Result;
use crate::project::crates::SOLUTION;
use crate::syntax::lexer::lex;
use crate::syntax::templates;

impl Builder<'_> {
    /// For an item that a macro made, the site is only its last token until `find_templates`.
    pub fn extent(&self, item: &impl ToTokens) -> Extent {
        let last = || self.index.layout.of_span(item.to_token_stream().into_iter().last()?.span());
        match self.written(item) {
            Some(site) => Extent::Written(site.range),
            None => last().map_or(Extent::Tied, Extent::Template),
        }
    }

    /// The text of `node`, if it can be deleted without changing what a macro sees.
    pub fn written(&self, node: &impl ToTokens) -> Option<Site> {
        self.cx.is_written().then(|| self.index.layout.of_node(node))?
    }

    pub fn find_templates(&mut self) -> Result<()> {
        let mut by_crate: Vec<Option<_>> = vec![None; self.crates.len()];
        for node in &mut self.index.nodes {
            let Extent::Template(Site { krate, range }) = node.extent.clone() else { continue };
            node.extent = Extent::Tied;
            let Some(text) = self.crates[krate].text.as_ref().filter(|_| krate != SOLUTION) else {
                continue;
            };
            if by_crate[krate].is_none() {
                by_crate[krate] = Some(templates::find(&lex(text)?));
            }
            let found = by_crate[krate].as_ref().and_then(|templates| templates.get(&range.end));
            if let Some(range) =
                found.filter(|_| !matches!(node.kind, Kind::UseTree | Kind::ExternCrate(_)))
            {
                node.extent = Extent::Template(Site { krate, range: range.clone() });
            }
        }
        Ok(())
    }
}

impl From<Option<Site>> for Extent {
    fn from(site: Option<Site>) -> Extent {
        site.map_or(Extent::Tied, |site| Extent::Written(site.range))
    }
}
