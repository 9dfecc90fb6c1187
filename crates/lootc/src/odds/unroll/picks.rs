//! `pick`, with and without repeats.

use super::shares::{Offer, divide};
use super::{Precision, Unroller, stay};
use crate::model::{Binary, Expr, Pick, Row};
use crate::number::Number;
use crate::odds::Figure;
use crate::odds::budget::OverBudget;
use crate::odds::distribution::{Distribution, any_value};
use crate::odds::flow::{Flow, Flowing, certainly, unchanged};
use crate::odds::graph::{NOTHING, NodeId};
use crate::odds::group::group_by_key;
use crate::odds::memory::Memory;

/// The ways that one pick can go: the chance, the position of the row if there is one, and its flow.
type Ways = Vec<(Figure, Option<usize>, Flow<Memory>)>;

impl Unroller<'_> {
    pub(super) fn pick(&mut self, pick: &Pick, memory: &Memory) -> Flowing<Memory> {
        let graph = self.graph;
        let times = self.amount(&pick.times, memory);
        if pick.distinct && *times.hull().high() > Number::ONE {
            return self.distinct(pick, &times, memory);
        }
        let rows: Vec<_> = pick.rows.iter().map(|row| (row, 1)).collect();
        graph.again(&times, memory, &mut |memory| {
            graph.choose(self.once(pick, &rows, memory)?.into_iter().map(|(chance, _, flow)| (chance, flow)).collect())
        })
    }

    fn offer(&mut self, row: &Row, copies: u32, memory: &Memory) -> Offer {
        let holds = if copies == 0 { Figure::ZERO } else { self.chance(row.condition.as_ref(), memory) };
        if holds.is_zero() {
            return Offer::NONE;
        }
        let odds =
            row.odds.as_ref().map(|odds| self.distribution(odds, memory, || Distribution::Value(any_value())).hull());
        Offer { holds, odds: odds.map(|odds| &odds.max(&Figure::ZERO) * &i64::from(copies).into()) }
    }

    /// One pick among rows, each with how many of it there are.
    fn once(&mut self, pick: &Pick, rows: &[(&Row, u32)], memory: &Memory) -> Result<Ways, OverBudget> {
        self.spend(rows.len())?;
        let offers: Vec<_> = rows.iter().map(|(row, copies)| self.offer(row, *copies, memory)).collect();
        let (shares, none) = divide(pick.kind, &offers, &self.graph.budget);
        let mut ways = Vec::new();
        for (position, ((row, _), share)) in
            rows.iter().zip(shares).enumerate().filter(|(_, (_, share))| !share.is_zero())
        {
            ways.push((share, Some(position), self.action(&row.action, row.span, memory)?));
        }
        if !none.is_zero() || ways.is_empty() {
            ways.push((none, None, stay(memory)));
        }
        Ok(ways)
    }

    fn distinct(&mut self, pick: &Pick, times: &Distribution, memory: &Memory) -> Flowing<Memory> {
        let graph = self.graph;
        if let Some(rows) = self.settled_rows(pick, memory)? {
            let times = times.binary(Binary::Min, &Distribution::exactly(rows.len()), &graph.budget).ok();
            if let Some(times) = times.and_then(|times| times.whole_points(&graph.budget)) {
                self.spend(times.len() * rows.len())?;
                let parts =
                    times.into_iter().map(|(chance, times)| (chance, graph.distinct(times as usize, rows.clone())));
                return Ok(certainly(memory.clone(), graph.one_of(parts.collect())));
            }
        }
        if self.precision == Precision::Rough {
            return Ok(certainly(memory.clone(), self.distinct_roughly(pick, times, memory)?));
        }
        // Rows that always take part, weigh the same and do nothing of interest can stand for one another.
        let kinds = group_by_key(pick.rows.iter().enumerate().map(|(position, row)| {
            let weight = row.odds.as_ref().and_then(Expr::as_constant);
            let idle = weight.filter(|_| row.condition.is_none() && !self.matters(&row.action));
            (idle.ok_or(position), row)
        }));
        let sizes = kinds.iter().map(|(_, rows)| rows.len() as u32).collect();
        graph.without_repeats(times, memory, sizes, |memory, left| {
            let rows: Vec<_> = kinds.iter().zip(left).map(|((_, rows), left)| (rows[0], *left)).collect();
            self.once(pick, &rows, memory)
        })
    }

    /// The rows that take part and their weights, if no pick can change them for the next.
    fn settled_rows(&mut self, pick: &Pick, memory: &Memory) -> Result<Option<Vec<(Number, NodeId)>>, OverBudget> {
        let mut rows = Vec::new();
        for row in &pick.rows {
            let weight = match self.offer(row, 1, memory) {
                offer if offer == Offer::NONE || offer.odds == Some(Figure::ZERO) => continue,
                Offer { holds, odds: Some(Figure::Exact(weight)) } if holds.is_one() => weight,
                _ => return Ok(None),
            };
            let Some(node) = unchanged(&self.action(&row.action, row.span, memory)?, memory) else { return Ok(None) };
            rows.push((weight, node));
        }
        Ok(Some(rows))
    }

    /// The first pick as it is; after that, any row may come or not.
    fn distinct_roughly(&mut self, pick: &Pick, times: &Distribution, memory: &Memory) -> Result<NodeId, OverBudget> {
        let graph = self.graph;
        let rows: Vec<_> = pick.rows.iter().map(|row| (row, 1)).collect();
        let ways = self.once(pick, &rows, memory)?.into_iter();
        let first: Vec<_> =
            ways.map(|(chance, _, flow)| (chance, flow.first().map_or(NOTHING, |only| only.node))).collect();
        let any = first.iter().map(|(_, node)| *node).chain([NOTHING]).map(|node| (Figure::any_chance(), node));
        let later = times.hull().high().clone().min(rows.len().into()) - Number::ONE;
        let later = graph.repeat(Distribution::exactly(later), graph.one_of(any.collect()));
        Ok(graph.maybe(times.chance_of_some(&graph.budget), graph.both(graph.one_of(first), later)))
    }
}
