//! Draws. A pick from an alias table takes the same few multiplications for 10 outcomes or 10,000.

use core::hint::select_unpredictable;

use crate::Stack;
use crate::dice::{Batch, Dice};
use crate::format::cases::{Faces, MOST_FACES, both};
use crate::format::data::{Alias, BUNDLES, Bundle, Linear, Packed, SLOTS, Slot, Times, WIDE, lookup};
use crate::format::instruction::each::DropByInputs;
use crate::format::search::rank;
use crate::format::wire::Field;

#[inline(always)]
pub(crate) fn draw(dice: &mut impl Batch, sides: u64) -> u64 {
    dice.batch(sides);
    dice.die(sides)
}

#[inline(always)]
pub(crate) fn chance(dice: &mut impl Batch, wins: u64, sides: u64) -> bool {
    dice.batch(sides);
    dice.under(wins, sides)
}

/// `least + die(span)`, `wins` times in `sides`, and otherwise 0.
#[inline(always)]
pub(crate) fn count_by_chance(dice: &mut impl Batch, least: u16, span: u16, wins: u64, sides: u32) -> u32 {
    dice.batch(u64::from(sides) * u64::from(span));
    let passed = dice.under(wins, sides.into());
    select_unpredictable(passed, u32::from(least) + dice.die(span.into()) as u32, 0)
}

/// Two linears of inputs that fit in 32 bits, which spares the checks for overflow. One that is not set does not.
#[inline(always)]
pub(crate) fn narrow(inputs: &[i64], first: Linear, second: Linear) -> Option<(i64, i64)> {
    let (a, b) = both(inputs, first.input, second.input)?;
    let (narrow_a, narrow_b) = (i64::from(a as i32), i64::from(b as i32));
    let linear = |value: i64, linear: Linear| value * i64::from(linear.scale) + i64::from(linear.offset);
    ((a ^ narrow_a) | (b ^ narrow_b) == 0).then(|| (linear(narrow_a, first), linear(narrow_b, second)))
}

#[inline(always)]
pub(crate) fn by_inputs(drop: DropByInputs, inputs: &[i64], dice: &mut impl Batch) -> Option<Stack> {
    let DropByInputs { slot: Slot { item, least, span }, first, second, sides } = drop;
    let (first, second) = narrow(inputs, first, second)?;
    let wins = first.checked_mul(second)?.max(0) as u64;
    Some(Stack { item, count: count_by_chance(dice, least, span, wins, sides) })
}

#[inline(always)]
pub(crate) fn between(item: u32, (least, span): (i64, i64), dice: &mut impl Batch) -> Stack {
    Stack { item, count: (least as u32).wrapping_add(draw(dice, span as u64) as u32) }
}

#[inline(always)]
pub(crate) fn by_ratio(slot: Slot, (wins, sides): (i64, i64), dice: &mut impl Batch) -> Stack {
    Stack { item: slot.item, count: count_by_chance(dice, slot.least, slot.span, wins.max(0) as u64, sides as u32) }
}

/// One of the rows `first..end`. The lookup at `totals` has the weight before each row, and that of all.
#[inline(always)]
pub(crate) fn among(bytes: &[u8], totals: u32, first: usize, end: usize, dice: &mut impl Batch) -> Option<usize> {
    let (before, through) = (lookup(bytes, totals, first)?, lookup(bytes, totals, end)?);
    let drawn = draw(dice, through.wrapping_sub(before) as u64);
    rank(bytes, totals, before.wrapping_add_unsigned(drawn))?.checked_sub(1)
}

#[inline(always)]
pub(crate) fn face(Faces { item, sides, counts }: Faces, dice: &mut impl Batch) -> Stack {
    Stack { item, count: counts[draw(dice, sides.into()) as usize % MOST_FACES].into() }
}

/// Adds to the `count` drops in `room`, and gives the new count. The stack is written and only
/// then counted, if it holds anything: no branch depends on luck.
#[inline(always)]
pub(crate) fn put(stack: Stack, room: &mut [Stack], count: usize) -> usize {
    if let Some(place) = room.get_mut(count) {
        *place = stack;
    }
    count + usize::from(stack.count != 0)
}

/// A bundle, and what its die showed.
pub(crate) struct Picked<'a> {
    column: &'a [u8; BUNDLES],
    extra: u32,
}

