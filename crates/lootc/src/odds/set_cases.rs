//! The ways that sets can be filled, as far as a question can tell them apart.

use std::collections::BTreeSet;

use super::group::group_by_key;
use super::inquiry::Inquiry;
use super::memory::Cell;
use super::{Case, Selection, Split};
use crate::model::{Expr, ItemId, Model, Reads, SetId, TableId};

/// One case for each way that the sets which `case` leaves out can differ for a question, the empty
/// ones first; and whether `most` cases were enough.
pub fn set_cases(model: &Model, table: TableId, selection: &Selection, case: &Case, most: usize) -> (Vec<Case>, bool) {
    let fillings = Fillings::new(model, table, selection, &[], case);
    let mut cases = Vec::new();
    let complete = fillings.each(case, &mut |case| {
        cases.push(case.clone());
        cases.len() <= most
    });
    cases.truncate(most);
    (cases, complete)
}

pub(super) struct Fillings<'m> {
    model: &'m Model,
    /// Those that the question depends on.
    pub sets: Vec<SetId>,
    /// Only the number of members of each of these matters.
    kinds: Vec<Vec<ItemId>>,
}

impl<'m> Fillings<'m> {
    /// `conditions` are read before the roll, as the selection is.
    pub(super) fn new(
        model: &'m Model,
        table: TableId,
        selection: &Selection,
        conditions: &[Expr],
        given: &Case,
    ) -> Self {
        let mut asked = selection.reads();
        conditions.iter().for_each(|condition| asked.include(&Reads::of_expr(condition)));
        if asked.sets.is_empty() && selection.reads_from(model, table).sets.is_empty() {
            return Self { model, sets: Vec::new(), kinds: Vec::new() };
        }
        let minded = conditions.iter().chain(&selection.filter).chain(&selection.weight);
        let survey = Inquiry::new(model, table, selection, Split::default()).minding(minded).survey(given);
        let (slice, given) = (&survey.plan.slice, BTreeSet::from_iter(given.sets()));
        let sets: BTreeSet<_> =
            slice.sets.iter().chain(&asked.sets).copied().filter(|set| !given.contains(set)).collect();
        let counted = |set: &SetId| asked.sets.contains(set) || survey.follows(Cell::Size(*set));
        let members: BTreeSet<_> = sets.iter().flat_map(|set| &model[*set].members).copied().collect();
        let kinds = members.into_iter().filter_map(|item| {
            let holders: Vec<_> = sets.iter().filter(|set| model[**set].position(item).is_some()).collect();
            let kind = slice.alike.kind(item).first();
            // An item that no rule mentions can only add to a size.
            (kind.is_some() || holders.iter().any(|set| counted(set))).then_some(((kind, holders), item))
        });
        let kinds = group_by_key(kinds).into_iter().map(|(_, items)| items).collect();
        Self { model, sets: sets.into_iter().collect(), kinds }
    }

    /// At least how many there are.
    pub(super) fn count(&self) -> u128 {
        self.kinds.iter().fold(1, |count, kind| count.saturating_mul(kind.len() as u128 + 1))
    }

    /// How many items they are made of.
    pub(super) fn members(&self) -> usize {
        self.kinds.iter().map(Vec::len).sum()
    }

    /// With every set full.
    pub(super) fn full(&self, case: &Case) -> Case {
        let mut case = case.clone();
        self.sets.iter().for_each(|set| case.set_members(*set, self.model[*set].members.iter().copied()));
        case
    }

    /// Visits them until `visit` says to stop, and tells whether it came to the end.
    pub(super) fn each(&self, case: &Case, visit: &mut dyn FnMut(&Case) -> bool) -> bool {
        let kinds: Vec<_> = self.kinds.iter().map(Vec::as_slice).collect();
        self.fill(&self.sets, &kinds, &mut case.clone(), visit)
    }

    fn fill(&self, sets: &[SetId], kinds: &[&[ItemId]], case: &mut Case, visit: &mut dyn FnMut(&Case) -> bool) -> bool {
        let Some((set, others)) = sets.split_first() else { return visit(case) };
        let room = |kind: &[ItemId]| if self.model[*set].position(kind[0]).is_some() { kind.len() } else { 0 };
        let mut taken = vec![0; kinds.len()];
        loop {
            // For the next set, those that are in this one are no longer like those that are not.
            let halves = || kinds.iter().zip(&taken).map(|(kind, taken)| kind.split_at(*taken));
            case.set_members(*set, halves().flat_map(|(inside, _)| inside).copied());
            let split: Vec<_> = halves().flat_map(<[_; 2]>::from).filter(|kind| !kind.is_empty()).collect();
            if !self.fill(others, &split, case, visit) {
                return false;
            }
            let Some(next) = kinds.iter().zip(&taken).position(|(kind, taken)| *taken < room(kind)) else {
                return true;
            };
            taken[..next].fill(0);
            taken[next] += 1;
        }
    }
}
