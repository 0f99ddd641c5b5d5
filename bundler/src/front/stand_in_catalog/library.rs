// The stand-ins: replacements for the items that an older std lacks. Their text, comments included,
// is pasted into bundles, so it must build on rustc 1.73.
//
// Each stand-in starts with a line `//- VERSION OWNER NAMES`, and ends at the next such line.
// VERSION is the Rust release that stabilized the items. OWNER is the type, trait or module that
// has them in std, or a family of types: `unsigned`, `signed`, `float`, `slice` or `str`. A name
// ends in `*` if an older std already has that name on another owner. A `pub` struct or function
// replaces the item of that name in the module OWNER. Every other name is a method, which an
// extension trait provides.
//
// Two owners are special. `Const` serves calls at compile time, where a trait's method cannot be
// called. `Unnamed` has a faster `repeat_n`.
//
// Call std's macros by their full paths, since the program's own macros are in scope here.
//
// For each new stand-in, add a test to `tests.rs` and a benchmark case to
// `xtask/templates/stand-ins.rs`.

//- 1.84 unsigned isqrt
pub trait UnsignedIsqrt {
    fn isqrt(self) -> Self;
}
macro_rules! unsigned_isqrt {
    ($($type:ty)*) => {$(
        impl UnsignedIsqrt for $type {
            #[inline]
            fn isqrt(self) -> Self {
                if Self::BITS == 8 {
                    // The root of n is how many positive squares are at most n.
                    const ROOT_ATTRIBUTES: [u8; 256] = {
                        let (mut roots, mut n) = ([0; 256], 1);
                        while n < 256 {
                            let next = roots[n - 1] as usize + 1;
                            roots[n] = roots[n - 1] + (next * next == n) as u8;
                            n += 1;
                        }
                        roots
                    };
                    return ROOT_ATTRIBUTES[self as usize] as Self;
                }
                // This is the root or one more, once a step of Newton's has mended the widest type's.
                let mut root = (self as f64).sqrt() as Self;
                if Self::BITS > 64 && root > 0 {
                    root = (root + self / root) / 2;
                }
                if root.checked_mul(root).map_or(true, |square| square > self) {
                    root -= 1;
                }
                root
            }
        }
    )*};
}
unsigned_isqrt!(u8 u16 u32 u64 u128 usize);

//- 1.84 signed isqrt checked_isqrt
pub trait SignedIsqrt: Sized {
    fn checked_isqrt(self) -> Option<Self>;
    #[inline]
    fn isqrt(self) -> Self {
        SignedIsqrt::checked_isqrt(self).expect("a negative number has no square root")
    }
}
macro_rules! signed_isqrt {
    ($($type:ty)*) => {$(
        impl SignedIsqrt for $type {
            #[inline]
            fn checked_isqrt(self) -> Option<Self> {
                if self < 0 {
                    return None;
                }
                if Self::BITS == 8 {
                    // The root of n is how many positive squares are at most n.
                    const ROOT_ATTRIBUTES: [u8; 256] = {
                        let (mut roots, mut n) = ([0; 256], 1);
                        while n < 256 {
                            let next = roots[n - 1] as usize + 1;
                            roots[n] = roots[n - 1] + (next * next == n) as u8;
                            n += 1;
                        }
                        roots
                    };
                    return Some(ROOT_ATTRIBUTES[self as usize] as Self);
                }
                // This is the root or one more, once a step of Newton's has mended the widest type's.
                let mut root = (self as f64).sqrt() as Self;
                if Self::BITS > 64 && root > 0 {
                    root = (root + self / root) / 2;
                }
                if root.checked_mul(root).map_or(true, |square| square > self) {
                    root -= 1;
                }
                Some(root)
            }
        }
    )*};
}
signed_isqrt!(i8 i16 i32 i64 i128 isize);

//- 1.85 unsigned midpoint
pub trait UnsignedMidpoint {
    fn midpoint(self, other: Self) -> Self;
}
macro_rules! unsigned_midpoint {
    ($($type:ty)*) => {$(
        impl UnsignedMidpoint for $type {
            #[inline]
            fn midpoint(self, other: Self) -> Self {
                self / 2 + other / 2 + (self & other & 1)
            }
        }
    )*};
}
unsigned_midpoint!(u8 u16 u32 u64 u128 usize);

