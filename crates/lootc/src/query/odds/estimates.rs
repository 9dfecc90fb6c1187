//! Estimates for the rows whose bounds are loose.

use rustc_hash::FxHashMap;

use super::page::{Figures, Page, Row};
use super::question::{Horizon, Question, Subject};
use crate::model::ItemId;
use crate::number::Number;
use crate::odds::{Figure, Kind, Roll};
use crate::query::Rules;
use crate::query::estimate::{Counter, EFFORT, Estimate, Roller, Sample, is_loose};

/// The fewest trials that make an estimate, and the most that are worth making.
const TRIALS: [u64; 2] = [32, 1_000_000];
/// However many cases share the effort, each has this much.
const LEAST_EFFORT: u64 = 20_000;

#[derive(Clone, Default, PartialEq)]
pub(super) struct Estimates {
    pub chance: Option<Estimate>,
    pub mean: Option<Estimate>,
    /// Empty, or one for each percentile.
    pub percentiles: Vec<Option<Estimate>>,
}

fn wants_estimate(row: &Row) -> bool {
    !matches!(row.subject, Subject::Path(..))
        && [&row.odds.chance, &row.odds.mean].into_iter().chain(&row.percentiles).any(is_loose)
}

pub(super) fn add(rules: &Rules, question: &Question, pages: &mut [Page]) {
    let cases = pages.iter_mut().flat_map(|Page { table, given, cover }| {
        let loose = cover.cases.iter_mut().filter(|(_, figures)| figures.rows.iter().any(wants_estimate));
        loose.map(|(case, figures)| (*table, &*given, &*case, figures))
    });
    let (cases, model): (Vec<_>, _) = (cases.collect(), rules.model());
    let all = cases.len();
    for (position, (table, given, case, figures)) in cases.into_iter().enumerate() {
        let Some(case) = question.space(model, table).given(given).example(case) else { continue };
        let report = |done: f64| rules.report("rolling for an estimate", Some((position as f64 + done) / all as f64));
        let trial =
            Trial { question, roll: Roll::new(model, table, &case), effort: (EFFORT / all as u64).max(LEAST_EFFORT) };
        figures.trials = trial.run(rules, figures, &report);
    }
}

struct Trial<'a> {
    question: &'a Question,
    roll: Roll<'a>,
    effort: u64,
}

/// What one row gathers, in the trial under way and in those before it.
#[derive(Clone, Default)]
struct Gauge {
    amount: f64,
    /// The rolls that had it, and the number of the latest.
    hits: u64,
    latest: u64,
    amounts: Vec<f64>,
    shares: Vec<f64>,
}

