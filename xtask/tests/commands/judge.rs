//! Tests `cargo xtask test` and `listen` on this workspace's own solutions.

use crate::scratch::{names, real_root, Scratch};
use crate::support::{assert_reply, problem_with, Listener};
use serde_json::json;

const DIR: &str = "solutions/boj2448";

#[test_gates::slow]
#[test]
fn the_solutions_pass_their_samples() {
    let solutions = names(&real_root().join("solutions"));
    let scratch = Scratch::with(&[]);
    for solution in &solutions {
        scratch.copy(&format!("solutions/{solution}"));
    }
    let output = scratch.xtask("test --all").succeeds();
    assert_eq!(output.stdout.matches(" passed ").count(), solutions.len(), "{}", output.stdout);
}

#[test]
fn a_solution_of_ours_is_judged_by_boj_within_its_own_limits() {
    let output = Scratch::with(&["30678"]).xtask("test 30678").succeeds();
    output.says("boj30678: 3 samples, 1 s, 512 MB").says("맞았습니다");
}

#[test_gates::slow]
#[test]
fn a_padded_picture_passes_on_the_trimmed_sample_that_the_extension_sends() {
    let scratch = Scratch::with(&["2448"]);
    let exact = scratch.read(&format!("{DIR}/samples/2.out"));
    let trimmed: String = exact.lines().map(|line| line.trim_end().to_owned() + "\n").collect();
    std::fs::remove_file(scratch.path(&format!("{DIR}/samples/2.out"))).unwrap();
    let mut problem = problem_with("tests", json!([{"input": "24\n", "output": trimmed}]));
    problem["url"] = "https://www.acmicpc.net/problem/2448".into();
    let listener = Listener::start(scratch.command("listen --port 0"));
    assert_reply(&listener.post(problem), 200, "1 new sample");
    scratch.xtask("test 2448").succeeds().gives("boj-1", "AC").says("trailing spaces");

    scratch.write(&format!("{DIR}/samples/2.out"), trimmed);
    scratch.xtask("test 2448").fails().gives("boj-1", "AC").gives("2", "PE");
}

/// The files are in storage format 1, exactly as the first release wrote them.
#[test]
fn a_workspace_of_the_first_release_still_opens() {
    let scratch = Scratch::with(&[]);
    let root = "[workspace]\nresolver = \"2\"\nmembers = [\"solutions/boj*\"]\n\n\
                [workspace.metadata.oj-bundle.judges.boj]\nrustc = \"1.73\"\n\
                flags = [\"--cfg\", \"mine\"]\n";
    scratch.write("Cargo.toml", root);
    let manifest = "[package]\nname = \"boj7\"\nedition = \"2021\"\n\n[package.metadata.boj]\n\
                    time-limit-seconds = 1.5\nmemory-limit-mb = 128\n# tolerance = 1e-6\n";
    scratch.write("solutions/boj7/Cargo.toml", manifest);
    scratch.write("solutions/boj7/src/main.rs", r#"fn main() { println!("{}", cfg!(mine)); }"#);
    for (name, answer) in [("boj-1", "true\n"), ("mine", " true\n")] {
        scratch.write(&format!("solutions/boj7/samples/{name}.in"), "");
        scratch.write(&format!("solutions/boj7/samples/{name}.out"), answer);
    }
    let output = scratch.xtask("test 7").fails().says("boj7: 2 samples, 1.5 s, 128 MB");
    output.gives("boj-1", "AC").gives("mine", "PE");
    assert_eq!(scratch.list("target/bundle/boj7"), ["main.rs"]);
    assert_eq!(scratch.read("solutions/boj7/Cargo.toml"), manifest);
}

#[test_gates::slow]
#[test]
fn settings_in_the_manifest_still_open_beside_a_second_binary() {
    let scratch = Scratch::with(&[]);
    scratch.replace("Cargo.toml", "solutions/*", "solutions/boj*");
    let manifest = "solutions/boj7/Cargo.toml";
    scratch.write(
        manifest,
        "[package]\nname = \"boj7\"\nedition.workspace = true\nlicense.workspace = true\n\n\
         [package.metadata.boj]\ntime-limit-seconds = 0.5\nmemory-limit-mb = 512\n\
         title = \"Z\"\ntolerance = 1e-6\n\n[dependencies]\nfractal-core.workspace = true\n",
    );
    scratch.write("solutions/boj7/src/main.rs", "fn main() { println!(\"0.3333333\"); }");
    scratch.write("solutions/boj7/src/bin/brute.rs", "fn main() { not finished }");
    scratch.write("solutions/boj7/samples/1.in", "");
    scratch.write("solutions/boj7/samples/1.out", "0.333333333333\n");
    scratch.xtask("test --all").succeeds().says("boj7: 1 sample, 0.5 s, 512 MB").says("맞았습니다");

    scratch.replace(manifest, "1e-6", "6");
    scratch.write("solutions/boj7/samples/problem.toml", "time-limit-seconds = 3");
    scratch.xtask("test 7").fails().says("not judged").says("a tolerance of 6 accepts");
    scratch.xtask("bundle 7").succeeds();
    scratch.replace(manifest, "tolerance = 6", "tolerance = 1e-6");
    scratch.xtask("test 7").succeeds().says("3 s, 512 MB");
    scratch.replace(manifest, "tolerance", "tolerence");
    scratch.xtask("test 7").fails().says("unknown field `tolerence`");
}
