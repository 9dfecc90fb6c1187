//! Chance, mean, least and most, and the whole distribution: each a computation of its own.

use std::rc::Rc;

use super::urn::Urn;
use super::{Rest, Statistic};
use crate::model::Binary;
use crate::number::Number;
use crate::odds::budget::Budget;
use crate::odds::distribution::{Distribution, Extent};
use crate::odds::{Counts, Figure};

/// That the total is not zero, where no weight is negative.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Chance(pub Figure);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Mean(pub Figure);

/// The distribution, unless it is inexact or too long.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Spread(pub Option<Rc<Counts>>);

fn average<'a>(parts: impl Iterator<Item = (&'a Figure, &'a Figure)> + Clone, rest: Rest, budget: &Budget) -> Figure {
    let sum = parts.clone().fold(Figure::ZERO, |sum, (chance, value)| budget.keep(&sum + &(chance * value)));
    if sum.is_exact() {
        return sum;
    }
    let values = parts.map(|(_, value)| value.clone()).chain((rest != Rest::None).then_some(Figure::ZERO));
    let hull = values.reduce(|hull, value| hull.hull(&value)).unwrap_or(Figure::ZERO);
    sum.within(hull.low(), hull.high())
}

impl Statistic for Chance {
    fn zero() -> Self {
        Self(Figure::ZERO)
    }

    fn of_drop(count: &Distribution, weight: &Distribution, budget: &Budget) -> Self {
        Self(&count.chance_of_some(budget) * &weight.chance_of_some(budget))
    }

    fn plus(&self, other: &Self, budget: &Budget) -> Self {
        Self(budget.keep((&self.0.complement() * &other.0.complement()).complement()))
    }

    fn mix(parts: &[(&Figure, &Self)], rest: Rest, budget: &Budget) -> Self {
        Self(average(parts.iter().map(|(chance, part)| (*chance, &part.0)), rest, budget))
    }

    fn repeated(&self, times: &Distribution, budget: &Budget) -> Self {
        Self(times.all_miss(&budget.keep(self.0.complement()), budget).complement())
    }

    fn drawn_from(urn: &Urn, rows: &[(usize, &Self)], budget: &Budget) -> Self {
        let any = || urn.chance_of_any(rows.iter().map(|(row, _)| *row), budget);
        match rows {
            [(_, only)] => Self(&any() * &only.0),
            _ if rows.iter().all(|(_, chance)| chance.0.is_one()) => Self(any()),
            _ => urn.follow(rows, budget).unwrap_or_else(|| {
                let each: Vec<_> =
                    rows.iter().map(|(row, chance)| &urn.chance_of_any([*row], budget) * &chance.0).collect();
                let least = each.iter().fold(Figure::ZERO, |least, own| least.max(own));
                Self(least.hull(&any().min(&each.into_iter().sum())))
            }),
        }
    }
}

impl Statistic for Mean {
    fn zero() -> Self {
        Self(Figure::ZERO)
    }

    fn of_drop(count: &Distribution, weight: &Distribution, _: &Budget) -> Self {
        Self(&count.mean() * &weight.mean())
    }

    fn plus(&self, other: &Self, budget: &Budget) -> Self {
        Self(budget.keep(&self.0 + &other.0))
    }

    fn mix(parts: &[(&Figure, &Self)], rest: Rest, budget: &Budget) -> Self {
        Self(average(parts.iter().map(|(chance, part)| (*chance, &part.0)), rest, budget))
    }

    fn repeated(&self, times: &Distribution, _: &Budget) -> Self {
        Self(&times.mean() * &self.0)
    }

    fn drawn_from(urn: &Urn, rows: &[(usize, &Self)], budget: &Budget) -> Self {
        let each = rows.iter().map(|(row, mean)| &urn.chance_of_any([*row], budget) * &mean.0);
        Self(each.fold(Figure::ZERO, |sum, own| budget.keep(&sum + &own)))
    }
}

