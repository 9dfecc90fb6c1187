//! The distribution of an expression, and which variables keep it from being sharp.

mod items;

use super::budget::Budget;
use super::distribution::Distribution;
use super::memory::{Cause, Cell, Known, Memory};
use super::survey::Slice;
use super::{Case, Figure};
use crate::model::{
    Arm, Binary, Comparison, Domain, Expr, ExprKind, Fault, ItemId, LocalId, Match, Model, SetId, Type, Variable,
};
use crate::number::{Number, truth};
use crate::source::Span;

/// A run that is no longer than this is listed, not searched for structure.
pub(super) const SHORT_RUN: u128 = 8;

/// Why an expression has no value. With causes, it is only that some of their values may fail.
#[derive(Clone, Debug)]
pub struct Failure {
    pub fault: Fault,
    pub span: Span,
    pub causes: Vec<Cause>,
}

type Evaluated = Result<Known, Failure>;

pub(super) struct Evaluator<'a> {
    pub model: &'a Model,
    pub case: &'a Case,
    pub budget: &'a Budget,
    /// A local that is read at most once may be bound to a distribution that has not been drawn yet.
    pub locals: Vec<(LocalId, Known)>,
    /// The pattern of an arm to take whatever the value, to see what that arm would bring.
    pub forced: Option<Span>,
    /// No proof stands behind the expression, so a gap between arms cannot be ruled out.
    pub unproved: bool,
    /// How to read the members of sets from the memory. Without it, they are as the case has them.
    pub slice: Option<&'a Slice>,
    /// Items that are known not to be in sets whose members are open.
    pub absent: Vec<(SetId, ItemId)>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn new(model: &'a Model, case: &'a Case, budget: &'a Budget) -> Self {
        Self { model, case, budget, locals: Vec::new(), forced: None, unproved: false, slice: None, absent: Vec::new() }
    }

    pub(super) fn eval(&mut self, expr: &Expr, memory: &Memory) -> Evaluated {
        let budget = self.budget;
        match expr.kind() {
            ExprKind::Constant(value) => Ok(Distribution::exactly(value.clone()).into()),
            ExprKind::Variable(variable) => Ok(self.variable(*variable, memory)),
            ExprKind::Unary(operator, operand) => {
                let operand = self.eval(operand, memory)?;
                let operand = if *operator == crate::model::Unary::Negate { operand } else { operand.non_linear() };
                finish(expr, operand.distribution.unary(*operator, budget), &[&operand])
            }
            ExprKind::Binary(operator, left, right) => self.binary(expr, *operator, [left, right], memory),
            ExprKind::If { condition, then, otherwise } => {
                let condition = self.eval(condition, memory)?.non_linear();
                let chance = condition.distribution.mean();
                self.branches(expr, &condition, vec![(chance.complement(), otherwise), (chance, then)], memory)
            }
            ExprKind::Match(choice) => {
                let value = self.eval(&choice.value, memory)?.non_linear();
                let arms = self.arms(choice, &value.distribution).map_err(|fault| failure(expr, fault, &[&value]))?;
                self.branches(expr, &value, arms.into_iter().map(|(chance, arm)| (chance, &arm.body)).collect(), memory)
            }
            ExprKind::Let { local, value, body } => {
                let value = self.eval(value, memory)?;
                self.bind(*local, value, body, memory)
            }
            ExprKind::Clamp { value, least, most } => {
                let [value, least, most] = self.operands([value, least, most], memory)?.map(Known::non_linear);
                finish(
                    expr,
                    self.clamp(&value.distribution, &least.distribution, &most.distribution),
                    &[&value, &least, &most],
                )
            }
            ExprKind::Range { least, most } => {
                let [least, most] = self.operands([least, most], memory)?;
                finish(expr, Distribution::range(&least.distribution, &most.distribution, budget), &[&least, &most])
            }
            ExprKind::Binomial { tries, chance } => {
                let [tries, chance] = self.operands([tries, chance], memory)?.map(Known::non_linear);
                finish(
                    expr,
                    Distribution::binomial(&tries.distribution, &chance.distribution, budget),
                    &[&tries, &chance],
                )
            }
            ExprKind::RoundRandom(value) => {
                let value = self.eval(value, memory)?.non_linear();
                finish(expr, value.distribution.round_random(budget), &[&value])
            }
            ExprKind::Chance(chance) => {
                let chance = self.eval(chance, memory)?.non_linear();
                let hull = chance.distribution.hull();
                let wrong = self.unproved && hull != hull.as_chance();
                let distribution = if wrong {
                    Err(Fault::Unknown)
                } else {
                    Ok(Distribution::coin(chance.distribution.mean().as_chance()))
                };
                finish(expr, distribution, &[&chance])
            }
            ExprKind::Holds { items, filter } => self.holds(expr, items, filter.as_ref(), memory),
            ExprKind::InSet { item, set } => {
                let item = self.eval(item, memory)?.non_linear();
                finish(expr, self.of_item(&item.distribution, |item| Ok(self.in_set(item, *set, memory))), &[&item])
            }
            ExprKind::SetSize(set) => Ok(self.size(*set, memory)),
            ExprKind::PickItem(candidates) => self.pick_item(expr, candidates, memory),
            ExprKind::DropItem => {
                finish(expr, memory.item.map(|item| Distribution::exactly(item.0)).ok_or(Fault::Unknown), &[])
            }
            ExprKind::DropProperty(property) => match memory.get(Cell::Property(*property)) {
                Some(known) => Ok(known.clone()),
                None => {
                    finish(expr, memory.item.ok_or(Fault::Unknown).and_then(|item| self.declared(item, *property)), &[])
                }
            },
            ExprKind::ItemProperty { item, property } => {
                let item = self.eval(item, memory)?.non_linear();
                finish(expr, self.of_item(&item.distribution, |item| self.declared(item, *property)), &[&item])
            }
            ExprKind::ItemHasTag { item, tag } => {
                let item = self.eval(item, memory)?.non_linear();
                let has = |item: ItemId| Ok(Distribution::exactly(truth(self.model[item].tags.contains(tag))));
                finish(expr, self.of_item(&item.distribution, has), &[&item])
            }
        }
    }

    fn operands<const N: usize>(&mut self, exprs: [&Expr; N], memory: &Memory) -> Result<[Known; N], Failure> {
        let mut operands = [const { Known { distribution: Distribution::ZERO, causes: Vec::new() } }; N];
        for (operand, expr) in operands.iter_mut().zip(exprs) {
            *operand = self.eval(expr, memory)?;
        }
        Ok(operands)
    }

    pub(super) fn variable(&self, variable: Variable, memory: &Memory) -> Known {
        match variable {
            Variable::State(id) if let Some(known) = memory.get(Cell::State(id)) => known.clone(),
            Variable::Local(id) => match self.locals.iter().rfind(|(bound, _)| *bound == id) {
                Some((_, known)) => known.clone(),
                None => Distribution::Value(super::distribution::any_value()).into(),
            },
            _ => {
                let (least, most) = self.case.ends(self.model, variable);
                Known::open(Distribution::between(least, most), variable)
            }
        }
    }

    fn binary(&mut self, expr: &Expr, operator: Binary, [left, right]: [&Expr; 2], memory: &Memory) -> Evaluated {
        let left = self.eval(left, memory)?;
        if left.distribution.constant().is_some_and(|left| operator.is_decided_by(left)) {
            return Ok(left);
        }
        let right = match self.eval(right, memory) {
            Err(failed) if matches!(operator, Binary::And | Binary::Or) => return Err(failed.under(&left)),
            right => right?,
        };
        if matches!(operator, Binary::Min | Binary::Max) && !(left.causes.is_empty() && right.causes.is_empty()) {
            // The side that loses everywhere has no say.
            let wins = if operator == Binary::Min { Comparison::AtMost } else { Comparison::AtLeast };
            match left.distribution.hull().satisfies(wins, &right.distribution.hull()) {
                Some(true) => return Ok(left),
                Some(false) => return Ok(right),
                None => {}
            }
        }
        let shared = left.causes.iter().any(|own| right.causes.iter().any(|other| own.variable == other.variable));
        let (left, right) = match operator {
            Binary::Add | Binary::Subtract => (left, right),
            Binary::Multiply if !shared => (left, right),
            Binary::Divide if !shared => (left, right.non_linear()),
            _ => (left.non_linear(), right.non_linear()),
        };
        finish(expr, left.distribution.binary(operator, &right.distribution, self.budget), &[&left, &right])
    }

    fn clamp(&self, value: &Distribution, least: &Distribution, most: &Distribution) -> Result<Distribution, Fault> {
        if self.unproved && least.hull().satisfies(Comparison::AtMost, &most.hull()) != Some(true) {
            return Err(Fault::ReversedClamp);
        }
        value.binary(Binary::Max, least, self.budget)?.binary(Binary::Min, most, self.budget)
    }

    fn branches(&mut self, expr: &Expr, chooser: &Known, arms: Vec<(Figure, &Expr)>, memory: &Memory) -> Evaluated {
        let mut parts = Vec::new();
        for (chance, arm) in arms.into_iter().filter(|(chance, _)| !chance.is_zero()) {
            parts.push((chance, self.eval(arm, memory).map_err(|failed| failed.under(chooser))?));
        }
        if parts.len() == 1 {
            return Ok(parts.swap_remove(0).1);
        }
        let known = mixed(parts, &chooser.causes);
        let drawn = expr.draws() || !matches!(chooser.distribution, Distribution::Value(_));
        let plain = !drawn
            && expr.ty() != Type::Item
            && known
                .distribution
                .parts()
                .iter()
                .all(|(_, distribution)| matches!(distribution, Distribution::Value(_)));
        Ok(if plain { Known { distribution: Distribution::Value(known.distribution.hull()), ..known } } else { known })
    }

    /// The chance of each arm that can be taken.
    pub(super) fn arms<'m, T>(
        &self,
        choice: &'m Match<T>,
        value: &Distribution,
    ) -> Result<Vec<(Figure, &'m Arm<T>)>, Fault> {
        if let Some(arm) = self.forced.and_then(|forced| choice.arms.iter().find(|arm| arm.pattern_span == forced)) {
            return Ok(vec![(Figure::ONE, arm)]);
        }
        if let Some(value) = value.constant() {
            return Ok(vec![(Figure::ONE, choice.arm_for(value).ok_or(Fault::NoArm)?)]);
        }
        let runs = value.runs(self.budget).unwrap_or_else(|| vec![(Figure::ONE, Distribution::Value(value.hull()))]);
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

    fn bind(&mut self, local: LocalId, value: Known, body: &Expr, memory: &Memory) -> Evaluated {
        if matches!(value.distribution, Distribution::Value(_)) || uses(body, local) <= 1 {
            return self.with_local(local, value, body, memory);
        }
        let value = value.non_linear();
        let hull = Known::new(Distribution::Value(value.distribution.hull()), &value.causes);
        let mut waiting = value.distribution.runs(self.budget).unwrap_or_else(|| hull.distribution.parts());
        let mut parts = Vec::new();
        while let Some((chance, distribution)) = waiting.pop() {
            if self.budget.afford(u128::from(body.size())).is_none() {
                return self.with_local(local, hull, body, memory);
            }
            match &distribution {
                Distribution::Run(run)
                    if run.len > SHORT_RUN
                        && let Some(known) = self.along(local, run, body, memory) =>
                {
                    parts.push((chance, known));
                }
                Distribution::Run(run) => waiting.extend(run.halves().map(|(share, half)| (&chance * &share, half))),
                _ => {
                    parts.push((chance, self.with_local(local, Known::new(distribution, &value.causes), body, memory)?))
                }
            }
        }
        Ok(mixed(parts, &value.causes))
    }

    /// The body's distribution over a whole run of a local, where it is level or a straight line.
    fn along(&mut self, local: LocalId, run: &super::distribution::Run, body: &Expr, memory: &Memory) -> Option<Known> {
        let variable = Variable::Local(local);
        let open = Known::open(Distribution::between(run.first.clone(), run.last()), variable);
        let probed = self.with_local(local, open, body, memory).ok()?;
        if probed.causes.iter().all(|cause| cause.variable != variable) {
            return Some(probed);
        }
        if probed.causes != [Cause { variable, linear: true }] || !matches!(probed.distribution, Distribution::Value(_))
        {
            return None;
        }
        let mut at = |index| {
            self.with_local(local, Distribution::exactly(run.at(index)).into(), body, memory)
                .ok()?
                .distribution
                .constant()
                .cloned()
        };
        let (first, second) = (at(0)?, at(1)?);
        let step = second - &first;
        Some(Distribution::run(first, step, run.len).into())
    }

    fn with_local(&mut self, local: LocalId, value: Known, body: &Expr, memory: &Memory) -> Evaluated {
        self.locals.push((local, value));
        let known = self.eval(body, memory);
        self.locals.pop();
        known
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
pub(super) fn anything_in(domain: Domain) -> Distribution {
    Distribution::between(domain.least, domain.most)
}

fn failure(expr: &Expr, fault: Fault, operands: &[&Known]) -> Failure {
    Failure { fault, span: expr.span(), causes: causes_of(operands.iter().map(|operand| &operand.causes[..])) }
}

fn finish(expr: &Expr, distribution: Result<Distribution, Fault>, operands: &[&Known]) -> Evaluated {
    let distribution = distribution.map_err(|fault| failure(expr, fault, operands))?;
    Ok(Known::new(distribution, &causes_of(operands.iter().map(|operand| &operand.causes[..]))))
}

fn mixed(parts: Vec<(Figure, Known)>, chooser: &[Cause]) -> Known {
    let causes = causes_of(parts.iter().map(|(_, known)| &known.causes[..]).chain([chooser]));
    Known::new(
        Distribution::mix(parts.into_iter().map(|(chance, known)| (chance, known.distribution)).collect()),
        &causes,
    )
}

fn causes_of<'c>(lists: impl Iterator<Item = &'c [Cause]>) -> Vec<Cause> {
    let mut causes: Vec<_> = lists.flatten().copied().collect();
    causes.sort_unstable();
    causes.dedup_by_key(|cause| cause.variable);
    causes
}

/// The part of a value or a run that an arm takes.
fn share_taken<T>(arm: &Arm<T>, distribution: &Distribution) -> Figure {
    if let Distribution::Run(run) = distribution {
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
    let hull = distribution.hull();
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
    // A filter is evaluated for each part.
    if matches!(expr.kind(), ExprKind::Holds { .. }) { 2 * count } else { count }
}
