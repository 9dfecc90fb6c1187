//! Picks from the alias table of a class. Its outcomes name items by their place in a list that the
//! instruction carries, so tables that differ only in their items share the data.

use super::sample::{Picked, outcome};
use crate::dice::Batch;
use crate::format::classes::class;
use crate::format::data::{Alias, BUNDLES, Change, SETTINGS, SLOTS, Setting, Slot, WIDE};
use crate::{Error, Stack};

pub(crate) type Items<'a> = &'a [[u8; 4]];

/// The alias table that the map at `at` gives: a class is its distance from the map's start.
#[inline(always)]
pub(crate) fn alias_of<'a, const COLUMN: usize>(
    bytes: &'a [u8],
    at: u32,
    inputs: &[i64],
    state: &[i64],
) -> Result<Alias<'a, COLUMN>, Error> {
    let map = bytes.get(at as usize..).ok_or(Error::Fault)?;
    Alias::read(map, class(map, inputs, state)?.into()).ok_or(Error::Fault)
}

#[inline(always)]
fn named(Stack { item, count }: Stack, items: Items) -> Option<Stack> {
    Some(Stack { item: u32::from_le_bytes(*items.get(item as usize)?), count })
}

#[inline(always)]
pub(crate) fn slot(alias: Alias<SLOTS>, items: Items, dice: &mut impl Batch) -> Option<Stack> {
    named(alias.started(dice).pick(dice)?, items)
}

/// Adds to the `count` drops in `room`, and gives the new count.
#[inline(always)]
pub(crate) fn bundle(
    alias: Alias<BUNDLES>,
    items: Items,
    dice: &mut impl Batch,
    room: &mut [Stack],
    count: usize,
) -> Option<usize> {
    let (picked, mut drops): (Picked, _) = (alias.started(dice).pick(dice)?, [Stack::default(); WIDE]);
    let length = picked.write(&mut drops)?;
    for (position, drop) in (count..).zip(drops) {
        if let Some(place) = room.get_mut(position) {
            *place = named(drop, items)?;
        }
    }
    Some(count + length)
}

/// A drop, and the state to set with it.
#[inline(always)]
pub(crate) fn setting(alias: Alias<SETTINGS>, items: Items, dice: &mut impl Batch) -> Option<(Stack, Setting)> {
    let setting: Setting = outcome(alias.columns.get(alias.started(dice).choose(dice)?)?)?;
    let Slot { item, least, span } = setting.slot;
    Some((named(Stack { item, count: u32::from(least) + dice.die(span.into()) as u32 }, items)?, setting))
}

impl Setting {
    #[inline(always)]
    pub(crate) fn apply(self, state: &mut [i64]) {
        for change in [self.first, self.second] {
            if let Some(place) = state.get_mut(usize::from(change.state)).filter(|_| change.state != Change::NONE.state)
            {
                *place = change.value.into();
            }
        }
    }
}
