//! The language's operators and draws on distributions. Past the budget they answer with bounds.

use std::rc::Rc;

use super::listing::FEW;
use super::{Distribution, Extent, Run, bounds, tries};
use crate::model::{Binary, Fault, Unary};
use crate::number::{Number, ratio};
use crate::odds::Figure;
use crate::odds::budget::Budget;

type Applied = Result<Distribution, Fault>;

impl Distribution {
    /// Draws a value, then the distribution that `next` gives for it.
    pub(crate) fn then(&self, budget: &Budget, mut next: impl FnMut(Figure) -> Applied) -> Applied {
        if let Self::Value(value) = self {
            return next(value.clone());
        }
        let mut parts = Vec::new();
        for (chance, value) in self.points_or_hull(budget) {
            parts.push((chance, next(value)?));
        }
        Ok(Self::mix(parts))
    }

    /// Replaces each value or run by the distribution that `change` gives for it.
    fn map_runs(&self, budget: &Budget, change: impl Fn(&Distribution) -> Applied) -> Applied {
        let Some(runs) = self.runs(budget) else { return change(&Self::Value(self.hull())) };
        let parts = runs.into_iter().map(|(chance, run)| Ok((chance, change(&run)?)));
        Ok(Self::mix(parts.collect::<Result<_, _>>()?))
    }

    pub(crate) fn unary(&self, operator: Unary, budget: &Budget) -> Applied {
        let on_value = |value: Figure| Ok(Self::Value(bounds::unary(operator, &value)));
        match (self, operator) {
            (Self::Value(value), _) => on_value(value.clone()),
            (_, Unary::Negate) => self.shifted(Binary::Multiply, &(-1).into()),
            (_, Unary::Not) => self.then(budget, on_value),
            _ => self.to_whole(budget, Number::ONE, on_value),
        }
    }

    pub(crate) fn round_random(&self, budget: &Budget) -> Applied {
        self.to_whole(budget, ratio(0, 1), |value| {
            let down = bounds::unary(Unary::Floor, &value);
            if down.is_exact() {
                return Self::coin(&value - &down).shifted(Binary::Add, &down);
            }
            let extent = Extent { least: down, most: bounds::unary(Unary::Ceil, &value) };
            Ok(Self::Outline(Rc::new((extent, value))))
        })
    }

    /// Applies a rounding, which adding a whole number does not disturb, and which moves the mean
    /// by `drift` at most. So a long run falls into a few, whose steps are whole.
    fn to_whole(&self, budget: &Budget, drift: Number, round: impl Fn(Figure) -> Applied) -> Applied {
        if self.is_whole() {
            return Ok(self.clone());
        }
        let rounded = self.map_runs(budget, |distribution| match distribution {
            Self::Run(run) if let Some(period) = period(&run.step, run, budget) => {
                let offsets = strands(run, period).map(|(share, first, len)| {
                    let steps = Self::run(Number::ZERO, &run.step * Number::from(period), len);
                    Ok((share, round(first.into())?.binary(Binary::Add, &steps, budget)?))
                });
                Ok(Self::mix(offsets.collect::<Result<_, _>>()?))
            }
            _ => distribution.then(budget, &round),
        })?;
        if rounded.is_sharp() || matches!(self, Self::Value(_)) || !matches!(rounded, Self::Value(_) | Self::Outline(_))
        {
            return Ok(rounded);
        }
        let (hull, ends) = (rounded.hull(), self.extent());
        let mean = (&self.mean() + &Figure::between(-&drift, drift)).within(hull.low(), hull.high());
        let extent = Extent { least: round(ends.least)?.extent().least, most: round(ends.most)?.extent().most };
        Ok(Self::Outline(Rc::new((extent, mean))))
    }

