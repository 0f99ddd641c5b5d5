//! Tests `cargo xtask view`.

use crate::scratch::{run, Scratch};
use std::fs;
use std::io::Cursor;

/// Converts a PNG picture to text, by reading the centre of each cell.
fn cells(scratch: &Scratch, path: &str, columns: usize) -> String {
    let file = Cursor::new(fs::read(scratch.path(path)).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let cell = width / columns;
    let line = |pixels: &[u8]| {
        let centres = pixels.iter().skip(cell / 2).step_by(cell);
        let marks = centres.map(|&shade| if shade > 127 { '*' } else { ' ' });
        marks.chain(['\n']).collect::<String>()
    };
    pixels.chunks(width).skip(cell).step_by(2 * cell).map(line).collect()
}

#[test_gates::slow]
#[test]
fn the_picture_is_the_solutions_output() {
    let scratch = Scratch::with(&["2447", "1030"]);
    let output = scratch.xtask("view 2447 27").succeeds();
    let expected = scratch.read("solutions/boj2447/samples/2.out");
    assert_eq!(cells(&scratch, output.stdout.trim(), 27), expected);

    scratch.xtask("view 1030 1 3 1 0 2 0 2 -o new/a.png").succeeds();
    assert_eq!(cells(&scratch, "new/a.png", 3), "   \n * \n   \n");
    run(&mut scratch.command("view 2447 -o new/a.png"), "3\n").succeeds();
    assert_eq!(cells(&scratch, "new/a.png", 3), "***\n* *\n***\n");
}

#[test_gates::slow]
#[test]
fn a_failure_writes_no_picture_and_loses_no_file() {
    let scratch = Scratch::with(&["2447"]);
    scratch.xtask("view 2447 4 -o a.png").fails().says("a power of 3");
    assert!(!scratch.path("a.png").exists());
    scratch.write("notes.txt", "mine");
    scratch.xtask("view 2447 3 -o notes.txt").fails().says("not a PNG");
    assert_eq!(scratch.read("notes.txt"), "mine");
}
