//! Tokens whose grammar is not known: every word in them may be a path or a member.

use proc_macro2::{TokenStream, TokenTree};
use rustc_hash::FxHashSet;

use super::{Access, Builder, MacroId, Namespace, Path, Used};
use crate::names::std_names::Cue;
use crate::project::crates::CrateId;
use crate::syntax::macro_rules::crate_name;

#[derive(Default)]
struct Words {
    paths: Vec<Path>,
    /// The paths before a `!`.
    calls: Vec<Path>,
    literals: TokenStream,
    has_import: bool,
}

impl Builder<'_> {
    pub fn opaque(&mut self, tokens: TokenStream) {
        self.use_words(Words::of(tokens, self.cx.krate), Vec::new());
    }

    /// A call that could not be expanded: any rule of the macro may apply, to any of the arguments.
    pub fn opaque_call(&mut self, arguments: TokenStream, id: MacroId) {
        self.use_words(Words::of(arguments, self.cx.krate), vec![id]);
    }

    /// Keeps a macro and those that it calls whole, and nothing else that it names.
    pub fn inner_macros(&mut self, id: MacroId) {
        let (words, macros) = self.with_bodies(Words::default(), vec![id]);
        self.index.unexpanded.extend(macros.iter().map(|&id| (self.cx.node, id)));
        words.calls.into_iter().for_each(|path| self.add_use(Used::Macro(path, self.cx.textual)));
    }

    fn use_words(&mut self, words: Words, macros: Vec<MacroId>) {
        let (words, macros) = self.with_bodies(words, macros);
        // A macro or a `use` tree can join words that do not stand together.
        let has_holes = words.has_import || !macros.is_empty();
        self.index.unexpanded.extend(macros.iter().map(|&id| (self.cx.node, id)));
        self.add_use(Used::Cue(Cue::Unknown));
        self.captures(words.literals);
        self.add_use(Used::Member("write_fmt".into(), Access::Unknown));
        for path in words.paths {
            for word in &path.segments {
                self.add_use(Used::Member(word.clone(), Access::Unknown));
                if has_holes {
                    self.add_use(Used::Word(word.clone()));
                }
            }
            self.add_use(Used::Path(path.clone(), Namespace::Type));
            self.add_use(Used::Path(path.clone(), Namespace::Value));
            self.add_use(Used::Macro(path, self.cx.textual));
        }
    }

    /// Adds the words of `macros`, and of every macro that any of the words may call.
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

    /// `krate` is what `$crate` means.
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
