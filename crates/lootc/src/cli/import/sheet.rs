//! `lootc import sheet`.

use std::path::PathBuf;

use super::destination::Destination;
use crate::cli::console::Console;
use crate::disk;
use crate::failure::{Failure, Fallible};
use crate::import::{self, SheetOptions, Source};
use crate::text::words::count;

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
    /// item-label, chance, weight, count, min, max, group, rolls, tags, rarity, active, note, property, ignore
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
    ] {
        values.iter().try_for_each(|value| options.set(option, value)).map_err(Failure::usage)?;
    }
    let read = |path: &PathBuf| Ok((disk::shown(path), disk::read(path, import::FILE_BYTES)?));
    let files = args.files.iter().map(read).collect::<Fallible<Vec<_>>>()?;
    let sources: Vec<_> = files.iter().map(|(name, bytes)| Source { name, bytes }).collect();
    let imported = import::sheets(&sources, &options).map_err(|error| super::refuse(error, console))?;
    args.destination.write(&imported, console)?;
    let (tables, items) = (count(imported.tables, "table"), count(imported.items, "item"));
    console.status(format!("Imported {tables} and {items} into {}", args.destination.output.display()));
    Ok(())
}