//- 1.87 signed midpoint
pub trait SignedMidpoint {
    fn midpoint(self, other: Self) -> Self;
}
macro_rules! signed_midpoint {
    ($($type:ty)*) => {$(
        impl SignedMidpoint for $type {
            #[inline]
            fn midpoint(self, other: Self) -> Self {
                // It is rounded towards zero.
                let floor = (self >> 1) + (other >> 1) + (self & other & 1);
                floor + Self::from(floor < 0 && (self ^ other) & 1 == 1)
            }
        }
    )*};
}
signed_midpoint!(i8 i16 i32 i64 i128 isize);

//- 1.85 float midpoint
pub trait FloatMidpoint {
    fn midpoint(self, other: Self) -> Self;
}
macro_rules! float_midpoint {
    ($($type:ty)*) => {$(
        impl FloatMidpoint for $type {
            #[inline]
            fn midpoint(self, other: Self) -> Self {
                let sum_fits = self.abs() <= Self::MAX / 2.0 && other.abs() <= Self::MAX / 2.0;
                if sum_fits { (self + other) / 2.0 } else { self / 2.0 + other / 2.0 }
            }
        }
    )*};
}
float_midpoint!(f32 f64);

//- 1.87 unsigned is_multiple_of
pub trait IsMultipleOf {
    fn is_multiple_of(self, factor: Self) -> bool;
}
macro_rules! is_multiple_of {
    ($($type:ty)*) => {$(
        impl IsMultipleOf for $type {
            #[inline]
            fn is_multiple_of(self, factor: Self) -> bool {
                self.checked_rem(factor).unwrap_or(self) == 0
            }
        }
    )*};
}
is_multiple_of!(u8 u16 u32 u64 u128 usize);

//- 1.87 unsigned cast_signed
pub trait CastSigned<Signed> {
    fn cast_signed(self) -> Signed;
}
macro_rules! cast_signed {
    ($($from:ty => $to:ty),*) => {$(
        impl CastSigned<$to> for $from {
            #[inline]
            fn cast_signed(self) -> $to { self as $to }
        }
    )*};
}
cast_signed!(u8 => i8, u16 => i16, u32 => i32, u64 => i64, u128 => i128, usize => isize);

//- 1.87 signed cast_unsigned
pub trait CastUnsigned<Unsigned> {
    fn cast_unsigned(self) -> Unsigned;
}
macro_rules! cast_unsigned {
    ($($from:ty => $to:ty),*) => {$(
        impl CastUnsigned<$to> for $from {
            #[inline]
            fn cast_unsigned(self) -> $to { self as $to }
        }
    )*};
}
cast_unsigned!(i8 => u8, i16 => u16, i32 => u32, i64 => u64, i128 => u128, isize => usize);

//- 1.81 Duration abs_diff*
pub trait DurationAbsDiff {
    fn abs_diff(self, other: Self) -> Self;
}
impl DurationAbsDiff for ::std::time::Duration {
    #[inline]
    fn abs_diff(self, other: Self) -> Self {
        self.checked_sub(other).unwrap_or_else(|| other.saturating_sub(self))
    }
}

//- 1.82 Option is_none_or
pub trait IsNoneOr<T> {
    fn is_none_or(self, holds: impl FnOnce(T) -> bool) -> bool;
}
impl<T> IsNoneOr<T> for Option<T> {
    #[inline]
    fn is_none_or(self, holds: impl FnOnce(T) -> bool) -> bool {
        self.map_or(true, holds)
    }
}

//- 1.80 Option take_if
pub trait TakeIf<T> {
    fn take_if<F: FnOnce(&mut T) -> bool>(&mut self, holds: F) -> Option<T>;
}
impl<T> TakeIf<T> for Option<T> {
    #[inline]
    fn take_if<F: FnOnce(&mut T) -> bool>(&mut self, holds: F) -> Option<T> {
        if holds(self.as_mut()?) {
            self.take()
        } else {
            None
        }
    }
}

//- 1.76 Option inspect*
pub trait OptionInspect<T> {
    fn inspect<F: FnOnce(&T)>(self, look: F) -> Self;
}
impl<T> OptionInspect<T> for Option<T> {
    #[inline]
    fn inspect<F: FnOnce(&T)>(self, look: F) -> Self {
        self.as_ref().map(look);
        self
    }
}

