//! Moves each library under one module, and rewrites what depended on its being a crate.

mod attributes;
mod exports;
mod externs;
mod places;
mod roots;

use std::collections::BTreeSet;

use self::places::Places;
use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::base::text::Text;
use crate::front::edition;
use crate::names::index::{Index, Kind, Scope, ScopeId, Site, Start, Target, Used};
use crate::project::crates::{Crate, CrateId, SOLUTION};
use crate::shake::mark::Liveness;
use crate::syntax::edits::Edits;
use crate::syntax::lexer::lex;

/// Libraries that every judge has, since std itself links them.
const SYSTEM_LIBRARIES: [&str; 12] = [
    "c",
    "m",
    "dl",
    "rt",
    "util",
    "pthread",
    "gcc_s",
    "System",
    "kernel32",
    "ntdll",
    "msvcrt",
    "bcryptprimitives",
];

/// The bundle in order, before it is formatted.
pub struct Linked {
    /// The solution, or only its inner attributes if the libraries have to come before the rest.
    pub before: Text,
    /// The lines that open the module of the libraries.
    pub opening: String,
    pub libraries: Vec<Library>,
    pub after: Text,
}

pub struct Library {
    pub krate: CrateId,
    /// The line that opens its module.
    pub opening: String,
    pub body: Text,
}

pub struct Input<'a> {
    pub crates: &'a [Crate],
    pub index: &'a Index,
    pub liveness: &'a Liveness,
    pub edition: Edition,
    /// Lints that are errors by default, and that Cargo hides in dependencies.
    pub allowed_lints: &'a BTreeSet<String>,
}

struct Linker<'a> {
    input: &'a Input<'a>,
    places: Places,
    edits: Vec<Edits>,
    /// The lines that each module gains, by the place where it ends.
    additions: BTreeSet<(CrateId, usize, String)>,
    /// The sysroot crates that libraries name, such as `alloc`.
    sysroot: BTreeSet<String>,
}

pub fn link(input: &Input, deletions: Vec<Edits>) -> Result<Linked> {
    let Input { crates, index, liveness, .. } = *input;
    let is_kept = |&id: &CrateId| {
        crates[id].is_library() && index.root_node(id).is_some_and(|root| liveness.has(root))
    };
    let kept: Vec<CrateId> = (0..crates.len()).filter(is_kept).collect();
    let empty = Text::default();
    let text = |id: CrateId| crates[id].text.as_ref().unwrap_or(&empty);
    let solution = lex(text(SOLUTION))?;
    let places = Places::new(crates, &kept, &solution);
    let mut linker = Linker {
        input,
        places,
        edits: deletions,
        additions: BTreeSet::new(),
        sysroot: BTreeSet::new(),
    };
    linker.refuse_what_cannot_move()?;
    linker.externs();
    linker.exports();
    let mut recursion_limit = 0;
    for &id in &kept {
        let tokens = lex(text(id))?;
        let root = roots::Root { path: linker.places.path(id), macros: linker.renamed_exports(id) };
        roots::rewrite(&tokens, &root, &mut linker.edits[id]);
        roots::rewrite_stand_ins(&tokens, &linker.places, &mut linker.edits[id]);
        attributes::of_library(&tokens, &mut linker.edits[id]);
        if input.edition < Edition::E2024 {
            edition::plain_fragments(&tokens, &mut linker.edits[id]);
        }
        recursion_limit =
            recursion_limit.max(attributes::recursion_limit(&tokens).map_or(0, |it| it.value));
    }
    roots::rewrite_stand_ins(&solution, &linker.places, &mut linker.edits[SOLUTION]);
    let mut before = Text::default();
    let own_limit = attributes::recursion_limit(&solution);
    if recursion_limit > own_limit.as_ref().map_or(128, |it| it.value) {
        own_limit.into_iter().for_each(|it| linker.edits[SOLUTION].delete(it.range));
        before.push_str(&format!("#![recursion_limit = \"{recursion_limit}\"]\n"));
    }
    let mut lints = input.allowed_lints.clone();
    if input.edition >= Edition::E2024 && kept.iter().any(|&id| crates[id].edition < Edition::E2024)
    {
        // It is an error by default only from 2024 on.
        lints.insert("static_mut_refs".into());
    }
    if !kept.is_empty() {
        lints.extend(attributes::lints_of_solution(&solution, &mut linker.edits[SOLUTION]));
        // A program with a panic handler of its own cannot have std at all.
        if !(0..crates.len()).any(|id| text(id).as_str().contains("#[panic_handler]")) {
            attributes::drop_no_std(&solution, &mut linker.edits[SOLUTION]);
        }
    }
    for (krate, at, line) in std::mem::take(&mut linker.additions) {
        linker.edits[krate].insert(at, format!("\n{line}\n"));
    }

    let mut libraries = Vec::new();
    for &krate in &kept {
        let opening =
            format!("{}pub mod {} {{", linker.places.guard(krate), linker.places.name(krate));
        let mut body = linker.edits[krate].apply(text(krate));
        if input.edition == Edition::E2015 {
            body = edition::imports_for_2015(&body)?;
        }
        libraries.push(Library { krate, opening, body });
    }

    before.push(&linker.edits[SOLUTION].apply(text(SOLUTION)));
    let mut after = Text::default();
    if linker.solution_macro_would_leak() {
        let (whole, split) = (before.clone(), attributes::end_of_inner(&lex(&before)?));
        before = Text::default();
        before.push_slice(&whole, 0..split);
        after.push_slice(&whole, split..whole.len());
    }
    Ok(Linked { before, opening: linker.opening(&lints), libraries, after })
}

