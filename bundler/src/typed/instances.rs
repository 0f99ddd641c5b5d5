//! Asks rustc which functions a program instantiates, that is, generates code for.
//!
//! The bundle is compiled to LLVM IR, whose debug metadata gives the source line of each generated
//! function. Marker comments put each function on lines of its own, so a line identifies a node of
//! the index. The format of that metadata is not stable, and may change with a release of Rust.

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

/// The start of a marker comment. With a node's number, the comment begins that function's lines.
/// With no number, it ends them.
const MARK: &str = "/*oj-function:";

/// What rustc reported about one build of the program.
pub struct Instances {
    /// The instantiated functions. Functions that a macro makes are not listed, since they have no
    /// lines of their own.
    pub functions: FxHashSet<NodeId>,
    /// The `cfg` flags that were on in that build.
    pub flags: Flags,
}

/// One run of rustc that lists the instantiated functions. It has three steps, `start`, `ask` and
/// `answer`, so that the caller can do other work while the compiler runs.
pub struct InstanceQuery<'a> {
    llvm: PrestartedRustc,
    checker: &'a Checker<'a>,
    /// The text that the compiler was given.
    source: String,
}

impl<'a> InstanceQuery<'a> {
    /// Starts a compiler process, which waits for its input.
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

    /// Waits for the compiler and reads its output. Fails if the build fails, or if the metadata is
    /// not in the expected format.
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

    /// Runs `rustc --print=cfg` to learn which flags are on in this build.
    fn flags(&self) -> Result<Flags> {
        let cargo = &self.checker.setup.cargo;
        let mut command = cargo.rustc.command();
        command.arg("--print=cfg").args(&MIR_FLAGS[1..]).args(&cargo.conditions);
        let lines = process::output_of(&mut command)?;
        let on = lines.lines().filter_map(|line| Flag::parse(&lex_str(line).ok()?)).collect();
        Ok(Flags { on, platforms: Platforms::Known, ..Flags::default() })
    }
}

/// Returns the bundle's text, with a marker comment before and after each live function.
fn marked_source(program: &Program, recipe: &Recipe) -> Result<String> {
    let liveness = recipe.mark(program);
    let mut edits = sweep(program, &liveness)?;
    let mut functions: Vec<NodeId> = program.index.signatures.keys().copied().collect();
    // Where one function ends just as the next starts, the end marker must be inserted first.
    functions.sort_by_key(|&id| program.index.nodes[id].site().map(|it| it.range.start));
    for id in functions.into_iter().filter(|&id| liveness.has(id)) {
        if let Some(Site { krate, range }) = program.index.nodes[id].site() {
            edits[krate].insert(range.start, format!("\n{MARK}{}*/", id.index()));
            edits[krate].insert(range.end, format!("\n{MARK}*/"));
        }
    }
    with_assertions(Source::new(emit::link(program, recipe, &liveness, edits)?.plain())?)
}

/// Returns, for each line of the marked text, the function that the line belongs to.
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

/// Returns the source line, counted from 1, of each function in the LLVM IR that comes from the
/// bundle and not from another crate such as std.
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
