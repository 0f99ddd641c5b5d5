//! Refuses the modules of `std::os` that the judge's system lacks. A compiler here may have them.

use rustc_hash::FxHashSet;

use crate::base::error::{Error, Result};
use crate::front::Program;
use crate::names::index::{Def, Form, Index, Namespace, NodeKind, Path, ScopeId, Site, Used};
use crate::project::crates::{CrateId, SOLUTION};
use crate::project::judge::{Judge, System};
use crate::shake::mark::Liveness;
use crate::syntax::cfg::{Flag, Flags, Truth};
use crate::syntax::lexer::lex_str;
use crate::syntax::platforms::{Platform, Platforms};

pub fn refuse_other_systems(program: &Program, liveness: &Liveness, judge: &Judge) -> Result<()> {
    let Some(system) = judge.platform else { return Ok(()) };
    let (index, there) = (&program.index, AtTheJudge::new(program, judge, system));
    let imports = index.imports.iter().filter(|it| liveness.has(it.node)).map(|it| {
        let node = &index.nodes[it.node];
        (it.scope, &it.path, node.span, &node.condition)
    });
    let uses = index.uses.iter().filter(|it| liveness.has_use(it));
    let uses = uses.filter_map(|it| match &it.what {
        Used::Path(path, _) => Some((it.scope, path, path.span, &it.condition)),
        _ => None,
    });
    for (scope, path, span, condition) in imports.chain(uses) {
        let Some(module) = there.absent_module(scope, path) else { continue };
        let site = index.layout.of_span(span);
        if there.crates.contains(&index.scopes[scope].krate)
            && there.holds(condition.as_deref())
            && !may_be_under_unread_cfg(index, path)
            && !site.as_ref().is_some_and(|it| there.is_in_absent_macro(it))
        {
            let name = &judge.name;
            let message =
                format!("{name} runs on {system:?}, where there is no `std::os::{module}`");
            return Err(Error::compile(message)
                .at(site.and_then(|it| it.place(&program.crates)))
                .help("use the rest of std, or put this code under a `cfg` that is false there"));
        }
    }
    Ok(())
}

/// Whether the path is among the tokens of a call that was not expanded, and so is a `cfg`.
/// The index lists each path in such tokens as a macro too.
fn may_be_under_unread_cfg(index: &Index, path: &Path) -> bool {
    let macros = || {
        index.uses.iter().filter_map(|it| match &it.what {
            Used::Macro(path, _) => Some((it.node, path)),
            _ => None,
        })
    };
    let mut copies = macros().filter(|(_, it)| it.span.byte_range() == path.span.byte_range());
    copies.any(|(node, _)| macros().any(|(other, it)| other == node && it.segments == ["cfg"]))
}

/// What of a program the judge's compiler sees.
struct AtTheJudge<'a> {
    program: &'a Program,
    system: System,
    /// The `cfg`s that are on, for each platform that it may have.
    platforms: Vec<Flags>,
    /// All but those that only another platform depends on.
    crates: FxHashSet<CrateId>,
}

impl<'a> AtTheJudge<'a> {
    fn new(program: &'a Program, judge: &Judge, system: System) -> Self {
        let is_its = |it: &&Platform| it.has("windows", None) == Some(system == System::Windows);
        let platforms = Platform::of_judges().iter().filter(is_its);
        let platforms = platforms.map(|it| flags(it, judge)).collect();
        let mut there = AtTheJudge { program, system, platforms, crates: FxHashSet::default() };
        let mut queue = vec![SOLUTION];
        while let Some(id) = queue.pop() {
            if there.crates.insert(id) {
                let all = program.crates[id].dependencies.iter();
                let present = all.filter(|it| there.holds(it.platform.as_deref()));
                queue.extend(present.map(|it| it.target));
            }
        }
        there
    }

    fn holds(&self, condition: Option<&str>) -> bool {
        condition.is_none_or(|condition| {
            let Ok(tokens) = lex_str(condition) else { return false };
            self.platforms.iter().all(|flags| flags.evaluate(&tokens) == Truth::Yes)
        })
    }

    /// A call is expanded with each definition that a `cfg` may choose.
    fn is_in_absent_macro(&self, site: &Site) -> bool {
        self.program.index.nodes.iter().any(|node| {
            matches!(node.kind, NodeKind::Macro(_))
                && node.site().is_some_and(|it| it.contains(site))
                && !(self.crates.contains(&node.krate) && self.holds(node.condition.as_deref()))
        })
    }

    /// The module of `std::os` that the path goes through, if the system lacks it.
    fn absent_module<'p>(&self, scope: ScopeId, path: &'p Path) -> Option<&'p str> {
        let absent = self.system.absent_modules();
        let mut segments = path.segments.iter().map(String::as_str).enumerate();
        let found = segments.find(|&(at, name)| {
            absent.contains(&name)
                && match at {
                    0 => self.is_unknown(scope, path) && self.has_glob_of_os(scope),
                    _ => self.is_os(scope, &start_of(path, at)),
                }
        });
        Some(found?.1)
    }

    /// Whether it means `std::os`, under any name.
    fn is_os(&self, scope: ScopeId, path: &Path) -> bool {
        match &self.program.index.resolve(scope, path, Namespace::Type).defs[..] {
            // As after `use std::*`.
            [] => path.segments == ["os"],
            defs => defs.iter().all(|def| matches!(def, Def::Outside(name) if name == "os")),
        }
    }

    /// Whether nothing in the program defines the path's first name.
    fn is_unknown(&self, scope: ScopeId, path: &Path) -> bool {
        let index = &self.program.index;
        let is_import = || index.imports.iter().any(|it| std::ptr::eq(&it.path, path));
        // A lone name in code is a variable.
        (path.segments.len() > 1 || is_import())
            && index.resolve(scope, &start_of(path, 1), Namespace::Type).defs.is_empty()
    }

    /// Globs pass names on, so one anywhere in the crate counts.
    fn has_glob_of_os(&self, scope: ScopeId) -> bool {
        let index = &self.program.index;
        index.imports.iter().any(|it| {
            matches!(it.form, Form::Glob)
                && index.scopes[it.scope].krate == index.scopes[scope].krate
                && self.is_os(it.scope, &it.path)
        })
    }
}

fn start_of(path: &Path, length: usize) -> Path {
    Path { segments: path.segments[..length].to_vec(), ..path.clone() }
}

fn flags(platform: &Platform, judge: &Judge) -> Flags {
    let pairs = platform.flags.iter();
    let pairs =
        pairs.map(|(name, value)| Flag { name: name.to_string(), value: Some(value.clone()) });
    let families = platform.values("target_family").map(|it| Flag { name: it.into(), value: None });
    let conditions = judge.conditions();
    let own =
        conditions.iter().filter_map(|it| Flag::parse(&lex_str(it.strip_prefix("--cfg=")?).ok()?));
    let on = pairs.chain(families).chain(own).collect();
    Flags { on, platforms: Platforms::Known, ..Flags::default() }
}
