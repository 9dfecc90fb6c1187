//! A line for the log, from which `lootc explain` tells a roll's story.

use core::ffi::c_char;

use lootrt::{Error, Rng};

use crate::inputs::lootrt_inputs;
use crate::pointer::{out, out_array, shared, zeroed};
use crate::rng::lootrt_rng;
use crate::rules::lootrt_rules;
use crate::situation::preview;
use crate::state::lootrt_state;
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};
use crate::switches::lootrt_switches;
use crate::tables::lootrt_table;

/// Writes the receipt of the roll that is about to be made, and a NUL, and gives its `length` without
/// the NUL: about 80, and more with much state. To learn only that, give NULL and 0 for `text` and
/// `room`. `state` and `switches` may be NULL. It refuses what the roll would.
/// A receipt holds the generator, from which later rolls can be foretold: keep it from players.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_receipt(
    rules: *const lootrt_rules,
    table: *const lootrt_table,
    inputs: *const lootrt_inputs,
    rng: *const lootrt_rng,
    state: *const lootrt_state,
    switches: *const lootrt_switches,
    text: *mut c_char,
    room: usize,
    length: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: `preview` asks only the contract, by which `rng` is written and `text` has `room` bytes. `zeroed`
    // keeps none of them, and `length` is only written.
    unsafe {
        guard(error, || {
            let (rules, table, inputs, situation) = preview(rules, table, inputs, state, switches)?;
            let rng = Rng::restore(&shared(rng, "rng")?.saved)?;
            let (slots, length) = (out_array(text.cast::<u8>(), room, "text")?, out(length, "length")?);
            let receipt = rules.receipt(table, inputs, &rng, situation).map_err(|it| Refusal::Described(it, rules))?;
            // With no room at all, the runtime says how much it needs.
            let letters = match receipt.write(&mut []) {
                Err(Error::NoRoomToSave { needed, .. }) => needed as usize,
                other => other?.len(),
            };
            if !text.is_null() {
                let too_short = Refusal::NoRoom { argument: "text", needed: letters + 1, room };
                receipt.write(zeroed(slots.get_mut(..=letters).ok_or(too_short)?, 0))?;
            }
            length.write(letters);
            Ok(())
        })
    }
}
