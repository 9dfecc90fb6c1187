//! Many rolls, added up by item.

use lootrt::{Rng, Total, TotalsIn};

use crate::block::Block;
use crate::drops::{Arrays, lootrt_drops, same_layout, set_counts};
use crate::handle::Handle;
use crate::inputs::lootrt_inputs;
use crate::pointer::{out_array, unique, zeroed};
use crate::rng::lootrt_rng;
use crate::roll::options;
use crate::rules::lootrt_rules;
use crate::state::lootrt_state;
use crate::status::lootrt_status::LOOTRT_BAD_ARGUMENT;
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};
use crate::switches::lootrt_switches;
use crate::tables::lootrt_table;

/// How many of an item have dropped.
#[repr(C)]
pub(crate) struct lootrt_total {
    pub item: u32,
    pub count: u64,
}

const _: () = assert!(same_layout::<lootrt_total, Total>());

/// Your array, its length, and how much of it is in use. Start `count` at 0.
#[repr(C)]
pub(crate) struct lootrt_totals {
    /// Each item that has dropped, in order of id. Past `count` it may be uninitialised.
    pub totals: *mut lootrt_total,
    pub room: usize,
    pub count: usize,
}

/// Rolls a table `times` times, and adds its drops to `totals`, without their parts or properties.
/// The totals, the state and the generator come out as from that many single rolls. `totals` needs
/// room for every item that the table can drop. `drops` is the room for one roll, and ends with the
/// last. `state` and `switches` may be NULL.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_roll_many(
    rules: *const lootrt_rules,
    table: *const lootrt_table,
    inputs: *const lootrt_inputs,
    rng: *mut lootrt_rng,
    times: u64,
    drops: *mut lootrt_drops,
    totals: *mut lootrt_totals,
    state: *mut lootrt_state,
    switches: *const lootrt_switches,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: as in `lootrt_roll_parts`. By the contract, `totals` is written, and so are the first `count`
    // of its `room` elements, which are all that `zeroed` keeps.
    unsafe {
        guard(error, || {
            let (rules, table) = (lootrt_rules::get(rules)?, *lootrt_table::get(table)?);
            let (inputs, options) = (lootrt_inputs::get(inputs)?, options(state, switches, 0)?);
            let (rng, arrays, totals) = (unique(rng, "rng")?, Arrays::of(drops, false)?, unique(totals, "totals")?);
            let slots = out_array(totals.totals.cast::<Total>(), totals.room, "totals->totals")?;
            if totals.count > totals.room {
                return Err(Refusal::Argument(LOOTRT_BAD_ARGUMENT, "totals", "counts more than it has room for"));
            }
            let (mut generator, described) = (Rng::restore(&rng.saved)?, |error| Refusal::Described(error, rules));
            let mut sums = TotalsIn::with_storage(zeroed(slots, totals.count)).holding(totals.count);

            // No rolls at all ask only for room in the totals.
            let (mut no_drops, just_switches) =
                (lootrt::Drops::<0, 0>::new(), self::options(core::ptr::null_mut(), switches, 0)?);
            let refusal = rules.refusal(table, inputs, &options).and_then(|()| {
                rules.roll_many(table, inputs, &mut generator, 0, &mut no_drops, &mut sums, just_switches)
            });
            let mut buffer = arrays.fit(table, refusal).map_err(described)?.lend();
            rules
                .roll_many(table, inputs, &mut generator, times, &mut buffer, &mut sums, options)
                .map_err(described)?;
            set_counts(drops, buffer);
            (totals.count, rng.saved) = (sums.len(), generator.save());
            Ok(())
        })
    }
}
