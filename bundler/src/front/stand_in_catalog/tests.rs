//! Compares each stand-in with the real std: on every value of the small types, and on seeded
//! random values of the larger types.

// These tests call std's newer items, so they need a later Rust than the tool's minimum version.
#![allow(clippy::incompatible_msrv)]

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::num::NonZero;
use std::time::Duration;

use fastrand::Rng;

use super::library as ours;

/// Returns test values of an integer type: every value if it has 8 bits, and otherwise small
/// numbers, its extremes, squares and their predecessors, and seeded random numbers.
macro_rules! values {
    ($type:ty, $count:expr) => {{
        let mut rng = Rng::with_seed(1);
        let mut values: Vec<$type> = (-128..128).map(|it: i32| it as $type).collect();
        for _ in (0..$count).filter(|_| <$type>::BITS > 8) {
            let any = (rng.u128(..) as $type) >> rng.u32(..<$type>::BITS);
            let root = (any & <$type>::MAX).isqrt();
            let edge = rng.u8(..3) as $type;
            values.extend([any, root * root, (root * root).wrapping_sub(1)]);
            values.extend([<$type>::MAX - edge, <$type>::MIN + edge]);
        }
        values
    }};
}

macro_rules! integers {
    ($($test:ident: $unsigned:ty, $signed:ty;)*) => {$(
        #[test]
        fn $test() {
            let small = (0..=u16::MAX).map(|it| it as $unsigned);
            for a in values!($unsigned, 20_000).into_iter().chain(small) {
                assert_eq!(ours::UnsignedIsqrt::isqrt(a), a.isqrt(), "{a}");
                let signed = a.cast_signed();
                assert_eq!(ours::CastSigned::cast_signed(a), signed);
                assert_eq!(ours::CastUnsigned::cast_unsigned(signed), a);
                assert_eq!(ours::SignedIsqrt::checked_isqrt(signed), signed.checked_isqrt(), "{a}");
                assert_eq!(ours::Const(a).isqrt(), a.isqrt(), "{a}");
                assert_eq!(ours::Const(a).cast_signed(), signed);
                assert_eq!(ours::Const(signed).cast_unsigned(), a);
                assert_eq!(ours::Const(signed).checked_isqrt(), signed.checked_isqrt(), "{a}");
                let Some(a) = NonZero::new(a) else { continue };
                assert_eq!(ours::NonZeroMethods::isqrt(a), a.isqrt(), "{a}");
                assert_eq!(ours::NonZeroMethods::cast_signed(a), a.cast_signed());
                assert_eq!(ours::NonZeroCastUnsigned::cast_unsigned(a.cast_signed()), a);
            }
            let values = values!($unsigned, 30);
            for (a, b) in values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b))) {
                assert_eq!(ours::UnsignedMidpoint::midpoint(a, b), a.midpoint(b), "{a} {b}");
                assert_eq!(ours::IsMultipleOf::is_multiple_of(a, b), a.is_multiple_of(b), "{a} {b}");
                assert_eq!(ours::Const(a).midpoint(b), a.midpoint(b), "{a} {b}");
                assert_eq!(ours::Const(a).is_multiple_of(b), a.is_multiple_of(b), "{a} {b}");
                if let (Some(a), Some(b)) = (NonZero::new(a), NonZero::new(b)) {
                    assert_eq!(ours::NonZeroMethods::midpoint(a, b), a.midpoint(b));
                }
                // Also try each pair with the top bit flipped, which gives the signed type's
                // extremes.
                for turn in [0, <$signed>::MIN] {
                    let (a, b) = (a.cast_signed() ^ turn, b.cast_signed() ^ turn);
                    assert_eq!(ours::SignedMidpoint::midpoint(a, b), a.midpoint(b), "{a} {b}");
                    assert_eq!(ours::Const(a).midpoint(b), a.midpoint(b), "{a} {b}");
                }
            }
        }
    )*};
}

integers! {
    integers_of_8_bits: u8, i8;
    integers_of_16_bits: u16, i16;
    integers_of_32_bits: u32, i32;
    integers_of_64_bits: u64, i64;
    integers_of_128_bits: u128, i128;
    integers_of_a_pointers_size: usize, isize;
}

#[test]
#[should_panic(expected = "no square root")]
fn a_negative_number_has_no_root() {
    ours::SignedIsqrt::isqrt(-1);
}

