//! Many rows as data: running totals that one instruction searches, with code only for each kind of
//! condition and weight.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexMap;
use lootrt::format::classes::{RowsHeader, Stretch};
use lootrt::format::search::SEARCH_STEPS;
use lootrt::format::wire::Field;

use super::int::Int;
use super::shape::shape;
use super::value::Value;
use super::weigh::Weighable;
use super::{Builder, Fragment, Lowered};
use crate::model::{Comparison, Expr, ItemId};
use crate::number::Number;
use crate::plan::code::{Cost, I, Label, Register};
use crate::plan::flat::whole_weights;

/// Under `distinct`, how often to draw from all the rows before adding up those that are left.
const DRAWS: i64 = 3;

/// A row with no draw in its condition.
pub(super) struct Offer<'e> {
    pub condition: Option<&'e Expr>,
    pub weight: &'e Expr,
}

/// Neighbouring rows whose conditions differ only in their bounds, and weights only in a factor.
struct Run<'e> {
    rows: Range<usize>,
    key: Option<&'e Expr>,
    bounds: Vec<[i64; 2]>,
    others: Vec<&'e Expr>,
    odds: Option<&'e Expr>,
    /// What 1 stands for in its part of the totals.
    unit: Number,
}

pub(super) struct Pool<'e> {
    runs: Vec<Run<'e>>,
    /// The position among the offers of each row.
    pub order: Vec<usize>,
    /// The weight before each row, and that of all.
    totals: Vec<i64>,
}

impl Pool<'_> {
    pub(super) fn is_fixed(&self) -> bool {
        self.runs.iter().all(|run| run.key.is_none() && run.others.is_empty() && run.odds.is_none())
    }

    /// Whether its code is much shorter than that of its rows.
    pub(super) fn is_dense(&self) -> bool {
        2 * self.runs.len() <= self.order.len()
    }
}

/// A run while it is weighed. With `items`, the rows that an open `distinct` block has are left out.
#[derive(Clone, Copy)]
struct Weighing<'w> {
    totals: &'w [i64],
    run: &'w Run<'w>,
    items: Option<&'w Arc<[ItemId]>>,
}

impl Weighable for Weighing<'_> {
    fn admit(&self, builder: &mut Builder, out: Label) -> Lowered<Value> {
        let rows = self.passing(builder, out)?;
        Ok(Value::from(self.total(builder, rows)?).scaled(&self.run.unit))
    }

    fn odds(&self) -> Option<&Expr> {
        self.run.odds
    }
}

