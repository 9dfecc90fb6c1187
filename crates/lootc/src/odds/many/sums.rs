//! Adds up the distributions of many rolls: in whole numbers while those are short, and then in floating point.

use dashu_base::{BitTest, Gcd};
use dashu_int::UBig;

use super::Totals;
use crate::number::Number;
use crate::odds::budget::{Budget, STEPS};
use crate::odds::chain::{Interval, Meter};
use crate::odds::step::{Haul, Machine};
use crate::odds::{Counts, Figure, Summary};

/// A total with less than this chance is dropped, and the bounds widen by as much.
const NEGLIGIBLE: f64 = 1e-24;
/// The widest range of totals that is followed from one state.
const WIDEST: usize = 1 << 22;
/// Products in floating point, and words of whole numbers, for each unit of work.
const PRODUCTS: u64 = 40;
const WORDS: u64 = 40;

/// From each state: where a roll leads, what it adds, and its chance.
type Steps<T> = Vec<Vec<(usize, usize, T)>>;

pub(super) fn common_denominator<'a>(numbers: impl Iterator<Item = &'a Number>) -> UBig {
    numbers.map(Number::denominator).fold(UBig::ONE, |common, own| &common / (&common).gcd(own) * own)
}

pub(super) fn totals(machine: &Machine<Haul>, rolls: u64, odds: &Summary, work: u64) -> Option<Totals> {
    let counts: Vec<_> = machine.outcomes.iter().map(|haul| haul.counts.as_deref()).collect::<Option<_>>()?;
    if let ([_], [only]) = (&machine.moves[..], &counts[..])
        && let Some(exact) = only.times(rolls.into(), &Budget::new(STEPS / 4))
    {
        return Some(exact.into());
    }
    // Totals are followed as so many strides above the least.
    let values = counts.iter().flat_map(|counts| counts.ways().0).map(|(value, _)| *value);
    let least = values.clone().min()?;
    let stride = values.map(|value| value.abs_diff(least)).filter(|gap| *gap > 0).reduce(Gcd::gcd).unwrap_or(1);
    let amounts: Vec<Vec<_>> = counts.iter().map(|counts| counts.iter().collect()).collect();
    let steps = machine.moves.iter().map(|moves| {
        let each = moves.iter().flat_map(|step| amounts[step.outcome].iter().map(move |amount| (step, amount)));
        let each = each.map(|(step, (value, chance))| {
            let gain = usize::try_from(value.abs_diff(least) / stride).ok().filter(|gain| *gain < WIDEST)?;
            Some((step.to, gain, &step.chance * &chance.clone().into()))
        });
        each.collect::<Option<Vec<_>>>()
    });
    let steps: Steps<Figure> = steps.collect::<Option<_>>()?;
    let base = least.checked_mul(rolls.into())?;
    let value = |strides: usize| base + strides as i128 * stride as i128;
    if let Some((ways, total)) = exactly(&steps, rolls, work) {
        let ways =
            ways.cells().filter(|(_, ways)| !ways.is_zero()).map(|(strides, ways)| (value(strides), ways.clone()));
        return Some(Counts::of_ways(ways.collect(), total).into());
    }
    let (band, lost) = roughly(&steps, rolls, &Meter::new(work * PRODUCTS))?;
    let values =
        band.cells().filter(|(_, chance)| chance.high >= NEGLIGIBLE).map(|(strides, chance)| (value(strides), *chance));
    let thin: Interval = band.cells.iter().copied().filter(|chance| chance.high < NEGLIGIBLE).sum();
    let ends = (odds.least.low().floor().try_into().ok()?, odds.most.high().ceil().try_into().ok()?);
    Some(Totals::bounded(values.collect(), lost + thin, ends))
}

/// A weight for each total from `first` up.
#[derive(Clone, Default)]
struct Band<T> {
    first: usize,
    cells: Vec<T>,
}

impl<T: Clone + Default> Band<T> {
    fn cells(&self) -> impl Iterator<Item = (usize, &T)> {
        (self.first..).zip(&self.cells)
    }

    /// The cells for so many totals from `first` up.
    fn room(&mut self, first: usize, len: usize) -> Option<&mut [T]> {
        if self.cells.is_empty() {
            self.first = first;
        }
        let (start, end) = (first.min(self.first), first.checked_add(len)?.max(self.first + self.cells.len()));
        (end - start <= WIDEST).then_some(())?;
        self.cells.splice(..0, std::iter::repeat_n(T::default(), self.first - start));
        self.cells.resize(end - start, T::default());
        self.first = start;
        Some(&mut self.cells[first - start..][..len])
    }

    fn add<W>(&mut self, other: &Self, gain: usize, weight: &W, add: impl Fn(&mut T, &T, &W)) -> Option<()> {
        let room = self.room(other.first.checked_add(gain)?, other.cells.len())?;
        room.iter_mut().zip(&other.cells).for_each(|(sum, cell)| add(sum, cell, weight));
        Some(())
    }
}

