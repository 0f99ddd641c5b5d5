//! Builds the checked bundle in the background, and offers a program that can be judged meanwhile.
//!
//! Usually that program is the draft: the bundle before its check. But if the solution uses
//! published crates, the draft is slow to make, since their sources must be read first. Cargo has
//! usually built those crates already, so its build of the solution is also started.
//!
//! The exception is a small bundle whose draft is ready at once, because the bundler has reused its
//! last search. That draft compiles about as quickly as Cargo's build, which would only slow it down.

use super::bundle::{with_draft, Built, Hooks};
use super::cache::BuildCache;
use super::{join, link_arguments, with_cargo};
use crate::process::Program;
use crate::progress::Step;
use crate::project::{Settings, Solution};
use anyhow::Result;
use oj_bundler::cargo_metadata::{DependencyKind, NodeDep};
use oj_bundler::{Profile, Style};
use std::collections::HashSet;
use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::Arc;
use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

/// The largest bundle, in bytes, for which Cargo's build may be left out.
const SMALL_BUNDLE: usize = 32_000;

/// How long Cargo's build waits for the draft of a small bundle, before it starts after all.
const WAIT_FOR_DRAFT: Duration = Duration::from_millis(250);

/// For how long after the start the check may wait for the first early program. The check runs three
/// compilers at once, which on a machine with few cores would double the time to the first verdict.
const HEAD_START: Duration = Duration::from_millis(700);

/// With this many cores, the check need not wait.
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
        let (draft_ready, draft) = mpsc::channel();
        let has_cargo_ended = Arc::new(AtomicBool::new(false));
        let mut deadline = Instant::now();
        if seems_to_bundle_published_crates(solution) {
            if thread::available_parallelism().is_ok_and(|cores| cores.get() < ENOUGH_CORES) {
                deadline += HEAD_START;
            }
            let (sender, has_ended) = (sender.clone(), has_cargo_ended.clone());
            scope.spawn(move || {
                // The channel also closes if there is no draft to compile, as for a cached build.
                let is_draft_quick =
                    || draft.recv_timeout(WAIT_FOR_DRAFT) != Err(RecvTimeoutError::Timeout);
                if was_last_bundle_small(solution, settings) && is_draft_quick() {
                    return;
                }
                let _step = Step::start(format_args!("Building {}", solution.name));
                // Ignore an error, since the bundler reports whatever is wrong with the program.
                let built = with_cargo(solution, &solution.target, Profile::LikeJudge, settings);
                if let Ok((program, _)) = built {
                    let _ = sender.send(Some(EarlyProgram { program, origin: Origin::Cargo }));
                }
                has_ended.store(true, Ordering::Relaxed);
            });
        }
        let bundle = scope.spawn(move || {
            let offer =
                |program| drop(sender.send(Some(EarlyProgram { program, origin: Origin::Draft })));
            let hold_check = || {
                let _ = draft_ready.send(());
                Instant::now() < deadline && !has_cargo_ended.load(Ordering::Relaxed)
            };
            let hooks = Hooks { offer: &offer, hold_check: &hold_check };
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

fn was_last_bundle_small(solution: &Solution, settings: &Settings) -> bool {
    let Ok(host) = solution.target.workspace.host() else { return false };
    let last = BuildCache::of(solution, link_arguments(host, settings)).load();
    last.is_some_and(|(description, _)| description.bundle_bytes <= SMALL_BUNDLE)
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
