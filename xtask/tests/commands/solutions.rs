//! Compiles every solution's bundle with plain rustc, and checks it against the known answers.

mod naive;

use crate::input;
use crate::scratch::{names, real_root, run, Scratch};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::process::Command;

struct Answer {
    input: String,
    bytes: usize,
    sha256: String,
}

#[test_gates::slow]
#[test]
fn every_bundle_is_right_tight_and_careful_with_its_input() {
    let folders = names(&real_root().join("solutions"));
    let problems = folders.iter().filter_map(|name| name.strip_prefix("boj"));
    let problems: Vec<_> = problems.collect();
    let scratch = Scratch::with(&problems);
    let mut known = answers();
    for (problem, cases) in naive::cases() {
        let answer = |case: naive::Case| Answer {
            input: case.input,
            bytes: case.output.len(),
            sha256: sha256(&case.output),
        };
        known.insert(problem, cases.into_iter().map(answer).collect());
    }
    for problem in problems {
        println!("problem {problem}");
        // A solution with no known answers is the user's own, and may be unfinished.
        let Some(answers) = known.remove(problem) else {
            scratch.xtask(&format!("bundle boj{problem}")).succeeds();
            continue;
        };
        let program = scratch.build(problem);
        for answer in &answers {
            let output = run(&mut Command::new(&program), &answer.input).succeeds();
            let found = (output.stdout.len(), &sha256(&output.stdout));
            assert_eq!(found, (answer.bytes, &answer.sha256), "{:?}", answer.input);
        }
        assert_eq!(dead_code(&scratch, problem), [""; 0]);
        let largest = answers.iter().max_by_key(|answer| answer.bytes).unwrap();
        input::check(&program, &answers[1].input, &largest.input);
        input::check_refusals(&program, problem);
    }
    assert!(known.is_empty(), "no solution to {:?}", known.keys());
}

#[test_gates::slow]
#[test]
fn dead_code_is_found_in_a_bundle_that_is_not_shaken() {
    let scratch = Scratch::with(&["2447"]);
    scratch.xtask("bundle 2447 --no-shake").succeeds();
    let found = dead_code(&scratch, "2447").join("\n");
    for name in ["`TRIANGLE`", "`define`", "`paint`", "`write_spiral`"] {
        assert!(found.contains(name), "{found}");
    }
}

#[test_gates::slow]
#[test]
fn windows_of_1030_follow_the_rule_as_stated() {
    let scratch = Scratch::with(&["1030"]);
    let program = scratch.build("1030");
    let mut random = fastrand::Rng::with_seed(1030);
    for _ in 0..200 {
        let (s, n) = (random.u32(0..=10), random.u64(3..=8));
        let k = n - 2 * random.u64(1..=(n - 1) / 2);
        let [rows, columns] = [(); 2].map(|()| {
            let first = random.u64(..n.pow(s));
            first..=(first + random.u64(..50)).min(n.pow(s) - 1)
        });
        let middle = |at: u64, place| ((n - k) / 2..(n + k) / 2).contains(&(at / n.pow(place) % n));
        let mut expected = String::new();
        for row in rows.clone() {
            for column in columns.clone() {
                let filled = (0..s).any(|place| middle(row, place) && middle(column, place));
                expected.push(if filled { '1' } else { '0' });
            }
            expected.push('\n');
        }
        let ((r1, r2), (c1, c2)) = (rows.into_inner(), columns.into_inner());
        let input = format!("{s} {n} {k} {r1} {r2} {c1} {c2}\n");
        let output = run(&mut Command::new(&program), &input).succeeds();
        assert_eq!(output.stdout, expected, "{input}");
    }
    for (input, cause) in [
        ("2 3 1 0 9 0 8", "R2 from 0 to 8, found 9"),
        ("2 3 1 0 8 9 9", "C1 from 0 to 8, found 9"),
        ("2 3 1 5 4 0 8", "R2 from 5 to 8, found 4"),
        ("2 4 1 0 0 0 0", "N - K even"),
        ("2 3 1 0 8 0", "found nothing"),
        ("20 1000 2 0 0 0 0", "too large"),
    ] {
        let output = run(&mut Command::new(&program), input).fails().says(cause);
        assert_eq!(output.stdout, "");
    }
}

/// Reads the rows of `expected.tsv`, grouped by problem.
fn answers() -> BTreeMap<&'static str, Vec<Answer>> {
    let mut answers = BTreeMap::<_, Vec<_>>::new();
    for row in include_str!("../fixtures/expected.tsv").lines().skip(1) {
        let fields: Vec<_> = row.split('\t').collect();
        answers.entry(fields[0]).or_default().push(Answer {
            input: fields[1].replace("\\n", "\n"),
            bytes: fields[2].parse().unwrap(),
            sha256: fields[3].into(),
        });
    }
    answers
}

fn sha256(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

/// Returns what rustc finds unused in a saved bundle. Fields and variants are not counted, since
/// they stay with their type.
fn dead_code(scratch: &Scratch, problem: &str) -> Vec<String> {
    let mut rustc = scratch.rustc(problem);
    rustc.args(["--force-warn=dead_code", "--emit=metadata", "--error-format=json"]);
    let stderr = run(&mut rustc, "").succeeds().stderr;
    let parse = |line| serde_json::from_str::<serde_json::Value>(line).unwrap();
    let lints = stderr.lines().map(parse);
    let lints = lints.filter(|lint| lint["code"]["code"] == "dead_code");
    let messages = lints.map(|lint| lint["rendered"].as_str().unwrap().to_string());
    let is_part = |message: &str| {
        let subject = message.lines().next().unwrap().split('`').next().unwrap();
        subject.contains("field") || subject.contains("variant")
    };
    messages.filter(|message| !is_part(message)).collect()
}
