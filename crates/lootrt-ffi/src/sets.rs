//! State that is a `set of` items.

use core::ffi::c_char;

use crate::block::Block;
use crate::handle::Handle;
use crate::pointer::{c_text, list_items, out, text};
use crate::rules::{look_up, lootrt_rules};
use crate::state::lootrt_state;
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};

#[repr(C)]
pub(crate) struct lootrt_set_info {
    pub name: *const c_char,
    /// How many items it can hold.
    pub items: u32,
    pub reserved: [u32; 3],
}

/// `position` is below `lootrt_rules_info.state_sets`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_set_describe(
    rules: *const lootrt_rules,
    position: usize,
    info: *mut lootrt_set_info,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, and `info` is only written.
    unsafe {
        guard(error, || {
            let set = lootrt_rules::get(rules)?.state_sets().nth(position).ok_or(Refusal::PAST_THE_END)?;
            // A name that is missing is not in the table's bytes, and has no NUL after it.
            let name = c_text(Some(set.name()).filter(|name| !name.is_empty()));
            out(info, "info")?.write(lootrt_set_info { name, items: set.items().len() as u32, reserved: [0; _] });
            Ok(())
        })
    }
}

/// Lists the items that a set can hold, as `lootrt_item_list` does.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_set_can_hold(
    rules: *const lootrt_rules,
    name: *const c_char,
    items: *mut u32,
    room: usize,
    count: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, `name` is text, `items` has `room` slots, and those and
    // `count` are only written.
    unsafe {
        guard(error, || {
            let (rules, name) = (lootrt_rules::get(rules)?, text(name, "name")?);
            let set = rules.state_set(name).map_err(|error| Refusal::About(error, name))?;
            list_items(|| Ok(set.items()), items, room, count)
        })
    }
}

/// Lists the members of a set, as `lootrt_item_list` does.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_set_list(
    state: *const lootrt_state,
    rules: *const lootrt_rules,
    name: *const c_char,
    items: *mut u32,
    room: usize,
    count: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `state` is a block, `rules` a handle and `name` text. `items` has `room` slots,
    // and those and `count` are only written.
    unsafe {
        guard(error, || {
            let (state, rules, name) = (lootrt_state::get(state)?, lootrt_rules::get(rules)?, text(name, "name")?);
            list_items(|| state.members(rules, name).map_err(|error| Refusal::About(error, name)), items, room, count)
        })
    }
}

/// Whether a set holds an item.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_set_contains(
    state: *const lootrt_state,
    rules: *const lootrt_rules,
    name: *const c_char,
    item: u32,
    contains: *mut bool,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `state` is a block, `rules` a handle and `name` text, and `contains` is only written.
    unsafe {
        guard(error, || {
            let state = lootrt_state::get(state)?;
            out(contains, "contains")?.write(look_up(rules, name, |rules, name| state.contains(rules, name, item))?);
            Ok(())
        })
    }
}

/// Adds an item that a set can hold. `changed`, which may be NULL, tells whether it was new there.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_set_insert(
    state: *mut lootrt_state,
    rules: *const lootrt_rules,
    name: *const c_char,
    item: u32,
    changed: *mut bool,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, `name` is text, and `state` is a block that nothing else
    // uses meanwhile. `changed` is only written, and a `bool` needs no alignment, so that cannot be refused.
    unsafe {
        guard(error, || {
            let state = lootrt_state::get_mut(state)?;
            let answer = look_up(rules, name, |rules, name| state.insert(rules, name, item))?;
            out(changed, "changed").into_iter().for_each(|changed| _ = changed.write(answer));
            Ok(())
        })
    }
}

/// Takes an item out of a set. `changed`, which may be NULL, tells whether it was there.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_set_remove(
    state: *mut lootrt_state,
    rules: *const lootrt_rules,
    name: *const c_char,
    item: u32,
    changed: *mut bool,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, `name` is text, and `state` is a block that nothing else
    // uses meanwhile. `changed` is only written, and a `bool` needs no alignment, so that cannot be refused.
    unsafe {
        guard(error, || {
            let state = lootrt_state::get_mut(state)?;
            let answer = look_up(rules, name, |rules, name| state.remove(rules, name, item))?;
            out(changed, "changed").into_iter().for_each(|changed| _ = changed.write(answer));
            Ok(())
        })
    }
}

/// Empties a set.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_set_clear(
    state: *mut lootrt_state,
    rules: *const lootrt_rules,
    name: *const c_char,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, `name` is text, and `state` is a block that nothing else
    // uses meanwhile.
    unsafe {
        guard(error, || {
            let state = lootrt_state::get_mut(state)?;
            look_up(rules, name, |rules, name| state.clear_set(rules, name))
        })
    }
}
