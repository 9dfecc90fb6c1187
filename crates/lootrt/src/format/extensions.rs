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
    Values,
    Tags,
    Tagged,
    OddsTables,
    OddsRanges,
    OddsCases,
    OddsRows,
}

impl Extension {
    pub const ALL: [Self; 12] = [
        Self::Sets,
        Self::Members,
        Self::Containers,
        Self::TextProperties,
        Self::Texts,
        Self::Values,
        Self::Tags,
        Self::Tagged,
        Self::OddsTables,
        Self::OddsRanges,
        Self::OddsCases,
        Self::OddsRows,
    ];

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

    /// A declared value that is not its property's default, sorted as texts are. The section is there, if
    /// empty, wherever the rules have properties and the catalogue is not stripped.
    ValueRecord {
        item: u32,
        property: u32,
        /// As the engine sees it.
        value: i64,
    }

    /// Sorted by name. From `first`, the tagged section has its items' ids and then its tables' positions, each ascending.
    TagRecord {
        name: u32,
        first: u32,
        items: u32,
        tables: u32,
    }

    /// Sorted by table. Each of its cases has a range for each of the same `variables`.
    OddsTableRecord {
        table: u32,
        first_case: u32,
        cases: u16,
        first_range: u32,
        variables: u8,
    }

    OddsRangeRecord {
        /// The position of an input, or of a state variable with [`RANGE_OF_STATE`].
        variable: u32,
        /// For an enum, positions among its variants.
        least: i64,
        most: i64,
    }

    OddsCaseRecord {
        first_row: u32,
        rows: u32,
    }

    /// Sorted by item within a case.
    OddsRowRecord {
        item: u32,
        chance: u64,
        mean: u64,
    }
}

pub const RANGE_OF_STATE: u32 = 1 << 31;
/// The most variables that a table's odds can hang on.
pub const MOST_ODDS_VARIABLES: usize = 32;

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
    pub fn has(self, extension: Extension) -> bool {
        self.layout.extensions[extension as usize] != [0, 0]
    }

    /// Empty if the file lacks it.
    pub fn extension<T: Field>(self, extension: Extension) -> List<'a, T> {
        let [start, end] = self.layout.extensions[extension as usize];
        List::new(self.bytes.get(start as usize..end as usize).unwrap_or_default())
    }
}
