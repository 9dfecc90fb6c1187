//! A public table as straight code for each class of its inputs, which the runtime runs fastest.

use std::ops::RangeInclusive;

use lootrt::format::cases::{MOST_CASES, MOST_FACES, NO_CLASS, Pair, Selector};
use lootrt::format::instruction::MOST_STRAIGHT;
use lootrt::format::wire::Field;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cases::{MOST_BYTES, inputs_of};
use super::scope::size;
use super::{Builder, Fragment, Lowered};
use crate::config::Optimise;
use crate::model::{Action, Env, InputId, Line, Needs, Reads, Table, Type, Variable};
use crate::plan::cleanup;
use crate::plan::code::{Cost, I, Op};
use crate::plan::flat::{AliasTable, Outcomes, face_block};

/// With so few cases, drops that are certain do better as plain code, and a die can be listed for each.
const FEW_CASES: usize = 8;

/// Every combination of a table's inputs, the last input changing fastest.
struct Cases {
    inputs: Vec<InputId>,
    /// `None` where a `require` forbids it.
    list: Vec<Option<Env>>,
}

/// Neighbouring lines.
#[derive(Clone, Copy)]
struct Run<'l> {
    lines: &'l [Line],
    /// Whether they become one pick for each case. Otherwise they read no input.
    by_case: bool,
}

/// Cases that come out alike share a class.
#[derive(Default)]
struct Classes {
    of_case: Vec<u8>,
    /// For each class, the outcomes of each run that goes by case.
    outcomes: Vec<Vec<Outcomes>>,
}

impl Builder<'_, '_> {
    /// Lowers the guard and the lines, or tells that it did nothing.
    pub fn specialise(&mut self, table: &Table, needs: &Needs) -> Lowered<bool> {
        let Some(cases) = self.cases(table, needs) else { return Ok(false) };
        let whole = [Run { lines: &table.body, by_case: true }];
        let Some((runs, classes)) =
            self.classes(&whole, &cases).map(|classes| (whole.to_vec(), classes)).or_else(|| {
                let runs = self.runs(&table.body).filter(|runs| runs.len() > 1)?;
                self.classes(&runs, &cases).map(|classes| (runs, classes))
            })
        else {
            return Ok(false);
        };
        if cases.list.len() <= FEW_CASES && classes.outcomes.iter().flatten().all(Outcomes::is_certain) {
            return Ok(false);
        }
        if runs.len() == 1 && self.list_faces(&cases, &classes, needs)? {
            return Ok(true);
        }
        let Some(arms) = self.class_code(&runs, &classes) else { return Ok(false) };
        if self.with_notes() || cases.inputs.is_empty() {
            let class =
                cases.list.iter().position(|inputs| self.is_only_case(inputs)).map(|case| classes.of_case[case]);
            self.guard(needs)?;
            arms.into_iter().zip(0..).filter(|(_, it)| Some(*it) == class).for_each(|(arm, _)| self.append(arm));
            return Ok(true);
        }
        let labels: Vec<_> = arms.iter().map(|_| self.label()).collect();
        let map = self.class_map(&cases, &classes);
        let map = self.planner.plan.data.add(&map);
        self.push(Op::Cases { map, labels: labels.clone() });
        self.add_cost(Cost::steps(MOST_CASES as u64));
        self.guard(needs)?;
        self.unreachable();
        self.arms(labels.into_iter().zip(arms));
        Ok(true)
    }

    /// Whether these are the inputs of every roll that the code is for.
    fn is_only_case(&self, inputs: &Option<Env>) -> bool {
        inputs.as_ref().is_some_and(|inputs| inputs.values.is_empty() || self.is_story_of(inputs))
    }

    fn input_range(&self, id: InputId) -> RangeInclusive<i64> {
        self.model[id].domain.least..=self.model[id].domain.most
    }

