//! Indexes tokens that cannot be parsed, such as the arguments of an unknown macro. To be safe,
//! every identifier in them counts as a use of any item, macro or member of that name.

use proc_macro2::{TokenStream, TokenTree};
use rustc_hash::FxHashSet;

use super::{Access, Builder, MacroId, Namespace, Path, Used};
use crate::names::std_names::Cue;
use crate::project::crates::CrateId;
use crate::syntax::macro_rules::crate_name;

/// What a scan of unparsed tokens has found.
#[derive(Default)]
struct Words {
    /// Every identifier, with those that `::` connects joined into paths.
    paths: Vec<Path>,
    /// The paths that are followed by `!`.
    calls: Vec<Path>,
    literals: TokenStream,
    /// Whether the keyword `use` appears.
    has_import: bool,
}

impl Builder<'_> {
    /// Records a use of everything that `tokens` may name.
    pub fn opaque(&mut self, tokens: TokenStream) {
        self.use_words(Words::of(tokens, self.cx.krate), Vec::new());
    }

    /// Records the uses of a call of macro `id` that could not be expanded. Any rule of the macro
    /// may apply, so every word in its body counts, as well as every word in the arguments.
    pub fn opaque_call(&mut self, arguments: TokenStream, id: MacroId) {
        self.use_words(Words::of(arguments, self.cx.krate), vec![id]);
    }

    /// Keeps the macro `id` and the macros that it may call, with their whole bodies. Other items
    /// that those bodies name are not kept.
    pub fn keep_macro_bodies(&mut self, id: MacroId) {
        let (words, macros) = self.with_bodies(Words::default(), vec![id]);
        self.index.unexpanded.extend(macros.iter().map(|&id| (self.cx.node, id)));
        words.calls.into_iter().for_each(|path| self.add_use(Used::Macro(path, self.cx.textual)));
    }

    /// Records every possible use of `words`, and of the words in the bodies of `macros`.
    fn use_words(&mut self, words: Words, macros: Vec<MacroId>) {
        let (words, macros) = self.with_bodies(words, macros);
        // A macro or a `use` tree can build a path from words that are not next to each other.
        let may_join_words = words.has_import || !macros.is_empty();
        self.index.unexpanded.extend(macros.iter().map(|&id| (self.cx.node, id)));
        self.add_use(Used::Cue(Cue::Unknown));
        self.use_format_strings(words.literals);
        self.add_use(Used::Member("write_fmt".into(), Access::Unknown));
        for path in words.paths {
            for word in &path.segments {
                self.add_use(Used::Member(word.clone(), Access::Unknown));
                if may_join_words {
                    self.add_use(Used::Word(word.clone()));
                }
            }
            self.add_use(Used::Path(path.clone(), Namespace::Type));
            self.add_use(Used::Path(path.clone(), Namespace::Value));
            self.add_use(Used::Macro(path, self.cx.textual));
        }
    }

    /// Adds to `words` the bodies of `macros`, and of every macro that any word may name,
    /// recursively. Returns the words and the set of all those macros.
    fn with_bodies(
        &self,
        mut words: Words,
        mut macros: Vec<MacroId>,
    ) -> (Words, FxHashSet<MacroId>) {
        let index = &self.index;
        let mut seen = FxHashSet::default();
        let mut done = 0;
        loop {
            for path in &words.paths[done..] {
                let defs = index.resolve_macro(self.cx.scope, path, self.cx.textual).defs;
                macros.extend(defs.iter().filter_map(|def| index.macro_of(def)));
            }
            done = words.paths.len();
            let Some(id) = macros.pop() else { return (words, seen) };
            if seen.insert(id) {
                words.add(index.macros[id].body.clone(), index.nodes[index.macros[id].node].krate);
            }
        }
    }
}

impl Words {
    fn of(tokens: TokenStream, krate: CrateId) -> Words {
        let mut words = Words::default();
        words.add(tokens, krate);
        words
    }

    /// Scans `tokens` and adds what it finds. `krate` is the crate that `$crate` means in them.
    fn add(&mut self, tokens: TokenStream, krate: CrateId) {
        let trees: Vec<TokenTree> = tokens.into_iter().collect();
        let sign = |at: Option<usize>| match trees.get(at?)? {
            TokenTree::Punct(sign) => Some(sign.as_char()),
            _ => None,
        };
        let mut path = Path::empty(None);
        for (at, tree) in trees.iter().enumerate() {
            match tree {
                TokenTree::Group(group) => self.add(group.stream(), krate),
                TokenTree::Literal(_) => self.literals.extend([tree.clone()]),
                TokenTree::Punct(_) => {}
                TokenTree::Ident(word) => {
                    let follows_colons =
                        [1, 2].iter().all(|back| sign(at.checked_sub(*back)) == Some(':'));
                    if path.segments.is_empty() && follows_colons {
                        path = Path::empty(Some(syn::Token![::](trees[at - 2].span())));
                    }
                    match sign(at.checked_sub(1)) {
                        Some('$') if word == "crate" => {
                            path.push(&proc_macro2::Ident::new(&crate_name(krate), word.span()))
                        }
                        _ => path.push(word),
                    }
                    self.has_import |= word == "use";
                    let has_colons =
                        sign(Some(at + 1)) == Some(':') && sign(Some(at + 2)) == Some(':');
                    let is_keyword = crate::syntax::tokens::is_keyword(&word.to_string());
                    if is_keyword
                        || !has_colons
                        || !matches!(trees.get(at + 3), Some(TokenTree::Ident(_)))
                    {
                        self.calls.extend((sign(Some(at + 1)) == Some('!')).then(|| path.clone()));
                        self.paths.push(std::mem::replace(&mut path, Path::empty(None)));
                    }
                }
            }
        }
    }
}
