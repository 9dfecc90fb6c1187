//! The wait for the last of several absorbing chains.

use super::absorbing::Solved;
use super::sweep::sweep;
use super::{Absorbing, Interval, Meter, Rolls, Walk, Weight};
use crate::number::Number;
use crate::odds::Figure;

/// Independent chains are made one, for an exact mean, while that has no more moves than this.
const JOINED_MOVES: usize = 30_000;

pub(crate) struct Runner {
    pub chain: Absorbing,
    /// How many chains of its group are just like it.
    pub copies: u64,
}

/// Groups are independent of one another. Of the runners within a group nothing is assumed.
pub(crate) struct Race(pub Vec<Vec<Runner>>);

/// The figures of a wait.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Timing {
    pub mean: Rolls,
    pub worst: Rolls,
    pub ever: Figure,
    /// For each share that was asked for.
    pub rolls_for: Vec<Rolls>,
    /// The chance of being done by each roll that has at most three significant digits, as far as was needed.
    pub curve: Vec<(u64, Figure)>,
}

impl Timing {
    /// Where nothing is known.
    pub(crate) fn unknown(shares: usize) -> Self {
        let any = Rolls::between(1, None);
        Self {
            rolls_for: vec![any.clone(); shares],
            mean: any.clone(),
            worst: any,
            ever: Figure::any_chance(),
            curve: Vec::new(),
        }
    }
}

type Entry<'a> = (&'a Runner, Solved);

impl Race {
    /// `work` bounds each part of the job. Without `needs_mean`, the mean may be left loose.
    pub(crate) fn time(&self, shares: &[Number], needs_mean: bool, work: u64) -> Timing {
        let runners = self.0.iter().flatten();
        let each = work / runners.clone().count().max(1) as u64;
        let entries: Vec<Vec<Entry>> = self
            .0
            .iter()
            .map(|group| group.iter().map(|runner| (runner, runner.chain.solve(each))).collect())
            .collect();
        let ever = entries.iter().fold(Figure::ONE, |ever, group| {
            &ever * &all_of(group.iter().map(|(runner, solved)| (solved.ever.clone(), runner.copies)))
        });
        let latest = |of: &dyn Fn(&Entry) -> Rolls| {
            entries.iter().flatten().fold(Rolls::between(0, Some(0)), |latest, entry| latest.max(&of(entry)))
        };
        let worst = latest(&|(runner, _)| runner.chain.worst());
        let mut mean = match (latest(&|(_, solved)| solved.mean.clone()), self.independent()) {
            (mean, Some(chains)) if chains.len() == 1 => mean,
            (Rolls::Endless, _) => Rolls::Endless,
            (mean, chains) => match chains.filter(|_| needs_mean).and_then(|chains| joined(&chains)) {
                Some(chain) => chain.solve(work).mean,
                None => Rolls::AtLeast(mean.least().cloned().unwrap_or_default()),
            },
        };
        // A share that is all who ever finish is reached on the last roll that any of them can.
        let at_once = |share: &Number| match ever.exact() {
            _ if share.is_one() => Some(worst.clone()),
            _ if ever.high() < share => Some(Rolls::Endless),
            Some(ever) if ever == share && self.independent().is_some() => {
                Some(latest(&|(runner, _)| runner.chain.last_finish()))
            }
            _ => None,
        };
        let sought: Vec<_> = shares.iter().filter(|share| at_once(share).is_none()).collect();
        let mut marks: Vec<_> = sought.iter().map(|share| share.to_interval()).collect();
        // The curve goes on until nearly all who ever finish have.
        let nearly_all = Interval::from(&ever) * Interval { low: 0.99, high: 0.99 };
        marks.extend((marks.len() < shares.len() && !ever.is_zero()).then_some(nearly_all));
        let swept = sweep(&entries, &marks, needs_mean && matches!(mean, Rolls::AtLeast(_)), 4 * work);
        if !mean.finite().is_some_and(Figure::is_exact) {
            mean = mean.and(&swept.mean.into());
        }
        let mut exact = ExactCurve { race: self, known: Vec::new() };
        let mut reached = swept.reached.into_iter();
        let rolls_for = shares.iter().map(|share| {
            at_once(share).unwrap_or_else(|| {
                let (least, most) = reached.next().unwrap_or((1, None));
                let most = most.into_iter().chain(worst.whole()).min();
                let found = (most != Some(least)).then(|| exact.first_at(share, least, most, work)).flatten();
                found.map_or(Rolls::between(least, most), |roll| Rolls::between(roll, Some(roll)))
            })
        });
        let rolls_for = rolls_for.collect();
        exact.extend_to(swept.curve.last().map_or(0, |(roll, _)| *roll).min(1_000), work / 100);
        let curve = swept.curve.into_iter().map(|(roll, bounds)| match exact.known.get(roll as usize - 1) {
            Some(known) => (roll, known.clone().into()),
            None if worst.whole().is_some_and(|worst| worst <= roll) => (roll, Figure::ONE),
            None => (roll, bounds.chance()),
        });
        let mut curve: Vec<_> = curve.collect();
        // A guarantee that is not far off ends the curve.
        let last = curve.last().map_or(0, |(roll, _)| *roll);
        curve.extend(
            worst.whole().filter(|worst| last < *worst && *worst <= last + last / 4).map(|worst| (worst, Figure::ONE)),
        );
        Timing { mean: mean.and(&up_to(&worst)), worst, ever, rolls_for, curve }
    }

