//! Reproduces the `CARGO_*` variables that Cargo sets for the compiler, which `env!` can read.

use std::collections::BTreeMap;

use cargo_metadata::{Package, Target};

/// Returns the variables that Cargo sets when it compiles `target`, by name.
pub fn of_target(package: &Package, target: &Target) -> BTreeMap<String, String> {
    fn optional(value: &Option<impl ToString>) -> String {
        value.as_ref().map(ToString::to_string).unwrap_or_default()
    }
    let version = &package.version;
    let variables = [
        ("CRATE_NAME", target.name.replace('-', "_")),
        ("MANIFEST_DIR", optional(&package.manifest_path.parent())),
        ("MANIFEST_PATH", package.manifest_path.to_string()),
        ("PKG_AUTHORS", package.authors.join(":")),
        ("PKG_DESCRIPTION", optional(&package.description)),
        ("PKG_HOMEPAGE", optional(&package.homepage)),
        ("PKG_LICENSE", optional(&package.license)),
        ("PKG_LICENSE_FILE", optional(&package.license_file)),
        ("PKG_NAME", package.name.to_string()),
        ("PKG_README", optional(&package.readme)),
        ("PKG_REPOSITORY", optional(&package.repository)),
        ("PKG_RUST_VERSION", optional(&package.rust_version)),
        ("PKG_VERSION", version.to_string()),
        ("PKG_VERSION_MAJOR", version.major.to_string()),
        ("PKG_VERSION_MINOR", version.minor.to_string()),
        ("PKG_VERSION_PATCH", version.patch.to_string()),
        ("PKG_VERSION_PRE", version.pre.to_string()),
    ];
    let bin = (target.is_bin() || target.is_example()).then(|| ("BIN_NAME", target.name.clone()));
    variables.into_iter().chain(bin).map(|(name, value)| (format!("CARGO_{name}"), value)).collect()
}