    fn cases(&self, table: &Table, needs: &Needs) -> Option<Cases> {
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
    fn runs<'l>(&self, mut lines: &'l [Line]) -> Option<Vec<Run<'l>>> {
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
    fn classes(&mut self, runs: &[Run], cases: &Cases) -> Option<Classes> {
        let (mut classes, mut by_tables, mut distinct) =
            (Classes::default(), FxHashMap::default(), FxHashSet::default());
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
            if cases.list.len() > 1 && (bytes > MOST_BYTES || class >= MOST_STRAIGHT) {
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

    /// The code of each class, if the lines that read no input are straight.
    fn class_code(&mut self, runs: &[Run], classes: &Classes) -> Option<Vec<Fragment>> {
        let mut arms: Vec<Fragment> = classes.outcomes.iter().map(|_| Fragment::default()).collect();
        // Leaves room for `Cases` and `End`.
        let (mut room, mut position) = (MOST_STRAIGHT - 2, 0);
        for run in runs {
            let (shared, length) = if run.by_case {
                (None, 1)
            } else {
                self.straight(run.lines).map(|(code, length)| (Some(code), length))?
            };
            room = room.checked_sub(length)?;
            for (arm, outcomes) in arms.iter_mut().zip(&classes.outcomes) {
                let code = match &shared {
                    Some(code) => code.clone(),
                    None => self.one_pick(self.alias_table(&outcomes[position])?).ok()?,
                };
                arm.ops.extend(code.ops);
                arm.cost = arm.cost.then(code.cost);
            }
            position += usize::from(run.by_case);
        }
        Some(arms)
    }

    fn one_pick(&mut self, table: AliasTable) -> Lowered<Fragment> {
        let (code, ()) = self.fragment(|this| {
            this.sample(table);
            Ok(())
        })?;
        Ok(code)
    }

    /// The code of some lines and its length, if it is straight. Notes change neither.
    fn straight(&mut self, lines: &[Line]) -> Option<(Fragment, usize)> {
        let work = self.work;
        let found = self.fragment(|this| this.block(lines)).ok().and_then(|(code, ())| {
            let mut ops: Vec<Op> = code.ops.iter().filter(|op| !matches!(op, Op::Note(_))).cloned().collect();
            cleanup::clean(&mut ops, self.registers as usize, self.labels as usize);
            ops.retain(|op| !matches!(op, Op::Label(_)));
            let length = ops.iter().all(|op| matches!(op, Op::Do(it) if it.is_straight())).then_some(ops.len())?;
            Some((if self.with_notes() { code } else { Fragment { ops, ..code } }, length))
        });
        self.work = if found.is_some() { self.work } else { work };
        found
    }

    fn class_map(&self, cases: &Cases, classes: &Classes) -> Vec<u8> {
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

    /// Where each case of two small inputs is a small die with counts of one item, lists the dice.
    fn list_faces(&mut self, cases: &Cases, classes: &Classes, needs: &Needs) -> Lowered<bool> {
        let dice: Option<Vec<Outcomes>> =
            classes.outcomes.iter().map(|runs| runs[0].faces(MOST_FACES as u64)).collect();
        let Some((dice, (by, count))) = dice.zip(self.pair(&cases.inputs)) else { return Ok(false) };
        let Some(blocks) = dice.iter().map(face_block).collect::<Option<Vec<_>>>() else { return Ok(false) };
        let (mut listed, mut story) = (vec![[0; _]; count.into()], None);
        for (inputs, &class) in cases.list.iter().zip(&classes.of_case) {
            let Some(inputs) = inputs else { continue };
            let values = || inputs.values.iter().filter_map(|(_, value)| usize::try_from(value.numerator()).ok());
            let (second, first) = (values().next().unwrap_or(0), values().nth(1).unwrap_or(0));
            listed[first * usize::from(by.stride) + second] = blocks[usize::from(class)];
            if self.is_story_of(inputs) {
                story = self.alias_table(&dice[usize::from(class)]);
            }
        }
        if !self.with_notes() {
            let faces = self.planner.plan.data.add(listed.as_flattened());
            self.emit(I::Faces { by, cases: count, faces });
            self.add_cost(Cost::drops(1));
        }
        self.guard(needs)?;
        // The alias table of a die's faces rolls the same dice.
        match story {
            Some(table) => self.sample(table),
            None => self.unreachable(),
        }
        Ok(true)
    }

    /// One or two inputs that make few cases when counted from 0, and how many.
    fn pair(&self, inputs: &[InputId]) -> Option<(Pair, u8)> {
        let values = |id: InputId| {
            let domain = self.model[id].domain;
            u8::try_from(domain.most)
                .ok()?
                .checked_add(1)
                .filter(|_| domain.least >= 0 && !matches!(domain.ty, Type::Enum(_)))
        };
        let (first, second, stride, count) = match *inputs {
            [only] => (only, only, 0, values(only)?),
            [first, second] => (first, second, values(second)?, values(first)?.checked_mul(values(second)?)?),
            _ => return None,
        };
        (usize::from(count) <= 2 * FEW_CASES)
            .then_some((Pair { first: first.0 as u16, second: second.0 as u16, stride }, count))
    }
}
