//! `lootc check`.

use lootc::pipeline::Goal;

use crate::console::Console;
use crate::failure::Outcome;
use crate::rules::RulesArgs;
use crate::watch::WatchArgs;
use crate::words::count;

/// Find every mistake in the rules, and test their assertions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    #[command(flatten)]
    watch: WatchArgs,
}

const EXAMPLES: &str = "\
Examples:
  lootc check loot
  lootc check loot --watch
  lootc check loot --patch halloween.loot
  lootc check loot --deny-warnings --message-format github";

pub fn run(args: &Args, console: &mut Console) -> Outcome {
    args.watch.run(&args.rules, console, |console| check(&args.rules, console))
}

fn check(rules: &RulesArgs, console: &mut Console) -> Outcome {
    let model = rules.analyse(Goal::Everything, console)?.model;
    console.status(format_args!(
        "checked {}, {} and {}",
        count(model.public_tables().count(), "table"),
        count(model.items.len(), "item"),
        count(model.assertions.len(), "assertion"),
    ));
    Ok(())
}
