//! Lists what dropping each of std's types does, not counting the types in its generic arguments. A
//! type that is not listed here is assumed to be able to do anything.

/// What dropping a value may do, from the weakest effect to the strongest.
#[derive(Clone, Copy, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Effect {
    /// The drop at most frees memory, so it is *harmless*: it may happen at any time.
    #[default]
    Nothing,
    /// The drop releases a borrow, a lock or a reference count. It does no harm by happening early.
    Releases,
    /// The drop may do anything, such as print.
    Acts,
}

/// The modules of std whose types only free memory when they are dropped.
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

/// The exceptions in `MODULES`: types whose generic arguments do not tell what a drop does. A
/// `PeekMut` calls the program's `Ord`, and a `DropGuard` a closure. The others hold a value of an
/// associated type.
const IN_DOUBT: [&str; 6] = ["PeekMut", "DropGuard", "Cow", "Peekable", "Flatten", "FlatMap"];

/// Returns the effect of dropping a type of std. `path` is its full path, starting with the crate.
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
