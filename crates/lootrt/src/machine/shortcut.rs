//! Rolls that are a single draw, and so skip the interpreter.

use super::arithmetic::product;
use super::sample::{count_by_chance, draw};
use crate::Stack;
use crate::dice::Dice;
use crate::format::UNSET;
use crate::format::data::{Alias, BUNDLES, Linear, SLOTS, Selector, Slot, TO_BUNDLES, TO_SLOTS, faces};
use crate::format::instruction::Instruction;
use crate::format::wire::read_at;

/// A table's first instruction, decoded ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shortcut {
    None,
    /// A `Shortcut` with one case: its alias table.
    Bundles(u32),
    Slots(u32),
    /// A `Shortcut` with several.
    BundlesBy(Cases),
    SlotsBy(Cases),
    FacesBy(Cases),
    /// A `DropByInputs`, then `End`.
    Chance {
        slot: Slot,
        first: Linear,
        second: Linear,
        sides: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cases {
    /// The file offset of the list.
    list: u32,
    first: Selector,
    second: Selector,
}

impl Cases {
    /// The offset that is listed for these inputs, if there is one.
    #[inline(always)]
    fn choose(self, bytes: &[u8], inputs: &[i64]) -> Option<u32> {
        let within = if self.second.cases == 1 { 0 } else { case(self.second, inputs)? };
        let case = case(self.first, inputs)? * usize::from(self.second.cases) + within;
        read_at(bytes, (self.list as usize).checked_add(case.checked_mul(4)?)?).filter(|&offset| offset != 0)
    }
}

impl Shortcut {
    pub fn at(bytes: &[u8], mut at: usize) -> Self {
        match Instruction::take(bytes, &mut at) {
            Some(Instruction::Shortcut { first, second, kind }) => {
                let only = read_at(bytes, at).filter(|&offset| offset != 0 && (first.cases, second.cases) == (1, 1));
                let cases = Cases { list: at as u32, first, second };
                match kind {
                    TO_SLOTS => only.map_or(Self::SlotsBy(cases), Self::Slots),
                    TO_BUNDLES => only.map_or(Self::BundlesBy(cases), Self::Bundles),
                    _ => Self::FacesBy(cases),
                }
            }
            Some(Instruction::DropByInputs { slot, first, second, sides })
                if matches!(Instruction::take(bytes, &mut at), Some(Instruction::End {})) =>
            {
                Self::Chance { slot, first, second, sides }
            }
            _ => Self::None,
        }
    }

    /// Writes the drops into `room` and tells how many there are, or leaves the roll to the interpreter.
    #[inline(always)]
    pub fn roll(&self, bytes: &[u8], inputs: &[i64], dice: &mut impl Dice, room: &mut [Stack]) -> Option<usize> {
        let only = |stack: Stack, room: &mut [Stack]| {
            *room.first_mut()? = stack;
            Some(usize::from(stack.count != 0))
        };
        let (alias, wide) = match *self {
            Self::None => return None,
            Self::Bundles(alias) => (alias, true),
            Self::Slots(alias) => (alias, false),
            Self::BundlesBy(cases) => (cases.choose(bytes, inputs)?, true),
            Self::SlotsBy(cases) => (cases.choose(bytes, inputs)?, false),
            Self::FacesBy(cases) => {
                let (count, faces) = faces(bytes, cases.choose(bytes, inputs)?)?;
                let face = u64::from_le_bytes(*faces.get(draw(dice, count.into()) as usize)?);
                return only(Stack { item: face as u32, count: (face >> 32) as u32 }, room);
            }
            Self::Chance { slot, first, second, sides } => {
                let input =
                    |linear: Linear| inputs.get(usize::from(linear.input)).copied().filter(|&value| value != UNSET);
                let wins = product(first, input(first)?, second, input(second)?)?;
                return only(
                    Stack { item: slot.item, count: count_by_chance(dice, slot.least, slot.span, wins, sides) },
                    room,
                );
            }
        };
        let count = if wide {
            Alias::<BUNDLES>::read(bytes, alias)?.sample(dice, room, 0)
        } else {
            Alias::<SLOTS>::read(bytes, alias)?.sample(dice, room, 0)
        };
        count.filter(|&count| count <= room.len())
    }
}

#[inline(always)]
fn case(selector: Selector, inputs: &[i64]) -> Option<usize> {
    let case = inputs.get(usize::from(selector.input))?.wrapping_sub(selector.least.into()) as u64;
    (case < selector.cases.into()).then_some(case as usize)
}
