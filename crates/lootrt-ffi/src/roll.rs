//! Rolling, into the caller's arrays.

use core::ptr::{null, null_mut};

use lootrt::{Rng, RollOptions};

use crate::block::Block;
use crate::drops::{Arrays, Few, lootrt_drops, set_counts};
use crate::handle::Handle;
use crate::inputs::lootrt_inputs;
use crate::parts::{PartArrays, lootrt_parts};
use crate::pointer::{Checked, unique};
use crate::rng::lootrt_rng;
use crate::rules::lootrt_rules;
use crate::state::lootrt_state;
use crate::status::lootrt_status::LOOTRT_BAD_ARGUMENT;
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};
use crate::switches::lootrt_switches;
use crate::tables::lootrt_table;

/// A flag for `lootrt_roll_with`: keep what `drops` holds, and add to it.
pub const LOOTRT_APPEND: u32 = 1;

/// # Safety
///
/// `state` and `switches` are null, or as [`Block::get_mut`] and [`Block::get`] ask.
#[inline(always)]
pub(crate) unsafe fn options<'a>(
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
    // SAFETY: the contract is the same, and null asks nothing.
    unsafe { lootrt_roll_parts(rules, table, inputs, rng, drops, null_mut(), state, switches, flags, error) }
}

/// `lootrt_roll_with`, which also gives the drops' parts unless `parts` is NULL.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_roll_parts(
    rules: *const lootrt_rules,
    table: *const lootrt_table,
    inputs: *const lootrt_inputs,
    rng: *mut lootrt_rng,
    drops: *mut lootrt_drops,
    parts: *mut lootrt_parts,
    state: *mut lootrt_state,
    switches: *const lootrt_switches,
    flags: u32,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` and `table` are handles, and `inputs`, `state` and `switches` are
    // blocks. `rng`, `drops` and `parts` are written, but for what the two `of`s allow not to be, and
    // nothing else uses them or `state` meanwhile.
    unsafe {
        guard(error, || {
            let (rules, table) = (lootrt_rules::get(rules)?, *lootrt_table::get(table)?);
            let (inputs, options) = (lootrt_inputs::get(inputs)?, options(state, switches, flags)?);
            let (rng, arrays) = (unique(rng, "rng")?, Arrays::of(drops, flags == LOOTRT_APPEND)?);
            let parts = PartArrays::of(parts, flags == LOOTRT_APPEND)?;
            let (mut generator, described) = (Rng::restore(&rng.saved)?, |error| Refusal::Described(error, rules));
            if parts.is_none() && arrays.can_take_few(table) {
                let mut few = Few::new();
                rules.roll_with(table, inputs, &mut generator, &mut few, options).map_err(described)?;
                ((*drops).count, (*drops).property_count) = arrays.take(&few);
            } else {
                let arrays = arrays.fit(table, rules.refusal(table, inputs, &options)).map_err(described)?;
                parts.iter().try_for_each(|parts| parts.admit(table))?;
                let mut buffer = arrays.lend();
                let kept = buffer.len();
                rules.roll_with(table, inputs, &mut generator, &mut buffer, options).map_err(described)?;
                parts.into_iter().for_each(|parts| parts.fill(&buffer, kept));
                set_counts(drops, buffer);
            }
            rng.saved = generator.save();
            Ok(())
        })
    }
}
