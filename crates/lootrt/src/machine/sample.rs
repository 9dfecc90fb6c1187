//! Picks from alias tables: the same few multiplications for 10 outcomes or 10,000.

use core::hint::select_unpredictable;

use super::Output;
use crate::dice::Dice;
use crate::format::data::{Alias, Packed, Slot};
use crate::format::wire::Field;

impl<const COLUMN: usize> Alias<'_, COLUMN> {
    /// Starts a batch, and gives the position of the outcome.
    #[inline(always)]
    pub(crate) fn choose(self, dice: &mut impl Dice) -> Option<usize> {
        dice.batch(self.product);
        let own = dice.die(self.columns.len() as u64) as usize;
        let column = Packed::read(self.columns.get(own)?)?;
        Some(select_unpredictable(dice.under(column.height(), self.height), own, column.index()))
    }

    /// Drops one outcome's slots.
    #[inline(always)]
    pub(crate) fn sample(self, dice: &mut impl Dice, out: &mut Output) -> Option<()> {
        let outcome = self.columns.get(self.choose(dice)?)?;
        for slot in outcome[Packed::SIZE..].as_chunks::<{ Slot::SIZE }>().0 {
            let Slot { item, least, span } = Slot::read(slot)?;
            out.push(item, u32::from(least) + dice.die(span.into()) as u32);
        }
        Some(())
    }
}
