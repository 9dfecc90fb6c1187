//! Listing the values of a distribution, where the budget allows.

use super::{Distribution, tries};
use crate::model::Binary;
use crate::number::Number;
use crate::odds::budget::Budget;
use crate::odds::{Counts, Figure};

/// So few values that listing them beats any closed form.
pub(super) const FEW: u128 = 64;

impl Distribution {
    /// How many values it lists at most.
    pub(crate) fn size(&self) -> u128 {
        match self {
            Self::Value(_) => 1,
            Self::Run(run) => run.len,
            Self::Binomial(binomial) => binomial.0.saturating_add(1),
            Self::Outline(_) => u128::MAX,
            Self::Sum(pair) | Self::Product(pair) => pair[0].size().saturating_mul(pair[1].size()),
            Self::Mix(parts) => parts.iter().fold(0, |size, (_, part)| size.saturating_add(part.size())),
        }
    }

    /// The parts of a mix, or else the distribution alone.
    pub(crate) fn parts(&self) -> Vec<(Figure, Distribution)> {
        match self {
            Self::Mix(parts) => parts.to_vec(),
            _ => vec![(Figure::ONE, self.clone())],
        }
    }

    /// The distribution as a mix of values and runs.
    pub(crate) fn runs(&self, budget: &Budget) -> Option<Vec<(Figure, Distribution)>> {
        let mut runs = Vec::new();
        match self {
            Self::Value(_) | Self::Run(_) => return Some(self.parts()),
            Self::Outline(_) => return None,
            Self::Binomial(binomial) => return binomial_terms(binomial.0, &binomial.1, budget),
            Self::Mix(parts) => {
                for (chance, part) in parts.iter() {
                    runs.extend(part.runs(budget)?.into_iter().map(|(share, run)| (chance * &share, run)));
                }
            }
            Self::Sum(pair) if pair.iter().all(|part| part.size() > FEW && part.is_whole()) => {
                let counts = self.counts(budget)?;
                budget.afford(counts.outcomes() as u128)?;
                runs.extend(counts.iter().map(|(value, chance)| (chance.into(), Distribution::exactly(value))));
            }
            Self::Sum(pair) | Self::Product(pair) => {
                let operator = if matches!(self, Self::Sum(_)) { Binary::Add } else { Binary::Multiply };
                let [few, many] = if pair[0].size() <= pair[1].size() { [0, 1] } else { [1, 0] }.map(|at| &pair[at]);
                let (points, others) = (few.points(budget)?, many.runs(budget)?);
                budget.afford(points.len() as u128 * others.len() as u128)?;
                for (chance, point) in points {
                    for (share, other) in &others {
                        runs.push((&chance * share, other.shifted(operator, &point).ok()?));
                    }
                }
            }
        }
        // A run that is moved by a figure with bounds stays a sum.
        runs.iter().all(|(_, run)| matches!(run, Self::Value(_) | Self::Run(_))).then(|| Self::mix(runs).parts())
    }

    /// Each value with its chance.
    pub(crate) fn points(&self, budget: &Budget) -> Option<Vec<(Figure, Figure)>> {
        if let Self::Value(value) = self {
            return Some(vec![(Figure::ONE, value.clone())]);
        }
        let runs = self.runs(budget)?;
        budget.afford(runs.iter().fold(0, |size, (_, run)| run.size().saturating_add(size)))?;
        let overlap = runs.len() > 1 && runs.iter().any(|(_, run)| run.size() > 1);
        let mut points = Vec::new();
        for (chance, distribution) in runs {
            match &distribution {
                Self::Run(run) => {
                    let each = &chance * &run.share(1);
                    points.extend((0..run.len).map(|index| (each.clone(), Distribution::exactly(run.at(index)))));
                }
                _ => points.push((chance, distribution)),
            }
        }
        let points = if overlap { Self::mix(points).parts() } else { points };
        Some(points.into_iter().map(|(chance, point)| (chance, point.hull())).collect())
    }

