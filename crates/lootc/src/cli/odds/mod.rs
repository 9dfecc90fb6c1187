//! `lootc odds`.

mod data;
mod details;
mod page;
mod prose;

use crate::pipeline::Goal;

use crate::cli::console::Console;
use crate::cli::rules::{self, RulesArgs};
use crate::cli::watch::WatchArgs;
use crate::failure::Fallible;
use page::Question;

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
    /// List the ways to an item, with their lines
    #[arg(long, value_name = "ITEM", conflicts_with = "item")]
    explain: Option<String>,
    /// Only this item, or those with this #tag
    #[arg(long, value_name = "ITEM | #TAG")]
    item: Option<String>,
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
  lootc odds loot --format markdown              drop rates to publish";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    args.watch.run(&args.rules, console, |console| odds(args, console))
}

fn odds(args: &Args, console: &mut Console) -> Fallible {
    let mut analysis = args.rules.analyse(Goal::Proofs, console)?;
    let is_table =
        |word: &&String| !word.contains('=') || analysis.model.table_named(&crate::cli::values::name(word)).is_some();
    let named = args.words.first().filter(is_table);
    let tables = match named {
        Some(name) => vec![rules::table(&analysis.model, name)?],
        None => analysis.model.public_tables().map(|(id, _)| id).collect(),
    };
    let question = Question::new(args, &args.words[usize::from(named.is_some())..], &mut analysis, console)?;
    let mut pages = Vec::new();
    for table in tables {
        let page = question.page(&analysis, table)?;
        // A question about some drops, put to every table, leaves out those that have none.
        if named.is_some()
            || !question.is_narrowed()
            || page.cover.cases.iter().any(|(_, figures)| !figures.rows.is_empty())
        {
            pages.push(page);
        }
    }
    let format = if args.json { Format::Json } else { args.format };
    if matches!(format, Format::Json | Format::Csv) {
        for page in pages.iter().filter(|page| !page.cover.complete) {
            console.status(format_args!(
                "`{}` has too many cases to list, so these are samples",
                analysis.model[page.table].about.name
            ));
        }
    }
    match format {
        Format::Text | Format::Markdown => {
            prose::write(&analysis, &question, &pages, format == Format::Markdown, console)
        }
        Format::Json => data::json(&analysis, &question, &pages, console),
        Format::Csv => data::csv(&analysis, &question, &pages, console),
    }
}
