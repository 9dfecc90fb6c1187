//! Drops and parts.

use lootrt::format::data::{Linear, Slot};

use super::int::Int;
use super::value::Value;
use super::{Builder, Lowered};
use crate::config::Optimise;
use crate::model::{Action, Comparison, Expr, ExprKind, ItemId, Line};
use crate::number::whole;
use crate::plan::code::{Cost, I};
use crate::plan::notes::{Note, Question};

/// A count that an instruction can hold: `least + die(span)`.
#[derive(Clone, Copy)]
struct SmallCount {
    least: u16,
    span: u16,
    question: Option<Question>,
}

/// Two numbers as linears of inputs. A constant borrows the other's input.
fn linears(first: Int, second: Int) -> Option<[Linear; 2]> {
    let input = first.of_input().or(second.of_input())?;
    Some([first.linear(input)?, second.linear(input)?])
}

impl Builder<'_, '_> {
    /// The ends of a count or a number of repeats that is known ahead, or is a die between such ends.
    pub(super) fn plain_range(&self, expr: &Expr) -> Option<(i64, i64)> {
        let known = |expr| whole(&self.known(expr)?);
        let ExprKind::Range { least, most } = expr.kind() else { return known(expr).map(|only| (only, only)) };
        Some((known(least)?, known(most)?)).filter(|(least, most)| least <= most)
    }

    fn small_count(&self, count: &Expr) -> Option<SmallCount> {
        let (least, most) = self.plain_range(count)?;
        let (least, span) = (u16::try_from(least).ok()?, u16::try_from(most.checked_sub(least)?).ok()?.checked_add(1)?);
        Some(SmallCount { least, span, question: count.draws().then(|| Question::value_of(count)) })
    }

    /// Whether a drop is only put in the buffer, so that nothing needs to know if its count was 0.
    pub(super) fn drops_are_bare(&self) -> bool {
        self.withs.is_empty() && self.decorating.is_none() && !self.has_open_set()
    }

    /// A drop or, inside `with`, a part.
    pub(super) fn drop(&mut self, item: &Value, count: &Expr) -> Lowered {
        let id = item.known().filter(|_| self.decorating.is_none()).map(|item| self.model[ItemId::from_value(item)].id);
        let is_bare = self.drops_are_bare();
        match (id, self.small_count(count).filter(|count| count.least > 0 || is_bare)) {
            (Some(item), Some(SmallCount { least: 1, question: None, .. })) => self.emit(I::DropOne { item }),
            (Some(item), Some(SmallCount { least, span, question })) => {
                self.emit(I::DropRange { item, least, span });
                self.note(|| Note::Dropped { passed: None, count: question, least });
            }
            (Some(item), None) if is_bare && self.drop_between(item, count)? => {}
            _ => {
                let count = self.whole(count)?;
                return self.drop_counted(item, count);
            }
        }
        self.add_cost(Cost::drops(1));
        self.after_drop(item)
    }

    pub(super) fn drop_counted(&mut self, item: &Value, count: Int) -> Lowered {
        let (id, count, skip) = (self.item_id(item)?, count.at_least(0), self.label());
        let held = self.hold(count);
        if !self.drops_are_bare() {
            self.jump_by_sign(Comparison::Equal, Int::register(held, count.least, count.most), skip)?;
        }
        let instruction = match id.known() {
            _ if self.decorating.is_some() => I::AddPart { item: self.hold(id), count: held },
            Some(item) => I::DropCount { item: item as u32, count: held },
            None if count == Int::ONE => I::DropOneHeld { item: self.hold(id) },
            None => I::DropCountHeld { item: self.hold(id), count: held },
        };
        self.emit(instruction);
        self.add_cost(if self.decorating.is_some() {
            Cost { properties: 1, ..Cost::default() }
        } else {
            Cost::drops(1)
        });
        self.after_drop(item)?;
        self.place(skip);
        Ok(())
    }

    fn after_drop(&mut self, item: &Value) -> Lowered {
        if !self.withs.is_empty() {
            let withs = std::mem::take(&mut self.withs);
            let decorated = self.decorate(item, &withs);
            self.withs = withs;
            decorated?;
        }
        self.join_sets(item)
    }

    /// Lowers `item x a..b` as one instruction, if each end is an input, scaled and shifted.
    fn drop_between(&mut self, item: u32, count: &Expr) -> Lowered<bool> {
        let ExprKind::Range { least, most } = count.kind() else { return Ok(false) };
        if self.planner.aim == Optimise::None || least.draws() || most.draws() {
            return Ok(false);
        }
        let ends = self.fragment(|this| {
            let (least, most) = (this.whole(least)?, this.whole(most)?);
            Ok((least, this.subtract(most, least)?.affine(1, 1)?))
        });
        let Some((least, span)) = ends.ok().map(|(_, ends)| ends).filter(|(_, span)| span.most > 1) else {
            return Ok(false);
        };
        let Some([first, second]) = linears(least, span) else { return Ok(false) };
        if self.with_notes() {
            let drawn = self.draw(span)?;
            let total = self.add(least, drawn)?;
            self.note_value(count, &total.into())?;
            let count = self.hold(total);
            self.emit(I::DropCount { item, count });
        } else {
            self.emit(I::DropBetween { item, least: first, span: second });
        }
        Ok(true)
    }

    /// Lowers `chance: item x a..b` as one instruction with no branch, if it is that.
    pub(super) fn drop_by_chance(&mut self, line: &Line, chance: &Value) -> Lowered<bool> {
        let Action::Drop { item, count, with: None } = &line.action else { return Ok(false) };
        let (Some(item), Some(count), Ok((wins, sides))) = (self.known(item), self.small_count(count), chance.pair())
        else {
            return Ok(false);
        };
        if !self.drops_are_bare() || self.planner.aim == Optimise::None || sides.most > u32::MAX.into() {
            return Ok(false);
        }
        let (item, SmallCount { least, span, question }) = (self.model[ItemId::from_value(&item)].id, count);
        let instruction = match (wins.known().map(u16::try_from), sides.known().map(u16::try_from)) {
            (Some(Ok(wins)), Some(Ok(sides))) => I::DropChance { item, least, span, wins, sides },
            (_, Some(_)) => I::DropIf { item, least, span, wins: self.hold(wins), sides: sides.most as u32 },
            (_, None) => match linears(wins, sides) {
                Some([wins, sides]) => I::DropByRatio { slot: Slot { item, least, span }, wins, sides },
                None => return Ok(false),
            },
        };
        self.emit(instruction);
        self.add_cost(Cost::drops(1));
        self.note(|| Note::Dropped { passed: Some(Question::passed(line)), count: question, least });
        Ok(true)
    }
}
