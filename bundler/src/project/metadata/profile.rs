//! Finds the settings of the release profile that change what a program does. A judge compiles the
//! bundle without the profile, so the user is warned of them.

use std::path::Path;

use toml::{Table, Value};

use crate::tools::config::Config;

/// Returns a warning if the release profile turns on overflow checks, debug assertions or
/// `panic = "abort"`. `root` is the workspace's folder, whose manifest has the profiles.
pub fn lost_settings(root: &Path, config: &Config) -> Option<String> {
    let manifest = std::fs::read_to_string(root.join("Cargo.toml")).unwrap_or_default();
    let manifest: Table = manifest.parse().unwrap_or_default();
    let unusual = [
        ("overflow-checks", Value::from(true), "true"),
        ("debug-assertions", Value::from(true), "true"),
        ("panic", Value::from("abort"), "\"abort\""),
    ];
    let mut lost = Vec::new();
    for (name, value, written) in unusual {
        let in_manifest = || manifest.get("profile")?.get("release")?.get(name);
        if config.release_setting(name).or_else(in_manifest) == Some(&value) {
            lost.push(format!("`{name} = {written}`"));
        }
    }
    let lost = lost.join(" and ");
    (!lost.is_empty()).then(|| format!("the release profile sets {lost}, which a judge ignores"))
}