    /// The chance that all are done within so many rolls.
    pub(crate) fn by(&self, rolls: u64, work: u64) -> Figure {
        let (exact_work, work) = (Meter::new(work), Meter::new(4 * work));
        let own = |Runner { chain, copies }: &Runner| {
            let exact = || chain.exact_curve(&exact_work).nth(usize::try_from(rolls - 1).ok()?);
            let chance = match chain.worst().whole() {
                Some(worst) if worst <= rolls => Figure::ONE,
                _ => (rolls < exact_work.left()).then(exact).flatten().map(Figure::from).unwrap_or_else(|| {
                    let mut walk = Walk::new(chain);
                    walk.advance(rolls, &work);
                    walk.chances()[0].chance()
                }),
            };
            (chance, *copies)
        };
        self.0.iter().fold(Figure::ONE, |all, group| &all * &all_of(group.iter().map(own)))
    }

    /// Whether every chain was explored to its end.
    pub(crate) fn is_whole(&self) -> bool {
        self.0.iter().flatten().all(|runner| runner.chain.is_whole())
    }

    /// The chains, if all are independent.
    fn independent(&self) -> Option<Vec<&Absorbing>> {
        self.0.iter().map(|group| (group.len() == 1 && group[0].copies == 1).then(|| &group[0].chain)).collect()
    }
}

fn up_to(worst: &Rolls) -> Rolls {
    worst.whole().map_or(Rolls::AtLeast(Number::ZERO), |worst| Rolls::between(0, Some(worst)))
}

/// The chance that all of some events happen, whatever ties them. Each comes with how many are like it.
fn all_of(events: impl Iterator<Item = (Figure, u64)>) -> Figure {
    let (least, most) = events.fold((Number::ONE, Number::ONE), |(least, most), (chance, copies)| {
        (least - (Number::ONE - chance.low()) * Number::from(copies), most.min(chance.high().clone()))
    });
    Figure::between(least.max(Number::ZERO), most)
}

fn joined(chains: &[&Absorbing]) -> Option<Absorbing> {
    let moves = |chain: &Absorbing| chain.moves.iter().map(|row| row.len() + 1).sum::<usize>() + 1;
    let size = chains.iter().try_fold(1usize, |size, chain| size.checked_mul(moves(chain)))?;
    let (first, rest) = chains.split_first().filter(|_| size <= JOINED_MOVES)?;
    chains.iter().all(|chain| chain.is_whole()).then(|| rest.iter().fold((*first).clone(), |all, own| all.with(own)))
}

/// The start of the curve in fractions, which settles a share that a roll reaches exactly.
struct ExactCurve<'a> {
    race: &'a Race,
    known: Vec<Number>,
}

impl ExactCurve<'_> {
    fn extend_to(&mut self, rolls: u64, work: u64) {
        let Some(chains) = self.race.independent().filter(|_| (self.known.len() as u64) < rolls) else { return };
        let meter = Meter::new(work);
        let mut curves: Vec<_> = chains.iter().map(|chain| chain.exact_curve(&meter)).collect();
        let next = |_| curves.iter_mut().try_fold(Number::ONE, |all, curve| all.times(&curve.next()?, &meter));
        let found: Vec<_> = (0..rolls).map_while(next).collect();
        if found.len() > self.known.len() {
            self.known = found;
        }
    }

    fn first_at(&mut self, share: &Number, least: u64, most: Option<u64>, work: u64) -> Option<u64> {
        // Each roll costs work, so a far one is not worth starting on.
        (least < work / 100).then(|| self.extend_to(most.unwrap_or(least), work / 4))?;
        Some(self.known.iter().position(|done| done >= share)? as u64 + 1)
    }
}
