//! Turns Cargo's packages into the list of crates that one binary can reach.

use std::collections::BTreeMap;
use std::rc::Rc;

use cargo_metadata::{DependencyKind, Metadata, Node, NodeDep, Package, PackageId, Target};
use cargo_platform::Platform;
use rustc_hash::{FxHashMap, FxHashSet};

use super::env;
use super::features::{self, Features};
use super::platform;
use super::select::Binary;
use crate::base::edition::Edition;
use crate::base::error::{Error, Result};
use crate::project::crates::{is_published, Crate, CrateId, Crates, Dependency, Role};
use crate::project::judge::{Judge, System};
use crate::syntax::cfg::Flags;
use crate::syntax::platforms::Platforms;
use crate::syntax::source::Source;
use crate::tools::cargo::Cargo;
use crate::tools::config::Config;

/// Lists the crates that `binary` can reach, with the binary itself first. No source is read yet.
pub fn crates(
    metadata: &Metadata,
    binary: &Binary,
    cargo: &Cargo,
    config: &Config,
    judge: Option<&Judge>,
) -> Result<Crates> {
    let nodes = metadata.resolve.iter().flat_map(|resolve| &resolve.nodes);
    let mut graph = Graph {
        packages: metadata.packages.iter().map(|package| (&package.id, package)).collect(),
        nodes: nodes.map(|node| (&node.id, node)).collect(),
        built_here: FxHashSet::default(),
        features: Features::new(cargo),
        configured: config.env(),
        judge,
        libraries: FxHashMap::default(),
        crates: Crates::new(),
    };
    graph.built_here =
        graph.reachable(&binary.package.id, kinds_for(binary.target), platform::holds_here);
    let solution = graph.add(binary.package, binary.target)?;
    if let Some(target) = graph.library(binary.package)? {
        let name = graph.crates[target].name.clone();
        graph.crates[solution].dependencies.push(Dependency { name, target, platform: None });
    }
    Ok(graph.crates)
}

/// The state of the walk over Cargo's resolved dependency graph.
struct Graph<'a> {
    packages: FxHashMap<&'a PackageId, &'a Package>,
    nodes: FxHashMap<&'a PackageId, &'a Node>,
    /// The packages that Cargo builds for the binary on this machine's platform.
    built_here: FxHashSet<&'a PackageId>,
    features: Features<'a>,
    /// The variables from the `[env]` tables of Cargo's configuration.
    configured: BTreeMap<String, String>,
    judge: Option<&'a Judge>,
    /// The library crate of each package that has been added so far.
    libraries: FxHashMap<&'a PackageId, CrateId>,
    crates: Crates,
}

impl<'a> Graph<'a> {
    /// Returns the library crate of `package`, and adds it on first use. Returns `None` if the
    /// package has no library.
    fn library(&mut self, package: &'a Package) -> Result<Option<CrateId>> {
        if let Some(&id) = self.libraries.get(&package.id) {
            return Ok(Some(id));
        }
        let is_library =
            |t: &&Target| t.is_lib() || t.is_rlib() || t.is_dylib() || t.is_proc_macro();
        let Some(target) = package.targets.iter().find(is_library) else { return Ok(None) };
        self.libraries.insert(&package.id, self.crates.next_idx());
        self.add(package, target).map(Some)
    }

    /// Adds the crate for `target`, and then the crates that it depends on.
    fn add(&mut self, package: &'a Package, target: &Target) -> Result<CrateId> {
        let node = self.nodes.get(&package.id).copied();
        let node =
            node.ok_or_else(|| Error::new(format!("Cargo did not resolve `{}`", package.name)))?;
        let role = match package.source {
            _ if target.is_bin() || target.is_example() => Role::Solution,
            _ if target.is_proc_macro() => Role::ProcMacro,
            Some(_) => Role::ThirdParty,
            None => Role::Own,
        };
        let features = self.features.of(package, node)?;
        if role == Role::Solution {
            self.check_required_features(target, &features, node)?;
        }

        let platforms = if is_published(package) { Platforms::Common } else { Platforms::All };
        let mut flags = Flags { platforms, ..Flags::of_features(&features) };
        // If neither the judge nor this machine runs Windows, `cfg(windows)` is taken to be false
        // in the user's libraries. That code would only make the bundle longer.
        let is_for_linux = self.judge.is_some_and(|judge| judge.platform == Some(System::Linux));
        if role == Role::Own && is_for_linux && !cfg!(windows) {
            flags.decided.insert("windows".into());
        }
        let mut env = self.configured.clone();
        env.extend(env::of_target(package, target));
        let id = self.crates.next_idx();
        self.crates.push(Crate {
            name: target.name.replace('-', "_"),
            package: Rc::new(package.clone()),
            role,
            edition: Edition::parse(target.edition.as_str())?,
            root_file: target.src_path.clone().into(),
            flags,
            env,
            dependencies: Vec::new(),
            source: Source::default(),
            is_read: false,
            macros: Vec::new(),
        });
        if role != Role::ProcMacro {
            for edge in &node.deps {
                self.add_edge(id, package, &features, edge, kinds_for(target))?;
            }
        }
        if self.judge.is_some_and(|judge| judge.provides(package)) {
            self.crates[id].role = Role::Provided;
        }
        Ok(id)
    }

