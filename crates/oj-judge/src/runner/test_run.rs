//! Tests one solution: finds its tests, builds it, runs them, and prints the summary.

use super::last_pass::{Conditions, LastPass};
use super::scheduler::Scheduler;
use super::{build_all, pick, usual_jobs, with_verdict, CopyableBundle, Options};
use crate::archived::{self, CacheMode, Completed};
use crate::build::{self, BackgroundBuild, Built, DebugBuild, Helpers, Origin};
use crate::bundle::as_language;
use crate::caveats::Caveats;
use crate::helper::FoundHelper;
use crate::judge::TestStatus;
use crate::process::Program;
use crate::project::{NoTests, Repository, Settings, Solution};
use crate::report::{summary, Format, Reporter, Tally};
use crate::suite::archives::WORKSPACE_SETTINGS;
use crate::suite::{samples, Suite, Test};
use crate::terminal::{note, say, tool};
use crate::text::{count, printable, shown};
use anyhow::{ensure, Result};
use oj_bundler::{Bundle, Inputs};
use std::path::Path;
use std::{env, fmt, thread};
use unicode_width::UnicodeWidthStr;

/// One solution with its tests, settings and helpers found, and nothing built yet.
pub struct TestRun<'a> {
    suite: Suite,
    settings: Settings,
    /// The checker and the interactor, where the problem has them.
    found_helpers: Vec<FoundHelper>,
    options: &'a Options,
    /// The files of the tests, settings and helpers, as they were before anything ran.
    noted: Inputs,
}

/// A checked bundle that has passed every test.
pub struct Passed {
    pub bundle: Bundle,
    pub caveats: Caveats,
    /// The words that describe the pass, such as "a passed 3 samples".
    success: String,
    /// Set if this pass may be reused by a later run under the same conditions.
    pub to_remember: Option<LastPass>,
}

/// A checked bundle that has been run on the tests, and the helpers that judged it.
struct Judged {
    built: Built,
    helpers: Helpers,
    /// Caveats that depend on chance or on the machine, such as an input that could not be
    /// generated. A pass that has any is not reused.
    transient_caveats: Caveats,
}

/// The result when Cargo's debug build has passed every test.
pub struct DebugPass {
    pub caveats: Caveats,
    pub last_line: String,
}

/// The error for an interactive problem that has no interactor. The bundle has been checked and
/// compiles, so it may still be copied.
#[derive(Debug)]
pub struct NotRun {
    name: String,
    pub bundle: CopyableBundle,
}

impl<'a> TestRun<'a> {
    /// Finds the tests and the helpers, resets `tally`, and prints the heading.
    pub fn start(
        repository: &Repository,
        solution: &Solution,
        options: &'a Options,
        tally: &mut Tally,
    ) -> Result<Self> {
        let solution = options.applied_to(solution.clone());
        solution.inputs().note(&solution.root.join(WORKSPACE_SETTINGS));
        let mut suite = Suite::find(&solution, options.tests.as_deref())?;
        let (name, settings) = (&solution.name, suite.solution.settings()?);
        leave_out_transcripts(&mut suite)?;
        if let (Some(wanted), false) = (&options.sample, settings.lacks_interactor) {
            suite.tests = vec![pick::named(&suite.tests, wanted, name)?];
        }
        let found_helpers = repository.jury(&suite.solution, options.checker.as_deref())?;
        *tally = Tally::of(&suite);
        say(format_args!("{name}: {}, {}", tally.count(tally.total), settings.limits_in_words()));
        suite.notes.iter().for_each(say);
        let noted = Inputs::default();
        noted.extend(&solution.inputs());
        Ok(Self { suite, settings, found_helpers, options, noted })
    }

    /// Builds and judges Cargo's debug build, for `--debug`.
    pub fn judge_debug_build(&self, tally: &mut Tally) -> Result<DebugPass> {
        let (solution, settings) = (&self.suite.solution, &self.settings);
        let debug_build = || DebugBuild::of(solution, settings);
        let (build, helpers) = build_all(solution, settings, &self.found_helpers, debug_build)?;
        if !build.warnings.is_empty() {
            note(build.warnings.trim_end());
        }
        settings.ensure_judgeable(&solution.name)?;
        let mut program = build.program.clone();
        program.backtrace = env::var_os("RUST_BACKTRACE");
        let caveats = self.run_all(&mut self.scheduler(&helpers, Some(&build), tally), &program)?;
        let (caveats, success) = (self.conclude(tally)?.join(caveats), summary::success(tally));
        let last_line = format!("{} {success} in its debug build{caveats}", solution.name);
        Ok(DebugPass { caveats, last_line })
    }

