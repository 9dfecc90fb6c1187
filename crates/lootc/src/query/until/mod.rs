//! How many rolls a goal takes.

mod asserted;
mod data;
mod prose;
mod trial;

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

pub(crate) use self::asserted::AssertedGoal;
pub(crate) use self::prose::Telling;
use self::trial::Estimates;
use super::estimate::{is_loose, is_loose_wait};
use super::selection::mistake;
use super::{Figure, Rules, names, shares, values};
use crate::error::Error;
use crate::failure::{Failure, Fallible};
use crate::model::{Env, Goal, Model, Reads, TableId};
use crate::number::{Number, ratio};
use crate::odds::{self, Case, Halt, Pursuit, Selection, TermWait, Timing};

/// The shares of players that rolls are given for, in percent, unless others are asked for.
const SHARES: [i64; 3] = [50, 90, 99];

/// The question of `lootc until`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct UntilQuestion {
    pub table: String,
    /// Such as `steel x 30, key` or `each #set`.
    pub goal: String,
    /// Inputs, and the state to start from, each as `name=value`. One that is not given takes its default.
    pub values: Vec<String>,
    /// The shares of players to give the rolls for, in percent. With none, 50, 90 and 99.
    pub shares: Vec<String>,
    /// Count what containers hold, in their place.
    pub open: bool,
    /// Give no estimates, however loose the bounds.
    pub exact: bool,
    /// Estimate from this many players, even what is known exactly.
    pub players: Option<u64>,
}

impl UntilQuestion {
    pub fn new(table: impl Into<String>, goal: impl Into<String>) -> Self {
        Self { table: table.into(), goal: goal.into(), ..Self::default() }
    }

    /// Gives an input or a state variable a value.
    #[must_use]
    pub fn with(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.values.push(format!("{name}={value}"));
        self
    }
}

/// The answer to an [`UntilQuestion`].
pub struct Until {
    rules: Rules,
    table: TableId,
    case: Case,
    opened: bool,
    shares: Vec<Number>,
    timing: Timing,
    /// Each as typed.
    terms: Vec<(String, TermWait)>,
    estimates: Option<Estimates>,
}

impl Rules {
    pub fn until(&self, asked: &UntilQuestion) -> Result<Until, Error> {
        self.answer(|rules| rules.pursue(asked))
    }

    fn pursue(mut self, asked: &UntilQuestion) -> Fallible<Until> {
        let (table, goal) = (names::table(self.model(), &asked.table)?, self.goal(&asked.goal)?);
        let (shares, given) = (shares::parse(&asked.shares, &SHARES)?, values::given(self.model(), &asked.values)?);
        self.follow(table, &goal, given, shares, asked)
    }

    /// Of `asked`, it reads only the options.
    fn follow(
        self,
        table: TableId,
        goal: &Goal,
        given: Env,
        shares: Vec<Number>,
        asked: &UntilQuestion,
    ) -> Fallible<Until> {
        let model = self.model();
        let reads = reads_of(model, table, goal, asked.open);
        let case = Case::from(&values::complete(model, given, &model[table].about.name, &reads)?);
        self.report("following the states of the goal", None);
        let pursuit = Pursuit::new(model, table, &case, goal, asked.open).map_err(|halt| match halt {
            Halt::Mistake(found) => mistake(&self.analysis, found, &case),
            Halt::Open(_) | Halt::TooLarge => Failure::failed("the goal cannot be followed"),
        })?;
        self.report("adding up the waits", None);
        // The curve goes to where nearly all are done, whatever shares are asked for.
        let timed = [&shares[..], &[ratio(99, 100)]].concat();
        let timing = pursuit.time(&timed, true);
        let typed = goal.terms.iter().map(|term| self.analysis.files.text(term.span).to_owned());
        let terms = typed.zip(pursuit.terms(&[], &timing)).collect();
        let is_loose =
            is_loose(&timing.ever) || timing.rolls_for[..shares.len()].iter().chain([&timing.mean]).any(is_loose_wait);
        let is_wanted = asked.players.is_some() || (is_loose && !asked.exact);
        let estimates = is_wanted.then(|| trial::run(&self, table, &case, &pursuit.counts(), asked.players));
        let estimates =
            estimates.flatten().map(|waits| Estimates::new(&waits, &timing, &shares, asked.players.is_some()));
        Ok(Until { table, case, opened: asked.open, shares, timing, terms, estimates, rules: self })
    }
}

