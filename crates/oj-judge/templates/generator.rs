//! Prints one input for the seed that `stress` gives it. Small inputs make failures easy to read.

fn main() {
    let seed = std::env::args().nth(1).and_then(|word| word.parse().ok());
    let mut random = Random(seed.unwrap_or(1));

    // Replace this, which prints a count and so many numbers.
    let count = random.between(1, 8);
    let numbers: Vec<_> = (0..count).map(|_| random.between(1, 20).to_string()).collect();
    println!("{}", count);
    println!("{}", numbers.join(" "));
}

/// SplitMix64, which gives the same numbers for the same seed on every machine.
struct Random(u64);

#[allow(dead_code)]
impl Random {
    fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// A number from `low` to `high`, with both ends.
    fn between(&mut self, low: i64, high: i64) -> i64 {
        assert!(low <= high, "there is no number from {} to {}", low, high);
        let choices = i128::from(high) - i128::from(low) + 1;
        (i128::from(low) + i128::from(self.bits()) % choices) as i64
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.between(0, items.len() as i64 - 1) as usize]
    }

    fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.between(0, last as i64) as usize);
        }
    }
}
