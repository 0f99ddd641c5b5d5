//! Recognises common syntax in token lists: macro calls and definitions, attributes, items and
//! paths.
//!
//! Most functions here are methods of `Cursor`, and "here" means the token that the cursor is at.

use std::ops::Range;

use super::cursor::{contains, cursors, walk, Cursor};
use super::tokens::{angle_change, is_keyword, Token, TokenKind};

/// A macro call `path::name!(…)`, or a definition `macro_rules! name {…}`.
pub struct Call<'t, 'a> {
    pub start: usize,
    pub name: &'a str,
    /// The group that holds a call's arguments or a definition's rules.
    pub arguments: &'t Token<'a>,
}

/// A capture `$name:specifier` in a macro's matcher.
pub struct Capture<'t, 'a> {
    pub start: usize,
    pub name: &'a str,
    pub specifier: &'t Token<'a>,
}

/// A module declaration: `mod name;` or `mod name {…}`.
pub struct Module<'t, 'a> {
    /// The declaration's first token after its attributes: `pub` or `mod`.
    pub head: Cursor<'t, 'a>,
    pub name: &'t Token<'a>,
    /// The module's braces, or the semicolon if its code is in another file.
    pub body: &'t Token<'a>,
}

/// An attribute: `#[…]` or `#![…]`.
pub struct Attribute<'t, 'a> {
    pub range: Range<usize>,
    pub is_inner: bool,
    /// The tokens between the square brackets.
    pub meta: &'t [Token<'a>],
}

impl<'t, 'a> Call<'t, 'a> {
    /// Returns the right-hand side of each rule of a definition.
    pub fn transcribers(&self) -> impl Iterator<Item = &'t Token<'a>> {
        cursors(&self.arguments.inner).filter(|cursor| cursor.follows("=>")).map(Cursor::token)
    }

    /// Returns the left-hand side of each rule of a definition.
    pub fn matchers(&self) -> impl Iterator<Item = &'t Token<'a>> {
        cursors(&self.arguments.inner).filter(|cursor| cursor.precedes("=>")).map(Cursor::token)
    }

    /// Returns every fragment specifier in a definition's matchers, such as the `expr` of
    /// `$e:expr`.
    pub fn specifiers(&self) -> Vec<&'t Token<'a>> {
        let mut found = Vec::new();
        for matcher in self.matchers() {
            walk(&matcher.inner, &mut |it| found.extend(it.capture().map(|it| it.specifier)));
        }
        found
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.arguments.end()
    }
}

impl<'a> Attribute<'_, 'a> {
    pub fn name(&self) -> &'a str {
        self.meta.first().map_or("", |token| token.text)
    }
}

/// Methods that recognise macro calls and definitions.
impl<'t, 'a> Cursor<'t, 'a> {
    /// Returns the macro call whose name is here.
    pub fn call(self) -> Option<Call<'t, 'a>> {
        let (name, bang) = (self.of_kind(TokenKind::Ident)?, self.next());
        let arguments = bang.next().get()?;
        if !bang.is("!") || !arguments.is_group() || is_keyword(name.text) {
            return None;
        }
        let first = self.path_start();
        let first = if first.follows("$") { first.previous() } else { first };
        Some(Call { start: first.token().start, name: name.name(), arguments })
    }

    /// Returns the macro definition whose `macro_rules` keyword is here.
    pub fn definition(self) -> Option<Call<'t, 'a>> {
        if !self.is("macro_rules") || !self.precedes("!") {
            return None;
        }
        let bang = self.next();
        // Inside another macro, the name may be a variable.
        let name = if bang.precedes("$") { bang.next().next() } else { bang.next() };
        let arguments = name.next().get().filter(|token| token.is_group())?;
        Some(Call { start: self.token().start, name: name.token().name(), arguments })
    }

    /// Moves from the arguments of a macro call back to its name.
    pub fn name_of_call(self) -> Self {
        let bang = self.previous();
        bang.previous()
    }

    /// Returns the macro call whose arguments are the group here.
    pub fn call_of_group(self) -> Option<Call<'t, 'a>> {
        self.name_of_call().call()
    }

