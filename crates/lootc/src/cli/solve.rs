//! `lootc solve`.

use std::io::Write;

use crate::cli::console::Console;
use crate::cli::progress;
use crate::cli::rules::RulesArgs;
use crate::failure::{Failure, Fallible};
use crate::query::SolveQuestion;

/// Find the values of a formula for which an assertion holds
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// A formula that is one number
    #[arg(value_name = "FORMULA")]
    formula: String,
    /// The name of an assertion
    #[arg(value_name = "ASSERTION")]
    assertion: String,
    /// The values to search
    #[arg(long = "in", value_name = "LEAST..MOST", allow_hyphen_values = true)]
    range: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  lootc solve loot set_rate --in 0%..100% \"Most have it in 50\"
  lootc solve loot pity --in 10..200 \"Nobody waits a month\"

It changes no file. The exit status is 1 if no value was found.";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let asked = SolveQuestion::new(&args.formula, &args.range, &args.assertion);
    let solution = progress::showing(args.rules.open(console)?, console, |rules| rules.solve(&asked))?;
    let printed =
        if args.json { console.json(&solution) } else { write!(console, "{solution}").map_err(Failure::from) };
    if solution.value().is_some() { printed } else { Err(Failure::reported()) }
}
