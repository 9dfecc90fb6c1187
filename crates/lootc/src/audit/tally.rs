//! Rolls a compiled table in one case, and counts what comes out.

use std::collections::BTreeMap;

use crate::model::{Domain, Model, SetId, StateId, Type, Variable};
use crate::odds::Case;
use crate::parallel;
use lootrt::{Error, Rng, RollOptions, RolledProperty, Table};
use rustc_hash::FxHashMap;

use super::expect::Expectation;
use super::gauge::{Gauge, Reading, Subject, Thing};
use super::watch::{Watched, watched};
use crate::query::compiled::{self, Drops, Inputs, Rules, State};

/// About this many drops make one piece of work. Each piece has a generator of its own, so the
/// result is the same however the pieces fall to threads.
const DROPS_A_PIECE: u64 = 1 << 18;
/// The pieces are dealt to at most this many tallies, so that memory does not grow with the rolls.
const LANES: u64 = 256;

/// What the rules have no place for, by the ids that the table gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stranger {
    Item {
        is_part: bool,
        id: u32,
    },
    /// It joined a set in a roll that did not drop it.
    Member {
        set: SetId,
        id: u32,
    },
    Property {
        item: Thing,
        property: u32,
        value: Option<i64>,
    },
    State {
        state: StateId,
        value: i64,
    },
}

pub(super) struct Tally {
    /// One for each gauge.
    pub readings: Vec<Reading>,
    pub strangers: BTreeMap<Stranger, u64>,
}

pub(super) struct Roller<'a> {
    model: &'a Model,
    rules: &'a Rules,
    table: Table,
    inputs: Inputs,
    start: State,
    gauges: &'a [Gauge],
    /// For drops, and for parts.
    watched: [Watched; 2],
}

/// In the model a variant is its position; the engine sees its id.
pub(super) fn seen_by_engine(model: &Model, domain: Domain, value: i64) -> i64 {
    match domain.ty {
        Type::Enum(id) => model[id].variants[value as usize].id.into(),
        _ => value,
    }
}

pub(super) fn seen_by_model(model: &Model, domain: Domain, value: i64) -> Option<i64> {
    match domain.ty {
        Type::Enum(id) => model[id].variants.iter().position(|it| i64::from(it.id) == value).map(|at| at as i64),
        _ => domain.contains(value).then_some(value),
    }
}

impl<'a> Roller<'a> {
    pub(super) fn new(
        model: &'a Model,
        rules: &'a Rules,
        table: Table,
        case: &Case,
        expected: &'a Expectation,
    ) -> Result<Self, Error> {
        let (mut inputs, mut start) = compiled::defaults(rules)?;
        for (variable, values) in case.iter() {
            let Some(slot) = model.slot(variable) else { continue };
            let value = seen_by_engine(model, slot.domain, *values.start());
            match variable {
                Variable::State(_) => start.set(rules, &slot.about.name, value)?,
                _ => inputs.set(rules.input(&slot.about.name)?, value)?,
            }
        }
        for set in case.sets() {
            let mut members = case.members(set).into_iter().flatten();
            members.try_for_each(|item| start.insert(rules, &model[set].about.name, model[*item].id).map(drop))?;
        }
        Ok(Self { model, rules, table, inputs, start, gauges: &expected.gauges, watched: watched(model, expected) })
    }

