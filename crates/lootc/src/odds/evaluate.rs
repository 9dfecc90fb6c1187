//! The law of an expression, and which variables keep it from being sharp.

use super::budget::Budget;
use super::law::Law;
use super::memory::{Cause, Cell, Known, Memory};
use super::{Case, Figure};
use crate::model::{
    Arm, Binary, Comparison, Domain, Expr, ExprKind, Fault, ItemId, LocalId, Match, Model, PropertyId, Type, Variable,
};
use crate::number::{Number, truth, whole};
use crate::source::Span;

/// A run that is no longer than this is listed, not searched for structure.
pub const SHORT_RUN: u128 = 8;

/// Why an expression has no value. With causes, it is only that some of their values may fail.
#[derive(Clone, Debug)]
pub struct Failure {
    pub fault: Fault,
    pub span: Span,
    pub causes: Vec<Cause>,
}

type Outcome = Result<Known, Failure>;

pub struct Evaluator<'a> {
    pub model: &'a Model,
    pub case: &'a Case,
    pub budget: &'a Budget,
    /// A local that is read at most once may be bound to a law that has not been drawn yet.
    pub locals: Vec<(LocalId, Known)>,
    /// The pattern of an arm to take whatever the value, to see what that arm would bring.
    pub forced: Option<Span>,
    /// No proof stands behind the expression, so a gap between arms cannot be ruled out.
    pub unproved: bool,
}

impl<'a> Evaluator<'a> {
    pub fn new(model: &'a Model, case: &'a Case, budget: &'a Budget) -> Self {
        Self { model, case, budget, locals: Vec::new(), forced: None, unproved: false }
    }

    pub fn eval(&mut self, expr: &Expr, memory: &Memory) -> Outcome {
        let budget = self.budget;
        match expr.kind() {
            ExprKind::Constant(value) => Ok(Law::exactly(value.clone()).into()),
            ExprKind::Variable(variable) => Ok(self.variable(*variable, memory)),
            ExprKind::Unary(operator, operand) => {
                let operand = self.eval(operand, memory)?;
                let operand = if *operator == crate::model::Unary::Negate { operand } else { operand.bent() };
                finish(expr, operand.law.unary(*operator, budget), &[&operand])
            }
            ExprKind::Binary(operator, left, right) => self.binary(expr, *operator, [left, right], memory),
            ExprKind::If { condition, then, otherwise } => {
                let condition = self.eval(condition, memory)?.bent();
                let chance = condition.law.mean();
                self.branches(expr, &condition, vec![(chance.complement(), otherwise), (chance, then)], memory)
            }
            ExprKind::Match(choice) => {
                let value = self.eval(&choice.value, memory)?.bent();
                let arms = self.arms(choice, &value.law).map_err(|fault| failure(expr, fault, &[&value]))?;
                self.branches(expr, &value, arms.into_iter().map(|(chance, arm)| (chance, &arm.body)).collect(), memory)
            }
            ExprKind::Let { local, value, body } => {
                let value = self.eval(value, memory)?;
                self.bind(*local, value, body, memory)
            }
            ExprKind::Clamp { value, least, most } => {
                let [value, least, most] = self.operands([value, least, most], memory)?.map(Known::bent);
                finish(expr, self.clamp(&value.law, &least.law, &most.law), &[&value, &least, &most])
            }
            ExprKind::Range { least, most } => {
                let [least, most] = self.operands([least, most], memory)?;
                finish(expr, Law::range(&least.law, &most.law, budget), &[&least, &most])
            }
            ExprKind::Binomial { tries, chance } => {
                let [tries, chance] = self.operands([tries, chance], memory)?.map(Known::bent);
                finish(expr, Law::binomial(&tries.law, &chance.law, budget), &[&tries, &chance])
            }
            ExprKind::RoundRandom(value) => {
                let value = self.eval(value, memory)?.bent();
                finish(expr, value.law.round_random(budget), &[&value])
            }
            ExprKind::Chance(chance) => {
                let chance = self.eval(chance, memory)?.bent();
                let hull = chance.law.hull();
                let wrong = self.unproved && hull != hull.as_chance();
                let law = if wrong { Err(Fault::Unknown) } else { Ok(Law::coin(chance.law.mean().as_chance())) };
                finish(expr, law, &[&chance])
            }
            ExprKind::DropItem => finish(expr, memory.item.map(|item| Law::exactly(item.0)).ok_or(Fault::Unknown), &[]),
            ExprKind::DropProperty(property) => match memory.get(Cell::Property(*property)) {
                Some(known) => Ok(known.clone()),
                None => {
                    finish(expr, memory.item.ok_or(Fault::Unknown).and_then(|item| self.declared(item, *property)), &[])
                }
            },
            ExprKind::ItemProperty { item, property } => {
                let item = self.eval(item, memory)?.bent();
                finish(expr, self.of_item(&item.law, |item| self.declared(item, *property)), &[&item])
            }
            ExprKind::ItemHasTag { item, tag } => {
                let item = self.eval(item, memory)?.bent();
                let has = |item: ItemId| Ok(Law::exactly(truth(self.model[item].tags.contains(tag))));
                finish(expr, self.of_item(&item.law, has), &[&item])
            }
        }
    }

