//! `lootc import minecraft`: the loot tables of Java-edition data packs.
//!
//! `pack` finds the files, `read` makes a `loot::LootTable` of each, `lower` turns that into
//! `rules`, and `write` prints them. `convert` takes the tables through in order.

mod convert;
mod id;
mod json;
mod loot;
mod lower;
mod pack;
mod read;
mod rules;
mod write;

use std::path::PathBuf;

use self::convert::{Conversion, Skip};
use self::pack::{Data, Kind};
use self::read::Widths;
use super::output::{Destination, Draft};
use super::problem;
use crate::cli::console::Console;
use crate::failure::{Failure, Fallible};
use crate::text::words::some_of;
use crate::text::words::{count, printable};

/// Import the loot tables of Java-edition data packs, from 1.16 on
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Folders, zips or jars; later ones lie over earlier ones
    #[arg(required = true, value_name = "PACK")]
    packs: Vec<PathBuf>,
    #[command(flatten)]
    destination: Destination,
    /// Leave out the tables that cannot be imported, and those that roll them, instead of stopping
    #[arg(long)]
    skip_unsupported: bool,
    /// The highest level of `fortune` and `looting`
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    max_level: u8,
    /// `luck` runs from -N to N
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=1024))]
    max_luck: u16,
    /// The game's data pack format, which decides the overlays that apply [default: the first pack's]
    #[arg(long, value_name = "N")]
    pack_format: Option<u32>,
}

const EXAMPLES: &str = "\
Examples:
  lootc import minecraft vanilla -o loot                     one pack, from a folder
  lootc import minecraft client.jar tweaks.zip -o loot       a pack over the game's own data
  lootc import minecraft mods/*.jar -o loot --skip-unsupported";

const NOTES_FILE: &str = "import-notes.txt";
/// The rest are only in the file.
const NOTES_SHOWN: usize = 30;

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let data = Data::load(&args.packs, args.pack_format.map(i64::from))?;
    if data.all(Kind::LootTable).next().is_none() {
        return Err(Failure::failed("there are no loot tables in these packs")
            .help("they belong in data/NAMESPACE/loot_table, or in loot_tables before 1.21"));
    }
    let conversion = convert::convert(&data, Widths { level: args.max_level.into(), luck: args.max_luck.into() })?;
    let imported = conversion.tables.values().filter(|table| table.copy.is_none()).count();
    if !conversion.skipped.is_empty() && (!args.skip_unsupported || imported == 0) {
        let causes = conversion.skipped.into_values().filter_map(Skip::into_problem);
        let help = (imported > 0).then(|| "--skip-unsupported imports the other tables".to_owned());
        return Err(Failure { help, ..problem::report(causes, console) });
    }

    let mut drafts = write::drafts(&conversion);
    let in_full = notes(&data, &conversion, usize::MAX);
    let text = if in_full.is_empty() { "Nothing was left out.".to_owned() } else { in_full.join("\n") };
    drafts.push(Draft { path: NOTES_FILE.to_owned(), text: text + "\n" });
    args.destination.write(drafts, console)?;

    notes(&data, &conversion, 2).iter().take(NOTES_SHOWN).for_each(|note| console.status(note));
    let folder = &args.destination.output;
    if in_full.len() > NOTES_SHOWN {
        console.status(format!("… and {} more in {}", in_full.len() - NOTES_SHOWN, folder.join(NOTES_FILE).display()));
    }
    let skipped = match conversion.skipped.len() {
        0 => String::new(),
        skipped => format!(", and skipped {skipped}"),
    };
    console.status(format!("Imported {} into {}{skipped}", count(imported, "table"), folder.display()));
    Ok(())
}

/// All that the rules do not say exactly as the packs do, each naming at most `most` tables.
fn notes(data: &Data, conversion: &Conversion, most: usize) -> Vec<String> {
    let skipped = conversion.skipped.iter().map(|(table, why)| match why {
        Skip::Broken(problem) => format!("skipped {table}: {}: {}", problem.place, problem.message),
        Skip::Rolls(other) => format!("skipped {table}: it rolls {other}, which is skipped"),
    });
    let of_packs = data.notes.iter().map(|note| format!("note: {note}"));
    let of_tables =
        conversion.notes.iter().map(|(note, tables)| format!("note: {note} (in {})", some_of(tables, most)));
    skipped.chain(of_packs).chain(of_tables).map(|line| printable(&line)).collect()
}
