//! `lootc import sheet`.

use std::path::PathBuf;

use super::destination::Destination;
use crate::cli::console::Console;
use crate::failure::{Failure, Fallible};
use crate::import::{self, SheetOptions};

/// Import drop rows and item catalogues from CSV, TSV or xlsx
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Sheets of drops (table, item, chance or weight, count), of items, or both
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    /// What a column with an unusual header holds. Roles: table, table-id, table-label, item, item-id,
    /// item-label, chance, weight, count, min, max, group, rolls, table-chance, nested-table, condition, mode,
    /// tags, rarity, active, note, property, ignore. A # in HEADER stands for any number
    #[arg(long = "column", alias = "map", value_name = "ROLE=HEADER", value_parser = checked("column"))]
    columns: Vec<String>,
    /// What a chance with no % means: fraction, percent, one-in, or the number that is certain, such as 10000
    #[arg(long, value_name = "SCALE", value_parser = checked("chance-scale"))]
    chance_scale: Option<String>,
    /// The decimal mark, for numbers such as 1.500 that could be read two ways
    #[arg(long, value_name = "MARK", value_parser = ["comma", "point"])]
    decimal: Option<String>,
    /// Read only this sheet of a workbook; may be repeated
    #[arg(long = "sheet", value_name = "NAME")]
    tabs: Vec<String>,
    /// Leave out a workbook's hidden sheets and rows
    #[arg(long)]
    skip_hidden: bool,
    /// The encoding of text files, such as windows-1251 or utf-16le [default: the likeliest]
    #[arg(long, value_name = "NAME", value_parser = checked("encoding"))]
    encoding: Option<String>,
    /// Each table gives one of its rows that have chances, instead of rolling each by itself
    #[arg(long)]
    one_pick: bool,
    /// What a chance of 0 in a group means: never, or an equal share of the rest
    #[arg(long, value_name = "MEANING", value_parser = ["never", "share"])]
    zero_in_group: Option<String>,
    /// For a group past 100%: cut its last rows short, or rescale it (and any that rounding leaves short)
    #[arg(long, value_name = "FIT", value_parser = ["clip", "rescale"])]
    group_total: Option<String>,
    /// Whether an item that is named like a table rolls that table
    #[arg(long, value_name = "MEANING", value_parser = ["roll", "item"])]
    table_as_item: Option<String>,
    /// Whether a name that heads several runs of rows is one table or several
    #[arg(long, value_name = "MEANING", value_parser = ["merge", "apart"])]
    repeated_tables: Option<String>,
    /// Whether Club and Club_ are one name; with exact, Club and club differ too
    #[arg(long, value_name = "RULE", value_parser = ["merge", "apart", "exact"])]
    spellings: Option<String>,
}

const EXAMPLES: &str = "\
Examples:
  lootc import sheet drops.xlsx -o loot                      every sheet of a workbook
  lootc import sheet items.csv drops.csv -o loot             a catalogue and its drops
  lootc import sheet export.tsv -o loot --column 'table=Spawn' --chance-scale 10000";

/// Lets clap refuse a value that the library would.
fn checked(option: &'static str) -> impl Fn(&str) -> Result<String, String> + Clone {
    move |value| SheetOptions::default().set(option, value).map(|()| value.to_owned())
}

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let mut options = SheetOptions::default();
    for (option, values) in [
        ("column", &args.columns[..]),
        ("chance-scale", args.chance_scale.as_slice()),
        ("decimal", args.decimal.as_slice()),
        ("sheet", &args.tabs),
        ("skip-hidden", args.skip_hidden.then(String::new).as_slice()),
        ("one-pick", args.one_pick.then(String::new).as_slice()),
        ("encoding", args.encoding.as_slice()),
        ("zero-in-group", args.zero_in_group.as_slice()),
        ("group-total", args.group_total.as_slice()),
        ("table-as-item", args.table_as_item.as_slice()),
        ("repeated-tables", args.repeated_tables.as_slice()),
        ("spellings", args.spellings.as_slice()),
    ] {
        values.iter().try_for_each(|value| options.set(option, value)).map_err(Failure::usage)?;
    }
    super::from_files(&args.files, |sources| import::sheets(sources, &options), &args.destination, console)
}
