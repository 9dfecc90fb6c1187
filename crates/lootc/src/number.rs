//! Exact numbers.

use dashu_base::BitTest;
use dashu_int::IBig;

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
pub(crate) fn round(number: &Number) -> IBig {
    (number + ratio(1, 2)).floor()
}

/// The length of the longer of the numerator and the denominator.
pub(crate) fn bits(number: &Number) -> usize {
    number.numerator().bit_len().max(number.denominator().bit_len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_round_up() {
        assert_eq!(round(&ratio(5, 2)), IBig::from(3));
        assert_eq!(round(&ratio(-5, 2)), IBig::from(-2));
    }
}
