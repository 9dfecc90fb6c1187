//! Items that the engine has switched off.

use lootrt::SwitchesIn;

use crate::block::Block;
use crate::pointer::list_items;
use crate::status::{guard, lootrt_error, lootrt_status};

/// Up to 16 items that are switched off: `lootrt_switches switches[LOOTRT_WORDS(16)]`. It holds
/// ids, so it outlasts a reload of the rules.
#[repr(C)]
pub(crate) struct lootrt_switches {
    opaque: u64,
}

// SAFETY: `SwitchesIn` is `repr(C)`: a `usize`, then the ids. All are plain integers.
unsafe impl Block for lootrt_switches {
    type Value = SwitchesIn<[u32]>;
    const TAG: [u8; 4] = *b"lSWI";
    const NAME: &str = "switches";

    fn cast(elements: *mut [u64]) -> *mut Self::Value {
        elements as _
    }
}

/// Starts with every item on. `words` is the array's length.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_switches_init(
    switches: *mut lootrt_switches,
    words: usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `switches` has `words` words, all written before any is read.
    unsafe { guard(error, || lootrt_switches::init(switches, words, |_| Ok(()), |_all_on| Ok(()))) }
}

/// From now on the item is rolled as before, then vanishes: no other item's odds move.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_switch_off(
    switches: *mut lootrt_switches,
    item: u32,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `switches` is a block that nothing else uses meanwhile.
    unsafe { guard(error, || Ok(lootrt_switches::get_mut(switches)?.switch_off(item)?)) }
}

/// Undoes `lootrt_switch_off`. An item that the rules make inactive stays so.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_switch_on(
    switches: *mut lootrt_switches,
    item: u32,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `switches` is a block that nothing else uses meanwhile.
    unsafe { guard(error, || lootrt_switches::get_mut(switches).map(|switches| switches.switch_on(item))) }
}

/// Lists the items that are off, as `lootrt_item_list` does.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_switches_list(
    switches: *const lootrt_switches,
    items: *mut u32,
    room: usize,
    count: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: by the contract, `switches` is a block, `items` has `room` slots, and those and `count` are only written.
    unsafe {
        guard(error, || list_items(|| Ok(lootrt_switches::get(switches)?.off().iter().copied()), items, room, count))
    }
}
