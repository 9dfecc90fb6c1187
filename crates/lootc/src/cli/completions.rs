//! `lootc completions`.

use std::io::Write;

use clap::CommandFactory;

use crate::console::Console;
use crate::failure::Outcome;

/// Print a script that lets a shell complete lootc's commands and flags
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The shell to write it for
    shell: clap_complete::Shell,
}

const EXAMPLES: &str = "\
Examples:
  lootc completions bash > ~/.local/share/bash-completion/completions/lootc
  lootc completions zsh > ~/.zfunc/_lootc
  lootc completions fish > ~/.config/fish/completions/lootc.fish
  lootc completions powershell >> $PROFILE";

pub fn run(args: &Args, console: &mut Console) -> Outcome {
    // The generator panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "lootc", &mut script);
    Ok(console.write_all(&script)?)
}