    /// `keys` tell this case from every other.
    pub(super) fn tally(
        &self,
        rolls: u64,
        seed: u64,
        keys: [u64; 2],
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Tally, Error> {
        let size = (DROPS_A_PIECE / (self.table.most_drops() as u64 + 1)).max(1);
        let pieces = rolls.div_ceil(size);
        let lanes = parallel::map(&Vec::from_iter(0..pieces.min(LANES)), |lane| {
            (*lane..pieces).step_by(LANES as usize).try_fold(self.blank(), |sum, piece| {
                let rolls = size.min(rolls - piece * size);
                let tally = self.roll(rolls, Rng::for_keys(seed, &[keys[0], keys[1], piece]))?;
                progress(rolls);
                Ok(sum.merged(tally))
            })
        });
        lanes.into_iter().try_fold(self.blank(), |sum, lane: Result<_, Error>| Ok(sum.merged(lane?)))
    }

    fn blank(&self) -> Tally {
        Tally { readings: self.gauges.iter().map(Gauge::blank).collect(), strangers: BTreeMap::new() }
    }

    /// Every roll starts from the case's state, so the rolls are independent, as the tests assume.
    fn roll(&self, rolls: u64, mut rng: Rng) -> Result<Tally, Error> {
        let (mut tally, mut drops) = (self.blank(), compiled::buffer(self.table));
        let mut totals = Totals { values: vec![0; self.gauges.len()], moved: Vec::new() };
        let mut ends = FxHashMap::<State, u64>::default();
        for _ in 0..rolls {
            if self.table.uses_state() {
                let mut state = self.start.clone();
                self.rules.roll_with(
                    self.table,
                    &self.inputs,
                    &mut rng,
                    &mut drops,
                    RollOptions::new().state(&mut state),
                )?;
                if !ends.contains_key(&state) {
                    self.check_members(&state, &drops, &mut tally)?;
                }
                *ends.entry(state).or_default() += 1;
            } else {
                self.rules.roll(self.table, &self.inputs, &mut rng, &mut drops)?;
            }
            for drop in drops.iter() {
                self.count(false, (drop.item(), drop.count()), || drop.properties(), &mut totals, &mut tally);
                for part in drop.parts() {
                    self.count(true, (part.item(), part.count()), || part.properties(), &mut totals, &mut tally);
                }
            }
            for gauge in totals.moved.drain(..) {
                self.gauges[gauge].record(&mut tally.readings[gauge], std::mem::take(&mut totals.values[gauge]), 1);
            }
        }
        if ends.is_empty() {
            ends.insert(self.start.clone(), rolls);
        }
        ends.iter().try_for_each(|(end, times)| self.count_state(end, *times, &mut tally))?;
        Ok(tally)
    }

    #[inline]
    fn count<P: Iterator<Item = RolledProperty>>(
        &self,
        is_part: bool,
        (id, count): (u32, u32),
        properties: impl Fn() -> P,
        totals: &mut Totals,
        tally: &mut Tally,
    ) {
        let Watched { items, everything } = &self.watched[usize::from(is_part)];
        let Some(gauges) = items.get(&id) else { return tally.meet(Stranger::Item { is_part, id }, 1) };
        let (item, count) = (gauges.thing, u64::from(count));
        totals.add(gauges.count, count);
        everything.iter().for_each(|everything| totals.add(*everything, count));
        for watched in gauges.properties.iter() {
            let value =
                properties().find(|rolled| rolled.id() == watched.id).map(RolledProperty::value).or(watched.declared);
            match watched.by_value.get(&value) {
                Some(gauge) => totals.add(*gauge, count),
                None if watched.by_value.is_empty() => {}
                None => tally.meet(Stranger::Property { item, property: watched.id, value }, 1),
            }
            if let (Some((sum, base)), Some(value)) = (watched.sum, value) {
                totals.add(sum, value.abs_diff(base).saturating_mul(count));
            }
        }
        for rolled in properties().filter(|rolled| gauges.properties.iter().all(|it| it.id != rolled.id())) {
            tally.meet(Stranger::Property { item, property: rolled.id(), value: Some(rolled.value()) }, 1);
        }
    }

    /// An inactive item joins a set unseen.
    fn check_members(&self, end: &State, drops: &Drops, tally: &mut Tally) -> Result<(), Error> {
        for gauge in self.gauges {
            let Subject::Size(set) = gauge.subject else { continue };
            let (name, items) = (&self.model[set].about.name, &self.model.items);
            for id in end.members(self.rules, name)? {
                let is_inactive = || items.binary_search_by_key(&id, |item| item.id).is_ok_and(|at| !items[at].active);
                if !(self.start.contains(self.rules, name, id)?
                    || drops.iter().any(|it| it.item() == id)
                    || is_inactive())
                {
                    tally.meet(Stranger::Member { set, id }, 1);
                }
            }
        }
        Ok(())
    }

    fn count_state(&self, end: &State, times: u64, tally: &mut Tally) -> Result<(), Error> {
        for (gauge, reading) in self.gauges.iter().zip(&mut tally.readings) {
            if let Subject::Size(set) = gauge.subject {
                gauge.record(reading, end.members(self.rules, &self.model[set].about.name)?.count() as u64, times);
            }
            let Subject::State(state) = gauge.subject else { continue };
            let slot = &self.model[state];
            let value = end.get(self.rules, &slot.about.name)?;
            match seen_by_model(self.model, slot.domain, value) {
                Some(value) => gauge.record(reading, value.abs_diff(slot.domain.least), times),
                None => *tally.strangers.entry(Stranger::State { state, value }).or_default() += times,
            }
        }
        Ok(())
    }
}

/// The value of each gauge in the roll at hand.
struct Totals {
    values: Vec<u64>,
    /// Those that are not 0.
    moved: Vec<usize>,
}

impl Totals {
    #[inline]
    fn add(&mut self, gauge: usize, amount: u64) {
        let value = &mut self.values[gauge];
        if *value == 0 && amount > 0 {
            self.moved.push(gauge);
        }
        *value = value.saturating_add(amount);
    }
}

impl Tally {
    #[cold]
    fn meet(&mut self, stranger: Stranger, times: u64) {
        *self.strangers.entry(stranger).or_default() += times;
    }

    fn merged(mut self, other: Self) -> Self {
        self.readings.iter_mut().zip(&other.readings).for_each(|(reading, more)| reading.merge(more));
        other.strangers.into_iter().for_each(|(stranger, times)| self.meet(stranger, times));
        self
    }
}
