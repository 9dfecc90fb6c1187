//! Data that a table's inputs choose among.

use core::hint::select_unpredictable;

use super::wire::{Field, records, take};

/// The most combinations of inputs in a map of classes.
pub const MOST_CASES: usize = 256;
/// Stands in a map of classes for inputs that a `require` forbids.
pub const NO_CLASS: u8 = u8::MAX;
/// The most faces that a die of [`Faces`] has.
pub const MOST_FACES: usize = 32;
/// The bytes in one case of [`Faces`]: an item, the number of faces, and the count on each.
pub const FACES_BYTES: usize = 2 * u32::SIZE + MOST_FACES;

records! {
    /// An input of a map of classes. That of an enum is followed by its variants' ids.
    Selector {
        input: u16,
        is_enum: u8,
        least: i32,
        values: u16,
    }

    /// Two small inputs, which make case `first * stride + second`.
    Pair {
        first: u16,
        second: u16,
        stride: u8,
    }
}

/// The values of two inputs. Tested together, their bounds often come to one comparison.
#[inline(always)]
pub fn both(inputs: &[i64], first: u16, second: u16) -> Option<(i64, i64)> {
    let (first, second) = (usize::from(first), usize::from(second));
    ((first < inputs.len()) & (second < inputs.len())).then(|| (inputs[first], inputs[second]))
}

impl Pair {
    /// `None` if an input is not set.
    #[inline(always)]
    pub fn case(self, inputs: &[i64]) -> Option<u32> {
        let (first, second) = both(inputs, self.first, self.second)?;
        let case = (first as u32).wrapping_mul(self.stride.into()).wrapping_add(second as u32);
        (first | second >= 0).then_some(case)
    }
}

/// A die with a count of one item on each face.
pub struct Faces<'a> {
    pub item: u32,
    /// 0 for a case that has no die.
    pub sides: u32,
    pub counts: &'a [u8; MOST_FACES],
}

impl<'a> Faces<'a> {
    /// The die for these inputs among those at `at`, if they have one.
    #[inline(always)]
    pub fn of(bytes: &'a [u8], at: u32, by: Pair, inputs: &[i64]) -> Option<Self> {
        Self::read(bytes, at, by.case(inputs)?).filter(|faces| faces.sides != 0)
    }

    #[inline(always)]
    pub fn read(bytes: &'a [u8], at: u32, case: u32) -> Option<Self> {
        let at = at.wrapping_add(case.wrapping_mul(FACES_BYTES as u32)) as usize;
        let mut block = bytes.get(at..at.checked_add(FACES_BYTES)?)?;
        Some(Self { item: take(&mut block)?, sides: take(&mut block)?, counts: block.first_chunk()? })
    }
}

/// The class of these inputs by the map at `at`, or `None` if one is not set or is no variant.
#[inline(always)]
pub fn class_of(bytes: &[u8], at: u32, inputs: &[i64]) -> Option<u8> {
    let mut case = 0;
    let classes = classes(bytes, at, |selector, ids| {
        let value = *inputs.get(usize::from(selector.input))?;
        let mut step = if selector.is_enum == 0 { value.wrapping_sub(selector.least.into()) as u64 } else { u64::MAX };
        // Every id is looked at, so that no branch depends on which it is.
        for (position, id) in (0..).zip(ids) {
            step = select_unpredictable(i64::from(u32::from_le_bytes(*id)) == value, position, step);
        }
        (step < selector.values.into()).then(|| case = case * usize::from(selector.values) + step as usize)
    })?;
    classes.get(case).copied()
}

/// Visits each selector of the map at `at`, with its ids, and gives the class of each case.
#[inline(always)]
pub fn classes(bytes: &[u8], at: u32, mut visit: impl FnMut(Selector, &[[u8; 4]]) -> Option<()>) -> Option<&[u8]> {
    let (mut rest, mut cases) = (bytes.get(at as usize..)?, 1);
    for _ in 0..take::<u8>(&mut rest)? {
        let selector: Selector = take(&mut rest)?;
        cases = Some(cases * usize::from(selector.values)).filter(|cases| (1..=MOST_CASES).contains(cases))?;
        let ids = if selector.is_enum == 0 { 0 } else { usize::from(selector.values) };
        visit(selector, rest.split_off(..ids * u32::SIZE)?.as_chunks().0)?;
    }
    rest.get(..cases)
}
