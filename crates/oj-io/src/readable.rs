use crate::{Input, Word};
use std::io::Result;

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
    #[inline]
    fn read_from(input: &mut Input) -> Result<Self> {
        input.convert(T::description, Some)
    }
}

macro_rules! tuples {
    ($(($($part:ident)*))*) => {$(
        impl<$($part: Readable),*> Readable for ($($part,)*) {
            #[inline]
            fn read_from(input: &mut Input) -> Result<Self> {
                Ok(($(input.read::<$part>()?,)*))
            }
        }
    )*};
}

tuples!((A B) (A B C) (A B C D) (A B C D E) (A B C D E F) (A B C D E F G) (A B C D E F G H));
