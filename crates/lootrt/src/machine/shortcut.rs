//! Rolls that are a single draw, and so skip the interpreter.

use super::arithmetic::product;
use super::sample::count_by_chance;
use crate::Stack;
use crate::dice::Dice;
use crate::format::data::{Alias, BUNDLES, Linear, SLOTS, Selector, Slot, WIDE};
use crate::format::instruction::Instruction;
use crate::format::wire::read_at;

/// A table's first instruction, decoded ahead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shortcut {
    None,
    /// A `Shortcut` with one case: its alias table.
    Bundles(u32),
    Slots(u32),
    /// A `Shortcut` with several: the file offset of its list.
    Cases {
        list: u32,
        first: Selector,
        second: Selector,
        wide: bool,
    },
    /// A `DropByInputs`, then `End`.
    Chance {
        slot: Slot,
        first: Linear,
        second: Linear,
        sides: u32,
    },
}

impl Shortcut {
    pub fn at(bytes: &[u8], mut at: usize) -> Self {
        match Instruction::take(bytes, &mut at) {
            Some(Instruction::Shortcut { first, second, wide }) => {
                match ((first.cases, second.cases), read_at(bytes, at)) {
                    ((1, 1), Some(alias @ 1..)) if wide != 0 => Self::Bundles(alias),
                    ((1, 1), Some(alias @ 1..)) => Self::Slots(alias),
                    _ => Self::Cases { list: at as u32, first, second, wide: wide != 0 },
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
    pub fn roll(&self, bytes: &[u8], inputs: &[i64], dice: &mut impl Dice, room: &mut [Stack; WIDE]) -> Option<usize> {
        let (alias, wide) = match *self {
            Self::None => return None,
            Self::Bundles(alias) => (alias, true),
            Self::Slots(alias) => (alias, false),
            Self::Cases { list, first, second, wide } => {
                let within = if second.cases == 1 { 0 } else { case(second, inputs)? };
                let case = case(first, inputs)? * usize::from(second.cases) + within;
                (read_at(bytes, (list as usize).checked_add(case.checked_mul(4)?)?).filter(|&alias| alias != 0)?, wide)
            }
            Self::Chance { slot, first, second, sides } => {
                let input = |linear: Linear| {
                    inputs.get(usize::from(linear.input)).copied().filter(|&value| value != crate::format::UNSET)
                };
                let wins = product(first, input(first)?, second, input(second)?)?;
                room[0] = Stack { item: slot.item, count: count_by_chance(dice, slot.least, slot.span, wins, sides) };
                return Some(usize::from(room[0].count != 0));
            }
        };
        if wide {
            Alias::<BUNDLES>::read(bytes, alias)?.sample(dice, room, 0).filter(|&count| count <= WIDE)
        } else {
            Alias::<SLOTS>::read(bytes, alias)?.sample(dice, room, 0)
        }
    }
}

#[inline(always)]
fn case(selector: Selector, inputs: &[i64]) -> Option<usize> {
    let case = inputs.get(usize::from(selector.input))?.wrapping_sub(selector.least.into()) as u64;
    (case < selector.cases.into()).then_some(case as usize)
}
