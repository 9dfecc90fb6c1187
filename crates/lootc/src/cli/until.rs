//! `lootc until`.

use std::io::Write;

use clap::value_parser;

use crate::cli::console::Console;
use crate::cli::progress;
use crate::cli::rules::RulesArgs;
use crate::cli::watch::WatchArgs;
use crate::failure::Fallible;
use crate::query::UntilQuestion;

/// Show how many rolls a goal takes: on average, for the unlucky, and at worst
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// The table that is rolled again and again
    #[arg(value_name = "TABLE")]
    table: String,
    /// Terms joined by commas, in quotes: 'steel x 30, key' or 'each #set'
    #[arg(value_name = "GOAL")]
    goal: String,
    /// Inputs, and the state to start from; one that is not given takes its default
    #[arg(value_name = "NAME=VALUE")]
    values: Vec<String>,
    /// The shares of players to give the rolls for [default: 50,90,99]
    #[arg(long, value_name = "PERCENT", value_delimiter = ',')]
    shares: Vec<String>,
    /// Count what containers hold, in their place
    #[arg(long)]
    open: bool,
    /// Give no estimates, however loose the bounds
    #[arg(long)]
    exact: bool,
    /// Estimate from this many seeded players, even what is known exactly
    #[arg(long, value_name = "N", conflicts_with = "exact", value_parser = value_parser!(u64).range(2..=10_000_000))]
    players: Option<u64>,
    /// Print JSON, with exact fractions
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    watch: WatchArgs,
}

const EXAMPLES: &str = "\
Examples:
  lootc until loot wolf key
  lootc until loot wolf 'steel x 30, key'
  lootc until loot boss 'each #set' level=50 --shares 50,95
  lootc until loot bear gem --open";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let asked = UntilQuestion {
        values: args.values.clone(),
        shares: args.shares.clone(),
        open: args.open,
        exact: args.exact,
        players: args.players,
        ..UntilQuestion::new(&args.table, &args.goal)
    };
    args.watch.run(&args.rules, console, |console| {
        let until =
            progress::showing(args.rules.open_for(Some(&args.table), console)?, console, |rules| rules.until(&asked))?;
        if args.json { console.json(&until) } else { Ok(write!(console, "{until}")?) }
    })
}
