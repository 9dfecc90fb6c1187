//! The exact distribution of a whole number.

use std::collections::BTreeMap;

use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;

use super::budget::Budget;
use crate::number::Number;

/// Whole weights over one denominator, so that adding two draws needs no fractions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Counts {
    /// Ascending, and none weighs zero.
    ways: Vec<(i128, UBig)>,
    total: UBig,
}

impl Counts {
    pub(super) fn only(value: i128) -> Self {
        Self { ways: vec![(value, UBig::ONE)], total: UBig::ONE }
    }

    pub(super) fn uniform(first: i128, step: i128, len: u128, budget: &Budget) -> Option<Self> {
        budget.afford(len)?;
        step.checked_mul(len as i128)?.checked_add(first)?;
        let ways = (0..len as i128).map(|index| (first + step * index, UBig::ONE)).collect();
        Some(Self { ways, total: len.into() })
    }

    /// `ways` are ascending, none weighs zero, and they add up to `total`.
    pub(super) fn of_ways(ways: Vec<(i128, UBig)>, total: UBig) -> Self {
        Self { ways, total }
    }

    pub(super) fn ways(&self) -> (&[(i128, UBig)], &UBig) {
        (&self.ways, &self.total)
    }

    /// How many values it can take.
    pub fn outcomes(&self) -> usize {
        self.ways.len()
    }

    /// Each value, ascending, with its chance.
    pub fn iter(&self) -> impl Iterator<Item = (i128, Number)> {
        self.ways.iter().map(|(value, ways)| (*value, self.chance_of(ways.clone())))
    }

    /// The chance of a value from `least` to `most`.
    pub fn chance_between(&self, least: i128, most: i128) -> Number {
        let start = self.ways.partition_point(|(value, _)| *value < least);
        let inside = self.ways[start..].iter().take_while(|(value, _)| *value <= most);
        self.chance_of(inside.map(|(_, ways)| ways).sum())
    }

    /// The least and the greatest value.
    pub fn ends(&self) -> (i128, i128) {
        (self.ways[0].0, self.ways[self.ways.len() - 1].0)
    }

    /// The least value whose chance differs between the two, if there is one.
    pub fn first_difference(&self, other: &Self) -> Option<i128> {
        let mut pairs = self.ways.iter().zip(&other.ways);
        let found = pairs.find(|(own, their)| own.0 != their.0 || &own.1 * &other.total != &their.1 * &self.total);
        found.map(|(own, their)| own.0.min(their.0))
    }

    fn chance_of(&self, ways: UBig) -> Number {
        Number::from_parts(ways.into(), self.total.clone())
    }

