//! The sections that follow the strings from format 2 on. Each says what it is and how long, so a
//! reader can skip one that it does not know.

use super::View;
use super::wire::{Field, List, records, take};
use crate::Error;

/// The flag of a section without which rolls would be wrong.
pub const REQUIRED: u16 = 1;

/// Its number is its `kind` in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extension {
    Sets,
    Members,
    Containers,
    TextProperties,
    Texts,
}

impl Extension {
    pub const ALL: [Self; 5] = [Self::Sets, Self::Members, Self::Containers, Self::TextProperties, Self::Texts];

    pub fn flags(self) -> u16 {
        if matches!(self, Self::Sets | Self::Members) { REQUIRED } else { 0 }
    }
}

records! {
    /// `length` bytes follow it. Sections lie in order of kind.
    ExtensionHeader {
        kind: u16,
        flags: u16,
        length: u32,
    }

    /// Sorted by name, which is a text even if names are stripped. The sets' members lie in that
    /// order, and so do their bits, which follow the state variables, each set from a new word.
    SetRecord {
        name: u32,
        members: u32,
    }

    /// Sorted by item within a set. The name is a text, because saves hold it.
    MemberRecord {
        item: u32,
        name: u32,
    }

    /// Sorted by item.
    ContainerRecord {
        item: u32,
        /// A position in the tables section.
        table: u32,
    }

    /// Sorted by item, then property.
    TextRecord {
        item: u32,
        /// The id of its name.
        property: u32,
        text: u32,
    }
}

/// The file offsets at which each known section starts and ends.
pub(super) type Places = [[u32; 2]; Extension::ALL.len()];

/// `start` is where the strings end, in a file whose length fits 32 bits.
pub(super) fn find(bytes: &[u8], start: u32) -> Result<Places, Error> {
    let malformed = Error::Malformed { field: "section header" };
    let (mut places, mut rest, mut last) = (Places::default(), bytes.get(start as usize..).ok_or(malformed)?, None);
    while !rest.is_empty() {
        let ExtensionHeader { kind, flags, length } = take(&mut rest).ok_or(malformed)?;
        let start = (bytes.len() - rest.len()) as u32;
        rest.split_off(..length as usize).filter(|_| last.replace(kind) < Some(kind)).ok_or(malformed)?;
        match places.get_mut(usize::from(kind)) {
            Some(place) => *place = [start, start + length],
            None if flags & REQUIRED != 0 => return Err(Error::UnknownSection { kind }),
            None => {}
        }
    }
    Ok(places)
}

impl<'a> View<'a> {
    /// Empty if the file lacks it.
    pub fn extension<T: Field>(self, extension: Extension) -> List<'a, T> {
        let [start, end] = self.layout.extensions[extension as usize];
        List::new(self.bytes.get(start as usize..end as usize).unwrap_or_default())
    }
}
