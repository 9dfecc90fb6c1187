//! Items: their ids, names and labels.

use core::ffi::c_char;

use crate::handle::Handle;
use crate::pointer::{c_text, list_items, out, text};
use crate::rules::{Rules, look_up, lootrt_rules};
use crate::status::{guard, lootrt_error, lootrt_status};

#[repr(C)]
pub(crate) struct lootrt_item_info {
    pub name: *const c_char,
    pub label: *const c_char,
    pub reserved: [u32; 4],
}

/// An item's id. Rules whose names are stripped have none to find.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_item_find(
    rules: *const lootrt_rules,
    name: *const c_char,
    item: *mut u32,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle and `name` is text, and `item` is only written.
    unsafe {
        guard(error, || {
            out(item, "item")?.write(look_up(rules, name, Rules::item)?);
            Ok(())
        })
    }
}

/// Writes every item's id, ascending, and their number. To learn only the number, give NULL and 0
/// for `items` and `room`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_item_list(
    rules: *const lootrt_rules,
    items: *mut u32,
    room: usize,
    count: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, `items` has `room` slots, and those and `count` are only written.
    unsafe { guard(error, || list_items(|| Ok(lootrt_rules::get(rules)?.items()), items, room, count)) }
}

/// An id that the rules do not have has no name and no label.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_item_describe(
    rules: *const lootrt_rules,
    item: u32,
    info: *mut lootrt_item_info,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, and `info` is only written.
    unsafe {
        guard(error, || {
            let rules = lootrt_rules::get(rules)?;
            let (name, label) = (c_text(rules.item_name(item)), c_text(rules.item_label(item)));
            out(info, "info")?.write(lootrt_item_info { name, label, reserved: [0; _] });
            Ok(())
        })
    }
}

/// The id of a property, and of an item or variant that is given none: 32-bit FNV-1a of its name.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_name_id(
    name: *const c_char,
    id: *mut u32,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `name` is text, and `id` is only written.
    unsafe {
        guard(error, || {
            out(id, "id")?.write(lootrt::name_id(text(name, "name")?));
            Ok(())
        })
    }
}
