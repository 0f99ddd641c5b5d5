//! Runs the stages in order, and decides what to do when the bundle does not compile.

use std::collections::BTreeSet;

use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::options::{Options, Style};
use crate::base::report::{self, Report};
use crate::emit::link::{self, Linked};
use crate::emit::print::{print, Printed};
use crate::front::edition;
use crate::front::expand;
use crate::front::load::Loader;
use crate::names::index::Index;
use crate::output::{Bundle, Sources};
use crate::project::crates::{Crate, Role, SOLUTION};
use crate::project::metadata::{self, Workspace};
use crate::shake::mark::{self, Liveness, Shaking};
use crate::shake::sweep;
use crate::verify::Verifier;

pub fn run(options: &Options) -> Result<Bundle> {
    let report = if options.quiet { Report::Quiet } else { Report::Normal };
    let (workspace, mut crates) = metadata::read(options, report)?;
    let own_edition = crates[SOLUTION].edition;
    let edition =
        workspace.judge.as_ref().map_or(own_edition, |judge| judge.edition_for(own_edition));
    let early =
        if options.no_check { None } else { Verifier::early(&workspace, &crates, edition)? };
    let mut loader = Loader::new(&workspace, edition);
    if options.style.no_shake {
        loader.load_unnamed_too();
    }
    let index = expand::load_and_expand(&mut crates, &mut loader, &workspace)?;
    edition::migrate(SOLUTION, &mut crates, edition, edition::Stage::Expanded, &workspace)?;
    let program = Program {
        workspace: &workspace,
        crates: &crates,
        index: &index,
        edition,
        style: &options.style,
    };
    let shaking = if options.style.no_shake { Shaking::Off } else { Shaking::Tight };
    let draft = if options.no_check {
        program.draft(shaking, &BTreeSet::new())?
    } else {
        let verifier = early.map_or_else(|| Verifier::new(&workspace, &crates, edition), Ok)?;
        program.checked(shaking, verifier)?
    };
    if let Some(path) = &options.style.why {
        report::say(mark::why(path, &index, &draft.liveness, &crates)?);
    }
    program.fit_limit(&draft)?;
    let sources = Sources { read: loader.into_files_read(), others: workspace.manifests() };
    Ok(Bundle::new(draft.printed.source, edition, workspace.judge, sources))
}

struct Program<'a> {
    workspace: &'a Workspace,
    crates: &'a [Crate],
    index: &'a Index,
    edition: Edition,
    style: &'a Style,
}

struct Draft {
    liveness: Liveness,
    linked: Linked,
    printed: Printed,
}

impl Program<'_> {
    fn draft(&self, shaking: Shaking, allowed_lints: &BTreeSet<String>) -> Result<Draft> {
        let Program { crates, index, edition, style, .. } = *self;
        let liveness = mark::mark(index, shaking);
        let deletions = sweep::sweep(crates, index, &liveness);
        let linked = link::link(
            &link::Input { crates, index, liveness: &liveness, edition, allowed_lints },
            deletions,
        )?;
        let printed = print(&linked, crates, edition, style)?;
        Ok(Draft { liveness, linked, printed })
    }

    /// The first draft that compiles, shaking less each time.
    fn checked(&self, asked: Shaking, verifier: Verifier) -> Result<Draft> {
        let Workspace { cargo, judge, report, .. } = self.workspace;
        self.check_own_libraries()?;
        let (mut shaking, mut lints) = (asked, BTreeSet::new());
        loop {
            let draft = self.draft(shaking, &lints)?;
            let Some(rejection) = verifier.check(&draft.printed.source)? else {
                if let Some(judge) = judge.as_ref().filter(|_| *report == Report::Normal) {
                    report.status("Checked", verifier.compiler.describe(judge)?);
                }
                if shaking == Shaking::Off && asked != Shaking::Off {
                    report::warn("the shaken bundle does not compile, so this one is unshaken; that is a fault in the bundler");
                }
                return Ok(draft);
            };
            cargo.build()?.succeeded()?;

            let headline = match (judge, shaking) {
                (Some(judge), _) if verifier.is_only_too_new(&draft.printed.source)? => {
                    format!(
                        "{} has rustc {}, which cannot compile this",
                        judge.name,
                        judge.rustc.as_ref().map_or("of another version", |it| &it.text)
                    )
                }
                (_, Shaking::Tight | Shaking::Cautious) => {
                    shaking =
                        if shaking == Shaking::Tight { Shaking::Cautious } else { Shaking::Off };
                    continue;
                }
                // A lint that only the shaken bundle breaks would be a sign of a wrong shake.
                (_, Shaking::Off) if rejection.lints().any(|lint| !lints.contains(&lint)) => {
                    lints.extend(rejection.lints());
                    shaking = asked;
                    continue;
                }
                (_, Shaking::Off) => format!(
                    "`cargo check` passes, but the bundle does not compile in edition {}",
                    self.edition
                ),
            };
            return Err(verifier.explain(&headline, rejection, &draft.linked.plain())?);
        }
    }

    /// Shaking would hide an error in code that the solution does not use.
    fn check_own_libraries(&self) -> Result<()> {
        let own = self.crates.iter().filter(|krate| krate.role == Role::Own);
        let texts: Vec<&str> =
            own.filter_map(|krate| Some(krate.text.as_ref()?.as_str())).collect();
        if texts.is_empty() {
            return Ok(());
        }
        self.workspace
            .cache
            .get_or_make("checked", texts, || self.workspace.cargo.build()?.succeeded())
    }

    fn fit_limit(&self, draft: &Draft) -> Result<()> {
        let size = draft.printed.source.len();
        let judge = self.workspace.judge.as_ref();
        let Some((judge, limit)) =
            judge.and_then(|it| Some((&it.name, it.source_limit.filter(|&limit| size > limit)?)))
        else {
            return Ok(());
        };
        let mut sizes = draft.printed.sizes.clone();
        sizes.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
        let largest: Vec<_> = sizes
            .iter()
            .take(5)
            .map(|&(id, size)| format!("{} {size}", self.crates[id].package.name))
            .collect();
        let minified = print(
            &draft.linked,
            self.crates,
            self.edition,
            &Style { minify: true, ..Style::default() },
        )?
        .source
        .len();
        let advice = match minified {
            _ if self.style.minify => "it is already built with `--minify`; `--why PATH` shows what keeps an item".to_owned(),
            size if size <= limit => format!("with `--minify` it would fit, at {size} bytes"),
            size => format!("even with `--minify` it would not fit, at {size} bytes; `--why PATH` shows what keeps an item"),
        };
        let largest = largest.join(", ");
        Err(Error::new(format!("the bundle is {size} bytes, over {judge}'s limit of {limit}\nlargest crates, in bytes: {largest}")).help(advice))
    }
}
