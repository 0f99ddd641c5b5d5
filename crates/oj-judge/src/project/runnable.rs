//! A program of the project: a binary or an example.

use oj_bundler::cargo_metadata::{CrateType, Package, Target};
use oj_bundler::{Bundler, Options, Project, Workspace};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The suffixes of the names that `stress --init` gives to a generator and a brute force.
pub const HELPER_ENDINGS: [&str; 2] = ["_gen", "_brute"];

/// A Cargo target that can be run. It may be a solution, or a helper such as a generator.
#[derive(Clone)]
pub struct Runnable {
    /// The name of the Cargo target.
    pub name: String,
    /// The name that messages use. It is unique in the workspace.
    pub label: String,
    pub kind: TargetKind,
    pub source: PathBuf,
    /// The options that select this program for Cargo and the bundler.
    pub project: Project,
    pub package: Arc<Package>,
    pub workspace: Arc<Workspace>,
    /// Whether this is the package's main program, usually `src/main.rs`. Its samples are directly
    /// in `samples/`, while other programs use `samples/NAME/`.
    pub is_main: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TargetKind {
    Binary,
    Example,
}

impl Runnable {
    pub(super) fn all_in(
        package: &Package,
        workspace: &Arc<Workspace>,
        common: &Project,
    ) -> Vec<Self> {
        let package = Arc::new(package.clone());
        let main = main_target(&package);
        let mut targets = Vec::new();
        for target in &package.targets {
            let Some(kind) = kind(target) else { continue };
            let is_main = main.is_some_and(|main| main.src_path == target.src_path);
            let label = match solution_folder(&package) {
                Some(folder) if is_main => folder,
                _ => &target.name,
            };
            let mut project = common.clone();
            project.manifest_path = Some(package.manifest_path.clone().into());
            project.package = Some(package.name.to_string());
            project.features = target.required_features.clone();
            match kind {
                TargetKind::Binary => project.bin = Some(target.name.clone()),
                TargetKind::Example => project.example = Some(target.name.clone()),
            }
            targets.push(Self {
                name: target.name.clone(),
                label: label.to_owned(),
                kind,
                source: target.src_path.clone().into(),
                project,
                package: package.clone(),
                workspace: workspace.clone(),
                is_main,
            });
        }
        targets
    }

    /// Returns a label that includes the package, for use when another target has the same name.
    pub(super) fn full_label(&self) -> String {
        match self.kind {
            TargetKind::Binary => format!("{}/{}", self.package.name, self.name),
            TargetKind::Example => format!("{}/examples/{}", self.package.name, self.name),
        }
    }

    /// Returns whether the user may refer to this program by `name`.
    pub fn answers_to(&self, name: &str) -> bool {
        self.label == name
            || self.name == name
            || self.compete_entry().is_some_and(|it| it.alias == name)
            || self.is_main && *self.package.name == name
    }

    /// Returns the folder of the program's package.
    pub fn dir(&self) -> &Path {
        dir_of(&self.package)
    }

    /// Returns whether the package has `[package.metadata.boj]`, the older place for settings.
    pub fn has_older_table(&self) -> bool {
        self.package.metadata.get("boj").is_some()
    }

    pub fn samples_dir(&self) -> PathBuf {
        let samples = self.dir().join("samples");
        if self.is_main {
            samples
        } else {
            samples.join(&self.name)
        }
    }

    /// Returns whether this program is a solution, rather than a generator, a brute force or some
    /// other tool. It looks on disk for samples and for other signs of a problem.
    pub fn is_problem(&self) -> bool {
        if self.is_main && (self.has_older_table() || solution_folder(&self.package).is_some()) {
            return true;
        }
        let mut entries = fs::read_dir(self.samples_dir()).into_iter().flatten().flatten();
        let is_own = |entry: fs::DirEntry| {
            !entry.file_name().to_string_lossy().starts_with('.')
                && !self.is_anothers_samples(&entry.path())
        };
        entries.any(is_own)
            || !self.tests_of_other_tools().is_empty()
            || self.verification().is_some()
    }

