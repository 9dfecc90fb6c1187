//! Text properties: an item's icon, its translation key.

use core::ffi::c_char;

use crate::handle::Handle;
use crate::pointer::{c_text, out};
use crate::rules::{Rules, look_up, lootrt_rules};
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};

#[repr(C)]
pub(crate) struct lootrt_text_property_info {
    pub name: *const c_char,
    pub id: u32,
    pub reserved: [u32; 3],
}

/// The id of a property that is `text`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_text_property_find(
    rules: *const lootrt_rules,
    name: *const c_char,
    id: *mut u32,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle and `name` is text, and `id` is only written.
    unsafe {
        guard(error, || {
            out(id, "id")?.write(look_up(rules, name, Rules::text_property)?);
            Ok(())
        })
    }
}

/// `position` is below `lootrt_rules_info.text_properties`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_text_property_describe(
    rules: *const lootrt_rules,
    position: usize,
    info: *mut lootrt_text_property_info,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, and `info` is only written.
    unsafe {
        guard(error, || {
            let property = lootrt_rules::get(rules)?.text_properties().nth(position).ok_or(Refusal::PAST_THE_END)?;
            let (name, id) = (c_text(property.name()), property.id());
            out(info, "info")?.write(lootrt_text_property_info { name, id, reserved: [0; _] });
            Ok(())
        })
    }
}

/// An item's text for a property, or NULL if it has none.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_item_text(
    rules: *const lootrt_rules,
    item: u32,
    property: u32,
    text: *mut *const c_char,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, and `text` is only written.
    unsafe {
        guard(error, || {
            out(text, "text")?.write(c_text(lootrt_rules::get(rules)?.item_text(item, property)));
            Ok(())
        })
    }
}