impl Weighing<'_> {
    /// The first row that passes and the end of those, counted in the whole pool.
    fn rows(self, builder: &mut Builder) -> Lowered<[Int; 2]> {
        let Range { start, end } = self.run.rows;
        let Some(key) = self.run.key else { return Ok([start, end].map(|row| Int::constant(row as i64))) };
        let [first, end] = builder.passing_rows(key, &self.run.bounds)?;
        Ok([first.affine(1, start as i64)?, end.affine(1, start as i64)?])
    }

    /// The same, or a jump if there are none.
    fn passing(self, builder: &mut Builder, out: Label) -> Lowered<[Int; 2]> {
        let [first, end] = self.rows(builder)?;
        let count = builder.subtract(end, first)?;
        builder.jump_by_sign(Comparison::AtMost, count, out)?;
        if let (Some(key), Some(lowest), Some(highest)) =
            (self.run.key, self.run.bounds.first(), self.run.bounds.last())
            && let crate::model::ExprKind::Variable(variable) = key.kind()
        {
            builder.narrow(*variable, lowest[0], highest[1]);
        }
        for condition in &self.run.others {
            builder.jump_unless(condition, out)?;
            builder.assume(condition, true);
        }
        Ok([first, end])
    }

    fn between(self, builder: &mut Builder, [first, end]: [Int; 2]) -> Lowered<Int> {
        let (before, through) = (builder.lookup_ints(first, self.totals)?, builder.lookup_ints(end, self.totals)?);
        Ok(builder.subtract(through, before)?.within(0, self.most()))
    }

    fn most(self) -> i64 {
        self.totals[self.run.rows.end] - self.totals[self.run.rows.start]
    }

    fn total(self, builder: &mut Builder, rows: [Int; 2]) -> Lowered<Int> {
        if self.items.is_none() {
            return self.between(builder, rows);
        }
        let sum = builder.copy(Int::ZERO);
        self.each_left(builder, rows, |builder, _, amount| {
            builder.emit(I::Add { to: sum, a: sum, b: amount });
        })?;
        Ok(Int::register(sum, 0, self.most()))
    }

    /// A loop over the rows that no open block has, each with its weight.
    fn each_left(
        self,
        builder: &mut Builder,
        [first, end]: [Int; 2],
        visit: impl FnOnce(&mut Builder, Int, Register),
    ) -> Lowered {
        let count = builder.subtract(end, first)?;
        let (left, again, done) = (builder.copy(count), builder.label(), builder.label());
        let (round, ()) = builder.fragment(|this| {
            this.place(again);
            this.emit(I::CountDown { left, target: done });
            let Range { start, end } = self.run.rows;
            let row = this
                .add(first, Int::register(left, 0, self.run.rows.len() as i64))?
                .within(start as i64, end as i64 - 1);
            if let Some(items) = self.items {
                let item = this.listed_item(items, row)?;
                this.jump_if_made(&item, again)?;
            }
            let weight = self.between(this, [row, row.affine(1, 1)?])?;
            let weight = this.hold(weight);
            visit(this, row, weight);
            this.emit(I::Jump { target: again });
            Ok(())
        })?;
        builder.append(Fragment { cost: round.cost.times(self.run.rows.len() as u64 + 1), ..round });
        builder.place(done);
        Ok(())
    }

    /// Puts one of the rows in `to`, or jumps if none is left.
    fn choose(self, builder: &mut Builder, rows: [Int; 2], to: Register, none: Label) -> Lowered {
        if self.items.is_none() {
            let (totals, [first, end]) = (builder.add_lookup(self.totals), rows.map(|row| builder.hold(row)));
            builder.add_cost(Cost::steps(SEARCH_STEPS.into()));
            builder.emit(I::Among { to, first, end, totals });
            return Ok(());
        }
        let (total, left, found) = (self.total(builder, rows)?, builder.register(), builder.label());
        builder.draw_into(left, total, none)?;
        self.each_left(builder, rows, |builder, row, amount| {
            builder.assign(to, row);
            builder.emit(I::Spend { left, amount, target: found });
        })?;
        builder.place(found);
        Ok(())
    }
}

/// Rows by their running totals, with a guide of about as many entries that leaves few to search.
fn guided_rows(totals: &[u32], items: impl Iterator<Item = u32>) -> Vec<u8> {
    let (rows, last) = (totals.len() as u32, totals[totals.len() - 1] - 1);
    let shift = (last / rows).checked_ilog2().unwrap_or(0);
    let row_of = |number: u32| totals.partition_point(|&total| total <= number.min(last)) as u32;
    let spans = || (0..=last >> shift).map(|entry| [entry << shift, entry << shift | ((1 << shift) - 1)].map(row_of));
    let (reach, mut bytes) = (spans().map(|[first, last]| last - first).max().unwrap_or(0), Vec::new());
    RowsHeader { rows, reach, shift: shift as u8 }.write(&mut bytes);
    let guide = spans().map(|[first, _]| first.min(rows - reach));
    totals.iter().copied().chain(items).chain(guide).for_each(|word| word.write(&mut bytes));
    bytes
}

