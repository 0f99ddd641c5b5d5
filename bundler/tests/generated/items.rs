//! Generates items: functions, constants, structs, traits, impls and macros.

use crate::model::{Binding, Def, DefId, Reach, Sort, METHODS};
use crate::program::Generator;

/// Pairs of an impl of one of std's traits and an expression that needs the impl. `@` stands for
/// the struct or a value of it, and `#` for a number.
const STD_IMPLS: [[&str; 2]; 11] = [
    ["impl std::ops::Add for @ { type Output = u64; fn add(self, it: Self) -> u64 { self.0 ^ it.0 ^ # } }", "(@ + @)"],
    ["impl std::ops::BitOr<u8> for @ { type Output = u64; fn bitor(self, _: u8) -> u64 { # } }", "(@ | 1)"],
    ["impl std::ops::Neg for @ { type Output = u64; fn neg(self) -> u64 { # } }", "(-@)"],
    ["impl std::ops::Shl<u8> for @ { type Output = u64; fn shl(self, _: u8) -> u64 { # } }", "std::ops::Shl::shl(@, 1)"],
    ["impl From<@> for u64 { fn from(_: @) -> u64 { # } }", "u64::from(@)"],
    ["impl Drop for @ { fn drop(&mut self) { println!(\"dropped {}\", #); } }", "{ let _it = @; 1u64 }"],
    ["impl Default for @ { fn default() -> Self { Self(#) } }", "{ let mut it = @; std::mem::take(&mut it); it.0 }"],
    ["impl std::fmt::Debug for @ { fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result { write!(to, \"{}\", #) } }", "format!(\"{:?}\", @).parse::<u64>().unwrap()"],
    ["impl std::fmt::LowerHex for @ { fn fmt(&self, to: &mut std::fmt::Formatter) -> std::fmt::Result { write!(to, \"{}\", #) } }", "(format!(\"{:x}\", @).len() as u64)"],
    ["impl Iterator for @ { type Item = u64; fn next(&mut self) -> Option<u64> { Some(1) } fn nth(&mut self, _: usize) -> Option<u64> { Some(#) } }", "@.skip(2).next().unwrap()"],
    ["impl std::ops::Deref for @ { type Target = u8; fn deref(&self) -> &u8 { println!(\"{}\", #); &7 } }", "(@.count_ones() as u64)"],
];

impl Generator {
    pub fn item(&mut self, sort: Sort, name: &'static str) {
        let id = self.defs.len();
        let krate = self.here.krate;
        self.defs.push(Def {
            sort,
            krate,
            methods: [].into(),
            required: vec![],
            implementors: [].into(),
            uses: vec![],
        });
        // Using a value of a private type is an error even without naming it, so types are public.
        let reach = if matches!(sort, Sort::Struct | Sort::Trait) {
            Reach::Everywhere
        } else {
            self.reach()
        };
        let keyword = reach.keyword();
        match sort {
            Sort::Constant => self.line(format!("{keyword}const {name}: u64 = {id};")),
            Sort::Function => self.function(keyword, name),
            Sort::Struct => self.structure(id, name),
            Sort::Trait => self.declare_trait(id, name),
        }
        self.here.names.insert(name, Binding { def: Some(id), reach });
    }

    fn function(&mut self, keyword: &str, name: &str) {
        let (body, other) = (self.expression(2), self.expression(1));
        let text = match self.rng.usize(0..6) {
            0 => format!("macro_rules! make {{ ($it:ident, $body:expr) => {{ {keyword}fn $it() -> u64 {{ $body }} }}; }}\nmake!({name}, {body});"),
            1 => format!("#[cfg(debug_assertions)] {keyword}fn {name}() -> u64 {{ {other} }}\n#[cfg(not(debug_assertions))] {keyword}fn {name}() -> u64 {{ {body} }}"),
            _ => format!("{keyword}fn {name}() -> u64 {{ {body} }}"),
        };
        self.line(text);
    }

    fn structure(&mut self, id: DefId, name: &str) {
        self.line(format!("pub struct {name}(pub u64);"));
        let owner = if self.one_in(4) { format!("Alias{id}") } else { name.to_owned() };
        if owner != name {
            self.line(format!("type {owner} = {name};"));
        }
        for method in METHODS {
            if self.one_in(2) {
                let (reach, body) = (self.reach().max(Reach::Crate), self.plain());
                self.defs[id].methods.insert(method, reach);
                self.items(format!(
                    "impl {owner} {{ {}fn {method}(&self) -> u64 {{ {body} }} }}",
                    reach.keyword()
                ));
            }
        }
        for [code, expression] in STD_IMPLS {
            if self.one_in(4) {
                let body = self.plain();
                self.defs[id].uses.push(expression);
                self.items(code.replace('@', &owner).replace('#', &body));
            }
        }
        for (path, of_trait) in self.choices(Sort::Trait) {
            if self.one_in(2) {
                self.implement(&path, of_trait, name, Some(id));
            }
        }
    }

