//! Makes build scripts see the judge's compiler, while the local compiler compiles the crates.
//!
//! A build script often chooses code by asking rustc for its version, or by compiling a sample.
//! Cargo gives a script the rustc that Cargo itself uses, and a new Cargo cannot use an old rustc.
//! So Cargo is given a small program, the dispatcher, in place of rustc. The dispatcher runs the
//! judge's compiler when a build script calls it, and the local compiler otherwise.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::tools::cache::{hash, Cache};
use crate::tools::rustc::{self, Rustc, Scratch};

const SOURCE: &str = include_str!("dispatcher.rs.in");

/// The environment variables that make Cargo use the dispatcher as its rustc.
pub struct Dispatcher {
    variables: Vec<(&'static str, OsString)>,
}

impl Dispatcher {
    /// Compiles the dispatcher, unless it is cached, and prepares the variables for this pair of
    /// compilers.
    pub fn new(local: &Rustc, judges: &Rustc, cache: &Cache) -> Result<Dispatcher> {
        let program = build(local, cache)?;
        let folder = program.parent().unwrap_or(&program).to_owned();
        // Some scripts run `rustc` from the PATH instead of `$RUSTC`, so the dispatcher goes first
        // in the PATH too.
        let path = env::var_os("PATH").unwrap_or_default();
        let path = env::join_paths([folder.clone()].into_iter().chain(env::split_paths(&path)));
        let path = path.map_err(|cause| Error::io("add to the PATH", &folder, cause))?;
        // Cargo cannot tell that a script would now get other answers, so each pair of compilers
        // has a target folder of its own.
        let pair = hash((local.identity()?, judges.identity()?));
        let target = cache.folder().join(format!("check-{pair:016x}"));
        let variables = vec![
            ("RUSTC", program.into()),
            ("PATH", path),
            ("OJ_DISPATCHER_FOLDER", folder.into()),
            ("OJ_LOCAL_RUSTC", local.path().into()),
            ("OJ_JUDGES_RUSTC", judges.path().into()),
            ("CARGO_TARGET_DIR", target.clone().into()),
            ("CARGO_BUILD_BUILD_DIR", target.into()),
            // Wrappers are turned off, since a wrapper such as sccache would confuse the two
            // compilers.
            ("RUSTC_WRAPPER", OsString::new()),
            ("RUSTC_WORKSPACE_WRAPPER", OsString::new()),
        ];
        Ok(Dispatcher { variables })
    }

    /// Sets the environment of a Cargo command so that it uses the dispatcher.
    pub fn apply_to(&self, cargo: &mut Command) {
        cargo.envs(self.variables.iter().cloned());
        // The dispatcher recognises its caller by these variables, so they must not be inherited
        // from an outer run of Cargo.
        cargo.env_remove("CARGO_CFG_TARGET_OS").env_remove("CARGO_CRATE_NAME");
    }
}

/// Returns the path of the dispatcher's executable, and compiles it first if it is not cached.
fn build(local: &Rustc, cache: &Cache) -> Result<PathBuf> {
    let name = format!("rustc{EXE_SUFFIX}");
    let program = cache.file("dispatcher", &name, (SOURCE, local.identity()?), || {
        let scratch = Scratch::with(SOURCE)?;
        let made = scratch.path().join(&name);
        let mut command = scratch.command(local, Edition::E2021, &made);
        if let Some(errors) = rustc::run(command.arg("-Cstrip=symbols"))?.failure {
            return Err(Error::new(errors));
        }
        std::fs::read(&made).map_err(|cause| Error::io("read", &made, cause))
    })?;
    #[cfg(unix)]
    std::fs::set_permissions(&program, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .map_err(|cause| Error::io("write", &program, cause))?;
    Ok(program)
}
