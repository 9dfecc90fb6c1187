//! Which rule set a file belongs to.

use std::path::{Path, PathBuf};

use crate::Config;
use crate::config::FILE_NAME;
use crate::disk::{self, RuleSet};
use crate::pipeline::{Goal, analyse};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Project {
    /// A folder, or a buffer that has no file.
    pub root: PathBuf,
    /// A file that `loot.toml` leaves out. It is checked as `--patch` would apply it.
    pub patch: Option<PathBuf>,
}

impl Project {
    /// The nearest folder with a `loot.toml`, or else the file's own folder, widened within the
    /// editor's `folders` for as long as it still looks like one rule set.
    pub(super) fn of(file: &Path, folders: &[PathBuf]) -> Self {
        let Some(own) = file.parent().filter(|_| file.is_absolute()) else {
            return Self { root: file.to_owned(), patch: None };
        };
        if let Some(root) = own.ancestors().find(|folder| folder.join(FILE_NAME).is_file()) {
            let is_left_out = |set: RuleSet| file.exists() && !set.files().any(|used| same_file(used, file));
            let patch = RuleSet::find(root, &[]).is_ok_and(is_left_out).then(|| file.to_owned());
            return Self { root: root.to_owned(), patch };
        }
        let (mut root, mut kept) = (own, None);
        for wider in own.ancestors().skip(1).take_while(|wider| folders.iter().any(|open| wider.starts_with(open))) {
            let before = *kept.get_or_insert_with(|| Survey::of(own).unwrap_or_default());
            match Survey::of(wider) {
                Some(survey) if survey.files == before.files => {}
                Some(survey) if survey.clashes <= before.clashes => (root, kept) = (wider, Some(survey)),
                _ => break,
            }
        }
        Self { root: root.to_owned(), patch: None }
    }
}

pub(super) fn same_file(one: &Path, other: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    one == other || one.file_name() == other.file_name() && real(one).is_some_and(|one| Some(one) == real(other))
}

#[derive(Clone, Copy, Default)]
struct Survey {
    files: usize,
    /// Names that are declared twice, as they would be in two rule sets side by side.
    clashes: usize,
}

impl Survey {
    /// Nothing if the folder cannot be read, or holds a rule set with its own `loot.toml`.
    fn of(folder: &Path) -> Option<Self> {
        let set = match RuleSet::find(folder, &[]) {
            Err(disk::Error::NoRules(_)) => return Some(Self::default()),
            found => found.ok().filter(|set| !set.folders.iter().any(|inner| inner.join(FILE_NAME).is_file()))?,
        };
        let found = analyse(&set.read().ok()?, &Config::default(), Goal::Names).diagnostics;
        let clashes = found.iter().filter(|mistake| mistake.code == crate::diagnostic::codes::DUPLICATE).count();
        Some(Self { files: set.files().count(), clashes })
    }
}
