//! `obtainable`: that some table gives each item, for some combination.

use std::collections::BTreeSet;

use super::blame::dropping_lines;
use super::search::{ALL_STEPS, Judgement, SearchResult, search};
use crate::model::{Action, Arm, Expr, ExprKind, ItemId, MatchOrigin, Model, Reads, TableId};
use crate::odds::budget::STEPS;
use crate::odds::distribution::Extent;
use crate::odds::inquiry::Inquiry;
use crate::odds::walk::{each_action, each_expr};
use crate::odds::{Case, Mistake, Selection, Space, Split};
use crate::source::Span;

/// The most arms and tables that are tried in looking for what keeps an item from dropping.
const SUSPECTS: usize = 100;

pub(super) struct Hunt<'m> {
    pub model: &'m Model,
    pub selection: &'m Selection,
    pub when: Option<&'m Expr>,
}

#[derive(Default)]
pub(super) struct Missing {
    pub items: BTreeSet<ItemId>,
    /// Those of them that a table may yet give, for all that the budget could tell.
    pub unsure: BTreeSet<ItemId>,
    pub mistake: Option<(Mistake, Option<Case>)>,
}

/// An arm or a band row that would give an item if it were ever taken.
pub(super) struct Culprit {
    pub pattern: Span,
    pub value: Expr,
    pub origin: MatchOrigin,
    pub gives: BTreeSet<ItemId>,
}

impl<'m> Hunt<'m> {
    pub(super) fn missing(&self, items: BTreeSet<ItemId>, tables: &[TableId]) -> Missing {
        let mut missing = Missing { items, ..Missing::default() };
        for table in tables {
            if missing.items.is_empty() || missing.mistake.is_some() {
                break;
            }
            self.look_in(
                *table,
                Inquiry::new(self.model, *table, self.selection, Split::ITEMS),
                ALL_STEPS,
                &mut missing,
            );
        }
        missing.unsure.retain(|item| missing.items.contains(item));
        missing
    }

    fn look_in(&self, table: TableId, inquiry: Inquiry, steps: u64, missing: &mut Missing) {
        let when = self.when.map(Reads::of_expr).unwrap_or_default();
        let read = self.selection.reads().variables.into_iter().chain(when.variables);
        let space = Space::of_table_and(self.model, table, read).when(self.when);
        let (mut hoped, mut mistake) = (BTreeSet::new(), None);
        let outcome = search(&space, steps, |case, steps| {
            let answer = inquiry.ask(case, steps, |reading| reading.tally::<Extent>());
            if let Some(failure) = &answer.failure {
                mistake = Some(Mistake::from(failure));
                return (
                    if answer.open.is_empty() { Judgement::Fails } else { Judgement::Unsure(answer.open) },
                    answer.steps,
                );
            }
            let found = answer.value.iter().filter_map(|(kind, extent)| Some((kind.item?, &extent.most)));
            let (sure, unsure): (Vec<_>, Vec<_>) = found
                .filter(|(item, most)| missing.items.contains(item) && !most.is_zero())
                .partition(|(_, most)| most.is_positive());
            hoped.extend(sure.iter().chain(&unsure).map(|(item, _)| *item));
            match if sure.is_empty() { Ok(None) } else { space.look_for_example(case) } {
                Ok(Some(_)) => sure.iter().for_each(|(item, _)| _ = missing.items.remove(item)),
                Ok(None) => {}
                Err(_) => missing.unsure.extend(sure.iter().map(|(item, _)| *item)),
            }
            (if unsure.is_empty() { Judgement::Holds } else { Judgement::Unsure(answer.open) }, answer.steps)
        });
        match outcome {
            SearchResult::Holds => {}
            SearchResult::Fails(case) => missing.mistake = mistake.map(|mistake| (mistake, Some(case))),
            SearchResult::TooRough(_) | SearchResult::TooWide => missing.unsure.extend(hoped),
        }
    }

    /// Takes each arm in turn whatever its value, to see which would bring the items.
    pub(super) fn culprits(&self, items: &BTreeSet<ItemId>, tables: &[TableId]) -> Vec<Culprit> {
        let selection = Selection { items: Some(items.iter().copied().collect()), ..self.selection.clone() };
        let hopeful = tables.iter().filter(|table| !dropping_lines(self.model, **table, &selection).is_empty());
        let suspects = hopeful.flat_map(|table| self.arms(*table).into_iter().map(move |arm| (*table, arm)));
        let mut left = items.clone();
        let mut culprits = Vec::new();
        for (table, mut suspect) in suspects.take(SUSPECTS) {
            let mut after = Missing { items: left.clone(), ..Missing::default() };
            let inquiry = Inquiry::new(self.model, table, &selection, Split::ITEMS).forcing(suspect.pattern);
            self.look_in(table, inquiry, STEPS / SUSPECTS as u64, &mut after);
            suspect.gives = left.difference(&after.items).copied().collect();
            culprits.extend((!suspect.gives.is_empty()).then_some(suspect));
            left = after.items;
            if left.is_empty() {
                break;
            }
        }
        culprits
    }

    fn arms(&self, table: TableId) -> Vec<Culprit> {
        fn suspects<T>(arms: &[Arm<T>], value: &Expr, origin: &MatchOrigin) -> impl Iterator<Item = Culprit> {
            arms.iter().map(|arm| Culprit {
                pattern: arm.pattern_span,
                value: value.clone(),
                origin: origin.clone(),
                gives: BTreeSet::new(),
            })
        }
        let mut found = Vec::new();
        each_action(self.model, table, &mut |action| {
            if let Action::Match(choice) = action {
                found.extend(suspects(&choice.arms, &choice.value, &choice.origin));
            }
        });
        each_expr(self.model, table, &mut |expr| {
            if let ExprKind::Match(choice) = expr.kind() {
                found.extend(suspects(&choice.arms, &choice.value, &choice.origin));
            }
        });
        found.sort_by_key(|suspect| std::cmp::Reverse(suspect.pattern));
        found.dedup_by_key(|suspect| suspect.pattern);
        found
    }
}