impl Builder<'_, '_> {
    /// Weights too long for the totals are split among more runs.
    pub(super) fn pool<'e>(&mut self, offers: &[Offer<'e>]) -> Lowered<Pool<'e>> {
        self.spend(offers.len())?;
        let mut kinds = IndexMap::<_, (_, _, Vec<([i64; 2], usize, Number)>)>::new();
        for (position, offer) in offers.iter().enumerate() {
            let Some(gate) = self.gate(offer.condition) else { continue };
            let (factor, odds) = self.factored(offer.weight);
            if factor > Number::ZERO {
                let kind =
                    (gate.key.map(shape), gate.others.iter().copied().map(shape).collect::<Vec<_>>(), odds.map(shape));
                let bounds = gate.bounds;
                kinds.entry(kind).or_insert((gate, odds, Vec::new())).2.push((bounds, position, factor));
            }
        }
        let mut pool = Pool { runs: Vec::new(), order: Vec::new(), totals: vec![0] };
        let room = (i64::MAX as u64 / 2) / offers.len().max(1) as u64;
        for (gate, odds, mut rows) in kinds.into_values() {
            rows.sort_by_key(|&(bounds, position, _)| (bounds, position));
            let mut chains: Vec<Vec<([i64; 2], usize, Number)>> = Vec::new();
            for row in rows {
                match chains.iter_mut().find(|chain| chain.last().is_some_and(|last| last.0[1] <= row.0[1])) {
                    Some(chain) => chain.push(row),
                    None => chains.push(vec![row]),
                }
            }
            let mut waiting: Vec<&[_]> = chains.iter().map(Vec::as_slice).rev().collect();
            while let Some(chain) = waiting.pop() {
                let weights =
                    if chain.len() == 1 { Some(vec![1]) } else { whole_weights(chain.iter().map(|row| &row.2)) };
                let Some(weights) = weights.filter(|weights| weights.iter().all(|&weight| weight <= room)) else {
                    waiting.extend([&chain[chain.len() / 2..], &chain[..chain.len() / 2]]);
                    continue;
                };
                let (start, unit) = (pool.order.len(), &chain[0].2 / Number::from(weights[0]));
                pool.order.extend(chain.iter().map(|row| row.1));
                weights.iter().for_each(|&weight| pool.totals.push(pool.totals[pool.totals.len() - 1] + weight as i64));
                let bounds = chain.iter().map(|row| row.0).collect();
                pool.runs.push(Run {
                    rows: start..pool.order.len(),
                    key: gate.key,
                    bounds,
                    others: gate.others.clone(),
                    odds,
                    unit,
                });
            }
        }
        Ok(pool)
    }

    /// One of the pool's rows, or a jump if none is in the running. With `items`, which are in the
    /// pool's order, those that an open `distinct` block has are not.
    pub(super) fn draw_from(&mut self, pool: &Pool, items: Option<&Arc<[ItemId]>>, none: Label) -> Lowered<Int> {
        let to = self.copy(Int::ZERO);
        let row = Int::register(to, 0, pool.order.len() as i64 - 1);
        let Some(items) = items else { return self.draw_row(pool, None, to, none).map(|()| row) };
        // A draw that is thrown away leaves the others' odds in proportion.
        let (left, again, gave_up, found) = (self.copy(Int::constant(DRAWS)), self.label(), self.label(), self.label());
        let (round, ()) = self.fragment(|this| {
            this.place(again);
            this.emit(I::CountDown { left, target: gave_up });
            this.draw_row(pool, None, to, none)?;
            let item = this.listed_item(items, row)?;
            this.jump_if_made(&item, again)?;
            this.emit(I::Jump { target: found });
            Ok(())
        })?;
        self.append(Fragment { cost: round.cost.times(DRAWS as u64 + 1), ..round });
        self.place(gave_up);
        self.draw_row(pool, Some(items), to, none)?;
        self.place(found);
        Ok(row)
    }

    /// One instruction that rolls the dice of [`draw_from`](Self::draw_from) and drops the row's item, if
    /// the inputs and state open the rows in few ways.
    pub(super) fn drop_among(&mut self, pool: &Pool, items: &[ItemId]) -> Option<I> {
        let [Run { key, bounds, others, odds: None, .. }] = &pool.runs[..] else { return None };
        let totals: Vec<u32> = pool.totals.iter().map(|&total| total.try_into().ok()).collect::<Option<_>>()?;
        let map = self.stretches(key.iter().chain(others).copied(), |this| {
            for condition in others {
                if this.known(condition)?.is_zero() {
                    return Some(Stretch::default());
                }
            }
            let key = key.map_or(Some(0), |key| crate::number::whole(&this.known(key)?))?;
            let rows = [bounds.partition_point(|row| row[1] < key), bounds.partition_point(|row| row[0] <= key)];
            Some(Stretch { before: totals[rows[0]], weight: totals[rows[1]].saturating_sub(totals[rows[0]]) })
        })?;
        let rows = guided_rows(&totals[1..], items.iter().map(|&item| self.model[item].id));
        Some(I::DropAmongBy { map, rows: self.data.add(&rows) })
    }

    fn draw_row(&mut self, pool: &Pool, items: Option<&Arc<[ItemId]>>, to: Register, none: Label) -> Lowered {
        let runs: Vec<Weighing> = pool.runs.iter().map(|run| Weighing { totals: &pool.totals, run, items }).collect();
        if let [only] = runs[..]
            && only.run.odds.is_none()
        {
            return self.scoped(|this| only.passing(this, none).and_then(|rows| only.choose(this, rows, to, none)));
        }
        let labels: Vec<Label> = runs.iter().map(|_| self.label()).collect();
        self.walk(&runs, false, &labels, none)?;
        let mut arms = Vec::new();
        for (run, label) in runs.into_iter().zip(labels) {
            let (code, ()) = self.fragment(|this| run.rows(this).and_then(|rows| run.choose(this, rows, to, none)))?;
            arms.push((label, code));
        }
        self.arms(arms);
        Ok(())
    }
}
