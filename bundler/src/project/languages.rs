//! Chooses among a judge's languages, such as "Rust 2021" and "Rust 2024". Each language is an
//! edition together with the version of rustc that the judge compiles it with.

use super::judge::Judge;
use crate::base::edition::Edition;

impl Judge {
    /// Returns the editions in which a solution may be submitted, in the order in which to try
    /// them.
    ///
    /// The first is the solution's own edition. If the judge lacks that, it is the nearest older
    /// edition, or else the judge's oldest. The judge's other editions from 2021 on follow. An
    /// edition before 2021 accepts nothing that is worth another try.
    pub(crate) fn editions_for(&self, solution: Edition) -> Vec<Edition> {
        let offered = self.offered_editions();
        let usable =
            if offered.is_empty() { self.compilable(&Edition::ALL) } else { offered.clone() };
        let nearest_older = usable.iter().copied().filter(|&it| it <= solution).max();
        let first = nearest_older.or(usable.first().copied()).unwrap_or(solution);
        let others = offered.into_iter().filter(|&it| it != first && it >= Edition::E2021);
        [first].into_iter().chain(others).collect()
    }

    /// Returns a copy of this judge with `edition` chosen, and `rustc` set to that edition's
    /// version.
    pub(crate) fn in_edition(&self, edition: Edition) -> Judge {
        let mut judge = self.clone();
        judge.edition = Some(edition);
        judge.rustc = self.compilers.get(&edition).cloned();
        judge
    }

    /// Returns whether the user has to choose among several editions when submitting.
    pub(crate) fn has_several_editions(&self) -> bool {
        self.offered_editions().len() > 1
    }

    /// Returns the environment variables that may name the chosen edition's compiler, such as
    /// `BOJ_2021_RUSTC` and `BOJ_RUSTC`. The first that names the right version is used, and the
    /// last is the variable that messages suggest.
    pub(super) fn rustc_variables(&self) -> Vec<String> {
        let name = self.name.to_uppercase().replace(|c: char| !c.is_alphanumeric(), "_");
        let of_edition = self.edition.map(|edition| format!("{name}_{edition}_RUSTC"));
        // The variable without an edition names the compiler of the oldest edition.
        let oldest = self.compilers.values().next().map(|it| &it.version);
        let is_oldest = self.rustc.as_ref().map(|it| &it.version) == oldest;
        of_edition.into_iter().chain(is_oldest.then(|| format!("{name}_RUSTC"))).collect()
    }

    /// Returns the advice for a user whose program is too new for the chosen edition's compiler.
    pub(crate) fn advice_on_version(&self) -> Option<String> {
        let (name, rustc) = (&self.name, self.rustc.as_ref()?);
        let has_one_compiler = self.compilers.values().all(|it| it.version == rustc.version);
        let key = match self.edition {
            Some(edition) if !has_one_compiler => format!("rustc.{edition}"),
            _ => "rustc".into(),
        };
        Some(format!(
            "{} is only the oldest rustc that {name} can have; if it has a newer one, set \
             `{key} = \"VERSION\"` under `[workspace.metadata.oj-bundle.judges.{name}]`",
            rustc.text
        ))
    }

    fn offered_editions(&self) -> Vec<Edition> {
        self.compilable(&self.editions)
    }

    /// Returns the `editions` that the judge's compiler is new enough for, oldest first.
    fn compilable(&self, editions: &[Edition]) -> Vec<Edition> {
        let is_compilable = |edition: &Edition| {
            let rustc = self.compilers.get(edition).map(|it| &it.version);
            rustc.is_none_or(|it| (it.major, it.minor) >= (1, edition.first_minor_version()))
        };
        Edition::ALL.into_iter().filter(|it| editions.contains(it) && is_compilable(it)).collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{json, Value};

    use super::*;
    use crate::base::edition::Edition::{E2018, E2021, E2024};
    use crate::project::judge::Judges;

    fn judge(name: &str, settings: Value) -> Judge {
        let metadata = json!({ "oj-bundle": { "judges": { name: settings } } });
        Judges::read([&metadata, &Value::Null]).unwrap().choose(Some(name)).unwrap().unwrap()
    }

    /// Lists each edition that is tried with its compiler, as in "2021/1.73".
    fn tried(judge: &Judge, solution: Edition) -> String {
        let version = |it| judge.in_edition(it).rustc.map_or("any".into(), |rustc| rustc.text);
        let editions = judge.editions_for(solution).into_iter();
        Vec::from_iter(editions.map(|it| format!("{it}/{}", version(it)))).join(" ")
    }

    #[test]
    fn a_solutions_own_edition_comes_first() {
        let boj = judge("boj", json!({}));
        assert_eq!(tried(&boj, E2024), "2024/1.85 2021/1.73");
        assert_eq!(tried(&boj, E2021), "2021/1.73 2024/1.85");
        assert_eq!(tried(&boj, E2018), "2018/1.73 2021/1.73 2024/1.85");
        assert_eq!(tried(&judge("atcoder", json!({})), E2021), "2024/1.89");
        assert_eq!(tried(&judge("cses", json!({})), E2024), "2021/1.75");
    }

    #[test]
    fn one_version_in_the_settings_is_the_only_compiler() {
        assert_eq!(tried(&judge("boj", json!({ "rustc": "1.73" })), E2024), "2021/1.73");
        assert_eq!(tried(&judge("boj", json!({ "rustc": "1.90" })), E2024), "2024/1.90 2021/1.90");
        assert_eq!(tried(&judge("school", json!({ "rustc": "1.80" })), E2024), "2021/1.80");
        assert_eq!(tried(&judge("school", json!({})), E2024), "2024/any");
    }

    #[test]
    fn the_compiler_of_one_edition_can_be_changed() {
        let newer = || json!({ "rustc": { "2024": "1.91" } });
        assert_eq!(tried(&judge("boj", newer()), E2024), "2024/1.91 2021/1.73");
        assert_eq!(tried(&judge("codeforces", newer()), E2024), "2024/1.91 2021/1.89");
    }

    #[test]
    fn an_edition_with_its_own_compiler_has_its_own_variable() {
        let variables =
            |name, edition| judge(name, json!({})).in_edition(edition).rustc_variables();
        assert_eq!(variables("boj", E2024), ["BOJ_2024_RUSTC"]);
        assert_eq!(variables("boj", E2021), ["BOJ_2021_RUSTC", "BOJ_RUSTC"]);
        assert_eq!(variables("library-checker", E2024)[1], "LIBRARY_CHECKER_RUSTC");
    }
}
