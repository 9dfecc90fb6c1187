//! Drops, and the `with` blocks that give them properties.

use std::collections::BTreeSet;

use super::int::Int;
use super::value::Value;
use super::{Builder, Lowered};
use crate::config::Optimise;
use crate::model::{Action, Comparison, Expr, ExprKind, ItemId, Line, Lines, PropertyId, Reads, Type};
use crate::number::{Number, whole};
use crate::plan::code::{Cost, I, Register};
use crate::plan::notes::{Note, Question};

/// A drop whose properties are being rolled.
pub(super) struct Decorating {
    pub item: ItemId,
    properties: Vec<(PropertyId, Held)>,
}

#[derive(Clone, Copy)]
enum Held {
    /// Only lines that always run set it, so its value needs no home of its own.
    Straight(Option<Int>),
    /// Holds one less than the property's least value until it is set.
    Register(Register),
}

/// A count that an instruction can hold: `least + die(span)`.
#[derive(Clone, Copy)]
struct SmallCount {
    least: u16,
    span: u16,
    question: Option<Question>,
}

/// Whether a line always runs, and sets a property so simply that it is never lowered case by case.
fn is_straight(line: &Line) -> bool {
    let Action::SetProperty { value, .. } = &line.action else { return false };
    line.condition.is_none() && line.chance.is_none() && Reads::of_expr(value).variables.is_empty()
}

impl Builder<'_, '_> {
    pub(super) fn drop(&mut self, item: &Expr, count: &Expr) -> Lowered {
        let item = self.operand(item)?;
        if let Some(known) = item.known() {
            return self.drop_item(ItemId::from_value(known), count);
        }
        let position = self.floor(&item)?;
        let arms = self.switch(position, |this, position| this.drop_item(this.items[position as usize], count))?;
        self.arms(arms.into_iter().map(|(label, code, ())| (label, code)));
        Ok(())
    }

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

    fn drop_item(&mut self, id: ItemId, count: &Expr) -> Lowered {
        let (item, skip) = (self.model[id].id, self.label());
        match self.small_count(count).filter(|count| count.least > 0 || self.withs.is_empty()) {
            Some(SmallCount { least: 1, question: None, .. }) => self.emit(I::DropOne { item }),
            Some(SmallCount { least, span, question }) => {
                self.emit(I::DropRange { item, least, span });
                self.note(|| Note::Dropped { passed: None, count: question, least });
            }
            None => {
                let count = self.whole(count)?.at_least(0);
                let held = self.hold(count);
                self.emit(I::DropCount { item, count: held });
                if !self.withs.is_empty() {
                    self.jump_by_sign(Comparison::Equal, Int::register(held, count.least, count.most), skip)?;
                }
            }
        }
        self.add_cost(Cost::drops(1));
        if !self.withs.is_empty() {
            let withs = std::mem::take(&mut self.withs);
            let decorated = self.decorate(id, &withs);
            self.withs = withs;
            decorated?;
        }
        self.place(skip);
        Ok(())
    }

    /// Lowers `chance: item x a..b` as one instruction with no branch, if it is that.
    pub(super) fn drop_by_chance(&mut self, line: &Line, chance: &Value) -> Lowered<bool> {
        let Action::Drop { item, count, with: None } = &line.action else { return Ok(false) };
        let (Some(item), Some(count), Ok((wins, sides))) = (self.known(item), self.small_count(count), chance.pair())
        else {
            return Ok(false);
        };
        let sides = sides.known().and_then(|sides| u32::try_from(sides).ok());
        let Some(sides) = sides.filter(|_| self.withs.is_empty() && self.planner.aim != Optimise::None) else {
            return Ok(false);
        };
        let (item, SmallCount { least, span, question }) = (self.model[ItemId::from_value(&item)].id, count);
        let instruction = match (wins.known().map(u16::try_from), u16::try_from(sides)) {
            (Some(Ok(wins)), Ok(sides)) => I::DropChance { item, least, span, wins, sides },
            _ => I::DropIf { item, least, span, wins: self.hold(wins), sides },
        };
        self.emit(instruction);
        self.add_cost(Cost::drops(1));
        self.note(|| Note::Dropped { passed: Some(Question::passed(line)), count: question, least });
        Ok(true)
    }