impl Trial<'_> {
    /// It tells how many trials it made.
    fn run(&self, rules: &Rules, figures: &mut Figures, report: &dyn Fn(f64)) -> Option<u64> {
        let (Roll { model, table, case, .. }, horizon) = (self.roll, self.question.horizon);
        let (own, all) =
            (self.question.selections().map(|it| it.reads()).collect::<Vec<_>>(), self.question.reads(model, table));
        // The runtime's state is not read back between rolls.
        let reads_state = own
            .iter()
            .any(|own| !own.states().is_disjoint(&all.sets_state) || !own.sets.is_disjoint(&all.changes_sets));
        (horizon == Horizon::One || !reads_state).then_some(())?;
        let mut rows: Vec<_> = figures.rows.iter_mut().filter(|row| wants_estimate(row)).collect();
        let mut sorts = Vec::new();
        for row in rows.iter().filter(|row| row.subject != Subject::All) {
            let sort = row.subject.of_kind(Kind { item: Some(ItemId(0)), value: Some(0), ..Kind::default() })?;
            sorts.extend((!sorts.contains(&sort)).then_some(sort));
        }
        let scopes: Vec<_> = sorts.iter().map(|sort| self.question.scope(model, sort)).collect();
        let together = self.question.together.iter().map(|selection| Counter { selection, split: Default::default() });
        let counters: Vec<_> =
            scopes.iter().map(|(selection, split)| Counter { selection, split: *split }).chain(together).collect();
        let mut roller = Roller::new(rules, table, case, &counters)?;

        let (mut gauges, mut places) = (vec![Gauge::default(); rows.len()], FxHashMap::default());
        let (mut trials, mut clock, mut length) = (0, 0, if let Horizon::Many(rolls) = horizon { rolls } else { 1 });
        (length <= 8 * EFFORT / TRIALS[0]).then_some(())?;
        while trials < TRIALS[0] || (horizon != Horizon::LongRun && trials < TRIALS[1] && roller.effort() < self.effort)
        {
            if trials < TRIALS[0] || trials % 1_024 == 0 {
                report((roller.effort() as f64 / self.effort as f64).min(1.0));
            }
            roller.restart();
            if horizon == Horizon::LongRun {
                // The first half of each player's rolls is not counted, as it is still marked by the start.
                let (start, mut rolls) = (roller.effort(), 0);
                while if trials == 0 { roller.effort() - start < self.effort / TRIALS[0] / 2 } else { rolls < length } {
                    roller.roll(&mut |_, _| {})?;
                    rolls += 1;
                }
                length = rolls;
            }
            let (mut touched, mut seen) = (Vec::new(), vec![false; self.question.together.len()]);
            for _ in 0..length {
                clock += 1;
                roller.roll(&mut |(counter, kind, _), amount| {
                    let Some(sort) = sorts.get(*counter) else { return seen[counter - sorts.len()] = true };
                    let place = places.entry((*counter, kind.item, kind.value)).or_insert_with(|| {
                        sort.of_kind(kind.clone())
                            .and_then(|subject| rows.iter().position(|row| row.subject == subject))
                    });
                    if let Some(place) = place.filter(|_| amount != 0.0) {
                        let gauge = &mut gauges[place];
                        touched.extend((gauge.hits == 0).then_some(place));
                        gauge.hits += u64::from(std::mem::replace(&mut gauge.latest, clock) != clock);
                        gauge.amount += amount;
                    }
                })?;
            }
            if let Some(place) = (!seen.is_empty() && !seen.contains(&false))
                .then(|| rows.iter().position(|row| row.subject == Subject::All))
                .flatten()
            {
                gauges[place].amounts.push(1.0);
            }
            for place in touched {
                let (gauge, scale) =
                    (&mut gauges[place], if horizon == Horizon::LongRun { length as f64 } else { 1.0 });
                gauge.amounts.push(std::mem::take(&mut gauge.amount) / scale);
                let hits = std::mem::take(&mut gauge.hits);
                gauge.shares.extend((horizon == Horizon::LongRun).then_some(hits as f64 / scale));
            }
            trials += 1;
        }
        rows.iter_mut().zip(gauges).for_each(|(row, gauge)| row.estimates = self.estimates(row, gauge, trials, length));
        Some(trials)
    }

    fn estimates(&self, row: &Row, gauge: Gauge, trials: u64, length: u64) -> Estimates {
        let float = |number: &Number| number.to_f64().value();
        let ends = [float(row.odds.least.low()), float(row.odds.most.high())];
        let (amounts, reach) = (Sample::new(gauge.amounts, trials), ends[1] - ends[0]);
        let (chance, mean) = match self.question.horizon {
            Horizon::LongRun => {
                (Sample::new(gauge.shares, trials).mean(1.0 / length as f64), amounts.mean(reach / length as f64))
            }
            Horizon::One | Horizon::Many(_) => (amounts.share_up_to(f64::INFINITY), amounts.mean(reach)),
        };
        let fitted = |estimate: Option<Estimate>, bounds: &Figure| {
            estimate.filter(|_| is_loose(bounds)).map(|it| it.within(bounds))
        };
        let percentiles = self.question.shares.iter().zip(&row.percentiles);
        Estimates {
            chance: fitted(chance, &row.odds.chance),
            mean: fitted(mean, &row.odds.mean),
            percentiles: percentiles
                .map(|(share, bounds)| fitted(amounts.percentile(share, 0.0, ends), bounds))
                .collect(),
        }
    }
}
