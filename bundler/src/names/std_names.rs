//! What is known about std's names, so that an import or an impl of one can go when nothing needs it.

/// Common types. An import of any other capitalised name may bring a trait's methods into scope.
const TYPES: &str = "Arc AtomicBool AtomicI32 AtomicI64 AtomicIsize AtomicPtr AtomicU32 AtomicU64 AtomicU8 \
    AtomicUsize BTreeMap BTreeSet BinaryHeap Bound Box BufReader BufWriter BuildHasherDefault Cell \
    Chain Chars Cloned Cow Cursor DefaultHasher Duration Entry Enumerate Equal ErrorKind Excluded File \
    Formatter FpCategory Fuse Greater HashMap HashSet Included Infallible Instant IntoIter Iter IterMut \
    Layout LazyCell LazyLock Less LinkedList LocalKey ManuallyDrop Map MaybeUninit Mutex NonNull \
    NonZeroU32 NonZeroU64 NonZeroUsize Once OnceCell OnceLock Option Ordering ParseFloatError \
    ParseIntError PathBuf Peekable PhantomData Pin RandomState Range RangeFrom RangeFull RangeInclusive \
    RangeTo RangeToInclusive Rc Ref RefCell RefMut Relaxed Result Rev Reverse RwLock SeqCst \
    SplitAsciiWhitespace SplitWhitespace Stdin StdinLock Stdout StdoutLock String Unbounded UnsafeCell \
    Vec VecDeque Weak Wrapping Zip";

/// Traits that are in every edition's prelude, or have no members.
const NEEDLESS: &str = "AsMut AsRef Clone Copy Default DoubleEndedIterator Drop Eq ExactSizeIterator Extend \
    Fn FnMut FnOnce From FusedIterator Into IntoIterator Iterator Ord PartialEq PartialOrd Send Sized Sync";

/// Stands for all signs at once, in tokens that could not be parsed.
pub const ANY_SIGN: &str = "any sign";

struct Trait {
    name: &'static str,
    members: &'static str,
    /// The signs and other words through which std calls it; `None` if there are too many to know.
    callers: Option<&'static str>,
}

const fn open(name: &'static str, members: &'static str) -> Trait {
    Trait { name, members, callers: None }
}

const fn closed(name: &'static str, members: &'static str, callers: &'static str) -> Trait {
    Trait { name, members, callers: Some(callers) }
}

const TRAITS: &[Trait] = &[
    closed("Add", "add", "+"),
    closed("AddAssign", "add_assign", "+="),
    closed("BitAnd", "bitand", "&"),
    closed("BitAndAssign", "bitand_assign", "&="),
    closed("BitOr", "bitor", "|"),
    closed("BitOrAssign", "bitor_assign", "|="),
    closed("BitXor", "bitxor", "^"),
    closed("BitXorAssign", "bitxor_assign", "^="),
    closed("Div", "div", "/"),
    closed("DivAssign", "div_assign", "/="),
    closed("Mul", "mul", "*"),
    closed("MulAssign", "mul_assign", "*="),
    closed("Neg", "neg", "-x"),
    closed("Not", "not", "!"),
    closed("Rem", "rem", "%"),
    closed("RemAssign", "rem_assign", "%="),
    closed("Shl", "shl", "<<"),
    closed("ShlAssign", "shl_assign", "<<="),
    closed("Shr", "shr", ">>"),
    closed("ShrAssign", "shr_assign", ">>="),
    closed("Sub", "sub", "-"),
    closed("SubAssign", "sub_assign", "-="),
    closed("Binary", "fmt", ":b"),
    closed("Octal", "fmt", ":o"),
    closed("LowerHex", "fmt", ":x"),
    closed("UpperHex", "fmt", ":X"),
    closed("LowerExp", "fmt", ":e"),
    closed("UpperExp", "fmt", ":E"),
    closed("DoubleEndedIterator", "next_back nth_back rfind rfold try_rfold", "rev rposition Rev"),
    // `unwrap` calls it too, once one of these words has put the value in a `Result`.
    closed("Debug", "fmt", ":? debug_list debug_map debug_set debug_struct debug_tuple expect_err unwrap_err \
        Err Error Result Termination into_inner map_err ok_or ok_or_else set try_from try_into try_unwrap"),
    closed("Default", "default", "BuildHasherDefault Extend HashMap HashSet get_or_insert_default map_or_default \
        or_default partition take unwrap_or_default unzip"),
    closed("FromStr", "from_str", "parse"),
    closed(
        "Hash",
        "hash hash_slice",
        "hash_one HashMap HashSet hash_map hash_set Entry OccupiedEntry VacantEntry",
    ),
    closed("Product", "product", ""),
    closed("Sum", "sum", ""),

    open("Deref", "deref"),
    open("DerefMut", "deref_mut"),
    open("Display", "fmt"),
    open("FromIterator", "from_iter"),
    open("Index", "index"),
    open("IndexMut", "index_mut"),
    open("RangeBounds", "start_bound end_bound contains is_empty"),
    open("TryFrom", "try_from"),
    open("TryInto", "try_into"),
];

pub fn may_be_trait(name: &str) -> bool {
    let is_camel_case = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    is_camel_case && !TYPES.split(' ').chain(NEEDLESS.split(' ')).any(|known| known == name)
}

/// The trait's members, separated by spaces.
pub fn members(name: &str) -> Option<&'static str> {
    TRAITS.iter().find(|it| it.name == name).map(|it| it.members)
}

/// Every word and sign by which code can come to need an impl of the trait.
pub fn callers(name: &str) -> Option<impl Iterator<Item = &'static str>> {
    let known = TRAITS.iter().find(|it| it.name == name)?;
    // `x.fmt(f)` needs the trait in scope or in a bound, and then `Binary` is a word too.
    let members = known.members.split(' ').filter(|&member| member != "fmt");
    Some(known.callers?.split_whitespace().chain(members).chain([known.name]))
}

/// An operator that calls a trait, as `callers` gives it.
pub fn sign(operator: &str) -> Option<&'static str> {
    TRAITS.iter().filter_map(|it| it.callers).find(|sign| *sign == operator)
}
