//! Rolling, into the caller's arrays.

use core::ptr::{null, null_mut};

use lootrt::{DropsIn, Rng, RollOptions, RolledProperty, Stack};

use crate::block::Block;
use crate::handle::Handle;
use crate::inputs::lootrt_inputs;
use crate::pointer::{Checked, array_mut, unique};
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
const _: () = assert!(size_of::<lootrt_drop>() == size_of::<Stack>());
const _: () = assert!(size_of::<lootrt_property>() == size_of::<RolledProperty>());

/// Your two arrays and their lengths. A roll sets the two counts.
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

impl lootrt_drops {
    #[inline(always)]
    unsafe fn buffer<'a>(&self, append: bool) -> Checked<DropsIn<&'a mut [Stack], &'a mut [RolledProperty]>> {
        if append && (self.count > self.room || self.property_count > self.property_room) {
            return Err(Refusal::Argument(LOOTRT_BAD_ARGUMENT, "drops", "counts more than it has room for"));
        }
        let stacks = unsafe { array_mut(self.drops.cast(), self.room, "drops->drops")? };
        let properties = unsafe { array_mut(self.properties.cast(), self.property_room, "drops->properties")? };
        Ok(DropsIn::with_storage(stacks, properties).holding(self.count, self.property_count))
    }
}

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
        options = options.state(unsafe { lootrt_state::get_mut(state)? });
    }
    if !switches.is_null() {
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
    unsafe {
        guard(error, || {
            let (rules, table) = (lootrt_rules::get(rules)?, *lootrt_table::get(table)?);
            let (inputs, options) = (lootrt_inputs::get(inputs)?, options(state, switches, flags)?);
            let (rng, drops) = (unique(rng, "rng")?, unique(drops, "drops")?);
            let (mut generator, mut buffer) = (Rng::restore(&rng.saved)?, drops.buffer(flags == LOOTRT_APPEND)?);
            let rolled = rules.roll_with(table, inputs, &mut generator, &mut buffer, options);
            rolled.map_err(|error| Refusal::Described(error, rules))?;
            (drops.count, drops.property_count) = (buffer.len(), buffer.properties_len());
            rng.saved = generator.save();
            Ok(())
        })
    }
}
