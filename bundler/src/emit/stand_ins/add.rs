//! Appends the chosen stand-ins to a bundle, and adds the imports and path changes through which
//! its code reaches them.

use std::collections::{BTreeMap, BTreeSet};

use super::{constants, is_call, repeat_n, Call, StandIn, StandIns};
use crate::base::error::Result;
use crate::emit::link::{soften_lints, SolutionParts};
use crate::emit::Linked;
use crate::syntax::cursor::{contains, cursors, walk, Cursor};
use crate::syntax::edits::Edits;
use crate::syntax::source::Source;
use crate::syntax::tokens::{list, range_of, Token, TokenKind};

/// The state of `add` while it edits one bundle.
struct Adder<'a> {
    stand_ins: &'a StandIns,
    /// The name of the module that holds the stand-ins.
    module: String,
    /// The stand-ins' names that appear in a macro's body. Any module may call that macro, so every
    /// module imports their traits.
    in_macros: BTreeSet<&'a str>,
    /// The prefix of a renamed method.
    prefix: String,
    /// Whether the bundle gets the faster `repeat_n`, whose return type cannot be named.
    has_unnamed_repeat_n: bool,
    /// The methods whose calls at compile time are rewritten to use `Const` (see `constants.rs`).
    for_constants: BTreeSet<&'a str>,
    /// Whether a call at compile time was found for any method in `for_constants`, so that the
    /// bundle needs the code of `Const`.
    has_call_in_constant: bool,
}

/// Returns `linked` with the stand-ins added.
pub fn add(linked: &Linked, stand_ins: &StandIns) -> Result<Linked> {
    let mut module = "stand_ins".to_owned();
    while linked.sources().any(|it| contains(it.tokens(), &|word| word.is(&module))) {
        module.push('_');
    }
    let (names, mut in_macros) = (stand_ins.names(), BTreeSet::new());
    for source in linked.sources() {
        walk(source.tokens(), &mut |cursor| {
            let body = cursor.definition().map_or(&[][..], |it| &it.arguments.inner);
            walk(body, &mut |word| in_macros.extend(names.get(word.text()).copied()));
        });
    }
    let mut for_constants = stand_ins.names_for_constants();
    // If the program has its own `const fn` of that name, its calls can be told from calls of std's
    // method only if those are renamed.
    for_constants
        .retain(|name| stand_ins.renamed.contains(name) || !constants::has_const_fn(linked, name));
    let mut adder = Adder {
        stand_ins,
        module,
        in_macros,
        prefix: stand_ins.prefix(linked),
        has_unnamed_repeat_n: repeat_n::may_be_unnamed(stand_ins, linked),
        for_constants,
        has_call_in_constant: false,
    };

    let (old, mut linked) = (&linked.solution, linked.clone());
    let mut of_solution = BTreeSet::new();
    let SolutionParts { before, after } = &mut linked.solution;
    for (half, fitted) in [(&old.before, before), (&old.after, after)] {
        let mut edits = Edits::default();
        // An older compiler warns about a method whose name a later std may take, and the
        // solution's `deny` must not make that an error.
        soften_lints(half.tokens(), &mut edits);
        of_solution.extend(adder.fit(half, &mut edits));
        *fitted = half.edited(&edits)?;
    }
    for library in &mut linked.libraries {
        let mut edits = Edits::default();
        let words = adder.fit(&library.body, &mut edits);
        edits.insert(library.body.text().len(), adder.import(&words));
        library.body = library.body.edited(&edits)?;
    }
    let import = adder.import(&of_solution);
    linked.stand_ins = Source::new(format!("{}\n{}", import.trim(), adder.module_text()?).into())?;
    Ok(linked)
}

