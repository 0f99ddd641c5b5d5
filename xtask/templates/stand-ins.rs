// The workloads of `cargo xtask bench stand-ins`. It runs the one that standard input names, or
// lists their names. The benchmark appends the stand-ins as `mod ours`, and defines `pick!` to give
// either its first argument, which calls a stand-in, or its second, which calls std.

use std::collections::VecDeque;
use std::hint::black_box;
use std::num::NonZeroU64;
use std::time::Duration;

/// The stand-in's function of this name, from the trait, or std's, from the type.
macro_rules! method {
    ($ours:ident, $type:ty, $name:ident) => {
        pick!(<$type as ours::$ours>::$name, <$type>::$name)
    };
    ($ours:ident<_>, $type:ty, $name:ident) => {
        pick!(<$type as ours::$ours<_>>::$name, <$type>::$name)
    };
}

/// Sums `work` over some millions of well-mixed numbers.
fn over_numbers(millions: u64, mut work: impl FnMut(u64) -> u64) -> u64 {
    let numbers = (0..millions * 1_000_000).map(|it| it.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    numbers.fold(0, |sum, it| sum.wrapping_add(work(black_box(it))))
}

/// Sums `work` over the same input, again and again.
fn repeat<T>(times: usize, mut input: T, mut work: impl FnMut(&mut T) -> usize) -> u64 {
    (0..times).map(|_| work(black_box(&mut input)) as u64).sum()
}

fn ascending(length: u32, run: u32) -> Vec<u32> {
    (0..length).map(|it| it / run).collect()
}

fn padded() -> String {
    format!("{0}word{0}", " ".repeat(20))
}

macro_rules! repeat_n {
    ($value:expr, $count:expr) => {
        pick!(ours::unnamed_repeat_n, std::iter::repeat_n)($value, $count)
    };
}

const WORKLOADS: &[(&str, fn() -> u64)] = &[
    ("isqrt, u8", || over_numbers(20, |it| method!(UnsignedIsqrt, u8, isqrt)(it as u8).into())),
    ("isqrt, i8", || over_numbers(20, |it| method!(SignedIsqrt, i8, isqrt)(it as i8 & 127) as u64)),
    ("isqrt, u16", || over_numbers(10, |it| method!(UnsignedIsqrt, u16, isqrt)(it as u16).into())),
    ("isqrt, u32", || over_numbers(5, |it| method!(UnsignedIsqrt, u32, isqrt)(it as u32).into())),
    ("isqrt, u64", || over_numbers(4, method!(UnsignedIsqrt, u64, isqrt))),
    ("isqrt, u128", || {
        over_numbers(2, |it| method!(UnsignedIsqrt, u128, isqrt)(u128::from(it) << 60) as u64)
    }),
    ("isqrt, i64", || over_numbers(4, |it| method!(SignedIsqrt, i64, isqrt)((it / 2) as i64) as u64)),
    ("isqrt, NonZero", || {
        let isqrt = method!(NonZeroMethods<_>, NonZeroU64, isqrt);
        over_numbers(3, |it| isqrt(NonZeroU64::new(it | 1).unwrap()).get())
    }),
    ("isqrt in a const fn", || {
        over_numbers(3, |it| pick!(ours::Const(it).isqrt(), it.isqrt()))
    }),
    ("midpoint, u64", || over_numbers(30, |it| method!(UnsignedMidpoint, u64, midpoint)(it, it << 7))),
    ("midpoint, i64", || {
        let midpoint = method!(SignedMidpoint, i64, midpoint);
        over_numbers(20, |it| midpoint(it as i64, (it << 7) as i64) as u64)
    }),
    ("midpoint, f64", || {
        let midpoint = method!(FloatMidpoint, f64, midpoint);
        over_numbers(20, |it| midpoint(f64::from(it as u32), 3.0).to_bits())
    }),
    ("is_multiple_of", || {
        over_numbers(10, |it| method!(IsMultipleOf, u64, is_multiple_of)(it, it % 64).into())
    }),
    ("cast_signed, cast_unsigned", || {
        let signed = method!(CastSigned<_>, u64, cast_signed);
        over_numbers(40, |it| method!(CastUnsigned<_>, i64, cast_unsigned)(signed(it) >> 3))
    }),
    ("Duration::abs_diff", || {
        let abs_diff = method!(DurationAbsDiff, Duration, abs_diff);
        over_numbers(10, |it| abs_diff(Duration::from_nanos(it), Duration::from_secs(1 << 33)).as_secs())
    }),
    ("Option and Result", || {
        over_numbers(10, |it| {
            let (mut option, mut seen) = (black_box(it.checked_sub(1 << 60)), 0);
            method!(OptionInspect<_>, Option<u64>, inspect)(option, |it| seen ^= it);
            let result = option.ok_or(3);
            let _ = pick!(ours::ResultInspect::inspect_err, Result::inspect_err)(result, |it| seen ^= it);
            seen ^= method!(OptionAsSlice<_>, Option<u64>, as_slice)(&option).len() as u64;
            seen ^= u64::from(method!(IsNoneOr<_>, Option<u64>, is_none_or)(option, |it| it > 9));
            seen ^ method!(TakeIf<_>, Option<u64>, take_if)(&mut option, |it| *it > 9).unwrap_or(0)
        })
    }),
    ("chunk_by, short runs", || {
        repeat(3000, ascending(10_000, 2), |it| method!(SliceChunkBy<_>, [u32], chunk_by)(it, u32::eq).count())
    }),
    ("chunk_by, long runs, reversed", || {
        repeat(4000, ascending(10_000, 500), |it| {
            method!(SliceChunkBy<_>, [u32], chunk_by)(it, u32::eq).rev().count()
        })
    }),
    ("chunk_by_mut", || {
        repeat(3000, ascending(10_000, 5), |it| {
            method!(SliceChunkByMut<_>, [u32], chunk_by_mut)(it, u32::eq).count()
        })
    }),
    ("is_sorted, sorted", || {
        repeat(20_000, ascending(10_000, 1), |it| method!(SliceIsSorted<_>, [u32], is_sorted)(it).into())
    }),
    ("is_sorted, short and unsorted", || {
        let words = Vec::from_iter((0..30).rev().map(|it| format!("{it:02}")));
        repeat(10_000_000, words, |it| method!(SliceIsSorted<_>, [String], is_sorted)(it).into())
    }),
    ("is_sorted, long and unsorted", || {
        let numbers = Vec::from_iter((0..1000).rev());
        repeat(5_000_000, numbers, |it| method!(SliceIsSorted<_>, [u32], is_sorted)(it).into())
    }),
    ("is_sorted_by, is_sorted_by_key", || {
        repeat(3000, ascending(10_000, 1), |it| {
            let by = method!(SliceIsSorted<_>, [u32], is_sorted_by)(it, |a, b| a < b);
            (by && method!(SliceIsSorted<_>, [u32], is_sorted_by_key)(it, |it| it / 2)).into()
        })
    }),
    ("Iterator::is_sorted", || {
        repeat(5000, ascending(10_000, 1), |it| {
            pick!(ours::IteratorIsSorted::is_sorted, Iterator::is_sorted)(it.iter()).into()
        })
    }),
    ("trim_ascii, text", || repeat(1_000_000, padded(), |it| method!(StrTrimAscii, str, trim_ascii)(it).len())),
    ("trim_ascii, bytes", || {
        repeat(1_000_000, padded(), |it| method!(BytesTrimAscii, [u8], trim_ascii)(it.as_bytes()).len())
    }),
    ("pop_if", || {
        let mut stack = Vec::new();
        over_numbers(10, |number| {
            while method!(PopIf<_>, Vec<u64>, pop_if)(&mut stack, |it| *it < number).is_some() {}
            stack.push(number);
            stack.len() as u64
        })
    }),
    ("pop_front_if, pop_back_if", || {
        let mut queue = VecDeque::new();
        let pop_back_if = |queue: &mut _, number| {
            method!(DequePopIf<_>, VecDeque<u64>, pop_back_if)(queue, |it| *it < number)
        };
        over_numbers(8, |number| {
            while pop_back_if(&mut queue, number).is_some() {}
            queue.push_back(number);
            method!(DequePopIf<_>, VecDeque<u64>, pop_front_if)(&mut queue, |it| *it % 8 == 0);
            queue.len() as u64
        })
    }),
    ("io::Error::other", || {
        repeat(500_000, "why", |it| black_box(method!(ErrorOther, std::io::Error, other)(*it)).get_ref().is_some().into())
    }),
    ("repeat_n, into a Vec<u8>", || {
        repeat(500_000, Vec::new(), |row| {
            row.clear();
            row.extend(repeat_n!(b'*', black_box(4000)));
            row.len()
        })
    }),
    ("repeat_n, into a Vec<u64>", || {
        repeat(100_000, 1000, |it| black_box(Vec::from_iter(repeat_n!(black_box(7_u64), *it))).len())
    }),
    ("repeat_n, into a String", || {
        repeat(30_000, 1000, |it| black_box(String::from_iter(repeat_n!('*', *it))).len())
    }),
    ("repeat_n, of vectors", || {
        repeat(10_000, 100, |it| black_box(Vec::from_iter(repeat_n!(vec![1; 9], *it))).len())
    }),
    ("repeat_n, in a for loop", || {
        repeat(50_000, 1000, |count| {
            for it in repeat_n!(7, *count) {
                black_box(it);
            }
            *count
        })
    }),
    ("LazyLock", || {
        let lazy = pick!(ours::LazyLock::new, std::sync::LazyLock::new)(|| black_box(7));
        over_numbers(30, |it| it ^ **black_box(&lazy))
    }),
    ("LazyCell", || {
        let lazy = pick!(ours::LazyCell::new, std::cell::LazyCell::new)(|| black_box(7));
        over_numbers(30, |it| it ^ **black_box(&lazy))
    }),
    ("ptr", || {
        over_numbers(30, |it| {
            let (own, none) = pick!(
                (ours::from_ref(&it), ours::dangling::<u64>()),
                (std::ptr::from_ref(&it), std::ptr::dangling::<u64>())
            );
            pick!(ours::addr_eq, std::ptr::addr_eq)(black_box(own), none).into()
        })
    }),
];

fn main() {
    let wanted = std::io::read_to_string(std::io::stdin()).unwrap();
    match WORKLOADS.iter().find(|(name, _)| *name == wanted) {
        Some((_, work)) => println!("{}", work()),
        None => WORKLOADS.iter().for_each(|(name, _)| println!("{name}")),
    }
}
