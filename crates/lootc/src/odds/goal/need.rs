//! A goal as the counts that it needs.

use crate::model::{DropView, Fault, Goal, GoalTerm, ItemId, Model, TableId};
use crate::odds::{Case, Mistake, Selection};

/// All or part of a term.
#[derive(Clone, Debug)]
pub(super) struct Need {
    pub term: usize,
    /// Its items are listed, and active.
    pub selection: Selection,
    /// `count` of each item, and not in all.
    pub each: bool,
    pub count: u64,
}

impl Need {
    pub(super) fn items(&self) -> &[ItemId] {
        self.selection.items.as_deref().unwrap_or_default()
    }

    pub(super) fn of_items(&self, items: Vec<ItemId>) -> Self {
        Self {
            each: self.each && items.len() > 1,
            selection: Selection { items: Some(items), ..self.shell() },
            ..*self
        }
    }

    fn shell(&self) -> Selection {
        let Selection { filter, weight, counted, opened, .. } = &self.selection;
        Selection { items: None, filter: filter.clone(), weight: weight.clone(), counted: *counted, opened: *opened }
    }

    /// One for each item, if it is about each.
    pub(super) fn singly(&self) -> Vec<Self> {
        if self.each {
            self.items().iter().map(|item| self.of_items(vec![*item])).collect()
        } else {
            vec![self.clone()]
        }
    }

    /// A filter that the items' declarations settle is applied here, once.
    fn new(
        model: &Model,
        table: TableId,
        case: &Case,
        term: (usize, &GoalTerm),
        opened: bool,
    ) -> Result<Self, Mistake> {
        let (number, GoalTerm { items, each, count, .. }) = term;
        let mut selection = Selection { opened, ..Selection::of_set(items) };
        let mut items: Vec<_> = items.items.iter().copied().filter(|item| model[*item].active).collect();
        let (own, all) = (selection.reads(), selection.reads_from(model, table));
        if let Some(filter) =
            selection.filter.clone().filter(|_| !own.parts && own.properties.is_disjoint(&all.sets_properties))
        {
            let (mut env, mut kept, mut is_settled) = (case.env(), Vec::new(), true);
            for item in items {
                env.drop = Some(DropView::new(item));
                match model.eval(&filter, &env) {
                    Ok(holds) if holds.is_zero() => continue,
                    Ok(_) => {}
                    Err(Fault::Unknown) => is_settled = false,
                    Err(Fault::MissingProperty(..)) => continue,
                    Err(fault) => return Err(Mistake { fault, span: filter.span() }),
                }
                kept.push(item);
            }
            (items, selection.filter) = (kept, selection.filter.filter(|_| !is_settled));
        }
        Ok(Self { term: number, selection, each: *each, count: *count }.of_items(items))
    }

    pub(super) fn of_goal(
        model: &Model,
        table: TableId,
        case: &Case,
        goal: &Goal,
        opened: bool,
    ) -> Result<Vec<Self>, Mistake> {
        goal.terms.iter().enumerate().map(|term| Self::new(model, table, case, term, opened)).collect()
    }
}
