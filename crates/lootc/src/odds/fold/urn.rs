//! The odds of weighted picks without repeats.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;

use dashu_base::{BitTest, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use rustc_hash::FxHashMap;

use super::{Rest, Statistic};
use crate::number::Number;
use crate::odds::Figure;
use crate::odds::budget::Budget;
use crate::odds::figure::EXACT_BITS;
use crate::odds::group::group_by_key;

/// For each size below the number of picks: how many sets of rows have each total weight.
type Sets = Vec<BTreeMap<UBig, IBig>>;

pub(crate) struct Urn {
    picks: usize,
    /// Scaled to be whole.
    weights: Vec<UBig>,
    total: UBig,
    /// How many rows have each weight.
    groups: BTreeMap<UBig, usize>,
    sets: OnceCell<Option<Sets>>,
    known: RefCell<FxHashMap<Vec<UBig>, Figure>>,
}

impl Urn {
    pub(crate) fn new<'a>(picks: usize, weights: impl Iterator<Item = &'a Number> + Clone) -> Self {
        let scale = weights.clone().fold(UBig::ONE, |scale, weight| lcm(&scale, weight.denominator()));
        let weights: Vec<_> =
            weights.map(|weight| weight.numerator().unsigned_abs() * (&scale / weight.denominator())).collect();
        let mut groups = BTreeMap::new();
        weights.iter().for_each(|weight| *groups.entry(weight.clone()).or_default() += 1);
        Self { picks, total: weights.iter().sum(), weights, groups, sets: OnceCell::new(), known: RefCell::default() }
    }

    pub(crate) fn picks(&self) -> usize {
        self.picks
    }

    pub(crate) fn rows(&self) -> usize {
        self.weights.len()
    }

    /// The chance that at least one of some rows is picked.
    pub(crate) fn chance_of_any(&self, rows: impl IntoIterator<Item = usize>, budget: &Budget) -> Figure {
        let mut weights: Vec<_> = rows.into_iter().map(|row| self.weights[row].clone()).collect();
        weights.sort_unstable();
        let others = self.rows() - weights.len();
        if others < self.picks {
            return Figure::ONE;
        }
        let mut known = self.known.borrow_mut();
        let chance = known.entry(weights).or_insert_with_key(|weights| {
            let exact = (self.groups.len() > 1).then(|| self.by_sets(weights, budget)).flatten();
            exact.unwrap_or_else(|| self.by_extremes(weights, budget))
        });
        chance.clone()
    }

    /// Bounds, from the others going lightest first and heaviest first. With equal weights they meet.
    fn by_extremes(&self, own: &[UBig], budget: &Budget) -> Figure {
        let weight: UBig = own.iter().sum();
        let others = self.groups.iter().flat_map(|(weight, rows)| {
            std::iter::repeat_n(
                weight,
                rows - (own.partition_point(|own| own <= weight) - own.partition_point(|own| own < weight)),
            )
        });
        let missed = |order: &mut dyn Iterator<Item = &UBig>| {
            let (mut left, mut missed) = (self.total.clone(), Figure::ONE);
            for taken in order.take(self.picks) {
                missed = budget.keep(&missed * &Number::from_parts((&left - &weight).into(), left.clone()).into());
                left -= taken;
            }
            missed
        };
        missed(&mut others.clone()).hull(&missed(&mut others.rev())).complement()
    }

    /// Give each row an exponential clock at its weight: the picks are the first to ring. By
    /// inclusion and exclusion, rows of weight `w` are then reached with the chance
    /// Σ (-1)^(n-1-j) C(m-1-j, n-1-j) w / (W - weight of S), over the sets S of j < n of the m others.
    fn by_sets(&self, own: &[UBig], budget: &Budget) -> Option<Figure> {
        let sets = self.sets.get_or_init(|| self.all_sets(budget)).as_ref()?;
        let entries: usize = sets.iter().map(BTreeMap::len).sum();
        budget.afford((entries * own.len()).div_ceil(2) as u128)?;
        let mut sets = sets.clone();
        for weight in own {
            for size in 1..self.picks {
                let (smaller, larger) = sets.split_at_mut(size);
                for (sum, count) in smaller[size - 1].iter().filter(|(_, count)| !count.is_zero()) {
                    *larger[0].entry(sum + weight).or_default() -= count;
                }
            }
        }
        let others = self.rows() - own.len();
        let (mut terms, mut factor) = (BTreeMap::<UBig, IBig>::new(), IBig::ONE);
        for (gap, sets) in sets.into_iter().rev().enumerate() {
            for (sum, count) in sets.into_iter().filter(|(_, count)| !count.is_zero()) {
                *terms.entry(&self.total - sum).or_default() += count * &factor;
            }
            factor = -factor * (others - self.picks + gap + 1) / (gap + 1);
        }
        let weight = Number::from(own.iter().sum::<UBig>());
        Some(budget.keep(&sum_of_fractions(&terms, budget)? * &weight.into()).as_chance())
    }

    fn all_sets(&self, budget: &Budget) -> Option<Sets> {
        let mut sets: Sets = vec![BTreeMap::new(); self.picks];
        sets[0].insert(UBig::ZERO, IBig::ONE);
        for (weight, rows) in &self.groups {
            for size in (1..self.picks).rev() {
                let (smaller, larger) = sets.split_at_mut(size);
                let mut ways = IBig::ONE;
                for taken in 1..=size.min(*rows) {
                    ways = ways * (rows + 1 - taken) / taken;
                    budget.afford(1 + smaller[size - taken].len() as u128 / 2)?;
                    for (sum, count) in &smaller[size - taken] {
                        *larger[0].entry(sum + weight * taken).or_default() += count * &ways;
                    }
                }
            }
        }
        Some(sets)
    }

    /// Any statistic, pick by pick, with rows that weigh and count alike taken together.
    pub(crate) fn follow<S: Statistic>(&self, rows: &[(usize, &S)], budget: &Budget) -> Option<S> {
        budget.afford(self.groups.len() as u128)?;
        let zero = S::zero();
        let mut idle = self.groups.clone();
        rows.iter().for_each(|(row, _)| *idle.entry(self.weights[*row].clone()).or_default() -= 1);
        let counted = group_by_key(rows.iter().map(|(row, statistic)| ((&self.weights[*row], *statistic), ())));
        let counted = counted.into_iter().map(|(kind, rows)| (kind, rows.len()));
        let (kinds, mut left): (Vec<_>, Vec<_>) =
            counted.chain(idle.iter().map(|(weight, rows)| ((weight, &zero), *rows))).unzip();
        after(&kinds, &mut left, self.picks, &mut FxHashMap::default(), budget)
    }
}

