//! The data that instructions point to: alias tables, lookups and long chances.

use super::wire::{Field, read_at, records, take};
use crate::Stack;

/// An alias table's column and its header each pack a height above this many bits of index.
pub const INDEX_BITS: u32 = 20;
/// The most drops in a bundle.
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

    /// Up to four drops, which are copied as they are. One of them then gains `die(span)`.
    Bundle {
        drops: [Stack; WIDE],
        span: u16,
        varied: u8,
        length: u8,
    }

    /// The bits of a set, in the state.
    Words {
        first: u32,
        count: u32,
    }

    /// `input * scale + offset`.
    Linear {
        input: u16,
        scale: i32,
        offset: i32,
    }

    /// `least + die(span)` picks.
    Times {
        least: u8,
        span: u8,
        /// How many picks one batch serves.
        batched: u8,
        /// `span` times the product of that many picks.
        product: u64,
    }
}

/// What `Combine` does with two long fractions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

impl Field for Operator {
    const SIZE: usize = 1;

    fn read(bytes: &[u8]) -> Option<Self> {
        let all = [Self::Add, Self::Subtract, Self::Multiply, Self::Divide, Self::Min, Self::Max];
        all.get(usize::from(*bytes.first()?)).copied()
    }

    fn write(&self, out: &mut impl Extend<u8>) {
        out.extend([*self as u8]);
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

impl Field for [Stack; WIDE] {
    const SIZE: usize = 8 * WIDE;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Option<Self> {
        let (halves, _) = bytes.first_chunk::<{ 8 * WIDE }>()?.as_chunks();
        let half = |position: usize| u32::from_le_bytes(halves[position]);
        Some(core::array::from_fn(|drop| Stack::new(half(2 * drop), half(2 * drop + 1))))
    }

    fn write(&self, out: &mut impl Extend<u8>) {
        self.iter().flat_map(|stack| [stack.item, stack.count]).for_each(|half| half.write(out));
    }
}

/// The bytes in a column of each kind of alias table.
pub const BARE: usize = Packed::SIZE;
pub const SLOTS: usize = Packed::SIZE + Slot::SIZE;
pub const BUNDLES: usize = Packed::SIZE + Bundle::SIZE;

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
        Self::after(read_at(bytes, at as usize)?, bytes, at)
    }

    /// With its header already read.
    #[inline(always)]
    pub fn after(AliasHeader { product, shape }: AliasHeader, bytes: &'a [u8], at: u32) -> Option<Self> {
        let first = (at as usize).checked_add(AliasHeader::SIZE)?;
        let columns = bytes.get(first..)?.as_chunks().0.get(..shape.index())?;
        Some(Self { product, height: shape.height(), columns })
    }

    /// Whether there is an alias table at `at`, with all its columns.
    #[inline]
    pub fn is_at(bytes: &'a [u8], at: u32) -> bool {
        Self::read(bytes, at).is_some_and(|alias| !alias.columns.is_empty())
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
