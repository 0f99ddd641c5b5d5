//! One problem's program and judge, and the way from its sources to a bundle.

use super::{Address, Kind, Settings, Stored, Target, Workspace, SETTINGS_FILE};
use crate::session;
use crate::text::shown;
use anyhow::{Context, Result};
use oj_bundler::{Bundle, Judge, Judges, Options, Style};
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

pub struct Solution {
    /// What messages call it, such as `boj2447`.
    pub name: String,
    pub(crate) target: Target,
    pub(crate) judge: Option<Judge>,
    pub(crate) judges: Judges,
    /// Its `problem.toml`.
    pub(crate) stored: Stored,
    /// Where its bundle is saved.
    pub(crate) bundle_path: PathBuf,
    /// Where its last build and the output of its last runs are kept.
    pub(crate) work_dir: PathBuf,
    /// The workspace's.
    pub(crate) root: PathBuf,
}

impl Solution {
    pub(crate) fn open(
        workspace: &Workspace,
        target: &Target,
        asked: Option<&str>,
    ) -> Result<Self> {
        let stored = Stored::read(&target.samples_dir())?;
        let judges = workspace.judges(Some(target))?;
        let judge = match (asked, &stored.judge, &stored.url) {
            (Some(name), _, _) => judges.choose(Some(name))?,
            (None, Some(name), _) => judges.choose(Some(name)).with_context(|| {
                let path = target.samples_dir().join(SETTINGS_FILE);
                format!("cannot use the judge in {}", shown(&path))
            })?,
            (None, None, Some(url)) => judges.choose(Address::of_url(url, &judges)?.judge())?,
            (None, None, None) => judges.choose(target.looks_like_boj().then_some("boj"))?,
        };
        let folder = |name| workspace.root.join("target").join(name).join(&target.label);
        Ok(Self {
            name: target.label.clone(),
            target: target.clone(),
            judge,
            judges,
            stored,
            bundle_path: folder("bundle").join("main.rs"),
            work_dir: folder("oj-judge"),
            root: workspace.root.clone(),
        })
    }

    pub fn settings(&self) -> Result<Settings> {
        Settings::of(&self.target, &self.stored, self.judge.as_ref())
    }

    /// The judge's `--cfg` flags, for a build by Cargo.
    pub(crate) fn cfg_flags(&self) -> Vec<String> {
        let mut flags = self.judge.iter().flat_map(|judge| &judge.flags);
        let mut cfgs = Vec::new();
        while let Some(flag) = flags.next() {
            if flag == "--cfg" {
                cfgs.extend(flags.next().map(|name| format!("--cfg={name}")));
            } else if flag.starts_with("--cfg=") {
                cfgs.push(flag.clone());
            }
        }
        cfgs
    }

    /// Bundles and checks the solution, and saves the bundle in place of the last one.
    pub(crate) fn save_bundle(&self, style: &Style) -> Result<Bundle> {
        self.remove_bundle()?;
        let bundle = oj_bundler::bundle(&self.options(style)?)?;
        bundle.save(&self.bundle_path)?;
        Ok(bundle)
    }

    /// A bundle to run, which is neither saved nor announced.
    pub fn quiet_bundle(&self) -> Result<Bundle> {
        let mut options = self.options(&Style::default())?;
        options.quiet = true;
        Ok(oj_bundler::bundle(&options)?)
    }

    /// The bundle as it is before the check.
    pub(crate) fn draft(&self, style: &Style) -> Result<Bundle> {
        let mut options = self.options(style)?;
        options.no_check = true;
        options.style.why = None;
        Ok(oj_bundler::bundle(&options)?)
    }

    /// Comes before bundling, so that no failure can leave an old bundle that looks current.
    pub(crate) fn remove_bundle(&self) -> Result<()> {
        match fs::remove_file(&self.bundle_path) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            result => {
                result.with_context(|| format!("cannot replace {}", shown(&self.bundle_path)))
            }
        }
    }

    /// What to tell the bundler, whose temporary files the session then removes.
    pub(crate) fn options(&self, style: &Style) -> Result<Options> {
        session::begin()?;
        let Target { name, kind, package, required_features, .. } = &self.target;
        let mut options = Options::default();
        options.judge = self.judge.as_ref().map(|judge| judge.name.clone());
        options.style = style.clone();
        options.project.manifest_path = Some(package.manifest_path.clone());
        options.project.package = Some(package.name.clone());
        options.project.features = required_features.clone();
        match kind {
            Kind::Binary => options.project.bin = Some(name.clone()),
            Kind::Example => options.project.example = Some(name.clone()),
        }
        Ok(options)
    }
}
