//! Output files appear whole or not at all.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

use super::Error;

/// How the name of a draft, the hidden file that becomes an output, starts and ends.
const DRAFT: [&str; 2] = [".lootc-", ".tmp"];
/// A younger draft may belong to a run that is still going.
const ABANDONED: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Written {
    Changed,
    /// The file held these bytes already, and keeps its modification time.
    Unchanged,
}

/// Writes one file, and any folder that is missing above it.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<Written, Error> {
    Ok(write_all(&[(path, bytes)])?[0])
}

/// Writes several files. None is replaced until all of them are on the disk under other names.
pub(crate) fn write_all(outputs: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> Result<Vec<Written>, Error> {
    let failed = |path: &Path, cause| Error::Write { path: path.to_owned(), cause };
    let folders = outputs.iter().filter_map(|(path, _)| Some(target(path.as_ref()).parent()?.to_owned()));
    folders.collect::<BTreeSet<_>>().iter().for_each(|folder| sweep(folder));
    let mut staged = Vec::new();
    for (path, bytes) in outputs {
        let path = path.as_ref();
        staged.push((path, stage(path, bytes.as_ref()).map_err(|cause| failed(path, cause))?));
    }
    staged.into_iter().map(|(path, staged)| staged.commit(path).map_err(|cause| failed(path, cause))).collect()
}

enum Staged<'a> {
    Unchanged,
    /// For `/dev/null` or a pipe, which must be written to and never replaced.
    Stream(&'a [u8]),
    File {
        draft: TempPath,
        target: PathBuf,
    },
}

fn stage<'a>(path: &Path, bytes: &'a [u8]) -> io::Result<Staged<'a>> {
    let existing = path.metadata().ok();
    match &existing {
        Some(found) if found.is_dir() => return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder")),
        Some(found) if !found.is_file() => return Ok(Staged::Stream(bytes)),
        Some(found) if found.len() == bytes.len() as u64 && fs::read(path).is_ok_and(|old| old == bytes) => {
            return Ok(Staged::Unchanged);
        }
        _ => {}
    }
    let target = target(path);
    let folder = target.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    // `make_in` gives it the permissions of any new file, where `tempfile_in` would make it private.
    let draft =
        tempfile::Builder::new().prefix(DRAFT[0]).suffix(DRAFT[1]).make_in(folder, |path| File::create_new(path));
    let (mut file, draft) = draft?.into_parts();
    file.write_all(bytes)?;
    if let Some(existing) = existing {
        file.set_permissions(existing.permissions())?;
    }
    file.sync_data()?;
    Ok(Staged::File { draft, target })
}

impl Staged<'_> {
    fn commit(self, path: &Path) -> io::Result<Written> {
        match self {
            Self::Unchanged => return Ok(Written::Unchanged),
            Self::Stream(bytes) => fs::write(path, bytes)?,
            Self::File { draft, target } => draft.persist(target)?,
        }
        Ok(Written::Changed)
    }
}

/// Removes the drafts that killed runs left in a folder.
fn sweep(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let is_draft =
            entry.file_name().to_str().is_some_and(|name| name.starts_with(DRAFT[0]) && name.ends_with(DRAFT[1]));
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if is_draft && age().is_some_and(|age| age > ABANDONED) {
            // It is no reason to fail the write that it stays.
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// A link stays a link, and the file that it leads to is replaced.
fn target(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| Path::new(".").join(path))
}
