//! `lootc completions`.

use std::io::Write;

use clap::CommandFactory;

use crate::cli::console::Console;
use crate::failure::Fallible;

/// Print a script that lets a shell complete lootc's commands and flags
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

const EXAMPLES: &str = "\
Examples:
  lootc completions bash > ~/.local/share/bash-completion/completions/lootc
  lootc completions zsh > ~/.zfunc/_lootc
  lootc completions fish > ~/.config/fish/completions/lootc.fish
  lootc completions powershell >> $PROFILE";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    // The generator panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::cli::Cli::command(), "lootc", &mut script);
    Ok(console.write_all(&script)?)
}
