//! Many rolls, added up by item.

use crate::catalogue::is_shown;
use crate::error::{Error, size};
use crate::{DropsIn, InputsIn, Rng, RollOptions, RolledProperty, Rules, Stack, Table};

/// How many have dropped of each of up to `N` items. It holds ids, so it outlasts a reload of the rules.
pub type Totals<const N: usize> = TotalsIn<[Total; N]>;

/// [`Totals`] in any storage. Zeroed memory is an empty one.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct TotalsIn<S: ?Sized> {
    len: usize,
    entries: S,
}

/// How many have dropped of one item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Total {
    item: u32,
    count: u64,
}

impl Total {
    /// The item's id.
    pub fn item(self) -> u32 {
        self.item
    }

    /// The sum of its drops' counts, which stops at `u64::MAX`.
    pub fn count(self) -> u64 {
        self.count
    }
}

impl<const N: usize> Totals<N> {
    /// With nothing counted.
    pub const fn new() -> Self {
        Self::with_storage([Total { item: 0, count: 0 }; N])
    }
}

impl<const N: usize> Default for Totals<N> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S> TotalsIn<S> {
    /// With nothing counted, and room for as many items as `entries` is long.
    pub const fn with_storage(entries: S) -> Self {
        Self { len: 0, entries }
    }

    /// For `lootrt-ffi`, whose callers keep the length themselves.
    #[doc(hidden)]
    pub fn holding(self, len: usize) -> Self {
        Self { len, ..self }
    }
}

impl<S: AsRef<[Total]> + ?Sized> TotalsIn<S> {
    fn held(&self) -> &[Total] {
        self.entries.as_ref().get(..self.len).unwrap_or_default()
    }

    #[inline]
    fn find(&self, item: u32) -> Result<usize, usize> {
        self.held().binary_search_by_key(&item, |total| total.item)
    }

    /// Each item that has dropped, in order of id.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Total> {
        self.held().iter().copied()
    }

    /// How many items have dropped.
    pub fn len(&self) -> usize {
        self.held().len()
    }

    /// Whether nothing has dropped.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many of an item have dropped.
    pub fn get(&self, item: u32) -> u64 {
        self.find(item).map_or(0, |position| self.held()[position].count)
    }

    /// Forgets all that was counted.
    pub fn clear(&mut self) {
        self.len = 0;
    }
}

impl<S: AsRef<[Total]> + AsMut<[Total]> + ?Sized> TotalsIn<S> {
    #[inline]
    fn add(&mut self, Stack { item, count }: Stack) -> Option<()> {
        match self.find(item) {
            Ok(position) => {
                let total = self.entries.as_mut().get_mut(position)?;
                total.count = total.count.saturating_add(count.into());
            }
            Err(position) => {
                let moved = self.entries.as_mut().get_mut(position..=self.len)?;
                moved.rotate_right(1);
                *moved.first_mut()? = Total { item, count: count.into() };
                self.len += 1;
            }
        }
        Some(())
    }
}

impl<B: AsRef<[u8]>> Rules<B> {
    /// Rolls a table `times` times, and adds its drops to `totals`, without their parts or properties.
    /// The drops, the state and the generator come out just as from that many single rolls.
    ///
    /// `drops` is the room for one roll, and ends with the last. It is refused before anything changes
    /// if a single roll would be, or if `totals` lacks room for an item that the table can drop.
    #[allow(clippy::too_many_arguments, reason = "those of `roll_with`, with the number and the totals")]
    pub fn roll_many<S, D, P, T>(
        &self,
        table: Table,
        inputs: &InputsIn<S>,
        rng: &mut Rng,
        times: u64,
        drops: &mut DropsIn<D, P>,
        totals: &mut TotalsIn<T>,
        mut options: RollOptions,
    ) -> Result<(), Error>
    where
        S: AsRef<[i64]> + ?Sized,
        D: AsMut<[Stack]>,
        P: AsMut<[RolledProperty]>,
        T: AsRef<[Total]> + AsMut<[Total]> + ?Sized,
    {
        let is_new = |&item: &u32| is_shown(self.view(), options.switched_off, item) && totals.find(item).is_err();
        let needed = totals.len.saturating_add(self.item_list(table)?.filter(is_new).count());
        let room = totals.entries.as_ref().len();
        if needed > room {
            return Err(Error::NoRoomForTotals { needed: size(needed), room: size(room) });
        }
        for _ in 0..times {
            self.roll_with(table, inputs, rng, drops, options.again())?;
            let made = drops.stacks.as_mut().iter().take(drops.filled.stacks);
            made.copied().try_for_each(|stack| totals.add(stack)).ok_or(Error::Fault)?;
        }
        Ok(())
    }
}
