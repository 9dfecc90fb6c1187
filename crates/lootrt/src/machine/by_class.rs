//! Draws by what a class of inputs and state leads to.

use core::hint::select_unpredictable;

use super::sample::draw;
use crate::Stack;
use crate::dice::Batch;
use crate::format::classes::{
    BUNDLED_ITEMS, KEEP, ListedBundle, ListedSlot, Map, RowsHeader, Setting, Stretch, column_bytes,
};
use crate::format::data::{AliasHeader, WIDE};
use crate::format::wire::{Field, read_at, take};

/// A map whose classes are the places of alias tables. All of those have one header, so their dice
/// need not wait for the class.
#[derive(Clone, Copy)]
pub(super) struct Picks<'a> {
    pub header: AliasHeader,
    pub map: Map<'a>,
}

impl<'a> Picks<'a> {
    #[inline(always)]
    pub(super) fn at(bytes: &'a [u8], at: u32) -> Option<Self> {
        Some(Self { header: read_at(bytes, at as usize)?, map: Map::at(bytes, Self::map_after(at))? })
    }

    #[inline(always)]
    pub(super) fn map_after(header: u32) -> u32 {
        header.wrapping_add(AliasHeader::SIZE as u32)
    }

    /// Starts a batch, and picks an outcome.
    #[inline(always)]
    fn pick<T: Field>(self, class: u16, dice: &mut impl Batch) -> Option<T> {
        let AliasHeader { product, shape } = self.header;
        dice.batch(product);
        let at = usize::from(class) + usize::from(dice.die(shape.index() as u64) as u8) * column_bytes::<T>();
        let column = self.map.bytes.get(at..at + column_bytes::<T>())?;
        let is_under = dice.under(u32::read(column)?.into(), shape.height());
        T::read(select_unpredictable(is_under, &column[u32::SIZE..][..T::SIZE], &column[u32::SIZE + T::SIZE..]))
    }

    /// `items` is the code from the instruction's list on.
    #[inline(always)]
    pub(super) fn slot(self, class: u16, items: &[u8], dice: &mut impl Batch) -> Option<Stack> {
        self.pick::<ListedSlot>(class, dice)?.roll(items, dice)
    }

    /// A drop, and the values to [`set`] with it.
    #[inline(always)]
    pub(super) fn setting(self, class: u16, items: &[u8], dice: &mut impl Batch) -> Option<(Stack, [i16; 2])> {
        let Setting { slot, first, second } = self.pick(class, dice)?;
        Some((slot.roll(items, dice)?, [first, second]))
    }

    /// With its die rolled, and added to its counts.
    #[inline(always)]
    pub(super) fn bundle(self, class: u16, dice: &mut impl Batch) -> Option<ListedBundle> {
        let bundle: ListedBundle = self.pick(class, dice)?;
        let extra = (dice.die(bundle.span.into()) as u32).wrapping_shl(bundle.shape.into());
        Some(ListedBundle { counts: bundle.counts.wrapping_add(extra), ..bundle })
    }
}

/// One of the class's stretch of the rows that `rest` starts with, or no drop if that is empty.
#[inline(always)]
pub(super) fn among(map: Map, class: u16, mut rest: &[u8], dice: &mut impl Batch) -> Option<Stack> {
    let (Stretch { before, weight }, RowsHeader { rows, reach, shift }) =
        (read_at(map.bytes, class.into())?, take(&mut rest)?);
    if weight == 0 {
        return Some(Stack::default());
    }
    let (words, drawn) = (rest.as_chunks().0, before.wrapping_add(draw(dice, weight.into()) as u32));
    let word = |at: usize| words.get(at).copied().map(u32::from_le_bytes);
    let first = word((rows as usize).wrapping_mul(2).wrapping_add(drawn.wrapping_shr(shift.into()) as usize))? as usize;
    let passed =
        words.get(first..)?.get(..reach as usize)?.partition_point(|&total| u32::from_le_bytes(total) <= drawn);
    Some(Stack { item: word((rows as usize).wrapping_add(first + passed))?, count: 1 })
}

impl ListedSlot {
    #[inline(always)]
    fn roll(self, items: &[u8], dice: &mut impl Batch) -> Option<Stack> {
        let item = read_at(items, usize::from(self.item) * u32::SIZE)?;
        Some(Stack { item, count: u32::from(self.least) + dice.die(self.span.into()) as u32 })
    }
}

impl ListedBundle {
    /// Fills the first of `places`, however short it is, and tells its length.
    #[inline(always)]
    pub(super) fn write(self, items: &[u8], places: &mut [Stack]) -> Option<usize> {
        let items: &[[u8; 4]; BUNDLED_ITEMS] = items.as_chunks().0.first_chunk()?;
        for drop in 0..WIDE {
            let Some(place) = places.get_mut(drop) else { break };
            let item = u32::from_le_bytes(items[(self.items >> (4 * drop)) as usize % BUNDLED_ITEMS]);
            *place = Stack { item, count: self.counts >> (8 * drop) & 0xff };
        }
        Some((self.shape / 32).into())
    }
}

/// `second` is `first` again if only one variable is set.
#[inline(always)]
pub(super) fn set(state: &mut [i64], [first, second]: [u16; 2], values: [i16; 2]) {
    let mut set_one = |variable: u16, value: i16| {
        if let Some(place) = state.get_mut(usize::from(variable)) {
            *place = select_unpredictable(value == KEEP, *place, value.into());
        }
    };
    set_one(first, values[0]);
    if second != first {
        set_one(second, values[1]);
    }
}
