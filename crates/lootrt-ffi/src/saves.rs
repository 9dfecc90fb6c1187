//! State as bytes that outlast changes to the rules.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use lootrt::{Error, StateChange, StateIn};

use crate::block::Block;
use crate::handle::Handle;
use crate::pointer::{Checked, array, c_text, check, out, out_array, zeroed};
use crate::rules::lootrt_rules;
use crate::state::{admit, lootrt_state};
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};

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

/// Moves a player's state to reloaded rules: `state`, an array of `words` that may be uninitialised,
/// becomes a state of `rules` with the values of `old`, which is another array and stays as it is.
/// The differences are those that saving and `lootrt_state_restore_with` would give.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_state_carry_over(
    state: *mut lootrt_state,
    words: usize,
    rules: *const lootrt_rules,
    old: *const lootrt_state,
    old_rules: *const lootrt_rules,
    changes: *mut lootrt_state_difference,
    change_room: usize,
    change_count: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    let changes = Changes { start: changes, room: change_room, count: change_count, describe };
    // SAFETY: by the contract, both rules are handles, `old` is a block, and `state` has `words` words apart from
    // it, all written before any is read. The changes and their count are only written.
    unsafe {
        guard(error, || {
            check(old, "old")?;
            check(old_rules, "old_rules")?;
            if core::ptr::eq(state, old) {
                return Err(Refusal::Argument(
                    lootrt_status::LOOTRT_BAD_ARGUMENT,
                    "old",
                    "is the same array as `state`",
                ));
            }
            let (rules, old_rules) = (lootrt_rules::get(rules)?, lootrt_rules::get(old_rules)?);
            let old = lootrt_state::get(old)?;
            // `init` blanks the array, so this refusal must come before it.
            if old.save(old_rules, &mut []) == Err(Error::OtherRules) {
                return Err(Error::OtherRules.into());
            }
            changes.collect(|report| {
                let fill = |state: &mut StateIn<[i64]>| Ok(state.carry_over(rules, old, old_rules, report)?);
                lootrt_state::init(state, words, |room| admit(rules, room), fill)
            })
        })
    }
}

/// Where the differences go, and in what form.
struct Changes<T> {
    start: *mut T,
    room: usize,
    count: *mut usize,
    describe: fn(StateChange) -> T,
}

impl<T> Changes<T> {
    /// Keeps what `change` reports.
    ///
    /// # Safety
    ///
    /// `start` and `room` are as [`out_array`] asks, and `count` is null or as [`out`] does.
    unsafe fn collect(self, change: impl FnOnce(&mut dyn FnMut(StateChange)) -> Checked<()>) -> Checked<()> {
        let mut ignored = MaybeUninit::uninit();
        // SAFETY: this function asks what those two do.
        let (mut slots, total) = unsafe {
            (
                out_array(self.start, self.room, "changes")?.iter_mut(),
                if self.count.is_null() { &mut ignored } else { out(self.count, "change_count")? },
            )
        };
        let mut count = 0;
        change(&mut |difference| {
            count += 1;
            if let Some(slot) = slots.next() {
                slot.write((self.describe)(difference));
            }
        })?;
        total.write(count);
        Ok(())
    }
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
    // SAFETY: by the contract, `rules` is a handle, `saved` holds `length` bytes, and `state` is a block that
    // nothing else uses meanwhile. The changes and their count are only written.
    unsafe {
        let (state, rules) = (lootrt_state::get_mut(state)?, lootrt_rules::get(rules)?);
        changes.collect(|report| Ok(state.restore(rules, array(saved.cast(), length, "saved")?, report)?))
    }
}