impl Statistic for Extent {
    fn zero() -> Self {
        Self::ZERO
    }

    fn of_drop(count: &Distribution, weight: &Distribution, _: &Budget) -> Self {
        count.extent().times(&weight.extent())
    }

    fn plus(&self, other: &Self, _: &Budget) -> Self {
        Self::plus(self, other)
    }

    fn mix(parts: &[(&Figure, &Self)], rest: Rest, _: &Budget) -> Self {
        let zero = Self::ZERO;
        let rest = (rest != Rest::None).then_some((rest == Rest::Certain, &zero));
        Self::either(parts.iter().map(|(chance, part)| (chance.is_positive(), *part)).chain(rest))
    }

    fn repeated(&self, times: &Distribution, _: &Budget) -> Self {
        self.times(&times.extent())
    }

    fn drawn_from(urn: &Urn, rows: &[(usize, &Self)], _: &Budget) -> Self {
        let zero = Number::ZERO;
        let idle = (urn.rows() - rows.len()).min(urn.picks());
        let best = |end: fn(&Self) -> &Number, greatest: bool| {
            let mut values: Vec<_> = rows.iter().map(|(_, row)| end(row)).chain(vec![&zero; idle]).collect();
            values.sort_unstable();
            let skipped = if greatest { values.len() - urn.picks() } else { 0 };
            values.into_iter().skip(skipped).take(urn.picks()).fold(Number::ZERO, |sum, value| sum + value)
        };
        Self {
            least: Figure::between(best(|row| row.least.low(), false), best(|row| row.least.high(), false)),
            most: Figure::between(best(|row| row.most.low(), true), best(|row| row.most.high(), true)),
        }
    }
}

impl Spread {
    fn new(counts: impl FnOnce() -> Option<Counts>) -> Self {
        Self(counts().map(Rc::new))
    }
}

impl Statistic for Spread {
    fn zero() -> Self {
        Self::new(|| Some(Counts::only(0)))
    }

    fn of_drop(count: &Distribution, weight: &Distribution, budget: &Budget) -> Self {
        Self::new(|| count.binary(Binary::Multiply, weight, budget).ok()?.counts(budget))
    }

    fn plus(&self, other: &Self, budget: &Budget) -> Self {
        Self::new(|| self.0.as_ref()?.plus(other.0.as_ref()?, budget))
    }

    fn mix(parts: &[(&Figure, &Self)], _: Rest, budget: &Budget) -> Self {
        Self::new(|| {
            let zero = Counts::only(0);
            let parts = parts.iter().map(|(chance, part)| Some((chance.exact()?.clone(), part.0.as_deref()?)));
            let mut parts: Vec<_> = parts.collect::<Option<_>>()?;
            parts.push((parts.iter().fold(Number::ONE, |rest, (chance, _)| rest - chance), &zero));
            Counts::mix(&parts, budget)
        })
    }

    fn repeated(&self, times: &Distribution, budget: &Budget) -> Self {
        Self::new(|| {
            let body = self.0.as_ref()?;
            let (mut sums, mut taken) = (Vec::<(Number, Counts)>::new(), 0);
            for (chance, times) in times.whole_points(budget)? {
                let more = body.times(times - taken, budget)?;
                let sum = match sums.last() {
                    Some((_, sum)) => sum.plus(&more, budget)?,
                    None => more,
                };
                sums.push((chance.exact()?.clone(), sum));
                taken = times;
            }
            Counts::mix(&sums.iter().map(|(chance, sum)| (chance.clone(), sum)).collect::<Vec<_>>(), budget)
        })
    }

    fn drawn_from(urn: &Urn, rows: &[(usize, &Self)], budget: &Budget) -> Self {
        match rows {
            [(row, only)] => Self::mix(&[(&urn.chance_of_any([*row], budget), only)], Rest::Possible, budget),
            _ => urn.follow(rows, budget).unwrap_or(Self(None)),
        }
    }
}