    fn operands<const N: usize>(&mut self, exprs: [&Expr; N], memory: &Memory) -> Result<[Known; N], Failure> {
        let mut operands = [const { Known { law: Law::ZERO, causes: Vec::new() } }; N];
        for (operand, expr) in operands.iter_mut().zip(exprs) {
            *operand = self.eval(expr, memory)?;
        }
        Ok(operands)
    }

    pub fn variable(&self, variable: Variable, memory: &Memory) -> Known {
        match variable {
            Variable::State(id) if let Some(known) = memory.get(Cell::State(id)) => known.clone(),
            Variable::Local(id) => match self.locals.iter().rfind(|(bound, _)| *bound == id) {
                Some((_, known)) => known.clone(),
                None => Law::Value(super::law::any_value()).into(),
            },
            _ => {
                let (least, most) = self.case.ends(self.model, variable);
                Known::open(Law::between(least, most), variable)
            }
        }
    }

    fn binary(&mut self, expr: &Expr, operator: Binary, [left, right]: [&Expr; 2], memory: &Memory) -> Outcome {
        let left = self.eval(left, memory)?;
        if left.law.constant().is_some_and(|left| operator.is_decided_by(left)) {
            return Ok(left);
        }
        let right = match self.eval(right, memory) {
            Err(failed) if matches!(operator, Binary::And | Binary::Or) => return Err(failed.under(&left)),
            right => right?,
        };
        if matches!(operator, Binary::Min | Binary::Max) && !(left.causes.is_empty() && right.causes.is_empty()) {
            // The side that loses everywhere has no say.
            let wins = if operator == Binary::Min { Comparison::AtMost } else { Comparison::AtLeast };
            match left.law.hull().satisfies(wins, &right.law.hull()) {
                Some(true) => return Ok(left),
                Some(false) => return Ok(right),
                None => {}
            }
        }
        let shared = left.causes.iter().any(|own| right.causes.iter().any(|other| own.variable == other.variable));
        let (left, right) = match operator {
            Binary::Add | Binary::Subtract => (left, right),
            Binary::Multiply if !shared => (left, right),
            Binary::Divide if !shared => (left, right.bent()),
            _ => (left.bent(), right.bent()),
        };
        finish(expr, left.law.binary(operator, &right.law, self.budget), &[&left, &right])
    }

    fn clamp(&self, value: &Law, least: &Law, most: &Law) -> Result<Law, Fault> {
        if self.unproved && least.hull().satisfies(Comparison::AtMost, &most.hull()) != Some(true) {
            return Err(Fault::ReversedClamp);
        }
        value.binary(Binary::Max, least, self.budget)?.binary(Binary::Min, most, self.budget)
    }

