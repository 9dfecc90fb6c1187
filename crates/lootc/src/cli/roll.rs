//! `lootc roll`.

use std::io::Write;

use crate::Config;
use crate::cli::build::Aim;
use crate::cli::compiled;
use crate::cli::console::Console;
use crate::cli::rules::RulesArgs;
use crate::failure::{Failure, Fallible};
use crate::query::roll::{RollQuestion, Rolls};

/// Roll a table, exactly as the game would
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_args(compiled::accept_tables))]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// The table to roll
    table: String,
    /// Inputs, and the state to start from
    #[arg(value_name = "NAME=VALUE")]
    values: Vec<String>,
    /// The same seed gives the same drops [default: a fresh one, which is reported]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Repeat a roll that the game made with `Rng::for_keys(seed, keys)`, from the same rules and settings
    #[arg(long, value_name = "N,N", value_delimiter = ',', requires = "seed")]
    keys: Vec<u64>,
    /// How many times to roll; state is carried from each roll to the next
    #[arg(short = 'n', long, value_name = "K", default_value_t = 1)]
    rolls: u64,
    /// Switch an item off, as a running game can; may be repeated
    #[arg(long, value_name = "ITEM")]
    off: Vec<String>,
    /// Tell each roll as a story: its lines, chances, candidates and results
    #[arg(long)]
    explain: bool,
    /// Roll the rules as `build --optimise` compiles them, whatever loot.toml says: each aim rolls other dice
    #[arg(long, alias = "optimize", value_name = "AIM")]
    optimise: Option<Aim>,
    /// Print a line of JSON for each roll
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  lootc roll loot wolf
  lootc roll loot chief level=12 -n 10 --seed 7
  lootc roll loot chief level=12 --explain
  lootc roll loot wolf --seed 42 --optimise size --explain
  lootc roll loot wolf --off potion -n 1000 --json
  lootc roll loot.lootb wolf --seed 42 --keys 1803,7";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let adjust = |config: &mut Config| {
        (config.strip_names, config.strip_labels) = (false, false);
        config.optimise = args.optimise.map_or(config.optimise, Into::into);
    };
    let loaded = compiled::load(&args.rules, Some(&args.table), adjust, console)?;
    if args.optimise.is_some() && loaded.source.is_none() {
        return Err(Failure::usage("a compiled table rolls as it was built, so `--optimise` cannot change it")
            .help("leave the flag out"));
    }
    let seed = args.seed.unwrap_or_else(|| rand::random::<u32>().into());
    let (table, values, keys, off) = (args.table.clone(), args.values.clone(), args.keys.clone(), args.off.clone());
    let question = RollQuestion { table, values, seed, keys, off, explain: args.explain };
    let mut rolls = Rolls::new(&loaded, &question)?;
    if args.seed.is_none() {
        console.status(format_args!("rolling with --seed {seed}"));
    }
    for _ in 0..args.rolls {
        let rolled = rolls.roll()?;
        if args.json {
            console.json(&rolled.json(args.seed.is_none().then_some(seed)))?;
        } else {
            writeln!(console, "{rolled}")?;
        }
    }
    if let Some(state) = rolls.state().filter(|_| !args.json) {
        console.status(format_args!("state afterwards: {state}"));
    }
    Ok(())
}
