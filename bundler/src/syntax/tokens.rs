//! The lexer's token trees, and the shapes that several stages look for in them.

use std::ops::Range;

#[derive(Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub start: usize,
    /// For a group, this includes the brackets.
    pub text: &'a str,
    pub inner: Vec<Token<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Ident,
    Lifetime,
    Literal,
    Punct,
    Doc,
    Parens,
    Brackets,
    Braces,
}

impl<'a> Token<'a> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.end()
    }

    /// A group's range without its brackets.
    pub fn inside(&self) -> Range<usize> {
        self.start + 1..self.end() - 1
    }

    pub fn is_group(&self) -> bool {
        matches!(self.kind, Kind::Parens | Kind::Brackets | Kind::Braces)
    }

    /// An identifier without its `r#`.
    pub fn name(&self) -> &'a str {
        self.text.strip_prefix("r#").unwrap_or(self.text)
    }

    /// The value of a string literal.
    pub fn string(&self) -> Option<String> {
        let literal =
            (self.kind == Kind::Literal).then(|| syn::parse_str::<syn::LitStr>(self.text));
        Some(literal?.ok()?.value())
    }
}

/// One position in a list of tokens, from which to look around.
#[derive(Clone, Copy)]
pub struct Cursor<'t, 'a> {
    pub tokens: &'t [Token<'a>],
    pub at: usize,
}

/// `path::name!(…)`, or with `macro_rules! name {…}`, the definition.
pub struct Call<'t, 'a> {
    pub start: usize,
    pub name: &'a str,
    pub arguments: &'t Token<'a>,
}

impl<'t, 'a> Call<'t, 'a> {
    /// The right-hand side of each rule of a definition.
    pub fn transcribers(&self) -> impl Iterator<Item = &'t Token<'a>> {
        cursors(&self.arguments.inner).filter(|cursor| cursor.text(-1) == "=>").map(Cursor::token)
    }

    /// The left-hand side of each rule of a definition.
    pub fn matchers(&self) -> impl Iterator<Item = &'t Token<'a>> {
        cursors(&self.arguments.inner).filter(|cursor| cursor.text(1) == "=>").map(Cursor::token)
    }

    /// The `expr` of each `$name:expr` in a definition's matchers, and likewise for other fragments.
    pub fn specifiers(&self) -> Vec<&'t Token<'a>> {
        let mut found = Vec::new();
        for matcher in self.matchers() {
            walk(&matcher.inner, &mut |it| {
                found.extend((it.text(-3) == "$" && it.text(-1) == ":").then(|| it.token()));
            });
        }
        found
    }

    pub fn range(&self) -> Range<usize> {
        self.start..self.arguments.end()
    }
}

/// `#[…]` or `#![…]`.
pub struct Attribute<'t, 'a> {
    pub range: Range<usize>,
    pub is_inner: bool,
    pub meta: &'t [Token<'a>],
}

impl<'a> Attribute<'_, 'a> {
    pub fn name(&self) -> &'a str {
        self.meta.first().map_or("", |token| token.text)
    }

    /// How many tokens it takes.
    pub fn width(&self) -> usize {
        2 + usize::from(self.is_inner)
    }
}

impl<'t, 'a> Cursor<'t, 'a> {
    pub fn token(self) -> &'t Token<'a> {
        &self.tokens[self.at]
    }

    pub fn get(self, offset: isize) -> Option<&'t Token<'a>> {
        self.tokens.get(self.at.checked_add_signed(offset)?)
    }

