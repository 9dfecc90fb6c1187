//! The cheap argument for a `never`: each line that names a selected item stands behind a guard that
//! is false wherever the drop would match. It needs no odds, and looks at a shared table once.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::any_drop;
use super::search::widest;
use crate::model::{Action, Expr, ItemId, Line, LocalId, Model, Reads, SetId, TableId, Variable};
use crate::odds::budget::{Budget, STEPS};
use crate::odds::evaluate::{Evaluator, anything_in};
use crate::odds::memory::{Cell, Memory};
use crate::odds::survey::{Survey, constant_item};
use crate::odds::walk::each_action;
use crate::odds::{Case, Selection, Space};

/// The most ranges that are tried for one line.
const LOOKS: usize = 200;

/// What lies on the way to a line.
#[derive(Clone, Copy)]
enum Step<'m> {
    Bind(LocalId, &'m Expr),
    /// A condition, chance, weight or count that is not zero.
    Passed(&'m Expr),
    Failed(&'m Expr),
    /// A `distinct in`.
    Outside(SetId),
}

pub(super) struct Guards<'m> {
    model: &'m Model,
    selection: &'m Selection,
    /// What the assertion's tables change, all together.
    changes: Reads,
    /// The state as a line may find it.
    state: Memory,
    emptied: BTreeSet<SetId>,
    /// Whether a table drops nothing selected, however it is rolled.
    cleared: FxHashMap<TableId, bool>,
    budget: Budget,
}

impl<'m> Guards<'m> {
    pub(super) fn new(model: &'m Model, selection: &'m Selection, tables: &[TableId]) -> Self {
        let (mut changes, mut state, mut emptied) = (Reads::default(), Memory::default(), BTreeSet::new());
        for table in tables {
            changes.include(&model[*table].reads);
            if !model[*table].reads.changes_sets.is_empty() {
                each_action(model, *table, &mut |action| {
                    emptied.extend(if let Action::EmptySet(set) = action { Some(*set) } else { None });
                });
            }
        }
        changes.sets_state.iter().for_each(|id| state.set(Cell::State(*id), anything_in(model[*id].domain).into()));
        Self { model, selection, changes, state, emptied, cleared: FxHashMap::default(), budget: Budget::new(STEPS) }
    }

    /// False says nothing either way.
    pub(super) fn rule_out(&mut self, table: TableId, survey: &Survey, space: &Space) -> bool {
        let mut case = space.given.clone();
        self.model.sets().for_each(|(set, _)| case.open_set(set));
        Walk { guards: self, survey, space, case, path: Vec::new() }.table(table, &[])
    }
}

struct Walk<'w, 'm> {
    guards: &'w mut Guards<'m>,
    survey: &'w Survey<'w>,
    space: &'w Space<'w>,
    case: Case,
    path: Vec<Step<'m>>,
}

impl<'m> Walk<'_, 'm> {
    fn behind(&mut self, steps: impl IntoIterator<Item = Step<'m>>, work: impl FnOnce(&mut Self) -> bool) -> bool {
        let length = self.path.len();
        self.path.extend(steps);
        let cleared = work(self);
        self.path.truncate(length);
        cleared
    }

    fn table(&mut self, table: TableId, arguments: &'m [Expr]) -> bool {
        let callee = &self.guards.model[table];
        if !self.guards.cleared.contains_key(&table) {
            let path = std::mem::take(&mut self.path);
            let cleared = self.block(&callee.body);
            self.path = path;
            self.guards.cleared.insert(table, cleared);
        }
        let bindings = callee.parameters.iter().zip(arguments).map(|(local, value)| Step::Bind(*local, value));
        self.guards.cleared[&table]
            || self
                .behind(bindings, |this| !this.path.is_empty() && (this.is_blocked(None) || this.block(&callee.body)))
    }

    fn block(&mut self, lines: &'m [Line]) -> bool {
        self.behind([], |this| {
            lines.iter().all(|line| {
                if let Action::Let { local, value } = &line.action {
                    this.path.push(Step::Bind(*local, value));
                }
                this.guarded([&line.condition, &line.chance], &line.action)
            })
        })
    }

    fn guarded(&mut self, guards: [&'m Option<Expr>; 2], action: &'m Action) -> bool {
        let guards =
            guards.into_iter().flatten().filter(|guard| guard.as_constant().is_none_or(|value| value.is_zero()));
        !self.survey.matters(action) || self.behind(guards.map(Step::Passed), |this| this.action(action))
    }

    fn action(&mut self, action: &'m Action) -> bool {
        let or_none = |lines: &'m Option<crate::model::Lines>| lines.as_deref().unwrap_or_default();
        match action {
            Action::Drop { item, count, with } | Action::AddPart { item, count, with } => {
                let part = matches!(action, Action::AddPart { .. });
                let items = match (constant_item(item), &self.guards.selection.items) {
                    (Some(item), _) => vec![item],
                    (None, Some(selected)) => selected.clone(),
                    (None, None) => return false,
                };
                self.behind([Step::Passed(count)], |this| {
                    items
                        .into_iter()
                        .all(|item| !this.survey.watches(item, part) || this.is_blocked(Some((item, part))))
                        && this.block(or_none(with))
                })
            }
            Action::Block(lines) | Action::First(lines) => self.block(lines),
            Action::Roll { table, arguments, with, .. } => self.table(*table, arguments) && self.block(or_none(with)),
            Action::Expanded { body, with: more, .. } | Action::Try { body, otherwise: more, .. } => {
                self.block(body) && self.block(or_none(more))
            }
            Action::Repeat { times, body } | Action::Limit { most: times, body } => {
                self.behind([Step::Passed(times)], |this| this.block(body))
            }
            Action::Pick(pick) => self.behind([Step::Passed(&pick.times)], |this| {
                pick.rows.iter().all(|row| this.guarded([&row.condition, &row.odds], &row.action))
            }),
            Action::If { condition, then, otherwise } => {
                self.behind([Step::Passed(condition)], |this| this.block(then))
                    && self.behind([Step::Failed(condition)], |this| this.block(or_none(otherwise)))
            }
            Action::Match(choice) => choice.arms.iter().all(|arm| self.block(std::slice::from_ref(&arm.body))),
            Action::Distinct(block) => {
                let set = block.set.filter(|set| !self.guards.emptied.contains(set));
                self.behind(set.map(Step::Outside), |this| this.block(&block.body))
            }
            Action::Let { .. }
            | Action::Nothing
            | Action::Set { .. }
            | Action::EmptySet(_)
            | Action::SetProperty { .. }
            | Action::Invalid => true,
        }
    }

    /// Whether no allowed combination comes this way and, if there is a drop or a part, matches it.
    fn is_blocked(&self, drop: Option<(ItemId, bool)>) -> bool {
        let mut waiting = vec![self.case.clone()];
        for _ in 0..LOOKS {
            let Some(case) = waiting.pop() else { return true };
            if self.guards.budget.spend(1 + self.path.len()).is_err() {
                return false;
            }
            let Some(mut open) = self.look(&case, drop) else { continue };
            match self.space.allows(&case) {
                Ok(false) => continue,
                allowed => open.extend(allowed.err().into_iter().flatten()),
            }
            let Some(variable) = widest(self.space, &case, &open) else { return false };
            waiting.extend(case.halves(self.guards.model, variable));
        }
        waiting.is_empty()
    }

    /// None if the way is shut for the whole case; otherwise the variables that might yet shut it.
    fn look(&self, case: &Case, drop: Option<(ItemId, bool)>) -> Option<BTreeSet<Variable>> {
        let Guards { model, selection, changes, state, budget, .. } = &*self.guards;
        let (mut values, mut open, mut absent) = (Evaluator::new(model, case, budget), BTreeSet::new(), Vec::new());
        let mut test = |values: &mut Evaluator, expr: &Expr, memory: &Memory, shut: i64| {
            budget.charge(expr.size() as usize / 8);
            let Ok(known) = values.eval(expr, memory) else { return Some(()) };
            open.extend(known.causes.iter().map(|cause| cause.variable));
            (known.distribution.hull() != shut.into()).then_some(())
        };
        for step in &self.path {
            match *step {
                Step::Bind(local, value) => {
                    budget.charge(value.size() as usize / 8);
                    let known = values.eval(value, state);
                    values.locals.extend(known.map(|known| (local, known)));
                }
                Step::Passed(expr) => test(&mut values, expr, state, 0)?,
                Step::Failed(condition) => test(&mut values, condition, state, 1)?,
                // What was in the set before the roll still is. Parts pay no heed to it.
                Step::Outside(set) => absent.extend(drop.filter(|(_, part)| !part).map(|(item, _)| (set, item))),
            }
        }
        if let (Some((item, _)), Some(filter)) = (drop, &selection.filter) {
            (values.absent, values.unproved) = (absent, true);
            test(&mut values, filter, &any_drop(model, item, filter, &changes.sets_properties), 0)?;
        }
        Some(open)
    }
}