//- 1.76 Result inspect* inspect_err
pub trait ResultInspect<T, E> {
    fn inspect<F: FnOnce(&T)>(self, look: F) -> Self;
    fn inspect_err<F: FnOnce(&E)>(self, look: F) -> Self;
}
impl<T, E> ResultInspect<T, E> for Result<T, E> {
    #[inline]
    fn inspect<F: FnOnce(&T)>(self, look: F) -> Self {
        self.as_ref().ok().map(look);
        self
    }
    #[inline]
    fn inspect_err<F: FnOnce(&E)>(self, look: F) -> Self {
        self.as_ref().err().map(look);
        self
    }
}

//- 1.75 Option as_slice* as_mut_slice*
pub trait OptionAsSlice<T> {
    fn as_slice(&self) -> &[T];
    fn as_mut_slice(&mut self) -> &mut [T];
}
impl<T> OptionAsSlice<T> for Option<T> {
    #[inline]
    fn as_slice(&self) -> &[T] {
        self.as_ref().map(::std::slice::from_ref).unwrap_or_default()
    }
    #[inline]
    fn as_mut_slice(&mut self) -> &mut [T] {
        self.as_mut().map(::std::slice::from_mut).unwrap_or_default()
    }
}

//- 1.77 slice chunk_by ChunkBy
pub trait SliceChunkBy<T> {
    fn chunk_by<F: FnMut(&T, &T) -> bool>(&self, joins: F) -> ChunkBy<'_, T, F>;
}
impl<T> SliceChunkBy<T> for [T] {
    #[inline]
    fn chunk_by<F: FnMut(&T, &T) -> bool>(&self, joins: F) -> ChunkBy<'_, T, F> {
        ChunkBy { rest: self, joins }
    }
}
pub struct ChunkBy<'a, T: 'a, F> {
    rest: &'a [T],
    joins: F,
}
impl<'a, T, F: FnMut(&T, &T) -> bool> Iterator for ChunkBy<'a, T, F> {
    type Item = &'a [T];
    #[inline]
    fn next(&mut self) -> Option<&'a [T]> {
        self.rest.first()?;
        let joined = self.rest.windows(2).take_while(|it| (self.joins)(&it[0], &it[1])).count();
        let (chunk, rest) = self.rest.split_at(joined + 1);
        self.rest = rest;
        Some(chunk)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rest.len().min(1), Some(self.rest.len()))
    }
    fn last(mut self) -> Option<&'a [T]> {
        self.next_back()
    }
}
impl<'a, T, F: FnMut(&T, &T) -> bool> DoubleEndedIterator for ChunkBy<'a, T, F> {
    #[inline]
    fn next_back(&mut self) -> Option<&'a [T]> {
        self.rest.first()?;
        let pairs = self.rest.windows(2).rev();
        let joined = pairs.take_while(|it| (self.joins)(&it[0], &it[1])).count();
        let (rest, chunk) = self.rest.split_at(self.rest.len() - joined - 1);
        self.rest = rest;
        Some(chunk)
    }
}
impl<'a, T, F: Clone> Clone for ChunkBy<'a, T, F> {
    fn clone(&self) -> Self {
        ChunkBy { rest: self.rest, joins: self.joins.clone() }
    }
}
impl<T: ::std::fmt::Debug, F> ::std::fmt::Debug for ChunkBy<'_, T, F> {
    fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
        f.debug_struct("ChunkBy").field("slice", &self.rest).finish()
    }
}

//- 1.77 slice chunk_by_mut ChunkByMut
pub trait SliceChunkByMut<T> {
    fn chunk_by_mut<F: FnMut(&T, &T) -> bool>(&mut self, joins: F) -> ChunkByMut<'_, T, F>;
}
impl<T> SliceChunkByMut<T> for [T] {
    #[inline]
    fn chunk_by_mut<F: FnMut(&T, &T) -> bool>(&mut self, joins: F) -> ChunkByMut<'_, T, F> {
        ChunkByMut { rest: self, joins }
    }
}
pub struct ChunkByMut<'a, T: 'a, F> {
    rest: &'a mut [T],
    joins: F,
}
impl<'a, T, F: FnMut(&T, &T) -> bool> Iterator for ChunkByMut<'a, T, F> {
    type Item = &'a mut [T];
    #[inline]
    fn next(&mut self) -> Option<&'a mut [T]> {
        self.rest.first()?;
        let all = ::std::mem::take(&mut self.rest);
        let joined = all.windows(2).take_while(|it| (self.joins)(&it[0], &it[1])).count();
        let (chunk, rest) = all.split_at_mut(joined + 1);
        self.rest = rest;
        Some(chunk)
    }
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rest.len().min(1), Some(self.rest.len()))
    }
    fn last(mut self) -> Option<&'a mut [T]> {
        self.next_back()
    }
}
impl<'a, T, F: FnMut(&T, &T) -> bool> DoubleEndedIterator for ChunkByMut<'a, T, F> {
    #[inline]
    fn next_back(&mut self) -> Option<&'a mut [T]> {
        self.rest.first()?;
        let all = ::std::mem::take(&mut self.rest);
        let joined = all.windows(2).rev().take_while(|it| (self.joins)(&it[0], &it[1])).count();
        let (rest, chunk) = all.split_at_mut(all.len() - joined - 1);
        self.rest = rest;
        Some(chunk)
    }
}

