//! What is known about std's names, so that an import or an impl of one can go when nothing needs it.

use crate::syntax::format_string::Format;

/// Common types. An import of any other capitalised name may bring a trait's methods into scope.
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

/// Traits that are in every edition's prelude, or have no members.
#[rustfmt::skip]
const NEEDLESS: &[&str] = &[
    "AsMut", "AsRef", "Clone", "Copy", "Default", "DoubleEndedIterator", "Drop", "Eq",
    "ExactSizeIterator", "Extend", "Fn", "FnMut", "FnOnce", "From", "FusedIterator", "Into",
    "IntoIterator", "Iterator", "Ord", "PartialEq", "PartialOrd", "Send", "Sized", "Sync",
];

/// Something in code from which std may come to call a trait.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Cue<'a> {
    Word(&'a str),
    Sign(Sign),
    Format(Format),
    /// Tokens that could not be parsed, and may hold any of the others.
    Unknown,
}

/// An operator, by the trait that it calls.
#[derive(Clone, Copy, Eq, Hash, PartialEq)]
pub enum Sign {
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

struct Trait {
    name: &'static str,
    members: &'static [&'static str],
    callers: Callers,
}

enum Callers {
    Operator(Sign),
    Format(Format, &'static [&'static str]),
    Words(&'static [&'static str]),
    TooManyToKnow,
}

#[rustfmt::skip]
const TRAITS: &[Trait] = &[
    operator("Add", &["add"], Sign::Add),
    operator("AddAssign", &["add_assign"], Sign::AddAssign),
    operator("BitAnd", &["bitand"], Sign::BitAnd),
    operator("BitAndAssign", &["bitand_assign"], Sign::BitAndAssign),
    operator("BitOr", &["bitor"], Sign::BitOr),
    operator("BitOrAssign", &["bitor_assign"], Sign::BitOrAssign),
    operator("BitXor", &["bitxor"], Sign::BitXor),
    operator("BitXorAssign", &["bitxor_assign"], Sign::BitXorAssign),
    operator("Div", &["div"], Sign::Div),
    operator("DivAssign", &["div_assign"], Sign::DivAssign),
    operator("Mul", &["mul"], Sign::Mul),
    operator("MulAssign", &["mul_assign"], Sign::MulAssign),
    operator("Neg", &["neg"], Sign::Neg),
    operator("Not", &["not"], Sign::Not),
    operator("Rem", &["rem"], Sign::Rem),
    operator("RemAssign", &["rem_assign"], Sign::RemAssign),
    operator("Shl", &["shl"], Sign::Shl),
    operator("ShlAssign", &["shl_assign"], Sign::ShlAssign),
    operator("Shr", &["shr"], Sign::Shr),
    operator("ShrAssign", &["shr_assign"], Sign::ShrAssign),
    operator("Sub", &["sub"], Sign::Sub),
    operator("SubAssign", &["sub_assign"], Sign::SubAssign),
    formatting("Binary", Format::Binary, &[]),
    formatting("Octal", Format::Octal, &[]),
    formatting("LowerHex", Format::LowerHex, &[]),
    formatting("UpperHex", Format::UpperHex, &[]),
    formatting("LowerExp", Format::LowerExp, &[]),
    formatting("UpperExp", Format::UpperExp, &[]),
    called_by("DoubleEndedIterator", &["next_back", "nth_back", "rfind", "rfold", "try_rfold"], &[
        "rev", "rposition", "Rev",
    ]),
    // `unwrap` calls it too, once one of these words has put the value in a `Result`.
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

const fn operator(name: &'static str, members: &'static [&'static str], sign: Sign) -> Trait {
    Trait { name, members, callers: Callers::Operator(sign) }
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

pub fn may_be_trait(name: &str) -> bool {
    let is_camel_case = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    is_camel_case && !TYPES.contains(&name) && !NEEDLESS.contains(&name)
}

pub fn members(name: &str) -> Option<&'static [&'static str]> {
    TRAITS.iter().find(|it| it.name == name).map(|it| it.members)
}

/// The operator that calls the trait, if one does.
pub fn sign(name: &str) -> Option<Sign> {
    match TRAITS.iter().find(|it| it.name == name)?.callers {
        Callers::Operator(sign) => Some(sign),
        _ => None,
    }
}

/// Every cue by which code can come to need an impl of the trait, if they are all known.
pub fn cues(name: &str) -> Option<Vec<Cue<'static>>> {
    let known = TRAITS.iter().find(|it| it.name == name)?;
    let (cue, words) = match known.callers {
        Callers::Operator(sign) => (Some(Cue::Sign(sign)), &[][..]),
        Callers::Format(format, words) => (Some(Cue::Format(format)), words),
        Callers::Words(words) => (None, words),
        Callers::TooManyToKnow => return None,
    };
    // `x.fmt(f)` needs the trait in scope or in a bound, and then its name is a word too.
    let members = known.members.iter().filter(|&&member| member != "fmt");
    let words = words.iter().chain(members).chain([&known.name]).map(|word| Cue::Word(word));
    Some(cue.into_iter().chain(words).chain([Cue::Unknown]).collect())
}

impl Sign {
    /// `None` for a comparison, whose traits are not in the table.
    pub fn of(operator: &syn::BinOp) -> Option<Sign> {
        Some(match operator {
            syn::BinOp::Add(_) => Sign::Add,
            syn::BinOp::AddAssign(_) => Sign::AddAssign,
            syn::BinOp::BitAnd(_) => Sign::BitAnd,
            syn::BinOp::BitAndAssign(_) => Sign::BitAndAssign,
            syn::BinOp::BitOr(_) => Sign::BitOr,
            syn::BinOp::BitOrAssign(_) => Sign::BitOrAssign,
            syn::BinOp::BitXor(_) => Sign::BitXor,
            syn::BinOp::BitXorAssign(_) => Sign::BitXorAssign,
            syn::BinOp::Div(_) => Sign::Div,
            syn::BinOp::DivAssign(_) => Sign::DivAssign,
            syn::BinOp::Mul(_) => Sign::Mul,
            syn::BinOp::MulAssign(_) => Sign::MulAssign,
            syn::BinOp::Rem(_) => Sign::Rem,
            syn::BinOp::RemAssign(_) => Sign::RemAssign,
            syn::BinOp::Shl(_) => Sign::Shl,
            syn::BinOp::ShlAssign(_) => Sign::ShlAssign,
            syn::BinOp::Shr(_) => Sign::Shr,
            syn::BinOp::ShrAssign(_) => Sign::ShrAssign,
            syn::BinOp::Sub(_) => Sign::Sub,
            syn::BinOp::SubAssign(_) => Sign::SubAssign,
            _ => return None,
        })
    }
}
