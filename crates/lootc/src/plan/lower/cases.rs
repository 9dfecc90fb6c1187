//! Lines that come out in only a few ways over many values of their inputs, as bands make them.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;

use super::int::Int;
use super::scope::size;
use super::{Builder, Lowered};
use crate::config::Optimise;
use crate::model::{Env, Line, Scope, Table, Variable};
use crate::number::Number;
use crate::plan::flat::AliasTable;

/// The most combinations of inputs to try.
const MOST_CASES: u64 = 256;
/// The most bytes of alias tables, here and in a specialised table.
pub(super) const MOST_BYTES: usize = 1_280;
/// Each alias table must serve this many cases, on average.
pub(super) const CASES_EACH: usize = 8;

impl Builder<'_, '_> {
    pub(super) fn table_body(&mut self, table: &Table) -> Lowered {
        if self.sample_by_case(table)? { Ok(()) } else { self.block(&table.body) }
    }

    /// Lowers a table's lines as a lookup of an alias table, with no branch on the inputs, if it can.
    fn sample_by_case(&mut self, Table { body, reads, .. }: &Table) -> Lowered<bool> {
        let variables = self.bindings.unknown(reads.variables.clone());
        let ranges: Option<Vec<_>> =
            variables.iter().map(|&variable| Some((variable, self.bindings.range(variable)?))).collect();
        let Some(ranges) = ranges.filter(|_| self.planner.aim == Optimise::Speed && reads.states().is_empty()) else {
            return Ok(false);
        };
        let count = ranges.iter().fold(1u64, |count, (_, range)| count.saturating_mul(size(range)));
        if !(CASES_EACH as u64..=MOST_CASES).contains(&count) {
            return Ok(false);
        }
        let (mut tables, mut by_bytes, mut classes) = (Vec::<AliasTable>::new(), FxHashMap::default(), Vec::new());
        for case in 0..count {
            let inputs = inputs_of(&ranges, case);
            let Some(table) = self.case(body, &inputs) else { return Ok(false) };
            let class = *by_bytes.entry(table.bytes.clone()).or_insert(tables.len());
            classes.push(class);
            if class == tables.len() {
                tables.push(table);
            } else if self.is_story_of(&inputs) {
                // Equal drops may come by different lines.
                tables[class] = table;
            }
            if tables.len() * CASES_EACH > count as usize || by_bytes.keys().map(Vec::len).sum::<usize>() > MOST_BYTES {
                return Ok(false);
            }
        }
        let mut case = Int::ZERO;
        for (variable, range) in ranges.iter().rev() {
            let value = self.read(*variable)?;
            let step = self.floor(&value)?.affine(1, -range.start())?;
            case = self.add(case.affine(size(range) as i64, 0)?, step)?;
        }
        let class = self.lookup_each(case, |case| classes.get(case as usize).map(|&class| class.into()))?;
        let (class, mut tables) = (self.floor(&class)?, tables.into_iter());
        let arms = self.switch(class, |this, _| {
            tables.next().into_iter().for_each(|table| this.sample(table));
            Ok(())
        })?;
        self.arms(arms.into_iter().map(|(label, code, ())| (label, code)));
        Ok(true)
    }

    fn case(&mut self, lines: &[Line], inputs: &Env) -> Option<AliasTable> {
        let bound = self.bindings.len();
        inputs.values.iter().for_each(|(variable, value)| self.bindings.bind(*variable, value.clone()));
        let outcomes = self.flatten(false, |flattener, scope| flattener.block(lines, scope));
        self.bindings.truncate(bound);
        self.alias_table(&outcomes?)
    }

    /// Whether the roll whose story is to be told has these inputs.
    pub(super) fn is_story_of(&self, inputs: &Env) -> bool {
        let has = |given: &Env| inputs.values.iter().all(|(input, value)| given.value(*input).as_ref() == Some(value));
        self.planner.story.is_some_and(has)
    }
}

/// The values in one combination, the first variable's changing fastest.
pub(super) fn inputs_of(ranges: &[(Variable, RangeInclusive<i64>)], mut case: u64) -> Env {
    let values = ranges.iter().map(|(variable, range)| {
        let step = case % size(range);
        case /= size(range);
        (*variable, Number::from(range.start() + step as i64))
    });
    Env { values: values.collect(), ..Env::default() }
}
