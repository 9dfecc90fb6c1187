//! What a table says about itself before it is rolled.

use super::wire::{take, take_varint, write_varint};
use super::{MOST_DROPS, MOST_PROPERTIES, MOST_STEPS_LOG2};

const STEPS_MASK: u8 = 0x1f;
const MANY_REGISTERS: u8 = 0x20;
const USES_STATE: u8 = 0x40;
const DROPS_INACTIVE: u8 = 0x80;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Facts {
    /// The file offset of its first instruction.
    pub entry: u32,
    pub most_drops: u32,
    pub most_properties: u32,
    /// A roll takes at most 2 to this power of steps.
    pub steps_log2: u8,
    pub many_registers: bool,
    pub uses_state: bool,
    pub drops_inactive: bool,
    /// The offset in the facts section of its [`ItemList`].
    pub items: u32,
}

impl Facts {
    #[inline]
    pub fn read(mut bytes: &[u8]) -> Option<Self> {
        let flags: u8 = take(&mut bytes)?;
        let facts = Self {
            entry: take_varint(&mut bytes)?,
            most_drops: take_varint(&mut bytes)?,
            most_properties: take_varint(&mut bytes)?,
            items: take_varint(&mut bytes)?,
            steps_log2: flags & STEPS_MASK,
            many_registers: flags & MANY_REGISTERS != 0,
            uses_state: flags & USES_STATE != 0,
            drops_inactive: flags & DROPS_INACTIVE != 0,
        };
        let within_limits = facts.most_drops <= MOST_DROPS
            && facts.most_properties <= MOST_PROPERTIES
            && facts.steps_log2 <= MOST_STEPS_LOG2;
        within_limits.then_some(facts)
    }

    pub fn write(&self, out: &mut impl Extend<u8>) {
        let flags = [
            (self.many_registers, MANY_REGISTERS),
            (self.uses_state, USES_STATE),
            (self.drops_inactive, DROPS_INACTIVE),
        ];
        out.extend([flags.iter().filter(|(set, _)| *set).fold(self.steps_log2, |all, (_, flag)| all | flag)]);
        for value in [self.entry, self.most_drops, self.most_properties, self.items] {
            write_varint(value, out);
        }
    }
}

/// The positions in the items section of what a table can drop, ascending.
pub struct ItemList<'a> {
    gaps: &'a [u8],
    left: u32,
    next: u32,
}

impl<'a> ItemList<'a> {
    pub fn read(mut bytes: &'a [u8]) -> Self {
        let left = take_varint(&mut bytes).unwrap_or(0);
        Self { gaps: bytes, left, next: 0 }
    }

    pub fn write(positions: &[u32], out: &mut impl Extend<u8>) {
        write_varint(positions.len() as u32, out);
        let mut next = 0;
        for &position in positions {
            write_varint(position - next, out);
            next = position + 1;
        }
    }
}

impl Iterator for ItemList<'_> {
    type Item = u32;

    fn next(&mut self) -> Option<u32> {
        self.left = self.left.checked_sub(1)?;
        let position = self.next.checked_add(take_varint(&mut self.gaps)?)?;
        self.next = position.checked_add(1)?;
        Some(position)
    }
}
