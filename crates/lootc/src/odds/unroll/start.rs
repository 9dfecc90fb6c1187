//! The memory that a roll starts with.

use super::SETS;
use super::assign::coarsened;
use crate::model::Variable;
use crate::number::whole;
use crate::odds::Case;
use crate::odds::distribution::Distribution;
use crate::odds::marks::{Entry, Marks};
use crate::odds::memory::{Cell, Known, Memory};
use crate::odds::survey::{Key, Survey};

/// With more state than this, a variable enters the memory only when it is set.
const FEW_STATES: usize = 64;

pub(crate) fn start(survey: &Survey, case: &Case) -> Memory {
    let (model, focus, slice) = (survey.model, &survey.plan.focus, &survey.plan.slice);
    let cells = slice.needed.iter().map_while(|key| if let Key::Cell(cell) = key { Some(*cell) } else { None });
    let cells: Vec<_> = cells.filter(|cell| !cell.is_of_drop()).collect();
    let all = focus.carrying || !focus.states.is_empty() || cells.len() <= FEW_STATES;
    let mut memory = Memory::default();
    for cell in cells {
        match cell {
            Cell::State(state) if all => {
                let (least, most) = case.ends(model, Variable::State(state));
                let given = Distribution::between(least, most);
                let coarse = slice.cuts.get(&cell).and_then(|cuts| coarsened(&given.hull(), cuts, model[state].domain));
                memory.set(cell, Known::open(coarse.map_or(given, Distribution::exactly), Variable::State(state)));
            }
            Cell::Size(set) => {
                let (least, most) = case.sizes(model, set);
                memory.set(cell, Distribution::between(least, most).into());
            }
            _ => {}
        }
    }
    let sets: Vec<_> = slice.sets.iter().take(SETS).map(|set| case.members(*set).unwrap_or_default()).collect();
    if sets.iter().any(|members| !members.is_empty()) {
        for (kind, item) in slice.alike.kinds().flat_map(|kind| kind.iter().map(move |item| (kind[0], item))) {
            let inside = (0..).zip(&sets).filter(|(_, members)| members.binary_search(item).is_ok());
            let marks = inside.fold(Marks::default(), |marks, (bit, _)| marks.with(bit));
            memory.marked.add(Entry { kind, name: None, marks, count: 1 });
        }
    }
    memory
}

/// The case with the state that a memory holds, for a question that reads it. Items that such a
/// question looks up in sets are each alone in their kind.
pub(crate) fn case_at(survey: &Survey, case: &Case, memory: &Memory) -> Case {
    let (slice, mut case) = (&survey.plan.slice, case.clone());
    for (cell, known) in &memory.cells {
        if let (Cell::State(state), Some(value)) = (cell, known.distribution.constant().and_then(whole)) {
            case.set(Variable::State(*state), value);
        }
    }
    for set in &survey.plan.reads.sets {
        if let (Some(bit), Some(members)) = (slice.bit_of(*set), case.members(*set)) {
            let untouched = members.iter().copied().filter(|item| slice.alike.kind(*item).is_empty());
            let marked = memory.marked.entries().iter().filter(|entry| entry.marks.has(bit));
            let members: Vec<_> = untouched.chain(marked.map(|entry| entry.kind)).collect();
            case.set_members(*set, members);
        }
    }
    case
}
