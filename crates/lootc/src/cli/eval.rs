//! `lootc eval`.

use std::io::Write;

use crate::cli::console::Console;
use crate::cli::rules::RulesArgs;
use crate::failure::Fallible;
use crate::query::EvalQuestion;

/// Work out a formula or any expression: its value, or the chance of each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// As it would be written in the rules
    #[arg(value_name = "EXPRESSION", allow_hyphen_values = true)]
    expression: String,
    /// Inputs and state. One that is not given takes its default, and one with no default is shown case by case
    #[arg(value_name = "NAME=VALUE")]
    values: Vec<String>,
    /// Show it across an input or a state variable, joining equal cases
    #[arg(long, value_name = "INPUT", value_delimiter = ',')]
    sweep: Vec<String>,
    /// Print JSON, with exact fractions
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  lootc eval loot 'ore_bonus(1)' fortune=3
  lootc eval loot 'keys[level].colour'
  lootc eval loot effective_luck --sweep magic_find
  lootc eval loot '(1..6) + (1..6)'";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let (expression, values, sweep) = (args.expression.clone(), args.values.clone(), args.sweep.clone());
    let found =
        args.rules.open_for(None, console)?.eval(&EvalQuestion { expression, values, sweep, long: args.json })?;
    if found.is_sampled() {
        console.status(
            "there are too many cases to list, so these are samples: give all inputs but one, and `--sweep` that",
        );
    }
    if args.json { console.json(&found) } else { Ok(write!(console, "{found}")?) }
}
