//! What is known of dropping std's types, apart from their arguments. One that is not here may do
//! anything.

#[derive(Clone, Copy, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Effect {
    /// It only frees memory.
    #[default]
    Nothing,
    /// It only lets go of something, so it does no harm by coming early.
    Releases,
    /// It is not known to be harmless.
    Acts,
}

/// The modules whose types only free memory.
const MODULES: [&str; 23] = [
    "alloc",
    "array",
    "borrow",
    "boxed",
    "char",
    "cmp",
    "collections",
    "convert",
    "ffi",
    "fmt",
    "hash",
    "iter",
    "marker",
    "mem",
    "num",
    "ops",
    "option",
    "path",
    "result",
    "slice",
    "str",
    "string",
    "time",
];

/// The types in those modules whose arguments do not tell what a drop does. A `PeekMut` calls the
/// program's `Ord`, and a `DropGuard` a closure. The others hold an associated type.
const IN_DOUBT: [&str; 6] = ["PeekMut", "DropGuard", "Cow", "Peekable", "Flatten", "FlatMap"];

/// `path` is in full, and starts with the crate.
pub fn effect_in_std(path: &[&str]) -> Effect {
    match path[1..] {
        [.., name] if IN_DOUBT.contains(&name) => Effect::Acts,
        [module, ..] if MODULES.contains(&module) => Effect::Nothing,
        ["vec", "Vec" | "IntoIter" | "Drain"]
        | ["cell", "Cell" | "RefCell" | "OnceCell" | "LazyCell" | "UnsafeCell"]
        | ["io", "Error" | "ErrorKind" | "Stdin" | "Stdout" | "Stderr"]
        | ["io", "BufReader" | "Bytes" | "Cursor" | "Lines" | "Split" | "Take"]
        | ["sync", "Mutex" | "RwLock" | "OnceLock" | "LazyLock" | "PoisonError" | "TryLockError"]
        | ["sync", "atomic", _]
        | ["ptr", _]
        | ["process", "ExitCode"]
        | ["thread", "Builder" | "JoinHandle"] => Effect::Nothing,
        ["cell" | "rc" | "sync", ..] | ["io", "StdinLock" | "StdoutLock" | "StderrLock"] => {
            Effect::Releases
        }
        _ => Effect::Acts,
    }
}
