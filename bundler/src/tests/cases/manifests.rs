//! Replaces Cargo for the cases whose manifests have only path dependencies and features.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::rc::Rc;

use serde::de::IgnoredAny;
use serde::Deserialize;
use serde_json::json;

use crate::base::edition::Edition;
use crate::project::crates::{Crate, CrateId, Crates, Dependency, Role};
use crate::syntax::cfg::Flags;
use crate::tests::normalized;

type Files = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    package: Package,
    #[serde(default)]
    dependencies: BTreeMap<String, Requirement>,
    #[serde(default)]
    features: BTreeMap<String, Vec<String>>,
    #[serde(rename = "dev-dependencies")]
    _for_tests: Option<IgnoredAny>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Package {
    name: String,
    version: String,
    edition: Edition,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Requirement {
    path: String,
    #[serde(default)]
    features: Vec<String>,
    /// This is ignored, since the path is enough to find a renamed package.
    #[serde(rename = "package")]
    _package: Option<String>,
}

/// The solution, or a package that it depends on.
struct Member {
    folder: String,
    manifest: Manifest,
    features: BTreeSet<String>,
    dependencies: Vec<Dependency>,
}

/// Returns the solution and the crates that it depends on, or `None` if they need the real Cargo or
/// rustc.
pub fn crates(files: &Files) -> Option<Crates> {
    let mut members = Vec::new();
    add("app", files, &mut members)?;
    // Moving a crate to another edition needs rustc's lints, except between 2015 and 2018.
    let edition = |member: &Member| member.manifest.package.edition.max(Edition::E2018);
    let is_one_edition = members.iter().all(|member| edition(member) == edition(&members[0]));
    let is_for_cargo = |name: &String| {
        ["app/src/bin/", "app/src/lib.rs", ".cargo/"].iter().any(|part| name.contains(part))
    };
    let is_plain = is_one_edition && !files.keys().any(is_for_cargo);
    is_plain.then(|| members.into_iter().map(krate).collect())
}

/// Adds the package in `folder` and its dependencies to `members`, and returns its index. Returns
/// `None` if it needs the real Cargo.
fn add(folder: &str, files: &Files, members: &mut Vec<Member>) -> Option<usize> {
    if let Some(known) = members.iter().position(|member| member.folder == folder) {
        return Some(known);
    }
    if files.contains_key(&format!("{folder}/build.rs")) {
        return None;
    }
    let mut manifest: Manifest = toml::from_str(&files[&format!("{folder}/Cargo.toml")]).ok()?;
    let requirements = std::mem::take(&mut manifest.dependencies);
    let number = members.len();
    let (features, dependencies) = Default::default();
    members.push(Member { folder: folder.to_owned(), manifest, features, dependencies });
    for (name, requirement) in requirements {
        let path = normalized(&Path::new(folder).join(&requirement.path));
        let target = add(path.to_str()?, files, members)?;
        for feature in &requirement.features {
            turn_on(feature, &mut members[target])?;
        }
        let (name, target) = (name.replace('-', "_"), CrateId::new(target));
        members[number].dependencies.push(Dependency { name, target, platform: None });
    }
    if members[number].manifest.features.contains_key("default") {
        turn_on("default", &mut members[number])?;
    }
    Some(number)
}

/// Turns on a feature and all that it implies. Returns `None` if the package does not define one of
/// them.
fn turn_on(feature: &str, member: &mut Member) -> Option<()> {
    if member.features.insert(feature.to_owned()) {
        for implied in member.manifest.features.get(feature)?.clone() {
            turn_on(&implied, member)?;
        }
    }
    Some(())
}

fn krate(member: Member) -> Crate {
    let Member { folder, manifest, features, dependencies } = member;
    let Package { name, version, edition } = manifest.package;
    let (role, root) = if folder == "app" { (Role::Solution, "main") } else { (Role::Own, "lib") };
    let crate_name = name.replace('-', "_");
    let package = json!({
        "name": name, "version": version, "id": folder, "manifest_path": format!("{folder}/Cargo.toml"),
        "dependencies": [], "targets": [], "features": manifest.features,
    });
    let env = [
        ("CARGO_CRATE_NAME", &crate_name),
        ("CARGO_MANIFEST_DIR", &format!("/{folder}")),
        ("CARGO_PKG_NAME", &name),
        ("CARGO_PKG_VERSION", &version),
    ];
    Crate {
        env: env.map(|(key, value)| (key.to_owned(), value.clone())).into(),
        name: crate_name.clone(),
        package: Rc::new(serde_json::from_value(package).unwrap()),
        role,
        edition,
        root_file: format!("{folder}/src/{root}.rs").into(),
        flags: Flags::of_features(&features),
        dependencies,
        source: Default::default(),
        is_read: false,
        macros: Vec::new(),
    }
}
