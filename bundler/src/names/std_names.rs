//! Facts about std's types and traits. std's source is not indexed, so these tables are what lets
//! tree shaking drop an unused import of a std item, or an unused impl of a std trait.

use crate::syntax::format_string::Format;

/// Common names in std that are not traits. An import of any other capitalised name may bring a
/// trait's methods into scope, and so may be needed though no code names it.
#[rustfmt::skip]
const TYPES: &[&str] = &[
    "Arc", "AtomicBool", "AtomicI32", "AtomicI64", "AtomicIsize", "AtomicPtr", "AtomicU32",
    "AtomicU64", "AtomicU8", "AtomicUsize", "BTreeMap", "BTreeSet", "BinaryHeap", "Bound", "Box",
    "BufReader", "BufWriter", "BuildHasherDefault", "Cell", "Chain", "Chars", "Cloned", "Cow",
    "Cursor", "DefaultHasher", "Duration", "Entry", "Enumerate", "Equal", "ErrorKind", "Excluded",
    "File", "Formatter", "FpCategory", "Fuse", "Greater", "HashMap", "HashSet", "Included",
    "Infallible", "Instant", "IntoIter", "Iter", "IterMut", "Layout", "LazyCell", "LazyLock",
    "Less", "LinkedList", "LocalKey", "ManuallyDrop", "Map", "MaybeUninit", "Mutex", "NonNull",
    "NonZeroU32", "NonZeroU64", "NonZeroUsize", "Once", "OnceCell", "OnceLock", "Option",
    "Ordering", "ParseFloatError", "ParseIntError", "PathBuf", "Peekable", "PhantomData", "Pin",
    "RandomState", "Range", "RangeFrom", "RangeFull", "RangeInclusive", "RangeTo",
    "RangeToInclusive", "Rc", "Ref", "RefCell", "RefMut", "Relaxed", "Result", "Rev", "Reverse",
    "RwLock", "SeqCst", "SplitAsciiWhitespace", "SplitWhitespace", "Stdin", "StdinLock", "Stdout",
    "StdoutLock", "String", "Unbounded", "UnsafeCell", "Vec", "VecDeque", "Weak", "Wrapping", "Zip",
];

/// Traits that a method call never needs an import for, because they are in every edition's prelude
/// or have no members.
#[rustfmt::skip]
const TRAITS_NEEDING_NO_IMPORT: &[&str] = &[
    "AsMut", "AsRef", "Clone", "Copy", "Default", "DoubleEndedIterator", "Drop", "Eq",
    "ExactSizeIterator", "Extend", "Fn", "FnMut", "FnOnce", "From", "FusedIterator", "Into",
    "IntoIterator", "Iterator", "Ord", "PartialEq", "PartialOrd", "Send", "Sized", "Sync",
];

/// A *cue* is something in the code through which a trait of std may be called without being named.
/// For example, `^` is a cue for `BitXor`, and the word `parse` is a cue for `FromStr`.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Cue<'a> {
    /// An identifier, such as the name of a method or a type.
    Word(&'a str),
    Operator(Operator),
    /// A format in a format string, such as `{:x}`.
    Format(Format),
    /// Tokens that could not be parsed, and so may contain any other cue.
    Unknown,
}

/// An overloadable operator, named after the trait that it calls.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Operator {
    Add,
    AddAssign,
    BitAnd,
    BitAndAssign,
    BitOr,
    BitOrAssign,
    BitXor,
    BitXorAssign,
    Div,
    DivAssign,
    Mul,
    MulAssign,
    Neg,
    Not,
    Rem,
    RemAssign,
    Shl,
    ShlAssign,
    Shr,
    ShrAssign,
    Sub,
    SubAssign,
}

/// A trait of std whose members are all known.
struct Trait {
    name: &'static str,
    members: &'static [&'static str],
    callers: Callers,
}

/// The ways in which code can call a trait, besides naming the trait or one of its members.
enum Callers {
    Operator(Operator),
    /// Through this format, or through the items of std that have these names.
    Format(Format, &'static [&'static str]),
    /// Through the items of std that have these names.
    Words(&'static [&'static str]),
    /// In too many ways to list, so an impl must always be assumed to be called.
    TooManyToKnow,
}

