//! Keeps a text together with its tokens, so that it is lexed again only when it changes.

use std::rc::Rc;

use super::edits::Edits;
use super::lexer::lex;
use super::tokens::Token;
use crate::base::error::Result;
use crate::base::text::Text;

/// A `Text` and its tokens. Both are shared, so a clone is cheap.
#[derive(Clone)]
pub struct Source(Rc<Lexed>);

type Tokens<'a> = Vec<Token<'a>>;

self_cell::self_cell! {
    struct Lexed {
        owner: Text,
        #[covariant]
        dependent: Tokens,
    }
}

impl Source {
    pub fn new(text: Text) -> Result<Source> {
        Ok(Source(Rc::new(Lexed::try_new(text, lex)?)))
    }

    pub fn text(&self) -> &Text {
        self.0.borrow_owner()
    }

    pub fn as_str(&self) -> &str {
        self.text().as_str()
    }

    pub fn tokens(&self) -> &[Token<'_>] {
        self.0.borrow_dependent()
    }

    /// Returns whether the two are clones of each other. `edited` returns a clone if nothing
    /// changed, so this tells whether edits had any effect.
    pub fn is(&self, other: &Source) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }

    /// Applies `edits` and lexes the result. Returns a clone if the text stays the same.
    pub fn edited(&self, edits: &Edits) -> Result<Source> {
        if edits.is_empty() {
            return Ok(self.clone());
        }
        let text = edits.apply(self.text())?;
        // Loops that run until nothing changes test with `is`, so edits with no effect must give a
        // clone.
        if text.as_str() == self.as_str() {
            return Ok(self.clone());
        }
        Source::new(text)
    }
}

impl Default for Source {
    fn default() -> Source {
        Source(Rc::new(Lexed::new(Text::default(), |_| Vec::new())))
    }
}