//- 1.82 slice is_sorted is_sorted_by is_sorted_by_key
pub trait SliceIsSorted<T> {
    fn is_sorted(&self) -> bool
    where
        T: PartialOrd;
    fn is_sorted_by<'a, F: FnMut(&'a T, &'a T) -> bool>(&'a self, in_order: F) -> bool
    where
        T: 'a;
    fn is_sorted_by_key<'a, F: FnMut(&'a T) -> K, K: PartialOrd>(&'a self, key: F) -> bool
    where
        T: 'a;
}
impl<T> SliceIsSorted<T> for [T] {
    fn is_sorted(&self) -> bool
    where
        T: PartialOrd,
    {
        // A long slice is compared in blocks of 32 pairs, as std does it. A block has no branch
        // inside, so its pairs are compared at once. The remaining pairs are compared one by one.
        let mut rest = self;
        while rest.len() > 33 {
            let pairs = rest[..32].iter().zip(&rest[1..33]);
            if pairs.fold(0_u32, |inversions, (a, b)| inversions | !(a <= b) as u32) != 0 {
                return false;
            }
            rest = &rest[32..];
        }
        rest.windows(2).all(|pair| pair[0] <= pair[1])
    }
    fn is_sorted_by<'a, F: FnMut(&'a T, &'a T) -> bool>(&'a self, mut in_order: F) -> bool
    where
        T: 'a,
    {
        self.windows(2).all(|it| in_order(&it[0], &it[1]))
    }
    fn is_sorted_by_key<'a, F: FnMut(&'a T) -> K, K: PartialOrd>(&'a self, key: F) -> bool
    where
        T: 'a,
    {
        let mut keys = self.iter().map(key);
        let Some(first) = keys.next() else { return true };
        keys.try_fold(first, |last, key| (last <= key).then_some(key)).is_some()
    }
}

//- 1.82 Iterator is_sorted is_sorted_by is_sorted_by_key
pub trait IteratorIsSorted: Iterator + Sized {
    fn is_sorted(self) -> bool
    where
        Self::Item: PartialOrd,
    {
        IteratorIsSorted::is_sorted_by(self, |a, b| a <= b)
    }
    fn is_sorted_by<F: FnMut(&Self::Item, &Self::Item) -> bool>(mut self, mut in_order: F) -> bool {
        let Some(first) = self.next() else { return true };
        self.try_fold(first, |last, item| in_order(&last, &item).then_some(item)).is_some()
    }
    fn is_sorted_by_key<F: FnMut(Self::Item) -> K, K: PartialOrd>(self, key: F) -> bool {
        IteratorIsSorted::is_sorted(self.map(key))
    }
}
impl<I: Iterator> IteratorIsSorted for I {}

//- 1.80 slice trim_ascii trim_ascii_start trim_ascii_end
pub trait BytesTrimAscii {
    fn trim_ascii_start(&self) -> &Self;
    fn trim_ascii_end(&self) -> &Self;
    fn trim_ascii(&self) -> &Self {
        BytesTrimAscii::trim_ascii_end(BytesTrimAscii::trim_ascii_start(self))
    }
}
impl BytesTrimAscii for [u8] {
    fn trim_ascii_start(&self) -> &Self {
        &self[self.iter().take_while(|it| it.is_ascii_whitespace()).count()..]
    }
    fn trim_ascii_end(&self) -> &Self {
        &self[..self.len() - self.iter().rev().take_while(|it| it.is_ascii_whitespace()).count()]
    }
}

