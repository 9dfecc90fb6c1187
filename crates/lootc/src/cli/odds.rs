//! `lootc odds`.

use std::io::Write;

use crate::cli::console::Console;
use crate::cli::progress;
use crate::cli::rules::RulesArgs;
use crate::cli::watch::WatchArgs;
use crate::failure::Fallible;
use crate::query::OddsQuestion;
use crate::query::names::name;

/// Show what a table drops and how often, exactly
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// The table (every one if none is named), then inputs and state as name=value. One that is not
    /// given takes its default, and one with no default is shown case by case
    #[arg(value_name = "TABLE | NAME=VALUE")]
    words: Vec<String>,
    /// Show the odds across an input or a state variable, joining equal cases
    #[arg(long, value_name = "INPUT", value_delimiter = ',')]
    sweep: Vec<String>,
    /// Draw the distribution of each item's count
    #[arg(long)]
    counts: bool,
    /// Average over endless rolls, carrying the state along, and show the waits
    #[arg(long, conflicts_with_all = ["counts", "explain"])]
    long_run: bool,
    /// Give the total of this many rolls, carrying the state along
    #[arg(long, value_name = "N", conflicts_with = "long_run")]
    rolls: Option<u64>,
    /// Count what containers hold, in their place
    #[arg(long)]
    open: bool,
    /// List the ways to an item, with their lines
    #[arg(long, value_name = "ITEM", conflicts_with = "item")]
    explain: Option<String>,
    /// Only this item, or those with this #tag; give it again for the odds of any and of all together
    #[arg(long, value_name = "ITEM | #TAG")]
    item: Vec<String>,
    /// Only the drops that meet a condition, such as 'item.fortune == 3'
    #[arg(long = "where", value_name = "CONDITION")]
    filter: Option<String>,
    /// Split each item by the value of a property, rolled or declared
    #[arg(long, value_name = "PROPERTY")]
    by: Option<String>,
    /// Add a total for each tag
    #[arg(long, alias = "by-tag")]
    tags: bool,
    /// Add a total of each count times a property or an expression, for gold per kill
    #[arg(long, alias = "weight", value_name = "PROPERTY")]
    total: Vec<String>,
    /// The percentiles to give of each total [default: 1,10,50,90,99]
    #[arg(long, value_name = "PERCENT", value_delimiter = ',', requires = "total", conflicts_with = "long_run")]
    shares: Vec<String>,
    /// Give no estimates, however loose the bounds
    #[arg(long)]
    exact: bool,
    #[arg(long, value_enum, default_value_t, conflicts_with = "json")]
    format: Format,
    /// The same as --format json
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    watch: WatchArgs,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Csv,
    #[value(alias = "md")]
    Markdown,
}

const EXAMPLES: &str = "\
Examples:
  lootc odds loot                                every table
  lootc odds loot bear --counts                  with the chance of each count
  lootc odds loot diamond_ore --sweep fortune    across an input
  lootc odds loot boss level=50 source=raid --explain legendary_hide
  lootc odds loot bear --tags --total value      totals by tag, and gold per kill
  lootc odds loot enchanter --by fortune         how often each level is rolled
  lootc odds loot wish --long-run                the true rate under pity, and the waits
  lootc odds loot bear --rolls 200 --total value the gold of a lucky and an unlucky evening
  lootc odds loot boss --item helm --item cape   each, either and both
  lootc odds loot --long-run --format markdown   drop rates to publish";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    args.watch.run(&args.rules, console, |console| odds(args, console))
}

fn odds(args: &Args, console: &mut Console) -> Fallible {
    // With `=` in it, the first word is a table only if there is one of that name.
    let rules = match args.words.first().filter(|word| !word.contains('=')) {
        Some(table) => args.rules.open_for(Some(table), console)?,
        None => args.rules.open(console)?,
    };
    let is_table = |word: &&String| !word.contains('=') || rules.model().table_named(&name(word)).is_some();
    let table = args.words.first().filter(is_table).cloned();
    let format = if args.json { Format::Json } else { args.format };
    let asked = OddsQuestion {
        values: args.words[usize::from(table.is_some())..].to_vec(),
        table,
        sweep: args.sweep.clone(),
        item: args.explain.clone().or(args.item.first().cloned()),
        also: args.item.iter().skip(1).cloned().collect(),
        filter: args.filter.clone(),
        by: args.by.clone(),
        totals: args.total.clone(),
        tags: args.tags,
        counts: args.counts,
        paths: args.explain.is_some(),
        long_run: args.long_run,
        disclosure: args.long_run && matches!(format, Format::Markdown | Format::Csv),
        rolls: args.rolls,
        shares: args.shares.clone(),
        open: args.open,
        exact: args.exact,
    };
    let odds = progress::showing(rules, console, |rules| rules.odds(&asked))?;
    for table in odds.sampled_tables().filter(|_| matches!(format, Format::Json | Format::Csv)) {
        console.status(format_args!("`{table}` has too many cases to list, so these are samples"));
    }
    match format {
        Format::Json => console.json(&odds),
        Format::Text => Ok(write!(console, "{odds}")?),
        Format::Markdown => Ok(write!(console, "{}", odds.markdown())?),
        Format::Csv => Ok(write!(console, "{}", odds.csv())?),
    }
}
