//! How one pick divides among its rows.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::model::{Model, Pick, PickKind};
use crate::number::Number;
use crate::odds::budget::{Budget, STEPS};
use crate::odds::distribution::any_value;
use crate::odds::evaluate::Evaluator;
use crate::odds::memory::Memory;
use crate::odds::{Case, Figure};

/// A row, or several equal ones, as one pick sees them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Offer {
    /// The chance that its condition holds.
    pub holds: Figure,
    /// None is `rest:`.
    pub odds: Option<Figure>,
}

impl Offer {
    pub(super) const NONE: Self = Self { holds: Figure::ZERO, odds: Some(Figure::ZERO) };
}

/// The chance that the first pick takes each row. What depends on a `let`, on the drop, or on a
/// variable that the case leaves open comes back as bounds.
pub fn row_shares(model: &Model, pick: &Pick, case: &Case) -> Vec<Figure> {
    let budget = Budget::new(STEPS / 10);
    let mut values = Evaluator::new(model, case, &budget);
    let mut mean =
        |expr| values.eval(expr, &Memory::default()).map_or_else(|_| any_value(), |known| known.distribution.mean());
    let offers = pick.rows.iter().map(|row| Offer {
        holds: row.condition.as_ref().map_or(Figure::ONE, &mut mean).as_chance(),
        odds: row.odds.as_ref().map(|odds| mean(odds).max(&Figure::ZERO)),
    });
    divide(pick.kind, &offers.collect::<Vec<_>>(), &budget).0
}

/// The chance of each row, and that of none.
pub(super) fn divide(kind: PickKind, offers: &[Offer], budget: &Budget) -> (Vec<Figure>, Figure) {
    if kind != PickKind::Shares {
        let weights: Vec<_> =
            offers.iter().map(|offer| (offer.holds.clone(), offer.odds.clone().unwrap_or(Figure::ZERO))).collect();
        return by_weight(&weights, budget);
    }
    let own = |offer: &Offer| offer.odds.as_ref().map_or(Figure::ZERO, |share| (&offer.holds * share).as_chance());
    let left = offers.iter().map(own).sum::<Figure>().complement().as_chance();
    let rests: Vec<_> =
        offers.iter().map(|offer| (offer.holds.clone(), i64::from(offer.odds.is_none()).into())).collect();
    let (parts, no_rest) = by_weight(&rests, budget);
    let shares = offers.iter().zip(parts).map(|(offer, part)| &own(offer) + &(&left * &part));
    (shares.collect(), &left * &no_rest)
}

/// Each row is the chance that it takes part, and its weight if it does.
pub(crate) fn by_weight(rows: &[(Figure, Figure)], budget: &Budget) -> (Vec<Figure>, Figure) {
    let present = |(holds, weight): &(Figure, Figure)| {
        if holds.is_one() || holds.is_zero() { holds * weight } else { weight.hull(&Figure::ZERO) }
    };
    let total: Figure = rows.iter().map(present).sum();
    let none = if total.is_positive() {
        Figure::ZERO
    } else {
        rows.iter().fold(Figure::ONE, |none, (holds, weight)| {
            let weighs = weight.map(|weight| crate::number::truth(!weight.is_zero()));
            budget.keep(&none * &(holds * &weighs).complement())
        })
    };
    let drawn = !total.is_exact() && rows.iter().all(|(holds, weight)| holds.is_exact() && weight.is_exact());
    let mut known = FxHashMap::default();
    let mut divided = FxHashMap::default();
    let shares = rows.iter().enumerate().map(|(position, row @ (holds, weight))| {
        if holds.is_zero() || weight.is_zero() {
            return Figure::ZERO;
        }
        if drawn && let Some(share) = known.entry(row).or_insert_with(|| against_drawn(rows, position, budget)) {
            return holds * share;
        }
        let share = divided.entry(row).or_insert_with(|| {
            // Its share is taken where it is there, so the least total has its weight too.
            let missing = if holds.is_one() { &Number::ZERO } else { weight.low() };
            holds * &weight.share_of(&Figure::between(total.low() + missing, total.high().clone()))
        });
        share.clone()
    });
    (shares.collect(), none)
}

/// A row's mean share when it takes part, over which of the others do.
fn against_drawn(rows: &[(Figure, Figure)], position: usize, budget: &Budget) -> Option<Figure> {
    budget.afford(rows.len() as u128)?;
    let others = rows.iter().enumerate().filter(|(other, (holds, _))| *other != position && !holds.is_zero());
    let (certain, drawn): (Vec<_>, Vec<_>) = others.map(|(_, row)| row).partition(|(holds, _)| holds.is_one());
    let own = rows[position].1.low();
    let least = certain.iter().fold(own.clone(), |sum: Number, (_, weight)| sum + weight.low());
    let mut totals = BTreeMap::from([(least, Figure::ONE)]);
    for (holds, weight) in drawn {
        budget.afford(totals.len() as u128 * 2)?;
        for (total, chance) in std::mem::take(&mut totals) {
            for (total, part) in [(&total + weight.low(), holds.clone()), (total, holds.complement())] {
                let sum = totals.entry(total).or_insert(Figure::ZERO);
                *sum = budget.keep(&*sum + &(&chance * &part));
            }
        }
    }
    Some(
        totals
            .into_iter()
            .fold(Figure::ZERO, |sum, (total, chance)| budget.keep(&sum + &(&chance * &(own / total).into()))),
    )
}
