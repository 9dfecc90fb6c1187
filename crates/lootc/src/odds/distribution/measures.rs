//! What can be read off a distribution without listing its values.

use super::{Distribution, Extent, Run};
use crate::model::Comparison;
use crate::number::{Number, ratio, truth};
use crate::odds::Figure;
use crate::odds::budget::Budget;

impl Distribution {
    pub(crate) fn mean(&self) -> Figure {
        match self {
            Self::Value(value) => value.clone(),
            Self::Run(run) => ((&run.first + run.last()) * ratio(1, 2)).into(),
            Self::Binomial(binomial) => &Figure::from(Number::from(binomial.0)) * &binomial.1,
            Self::Outline(outline) => outline.1.clone(),
            Self::Sum(pair) => &pair[0].mean() + &pair[1].mean(),
            Self::Product(pair) => &pair[0].mean() * &pair[1].mean(),
            Self::Mix(parts) => average(parts, Self::mean),
        }
    }

    pub(crate) fn extent(&self) -> Extent {
        match self {
            Self::Value(value) => Extent::only(value.clone()),
            Self::Run(run) => Extent { least: run.first.clone().into(), most: run.last().into() },
            Self::Binomial(binomial) => {
                let (tries, chance) = (Number::from(binomial.0), &binomial.1);
                Extent {
                    least: chance.map(|chance| &tries * truth(chance.is_one())),
                    most: chance.map(|chance| &tries * truth(!chance.is_zero())),
                }
            }
            Self::Outline(outline) => outline.0.clone(),
            Self::Sum(pair) => pair[0].extent().plus(&pair[1].extent()),
            Self::Product(pair) => pair[0].extent().times(&pair[1].extent()),
            Self::Mix(parts) => {
                let extents: Vec<_> =
                    parts.iter().map(|(chance, part)| (chance.is_positive(), part.extent())).collect();
                Extent::either(extents.iter().map(|(certain, extent)| (*certain, extent)))
            }
        }
    }

    /// The chance that it is not zero.
    pub(crate) fn chance_of_some(&self, budget: &Budget) -> Figure {
        let settled = |hull: Figure| hull.satisfies(Comparison::NotEqual, &Figure::ZERO).map(|some| truth(some).into());
        match self {
            Self::Mix(parts) => average(parts, |part| part.chance_of_some(budget)),
            Self::Product(pair) => &pair[0].chance_of_some(budget) * &pair[1].chance_of_some(budget),
            Self::Run(run) => {
                let zeros = run.count_below(&Number::ZERO, true) - run.count_below(&Number::ZERO, false);
                run.share(run.len - zeros)
            }
            _ if let Some(chance) = settled(self.hull()) => chance,
            Self::Binomial(binomial) => budget.keep(binomial.1.complement().pow(binomial.0).complement()),
            Self::Sum(pair) if pair.iter().all(|part| *part.hull().low() >= Number::ZERO) => {
                let [left, right] = pair.each_ref().map(|part| part.chance_of_some(budget).complement());
                (&left * &right).complement()
            }
            Self::Sum(_) if let Some(runs) = self.runs(budget) => average(&runs, |run| run.chance_of_some(budget)),
            _ => Figure::any_chance(),
        }
    }

    /// The chance that all of this many tries miss, for a distribution of whole numbers that are not negative.
    pub(crate) fn all_miss(&self, miss: &Figure, budget: &Budget) -> Figure {
        let whole = |distribution: &Self| distribution.is_whole() && *distribution.hull().low() >= Number::ZERO;
        let chance = match self {
            _ if miss.is_one() => Figure::ONE,
            Self::Mix(parts) => average(parts, |part| part.all_miss(miss, budget)),
            Self::Run(run) if whole(self) => match miss {
                Figure::Exact(miss) => geometric(run, miss),
                _ => geometric(run, miss.low()).hull(&geometric(run, miss.high())),
            },
            Self::Binomial(binomial) => (&binomial.1 * &miss.complement()).complement().pow(binomial.0),
            Self::Sum(pair) if pair.iter().all(whole) => {
                &pair[0].all_miss(miss, budget) * &pair[1].all_miss(miss, budget)
            }
            Self::Product(pair)
                if pair.iter().all(whole)
                    && let Some(factor) = pair[1].constant() =>
            {
                pair[0].all_miss(&miss.pow(tries(factor)), budget)
            }
            Self::Sum(_) | Self::Product(_) if let Some(runs) = self.runs(budget) => {
                average(&runs, |run| run.all_miss(miss, budget))
            }
            _ => match self.hull() {
                Figure::Exact(times) => miss.pow(tries(&times)),
                hull => miss.pow(tries(hull.high())).hull(&miss.pow(tries(hull.low()))),
            },
        };
        budget.keep(chance.as_chance())
    }

    /// Whether its values are all whole, as far as its form shows.
    pub(super) fn is_whole(&self) -> bool {
        match self {
            Self::Value(value) => value.exact().is_some_and(Number::is_int),
            Self::Run(run) => run.first.is_int() && run.step.is_int(),
            Self::Binomial(_) => true,
            Self::Outline(_) => false,
            Self::Sum(pair) | Self::Product(pair) => pair.iter().all(Self::is_whole),
            Self::Mix(parts) => parts.iter().all(|(_, part)| part.is_whole()),
        }
    }
}

/// A number of tries. A bound on one may be fractional, negative or vast.
pub(crate) fn tries(number: &Number) -> u128 {
    u128::try_from(number.floor().max(0.into())).unwrap_or(u128::MAX)
}

fn average(parts: &[(Figure, Distribution)], measure: impl Fn(&Distribution) -> Figure) -> Figure {
    let values: Vec<_> = parts.iter().map(|(_, part)| measure(part)).collect();
    Figure::average(parts.iter().map(|(chance, _)| chance).zip(&values))
}

/// The mean of `miss` to the power of each value of the run.
fn geometric(run: &Run, miss: &Number) -> Figure {
    let miss = Figure::Exact(miss.clone());
    let (first, ratio) = (miss.pow(tries(&run.first)), miss.pow(tries(&run.step)));
    match ratio.pow(run.len).complement().divide(&ratio.complement()) {
        Some(series) => &(&first * &series) * &run.share(1),
        None => first.hull(&miss.pow(tries(&run.last()))),
    }
}