#[test]
fn the_midpoint_of_floats() {
    macro_rules! check {
        ($type:ty, $bits:ident) => {
            let mut rng = Rng::with_seed(2);
            let mut values = vec![0.0, 1.0, <$type>::MAX, <$type>::INFINITY, <$type>::NAN];
            values.extend((1..8).map(<$type>::from_bits));
            values.extend(
                (1..8).map(|it| <$type>::from_bits(<$type>::MIN_POSITIVE.to_bits() * it + 1)),
            );
            values.extend((0..200).map(|_| <$type>::from_bits(rng.$bits(..))));
            values.extend((0..50).map(|_| <$type>::MAX * rng.f32() as $type));
            values.extend(values.clone().iter().map(|it| -it));
            for (a, b) in values.iter().flat_map(|&a| values.iter().map(move |&b| (a, b))) {
                let (got, want) = (ours::FloatMidpoint::midpoint(a, b), a.midpoint(b));
                assert!(
                    got.to_bits() == want.to_bits() || got.is_nan() && want.is_nan(),
                    "{a:e} {b:e}"
                );
            }
        };
    }
    check!(f32, u32);
    check!(f64, u64);
}

/// Returns every list of up to six elements drawn from `items`, and some long lists.
fn lists<T: Copy>(items: [T; 3]) -> Vec<Vec<T>> {
    let digits = |number: usize, length| {
        Vec::from_iter((0..length).map(|at| items[number / 3_usize.pow(at) % 3]))
    };
    let short =
        (0..7).flat_map(|length| (0..3_usize.pow(length)).map(move |it| digits(it, length)));
    let long = (30..70).flat_map(|length| {
        (0..length)
            .map(move |odd| Vec::from_iter((0..length).map(|at| items[usize::from(at == odd)])))
    });
    short.chain(long).collect()
}

/// Passes a comparison closure to `run`. Returns `run`'s result and the arguments of each call of
/// that closure.
fn traced<T>(run: impl FnOnce(&dyn Fn(&u8, &u8) -> bool) -> T) -> (T, Vec<(u8, u8)>) {
    let calls = RefCell::new(Vec::new());
    let result = run(&|&a, &b| {
        calls.borrow_mut().push((a, b));
        a <= b
    });
    (result, calls.into_inner())
}

type SizeHint = (usize, Option<usize>);

/// Takes eight items from the two ends of an iterator, and returns each with the size hint after
/// it.
fn drained<I: DoubleEndedIterator>(mut all: I) -> Vec<(Option<I::Item>, SizeHint)> {
    let steps = (0..8)
        .map(|step| (if step % 3 == 1 { all.next_back() } else { all.next() }, all.size_hint()));
    steps.collect()
}

#[test]
fn chunks_and_order() {
    use ours::{
        IteratorIsSorted as OfIterator, SliceChunkBy, SliceChunkByMut, SliceIsSorted as OfSlice,
    };
    for list in lists([0, 1, 2]) {
        let (list, mut copy, mut other) = (&list[..], list.clone(), list.clone());
        macro_rules! same {
            (|$f:ident| $ours:expr, $theirs:expr) => {
                assert_eq!(traced(|$f| $ours), traced(|$f| $theirs), "{list:?}")
            };
        }
        same!(|f| drained(SliceChunkBy::chunk_by(list, f).clone()), drained(list.chunk_by(f)));
        same!(|f| SliceChunkBy::chunk_by(list, f).last(), list.chunk_by(f).last());
        same!(
            |f| drained(SliceChunkByMut::chunk_by_mut(&mut copy[..], f)),
            drained(other.chunk_by_mut(f))
        );
        same!(|f| OfSlice::is_sorted_by(list, f), list.is_sorted_by(f));
        same!(
            |f| OfSlice::is_sorted_by_key(list, |it| f(it, &1)),
            list.is_sorted_by_key(|it| f(it, &1))
        );
        let items = || list.iter().copied();
        same!(|f| OfIterator::is_sorted_by(items(), f), Iterator::is_sorted_by(items(), f));
        same!(
            |f| OfIterator::is_sorted_by_key(items(), |it| f(&it, &1)),
            Iterator::is_sorted_by_key(items(), |it| f(&it, &1))
        );
    }
    for list in lists([0.0, 1.0, f64::NAN]) {
        assert_eq!(OfSlice::is_sorted(&list[..]), list.is_sorted(), "{list:?}");
        let (mut ours, mut theirs) = (list.iter(), list.iter());
        assert_eq!(
            (OfIterator::is_sorted(&mut ours), ours.len()),
            (Iterator::is_sorted(&mut theirs), theirs.len())
        );
    }
}