    fn declare_trait(&mut self, id: DefId, name: &str) {
        let mut members = String::new();
        for method in METHODS {
            let earlier = self.defs[id]
                .methods
                .keys()
                .next()
                .map(|it| format!("<Self as {name}>::{it}(self) ^ "));
            match self.rng.usize(0..3) {
                0 => continue,
                1 => {
                    members += &format!(
                        "fn {method}(&self) -> u64 {{ {}{} }} ",
                        earlier.unwrap_or_default(),
                        self.plain()
                    )
                }
                _ => {
                    self.defs[id].required.push(method);
                    members += &format!("fn {method}(&self) -> u64; ");
                }
            }
            self.defs[id].methods.insert(method, Reach::Everywhere);
        }
        self.line(format!("pub trait {name} {{ {members}}}"));
        self.implement(name, id, "u64", None);
        for (path, structure) in self.choices(Sort::Struct) {
            if self.one_in(2) {
                self.implement(name, id, &path, Some(structure));
            }
        }
    }

    fn implement(
        &mut self,
        trait_path: &str,
        of_trait: DefId,
        type_path: &str,
        of_type: Option<DefId>,
    ) {
        if !self.defs[of_trait].implementors.insert(of_type) {
            return;
        }
        let Def { methods, required, .. } = self.defs[of_trait].clone();
        let mut members = String::new();
        for method in methods.keys() {
            if required.contains(method) || self.one_in(2) {
                members += &format!("fn {method}(&self) -> u64 {{ {} }} ", self.plain());
            }
        }
        match self.one_in(3) {
            true => self.line(format!(
                "macro_rules! each {{ ($($it:ty),*) => {{ $(impl {trait_path} for $it {{ {members}}})* }}; }}\neach!({type_path});"
            )),
            false => self.items(format!("impl {trait_path} for {type_path} {{ {members}}}")),
        }
    }

    /// Writes `code`, which holds impls, either directly or inside a constant, an unused function
    /// or a macro, where the bundler could overlook it.
    fn items(&mut self, code: String) {
        let number = self.rng.u32(..);
        let text = match self.rng.usize(0..8) {
            0 => format!("const _: () = {{ {code} }};"),
            1 => format!("fn unused{number}() {{ {code} }}"),
            2 => format!(
                "macro_rules! pass {{ ($($it:item)*) => {{ $($it)* }}; }}\npass! {{ {code} }}"
            ),
            3 => format!(
                "macro_rules! once {{ () => {{ {code} fn unused{number}() {{}} }}; }}\nonce!();"
            ),
            _ => code,
        };
        self.line(text);
    }

    pub fn maybe_macro(&mut self) {
        let (krate, number) = (self.here.krate, self.rng.u32(..));
        let export = ["twice", "thrice"][self.rng.usize(0..2)];
        match self.rng.usize(0..6) {
            0 => {
                let name = ["pick", "vec"][self.rng.usize(0..2)];
                self.here.macros.insert(name);
                self.line(format!("macro_rules! {name} {{ ($it:expr) => {{{{ let local = {number}u64; local ^ $it }}}}; }}"));
            }
            1 if !self.exported.contains(&(krate, export)) => {
                let own = self.modules.iter().filter(|it| it.krate == krate);
                let public = own.flat_map(|module| {
                    let functions = Sort::Function.names().iter().filter(|name| {
                        module
                            .names
                            .get(*name)
                            .is_some_and(|it| it.def.is_some() && it.reach == Reach::Everywhere)
                    });
                    functions.map(|name| format!("$crate::{}::{name}()", module.path.join("::")))
                });
                let call = self.pick(&public.collect::<Vec<_>>()).unwrap_or(format!("{number}u64"));
                // Calling the macro without a path would be ambiguous if a glob imports another
                // crate's.
                if self.exported.iter().all(|(_, name)| *name != export) {
                    self.here.macros.insert(export);
                }
                self.exported.push((krate, export));
                self.line(format!("#[macro_export]\nmacro_rules! {export} {{ ($it:expr) => {{ ({call} ^ $it) }}; }}"));
            }
            _ => {}
        }
    }
}