    /// The text of a neighbour, or "" past either end.
    pub fn text(self, offset: isize) -> &'a str {
        self.get(offset).map_or("", |token| token.text)
    }

    pub fn of_kind(self, offset: isize, kind: Kind) -> Option<&'t Token<'a>> {
        self.get(offset).filter(|token| token.kind == kind)
    }

    pub fn moved(self, offset: isize) -> Self {
        Cursor { at: self.at.saturating_add_signed(offset), ..self }
    }

    /// The macro call whose name is here.
    pub fn call(self) -> Option<Call<'t, 'a>> {
        let name = self.of_kind(0, Kind::Ident).filter(|_| self.text(1) == "!")?;
        let arguments = self.get(2).filter(|token| token.is_group() && !is_keyword(name.text))?;
        let mut first = self;
        while first.text(-1) == "::" {
            first = first.moved(if first.moved(-1).follows_path() { -2 } else { -1 });
        }
        let start = first.get(-1).filter(|token| token.text == "$").unwrap_or(first.token()).start;
        Some(Call { start, name: name.name(), arguments })
    }

    /// The definition whose `macro_rules` is here.
    pub fn definition(self) -> Option<Call<'t, 'a>> {
        if self.text(0) != "macro_rules" || self.text(1) != "!" {
            return None;
        }
        let name = if self.text(2) == "$" { 3 } else { 2 };
        let arguments = self.get(name + 1).filter(|token| token.is_group())?;
        Some(Call { start: self.token().start, name: self.get(name)?.name(), arguments })
    }

    /// The call whose arguments are the group here.
    pub fn call_of_group(self) -> Option<Call<'t, 'a>> {
        (self.at >= 2).then(|| self.moved(-2).call())?
    }

    /// The `macro_rules` of the definition whose rules are the group here.
    pub fn definition_of_group(self) -> Option<Self> {
        let start = self.moved(if self.text(-2) == "$" { -4 } else { -3 });
        start.definition().filter(|it| it.arguments.start == self.token().start).map(|_| start)
    }

    /// The contents of the group here, or of a definition's only the right-hand sides.
    pub fn code_inside(self) -> Vec<&'t [Token<'a>]> {
        match self.definition_of_group().and_then(Cursor::definition) {
            Some(definition) => definition.transcribers().map(|it| &it.inner[..]).collect(),
            None => Vec::from_iter(self.token().is_group().then_some(&self.token().inner[..])),
        }
    }

    /// Whether the group here belongs to a macro, which can tell how its tokens are written.
    pub fn is_macro_group(self) -> bool {
        self.call_of_group().is_some() || self.definition_of_group().is_some()
    }

    pub fn attribute(self) -> Option<Attribute<'t, 'a>> {
        let hash = self.get(0).filter(|token| token.text == "#")?;
        let is_inner = self.text(1) == "!";
        let body = self.of_kind(1 + isize::from(is_inner), Kind::Brackets)?;
        Some(Attribute { range: hash.start..body.end(), is_inner, meta: &body.inner })
    }

    /// The outer attributes that stand just before this token, nearest first.
    pub fn attributes_before(self) -> Vec<Attribute<'t, 'a>> {
        let mut found = Vec::new();
        let mut here = self;
        loop {
            if here.of_kind(-1, Kind::Doc).is_some() {
                here = here.moved(-1);
            } else if here.text(-2) == "#" && here.of_kind(-1, Kind::Brackets).is_some() {
                here = here.moved(-2);
                found.extend(here.attribute());
            } else {
                return found;
            }
        }
    }

    /// The `cfg`s among those attributes.
    pub fn conditions_before(self) -> impl Iterator<Item = Attribute<'t, 'a>> {
        self.attributes_before().into_iter().filter(|attribute| attribute.name() == "cfg")
    }

    /// The parameter list of the function whose `fn` is here.
    pub fn parameters(self) -> Option<&'t Token<'a>> {
        let is_named = self.of_kind(1, Kind::Ident).is_some() || self.text(1) == "$";
        if self.text(0) != "fn" || !is_named {
            return None;
        }
        let mut angles = 0;
        self.tokens[self.at..].iter().find(|token| {
            angles += angle_change(token);
            angles == 0 && token.kind == Kind::Parens
        })
    }

    /// Whether the definition here has `#[macro_export]`.
    pub fn is_exported(self) -> bool {
        let is_export = |cursor: Cursor| cursor.text(0) == "macro_export";
        self.attributes_before().iter().any(|attribute| contains(attribute.meta, &is_export))
    }

    /// Whether this is the name of a method called on `[…]`, where that is no index or macro.
    pub fn follows_array_literal(self) -> bool {
        let is_index = self.get(-3).is_some_and(|before| match before.kind {
            Kind::Ident => !is_keyword(before.text),
            Kind::Punct => matches!(before.text, "!" | "?"),
            kind => kind != Kind::Braces,
        });
        self.text(-1) == "." && self.of_kind(-2, Kind::Brackets).is_some() && !is_index
    }

    /// Whether the `::` here continues a path, where another would start one.
    pub fn follows_path(self) -> bool {
        self.get(-1).is_some_and(|before| match before.kind {
            Kind::Ident => !is_keyword(before.text) || self.text(-2) == "$",
            _ => false,
        })
    }

    /// The index of the first token from here on that `accept` takes.
    pub fn find(self, accept: impl Fn(&Token) -> bool) -> Option<usize> {
        Some(self.at + self.tokens.get(self.at..)?.iter().position(accept)?)
    }
}

pub fn cursors<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = Cursor<'t, 'a>> {
    (0..tokens.len()).map(move |at| Cursor { tokens, at })
}

/// Visits every token, a group before its contents.
pub fn walk<'t, 'a>(tokens: &'t [Token<'a>], visit: &mut impl FnMut(Cursor<'t, 'a>)) {
    for cursor in cursors(tokens) {
        visit(cursor);
        walk(&cursor.token().inner, visit);
    }
}

pub fn contains(tokens: &[Token], accept: &impl Fn(Cursor) -> bool) -> bool {
    cursors(tokens).any(|cursor| accept(cursor) || contains(&cursor.token().inner, accept))
}

/// The parts of a comma-separated list.
pub fn list<'t, 'a>(tokens: &'t [Token<'a>]) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens.split(|token| token.text == ",").filter(|part| !part.is_empty())
}

pub fn range_of(tokens: &[Token]) -> Range<usize> {
    tokens.first().map_or(0, |first| first.start)..tokens.last().map_or(0, Token::end)
}

/// Whether `word` is a keyword that cannot be part of a path.
pub fn is_keyword(word: &str) -> bool {
    const KEYWORDS: [&str; 32] = [
        "as", "break", "const", "continue", "dyn", "else", "enum", "extern", "false", "fn", "for",
        "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut", "pub", "ref", "return",
        "static", "struct", "trait", "true", "type", "unsafe", "use", "where", "while",
    ];
    KEYWORDS.contains(&word)
}

/// `name`, written so that it is an identifier in every edition.
pub fn identifier(name: &str) -> String {
    let is_reserved = is_keyword(name) || ["async", "await", "gen", "try", "box"].contains(&name);
    format!("{}{name}", if is_reserved { "r#" } else { "" })
}

/// How many `<` a token opens, or closes.
pub fn angle_change(token: &Token) -> isize {
    match token.text {
        "<" => 1,
        "<<" => 2,
        ">" => -1,
        ">>" => -2,
        _ => 0,
    }
}
