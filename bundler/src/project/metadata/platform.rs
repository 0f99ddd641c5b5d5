//! Reads the platform of a `[target.….dependencies]` table.

use cargo_platform::{Cfg, Platform};

pub fn holds_here(platform: &Platform) -> bool {
    holds(platform, std::env::consts::OS, std::env::consts::ARCH)
}

pub fn holds_on_a_judge(platform: &Platform) -> bool {
    ["linux", "windows"].iter().any(|os| holds(platform, os, "x86_64"))
}

fn holds(platform: &Platform, os: &str, arch: &str) -> bool {
    let (family, vendor, env) = match os {
        "windows" => ("windows", "pc", "msvc"),
        "macos" => ("unix", "apple", ""),
        _ => ("unix", "unknown", "gnu"),
    };
    let pairs = [
        ("os", os),
        ("arch", arch),
        ("family", family),
        ("vendor", vendor),
        ("env", env),
        ("pointer_width", "64"),
        ("endian", "little"),
        ("has_atomic", "ptr"),
    ];
    let flags = pairs.iter().map(|(name, value)| format!("target_{name} = \"{value}\""));
    let flags: Vec<Cfg> = flags.chain([family.to_owned()]).flat_map(|flag| flag.parse()).collect();
    match platform {
        Platform::Cfg(predicate) => predicate.matches(&flags),
        Platform::Name(triple) => {
            triple.starts_with(arch) && triple.replace("darwin", "macos").contains(os)
        }
    }
}

/// A target triple has no `cfg` form, so its crate is there on every platform.
pub fn predicate(platform: &Platform) -> Option<String> {
    match platform {
        Platform::Cfg(predicate) => Some(predicate.to_string()),
        Platform::Name(_) => None,
    }
}
