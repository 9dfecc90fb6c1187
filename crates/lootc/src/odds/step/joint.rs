//! How far one roll takes each of several counts at once.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::model::Binary;
use crate::odds::Figure;
use crate::odds::budget::{Budget, OverBudget};
use crate::odds::distribution::Distribution;
use crate::odds::fold::{Chance, Rest, Statistic, Urn};
use crate::odds::graph::{Leaf, NodeId};
use crate::odds::inquiry::Reading;

/// So much for one of the counts, of which `enough` is all that matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Gain {
    pub count: usize,
    pub amount: u64,
    enough: u64,
}

/// Each way that the counts can rise together, with its chance. None if there are too many.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Joint(Option<Rc<BTreeMap<Vec<Gain>, Figure>>>);

impl Joint {
    /// Of the inquiry's first terms, one for each of `enough`.
    pub(crate) fn read(reading: &Reading, node: NodeId, enough: &[u64], budget: &Budget) -> Result<Self, OverBudget> {
        let joint = match enough {
            [] => Self::zero(),
            // A chance has closed forms where a distribution has none.
            [1] => {
                let of_leaf = |leaf: &Leaf| Chance(&reading.matches(0, leaf) * &leaf.count.chance_of_some(budget));
                let Chance(chance) = reading.fold_leaves(node, of_leaf)?;
                Self::maybe(&chance, Gain { count: 0, amount: 1, enough: 1 }, budget)
            }
            _ => reading.fold_leaves(node, |leaf: &Leaf| Self::of_leaf(reading, leaf, enough, budget))?,
        };
        if joint.0.is_some() { Ok(joint) } else { Err(OverBudget) }
    }

    pub(crate) fn ways(&self) -> impl Iterator<Item = (&Vec<Gain>, &Figure)> {
        self.0.iter().flat_map(|ways| ways.iter())
    }

    fn new(ways: impl IntoIterator<Item = (Vec<Gain>, Figure)>, budget: &Budget) -> Self {
        let mut all = BTreeMap::new();
        for (gains, chance) in ways.into_iter().filter(|(_, chance)| !chance.is_zero()) {
            let sum = all.entry(gains).or_insert(Figure::ZERO);
            *sum = budget.keep(&*sum + &chance).as_chance();
        }
        Self(Some(Rc::new(all)))
    }

    fn maybe(chance: &Figure, gain: Gain, budget: &Budget) -> Self {
        Self::new([(Vec::new(), chance.complement()), (vec![gain], chance.clone())], budget)
    }

    fn of_leaf(reading: &Reading, leaf: &Leaf, enough: &[u64], budget: &Budget) -> Self {
        let matches = enough.iter().enumerate().map(|(count, enough)| (count, *enough, reading.matches(count, leaf)));
        let matches: Vec<_> = matches.filter(|(.., chance)| !chance.is_zero()).collect();
        let Some(most) = matches.iter().map(|(_, enough, _)| *enough).max() else { return Self::zero() };
        let capped = leaf.count.binary(Binary::Min, &Distribution::exactly(most), budget).ok();
        let Some(amounts) = capped.and_then(|capped| capped.whole_points(budget)) else { return Self(None) };
        let given = |amount: u64| {
            let each = matches.iter().filter(|_| amount > 0).map(|(count, enough, chance)| {
                Self::maybe(chance, Gain { count: *count, amount: amount.min(*enough), enough: *enough }, budget)
            });
            each.fold(Self::zero(), |all, own| all.plus(&own, budget))
        };
        let parts: Vec<_> = amounts.into_iter().map(|(chance, amount)| (chance, given(amount as u64))).collect();
        Self::one_of(&parts, budget)
    }

    fn one_of(parts: &[(Figure, Self)], budget: &Budget) -> Self {
        Self::mix(&parts.iter().map(|(chance, part)| (chance, part)).collect::<Vec<_>>(), Rest::None, budget)
    }

    fn times(&self, times: u128, budget: &Budget) -> Self {
        match times {
            0 => Self::zero(),
            1 => self.clone(),
            // Where one more at a time is cheaper than a doubling, as it is for a single pick.
            _ if times % 2 == 1 || times <= 16 => self.times(times - 1, budget).plus(self, budget),
            _ => {
                let half = self.times(times / 2, budget);
                half.plus(&half, budget)
            }
        }
    }
}

fn together(own: &[Gain], their: &[Gain]) -> Vec<Gain> {
    let mut gains = own.to_vec();
    for gain in their {
        match gains.binary_search_by_key(&gain.count, |own| own.count) {
            Ok(at) => gains[at].amount = gains[at].amount.saturating_add(gain.amount).min(gain.enough),
            Err(at) => gains.insert(at, *gain),
        }
    }
    gains
}

impl Statistic for Joint {
    fn zero() -> Self {
        Self(Some(Rc::new(BTreeMap::from([(Vec::new(), Figure::ONE)]))))
    }

    /// A drop alone does not say which counts it is for.
    fn of_drop(_: &Distribution, _: &Distribution, _: &Budget) -> Self {
        Self(None)
    }

    fn plus(&self, other: &Self, budget: &Budget) -> Self {
        let both = self.0.as_ref().zip(other.0.as_ref());
        let Some((own, their)) = both.filter(|(own, their)| budget.afford((own.len() * their.len()) as u128).is_some())
        else {
            return Self(None);
        };
        let pairs = own.iter().flat_map(|own| their.iter().map(move |their| (own, their)));
        Self::new(pairs.map(|(own, their)| (together(own.0, their.0), own.1 * their.1)), budget)
    }

    fn mix(parts: &[(&Figure, &Self)], rest: Rest, budget: &Budget) -> Self {
        let size = parts.iter().map(|(_, part)| Some(part.0.as_ref()?.len() as u128)).sum::<Option<u128>>();
        if size.and_then(|size| budget.afford(size)).is_none() {
            return Self(None);
        }
        let left = || parts.iter().map(|(chance, _)| (*chance).clone()).sum::<Figure>().complement().as_chance();
        let ways =
            parts.iter().flat_map(|(chance, part)| part.ways().map(|(gains, own)| (gains.clone(), *chance * own)));
        Self::new(ways.chain((rest != Rest::None).then(|| (Vec::new(), left()))), budget)
    }

    fn repeated(&self, times: &Distribution, budget: &Budget) -> Self {
        let Some(points) = times.whole_points(budget) else { return Self(None) };
        let (mut sum, mut taken) = (Self::zero(), 0);
        let parts = points.into_iter().map(|(chance, times)| {
            sum = sum.plus(&self.times(times - std::mem::replace(&mut taken, times), budget), budget);
            (chance, sum.clone())
        });
        Self::one_of(&parts.collect::<Vec<_>>(), budget)
    }

    fn drawn_from(urn: &Urn, rows: &[(usize, &Self)], budget: &Budget) -> Self {
        urn.follow(rows, budget).unwrap_or(Self(None))
    }
}