impl Picked<'_> {
    /// Copies all of the bundle, however short it is, and tells its length.
    #[inline(always)]
    pub(crate) fn write(self, places: &mut [Stack; WIDE]) -> Option<usize> {
        let Bundle { drops, varied, length, .. } = outcome(self.column)?;
        *places = drops;
        let varied = &mut places[usize::from(varied) % WIDE];
        varied.count = varied.count.wrapping_add(self.extra);
        Some(usize::from(length).min(WIDE))
    }

    #[inline(never)]
    fn write_what_fits(self, room: &mut [Stack]) -> Option<usize> {
        let mut places = [Stack::default(); WIDE];
        let length = self.write(&mut places);
        room.iter_mut().zip(places).for_each(|(place, stack)| *place = stack);
        length
    }
}

#[inline(always)]
pub(crate) fn outcome<T: Field>(column: &[u8]) -> Option<T> {
    T::read(column.get(Packed::SIZE..)?)
}

impl<'a, const COLUMN: usize> Alias<'a, COLUMN> {
    /// Starts a batch for one pick.
    #[inline(always)]
    pub(crate) fn started(self, dice: &mut impl Batch) -> Self {
        dice.batch(self.product);
        self
    }

    /// The position of an outcome, by the dice of a batch that has been started.
    #[inline(always)]
    pub(crate) fn choose(self, dice: &mut impl Batch) -> Option<usize> {
        let own = dice.die(self.columns.len() as u64) as usize;
        let column = Packed::read(self.columns.get(own)?)?;
        Some(select_unpredictable(dice.under(column.height(), self.height), own, column.index()))
    }
}

impl Alias<'_, SLOTS> {
    #[inline(always)]
    pub(crate) fn pick(self, dice: &mut impl Batch) -> Option<Stack> {
        let Slot { item, least, span } = outcome(self.columns.get(self.choose(dice)?)?)?;
        Some(Stack { item, count: u32::from(least) + dice.die(span.into()) as u32 })
    }
}

impl<'a> Alias<'a, BUNDLES> {
    #[inline(always)]
    pub(crate) fn pick(self, dice: &mut impl Batch) -> Option<Picked<'a>> {
        let column = self.columns.get(self.choose(dice)?)?;
        Some(Picked { column, extra: dice.die(outcome::<Bundle>(column)?.span.into()) as u32 })
    }
}

/// An alias table of drops. Each method adds to the `count` drops in `room`, and gives the new count.
pub(crate) trait Sample: Copy {
    /// A multiple of the product of the dice that one pick rolls.
    fn product(self) -> u64;

    /// One pick, by the dice of a batch that has been started.
    fn add(self, dice: &mut impl Dice, room: &mut [Stack], count: usize) -> Option<usize>;

    #[inline(always)]
    fn once(self, dice: &mut impl Dice, room: &mut [Stack], count: usize) -> Option<usize> {
        dice.batch(self.product());
        self.add(dice, room, count)
    }

    #[inline(always)]
    fn repeatedly(self, times: Times, dice: &mut impl Dice, room: &mut [Stack], mut count: usize) -> Option<usize> {
        dice.batch(times.product);
        let mut left = u32::from(times.least) + if times.span > 1 { dice.die(times.span.into()) as u32 } else { 0 };
        let mut in_batch = u32::from(times.batched);
        while left > 0 {
            if in_batch == 0 {
                dice.batch(times.product);
                in_batch = times.batched.into();
            }
            // So that a pick need not wait for the last one's dice.
            let rest = dice.set_aside(self.product());
            count = self.add(dice, room, count)?;
            dice.resume(rest);
            (left, in_batch) = (left - 1, in_batch.wrapping_sub(1));
        }
        Some(count)
    }
}

impl Sample for Alias<'_, SLOTS> {
    #[inline(always)]
    fn product(self) -> u64 {
        self.product
    }

    #[inline(always)]
    fn add(self, dice: &mut impl Dice, room: &mut [Stack], count: usize) -> Option<usize> {
        Some(put(self.pick(dice)?, room, count))
    }
}

impl Sample for Alias<'_, BUNDLES> {
    #[inline(always)]
    fn product(self) -> u64 {
        self.product
    }

    #[inline(always)]
    fn add(self, dice: &mut impl Dice, room: &mut [Stack], count: usize) -> Option<usize> {
        let picked = self.pick(dice)?;
        let length = match room.get_mut(count..count + WIDE).and_then(<[_]>::first_chunk_mut) {
            Some(places) => picked.write(places)?,
            None => picked.write_what_fits(room.get_mut(count..).unwrap_or_default())?,
        };
        Some(count + length)
    }
}
