//! Evaluates the condition of a `[target.<condition>.dependencies]` table in a manifest.

use cargo_platform::{Cfg, Platform as Condition};

use crate::syntax::platforms::Platform;

/// Returns whether the condition is true on this machine.
pub fn holds_here(condition: &Condition) -> bool {
    holds(condition, Platform::here())
}

/// Returns whether the condition is true on at least one of the platforms that judges use.
pub fn holds_on_a_judge(condition: &Condition) -> bool {
    Platform::of_judges().iter().any(|platform| holds(condition, platform))
}

fn holds(condition: &Condition, platform: &Platform) -> bool {
    let pairs = platform.flags.iter().map(|(name, value)| format!("{name} = \"{value}\""));
    let families = platform.values("target_family").map(String::from);
    let flags: Vec<Cfg> = pairs.chain(families).flat_map(|flag| flag.parse()).collect();
    condition.matches(platform.triple, &flags)
}

/// Returns the condition as a `cfg` predicate. A target triple has no such form and gives `None`,
/// so its dependency is treated as present on every platform.
pub fn predicate(condition: &Condition) -> Option<String> {
    match condition {
        Condition::Cfg(predicate) => Some(predicate.to_string()),
        Condition::Name(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_is_read_as_cargo_reads_it_on_a_judge() {
        for (condition, expected) in [
            (r#"cfg(target_has_atomic = "64")"#, true),
            (r#"cfg(not(target_has_atomic = "64"))"#, false),
            (r#"cfg(target_feature = "sse2")"#, true),
            (r#"cfg(target_feature = "avx2")"#, false),
            (r#"cfg(panic = "unwind")"#, true),
            (r#"cfg(target_abi = "")"#, true),
            (r#"cfg(all(windows, target_env = "gnu"))"#, true),
            (r#"cfg(target_os = "macos")"#, false),
            ("cfg(loom)", false),
            ("x86_64-unknown-linux-gnu", true),
            ("x86_64-linux-android", false),
        ] {
            assert_eq!(holds_on_a_judge(&condition.parse().unwrap()), expected, "{condition}");
        }
    }
}