#[test]
fn trimming() {
    use ours::{BytesTrimAscii as Bytes, StrTrimAscii as Str};
    let singles =
        (0..=255).map(|byte| String::from_iter([char::from(byte), 'a', char::from(byte)]));
    for text in lists([' ', '\n', 'é']).into_iter().map(String::from_iter).chain(singles) {
        let (text, bytes) = (text.as_str(), text.as_bytes());
        let got = [Str::trim_ascii(text), Str::trim_ascii_start(text), Str::trim_ascii_end(text)];
        assert_eq!(got, [text.trim_ascii(), text.trim_ascii_start(), text.trim_ascii_end()]);
        let got = [
            Bytes::trim_ascii(bytes),
            Bytes::trim_ascii_start(bytes),
            Bytes::trim_ascii_end(bytes),
        ];
        assert_eq!(got, [bytes.trim_ascii(), bytes.trim_ascii_start(), bytes.trim_ascii_end()]);
    }
}

#[test]
fn options_and_results() {
    for option in [None, Some(1), Some(2)] {
        assert_eq!(
            ours::IsNoneOr::is_none_or(option, |it| it == 1),
            option.is_none_or(|it| it == 1)
        );
        let (mut a, mut b) = (option, option);
        assert_eq!(ours::TakeIf::take_if(&mut a, grows_to_two), b.take_if(grows_to_two));
        assert_eq!(ours::OptionAsSlice::as_slice(&a), b.as_slice());
        assert_eq!(ours::OptionAsSlice::as_mut_slice(&mut a), b.as_mut_slice());
        let result = option.ok_or(7);
        let got = traced(|f| ours::OptionInspect::inspect(option, |it| _ = f(it, it)));
        assert_eq!(got, traced(|f| option.inspect(|it| _ = f(it, it))));
        let got = traced(|f| ours::ResultInspect::inspect(result, |it| _ = f(it, it)));
        assert_eq!(got, traced(|f| result.inspect(|it| _ = f(it, it))));
        let got = traced(|f| ours::ResultInspect::inspect_err(result, |it| _ = f(it, it)));
        assert_eq!(got, traced(|f| result.inspect_err(|it| _ = f(it, it))));
    }
}

fn grows_to_two(number: &mut u8) -> bool {
    *number += 1;
    *number == 2
}

#[test]
fn popping() {
    for list in lists([0, 1, 2]) {
        let (mut a, mut b) = (list.clone(), list.clone());
        assert_eq!((ours::PopIf::pop_if(&mut a, grows_to_two), &a), (b.pop_if(grows_to_two), &b));
        let (mut a, mut b) = (VecDeque::from(list.clone()), VecDeque::from(list));
        assert_eq!(
            ours::DequePopIf::pop_front_if(&mut a, grows_to_two),
            b.pop_front_if(grows_to_two)
        );
        assert_eq!(
            ours::DequePopIf::pop_back_if(&mut a, grows_to_two),
            b.pop_back_if(grows_to_two)
        );
        assert_eq!(a, b);
    }
}

#[test]
fn repeating_clones_and_drops_as_often() {
    use std::rc::Rc;
    fn counts(
        mut all: impl DoubleEndedIterator<Item = Rc<()>> + Clone,
        skipped: usize,
        value: &Rc<()>,
    ) -> String {
        let at_first = Rc::strong_count(value);
        let (count, last) = (all.clone().count(), all.clone().last());
        let taken =
            (all.nth(skipped).is_some(), Rc::strong_count(value), all.nth_back(1).is_some());
        format!(
            "{at_first} {count} {last:?} {taken:?} {:?} {}",
            drained(all.by_ref()),
            Rc::strong_count(value)
        )
    }
    let value = Rc::new(());
    for (count, skipped) in (0..12).flat_map(|count| (0..6).map(move |it| (count, it))) {
        let got = counts(ours::repeat_n(value.clone(), count), skipped, &value);
        assert_eq!(got, counts(std::iter::repeat_n(value.clone(), count), skipped, &value));
        assert_eq!(got, counts(ours::unnamed_repeat_n(value.clone(), count), skipped, &value));
    }
    let roomy: Vec<u8> = Vec::with_capacity(99);
    assert_eq!(Vec::from_iter(ours::repeat_n(roomy, 2).map(|it| it.capacity())), [0, 99]);
}

#[test]
fn the_faster_repetition_ends_with_the_value_itself() {
    /// Each clone is one higher than its original.
    #[derive(Debug, PartialEq)]
    struct Generation(u8);
    impl Clone for Generation {
        fn clone(&self) -> Self {
            Generation(self.0 + 1)
        }
    }
    for count in 0..10 {
        let got = drained(ours::unnamed_repeat_n(Generation(0), count));
        assert_eq!(got, drained(std::iter::repeat_n(Generation(0), count)));
        let got = drained(ours::unnamed_repeat_n(vec![Generation(0)], count));
        assert_eq!(got, drained(std::iter::repeat_n(vec![Generation(0)], count)));
    }
}

