//! One question about one table, ready to be asked of any case.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use super::budget::{OverBudget, STEPS};
use super::evaluate::Failure;
use super::memo::Workspace;
use super::memory::Memory;
pub(super) use super::reading::Reading;
use super::survey::{ByAddress, Focus, Survey};
use super::unroll::{Precision, Shared, Unrolled, case_at, stages, start};
use super::{Case, Memo, Selection, Split};
use crate::model::{Expr, ItemId, Model, StateId, TableId, Variable};
use crate::source::Span;

/// Entries that measuring may take, for each step that unrolling may.
const ROOM_PER_STEP: u64 = 3;

pub(super) struct Inquiry<'m> {
    model: &'m Model,
    table: TableId,
    focus: Rc<Focus>,
    memo: Memo,
    /// The focus as the memo knows it.
    interned: OnceCell<Rc<Focus>>,
}

pub(super) struct Answer<T> {
    pub value: T,
    /// The variables that the case leaves open and that the answer may depend on.
    pub open: BTreeSet<Variable>,
    /// The first fault in the selection's own expressions. It is sure only if nothing is open.
    pub failure: Option<Failure>,
    pub precision: Precision,
    pub steps: u64,
}

impl<'m> Inquiry<'m> {
    pub(super) fn new(model: &'m Model, table: TableId, selection: &Selection, split: Split) -> Self {
        Self::of(model, table, Focus::new(std::slice::from_ref(selection), split))
    }

    /// About several selections at once, which [`Reading::matches`] tells apart.
    pub(super) fn of_terms(model: &'m Model, table: TableId, terms: &[Selection]) -> Self {
        Self::of(model, table, Focus::new(terms, Split::default()))
    }

    fn of(model: &'m Model, table: TableId, focus: Focus) -> Self {
        Self { model, table, focus: Rc::new(focus), memo: Memo::default(), interned: OnceCell::new() }
    }

    fn changed(mut self, change: impl FnOnce(&mut Focus)) -> Self {
        self.interned.take();
        change(Rc::make_mut(&mut self.focus));
        self
    }

    /// Shares its work with other inquiries.
    pub(super) fn sharing(self, memo: &Memo) -> Self {
        Self { memo: memo.clone(), interned: OnceCell::new(), ..self }
    }

    /// For asking about whole distributions.
    pub(super) fn of_every_count(self) -> Self {
        self.changed(|focus| focus.every_count = true)
    }

    /// Follows this state to the end of the roll.
    pub(super) fn following(self, states: BTreeSet<StateId>) -> Self {
        self.changed(|focus| focus.states = states)
    }

    /// Follows to the end of the roll all that later rolls' drops depend on, so that each exit can start another.
    pub(super) fn carrying(self) -> Self {
        self.changed(|focus| focus.carrying = true)
    }

    /// The same, and the state counts the drops of each of these sorted items, up to so many.
    pub(super) fn collecting(self, collected: &[(Vec<ItemId>, u32)]) -> Self {
        self.changed(|focus| focus.collected = collected.to_vec()).of_every_count().carrying()
    }

    /// As if the arm with this pattern were always taken.
    pub(super) fn forcing(self, pattern: Span) -> Self {
        self.changed(|focus| focus.forced = Some(pattern))
    }

