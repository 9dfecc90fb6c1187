//! `lootc init`.

use std::path::PathBuf;

use crate::{config, disk};

use crate::cli::console::Console;
use crate::failure::{Failure, Fallible};

/// Start a rule set: a small commented example that builds
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Where to put it; the folder is made if it is missing
    #[arg(default_value = ".")]
    folder: PathBuf,
}

const EXAMPLES: &str = "\
Examples:
  lootc init loot
  lootc init";

const STARTER: [(&str, &str); 2] =
    [("drops.loot", include_str!("drops.loot")), (config::FILE_NAME, include_str!("settings.toml"))];

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let files = STARTER.map(|(name, text)| (args.folder.join(name), text));
    let taken = files.iter().map(|(path, _)| path.clone()).find(|path| path.symlink_metadata().is_ok());
    let rules = args.folder.is_dir().then(|| disk::loot_files(&args.folder).ok()).flatten();
    if let Some(path) = taken.or_else(|| rules?.into_iter().next()) {
        let message = format!("there are rules here already: {}", disk::shown(&path));
        return Err(Failure::usage(message).help("name a new folder, as in `lootc init new_rules`"));
    }
    disk::write_all(&files)?;

    let mut folder = args.folder.display().to_string();
    if folder.contains(' ') {
        folder = format!("\"{folder}\"");
    }
    let [rules, settings] = files.map(|(path, _)| disk::shown(&path));
    console.status(format_args!(
        "wrote {rules} and {settings}. Open the first in an editor, and try:\n  \
         lootc odds {folder} wolf\n  \
         lootc roll {folder} chief level=12 -n 5\n  \
         lootc build {folder}"
    ));
    Ok(())
}