    /// Adds a value to it, or multiplies it by one.
    pub(super) fn shifted(&self, operator: Binary, by: &Figure) -> Applied {
        let adding = operator == Binary::Add;
        Ok(match (self, by.exact()) {
            (Self::Value(value), _) => Self::Value(bounds::binary(operator, value, by)?),
            _ if (adding && by.is_zero()) || (!adding && by.is_one()) => self.clone(),
            _ if by.is_zero() => Self::ZERO,
            (Self::Run(run), Some(by)) if adding => Self::run(&run.first + by, run.step.clone(), run.len),
            (Self::Run(run), Some(by)) => Self::run(operator.apply(&run.first, by)?, &run.step * by, run.len),
            (Self::Mix(parts), _) => {
                let parts = parts.iter().map(|(chance, part)| Ok((chance.clone(), part.shifted(operator, by)?)));
                Self::mix(parts.collect::<Result<_, _>>()?)
            }
            _ => self.joined(operator, &Self::Value(by.clone())),
        })
    }

    fn joined(&self, operator: Binary, other: &Self) -> Self {
        let pair = Rc::new([self.clone(), other.clone()]);
        if operator == Binary::Add { Self::Sum(pair) } else { Self::Product(pair) }
    }

    pub(crate) fn binary(&self, operator: Binary, right: &Self, budget: &Budget) -> Applied {
        let linear = matches!(operator, Binary::Add | Binary::Multiply);
        match (self, right) {
            (Self::Value(left), Self::Value(right)) => bounds::binary(operator, left, right).map(Self::Value),
            _ if operator == Binary::Subtract => self.binary(Binary::Add, &right.unary(Unary::Negate, budget)?, budget),
            _ if operator == Binary::Divide => {
                let inverse =
                    right.then(budget, |value| bounds::binary(operator, &Figure::ONE, &value).map(Self::Value));
                self.binary(Binary::Multiply, &inverse?, budget)
            }
            (distribution, Self::Value(by)) | (Self::Value(by), distribution) if linear => {
                distribution.shifted(operator, by)
            }
            _ if linear && self.size().saturating_mul(right.size()) > FEW => Ok(self.joined(operator, right)),
            (_, Self::Value(value)) => self.against(value, operator, budget, false),
            (Self::Value(value), _) => right.against(value, operator, budget, true),
            _ => {
                let swap = self.size() > right.size();
                let (few, many) = if swap { (right, self) } else { (self, right) };
                let listed = many
                    .runs(budget)
                    .filter(|runs| budget.afford(few.size().saturating_mul(runs.len() as u128)).is_some());
                let Some(many) = listed.map(Self::mix) else {
                    return bounds::binary(operator, &self.hull(), &right.hull()).map(Self::Value);
                };
                few.then(budget, |value| {
                    let value = Self::Value(value);
                    if swap { many.binary(operator, &value, budget) } else { value.binary(operator, &many, budget) }
                })
            }
        }
    }

    /// `self OPERATOR value`, or with `swap` the other way round.
    fn against(&self, value: &Figure, operator: Binary, budget: &Budget, swap: bool) -> Applied {
        let apply = |own: Figure| {
            let (left, right) = if swap { (value, &own) } else { (&own, value) };
            bounds::binary(operator, left, right).map(Self::Value)
        };
        // What lies wholly on one side of the value needs no listing.
        let settled = |distribution: &Self| {
            let (hull, result) = (distribution.hull(), apply(distribution.hull()).ok()?);
            let kept = match operator {
                Binary::Min => hull.high() <= value.low(),
                Binary::Max => hull.low() >= value.high(),
                _ => false,
            };
            if kept { Some(distribution.clone()) } else { result.constant().is_some().then_some(result) }
        };
        let ordering = matches!(operator, Binary::Min | Binary::Max | Binary::Compare(_));
        if ordering && let Some(distribution) = settled(self) {
            return Ok(distribution);
        }
        self.map_runs(budget, |distribution| match (distribution, value.exact()) {
            (Self::Run(run), _) if ordering => {
                let cuts = [0, run.count_below(value.low(), false), run.count_below(value.high(), true), run.len];
                let parts = cuts.windows(2).filter(|cut| cut[0] < cut[1]).map(|cut| {
                    let (share, part) = run.part(cut[0]..cut[1]);
                    Ok((share, settled(&part).map_or_else(|| apply(part.hull()), Ok)?))
                });
                Ok(Self::mix(parts.collect::<Result<_, _>>()?))
            }
            (Self::Run(run), Some(modulus))
                if operator == Binary::Mod
                    && !swap
                    && !modulus.is_zero()
                    && let Some(period) = period(&(&run.step / modulus), run, budget) =>
            {
                let parts = strands(run, period).map(|(share, first, _)| Ok((share, apply(first.into())?)));
                Ok(Self::mix(parts.collect::<Result<_, _>>()?))
            }
            _ => distribution.then(budget, apply),
        })
    }

