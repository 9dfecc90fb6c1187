//! Needs whose odds are the same on every roll.

use rustc_hash::FxHashMap;

use super::need::Need;
use crate::model::ItemId;
use crate::number::Number;
use crate::odds::chain::{Absorbing, Row, Timing, merged};
use crate::odds::{Counts, Figure, Roll, Rolls, Split, Summary};
use crate::text::number::power;

/// The most moves of a chain that is made here.
const MOST_MOVES: u128 = 100_000;

/// The odds of every item of a term from one look at the table, where a look for each would be quadratic.
pub(super) struct Steady<'a> {
    roll: Roll<'a>,
    terms: &'a [Need],
    known: FxHashMap<usize, FxHashMap<ItemId, (Figure, Option<Counts>)>>,
}

impl<'a> Steady<'a> {
    pub(super) fn new(roll: Roll<'a>, terms: &'a [Need]) -> Self {
        Self { roll, terms, known: FxHashMap::default() }
    }

    /// For one item of an `each`, if its odds are exact.
    pub(super) fn chain(&mut self, need: &Need) -> Option<Absorbing> {
        let term = self.terms.iter().find(|term| term.term == need.term).filter(|term| term.each)?;
        let items = self.known.entry(need.term).or_insert_with(|| {
            let found = self.roll.split(&term.selection, Split::ITEMS).unwrap_or_default();
            let kinds: Vec<_> = found.keys().collect();
            let counts =
                if term.count > 1 { self.roll.counts_by(&term.selection, Split::ITEMS, &kinds) } else { Vec::new() };
            let mut counts = counts.into_iter();
            found
                .into_iter()
                .filter_map(|(kind, odds)| Some((kind.item?, (odds.chance, counts.next().flatten()))))
                .collect()
        });
        let (chance, counts) = items.get(need.items().first()?).filter(|(chance, _)| chance.is_exact())?;
        if need.count == 1 {
            return Some(Absorbing::new(vec![Row { moves: merged([(0, chance.complement())]), done: chance.clone() }]));
        }
        let counts =
            counts.as_ref().filter(|counts| counts.outcomes() as u128 * u128::from(need.count) <= MOST_MOVES)?;
        let (amounts, enough): (Vec<_>, _) = (counts.iter().collect(), i128::from(need.count));
        let rows = (0..enough).map(|had| {
            let short = amounts.iter().filter(|(amount, _)| had + amount < enough);
            let moves = short.map(|(amount, chance)| ((had + amount) as usize, chance.clone().into())).collect();
            Row { moves, done: counts.chance_between(enough - had, i128::MAX).into() }
        });
        Some(Absorbing::new(rows.collect()))
    }
}

/// Where chains were cut short, what one roll's chance, mean and ends say of a table that remembers nothing.
pub(super) fn tighten(roll: Roll, needs: &[Need], mut timing: Timing, shares: &[Number]) -> Timing {
    let mut counts = Vec::new();
    for need in needs {
        let split = if need.each { Split::ITEMS } else { Split::default() };
        let is_steady = !need.selection.reads_from(roll.model, roll.table).changes_state();
        let Some(found) = is_steady.then(|| roll.split(&need.selection, split).ok()).flatten() else { return timing };
        let expected = if need.each { need.items().len() } else { 1 };
        if found.len() < expected || !found.values().all(|odds| odds.mean.is_positive()) {
            return timing;
        }
        counts.extend(found.into_values().map(|odds| (Number::from(need.count), odds)));
    }
    let between = |least: Option<Number>, most: Option<Number>| match (least.unwrap_or_default(), most) {
        (least, Some(most)) => Rolls::Finite(Figure::between(least, most)),
        (least, None) => Rolls::AtLeast(least),
    };
    // By Wald's identity, the mean wait times the mean of a roll is the mean total, which overshoots by less than a roll.
    let least = counts.iter().map(|(count, odds)| count / odds.mean.high()).max();
    let most = counts.iter().map(|(count, odds)| (count + odds.most.high() - Number::ONE) / odds.mean.low());
    timing.mean = timing.mean.and(&between(least, most.reduce(|sum, most| sum + most)));
    timing.ever = Figure::ONE;
    for (count, Summary { least, .. }) in &counts {
        let rolls = Figure::from(count.clone()).divide(least).map(|rolls| rolls.map(|rolls| rolls.ceil().into()));
        let own = if least.is_zero() { Rolls::Endless } else { between(rolls.map(|rolls| rolls.low().clone()), None) };
        timing.worst = timing.worst.and(&own);
    }
    let slowest =
        counts.iter().map(|(count, odds)| Some(Figure::from(count.clone()).divide(&odds.least)?.high().ceil().into()));
    timing.worst = timing
        .worst
        .and(&between(None, slowest.collect::<Option<Vec<Number>>>().and_then(|each| each.into_iter().max())));
    for (share, rolls) in shares.iter().zip(&mut timing.rolls_for) {
        let late = (Number::ONE - share) / Number::from(counts.len());
        let least = counts.iter().filter_map(|(count, odds)| hoeffding(count, odds, share, false)).max();
        let most: Option<Vec<_>> = counts.iter().map(|(count, odds)| hoeffding(count, odds, &late, true)).collect();
        let own = if share.is_one() {
            timing.worst.clone()
        } else {
            between(least, most.and_then(|most| most.into_iter().max()))
        };
        *rolls = rolls.clone().and(&own);
    }
    timing
}

/// By Hoeffding's inequality: rolls after which a total is short of `count` with a chance of at most `risk`; or,
/// unless `late`, before which it reaches `count` with a chance below `risk`.
fn hoeffding(count: &Number, odds: &Summary, risk: &Number, late: bool) -> Option<Number> {
    let float = |number: &Number| number.to_f64().value();
    let reach = float(&(odds.most.high() - odds.least.low())) * (-float(risk).ln() / 2.0 + 1e-9).sqrt();
    let (mean, reach) = if late { (float(odds.mean.low()), reach) } else { (float(odds.mean.high()), -reach) };
    // The root of `mean * n - reach * √n = count`, in a form that cancels no digits.
    let spread = (reach * reach + 4.0 * mean * float(count)).sqrt();
    let root = if late { (spread + reach) / (2.0 * mean) } else { 2.0 * float(count) / (spread - reach) };
    let (rolls, margin) = (Number::try_from(root * root).ok()?, power(-9));
    Some(if late { (rolls * (Number::ONE + margin)).ceil() } else { (rolls * (Number::ONE - margin)).floor() }.into())
}
