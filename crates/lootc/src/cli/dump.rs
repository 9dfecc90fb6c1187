//! `lootc dump`.

use std::io::Write;

use crate::cli::compiled;
use crate::cli::console::Console;
use crate::cli::rules::RulesArgs;
use crate::failure::Fallible;
use crate::query::contents;

/// Show what a compiled table holds: its inputs, items, tables and code
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args(compiled::accept_tables))]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  lootc dump loot.lootb
  lootc dump loot --json";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let rules = compiled::load(&args.rules, None, |_| {}, console)?.rules;
    if args.json { console.json(&contents::json(&rules)) } else { Ok(write!(console, "{}", contents::text(&rules))?) }
}
