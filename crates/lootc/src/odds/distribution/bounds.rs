//! The language's operators on figures.

use dashu_int::UBig;

use crate::limits::NUMBER_BITS;
use crate::model::{Binary, Fault, Unary};
use crate::number::{Number, bits, truth};
use crate::odds::Figure;

/// Bounds that hold for every value in the rules.
pub(crate) fn any_value() -> Figure {
    let most = Number::from(UBig::ONE << NUMBER_BITS);
    Figure::between(-&most, most)
}

pub(super) fn unary(operator: Unary, value: &Figure) -> Figure {
    match operator {
        Unary::Negate => -value,
        Unary::Not => value.complement(),
        Unary::Floor | Unary::Ceil | Unary::Round => value.map(|end| operator.apply(end)),
    }
}

/// On bounds, an error means only that some of the values may fail.
pub(super) fn binary(operator: Binary, left: &Figure, right: &Figure) -> Result<Figure, Fault> {
    if let (Some(left), Some(right)) = (left.exact(), right.exact()) {
        return operator.apply(left, right).map(Figure::Exact);
    }
    let value = match operator {
        Binary::Add => left + right,
        Binary::Subtract => left - right,
        Binary::Multiply => left * right,
        Binary::Divide => left.divide(right).ok_or(Fault::DivisionByZero)?,
        Binary::Mod => remainder(left, right)?,
        Binary::Power => power(left, right)?,
        Binary::Min | Binary::And => left.min(right),
        Binary::Max | Binary::Or => left.max(right),
        Binary::Compare(comparison) => {
            left.satisfies(comparison, right).map_or_else(Figure::any_chance, |holds| truth(holds).into())
        }
    };
    if bits(value.low()).max(bits(value.high())) > NUMBER_BITS { Err(Fault::TooLarge) } else { Ok(value) }
}

fn remainder(left: &Figure, right: &Figure) -> Result<Figure, Fault> {
    let quotient = unary(Unary::Floor, &left.divide(right).ok_or(Fault::DivisionByZero)?);
    let widest = right.hull(&Figure::ZERO);
    Ok((left - &(right * &quotient)).within(widest.low(), widest.high()))
}

fn power(base: &Figure, exponent: &Figure) -> Result<Figure, Fault> {
    if *base.low() < Number::ZERO && !exponent.is_exact() {
        return Err(Fault::Unknown);
    }
    let mut hull: Option<Figure> = None;
    let zero = Some(Number::ZERO).filter(|zero| base.contains(zero));
    for base in [base.low(), base.high()].into_iter().chain(&zero) {
        for exponent in [exponent.low(), exponent.high()] {
            let corner = Figure::Exact(Binary::Power.apply(base, exponent)?);
            hull = Some(hull.map_or_else(|| corner.clone(), |hull| hull.hull(&corner)));
        }
    }
    hull.ok_or(Fault::Unknown)
}
