//! Opens a zip once its directory has been found harmless. Nothing is ever unpacked to the disk.

use std::io::{Read, Seek};

use zip::ZipArchive;

use super::problem::{Parsed, Problem};
use super::text::excerpt;

/// Gives the archive and the names of its entries, in order, with `/` between folders.
pub(super) fn open<R: Read + Seek>(reader: R, place: &str, most_bytes: u64) -> Parsed<(ZipArchive<R>, Vec<String>)> {
    let broken = |error| Problem::new(place, format!("cannot read this as a zip: {error}"));
    let archive = ZipArchive::new(reader).map_err(broken)?;
    let mut names = Vec::new();
    let mut total = 0u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_data(index).map_err(broken)?;
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        if points_outside(&name) {
            return Err(Problem::new(place, format!("the entry `{}` points outside the zip's folder", excerpt(&name))));
        }
        total = total.saturating_add(entry.size());
        if total > most_bytes {
            let limit = most_bytes >> 20;
            return Err(Problem::new(
                place,
                format!("this is too large: it unpacks to more than the limit of {limit} MiB"),
            ));
        }
        names.push(name.strip_prefix("./").unwrap_or(&name).to_owned());
    }
    Ok((archive, names))
}

fn points_outside(name: &str) -> bool {
    let has_drive = name.as_bytes().get(1) == Some(&b':');
    has_drive || name.starts_with('/') || name.split('/').any(|part| part == "..")
}
