//! The value of a property: as rolled, or else as the item declares it.

use crate::drops::{lootrt_drops, lootrt_property};
use crate::handle::Handle;
use crate::parts::lootrt_parts;
use crate::pointer::{Checked, array, out, shared};
use crate::rules::lootrt_rules;
use crate::status::lootrt_status::{LOOTRT_BAD_ARGUMENT, LOOTRT_NOT_FOUND};
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};

/// What an item declares for a property, or else the property's default. If there is neither, `value`
/// is 0 and `has_value` false; with a NULL `has_value`, that is refused as `LOOTRT_NOT_FOUND`. So is
/// any item of rules that have no catalogue, so that a default never passes for its value.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_item_value(
    rules: *const lootrt_rules,
    item: u32,
    property: u32,
    value: *mut i64,
    has_value: *mut bool,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: `answer` asks only the contract.
    unsafe { guard(error, || answer(rules, item, None, property, value, has_value)) }
}

/// A property of the drop at `position`: as it was rolled, or else as `lootrt_item_value` gives it.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_drop_value(
    rules: *const lootrt_rules,
    drops: *const lootrt_drops,
    position: usize,
    property: u32,
    value: *mut i64,
    has_value: *mut bool,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `drops` is as a roll left it, so all its fields and the counted elements are written.
    // `answer` asks only the contract.
    unsafe {
        guard(error, || {
            let drops = shared(drops, "drops")?;
            let all = counted(drops.drops, drops.count, drops.room, "drops->drops")?;
            let item = all.get(position).ok_or(Refusal::PAST_THE_END)?.item;
            let properties = counted(drops.properties, drops.property_count, drops.property_room, "drops->properties")?;
            answer(rules, item, rolled(properties, position, property), property, value, has_value)
        })
    }
}

/// `lootrt_drop_value`, for the part at `position`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_part_value(
    rules: *const lootrt_rules,
    parts: *const lootrt_parts,
    position: usize,
    property: u32,
    value: *mut i64,
    has_value: *mut bool,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `parts` is as a roll left it, so all its fields and the counted elements are written.
    // `answer` asks only the contract.
    unsafe {
        guard(error, || {
            let parts = shared(parts, "parts")?;
            let all = counted(parts.parts, parts.count, parts.room, "parts->parts")?;
            let item = all.get(position).ok_or(Refusal::PAST_THE_END)?.item;
            let properties = counted(parts.properties, parts.property_count, parts.property_room, "parts->properties")?;
            answer(rules, item, rolled(properties, position, property), property, value, has_value)
        })
    }
}

/// The elements that a roll filled.
///
/// # Safety
///
/// If `count` is within `room`, it and `start` are as [`array`] asks.
unsafe fn counted<'a, T>(start: *const T, count: usize, room: usize, name: &'static str) -> Checked<&'a [T]> {
    if count > room {
        return Err(Refusal::Argument(LOOTRT_BAD_ARGUMENT, name, "has a count that is more than its room"));
    }
    // SAFETY: this function asks what that one does.
    unsafe { array(start, count, name) }
}

fn rolled(all: &[lootrt_property], owner: usize, property: u32) -> Option<i64> {
    let (_, from_here) = all.split_at(all.partition_point(|it| (it.drop as usize) < owner));
    from_here.iter().take_while(|it| it.drop as usize == owner).find(|it| it.id == property).map(|it| it.value)
}

/// # Safety
///
/// `rules` is as [`Handle::get`] asks, `value` as [`out`] does, and `has_value` likewise unless it is null.
unsafe fn answer(
    rules: *const lootrt_rules,
    item: u32,
    rolled: Option<i64>,
    property: u32,
    value: *mut i64,
    has_value: *mut bool,
) -> Checked<()> {
    // SAFETY: this function asks what those two do.
    let (rules, value, has_value) = unsafe {
        (
            lootrt_rules::get(rules)?,
            out(value, "value")?,
            (!has_value.is_null()).then(|| out(has_value, "has_value")).transpose()?,
        )
    };
    let found = if rolled.is_some() { rolled } else { rules.item_value(item, property)? };
    match has_value {
        Some(has_value) => _ = has_value.write(found.is_some()),
        None if found.is_none() => {
            return Err(Refusal::Argument(LOOTRT_NOT_FOUND, "property", "has no value for this item"));
        }
        None => {}
    }
    value.write(found.unwrap_or(0));
    Ok(())
}
