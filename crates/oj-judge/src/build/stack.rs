//! Sets the main thread's stack size on macOS and Windows, where the linker fixes it.
//!
//! On Linux it is a resource limit of the process instead, which `process::platform` sets.

use crate::process::StackLimit;

/// Returns the rustc arguments that give a program for `host` a stack of `bytes`.
pub fn arguments(host: &str, bytes: u64) -> Vec<String> {
    let argument = if host.ends_with("windows-msvc") {
        format!("/STACK:{bytes}")
    } else if host.contains("windows") {
        format!("-Wl,--stack,{bytes}")
    } else if host == "aarch64-apple-darwin" {
        // The linker refuses a larger stack.
        format!("-Wl,-stack_size,{:#x}", bytes.min(StackLimit::AppleLinker.bytes()))
    } else if host.ends_with("apple-darwin") {
        format!("-Wl,-stack_size,{bytes:#x}")
    } else {
        return Vec::new();
    };
    vec![format!("-Clink-arg={argument}")]
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_linker_is_asked_in_its_own_words() {
        for (host, expected) in [
            ("x86_64-pc-windows-msvc", "-Clink-arg=/STACK:1073741824"),
            ("x86_64-pc-windows-gnu", "-Clink-arg=-Wl,--stack,1073741824"),
            ("x86_64-apple-darwin", "-Clink-arg=-Wl,-stack_size,0x40000000"),
            ("aarch64-apple-darwin", "-Clink-arg=-Wl,-stack_size,0x20000000"),
            ("x86_64-unknown-linux-gnu", ""),
        ] {
            assert_eq!(super::arguments(host, 1 << 30).concat(), expected);
        }
    }
}
