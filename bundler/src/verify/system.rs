//! Refuses a program that uses a module of `std::os` that the judge's operating system lacks.
//!
//! The check cannot find this fault, because its compiler builds for the user's operating system.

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

/// Fails at the first live use of a `std::os` module that the judge's operating system lacks. A use
/// counts only if the judge is certain to compile it.
pub fn refuse_other_systems(program: &Program, liveness: &Liveness, judge: &Judge) -> Result<()> {
    let Some(system) = judge.platform else { return Ok(()) };
    let (index, there) = (&program.index, JudgeConfiguration::new(program, judge, system));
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

/// Whether the path is in the arguments of a macro call that was not expanded, with a `cfg` in the
/// same item. The index records every path in such arguments as a possible macro name too, which is
/// how they are recognised here.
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

/// Decides which parts of a program the judge's compiler sees.
struct JudgeConfiguration<'a> {
    program: &'a Program,
    system: System,
    /// The `cfg` options that are set, for each platform that the judge may run on.
    platforms: Vec<Flags>,
    /// The crates that the judge compiles. Dependencies for other platforms are left out.
    crates: FxHashSet<CrateId>,
}

impl<'a> JudgeConfiguration<'a> {
    fn new(program: &'a Program, judge: &Judge, system: System) -> Self {
        let is_its = |it: &&Platform| it.has("windows", None) == Some(system == System::Windows);
        let platforms = Platform::of_judges().iter().filter(is_its);
        let platforms = platforms.map(|it| flags(it, judge)).collect();
        let mut there =
            JudgeConfiguration { program, system, platforms, crates: FxHashSet::default() };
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

    /// Whether a `cfg` condition is true on every platform that the judge may run on.
    fn holds(&self, condition: Option<&str>) -> bool {
        condition.is_none_or(|condition| {
            let Ok(tokens) = lex_str(condition) else { return false };
            self.platforms.iter().all(|flags| flags.evaluate(&tokens) == Truth::Yes)
        })
    }

    /// Whether `site` is in a macro definition that the judge may not compile. The index expands a
    /// call with every definition that a `cfg` may choose, so it has uses from those too.
    fn is_in_absent_macro(&self, site: &Site) -> bool {
        self.program.index.nodes.iter().any(|node| {
            matches!(node.kind, NodeKind::Macro(_))
                && node.site().is_some_and(|it| it.contains(site))
                && !(self.crates.contains(&node.krate) && self.holds(node.condition.as_deref()))
        })
    }

    /// Returns the module of `std::os` that the path goes through, if the judge's system lacks it.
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

    /// Whether the path means `std::os`, under any name.
    fn is_os(&self, scope: ScopeId, path: &Path) -> bool {
        match &self.program.index.resolve(scope, path, Namespace::Type).defs[..] {
            // An `os` that resolves to nothing may come from `use std::*`.
            [] => path.segments == ["os"],
            defs => defs.iter().all(|def| matches!(def, Def::Outside(name) if name == "os")),
        }
    }

    /// Whether nothing in the program defines the path's first name.
    fn is_unknown(&self, scope: ScopeId, path: &Path) -> bool {
        let index = &self.program.index;
        let is_import = || index.imports.iter().any(|it| std::ptr::eq(&it.path, path));
        // Outside an import, a path of one name is a variable and not a module.
        (path.segments.len() > 1 || is_import())
            && index.resolve(scope, &start_of(path, 1), Namespace::Type).defs.is_empty()
    }

    /// Whether the crate has `use std::os::*` anywhere. Other globs may pass its names on to
    /// `scope`.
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

/// Returns the `cfg` options that are set when the judge compiles for this platform.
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
