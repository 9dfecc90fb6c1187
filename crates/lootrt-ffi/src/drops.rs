//! The caller's arrays, as the buffer that a roll fills.

use core::mem::MaybeUninit;

use lootrt::{Drops, DropsIn, Error, RolledProperty, Stack, Table};

use crate::pointer::{Checked, check, out_array, zeroed};
use crate::status::Refusal;
use crate::status::lootrt_status::LOOTRT_BAD_ARGUMENT;

pub(crate) type Buffer<'a> = DropsIn<&'a mut [Stack], &'a mut [RolledProperty]>;
/// Room of the library's own, where a refusal spoils nothing of the caller's.
pub(crate) type Few = Drops<FEW, 0>;
const FEW: usize = 16;

/// An item's id, and how many: never 0.
#[repr(C)]
pub(crate) struct lootrt_drop {
    pub item: u32,
    pub count: u32,
}

/// A property that was rolled for the drop at position `drop`.
#[repr(C)]
pub(crate) struct lootrt_property {
    pub drop: u32,
    pub id: u32,
    /// A number, 0 or 1 for a bool, or a variant's id.
    pub value: i64,
}

// The runtime writes straight into the caller's arrays.
const _: () = assert!(same_layout::<lootrt_drop, Stack>() && same_layout::<lootrt_property, RolledProperty>());

pub(crate) const fn same_layout<A, B>() -> bool {
    size_of::<A>() == size_of::<B>() && align_of::<A>() == align_of::<B>()
}

/// Your two arrays and their lengths. A roll sets the two counts, and reads them only to append.
/// The arrays may be uninitialised. A roll may write past its counts, as far as the table's most.
#[repr(C)]
pub(crate) struct lootrt_drops {
    /// In the order of their lines. Two of one item are not merged.
    pub drops: *mut lootrt_drop,
    pub room: usize,
    pub count: usize,
    /// In the order of their drops. NULL and 0 will do for rules that roll none.
    pub properties: *mut lootrt_property,
    pub property_room: usize,
    pub property_count: usize,
}

/// The caller's arrays, of which the first so many elements are known to be written.
pub(crate) struct Arrays<'a> {
    stacks: (&'a mut [MaybeUninit<Stack>], usize),
    properties: (&'a mut [MaybeUninit<RolledProperty>], usize),
}

impl<'a> Arrays<'a> {
    /// # Safety
    ///
    /// Unless it is refused, `drops` has its pointers and rooms written, and each pair is as [`out_array`]
    /// asks. To `append`, its counts are written too, and so are that many elements.
    #[inline(always)]
    pub(crate) unsafe fn of(drops: *mut lootrt_drops, append: bool) -> Checked<Self> {
        check(drops, "drops")?;
        // SAFETY: the fields are read one by one through the pointer, and the counts only to append.
        let (stacks, properties, kept) = unsafe {
            (
                out_array((*drops).drops.cast(), (*drops).room, "drops->drops")?,
                out_array((*drops).properties.cast(), (*drops).property_room, "drops->properties")?,
                if append { ((*drops).count, (*drops).property_count) } else { (0, 0) },
            )
        };
        if kept.0 > stacks.len() || kept.1 > properties.len() {
            return Err(Refusal::Argument(LOOTRT_BAD_ARGUMENT, "drops", "counts more than it has room for"));
        }
        Ok(Self { stacks: (stacks, kept.0), properties: (properties, kept.1) })
    }

    /// Just as much as a roll of the table may need, unless that roll has a `refusal`. As in the runtime, a lack of room
    /// comes after the wrong rules or no state, and before bad inputs.
    #[inline(always)]
    pub(crate) fn fit(self, table: Table, refusal: Result<(), Error>) -> Result<Self, Error> {
        if let Err(error @ (Error::OtherRules | Error::NeedsState)) = refusal {
            return Err(error);
        }
        let Self { stacks: (stacks, count), properties: (properties, property_count) } = self;
        let size = |length: usize| length.try_into().unwrap_or(u32::MAX);
        let (needed, room) = (count + table.most_drops(), size(stacks.len()));
        let stacks = stacks.get_mut(..needed).ok_or(Error::NoRoomForDrops { needed: size(needed), room })?;
        let (needed, room) = (property_count + table.most_properties(), size(properties.len()));
        let properties =
            properties.get_mut(..needed).ok_or(Error::NoRoomForProperties { needed: size(needed), room })?;
        refusal.map(|()| Self { stacks: (stacks, count), properties: (properties, property_count) })
    }

    /// Whether every roll of the table fits both [`Few`] and these.
    #[inline(always)]
    pub(crate) fn can_take_few(&self, table: Table) -> bool {
        table.most_properties() == 0 && table.most_drops() <= FEW.min(self.stacks.0.len() - self.stacks.1)
    }

    /// Adds the drops to those that are kept, and gives the counts of drops and of properties.
    #[inline(always)]
    pub(crate) fn take(self, few: &Few) -> (usize, usize) {
        let (stacks, kept) = self.stacks;
        let places = stacks.iter_mut().skip(kept).zip(few.iter());
        let added = places.len();
        places.for_each(|(place, drop)| _ = place.write(Stack::new(drop.item(), drop.count())));
        (kept + added, self.properties.1)
    }

    /// It blanks what is not kept, so every refusal must come first.
    #[inline(always)]
    pub(crate) fn lend(self) -> Buffer<'a> {
        let Self { stacks: (stacks, count), properties: (properties, property_count) } = self;
        // SAFETY: `of` was promised that the counted elements are written, and they are plain integers.
        let (stacks, properties) = unsafe { (zeroed(stacks, count), zeroed(properties, property_count)) };
        DropsIn::with_storage(stacks, properties).holding(count, property_count)
    }
}

/// # Safety
///
/// `drops` is what [`Arrays::of`] took, for this buffer.
#[inline(always)]
pub(crate) unsafe fn set_counts(drops: *mut lootrt_drops, mut buffer: Buffer) {
    // The runtime keeps parts among the properties, where the caller must not come upon them.
    buffer.discard_parts();
    // SAFETY: `Arrays::of` has checked the pointer, and the two fields are only written.
    unsafe { ((*drops).count, (*drops).property_count) = (buffer.len(), buffer.properties_len()) };
}
