//! The library's only IO: finding and reading a rule set, and writing outputs.

mod find;
mod memory;
mod rule_set;
mod write;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use lootrt::format::layout::MAGIC;

pub(crate) use find::loot_files;
pub use memory::Folder;
pub use rule_set::RuleSet;
pub(crate) use write::{Written, write, write_all};

use crate::diagnostic::{Colours, Diagnostic, render_all};
use crate::limits::SOURCE_BYTES;
use crate::source::Files;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("{} is not an ordinary file", .0.display())]
    NotAFile(PathBuf),
    #[error("there are no .loot files in {}", .0.display())]
    NoRules(PathBuf),
    #[error("{} is not read: save it as plain text, with a name that ends in .loot", shown(.0))]
    Misnamed(PathBuf),
    #[error("{} is a compiled table, and this needs the .loot files that it was built from", .0.display())]
    Compiled(PathBuf),
    #[error("{} is too large: the limit for one file is {} MiB", path.display(), limit >> 20)]
    FileTooLarge { path: PathBuf, limit: usize },
    #[error("the rules in {} are too large: the limit for all files together is {} MiB", .0.display(), SOURCE_BYTES >> 20)]
    RulesTooLarge(PathBuf),
    /// Mistakes in `loot.toml`, which is the only file in `files`.
    #[error("{}", render_all(diagnostics, files, Colours::Plain).trim_end())]
    Settings { files: Files, diagnostics: Vec<Diagnostic> },
}

impl Error {
    fn reading(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Read { path: path.to_owned(), cause }
    }
}

/// Reads an ordinary file of at most `limit` bytes. A pipe or a device is refused unopened, since
/// opening or reading one may never end.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::with_capacity(size(path, limit)?);
    let file = File::open(path).map_err(Error::reading(path))?;
    // The file may have grown since it was measured.
    file.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(Error::reading(path))?;
    if bytes.len() > limit { Err(Error::FileTooLarge { path: path.to_owned(), limit }) } else { Ok(bytes) }
}

fn size(path: &Path, limit: usize) -> Result<usize, Error> {
    let metadata = path.metadata().map_err(Error::reading(path))?;
    if !metadata.is_file() {
        return Err(Error::NotAFile(path.to_owned()));
    }
    let size = usize::try_from(metadata.len()).ok().filter(|size| *size <= limit);
    size.ok_or_else(|| Error::FileTooLarge { path: path.to_owned(), limit })
}

/// Whether the path names a compiled table, by its extension or else by its first bytes.
pub(crate) fn is_compiled(path: &Path) -> bool {
    let starts_as_one = || {
        let mut start = MAGIC.map(|_| 0);
        File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == MAGIC
    };
    !path.is_dir() && (has_extension(path, "lootb") || (!is_source(path) && path.is_file() && starts_as_one()))
}

/// Whether a search of its folder would take the file for rules.
pub(crate) fn is_source(path: &Path) -> bool {
    has_extension(path, "loot")
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// A path as messages show it.
pub(crate) fn shown(path: &Path) -> String {
    path.strip_prefix(".").unwrap_or(path).to_string_lossy().into_owned()
}
