//! What is kept from one question to the next.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Case;
use super::graph::Graph;
use super::reading::Tallies;
use super::survey::{ClassCache, Focus, Plan, Slice};
use super::unroll::Calls;
use crate::model::{Model, TableId};

/// Past this, all is forgotten before the next question.
const BYTES: usize = 96 << 20;

/// Keeps the tables that have been worked out, for other cases and for other tables that roll them.
/// It must not outlive the model. Clones share one store, which bounds its own size.
#[derive(Clone, Default)]
pub struct Memo(Rc<RefCell<Store>>);

/// A model and a question, by their addresses.
type Question = (*const Model, *const Focus);

#[derive(Default)]
struct Store {
    focuses: FxHashSet<Rc<Focus>>,
    classes: Rc<ClassCache>,
    /// The case is what the slice depends on of the sets.
    by_table: FxHashMap<(Question, TableId, Case), Rc<Workspace>>,
    by_slice: FxHashMap<(Question, Slice), Rc<Workspace>>,
    bytes: usize,
    steps: u64,
}

/// All the work on one question, for the tables that have one slice.
pub(super) struct Workspace {
    pub plan: Rc<Plan>,
    pub graph: Graph,
    pub calls: Calls,
    pub tallies: Tallies,
    /// How much of the plan the store has counted.
    counted: Cell<usize>,
}

impl Memo {
    /// One address for all equal questions.
    pub(super) fn intern(&self, focus: &Rc<Focus>) -> Rc<Focus> {
        let mut store = self.0.borrow_mut();
        store.focuses.get(focus).cloned().unwrap_or_else(|| {
            let items: usize = focus.terms.iter().map(|term| term.items.as_ref().map_or(0, Vec::len)).sum();
            store.bytes += size_of::<Focus>() + 4 * items;
            store.focuses.insert(focus.clone());
            focus.clone()
        })
    }

    pub(super) fn workspace(&self, model: &Model, table: TableId, focus: &Rc<Focus>, case: &Case) -> Rc<Workspace> {
        let store = &mut *self.0.borrow_mut();
        if store.bytes > BYTES {
            *store = Store { steps: store.steps, ..Store::default() };
        }
        let by_member = focus.split.items || (case.sets().next().is_some() && !focus.reads().sets.is_empty());
        let mut sets = if by_member { case.only(&[]) } else { Case::default() };
        case.sets().filter(|set| case.members(*set).is_none()).for_each(|set| sets.open_set(set));
        let question = (std::ptr::from_ref(model), Rc::as_ptr(focus));
        let found = store.by_table.entry((question, table, sets)).or_insert_with(|| {
            store.bytes += 256;
            let slice = Slice::new(model, table, focus, case, &store.classes);
            let shared = store.by_slice.entry((question, slice)).or_insert_with_key(|(_, slice)| {
                let plan = Plan::new(focus.clone(), slice.clone(), store.classes.clone());
                let (calls, tallies) = (Calls::default(), Tallies::default());
                Rc::new(Workspace { plan, graph: Graph::new(), calls, tallies, counted: Cell::new(0) })
            });
            shared.clone()
        });
        found.clone()
    }

    /// Takes note of what a question has added to a workspace.
    pub(super) fn count(&self, workspace: &Workspace) {
        let (store, plan) = (&mut *self.0.borrow_mut(), workspace.plan.bytes());
        store.bytes += workspace.graph.budget.held() + plan - workspace.counted.replace(plan);
        store.steps += workspace.graph.budget.used();
    }

    /// What all the questions that shared it have cost.
    pub fn steps(&self) -> u64 {
        self.0.borrow().steps
    }
}
