//! `distinct` blocks and sets: the marks that drops leave, and the drops that marks keep out.

use super::choices::Choice;
use super::{Unroller, stay};
use crate::model::{Action, Binary, Distinct, ItemId, Pick, SetId};
use crate::number::{Number, truth};
use crate::odds::Figure;
use crate::odds::budget::OverBudget;
use crate::odds::distribution::{Distribution, any_value};
use crate::odds::flow::{Flow, Flowing};
use crate::odds::marks::Marks;
use crate::odds::memory::{Cell, Memory};
use crate::odds::survey::{Classes, Key, constant_item, own_drop};

/// A `distinct` block that is open.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Scope {
    pub classes: Classes,
    pub set: Option<SetId>,
    /// The mark of the classes that have dropped. Without one, any may have.
    pub bit: Option<u8>,
    /// How many `limit`s with a room in the memory lie outside it.
    rooms: u8,
}

impl<'a> Unroller<'a> {
    pub(super) fn next_bit(&self) -> Result<u8, OverBudget> {
        Some(self.context.bits).filter(|bit| u32::from(*bit) + 1 < u64::BITS).ok_or(OverBudget)
    }

    pub(super) fn distinct(&mut self, block: &'a Distinct, memory: &Memory) -> Flowing<Memory> {
        let bit = match block.set {
            _ if !self.is_exact() => None,
            Some(set) => self.slice.bit_of(set),
            None => Some(self.next_bit()?),
        };
        let scope =
            Scope { classes: self.survey.plan.classes.of(block), set: block.set, bit, rooms: self.context.rooms };
        let enter = |context: &mut super::Context| {
            context.bits += u8::from(block.set.is_none() && bit.is_some());
            context.scopes.push(scope);
        };
        let flow = self.within(enter, |this| this.block(&block.body, memory))?;
        self.forget(flow)
    }

    pub(super) fn empty(&self, set: SetId, memory: &Memory) -> Flow<Memory> {
        let mut flow = stay(memory);
        let after = &mut flow[0].exit;
        if let Some(bit) = self.slice.bit_of(set).filter(|_| self.is_exact()) {
            after.marked.change(|entry| Marks { bits: entry.marks.bits & !(1 << bit), ..entry.marks });
        }
        if self.is_exact() && self.survey.follows(Cell::Size(set)) {
            after.set(Cell::Size(set), Distribution::ZERO.into());
        }
        flow
    }

    /// The chance that no block keeps out a line with this action.
    pub(super) fn is_new(&mut self, action: &Action, memory: &Memory) -> Figure {
        let Some((item, _)) = own_drop(action) else { return Figure::ONE };
        if let Some(item) = constant_item(item) {
            return self.may_drop(item, memory);
        }
        let item = self.distribution(item, memory, || Distribution::Value(any_value()));
        let each = self.values.items(&item).into_iter().map(|(_, item)| self.may_drop(item, memory));
        each.reduce(|all, own| all.hull(&own)).unwrap_or(Figure::ONE)
    }

    pub(super) fn may_drop(&self, item: ItemId, memory: &Memory) -> Figure {
        let each = self.context.scopes.iter().filter_map(|scope| {
            let leader = scope.classes.leader(item)?;
            let marks = memory.marked.get(self.slice.alike.kind(leader), leader);
            Some(scope.bit.zip(marks).map_or_else(Figure::any_chance, |(bit, marks)| truth(!marks.has(bit)).into()))
        });
        each.fold(Figure::ONE, |all, own| all.min(&own))
    }

    /// Whether a later line can tell that a drop of this item was made in a block.
    pub(super) fn is_remembered(&self, scope: &Scope, item: ItemId) -> bool {
        scope.classes.leader(item).is_some_and(|leader| {
            let bits = self.liveness(Key::Item(self.slice.alike.leader(leader)));
            scope.bit.zip(bits).is_some_and(|(bit, bits)| bit < bits)
                || scope.set.is_some_and(|set| self.is_live(Cell::Size(set)))
        })
    }

    /// The memory after so many of an item have dropped, at least one.
    pub(super) fn after_drop(&self, item: ItemId, collected: u32, memory: &Memory) -> Result<Memory, OverBudget> {
        let mut after = memory.clone();
        let mut cut_by = None;
        for depth in (0..self.context.rooms).rev() {
            let room = after.get(Cell::Room(depth)).and_then(|room| room.distribution.constant()).ok_or(OverBudget)?;
            if room.is_zero() {
                cut_by = Some(depth);
                break;
            }
            after.set(Cell::Room(depth), Distribution::exactly(room - Number::ONE).into());
        }
        let reached = self.context.scopes.iter().filter(|scope| cut_by.is_none_or(|depth| depth < scope.rooms));
        for scope in reached.filter(|scope| self.is_remembered(scope, item)) {
            if let (Some(bit), Some(leader)) = (scope.bit, scope.classes.leader(item)) {
                self.mark(leader, &mut after, |marks| marks.with(bit))?;
            }
            // From the size before the drop, since two blocks may be about one set.
            if let Some(set) = scope.set
                && let Some(size) = memory.get(Cell::Size(set))
            {
                let most = Figure::from(Number::from(self.survey.model[set].members.len()));
                let size = size.distribution.binary(Binary::Add, &Distribution::ONE, &self.graph.budget);
                after.set(Cell::Size(set), Distribution::Value(size.map_err(|_| OverBudget)?.hull().min(&most)).into());
            }
        }
        if collected > 0 && cut_by.is_none() {
            let wanted = self.survey.plan.focus.wanted(item);
            let add =
                |marks: Marks| Marks { collected: marks.collected.saturating_add(collected).min(wanted), ..marks };
            self.mark(item, &mut after, add)?;
        }
        Ok(after)
    }

    fn mark(&self, item: ItemId, memory: &mut Memory, change: impl FnOnce(Marks) -> Marks) -> Result<(), OverBudget> {
        let kind = self.slice.alike.kind(item);
        let marks = change(memory.marked.get(kind, item).ok_or(OverBudget)?);
        memory.marked.set(kind, item, marks);
        Ok(())
    }

    /// Whether a pick has more items than a set with open members can keep out, so that it cannot come up empty.
    pub(super) fn outnumbers_set(&mut self, pick: &Pick, choices: &[Choice], memory: &Memory) -> bool {
        let [Scope { set: Some(set), bit: None, .. }] = self.context.scopes[..] else { return false };
        // Only in `pick from` is each row another item.
        if pick.kind != crate::model::PickKind::Items || pick.distinct {
            return false;
        }
        let sure = |this: &mut Self| {
            let sure = choices.iter().filter(|choice| {
                let offer = this.offer(&pick.rows[choice.row], choice.memory(memory));
                offer.holds.is_one() && offer.odds.is_some_and(|odds| odds.is_positive())
            });
            sure.map(|choice| choice.copies).sum::<u32>()
        };
        let items = self.within(|context| context.scopes.clear(), sure);
        *self.values.size(set, memory).distribution.hull().high() < Number::from(items)
    }
}