//- 1.80 str trim_ascii trim_ascii_start trim_ascii_end
pub trait StrTrimAscii {
    fn trim_ascii_start(&self) -> &Self;
    fn trim_ascii_end(&self) -> &Self;
    fn trim_ascii(&self) -> &Self {
        StrTrimAscii::trim_ascii_end(StrTrimAscii::trim_ascii_start(self))
    }
}
impl StrTrimAscii for str {
    fn trim_ascii_start(&self) -> &Self {
        &self[self.bytes().take_while(u8::is_ascii_whitespace).count()..]
    }
    fn trim_ascii_end(&self) -> &Self {
        &self[..self.len() - self.bytes().rev().take_while(u8::is_ascii_whitespace).count()]
    }
}

//- 1.86 Vec pop_if
pub trait PopIf<T> {
    fn pop_if(&mut self, holds: impl FnOnce(&mut T) -> bool) -> Option<T>;
}
impl<T> PopIf<T> for Vec<T> {
    #[inline]
    fn pop_if(&mut self, holds: impl FnOnce(&mut T) -> bool) -> Option<T> {
        self.last_mut().map_or(false, holds).then(|| self.pop())?
    }
}

//- 1.93 VecDeque pop_front_if pop_back_if
pub trait DequePopIf<T> {
    fn pop_front_if(&mut self, holds: impl FnOnce(&mut T) -> bool) -> Option<T>;
    fn pop_back_if(&mut self, holds: impl FnOnce(&mut T) -> bool) -> Option<T>;
}
impl<T> DequePopIf<T> for ::std::collections::VecDeque<T> {
    #[inline]
    fn pop_front_if(&mut self, holds: impl FnOnce(&mut T) -> bool) -> Option<T> {
        self.front_mut().map_or(false, holds).then(|| self.pop_front())?
    }
    #[inline]
    fn pop_back_if(&mut self, holds: impl FnOnce(&mut T) -> bool) -> Option<T> {
        self.back_mut().map_or(false, holds).then(|| self.pop_back())?
    }
}

//- 1.74 Error other
pub trait ErrorOther {
    fn other<E: Into<Box<dyn Send + ::std::error::Error + Sync>>>(cause: E) -> Self;
}
impl ErrorOther for ::std::io::Error {
    fn other<E: Into<Box<dyn Send + ::std::error::Error + Sync>>>(cause: E) -> Self {
        Self::new(::std::io::ErrorKind::Other, cause)
    }
}

//- 1.82 iter repeat_n RepeatN
pub fn repeat_n<T: Clone>(value: T, count: usize) -> RepeatN<T> {
    RepeatN { value: (count > 0).then_some(value), count }
}
#[derive(Clone)]
pub struct RepeatN<T> {
    value: Option<T>,
    count: usize,
}
impl<T: Clone> Iterator for RepeatN<T> {
    type Item = T;
    #[inline]
    fn next(&mut self) -> Option<T> {
        self.count = self.count.checked_sub(1)?;
        // The last one is the value itself, and no clone.
        if self.count == 0 {
            self.value.take()
        } else {
            self.value.clone()
        }
    }
    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.count, Some(self.count))
    }
    fn nth(&mut self, skipped: usize) -> Option<T> {
        self.count = self.count.saturating_sub(skipped);
        if self.count == 0 {
            self.value = None;
        }
        self.next()
    }
    fn count(self) -> usize {
        self.count
    }
    fn last(self) -> Option<T> {
        self.value
    }
}
impl<T: Clone> DoubleEndedIterator for RepeatN<T> {
    fn next_back(&mut self) -> Option<T> {
        self.next()
    }
    fn nth_back(&mut self, skipped: usize) -> Option<T> {
        self.nth(skipped)
    }
}
impl<T: Clone> ExactSizeIterator for RepeatN<T> {}
impl<T: Clone> ::std::iter::FusedIterator for RepeatN<T> {}
impl<T: ::std::fmt::Debug> ::std::fmt::Debug for RepeatN<T> {
    fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
        f.debug_struct("RepeatN").field("count", &self.count).field("element", &self.value).finish()
    }
}

