//! Output files appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

use super::Error;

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
        draft: Draft,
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
    // A link stays a link, and the file that it leads to is replaced.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(Path::new(""));
    fs::create_dir_all(folder)?;
    let (draft, mut file) = Draft::create(folder)?;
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
            Self::File { draft, target } => fs::rename(&draft.0, target)?,
        }
        Ok(Written::Changed)
    }
}

/// A hidden file beside an output. It is removed unless it has taken the output's name.
struct Draft(PathBuf);

impl Draft {
    fn create(folder: &Path) -> io::Result<(Self, File)> {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        loop {
            let number = NEXT.fetch_add(1, Ordering::Relaxed);
            let path = folder.join(format!(".lootc-{}-{number}.tmp", std::process::id()));
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                created => return created.map(|file| (Self(path), file)),
            }
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.0);
    }
}
