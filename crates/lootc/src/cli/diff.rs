//! `lootc diff`.

use std::io::Write;
use std::path::PathBuf;

use crate::cli::console::Console;
use crate::cli::rules;
use crate::failure::{Failure, Fallible};

/// Show what changed in the odds between two versions of the rules
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A .loot file, or a folder of them
    #[arg(value_name = "OLD")]
    old: PathBuf,
    /// The same. Without it, OLD is compared with itself once its patches are applied
    #[arg(value_name = "NEW")]
    new: Option<PathBuf>,
    /// Apply this file or folder over the new rules; give it again for more layers, in order
    #[arg(long = "patch", value_name = "PATH")]
    patches: Vec<PathBuf>,
    /// Show every change, and look at every table that an edit reaches, however long that takes
    #[arg(long)]
    all: bool,
    /// Exit with 1 if the odds changed, or may have
    #[arg(long)]
    exit_code: bool,
    #[arg(long, value_enum, default_value_t, conflicts_with = "json")]
    format: Format,
    /// The same as --format json
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    #[value(alias = "md")]
    Markdown,
    Json,
}

const EXAMPLES: &str = "\
Examples:
  lootc diff main/loot loot                      what this branch does to the odds
  lootc diff main/loot loot --format markdown    the same, as a pull-request comment
  lootc diff loot --patch halloween.loot         what a patch does to the base";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let new = rules::find(args.new.as_ref().unwrap_or(&args.old), &args.patches, console)?;
    let mut old = rules::find(&args.old, &[], console)?;
    if args.new.is_none() {
        if new.layers.len() == 1 {
            return Err(Failure::usage("there is nothing to compare these rules with")
                .help("name a second version, or a `--patch`"));
        }
        old.layers.truncate(1);
    }
    let old = rules::open(&old, console)?;
    let new = rules::open(&new, console)?;
    let found = if args.all { old.diff_all(&new) } else { old.diff(&new) }?;
    match if args.json { Format::Json } else { args.format } {
        Format::Json => console.json(&found)?,
        Format::Markdown => write!(console, "{}", found.markdown())?,
        Format::Text => write!(console, "{found}")?,
    }
    if args.exit_code && !found.is_empty() { Err(Failure::reported()) } else { Ok(()) }
}