    /// Also tells apart the items that these expressions do.
    pub(super) fn minding<'e>(self, conditions: impl IntoIterator<Item = &'e Expr>) -> Self {
        self.changed(|focus| focus.conditions = conditions.into_iter().cloned().map(ByAddress).collect())
    }

    fn workspace(&self, case: &Case) -> Rc<Workspace> {
        self.memo.workspace(self.model, self.table, self.interned.get_or_init(|| self.memo.intern(&self.focus)), case)
    }

    pub(super) fn survey(&self, case: &Case) -> Survey<'m> {
        Survey { model: self.model, plan: self.workspace(case).plan.clone() }
    }

    /// The state that a case gives, in the form of an exit.
    pub(super) fn start(&self, case: &Case) -> Memory {
        start(&self.survey(case), case)
    }

    /// For each stage of a roll, if it has stages, the position of its line.
    pub(super) fn stages(&self, case: &Case) -> Option<Vec<usize>> {
        stages(&self.survey(case), self.table, case)
    }

    /// How many items of one of the lists that it is [collecting](Self::collecting) a state is still short of.
    pub(super) fn missing(&self, state: &Memory, list: usize) -> u64 {
        let (items, wanted) = &self.focus.collected[list];
        let entries = state.marked.entries().iter();
        let done = entries.filter(|entry| entry.marks.collected >= *wanted && items.binary_search(&entry.kind).is_ok());
        items.len() as u64 - done.map(|entry| u64::from(entry.count)).sum::<u64>()
    }

    /// The exact answer if `steps` are enough, and otherwise bounds.
    pub(super) fn ask<T>(
        &self,
        case: &Case,
        steps: u64,
        read: impl Fn(&Reading) -> Result<T, OverBudget>,
    ) -> Answer<T> {
        let exact = if steps == 0 { Err(OverBudget) } else { self.attempt(case, steps, Precision::Exact, &read) };
        exact.unwrap_or_else(|OverBudget| {
            let rough =
                self.attempt(case, STEPS, Precision::Rough, &read).expect("a rough reading has no budget to pass");
            Answer { steps: steps + rough.steps, ..rough }
        })
    }

    pub(super) fn attempt<T>(
        &self,
        case: &Case,
        steps: u64,
        precision: Precision,
        read: impl Fn(&Reading) -> Result<T, OverBudget>,
    ) -> Result<Answer<T>, OverBudget> {
        self.answer(case, None, None, steps, precision, read)
    }

    /// One roll, or one stage of it, from the [start](Self::start), or from an exit of an earlier roll in the same case.
    pub(super) fn attempt_from<T>(
        &self,
        case: &Case,
        state: &Memory,
        stage: Option<usize>,
        steps: u64,
        read: impl Fn(&Reading) -> Result<T, OverBudget>,
    ) -> Result<Answer<T>, OverBudget> {
        self.answer(case, Some(state), stage, steps, Precision::Exact, read)
    }

    fn answer<T>(
        &self,
        case: &Case,
        state: Option<&Memory>,
        stage: Option<usize>,
        steps: u64,
        precision: Precision,
        read: impl Fn(&Reading) -> Result<T, OverBudget>,
    ) -> Result<Answer<T>, OverBudget> {
        let workspace = self.workspace(case);
        let (survey, graph) = (&Survey { model: self.model, plan: workspace.plan.clone() }, &workspace.graph);
        graph.budget.restart(steps);
        let shared = Shared { survey, graph, calls: &workspace.calls };
        let unrolled = match (precision, state) {
            (Precision::Rough, _) => shared.unroll_roughly(self.table, case),
            (Precision::Exact, Some(state)) => shared.unroll(self.table, stage, case, state),
            (Precision::Exact, None) => shared.unroll(self.table, stage, case, &start(survey, case)),
        };
        let answer = unrolled.and_then(|Unrolled { flow, open }| {
            let reads = &survey.plan.reads;
            let reads_state = !(reads.sets.is_empty() && reads.states().is_empty());
            let before = state.filter(|_| reads_state).map(|state| case_at(survey, case, state));
            let room = (precision == Precision::Exact).then_some((steps * ROOM_PER_STEP) as usize);
            let reading = Reading::new(survey, &workspace, before.as_ref().unwrap_or(case), &flow, room, open);
            let value = read(&reading)?;
            let (open, failure) = reading.findings();
            Ok(Answer { value, open, failure, precision, steps: graph.budget.used() })
        });
        self.memo.count(&workspace);
        answer
    }
}
