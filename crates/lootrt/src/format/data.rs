//! The data that instructions point to: alias tables, lookups and long chances.

use super::wire::{Field, read_at, records, take};

/// An alias table's column and its header each pack a height above this many bits of index.
pub const INDEX_BITS: u32 = 20;
/// The drops in one outcome of a wide alias table.
pub const WIDE: usize = 4;

records! {
    AliasHeader {
        /// A multiple of the product of the dice that one pick rolls.
        product: u64,
        /// The height of every column, and their number.
        shape: Packed,
    }

    /// `height << INDEX_BITS | index`. In a column, a die below `height` keeps the column's own
    /// outcome, and any other takes that of column `index`.
    Packed {
        bits: u64,
    }

    /// Drops `least + die(span)` of an item, if that is not 0.
    Slot {
        item: u32,
        least: u16,
        span: u16,
    }

    /// One of the two inputs by which a shortcut chooses. With one case, nothing is read.
    Selector {
        input: u16,
        least: i32,
        cases: u16,
    }
}

impl Packed {
    pub const MOST_HEIGHT: u64 = u64::MAX >> INDEX_BITS;
    pub const MOST_INDEX: usize = (1 << INDEX_BITS) - 1;

    pub fn new(height: u64, index: usize) -> Self {
        Self { bits: height << INDEX_BITS | index as u64 }
    }

    #[inline(always)]
    pub fn height(self) -> u64 {
        self.bits >> INDEX_BITS
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.bits as usize & Self::MOST_INDEX
    }
}

/// The bytes in a column whose outcome has `slots` slots.
pub const fn column_bytes(slots: usize) -> usize {
    Packed::SIZE + slots * Slot::SIZE
}

/// An alias table whose columns are `COLUMN` bytes long.
#[derive(Clone, Copy)]
pub struct Alias<'a, const COLUMN: usize> {
    pub product: u64,
    pub height: u64,
    pub columns: &'a [[u8; COLUMN]],
}

impl<'a, const COLUMN: usize> Alias<'a, COLUMN> {
    #[inline(always)]
    pub fn read(bytes: &'a [u8], at: u32) -> Option<Self> {
        let mut rest = bytes.get(at as usize..)?;
        let AliasHeader { product, shape } = take(&mut rest)?;
        let (columns, _) = rest.get(..shape.index() * COLUMN)?.as_chunks();
        Some(Self { product, height: shape.height(), columns })
    }
}

/// Value `index` of the lookup at `at`: a width, a count, then signed values of that width.
#[inline]
pub fn lookup(bytes: &[u8], at: u32, index: usize) -> Option<i64> {
    let (width, values) = lookup_values(bytes, at)?;
    let at = index.checked_mul(width.into())?;
    match width {
        1 => read_at::<i8>(values, at).map(i64::from),
        2 => read_at::<i16>(values, at).map(i64::from),
        4 => read_at::<i32>(values, at).map(i64::from),
        8 => read_at(values, at),
        _ => None,
    }
}

#[inline]
pub fn lookup_values(bytes: &[u8], at: u32) -> Option<(u8, &[u8])> {
    let mut rest = bytes.get(at as usize..)?;
    let (width, count): (u8, u32) = (take(&mut rest)?, take(&mut rest)?);
    Some((width, rest.get(..(count as usize).checked_mul(width.into())?)?))
}

/// The wins and sides of the long chance at `at`: a number of words, then that many of each.
pub fn long_chance(bytes: &[u8], at: u32) -> Option<[&[[u8; 8]]; 2]> {
    let mut rest = bytes.get(at as usize..)?;
    let words = usize::from(take::<u16>(&mut rest)?);
    let (wins, sides) = rest.as_chunks().0.get(..2 * words)?.split_at(words);
    Some([wins, sides])
}
