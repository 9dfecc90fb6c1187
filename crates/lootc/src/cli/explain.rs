//! `lootc explain`.

use std::io::Write;

use crate::cli::console::Console;
use crate::cli::rules::{self, RulesArgs};
use crate::failure::Fallible;
use crate::pipeline::Goal;
use crate::query::Rules;
use crate::query::receipt::Receipt;
use crate::query::roll::Rolls;

/// Tell the story of a roll that the game made, from its receipt
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// As the game logged it. Any text around it is ignored
    receipt: String,
    /// Print it as JSON
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  lootc explain loot loot1-…
  lootc explain loot --patch halloween.loot \"$(grep 'kill 1803' server.log)\"";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let (receipt, set) = (Receipt::read(&args.receipt)?, args.rules.find(console)?);
    let (loaded, question) = receipt.replay(Rules::of(rules::analyse(&set, Goal::Proofs, console)?, &set.config))?;
    let mut rolls = Rolls::new(&loaded, &question)?.with_generator(receipt.generator);
    if !question.values.is_empty() || !question.off.is_empty() {
        let off = question.off.iter().map(|item| format!("--off {item}"));
        console
            .status(format_args!("given {}", question.values.iter().cloned().chain(off).collect::<Vec<_>>().join(" ")));
    }
    let rolled = rolls.roll()?;
    if args.json { console.json(&rolled.json(None)) } else { Ok(writeln!(console, "{rolled}")?) }
}
