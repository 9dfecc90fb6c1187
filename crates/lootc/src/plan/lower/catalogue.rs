//! Picks of many rows, and `let … = pick from`, through a pool.

use std::sync::Arc;

use super::int::Int;
use super::pick::Round;
use super::pool::Offer;
use super::shape::shape;
use super::value::Value;
use super::{Builder, Lowered};
use crate::config::Optimise;
use crate::model::{Action, Candidate, Expr, ItemId, Lines, Pick, PickKind};
use crate::number::Number;
use crate::plan::code::{Cost, I, Op};
use crate::plan::notes::{Note, Question};

/// With fewer rows, code for each is as good.
const MANY_ROWS: usize = 12;

/// A row that drops a known item.
struct Plain<'e> {
    item: ItemId,
    count: &'e Expr,
    with: &'e Option<Lines>,
}

impl Builder<'_, '_> {
    pub(super) fn pick_item(&mut self, candidates: &[Candidate]) -> Lowered<Value> {
        let offers: Vec<Offer> =
            candidates.iter().map(|it| Offer { condition: it.condition.as_ref(), weight: &it.weight }).collect();
        let (pool, none, found) = (self.pool(&offers)?, self.label(), self.label());
        if pool.order.is_empty() {
            self.unreachable();
            return Ok(Int::ZERO.into());
        }
        let row = self.draw_from(&pool, None, none)?;
        self.emit(I::Jump { target: found });
        self.place(none);
        self.unreachable();
        self.place(found);
        self.listed_item(&pool.order.iter().map(|&offer| candidates[offer].item).collect(), row)
    }

    fn plain<'e>(&self, action: &'e Action) -> Option<Plain<'e>> {
        let (Action::Drop { item, count, with } | Action::AddPart { item, count, with }) = action else { return None };
        Some(Plain { item: ItemId::from_value(&self.known(item)?), count, with })
    }

    /// Lowers one round of a pick, or tells that a pool would not suit it.
    pub(super) fn pooled_round(&mut self, round: &Round) -> Lowered<bool> {
        let Pick { kind, rows, .. } = round.pick;
        if rows.len() < MANY_ROWS
            || *kind == PickKind::Shares
            || round.blocked.is_some()
            || self.planner.aim == Optimise::None
        {
            return Ok(false);
        }
        let offers =
            rows.iter().map(|row| Some(Offer { condition: row.condition.as_ref(), weight: row.odds.as_ref()? }));
        let Some(offers) = offers.collect::<Option<Vec<_>>>() else { return Ok(false) };
        let pool = self.pool(&offers)?;
        let plain: Option<Vec<Plain>> = pool.order.iter().map(|&row| self.plain(&rows[row].action)).collect();
        let items: Option<Arc<[ItemId]>> = plain.as_ref().map(|plain| plain.iter().map(|row| row.item).collect());
        let may_be_made = rows.iter().any(|row| self.forbiddable(&row.action).is_some());
        let alike = plain.filter(|plain| self.are_alike(plain));
        let needs_code = alike.as_ref().is_some_and(|alike| alike[0].with.is_some() || !self.drops_are_bare());
        let suits = if may_be_made { items.is_some() } else { !pool.is_fixed() || needs_code };
        if !suits || !pool.is_dense() || pool.order.len() < 2 {
            return Ok(false);
        }
        let drops_one = |rows: &Vec<Plain>| rows.iter().all(|row| row.count.as_constant().is_some_and(Number::is_one));
        let is_bare = !needs_code && !may_be_made && alike.as_ref().is_some_and(drops_one);
        let fused = items.as_ref().filter(|_| is_bare).and_then(|items| self.drop_among(&pool, items));
        let (start, none) = (self.ops.len(), self.label());
        let row = self.draw_from(&pool, items.as_ref().filter(|_| may_be_made), none)?;
        if self.with_notes() {
            let written = self.lookup_ints(row, &pool.order.iter().map(|&row| row as i64).collect::<Vec<_>>())?;
            let (numerator, denominator) = (self.hold(written), self.hold(Int::ONE));
            self.note(|| Note::Ratio {
                question: Question::row_of(round.pick),
                factor: 1.into(),
                numerator,
                denominator,
            });
        }
        if let Some((alike, items)) = alike.zip(items) {
            self.under(alike[0].with, |this| this.drop_row(&alike, &items, row))?;
        } else {
            let arms = self.switch(row, |this, row| {
                let row = &rows[pool.order[row as usize]];
                row.condition.iter().for_each(|condition| this.assume(condition, true));
                this.action(&row.action).map_err(|refusal| refusal.at(row.span))
            })?;
            self.arms(arms.into_iter().map(|(label, code, ())| (label, code)));
        }
        self.place(none);
        // The long way is lowered all the same, so that notes change no budget.
        if let Some(fused) = fused.filter(|_| !self.with_notes()) {
            self.ops.splice(start.., [Op::Do(fused)]);
        }
        Ok(true)
    }

    /// Whether one piece of code can drop them all.
    fn are_alike(&self, rows: &[Plain]) -> bool {
        let Some(first) = rows.first() else { return false };
        let address = |row: &Plain| row.with.as_ref().map(|with| Arc::as_ptr(with).addr());
        let (count, span) = (shape(first.count), first.count.span());
        rows.iter().all(|row| address(row) == address(first))
            && (rows.iter().all(|row| row.count.as_constant().is_some())
                || rows.iter().all(|row| row.count.span() == span && shape(row.count) == count))
    }

    fn drop_row(&mut self, rows: &[Plain], items: &Arc<[ItemId]>, row: Int) -> Lowered {
        let counts: Option<Vec<i64>> = rows.iter().map(|row| crate::number::whole(row.count.as_constant()?)).collect();
        let Some(counts) = counts else {
            let item = self.listed_item(items, row)?;
            return self.drop(&item, rows[0].count);
        };
        let count = self.lookup_ints(row, &counts)?;
        if count == Int::ONE && self.drops_are_bare() {
            let ids: Vec<i64> = items.iter().map(|&item| (self.model[item].id as i32).into()).collect();
            let (index, items) = (self.hold(row), self.add_lookup(&ids));
            self.emit(I::DropListed { index, items });
            self.add_cost(Cost::drops(1));
            return Ok(());
        }
        let item = self.listed_item(items, row)?;
        self.drop_counted(&item, count)
    }
}