    fn branches(&mut self, expr: &Expr, chooser: &Known, arms: Vec<(Figure, &Expr)>, memory: &Memory) -> Outcome {
        let mut parts = Vec::new();
        for (chance, arm) in arms.into_iter().filter(|(chance, _)| !chance.is_zero()) {
            parts.push((chance, self.eval(arm, memory).map_err(|failed| failed.under(chooser))?));
        }
        if parts.len() == 1 {
            return Ok(parts.swap_remove(0).1);
        }
        let known = mixed(parts, &chooser.causes);
        let drawn = expr.draws() || !matches!(chooser.law, Law::Value(_));
        let plain =
            !drawn && expr.ty() != Type::Item && known.law.parts().iter().all(|(_, law)| matches!(law, Law::Value(_)));
        Ok(if plain { Known { law: Law::Value(known.law.hull()), ..known } } else { known })
    }

    /// The chance of each arm that can be taken.
    pub fn arms<'m, T>(&self, choice: &'m Match<T>, value: &Law) -> Result<Vec<(Figure, &'m Arm<T>)>, Fault> {
        if let Some(arm) = self.forced.and_then(|forced| choice.arms.iter().find(|arm| arm.pattern_span == forced)) {
            return Ok(vec![(Figure::ONE, arm)]);
        }
        if let Some(value) = value.constant() {
            return Ok(vec![(Figure::ONE, choice.arm_for(value).ok_or(Fault::NoArm)?)]);
        }
        let runs = value.runs(self.budget).unwrap_or_else(|| vec![(Figure::ONE, Law::Value(value.hull()))]);
        let mut arms = Vec::new();
        for arm in choice.arms.iter().filter(|arm| !arm.ranges.is_empty()) {
            let chance: Figure = runs.iter().map(|(chance, run)| chance * &share_taken(arm, run)).sum();
            arms.extend((!chance.is_zero()).then(|| (chance.as_chance(), arm)));
        }
        let left = arms.iter().map(|(chance, _)| chance.clone()).sum::<Figure>().complement().as_chance();
        match choice.arms.iter().find(|arm| arm.ranges.is_empty()) {
            _ if left.is_zero() => {}
            Some(otherwise) => arms.push((left, otherwise)),
            None if self.unproved || arms.is_empty() => return Err(Fault::NoArm),
            None => {}
        }
        Ok(arms)
    }

    fn bind(&mut self, local: LocalId, value: Known, body: &Expr, memory: &Memory) -> Outcome {
        if matches!(value.law, Law::Value(_)) || uses(body, local) <= 1 {
            return self.with_local(local, value, body, memory);
        }
        let value = value.bent();
        let hull = Known::new(Law::Value(value.law.hull()), &value.causes);
        let mut waiting = value.law.runs(self.budget).unwrap_or_else(|| hull.law.parts());
        let mut parts = Vec::new();
        while let Some((chance, law)) = waiting.pop() {
            if self.budget.afford(u128::from(body.size())).is_none() {
                return self.with_local(local, hull, body, memory);
            }
            match &law {
                Law::Run(run)
                    if run.len > SHORT_RUN
                        && let Some(known) = self.along(local, run, body, memory) =>
                {
                    parts.push((chance, known));
                }
                Law::Run(run) => waiting.extend(run.halves().map(|(share, half)| (&chance * &share, half))),
                _ => parts.push((chance, self.with_local(local, Known::new(law, &value.causes), body, memory)?)),
            }
        }
        Ok(mixed(parts, &value.causes))
    }

    /// The body's law over a whole run of a local, where it is level or a straight line.
    fn along(&mut self, local: LocalId, run: &super::law::Run, body: &Expr, memory: &Memory) -> Option<Known> {
        let variable = Variable::Local(local);
        let open = Known::open(Law::between(run.first.clone(), run.last()), variable);
        let probed = self.with_local(local, open, body, memory).ok()?;
        if probed.causes.iter().all(|cause| cause.variable != variable) {
            return Some(probed);
        }
        if probed.causes != [Cause { variable, linear: true }] || !matches!(probed.law, Law::Value(_)) {
            return None;
        }
        let mut at = |index| {
            self.with_local(local, Law::exactly(run.at(index)).into(), body, memory).ok()?.law.constant().cloned()
        };
        let (first, second) = (at(0)?, at(1)?);
        let step = second - &first;
        Some(Law::run(first, step, run.len).into())
    }

    fn with_local(&mut self, local: LocalId, value: Known, body: &Expr, memory: &Memory) -> Outcome {
        self.locals.push((local, value));
        let known = self.eval(body, memory);
        self.locals.pop();
        known
    }

    fn declared(&self, item: ItemId, property: PropertyId) -> Result<Law, Fault> {
        self.model.declared(item, property).map(Law::exactly).ok_or(Fault::MissingProperty(item, property))
    }

    fn of_item(&self, item: &Law, read: impl Fn(ItemId) -> Result<Law, Fault>) -> Result<Law, Fault> {
        let parts = self.items(item).into_iter().map(|(chance, item)| Ok((chance, read(item)?)));
        Ok(Law::mix(parts.collect::<Result<_, _>>()?))
    }

    /// The items that a law of items can give.
    pub fn items(&self, law: &Law) -> Vec<(Figure, ItemId)> {
        let last = self.model.items.len() as i64 - 1;
        let mut items = Vec::new();
        for (chance, value) in law.points_or_hull(self.budget) {
            let chance = if value.is_exact() { chance } else { chance.hull(&Figure::ZERO) };
            let ids = whole(value.low()).unwrap_or(0).max(0)..=whole(value.high()).unwrap_or(last).min(last);
            items.extend(ids.map(|id| (chance.clone(), ItemId(id as u32))));
        }
        items
    }
}

