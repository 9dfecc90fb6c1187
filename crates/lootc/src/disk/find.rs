//! Finds the `.loot` files under a folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::{Error, has_extension, is_source};

/// What a search turned up, in order of path.
#[derive(Default)]
pub(super) struct Found {
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    pub misnamed: Vec<PathBuf>,
}

/// `path` itself if it is a file, or else the `.loot` files under it, sorted. To find none is an error.
pub(crate) fn loot_files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    Ok(search(path, &[])?.files)
}

/// Links are followed, and whatever they lead to is visited once. Names that start with a dot are
/// passed over: that is where editors keep their locks and backups.
pub(super) fn search(root: &Path, except: &[PathBuf]) -> Result<Found, Error> {
    if !root.metadata().map_err(Error::reading(root))?.is_dir() {
        return Ok(Found { files: vec![root.to_owned()], ..Found::default() });
    }
    let mut visited: HashSet<_> = except.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut found = Found::default();
    let mut waiting = vec![root.to_owned()];
    while let Some(path) = waiting.pop() {
        let is_folder = path.is_dir();
        if !is_folder && is_misnamed(&path) && !path.canonicalize().is_ok_and(|real| visited.contains(&real)) {
            found.misnamed.push(path);
            continue;
        }
        if !(is_folder || is_source(&path)) || !visited.insert(path.canonicalize().map_err(Error::reading(&path))?) {
            continue;
        }
        if is_folder {
            waiting.extend(visible_entries(&path).map_err(Error::reading(&path))?.into_iter().rev());
            found.folders.push(path);
        } else {
            found.files.push(path);
        }
    }
    match (found.files.is_empty(), found.misnamed.first()) {
        (true, Some(file)) => Err(Error::Misnamed(file.clone())),
        (true, None) => Err(Error::NoRules(root.to_owned())),
        (false, _) => Ok(found),
    }
}

/// Notepad and TextEdit add an extension of their own, which the desktop then hides.
fn is_misnamed(path: &Path) -> bool {
    (has_extension(path, "txt") || has_extension(path, "rtf")) && is_source(&path.with_extension(""))
}

fn visible_entries(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        if !entry.file_name().as_encoded_bytes().starts_with(b".") {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
