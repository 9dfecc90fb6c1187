//! The optimiser: turns each checked table into code for the runtime.
//!
//! `lower` gives any line register code. `flat` lists a line's whole outcomes where they are few,
//! so that it becomes one pick from an alias table. Every choice between the two looks only at the
//! table and what it reaches, which is why an edit leaves other tables' rolls alone.

mod cleanup;
pub(crate) mod code;
mod flat;
mod lower;
pub(crate) mod notes;
mod refusal;
mod registers;

use rustc_hash::FxHashMap;

use self::code::{DataPool, Routine, RoutineId};
use self::flat::Flattened;
use self::lower::Subroutine;
use self::refusal::Refusal;
use crate::config::{Config, Optimise};
use crate::diagnostic::Diagnostic;
use crate::model::{Env, Model, TableId};
use crate::prove::Proofs;

/// The most steps that the encoder's sharing of code adds to a roll: loading its items, and a jump.
pub(crate) const SHARING_STEPS: u64 = lootrt::format::FEW_REGISTERS as u64 + 1;

/// The code of every public table.
#[derive(Default)]
pub(crate) struct Plan {
    /// A routine comes after those that it calls.
    pub routines: Vec<Routine>,
    pub data: DataPool,
    pub entries: Vec<(TableId, RoutineId)>,
}

/// What the routines of one plan share. Nothing in it changes the code that a table gets.
struct Planner<'a> {
    model: &'a Model,
    aim: Optimise,
    /// The inputs of the roll whose story is to be told, if the code is to carry notes.
    story: Option<&'a Env>,
    plan: Plan,
    subroutines: FxHashMap<Subroutine, Result<RoutineId, Refusal>>,
    flattened: Flattened,
    /// The instructions of all routines so far.
    length: usize,
}

impl<'a> Planner<'a> {
    fn new(model: &'a Model, aim: Optimise, story: Option<&'a Env>) -> Self {
        let (plan, subroutines, flattened) = Default::default();
        Self { model, aim, story, plan, subroutines, flattened, length: 0 }
    }
}

/// Plans the sound tables, and reports those that the runtime or the engine has no room for.
pub(crate) fn plan(model: &Model, proofs: &Proofs, config: &Config, diagnostics: &mut Vec<Diagnostic>) -> Plan {
    let mut planner = Planner::new(model, config.optimise, None);
    if !refusal::check_declarations(model, config, diagnostics) {
        return planner.plan;
    }
    for (id, table) in model.public_tables().filter(|(id, _)| proofs.tables[id.index()].sound) {
        match lower::entry(&mut planner, id) {
            Ok(routine) => {
                diagnostics.extend(refusal::check_capacities(
                    table,
                    planner.plan.routines[routine.index()].cost,
                    config,
                ));
                planner.plan.entries.push((id, routine));
            }
            Err(refusal) => {
                diagnostics.extend(refusal.diagnostic(table));
                if refusal.ends_the_plan() {
                    break;
                }
            }
        }
    }
    planner.plan
}

/// One table for one set of inputs. It rolls the same dice as under [`plan`], and notes what each
/// decided.
pub(crate) fn plan_with_notes(model: &Model, config: &Config, table: TableId, inputs: &Env) -> Option<Plan> {
    let mut planner = Planner::new(model, config.optimise, Some(inputs));
    let routine = lower::entry(&mut planner, table).ok()?;
    planner.plan.entries.push((table, routine));
    Some(planner.plan)
}
