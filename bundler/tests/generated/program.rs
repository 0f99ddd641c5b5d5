//! Generates crates module by module. A module uses only earlier modules, so no call recurses.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::model::{Binding, Def, Module, Reach, Sort};

pub const CRATES: [&str; 4] = ["base", "tools", "shapes", "app"];

pub struct Generator {
    pub rng: Rng,
    pub defs: Vec<Def>,
    pub modules: Vec<Module>,
    /// The module that is being written.
    pub here: Module,
    pub code: String,
    /// Each exported macro, with its crate.
    pub exported: Vec<(usize, &'static str)>,
}

/// Returns the program for a seed, in the format of a case file.
pub fn generate(seed: u64) -> String {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        defs: Vec::new(),
        modules: Vec::new(),
        here: Module::default(),
        code: String::new(),
        exported: Vec::new(),
    };
    let older = if generator.one_in(10) { "editions: tools=2018\n" } else { "" };
    older.to_owned()
        + &(0..CRATES.len()).map(|krate| generator.krate(krate, older)).collect::<String>()
}

impl Generator {
    fn krate(&mut self, krate: usize, editions: &str) -> String {
        let (name, is_app) = (CRATES[krate], krate + 1 == CRATES.len());
        let mut files: BTreeMap<Vec<String>, String> =
            BTreeMap::from([(Vec::new(), String::new())]);
        let first = self.modules.len();
        for number in 0..self.rng.usize(2..5) - usize::from(is_app) {
            let parent = self
                .pick(&(first..self.modules.len()).collect::<Vec<_>>())
                .filter(|_| self.one_in(3));
            let (mut path, macros) = parent
                .map(|it| (self.modules[it].path.clone(), self.modules[it].macros.clone()))
                .unwrap_or_default();
            *files.get_mut(&path).unwrap() += &format!("pub mod m{number};\n");
            path.push(format!("m{number}"));
            files.insert(
                path.clone(),
                self.module(Module { krate, path, macros, ..Module::default() }),
            );
        }
        let mut root = self.module(Module { krate, ..Module::default() });
        if is_app {
            let lines: String = (0..5)
                .map(|_| format!("    println!(\"{{}}\", {});\n", self.expression(2)))
                .collect();
            root += &format!("fn main() {{\n{lines}}}\n");
        }
        *files.get_mut(&[][..]).unwrap() += &root;

        let edition = if editions.contains(name) { 2018 } else { 2021 };
        let mut text = format!("-- {name}/Cargo.toml --\n[package]\nname = \"{name}\"\nedition = \"{edition}\"\n[dependencies]\n");
        text.extend(
            CRATES[..krate].iter().map(|other| format!("{other} = {{ path = \"../{other}\" }}\n")),
        );
        for (path, code) in files {
            let file = if path.is_empty() {
                ["lib", "main"][usize::from(is_app)].to_owned()
            } else {
                path.join("/")
            };
            text += &format!("-- {name}/src/{file}.rs --\n{code}");
        }
        text
    }

    fn module(&mut self, module: Module) -> String {
        self.here = module;
        (0..self.rng.usize(0..3)).for_each(|_| self.glob());
        let from_globs = std::mem::take(&mut self.here.names);
        (0..self.rng.usize(0..4)).for_each(|_| self.import());
        let mut own = Vec::new();
        for (sort, name) in
            Sort::ALL.iter().flat_map(|sort| sort.names().iter().map(move |name| (*sort, *name)))
        {
            if !self.here.names.contains_key(name) && self.one_in(3) {
                self.here.names.insert(name, Binding { def: None, reach: Reach::Module });
                own.push((sort, name));
            }
        }
        for (name, binding) in from_globs {
            self.here.names.entry(name).or_insert(binding);
        }
        for (sort, name) in own {
            self.maybe_macro();
            self.item(sort, name);
        }
        self.modules.push(self.here.clone());
        std::mem::take(&mut self.code)
    }

    fn glob(&mut self) {
        let Some(source) = self.earlier_module() else { return };
        let reach = self.reach();
        let path = self.path_to(&source);
        self.line(format!("{}use {path}::*;", reach.keyword()));
        self.here.maybe_in_scope.extend(source.maybe_in_scope.iter().chain(&source.unnamed));
        self.here.maybe_in_scope.extend(source.names.values().filter_map(|it| it.def));
        for (name, seen) in self.here.sees(&source) {
            let new = Binding { reach: seen.reach.min(reach), ..seen };
            let binding = self.here.names.entry(name).or_insert(new);
            if *binding != new {
                *binding = Binding { def: None, reach: Reach::Everywhere };
            }
        }
    }

    fn import(&mut self) {
        let Some(source) = self.earlier_module() else { return };
        let Some((name, Binding { def: Some(def), reach: limit })) =
            self.pick(&self.here.sees(&source))
        else {
            return;
        };
        let (sort, path) = (self.defs[def].sort, self.path_to(&source));
        let reach = Some(self.reach()).filter(|reach| *reach <= limit).unwrap_or(Reach::Module);
        let new_name = self.pick(sort.names()).filter(|_| self.one_in(3)).unwrap_or(name);
        if sort == Sort::Trait && self.one_in(2) {
            self.here.unnamed.insert(def);
            self.line(format!("{}use {path}::{name} as _;", reach.keyword()));
        } else if !self.here.names.contains_key(new_name) {
            self.here.names.insert(new_name, Binding { def: Some(def), reach });
            let tree = if new_name == name {
                name.to_owned()
            } else {
                format!("{{{name} as {new_name}}}")
            };
            self.line(format!("{}use {path}::{tree};", reach.keyword()));
        }
    }

    pub fn earlier_module(&mut self) -> Option<Module> {
        let count = self.modules.len();
        // Recent modules are likelier, so that chains of re-exports form.
        let start = if self.one_in(2) { count.saturating_sub(3) } else { 0 };
        (count > 0).then(|| self.modules[self.rng.usize(start..count)].clone())
    }

    pub fn path_to(&mut self, module: &Module) -> String {
        let start = match (module.krate == self.here.krate, self.one_in(3)) {
            (true, true) if self.here.path.is_empty() => "self".to_owned(),
            (true, true) => vec!["super"; self.here.path.len()].join("::"),
            (true, false) => "crate".to_owned(),
            (false, true) => format!("::{}", CRATES[module.krate]),
            (false, false) => CRATES[module.krate].to_owned(),
        };
        [start].into_iter().chain(module.path.clone()).collect::<Vec<_>>().join("::")
    }

    pub fn reach(&mut self) -> Reach {
        [Reach::Module, Reach::Crate, Reach::Everywhere][self.rng.usize(0..6).min(2)]
    }

    pub fn line(&mut self, line: String) {
        self.code += &(line + "\n");
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.rng.usize(0..count) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        self.rng.choice(choices).cloned()
    }
}