    /// Builds and judges the checked bundle. Under `--all`, skips the tests if the last pass is
    /// still valid.
    pub fn judge_bundle(&self, tally: &mut Tally) -> Result<Passed> {
        let (solution, settings) = (&self.suite.solution, &self.settings);
        if settings.lacks_interactor {
            let built =
                with_verdict(solution, build::bundle(solution, settings, &self.options.style))?;
            let bundle = CopyableBundle::of(&built.bundle, &solution.bundle_path);
            return Err(NotRun { name: solution.name.clone(), bundle }.into());
        }
        let style = &self.options.style;
        let joint = self.options.skipping.as_ref();
        if let Some((joint, last)) = joint.and_then(|it| Some((it, LastPass::load(solution)?))) {
            let bundle = || build::bundle_expecting(solution, settings, style, last.bundle, joint);
            let (built, helpers) = build_all(solution, settings, &self.found_helpers, bundle)?;
            if built.identity == last.bundle
                && last.conditions.still_hold(&self.conditions(&helpers)?)
            {
                return Ok(self.reuse_pass(built.bundle, last, tally));
            }
            LastPass::forget(solution);
            let judged = self.judge_built(built, helpers, tally)?;
            return self.pass(judged, tally);
        }
        LastPass::forget(solution);
        let judged = match self.options.message_format {
            Format::Human => thread::scope(|scope| {
                self.judge_while(BackgroundBuild::start(scope, solution, settings, style), tally)
            })?,
            // No early program here, since a JSON result cannot be taken back once it is printed.
            Format::Json => {
                let bundle = || build::bundle(solution, settings, style);
                let (built, helpers) = build_all(solution, settings, &self.found_helpers, bundle)?;
                self.judge_built(built, helpers, tally)?
            }
        };
        self.pass(judged, tally)
    }

    fn conditions(&self, helpers: &Helpers) -> Result<Conditions> {
        Conditions::of(&self.noted, &self.suite, &self.settings, helpers)
    }

    /// Returns the result for a solution whose last pass is still valid, and marks `tally` so.
    fn reuse_pass(&self, bundle: Bundle, last: LastPass, tally: &mut Tally) -> Passed {
        tally.is_unchanged = true;
        tally.all.points = last.points;
        let name = &self.suite.solution.name;
        let success = format!("{name} is unchanged since it {}, and was not run", last.success);
        let caveats = Caveats::of(&bundle).join(last.caveats);
        Passed { bundle, caveats, success, to_remember: None }
    }

    /// Prints the summary and returns the pass. Fails if the tally has a failure.
    fn pass(
        &self,
        Judged { built, helpers, transient_caveats }: Judged,
        tally: &Tally,
    ) -> Result<Passed> {
        let (caveats, success) = (self.conclude(tally)?, summary::success(tally));
        // Do not reuse a pass with missing answers. An archive's correct solution may supply them
        // next time, once its compiler is installed.
        let lacks_answers =
            self.suite.programs.is_some() && tally.all.of(|it| it == TestStatus::NoAnswer) > 0;
        let is_whole = self.options.sample.is_none() && tally.ran() == tally.total;
        let is_lasting = is_whole && transient_caveats.list().is_empty() && !lacks_answers;
        let conditions = is_lasting.then(|| self.conditions(&helpers)).transpose()?;
        let to_remember = conditions.map(|conditions| LastPass {
            conditions,
            bundle: built.identity,
            success: success.clone(),
            points: tally.all.points,
            caveats: caveats.clone(),
        });
        let caveats = Caveats::of(&built.bundle).join(caveats).join(transient_caveats);
        let success = format!("{} {success}", self.suite.solution.name);
        Ok(Passed { bundle: built.bundle, caveats, success, to_remember })
    }

    fn judge_built(&self, built: Built, helpers: Helpers, tally: &mut Tally) -> Result<Judged> {
        let transient_caveats =
            self.run_all(&mut self.scheduler(&helpers, None, tally), &built.program)?;
        Ok(Judged { built, helpers, transient_caveats })
    }

    /// Judges an early program while the bundle is being built, and then the bundle. The early
    /// verdicts are printed, but the final tally has only the checked bundle's.
    fn judge_while(&self, building: BackgroundBuild, tally: &mut Tally) -> Result<Judged> {
        let mut transient_caveats = Caveats::default();
        let (solution, tests) = (&self.suite.solution, self.ready_tests());
        let helpers = match Helpers::build(&self.found_helpers, solution, &self.settings) {
            Ok(helpers) => helpers,
            Err(error) => return with_verdict(solution, building.finish()).and(Err(error)),
        };
        let mut scheduler = self.scheduler(&helpers, None, tally);
        let early = building.early();
        if let Some(early) = &early {
            scheduler.reporter.is_bundle = early.origin == Origin::Draft;
            scheduler.run_until(&early.program, tests, || building.is_done())?;
            scheduler.reporter.is_bundle = true;
        }
        let built = building.finish();
        let is_bundle =
            |program: &Program| built.as_ref().is_ok_and(|it| it.program.path == program.path);
        if let Some(early) = early.filter(|it| !is_bundle(&it.program)) {
            // Mention these failures even if the bundle passes: the solution may fail only
            // sometimes.
            if let (Origin::Cargo, faults @ 1..) = (early.origin, scheduler.tally.faults()) {
                transient_caveats
                    .add(format!("Cargo's build failed {}", scheduler.tally.count(faults)));
            }
            scheduler.tally.clear();
        }
        let built = with_verdict(solution, built)?;
        let transient_caveats =
            self.run_all(&mut scheduler, &built.program)?.join(transient_caveats);
        drop(scheduler);
        Ok(Judged { built, helpers, transient_caveats })
    }

