//! Finds the `macro_rules` calls that would mean something else if they stayed as written.

use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};

use super::{Builder, Import, Namespace, Path, ScopeId, Site, SourceCall};
use crate::project::crates::SOLUTION;
use crate::syntax::macro_rules::crate_of;

/// A name that a macro bound, and that other crates cannot see.
pub struct MadeName {
    pub scope: ScopeId,
    pub name: String,
    pub call: Rc<SourceCall>,
}

impl Builder<'_> {
    /// A crate's name has to become a path there, which a macro's `$name:ident` would not take.
    pub fn check_crate_import(&mut self, import: &Import) {
        let Some(expansion) = self.cx.expansion.as_ref().filter(|_| import.is_of_one_name()) else {
            return;
        };
        let is_crate = self.crates[self.cx.krate].dependency(&import.path.segments[0]).is_some();
        let site = self.index.layout.of_span(import.path.span);
        if is_crate && site.is_some_and(|site| expansion.call.site.contains(&site)) {
            self.needs_unfolding();
        }
    }

    /// `link` turns a library's `crate` into a path, which a macro cannot pass on as one token.
    pub fn check_root(&mut self, path: &Path) {
        let [first, _, ..] = &path.segments[..] else { return };
        if self.cx.is_written() || first != "crate" && crate_of(first).is_none() {
            return;
        }
        let Some(Site { krate, range }) = self.index.layout.of_span(path.span) else { return };
        let after = self.crates[krate].source.as_str().get(range.end..);
        let is_rewritten = krate != SOLUTION || crate_of(first).is_some_and(|it| it != SOLUTION);
        if is_rewritten && after.is_some_and(|after| !after.trim_start().starts_with("::")) {
            self.needs_unfolding();
        }
    }

    /// Asks for the call that made the current code to be written out.
    pub fn needs_unfolding(&mut self) {
        self.index
            .to_unfold
            .extend(self.cx.expansion.as_ref().map(|expansion| expansion.call.clone()));
    }

    /// Within one crate, rustc passes a glob's name on to importers before a macro gets to hide it.
    pub fn find_late_hiders(&mut self) {
        for MadeName { scope, name, call } in std::mem::take(&mut self.made_private) {
            if call.site.krate != SOLUTION
                && Namespace::ALL.iter().any(|&it| self.index.re_exports_by_glob(scope, &name, it))
            {
                self.index.to_unfold.push(call);
            }
        }
    }
}

pub fn has_bare_crate(body: TokenStream) -> bool {
    let mut follows_dollar = false;
    body.into_iter().any(|tree| {
        let is_bare = match &tree {
            TokenTree::Group(group) => has_bare_crate(group.stream()),
            TokenTree::Ident(word) => word == "crate" && !follows_dollar,
            _ => false,
        };
        follows_dollar = matches!(&tree, TokenTree::Punct(sign) if sign.as_char() == '$');
        is_bare
    })
}
