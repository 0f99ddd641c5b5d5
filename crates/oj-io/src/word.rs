use crate::scan::scan_integer;
use crate::text::describe_range;
use std::str::FromStr;

/// What is read from one word: an integer, a float, a `String` or a `char`.
pub trait Word: FromStr {
    /// A word of more bytes is refused, without waiting for its end.
    const LONGEST: usize = 1 << 20;

    /// What an error says was expected.
    fn description() -> String;

    /// The value of a whole word.
    fn from_word(word: &str) -> Option<Self> {
        word.parse().ok()
    }

    /// A shortcut to the first value in `bytes`, and the number of bytes that it takes.
    #[doc(hidden)]
    fn scan(_bytes: &[u8]) -> Option<(Self, usize)> {
        None
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Word for $type {
            fn description() -> String {
                describe_range("an integer", &(Self::MIN..=Self::MAX))
            }

            #[inline(always)]
            fn scan(bytes: &[u8]) -> Option<(Self, usize)> {
                let (value, length) = scan_integer(bytes)?;
                Some((value.try_into().ok()?, length))
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

macro_rules! floats {
    ($($type:ty)*) => {$(
        impl Word for $type {
            fn description() -> String {
                format!("a number that fits in {}", stringify!($type))
            }

            fn from_word(word: &str) -> Option<Self> {
                // `str::parse` rounds an overflow to infinity.
                let has_digits = || word.contains(|c: char| c.is_ascii_digit());
                word.parse().ok().filter(|value: &Self| value.is_finite() || !has_digits())
            }
        }
    )*};
}

floats!(f32 f64);

impl Word for String {
    const LONGEST: usize = usize::MAX;

    fn description() -> String {
        "a word in UTF-8".into()
    }
}

impl Word for char {
    fn description() -> String {
        "a word of one character".into()
    }
}
