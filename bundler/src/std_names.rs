//! What is known about std's names, so that an import of one can go when nothing needs it.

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

const MEMBERS: &[(&str, &[&str])] = &[
    ("Add", &["add"]),
    ("AddAssign", &["add_assign"]),
    ("BitAnd", &["bitand"]),
    ("BitAndAssign", &["bitand_assign"]),
    ("BitOr", &["bitor"]),
    ("BitOrAssign", &["bitor_assign"]),
    ("BitXor", &["bitxor"]),
    ("BitXorAssign", &["bitxor_assign"]),
    ("Debug", &["fmt"]),
    ("Deref", &["deref"]),
    ("DerefMut", &["deref_mut"]),
    ("Display", &["fmt"]),
    ("Div", &["div"]),
    ("DivAssign", &["div_assign"]),
    ("FromIterator", &["from_iter"]),
    ("FromStr", &["from_str"]),
    ("Hash", &["hash", "hash_slice"]),
    ("Index", &["index"]),
    ("IndexMut", &["index_mut"]),
    ("Mul", &["mul"]),
    ("MulAssign", &["mul_assign"]),
    ("Neg", &["neg"]),
    ("Not", &["not"]),
    ("Product", &["product"]),
    ("Rem", &["rem"]),
    ("RemAssign", &["rem_assign"]),
    ("Shl", &["shl"]),
    ("ShlAssign", &["shl_assign"]),
    ("Shr", &["shr"]),
    ("ShrAssign", &["shr_assign"]),
    ("Sub", &["sub"]),
    ("SubAssign", &["sub_assign"]),
    ("Sum", &["sum"]),
    ("TryFrom", &["try_from"]),
    ("TryInto", &["try_into"]),
];

pub fn may_be_trait(name: &str) -> bool {
    let is_camel_case = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    is_camel_case && !TYPES.split(' ').chain(NEEDLESS.split(' ')).any(|known| known == name)
}

pub fn members(name: &str) -> Option<&'static [&'static str]> {
    MEMBERS.iter().find(|(known, _)| *known == name).map(|(_, members)| *members)
}
