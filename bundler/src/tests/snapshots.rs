//! Snapshots of whole bundles, for a person to review. `UPDATE_EXPECT=1 cargo test` updates them.

use expect_test::expect;

use super::{bundle, minified};
use crate::base::options::Style;

const SHAPES: &str = r#"-- app/src/main.rs --
use shapes::Square;

fn main() {
    // As typed.
    println!("{}", Square(3).area( ));
}
-- shapes/src/lib.rs --
mod square;
mod circle;
pub use {circle::Circle, square::Square};
-- shapes/src/square.rs --
/// A square, by its side.
pub struct Square(pub u32);
impl Square {
    // Ordinary comments go.
    pub fn area(&self) -> u32 { maths::squared!(self.0) }
    pub fn perimeter(&self) -> u32 { 4 * self.0 }
}
-- shapes/src/circle.rs --
pub struct Circle(pub f64);
-- maths/src/lib.rs --
#[macro_export]
macro_rules! squared { ($n:expr) => { $crate::power($n, 2) }; }
pub fn power(n: u32, exponent: u32) -> u32 { n.pow(exponent) }
pub fn cubed(n: u32) -> u32 { power(n, 3) }"#;

#[test]
fn readable() {
    expect![[r#"
        // Submit as Rust 2021.
        use shapes::Square;

        fn main() {
            // As typed.
            println!("{}", Square(3).area( ));
        }

        use crate::libs::shapes;

        #[allow(warnings)]
        mod libs {
        pub mod shapes {
        mod square {
        	/// A square, by its side.
        	pub struct Square(pub u32);
        	impl Square {
        		pub fn area(&self) -> u32 {
        			maths::squared!(self.0)
        		}
        	}
        	use crate::libs::maths;
        }

        pub use square::Square;
        }

        pub mod maths {
        #[macro_export]
        macro_rules! _1_squared { ($n:expr) => { $crate::libs::maths::power($n, 2) }; }

        pub fn power(n: u32, exponent: u32) -> u32 {
        	n.pow(exponent)
        }

        pub use crate::_1_squared as squared;
        }
        }
    "#]]
    .assert_eq(&bundle(SHAPES, &Style::default()).unwrap());
}

#[test]
fn minify() {
    expect![[r#"
        // Submit as Rust 2021.
        use shapes::Square;fn main(){println!("{}",Square(3).area());}use crate::libs::shapes;
        #[allow(warnings)]mod libs{pub mod shapes{mod square{pub struct Square(pub u32);impl Square{pub fn area(&self)->u32{maths::squared!(self.0)}}use crate::libs::maths;}pub use{square::Square};}pub mod maths{#[macro_export]macro_rules!_1_squared{($n:expr)=>{$crate::libs::maths::power($n,2)};}pub fn power(n:u32,exponent:u32)->u32{n.pow(exponent)}pub use crate::_1_squared as squared;}}
    "#]].assert_eq(&minified(SHAPES).unwrap());
}

#[test]
fn features_are_settled_and_the_platform_is_left_to_the_judge() {
    let fixture = r#"-- app/src/main.rs --
#[cfg(feature = "on")]
const A: &str = include_str!("a.txt");
#[cfg(feature = "off")]
const A: &str = "";
#[cfg(all(feature = "on", unix))]
#[cfg_attr(feature = "on", inline)]
fn main() {}
-- app/src/a.txt --
text"#;
    expect![[r#"
        // Submit as Rust 2021.
        const A: &str = "text\n";
        #[cfg(unix)]
        #[inline]
        fn main() {}
    "#]]
    .assert_eq(&bundle(fixture, &Style::default()).unwrap());
}
