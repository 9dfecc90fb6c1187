//! Checked arithmetic that rounds down.

use crate::format::data::Linear;

#[inline(always)]
pub(crate) fn scale(value: i64, scale: i32, offset: i32) -> Option<i64> {
    value.checked_mul(scale.into())?.checked_add(offset.into())
}

/// The wins of `DropByInputs`, for inputs `a` and `b`.
#[inline(always)]
pub(crate) fn product(first: Linear, a: i64, second: Linear, b: i64) -> Option<u64> {
    Some(scale(a, first.scale, first.offset)?.checked_mul(scale(b, second.scale, second.offset)?)?.max(0) as u64)
}

#[inline]
pub(crate) fn divide(a: i64, b: i64) -> Option<i64> {
    let (quotient, remainder) = (a.checked_div(b)?, a.checked_rem(b)?);
    Some(quotient - i64::from(remainder != 0 && (remainder < 0) != (b < 0)))
}

#[inline]
pub(crate) fn modulo(a: i64, b: i64) -> Option<i64> {
    let remainder = a.checked_rem(b)?;
    Some(if remainder != 0 && (remainder < 0) != (b < 0) { remainder + b } else { remainder })
}

pub(crate) fn multiply_divide(a: i64, b: i64, c: i64) -> Option<i64> {
    let (product, c) = (i128::from(a) * i128::from(b), i128::from(c));
    let quotient = product.checked_div(c)?;
    let rounded_up = quotient * c != product && (product < 0) != (c < 0);
    i64::try_from(quotient - i128::from(rounded_up)).ok()
}

#[inline]
pub(crate) fn compare_products(a: i64, b: i64, c: i64, d: i64) -> i64 {
    (i128::from(a) * i128::from(b)).cmp(&(i128::from(c) * i128::from(d))) as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_rounds_down_whatever_the_signs() {
        for (a, b, quotient, remainder) in
            [(7, 2, 3, 1), (-7, 2, -4, 1), (7, -2, -4, -1), (-7, -2, 3, -1), (-6, 2, -3, 0)]
        {
            assert_eq!((divide(a, b), modulo(a, b)), (Some(quotient), Some(remainder)));
            assert_eq!(multiply_divide(a << 40, 1 << 20, b << 60), Some(quotient));
        }
    }

    #[test]
    fn what_does_not_fit_has_no_value() {
        assert_eq!([divide(1, 0), divide(i64::MIN, -1), modulo(1, 0), multiply_divide(i64::MAX, 4, 2)], [None; 4]);
    }
}
