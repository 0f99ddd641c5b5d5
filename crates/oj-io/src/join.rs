//! Lays a list out for printing.

use std::fmt::{Display, Write};

/// Joins the items of a list, with `separator` between them.
///
/// ```
/// assert_eq!(oj_io::join(&[1, 2, 3], " "), "1 2 3");
/// assert_eq!(oj_io::join((1..3).map(|n| n * n), "\n"), "1\n4");
/// ```
pub fn join(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let mut text = String::new();
    for (index, item) in items.into_iter().enumerate() {
        text += if index == 0 { "" } else { separator };
        write!(text, "{item}").unwrap();
    }
    text
}
