//! Finds the types and functions that involve a library in the solution's MIR, which is rustc's
//! intermediate form of the code, with all types and calls resolved.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

/// Returns the types and function names in `mir`, such as `<&Big as Add>::add`, in which a path
/// starts with one of `roots` or contains one of `members`. Each is given as a list of its paths
/// and `&`s, without the numbers that an edit elsewhere would change.
pub fn paths_naming<'a>(
    mir: &'a str,
    roots: &FxHashSet<&str>,
    members: &FxHashSet<&str>,
) -> BTreeSet<Vec<&'a str>> {
    let is_relevant = |path: &&str| {
        path.split("::").next().is_some_and(|it| roots.contains(it))
            || path.split("::").any(|it| members.contains(it))
    };
    // A `debug` line has the name of a variable, which may be any word.
    let lines = mir.lines().filter(|line| !line.trim_start().starts_with("debug "));
    lines.flat_map(terms).map(words).filter(|words| words.iter().any(is_relevant)).collect()
}

/// Splits a line at the spaces and punctuation that are outside all `<…>`.
fn terms(line: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut previous) = (0_usize, ' ');
    line.split(move |c: char| {
        match c {
            '<' => depth += 1,
            '>' if previous != '-' => depth = depth.saturating_sub(1),
            _ => {}
        }
        previous = c;
        depth == 0 && !is_of_path(c) && c != '>'
    })
}

/// Splits a term into its paths and `&`s, and drops numbers and source positions.
fn words(term: &str) -> Vec<&str> {
    let parts = term.split_inclusive(|c| !is_of_path(c)).flat_map(|part| {
        let word = part.trim_end_matches(|c| !is_of_path(c)).trim_end_matches(':');
        [word, if part.ends_with('&') { "&" } else { "" }]
    });
    // A closure's type contains its position, as in `{closure@main.rs:3:4: 3:9}`.
    let is_position = |word: &str| word.trim_start_matches("rs:").starts_with(char::is_numeric);
    parts.filter(|word| !word.is_empty() && !is_position(word)).collect()
}

/// Returns whether `c` can be part of a path such as `kit::Big`.
fn is_of_path(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == ':'
}

#[cfg(test)]
mod tests {
    use super::*;

    fn needs(mir: &str) -> BTreeSet<Vec<&str>> {
        paths_naming(mir, &FxHashSet::from_iter(["kit", "Big"]), &FxHashSet::from_iter(["isqrt"]))
    }

    #[test]
    fn operands_positions_and_code_on_std_do_not_count() {
        let call = "_3 = <&Big as Add>::add(move _4, const 1_u8) -> [return: bb1, unwind: bb2];";
        let moved = "_9 = <&Big as Add>::add(copy _8, copy _2) -> [return: bb5, unwind continue];";
        let others = "debug kit => _1;\nlet _2: std::slice::Big;\n_5 = Ord::max(_1, _2);";
        assert_eq!(needs(call), needs(&format!("{others}\n{moved}")));
        let closure = "let _1: kit::Iter<{closure@a.rs:3:4: 3:9}>;";
        assert_eq!(needs(closure), needs(&closure.replace('3', "18")));
        assert_eq!(needs("fn f(_1: &Big) -> u8 {"), needs("fn g(_1: u8) -> Big {"));
    }

    #[test]
    fn another_impl_or_another_owner_of_a_stand_in_counts() {
        let call = "_3 = <&Big as Add>::add(move _4, move _5);";
        assert_ne!(needs(call), needs(&call.replace("&Big", "Big")));
        let root = "_1 = core::num::<impl u32>::isqrt(_2);";
        assert_ne!(needs(root), needs(&root.replace("u32", "i32")));
    }
}
