//! Runs code that only draws and drops. With no registers to clear and no steps to count, it is
//! quicker than the interpreter, and it rolls the same dice.

use super::sample::{Sample, by_inputs, count_by_chance, draw, face, put};
use crate::dice::Fair;
use crate::format::UNSET;
use crate::format::cases::{Faces, class_of};
use crate::format::data::{Alias, BUNDLES, SLOTS};
use crate::format::instruction::{Instruction, MOST_STRAIGHT, dispatch, take_list};
use crate::{Rng, Stack};

/// Whether the code at `entry` is straight, or begins by choosing some that should be.
pub(crate) fn is_at(bytes: &[u8], entry: u32) -> bool {
    let mut next = entry as usize;
    let mut code = core::iter::from_fn(|| Instruction::take(bytes, &mut next)).take(MOST_STRAIGHT);
    let last = code.find(|instruction| !instruction.is_straight());
    matches!(last, Some(Instruction::End {} | Instruction::Cases { .. } | Instruction::Faces { .. }))
}

/// Tells how many drops it put in `room`, or leaves `rng` as it was for the interpreter, which
/// knows what to refuse. The compiler puts whatever may be refused before the first drop.
#[inline(never)]
pub(crate) fn roll(bytes: &[u8], entry: u32, inputs: &[i64], rng: &mut Rng, room: &mut [Stack]) -> Option<usize> {
    let mut words = rng.clone();
    let count =
        run(bytes, entry as usize, inputs, &mut Fair::new(&mut words), room).filter(|&count| count <= room.len())?;
    *rng = words;
    Some(count)
}

#[inline(always)]
fn run(bytes: &[u8], mut next: usize, inputs: &[i64], dice: &mut Fair<Rng>, room: &mut [Stack]) -> Option<usize> {
    let mut count = 0;
    for _ in 0..MOST_STRAIGHT {
        let at = next;
        dispatch! { bytes, next;
            End {} => return Some(count),
            Need { input } => _ = inputs.get(usize::from(input)).filter(|&&value| value != UNSET)?,
            Cases { map, classes } => {
                let label = take_list(bytes, &mut next, classes.into())?.get(usize::from(class_of(bytes, map, inputs)?))?;
                next = at.wrapping_add_signed(i32::from_le_bytes(*label) as isize);
            },
            Faces { by, faces, .. } => return Some(put(face(Faces::of(bytes, faces, by, inputs)?, dice), room, count)),
            DropOne { item } => count = put(Stack { item, count: 1 }, room, count),
            DropRange { item, least, span } => {
                count = put(Stack { item, count: u32::from(least) + draw(dice, span.into()) as u32 }, room, count);
            },
            DropChance { item, least, span, wins, sides } => {
                count = put(Stack { item, count: count_by_chance(dice, least, span, wins.into(), sides.into()) }, room, count);
            },
            DropByInputs { slot, first, second, sides } => {
                count = put(by_inputs(each::DropByInputs { slot, first, second, sides }, inputs, dice)?, room, count);
            },
            Pick { alias } => count = Alias::<SLOTS>::read(bytes, alias)?.once(dice, room, count)?,
            PickWide { alias } => count = Alias::<BUNDLES>::read(bytes, alias)?.once(dice, room, count)?,
            Picks { alias, times } => count = Alias::<SLOTS>::read(bytes, alias)?.repeatedly(times, dice, room, count)?,
            PicksWide { alias, times } => count = Alias::<BUNDLES>::read(bytes, alias)?.repeatedly(times, dice, room, count)?,
        }
    }
    None
}