    /// If the group here holds a definition's rules, returns a cursor at its `macro_rules` keyword.
    pub fn definition_of_group(self) -> Option<Self> {
        let name = self.previous();
        let bang = if name.follows("$") { name.previous().previous() } else { name.previous() };
        let definition = bang.previous().definition()?;
        (definition.arguments.start == self.token().start).then_some(bang.previous())
    }

    /// Returns the lists of tokens in the group here that may be code. For a macro definition these
    /// are the right-hand sides of its rules, and for any other group its whole contents.
    pub fn code_inside(self) -> Vec<&'t [Token<'a>]> {
        if !self.token().is_group() {
            return Vec::new();
        }
        match self.definition_of_group().and_then(Cursor::definition) {
            Some(definition) => definition.transcribers().map(|it| &it.inner[..]).collect(),
            None => vec![&self.token().inner[..]],
        }
    }

    /// Returns whether the group here is a macro's arguments or rules, where the exact tokens
    /// matter.
    pub fn is_macro_group(self) -> bool {
        self.call_of_group().is_some() || self.definition_of_group().is_some()
    }

    /// Returns whether the group here is the arguments of `stringify!`.
    pub fn is_stringified(self) -> bool {
        self.follows("!") && self.name_of_call().is("stringify")
    }

    /// Returns whether the macro definition here has `#[macro_export]`.
    pub fn is_exported(self) -> bool {
        let is_export = |cursor: Cursor| cursor.is("macro_export");
        self.attributes_before().iter().any(|attribute| contains(attribute.meta, &is_export))
    }

    /// Returns the capture whose `$` is here.
    pub fn capture(self) -> Option<Capture<'t, 'a>> {
        let name = self.next();
        if !self.is("$") || !name.precedes(":") {
            return None;
        }
        let specifier = name.next().next().get()?;
        Some(Capture { start: self.token().start, name: name.text(), specifier })
    }

    /// Returns whether the group here is the `(…)` of `$(…)*`.
    pub fn is_repetition(self) -> bool {
        self.follows("$") && self.has_kind(TokenKind::Parens)
    }
}

/// Methods that recognise attributes.
impl<'t, 'a> Cursor<'t, 'a> {
    /// Returns the attribute whose `#` is here.
    pub fn attribute(self) -> Option<Attribute<'t, 'a>> {
        if !self.is("#") {
            return None;
        }
        let is_inner = self.precedes("!");
        let body = if is_inner { self.next().next() } else { self.next() };
        let body = body.of_kind(TokenKind::Brackets)?;
        Some(Attribute { range: self.token().start..body.end(), is_inner, meta: &body.inner })
    }

    /// Returns the outer attributes just before this token, nearest first. Doc comments are
    /// skipped.
    pub fn attributes_before(self) -> Vec<Attribute<'t, 'a>> {
        let mut found = Vec::new();
        let mut before = self.previous();
        loop {
            if before.has_kind(TokenKind::Brackets) && before.follows("#") {
                before = before.previous();
                found.extend(before.attribute());
            } else if !before.has_kind(TokenKind::Doc) {
                return found;
            }
            before = before.previous();
        }
    }

    /// Returns the attributes that start here, in order. Doc comments are skipped.
    pub fn attributes_from(mut self) -> Vec<Attribute<'t, 'a>> {
        let mut found = Vec::new();
        loop {
            if let Some(attribute) = self.attribute() {
                self = self.skip_to(attribute.range.end);
                found.push(attribute);
            } else if self.has_kind(TokenKind::Doc) {
                self = self.next();
            } else {
                return found;
            }
        }
    }

    /// Returns the `#[cfg]` attributes just before this token.
    pub fn conditions_before(self) -> impl Iterator<Item = Attribute<'t, 'a>> {
        self.attributes_before().into_iter().filter(|attribute| attribute.name() == "cfg")
    }
}

/// Methods that recognise items, paths and expressions.
impl<'t, 'a> Cursor<'t, 'a> {
    /// Moves from an item's keyword back to its `pub`, if it has one.
    pub fn with_visibility(self) -> Self {
        let before = self.previous();
        if before.is("pub") {
            before
        } else if before.follows("pub") {
            before.previous()
        } else {
            self
        }
    }

