//! Builds the checked bundle in the background, and offers a program that can be judged meanwhile.
//!
//! Usually that program is the draft: the bundle before its check. But if the solution uses
//! published crates, the draft is slow to make, since their sources must be read first. Cargo has
//! usually built those crates already, so its build of the solution is also started.

use super::bundle::{with_draft, Built, Hooks};
use super::{join, with_cargo};
use crate::process::Program;
use crate::progress::Step;
use crate::project::{Settings, Solution};
use anyhow::Result;
use oj_bundler::cargo_metadata::{DependencyKind, NodeDep};
use oj_bundler::{Profile, Style};
use std::collections::HashSet;
use std::fs;
use std::sync::mpsc::{self, Receiver};
use std::sync::Mutex;
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

/// How long after the start the check waits for Cargo's build, on a machine with few cores. The
/// check runs three compilers at once, which would otherwise double the time to the first verdict.
/// A build that takes longer is compiling the dependencies too, and is not worth waiting for.
const CARGOS_HEAD_START: Duration = Duration::from_millis(700);

/// With this many cores, Cargo's build, the draft's build and the check do not compete.
const ENOUGH_CORES: usize = 6;

/// A build of the checked bundle that is running on another thread.
pub struct BackgroundBuild<'scope> {
    bundle: ScopedJoinHandle<'scope, Result<Built>>,
    /// Receives each early program, and `None` once the bundle is finished.
    offers: Receiver<Option<EarlyProgram>>,
}

/// A program that is ready before the checked bundle. Its verdicts may be shown, but they count
/// towards a pass only if it turns out to be the bundle's own executable.
pub struct EarlyProgram {
    pub program: Program,
    pub origin: Origin,
}

/// What an early program was built from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Draft,
    Cargo,
}

impl<'scope> BackgroundBuild<'scope> {
    pub fn start<'env>(
        scope: &'scope Scope<'scope, 'env>,
        solution: &'env Solution,
        settings: &'env Settings,
        style: &'env Style,
    ) -> Self {
        let (sender, offers) = mpsc::channel();
        // Nothing is sent on this channel. It closes when Cargo's build ends, or if there is none.
        let (cargo_running, cargo_ended) = mpsc::channel::<()>();
        let (cargo_ended, deadline) = (Mutex::new(cargo_ended), Instant::now() + CARGOS_HEAD_START);
        if seems_to_bundle_published_crates(solution) {
            let sender = sender.clone();
            scope.spawn(move || {
                let _running = cargo_running;
                let _step = Step::start(format_args!("Building {}", solution.name));
                // Ignore an error, since the bundler reports whatever is wrong with the program.
                let built = with_cargo(solution, &solution.target, Profile::LikeJudge, settings);
                if let Ok((program, _)) = built {
                    let _ = sender.send(Some(EarlyProgram { program, origin: Origin::Cargo }));
                }
            });
        }
        let bundle = scope.spawn(move || {
            let offer =
                |program| drop(sender.send(Some(EarlyProgram { program, origin: Origin::Draft })));
            let before_check = || {
                let has_few_cores =
                    thread::available_parallelism().is_ok_and(|it| it.get() < ENOUGH_CORES);
                if let (true, Ok(ended)) = (has_few_cores, cargo_ended.lock()) {
                    let _ = ended.recv_timeout(deadline.saturating_duration_since(Instant::now()));
                }
            };
            let hooks = Hooks { offer: &offer, before_check: &before_check };
            let built = with_draft(solution, settings, style, hooks);
            let _ = sender.send(None);
            built
        });
        Self { bundle, offers }
    }

    /// Waits for the first early program. Returns `None` if the bundle's build ends first.
    pub fn early(&self) -> Option<EarlyProgram> {
        self.offers.recv().ok().flatten()
    }

    pub fn is_done(&self) -> bool {
        self.bundle.is_finished()
    }

    /// Waits for the checked bundle.
    pub fn finish(self) -> Result<Built> {
        join(self.bundle)
    }
}

/// Guesses whether the bundle will include a published crate that the judge lacks, from the crate
/// names that occur in the solution's file. A wrong guess only costs time.
fn seems_to_bundle_published_crates(solution: &Solution) -> bool {
    let (target, metadata) = (&solution.target, solution.target.workspace.metadata());
    let Some(resolve) = &metadata.resolve else { return false };
    let text = fs::read_to_string(&target.source).unwrap_or_default();
    let words: HashSet<_> = text.split(|it: char| it != '_' && !it.is_alphanumeric()).collect();
    let mut libraries = target.package.targets.iter().filter(|it| it.is_lib());
    let names_own_library = libraries.any(|it| words.contains(&*it.name.replace('-', "_")));

    let is_normal = |it: &&NodeDep| it.dep_kinds.iter().any(|it| it.kind == DependencyKind::Normal);
    let direct = resolve[&target.package.id].deps.iter();
    let mut queue =
        Vec::from_iter(direct.filter(|it| names_own_library || words.contains(&*it.name)));
    let mut seen = HashSet::new();
    while let Some(NodeDep { pkg, .. }) = queue.pop() {
        let package = &metadata[pkg];
        let version = package.version.to_string();
        if package.source.is_none() && seen.insert(pkg) {
            queue.extend(resolve[pkg].deps.iter().filter(is_normal));
        } else if package.source.is_some()
            && !solution.judge.iter().any(|judge| judge.has_crate(&package.name, &version))
        {
            return true;
        }
    }
    false
}