#[test]
fn is_sorted_makes_the_comparisons_that_std_makes() {
    struct Traced<'a>(u8, &'a dyn Fn(&u8, &u8) -> bool);
    impl PartialEq for Traced<'_> {
        fn eq(&self, other: &Self) -> bool {
            self.0 == other.0
        }
    }
    impl PartialOrd for Traced<'_> {
        fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
            (self.1)(&self.0, &other.0);
            self.0.partial_cmp(&other.0)
        }
    }
    for list in lists([0, 1, 2]) {
        let with = |is_sorted: fn(&[Traced]) -> bool| {
            traced(|f| is_sorted(&Vec::from_iter(list.iter().map(|&it| Traced(it, f)))))
        };
        let got = with(|it| ours::SliceIsSorted::is_sorted(it));
        assert_eq!(got, with(|it| it.is_sorted()), "{list:?}");
    }
}

#[test]
fn lazy_values_are_made_once_and_stay_poisoned() {
    let calls = Cell::new(0);
    let make = || calls.replace(calls.get() + 1);
    let (mut lock, cell) = (ours::LazyLock::new(make), ours::LazyCell::new(make));
    assert_eq!((calls.get(), *lock, *cell, *lock, *cell, calls.get()), (0, 0, 1, 0, 1, 2));
    *lock += 5;
    assert_eq!((*lock, *ours::LazyLock::<u8>::default()), (5, 0));

    static OURS: ours::LazyLock<u8> = ours::LazyLock::new(|| panic!());
    static THEIRS: std::sync::LazyLock<u8> = std::sync::LazyLock::new(|| panic!());
    for _ in 0..2 {
        let fails = |read: fn() -> u8| std::panic::catch_unwind(read).is_err();
        assert_eq!(fails(|| *OURS), fails(|| *THEIRS));
    }
}

#[test]
fn lazy_values_are_seen_and_changed_as_stds_are() {
    macro_rules! steps {
        ($type:ty) => {{
            let mut lazy = <$type>::default();
            let before = (<$type>::get(&lazy).copied(), <$type>::get_mut(&mut lazy).copied());
            *<$type>::force_mut(&mut lazy) += 2;
            *lazy += 3;
            (before, <$type>::get(&lazy).copied(), <$type>::get_mut(&mut lazy).copied())
        }};
    }
    assert_eq!(steps!(ours::LazyLock<u8>), steps!(std::sync::LazyLock<u8>));
    assert_eq!(steps!(ours::LazyCell<u8>), steps!(std::cell::LazyCell<u8>));
}

#[test]
fn debug_output_is_stds() {
    macro_rules! same {
        ($ours:expr, $theirs:expr) => {
            assert_eq!(format!("{0:?} {0:#?}", $ours), format!("{0:?} {0:#?}", $theirs))
        };
    }
    for count in 0..2 {
        same!(ours::repeat_n('a', count), std::iter::repeat_n('a', count));
    }
    same!(ours::SliceChunkBy::chunk_by(&[1, 2][..], i32::eq), [1, 2].chunk_by(i32::eq));
    let ours = (ours::LazyLock::new(|| 1), ours::LazyCell::new(|| 2));
    let theirs = (std::sync::LazyLock::new(|| 1), std::cell::LazyCell::new(|| 2));
    same!(ours, theirs);
    assert_eq!((*ours.0, *ours.1), (*theirs.0, *theirs.1));
    same!(ours, theirs);
}

#[test]
fn errors_durations_and_pointers() {
    let error: std::io::Error = ours::ErrorOther::other("why");
    assert_eq!(format!("{error:?}"), format!("{:?}", std::io::Error::other("why")));
    let durations = [Duration::ZERO, Duration::new(1, 5), Duration::new(2, 1), Duration::MAX];
    for (a, b) in durations.iter().flat_map(|&a| durations.map(|b| (a, b))) {
        assert_eq!(ours::DurationAbsDiff::abs_diff(a, b), a.abs_diff(b));
    }
    assert_eq!(ours::dangling::<u64>(), std::ptr::dangling());
    assert_eq!(ours::dangling_mut::<u16>(), std::ptr::dangling_mut());
    let mut pair = [1_u8, 2];
    assert_eq!(ours::from_mut(&mut pair), std::ptr::from_mut(&mut pair));
    assert_eq!(ours::from_ref(&pair), std::ptr::from_ref(&pair));
    for item in &pair {
        assert_eq!(ours::addr_eq(&pair[..], item), std::ptr::addr_eq(&pair[..], item));
    }
}
