//! Rolls a compiled table in one case, and counts what comes out.

use std::collections::BTreeMap;

use crate::model::{Domain, ItemId, Model, PropertyId, StateId, Type, Variable};
use crate::odds::Case;
use crate::parallel;
use lootrt::{Dropped, Error, Rng, RollOptions, Table, name_id};
use rustc_hash::FxHashMap;

use super::expect::Expectation;
use super::gauge::{Gauge, Reading, Subject};
use crate::query::compiled::{self, Inputs, Rules, State};

/// About this many drops make one piece of work. Each piece has a generator of its own, so the
/// result is the same however the pieces fall to threads.
const DROPS_A_PIECE: u64 = 1 << 18;
/// The pieces are dealt to at most this many tallies, so that memory does not grow with the rolls.
const LANES: u64 = 256;

/// What the rules have no place for, by the ids that the table gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stranger {
    Item(u32),
    Property { item: ItemId, property: u32, value: Option<i64> },
    State { state: StateId, value: i64 },
}

pub(super) struct Tally {
    /// One for each gauge.
    pub readings: Vec<Reading>,
    pub strangers: BTreeMap<Stranger, u64>,
}

/// The gauges that a drop of one item moves, by their positions.
struct ItemGauges {
    item: ItemId,
    count: usize,
    properties: Vec<PropertyGauges>,
}

struct PropertyGauges {
    property: PropertyId,
    id: u32,
    /// Values here are as the engine sees them.
    declared: Option<i64>,
    /// Empty if there are too many values to list.
    by_value: FxHashMap<Option<i64>, usize>,
    sum: Option<(usize, i64)>,
}

pub(super) struct Roller<'a> {
    model: &'a Model,
    rules: &'a Rules,
    table: Table,
    inputs: Inputs,
    start: State,
    gauges: &'a [Gauge],
    items: FxHashMap<u32, ItemGauges>,
    everything: Option<usize>,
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
        let gauges = &expected.gauges;
        let everything = gauges.iter().position(|gauge| gauge.subject == Subject::Everything);
        Ok(Self { model, rules, table, inputs, start, gauges, items: item_gauges(model, expected), everything })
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
                *ends.entry(state).or_default() += 1;
            } else {
                self.rules.roll(self.table, &self.inputs, &mut rng, &mut drops)?;
            }
            drops.iter().for_each(|drop| self.count(drop, &mut totals, &mut tally));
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
    fn count(&self, drop: Dropped, totals: &mut Totals, tally: &mut Tally) {
        let Some(gauges) = self.items.get(&drop.item()) else { return tally.meet(Stranger::Item(drop.item()), 1) };
        let (item, count) = (gauges.item, u64::from(drop.count()));
        totals.add(gauges.count, count);
        self.everything.into_iter().for_each(|everything| totals.add(everything, count));
        for watched in gauges.properties.iter() {
            let value = drop.property(watched.id).or(watched.declared);
            match watched.by_value.get(&value) {
                Some(gauge) => totals.add(*gauge, count),
                None if watched.by_value.is_empty() => {}
                None => tally.meet(Stranger::Property { item, property: watched.id, value }, 1),
            }
            if let (Some((sum, base)), Some(value)) = (watched.sum, value) {
                totals.add(sum, value.abs_diff(base).saturating_mul(count));
            }
        }
        for rolled in drop.properties().filter(|rolled| gauges.properties.iter().all(|it| it.id != rolled.id())) {
            tally.meet(Stranger::Property { item, property: rolled.id(), value: Some(rolled.value()) }, 1);
        }
    }

    fn count_state(&self, end: &State, times: u64, tally: &mut Tally) -> Result<(), Error> {
        for (gauge, reading) in self.gauges.iter().zip(&mut tally.readings) {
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

fn item_gauges(model: &Model, expected: &Expectation) -> FxHashMap<u32, ItemGauges> {
    let mut items = FxHashMap::default();
    for (position, gauge) in expected.gauges.iter().enumerate() {
        match gauge.subject {
            Subject::Item(item) => {
                items.insert(model[item].id, ItemGauges { item, count: position, properties: Vec::new() });
            }
            Subject::Marked(item, property, value) => {
                let value = value.map(|value| seen_by_engine(model, model[property].domain, value));
                watch(model, &mut items, item, property, |gauges| gauges.by_value.extend([(value, position)]));
            }
            Subject::Sum(item, property, base) => {
                watch(model, &mut items, item, property, |gauges| gauges.sum = Some((position, base)));
            }
            Subject::Everything | Subject::State(_) => {}
        }
    }
    expected.unlisted.iter().for_each(|(item, property)| watch(model, &mut items, *item, *property, |_| {}));
    items
}

/// An item's gauges come before those of its properties, and those of one property come together.
fn watch(
    model: &Model,
    items: &mut FxHashMap<u32, ItemGauges>,
    item: ItemId,
    property: PropertyId,
    change: impl FnOnce(&mut PropertyGauges),
) {
    let Some(ItemGauges { properties, .. }) = items.get_mut(&model[item].id) else { return };
    if properties.last().is_none_or(|last| last.property != property) {
        let declared = model.declared(item, property).map(|value| seen_by_engine(model, model[property].domain, value));
        let id = name_id(&model[property].about.name);
        properties.push(PropertyGauges { property, id, declared, by_value: FxHashMap::default(), sum: None });
    }
    if let Some(gauges) = properties.last_mut() {
        change(gauges);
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