    /// Returns whether `path` is another program's samples folder. Such folders lie inside the
    /// samples folder of the package's main program.
    pub fn is_anothers_samples(&self, path: &Path) -> bool {
        let is_named =
            |it: &Target| kind(it).is_some() && it.name != self.name && path.ends_with(&it.name);
        // A subfolder with a `problem.toml` counts too: its program may have been deleted.
        self.is_main
            && path.parent() == Some(&self.samples_dir())
            && path.is_dir()
            && (self.package.targets.iter().any(is_named)
                || path.join(super::SETTINGS_FILE).exists())
    }

    /// Returns whether the program's name or its package shows that it is for BOJ.
    pub fn looks_like_boj(&self) -> bool {
        let is_numbered = |rest: &str| rest.parse::<u32>().is_ok();
        self.label.strip_prefix("boj").is_some_and(is_numbered)
            || self.has_older_table()
            || solution_folder(&self.package).is_some_and(|folder| folder.starts_with("boj"))
    }

    /// Returns whether `file` is this program's root, or a module of it or of a library that it
    /// uses. A file in the program's own folder counts too, unless it has a `main` of its own.
    ///
    /// This may run the bundler to find out. If that fails, it returns true, so that the command
    /// goes on and reports the failure.
    pub fn may_be_built_from(&self, file: &Path) -> bool {
        let is_it = |other: &PathBuf| same_file::is_same_file(other, file).unwrap_or(false);
        let mut options = Options::default();
        (options.project, options.no_check, options.quiet) = (self.project.clone(), true, true);
        let reads_it = |it: &mut Bundler| it.draft().is_err() || it.inputs().iter().any(is_it);
        let has_main = fs::read_to_string(file).is_ok_and(|text| text.contains("fn main"));
        let is_beside = !has_main && file.parent().is_some_and(|folder| self.holds(folder));
        is_it(&self.source) || is_beside || self.workspace.open(&options, reads_it).unwrap_or(true)
    }

    /// Returns whether `path` is this program's source file, samples folder or folder of modules.
    pub fn holds(&self, path: &Path) -> bool {
        let mut places = vec![self.source.clone(), self.samples_dir()];
        // `src/bin/a/main.rs` has its modules beside it.
        if !self.is_main && self.source.ends_with("main.rs") {
            places.extend(self.source.parent().map(Path::to_owned));
        }
        places.iter().any(|place| same_file::is_same_file(place, path).unwrap_or(false))
    }
}

fn kind(target: &Target) -> Option<TargetKind> {
    if target.is_example() {
        (target.crate_types == [CrateType::Bin]).then_some(TargetKind::Example)
    } else {
        target.is_bin().then_some(TargetKind::Binary)
    }
}

fn dir_of(package: &Package) -> &Path {
    package.manifest_path.parent().unwrap_or(&package.manifest_path).as_std_path()
}

/// Returns the package's main program, whose samples are directly in `samples/`.
fn main_target(package: &Package) -> Option<&Target> {
    let binaries: Vec<_> = package.targets.iter().filter(|it| it.is_bin()).collect();
    let usual = dir_of(package).join("src").join("main.rs");
    if let Some(main) = binaries.iter().find(|target| target.src_path == usual) {
        return Some(main);
    }
    // A package in `solutions` is one problem, wherever its source is.
    solution_folder(package)?;
    let main = match binaries[..] {
        [only] => only,
        _ => binaries.iter().find(|it| package.default_run.as_ref() == Some(&it.name))?,
    };
    let has_own_samples = dir_of(package).join("samples").join(&main.name).is_dir();
    (!has_own_samples).then_some(main)
}

/// Returns the name of the package's folder, if its parent folder is called `solutions`.
fn solution_folder(package: &Package) -> Option<&str> {
    let dir = dir_of(package);
    if dir.parent()?.ends_with("solutions") {
        dir.file_name()?.to_str()
    } else {
        None
    }
}
