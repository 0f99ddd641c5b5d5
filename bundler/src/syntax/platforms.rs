//! The platforms whose code a crate keeps.

use std::env::consts::{ARCH, FAMILY, OS};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Platforms {
    #[default]
    All,
    /// Linux, Windows and macOS on x86 and AArch64, and this machine. Published crates have code
    /// for dozens of others.
    Common,
    /// Only these, with no features that their processors may lack.
    Listed(Vec<Platform>),
    /// The one whose flags are on.
    Known,
}

/// It is little-endian, and has 64 bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Platform {
    arch: &'static str,
    family: &'static str,
    os: &'static str,
    env: &'static str,
    vendor: &'static str,
}

impl Platforms {
    /// Whether a flag such as `target_os = "haiku"` holds on none of the common platforms.
    pub fn is_rare(name: &str, value: &str) -> bool {
        let common: &[&str] = match name {
            "target_os" => &["linux", "windows", "macos", OS],
            "target_arch" => &["x86", "x86_64", "aarch64", ARCH],
            "target_family" => &["unix", "windows"],
            "target_env" => &["gnu", "musl", "msvc", ""],
            "target_vendor" => &["unknown", "pc", "apple"],
            "target_pointer_width" => &["32", "64"],
            _ => return false,
        };
        !common.contains(&value)
    }
}

impl Platform {
    /// Linux and Windows on x86-64, and this machine. `None` if that is of a kind that is not known.
    pub fn of_judges() -> Option<Vec<Platform>> {
        let linux =
            Platform { arch: "x86_64", family: "unix", os: "linux", env: "gnu", vendor: "unknown" };
        let windows = Platform { family: "windows", os: "windows", vendor: "pc", ..linux };
        let here = Platform { arch: ARCH, family: FAMILY, os: OS, ..linux };
        let here = match (ARCH, OS) {
            ("x86_64" | "aarch64", "linux") if cfg!(target_env = "musl") => {
                Platform { env: "musl", ..here }
            }
            ("x86_64" | "aarch64", "linux") => here,
            ("x86_64" | "aarch64", "macos") => Platform { env: "", vendor: "apple", ..here },
            ("x86_64" | "aarch64", "windows") => Platform { env: "msvc", vendor: "pc", ..here },
            _ => return None,
        };
        let mut all = vec![linux, windows, Platform { env: "msvc", ..windows }];
        all.extend((!all.contains(&here)).then_some(here));
        Some(all)
    }

    /// `None` if the flag is not about the platform.
    pub fn has(&self, name: &str, value: Option<&str>) -> Option<bool> {
        let own = match name {
            "unix" | "windows" => return Some(name == self.family),
            // The code for a processor's basic features runs on any.
            "target_feature" if self.arch == "x86_64" && value != Some("crt-static") => {
                return Some(matches!(value?, "fxsr" | "sse" | "sse2"))
            }
            "target_has_atomic" if matches!(value?, "8" | "16" | "32" | "64" | "ptr") => {
                return Some(true)
            }
            "target_arch" => self.arch,
            "target_family" => self.family,
            "target_os" => self.os,
            "target_env" => self.env,
            "target_vendor" => self.vendor,
            "target_pointer_width" => "64",
            "target_endian" => "little",
            _ => return None,
        };
        Some(value? == own)
    }

    /// An item that stops a bundle for the judges' platforms from compiling on another.
    pub fn guard() -> String {
        let mut cases: Vec<String> = Platform::of_judges()
            .into_iter()
            .flatten()
            .map(|it| format!("all(target_arch = {:?}, target_os = {:?})", it.arch, it.os))
            .collect();
        cases.dedup();
        format!("#[cfg(not(any({})))]\ncompile_error!(\"bundle without --minify for this platform\");\n", cases.join(", "))
    }
}
