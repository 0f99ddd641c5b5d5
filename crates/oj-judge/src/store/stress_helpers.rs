//! Creates a generator and a brute force from templates, for `stress --init`.
//!
//! They are Cargo examples, since with a second binary `cargo run` could not choose which to run.
//! They are named after the solution, since all examples of a workspace are built into one folder.

use super::edit;
use crate::files::create_file;
use crate::helper::Role;
use crate::project::{safe_name, Repository, Solution, HELPER_ENDINGS, SETTINGS_FILE};
use crate::terminal::say;
use crate::text::shown;
use anyhow::{Context, Result};
use oj_bundler::Depth;
use toml_edit::value;

const GENERATOR: &str = include_str!("../../templates/generator.rs");
const BRUTE_FORCE: &str = include_str!("../../templates/brute.rs");

/// Creates the helpers that the solution lacks, and names them in its `problem.toml`. An existing
/// setting or file is left unchanged.
pub fn start(repository: &Repository, solution: &Solution) -> Result<()> {
    let [for_generator, for_reference] = HELPER_ENDINGS;
    let settings = solution.target.samples_dir().join(SETTINGS_FILE);
    for (role, stored, ending, template) in [
        (Role::Generator, &solution.stored.generator, for_generator, GENERATOR),
        (Role::Reference, &solution.stored.reference, for_reference, BRUTE_FORCE),
    ] {
        if stored.is_some() {
            say(format_args!("kept the {role} that {} names", shown(&settings)));
            continue;
        }
        let name = free_name(repository, solution, ending);
        let relative = format!("examples/{name}.rs");
        let path = solution.target.dir().join("examples").join(format!("{name}.rs"));
        let is_new = path.symlink_metadata().is_err();
        if is_new {
            let created = create_file(&path, template);
            created.with_context(|| format!("cannot create {}", shown(&path)))?;
        }
        make_known(solution, &name, &relative)?;
        edit::change(&settings, |document| {
            document.insert(&role.to_string(), value(&relative));
            Ok(())
        })?;
        let action = if is_new { "created" } else { "kept" };
        say(format_args!("{action} {}, as the {role}", shown(&path)));
    }
    Ok(())
}

/// Returns a name for a helper that no other program of the workspace has.
fn free_name(repository: &Repository, solution: &Solution, ending: &str) -> String {
    let examples = solution.target.dir().join("examples");
    let is_taken = |name: &str| {
        let own = examples.join(format!("{name}.rs"));
        repository.targets.iter().any(|it| {
            // Cargo turns `-` into `_` in file names, and a file system may ignore letter case.
            it.name.replace('-', "_").eq_ignore_ascii_case(&name.replace('-', "_"))
                && (it.source != own || it.is_problem())
        })
    };
    let stem = safe_name(&solution.name);
    let (mut name, mut number) = (format!("{stem}{ending}"), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{stem}_{number}{ending}");
    }
    name
}

/// Lists the example in the manifest if Cargo does not find it, as under `autoexamples = false`.
fn make_known(solution: &Solution, name: &str, relative: &str) -> Result<()> {
    let target = &solution.target;
    let found = Repository::load(&target.project, Depth::Members)?.targets;
    if found.iter().any(|it| it.name == name && it.package.id == target.package.id) {
        return Ok(());
    }
    edit::change(target.package.manifest_path.as_ref(), |manifest| {
        edit::add_target(manifest, "example", name, relative)
    })
}