    /// Returns the module declaration whose `mod` keyword is here.
    pub fn module(self) -> Option<Module<'t, 'a>> {
        let (name, body) = (self.next(), self.next().next());
        if !self.is("mod") || !name.has_kind(TokenKind::Ident) || !body.ends_item() {
            return None;
        }
        Some(Module { head: self.with_visibility(), name: name.token(), body: body.token() })
    }

    /// Returns whether the group here is the `{…}` of `mod name {…}`.
    pub fn is_module_body(self) -> bool {
        self.previous().follows("mod")
    }

    /// Returns the braces of the `extern` block whose keyword is here.
    pub fn extern_block(self) -> Option<&'t Token<'a>> {
        if !self.is("extern") {
            return None;
        }
        let has_abi = self.next().has_kind(TokenKind::Literal);
        let block = if has_abi { self.next().next() } else { self.next() };
        block.of_kind(TokenKind::Braces)
    }

    /// Returns whether an item or a statement can end with this token.
    pub fn ends_item(self) -> bool {
        self.is(";") || self.has_kind(TokenKind::Braces)
    }

    /// Moves from an item's keyword or name to its body in braces, or to its `;` if it has no body.
    pub fn item_end(self) -> Option<Self> {
        self.find(|it| it.text == ";" || it.kind == TokenKind::Braces)
    }

    /// Returns the parameter list of the function whose `fn` keyword is here.
    pub fn parameters(self) -> Option<&'t Token<'a>> {
        let is_named = self.next().has_kind(TokenKind::Ident) || self.precedes("$");
        if !self.is("fn") || !is_named {
            return None;
        }
        let mut angles = 0;
        self.tokens[self.at..].iter().find(|token| {
            angles += angle_change(token);
            angles == 0 && token.kind == TokenKind::Parens
        })
    }

    /// Returns whether this is the name of a method that is called on an array literal, as in
    /// `[1, 2].iter()`. It is false for `a[0].iter()` and `vec![1].iter()`.
    pub fn follows_array_literal(self) -> bool {
        let receiver = self.previous().previous();
        let is_index = receiver.previous().get().is_some_and(|before| match before.kind {
            TokenKind::Ident => !is_keyword(before.text),
            TokenKind::Punct => matches!(before.text, "!" | "?"),
            kind => kind != TokenKind::Braces,
        });
        self.follows(".") && receiver.has_kind(TokenKind::Brackets) && !is_index
    }

    /// Moves from the last segment of a path to the path's first token.
    pub fn path_start(mut self) -> Self {
        while self.follows("::") {
            let colons = self.previous();
            self = if colons.follows_path() { colons.previous() } else { colons };
        }
        self
    }

    /// Moves from the start of a path to its last token. Generic arguments are expected after `::`,
    /// as in an expression or a pattern.
    pub fn path_end(mut self) -> Option<Self> {
        loop {
            while matches!(self.text(), "::" | "$") {
                self = self.next();
            }
            let mut angles = angle_change(self.get()?);
            if angles <= 0 && !self.has_kind(TokenKind::Ident) {
                return None;
            }
            while angles > 0 {
                self = self.next();
                angles += angle_change(self.get()?);
            }
            if !self.precedes("::") {
                return Some(self);
            }
            self = self.next();
        }
    }

    /// Returns whether the `::` here continues a path, as in `a::b`, instead of starting a path.
    pub fn follows_path(self) -> bool {
        let before = self.previous();
        before.has_kind(TokenKind::Ident) && (!is_keyword(before.text()) || before.follows("$"))
    }
}

/// Returns the tokens of the innermost function that contains the byte `at`, from its `fn` keyword
/// to the group that contains that byte.
pub fn function_around<'t, 'a>(tokens: &'t [Token<'a>], at: usize) -> Option<&'t [Token<'a>]> {
    let index = tokens.partition_point(|token| token.end() <= at);
    let group = tokens.get(index).filter(|token| token.is_group() && token.start < at)?;
    function_around(&group.inner, at).or_else(|| {
        let head = (0..index)
            .rev()
            .map(|at| Cursor { tokens, at })
            .find(|it| it.is("fn") || it.ends_item())?;
        head.is("fn").then(|| &tokens[head.at..=index])
    })
}
