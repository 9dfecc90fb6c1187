//! `pick`, one round at a time.

use super::choices::Choice;
use super::shares::{Offer, divide};
use super::{Unroller, several, stay};
use crate::model::{Action, Expr, Pick, PickKind, Reads, Row};
use crate::odds::Figure;
use crate::odds::budget::OverBudget;
use crate::odds::distribution::{Distribution, any_value};
use crate::odds::flow::{Flow, Flowing};
use crate::odds::group::group_by_key;
use crate::odds::memory::Memory;
use crate::odds::survey::{constant_item, own_drop};

/// The ways that one pick can go: the chance, the position of the choice if there is one, and its flow.
pub(super) type Ways = Vec<(Figure, Option<usize>, Flow<Memory>)>;

impl<'a> Unroller<'a> {
    pub(super) fn pick(
        &mut self,
        action: &'a Action,
        pick: &'a Pick,
        times: &Distribution,
        memory: &Memory,
    ) -> Flowing<Memory> {
        let graph = self.graph;
        if several(times)
            && let Some(flow) = self.urn_of_classes(action, pick, times, memory)?
        {
            return Ok(flow);
        }
        if several(times) && pick.distinct {
            return match self.looping(action, times, |this| this.urn_of_rows(pick, times, memory))? {
                Some(flow) => Ok(flow),
                None => self.row_by_row(action, pick, times, memory),
            };
        }
        self.looping(action, times, |this| {
            graph.again(times, memory, &mut |memory| {
                let ways = this.once(pick, &this.rows(pick, memory), None, memory)?;
                graph.choose(ways.into_iter().map(|(chance, _, flow)| (chance, flow)).collect())
            })
        })
    }

    pub(super) fn rows(&self, pick: &Pick, memory: &Memory) -> Vec<Choice> {
        let items = pick.rows.iter().map(|row| constant_item(own_drop(&row.action)?.0));
        self.choices(std::ptr::from_ref(pick) as usize, items, memory)
    }

    /// What one of a row has to offer.
    pub(super) fn offer(&mut self, row: &Row, memory: &Memory) -> Offer {
        let holds = self.admits(row.condition.as_ref(), &row.action, memory);
        if holds.is_zero() {
            return Offer::NONE;
        }
        let odds =
            row.odds.as_ref().map(|odds| self.distribution(odds, memory, || Distribution::Value(any_value())).hull());
        Offer { holds, odds: odds.map(|odds| odds.max(&Figure::ZERO)) }
    }

    /// One pick. An item of a kind that has the mark `taken` is left out, and the one that is picked gets it.
    fn once(
        &mut self,
        pick: &'a Pick,
        choices: &[Choice],
        taken: Option<u8>,
        memory: &Memory,
    ) -> Result<Ways, OverBudget> {
        self.spend(choices.len())?;
        let alike = &self.slice.alike;
        let marks = |choice: &Choice| {
            let item = choice.item?;
            Some((item, taken?, choice.memory(memory).marked.get(alike.kind(item), item)?))
        };
        let offers = choices.iter().map(|choice| {
            if choice.copies == 0 || marks(choice).is_some_and(|(_, bit, marks)| marks.has(bit)) {
                return Offer::NONE;
            }
            let Offer { holds, odds } = self.offer(&pick.rows[choice.row], choice.memory(memory));
            Offer { holds, odds: odds.map(|odds| &odds * &i64::from(choice.copies).into()) }
        });
        let offers: Vec<_> = offers.collect();
        let (shares, none) = divide(pick.kind, &offers, &self.graph.budget);
        // The proofs show that these leave nothing over, unless rows have been taken out.
        let whole = pick.kind != PickKind::Weights && self.context.scopes.is_empty() && taken.is_none();
        let none =
            if whole || (!none.is_exact() && self.outnumbers_set(pick, choices, memory)) { Figure::ZERO } else { none };
        let mut ways = Vec::new();
        for (position, (choice, share)) in
            choices.iter().zip(shares).enumerate().filter(|(_, (_, share))| !share.is_zero())
        {
            let row = &pick.rows[choice.row];
            let marked = marks(choice).map(|(item, bit, marks)| {
                let mut marked = choice.memory(memory).clone();
                marked.marked.set(alike.kind(item), item, marks.with(bit));
                marked
            });
            let flow = self.action(&row.action, row.span, marked.as_ref().unwrap_or(choice.memory(memory)))?;
            ways.push((share, Some(position), self.released(choice, flow)?));
        }
        if !none.is_zero() || ways.is_empty() {
            ways.push((none, None, stay(memory)));
        }
        Ok(ways)
    }

    /// `pick distinct`, where each pick may change the rows for the next.
    fn row_by_row(
        &mut self,
        action: &'a Action,
        pick: &'a Pick,
        times: &Distribution,
        memory: &Memory,
    ) -> Flowing<Memory> {
        let graph = self.graph;
        let singles = self.rows(pick, memory).into_iter().filter(|choice| choice.item.is_none());
        // Rows that always take part, weigh the same and do nothing of interest can stand for one another.
        let kinds = group_by_key(singles.map(|choice| {
            let row = &pick.rows[choice.row];
            let idle = !self.matters(&row.action) && row.condition.iter().chain(&row.odds).all(is_steady);
            let offer = idle.then(|| self.offer(row, memory));
            let offer =
                offer.filter(|offer| offer.holds.is_exact() && offer.odds.as_ref().is_some_and(Figure::is_exact));
            (offer.ok_or(choice.row), choice.row)
        }));
        let sizes = kinds.iter().map(|(_, rows)| rows.len() as u32).collect();
        let taken = self.next_bit()?;
        let rounds = |this: &mut Self| {
            graph.without_repeats(times, memory, sizes, |memory, left| {
                let singles = kinds.iter().zip(left).map(|((_, rows), left)| Choice::copies_of(rows[0], *left));
                let crowds = this.slice.alike.has_crowds().then(|| this.rows(pick, memory)).into_iter().flatten();
                let choices: Vec<_> = singles.chain(crowds.filter(|choice| choice.item.is_some())).collect();
                let ways = this.once(pick, &choices, Some(taken), memory)?.into_iter();
                Ok(ways.map(|(chance, choice, flow)| (chance, choice.filter(|at| *at < kinds.len()), flow)).collect())
            })
        };
        let flow = self.within(|context| context.bits += 1, |this| this.looping(action, times, rounds))?;
        self.forget(flow)
    }
}

/// Whether no line can change an expression's value.
pub(super) fn is_steady(expr: &Expr) -> bool {
    let reads = Reads::of_expr(expr);
    !expr.draws() && !reads.drop && reads.sets.is_empty() && reads.states().is_empty()
}
