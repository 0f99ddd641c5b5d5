//! Builds the checked bundle, and meanwhile offers a program that can be judged sooner.
//!
//! That is the draft, which is compiled while it is checked. But a draft of a solution on published
//! crates comes late, since they must be read first. Cargo has them built, so its program is sooner.

use super::bundle::{with_draft, Built};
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
use std::thread::{Scope, ScopedJoinHandle};

pub struct Building<'scope> {
    bundle: ScopedJoinHandle<'scope, Result<Built>>,
    /// `None` comes once the bundle is done.
    offers: Receiver<Option<Early>>,
}

/// Its verdicts may be shown, but a pass never rests on them, unless it turns out to be the bundle.
pub struct Early {
    pub program: Program,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Draft,
    Cargo,
}

impl<'scope> Building<'scope> {
    pub fn start<'env>(
        scope: &'scope Scope<'scope, 'env>,
        solution: &'env Solution,
        settings: &'env Settings,
        style: &'env Style,
    ) -> Self {
        let (sender, offers) = mpsc::channel();
        if seems_to_bundle_published_crates(solution) {
            let sender = sender.clone();
            scope.spawn(move || {
                let _step = Step::start(format_args!("Building {}", solution.name));
                // The bundler reports whatever is wrong with the program.
                let built = with_cargo(solution, &solution.target, Profile::LikeJudge, settings);
                if let Ok((program, _)) = built {
                    let _ = sender.send(Some(Early { program, origin: Origin::Cargo }));
                }
            });
        }
        let bundle = scope.spawn(move || {
            let offer = |program| drop(sender.send(Some(Early { program, origin: Origin::Draft })));
            let built = with_draft(solution, settings, style, &offer);
            let _ = sender.send(None);
            built
        });
        Self { bundle, offers }
    }

    /// Waits for the first program. `None` if that is the checked bundle, or there is none.
    pub fn early(&self) -> Option<Early> {
        self.offers.recv().ok().flatten()
    }

    pub fn is_done(&self) -> bool {
        self.bundle.is_finished()
    }

    pub fn finish(self) -> Result<Built> {
        join(self.bundle)
    }
}

/// It goes by the words in the solution's file. A wrong guess only costs time.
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
