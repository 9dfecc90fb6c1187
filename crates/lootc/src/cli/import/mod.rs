//! `lootc import`: reads the sources, and writes and tells what the library makes of them.

mod destination;
mod minecraft;
mod sheet;
mod wow;

use std::path::PathBuf;

use self::destination::Destination;
use crate::cli::console::Console;
use crate::disk;
use crate::failure::{Failure, Fallible};
use crate::import::{self, Error, Imported, Problem};
use crate::text::words::{count, printable};

/// Write rules from Minecraft data packs, spreadsheets or AzerothCore's database
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    source: Source,
}

const EXAMPLES: &str = "\
Examples:
  lootc import minecraft client.jar mymod.jar -o loot
  lootc import sheet drops.xlsx -o loot
  lootc import wow exports -o loot";

/// A file with a mistake in every row should not bury the first of them.
const SHOWN: usize = 100;

#[derive(clap::Subcommand)]
enum Source {
    Minecraft(minecraft::Args),
    Sheet(Box<sheet::Args>),
    Wow(wow::Args),
}

pub(crate) fn run(args: &Args, console: &mut Console) -> Fallible {
    match &args.source {
        Source::Minecraft(args) => minecraft::run(args, console),
        Source::Sheet(args) => sheet::run(args, console),
        Source::Wow(args) => wow::run(args, console),
    }
}

/// Runs an importer that takes its files as bytes.
fn from_files(
    paths: &[PathBuf],
    importer: impl FnOnce(&[import::Source]) -> Result<Imported, Error>,
    destination: &Destination,
    console: &mut Console,
) -> Fallible {
    let read = |path: &PathBuf| Ok((disk::shown(path), disk::read(path, import::FILE_BYTES)?));
    let files = paths.iter().map(read).collect::<Fallible<Vec<_>>>()?;
    let sources: Vec<_> = files.iter().map(|(name, bytes)| import::Source { name, bytes }).collect();
    let imported = importer(&sources).map_err(|error| refuse(error, console))?;
    destination.write(&imported, console)?;
    let (tables, items) = (count(imported.tables, "table"), count(imported.items, "item"));
    console.status(format!("Imported {tables} and {items} into {}", destination.output.display()));
    Ok(())
}

/// Prints the problems, and gives the failure that ends the import.
fn refuse(error: Error, console: &mut Console) -> Failure {
    let told = |problem: &Problem, kind: fn(String) -> Failure| Failure {
        help: problem.help.as_deref().map(printable),
        ..kind(printable(&problem.to_string()))
    };
    let (problems, help) = match error {
        Error::Usage(problem) => return told(&problem, Failure::usage),
        Error::Unusable(problem) => return told(&problem, Failure::failed),
        Error::Problems(problems) => (problems, None),
        Error::Unsupported(problems) => (problems, Some("--skip-unsupported imports the other tables".to_owned())),
    };
    problems.iter().take(SHOWN).for_each(|problem| console.error(&told(problem, Failure::failed)));
    let shown = if problems.len() > SHOWN { format!(", of which {SHOWN} are shown") } else { String::new() };
    let errors = count(problems.len(), "error");
    Failure { help, ..Failure::failed(format!("nothing was written, because of {errors}{shown}")) }
}
