//! `lootc check`.

use crate::pipeline::Goal;

use crate::cli::console::Console;
use crate::cli::rules::RulesArgs;
use crate::cli::watch::WatchArgs;
use crate::failure::Fallible;
use crate::text::words::count;

/// Find every mistake in the rules, and test their assertions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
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

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    args.watch.run(&args.rules, console, |console| check(&args.rules, console))
}

fn check(rules: &RulesArgs, console: &mut Console) -> Fallible {
    let model = rules.analyse(Goal::Everything, console)?.model;
    console.status(format_args!(
        "checked {}, {} and {}",
        count(model.public_tables().count(), "table"),
        count(model.items.len(), "item"),
        count(model.assertions.len(), "assertion"),
    ));
    Ok(())
}