impl Linked {
    /// The bundle with no formatting, in which each byte still knows its file.
    pub fn plain(&self) -> Text {
        let mut text = self.before.clone();
        text.push_str(&format!("\n{}", self.opening));
        for library in &self.libraries {
            text.push_str(&library.opening);
            text.push(&library.body);
            text.push_str("\n}\n");
        }
        text.push_str("}\n");
        text.push(&self.after);
        text
    }
}

impl Linker<'_> {
    fn opening(&self, lints: &BTreeSet<String>) -> String {
        let lints: String = lints.iter().map(|lint| format!(", {lint}")).collect();
        let core = if self.input.edition == Edition::E2015 { "extern crate core;\n" } else { "" };
        let sysroot: String =
            self.sysroot.iter().map(|name| format!("pub extern crate {name};\n")).collect();
        format!(
            "{core}{}#[allow(warnings{lints})]\nmod {} {{\n{sysroot}",
            self.provided_macros(),
            self.places.module
        )
    }

    fn replace(&mut self, site: Option<Site>, with: String) {
        if let Some(Site { krate, range }) = site {
            self.edits[krate].replace(range, with);
        }
    }

    /// Adds an item at the end of the module that `scope` is in.
    fn add_item(&mut self, scope: ScopeId, item: String) {
        let Input { crates, index, .. } = self.input;
        let module = &index.scopes[index.scopes[scope].module];
        let (krate, at) = match module.end.and_then(|end| index.layout.of_span(end)) {
            Some(site) => (site.krate, site.range.start),
            None => (module.krate, crates[module.krate].text.as_ref().map_or(0, Text::len)),
        };
        // It is unused if a `cfg` switches off the code that needs it, or a macro drops that code.
        let may_be_unused = module.krate == SOLUTION && !self.is_surely_used(module, &item);
        let allow = if may_be_unused { "#[allow(unused_imports)]\n" } else { "" };
        self.additions.insert((krate, at, format!("{allow}{item}")));
    }

    /// Whether the module has an unconditional import that starts with the name that `item` brings.
    fn is_surely_used(&self, module: &Scope, item: &str) -> bool {
        let imports =
            module.bindings.values().flatten().filter_map(|binding| match binding.target {
                Target::Import(id) if !binding.is_conditional => {
                    Some(&self.input.index.imports[id])
                }
                _ => None,
            });
        let mut paths = imports.filter(|it| self.input.liveness.has(it.node)).map(|it| &it.path);
        paths.any(|path| {
            matches!(path.start, Start::Here)
                && !module.bindings.contains_key(&path.segments[0])
                && item.ends_with(&format!("::{};", path.segments[0]))
        })
    }

    fn refuse_what_cannot_move(&self) -> Result<()> {
        let Input { crates, index, liveness, .. } = self.input;
        for (id, node) in index.nodes.iter().enumerate() {
            match &node.kind {
                Kind::Foreign(Some(library))
                    if liveness.has(id) && !SYSTEM_LIBRARIES.contains(&library.as_str()) =>
                {
                    return Err(Error::native(&crates[node.krate].package.name, library));
                }
                _ => {}
            }
        }
        match index
            .stringified
            .iter()
            .find(|(node, site)| liveness.has(*node) && site.krate != SOLUTION)
        {
            Some((_, site)) => Err(index
                .layout
                .error(
                    crates,
                    Some(site.clone()),
                    "a macro prints this `crate` path, which is spelled differently in a bundle",
                )
                .help("import the item with `use`, and give the macro its short name")),
            None => Ok(()),
        }
    }

    /// A `macro_rules` is in scope for all that follows it, and would hide a library's `vec!`, say.
    fn solution_macro_would_leak(&self) -> bool {
        let Input { index, liveness, .. } = self.input;
        let nodes = index.macros.iter().map(|it| &index.nodes[it.node]);
        let names: BTreeSet<&String> =
            nodes.filter(|node| node.krate == SOLUTION).map(|node| &node.name).collect();
        let calls = index.uses.iter().filter_map(|it| {
            if let Used::Macro(path, _) = &it.what {
                Some((it.node, path))
            } else {
                None
            }
        });
        let mut paths = calls.chain(index.imports.iter().map(|it| (it.node, &it.path)));
        paths.any(|(node, path)| {
            index.nodes[node].krate != SOLUTION
                && liveness.has(node)
                && matches!(&path.segments[..], [name] if names.contains(name))
        })
    }
}
