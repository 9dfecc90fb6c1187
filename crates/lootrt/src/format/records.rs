//! The sections that describe what the rules declare.
//!
//! A `name` is an offset in the strings or, if names are stripped, the name's id.

use super::facts::Facts;
use super::wire::{List, records};
use super::{Section, View};

/// A variable's `kind`, where it is not the position of an enum.
pub const KIND_NUMBER: u32 = u32::MAX;
pub const KIND_BOOL: u32 = u32::MAX - 1;
/// Set in a label's `owner` for a table, and clear for an item.
pub const LABEL_OF_TABLE: u32 = 1 << 31;

records! {
    /// Sorted by name or, if names are stripped, by id.
    TableRecord {
        name: u32,
        /// An offset in the facts section.
        facts: u32,
    }

    /// Sorted by id.
    ItemRecord {
        id: u32,
        /// 0 if names are stripped.
        name: u32,
    }

    /// An input, state variable or property, sorted by name. State keeps its names when the rest
    /// are stripped, because saves hold them.
    VariableRecord {
        name: u32,
        kind: u32,
        /// For an enum, these three are positions among its variants.
        least: i64,
        most: i64,
        default: i64,
    }

    /// Sorted by name.
    EnumRecord {
        name: u32,
        first_variant: u32,
        variants: u32,
    }

    VariantRecord {
        name: u32,
        id: u32,
    }

    /// Sorted by owner.
    LabelRecord {
        /// The position of an item, or of a table with [`LABEL_OF_TABLE`].
        owner: u32,
        text: u32,
    }
}

impl<'a> View<'a> {
    pub fn tables(self) -> List<'a, TableRecord> {
        self.list(Section::Tables)
    }

    pub fn facts(self, table: TableRecord) -> Option<Facts> {
        Facts::read(self.section(Section::Facts).get(table.facts as usize..)?)
    }

    pub fn items(self) -> List<'a, ItemRecord> {
        self.list(Section::Items)
    }

    /// The inputs, state variables or properties.
    #[inline]
    pub fn variables(self, section: Section) -> List<'a, VariableRecord> {
        self.list(section)
    }

    #[inline]
    pub fn variants_of(self, record: EnumRecord) -> Option<List<'a, VariantRecord>> {
        self.list(Section::Variants).part(record.first_variant, record.variants)
    }

    /// The variants of a variable's `kind`, if it is an enum.
    #[inline]
    pub fn variants(self, kind: u32) -> Option<List<'a, VariantRecord>> {
        self.variants_of(self.list(Section::Enums).get(kind as usize)?)
    }

    pub fn label(self, owner: u32) -> Option<&'a str> {
        let (_, label) = self.list::<LabelRecord>(Section::Labels).search(|label| label.owner.cmp(&owner))?;
        self.text(label.text)
    }

    pub fn is_inactive(self, item: u32) -> bool {
        self.list::<u32>(Section::Inactive).search(|id| id.cmp(&item)).is_some()
    }
}