impl Adder<'_> {
    /// Adds to `edits` all the changes to one source, except the import in its root module. Returns
    /// the words of that root module, from which the caller makes the import.
    fn fit<'s>(&mut self, source: &'s Source, edits: &mut Edits) -> BTreeSet<&'s str> {
        let mut words = BTreeSet::new();
        self.import_in_modules(source.tokens(), &mut words, edits);
        let renamed = self.renamed_calls(source);
        let is_for_stand_in = |word: Cursor| {
            renamed.contains(&word.token().start) || !self.stand_ins.renamed.contains(word.text())
        };
        let mut for_constants = BTreeSet::new();
        walk(source.tokens(), &mut |word| {
            if self.for_constants.contains(word.text()) && is_call(word) && is_for_stand_in(word) {
                for_constants.insert(word.token().start);
            }
        });
        let wrapped = constants::wrap_calls(source, &for_constants, &self.module);
        let has_call_in_constant = !wrapped.is_empty();
        edits.append(wrapped);
        // The program's own `mod std` hides the real one in the module or block that declares it.
        let mut own_modules = Vec::new();
        walk(source.tokens(), &mut |it| {
            own_modules.extend(it.module().map(|module| (module.name.text, range_of(it.tokens))));
        });
        let is_own = |word: Cursor| {
            let start = word.token().start;
            own_modules.iter().any(|(name, scope)| word.is(name) && scope.contains(&start))
        };
        walk(source.tokens(), &mut |word| {
            if matches!(word.text(), "std" | "core") && (word.follows("::") || !is_own(word)) {
                self.redirect_path(word, edits);
            }
            if is_for_stand_in(word) {
                self.redirect_trait(word, edits);
            }
        });
        renamed.iter().for_each(|&start| edits.insert(start, self.prefix.as_str()));
        self.has_call_in_constant |= has_call_in_constant;
        words
    }

    /// Adds the words of one module to `words`, and inserts an import into each module nested in
    /// it.
    fn import_in_modules<'s>(
        &self,
        tokens: &[Token<'s>],
        words: &mut BTreeSet<&'s str>,
        edits: &mut Edits,
    ) {
        for cursor in cursors(tokens) {
            let token = cursor.token();
            if token.kind == TokenKind::Braces && cursor.is_module_body() {
                let mut own = BTreeSet::new();
                self.import_in_modules(&token.inner, &mut own, edits);
                edits.insert(token.end() - 1, self.import(&own));
            } else if token.is_group() {
                self.import_in_modules(&token.inner, words, edits);
            } else {
                words.insert(token.text);
            }
        }
    }

    /// Returns the `use` of the extension traits that a module with these words may need, or an
    /// empty string if it needs none.
    fn import(&self, words: &BTreeSet<&str>) -> String {
        let is_needed = |name: &&str| words.contains(name) || self.in_macros.contains(name);
        let needed = self.stand_ins.chosen.iter().filter(|it| it.names.iter().any(is_needed));
        let traits: Vec<_> =
            needed.flat_map(|it| it.traits()).map(|it| format!("{it} as _")).collect();
        let traits = match &traits[..] {
            [] => return String::new(),
            [only] => only.clone(),
            _ => format!("{{{}}}", traits.join(", ")),
        };
        format!(" #[allow(unused_imports)] use crate::{}::{traits}; ", self.module)
    }

    /// If the path that starts at `word`, which is `std` or `core`, may lead to a missing item,
    /// makes it start at `stand_ins::std` instead. A path that stops short of the item counts too,
    /// because another crate may complete it through a `pub use` or a macro.
    fn redirect_path(&self, word: Cursor, edits: &mut Edits) {
        let is_root = !word.follows("::") || !word.previous().follows_path();
        let is_renamed = word.precedes("as") && word.path_start().follows("use");
        let may_lead = |it: &&StandIn| {
            is_renamed
                || word.precedes("::") && leads_to(word.next().next(), &[&[it.owner], &it.items()])
        };
        let mut with_items = self.stand_ins.chosen.iter().filter(|it| !it.items().is_empty());
        if is_root && with_items.any(may_lead) {
            let start = word.path_start().token().start;
            edits.replace(start..word.token().end(), format!("crate::{}::std", self.module));
        }
    }

    /// Returns the offset of the method's name in each call that must be renamed.
    fn renamed_calls(&self, source: &Source) -> BTreeSet<usize> {
        let hidden = &self.stand_ins.renamed_calls;
        let words = Call::all(source, &hidden.iter().map(|it| &*it.name).collect()).into_iter();
        words.filter(|(_, call)| hidden.contains(call)).map(|(it, _)| it.token().start).collect()
    }

    /// If `word` is the method in a path such as `Iterator::is_sorted`, replaces std's trait by the
    /// stand-in's. Such a path looks for the method only in the trait that it names.
    fn redirect_trait(&self, word: Cursor, edits: &mut Edits) {
        let (chosen, name) = (&self.stand_ins.chosen, word.text());
        let owner = word.previous().previous();
        let is_its_trait =
            |it: &&&StandIn| it.is_of_a_trait() && owner.is(it.owner) && it.names.contains(&name);
        if let Some(stand_in) = chosen.iter().find(is_its_trait).filter(|_| word.follows("::")) {
            let path = stand_in.traits().map(|it| format!("crate::{}::{it}", self.module));
            edits.replace(
                owner.path_start().token().start..owner.token().end(),
                String::from_iter(path),
            );
        }
    }

    /// Returns the text of the module that holds the stand-ins.
    fn module_text(&self) -> Result<String> {
        let StandIns { chosen, renamed, .. } = self.stand_ins;
        let is_replaced = |it: &StandIn| self.has_unnamed_repeat_n && repeat_n::is_exact(it);
        let all = chosen.iter().map(|&it| match is_replaced(it) {
            true => StandIn::unnamed_repeat_n(),
            false => it,
        });
        let all = all.chain(self.has_call_in_constant.then(StandIn::for_constants));
        let code = Vec::from_iter(all.map(|it| it.code)).join("\n\n");
        let (code, mut edits) = (Source::new(code.into())?, Edits::default());
        walk(code.tokens(), &mut |word| {
            let is_method = word.follows("fn") || is_call(word);
            if is_method && renamed.contains(word.text()) {
                edits.insert(word.token().start, self.prefix.as_str());
            }
        });
        let mut modules = BTreeMap::<&str, Vec<&str>>::new();
        for stand_in in chosen.iter().filter(|it| !it.items().is_empty()) {
            let items = match is_replaced(stand_in) {
                true => vec!["unnamed_repeat_n as repeat_n"],
                false => stand_in.items(),
            };
            modules.entry(stand_in.owner).or_default().extend(items);
        }
        let copy = |(module, names): (&&str, &Vec<&str>)| {
            let names = names.join(", ");
            format!("    pub mod {module} {{ pub use ::std::{module}::*; pub use super::super::{{{names}}}; }}\n")
        };
        let copy = match String::from_iter(modules.iter().map(copy)) {
            none if none.is_empty() => none,
            modules => format!("\npub mod std {{\n    pub use ::std::*;\n{modules}}}\n"),
        };
        Ok(format!(
            "// These stand in for what the judge's std lacks.\n#[allow(warnings)]\nmod {} {{\n{}\n{copy}}}\n",
            self.module,
            edits.apply_to_str(code.as_str())?
        ))
    }
}

/// Returns whether the path or `use` tree at `tree` may lead to an item. `steps` lists the possible
/// names for each segment of the item's path. A glob, or a path that ends early, counts as a match.
fn leads_to(tree: Cursor, steps: &[&[&str]]) -> bool {
    let Some((names, later)) = steps.split_first() else { return true };
    if let Some(group) = tree.of_kind(TokenKind::Braces) {
        return list(&group.inner).any(|branch| leads_to(Cursor::first(branch), steps));
    }
    let goes_on = || !tree.precedes("::") || leads_to(tree.next().next(), later);
    tree.is("*") || tree.is("self") || names.contains(&tree.text()) && goes_on()
}
