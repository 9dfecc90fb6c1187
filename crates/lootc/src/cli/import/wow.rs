//! `lootc import wow`.

use std::path::PathBuf;

use super::destination::Destination;
use crate::cli::console::Console;
use crate::disk;
use crate::failure::Fallible;
use crate::import;

/// Import AzerothCore's loot tables from CSV exports
#[derive(clap::Args)]
#[command(after_help = "Example:\n  lootc import wow exports -o loot")]
pub(super) struct Args {
    /// Holds creature_loot_template.csv, reference_loot_template.csv and so on, with their headers
    folder: PathBuf,
    #[command(flatten)]
    destination: Destination,
}

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let paths = args.folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(|cause| disk::Error::Read { path: args.folder.clone(), cause })?;
    paths.retain(|path| import::is_wow_export(&path.to_string_lossy()));
    paths.sort();
    super::from_files(&paths, import::wow, &args.destination, console)
}
