//! Exact numbers, and how messages print them.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

/// Every value that the compiler handles. A condition is 0 or 1, a variant is its position in
/// its enum, and an item is its [`ItemId`](crate::model::ItemId).
pub type Number = dashu_ratio::RBig;

pub fn ratio(numerator: i64, denominator: u64) -> Number {
    Number::from_parts(numerator.into(), denominator.into())
}

pub fn truth(holds: bool) -> Number {
    if holds { Number::ONE } else { Number::ZERO }
}

/// The value, if it is whole and fits.
pub fn whole(number: &Number) -> Option<i64> {
    number.is_int().then(|| i64::try_from(number.numerator()).ok()).flatten()
}

/// Halves go up.
pub fn round(number: &Number) -> IBig {
    (number + ratio(1, 2)).floor()
}

/// The length of the longer of the numerator and the denominator.
pub fn bits(number: &Number) -> usize {
    number.numerator().bit_len().max(number.denominator().bit_len())
}

/// Exactly, as a designer would type it: `3`, `0.25` or `1/3`.
pub fn show(number: &Number) -> String {
    decimal(number).unwrap_or_else(|| number.to_string())
}

/// Exactly, as a designer would type a chance: `25%`, `0.3%` or `1/3`.
pub fn show_chance(chance: &Number) -> String {
    decimal(&(chance * Number::from(100))).map_or_else(|| chance.to_string(), |percent| percent + "%")
}

/// The decimal form, if it ends within a dozen places.
pub fn decimal(number: &Number) -> Option<String> {
    const PLACES: usize = 12;
    let scaled = number * Number::from(UBig::from(10u8).pow(PLACES));
    if !scaled.is_int() {
        return None;
    }
    let digits = format!("{:0>width$}", scaled.numerator().unsigned_abs().to_string(), width = PLACES + 1);
    let (units, places) = digits.split_at(digits.len() - PLACES);
    let places = places.trim_end_matches('0');
    let sign = if *number < Number::ZERO { "-" } else { "" };
    let point = if places.is_empty() { "" } else { "." };
    Some(format!("{sign}{units}{point}{places}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_print_as_typed() {
        assert_eq!(show(&ratio(3, 1)), "3");
        assert_eq!(show(&ratio(-1, 4)), "-0.25");
        assert_eq!(show(&ratio(1, 3)), "1/3");
        assert_eq!(show_chance(&ratio(3, 1000)), "0.3%");
        assert_eq!(show_chance(&ratio(1, 7)), "1/7");
    }

    #[test]
    fn halves_round_up() {
        assert_eq!(round(&ratio(5, 2)), IBig::from(3));
        assert_eq!(round(&ratio(-5, 2)), IBig::from(-2));
    }
}
