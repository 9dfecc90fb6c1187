//! The arguments of a roll that is only being looked at.

use lootrt::{InputsIn, Situation, Table};

use crate::block::Block;
use crate::handle::Handle;
use crate::inputs::lootrt_inputs;
use crate::pointer::Checked;
use crate::rules::{Rules, lootrt_rules};
use crate::state::lootrt_state;
use crate::switches::lootrt_switches;
use crate::tables::lootrt_table;

/// # Safety
///
/// The arguments keep the contract for as long as the result is used. `state` and `switches` may be null.
pub(crate) unsafe fn preview(
    rules: *const lootrt_rules,
    table: *const lootrt_table,
    inputs: *const lootrt_inputs,
    state: *const lootrt_state,
    switches: *const lootrt_switches,
) -> Checked<(&'static Rules, Table, &'static InputsIn<[i64]>, Situation<'static>)> {
    // SAFETY: by the contract, the first two are handles and the others blocks, and nothing changes them meanwhile.
    unsafe {
        let (rules, table, inputs) =
            (lootrt_rules::get(rules)?, *lootrt_table::get(table)?, lootrt_inputs::get(inputs)?);
        let mut situation = Situation::new();
        if !state.is_null() {
            situation = situation.state(lootrt_state::get(state)?);
        }
        if !switches.is_null() {
            situation = situation.switches(lootrt_switches::get(switches)?);
        }
        Ok((rules, table, inputs, situation))
    }
}
