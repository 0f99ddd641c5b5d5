//! Describes target platforms by their `cfg` flags, to decide which platform-specific code and
//! dependencies a crate keeps. The flags come from the table of targets in the crate cfg-expr.

use std::env::consts::{ARCH, FAMILY, OS};
use std::sync::LazyLock;

use cfg_expr::targets::{get_builtin_target_by_triple, Endian, HasAtomic, TargetInfo};
use serde::{de, Deserialize, Deserializer, Serialize, Serializer};

/// The target triples that judges compile for.
const OF_JUDGES: [&str; 3] =
    ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu", "x86_64-pc-windows-msvc"];
/// The other target triples that count as common.
const ALSO_COMMON: [&str; 3] =
    ["x86_64-unknown-linux-musl", "i686-unknown-linux-gnu", "aarch64-apple-darwin"];

/// The flags that tell what kind of platform a target is. Under `Platforms::Common`, a value that
/// no common platform has is taken to be off.
const KINDS: [&str; 6] = [
    "target_os",
    "target_arch",
    "target_family",
    "target_env",
    "target_vendor",
    "target_pointer_width",
];

/// The set of platforms for which a crate's code is kept.
#[derive(Clone, Debug, Default, Deserialize, Hash, PartialEq, Serialize)]
pub enum Platforms {
    /// Every platform. No platform flag is known.
    #[default]
    All,
    /// Linux, Windows and macOS on x86 and AArch64, and this machine. This is used for published
    /// crates, which have code for dozens of other platforms.
    Common,
    /// Only these platforms, without any optional processor feature such as AVX2.
    Listed(Vec<&'static Platform>),
    /// Exactly one platform, whose flags are all in `Flags::on`. Any other flag is off.
    Known,
}

/// A compilation target and its `cfg` flags.
#[derive(Debug, Hash, PartialEq)]
pub struct Platform {
    pub triple: &'static str,
    /// The `name = "value"` flags that rustc sets for this target by default.
    pub flags: Vec<(&'static str, String)>,
    /// Whether cfg-expr knows this target. If it does not, `flags` is incomplete.
    is_in_table: bool,
}

/// A platform is stored as its target triple.
impl Serialize for Platform {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.triple.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for &'static Platform {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let triple = String::deserialize(deserializer)?;
        let mut known = Platform::of_judges().iter().chain([Platform::here()]);
        known.find(|it| it.triple == triple).ok_or_else(|| de::Error::custom("unknown platform"))
    }
}

impl Platforms {
    /// Returns whether a flag such as `target_os = "haiku"` holds on none of the common platforms.
    pub fn is_rare(name: &str, value: &str) -> bool {
        static OTHERS: LazyLock<[Platform; 3]> = LazyLock::new(|| ALSO_COMMON.map(Platform::named));
        let mut common = Platform::of_judges().iter().chain(&*OTHERS).chain([Platform::here()]);
        KINDS.contains(&name) && !common.any(|it| it.sets(name, value))
    }
}

impl Platform {
    /// Returns the platform of this machine.
    pub fn here() -> &'static Platform {
        static HERE: LazyLock<Platform> = LazyLock::new(|| Platform::named(env!("HOST_TRIPLE")));
        &HERE
    }