    /// Fails, as Cargo does, unless all of the target's `required-features` are on.
    fn check_required_features(&self, target: &Target, on: &[String], node: &Node) -> Result<()> {
        for required in &target.required_features {
            let is_on = match required.split_once('/') {
                None => on.contains(required),
                Some((dependency, feature)) => {
                    self.features_of_dependency(node, dependency)?.iter().any(|it| it == feature)
                }
            };
            if !is_on {
                let all = target.required_features.join(" ");
                return Err(Error::new(format!(
                    "`{}` requires the feature `{required}`",
                    target.name
                ))
                .help(format!("pass `--features \"{all}\"`")));
            }
        }
        Ok(())
    }

    fn features_of_dependency(&self, node: &Node, name: &str) -> Result<Vec<String>> {
        let is_named = |edge: &&NodeDep| {
            edge.name == name.replace('-', "_") || self.packages[&edge.pkg].name.as_str() == name
        };
        match node.deps.iter().find(is_named) {
            Some(edge) => self.features.of(self.packages[&edge.pkg], self.nodes[&edge.pkg]),
            None => Ok(Vec::new()),
        }
    }

    /// Adds `edge` to the dependencies of the crate `from`, whose features are `on`. Does nothing
    /// if the dependency is not enabled, or is only for platforms that the bundle does not support.
    fn add_edge(
        &mut self,
        from: CrateId,
        package: &Package,
        on: &[String],
        edge: &NodeDep,
        kinds: &[DependencyKind],
    ) -> Result<()> {
        let Some(&other) = self.packages.get(&edge.pkg) else { return Ok(()) };
        let declared = package.dependencies.iter().filter(|declared| {
            kinds.contains(&declared.kind)
                && declared.name == other.name.as_str()
                && declared.rename.as_ref().is_none_or(|name| name.replace('-', "_") == edge.name)
                && edge
                    .dep_kinds
                    .iter()
                    .any(|kind| kind.kind == declared.kind && kind.target == declared.target)
                && features::enables(package, on, declared)
        });
        let platforms: Vec<Option<&Platform>> = declared.map(|it| it.target.as_ref()).collect();
        let is_needed = |platform: &Platform| {
            let is_wanted = other.source.is_none() || platform::holds_on_a_judge(platform);
            platform::holds_here(platform) || is_wanted && !self.lacks_build_step(other)
        };
        if !platforms.iter().any(|platform| platform.is_none_or(is_needed)) {
            return Ok(());
        }
        let predicates: Option<Vec<String>> =
            platforms.iter().map(|it| platform::predicate((*it)?)).collect();
        let platform = match predicates {
            Some(all) => self.crates[from].flags.simplify(&format!("any({})", all.join(", ")))?,
            None => None,
        };
        if let Some(target) = self.library(other)? {
            self.crates[from].dependencies.push(Dependency {
                name: edge.name.clone(),
                target,
                platform,
            });
        }
        Ok(())
    }

    /// Returns whether `package` needs a build script or a procedural macro that Cargo does not
    /// build on this machine.
    fn lacks_build_step(&self, package: &Package) -> bool {
        let needed = self.reachable(&package.id, &[DependencyKind::Normal], |_| false);
        let absent = needed.difference(&self.built_here).filter_map(|id| self.packages.get(id));
        absent.flat_map(|it| &it.targets).any(|it| it.is_custom_build() || it.is_proc_macro())
    }

    /// Returns `root` and all its transitive dependencies. A platform-specific dependency is
    /// followed only if `accept` returns true for its platform.
    fn reachable(
        &self,
        root: &PackageId,
        kinds_at_root: &[DependencyKind],
        accept: fn(&Platform) -> bool,
    ) -> FxHashSet<&'a PackageId> {
        let (mut found, mut queue) = (FxHashSet::default(), vec![root]);
        while let Some(id) = queue.pop() {
            let Some(&node) = self.nodes.get(id).filter(|&&node| found.insert(&node.id)) else {
                continue;
            };
            let kinds = if id == root { kinds_at_root } else { &[DependencyKind::Normal] };
            let edges = node.deps.iter().filter(|edge| {
                edge.dep_kinds
                    .iter()
                    .any(|it| kinds.contains(&it.kind) && it.target.as_ref().is_none_or(accept))
            });
            queue.extend(edges.map(|edge| &edge.pkg));
        }
        found
    }
}

/// Returns the kinds of dependency that the target's code can use.
fn kinds_for(target: &Target) -> &'static [DependencyKind] {
    match target.is_example() {
        true => &[DependencyKind::Normal, DependencyKind::Development],
        false => &[DependencyKind::Normal],
    }
}
