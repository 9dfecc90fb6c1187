//! What the rules remember between rolls.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use lootrt::{Error, StateChange, StateIn};

use crate::block::Block;
use crate::handle::Handle;
use crate::pointer::{array, out, out_array, zeroed};
use crate::rules::{look_up, lootrt_rules};
use crate::status::{guard, lootrt_error, lootrt_status};

/// Up to 4 state variables, for one player say: `lootrt_state state[LOOTRT_WORDS(4)]`.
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

#[repr(i32)]
pub(crate) enum lootrt_change_kind {
    /// The save lacks the variable, which starts at its initial value.
    LOOTRT_CHANGE_ADDED = 0,
    /// The rules no longer have the variable.
    LOOTRT_CHANGE_REMOVED = 1,
    /// The `saved` number is outside the variable's range, and is `now` the nearest end.
    LOOTRT_CHANGE_CLAMPED = 2,
    /// Its type changed or its variant is gone, so it starts at its initial value.
    LOOTRT_CHANGE_RESET = 3,
}

/// How a save differed from the rules that it was restored under.
#[repr(C)]
pub(crate) struct lootrt_state_change {
    pub saved: i64,
    pub now: i64,
    pub kind: lootrt_change_kind,
    pub name_length: u32,
    /// It points into the table's bytes or the save's, and has NO terminating NUL.
    pub name: *const c_char,
}

fn describe(change: StateChange) -> lootrt_state_change {
    use lootrt_change_kind::*;
    let (kind, name, saved, now) = match change {
        StateChange::Added { name } => (LOOTRT_CHANGE_ADDED, name, 0, 0),
        StateChange::Removed { name } => (LOOTRT_CHANGE_REMOVED, name, 0, 0),
        StateChange::Clamped { name, saved, now } => (LOOTRT_CHANGE_CLAMPED, name, saved, now),
        StateChange::Reset { name } => (LOOTRT_CHANGE_RESET, name, 0, 0),
        _ => (LOOTRT_CHANGE_RESET, "", 0, 0),
    };
    lootrt_state_change { saved, now, kind, name_length: name.len() as u32, name: name.as_ptr().cast() }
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
            // With no room at all, the runtime says how much it needs.
            let admit = |room| match StateIn::with_storage(rules, [0; 0]) {
                Err(Error::NoRoomForState { needed, .. }) if needed > room => {
                    Err(Error::NoRoomForState { needed, room }.into())
                }
                _ => Ok(()),
            };
            lootrt_state::init(state, words, admit, |state| Ok(state.reset(rules)?))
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

/// Writes every variable under its name, in `lootrt_rules_info.saved_state_bytes` bytes, and gives
/// that `length`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_state_save(
    state: *const lootrt_state,
    rules: *const lootrt_rules,
    buffer: *mut c_void,
    room: usize,
    length: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `state` is a block, `rules` is a handle, and `buffer` has `room` bytes. `zeroed`
    // keeps none of them, and `length` is only written.
    unsafe {
        guard(error, || {
            let (buffer, length) = (out_array(buffer.cast::<u8>(), room, "buffer")?, out(length, "length")?);
            let (state, rules) = (lootrt_state::get(state)?, lootrt_rules::get(rules)?);
            // With no room at all, the runtime makes its other refusals, and says how much it needs.
            let needed = match state.save(rules, &mut []) {
                Err(Error::NoRoomToSave { needed, .. }) => needed,
                other => other?.len() as u32,
            };
            let buffer = buffer.get_mut(..needed as usize).ok_or(Error::NoRoomToSave { needed, room: room as u32 })?;
            length.write(state.save(rules, zeroed(buffer, 0))?.len());
            Ok(())
        })
    }
}

/// Loads a save made under any rules into a state that was initialised for any rules. Afterwards
/// it belongs to `rules`. `change_count` gets the number of differences, and `changes` the first
/// `change_room` of them. To ignore them, give NULL, 0 and NULL.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_state_restore(
    state: *mut lootrt_state,
    rules: *const lootrt_rules,
    saved: *const c_void,
    length: usize,
    changes: *mut lootrt_state_change,
    change_room: usize,
    change_count: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, `saved` holds `length` bytes, and `state` is a block that nothing
    // else uses meanwhile. `changes` has `change_room` slots, and those and `change_count` are only written.
    unsafe {
        guard(error, || {
            let (state, rules) = (lootrt_state::get_mut(state)?, lootrt_rules::get(rules)?);
            let mut slots = out_array(changes, change_room, "changes")?.iter_mut();
            let total =
                if change_count.is_null() { &mut MaybeUninit::uninit() } else { out(change_count, "change_count")? };
            let mut count = 0;
            state.restore(rules, array(saved.cast(), length, "saved")?, |change| {
                count += 1;
                if let Some(slot) = slots.next() {
                    slot.write(describe(change));
                }
            })?;
            total.write(count);
            Ok(())
        })
    }
}
