//! Tags, with the items and the public tables that have them.

use core::ffi::c_char;

use lootrt::{Error, Tag};

use crate::handle::Handle;
use crate::pointer::{Checked, c_text, list, list_items, out};
use crate::rules::{Rules, look_up, lootrt_rules};
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};
use crate::tables::{check_owner, lootrt_table};

/// A tag. Find it once and keep it; other rules refuse it.
#[repr(C)]
pub(crate) struct lootrt_tag {
    opaque: [u64; 4],
}

/// A [`Tag`] borrows its rules, which the caller may move.
pub(crate) struct TagPlace {
    fingerprint: u64,
    position: usize,
}

impl TagPlace {
    fn of(rules: &Rules, tag: Tag) -> Self {
        Self { fingerprint: rules.fingerprint(), position: tag.position() }
    }
}

impl Handle for lootrt_tag {
    type Value = TagPlace;
    const TAG: [u8; 8] = *b"lootTAG#";
    const NAME: &str = "tag";
}

#[repr(C)]
pub(crate) struct lootrt_tag_info {
    /// With no `#`.
    pub name: *const c_char,
    /// The `lootrt_name_id` of its name.
    pub id: u32,
    pub position: u32,
    pub reserved: [u32; 4],
}

/// # Safety
///
/// Both are as [`Handle::get`] asks, for as long as the result is used.
unsafe fn tag_of(rules: *const lootrt_rules, tag: *const lootrt_tag) -> Checked<Tag<'static>> {
    // SAFETY: this function asks what that one does.
    let (rules, place) = unsafe { (lootrt_rules::get(rules)?, lootrt_tag::get(tag)?) };
    Ok(rules.tag_at(place.position).filter(|_| place.fingerprint == rules.fingerprint()).ok_or(Error::OtherRules)?)
}

/// `name` is written with or without its `#`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_tag_find(
    rules: *const lootrt_rules,
    name: *const c_char,
    tag: *mut lootrt_tag,
    error: *mut lootrt_error,
) -> lootrt_status {
    let find = |rules: &Rules, name: &str| Ok(TagPlace::of(rules, rules.tag(name)?));
    // SAFETY: by the contract, `rules` is a handle and `name` is text, and `tag` is only written.
    unsafe { guard(error, || lootrt_tag::put(tag, look_up(rules, name, find)?)) }
}

/// `position` is below `lootrt_rules_info.tags`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_tag_at(
    rules: *const lootrt_rules,
    position: usize,
    tag: *mut lootrt_tag,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, and `tag` is only written.
    unsafe {
        guard(error, || {
            let rules = lootrt_rules::get(rules)?;
            lootrt_tag::put(tag, TagPlace::of(rules, rules.tag_at(position).ok_or(Refusal::PAST_THE_END)?))
        })
    }
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_tag_describe(
    rules: *const lootrt_rules,
    tag: *const lootrt_tag,
    info: *mut lootrt_tag_info,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` and `tag` are handles, and `info` is only written.
    unsafe {
        guard(error, || {
            let tag = tag_of(rules, tag)?;
            let (name, id, position) = (c_text(tag.name()), tag.id(), tag.position() as u32);
            out(info, "info")?.write(lootrt_tag_info { name, id, position, reserved: [0; _] });
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_tag_has_item(
    rules: *const lootrt_rules,
    tag: *const lootrt_tag,
    item: u32,
    has: *mut bool,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` and `tag` are handles, and `has` is only written.
    unsafe {
        guard(error, || {
            out(has, "has")?.write(tag_of(rules, tag)?.has_item(item));
            Ok(())
        })
    }
}

#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_tag_has_table(
    rules: *const lootrt_rules,
    tag: *const lootrt_tag,
    table: *const lootrt_table,
    has: *mut bool,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules`, `tag` and `table` are handles, and `has` is only written.
    unsafe {
        guard(error, || {
            let (tag, table) = (tag_of(rules, tag)?, *lootrt_table::get(table)?);
            check_owner(lootrt_rules::get(rules)?, table)?;
            out(has, "has")?.write(tag.has_table(table));
            Ok(())
        })
    }
}

/// Lists the items that have a tag, as `lootrt_item_list` does.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_tag_items(
    rules: *const lootrt_rules,
    tag: *const lootrt_tag,
    items: *mut u32,
    room: usize,
    count: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` and `tag` are handles, `items` has `room` slots, and those and `count` are
    // only written.
    unsafe { guard(error, || list_items(|| Ok(tag_of(rules, tag)?.items()), items, room, count)) }
}

/// Lists the tables that have a tag, as `lootrt_item_list` does, by their positions for `lootrt_table_at`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_tag_tables(
    rules: *const lootrt_rules,
    tag: *const lootrt_tag,
    positions: *mut u32,
    room: usize,
    count: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` and `tag` are handles, `positions` has `room` slots, and those and `count`
    // are only written.
    unsafe {
        let all = || Ok(tag_of(rules, tag)?.tables().map(|table| table.position() as u32));
        guard(error, || list(all, positions, room, count, "positions"))
    }
}

/// Lists an item's tags, as `lootrt_item_list` does, by their positions for `lootrt_tag_at`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_item_tags(
    rules: *const lootrt_rules,
    item: u32,
    positions: *mut u32,
    room: usize,
    count: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, `positions` has `room` slots, and those and `count` are only written.
    unsafe {
        let all = || Ok(lootrt_rules::get(rules)?.item_tags(item).map(|tag| tag.position() as u32));
        guard(error, || list(all, positions, room, count, "positions"))
    }
}
