//! Every value that an expression can take, with arithmetic of its own.

use std::collections::BTreeSet;

use lootc::internals::model::*;
use lootc::internals::{Number, ratio, truth, whole};

use super::{Explorer, World, pairs};

pub(super) fn item(value: &Number) -> ItemId {
    ItemId(whole(value).unwrap() as u32)
}

fn unary(operator: Unary, value: Number) -> Number {
    match operator {
        Unary::Negate => -value,
        Unary::Not => Number::ONE - value,
        Unary::Floor => value.floor().into(),
        Unary::Ceil => value.ceil().into(),
        Unary::Round => (value + ratio(1, 2)).floor().into(),
    }
}

/// Or the code of its failure.
fn binary(operator: Binary, left: &Number, right: Number) -> Result<Number, &'static str> {
    Ok(match operator {
        Binary::Divide | Binary::Mod if right.is_zero() => return Err("division-by-zero"),
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => left * right,
        Binary::Divide => left / right,
        Binary::Power => left.pow(whole(&right).filter(|power| *power >= 0).ok_or("bad-power")? as isize),
        Binary::Mod => left - &right * Number::from((left / &right).floor()),
        Binary::Min => left.clone().min(right),
        Binary::Max => left.clone().max(right),
        Binary::And | Binary::Or => right,
        Binary::Compare(comparison) => truth(match comparison {
            Comparison::Equal => *left == right,
            Comparison::NotEqual => *left != right,
            Comparison::Less => *left < right,
            Comparison::AtMost => *left <= right,
            Comparison::Greater => *left > right,
            Comparison::AtLeast => *left >= right,
        }),
    })
}

