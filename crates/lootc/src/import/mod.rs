//! `lootc import`: writes `.loot` text from loot that is kept elsewhere.

mod archive;
mod minecraft;
mod output;
mod problem;
mod sheet;
mod text;

use crate::cli::console::Console;
use crate::failure::Fallible;

/// Write rules from Minecraft data packs or from spreadsheets
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    source: Source,
}

const EXAMPLES: &str = "\
Examples:
  lootc import minecraft client.jar mymod.jar -o loot
  lootc import sheet drops.xlsx -o loot";

#[derive(clap::Subcommand)]
enum Source {
    Minecraft(minecraft::Args),
    Sheet(sheet::Args),
}

pub(crate) fn run(args: &Args, console: &mut Console) -> Fallible {
    match &args.source {
        Source::Minecraft(args) => minecraft::run(args, console),
        Source::Sheet(args) => sheet::run(args, console),
    }
}
