//! The odds that a game shows.

use lootrt::ItemOdds;

use crate::inputs::lootrt_inputs;
use crate::pointer::{list, list_items};
use crate::rules::lootrt_rules;
use crate::situation::preview;
use crate::state::lootrt_state;
use crate::status::{Refusal, guard, lootrt_error, lootrt_status};
use crate::switches::lootrt_switches;
use crate::tables::lootrt_table;

/// A `chance` of 100%.
pub const LOOTRT_CERTAIN: u64 = 1_000_000_000_000_000_u64;
/// A `mean` of 1.
pub const LOOTRT_ONE: u64 = 1_000_000_000_u64;

// cbindgen copies only literals into the header, and their suffixes keep C from taking them for `int`s.
const _: () = assert!(LOOTRT_CERTAIN == ItemOdds::CERTAIN && LOOTRT_ONE == ItemOdds::ONE);

/// An item's odds in one roll, each rounded to the nearest unit. Neither is ever 0.
#[repr(C)]
pub(crate) struct lootrt_item_odds {
    /// Of at least one, out of `LOOTRT_CERTAIN`, which only a certain drop reaches.
    pub chance: u64,
    /// The average count, in units of which `LOOTRT_ONE` make one. It stops at `UINT64_MAX`.
    pub mean: u64,
    pub item: u32,
    pub reserved: u32,
}

/// Lists, as `lootrt_item_list` does, the odds of each item that a table can drop for these inputs,
/// this state and these switches. The last two may be NULL. It refuses what the roll would, and gives
/// `LOOTRT_NOT_FOUND` for a table that `odds` in loot.toml does not name.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_table_odds(
    rules: *const lootrt_rules,
    table: *const lootrt_table,
    inputs: *const lootrt_inputs,
    state: *const lootrt_state,
    switches: *const lootrt_switches,
    odds: *mut lootrt_item_odds,
    room: usize,
    count: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    let for_c = |ItemOdds { item, chance, mean, .. }| lootrt_item_odds { chance, mean, item, reserved: 0 };
    // SAFETY: `preview` asks only the contract, by which `odds` has `room` slots, and those and `count` are only written.
    unsafe {
        guard(error, || {
            let (rules, table, inputs, situation) = preview(rules, table, inputs, state, switches)?;
            let all = || rules.odds(table, inputs, situation).map_err(|error| Refusal::Described(error, rules));
            list(|| Ok(all()?.map(for_c)), odds, room, count, "odds")
        })
    }
}

/// `lootrt_table_can_drop` for just these inputs and this state: the items of `lootrt_table_odds`.
#[unsafe(no_mangle)]
pub(crate) unsafe extern "C" fn lootrt_table_can_drop_given(
    rules: *const lootrt_rules,
    table: *const lootrt_table,
    inputs: *const lootrt_inputs,
    state: *const lootrt_state,
    switches: *const lootrt_switches,
    items: *mut u32,
    room: usize,
    count: *mut usize,
    error: *mut lootrt_error,
) -> lootrt_status {
    // SAFETY: `preview` asks only the contract, by which `items` has `room` slots, and those and `count` are only written.
    unsafe {
        guard(error, || {
            let (rules, table, inputs, situation) = preview(rules, table, inputs, state, switches)?;
            let all =
                || rules.can_drop_given(table, inputs, situation).map_err(|error| Refusal::Described(error, rules));
            list_items(all, items, room, count)
        })
    }
}