impl Explorer<'_> {
    fn or_fail(&mut self, value: Result<Number, &'static str>) -> Option<Number> {
        value.inspect_err(|code| _ = self.check(false, code)).ok()
    }

    fn property(&mut self, item: ItemId, rolled: &[(PropertyId, i64)], property: PropertyId) -> Option<Number> {
        let given = rolled.iter().chain(&self.model[item].properties).find(|(id, _)| *id == property);
        let value = given.map(|(_, value)| *value).or(self.model[property].default);
        self.or_fail(value.map(Number::from).ok_or("missing-property"))
    }

    pub(super) fn wholes(&mut self, expr: &Expr, world: &World) -> Vec<i64> {
        let values = self.values(expr, world);
        values.iter().filter(|value| self.check(value.is_int(), "fractional-number")).filter_map(whole).collect()
    }

    pub(super) fn counts(&mut self, expr: &Expr, world: &World) -> Vec<i64> {
        self.wholes(expr, world).into_iter().filter(|count| self.check(*count >= 0, "negative-number")).collect()
    }

    pub(super) fn chances(&mut self, expr: &Expr, world: &World) -> Vec<Number> {
        let values = self.values(expr, world).into_iter();
        values.filter(|value| self.check((Number::ZERO..=Number::ONE).contains(value), "chance-range")).collect()
    }

    /// The ways that a try at the chance can go.
    pub(super) fn tosses(&mut self, chance: &Expr, world: &World) -> BTreeSet<bool> {
        self.chances(chance, world).iter().flat_map(|chance| [!chance.is_zero(), chance.is_one()]).collect()
    }

    pub(super) fn arm<'c, T>(&mut self, choice: &'c Match<T>, key: &Number) -> Option<&'c T> {
        let takes = |range: &PatternRange| range.least <= *key && range.most.iter().all(|most| key <= most);
        let takers: Vec<_> = choice.arms.iter().filter(|arm| arm.ranges.iter().any(takes)).collect();
        let arm = takers.first().copied().or(choice.arms.iter().find(|arm| arm.ranges.is_empty()));
        (self.check(takers.len() < 2, "overlapping-patterns") && self.check(arm.is_some(), "uncovered-value"))
            .then(|| &arm.unwrap().body)
    }

    pub(super) fn values(&mut self, expr: &Expr, world: &World) -> BTreeSet<Number> {
        let mut found = BTreeSet::new();
        match expr.kind() {
            ExprKind::Variable(variable) => found.extend([world.values[variable].clone()]),
            ExprKind::Unary(operator, only) => {
                found.extend(self.values(only, world).into_iter().map(|value| unary(*operator, value)))
            }
            ExprKind::Binary(operator, left, right) => {
                for left in self.values(left, world) {
                    if (*operator == Binary::And && left.is_zero()) || (*operator == Binary::Or && left.is_one()) {
                        found.insert(left);
                        continue;
                    }
                    for right in self.values(right, world) {
                        found.extend(self.or_fail(binary(*operator, &left, right)));
                    }
                }
            }
            ExprKind::If { condition, then, otherwise } => {
                for holds in self.values(condition, world) {
                    found.extend(self.values(if holds.is_one() { then } else { otherwise }, world));
                }
            }
            ExprKind::Match(choice) => {
                for key in self.values(&choice.value, world) {
                    found.extend(self.arm(choice, &key).into_iter().flat_map(|body| self.values(body, world)));
                }
            }
            ExprKind::Clamp { value, least, most } => {
                let [values, leasts, mosts] = [value, least, most].map(|operand| self.values(operand, world));
                for (value, least) in pairs(&values, &leasts) {
                    let ordered = mosts.iter().filter(|most| self.check(least <= *most, "reversed-clamp"));
                    found.extend(ordered.map(|most| value.max(least).min(most).clone()));
                }
            }
            ExprKind::Range { least, most } => {
                for (least, most) in pairs(&self.wholes(least, world), &self.wholes(most, world)) {
                    self.check(least <= most, "empty-range");
                    found.extend((*least..=*most).map(Number::from));
                }
            }
            ExprKind::Binomial { tries, chance } => {
                for (tries, chance) in pairs(&self.counts(tries, world), &self.chances(chance, world)) {
                    let (least, most) =
                        (if chance.is_one() { *tries } else { 0 }, if chance.is_zero() { 0 } else { *tries });
                    found.extend((least..=most).map(Number::from));
                }
            }
            ExprKind::RoundRandom(value) => {
                found.extend(
                    self.values(value, world).iter().flat_map(|value| [value.floor(), value.ceil()]).map(Number::from),
                );
            }
            ExprKind::Chance(chance) => found.extend(self.tosses(chance, world).into_iter().map(truth)),
            ExprKind::Constant(value) => found.extend([value.clone()]),
            ExprKind::Let { local, value, body } => {
                for value in self.values(value, world) {
                    found.extend(self.values(body, &world.with(Variable::Local(*local), value)));
                }
            }
            ExprKind::DropItem => found.extend([world.drop.as_ref().unwrap().item.0.into()]),
            ExprKind::DropProperty(property) => {
                let drop = world.drop.as_ref().unwrap();
                found.extend(self.property(drop.item, &drop.properties, *property));
            }
            ExprKind::ItemProperty { item: which, property } => {
                for which in self.values(which, world) {
                    found.extend(self.property(item(&which), &[], *property));
                }
            }
            ExprKind::ItemHasTag { item: which, tag } => {
                found.extend(self.values(which, world).iter().map(|it| truth(self.model[item(it)].tags.contains(tag))));
            }
            ExprKind::InSet { item: which, set } => {
                found.extend(
                    self.values(which, world).iter().map(|it| truth(world.members.contains(&(*set, item(it))))),
                );
            }
            ExprKind::SetSize(set) => found.extend([world.members.iter().filter(|(of, _)| of == set).count().into()]),
            ExprKind::Holds { items, filter } => {
                let mut named = world.drop.as_ref().unwrap().parts.iter().filter(|part| items.contains(&part.item));
                let passes = |part: &DropView| {
                    let looking = World { drop: Some(part.clone()), ..world.clone() };
                    filter.as_ref().is_none_or(|filter| self.values(filter, &looking).contains(&Number::ONE))
                };
                found.insert(truth(named.any(passes)));
            }
            ExprKind::PickItem(candidates) => {
                for Candidate { item, condition, weight } in candidates.iter() {
                    if condition.as_ref().is_none_or(|condition| self.values(condition, world).contains(&Number::ONE)) {
                        let weights = self.values(weight, world).into_iter();
                        let valid = weights.filter(|weight| self.check(*weight >= Number::ZERO, "negative-number"));
                        found.extend(valid.filter(|weight| !weight.is_zero()).map(|_| Number::from(item.0)));
                    }
                }
                self.check(!found.is_empty(), "empty-pick");
            }
        }
        found
    }
}
