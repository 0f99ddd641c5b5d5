//! Tests `completions`.

use crate::project::Project;

#[test]
fn every_shell_gets_the_commands_that_a_user_types() {
    let project = Project::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = project.run(&format!("completions {shell}")).succeeds();
        script.says("oj-judge").says("contest").says("minify").never_says("supervise");
    }
}

#[test]
#[cfg(unix)]
fn bash_completes_under_cargo_and_leaves_cargo_its_own_words() {
    let project = Project::new();
    project.write("script", project.run("completions bash").stdout);
    let complete = |line: &str| {
        let lines = format!(
            "_cargo() {{ COMPREPLY=(cargos); }}; source ./script
            COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _oj_judge_under_cargo cargo ${{COMP_WORDS[COMP_CWORD]}} ${{COMP_WORDS[COMP_CWORD - 1]}}
            echo ${{COMPREPLY[@]}}"
        );
        crate::support::run(&mut project.command_for("bash", "-s"), lines).succeeds().stdout
    };
    assert_eq!(complete("cargo oj-judge su"), "submit\n");
    assert_eq!(complete("cargo oj-judge test a --wat"), "--watch\n");
    assert_eq!(complete("cargo bui"), "cargos\n");
}
