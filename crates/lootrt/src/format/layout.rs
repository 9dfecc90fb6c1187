//! The header, and the sections that it marks out.

use core::cmp::Ordering;
use core::ops::Range;

use super::extensions::{self, Places};
use super::wire::{Field, List, read_at};
use crate::error::{Error, size};
use crate::name_id;

pub const MAGIC: [u8; 4] = *b"LOOT";
pub const VERSION: u16 = 2;
/// The header flag for a file in which names are replaced by their ids.
pub const NAMES_STRIPPED: u16 = 1;
const CHECKSUM: Range<usize> = 8..16;
const FORMAT_1_HEADER_BYTES: usize = CHECKSUM.end + 4 * Section::ALL.len();
/// Format 2 adds the file's length.
pub const HEADER_BYTES: usize = FORMAT_1_HEADER_BYTES + 4;

/// In the order that they lie in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Data,
    Code,
    Facts,
    Tables,
    Items,
    Inactive,
    Inputs,
    States,
    Properties,
    Enums,
    Variants,
    Requires,
    Labels,
    Strings,
}

impl Section {
    pub const ALL: [Self; 14] = {
        use Section::*;
        [
            Data, Code, Facts, Tables, Items, Inactive, Inputs, States, Properties, Enums, Variants, Requires, Labels,
            Strings,
        ]
    };
}

/// XXH64 of all that follows the checksum, seeded with the eight bytes before it.
fn checksum(bytes: &[u8]) -> Option<u64> {
    Some(xxhash_rust::xxh64::xxh64(bytes.get(CHECKSUM.end..)?, u64::read(bytes)?))
}

/// Writes the checksum into a finished file.
pub fn seal(bytes: &mut [u8]) {
    if let Some(checksum) = checksum(bytes) {
        bytes[CHECKSUM].copy_from_slice(&checksum.to_le_bytes());
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Layout {
    /// The checksum, made odd so that zeroed memory belongs to no rules.
    pub fingerprint: u64,
    pub names_stripped: bool,
    pub version: u16,
    header_bytes: u32,
    ends: [u32; Section::ALL.len()],
    pub(super) extensions: Places,
}

impl Layout {
    /// The version comes before the checksum, which a later format may compute otherwise, and so
    /// does the length, so that a cut-off file is called that.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        if !bytes.starts_with(&MAGIC) {
            return Err(Error::NotATable);
        }
        let wrong_length = |expected| Error::WrongLength { expected, found: size(bytes.len()) };
        let version = read_at::<u16>(bytes, 4).ok_or(wrong_length(HEADER_BYTES as u32))?;
        let header_bytes = match version {
            0 => return Err(Error::Malformed { field: "format version" }),
            1 => FORMAT_1_HEADER_BYTES as u32,
            VERSION => HEADER_BYTES as u32,
            found => return Err(Error::NewerFormat { found, supported: VERSION }),
        };
        let too_short = wrong_length(header_bytes);
        let mut ends = [0; Section::ALL.len()];
        for (position, end) in ends.iter_mut().enumerate() {
            *end = read_at(bytes, CHECKSUM.end + 4 * position).ok_or(too_short)?;
        }
        let [first_end, .., last_end] = ends;
        let length: u32 = read_at(bytes, header_bytes as usize - 4).ok_or(too_short)?;
        if length as usize != bytes.len() {
            return Err(wrong_length(length));
        }
        let stored: u64 = read_at(bytes, CHECKSUM.start).ok_or(too_short)?;
        if Some(stored) != checksum(bytes) {
            return Err(Error::Checksum);
        }
        let flags: u16 = read_at(bytes, 6).ok_or(too_short)?;
        if flags & !NAMES_STRIPPED != 0 {
            return Err(Error::Malformed { field: "header flags" });
        }
        if first_end < header_bytes || last_end > length || !ends.is_sorted() {
            return Err(Error::Malformed { field: "section offset" });
        }
        let extensions = extensions::find(bytes, last_end)?;
        Ok(Self { fingerprint: stored | 1, names_stripped: flags != 0, version, header_bytes, ends, extensions })
    }

    #[inline]
    pub fn range(&self, section: Section) -> Range<usize> {
        let position = section as usize;
        let start = position.checked_sub(1).map_or(self.header_bytes, |before| self.ends[before]) as usize;
        start..self.ends[position] as usize
    }
}

/// A file with its layout. Every read is checked again, as `AsRef` may give other bytes each time.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub bytes: &'a [u8],
    pub layout: &'a Layout,
}

impl<'a> View<'a> {
    #[inline]
    pub fn section(self, section: Section) -> &'a [u8] {
        self.bytes.get(self.layout.range(section)).unwrap_or_default()
    }

    pub fn list<T: Field>(self, section: Section) -> List<'a, T> {
        List::new(self.section(section))
    }

    fn text_bytes(self, offset: u32) -> &'a [u8] {
        let rest = self.section(Section::Strings).get(offset as usize..).unwrap_or_default();
        core::ffi::CStr::from_bytes_until_nul(rest).unwrap_or_default().to_bytes()
    }

    /// The text at an offset in the strings, unless it is empty. A NUL follows it in the file.
    pub fn text(self, offset: u32) -> Option<&'a str> {
        self.text_or_empty(offset).filter(|text| !text.is_empty())
    }

    pub fn text_or_empty(self, offset: u32) -> Option<&'a str> {
        str::from_utf8(self.text_bytes(offset)).ok()
    }

    /// The text of a name field, unless names are stripped.
    pub fn name(self, field: u32) -> Option<&'a str> {
        if self.layout.names_stripped { None } else { self.text(field) }
    }

    /// The id of a name field, which is the same whether names are stripped or not.
    pub fn name_id(self, field: u32) -> u32 {
        self.name(field).map_or(field, name_id)
    }

    /// How a name field sorts against `name`.
    pub fn compare_name(self, field: u32, name: &str) -> Ordering {
        if self.layout.names_stripped { field.cmp(&name_id(name)) } else { self.text_bytes(field).cmp(name.as_bytes()) }
    }

    pub fn require_text(self, require: u16) -> Option<&'a str> {
        self.text(self.list::<u32>(Section::Requires).get(require.into())?)
    }
}
