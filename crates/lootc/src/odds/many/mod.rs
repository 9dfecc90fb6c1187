//! The total of several rolls, each starting from the state that the last one left.

mod sums;
mod totals;

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;

pub use totals::Totals;

use super::chain::{Absorbing, Interval, Meter, Race, Runner, WORK, Weight};
use super::step::{Halt, Haul, Hauls, Machine};
use super::{Figure, Kind, Roll, Selection, Split, Summary};
use crate::number::Number;

/// Moves that one pass over the rolls may take.
const MOST_MOVES: u64 = 100_000_000;

/// The odds of one kind of drop over all the rolls.
#[derive(Clone, Debug, PartialEq)]
pub struct Many {
    pub odds: Summary,
    /// None if it was not asked for, or is too long.
    pub totals: Option<Totals>,
}

impl Roll<'_> {
    /// The selected drops by kind, without the kinds that cannot drop. State that the case does not give starts at
    /// its initial value.
    pub fn many(
        &self,
        rolls: u64,
        selection: &Selection,
        split: Split,
        with_totals: bool,
    ) -> Result<BTreeMap<Kind, Many>, Halt> {
        let (hauls, mut known) = (Hauls::new(*self, selection, split, with_totals)?, FxHashMap::default());
        let work = WORK / hauls.sorts();
        let each = hauls.kinds().into_iter().map(|kind| {
            let machine = hauls.of(kind);
            let many = known.entry(Rc::as_ptr(&machine)).or_insert_with(|| {
                let odds = summarise(&machine, rolls, work);
                Many { totals: with_totals.then(|| sums::totals(&machine, rolls, &odds, work)).flatten(), odds }
            });
            (kind.clone(), many.clone())
        });
        Ok(each.filter(|(_, many)| !many.odds.chance.is_zero()).collect())
    }
}

impl Summary {
    /// Of so many rolls that each have these odds, or odds within these bounds whatever came before.
    pub fn repeated(&self, rolls: u64) -> Self {
        let times = |figure: &Figure| figure * &Number::from(rolls).into();
        let chance = self.chance.complement().pow(rolls.into()).complement();
        Self { chance, mean: times(&self.mean), least: times(&self.least), most: times(&self.most) }
    }
}

fn summarise(machine: &Machine<Haul>, rolls: u64, work: u64) -> Summary {
    let each = |figure| (0..machine.moves.len()).map(|state| machine.mean_of(state, figure)).collect::<Vec<_>>();
    let hull = |figures: &[Figure]| figures.iter().fold(figures[0].clone(), |hull, figure| hull.hull(figure));
    let ends =
        |end: fn(&Summary) -> &Figure| Vec::from_iter(machine.outcomes.iter().map(|haul| end(&haul.odds).clone()));
    let (means, least, most) = (each(|odds| &odds.mean), ends(|odds| &odds.least), ends(|odds| &odds.most));
    let chance = hull(&each(|odds| &odds.chance));
    if machine.moves.len() == 1 {
        let [least, most] = [
            least.into_iter().reduce(|own, other| own.min(&other)),
            most.into_iter().reduce(|own, other| own.max(&other)),
        ];
        return Summary {
            chance,
            mean: hull(&means),
            least: least.unwrap_or(Figure::ZERO),
            most: most.unwrap_or(Figure::ZERO),
        }
        .repeated(rolls);
    }
    let rough = Summary { chance, mean: hull(&means), least: hull(&least), most: hull(&most) }.repeated(rolls);
    let first = Race(vec![vec![Runner { chain: Absorbing::new(machine.until_first()), copies: 1 }]]);
    let chance = first.by(rolls, work).within(rough.chance.low(), rough.chance.high());
    if rolls.saturating_mul(machine.moves.iter().map(|moves| moves.len() as u64).sum()) > MOST_MOVES {
        return Summary { chance, ..rough };
    }
    // Weights are never negative, as a weighted total may be.
    let shift = Figure::from(hull(&means).low().clone().min(Number::ZERO));
    let raised: Vec<_> = means.iter().map(|mean| mean - &shift).collect();
    let mean =
        sum::<Number>(machine, &raised, rolls, work).or_else(|| sum::<Interval>(machine, &raised, rolls, u64::MAX));
    let mean = mean.map_or(rough.mean, |mean| &mean + &(&shift * &Number::from(rolls).into()));
    let least =
        greatest(machine, &Vec::from_iter(least.iter().map(|least| -least)), rolls).map_or(rough.least, |it| -&it);
    Summary { chance, mean, least, most: greatest(machine, &most, rolls).unwrap_or(rough.most) }
}

/// The mean sum of a value for each state, over the states that the rolls start from.
fn sum<T: Weight>(machine: &Machine<Haul>, values: &[Figure], rolls: u64, work: u64) -> Option<Figure> {
    let (matrix, meter) = (T::matrix(&machine.matrix())?, Meter::new(work));
    let values: Vec<_> = values.iter().map(T::of).collect::<Option<_>>()?;
    let (mut now, mut total) = (vec![T::NONE; values.len()], T::NONE);
    now[0] = T::WHOLE;
    for _ in 0..rolls {
        let mut next = vec![T::NONE; values.len()];
        for (state, mass) in now.iter().enumerate().filter(|(_, mass)| !mass.is_none()) {
            total.gain(mass, &values[state], &meter)?;
            matrix[state].iter().try_for_each(|(to, chance)| next[*to].gain(mass, chance, &meter))?;
        }
        now = next;
    }
    total.to_figure()
}

/// The greatest sum of a value for each outcome, over all the ways that the rolls can go.
fn greatest(machine: &Machine<Haul>, values: &[Figure], rolls: u64) -> Option<Figure> {
    let unit = Number::from(sums::common_denominator(values.iter().flat_map(|value| [value.low(), value.high()])));
    let best = |end: fn(&Figure) -> &Number| {
        let values: Vec<_> =
            values.iter().map(|value| crate::number::whole(&(end(value) * &unit))).collect::<Option<_>>()?;
        let mut ahead = vec![0; machine.moves.len()];
        for _ in 0..rolls {
            let each = machine
                .moves
                .iter()
                .map(|moves| moves.iter().map(|step| ahead[step.to] + i128::from(values[step.outcome])).max());
            ahead = each.map(Option::unwrap_or_default).collect();
        }
        Some(Number::from(ahead[0]) / &unit)
    };
    let high = best(Figure::high)?;
    Some(Figure::between(if values.iter().all(Figure::is_exact) { high.clone() } else { best(Figure::low)? }, high))
}
