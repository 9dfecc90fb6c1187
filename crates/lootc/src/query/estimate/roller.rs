//! Rolls a table as the game would, and counts its drops as a question does.

use std::collections::BTreeSet;

use lootrt::{Dropped, Rng, RollOptions, RolledProperty, Table, name_id};
use rustc_hash::FxHashMap;

use crate::config::Config;
use crate::explain::engine_values;
use crate::model::{DropView, Env, ItemId, Model, PropertyId, TableId, Type, Variable};
use crate::odds::{Case, Counted, Kind, Selection, Split};
use crate::query::Rules;
use crate::query::compiled::{self, Drops, Inputs, State};

/// What it costs to work out a filter or a weight, beside a roll or a drop.
const EVALUATION: u64 = 8;

/// The drops that one row of an answer is about.
pub(crate) struct Counter<'a> {
    pub selection: &'a Selection,
    pub split: Split,
}

/// What a drop adds, to which kind of which counter.
pub(crate) type Credit = (usize, Kind, f64);

pub(crate) struct Roller<'a> {
    rules: compiled::Rules,
    table: Table,
    inputs: Inputs,
    start: State,
    state: State,
    rng: Rng,
    /// One for each depth of containers.
    buffers: Vec<(Table, Drops)>,
    opens: bool,
    judge: Judge<'a>,
}

struct Judge<'a> {
    model: &'a Model,
    counters: &'a [Counter<'a>],
    env: Env,
    properties: FxHashMap<u32, PropertyId>,
    /// No counter reads what can differ between two drops of one item.
    is_by_item: bool,
    /// For each item, as a drop and as a part.
    known: Vec<[Option<Vec<Credit>>; 2]>,
    effort: u64,
}

impl Rules {
    /// A table as a build makes it, with those that containers open. None if the runtime has no room for them.
    fn for_estimates(&self, table: TableId, opens: bool) -> Option<compiled::Rules> {
        let contents = self.model().items.iter().filter_map(|item| item.opens).filter(|_| opens);
        let tables: BTreeSet<_> = contents.chain([table]).collect();
        compiled::Rules::from_bytes(self.analysis.bytes_of(&Vec::from_iter(tables), &Config::default()).ok()?).ok()
    }
}

impl<'a> Roller<'a> {
    /// `case` has one value for each input that the table and the counters read.
    pub(crate) fn new(source: &'a Rules, table: TableId, case: &Case, counters: &'a [Counter]) -> Option<Self> {
        let (model, opens) = (source.model(), counters.iter().any(|counter| counter.selection.opened));
        let rules = source.for_estimates(table, opens)?;
        let env = case.clone().or_defaults(model, model.states().map(|(id, _)| Variable::State(id))).env();
        let (inputs, start) = engine_values(model, &rules, &env)?;
        let is_by_item = counters.iter().all(|Counter { selection, split }| {
            let (own, rolled) = (selection.reads(), selection.reads_from(model, table).sets_properties);
            !own.parts && !own.properties.iter().chain(&split.property).any(|property| rolled.contains(property))
        });
        let properties = model.properties().map(|(id, property)| (name_id(&property.about.name), id)).collect();
        let known = vec![[None, None]; model.items.len()];
        Some(Self {
            table: rules.table(&model[table].about.name).ok()?,
            rules,
            inputs,
            state: start.clone(),
            start,
            rng: Rng::new(name_id(&model[table].about.name).into()),
            buffers: Vec::new(),
            opens,
            judge: Judge { model, counters, env, properties, is_by_item, known, effort: 0 },
        })
    }

    /// The work so far, which is the same on every machine.
    pub(crate) fn effort(&self) -> u64 {
        self.judge.effort
    }

    /// Starts a new player.
    pub(crate) fn restart(&mut self) {
        self.state.clone_from(&self.start);
    }

    /// None if the runtime refuses, or a counter has a fault.
    pub(crate) fn roll(&mut self, credit: &mut impl FnMut(&Credit, f64)) -> Option<()> {
        self.roll_table(self.table, credit)
    }

