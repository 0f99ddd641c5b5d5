//! Asks rustc which functions a program instantiates, and under which `cfg`s.

use rustc_hash::FxHashSet;

use crate::base::error::{Error, Result};
use crate::base::process;
use crate::emit::{self, Recipe};
use crate::front::Program;
use crate::names::index::{NodeId, Site};
use crate::shake::sweep::sweep;
use crate::syntax::cfg::{Flag, Flags};
use crate::syntax::cursor::walk;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex_str;
use crate::syntax::platforms::Platforms;
use crate::syntax::source::Source;
use crate::tools::rustc::{Product, LLVM_FLAGS, MIR_FLAGS, STDIN};
use crate::tools::standby::Standby;
use crate::verify::{Checker, Probe};

/// Starts a line on which a function starts, with its number, or on which one has ended.
const MARK: &str = "/*oj-function:";

pub struct Instances {
    /// Those that are written out. One that a macro makes has no line of its own.
    pub functions: FxHashSet<NodeId>,
    /// What was on in that build.
    pub flags: Flags,
    /// The paths of the functions from outside the bundle.
    others: Vec<String>,
}

/// What one of std's functions is a member of.
#[derive(Clone, Copy)]
pub enum StdOwner<'a> {
    /// Such as `u32`.
    Primitive(&'a str),
    TraitImpl,
    Other,
}

impl Instances {
    /// For each of std's functions with this name that the program reaches.
    pub fn owners_in_std(&self, name: &str) -> impl Iterator<Item = StdOwner<'_>> {
        let (last, inner) = (format!("::{name}"), format!("::{name}::"));
        let of_our_trait = format!(" as {}::", Probe::NAME);
        self.others.iter().filter_map(move |path| {
            let owner = path.strip_suffix(&last).or_else(|| Some(path.split_once(&inner)?.0))?;
            (!owner.contains(&of_our_trait)).then(|| StdOwner::read(owner))
        })
    }
}

impl<'a> StdOwner<'a> {
    /// rustc writes `<u32>` or `core::num::<impl u32>`, and `<A as B>` or `<impl B for A>`.
    fn read(path: &'a str) -> Self {
        let inside = path.split_once("::<impl ").map(|it| it.1).or(path.strip_prefix('<'));
        match inside.and_then(|it| it.strip_suffix('>')) {
            Some(name) if name.chars().all(char::is_alphanumeric) => StdOwner::Primitive(name),
            Some(header) if header.contains(" as ") || header.contains(" for ") => {
                StdOwner::TraitImpl
            }
            _ => StdOwner::Other,
        }
    }
}

pub struct InstanceQuery<'a> {
    llvm: Standby,
    checker: &'a Checker<'a>,
}

impl<'a> InstanceQuery<'a> {
    pub fn start(checker: &'a Checker<'a>) -> Result<Self> {
        let llvm = checker.start_local(Product::Llvm, &[&MIR_FLAGS[1..], &LLVM_FLAGS].concat())?;
        Ok(InstanceQuery { llvm, checker })
    }

    pub fn ask(mut self, program: &Program, recipe: &Recipe) -> Result<Instances> {
        let source = marked_source(program, recipe)?;
        self.llvm.feed(&source);
        let flags = self.flags()?;
        let progress = self.checker.setup.progress;
        let llvm = progress.if_slow("Shaking", "by types", || self.llvm.output(Product::Llvm))?;

        let owners = owner_of_each_line(&source);
        let functions: FxHashSet<NodeId> = lines_of_functions(&llvm)
            .filter_map(|line| *owners.get(line.checked_sub(1)?)?)
            .collect();
        let others: Vec<String> = outside_paths(&llvm).map(String::from).collect();
        if !llvm.contains("!DISubprogram(name: \"main\"")
            || lines_of_functions(&llvm).next().is_none()
            || others.is_empty()
        {
            return Err(Error::new("rustc's list of functions has a form that is not known"));
        }
        Ok(Instances { functions, flags, others })
    }

    fn flags(&self) -> Result<Flags> {
        let cargo = &self.checker.setup.cargo;
        let mut command = cargo.rustc.command();
        command.arg("--print=cfg").args(&MIR_FLAGS[1..]).args(&cargo.conditions);
        let lines = process::output_of(&mut command)?;
        let on = lines.lines().filter_map(|line| Flag::parse(&lex_str(line).ok()?)).collect();
        Ok(Flags { on, platforms: Platforms::Known, ..Flags::default() })
    }
}

/// The bundle, with each function on lines of its own.
fn marked_source(program: &Program, recipe: &Recipe) -> Result<String> {
    let liveness = recipe.mark(program);
    let mut edits = sweep(program, &liveness)?;
    let mut functions: Vec<NodeId> = program.index.signatures.keys().copied().collect();
    // Where one ends and the next starts, the marks have to be in that order.
    functions.sort_by_key(|&id| program.index.nodes[id].site().map(|it| it.range.start));
    for id in functions.into_iter().filter(|&id| liveness.has(id)) {
        if let Some(Site { krate, range }) = program.index.nodes[id].site() {
            edits[krate].insert(range.start, format!("\n{MARK}{}*/", id.index()));
            edits[krate].insert(range.end, format!("\n{MARK}*/"));
        }
    }
    with_assertions(Source::new(emit::link(program, recipe, &liveness, edits)?.plain())?)
}

/// A judge may build with debug assertions, so what those call has to be instantiated too.
fn with_assertions(source: Source) -> Result<String> {
    let mut edits = Edits::default();
    walk(source.tokens(), &mut |cursor| {
        if let Some(plain @ ("assert" | "assert_eq" | "assert_ne")) =
            cursor.call().and_then(|it| it.name.strip_prefix("debug_"))
        {
            edits.replace(cursor.token().range(), plain);
        }
    });
    edits.apply_to_str(source.as_str())
}

fn owner_of_each_line(source: &str) -> Vec<Option<NodeId>> {
    let mut owner = None;
    let owners = source.split('\n').map(|line| {
        if let Some((number, _)) = line.strip_prefix(MARK).and_then(|it| it.split_once('*')) {
            owner = number.parse().ok().map(NodeId::new);
        }
        owner
    });
    owners.collect()
}

/// The line of each function that the LLVM text has from the bundle.
fn lines_of_functions(llvm: &str) -> impl Iterator<Item = usize> + '_ {
    let ours = format!(" = !DIFile(filename: \"{STDIN}\"");
    let metadata = || llvm.lines().filter(|line| line.starts_with('!'));
    let files: Vec<&str> = metadata().filter_map(|line| Some(line.split_once(&ours)?.0)).collect();
    metadata().filter_map(move |line| {
        let (_, fields) = line.split_once("!DISubprogram(name: \"")?;
        let field = |name| fields.rsplit_once(name)?.1.split(',').next();
        files.contains(&field(", file: ")?).then_some(field(", line: ")?.parse().ok()?)
    })
}

/// A comment before each function has its path.
fn outside_paths(llvm: &str) -> impl Iterator<Item = &str> {
    let comments = llvm.lines().filter_map(|line| line.strip_prefix("; "));
    let paths = comments.filter(|it| !it.starts_with("call ") && !it.starts_with("invoke "));
    paths.filter(|it| it.contains("::") && !it.starts_with(Probe::NAME))
}
