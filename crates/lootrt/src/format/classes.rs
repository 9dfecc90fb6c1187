//! Maps from inputs and state to a class of equal odds, with no branch on their values.

use super::UNSET;
use super::wire::{Field, read_at, records, take};
use crate::Error;
use crate::error::refuse;

pub const MOST_SELECTORS: u8 = 8;
/// A class from this number on stands for the `require`, counted from here, that the inputs break.
pub const FORBIDDEN: u16 = 0x8000;

/// What a [`Reading`] reads.
pub const NUMBER_INPUT: u8 = 0;
pub const ENUM_INPUT: u8 = 1;
pub const STATE: u8 = 2;

records! {
    /// A variable of a map. `last + 1` digits follow it or, for an enum input, as many [`VariantDigit`]s.
    Reading {
        kind: u8,
        variable: u16,
        /// The value of the first digit, or the multiplier that hashes an enum's ids.
        key: i32,
        /// Of the hash.
        shift: u8,
        last: u16,
    }

    VariantDigit {
        id: u32,
        digit: u8,
    }
}

/// Visits each variable of a map with its digits, and gives the bytes of the classes.
#[inline(always)]
pub fn readings(mut map: &[u8], mut visit: impl FnMut(Reading, &[u8]) -> Result<(), Error>) -> Result<&[u8], Error> {
    for _ in 0..take::<u8>(&mut map).ok_or(Error::Fault)?.min(MOST_SELECTORS) {
        let reading: Reading = take(&mut map).ok_or(Error::Fault)?;
        let each = if reading.kind == ENUM_INPUT { VariantDigit::SIZE } else { 1 };
        visit(reading, map.split_off(..(usize::from(reading.last) + 1) * each).ok_or(Error::Fault)?)?;
    }
    Ok(map)
}

/// Where an enum's id lies among its digits.
#[inline(always)]
pub fn hash(id: u32, multiplier: i32, shift: u8) -> usize {
    id.wrapping_mul(multiplier as u32).wrapping_shr(shift.into()) as usize
}

/// The class of the case that the variables' digits add up to.
#[inline(always)]
pub fn class(map: &[u8], inputs: &[i64], state: &[i64]) -> Result<u16, Error> {
    let mut case = 0;
    let classes = readings(map, |Reading { kind, variable, key, shift, last }, digits| {
        let value = *if kind == STATE { state } else { inputs }.get(usize::from(variable)).ok_or(Error::Fault)?;
        if value == UNSET {
            return refuse(Error::InputNotSet { input: variable });
        }
        case += usize::from(if kind == ENUM_INPUT {
            match read_at(digits, hash(value as u32, key, shift).wrapping_mul(VariantDigit::SIZE)) {
                Some(VariantDigit { id, digit }) if i64::from(id) == value => digit,
                _ => return refuse(Error::NotAVariant { value }),
            }
        } else {
            let step = value.wrapping_sub(key.into()).max(0).min(last.into());
            *digits.get(step as usize).ok_or(Error::Fault)?
        });
        Ok(())
    })?;
    match read_at::<u16>(classes, case * u16::SIZE).ok_or(Error::Fault)? {
        class @ ..FORBIDDEN => Ok(class),
        class => refuse(Error::Forbidden { require: class - FORBIDDEN }),
    }
}
