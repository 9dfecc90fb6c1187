//! `obtainable`: that some table gives each item, for some combination.

mod culprits;

use std::collections::BTreeSet;

pub(super) use culprits::Culprit;

use super::search::{ALL_STEPS, Judgement, SearchResult, search};
use crate::model::{Expr, ItemId, Model, Reads, TableId};
use crate::odds::budget::STEPS;
use crate::odds::distribution::Extent;
use crate::odds::inquiry::Inquiry;
use crate::odds::set_cases::Fillings;
use crate::odds::{Case, Counted, Memo, Mistake, Selection, Space, Split};
use crate::prove::Proofs;

/// Items that depend on more variables than this between them are looked for in smaller groups.
const FEW_VARIABLES: usize = 4;
/// The most ways of filling the sets that are tried.
const FILLINGS: usize = 2_000;

#[derive(Clone, Copy)]
pub(super) struct Hunt<'m> {
    pub model: &'m Model,
    pub proofs: &'m Proofs,
    pub selection: &'m Selection,
    pub when: Option<&'m Expr>,
}

#[derive(Default)]
pub(super) struct Missing {
    pub items: BTreeSet<ItemId>,
    /// Those of them that a table may yet give, for all that the budget could tell.
    pub unsure: BTreeSet<ItemId>,
    pub mistake: Option<(Mistake, Option<Case>)>,
    /// The tables that are no source, since none of their containers can be had.
    pub sealed: Vec<TableId>,
}

impl<'m> Hunt<'m> {
    pub(super) fn missing(&self, items: BTreeSet<ItemId>, tables: &[TableId]) -> Missing {
        let (sources, perhaps) = self.sources(tables);
        let mut missing = self.missing_from(items, &sources);
        let hoped = perhaps.iter().flat_map(|table| self.proofs.tables[table.index()].drops.iter());
        missing.unsure.extend(hoped.filter(|item| missing.items.contains(item)));
        missing.sealed.extend(tables.iter().filter(|table| sources.binary_search(table).is_err()));
        missing
    }

    /// Those of `tables` that count, and those that the budget leaves in doubt. The contents of
    /// containers count only if one of the containers can be had.
    fn sources(&self, tables: &[TableId]) -> (Vec<TableId>, Vec<TableId>) {
        let containers = || self.model.items().filter_map(|(id, item)| Some((id, item.opens?)));
        let mut sealed: BTreeSet<_> = containers().map(|(_, table)| table).collect();
        let mut unsure = BTreeSet::new();
        let mut opened: Vec<_> =
            self.model.public_tables().map(|(id, _)| id).filter(|id| !sealed.contains(id)).collect();
        let selection = Selection { counted: Counted::Both, ..Selection::default() };
        while !opened.is_empty() && tables.iter().any(|table| sealed.contains(table)) {
            let wanted = containers().filter(|(id, table)| self.model[*id].active && sealed.contains(table));
            let wanted: BTreeSet<_> = wanted.map(|(id, _)| id).collect();
            let missing = Hunt { selection: &selection, ..*self }.missing_from(wanted.clone(), &opened);
            // What a table with an error drops is not known.
            let is_blind = opened.iter().any(|table| !self.proofs.tables[table.index()].sound);
            let found = wanted.iter().filter(|item| is_blind || !missing.items.contains(item));
            opened = found.filter_map(|item| self.model[*item].opens).filter(|table| sealed.remove(table)).collect();
            unsure.extend(missing.unsure.iter().filter_map(|item| self.model[*item].opens));
        }
        let (sources, mut others): (Vec<_>, Vec<_>) = tables.iter().partition(|table| !sealed.contains(*table));
        others.retain(|table| unsure.contains(table));
        (sources, others)
    }

    fn missing_from(&self, items: BTreeSet<ItemId>, tables: &[TableId]) -> Missing {
        let mut missing = Missing { items, ..Missing::default() };
        // Many tables may share one list.
        let proofs = || tables.iter().map(|table| (*table, &self.proofs.tables[table.index()]));
        let mut seen = BTreeSet::new();
        if self.when.is_none() && self.selection.filter.is_none() {
            let lists = proofs().map(|(_, proof)| &proof.sure_drops).filter(|list| seen.insert(list.as_ptr()));
            lists.flat_map(|list| list.iter()).for_each(|item| _ = missing.items.remove(item));
        }
        let memo = Memo::default();
        for (table, proof) in proofs().filter(|(_, proof)| proof.sound) {
            if missing.items.is_empty() || missing.mistake.is_some() {
                break;
            }
            let hoped: Vec<_> = proof.drops.iter().copied().filter(|item| missing.items.contains(item)).collect();
            self.look_for(&hoped, table, usize::MAX, &memo, &mut missing);
        }
        missing.unsure.retain(|item| missing.items.contains(item));
        missing
    }

    /// `wider` is how many variables the group that these items were split from depends on.
    fn look_for(&self, items: &[ItemId], table: TableId, wider: usize, memo: &Memo, missing: &mut Missing) {
        if items.is_empty() || missing.mistake.is_some() {
            return;
        }
        let selection = Selection { items: Some(items.to_vec()), ..self.selection.clone() };
        let inquiry = Inquiry::new(self.model, table, &selection, Split::ITEMS).sharing(memo);
        if items.len() > 1 && self.model[table].reads.variables.len() > FEW_VARIABLES {
            let open = inquiry.ask(&Case::default(), STEPS / 10, |reading| reading.tally::<Extent>()).open.len();
            if FEW_VARIABLES < open && open < wider {
                return items
                    .chunks(items.len().div_ceil(2))
                    .for_each(|half| self.look_for(half, table, open, memo, missing));
            }
        }
        let (conditions, start) = (self.when.map_or(&[][..], std::slice::from_ref), Case::default());
        let fillings = Fillings::new(self.model, table, &selection, conditions, &start);
        let mut tried = 0;
        let mut goes_on = |case: &Case| {
            self.look_in(table, &inquiry, case, if tried < 2 { ALL_STEPS } else { STEPS / 10 }, missing);
            tried += 1;
            tried < FILLINGS && missing.mistake.is_none() && items.iter().any(|item| missing.items.contains(item))
        };
        let is_complete = fillings.sets.is_empty() || goes_on(&fillings.full(&start));
        let is_complete = is_complete && fillings.each(&start, &mut goes_on);
        let left: Vec<_> = items.iter().copied().filter(|item| missing.items.contains(item)).collect();
        if !fillings.sets.is_empty() && left.len() < items.len() {
            // Those that were found may have stood in for others like them.
            self.look_for(&left, table, wider, memo, missing);
        } else if !is_complete {
            missing.unsure.extend(left);
        }
    }

    fn look_in(&self, table: TableId, inquiry: &Inquiry, given: &Case, steps: u64, missing: &mut Missing) {
        let when = self.when.map(Reads::of_expr).unwrap_or_default();
        let read = self.selection.reads().variables.into_iter().chain(when.variables);
        let space = Space::of_table_and(self.model, table, read).when(self.when).given(given);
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
}
