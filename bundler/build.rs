//! Tells the bundler which platform it is built for.

fn main() {
    let triple = std::env::var("TARGET").expect("Cargo gives every build script its target");
    println!("cargo::rustc-env=HOST_TRIPLE={triple}");
    println!("cargo::rerun-if-changed=build.rs");
}