//- 1.0 Unnamed unnamed_repeat_n
pub fn unnamed_repeat_n<T: Clone>(
    value: T,
    count: usize,
) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator + ::std::iter::FusedIterator + Clone {
    let (mut value, mut left) = ((count > 0).then_some(value), count);
    (0..count).map(move |_| {
        left -= 1;
        // The last item is the value itself, and no clone.
        if ::std::mem::needs_drop::<T>() {
            return if left > 0 { value.clone() } else { value.take() }.unwrap();
        }
        // With no check and no write here, the compiler can fill memory in blocks.
        // SAFETY: `count` is not 0, so the value is there. It needs no drop, and is read last.
        unsafe {
            let original = value.as_ref().unwrap_unchecked();
            if left > 0 {
                original.clone()
            } else {
                ::std::ptr::read(original)
            }
        }
    })
}

//- 1.80 sync LazyLock
pub struct LazyLock<T, F = fn() -> T> {
    value: ::std::sync::OnceLock<T>,
    make: ::std::sync::Mutex<Option<F>>,
}
impl<T, F: FnOnce() -> T> LazyLock<T, F> {
    pub const fn new(make: F) -> Self {
        LazyLock { value: ::std::sync::OnceLock::new(), make: ::std::sync::Mutex::new(Some(make)) }
    }
    #[inline]
    pub fn force(lazy: &Self) -> &T {
        lazy.value.get_or_init(|| {
            let make = lazy.make.lock().unwrap().take();
            make.expect("an earlier try to make this value has failed")()
        })
    }
    pub fn force_mut(lazy: &mut Self) -> &mut T {
        Self::force(lazy);
        lazy.value.get_mut().unwrap()
    }
    pub fn get(lazy: &Self) -> Option<&T> {
        lazy.value.get()
    }
    pub fn get_mut(lazy: &mut Self) -> Option<&mut T> {
        lazy.value.get_mut()
    }
}
impl<T, F: FnOnce() -> T> ::std::ops::Deref for LazyLock<T, F> {
    type Target = T;
    #[inline]
    fn deref(&self) -> &T {
        Self::force(self)
    }
}
impl<T, F: FnOnce() -> T> ::std::ops::DerefMut for LazyLock<T, F> {
    fn deref_mut(&mut self) -> &mut T {
        Self::force_mut(self)
    }
}
impl<T: Default> Default for LazyLock<T> {
    fn default() -> Self {
        Self::new(T::default)
    }
}
impl<T: ::std::fmt::Debug, F> ::std::fmt::Debug for LazyLock<T, F> {
    fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
        match self.value.get() {
            Some(value) => f.debug_tuple("LazyLock").field(value).finish(),
            None => f.debug_tuple("LazyLock").field(&::std::format_args!("<uninit>")).finish(),
        }
    }
}

//- 1.80 cell LazyCell
pub struct LazyCell<T, F = fn() -> T> {
    value: ::std::cell::OnceCell<T>,
    make: ::std::cell::Cell<Option<F>>,
}
impl<T, F: FnOnce() -> T> LazyCell<T, F> {
    pub const fn new(make: F) -> Self {
        LazyCell { value: ::std::cell::OnceCell::new(), make: ::std::cell::Cell::new(Some(make)) }
    }
    #[inline]
    pub fn force(lazy: &Self) -> &T {
        lazy.value
            .get_or_init(|| lazy.make.take().expect("this value is being made, or has failed")())
    }
    pub fn force_mut(lazy: &mut Self) -> &mut T {
        Self::force(lazy);
        lazy.value.get_mut().unwrap()
    }
    pub fn get(lazy: &Self) -> Option<&T> {
        lazy.value.get()
    }
    pub fn get_mut(lazy: &mut Self) -> Option<&mut T> {
        lazy.value.get_mut()
    }
}
impl<T, F: FnOnce() -> T> ::std::ops::DerefMut for LazyCell<T, F> {
    fn deref_mut(&mut self) -> &mut T {
        Self::force_mut(self)
    }
}
impl<T: Default> Default for LazyCell<T> {
    fn default() -> Self {
        Self::new(T::default)
    }
}
impl<T, F: FnOnce() -> T> ::std::ops::Deref for LazyCell<T, F> {
    type Target = T;
    #[inline]
    fn deref(&self) -> &T {
        Self::force(self)
    }
}
impl<T: ::std::fmt::Debug, F> ::std::fmt::Debug for LazyCell<T, F> {
    fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
        match self.value.get() {
            Some(value) => f.debug_tuple("LazyCell").field(value).finish(),
            None => f.debug_tuple("LazyCell").field(&::std::format_args!("<uninit>")).finish(),
        }
    }
}

