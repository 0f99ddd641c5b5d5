//! One solution's files, and the way from its sources to a program.

use crate::workspace::shown;
use anyhow::{Context, Result};
use oj_bundler::{Bundle, Options, Style};
use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

pub struct Solution {
    /// The folder's name, such as `boj2447`.
    pub name: String,
    pub dir: PathBuf,
    /// Where its bundle is saved.
    pub bundle_path: PathBuf,
}

impl Solution {
    pub fn at(root: &Path, name: &str) -> Self {
        let bundles = root.join("target").join("bundle");
        Self {
            name: name.into(),
            dir: root.join("solutions").join(name),
            bundle_path: bundles.join(name).join("main.rs"),
        }
    }

    pub fn manifest(&self) -> PathBuf {
        self.dir.join("Cargo.toml")
    }

    pub fn samples_dir(&self) -> PathBuf {
        self.dir.join("samples")
    }

    /// Bundles and checks the solution, and saves the bundle in place of the last one.
    pub fn save_bundle(&self, style: &Style) -> Result<Bundle> {
        // Removed first, so that no failure can leave an old bundle that looks current.
        match fs::remove_file(&self.bundle_path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            result => {
                result.with_context(|| format!("cannot replace {}", shown(&self.bundle_path)))?
            }
        }
        let mut options = self.options();
        options.style = style.clone();
        let bundle = oj_bundler::bundle(&options)?;
        bundle.save(&self.bundle_path)?;
        Ok(bundle)
    }

    /// A bundle to run, which is neither saved nor announced.
    pub fn quiet_bundle(&self) -> Result<Bundle> {
        let mut options = self.options();
        options.quiet = true;
        Ok(oj_bundler::bundle(&options)?)
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.project.manifest_path = Some(self.manifest());
        options.judge = Some("boj".into());
        options
    }
}

/// The program that BOJ's command makes of a bundle.
pub struct Built {
    pub program: PathBuf,
    _dir: TempDir,
}

impl Built {
    pub fn compile(bundle: &Bundle) -> Result<Self> {
        let dir = TempDir::new().context("cannot create a temporary folder")?;
        let program = dir.path().join(format!("Main{EXE_SUFFIX}"));
        bundle.compile(&program)?;
        Ok(Self { program, _dir: dir })
    }
}
