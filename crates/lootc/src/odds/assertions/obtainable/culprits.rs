//! Finds the arm or band row that keeps an item from dropping.

use std::collections::BTreeSet;

use super::{Hunt, Missing};
use crate::model::{Action, Arm, Expr, ExprKind, ItemId, MatchOrigin, TableId};
use crate::odds::assertions::blame::dropping_lines;
use crate::odds::budget::STEPS;
use crate::odds::inquiry::Inquiry;
use crate::odds::walk::{each_action, each_expr};
use crate::odds::{Case, Selection, Split};
use crate::source::Span;

/// The most arms and tables that are tried in looking for what keeps an item from dropping.
const SUSPECTS: usize = 100;

/// An arm or a band row that would give an item if it were ever taken.
pub(crate) struct Culprit {
    pub pattern: Span,
    pub value: Expr,
    pub origin: MatchOrigin,
    pub gives: BTreeSet<ItemId>,
}

impl Hunt<'_> {
    /// Takes each arm in turn whatever its value, to see which would bring the items.
    pub(crate) fn culprits(&self, items: &BTreeSet<ItemId>, tables: &[TableId]) -> Vec<Culprit> {
        let selection = Selection { items: Some(items.iter().copied().collect()), ..self.selection.clone() };
        let (tables, _) = self.sources(tables);
        let hopeful = tables.iter().filter(|table| !dropping_lines(self.model, **table, &selection).is_empty());
        let suspects = hopeful.flat_map(|table| self.arms(*table).into_iter().map(move |arm| (*table, arm)));
        let mut left = items.clone();
        let mut culprits = Vec::new();
        for (table, mut suspect) in suspects.take(SUSPECTS) {
            let mut after = Missing { items: left.clone(), ..Missing::default() };
            let inquiry = Inquiry::new(self.model, table, &selection, Split::ITEMS).forcing(suspect.pattern);
            self.look_in(table, &inquiry, &Case::default(), STEPS / SUSPECTS as u64, &mut after);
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