    /// One of `parts`, by chances that add up to 1.
    pub(super) fn mix(parts: &[(Number, &Self)], budget: &Budget) -> Option<Self> {
        let parts: Vec<_> = parts.iter().filter(|(chance, _)| !chance.is_zero()).collect();
        let mut total = UBig::ONE;
        for (chance, part) in &parts {
            let own = chance.denominator() * &part.total;
            total = &total / (&total).gcd(&own) * own;
        }
        let entries: usize = parts.iter().map(|(_, part)| part.ways.len()).sum();
        budget.afford(entries as u128 * (1 + total.bit_len() as u128 / 256) / 2)?;
        let mut ways = Vec::with_capacity(entries);
        for (chance, part) in parts {
            let factor =
                &total / (chance.denominator() * &part.total) * UBig::try_from(chance.numerator().clone()).ok()?;
            ways.extend(part.ways.iter().map(|(value, ways)| (*value, ways * &factor)));
        }
        ways.sort_by_key(|(value, _)| *value);
        ways.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                earlier.1 += &later.1;
            }
            same
        });
        (!ways.is_empty()).then_some(Self { ways, total })
    }

    /// The sum of two independent draws.
    pub(super) fn plus(&self, other: &Self, budget: &Budget) -> Option<Self> {
        let (own, their) = (self.ends(), other.ends());
        let least = own.0.checked_add(their.0)?;
        let width = own.1.checked_add(their.1)?.checked_sub(least)? as u128;
        let total = &self.total * &other.total;
        let stride = self.stride(other.stride(0)).max(1);
        let bytes = total.bit_len().div_ceil(8);
        let pairs = (self.ways.len() as u128 * other.ways.len() as u128) * (1 + bytes as u128 / 32);
        let packed = (width / stride + 1).saturating_mul(4 + bytes as u128) / 8;
        budget.afford(pairs.min(packed))?;
        if pairs <= packed {
            let mut sums = BTreeMap::<i128, UBig>::new();
            for (left, left_ways) in &self.ways {
                for (right, right_ways) in &other.ways {
                    *sums.entry(left + right).or_default() += left_ways * right_ways;
                }
            }
            return Some(Self { ways: sums.into_iter().collect(), total });
        }
        // With the weights as the digits of two long numbers, one multiplication convolves them.
        let product = (self.pack(stride, bytes) * other.pack(stride, bytes)).to_le_bytes();
        let digits = product.chunks(bytes).map(UBig::from_le_bytes).zip(0..);
        let ways = digits.filter(|(ways, _)| !ways.is_zero()).map(|(ways, at)| (least + at * stride as i128, ways));
        Some(Self { ways: ways.collect(), total })
    }

    /// The sum of `times` independent draws.
    pub(super) fn times(&self, times: u128, budget: &Budget) -> Option<Self> {
        if let [(value, _)] = self.ways[..] {
            return Some(Self::only(value.checked_mul(times.try_into().ok()?)?));
        }
        match times {
            0 => Some(Self::only(0)),
            1 => Some(self.clone()),
            _ => {
                // Refuse at once what the last doubling would refuse.
                let size = times.saturating_mul(times).saturating_mul(self.ways.len() as u128 - 1);
                if size.saturating_mul(self.total.bit_len() as u128) / 256 > super::budget::STEPS.into() {
                    return None;
                }
                let half = self.times(times / 2, budget)?;
                let even = half.plus(&half, budget)?;
                if times % 2 == 1 { even.plus(self, budget) } else { Some(even) }
            }
        }
    }

    /// The greatest number that divides `stride` and every gap between its values.
    fn stride(&self, stride: u128) -> u128 {
        let gaps = self.ways.windows(2).map(|pair| pair[1].0.abs_diff(pair[0].0));
        gaps.fold(stride, |stride, gap| if stride == 1 { 1 } else { stride.gcd(gap) })
    }

    fn pack(&self, stride: u128, bytes: usize) -> UBig {
        let (least, most) = self.ends();
        let offset = |value: i128| (value.abs_diff(least) / stride) as usize * bytes;
        let mut digits = vec![0; offset(most) + bytes];
        for (value, ways) in &self.ways {
            let ways = ways.to_le_bytes();
            digits[offset(*value)..][..ways.len()].copy_from_slice(&ways);
        }
        UBig::from_le_bytes(&digits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::ratio;

    #[test]
    fn three_dice_have_their_known_chances() {
        let budget = Budget::new(1_000);
        let dice = Counts::uniform(1, 1, 6, &budget).unwrap().times(3, &budget).unwrap();
        let ways = [1, 3, 6, 10, 15, 21, 25, 27, 27, 25, 21, 15, 10, 6, 3, 1];
        let expected: Vec<_> = (3..).zip(ways.map(|ways| ratio(ways, 216))).collect();
        assert_eq!(dice.iter().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn values_far_apart_are_added_without_filling_the_gaps() {
        let budget = Budget::new(100);
        let wide = Counts::uniform(0, 1_000_000_000, 2, &budget).unwrap();
        let sum = wide.plus(&Counts::uniform(0, 1, 2, &budget).unwrap(), &budget).unwrap();
        assert_eq!(sum.iter().map(|(value, _)| value).collect::<Vec<_>>(), [0, 1, 1_000_000_000, 1_000_000_001]);
    }
}
