//! Rolling, into the caller's arrays.

use core::mem::MaybeUninit;
use core::ptr::{null, null_mut};

use lootrt::{DropsIn, Error, Rng, RollOptions, RolledProperty, Stack, Table};

use crate::block::Block;
use crate::handle::Handle;
use crate::inputs::lootrt_inputs;
use crate::pointer::{Checked, check, out_array, unique, zeroed};
use crate::rng::lootrt_rng;
use crate::rules::lootrt_rules;
use crate::state::lootrt_state;
use crate::status::lootrt_status::LOOTRT_BAD_ARGUMENT;
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};
use crate::switches::lootrt_switches;
use crate::tables::lootrt_table;

/// A flag for `lootrt_roll_with`: keep what `drops` holds, and add to it.
pub(crate) const LOOTRT_APPEND: u32 = 1;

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

const fn same_layout<A, B>() -> bool {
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
struct Arrays<'a> {
    stacks: (&'a mut [MaybeUninit<Stack>], usize),
    properties: (&'a mut [MaybeUninit<RolledProperty>], usize),
}

impl<'a> Arrays<'a> {
    /// # Safety
    ///
    /// Unless it is refused, `drops` has its pointers and rooms written, and each pair is as [`out_array`]
    /// asks. To `append`, its counts are written too, and so are that many elements.
    #[inline(always)]
    unsafe fn of(drops: *mut lootrt_drops, append: bool) -> Checked<Self> {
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

    /// Just as much as a roll of the table may need. Unless it refuses, it blanks what is not kept.
    #[inline(always)]
    fn lend(self, table: Table) -> Result<DropsIn<&'a mut [Stack], &'a mut [RolledProperty]>, Error> {
        let Self { stacks: (stacks, count), properties: (properties, property_count) } = self;
        let size = |length: usize| length.try_into().unwrap_or(u32::MAX);
        let (needed, room) = (count + table.most_drops(), size(stacks.len()));
        let stacks = stacks.get_mut(..needed).ok_or(Error::NoRoomForDrops { needed: size(needed), room })?;
        let (needed, room) = (property_count + table.most_properties(), size(properties.len()));
        let properties =
            properties.get_mut(..needed).ok_or(Error::NoRoomForProperties { needed: size(needed), room })?;
        // SAFETY: `of` was promised that the counted elements are written, and they are plain integers.
        let (stacks, properties) = unsafe { (zeroed(stacks, count), zeroed(properties, property_count)) };
        Ok(DropsIn::with_storage(stacks, properties).holding(count, property_count))
    }
}

/// # Safety
///
/// `state` and `switches` are null, or as [`Block::get_mut`] and [`Block::get`] ask.
#[inline(always)]
unsafe fn options<'a>(
    state: *mut lootrt_state,
    switches: *const lootrt_switches,
    flags: u32,
) -> Checked<RollOptions<'a>> {
    let mut options = match flags {
        0 => RollOptions::new(),
        LOOTRT_APPEND => RollOptions::new().append(),
        _ => return Err(Refusal::Argument(LOOTRT_BAD_ARGUMENT, "flags", "holds an unknown flag")),
    };
    if !state.is_null() {
        // SAFETY: this function asks what that one does.
        options = options.state(unsafe { lootrt_state::get_mut(state)? });
    }
    if !switches.is_null() {
        // SAFETY: this function asks what that one does.
        options = options.switches(unsafe { lootrt_switches::get(switches)? });
    }
    Ok(options)
}

/// Rolls a table, and replaces the contents of `drops`. A roll that might not fit is refused,
/// whatever its luck would have been.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_roll(
    rules: *const lootrt_rules,
    table: *const lootrt_table,
    inputs: *const lootrt_inputs,
    rng: *mut lootrt_rng,
    drops: *mut lootrt_drops,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: the contract is the same, and null asks nothing.
    unsafe { lootrt_roll_with(rules, table, inputs, rng, drops, null_mut(), null(), 0, error) }
}

/// `lootrt_roll`, with state, switches and flags. Each may be NULL or 0.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_roll_with(
    rules: *const lootrt_rules,
    table: *const lootrt_table,
    inputs: *const lootrt_inputs,
    rng: *mut lootrt_rng,
    drops: *mut lootrt_drops,
    state: *mut lootrt_state,
    switches: *const lootrt_switches,
    flags: u32,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` and `table` are handles, and `inputs`, `state` and `switches` are
    // blocks. `rng` and `drops` are written, but for what `Arrays::of` allows not to be, and nothing else
    // uses them or `state` meanwhile. `Arrays::of` has checked `drops` before its counts are set.
    unsafe {
        guard(error, || {
            let (rules, table) = (lootrt_rules::get(rules)?, *lootrt_table::get(table)?);
            let (inputs, options) = (lootrt_inputs::get(inputs)?, options(state, switches, flags)?);
            let (rng, arrays) = (unique(rng, "rng")?, Arrays::of(drops, flags == LOOTRT_APPEND)?);
            let (mut generator, described) = (Rng::restore(&rng.saved)?, |error| Refusal::Described(error, rules));
            // Lending the arrays blanks them, which a refused roll must not do.
            rules.refusal(table, inputs, &options).map_err(described)?;
            let mut buffer = arrays.lend(table).map_err(described)?;
            rules.roll_with(table, inputs, &mut generator, &mut buffer, options).map_err(described)?;
            ((*drops).count, (*drops).property_count) = (buffer.len(), buffer.properties_len());
            rng.saved = generator.save();
            Ok(())
        })
    }
}
