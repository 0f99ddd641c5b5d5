//! Creates a solution from the user's template, or from the built-in one.

use super::layout::SolutionPaths;
use super::{edit, Layout};
use crate::files::create_file;
use crate::project::{Address, Stored};
use crate::suite::samples;
use crate::text::shown;
use anyhow::{ensure, Context, Result};
use oj_bundler::Compare;
use std::fs;
use toml_edit::{value, DocumentMut, Item, Table};

/// The folder in the project's root that holds the two template files named below.
const TEMPLATES: &str = ".oj-judge";
const SOURCE_TEMPLATE: &str = "template.rs";
const DEPENDENCIES: &str = "dependencies.toml";

/// Returns the settings that follow from an address. Output for an unknown site is compared by
/// words.
pub fn settings_of(address: &Address) -> Stored {
    Stored {
        judge: address.judge().map(String::from),
        url: Some(address.url.clone()),
        title: address.title.clone(),
        compare: address.judge().is_none().then_some(Compare::Words),
        ..Stored::default()
    }
}

impl Layout {
    /// Creates a solution's source and its `problem.toml`, and updates the root manifest if needed.
    /// Fails if the source file or the package's folder already exists.
    ///
    /// The settings file is written even if nothing is set. Git does not track an empty folder, so
    /// it would leave the samples folder behind on a change of branch.
    pub fn create(&self, paths: &SolutionPaths, settings: &Stored) -> Result<()> {
        let package = self.package_dir(&paths.name).filter(|_| paths.target.is_none());
        let place =
            package.as_ref().map_or(paths.source.clone(), |it| self.repository.root.join(it));
        let is_free = place.symlink_metadata().is_err();
        ensure!(is_free, "{} already exists; nothing was changed", shown(&place));

        let template = self.read_template(SOURCE_TEMPLATE)?;
        let template = template.as_deref().unwrap_or(include_str!("../../templates/main.rs"));
        let source = fill(template, &paths.name, settings.url.as_deref());
        let dependencies = self.default_dependencies()?;
        let created = match &package {
            Some(dir) => self.create_package(dir, &paths.name, &source, &dependencies, settings),
            None => self.create_binary(paths, &source, &dependencies, settings),
        };
        created.with_context(|| format!("cannot create {}", shown(&place)))
    }

    fn create_binary(
        &self,
        paths: &SolutionPaths,
        source: &str,
        dependencies: &Table,
        settings: &Stored,
    ) -> Result<()> {
        // The folder may already have a settings file. If that is invalid, nothing is created.
        Stored::read(&paths.samples_dir)?;
        edit::store_settings(&paths.samples_dir, settings)?;
        create_file(&paths.source, source)?;
        edit::change(&self.repository.root.join("Cargo.toml"), |manifest| {
            add_dependencies(manifest, dependencies)?;
            if self.manifest["package"]["autobins"] == false {
                let path = format!("src/bin/{}.rs", paths.name);
                edit::add_target(manifest, "bin", &paths.name, &path)?;
            }
            Ok(())
        })
    }

    fn create_package(
        &self,
        dir: &str,
        name: &str,
        source: &str,
        dependencies: &Table,
        settings: &Stored,
    ) -> Result<()> {
        let root = &self.repository.root;
        // A half-written package would break every Cargo command, so it is written in a temporary
        // folder and then renamed.
        let staging = tempfile::tempdir_in(root)?;
        let draft = staging.path().join("draft");
        let mut manifest = self.package_manifest(name)?;
        add_dependencies(&mut manifest, dependencies)?;
        create_file(&draft.join("Cargo.toml"), manifest.to_string())?;
        create_file(&draft.join("src/main.rs"), source)?;
        edit::store_settings(&draft.join("samples"), settings)?;
        let place = root.join(dir);
        fs::create_dir_all(place.parent().unwrap_or(root))?;
        fs::rename(draft, place)?;

        if self.has_member(dir) {
            return Ok(());
        }
        edit::change(&root.join("Cargo.toml"), |manifest| {
            let members = edit::table(manifest, "workspace")?.entry("members");
            let members = members.or_insert(value(toml_edit::Array::new())).as_array_mut();
            members.context("`members` must be a list")?.push(dir);
            Ok(())
        })
    }

    fn package_manifest(&self, name: &str) -> Result<DocumentMut> {
        let inherits = |key| self.manifest["workspace"]["package"].get(key).is_some();
        let mut text = format!("[package]\nname = \"{name}\"\n");
        text +=
            if inherits("edition") { "edition.workspace = true\n" } else { "edition = \"2021\"\n" };
        if inherits("license") {
            text += "license.workspace = true\n";
        }
        Ok((text + "\n[dependencies]\n").parse()?)
    }

    /// Reads the dependencies for a new solution from `dependencies.toml`: its `[dependencies]`
    /// table, or the whole file if it has no such table.
    fn default_dependencies(&self) -> Result<Table> {
        let text = self.read_template(DEPENDENCIES)?.unwrap_or_default();
        let document: DocumentMut =
            text.parse().with_context(|| format!("cannot read {TEMPLATES}/{DEPENDENCIES}"))?;
        let headed = document.get("dependencies").and_then(Item::as_table);
        Ok(headed.unwrap_or(document.as_table()).clone())
    }

    fn read_template(&self, name: &str) -> Result<Option<String>> {
        let path = self.repository.root.join(TEMPLATES).join(name);
        if !path.exists() {
            return Ok(None);
        }
        let text = String::from_utf8(samples::read(&path)?);
        text.map(Some).with_context(|| format!("{} is not UTF-8", shown(&path)))
    }
}

/// Adds the dependencies that the manifest does not have yet.
fn add_dependencies(manifest: &mut DocumentMut, dependencies: &Table) -> Result<()> {
    for (name, dependency) in dependencies {
        edit::table(manifest, "dependencies")?.entry(name).or_insert(dependency.clone());
    }
    Ok(())
}

/// Replaces `%name%` and `%url%`. With no URL, the lines that would show it are left out.
fn fill(template: &str, name: &str, url: Option<&str>) -> String {
    let named = template.replace("%name%", name);
    match url {
        Some(url) => named.replace("%url%", &inert(url)),
        None => named.split_inclusive('\n').filter(|line| !line.contains("%url%")).collect(),
    }
}

/// Percent-encodes the characters of a URL that could end the comment or string that it is put in.
fn inert(url: &str) -> String {
    let encode = |byte: u8| {
        if byte.is_ascii_alphanumeric() || b"-._~:/?=&#%+".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("%{byte:02X}")
        }
    };
    url.bytes().map(encode).collect()
}