impl Failure {
    /// It happens only on a path that `chooser` may or may not take.
    fn under(mut self, chooser: &Known) -> Self {
        self.causes.extend(&chooser.causes);
        self
    }
}

/// Any value of a domain.
pub fn anything_in(domain: Domain) -> Law {
    Law::between(domain.least, domain.most)
}

fn failure(expr: &Expr, fault: Fault, operands: &[&Known]) -> Failure {
    Failure { fault, span: expr.span(), causes: causes_of(operands.iter().map(|operand| &operand.causes[..])) }
}

fn finish(expr: &Expr, law: Result<Law, Fault>, operands: &[&Known]) -> Outcome {
    let law = law.map_err(|fault| failure(expr, fault, operands))?;
    Ok(Known::new(law, &causes_of(operands.iter().map(|operand| &operand.causes[..]))))
}

fn mixed(parts: Vec<(Figure, Known)>, chooser: &[Cause]) -> Known {
    let causes = causes_of(parts.iter().map(|(_, known)| &known.causes[..]).chain([chooser]));
    Known::new(Law::mix(parts.into_iter().map(|(chance, known)| (chance, known.law)).collect()), &causes)
}

fn causes_of<'c>(lists: impl Iterator<Item = &'c [Cause]>) -> Vec<Cause> {
    let mut causes: Vec<_> = lists.flatten().copied().collect();
    causes.sort_unstable();
    causes.dedup_by_key(|cause| cause.variable);
    causes
}

/// The part of a value or a run that an arm takes.
fn share_taken<T>(arm: &Arm<T>, law: &Law) -> Figure {
    if let Law::Run(run) = law {
        let positions = arm.ranges.iter().map(|range| {
            (
                run.count_below(&range.least, false),
                range.most.as_ref().map_or(run.len, |most| run.count_below(most, true)),
            )
        });
        let mut positions: Vec<_> = positions.collect();
        positions.sort_unstable();
        let (taken, _) = positions.into_iter().fold((0, 0), |(taken, reached), (start, end): (u128, u128)| {
            (taken + end.saturating_sub(start.max(reached)), end.max(reached))
        });
        return run.share(taken);
    }
    let hull = law.hull();
    let reaches = |most: &Option<Number>| most.as_ref().is_none_or(|most| most >= hull.low());
    if arm.ranges.iter().any(|range| range.contains(hull.low()) && range.contains(hull.high())) {
        Figure::ONE
    } else if arm.ranges.iter().any(|range| range.least <= *hull.high() && reaches(&range.most)) {
        Figure::any_chance()
    } else {
        Figure::ZERO
    }
}

fn uses(expr: &Expr, local: LocalId) -> u32 {
    let mut count = u32::from(matches!(expr.kind(), ExprKind::Variable(Variable::Local(id)) if *id == local));
    expr.kind().each_child(|child| count += if count > 1 { 0 } else { uses(child, local) });
    count
}
