//! The caller's buffer while a roll fills it.

use crate::drops::{Filled, PART};
use crate::{RolledProperty, Stack};

/// Under a `limit` the lengths may run past the buffer for a while. What lies there is about to
/// be discarded, so it is not stored.
pub(crate) struct Output<'a> {
    stacks: &'a mut [Stack],
    properties: &'a mut [RolledProperty],
    /// What was there before this roll.
    kept: Filled,
    filled: Filled,
}

impl<'a> Output<'a> {
    #[inline(always)]
    pub(crate) fn new(stacks: &'a mut [Stack], properties: &'a mut [RolledProperty], kept: Filled) -> Self {
        Self { stacks, properties, kept, filled: kept }
    }

    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        self.filled.stacks
    }

    #[inline(always)]
    pub(crate) fn stacks(&self) -> &[Stack] {
        self.stacks
    }

    /// The properties and parts so far, if all are stored.
    #[inline(always)]
    pub(crate) fn entries(&self) -> Option<&[RolledProperty]> {
        self.properties.get(..self.filled.properties)
    }

    /// Always writes, and only then counts the drop if there is one: no branch depends on luck.
    #[inline(always)]
    pub(crate) fn push(&mut self, item: u32, count: u32) {
        if let Some(stack) = self.stacks.get_mut(self.filled.stacks) {
            *stack = Stack { item, count };
        }
        self.filled.stacks += usize::from(count != 0);
    }

    /// Hands the room that is left to `write`, which tells how many drops it made.
    #[inline(always)]
    pub(crate) fn fill(&mut self, write: impl FnOnce(&mut [Stack]) -> Option<usize>) -> Option<()> {
        self.filled.stacks += write(self.stacks.get_mut(self.filled.stacks..).unwrap_or_default())?;
        Some(())
    }

    /// Gives the last drop an entry of that kind.
    #[inline]
    pub(crate) fn attach(&mut self, kind: u32, id: u32, value: i64) -> Option<()> {
        let drop = self.filled.stacks.checked_sub(1).filter(|&drop| drop >= self.kept.stacks)?;
        if let Some(property) = self.properties.get_mut(self.filled.properties) {
            *property = RolledProperty { drop: drop as u32 | kind, id, value };
        }
        self.filled.properties += 1;
        Some(())
    }

    #[inline]
    pub(crate) fn keep(&mut self, most: usize) {
        let stacks = self.filled.stacks.min(most).max(self.kept.stacks);
        if stacks < self.filled.stacks {
            let stored = self.properties.get(..self.filled.properties).unwrap_or(self.properties);
            let properties = stored.partition_point(|property| property.position() < stacks);
            self.filled = Filled { stacks, properties };
        }
    }

    #[inline(always)]
    pub(crate) fn fits(&self) -> bool {
        self.filled.stacks <= self.stacks.len() && self.filled.properties <= self.properties.len()
    }

    #[inline(always)]
    pub(crate) fn filled(&self) -> Filled {
        self.filled
    }

    /// Removes this roll's drops and parts of the items that are not wanted, with their properties.
    #[inline]
    pub(crate) fn retain(&mut self, wanted: impl Fn(u32) -> bool) {
        let (mut to, mut next_property) = (self.kept, self.kept.properties);
        for position in self.kept.stacks..self.filled.stacks.min(self.stacks.len()) {
            let stack = self.stacks[position];
            let is_wanted = wanted(stack.item);
            let mut part_is_wanted = true;
            while next_property < self.filled.properties
                && let Some(&property) = self.properties.get(next_property)
                && property.position() == position
            {
                self.properties[to.properties] =
                    RolledProperty { drop: to.stacks as u32 | property.kind(), ..property };
                if property.kind() == PART {
                    part_is_wanted = wanted(property.id);
                }
                to.properties += usize::from(is_wanted && (part_is_wanted || property.is_own()));
                next_property += 1;
            }
            self.stacks[to.stacks] = stack;
            to.stacks += usize::from(is_wanted);
        }
        self.filled = to;
    }
}
