//! `lootc sources`.

use std::io::Write;

use crate::cli::console::Console;
use crate::cli::rules::RulesArgs;
use crate::failure::Fallible;
use crate::query::SourcesQuestion;

/// List every table that can give an item, best odds first
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// An item, or a #tag for any item that has it
    #[arg(value_name = "ITEM")]
    item: String,
    /// Only with these inputs and state; the others take every value that they can
    #[arg(value_name = "NAME=VALUE")]
    values: Vec<String>,
    /// Only the drops that meet a condition, such as 'item.fortune == 3'
    #[arg(long = "where", value_name = "CONDITION")]
    filter: Option<String>,
    /// Show every case of each table, and not just its best few
    #[arg(long)]
    all: bool,
    /// Print JSON, with exact fractions
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  lootc sources loot steel
  lootc sources loot legendary_scale source=world
  lootc sources loot '#tool' --where 'item.fortune == 2'";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let (item, values, filter) = (args.item.clone(), args.values.clone(), args.filter.clone());
    let sources = args.rules.open(console)?.sources(&SourcesQuestion { item, values, filter, all: args.all })?;
    if args.json { console.json(&sources) } else { Ok(write!(console, "{sources}")?) }
}
