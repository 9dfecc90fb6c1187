//! The `lootc` command. Each subcommand is a module with its `Args` and its `run`.

mod audit;
mod build;
mod check;
pub mod compiled;
mod completions;
pub mod console;
mod diff;
mod dump;
mod eval;
mod explain;
mod fmt;
mod import;
mod init;
mod lsp;
mod messages;
mod odds;
mod progress;
mod report;
mod roll;
pub mod rules;
mod solve;
mod sources;
mod until;
mod usage;
mod watch;

use std::process::ExitCode;

use crate::stack::with_deep_stack;
use clap::{Parser, Subcommand};

use crate::cli::console::Console;
use crate::cli::messages::MessageFormat;
use crate::failure::Fallible;

/// Compiles loot rules to compact tables, and proves their odds
#[derive(Parser)]
#[command(name = "lootc", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// How errors and warnings are written to stderr
    #[arg(long, global = true, value_enum, default_value_t, value_name = "FORMAT", display_order = 100)]
    message_format: MessageFormat,
}

const EXAMPLES: &str = "\
Examples:
  lootc init loot                      start a rule set in the folder `loot`
  lootc check loot                     find mistakes, and test the assertions
  lootc odds loot wolf                 what the table `wolf` drops, and how often
  lootc roll loot wolf -n 5            roll it five times
  lootc build loot -o loot.lootb       compile the table that the game loads

`lootc COMMAND --help` has more examples.
Exit status: 0 fine, 1 the rules or a check failed, 2 wrong usage or a file could not be read or written.";

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Check(check::Args),
    Build(build::Args),
    Odds(odds::Args),
    Until(until::Args),
    Solve(solve::Args),
    Sources(sources::Args),
    Eval(eval::Args),
    Diff(diff::Args),
    Roll(roll::Args),
    Explain(explain::Args),
    Audit(audit::Args),
    Dump(dump::Args),
    Report(report::Args),
    Fmt(fmt::Args),
    Import(import::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
}

fn run(command: &Command, console: &mut Console) -> Fallible {
    match command {
        Command::Init(args) => init::run(args, console),
        Command::Check(args) => check::run(args, console),
        Command::Build(args) => build::run(args, console),
        Command::Odds(args) => odds::run(args, console),
        Command::Until(args) => until::run(args, console),
        Command::Solve(args) => solve::run(args, console),
        Command::Sources(args) => sources::run(args, console),
        Command::Eval(args) => eval::run(args, console),
        Command::Diff(args) => diff::run(args, console),
        Command::Roll(args) => roll::run(args, console),
        Command::Explain(args) => explain::run(args, console),
        Command::Audit(args) => audit::run(args, console),
        Command::Dump(args) => dump::run(args, console),
        Command::Report(args) => report::run(args, console),
        Command::Fmt(args) => fmt::run(args, console),
        Command::Import(args) => import::run(args, console),
        Command::Lsp(args) => lsp::run(args, console),
        Command::Completions(args) => completions::run(args, console),
    }
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| usage::with_better_tip(error).exit());
    let mut console = Console::new(cli.message_format);
    let outcome = with_deep_stack(|| run(&cli.command, &mut console));
    ExitCode::from(console.finish(outcome))
}
