//! Writes an import's files: all of them, or none.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::cli::console::Console;
use crate::failure::{Failure, Fallible};
use crate::import::{Imported, NOTES_FILE};
use crate::text::words::some_of;
use crate::{config, disk};

#[derive(clap::Args)]
pub(super) struct Destination {
    /// The folder to write the rules to
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Overwrite files of the same names
    #[arg(long)]
    force: bool,
}

const SETTINGS: &str = "# Marks the top of the rule set, so that an editor reads its folders as one.\n";
/// The rest are only in the file.
const NOTES_SHOWN: usize = 30;

impl Destination {
    /// Writes the files, and prints the notes.
    pub(super) fn write(&self, imported: &Imported, console: &mut Console) -> Fallible {
        let mut files: Vec<_> = imported.files.iter().map(|file| (self.output.join(&file.path), &*file.text)).collect();
        if imported.files.iter().any(|file| file.path.contains('/')) && !self.is_in_a_rule_set() {
            files.push((self.output.join(config::FILE_NAME), SETTINGS));
        }
        let present: Vec<_> =
            files.iter().map(|(path, _)| path).filter(|path| path.symlink_metadata().is_ok()).collect();
        if !self.force && !present.is_empty() {
            let names = some_of(present.iter().map(|path| disk::shown(path)), 3);
            return Err(Failure::usage(format!("nothing was written, as that would overwrite {names}"))
                .help("choose another folder, or add --force"));
        }
        disk::write_all(&files)?;

        let written: HashSet<_> = files.iter().map(|(path, _)| path).collect();
        let mut others = disk::loot_files(&self.output).unwrap_or_default();
        others.retain(|path| !written.contains(path));
        if !others.is_empty() {
            let names = some_of(others.iter().map(|path| disk::shown(path)), 3);
            console.status(format!("note: the folder also holds {names}, which will be built with the imported rules"));
        }

        let has_notes_file = imported.files.iter().any(|file| file.path == NOTES_FILE);
        let shown = if has_notes_file { NOTES_SHOWN } else { usize::MAX };
        imported.notes.iter().take(shown).for_each(|note| console.status(note));
        if let more @ 1.. = imported.notes.len().saturating_sub(shown) {
            console.status(format!("… and {more} more in {}", self.output.join(NOTES_FILE).display()));
        }
        Ok(())
    }

    /// A `loot.toml` of its own would then hide the other rules from an editor.
    fn is_in_a_rule_set(&self) -> bool {
        let folder = std::path::absolute(&self.output).unwrap_or_default();
        // `..` and links are resolved, as far as the folder exists yet.
        let real = |known: &Path| Some(known.canonicalize().ok()?.join(folder.strip_prefix(known).ok()?));
        let folder = folder.ancestors().find_map(real).unwrap_or_default();
        let beside = folder.parent().and_then(|parent| parent.read_dir().ok());
        folder.ancestors().any(|folder| folder.join(config::FILE_NAME).symlink_metadata().is_ok())
            || beside.into_iter().flatten().flatten().any(|entry| disk::is_source(&entry.path()))
    }
}
