//! `lootc roll`.

mod printer;
mod setup;
mod story;

use std::io::Write;

use crate::Config;
use lootrt::{Rng, RollOptions};

use self::printer::Printer;
use self::setup::Setup;
use self::story::Stories;
use crate::cli::compiled;
use crate::cli::console::Console;
use crate::cli::rules::RulesArgs;
use crate::failure::Fallible;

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
    /// Repeat a roll that the game made with `Rng::for_keys(seed, keys)`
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
    /// Print a line of JSON for each roll
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  lootc roll loot wolf
  lootc roll loot chief level=12 -n 10 --seed 7
  lootc roll loot chief level=12 --explain
  lootc roll loot wolf --off potion -n 1000 --json
  lootc roll loot.lootb wolf --seed 42 --keys 1803,7";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let mut used = Config::default();
    let keep_names = |config: &mut Config| {
        (config.strip_names, config.strip_labels) = (false, false);
        used = config.clone();
    };
    let loaded = compiled::load(&args.rules, keep_names, console)?;
    let Setup { table, inputs, mut state, switches } = Setup::new(&loaded, args)?;
    let mut stories = args.explain.then(|| Stories::new(&loaded, &used, args)).transpose()?;
    let seed = args.seed.unwrap_or_else(|| {
        let seed = rand::random::<u32>().into();
        console.status(format_args!("rolling with --seed {seed}"));
        seed
    });

    let rules = &loaded.rules;
    let printer = Printer::new(rules);
    let mut rng = Rng::for_keys(seed, &args.keys);
    let mut drops = compiled::buffer(table);
    for number in 1..=args.rolls {
        let story = stories.as_mut().map(|stories| stories.next(&rng)).transpose()?;
        let told = stories.as_ref().zip(story);
        let options = RollOptions::new().state(&mut state).switches(&switches);
        rules.roll_with(table, &inputs, &mut rng, &mut drops, options)?;
        if args.json {
            let mut roll = printer.json(&drops, table.uses_state().then_some(&state));
            if args.seed.is_none() {
                roll["seed"] = seed.into();
            }
            if let Some((stories, story)) = told {
                roll["story"] = stories.json(&story);
            }
            console.json(&roll)?;
        } else if let Some((stories, story)) = told {
            writeln!(console, "{}", stories.text(number, &story, &printer.text(&drops)))?;
        } else {
            writeln!(console, "{}", printer.text(&drops))?;
        }
    }
    if table.uses_state() && !args.json {
        console.status(format_args!("state afterwards: {}", printer.state_text(&state)));
    }
    Ok(())
}
