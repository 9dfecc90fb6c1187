//! Sorts the combinations of a table's inputs by how its lines come out.

use std::ops::RangeInclusive;

use lootrt::format::cases::{MOST_CASES, NO_CLASS, Selector};
use lootrt::format::instruction::MOST_STRAIGHT;
use lootrt::format::wire::Field;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::config::Optimise;
use crate::model::{Action, Env, InputId, Line, Needs, Reads, Table, Type, Variable};
use crate::plan::flat::Outcomes;
use crate::plan::lower::Builder;
use crate::plan::lower::cases::{CASES_EACH, MOST_BYTES, inputs_of};
use crate::plan::lower::scope::size;

/// So few cases may each have code of their own.
pub(super) const FEW_CASES: usize = 8;

/// Every combination of a table's inputs, the last input changing fastest.
pub(super) struct Cases {
    pub inputs: Vec<InputId>,
    /// `None` where a `require` forbids it.
    pub list: Vec<Option<Env>>,
}

/// Neighbouring lines.
#[derive(Clone, Copy)]
pub(super) struct Run<'l> {
    pub lines: &'l [Line],
    /// Whether they become one pick for each case. Otherwise they read no input.
    pub by_case: bool,
}

/// Cases that come out alike share a class.
#[derive(Default)]
pub(super) struct Classes {
    pub of_case: Vec<u8>,
    /// For each class, the outcomes of each run that goes by case.
    pub outcomes: Vec<Vec<Outcomes>>,
}

impl Builder<'_, '_> {
    fn input_range(&self, id: InputId) -> RangeInclusive<i64> {
        self.model[id].domain.least..=self.model[id].domain.most
    }

    pub(super) fn cases(&self, table: &Table, needs: &Needs) -> Option<Cases> {
        let ranges: Vec<_> = needs.inputs.iter().rev().map(|&id| (Variable::Input(id), self.input_range(id))).collect();
        let count = ranges.iter().fold(1u64, |count, (_, range)| count.saturating_mul(size(range)));
        let fits = count <= MOST_CASES as u64
            && ranges.len() <= MOST_CASES.ilog2() as usize
            && ranges.iter().all(|(_, range)| i32::try_from(*range.start()).is_ok());
        if self.planner.aim != Optimise::Speed || !table.reads.states().is_empty() || !fits {
            return None;
        }
        let is_allowed = |inputs: &Env| {
            needs.requires.iter().all(|&position| {
                self.model.eval(&self.model.requires[position].condition, inputs).is_ok_and(|holds| !holds.is_zero())
            })
        };
        let list = (0..count).map(|case| Some(inputs_of(&ranges, case)).filter(is_allowed)).collect();
        Some(Cases { inputs: needs.inputs.iter().copied().collect(), list })
    }

    /// A `let` ties together all the lines from there on.
    pub(super) fn runs<'l>(&self, mut lines: &'l [Line]) -> Option<Vec<Run<'l>>> {
        let is_let = |line: &Line| matches!(line.action, Action::Let { .. });
        let by_case = |line: &Line| {
            is_let(line) || Reads::of_lines(self.model, std::slice::from_ref(line)).inputs().next().is_some()
        };
        let mut runs = Vec::new();
        while let Some(first) = lines.first() {
            let kind = by_case(first);
            let mut length = lines.iter().take_while(|line| by_case(line) == kind).count();
            if lines[..length].iter().any(is_let) {
                length = lines.len();
            }
            runs.push(Run { lines: lines.split_off(..length)?, by_case: kind });
        }
        Some(runs).filter(|runs| runs.len() < MOST_STRAIGHT)
    }

    /// `None` unless each case is flat, and all fit the budget.
    pub(super) fn classes(&mut self, runs: &[Run], cases: &Cases) -> Option<Classes> {
        let (mut classes, mut by_tables, mut distinct) =
            (Classes::default(), FxHashMap::default(), FxHashSet::default());
        // Many cases that do not fall into bands are smaller as arithmetic.
        let count = cases.list.len();
        let most_classes = if count <= FEW_CASES { count } else { count / CASES_EACH };
        for case in &cases.list {
            let Some(inputs) = case else {
                classes.of_case.push(NO_CLASS);
                continue;
            };
            let outcomes: Vec<Outcomes> = (runs.iter().filter(|run| run.by_case))
                .map(|run| self.flatten(false, |flattener, _| flattener.block(run.lines, inputs)))
                .collect::<Option<_>>()?;
            let tables: Vec<Vec<u8>> =
                outcomes.iter().map(|it| Some(self.alias_table(it)?.bytes)).collect::<Option<_>>()?;
            distinct.extend(tables.iter().cloned());
            let class = *by_tables.entry(tables).or_insert(classes.outcomes.len());
            let bytes = distinct.iter().map(Vec::len).sum::<usize>();
            if class >= most_classes || (count > 1 && bytes > MOST_BYTES) {
                return None;
            }
            classes.of_case.push(class as u8);
            if class == classes.outcomes.len() {
                classes.outcomes.push(outcomes);
            } else if self.is_story_of(inputs) {
                // Equal drops may come by different lines.
                classes.outcomes[class] = outcomes;
            }
        }
        Some(classes)
    }

    /// As the runtime reads it.
    pub(super) fn class_map(&self, cases: &Cases, classes: &Classes) -> Vec<u8> {
        let mut bytes = vec![cases.inputs.len() as u8];
        for &id in &cases.inputs {
            let domain = self.model[id].domain;
            let variants = if let Type::Enum(id) = domain.ty { &self.model[id].variants[..] } else { &[] };
            let (input, is_enum) = (id.0 as u16, u8::from(!variants.is_empty()));
            Selector { input, is_enum, least: domain.least as i32, values: domain.size() as u16 }.write(&mut bytes);
            variants.iter().for_each(|variant| variant.id.write(&mut bytes));
        }
        bytes.extend(&classes.of_case);
        bytes
    }
}
