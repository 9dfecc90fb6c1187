//! The optimiser: turns each checked table into code for the runtime.
//!
//! `lower` gives any line register code. `flat` lists a line's whole outcomes where they are few,
//! so that it becomes one pick from an alias table. Every choice between the two looks only at the
//! table and what it reaches, which is why an edit leaves other tables' rolls alone, and why tables
//! can be planned in any order.

mod cleanup;
pub(crate) mod code;
mod flat;
mod lower;
mod memo;
pub(crate) mod notes;
mod refusal;
mod registers;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use self::code::Routine;
use self::flat::Flattened;
use self::lower::{Sameness, Subroutine};
use self::memo::Memo;
use self::refusal::{MOST_LENGTH, Refusal};
use crate::config::{Config, Optimise};
use crate::diagnostic::Diagnostic;
use crate::model::{Env, Model, TableId};
use crate::parallel;
use crate::prove::Proofs;

/// The most steps that the encoder's sharing of code adds to a roll: loading its items, and a jump.
pub(crate) const SHARING_STEPS: u64 = lootrt::format::FEW_REGISTERS as u64 + 1;

/// The code of every public table.
#[derive(Default)]
pub(crate) struct Plan {
    pub entries: Vec<(TableId, Arc<Routine>)>,
}

type Planned = Result<Arc<Routine>, Refusal>;

/// What the routines of one plan share. Nothing in it changes the code that a table gets.
struct Planner<'a> {
    model: &'a Model,
    config: &'a Config,
    aim: Optimise,
    /// The inputs of the roll whose story is to be told, if the code is to carry notes.
    story: Option<&'a Env>,
    subroutines: Memo<Subroutine, Planned>,
    flattened: Flattened,
    /// By the address of a `distinct` block's classes, and whether it has a set.
    samenesses: Memo<(usize, bool), Arc<Sameness>>,
    /// The instructions of all routines so far.
    length: AtomicUsize,
}

impl<'a> Planner<'a> {
    fn new(model: &'a Model, config: &'a Config, story: Option<&'a Env>) -> Self {
        let (subroutines, flattened, samenesses, length) = Default::default();
        Self { model, config, aim: config.optimise, story, subroutines, flattened, samenesses, length }
    }
}

/// Plans the sound tables, and reports those that the runtime or the engine has no room for.
pub(crate) fn plan(model: &Model, proofs: &Proofs, config: &Config, diagnostics: &mut Vec<Diagnostic>) -> Plan {
    let tables: Vec<TableId> = model.public_tables().map(|(id, _)| id).collect();
    plan_tables(model, proofs, config, &tables, |_, diagnostic| diagnostics.push(diagnostic))
}

/// What [`plan`] reports of the declarations, and of just these public tables.
pub(crate) fn check(
    model: &Model,
    proofs: &Proofs,
    config: &Config,
    tables: &[TableId],
) -> Vec<(Option<TableId>, Diagnostic)> {
    let mut found = Vec::new();
    plan_tables(model, proofs, config, tables, |table, diagnostic| found.push((table, diagnostic)));
    found
}

fn plan_tables(
    model: &Model,
    proofs: &Proofs,
    config: &Config,
    tables: &[TableId],
    mut report: impl FnMut(Option<TableId>, Diagnostic),
) -> Plan {
    let (mut plan, mut of_declarations) = (Plan::default(), Vec::new());
    let fits = refusal::check_declarations(model, config, &mut of_declarations);
    of_declarations.into_iter().for_each(|diagnostic| report(None, diagnostic));
    let sound: Vec<TableId> = tables.iter().copied().filter(|id| fits && proofs.tables[id.index()].sound).collect();
    for (&id, planned) in sound.iter().zip(entries(model, config, &sound)) {
        match planned {
            Ok(routine) => {
                refusal::check_capacities(&model[id], routine.cost, config).for_each(|found| report(Some(id), found));
                plan.entries.push((id, routine));
            }
            Err(refusal) => refusal.diagnostic(&model[id]).into_iter().for_each(|found| report(Some(id), found)),
        }
    }
    plan
}

/// The code of each table, up to the first whose refusal ends the plan.
fn entries(model: &Model, config: &Config, tables: &[TableId]) -> Vec<Planned> {
    let plan_one = |planner: &Planner, last: &AtomicUsize, position: usize| {
        let planned = (position <= last.load(Relaxed)).then(|| lower::entry(planner, tables[position]))?;
        if planned.as_ref().is_err_and(|refusal| refusal.ends_the_plan()) {
            last.fetch_min(position, Relaxed);
        }
        Some(planned)
    };
    let (mut planner, mut last) = (Planner::new(model, config, None), AtomicUsize::new(usize::MAX));
    let positions: Vec<usize> = (0..tables.len()).collect();
    let mut all = parallel::map(&positions, |&position| plan_one(&planner, &last, position));
    // Which table meets that limit depends on the order that they are planned in.
    if planner.length.load(Relaxed) > MOST_LENGTH {
        all.clear();
        (planner, last) = (Planner::new(model, config, None), AtomicUsize::new(usize::MAX));
        all.extend(positions.iter().map(|&position| plan_one(&planner, &last, position)));
    }
    all.into_iter().take(last.into_inner().saturating_add(1)).flatten().collect()
}

/// One table for one set of inputs. It rolls the same dice as under [`plan`], and notes what each
/// decided.
pub(crate) fn plan_with_notes(model: &Model, config: &Config, table: TableId, inputs: &Env) -> Option<Plan> {
    let routine = lower::entry(&Planner::new(model, config, Some(inputs)), table).ok()?;
    Some(Plan { entries: vec![(table, routine)] })
}
