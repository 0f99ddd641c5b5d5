//! Reads standard input through plain functions, which panic on bad input.

use crate::reader::{stdin_reader, unexpected, Reader};
use std::io::{stdin, Result};
use std::str::{from_utf8, FromStr};

/// Reads the next value. [`FromInput`] lists the types.
///
/// ```no_run
/// let (n, name): (usize, String) = oj_io::read();
/// let [x, y, z]: [f64; 3] = oj_io::read();
/// ```
///
/// # Panics
///
/// If the input has ended, or the next word is not of this type.
#[track_caller]
#[inline(always)]
pub fn read<T: FromInput>() -> T {
    with_stdin(T::read)
}

/// Reads `count` values.
#[track_caller]
pub fn read_vec<T: FromInput>(count: usize) -> Vec<T> {
    with_stdin(|reader| (0..count).map(|_| T::read(reader)).collect())
}

/// Reads `height` rows, each of `width` values with spaces between them.
///
/// A row with no spaces, as in a maze, is one word. Read such rows with `read_vec::<Vec<u8>>`.
#[track_caller]
pub fn read_matrix<T: FromInput>(height: usize, width: usize) -> Vec<Vec<T>> {
    // A closure would hide the caller's line from a panic.
    let mut rows = Vec::new();
    for _ in 0..height {
        let mut row = read_vec(width);
        row.shrink_to_fit();
        rows.push(row);
    }
    rows
}

/// Reads an index that counts from 1, and returns it counted from 0.
#[track_caller]
pub fn read_index() -> usize {
    with_stdin(|reader| match integer(reader, "an index from 1 up")? {
        0usize => Err(unexpected("an index from 1 up", b"0")),
        index => Ok(index - 1),
    })
}

/// Reads a line, without its ending. A blank line counts, and a line keeps its spaces.
///
/// After a word it reads the rest of that line, or the next line if the rest is blank.
#[track_caller]
pub fn read_line() -> String {
    with_stdin(|reader| reader.line(&mut stdin()))
}

/// Reads the remaining lines one by one, as [`read_line`] does. Blank lines at the end count too.
pub fn read_lines() -> impl Iterator<Item = String> {
    std::iter::from_fn(|| with_stdin(|reader| reader.next_line(&mut stdin())))
}

/// Returns whether only spaces and blank lines are left. The next read still sees them.
#[track_caller]
pub fn at_end() -> bool {
    with_stdin(|reader| reader.at_end(&mut stdin()))
}

/// Does `work` with the reader locked, and panics at the line of the user's call if it fails.
#[track_caller]
#[inline(always)]
fn with_stdin<T>(work: impl FnOnce(&mut Reader) -> Result<T>) -> T {
    let result = work(&mut stdin_reader());
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// A type that [`read`] can read.
///
/// | Type | What it takes |
/// |---|---|
/// | Any integer type, `f32`, `f64` | A number |
/// | `String`, `Vec<u8>`, `Vec<char>` | A word |
/// | `char` | A word of one character |
/// | A tuple of 2 to 8 of these types, or an array | Each value in turn |
///
/// For a type of your own, write a function that calls [`read`].
pub trait FromInput: Sized {
    #[doc(hidden)]
    fn read(reader: &mut Reader) -> Result<Self>;
}

/// Implements `FromInput` for types that are one word. Each list of types has its function, which
/// gets the reader and the name of the type.
macro_rules! words {
    ($($($T:ty),* => $read:expr;)*) => {$($(
        impl FromInput for $T {
            #[inline(always)]
            fn read(reader: &mut Reader) -> Result<Self> { $read(reader, stringify!($T)) }
        }
    )*)*};
}

words! {
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize => integer;
    f32, f64, char, String => |reader, name| word(reader, name, parse);
    Vec<u8> => |reader, _| word(reader, "a word", |bytes| Some(bytes.to_vec()));
    Vec<char> => |reader, _| Ok(String::read(reader)?.chars().collect());
}

macro_rules! tuples {
    ($($($T:ident)*),*) => {$(
        impl<$($T: FromInput),*> FromInput for ($($T),*) {
            #[inline(always)]
            fn read(reader: &mut Reader) -> Result<Self> { Ok(($($T::read(reader)?),*)) }
        }
    )*};
}

tuples!(A B, A B C, A B C D, A B C D E, A B C D E F, A B C D E F G, A B C D E F G H);

impl<T: FromInput, const N: usize> FromInput for [T; N] {
    fn read(reader: &mut Reader) -> Result<Self> {
        let mut values = [(); N].map(|()| None);
        for value in &mut values {
            *value = Some(T::read(reader)?);
        }
        Ok(values.map(Option::unwrap))
    }
}

/// Reads an integer. Most are a few digits that have arrived whole, and one loop over those is much
/// faster than `parse`. Any other word is left to `parse`.
#[inline(always)]
fn integer<T: FromStr + TryFrom<i64>>(reader: &mut Reader, name: &str) -> Result<T> {
    let rest = &reader.bytes[reader.end..];
    let start = rest.iter().take_while(|byte| byte.is_ascii_whitespace()).count();
    let sign = usize::from(rest.get(start) == Some(&b'-'));
    let (mut end, mut size) = (start + sign, 0i64);
    while let Some(digit @ b'0'..=b'9') = rest.get(end) {
        size = size.wrapping_mul(10).wrapping_add(i64::from(digit - b'0'));
        end += 1;
    }
    let value = T::try_from(if sign == 1 { size.wrapping_neg() } else { size });
    // Up to 18 digits always fit in an `i64`.
    let (digits, next) = (end - start - sign, rest.get(end));
    let (1..=18, Some(b' ' | b'\n' | b'\r'), Ok(value)) = (digits, next, value) else {
        return word(reader, name, parse);
    };
    (reader.start, reader.end) = (reader.end + start, reader.end + end);
    Ok(value)
}

/// Reads a word, which `take` converts or refuses. An error says that it should have been `name`.
fn word<T>(reader: &mut Reader, name: &str, take: fn(&[u8]) -> Option<T>) -> Result<T> {
    let word = reader.word(&mut stdin(), usize::MAX)?;
    take(word).filter(|_| !word.is_empty()).ok_or_else(|| unexpected(name, word))
}

fn parse<T: FromStr>(bytes: &[u8]) -> Option<T> {
    from_utf8(bytes).ok()?.parse().ok()
}
