//! Compares the sizes of minified bundles with cargo-equip's. A case's own size budget is its
//! `limit:` setting, which `tests/cases.rs` checks.

use crate::support::Case;

/// The size in bytes of cargo-equip's minified output for each of these cases.
const CARGO_EQUIP: [(&str, f64); 6] = [
    ("acl-dsu", 52_652.0),
    ("acl-convolution", 52_858.0),
    ("acl-lazy-segtree", 52_949.0),
    ("proconio", 17_092.0),
    ("fixedbitset", 36_552.0),
    ("rustc-hash", 6_268.0),
];

fn size(name: &str) -> f64 {
    let size = Case::read(format!("registry/{name}.txtar")).bundle(&["--minify"]).output().len();
    println!("{name}: {size}");
    size as f64
}

#[test_gates::slow]
#[test]
fn bundles_are_a_quarter_of_cargo_equips() {
    let product: f64 = CARGO_EQUIP.iter().map(|(name, theirs)| size(name) / theirs).product();
    let mean = product.powf(1.0 / CARGO_EQUIP.len() as f64);
    println!("geometric mean: {mean:.3}");
    assert!(mean <= 0.25);
}
