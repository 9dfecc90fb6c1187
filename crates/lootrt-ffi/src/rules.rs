//! Loading a compiled table.

use core::ffi::{c_char, c_void};

use crate::handle::Handle;
use crate::pointer::{Checked, array, out, text};
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};

pub(crate) type Rules = lootrt::Rules<&'static [u8]>;

/// Loaded rules. They point at the table's bytes.
#[repr(C)]
pub(crate) struct lootrt_rules {
    opaque: [u64; 24],
}

impl Handle for lootrt_rules {
    type Value = Rules;
    const TAG: [u8; 8] = *b"lootRULE";
    const NAME: &str = "rules";
}

/// What `find` gives for a name, or a refusal that quotes the name.
///
/// # Safety
///
/// `rules` is as [`Handle::get`] asks, and `name` as [`text`] does.
pub(crate) unsafe fn look_up<T>(
    rules: *const lootrt_rules,
    name: *const c_char,
    find: impl FnOnce(&Rules, &str) -> Result<T, lootrt::Error>,
) -> Checked<T> {
    // SAFETY: this function asks what those two do.
    let (rules, name) = unsafe { (lootrt_rules::get(rules)?, text(name, "name")?) };
    find(rules, name).map_err(|error| Refusal::About(error, name))
}

/// What some rules hold, and the room that they need.
#[repr(C)]
pub(crate) struct lootrt_rules_info {
    /// Equal bytes have equal fingerprints, and share tables, inputs and state.
    pub fingerprint: u64,
    pub tables: u32,
    pub items: u32,
    pub inputs: u32,
    pub state_variables: u32,
    /// How many the rules declare.
    pub properties: u32,
    /// The most that one roll of any table gives.
    pub most_drops: u32,
    pub most_properties: u32,
    /// The most that a save takes.
    pub saved_state_bytes: u32,
    /// The room that a `lootrt_state` needs: one for each variable, and one for each 64 items of a set.
    pub state_room: u32,
    pub state_sets: u32,
    pub text_properties: u32,
    /// The most different items that any one table drops.
    pub most_totals: u32,
    pub tags: u32,
    pub reserved: [u32; 1],
}

/// Validates a compiled table, at any alignment. `bytes` is not copied: keep it, unchanged, for
/// as long as you use `rules`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_rules_load(
    rules: *mut lootrt_rules,
    bytes: *const c_void,
    length: usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `bytes` holds `length` bytes that outlive `rules` unchanged, so they may be
    // kept as `'static`. `rules` is only written.
    unsafe { guard(error, || lootrt_rules::put(rules, Rules::from_bytes(array(bytes.cast(), length, "bytes")?)?)) }
}

/// This reads through the rules' lists, so keep the answer.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_rules_describe(
    rules: *const lootrt_rules,
    info: *mut lootrt_rules_info,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `rules` is a handle, and `info` is only written.
    unsafe {
        guard(error, || {
            let rules = lootrt_rules::get(rules)?;
            let room = rules.capacities();
            out(info, "info")?.write(lootrt_rules_info {
                fingerprint: rules.fingerprint(),
                tables: rules.tables().count() as u32,
                items: rules.items().count() as u32,
                inputs: room.inputs as u32,
                state_variables: rules.state_variables().count() as u32,
                properties: rules.properties().count() as u32,
                most_drops: room.drops as u32,
                most_properties: room.properties as u32,
                saved_state_bytes: rules.saved_state_bytes().try_into().unwrap_or(u32::MAX),
                state_room: room.state as u32,
                state_sets: rules.state_sets().count() as u32,
                text_properties: rules.text_properties().count() as u32,
                most_totals: room.totals as u32,
                tags: rules.tags().count() as u32,
                reserved: [0; _],
            });
            Ok(())
        })
    }
}
