//! Finding tables, and what they say about themselves.

use core::ffi::c_char;

use lootrt::{Error, Switches, SwitchesIn, Table};

use crate::block::Block;
use crate::handle::Handle;
use crate::pointer::{c_text, list_items, out};
use crate::rules::{Rules, look_up, lootrt_rules};
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};
use crate::switches::lootrt_switches;

/// A public table. Find it once and keep it; other rules refuse it.
#[repr(C)]
pub(crate) struct lootrt_table {
    opaque: [u64; 16],
}

impl Handle for lootrt_table {
    type Value = Table;
    const TAG: [u8; 8] = *b"lootTABL";
    const NAME: &str = "table";
}

pub(crate) fn check_owner(rules: &Rules, table: Table) -> Result<(), Error> {
    if rules.table_at(table.position()) == Some(table) { Ok(()) } else { Err(Error::OtherRules) }
}

#[repr(C)]
pub(crate) struct lootrt_table_info {
    pub name: *const c_char,
    pub label: *const c_char,
    pub position: u32,
    /// No roll gives more drops than this, nor more properties and parts over all its drops.
    pub most_drops: u32,
    pub most_properties: u32,
    pub uses_state: bool,
    /// Whether `odds` in loot.toml named it, so that `lootrt_table_odds` can answer.
    pub has_odds: bool,
    pub reserved: [u32; 4],
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_table_find(
    rules: *const lootrt_rules,
    name: *const c_char,
    table: *mut lootrt_table,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle and `name` is text, and `table` is only written.
    unsafe { guard(error, || lootrt_table::put(table, look_up(rules, name, Rules::table)?)) }
}

/// `position` is below `lootrt_rules_info.tables`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_table_at(
    rules: *const lootrt_rules,
    position: usize,
    table: *mut lootrt_table,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, and `table` is only written.
    unsafe {
        guard(error, || {
            lootrt_table::put(table, lootrt_rules::get(rules)?.table_at(position).ok_or(Refusal::PAST_THE_END)?)
        })
    }
}

/// The table to roll when a container is opened. For any other item it gives `LOOTRT_NOT_FOUND`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_item_opens(
    rules: *const lootrt_rules,
    item: u32,
    table: *mut lootrt_table,
    error: *mut lootrt_error,
) -> lootrt_status {
    const NO_CONTAINER: Refusal = Refusal::Argument(lootrt_status::LOOTRT_NOT_FOUND, "item", "is not a container");
    // SAFETY: by the contract, `rules` is a handle, and `table` is only written.
    unsafe { guard(error, || lootrt_table::put(table, lootrt_rules::get(rules)?.opens(item).ok_or(NO_CONTAINER)?)) }
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_table_describe(
    rules: *const lootrt_rules,
    table: *const lootrt_table,
    info: *mut lootrt_table_info,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` and `table` are handles, and `info` is only written.
    unsafe {
        guard(error, || {
            let (rules, table) = (lootrt_rules::get(rules)?, *lootrt_table::get(table)?);
            check_owner(rules, table)?;
            out(info, "info")?.write(lootrt_table_info {
                name: c_text(rules.table_name(table)),
                label: c_text(rules.table_label(table)),
                position: table.position() as u32,
                most_drops: table.most_drops() as u32,
                most_properties: table.most_properties() as u32,
                uses_state: table.uses_state(),
                has_odds: rules.has_odds(table),
                reserved: [0; _],
            });
            Ok(())
        })
    }
}

/// Lists, as `lootrt_item_list` does, what a table can drop for some inputs and state. What is
/// inactive or switched off is left out, just as it is from a roll. `switches` may be NULL.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_table_can_drop(
    rules: *const lootrt_rules,
    table: *const lootrt_table,
    switches: *const lootrt_switches,
    items: *mut u32,
    room: usize,
    count: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` and `table` are handles, `switches` is a block, `items` has `room` slots,
    // and those and `count` are only written.
    unsafe {
        guard(error, || {
            let (rules, table) = (lootrt_rules::get(rules)?, *lootrt_table::get(table)?);
            let all_on: &SwitchesIn<[u32]> = &Switches::<0>::new();
            let switches = if switches.is_null() { all_on } else { lootrt_switches::get(switches)? };
            list_items(|| Ok(rules.can_drop(table, switches)?), items, room, count)
        })
    }
}
