//! Applies a build script's output to its crate, since the judge cannot run the script.

use cargo_metadata::BuildScript;

use crate::base::error::{Error, Result};
use crate::project::crates::Crate;
use crate::project::judge;
use crate::project::setup::Setup;
use crate::syntax::cfg::Flag;
use crate::syntax::lexer::lex_str;
use crate::syntax::tokens::list;
use crate::tools::build::printed_by;

/// Adds the `cfg` flags and environment variables that the crate's build script printed, and
/// `OUT_DIR`. Runs `cargo check` if it has not run yet. Fails if the script links a native library.
pub fn apply(krate: &mut Crate, setup: &Setup) -> Result<()> {
    let package = &krate.package;
    let build = setup.cargo.check()?;
    let Some(script) = build.scripts.iter().find(|script| script.package_id == package.id) else {
        build.succeeded()?;
        return Err(Error::new(format!(
            "Cargo did not run the build script of `{}`",
            package.name
        )));
    };
    if let Some(library) = script.linked_libs.first() {
        return Err(Error::native(
            &package.name,
            library.as_str().rsplit('=').next().unwrap_or_default(),
        ));
    }
    let flags = script.cfgs.iter().filter_map(|flag| Flag::parse(&lex_str(flag).ok()?));
    krate.flags.on.extend(flags);
    let left_to_judge = judge::flag_names(setup.judge.as_ref());
    krate.flags.decided.extend(declared(script).filter(|name| !left_to_judge.contains(name)));
    krate.env.extend(script.env.iter().cloned());
    krate.env.insert("OUT_DIR".into(), script.out_dir.to_string());
    Ok(())
}

/// Returns the flag names that the script declares in `rustc-check-cfg` lines. A declared flag that
/// the script did not set is known to be off.
fn declared(script: &BuildScript) -> impl Iterator<Item = String> {
    let printed = printed_by(script);
    let mut names = Vec::new();
    for (_, declaration) in printed.lines().filter_map(|line| line.split_once(":rustc-check-cfg="))
    {
        if let Ok([_, group]) = lex_str(declaration).as_deref() {
            names.extend(list(&group.inner).filter_map(Flag::parse).map(|flag| flag.name));
        }
    }
    // Scripts also declare `target_…` flags, such as a platform that rustc does not know, only to
    // silence a lint. The script does not decide those flags.
    names.into_iter().filter(|name| !name.starts_with("target_"))
}