    /// Runs the `with` blocks on the last drop, innermost first, and attaches what they set.
    pub(super) fn decorate_in_place(&mut self, item: ItemId, withs: &[Lines], reads: &Reads) -> Lowered {
        let others = withs.iter().flat_map(|lines| lines.iter()).filter(|line| !is_straight(line));
        let branched: BTreeSet<_> =
            others.flat_map(|line| Reads::of_action(self.model, &line.action).sets_properties).collect();
        let mut properties = Vec::new();
        for &property in &reads.sets_properties {
            let unset = Int::constant(self.model[property].domain.least).affine(1, -1);
            properties.push((
                property,
                if branched.contains(&property) { Held::Register(self.copy(unset?)) } else { Held::Straight(None) },
            ));
        }
        self.decorating = Some(Decorating { item, properties });
        let lowered = withs.iter().rev().try_for_each(|lines| self.block(lines));
        let properties = self.decorating.take().map(|drop| drop.properties).unwrap_or_default();
        lowered?;
        let count = properties.len() as u64;
        self.add_cost(Cost { properties: count, properties_each: count, ..Cost::default() });
        properties.into_iter().try_for_each(|(property, held)| self.attach(property, held))
    }

    fn attach(&mut self, property: PropertyId, held: Held) -> Lowered {
        let (declared, skip) = (&self.model[property], self.label());
        let mut value = match held {
            Held::Straight(None) => return Ok(()),
            Held::Straight(Some(value)) => value,
            Held::Register(register) => {
                let value = Int::register(register, declared.domain.least - 1, declared.domain.most);
                self.jump_by_sign(Comparison::Less, value.affine(1, -declared.domain.least)?, skip)?;
                value.at_least(declared.domain.least)
            }
        };
        if let Type::Enum(id) = declared.domain.ty {
            let variants = &self.model[id].variants;
            let id = self.lookup_each(value, |position| Some(variants.get(position as usize)?.id.into()))?;
            value = self.floor(&id)?;
        }
        let value = self.hold(value);
        self.emit(I::Attach { property: lootrt::name_id(&declared.about.name), value });
        self.place(skip);
        Ok(())
    }

    fn held(&mut self, property: PropertyId) -> Option<&mut Held> {
        self.decorating.as_mut()?.properties.iter_mut().find(|(id, _)| *id == property).map(|(_, held)| held)
    }

    pub(super) fn set_property(&mut self, property: PropertyId, value: &Expr) -> Lowered {
        let domain = self.model[property].domain;
        let value = self.whole(value)?.within(domain.least, domain.most);
        match self.held(property) {
            Some(Held::Straight(held)) => *held = Some(value),
            Some(&mut Held::Register(register)) => self.assign(register, value),
            None => self.unreachable(),
        }
        Ok(())
    }

    pub(super) fn drop_property(&mut self, property: PropertyId) -> Lowered<Value> {
        let domain = self.model[property].domain;
        let declared = self.decorating.as_ref().and_then(|drop| self.model.declared(drop.item, property));
        // Where nothing is declared, the prover showed that a value is set before it is read.
        let declared = declared.unwrap_or(domain.least);
        let register = match self.held(property).copied() {
            Some(Held::Register(register)) => register,
            Some(Held::Straight(Some(value))) => return Ok(value.into()),
            _ => return Ok(Number::from(declared).into()),
        };
        // Never the register itself, which a later line may set.
        let held = Int::register(register, domain.least - 1, domain.most);
        let least = Int::constant(domain.least);
        let range = [domain.least.into(), domain.most.into()];
        let raised = self.compute([held, least], range, |to, [a, b]| I::Max { to, a, b })?;
        if declared == domain.least {
            return Ok(raised.into());
        }
        let unset = self.compute([held, least], [0, 1], |to, [a, b]| I::Less { to, a, b })?;
        let lift = self.multiply(unset, Int::constant(declared).affine(1, -domain.least)?)?;
        Ok(self.add(raised, lift)?.within(domain.least, domain.most).into())
    }
}