    /// Returns the leading tests that can run without any of an archive's programs.
    fn ready_tests(&self) -> &[Test] {
        let Suite { tests, programs, .. } = &self.suite;
        let is_ready = |test: &&Test| !programs.as_ref().is_some_and(|it| it.are_needed_for(test));
        &tests[..tests.iter().take_while(is_ready).count()]
    }

    /// Judges the tests that are ready. Only then computes the remaining tests with an archive's
    /// programs, and judges those.
    fn run_all(&self, scheduler: &mut Scheduler, program: &Program) -> Result<Caveats> {
        let mut caveats = Caveats::default();
        let (ready, rest) = self.suite.tests.split_at(self.ready_tests().len());
        if !ready.is_empty() {
            scheduler.run(program, ready)?;
        }
        let Some(programs) = &self.suite.programs else { return Ok(caveats) };
        if rest.is_empty() || scheduler.is_cut_short() {
            return Ok(caveats);
        }
        // A user who already has a failure to look at should not have to wait for compilers.
        let mode = if scheduler.tally.faults() > 0 {
            CacheMode::CachedOnly
        } else {
            CacheMode::ComputeMissing
        };
        let jobs = self.options.jobs.unwrap_or_else(usual_jobs);
        let completed = archived::complete(rest, programs, &self.suite.solution, mode, jobs)?;
        let Completed { tests, lost, .. } = &completed;
        if *lost > 0 {
            caveats.add(format!("{} not generated", count(*lost, "input")));
        }
        scheduler.run(program, &[ready, tests].concat())?;
        Ok(caveats)
    }

    fn scheduler<'j>(
        &'j self,
        helpers: &'j Helpers,
        debug_build: Option<&'j DebugBuild>,
        tally: &'j mut Tally,
    ) -> Scheduler<'j> {
        let Self { suite, settings, options, .. } = self;
        let mut reporter = Reporter::new(&suite.solution, settings, helpers, debug_build);
        let widths = suite.tests.iter().map(|test| printable(&test.name).width());
        reporter.width = widths.max().unwrap_or(0);
        reporter.format = options.message_format;
        Scheduler::new(&suite.solution, settings, helpers, reporter, options, tally)
    }

    /// Like [`summary::conclude`], and adds caveats for skipped files and broken links.
    fn conclude(&self, tally: &Tally) -> Result<Caveats> {
        let mut caveats = summary::conclude(&self.suite.solution, tally)?;
        let skipped = &self.suite.leftovers.skipped;
        if !skipped.is_empty() {
            caveats.add(format!("{} skipped", count(skipped.len(), "file")));
        }
        let links = &self.suite.leftovers.broken_links;
        if !links.is_empty() {
            caveats.add(format!("{} to nothing", count(links.len(), "link")));
        }
        Ok(caveats)
    }
}

/// Removes the samples that Competitive Companion sent for an interactive problem. They show a
/// dialogue, and cannot serve as an interactor's input. Fails if no test is left.
fn leave_out_transcripts(suite: &mut Suite) -> Result<()> {
    let Suite { solution, tests, notes, .. } = suite;
    if solution.stored.interactor.is_none() {
        return Ok(());
    }
    let (own, all) = (solution.target.samples_dir(), tests.len());
    tests.retain(|test| !test.is_in(&own) || !samples::is_received(&test.name, &solution.judges));
    let (name, tool) = (&solution.name, tool());
    ensure!(
        !tests.is_empty(),
        NoTests(format!(
            "{name} has no input for its interactor, as a received sample is only a transcript; \
             type one with `{tool} add {name}`"
        ))
    );
    if tests.len() < all {
        let received = count(all - tests.len(), "received sample");
        notes.push(format!("left out {received}: a transcript is no input for the interactor"));
    }
    Ok(())
}

impl Passed {
    pub fn in_words(&self) -> String {
        format!("{}{}", self.success, self.caveats)
    }

    pub fn with_advice_to_paste(&self, path: &Path) -> String {
        let language = as_language(&self.bundle);
        format!("{}; paste {}{language}{}", self.success, shown(path), self.caveats)
    }
}

impl fmt::Display for NotRun {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { name, bundle: CopyableBundle { language, .. } } = self;
        let need = Settings::need_for_interactor(name);
        write!(f, "{name} compiles{language}, but was not run: {need}")
    }
}

impl std::error::Error for NotRun {}
