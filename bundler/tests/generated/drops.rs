//! Writes functions whose output shows when each value is dropped, across editions and features.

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
";

pub struct Program {
    /// In the format of the cases.
    pub text: String,
    /// Edition 2024 cannot spell every order that 2021 has.
    pub may_be_refused: bool,
}

pub fn generate(seed: u64) -> Program {
    let mut rng = Rng::with_seed(seed);
    let editions = [[2021, 2024, 2021], [2024, 2024, 2021], [2021, 2021, 2021], [2024, 2021, 2024]];
    let [app, kit, judge] = editions[rng.usize(0..editions.len())];
    let features = if rng.bool() { "\"loud\"" } else { "" };
    let mut writer = Writer { rng, count: 0, has_chains: kit == 2024 };
    let library = writer.functions();
    writer.has_chains = false;
    let text = format!(
        "judge: {judge}\nargs: {}\n\
         -- app/Cargo.toml --\n[package]\nname = \"app\"\nedition = \"{app}\"\n\
         [features]\nloud = []\n\
         [dependencies]\nkit = {{ path = \"../kit\", features = [{features}] }}\n\
         -- app/src/main.rs --\n{}fn main() {{ run(); kit::run(); }}\n\
         -- kit/Cargo.toml --\n[package]\nname = \"kit\"\nedition = \"{kit}\"\n[features]\nloud = []\n\
         -- kit/src/lib.rs --\n{library}",
        if app > judge { "--judge boj" } else { "" },
        writer.functions(),
    );
    Program { text, may_be_refused: kit < judge }
}

struct Writer {
    rng: Rng,
    /// Each value has its own number.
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
        match self.rng.u32(0..8) {
            0 | 1 => format!("let _v{} = {loud}; ", self.count),
            2 => format!("{{ let _held = {loud}; total += {value} }} "),
            3 => format!("{{ let _held = {loud}; if let Some(n) = {}.odd() {{ tell(n); }}; }} ", self.loud()),
            4 => format!("#[cfg(feature = \"loud\")] tell({value}); "),
            5 => format!("for _ in 0..2 {{ if {} {{ continue }} else {{ total += {value} }} }} ", self.condition()),
            6 => format!("match {loud}.odd() {{ Some(n) => total += n + {}.get(), None => {{ total = {value} }} }} ", self.loud()),
            _ => format!("tell({value}); "),
        }
    }

    fn condition(&mut self) -> String {
        let first = format!("let Some(n) = {}.odd()", self.loud());
        match self.has_chains && self.rng.bool() {
            true => format!("{first} && {}.get() + n > 20", self.loud()),
            false => first,
        }
    }

    fn value(&mut self, depth: u32) -> String {
        let loud = self.loud();
        let Some(depth) = depth.checked_sub(1) else { return format!("{loud}.get()") };
        match self.rng.u32(0..9) {
            0 | 1 => {
                format!("if {} {} else {}", self.condition(), self.block(depth), self.block(depth))
            }
            2 => format!("tell({})", self.block(depth)),
            3 => format!("{loud}.get() + ({})", self.value(depth)),
            4 => format!("or_zero!({loud}.odd())"),
            5 => format!("(|| {})()", self.block(depth)),
            6 => format!("[1, #[cfg(feature = \"loud\")] {loud}.get()].len() as u32"),
            7 => format!("vec![{}].len() as u32", self.block(depth)),
            _ => format!("{loud}.get()"),
        }
    }
}