#[rustfmt::skip]
const TRAITS: &[Trait] = &[
    operator("Add", &["add"], Operator::Add),
    operator("AddAssign", &["add_assign"], Operator::AddAssign),
    operator("BitAnd", &["bitand"], Operator::BitAnd),
    operator("BitAndAssign", &["bitand_assign"], Operator::BitAndAssign),
    operator("BitOr", &["bitor"], Operator::BitOr),
    operator("BitOrAssign", &["bitor_assign"], Operator::BitOrAssign),
    operator("BitXor", &["bitxor"], Operator::BitXor),
    operator("BitXorAssign", &["bitxor_assign"], Operator::BitXorAssign),
    operator("Div", &["div"], Operator::Div),
    operator("DivAssign", &["div_assign"], Operator::DivAssign),
    operator("Mul", &["mul"], Operator::Mul),
    operator("MulAssign", &["mul_assign"], Operator::MulAssign),
    operator("Neg", &["neg"], Operator::Neg),
    operator("Not", &["not"], Operator::Not),
    operator("Rem", &["rem"], Operator::Rem),
    operator("RemAssign", &["rem_assign"], Operator::RemAssign),
    operator("Shl", &["shl"], Operator::Shl),
    operator("ShlAssign", &["shl_assign"], Operator::ShlAssign),
    operator("Shr", &["shr"], Operator::Shr),
    operator("ShrAssign", &["shr_assign"], Operator::ShrAssign),
    operator("Sub", &["sub"], Operator::Sub),
    operator("SubAssign", &["sub_assign"], Operator::SubAssign),
    formatting("Binary", Format::Binary, &[]),
    formatting("Octal", Format::Octal, &[]),
    formatting("LowerHex", Format::LowerHex, &[]),
    formatting("UpperHex", Format::UpperHex, &[]),
    formatting("LowerExp", Format::LowerExp, &[]),
    formatting("UpperExp", Format::UpperExp, &[]),
    called_by("DoubleEndedIterator", &["next_back", "nth_back", "rfind", "rfold", "try_rfold"], &[
        "rev", "rposition", "Rev",
    ]),
    // `unwrap` calls `Debug` too, but only after one of these words has put the value in a
    // `Result`.
    formatting("Debug", Format::Debug, &[
        "debug_list", "debug_map", "debug_set", "debug_struct", "debug_tuple", "expect_err",
        "unwrap_err", "Err", "Error", "Result", "Termination", "into_inner", "map_err", "ok_or",
        "ok_or_else", "set", "try_from", "try_into", "try_unwrap",
    ]),
    called_by("Default", &["default"], &[
        "BuildHasherDefault", "Extend", "HashMap", "HashSet", "get_or_insert_default",
        "map_or_default", "or_default", "partition", "take", "unwrap_or_default", "unzip",
    ]),
    called_by("FromStr", &["from_str"], &["parse"]),
    called_by("Hash", &["hash", "hash_slice"], &[
        "hash_one", "HashMap", "HashSet", "hash_map", "hash_set", "Entry", "OccupiedEntry",
        "VacantEntry",
    ]),
    called_by("Product", &["product"], &[]),
    called_by("Sum", &["sum"], &[]),
    called_anywhere("Deref", &["deref"]),
    called_anywhere("DerefMut", &["deref_mut"]),
    called_anywhere("Display", &["fmt"]),
    called_anywhere("FromIterator", &["from_iter"]),
    called_anywhere("Index", &["index"]),
    called_anywhere("IndexMut", &["index_mut"]),
    called_anywhere("RangeBounds", &["start_bound", "end_bound", "contains", "is_empty"]),
    called_anywhere("TryFrom", &["try_from"]),
    called_anywhere("TryInto", &["try_into"]),
];

const fn operator(
    name: &'static str,
    members: &'static [&'static str],
    operator: Operator,
) -> Trait {
    Trait { name, members, callers: Callers::Operator(operator) }
}

