//! Finds the `macro_rules` calls that would break or change their meaning in a bundle if they
//! stayed as written. They are added to `Index::to_unfold`, and `front/expand/` then *unfolds*
//! each: it replaces the call by one step of its expansion.

use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};

use super::{Builder, Import, Namespace, Path, ScopeId, Site, SourceCall};
use crate::project::crates::SOLUTION;
use crate::syntax::macro_rules::crate_of;

/// A name that a macro's expansion bound, and that other crates cannot see.
pub struct MacroMadeName {
    pub scope: ScopeId,
    pub name: String,
    pub call: Rc<SourceCall>,
}

impl Builder<'_> {
    /// Requests unfolding if `import` is a `use name` that a macro made from a crate's name in its
    /// arguments. Linking must turn that name into a path, which `$name:ident` would not match.
    pub fn unfold_if_crate_is_imported(&mut self, import: &Import) {
        let Some(expansion) = self.cx.expansion.as_ref().filter(|_| import.is_of_one_name()) else {
            return;
        };
        let is_crate = self.crates[self.cx.krate].dependency(&import.path.segments[0]).is_some();
        let site = self.index.layout.of_span(import.path.span);
        if is_crate && site.is_some_and(|site| expansion.call.site.contains(&site)) {
            self.request_unfolding();
        }
    }

    /// Requests unfolding if a macro built `path` from a lone `crate` or `$crate` token. Linking
    /// turns a library's `crate` into a longer path, which a macro cannot pass on as one token.
    pub fn unfold_if_crate_is_passed(&mut self, path: &Path) {
        let [first, _, ..] = &path.segments[..] else { return };
        if self.cx.is_written() || first != "crate" && crate_of(first).is_none() {
            return;
        }
        let Some(Site { krate, range }) = self.index.layout.of_span(path.span) else { return };
        let after = self.crates[krate].source.as_str().get(range.end..);
        let is_rewritten = krate != SOLUTION || crate_of(first).is_some_and(|it| it != SOLUTION);
        if is_rewritten && after.is_some_and(|after| !after.trim_start().starts_with("::")) {
            self.request_unfolding();
        }
    }

    /// Asks for the call that made the current code to be unfolded. Does nothing outside a macro.
    pub fn request_unfolding(&mut self) {
        self.index
            .to_unfold
            .extend(self.cx.expansion.as_ref().map(|expansion| expansion.call.clone()));
    }

    /// Requests unfolding of each library call that makes a private name which shadows a name from
    /// a `pub use …::*`. In a bundle the importers are in the same crate, and there rustc passes
    /// the glob's name on to them before it expands the macro that shadows it.
    pub fn unfold_late_shadowing(&mut self) {
        for MacroMadeName { scope, name, call } in std::mem::take(&mut self.made_private) {
            if call.site.krate != SOLUTION
                && Namespace::ALL.iter().any(|&it| self.index.re_exports_by_glob(scope, &name, it))
            {
                self.index.to_unfold.push(call);
            }
        }
    }
}

/// Returns whether the tokens have the keyword `crate` without a `$` before it.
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
