//! Maps from inputs and state to a class of equal odds, with no branch on their values, and the
//! small alias tables that such classes have.

use super::UNSET;
use super::wire::{Field, read_at, records};
use crate::Error;
use crate::error::refuse;

/// A class from this number on stands for the `require`, counted from here, that the inputs break.
pub const FORBIDDEN: u16 = 0x8000;
/// The most items that the bundles of one map may name.
pub const BUNDLED_ITEMS: usize = 8;
/// As a state variable's new value, it leaves the old one.
pub const KEEP: i16 = i16::MIN;

/// What a [`Reading`] reads.
pub const NUMBER_INPUT: u8 = 0;
pub const ENUM_INPUT: u8 = 1;
pub const STATE: u8 = 2;

records! {
    /// Its readings follow it. Like every place in a map, `classes` counts from the map's start.
    MapHeader {
        readings: u8,
        classes: u16,
    }

    /// A variable of a map. At `digits` lie `count` digits or, for an enum input, as many [`VariantDigit`]s.
    Reading {
        kind: u8,
        /// Of the hash.
        shift: u8,
        variable: u16,
        /// The value of the first digit, or the multiplier that hashes an enum's ids.
        key: i32,
        count: u16,
        digits: u16,
    }

    VariantDigit {
        id: u32,
        digit: u8,
    }

    /// Drops `least + die(span)` of an item, which is named by its place in the instruction's list.
    /// That way tables which differ only in their items share the data.
    ListedSlot {
        item: u8,
        span: u8,
        least: u16,
    }

    /// Up to four drops, with four bits for each item and eight for each count.
    ListedBundle {
        counts: u32,
        items: u16,
        span: u8,
        /// The number of drops times 32, plus the first bit of the count that gains `die(span)`.
        shape: u8,
    }

    /// A slot, and the values that it leaves in the instruction's two state variables.
    Setting {
        slot: ListedSlot,
        first: i16,
        second: i16,
    }

    /// Some neighbouring rows, by the weight before them and their own.
    Stretch {
        before: u32,
        weight: u32,
    }

    /// Starts some rows. Then come the running total after each, the item of each, and the guide: u32s all.
    RowsHeader {
        rows: u32,
        /// The row of a number is one of so many, from that which entry `number >> shift` of the guide gives.
        reach: u32,
        shift: u8,
    }
}

/// The bytes in a column of a class's alias table: a cut, the outcome of a die below it, and that of any other.
pub const fn column_bytes<Outcome: Field>() -> usize {
    u32::SIZE + 2 * Outcome::SIZE
}

/// Where an enum's id lies among its digits.
#[inline(always)]
pub fn hash(id: u32, multiplier: i32, shift: u8) -> usize {
    id.wrapping_mul(multiplier as u32).wrapping_shr(shift.into()) as usize
}

#[inline(always)]
fn digit(reading: Reading, map: &[u8], inputs: &[i64], state: &[i64]) -> Result<u8, Error> {
    let Reading { kind, shift, variable, key, count, digits } = reading;
    let value = *if kind == STATE { state } else { inputs }.get(usize::from(variable)).ok_or(Error::Fault)?;
    if kind == ENUM_INPUT {
        let place = usize::from(digits) + usize::from(hash(value as u32, key, shift) as u8) * VariantDigit::SIZE;
        if let Some(VariantDigit { id, digit }) = read_at(map, place)
            && i64::from(id) == value
        {
            return Ok(digit);
        }
    } else {
        let step = value.wrapping_sub(key.into()) as u64;
        if step < count.into() {
            return map.get(usize::from(digits) + step as usize).copied().ok_or(Error::Fault);
        }
    }
    refuse(match value {
        UNSET => Error::InputNotSet { input: variable },
        _ if kind == ENUM_INPUT => Error::NotAVariant { value },
        _ => Error::Fault,
    })
}

#[derive(Clone, Copy)]
pub struct Map<'a> {
    pub header: MapHeader,
    /// From its start on.
    pub bytes: &'a [u8],
}

impl<'a> Map<'a> {
    #[inline(always)]
    pub fn at(bytes: &'a [u8], at: u32) -> Option<Self> {
        let bytes = bytes.get(at as usize..)?;
        Some(Self { header: MapHeader::read(bytes)?, bytes })
    }

    /// `None` for each that is cut short.
    #[inline(always)]
    pub fn readings(self) -> impl Iterator<Item = Option<Reading>> {
        let places = (0..usize::from(self.header.readings)).map(|position| MapHeader::SIZE + position * Reading::SIZE);
        places.map(move |at| read_at(self.bytes, at))
    }

    /// The class of the case that the variables' digits add up to.
    #[inline(always)]
    pub fn class(self, inputs: &[i64], state: &[i64]) -> Result<u16, Error> {
        let mut case = 0u8;
        for reading in self.readings() {
            case = case.wrapping_add(digit(reading.ok_or(Error::Fault)?, self.bytes, inputs, state)?);
        }
        match read_at(self.bytes, usize::from(self.header.classes) + usize::from(case) * u16::SIZE)
            .ok_or(Error::Fault)?
        {
            class @ ..FORBIDDEN => Ok(class),
            class => refuse(Error::Forbidden { require: class - FORBIDDEN }),
        }
    }
}