/// The statistic of the picks that are still to come, with so many rows of each kind left.
fn after<S: Statistic>(
    kinds: &[(&UBig, &S)],
    left: &mut Vec<usize>,
    picks: usize,
    known: &mut FxHashMap<Vec<usize>, S>,
    budget: &Budget,
) -> Option<S> {
    if picks == 0 {
        return Some(S::zero());
    }
    if let Some(statistic) = known.get(left) {
        return Some(statistic.clone());
    }
    budget.afford(2 * kinds.len() as u128 + picks as u128 / 16)?;
    let total: UBig = kinds.iter().zip(&*left).map(|((weight, _), rows)| *weight * rows).sum();
    let mut parts = Vec::new();
    for (kind, (weight, own)) in kinds.iter().enumerate() {
        if left[kind] > 0 {
            let chance = Figure::from(Number::from_parts((*weight * left[kind]).into(), total.clone()));
            left[kind] -= 1;
            parts.push((chance, own.plus(&after(kinds, left, picks - 1, known, budget)?, budget)));
            left[kind] += 1;
        }
    }
    let statistic = S::mix(&parts.iter().map(|(chance, part)| (chance, part)).collect::<Vec<_>>(), Rest::None, budget);
    known.insert(left.clone(), statistic.clone());
    Some(statistic)
}

/// The sum of numerators by their denominators: exact over a common one if that is short enough,
/// and otherwise in fixed point.
fn sum_of_fractions(terms: &BTreeMap<UBig, IBig>, budget: &Budget) -> Option<Figure> {
    let common = terms.keys().try_fold(UBig::ONE, |common, below| {
        Some(lcm(&common, below)).filter(|common| common.bit_len() <= EXACT_BITS / 4)
    });
    let exact = common.filter(|common| budget.afford((terms.len() * common.bit_len() / 4_096) as u128).is_some());
    let error = if exact.is_some() { 0 } else { terms.len() };
    let unit = exact.unwrap_or_else(|| UBig::ONE << (256 + terms.keys().next_back().map_or(0, BitTest::bit_len)));
    budget.afford(terms.len() as u128 / 4)?;
    let sum: IBig = terms.iter().map(|(below, above)| above * &unit / below).sum();
    Some(Figure::between(Number::from_parts(&sum - error, unit.clone()), Number::from_parts(sum + error, unit)))
}

fn lcm(left: &UBig, right: &UBig) -> UBig {
    left * (right / left.gcd(right))
}
