//! Generates expressions of type `u64`.

use crate::model::{DefId, Reach, Sort, METHODS};
use crate::program::{Generator, CRATES};

impl Generator {
    pub fn expression(&mut self, depth: usize) -> String {
        let parts: Vec<String> =
            (0..2).map(|_| self.try_term(depth).unwrap_or_else(|| self.plain())).collect();
        format!("u64::wrapping_add({}, u64::rotate_left({}, 7))", parts[0], parts[1])
    }

    /// Returns an expression with no method call. A trait that is generated later in the same
    /// module could make a method call ambiguous.
    pub fn plain(&mut self) -> String {
        let number = format!("{}u64", self.rng.u32(..));
        let sort = if self.one_in(2) { Sort::Function } else { Sort::Constant };
        match self.choose(sort) {
            Some((path, _)) => {
                format!("({number} ^ {path}{})", if sort == Sort::Function { "()" } else { "" })
            }
            None => number,
        }
    }

    fn try_term(&mut self, depth: usize) -> Option<String> {
        let inner = depth.checked_sub(1);
        Some(match self.rng.usize(0..12) {
            0 => {
                let (name, def) = self.choose(Sort::Constant)?;
                format!("(match {def}u64 {{ {name} => 1u64, _ => 2 }})")
            }
            1 => {
                let (name, _) =
                    self.choose(Sort::Constant).filter(|(path, _)| !path.contains(':'))?;
                format!("format!(\"{{{name}}}\").parse::<u64>().unwrap()")
            }
            2 => {
                let (name, value) = (self.pick(Sort::Function.names())?, self.plain());
                // Even a new variable cannot take a name on which two globs disagree.
                self.here.names.get(name).is_none_or(|it| it.def.is_some()).then_some(())?;
                format!("{{ let {name} = || {value}; {name}() ^ {} }}", self.expression(inner?))
            }
            3 => {
                let module = self.earlier_module()?;
                let is_function = |(name, it): &(&str, crate::model::Binding)| {
                    it.def.is_some() && Sort::Function.names().contains(name)
                };
                let (name, _) = self.pick(&self.here.sees(&module)).filter(is_function)?;
                let (path, tree) = (self.path_to(&module), if self.one_in(2) { "*" } else { name });
                format!("{{ use {path}::{tree}; {name}() }}")
            }
            4 => format!(
                "{}!({})",
                self.pick(&Vec::from_iter(self.here.macros.clone()))?,
                self.expression(inner?)
            ),
            5 => {
                let (krate, name) = self.pick(&self.exported.clone())?;
                let start = if krate == self.here.krate { "crate" } else { CRATES[krate] };
                format!("{start}::{name}!({})", self.expression(inner?))
            }
            6 | 7 => {
                let (path, def) = self.choose(Sort::Struct)?;
                self.pick(&self.defs[def].uses.clone())?.replace('@', &format!("{path}(3)"))
            }
            8..11 => self.method_call()?,
            _ => return None,
        })
    }

    fn method_call(&mut self) -> Option<String> {
        let structure = self.choose(Sort::Struct).filter(|_| !self.one_in(4));
        let (ty, value) = structure
            .as_ref()
            .map_or(("u64", "5u64".into()), |(path, _)| (path, format!("{path}(5)")));
        let (def, method) = (structure.as_ref().map(|(_, def)| *def), self.pick(&METHODS)?);
        let is_inherent = def.map(|it| &self.defs[it]).is_some_and(|it| {
            it.methods
                .get(method)
                .is_some_and(|&reach| reach == Reach::Everywhere || it.krate == self.here.krate)
        });
        let supplies = |id: DefId| {
            self.defs[id].implementors.contains(&def) && self.defs[id].methods.contains_key(method)
        };
        let suppliers: Vec<DefId> = (0..self.defs.len()).filter(|&id| supplies(id)).collect();
        let near: Vec<_> = suppliers
            .iter()
            .filter(|&&id| self.here.has_in_scope(id) || self.here.maybe_in_scope.contains(&id))
            .collect();
        if is_inherent || matches!(near[..], [&only] if self.here.has_in_scope(only)) {
            return Some(if self.one_in(3) {
                format!("{ty}::{method}(&{value})")
            } else {
                format!("{value}.{method}()")
            });
        }
        let (path, _) = self.choose(Sort::Trait).filter(|(_, id)| suppliers.contains(id))?;
        Some(match self.rng.usize(0..3) {
            0 => format!("<{ty} as {path}>::{method}(&{value})"),
            1 => format!("(&{value} as &dyn {path}).{method}()"),
            _ => format!(
                "{{ fn call<T: {path}>(it: T) -> u64 {{ T::{method}(&it) }} call({value}) }}"
            ),
        })
    }

    fn choose(&mut self, sort: Sort) -> Option<(String, DefId)> {
        let choices = self.choices(sort);
        self.pick(&choices)
    }

    /// Returns paths to the items of this sort that are in scope, and to those of one other module.
    pub fn choices(&mut self, sort: Sort) -> Vec<(String, DefId)> {
        let mut found: Vec<_> =
            self.here.names.iter().map(|(name, it)| (name.to_string(), it.def)).collect();
        if let Some(module) = self.earlier_module().filter(|_| found.len() < 4 || self.one_in(2)) {
            let path = self.path_to(&module);
            found.extend(
                self.here
                    .sees(&module)
                    .into_iter()
                    .map(|(name, it)| (format!("{path}::{name}"), it.def)),
            );
        }
        found
            .into_iter()
            .filter_map(|(path, def)| Some((path, def.filter(|&def| self.defs[def].sort == sort)?)))
            .collect()
    }
}
