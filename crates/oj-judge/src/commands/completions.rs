//! The `completions` command: prints a shell script that completes this tool's arguments.

use crate::terminal::say_exactly;
use anyhow::Result;
use clap::Subcommand;
use clap_complete::Shell;

/// Bash allows one completion function for `cargo`, so this function passes every other subcommand
/// on to Cargo's own.
const UNDER_CARGO_IN_BASH: &str = r#"
_oj_judge_under_cargo() {
    if [[ ${COMP_WORDS[1]} == oj-judge && $COMP_CWORD -gt 1 ]]; then
        COMP_WORDS=(oj_judge "${COMP_WORDS[@]:2}")
        COMP_CWORD=$((COMP_CWORD - 1))
        _oj_judge oj_judge "$2" "$3"
    elif declare -F _cargo >/dev/null; then
        _cargo "$@"
    fi
}
declare -F _cargo >/dev/null || _completion_loader cargo 2>/dev/null
complete -F _oj_judge_under_cargo -o bashdefault -o default cargo
"#;

#[derive(clap::Args)]
pub struct Args {
    /// The shell to print a script for
    shell: Shell,
}

pub fn run(&Args { shell }: &Args) -> Result<()> {
    let script = match shell {
        // clap_complete's Bash script finds no subcommands if the program's name has a hyphen.
        Shell::Bash => script(shell, tool("oj_judge"))? + UNDER_CARGO_IN_BASH,
        // Cargo's own Zsh script calls the function that is named after the program.
        Shell::Zsh => script(shell, tool("cargo-oj-judge"))?,
        _ => script(shell, clap::Command::new("cargo").subcommand(tool("oj-judge")))?,
    };
    say_exactly(&script);
    Ok(())
}

fn tool(name: &'static str) -> clap::Command {
    let all = super::Command::augment_subcommands(clap::Command::new(name));
    let shown = all.get_subcommands().filter(|it| !it.is_hide_set()).cloned();
    clap::Command::new(name).subcommands(shown)
}

fn script(shell: Shell, mut command: clap::Command) -> Result<String> {
    let (name, mut text) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(shell, &mut command, name, &mut text);
    Ok(String::from_utf8(text)?)
}
