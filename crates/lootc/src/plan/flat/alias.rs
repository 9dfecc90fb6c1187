//! Alias tables in whole numbers, so that no probability is rounded.

use dashu_base::Gcd;
use lootrt::Stack;
use lootrt::format::cases::FACES_BYTES;
use lootrt::format::data::{AliasHeader, Bundle, Packed, Times, WIDE};
use lootrt::format::wire::Field;

use super::Outcomes;
use super::outcomes::{Outcome, lcm};
use crate::plan::notes::Answers;

/// Past this, more than one word in 64 takes the slow test for rejection.
pub(super) const MOST_PRODUCT: u64 = 1 << 58;

/// Columns of one height, each shared between its own outcome and one other.
pub(crate) struct Columns {
    height: u64,
    columns: Vec<Packed>,
}

impl Columns {
    /// Vose's method, on weights that are above 0.
    pub(crate) fn new(weights: &[u64]) -> Option<Self> {
        let count = weights.len() as u64;
        let total = weights.iter().try_fold(0u64, |total, &weight| total.checked_add(weight))?;
        let factor = total.gcd(count);
        let height = total / factor;
        if height > Packed::MOST_HEIGHT || weights.len() > Packed::MOST_INDEX || height * count > MOST_PRODUCT {
            return None;
        }
        let mut left: Vec<u64> = weights.iter().map(|weight| weight * (count / factor)).collect();
        let mut columns: Vec<Packed> = (0..weights.len()).map(|own| Packed::new(height, own)).collect();
        let (mut short, mut tall): (Vec<usize>, Vec<usize>) = (0..weights.len()).partition(|&own| left[own] < height);
        while let (Some(own), Some(&donor)) = (short.pop(), tall.last()) {
            columns[own] = Packed::new(left[own], donor);
            left[donor] -= height - left[own];
            if left[donor] < height {
                short.extend(tall.pop());
            }
        }
        Some(Self { height, columns })
    }

    fn header(&self, counts: u64) -> Option<AliasHeader> {
        let product =
            (self.height * self.columns.len() as u64).checked_mul(counts).filter(|&product| product <= MOST_PRODUCT)?;
        Some(AliasHeader { product, shape: Packed::new(self.height, self.columns.len()) })
    }

    /// The table with no slots, for an instruction that gives the outcome's position.
    pub(crate) fn bytes(&self) -> Option<Vec<u8>> {
        let mut bytes = Vec::new();
        self.header(1)?.write(&mut bytes);
        self.columns.iter().for_each(|column| column.write(&mut bytes));
        Some(bytes)
    }
}

/// Outcomes, ready for the runtime to sample.
pub(crate) struct AliasTable {
    pub bytes: Vec<u8>,
    pub wide: bool,
    /// Of the dice that one pick may roll.
    product: u64,
    pub most_drops: usize,
    /// For each column, the other outcome in it and the answers of its own. Empty without notes.
    pub notes: Vec<(usize, Answers)>,
}

impl AliasTable {
    pub(crate) fn new(outcomes: &Outcomes, with_notes: bool) -> Option<Self> {
        let wide = outcomes.width() > 1;
        let outcomes = if wide { &outcomes.with_one_die()? } else { outcomes };
        let weights: Vec<u64> = outcomes.list.iter().map(|outcome| outcome.weight).collect();
        let columns = Columns::new(&weights)?;
        // The die after the pick depends on the outcome, so the batch needs a multiple of them all.
        let counts = outcomes.list.iter().try_fold(1, |counts, outcome| lcm(counts, outcome.widest().1.into()))?;
        let mut bytes = Vec::new();
        let header = columns.header(counts)?;
        header.write(&mut bytes);
        for (column, outcome) in columns.columns.iter().zip(&outcomes.list) {
            column.write(&mut bytes);
            if wide { bundle(outcome).write(&mut bytes) } else { outcome.first_slot().write(&mut bytes) }
        }
        let noted = columns.columns.iter().zip(&outcomes.list).filter(|_| with_notes);
        let notes = noted.map(|(column, outcome)| (column.index(), outcome.answers.clone())).collect();
        Some(Self { bytes, wide, product: header.product, most_drops: outcomes.width(), notes })
    }

    /// `least + die(span)` picks, with as many to a word as fit. `None` if not even one does.
    pub(crate) fn times(&self, least: u8, span: u8) -> Option<Times> {
        let with_one_more = |times: &Times| {
            let product = times.product.checked_mul(self.product).filter(|&product| product <= MOST_PRODUCT)?;
            Some(Times { batched: times.batched.checked_add(1)?, product, ..*times })
        };
        let first = with_one_more(&Times { least, span, batched: 0, product: span.into() });
        std::iter::successors(first, with_one_more).take((usize::from(least) + usize::from(span) - 1).max(1)).last()
    }
}

/// Outcomes from [`Outcomes::faces`] as a die, if they are small counts of one item.
pub(crate) fn face_block(faces: &Outcomes) -> Option<[u8; FACES_BYTES]> {
    let slots = || faces.list.iter().map(|face| face.slots().first());
    let item = slots().flatten().next().map_or(0, |slot| slot.item);
    let mut bytes = Vec::new();
    [item, faces.list.len() as u32].iter().for_each(|field| field.write(&mut bytes));
    for slot in slots() {
        bytes.push(slot.map_or(Some(0), |slot| u8::try_from(slot.least).ok().filter(|_| slot.item == item))?);
    }
    bytes.resize(FACES_BYTES, 0);
    bytes.try_into().ok()
}

fn bundle(outcome: &Outcome) -> Bundle {
    let (varied, span) = outcome.widest();
    let mut drops = [Stack::default(); WIDE];
    for (drop, slot) in drops.iter_mut().zip(outcome.slots()) {
        *drop = Stack::new(slot.item, slot.least.into());
    }
    Bundle { drops, span, varied: varied as u8, length: outcome.slots().len() as u8 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_outcome_gets_exactly_its_share_of_the_columns() {
        let cases: [&[u64]; 5] = [&[1], &[3, 1], &[1, 1, 1], &[1, 999_999_999_999], &[5, 90, 1, 1, 30, 7, 7, 64]];
        for weights in cases {
            let Columns { height, columns } = Columns::new(weights).unwrap();
            let mut area = vec![0; weights.len()];
            for (own, column) in columns.iter().enumerate() {
                area[own] += column.height();
                area[column.index()] += height - column.height();
            }
            let (total, whole) = (u128::from(weights.iter().sum::<u64>()), u128::from(height) * weights.len() as u128);
            assert!(
                area.iter().zip(weights).all(|(&area, &weight)| u128::from(area) * total == u128::from(weight) * whole)
            );
        }
    }
}
