//! `lootc import minecraft`.

use std::path::PathBuf;

use super::destination::Destination;
use crate::cli::console::Console;
use crate::failure::Fallible;
use crate::import::{self, MinecraftOptions, Note};
use crate::text::words::count;

/// Import the loot tables of Java-edition data packs, from 1.16 to 26.2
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
    /// The game's data pack format, which decides its rules and the overlays that apply [default: as the packs state]
    #[arg(long, value_name = "N")]
    pack_format: Option<u32>,
}

const EXAMPLES: &str = "\
Examples:
  lootc import minecraft vanilla -o loot                     one pack, from a folder
  lootc import minecraft client.jar tweaks.zip -o loot       a pack over the game's own data
  lootc import minecraft mods/*.jar -o loot --skip-unsupported";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let Args { skip_unsupported, max_level, max_luck, pack_format, .. } = *args;
    let options = MinecraftOptions { skip_unsupported, max_level, max_luck, pack_format };
    let imported = import::minecraft(&args.packs, &options).map_err(|error| super::refuse(error, console))?;
    args.destination.write(&imported, console)?;
    let skipped = match imported.notes.iter().filter(|note| matches!(note, Note::Skipped(_))).count() {
        0 => String::new(),
        skipped => format!(", and skipped {skipped}"),
    };
    let folder = args.destination.output.display();
    console.status(format!("Imported {} into {folder}{skipped}", count(imported.tables, "table")));
    Ok(())
}
