//! Makes Cargo rebuild when the contents of the user's files change. By itself, Cargo looks only at
//! modification times, so it misses a change such as `mv older.rs lib.rs`.
//!
//! After each build, a hash of the sources of each newly built file is cached. If Cargo later calls
//! that file fresh although its sources hash differently, the build is stale. The package is then
//! given a new, arbitrary `codegen-units` setting. That does not change what the code does, but
//! Cargo rebuilds a package whose settings have changed.
//!
//! This module also records which of the user's files went into a build.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cargo_metadata::{Artifact, BuildScript};
use walkdir::WalkDir;

use crate::base::files::is_hidden_or_built;
use crate::base::inputs::Writer;
use crate::base::log;
use crate::base::version::{contents_of, Stamp, Version};
use crate::tools::build::{printed_by, Build};
use crate::tools::cache::{hash, Cache};

/// How many hashes are remembered for each built file. Several are needed because builds with
/// different settings put their executables at the same path.
const VERSIONS_KEPT: usize = 8;

/// Whether a build matches the sources as they are now.
#[derive(PartialEq)]
pub enum BuildState {
    Current,
    /// Cargo reused a file whose sources have changed.
    Stale,
}

/// Detects stale builds in one workspace, and forces Cargo to redo them.
pub struct Freshness<'a> {
    pub cache: &'a Cache,
    /// The root folder of the workspace.
    pub root: &'a Path,
}

/// The `codegen-units` value of each package that was forced to rebuild, by package name.
type CodegenUnits = BTreeMap<String, u64>;

impl Freshness<'_> {
    /// Returns the `--config` arguments that give each rebuilt package its `codegen-units`. Every
    /// later run of Cargo needs them, or it would go back to the stale files.
    pub fn arguments(&self, profile: &str) -> Vec<String> {
        let setting = |(name, units)| {
            format!("--config=profile.{profile}.package.\"{name}\".codegen-units={units}")
        };
        self.codegen_units(profile).into_iter().map(setting).collect()
    }

    /// Records the sources of the files that `build` made, and returns whether it reused a stale
    /// file. If so, changes the result of `arguments` so that the next run rebuilds that package.
    pub fn record_and_invalidate(&self, build: &Build, profile: &str) -> BuildState {
        let stale: Vec<&Artifact> =
            own_artifacts(build).filter(|it| !self.record_or_verify(it, build)).collect();
        if stale.is_empty() {
            return BuildState::Current;
        }
        let mut overrides = self.codegen_units(profile);
        for name in stale.iter().filter_map(|it| package_name(it)) {
            log::debug(format_args!("Cargo's build of `{name}` may be stale, and is made again"));
            overrides.insert(name, 1000 + hash(SystemTime::now()) % 1_000_000);
        }
        self.cache.set("salts", (self.root, profile), &overrides);
        BuildState::Stale
    }

    /// Records in `build` which of the user's files went into it. The build began at `start`.
    pub fn note_inputs(&self, build: &Build, host: &str, start: SystemTime) {
        for artifact in own_artifacts(build) {
            let Some(file) = artifact.executable.as_ref().or(artifact.filenames.first()) else {
                continue;
            };
            // Checks run with `--target`, so the program's own crates are in a folder named after
            // the host triple, and build scripts and procedural macros are not.
            let is_tool = !file.iter().any(|part| part == host);
            let inputs = if is_tool { &build.inputs_of_tools } else { &build.sources };
            let mut sources = self.dep_info_sources(artifact, file.as_std_path());
            sources.retain(|path| !path.is_dir() && !build.has_generated(path));
            sources.iter().for_each(|path| inputs.note_since(path, start));
            inputs.note_since(artifact.manifest_path.as_std_path(), start);
            if artifact.target.is_custom_build() {
                note_script_inputs(build, artifact, &sources, start);
            }
        }
    }

    fn codegen_units(&self, profile: &str) -> CodegenUnits {
        self.cache.get("salts", (self.root, profile)).unwrap_or_default()
    }

    /// If Cargo reused `artifact`, returns whether it was built from the sources as they are now.
    /// If Cargo has just built it, caches the hash of its sources and returns true.
    fn record_or_verify(&self, artifact: &Artifact, build: &Build) -> bool {
        let Some(file) = artifact.executable.as_ref().or(artifact.filenames.first()) else {
            return true;
        };
        let mut sources = self.dep_info_sources(artifact, file.as_std_path());
        if !artifact.target.is_custom_build() {
            let script = build.scripts.iter().find(|it| it.package_id == artifact.package_id);
            sources.extend(script.map(|it| read_by(it, artifact)).unwrap_or_default());
        }
        let contents = sources.iter().map(|path| path.is_file().then(|| contents_of(path)));
        let version = hash((Stamp::of(file.as_std_path()), Vec::from_iter(contents)));
        let mut versions: Vec<u64> = self.cache.get("built", file).unwrap_or_default();
        if artifact.fresh {
            return versions.contains(&version);
        }
        versions.insert(0, version);
        versions.truncate(VERSIONS_KEPT);
        self.cache.set("built", file, &versions);
        true
    }

    /// Returns the sources in the dependency (`.d`) file that rustc or Cargo wrote beside `file`.
    fn dep_info_sources(&self, artifact: &Artifact, file: &Path) -> Vec<PathBuf> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let list = if artifact.target.is_custom_build() {
            let folder = file.parent().into_iter().flat_map(std::fs::read_dir).flatten().flatten();
            folder.map(|it| it.path()).find(|it| it.extension().is_some_and(|it| it == "d"))
        } else {
            let names =
                [name.strip_prefix("lib").filter(|_| artifact.executable.is_none()), Some(&name)];
            let lists =
                names.into_iter().flatten().map(|it| file.with_file_name(it).with_extension("d"));
            lists.into_iter().find(|it| it.exists())
        };
        let text = list.and_then(|it| std::fs::read_to_string(it).ok()).unwrap_or_default();
        let (_, paths) = text.lines().next().and_then(|it| it.split_once(": ")).unwrap_or_default();
        // A space within a path has a backslash before it.
        let paths = paths.replace("\\ ", "\0");
        let paths = paths.split(' ').map(|path| self.root.join(path.replace('\0', " ")));
        paths.chain([artifact.target.src_path.clone().into()]).collect()
    }
}

