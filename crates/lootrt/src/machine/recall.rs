//! What a roll asks about the drops and parts that it has made, and about the sets in its state.

use super::Machine;
use super::registers::Steps;
use crate::drops::{PART, PART_PROPERTY};
use crate::format::data::Words;
use crate::format::search::{Dictionary, SEARCH_STEPS};

impl Machine<'_> {
    /// Whether a drop at one of the positions `from..until` is of that class.
    pub(super) fn made(&self, class: i64, from: usize, until: u64, classes: u32, steps: &mut Steps) -> Option<bool> {
        let until = until.min(self.out.count() as u64) as usize;
        let made = self.out.stacks().get(from.min(until)..until)?;
        steps.charge(u32::try_from(made.len()).ok()?.checked_mul(SEARCH_STEPS)?)?;
        let classes = Dictionary::read(self.view.bytes, classes)?;
        Some(made.iter().any(|stack| classes.find(stack.item) == class))
    }

    /// Whether a part from entry `from` on is of that class.
    pub(super) fn part_made(&self, class: i64, from: usize, classes: u32, steps: &mut Steps) -> Option<bool> {
        let made = self.out.entries()?.get(from..)?;
        steps.charge(u32::try_from(made.len()).ok()?.checked_mul(SEARCH_STEPS)?)?;
        let classes = Dictionary::read(self.view.bytes, classes)?;
        Some(made.iter().any(|entry| entry.kind() == PART && classes.find(entry.id) == class))
    }

    /// The entry and the item of the last drop's nearest part before entry `cursor`, if it has one.
    pub(super) fn previous_part(&self, cursor: usize, steps: &mut Steps) -> Option<Option<(usize, u32)>> {
        let earlier = self.out.entries()?.get(..cursor)?.iter().enumerate().rev();
        for (at, entry) in earlier.take_while(|(_, entry)| entry.position() + 1 == self.out.count()) {
            steps.charge(1)?;
            if entry.kind() == PART {
                return Some(Some((at, entry.id)));
            }
        }
        Some(None)
    }

    /// The value of a property of the part at entry `part`, if it was rolled.
    pub(super) fn part_property(&self, part: usize, id: u32, steps: &mut Steps) -> Option<Option<i64>> {
        let own = self.out.entries()?.get(part..)?.iter().skip(1);
        for entry in own.take_while(|entry| entry.kind() == PART_PROPERTY) {
            steps.charge(1)?;
            if entry.id == id {
                return Some(Some(entry.value));
            }
        }
        Some(None)
    }

    pub(super) fn set(&mut self, Words { first, count }: Words) -> Option<&mut [i64]> {
        self.state.get_mut(first as usize..)?.get_mut(..count as usize)
    }

    /// The word and the bit of the member at a position. One below 0 has neither.
    pub(super) fn member(&mut self, set: Words, member: i64) -> Option<Option<(&mut i64, i64)>> {
        let Ok(member) = usize::try_from(member) else { return Some(None) };
        Some(Some((self.set(set)?.get_mut(member / 64)?, 1 << (member % 64))))
    }
}
