//! Asks rustc which functions a program instantiates, and under which `cfg`s.

use rustc_hash::FxHashSet;

use crate::base::error::{Error, Result};
use crate::base::process;
use crate::emit::{self, Recipe};
use crate::front::Program;
use crate::names::index::{NodeId, Site};
use crate::shake::sweep::sweep;
use crate::syntax::cfg::{Flag, Flags};
use crate::syntax::lexer::lex_str;
use crate::syntax::platforms::Platforms;
use crate::syntax::source::Source;
use crate::tools::prestarted::PrestartedRustc;
use crate::tools::rustc::{Product, LLVM_FLAGS, MIR_FLAGS, STDIN};
use crate::verify::{with_assertions, Checker};

/// Starts a line on which a function starts, with its number, or on which one has ended.
const MARK: &str = "/*oj-function:";

pub struct Instances {
    /// Those that are written out. One that a macro makes has no line of its own.
    pub functions: FxHashSet<NodeId>,
    /// What was on in that build.
    pub flags: Flags,
}

pub struct InstanceQuery<'a> {
    llvm: PrestartedRustc,
    checker: &'a Checker<'a>,
    /// The text that the compiler was given.
    source: String,
}

impl<'a> InstanceQuery<'a> {
    pub fn start(checker: &'a Checker<'a>) -> Result<Self> {
        let llvm = checker.start_local(Product::Llvm, &[&MIR_FLAGS[1..], &LLVM_FLAGS].concat())?;
        Ok(InstanceQuery { llvm, checker, source: String::new() })
    }

    /// Gives the program to the compiler, and does not wait for it.
    pub fn ask(&mut self, program: &Program, recipe: &Recipe) -> Result<()> {
        self.source = marked_source(program, recipe)?;
        self.llvm.feed(&self.source);
        Ok(())
    }

    /// Waits for the compiler.
    pub fn answer(mut self) -> Result<Instances> {
        let flags = self.flags()?;
        let progress = self.checker.setup.progress;
        let llvm = progress.if_slow("Shaking", "by types", || self.llvm.output(Product::Llvm))?;

        let owners = owner_of_each_line(&self.source);
        let functions: FxHashSet<NodeId> = lines_of_functions(&llvm)
            .filter_map(|line| *owners.get(line.checked_sub(1)?)?)
            .collect();
        if !llvm.contains("!DISubprogram(name: \"main\"")
            || lines_of_functions(&llvm).next().is_none()
        {
            return Err(Error::new("rustc's list of functions has a form that is not known"));
        }
        Ok(Instances { functions, flags })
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
