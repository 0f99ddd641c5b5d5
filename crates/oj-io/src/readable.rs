//! The types that an `Input` reads.

use crate::reader::unexpected;
use crate::Input;
use std::io::Result;
use std::str::{from_utf8, FromStr};

/// What [`Input::read`] reads: a [`Word`], a tuple of up to eight values, or a type of your own.
///
/// ```
/// use oj_io::{Input, Readable};
///
/// struct Row(Vec<i32>);
///
/// impl Readable for Row {
///     fn read_from(input: &mut Input) -> std::io::Result<Self> {
///         let length = input.read()?;
///         input.read_vec(length).map(Row)
///     }
/// }
///
/// let rows: Vec<Row> = Input::new(&b"1 5  2 6 7"[..]).read_vec(2)?;
/// assert_eq!(rows[1].0, [6, 7]);
/// # Ok::<(), std::io::Error>(())
/// ```
pub trait Readable: Sized {
    /// Reads one value.
    fn read_from(input: &mut Input) -> Result<Self>;
}

impl<T: Word> Readable for T {
    fn read_from(input: &mut Input) -> Result<Self> {
        input.word(T::LONGEST, |word| {
            parse_word(word).ok_or_else(|| unexpected(&T::description(), word))
        })
    }
}

macro_rules! tuples {
    ($($($T:ident)*),*) => {$(
        impl<$($T: Readable),*> Readable for ($($T),*) {
            fn read_from(input: &mut Input) -> Result<Self> {
                Ok(($($T::read_from(input)?),*))
            }
        }
    )*};
}

tuples!(A B, A B C, A B C D, A B C D E, A B C D E F, A B C D E F G, A B C D E F G H);

/// What is read from one word: an integer, a float, a `String`, a `char`, or a type of your own.
///
/// ```
/// #[derive(Debug)]
/// struct Hex(u32);
/// # impl std::str::FromStr for Hex {
/// #     type Err = std::num::ParseIntError;
/// #     fn from_str(word: &str) -> Result<Self, Self::Err> { u32::from_str_radix(word, 16).map(Hex) }
/// # }
///
/// impl oj_io::Word for Hex {
///     const LONGEST: usize = 8;
///
///     fn description() -> String {
///         "a number in hex".into()
///     }
/// }
///
/// let error = oj_io::Input::new(&b"xyz"[..]).read::<Hex>().unwrap_err();
/// assert_eq!(error.to_string(), "expected a number in hex, found xyz");
/// ```
pub trait Word: FromStr {
    /// A word of more bytes is refused, without waiting for its end.
    const LONGEST: usize = 1 << 20;

    /// What an error says was expected.
    fn description() -> String {
        "a word in UTF-8".into()
    }

    /// The value of a whole word, or `None` if it has none.
    fn from_word(word: &str) -> Option<Self> {
        word.parse().ok()
    }
}

macro_rules! words {
    ($($T:ty)*) => {$(
        impl Word for $T {
            fn description() -> String { stringify!($T).into() }
        }
    )*};
}

words!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize f32 f64 char);

impl Word for String {
    const LONGEST: usize = usize::MAX;
}

/// `None` if the word is empty, too long, or not a `T`.
pub(crate) fn parse_word<T: Word>(word: &[u8]) -> Option<T> {
    let text = from_utf8(word).ok().filter(|text| (1..=T::LONGEST).contains(&text.len()));
    text.and_then(T::from_word)
}
