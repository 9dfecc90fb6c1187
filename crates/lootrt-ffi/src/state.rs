//! What the rules remember between rolls.

use core::ffi::c_char;

use lootrt::{Error, StateIn};

use crate::block::Block;
use crate::handle::Handle;
use crate::pointer::{Checked, out};
use crate::rules::{Rules, look_up, lootrt_rules};
use crate::status::{guard, lootrt_error, lootrt_status};

/// For one player, say: `lootrt_state state[LOOTRT_WORDS(4)]` serves a `state_room` of up to 4.
#[repr(C)]
pub(crate) struct lootrt_state {
    opaque: u64,
}

// SAFETY: `StateIn` is `repr(C)`: a `u64`, then the values. All are plain integers.
unsafe impl Block for lootrt_state {
    type Value = StateIn<[i64]>;
    const TAG: [u8; 4] = *b"lSTA";
    const NAME: &str = "state";

    fn cast(elements: *mut [u64]) -> *mut Self::Value {
        elements as _
    }
}

/// Refuses too little room for a state of these rules.
pub(crate) fn admit(rules: &Rules, room: u32) -> Checked<()> {
    // With no room at all, the runtime says how much it needs.
    match StateIn::with_storage(rules, [0; 0]) {
        Err(Error::NoRoomForState { needed, .. }) if needed > room => {
            Err(Error::NoRoomForState { needed, room }.into())
        }
        _ => Ok(()),
    }
}

/// Starts, or starts again, at the initial values. `words` is the array's length.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_state_init(
    state: *mut lootrt_state,
    words: usize,
    rules: *const lootrt_rules,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, and `state` has `words` words, all written before any is read.
    unsafe {
        guard(error, || {
            let rules = lootrt_rules::get(rules)?;
            lootrt_state::init(state, words, |room| admit(rules, room), |state| Ok(state.reset(rules)?))
        })
    }
}

/// A variable's value: a pity counter to show the player, say.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_state_get(
    state: *const lootrt_state,
    rules: *const lootrt_rules,
    name: *const c_char,
    value: *mut i64,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `state` is a block, `rules` a handle and `name` text, and `value` is only written.
    unsafe {
        guard(error, || {
            let state = lootrt_state::get(state)?;
            out(value, "value")?.write(look_up(rules, name, |rules, name| state.get(rules, name))?);
            Ok(())
        })
    }
}

/// Sets a variable to a number, 0 or 1 for a bool, or a variant's id.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_state_set(
    state: *mut lootrt_state,
    rules: *const lootrt_rules,
    name: *const c_char,
    value: i64,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, `name` is text, and `state` is a block that nothing else uses meanwhile.
    unsafe {
        guard(error, || {
            let state = lootrt_state::get_mut(state)?;
            look_up(rules, name, |rules, name| state.set(rules, name, value))
        })
    }
}