    /// Each value with its chance; failing that, bounds on them all as one value.
    pub(crate) fn points_or_hull(&self, budget: &Budget) -> Vec<(Figure, Figure)> {
        self.points(budget).unwrap_or_else(|| vec![(Figure::ONE, self.hull())])
    }

    /// Its distribution, if it is exact and over whole numbers.
    pub(crate) fn counts(&self, budget: &Budget) -> Option<Counts> {
        let whole = |value: &Number| value.is_int().then(|| i128::try_from(value.numerator()).ok()).flatten();
        let mixed = |parts: &[(Figure, Distribution)]| {
            let counts: Vec<_> = parts.iter().map(|(_, part)| part.counts(budget)).collect::<Option<_>>()?;
            let parts = parts.iter().zip(&counts).map(|((chance, _), counts)| Some((chance.exact()?.clone(), counts)));
            Counts::mix(&parts.collect::<Option<Vec<_>>>()?, budget)
        };
        match self {
            Self::Value(value) => Some(Counts::only(whole(value.exact()?)?)),
            Self::Run(run) => Counts::uniform(whole(&run.first)?, whole(&run.step)?, run.len, budget),
            Self::Binomial(binomial) => Self::coin(binomial.1.clone()).counts(budget)?.times(binomial.0, budget),
            Self::Sum(pair) if self.is_whole() => pair[0].counts(budget)?.plus(&pair[1].counts(budget)?, budget),
            Self::Mix(parts) => mixed(parts),
            _ => mixed(&self.runs(budget)?),
        }
    }

    /// For a count: the chance that it is not zero, and its distribution when it is not.
    pub(crate) fn when_some(&self, budget: &Budget) -> (Figure, Distribution) {
        let chance = self.chance_of_some(budget);
        if chance.is_one() || chance.is_zero() {
            return (chance, self.clone());
        }
        let runs = self.runs(budget).unwrap_or_else(|| vec![(Figure::ONE, Self::Value(self.hull()))]);
        let some =
            runs.into_iter().filter(|(_, distribution)| *distribution != Self::ZERO).map(|(share, distribution)| {
                let (part, distribution) = match &distribution {
                    Self::Run(run) => run.part(run.count_below(&Number::ZERO, true).min(run.len - 1)..run.len),
                    _ => (distribution.chance_of_some(budget), Self::Value(distribution.hull().max(&Figure::ONE))),
                };
                (
                    (&share * &part).divide(&chance).map_or_else(Figure::any_chance, |share| share.as_chance()),
                    distribution,
                )
            });
        let distribution = Self::mix(some.collect());
        (chance, distribution)
    }

    /// For a number of times: each that it can be, ascending, with its chance.
    pub(crate) fn whole_points(&self, budget: &Budget) -> Option<Vec<(Figure, u128)>> {
        let mut points = Vec::new();
        for (chance, value) in self.points(budget)? {
            let (least, most) = (tries(value.low()), tries(value.high()));
            let chance = if least == most { chance } else { chance.hull(&Figure::ZERO) };
            budget.afford(most - least)?;
            points.extend((least..=most).map(|times| (chance.clone(), times)));
        }
        points.sort_by_key(|(_, times)| *times);
        Some(points)
    }
}

fn binomial_terms(tries: u128, chance: &Figure, budget: &Budget) -> Option<Vec<(Figure, Distribution)>> {
    budget.afford(tries.saturating_mul(16))?;
    let odds = chance.divide(&chance.complement())?;
    let mut term = chance.complement().pow(tries);
    let mut terms = Vec::new();
    for successes in 0..=tries {
        let ways = Figure::from(Number::from_parts((tries - successes).into(), (successes + 1).into()));
        let next = budget.keep(&term * &(&odds * &ways));
        terms.push((std::mem::replace(&mut term, next).as_chance(), Distribution::exactly(successes)));
    }
    Some(terms)
}