/// Returns the artifacts of packages on the user's disk, leaving out registry and git packages.
fn own_artifacts(build: &Build) -> impl Iterator<Item = &Artifact> {
    build.artifacts.iter().filter(|it| it.package_id.repr.contains("path+file:"))
}

/// Notes a build script's `rerun-if-changed` paths, and the files that strings in its `sources`
/// name.
///
/// If a script declares no paths, Cargo watches the whole package. That would report false changes
/// here, since a log or another solution in the package may be written during any run.
fn note_script_inputs(build: &Build, script: &Artifact, sources: &[PathBuf], start: SystemTime) {
    let package = script.manifest_path.with_file_name("").into_std_path_buf();
    let runs = build.scripts.iter().filter(|it| it.package_id == script.package_id);
    let declared = Vec::from_iter(runs.flat_map(|it| declared_in(&printed_by(it), &package)));
    for place in declared.iter().filter(|it| !build.has_generated(it)) {
        build.inputs_of_tools.note_since(place, start);
        files_at(place).skip(1).for_each(|path| build.inputs_of_tools.note_since(&path, start));
    }
    let named = sources.iter().flat_map(|source| named_in(source, &package));
    for file in named.filter(|it| it.is_file() && !declared.contains(it) && !sources.contains(it)) {
        build.inputs_of_tools.note_as(&file, Version::of(&file), Writer::BuildScript);
    }
}

/// Guesses which files the code in `source` reads, by treating its strings as paths relative to
/// `package`. A string that names a folder inside the package stands for all the files in it.
fn named_in(source: &Path, package: &Path) -> Vec<PathBuf> {
    let code = std::fs::read_to_string(source).unwrap_or_default();
    let mut files = Vec::new();
    for piece in code.split(['"', '{', '}']).filter(|it| !it.contains('\n')) {
        let relative = piece.trim_matches('/');
        let is_below =
            relative.starts_with(char::is_alphanumeric) && !relative.starts_with("target");
        match is_below {
            true => files.extend(files_at(&package.join(relative))),
            false => files.push(package.join(relative)),
        }
    }
    files
}

/// Returns the files whose change makes Cargo rerun a build script: its `rerun-if-changed` paths,
/// or the whole package if it prints no `rerun-if` line.
fn read_by(script: &BuildScript, artifact: &Artifact) -> Vec<PathBuf> {
    let package = artifact.manifest_path.with_file_name("").into_std_path_buf();
    let printed = printed_by(script);
    let mut places = declared_in(&printed, &package);
    if !printed.contains(":rerun-if-") {
        places.push(package);
    }
    places.iter().flat_map(|place| files_at(place)).collect()
}

/// Returns the `rerun-if-changed` paths in the output of a build script.
fn declared_in(printed: &str, package: &Path) -> Vec<PathBuf> {
    let named = printed.lines().filter_map(|line| line.split_once(":rerun-if-changed="));
    named.map(|(_, path)| package.join(path)).collect()
}

/// Returns `place` itself and every path below it, apart from hidden files and build output.
fn files_at(place: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(place).follow_links(true).sort_by_file_name().into_iter();
    walk.filter_entry(|it| !is_hidden_or_built(it)).flatten().map(walkdir::DirEntry::into_path)
}

fn package_name(artifact: &Artifact) -> Option<String> {
    let manifest: toml::Table =
        std::fs::read_to_string(&artifact.manifest_path).ok()?.parse().ok()?;
    Some(manifest.get("package")?.get("name")?.as_str()?.into())
}
