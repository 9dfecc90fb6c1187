//! State as bytes that outlast changes to the rules.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use lootrt::{Error, StateChange};

use crate::block::Block;
use crate::handle::Handle;
use crate::pointer::{Checked, array, c_text, out, out_array, zeroed};
use crate::rules::lootrt_rules;
use crate::state::lootrt_state;
use crate::status::{guard, lootrt_error, lootrt_status};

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
    /// The set of that name can no longer hold one of its saved members.
    LOOTRT_CHANGE_MEMBER_REMOVED = 4,
    /// A member of the set of that name has kept its id under a new name, and is still in it.
    LOOTRT_CHANGE_MEMBER_RENAMED = 5,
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

/// A change, with the names of the member if it is about one. They too have NO terminating NUL.
#[repr(C)]
pub(crate) struct lootrt_state_difference {
    pub change: lootrt_state_change,
    pub member_length: u32,
    pub renamed_length: u32,
    /// Its name in the save.
    pub member: *const c_char,
    /// Its name now, if it was renamed.
    pub renamed: *const c_char,
}

fn describe(change: StateChange) -> lootrt_state_difference {
    use lootrt_change_kind::*;
    let (kind, name, [saved, now], names) = match change {
        StateChange::Added { name } => (LOOTRT_CHANGE_ADDED, name, [0; 2], [None; 2]),
        StateChange::Removed { name } => (LOOTRT_CHANGE_REMOVED, name, [0; 2], [None; 2]),
        StateChange::Clamped { name, saved, now } => (LOOTRT_CHANGE_CLAMPED, name, [saved, now], [None; 2]),
        StateChange::Reset { name } => (LOOTRT_CHANGE_RESET, name, [0; 2], [None; 2]),
        StateChange::MemberRemoved { name, member } => {
            (LOOTRT_CHANGE_MEMBER_REMOVED, name, [0; 2], [Some(member), None])
        }
        StateChange::MemberRenamed { name, member, now } => {
            (LOOTRT_CHANGE_MEMBER_RENAMED, name, [0; 2], [Some(member), Some(now)])
        }
        _ => (LOOTRT_CHANGE_RESET, "", [0; 2], [None; 2]),
    };
    let change = lootrt_state_change { saved, now, kind, name_length: name.len() as u32, name: name.as_ptr().cast() };
    let ([member_length, renamed_length], [member, renamed]) =
        (names.map(|name| name.map_or(0, str::len) as u32), names.map(c_text));
    lootrt_state_difference { change, member_length, renamed_length, member, renamed }
}

/// Writes every variable under its name, in at most `lootrt_rules_info.saved_state_bytes` bytes,
/// and gives the `length` that it used.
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
    let changes =
        Changes { start: changes, room: change_room, count: change_count, describe: |it| describe(it).change };
    // SAFETY: `restore` asks only the contract.
    unsafe { guard(error, || restore(state, rules, saved, length, changes)) }
}

/// `lootrt_state_restore`, which also names the members of sets that differ.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_state_restore_with(
    state: *mut lootrt_state,
    rules: *const lootrt_rules,
    saved: *const c_void,
    length: usize,
    changes: *mut lootrt_state_difference,
    change_room: usize,
    change_count: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    let changes = Changes { start: changes, room: change_room, count: change_count, describe };
    // SAFETY: `restore` asks only the contract.
    unsafe { guard(error, || restore(state, rules, saved, length, changes)) }
}

/// Where the differences go, and in what form.
struct Changes<T> {
    start: *mut T,
    room: usize,
    count: *mut usize,
    describe: fn(StateChange) -> T,
}

/// # Safety
///
/// The arguments keep the contract.
unsafe fn restore<T>(
    state: *mut lootrt_state,
    rules: *const lootrt_rules,
    saved: *const c_void,
    length: usize,
    changes: Changes<T>,
) -> Checked<()> {
    let mut ignored = MaybeUninit::uninit();
    // SAFETY: by the contract, `rules` is a handle, `saved` holds `length` bytes, and `state` is a block that
    // nothing else uses meanwhile. The slots and the count are only written.
    let (state, rules, mut slots, total, saved) = unsafe {
        (
            lootrt_state::get_mut(state)?,
            lootrt_rules::get(rules)?,
            out_array(changes.start, changes.room, "changes")?.iter_mut(),
            if changes.count.is_null() { &mut ignored } else { out(changes.count, "change_count")? },
            array(saved.cast(), length, "saved")?,
        )
    };
    let mut count = 0;
    state.restore(rules, saved, |change| {
        count += 1;
        if let Some(slot) = slots.next() {
            slot.write((changes.describe)(change));
        }
    })?;
    total.write(count);
    Ok(())
}
