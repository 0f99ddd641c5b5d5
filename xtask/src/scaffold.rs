//! Creates a solution from the templates.

use crate::problem::Problem;
use crate::settings::Settings;
use crate::solution::Solution;
use crate::workspace::{shown, Workspace};
use anyhow::{ensure, Context, Result};
use std::fs;

pub fn create(workspace: &Workspace, problem: Problem) -> Result<Solution> {
    let solution = Solution::at(&workspace.root, &problem.package());
    let dir = shown(&solution.dir);
    let free = solution.dir.symlink_metadata().is_err();
    ensure!(free, "{dir} already exists; nothing was changed");

    let defaults = Settings::default();
    let fill = |template: &str| {
        template
            .replace("{number}", &problem.to_string())
            .replace("{seconds}", &defaults.time_limit_seconds.to_string())
            .replace("{megabytes}", &defaults.memory_limit_mb.to_string())
    };
    let write = || {
        // Half a solution would break every Cargo command, so it appears in one step.
        let staging = tempfile::tempdir_in(workspace.root.join("solutions"))?;
        let draft = staging.path().join("draft");
        fs::create_dir_all(draft.join("src"))?;
        fs::create_dir(draft.join("samples"))?;
        let manifest = fill(include_str!("../templates/manifest.toml"));
        fs::write(draft.join("Cargo.toml"), manifest)?;
        let main = fill(include_str!("../templates/main.rs"));
        fs::write(draft.join("src/main.rs"), main)?;
        fs::rename(draft, &solution.dir)
    };
    write().with_context(|| format!("cannot create {dir}"))?;
    Ok(solution)
}
