//! A public table as straight code for each class of its inputs, which the runtime runs fastest.

mod classes;
mod faces;

use lootrt::format::cases::MOST_CASES;
use lootrt::format::instruction::MOST_STRAIGHT;

use self::classes::{Classes, FEW_CASES, Run};
use super::{Builder, Fragment, Lowered};
use crate::model::{Env, Line, Needs, Table};
use crate::plan::cleanup;
use crate::plan::code::{Cost, Op};
use crate::plan::flat::{AliasTable, Outcomes};

impl Builder<'_, '_> {
    /// Lowers the guard and the lines, or tells that it did nothing.
    pub(super) fn specialise(&mut self, table: &Table, needs: &Needs) -> Lowered<bool> {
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
        // Plain code is as quick for these, and tables can share it.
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
}
