//! Runs code that only draws and drops. With no registers to clear and no steps to count, it is
//! quicker than the interpreter, and it rolls the same dice.

use core::ops::Range;

use super::by_class;
use super::sample::{Sample, between, by_inputs, by_ratio, count_by_chance, draw, face, narrow, put};
use crate::dice::Fair;
use crate::format::UNSET;
use crate::format::cases::{Faces, class_of};
use crate::format::classes::Map;
use crate::format::data::{Alias, BUNDLES, SLOTS};
use crate::format::instruction::{Instruction, MOST_STRAIGHT, dispatch, take_items, take_list};
use crate::{Rng, Stack};

/// The instructions from `entry` on, each with its place, as a straight roll comes to them: it makes one call at a time.
pub(super) fn code(bytes: &[u8], entry: u32) -> impl Iterator<Item = (Range<u32>, Instruction)> {
    let (mut next, mut link) = (entry as usize, None);
    let step = move || {
        let (start, instruction) = (next as u32, Instruction::take(bytes, &mut next)?);
        let place = start..next as u32;
        take_list(bytes, &mut next, instruction.list_length())?;
        (next, link) = match (instruction, link) {
            (Instruction::Call { routine, .. }, None) => (routine as usize, Some(next)),
            (Instruction::Return { .. }, Some(back)) => (back, None),
            _ => return Some(Some((place, instruction))),
        };
        Some(None)
    };
    core::iter::from_fn(step).take(MOST_STRAIGHT).flatten()
}

/// Whether the code at `entry` is straight, or begins by choosing some that should be.
pub(crate) fn is_at(bytes: &[u8], entry: u32, uses_state: bool) -> bool {
    // A wide input sends the roll back to the interpreter, which is too late once state is set.
    let mut has_set = false;
    let is_last = |instruction: &Instruction| {
        use Instruction::{DropBetween, DropByInputs, DropByRatio, PickSettingBy};
        has_set |= matches!(instruction, PickSettingBy { .. });
        !instruction.is_straight()
            || (has_set && matches!(instruction, DropByInputs { .. } | DropBetween { .. } | DropByRatio { .. }))
    };
    match code(bytes, entry).map(|(_, instruction)| instruction).find(is_last) {
        Some(Instruction::End {}) => true,
        Some(Instruction::Cases { .. } | Instruction::Faces { .. }) => !uses_state,
        _ => false,
    }
}

/// Tells how many drops it put in `room`, or leaves `rng` as it was for the interpreter, which
/// knows what to refuse. The compiler puts whatever may be refused before the first drop.
#[inline(never)]
pub(crate) fn roll(
    bytes: &[u8],
    entry: u32,
    inputs: &[i64],
    state: &mut [i64],
    rng: &mut Rng,
    room: &mut [Stack],
) -> Option<usize> {
    let mut words = rng.clone();
    let count = run(bytes, entry as usize, inputs, state, &mut Fair::new(&mut words), room)
        .filter(|&count| count <= room.len())?;
    *rng = words;
    Some(count)
}

#[inline(always)]
fn run(
    bytes: &[u8],
    mut next: usize,
    inputs: &[i64],
    state: &mut [i64],
    dice: &mut Fair<Rng>,
    room: &mut [Stack],
) -> Option<usize> {
    let (mut count, mut link) = (0, 0);
    for _ in 0..MOST_STRAIGHT {
        let at = next;
        dispatch! { bytes, next;
            End {} => return Some(count),
            Call { routine, .. } => (link, next) = (link == 0).then_some((next, routine as usize))?,
            Return { .. } => next = core::mem::take(&mut link),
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
            Class { map, .. } => _ = Map::at(bytes, map)?.class(inputs, state).ok()?,
            PickBy { map, items } => {
                let (picks, items) = (by_class::Picks::at(bytes, map)?, take_items(bytes, &mut next, items)?);
                count = put(picks.slot(picks.map.class(inputs, state).ok()?, items, dice)?, room, count);
            },
            PickWideBy { map, items } => {
                let (picks, items) = (by_class::Picks::at(bytes, map)?, take_items(bytes, &mut next, items)?);
                count += picks.bundle(picks.map.class(inputs, state).ok()?, dice)?.write(items, room.get_mut(count..)?)?;
            },
            PickSettingBy { map, first, second, items } => {
                let (picks, items) = (by_class::Picks::at(bytes, map)?, take_items(bytes, &mut next, items)?);
                let (stack, values) = picks.setting(picks.map.class(inputs, state).ok()?, items, dice)?;
                by_class::set(state, [first, second], values);
                count = put(stack, room, count);
            },
            DropAmongBy { map, rows } => {
                let (map, rows) = (Map::at(bytes, map)?, bytes.get(rows as usize..)?);
                count = put(by_class::among(map, map.class(inputs, state).ok()?, rows, dice)?, room, count);
            },
            DropBetween { item, least, span } => count = put(between(item, narrow(inputs, least, span)?, dice), room, count),
            DropByRatio { slot, wins, sides } => count = put(by_ratio(slot, narrow(inputs, wins, sides)?, dice), room, count),
        }
    }
    None
}
