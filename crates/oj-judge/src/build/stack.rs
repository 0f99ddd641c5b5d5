//! The main thread's stack, which macOS and Windows fix when a program is linked.
//!
//! On Linux it is a limit of the process, which `process::platform` sets.

use crate::process::Ceiling;

/// Arguments for a rustc that builds for `host`.
pub fn arguments(host: &str, bytes: u64) -> Vec<String> {
    let argument = if host.ends_with("windows-msvc") {
        format!("/STACK:{bytes}")
    } else if host.contains("windows") {
        format!("-Wl,--stack,{bytes}")
    } else if host == "aarch64-apple-darwin" {
        // The linker refuses more.
        format!("-Wl,-stack_size,{:#x}", bytes.min(Ceiling::AppleLinker.bytes()))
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