    fn roll_table(&mut self, table: Table, credit: &mut impl FnMut(&Credit, f64)) -> Option<()> {
        let spare = self.buffers.iter().rposition(|(own, _)| *own == table);
        let mut drops = spare.map_or_else(|| compiled::buffer(table), |spare| self.buffers.swap_remove(spare).1);
        let options = RollOptions::new().state(&mut self.state);
        self.rules.roll_with(table, &self.inputs, &mut self.rng, &mut drops, options).ok()?;
        self.judge.effort += 1;
        for drop in drops.iter() {
            let model = self.judge.model;
            match self.opens.then(|| model[self.judge.item(drop.item())?].opens).flatten() {
                Some(contents) => {
                    let contents = self.rules.table(&model[contents].about.name).ok()?;
                    (self.judge.effort + u64::from(drop.count()) < 16 * super::EFFORT).then_some(())?;
                    (0..drop.count()).try_for_each(|_| self.roll_table(contents, credit))?;
                }
                None => {
                    self.judge.count_with_parts(drop, credit)?;
                }
            }
        }
        self.buffers.push((table, drops));
        Some(())
    }
}

impl Judge<'_> {
    fn item(&self, id: u32) -> Option<ItemId> {
        Some(ItemId(self.model.items.binary_search_by_key(&id, |item| item.id).ok()? as u32))
    }

    fn view(&self, item: u32, properties: impl Iterator<Item = RolledProperty>) -> Option<DropView> {
        let properties = properties.map(|rolled| {
            let property = *self.properties.get(&rolled.id())?;
            let Type::Enum(id) = self.model[property].domain.ty else { return Some((property, rolled.value())) };
            let position = self.model[id].variants.iter().position(|variant| i64::from(variant.id) == rolled.value());
            Some((property, position? as i64))
        });
        Some(DropView { properties: properties.collect::<Option<_>>()?, ..DropView::new(self.item(item)?) })
    }

    fn count_with_parts(&mut self, drop: Dropped, credit: &mut impl FnMut(&Credit, f64)) -> Option<()> {
        let whole = |judge: &Self| {
            let parts = drop.parts().map(|part| judge.view(part.item(), part.properties())).collect::<Option<_>>()?;
            Some(DropView { parts, ..judge.view(drop.item(), drop.properties())? })
        };
        self.count((drop.item(), drop.count(), false), whole, credit)?;
        drop.parts().try_for_each(|part| {
            self.count((part.item(), part.count(), true), |judge| judge.view(part.item(), part.properties()), credit)
        })
    }

    fn count(
        &mut self,
        (item, count, is_part): (u32, u32, bool),
        view: impl FnOnce(&Self) -> Option<DropView>,
        credit: &mut impl FnMut(&Credit, f64),
    ) -> Option<()> {
        let item = self.item(item)?;
        let known = self.known[item.index()][usize::from(is_part)].take();
        let credits = known.filter(|_| self.is_by_item).or_else(|| self.credits(view(self)?, is_part))?;
        credits.iter().for_each(|own| credit(own, own.2 * f64::from(count)));
        self.effort += credits.len() as u64;
        self.known[item.index()][usize::from(is_part)] = Some(credits);
        Some(())
    }

    fn credits(&mut self, drop: DropView, is_part: bool) -> Option<Vec<Credit>> {
        let (model, item, mut credits) = (self.model, drop.item, Vec::new());
        let rolled = drop.properties.clone();
        self.env.drop = Some(drop);
        for (position, Counter { selection, split }) in self.counters.iter().enumerate() {
            let is_listed = selection.items.as_ref().is_none_or(|items| items.binary_search(&item).is_ok());
            if !is_listed || selection.counted == if is_part { Counted::Drops } else { Counted::Parts } {
                continue;
            }
            self.effort += EVALUATION;
            let value = |expr| Some(model.eval(expr, &self.env).ok()?.to_f64().value());
            if selection.filter.as_ref().map_or(Some(1.0), value)? != 0.0 {
                let own = |property| rolled.iter().find(|(found, _)| *found == property).map(|(_, value)| *value);
                let split_value = split.property.and_then(|property| own(property).or(model.declared(item, property)));
                let kind = Kind { item: split.items.then_some(item), value: split_value, ..Kind::default() };
                credits.push((position, kind, selection.weight.as_ref().map_or(Some(1.0), value)?));
            }
        }
        Some(credits)
    }
}
