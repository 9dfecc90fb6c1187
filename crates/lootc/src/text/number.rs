//! Numbers as text: exactly, or rounded.

use dashu_base::{BitTest, Signed, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::number::Number;

/// The significant digits that a figure is rounded to.
pub(crate) const DIGITS: isize = 4;
/// Past this many digits on either side of the point, a number is written with an exponent.
const PLAIN_DIGITS: isize = 15;

pub(crate) type Rounding = fn(&Number) -> IBig;

/// Exactly, as a designer would type it: `3`, `0.25` or `1/3`.
pub(crate) fn show(number: &Number) -> String {
    decimal(number).unwrap_or_else(|| number.to_string())
}

/// Exactly, as a designer would type a chance: `25%`, `0.3%` or `1/3`.
pub(crate) fn show_chance(chance: &Number) -> String {
    decimal(&(chance * Number::from(100))).map_or_else(|| chance.to_string(), |percent| percent + "%")
}

/// The decimal form, if it ends within a dozen places.
pub(crate) fn decimal(number: &Number) -> Option<String> {
    const PLACES: usize = 12;
    let scaled = number * power(PLACES as isize);
    scaled.is_int().then(|| with_point(scaled.numerator(), PLACES, str::to_owned))
}

/// `80,000`, of a whole number that is not negative.
pub(crate) fn grouped(number: impl ToString) -> String {
    number.to_string().as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect::<Vec<_>>().join(",")
}

/// Of ten.
pub(crate) fn power(exponent: isize) -> Number {
    let whole = Number::from(UBig::from(10u8).pow(exponent.unsigned_abs()));
    if exponent < 0 { Number::ONE / whole } else { whole }
}

/// The exponent of the greatest power of ten that is not above the number's size.
pub(crate) fn magnitude(value: &Number) -> isize {
    if value.is_zero() {
        return 0;
    }
    let size = if value.is_negative() { -value } else { value.clone() };
    let bits = value.numerator().bit_len() as isize - value.denominator().bit_len() as isize;
    let estimate = (bits * 30_103).div_euclid(100_000) - 1;
    (estimate..).find(|exponent| power(exponent + 1) > size).unwrap_or(estimate)
}

/// Rounded to so many significant digits.
pub(crate) fn significant(value: &Number, digits: isize, round: Rounding) -> String {
    let magnitude = magnitude(value);
    if magnitude.abs() > PLAIN_DIGITS {
        return format!("{}e{magnitude}", significant(&(value / power(magnitude)), DIGITS, round));
    }
    let places = (digits - 1 - magnitude).max(0);
    let scaled = round(&(value * power(places)));
    with_point(&scaled, places as usize, |units| grouped(units))
}

/// The number with so many significant digits.
pub(crate) fn rounded(value: &Number, digits: isize, round: Rounding) -> Number {
    let unit = power(magnitude(value) + 1 - digits);
    Number::from(round(&(value / &unit))) * unit
}

/// Exactly: as a decimal if it has one, however long.
pub(crate) fn in_full(number: &Number) -> String {
    let scaled = (0..=number.denominator().bit_len()).map(|places| (number * power(places as isize), places));
    let whole = scaled.into_iter().find(|(scaled, _)| scaled.is_int());
    whole.map_or_else(|| number.to_string(), |(scaled, places)| with_point(scaled.numerator(), places, str::to_owned))
}

/// Puts a point before the last `places` digits, and leaves out the zeros at the end.
fn with_point(scaled: &IBig, places: usize, write_units: impl Fn(&str) -> String) -> String {
    let digits = format!("{:0>width$}", scaled.unsigned_abs().to_string(), width = places + 1);
    let (units, decimals) = digits.split_at(digits.len() - places);
    let decimals = decimals.trim_end_matches('0');
    let (sign, point) = (if scaled.is_negative() { "-" } else { "" }, if decimals.is_empty() { "" } else { "." });
    format!("{sign}{}{point}{decimals}", write_units(units))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::ratio;

    #[test]
    fn numbers_print_as_typed() {
        assert_eq!(show(&ratio(3, 1)), "3");
        assert_eq!(show(&ratio(-1, 4)), "-0.25");
        assert_eq!(show(&ratio(1, 3)), "1/3");
        assert_eq!(show_chance(&ratio(3, 1000)), "0.3%");
        assert_eq!(show_chance(&ratio(1, 7)), "1/7");
    }
}
