//! Bad definitions and impossible sizes are errors, and come before any work.

use fractal_core::*;
use std::io::{self, ErrorKind, Result, Write};

#[test]
fn malformed_definitions_name_the_broken_rule() {
    let cases: [(&[&str], &[&str], &str); 10] = [
        (&[], &["**"], "not empty"),
        (&[""], &["**"], "not empty"),
        (&["**", "*"], &["**"], "tile's rows"),
        (&["★"], &["**"], "printable ASCII"),
        (&["\0"], &["**"], "printable ASCII"),
        (&["*"], &[], "two or more"),
        (&["*"], &["*."], "two or more"),
        (&["*"], &["* *"], "made of"),
        (&["*"], &["**", "*"], "mask's rows"),
        (&["*"], &["**", "*_"], "mask's rows"),
    ];
    for (tile, mask, rule) in cases {
        let message = Fractal::define(tile, mask).unwrap_err().to_string();
        assert!(message.contains(rule), "{tile:?} {mask:?}: {message}");
    }
    assert_eq!(kind(CARPET.with_blank(0)), Some(ErrorKind::InvalidInput));
}

#[test]
fn overflow_is_an_error() {
    assert_too_large(CARPET.at_depth(41));
    assert_too_large(CANTOR.at_depth(u32::MAX));
    assert_too_large(CARPET.with_gap(usize::MAX).at_depth(1));
    assert_too_large(CARPET.with_gap(usize::MAX / 2).at_depth(1));
    assert_too_large(Fractal::define(&["*"], &["*", "*"]).unwrap().at_depth(64));
}

#[test]
fn views_refuse_what_would_not_fit_in_memory() {
    let picture = CARPET.at_depth(19).unwrap();
    assert_too_large(picture.paint());
    assert_too_large(picture.placements());
    assert_too_large(picture.window(0..=1 << 20, 0..=1 << 20));
    assert_too_large(picture.write(io::sink()));
}

#[test]
#[allow(clippy::reversed_empty_ranges)]
fn a_window_lies_inside_the_picture_with_its_ends_in_order() {
    let picture = CARPET.at_depth(2).unwrap();
    for bad in [0..=9, 9..=9, 3..=2, 0..=usize::MAX] {
        for (rows, columns) in [(bad.clone(), 0..=8), (0..=8, bad)] {
            let window = picture.window(rows, columns);
            assert_eq!(kind(window), Some(ErrorKind::InvalidInput));
        }
    }
}

#[test]
fn nested_figures_refuse_no_layers_and_too_many() {
    type Figure = fn(usize, io::Sink) -> Result<()>;
    let figures: [Figure; 3] =
        [nested::write_triangles, nested::write_squares, nested::write_spiral];
    for write in figures {
        assert_eq!(kind(write(0, io::sink())), Some(ErrorKind::InvalidInput));
        assert_too_large(write(usize::MAX, io::sink()));
    }
}

#[test]
fn write_streams_and_stops_at_the_first_error() {
    // The whole picture has 3^28 cells, so this ends only if rows leave as they are made.
    let mut room = vec![0; 100_000];
    let out: &mut dyn Write = &mut room.as_mut_slice();
    let result = CARPET.at_depth(14).unwrap().write(out);
    assert_eq!(kind(result), Some(ErrorKind::WriteZero));
    assert!(room.iter().all(|&cell| cell == b'*'));
}

#[track_caller]
fn assert_too_large<T>(result: Result<T>) {
    assert_eq!(kind(result), Some(ErrorKind::OutOfMemory));
}

fn kind<T>(result: Result<T>) -> Option<ErrorKind> {
    result.err().map(|error| error.kind())
}
