//! A canvas must agree with a list of strings.

use fastrand::Rng;
use fractal_core::{Canvas, Point, Size};
use std::io::ErrorKind;

#[test]
fn drawing_agrees_with_a_list_of_strings() {
    for seed in 0..200 {
        let mut random = Rng::with_seed(seed);
        let (height, width) = (random.usize(1..6), random.usize(1..9));
        let mut canvas = Canvas::new(Size { height, width }).unwrap();
        let mut rows = vec![" ".repeat(width); height];
        for _ in 0..random.usize(..20) {
            let (row, column) = (random.usize(..=height), random.usize(..=width));
            let text = random.choice(["*", "/\\", " ", "# #", ""]).unwrap();
            let fits = row < height && column + text.len() <= width;
            assert_eq!(canvas.draw(Point { row, column }, text).is_ok(), fits, "seed {seed}");
            if fits {
                rows[row].replace_range(column..column + text.len(), text);
            }
        }
        let (mut padded, mut trimmed) = (Vec::new(), Vec::new());
        canvas.write_padded(&mut padded).unwrap();
        canvas.write_trimmed(&mut trimmed).unwrap();
        assert_eq!(padded, (rows.join("\n") + "\n").as_bytes());
        let rows: Vec<_> = rows.iter().map(|row| row.trim_end()).collect();
        assert_eq!(trimmed, (rows.join("\n") + "\n").as_bytes());
    }
}

#[test]
fn bad_sizes_and_drawings_are_errors() {
    let kind = |height, width| Canvas::new(Size { height, width }).unwrap_err().kind();
    assert_eq!([kind(0, 1), kind(1, 0)], [ErrorKind::InvalidInput; 2]);
    assert_eq!([kind(1 << 16, 1 << 15), kind(usize::MAX, 2)], [ErrorKind::OutOfMemory; 2]);

    let mut canvas = Canvas::new(Size { height: 2, width: 5 }).unwrap();
    let mut refusal =
        |row, column, text| canvas.draw(Point { row, column }, text).unwrap_err().to_string();
    assert!(refusal(1, 4, "**").contains("row 1, column 4 leaves the canvas of 2 by 5"));
    assert!(refusal(0, usize::MAX, "*").contains("leaves"));
    assert!(refusal(0, 0, "★").contains("printable ASCII"));
    assert!(refusal(0, 0, "\n").contains("printable ASCII"));
}