const fn formatting(name: &'static str, format: Format, words: &'static [&'static str]) -> Trait {
    Trait { name, members: &["fmt"], callers: Callers::Format(format, words) }
}

const fn called_by(
    name: &'static str,
    members: &'static [&'static str],
    words: &'static [&'static str],
) -> Trait {
    Trait { name, members, callers: Callers::Words(words) }
}

const fn called_anywhere(name: &'static str, members: &'static [&'static str]) -> Trait {
    Trait { name, members, callers: Callers::TooManyToKnow }
}

/// Returns whether an outside item of this name may be a trait that method calls need in scope.
pub fn may_be_trait(name: &str) -> bool {
    let is_camel_case = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    is_camel_case && !TYPES.contains(&name) && !TRAITS_NEEDING_NO_IMPORT.contains(&name)
}

/// Returns the methods of std's trait `name`, or `None` if the trait is not in the table.
pub fn members(name: &str) -> Option<&'static [&'static str]> {
    TRAITS.iter().find(|it| it.name == name).map(|it| it.members)
}

/// Returns the operator that calls std's trait `name`, if there is one.
pub fn operator_of(name: &str) -> Option<Operator> {
    match TRAITS.iter().find(|it| it.name == name)?.callers {
        Callers::Operator(operator) => Some(operator),
        _ => None,
    }
}

/// Returns every cue through which code can need an impl of std's trait `name`, or `None` if they
/// are not all known.
pub fn cues(name: &str) -> Option<Vec<Cue<'static>>> {
    let known = TRAITS.iter().find(|it| it.name == name)?;
    let (cue, words) = match known.callers {
        Callers::Operator(operator) => (Some(Cue::Operator(operator)), &[][..]),
        Callers::Format(format, words) => (Some(Cue::Format(format)), words),
        Callers::Words(words) => (None, words),
        Callers::TooManyToKnow => return None,
    };
    // `fmt` is not a cue: `x.fmt(f)` needs the trait in scope or in a bound, and then the trait's
    // name is a cue already.
    let members = known.members.iter().filter(|&&member| member != "fmt");
    let words = words.iter().chain(members).chain([&known.name]).map(|word| Cue::Word(word));
    Some(cue.into_iter().chain(words).chain([Cue::Unknown]).collect())
}

impl Operator {
    /// Converts a binary operator. Returns `None` for comparisons, whose traits are not in the
    /// table, and for `&&` and `||`.
    pub fn of(operator: &syn::BinOp) -> Option<Operator> {
        Some(match operator {
            syn::BinOp::Add(_) => Operator::Add,
            syn::BinOp::AddAssign(_) => Operator::AddAssign,
            syn::BinOp::BitAnd(_) => Operator::BitAnd,
            syn::BinOp::BitAndAssign(_) => Operator::BitAndAssign,
            syn::BinOp::BitOr(_) => Operator::BitOr,
            syn::BinOp::BitOrAssign(_) => Operator::BitOrAssign,
            syn::BinOp::BitXor(_) => Operator::BitXor,
            syn::BinOp::BitXorAssign(_) => Operator::BitXorAssign,
            syn::BinOp::Div(_) => Operator::Div,
            syn::BinOp::DivAssign(_) => Operator::DivAssign,
            syn::BinOp::Mul(_) => Operator::Mul,
            syn::BinOp::MulAssign(_) => Operator::MulAssign,
            syn::BinOp::Rem(_) => Operator::Rem,
            syn::BinOp::RemAssign(_) => Operator::RemAssign,
            syn::BinOp::Shl(_) => Operator::Shl,
            syn::BinOp::ShlAssign(_) => Operator::ShlAssign,
            syn::BinOp::Shr(_) => Operator::Shr,
            syn::BinOp::ShrAssign(_) => Operator::ShrAssign,
            syn::BinOp::Sub(_) => Operator::Sub,
            syn::BinOp::SubAssign(_) => Operator::SubAssign,
            _ => return None,
        })
    }
}
