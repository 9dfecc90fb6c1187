//! Figures as a designer reads them. Rounding never makes the rare look impossible, nor the likely certain.

use super::Figure;
use crate::number::{self, Number};
use crate::text::number::{DIGITS, Rounding, magnitude, power, show, show_chance, significant};

/// The longest fraction that is worth reading, in bits above or below the line.
const READABLE_BITS: usize = 40;

/// `25%`, `14.29%`, `0.0000001%`, `99.9997%`. Bounds are `≈ 12.34%`, or `10% to 20%` where they show.
pub fn percent(chance: &Figure) -> String {
    let hundred = Number::from(100);
    let digits =
        |chance: &Number| if chance.is_one() { DIGITS } else { DIGITS.max(1 - magnitude(&(Number::ONE - chance))) };
    if chance.exact().is_none_or(|chance| !chance.is_one()) && *chance.low() > Number::ONE - power(-8) {
        return "> 99.999999%".to_owned();
    }
    with_bounds(chance, |end, round| significant(&(end * &hundred), digits(end), round) + "%")
}

/// `27.5`, `1.333`, `50,000,050`, `0.00000125`; bounds as for [`percent`].
pub fn amount(value: &Figure) -> String {
    with_bounds(value, |end, round| significant(end, DIGITS.max(magnitude(end) + 3), round))
}

/// With so many significant digits.
pub fn digits(value: &Figure, digits: usize) -> String {
    with_bounds(value, |end, round| significant(end, digits as isize, round))
}

/// `1 in 4`, `1 in 8.33`, `always`. Empty where the bounds allow no chance at all.
pub fn one_in(chance: &Figure) -> String {
    let Some(inverse) = Figure::ONE.divide(chance) else { return String::new() };
    let digits = |end: &Number| if *end < number::ratio(101, 100) { 5 } else { (magnitude(end) + 1).max(3) };
    match with_bounds(&inverse, |end, round| significant(end, digits(end), round)) {
        _ if chance.is_one() => "always".to_owned(),
        text if text.trim_start_matches("≈ ") == "1" => "nearly always".to_owned(),
        text => format!("1 in {}", text.trim_start_matches("≈ ")),
    }
}

/// `3/25`, if it is exact and short enough to read.
pub fn fraction(value: &Figure) -> Option<String> {
    value.exact().filter(|value| number::bits(value) <= READABLE_BITS).map(Number::to_string)
}

/// A rounded figure with its fraction, where that says more: `14.29% (1/7)`.
pub fn with_fraction(rounded: String, value: &Figure) -> String {
    let digits: String = rounded.chars().filter(|c| *c != ',').collect();
    match value.exact() {
        Some(exact) if [show(exact), show_chance(exact)].contains(&digits) => rounded,
        Some(exact) if number::bits(exact) <= 4 * READABLE_BITS => format!("{rounded} ({exact})"),
        _ => rounded,
    }
}

/// `3`, `1..3`. An end that is known only by bounds is given as the outer one, after `≈`.
pub fn range(least: &Figure, most: &Figure) -> String {
    let [low, high] = [least.low(), most.high()].map(|end| amount(&Figure::Exact(end.clone())));
    let mark = if least.is_exact() && most.is_exact() { "" } else { "within " };
    if low == high { format!("{mark}{low}") } else { format!("{mark}{low}..{high}") }
}

/// How many independent rolls it takes to have had the item with a chance of `target` or more.
/// With bounds it is enough for the worst of them.
pub fn rolls_for(chance: &Figure, target: &Number) -> Option<Number> {
    let chance = Some(chance.low()).filter(|chance| **chance > Number::ZERO)?;
    if chance >= target {
        return Some(Number::ONE);
    }
    let log = |value: &Number| -(-value.to_f64().value()).ln_1p();
    let estimate = log(target) / log(chance);
    if estimate >= 1e12 {
        return Some((Number::try_from(log(target)).ok()? / chance).ceil().into());
    }
    // Floats can be wrong only where the estimate is all but whole.
    let nearest = estimate.round();
    if (estimate - nearest).abs() > 1e-12 * nearest {
        return Some((estimate.ceil() as u64).into());
    }
    let reached = Figure::Exact(Number::ONE - chance).pow(nearest as u128).complement();
    Some((nearest as u64 + u64::from(reached.low() < target)).into())
}

fn with_bounds(value: &Figure, write: impl Fn(&Number, Rounding) -> String) -> String {
    let nearest = write(value.low(), number::round);
    if value.is_exact() {
        nearest
    } else if nearest == write(value.high(), number::round) {
        format!("≈ {nearest}")
    } else {
        format!("{} to {}", write(value.low(), Number::floor), write(value.high(), Number::ceil))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::number::ratio;

    fn figure(numerator: i64, denominator: u64) -> Figure {
        ratio(numerator, denominator).into()
    }

    #[test]
    fn rare_is_never_zero_and_likely_is_never_certain() {
        assert_eq!(percent(&figure(1, 4)), "25%");
        assert_eq!(percent(&figure(1, 7)), "14.29%");
        assert_eq!(percent(&figure(1, 1_000_000_000)), "0.0000001%");
        assert_eq!(percent(&figure(1, 10).pow(40)), "1e-38%");
        assert_eq!(percent(&figure(999_997, 1_000_000)), "99.9997%");
        assert_eq!(percent(&figure(1, 10).pow(40).complement()), "> 99.999999%");
        assert_eq!(percent(&Figure::ONE), "100%");
    }

    #[test]
    fn bounds_say_that_they_are_bounds() {
        assert_eq!(percent(&figure(1, 3).hull(&figure(2, 3))), "33.33% to 66.67%");
        assert_eq!(amount(&figure(1, 3).hull(&figure(333_334, 1_000_000))), "≈ 0.3333");
    }

    #[test]
    fn amounts_keep_their_whole_part() {
        assert_eq!(amount(&figure(100_000_101, 2)), "50,000,050.5");
        assert_eq!(one_in(&figure(3, 25)), "1 in 8.33");
        assert_eq!(one_in(&figure(1, 1_000_000)), "1 in 1,000,000");
    }

    #[test]
    fn rolls_needed_are_right_on_the_edge() {
        let needed = |chance, target| rolls_for(&chance, &target).unwrap().to_string();
        assert_eq!(needed(figure(9, 10), ratio(99, 100)), "2");
        assert_eq!(needed(figure(1, 2), ratio(1, 2)), "1");
        assert_eq!(needed(figure(1, 100), ratio(1, 2)), "69");
        assert_eq!(needed(figure(1, 100), ratio(99, 100)), "459");
    }
}
