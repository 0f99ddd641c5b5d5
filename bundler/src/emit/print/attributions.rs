//! Keeps the comments of path and git libraries that give a copyright, a licence or a source.
//!
//! Formatting drops a library's comments, and a licence may require these. So each file that has
//! code in the bundle is read again, and its attributions are repeated at the end of the bundle.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use rustc_hash::FxHashSet;

use super::credits::comment;
use crate::base::place::Place;
use crate::emit::Linked;
use crate::project::crates::{is_published, Crate, Crates};
use crate::syntax::cursor::walk;
use crate::syntax::lexer::first_length;
use crate::syntax::source::Source;
use crate::syntax::tokens::TokenKind;

/// Words that show a comment to be an attribution. "Source" and "from" are everyday words in the
/// comments of algorithms, so they count only as a label, or before a name or an address.
static ATTRIBUTION: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        r"(?i:copyright|©|\(c\) *\d{4}|licen[cs]e|all rights reserved|public domain|\bcc0\b)",
        r"(?i:permission is hereby granted|redistribution and use|without warranty)",
        r"저작권|라이선스|著作権|ライセンス",
        r"(?m:^(?:Source|Origin(?:al)?|Authors?|Credits?|References?|출처|出典) *:)",
        r"(?i:(?:adapted|ported) from|\b(?:from|source)\b.*https?://)",
        concat!(
            r"(?i:\b(?:source|origin(?:al)?|authors?|credits?|ref(?:erences?)?) *:|참고|参考|",
            r"(?:taken|copied|derived|borrowed|translated|modified) from|based on|written by)",
            r":?\s*(?:the )?(?:[A-Z@]\w|\S+[/.]\w\w)",
        ),
    ];
    Regex::new(&patterns.join("|")).expect("the patterns are valid")
});

/// Returns, as `//` comments, the attributions that `bundle` does not contain yet. Each text
/// appears only once.
pub fn missing_from(bundle: &str, linked: &Linked, crates: &Crates) -> String {
    let files = files_in_use(linked, crates);
    let mut attributions = files.iter().flat_map(|file| in_file(file.file_text())).peekable();
    if attributions.peek().is_none() {
        return String::new();
    }
    let mut present = Vec::from_iter(comments(bundle).iter().map(|it| words(&it.lines)));
    let mut missing = String::new();
    for lines in attributions {
        let text = words(&lines);
        if !present.iter().any(|other| other.contains(&text)) {
            missing.extend(lines.iter().map(|line| comment(line)));
            present.push(text);
        }
    }
    missing
}

/// Returns one place in each file of a path or git library from which the bundle has code.
fn files_in_use(linked: &Linked, crates: &Crates) -> Vec<Place> {
    let is_wanted = |krate: &Crate| krate.is_library() && !is_published(&krate.package);
    let libraries = crates.iter().filter(|it| is_wanted(it));
    let mut unseen: FxHashSet<&Path> = libraries.flat_map(|it| it.source.text().files()).collect();
    // The solution may hold a library's code too, where one of its macros was written out.
    let bodies = linked.libraries.iter().filter(|it| is_wanted(&crates[it.krate]));
    let solution = [&linked.solution.before, &linked.solution.after];
    let sources: Vec<&Source> = bodies.map(|it| &it.body).chain(solution).collect();
    let mut files = Vec::new();
    for source in sources {
        walk(source.tokens(), &mut |cursor| {
            let token = cursor.token();
            let place = source.text().copied_from(token.start);
            files.extend(
                place.filter(|it| token.kind != TokenKind::Doc && unseen.remove(it.path())),
            );
        });
    }
    files
}

/// Returns the lines of each attribution in a file's text.
fn in_file(text: &str) -> Vec<Vec<&str>> {
    let mut found = Vec::new();
    for Comment { lines, is_doc, is_header } in comments(text) {
        // A plain comment is kept whole, since a licence has several paragraphs. A doc comment is
        // judged by the paragraph, since the rest of it is documentation.
        let parts = match is_doc {
            true => Vec::from_iter(lines.split(|line| line.is_empty())),
            false => vec![&lines[..]],
        };
        let is_address = |line: &&str| line.starts_with("http") && !line.contains(' ');
        let is_attribution = |part: &&[&str]| {
            is_header && part.iter().any(is_address) || ATTRIBUTION.is_match(&part.join("\n"))
        };
        found.extend(parts.into_iter().filter(is_attribution).map(<[_]>::to_vec));
    }
    found
}

