//! The rows of a pick, with those of one kind and equal marks taken as one.

use super::Unroller;
use super::lets::Rest;
use super::shares::by_weight;
use crate::model::{Candidate, ItemId, LocalId};
use crate::odds::Figure;
use crate::odds::distribution::{Distribution, any_value};
use crate::odds::flow::{Flow, Flowing};
use crate::odds::marks::Marks;
use crate::odds::memory::Memory;
use crate::odds::survey::Group;

/// A row that stands for `copies` of them.
pub(super) struct Choice {
    pub row: usize,
    pub copies: u32,
    /// The row's item, if it is one of a kind.
    pub item: Option<ItemId>,
    /// The memory in which that item has a name, if it has none outside this choice.
    named: Option<Box<Memory>>,
}

impl Choice {
    fn row(row: usize) -> Self {
        Self::copies_of(row, 1)
    }

    pub(super) fn copies_of(row: usize, copies: u32) -> Self {
        Self { row, copies, item: None, named: None }
    }

    /// The memory to evaluate the row in.
    pub(super) fn memory<'m>(&'m self, outer: &'m Memory) -> &'m Memory {
        self.named.as_deref().unwrap_or(outer)
    }
}

impl<'a> Unroller<'a> {
    /// `items` has, for each row of the pick at `address`, the item that it drops outright.
    pub(super) fn choices(
        &self,
        address: usize,
        items: impl ExactSizeIterator<Item = Option<ItemId>>,
        memory: &Memory,
    ) -> Vec<Choice> {
        if !(self.is_exact() && self.slice.alike.has_crowds()) {
            return (0..items.len()).map(Choice::row).collect();
        }
        let mut choices = Vec::new();
        for group in self.survey.groups(address, items).iter() {
            match group {
                Group::Row(row) => choices.push(Choice::row(*row)),
                Group::Kind(kind, rows) => {
                    self.choices_of_kind(self.slice.alike.kind(*kind), rows, memory, &mut choices)
                }
            }
        }
        choices
    }

    fn choices_of_kind(&self, kind: &[ItemId], rows: &[usize], memory: &Memory, choices: &mut Vec<Choice>) {
        let entries = memory.marked.of_kind(kind[0]);
        let row_of = |item: ItemId| rows[kind.partition_point(|other| *other < item)];
        let named = entries.iter().filter_map(|entry| entry.name);
        choices.extend(named.map(|item| Choice { item: Some(item), ..Choice::row(row_of(item)) }));
        let Some(fresh) = kind.iter().copied().find(|item| entries.iter().all(|entry| entry.name != Some(*item)))
        else {
            return;
        };
        let unmarked = kind.len() as u32 - entries.iter().map(|entry| entry.count).sum::<u32>();
        let counted = entries.iter().filter(|entry| entry.name.is_none()).map(|entry| (entry.marks, entry.count));
        for (marks, copies) in counted.chain([(Marks::default(), unmarked)]).filter(|(_, copies)| *copies > 0) {
            let mut named = Box::new(memory.clone());
            named.marked.name(kind[0], fresh, marks);
            self.graph.budget.charge(named.bytes() / crate::odds::budget::BYTES_PER_STEP);
            choices.push(Choice { row: row_of(fresh), copies, item: Some(fresh), named: Some(named) });
        }
    }

    /// Puts the item of a choice back among the counted ones.
    pub(super) fn released(&self, choice: &Choice, flow: Flow<Memory>) -> Flowing<Memory> {
        let Some(item) = choice.item.filter(|_| choice.named.is_some()) else { return Ok(flow) };
        self.graph.map_exits(flow, |exit| {
            exit.marked.unname(item);
            true
        })
    }

    /// `let … = pick from`, where items are counted by kind.
    pub(super) fn each_candidate(
        &mut self,
        local: LocalId,
        candidates: &[Candidate],
        memory: &Memory,
        rest: Rest<'_, 'a>,
    ) -> Flowing<Memory> {
        let items = candidates.iter().map(|candidate| Some(candidate.item));
        let choices = self.choices(candidates.as_ptr() as usize, items, memory);
        self.spend(choices.len())?;
        let offers = choices.iter().map(|choice| {
            let (candidate, memory) = (&candidates[choice.row], choice.memory(memory));
            let holds = self.chance(candidate.condition.as_ref(), memory);
            if holds.is_zero() {
                return (holds, Figure::ZERO);
            }
            let weight = self.distribution(&candidate.weight, memory, || Distribution::Value(any_value())).hull();
            (holds, &weight.max(&Figure::ZERO) * &i64::from(choice.copies).into())
        });
        let shares = by_weight(&offers.collect::<Vec<_>>(), &self.graph.budget).0;
        let mut flows = Vec::new();
        for (choice, share) in choices.iter().zip(shares).filter(|(_, share)| !share.is_zero()) {
            let item = Distribution::exactly(candidates[choice.row].item.0).into();
            let flow = self.with_local(local, item, choice.memory(memory), rest)?;
            flows.push((share, self.released(choice, flow)?));
        }
        if flows.is_empty() { Ok(super::stay(memory)) } else { self.graph.choose(flows) }
    }
}
