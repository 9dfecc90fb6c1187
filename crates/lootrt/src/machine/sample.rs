//! Draws. A pick from an alias table takes the same few multiplications for 10 outcomes or 10,000.

use core::hint::select_unpredictable;

use crate::Stack;
use crate::dice::Dice;
use crate::format::data::{Alias, BUNDLES, Bundle, Packed, SLOTS, Slot, WIDE};
use crate::format::wire::Field;

#[inline(always)]
pub fn draw(dice: &mut impl Dice, sides: u64) -> u64 {
    dice.batch(sides);
    dice.die(sides)
}

#[inline(always)]
pub fn chance(dice: &mut impl Dice, wins: u64, sides: u64) -> bool {
    dice.batch(sides);
    dice.under(wins, sides)
}

/// `least + die(span)`, `wins` times in `sides`, and otherwise 0.
#[inline(always)]
pub fn count_by_chance(dice: &mut impl Dice, least: u16, span: u16, wins: u64, sides: u32) -> u32 {
    dice.batch(u64::from(sides) * u64::from(span));
    let passed = dice.under(wins, sides.into());
    select_unpredictable(passed, u32::from(least) + dice.die(span.into()) as u32, 0)
}

/// `least + die(span)` picks, each made by `pick`.
#[inline(always)]
pub fn sample<'a, D: Dice, const COLUMN: usize>(
    alias: Alias<'a, COLUMN>,
    least: u8,
    span: u8,
    dice: &mut D,
    room: &mut [Stack],
    pick: impl Fn(Alias<'a, COLUMN>, &mut D, &mut [Stack], usize) -> Option<usize>,
) -> Option<usize> {
    let picks = u32::from(least) + if span > 1 { draw(dice, span.into()) as u32 } else { 0 };
    if picks == 1 { pick(alias, dice, room, 0) } else { repeatedly(picks, alias, dice, room, pick) }
}

/// Out of line, so that its loop has the processor's registers to itself.
#[inline(never)]
fn repeatedly<A: Copy, D>(
    picks: u32,
    alias: A,
    dice: &mut D,
    room: &mut [Stack],
    pick: impl Fn(A, &mut D, &mut [Stack], usize) -> Option<usize>,
) -> Option<usize> {
    (0..picks).try_fold(0, |count, _| pick(alias, dice, room, count))
}

impl<const COLUMN: usize> Alias<'_, COLUMN> {
    /// Starts a batch, and gives the position of the outcome.
    #[inline(always)]
    pub(crate) fn choose(self, dice: &mut impl Dice) -> Option<usize> {
        dice.batch(self.product);
        let own = dice.die(self.columns as u64) as usize;
        let column = Packed::read(self.column(own)?)?;
        Some(select_unpredictable(dice.under(column.height(), self.height), own, column.index()))
    }
}

impl Alias<'_, SLOTS> {
    /// Adds one outcome to the `count` drops in `room`, and gives the new count. The slot is
    /// written and only then counted, if it holds anything: no branch depends on luck.
    #[inline(always)]
    pub(crate) fn sample(self, dice: &mut impl Dice, room: &mut [Stack], count: usize) -> Option<usize> {
        let Slot { item, least, span } = Slot::read(&self.column(self.choose(dice)?)?[Packed::SIZE..])?;
        let stack = Stack { item, count: u32::from(least) + dice.die(span.into()) as u32 };
        if let Some(place) = room.get_mut(count) {
            *place = stack;
        }
        Some(count + usize::from(stack.count != 0))
    }
}

impl Alias<'_, BUNDLES> {
    /// The same for a bundle, all of which is copied however short it is.
    #[inline(always)]
    pub(crate) fn sample(self, dice: &mut impl Dice, room: &mut [Stack], count: usize) -> Option<usize> {
        let Bundle { drops, span, varied, length } = Bundle::read(&self.column(self.choose(dice)?)?[Packed::SIZE..])?;
        let extra = dice.die(span.into()) as u32;
        let vary = |stack: &mut Stack| stack.count = stack.count.wrapping_add(extra);
        let (room, varied) = (room.get_mut(count..).unwrap_or_default(), usize::from(varied) % WIDE);
        if let Some(places) = room.first_chunk_mut::<WIDE>() {
            *places = drops;
            vary(&mut places[varied]);
        } else {
            room.iter_mut().zip(drops).for_each(|(place, stack)| *place = stack);
            room.get_mut(varied).into_iter().for_each(vary);
        }
        Some(count + usize::from(length))
    }
}