/// A block comment, or line comments of one kind that follow each other with no blank line.
struct Comment<'a> {
    /// The comment's lines, without markers such as `//` and `*`.
    lines: Vec<&'a str>,
    is_doc: bool,
    /// Whether the comment comes before all the code in its file.
    is_header: bool,
}

/// Returns all the comments in a Rust source text.
fn comments(mut text: &str) -> Vec<Comment<'_>> {
    let mut found: Vec<Comment> = Vec::new();
    let (mut is_header, mut may_continue) = (true, false);
    while let Some(length) = first_length(text).filter(|&length| length > 0) {
        let (piece, rest) = text.split_at(length);
        text = rest;
        if piece.starts_with("//") || piece.starts_with("/*") {
            let is_doc = ["///", "//!", "/**", "/*!"].iter().any(|mark| piece.starts_with(mark))
                && !["////", "/***"].iter().any(|mark| piece.starts_with(mark));
            let lines = piece.strip_suffix("*/").unwrap_or(piece).lines();
            let lines = lines.map(|line| line.trim().trim_start_matches(['/', '*', '!']).trim());
            match found.last_mut().filter(|last| may_continue && last.is_doc == is_doc) {
                Some(last) => last.lines.extend(lines),
                None => found.push(Comment { lines: lines.collect(), is_doc, is_header }),
            }
            may_continue = piece.starts_with("//");
        } else if piece.trim().is_empty() {
            may_continue &= piece.matches('\n').count() < 2;
        } else {
            (is_header, may_continue) = (false, false);
        }
    }
    for Comment { lines, .. } in &mut found {
        let end = lines.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
        *lines = lines[..end].iter().copied().skip_while(|line| line.is_empty()).collect();
    }
    found
}

/// Joins the lines with one space around each word, so that texts can be compared whatever their
/// line breaks.
fn words(lines: &[&str]) -> String {
    let words = lines.iter().flat_map(|line| line.split_whitespace());
    words.fold(" ".into(), |text, word| text + word + " ")
}

#[cfg(test)]
mod tests {
    use super::in_file;

    #[test]
    fn a_copyright_a_licence_or_a_source_is_an_attribution() {
        for text in [
            "Copyright 2020 Kim",
            "(c) 2020 Kim",
            "SPDX-License-Identifier: MIT",
            "Permission is hereby granted, free of charge",
            "Source: a textbook",
            "source: https://example.com/dsu",
            "Author: kim",
            "Adapted from kactl",
            "Taken from the AtCoder Library",
            "based on github.com/kim/algorithms",
            "This comes from https://example.com/dsu",
            "출처: 알고리즘 문제 해결 전략",
        ] {
            assert_eq!(in_file(&format!("fn f() {{\n    // {text}\n}}")), [[text]]);
        }
    }

    #[test]
    fn an_ordinary_comment_is_not() {
        for text in [
            "Push flow from the source to the sink.",
            "source: the vertex to start from",
            "The size is copied from the left child.",
            "Sort based on the weight.",
            "verify: https://judge.example/problem/sum",
            "https://example.com/notes",
        ] {
            assert!(in_file(&format!("fn f() {{\n    // {text}\n}}")).is_empty(), "{text}");
        }
        assert!(in_file("const TEXT: &str = \"// Copyright\";").is_empty());
    }

    #[test]
    fn a_plain_comment_is_kept_whole_and_a_doc_comment_by_the_paragraph() {
        let block = "/*\r\n * Copyright Kim\r\n *\r\n * Use it.\r\n */\n// Other.";
        assert_eq!(in_file(block), [["Copyright Kim", "", "Use it."]]);
        let lines = "// https://example.com\n\n//! Sums.\n//!\n//! Copyright\n//! Kim\nfn f() {}";
        assert_eq!(in_file(lines), [&["https://example.com"][..], &["Copyright", "Kim"]]);
    }
}