    pub fn of_judges() -> &'static [Platform] {
        static ALL: LazyLock<[Platform; 3]> = LazyLock::new(|| OF_JUDGES.map(Platform::named));
        &*ALL
    }

    /// Returns the judges' platforms and this machine's, or `None` if too little is known about
    /// this machine to evaluate a `cfg` for it.
    pub fn of_judges_and_here() -> Option<Vec<&'static Platform>> {
        let (mut all, here) = (Vec::from_iter(Platform::of_judges()), Platform::here());
        all.extend((!all.contains(&here)).then_some(here));
        here.is_in_table.then_some(all)
    }

    /// Looks a target up in cfg-expr's table. Only this machine's target can be missing there, and
    /// its main flags are then taken from `std::env::consts`.
    fn named(triple: &'static str) -> Platform {
        let target = get_builtin_target_by_triple(triple);
        let flags = target.map(flags_of).unwrap_or_else(|| {
            vec![
                ("target_arch", ARCH.to_owned()),
                ("target_os", OS.to_owned()),
                ("target_family", FAMILY.to_owned()),
                ("target_pointer_width", usize::BITS.to_string()),
            ]
        });
        Platform { triple, flags, is_in_table: target.is_some() }
    }

    /// Returns whether a flag is on, or `None` if that can differ between builds for this platform.
    /// `panic` depends on the build, and `target_abi` and 128-bit atomics on the compiler's
    /// version.
    pub fn has(&self, name: &str, value: Option<&str>) -> Option<bool> {
        let is_settled = match name {
            "unix" | "windows" => return Some(self.sets("target_family", name)),
            // Optional features count as off, since code for the baseline features runs on every
            // x86-64 processor.
            "target_feature" => self.sets("target_arch", "x86_64") && value? != "crt-static",
            "target_has_atomic" => matches!(value?, "8" | "16" | "32" | "64" | "ptr"),
            _ => name == "target_endian" || KINDS.contains(&name),
        };
        is_settled.then_some(self.sets(name, value?))
    }

    fn sets(&self, name: &str, value: &str) -> bool {
        self.values(name).any(|it| it == value)
    }

    pub fn values<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.flags.iter().filter(move |it| it.0 == name).map(|it| it.1.as_str())
    }

    /// Returns a `compile_error!` item that fires on any platform but the judges' and this
    /// machine's. It goes into a bundle from which the code for other platforms was removed.
    pub fn guard() -> String {
        let case = |platform: &Platform| {
            let [arch, os] =
                ["target_arch", "target_os"].map(|name| String::from_iter(platform.values(name)));
            format!("all(target_arch = {arch:?}, target_os = {os:?})")
        };
        let mut cases =
            Vec::from_iter(Platform::of_judges_and_here().into_iter().flatten().map(case));
        cases.dedup();
        format!("#[cfg(not(any({})))]\ncompile_error!(\"bundle without --minify for this platform\");\n", cases.join(", "))
    }
}

fn flags_of(target: &TargetInfo) -> Vec<(&'static str, String)> {
    let mut flags = Vec::new();
    let mut set = |name, value: &str| flags.push((name, value.to_owned()));
    set("target_arch", target.arch.as_str());
    set("target_os", target.os.as_ref().map_or("none", |it| it.as_str()));
    set("target_env", target.env.as_ref().map_or("", |it| it.as_str()));
    set("target_abi", target.abi.as_ref().map_or("", |it| it.as_str()));
    set("target_vendor", target.vendor.as_ref().map_or("unknown", |it| it.as_str()));
    set("target_pointer_width", &target.pointer_width.to_string());
    set("target_endian", if target.endian == Endian::little { "little" } else { "big" });
    set("panic", target.panic.as_str());
    for family in target.families.iter() {
        set("target_family", family.as_str());
    }
    for size in target.has_atomics.iter().map(HasAtomic::to_string) {
        set("target_has_atomic", &size);
    }
    // The table lists no target features. These are the baseline features of each architecture.
    let features: &[&str] = match target.arch.as_str() {
        "x86" | "x86_64" => &["fxsr", "sse", "sse2"],
        "aarch64" => &["neon"],
        _ => &[],
    };
    for feature in features {
        set("target_feature", feature);
    }
    flags
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_no_build_can_change_is_settled() {
        let linux = &Platform::of_judges()[0];
        for (name, value, expected) in [
            ("unix", None, Some(true)),
            ("windows", None, Some(false)),
            ("target_env", Some("gnu"), Some(true)),
            ("target_endian", Some("big"), Some(false)),
            ("target_has_atomic", Some("64"), Some(true)),
            ("target_has_atomic", Some("128"), None),
            ("target_feature", Some("sse2"), Some(true)),
            ("target_feature", Some("avx2"), Some(false)),
            ("target_feature", Some("crt-static"), None),
            ("target_abi", Some(""), None),
            ("panic", Some("unwind"), None),
            ("loom", None, None),
        ] {
            assert_eq!(linux.has(name, value), expected, "{name} = {value:?}");
        }
    }

    #[test]
    fn the_common_platforms_are_in_the_table_and_are_not_rare() {
        for triple in OF_JUDGES.into_iter().chain(ALSO_COMMON) {
            assert!(Platform::named(triple).is_in_table, "{triple}");
        }
        assert!(!Platforms::is_rare("target_os", "macos") && !Platforms::is_rare("target_env", ""));
        assert!(Platforms::is_rare("target_os", "uefi"));
    }

    #[test]
    fn a_machine_that_the_table_lacks_still_has_its_system() {
        let platform = Platform::named("x86_64-newer-than-the-table");
        assert!(!platform.is_in_table && platform.sets("target_os", OS));
        assert_eq!(platform.has(FAMILY, None), Some(true));
    }
}
