//! The parts of a drop: its affixes, say. They lie among the rolled properties.

use crate::drops::{PART, PART_PROPERTY};
use crate::{Dropped, DropsIn, RolledProperty};

/// Something that was dropped inside a drop's `with`.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    head: RolledProperty,
    properties: &'a [RolledProperty],
}

impl<'a> Part<'a> {
    /// The item's id.
    pub fn item(self) -> u32 {
        self.head.id
    }

    /// How many: never 0.
    pub fn count(self) -> u32 {
        self.head.value as u32
    }

    /// The properties that were rolled for it, each once, in order of name.
    pub fn properties(self) -> impl ExactSizeIterator<Item = RolledProperty> + 'a {
        self.properties.iter().copied()
    }

    /// The value of one property, if it was rolled.
    pub fn property(self, id: u32) -> Option<i64> {
        self.properties().find(|property| property.id == id).map(RolledProperty::value)
    }
}

impl<'a> Dropped<'a> {
    /// Its parts, in the order that they were made.
    pub fn parts(self) -> impl Iterator<Item = Part<'a>> + 'a {
        let runs = self.entries().chunk_by(|_, next| next.kind() == PART_PROPERTY).filter_map(<[_]>::split_first);
        runs.filter(|(head, _)| head.kind() == PART).map(|(&head, properties)| Part { head, properties })
    }
}

impl<D, P: AsMut<[RolledProperty]>> DropsIn<D, P> {
    /// Leaves only the drops' own properties, for callers of `lootrt-ffi` that know of no parts.
    #[doc(hidden)]
    pub fn discard_parts(&mut self) {
        let (entries, mut kept) = (self.properties.as_mut(), 0);
        for position in 0..self.filled.properties.min(entries.len()) {
            entries[kept] = entries[position];
            kept += usize::from(entries[kept].is_own());
        }
        self.filled.properties = kept;
    }
}

impl core::fmt::Debug for Part<'_> {
    fn fmt(&self, out: &mut core::fmt::Formatter) -> core::fmt::Result {
        write!(out, "{} x {} ", self.item(), self.count())?;
        out.debug_map().entries(self.properties().map(|property| (property.id, property.value))).finish()
    }
}