/// The inputs and state that the wait for a goal depends on.
fn reads_of(model: &Model, table: TableId, goal: &Goal, opened: bool) -> Reads {
    let mut reads = Reads::default();
    for term in &goal.terms {
        reads.include(&Selection { opened, ..Selection::of_set(&term.items) }.reads_from(model, table));
    }
    reads
}

impl Until {
    /// The mean number of rolls. None if some players never finish, or no upper bound was found.
    pub fn mean(&self) -> Option<Figure> {
        self.timing.mean.finite().cloned().map(Figure)
    }

    /// Where the bounds on the mean are loose: the range that seeded rolls put it in, with 99.9% confidence.
    pub fn mean_estimate(&self) -> Option<Figure> {
        Some(Figure(self.estimates.as_ref()?.mean.as_ref()?.range.clone()))
    }

    /// The most rolls that anyone needs, if there is such a number and it is known.
    pub fn worst(&self) -> Option<u64> {
        self.timing.worst.whole()
    }

    /// The chance of finishing at all.
    pub fn ever(&self) -> Figure {
        Figure(self.timing.ever.clone())
    }

    /// Each share that was asked for, with the first roll by which it is done. None as for [`mean`](Self::mean).
    pub fn rolls_for(&self) -> impl Iterator<Item = (Figure, Option<Figure>)> {
        let each = self.shares.iter().zip(&self.timing.rolls_for);
        each.map(|(share, rolls)| (Figure(share.clone().into()), rolls.finite().cloned().map(Figure)))
    }

    /// About `points` evenly spaced rolls, each with the chance of being done by then.
    pub fn curve(&self, points: usize) -> Vec<(u64, Figure)> {
        self.sketch(points).into_iter().map(|(roll, done)| (roll, Figure(done))).collect()
    }

    /// Whether the curve is that of seeded rolls.
    fn is_curve_estimated(&self) -> bool {
        self.estimates.as_ref().is_some_and(|estimates| !estimates.curve.is_empty())
    }

    /// Round numbers of rolls, over the stretch in which the chance rises.
    fn sketch(&self, points: usize) -> Vec<(u64, odds::Figure)> {
        let estimated = self.estimates.as_ref().map(|estimates| &estimates.curve).filter(|curve| !curve.is_empty());
        let curve = estimated.unwrap_or(&self.timing.curve);
        let top = curve.last().map_or(0.0, |(_, done)| done.approximate());
        let level = |share: f64| curve.iter().position(|(_, done)| done.approximate() >= share);
        let Some(first) = level(top / 200.0).filter(|_| top > 0.0) else { return Vec::new() };
        let is_guaranteed = self.timing.worst.whole().is_some() && top == 1.0;
        let last =
            level(if is_guaranteed { top } else { (self.timing.ever.approximate() * 0.99).max(top * 0.99).min(top) })
                .unwrap_or(first);
        let least = (curve[last].0 - curve[first].0).div_ceil(points.max(1) as u64).max(1);
        let unit = 10u64.pow(least.ilog10());
        let step = [1, 2, 5].map(|digit| digit * unit).into_iter().find(|step| *step >= least).unwrap_or(10 * unit);
        curve[first..last].iter().filter(|(roll, _)| roll % step == 0).chain([&curve[last]]).cloned().collect()
    }
}

impl fmt::Display for Until {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&prose::write(self))
    }
}

impl Serialize for Until {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        data::json(self).serialize(serializer)
    }
}
