//! Numbers are read as `str::parse` reads them, and written as `format!` writes them.

mod support;

use fastrand::Rng;
use oj_io::{Input, Word, WriteInt};
use std::fmt::{Debug, Display};
use std::io::{self, ErrorKind};
use support::{Pieces, SPACES};

macro_rules! for_each_integer {
    ($check:ident) => {
        for_each_integer!($check: i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize)
    };
    ($check:ident: $($type:ty)*) => {{
        $($check::<$type>();)*
    }};
}

#[test]
fn integers_are_read_as_parse_reads_them() {
    for_each_integer!(check_reading);
}

#[test]
fn floats_are_read_as_parse_reads_them() {
    check_reading::<f64>();
    let words = ["-0.0", ".5", "5.", "1e-7", "+2E3", "1e-999", "inf", "-inf", "16777217"];
    let text = words.join(" ");
    let read: Vec<f32> = Input::new(text.as_bytes()).read_vec(words.len()).unwrap();
    assert_eq!(read, words.map(|word| word.parse::<f32>().unwrap()));
}

#[test]
fn the_shortcut_reads_what_read_in_reads() {
    for seed in 0..8 {
        let mut random = Rng::with_seed(seed);
        let words = words(&mut random);
        let spaced = |word: &String| random.choice(SPACES).unwrap().to_owned() + word;
        let text: String = words.iter().map(spaced).collect();
        let [mut quick, mut plain] =
            [(); 2].map(|()| Input::new(Pieces::new(text.as_bytes(), seed)));
        while !plain.at_end().unwrap() {
            let range = [i64::MIN..=i64::MAX, -999..=99_999][random.usize(..2)].clone();
            let mut expected = || plain.read_in("N", range.clone()).map_err(|it| it.to_string());
            let most = random.usize(1..9);
            match quick.read_rows(["N"; 2], range.clone(), most) {
                Ok(rows) => {
                    assert!((1..=most).contains(&rows.len()));
                    rows.concat().into_iter().for_each(|it| assert_eq!(Ok(it), expected()));
                }
                Err(error) => {
                    assert_eq!(Err(error.to_string()), expected().and_then(|_| expected()))
                }
            }
        }
        assert!(quick.at_end().unwrap());
    }
    let text = format!("1\n23 \n line\n{:30}", "");
    let mut input = Input::new(text.as_bytes());
    assert!(input.read_rows(["N"], 0..=99, 0).unwrap().is_empty());
    assert_eq!(input.read_rows(["N"], 0..=99, 9).unwrap(), [[1], [23]]);
    assert_eq!(input.read_line().unwrap(), " line");
}

#[test]
fn a_number_may_straddle_the_end_of_a_full_buffer() {
    for padding in (1 << 16) - 25..=1 << 16 {
        let text = format!("1{}-123456789012345678 42{:30}", " ".repeat(padding), "");
        let read: Vec<i64> = Input::new(text.as_bytes()).read_vec(3).unwrap();
        assert_eq!(read, [1, -123456789012345678, 42]);
    }
}

#[test]
fn any_byte_among_digits_is_judged_as_parse_judges_it() {
    for byte in (0..=255).filter(|&byte| !(byte as char).is_whitespace()) {
        for at in 0..12 {
            let mut word = *b"987654321098";
            word[at] = byte;
            let text = [b"0 ", &word[..], &[b' '; 20]].concat();
            let read = Input::new(&text[..]).read::<(u8, i64)>().ok().map(|(_, value)| value);
            assert_eq!(read, String::from_utf8_lossy(&word).parse().ok(), "{word:?}");
            let mut input = Input::new(&text[..]);
            let rows = input.read_rows(["N"], i64::MIN..=i64::MAX, 2).unwrap();
            // The shortcut may leave the word, as it does one with a plus.
            let quick = rows.get(1).map(|row| row[0]).or_else(|| input.read().ok());
            assert_eq!(quick, read, "{word:?}");
        }
    }
}

#[test]
fn an_endless_number_is_refused() {
    let error = Input::new(io::repeat(b'0')).read::<u32>().unwrap_err();
    assert!(error.to_string().starts_with("expected u32, found 000"));
}

#[test]
fn integers_are_written_as_format_writes_them() {
    for_each_integer!(check_writing);
}

#[test]
fn a_failed_write_is_reported() {
    assert_eq!((&mut [0; 3][..]).writeln_int(123).unwrap_err().kind(), ErrorKind::WriteZero);
    assert!((&mut [0; 3][..]).writeln_ints(&[u128::MAX]).is_err());
}

fn check_reading<T: Word + PartialEq + Debug>() {
    for seed in 0..4 {
        let mut random = Rng::with_seed(seed);
        let words = words(&mut random);
        let mut text = String::new();
        for word in &words {
            text += random.choice(SPACES).unwrap();
            text += word;
        }
        let mut input = Input::new(Pieces::new(text.as_bytes(), seed));
        for word in &words {
            assert_eq!(input.read::<T>().ok(), word.parse().ok(), "seed {seed}: {word}");
        }
        assert!(input.at_end().unwrap());
    }
}

fn check_writing<T: Word + TryInto<i64> + Display + Copy>() {
    let words = words(&mut Rng::with_seed(0));
    let values: Vec<T> = words.iter().filter_map(|word| word.parse().ok()).collect();
    let (mut written, mut expected) = (Vec::new(), String::new());
    for &value in &values {
        written.write_int(value).unwrap();
        written.writeln_int(value).unwrap();
        expected += &format!("{value}{value}\n");
    }
    for count in [0, 1, values.len()] {
        written.writeln_ints(&values[..count]).unwrap();
        let texts: Vec<_> = values[..count].iter().map(T::to_string).collect();
        expected += &(texts.join(" ") + "\n");
    }
    assert_eq!(String::from_utf8(written).unwrap(), expected);
}

/// The neighbours of each power of 2 and of 10, random numbers, and near misses.
fn words(random: &mut Rng) -> Vec<String> {
    let powers = (0..128).map(|n| 1u128 << n).chain((0..39).map(|n| 10u128.pow(n)));
    let mut numbers: Vec<_> = powers.flat_map(|power| [power - 1, power, power + 1]).collect();
    numbers.push(u128::MAX);
    numbers.extend((0..500).map(|_| random.u128(..) >> random.u32(..128)));
    let mut words = vec![format!("{}0", u128::MAX), format!("{:0>40}", 7)];
    for number in numbers {
        words.extend([format!("{number}"), format!("-{number}")]);
        let length = random.usize(1..12);
        words.push(
            (0..length)
                .map(|_| random.choice(b"0001239+-./:").unwrap())
                .map(|&b| b as char)
                .collect(),
        );
    }
    random.shuffle(&mut words);
    words
}
