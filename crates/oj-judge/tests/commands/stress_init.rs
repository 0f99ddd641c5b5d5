//! Tests `stress --init`.

use crate::project::{printing, Project, MANIFEST};
use crate::support::run;

#[test_gates::slow]
#[test]
fn the_helpers_work_and_cargo_still_runs_each_solution() {
    let project = Project::new();
    project.write("Cargo.toml", "[workspace]\nresolver = '2'\nmembers = ['solutions/*']");
    for (name, edition) in [("one", "2015"), ("two", "2024")] {
        let manifest = MANIFEST.replace("mine", name).replace("2021", edition);
        project.write(&format!("solutions/{name}/Cargo.toml"), manifest);
        project.write(&format!("solutions/{name}/src/main.rs"), printing("1"));
        project.run(&format!("stress {name} --init")).succeeds().says("created");
    }
    let cargo = |arguments| run(&mut project.command_for("cargo", arguments), "").succeeds();
    cargo("build --workspace --examples").never_says("warning");
    assert_eq!(cargo("run -p one").stdout, "1\n");
    let input = |seed| cargo(seed).stdout;
    let [first, second] = ["run --example one_gen 1", "run --example one_gen 2"];
    assert!(input(first) == input(first) && input(first) != input(second));

    // The unedited brute force must fail, or its output would be saved as the right answer.
    project.run("stress one").fails().says("write the brute force in");
    assert_eq!(project.list("solutions/one/samples"), ["problem.toml"]);
    project.write("solutions/one/examples/one_brute.rs", printing("1"));
    project.run("stress one --runs 5").succeeds().says("passed 5 runs").never_says("warning");
}

#[test]
fn nothing_of_the_users_is_replaced() {
    let project = Project::solving("");
    project.write("Cargo.toml", format!("{MANIFEST}autoexamples = false\n"));
    project.set("# mine\r\nreference = 'python3 slow.py'\r\n");
    project.write("src/bin/a-gen.rs", "another program");
    project.write("examples/a_2_gen.rs", "my generator");
    for _ in ["first", "again"] {
        project.run("stress a --init").succeeds().never_says("created");
        assert_eq!(project.list("examples"), ["a_2_gen.rs"]);
        assert_eq!(project.read("examples/a_2_gen.rs"), "my generator");
        assert_eq!(
            project.read("samples/a/problem.toml"),
            "# mine\r\nreference = 'python3 slow.py'\r\ngenerator = \"examples/a_2_gen.rs\"\r\n"
        );
        assert_eq!(project.read("Cargo.toml").matches("[[example]]").count(), 1);
    }
}

#[test]
fn the_tests_of_another_tool_are_still_found() {
    let project = Project::solving(&printing("1"));
    project.write("test/sample-1.in", "");
    project.run("stress a --init").succeeds();
    project.run("test a --sample none").fails().says("it has sample-1");
}
