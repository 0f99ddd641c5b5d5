//! Makes Cargo go by the contents of the user's files, where by itself it goes by their times.
//!
//! After each build, we note what the sources of each new file held. If Cargo later calls such a file
//! fresh though they hold something else, as after `mv` of an older file, its package gets a new salt.
//! That is a setting which makes no difference but that Cargo builds the package anew.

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

/// Builds with different settings take turns at an executable's path.
const VERSIONS_KEPT: usize = 8;

pub struct Freshness<'a> {
    pub cache: &'a Cache,
    /// The workspace's folder.
    pub root: &'a Path,
}

/// By a package's name.
type Salts = BTreeMap<String, u64>;

impl Freshness<'_> {
    /// The arguments that give Cargo the salts.
    pub fn arguments(&self, profile: &str) -> Vec<String> {
        let setting = |(name, salt)| {
            format!("--config=profile.{profile}.package.\"{name}\".codegen-units={salt}")
        };
        self.salts(profile).into_iter().map(setting).collect()
    }

    /// Takes note of a build. If it has anything stale, the next one will not.
    pub fn is_stale(&self, build: &Build, profile: &str) -> bool {
        let stale: Vec<&Artifact> =
            own_artifacts(build).filter(|it| !self.is_as_noted(it, build)).collect();
        if stale.is_empty() {
            return false;
        }
        let mut salts = self.salts(profile);
        for name in stale.iter().filter_map(|it| package_name(it)) {
            log::debug(format_args!("Cargo's build of `{name}` may be stale, and is made again"));
            salts.insert(name, 1000 + hash(SystemTime::now()) % 1_000_000);
        }
        self.cache.set("salts", (self.root, profile), &salts);
        true
    }

    /// Fills in which of the user's files went into a build that began at `start`.
    pub fn note_inputs(&self, build: &Build, host: &str, start: SystemTime) {
        for artifact in own_artifacts(build) {
            let Some(file) = artifact.executable.as_ref().or(artifact.filenames.first()) else {
                continue;
            };
            // A check has `--target`, so only the program's own crates are in a folder of that name.
            let is_tool = !file.iter().any(|part| part == host);
            let inputs = if is_tool { &build.inputs_of_tools } else { &build.sources };
            let mut sources = self.listed_beside(artifact, file.as_std_path());
            sources.retain(|path| !path.is_dir() && !build.has_generated(path));
            sources.iter().for_each(|path| inputs.note_since(path, start));
            inputs.note_since(artifact.manifest_path.as_std_path(), start);
            if artifact.target.is_custom_build() {
                note_script_inputs(build, artifact, &sources, start);
            }
        }
    }

    fn salts(&self, profile: &str) -> Salts {
        self.cache.get("salts", (self.root, profile)).unwrap_or_default()
    }

    fn is_as_noted(&self, artifact: &Artifact, build: &Build) -> bool {
        let Some(file) = artifact.executable.as_ref().or(artifact.filenames.first()) else {
            return true;
        };
        let mut sources = self.listed_beside(artifact, file.as_std_path());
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

    /// The sources in the `.d` file that rustc or Cargo has written beside a file.
    fn listed_beside(&self, artifact: &Artifact, file: &Path) -> Vec<PathBuf> {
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

fn own_artifacts(build: &Build) -> impl Iterator<Item = &Artifact> {
    build.artifacts.iter().filter(|it| it.package_id.repr.contains("path+file:"))
}

/// Notes what a build script asks to be run again for, and the files that its `sources` name.
///
/// For a script that asks for nothing, Cargo goes by the whole package. That would not do here,
/// since a log or another solution may be written during any run.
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

/// The files that the strings in a source lead to, and those in the package's folders that they do.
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

/// The files that a build script asks to be run again for, or else all of its package's.
fn read_by(script: &BuildScript, artifact: &Artifact) -> Vec<PathBuf> {
    let package = artifact.manifest_path.with_file_name("").into_std_path_buf();
    let printed = printed_by(script);
    let mut places = declared_in(&printed, &package);
    if !printed.contains(":rerun-if-") {
        places.push(package);
    }
    places.iter().flat_map(|place| files_at(place)).collect()
}

fn declared_in(printed: &str, package: &Path) -> Vec<PathBuf> {
    let named = printed.lines().filter_map(|line| line.split_once(":rerun-if-changed="));
    named.map(|(_, path)| package.join(path)).collect()
}

/// The place itself, and all that is below it.
fn files_at(place: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(place).follow_links(true).sort_by_file_name().into_iter();
    walk.filter_entry(|it| !is_hidden_or_built(it)).flatten().map(walkdir::DirEntry::into_path)
}

fn package_name(artifact: &Artifact) -> Option<String> {
    let manifest: toml::Table =
        std::fs::read_to_string(&artifact.manifest_path).ok()?.parse().ok()?;
    Some(manifest.get("package")?.get("name")?.as_str()?.into())
}