//- 1.84 ptr dangling* dangling_mut
pub const fn dangling<T>() -> *const T {
    dangling_mut()
}
pub const fn dangling_mut<T>() -> *mut T {
    ::std::mem::align_of::<T>() as *mut T
}

//- 1.76 ptr from_ref* from_mut* addr_eq
pub const fn from_ref<T: ?Sized>(value: &T) -> *const T {
    value
}
pub fn from_mut<T: ?Sized>(value: &mut T) -> *mut T {
    value
}
pub fn addr_eq<T: ?Sized, U: ?Sized>(a: *const T, b: *const U) -> bool {
    a.cast::<u8>() == b.cast::<u8>()
}

//- 1.87 NonZero isqrt* midpoint* cast_signed* cast_unsigned*
pub trait NonZeroMethods<Signed> {
    fn isqrt(self) -> Self;
    fn midpoint(self, other: Self) -> Self;
    fn cast_signed(self) -> Signed;
}
pub trait NonZeroCastUnsigned<Unsigned> {
    fn cast_unsigned(self) -> Unsigned;
}
macro_rules! non_zero {
    ($($unsigned:ident $signed:ident),*) => {$(
        impl NonZeroMethods<::std::num::$signed> for ::std::num::$unsigned {
            fn isqrt(self) -> Self {
                // Newton's steps fall until they reach the root.
                let (number, mut root) = (self.get(), 1 << (self.ilog2() / 2 + 1));
                while number / root < root {
                    root = (root + number / root) / 2;
                }
                Self::new(root).unwrap()
            }
            fn midpoint(self, other: Self) -> Self {
                let (a, b) = (self.get(), other.get());
                Self::new(a / 2 + b / 2 + (a & b & 1)).unwrap()
            }
            fn cast_signed(self) -> ::std::num::$signed {
                ::std::num::$signed::new(self.get() as _).unwrap()
            }
        }
        impl NonZeroCastUnsigned<::std::num::$unsigned> for ::std::num::$signed {
            fn cast_unsigned(self) -> ::std::num::$unsigned {
                ::std::num::$unsigned::new(self.get() as _).unwrap()
            }
        }
    )*};
}
non_zero!(
    NonZeroU8 NonZeroI8, NonZeroU16 NonZeroI16, NonZeroU32 NonZeroI32, NonZeroU64 NonZeroI64,
    NonZeroU128 NonZeroI128, NonZeroUsize NonZeroIsize
);

//- 1.0 Const isqrt checked_isqrt midpoint is_multiple_of cast_signed cast_unsigned
pub struct Const<T>(pub T);
macro_rules! in_constants {
    ($($unsigned:ty, $signed:ty);*) => {$(
        impl Const<$unsigned> {
            pub const fn isqrt(self) -> $unsigned {
                if self.0 == 0 {
                    return 0;
                }
                // Newton's steps fall until they reach the root.
                let mut root = 1 << (self.0.ilog2() / 2 + 1);
                while self.0 / root < root {
                    root = (root + self.0 / root) / 2;
                }
                root
            }
            pub const fn midpoint(self, other: $unsigned) -> $unsigned {
                self.0 / 2 + other / 2 + (self.0 & other & 1)
            }
            pub const fn is_multiple_of(self, factor: $unsigned) -> bool {
                if factor == 0 { self.0 == 0 } else { self.0 % factor == 0 }
            }
            pub const fn cast_signed(self) -> $signed {
                self.0 as $signed
            }
        }
        impl Const<$signed> {
            pub const fn isqrt(self) -> $signed {
                ::std::assert!(self.0 >= 0, "a negative number has no square root");
                Const(self.0 as $unsigned).isqrt() as $signed
            }
            pub const fn checked_isqrt(self) -> Option<$signed> {
                if self.0 < 0 { None } else { Some(self.isqrt()) }
            }
            pub const fn midpoint(self, other: $signed) -> $signed {
                let floor = (self.0 >> 1) + (other >> 1) + (self.0 & other & 1);
                floor + (floor < 0 && (self.0 ^ other) & 1 == 1) as $signed
            }
            pub const fn cast_unsigned(self) -> $unsigned {
                self.0 as $unsigned
            }
        }
    )*};
}
in_constants!(u8, i8; u16, i16; u32, i32; u64, i64; u128, i128; usize, isize);
