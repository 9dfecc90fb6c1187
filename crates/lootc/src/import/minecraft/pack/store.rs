//! A pack's files, from a folder or a zip.

use std::fs;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;

use crate::import::archive;
use crate::import::problem::{Parsed, Problem};

const FILE_BYTES: u64 = 16 << 20;
/// Of all the files that are read, from all packs.
pub(super) const ALL_BYTES: u64 = 128 << 20;
/// What a zip may unpack to. Most of a mod's jar is art and code, which is never unpacked.
const ZIP_BYTES: u64 = 1 << 30;
const FILES: usize = 1_000_000;

pub(super) struct Store {
    path: PathBuf,
    zip: Option<Zip>,
}

struct Zip {
    archive: ZipArchive<BufReader<fs::File>>,
    /// Each file's name within the pack, and its position in the archive, in order of name.
    names: Vec<(String, usize)>,
}

impl Store {
    pub(super) fn open(path: &Path) -> Parsed<Self> {
        let place = path.display().to_string();
        let unreadable = |error| Problem::unreadable(path, &error);
        let metadata = fs::metadata(path).map_err(unreadable)?;
        let zip = if metadata.is_file() {
            let file = BufReader::new(fs::File::open(path).map_err(unreadable)?);
            let (archive, names) = archive::open(file, &place, ZIP_BYTES)?;
            Some(Zip { archive, names: within_pack(names) })
        } else {
            None
        };
        let store = Self { path: path.to_owned(), zip };
        let has_data = match &store.zip {
            Some(zip) => zip.names.iter().any(|(name, _)| name.starts_with("data/")),
            None => path.join("data").is_dir(),
        };
        if !has_data && !store.has("pack.mcmeta") {
            return Err(Problem::new(place, "this is not a data pack: it has neither `data` nor `pack.mcmeta`")
                .help("name the folder, zip or jar that has those at its top")
                .usage());
        }
        Ok(store)
    }

    pub(super) fn place(&self, name: &str) -> String {
        self.path.join(name).display().to_string()
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.zip.as_ref().map_or_else(|| self.path.join(name).is_file(), |zip| zip.position(name).is_some())
    }

    /// The files under a folder, whose name ends in `/`, in order of name. Hidden files are the
    /// litter of editors and of macOS.
    pub(super) fn list(&self, folder: &str) -> Parsed<Vec<String>> {
        let mut names = Vec::new();
        match &self.zip {
            Some(zip) => {
                names.extend(zip.names.iter().map(|(name, _)| name).filter(|name| name.starts_with(folder)).cloned())
            }
            None if self.path.join(folder).is_dir() => self.walk(folder, &mut Vec::new(), &mut 0, &mut names)?,
            None => {}
        }
        names.retain(|name| !name.rsplit('/').next().unwrap_or_default().starts_with('.'));
        names.sort();
        Ok(names)
    }

    fn walk(&self, folder: &str, above: &mut Vec<PathBuf>, seen: &mut usize, names: &mut Vec<String>) -> Parsed<()> {
        let path = self.path.join(folder);
        let unreadable = |error| Problem::unreadable(&path, &error);
        let real = path.canonicalize().map_err(unreadable)?;
        if above.contains(&real) {
            return Err(Problem::new(self.place(folder), "this link leads back to a folder that holds it"));
        }
        above.push(real);
        for entry in fs::read_dir(&path).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            *seen += 1;
            if *seen > FILES {
                return Err(Problem::new(self.place(""), format!("this pack has more than {FILES} files")));
            }
            let name = format!("{folder}{}", entry.file_name().to_string_lossy());
            let kind = entry.file_type().map_err(unreadable)?;
            if kind.is_dir() || (kind.is_symlink() && entry.path().is_dir()) {
                self.walk(&(name + "/"), above, seen, names)?;
            } else if kind.is_file() || entry.path().is_file() {
                names.push(name);
            }
        }
        above.pop();
        Ok(())
    }

    /// Never unpacks more than the limits allow, whatever size the zip claims.
    pub(super) fn read(&mut self, name: &str, bytes_left: &mut u64) -> Parsed<Vec<u8>> {
        let place = self.place(name);
        let mut bytes = Vec::new();
        let mut fill = |reader: &mut dyn Read| reader.take(FILE_BYTES + 1).read_to_end(&mut bytes);
        let size = match &mut self.zip {
            Some(zip) => {
                let entry = zip.archive.by_index(zip.position(name).unwrap_or(usize::MAX)).map_err(io::Error::other);
                let size = entry.and_then(|mut entry| fill(&mut entry));
                size.map_err(|error| Problem::new(&place, format!("cannot unpack this file: {error}")))?
            }
            None => {
                let path = self.path.join(name);
                let size = fs::File::open(&path).and_then(|mut file| fill(&mut file));
                size.map_err(|error| Problem::unreadable(&path, &error))?
            }
        } as u64;
        if size > FILE_BYTES {
            return Err(Problem::new(place, format!("this file is too large: the limit is {} MiB", FILE_BYTES >> 20)));
        }
        *bytes_left = bytes_left.checked_sub(size).ok_or_else(|| {
            Problem::new(place, format!("the packs are too large: the limit is {} MiB of JSON", ALL_BYTES >> 20))
        })?;
        Ok(bytes)
    }
}

impl Zip {
    fn position(&self, name: &str) -> Option<usize> {
        let found = self.names.binary_search_by(|(other, _)| other.as_str().cmp(name)).ok()?;
        Some(self.names[found].1)
    }
}

/// Zipping a pack's folder, rather than its contents, puts everything one level down.
fn within_pack(names: Vec<String>) -> Vec<(String, usize)> {
    let is_top = |name: &str| name == "pack.mcmeta" || name.starts_with("data/");
    let below = names.iter().filter_map(|name| name.split_once('/'));
    let mut wrappers: Vec<_> = below.filter(|(_, rest)| is_top(rest)).map(|(wrapper, _)| wrapper).collect();
    wrappers.dedup();
    let prefix = match wrappers[..] {
        [wrapper] if !names.iter().any(|name| is_top(name)) => format!("{wrapper}/"),
        _ => String::new(),
    };
    let files = names.iter().enumerate().filter(|(_, name)| !name.ends_with('/'));
    let mut inside: Vec<_> =
        files.filter_map(|(index, name)| Some((name.strip_prefix(&prefix)?.to_owned(), index))).collect();
    inside.sort();
    inside
}
