//! Generates functions whose output shows when each value is dropped, across editions and features.
//! They also have syntax that BOJ's compiler lacks, and closures that never return.

use fastrand::Rng;

const PRELUDE: &str = "\
pub struct Loud(pub u32);
impl Drop for Loud { fn drop(&mut self) { print!(\"~{} \", self.0); } }
impl Loud {
    pub fn get(&self) -> u32 { print!(\"{} \", self.0); self.0 }
    pub fn odd(&self) -> Option<u32> { (self.get() % 2 == 1).then_some(self.0) }
}
pub fn tell(n: u32) -> u32 { print!(\"={n} \"); n }
macro_rules! or_zero { ($e:expr) => { if let Some(n) = $e { n } else { tell(0) } }; }
const LIMIT: u32 = 30;
static mut SUM: u32 = 0;
unsafe extern \"C\" { safe fn abs(n: i32) -> i32; }
";

pub struct Program {
    /// The program, in the format of a case file.
    pub text: String,
    /// Whether a refusal is acceptable. Edition 2024 cannot express every order of drops that 2021
    /// has.
    pub may_be_refused: bool,
}

pub fn generate(seed: u64) -> Program {
    let mut rng = Rng::with_seed(seed);
    let editions = [[2021, 2024, 2021], [2024, 2024, 2021], [2021, 2021, 2021], [2024, 2021, 2024]];
    let [app, kit, judge] = editions[rng.usize(0..editions.len())];
    let features = if rng.bool() { "\"loud\"" } else { "" };
    let is_for_boj = app > judge || judge == 2021 && rng.bool();
    let mut writer = Writer { rng, count: 0, has_chains: kit == 2024 };
    let library = writer.functions();
    writer.has_chains = app == 2024;
    let text = format!(
        "judge: {judge}\nargs: {}\n\
         -- app/Cargo.toml --\n[package]\nname = \"app\"\nedition = \"{app}\"\n\
         [features]\nloud = []\n\
         [dependencies]\nkit = {{ path = \"../kit\", features = [{features}] }}\n\
         -- app/src/main.rs --\n{}fn main() {{ run(); kit::run(); }}\n\
         -- kit/Cargo.toml --\n[package]\nname = \"kit\"\nedition = \"{kit}\"\n[features]\nloud = []\n\
         -- kit/src/lib.rs --\n{library}",
        if is_for_boj { "--judge boj" } else { "" },
        writer.functions(),
    );
    Program { text, may_be_refused: kit < judge }
}

struct Writer {
    rng: Rng,
    /// A counter that gives each value its own number.
    count: u32,
    has_chains: bool,
}

impl Writer {
    fn functions(&mut self) -> String {
        let (first, second) = (self.block(2), self.statement(2));
        format!("{PRELUDE}fn first() -> u32 {first}\npub fn run() {{ let mut total = first(); {second} tell(total); }}\n")
    }

    fn loud(&mut self) -> String {
        self.count += self.rng.u32(1..3);
        format!("Loud({})", self.count)
    }

    fn block(&mut self, depth: u32) -> String {
        let statements: String = (0..self.rng.usize(0..3)).map(|_| self.statement(depth)).collect();
        let total = if statements.contains("total") { "let mut total = 0u32; " } else { "" };
        format!("{{ {total}{statements}{} }}", self.value(depth))
    }

    fn statement(&mut self, depth: u32) -> String {
        let (loud, value) = (self.loud(), self.value(depth));
        match self.rng.u32(0..12) {
            0 | 1 => format!("let _v{} = {loud}; ", self.count),
            2 => format!("{{ let _held = {loud}; total += {value} }} "),
            3 => format!("{{ let _held = {loud}; if let Some(n) = {}.odd() {{ tell(n); }}; }} ", self.loud()),
            4 => format!("#[cfg(feature = \"loud\")] tell({value}); "),
            5 => format!("for _ in 0..2 {{ if {} {{ continue }} else {{ total += {value} }} }} ", self.condition()),
            6 => format!("match {loud}.odd() {{ Some(n) => total += n + {}.get(), None => {{ total = {value} }} }} ", self.loud()),
            7 => format!("while {} {{ tell({value}); break }} ", self.condition()),
            8 => format!("#[expect(unused_variables, reason = \"it is only held\")] let held = {loud}; "),
            9 | 10 => self.closure_that_never_returns(&value),
            _ => format!("tell({value}); "),
        }
    }

    fn closure_that_never_returns(&mut self, value: &str) -> String {
        let ends = ["std::process::exit(1)", "panic!(\"no\")", "loop {}", "unreachable!()"];
        let end = ends[self.rng.usize(0..ends.len())];
        match self.rng.u32(0..3) {
            0 => format!("{{ let stop = || {end}; if tell({value}) == u32::MAX {{ stop(); }} }} "),
            1 => format!("{{ let stop = |n: u32| {{ tell(n); {end} }}; if tell({value}) == u32::MAX {{ stop(1); }} }} "),
            _ => format!("tell(Some({value}).unwrap_or_else(|| {end})); "),
        }
    }

    fn condition(&mut self) -> String {
        let first = format!("let Some(n) = {}.odd()", self.loud());
        if !self.has_chains {
            return first;
        }
        match self.rng.u32(0..5) {
            0 => format!("{first} && {}.get() + n > 20", self.loud()),
            1 => format!("{first} && let Some(5..LIMIT) = {}.odd()", self.loud()),
            2 => format!("{}.get() > 4 && {first}", self.loud()),
            _ => first,
        }
    }

    fn newer_syntax(&mut self, value: &str) -> String {
        let end = self.rng.u32(2..40);
        match self.rng.u32(0..5) {
            0 => format!("match tell({value}) {{ 0..1 => 3, 1..{end} => 1u32, {end}.. => 2 }}"),
            1 => format!("u32::from(matches!(tell({value}), ..{end} | 20..LIMIT))"),
            2 => format!(
                "{{ let sum = &raw mut SUM; let n = {value}; unsafe {{ *sum += n; *sum }} }}"
            ),
            3 => format!("(abs(-(tell({value}) as i32)) as u32)"),
            _ => format!("(size_of::<Loud>() as u32 + tell({value}))"),
        }
    }

    fn value(&mut self, depth: u32) -> String {
        let loud = self.loud();
        let Some(depth) = depth.checked_sub(1) else { return format!("{loud}.get()") };
        match self.rng.u32(0..13) {
            0 | 1 => {
                format!("if {} {} else {}", self.condition(), self.block(depth), self.block(depth))
            }
            2 => format!("tell({})", self.block(depth)),
            3 => format!("{loud}.get() + ({})", self.value(depth)),
            4 => format!("or_zero!({loud}.odd())"),
            5 => format!("(|| {})()", self.block(depth)),
            6 => format!("[1, #[cfg(feature = \"loud\")] {loud}.get()].len() as u32"),
            7 => format!("vec![{}].len() as u32", self.block(depth)),
            8 | 9 => {
                let value = self.value(depth);
                self.newer_syntax(&value)
            }
            10 => format!(
                "if {} {} else if {} {{ 1 }} else {{ {loud}.get() }}",
                self.condition(),
                self.block(depth),
                self.condition()
            ),
            11 => format!(
                "(|| -> Result<u32, u32> {{ if {} {{ Err(n)?; }} Ok({}) }})().unwrap_or(7)",
                self.condition(),
                self.value(depth)
            ),
            _ => format!("{loud}.get()"),
        }
    }
}