    /// A whole number from `least` to `most`.
    pub(crate) fn range(least: &Self, most: &Self, budget: &Budget) -> Applied {
        let outline = |least: &Self, most: &Self| {
            let extent = Extent { least: least.extent().least, most: most.extent().most };
            let mean = &(&least.mean() + &most.mean()) * &ratio(1, 2).into();
            Ok(Self::Outline(Rc::new((extent, mean))))
        };
        if !can_pair(least, most, budget) {
            return outline(least, most);
        }
        least.then(budget, |least| {
            most.then(budget, |most| match (least.exact(), most.exact()) {
                (Some(least), Some(most)) if least > most || !least.is_int() || !most.is_int() => Err(Fault::Unknown),
                (Some(least), Some(most)) => {
                    let len = tries(&(most - least)).checked_add(1).ok_or(Fault::TooLarge)?;
                    Ok(Self::run(least.clone(), Number::ONE, len))
                }
                _ => outline(&Self::Value(least.clone()), &Self::Value(most)),
            })
        })
    }

    pub(crate) fn binomial(times: &Self, chance: &Self, budget: &Budget) -> Applied {
        let outline = |times: &Self, chance: &Self| {
            let one_try = Self::Binomial(Rc::new((1, chance.hull().as_chance())));
            let extent = times.extent().times(&one_try.extent());
            Ok(Self::Outline(Rc::new((extent, &times.mean() * &chance.mean()))))
        };
        if !can_pair(times, chance, budget) {
            return outline(times, chance);
        }
        times.then(budget, |times| {
            chance.then(budget, |chance| match times.exact() {
                Some(times) if !times.is_int() || *times < Number::ZERO => Err(Fault::Unknown),
                _ if chance.is_exact() && chance != chance.as_chance() => Err(Fault::Unknown),
                _ if times.is_zero() || chance.is_zero() => Ok(Self::ZERO),
                _ if chance.is_one() => Ok(Self::Value(times.clone())),
                Some(times) => Ok(Self::Binomial(Rc::new((tries(times), chance.as_chance())))),
                None => outline(&Self::Value(times.clone()), &Self::Value(chance)),
            })
        })
    }
}

fn can_pair(left: &Distribution, right: &Distribution, budget: &Budget) -> bool {
    let pairs = left.size().saturating_mul(right.size());
    pairs == 1 || budget.afford(pairs.saturating_mul(8)).is_some()
}

/// How many times `step` it takes to make a whole number, if that is worth knowing for the run.
fn period(step: &Number, run: &Run, budget: &Budget) -> Option<u128> {
    let period = u128::try_from(step.denominator()).ok().filter(|period| *period <= run.len / 4)?;
    budget.afford(period * 4).map(|()| period)
}

/// The runs that take every `period`th value of a run: the share, first value and length of each.
fn strands(run: &Run, period: u128) -> impl Iterator<Item = (Figure, Number, u128)> {
    (0..period).map(move |start| {
        let len = (run.len - start).div_ceil(period);
        (run.share(len), run.at(start), len)
    })
}