/// One roll, from the totals in each state.
fn advance<T: Clone + Default>(
    now: &[Band<T>],
    steps: &Steps<T>,
    meter: &Meter,
    cost: u64,
    add: impl Fn(&mut T, &T, &T) + Copy,
) -> Option<Vec<Band<T>>> {
    let mut next = vec![Band::default(); now.len()];
    meter.spend(now.len() as u64)?;
    for (band, steps) in now.iter().zip(steps).filter(|(band, _)| !band.cells.is_empty()) {
        meter.spend(((band.cells.len() + 8) * steps.len()) as u64 * cost)?;
        steps.iter().try_for_each(|(to, gain, weight)| next[*to].add(band, *gain, weight, add))?;
    }
    Some(next)
}

fn start<T: Clone + Default>(states: usize, all: T) -> Vec<Band<T>> {
    let mut bands = vec![Band::default(); states];
    bands[0].cells.push(all);
    bands
}

/// Over one denominator, so that no fraction is ever reduced.
fn exactly(steps: &Steps<Figure>, rolls: u64, work: u64) -> Option<(Band<UBig>, UBig)> {
    let chances: Vec<_> = steps.iter().flatten().map(|(.., chance)| chance.exact()).collect::<Option<_>>()?;
    let unit = common_denominator(chances.iter().copied());
    let cost = |rolls: u64| rolls.saturating_mul(unit.bit_len() as u64 - 1) / 64 + 16;
    let widest = steps.iter().flatten().map(|(_, gain, _)| *gain as u64).max()?;
    let cells = [rolls, chances.len() as u64, (rolls.saturating_mul(widest) / 8).max(1), cost(rolls / 2)];
    (cells.into_iter().try_fold(1, u64::checked_mul)? <= work * WORDS).then_some(())?;
    let whole = |chance: &Figure| UBig::try_from((chance.low() * &unit).floor()).unwrap_or_default();
    let steps = steps
        .iter()
        .map(|steps| steps.iter().map(|(to, gain, chance)| (*to, *gain, whole(chance))).collect())
        .collect();
    let (steps, meter): (Steps<UBig>, _) = (steps, Meter::new(work * WORDS));
    let mut now = start(steps.len(), UBig::ONE);
    for roll in 0..rolls {
        now = advance(&now, &steps, &meter, cost(roll), |sum, ways, weight| *sum += ways * weight)?;
    }
    let mut all = Band::default();
    now.iter()
        .filter(|band| !band.cells.is_empty())
        .try_for_each(|band| all.add(band, 0, &(), |sum, ways, ()| *sum += ways))?;
    Some((all, unit.pow(rolls.try_into().ok()?)))
}

fn add_product(sum: &mut Interval, left: &Interval, right: &Interval) {
    sum.add_product(*left, *right);
}

/// The totals, and the chance that was dropped on the way.
fn roughly(steps: &Steps<Figure>, rolls: u64, meter: &Meter) -> Option<(Band<Interval>, Interval)> {
    let steps: Steps<Interval> = steps
        .iter()
        .map(|steps| steps.iter().map(|(to, gain, chance)| (*to, *gain, chance.into())).collect())
        .collect();
    let (mut now, mut lost) = (start(steps.len(), Interval::ONE), Interval::ZERO);
    // With one state, the total of twice the rolls is that of two independent halves.
    let doublings = if steps.len() == 1 { rolls.ilog2() } else { 0 };
    for bit in (0..=doublings).rev() {
        if bit < doublings {
            let (half, mut whole) = (&now[0], Band::default());
            meter.spend((half.cells.len() as u64).pow(2))?;
            half.cells().try_for_each(|(gain, chance)| whole.add(half, gain, chance, add_product))?;
            lost = lost + lost + trim(&mut whole);
            now = vec![whole];
        }
        for _ in 0..if steps.len() == 1 { rolls >> bit & 1 } else { rolls } {
            now = advance(&now, &steps, meter, 1, add_product)?;
            lost += now.iter_mut().map(trim).sum();
        }
    }
    let mut all = Band::default();
    now.iter()
        .filter(|band| !band.cells.is_empty())
        .try_for_each(|band| all.add(band, 0, &(), |sum, own, ()| *sum += *own))?;
    Some((all, lost))
}

/// Drops the negligible ends, and tells their chance.
fn trim(band: &mut Band<Interval>) -> Interval {
    let end = band.cells.iter().rposition(|chance| chance.high >= NEGLIGIBLE).map_or(0, |last| last + 1);
    let above: Interval = band.cells.drain(end..).sum();
    let start = band.cells.iter().position(|chance| chance.high >= NEGLIGIBLE).unwrap_or(0);
    let below: Interval = band.cells.drain(..start).sum();
    band.first += start;
    band.cells.iter_mut().for_each(|chance| *chance = chance.settled());
    (above + below).or_less()
}
