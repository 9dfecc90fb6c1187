//! A public table: its shortcut, its refusals, then its lines.

use lootrt::format::data::{Selector, TO_BUNDLES, TO_FACES, TO_SLOTS};
use lootrt::format::{MOST_DROPS, MOST_PROPERTIES, MOST_STEPS_LOG2};
use rustc_hash::FxHashSet;

use super::cases::{MOST_BYTES, inputs_of};
use super::sample::Times;
use super::{Builder, Lowered};
use crate::config::Optimise;
use crate::encode::SHARING_STEPS;
use crate::model::{Env, InputId, Needs, Table, TableId, Type, Variable};
use crate::plan::Planner;
use crate::plan::code::{Cost, I, Op, RoutineId};
use crate::plan::flat::{AliasTable, Outcomes, face_list};
use crate::plan::refusal::Reason;

/// The most combinations of inputs that a shortcut lists.
const MOST_CASES: u64 = 8;
/// The most faces in one case. A face is quicker than a column, but each takes 8 bytes.
const MOST_FACES: u64 = 32;

/// The inputs of one case, and its outcomes unless a `require` forbids it.
type Case = (Env, Option<Outcomes>);
/// An allowed case's alias table, and its bytes for a shortcut.
type CaseTable = Option<(AliasTable, Vec<u8>)>;

pub fn entry(planner: &mut Planner, id: TableId) -> Lowered<RoutineId> {
    let table = &planner.model[id];
    let needs = planner.model.needs(table.reads.inputs());
    let mut builder = Builder::new(planner);
    let is_whole = builder.shortcut(table, &needs).is_some();
    builder.guard(&needs)?;
    if !is_whole {
        builder.table_body(table)?;
    }
    let Cost { drops, properties, steps, .. } = builder.cost;
    match () {
        () if drops > MOST_DROPS.into() => Err(Reason::Drops.into()),
        () if properties > MOST_PROPERTIES.into() => Err(Reason::Properties.into()),
        () if steps.saturating_add(SHARING_STEPS) >= 1 << MOST_STEPS_LOG2 => Err(Reason::Steps.into()),
        () => builder.finish(Op::Do(if is_whole { I::Fault {} } else { I::End {} })),
    }
}

impl Builder<'_, '_> {
    /// Refuses inputs that are unset, not variants or forbidden, before anything changes.
    fn guard(&mut self, needs: &Needs) -> Lowered {
        for &id in &needs.inputs {
            let (input, variable) = (&self.model[id], Variable::Input(id));
            if let Type::Enum(_) = input.domain.ty {
                let variant = self.read(variable)?;
                self.bindings.bind(variable, variant);
            } else if input.default.is_none() {
                self.emit(I::Need { input: id.0 as u16 });
            }
        }
        for &position in &needs.requires {
            let condition = &self.model.requires[position].condition;
            let (broken, kept) = (self.label(), self.label());
            self.retrying(|| crate::model::Reads::of_expr(condition), &mut |this| this.jump_unless(condition, broken))?;
            self.emit(I::Jump { target: kept });
            self.place(broken);
            self.emit(I::Refuse { require: position as u16 });
            self.place(kept);
            self.assume(condition, true);
        }
        Ok(())
    }

    /// Makes the whole roll one pick from an alias table, chosen by at most two small inputs.
    fn shortcut(&mut self, table: &Table, needs: &Needs) -> Option<()> {
        if self.planner.aim != Optimise::Speed || !table.reads.states().is_empty() || needs.inputs.len() > 2 {
            return None;
        }
        let mut by = [Selector { input: 0, least: 0, cases: 1 }; 2];
        for (selector, &id) in by.iter_mut().zip(&needs.inputs) {
            let domain = self.model[id].domain;
            if matches!(domain.ty, Type::Enum(_)) || !(2..=MOST_CASES).contains(&domain.size()) {
                return None;
            }
            *selector =
                Selector { input: id.0 as u16, least: domain.least.try_into().ok()?, cases: domain.size() as u16 };
        }
        let cases = self.cases(table, needs, by)?;
        let listed = || cases.iter().filter_map(|(_, outcomes)| outcomes.as_ref());
        if listed().all(Outcomes::is_certain) {
            return None;
        }
        let width = listed().map(Outcomes::width).max().unwrap_or(0);
        let kinds: &[u8] = if width > 1 {
            &[TO_BUNDLES]
        } else if cases.len() > 1 {
            &[TO_FACES, TO_SLOTS]
        } else {
            &[TO_SLOTS]
        };
        let (kind, tables) = kinds.iter().find_map(|&kind| Some((kind, self.case_tables(&cases, kind)?)))?;
        if self.with_notes() {
            if let Some((_, Some((table, _)))) =
                cases.iter().zip(tables).find(|((inputs, _), _)| self.is_story_of(inputs))
            {
                self.sample(table, Times::ONCE);
                self.emit(I::End {});
            }
            return Some(());
        }
        let cases = tables.iter().map(|table| Some(self.planner.plan.data.add(&table.as_ref()?.1))).collect();
        self.push(Op::Shortcut { by, kind, cases });
        self.add_cost(Cost::drops(width as u64));
        Some(())
    }

    /// The tables for a shortcut of that kind, if they all fit.
    fn case_tables(&self, cases: &[Case], kind: u8) -> Option<Vec<CaseTable>> {
        let table = |outcomes: &Outcomes| {
            let faces = if kind == TO_FACES { Some(outcomes.faces(MOST_FACES)?) } else { None };
            let table = AliasTable::new(faces.as_ref().unwrap_or(outcomes), kind == TO_BUNDLES, self.with_notes())?;
            let bytes = faces.as_ref().map_or_else(|| table.bytes.clone(), face_list);
            Some((table, bytes))
        };
        let tables = cases
            .iter()
            .map(|(_, outcomes)| outcomes.as_ref().map_or(Some(None), |outcomes| table(outcomes).map(Some)));
        let tables: Vec<_> = tables.collect::<Option<_>>()?;
        let distinct: FxHashSet<&[u8]> = tables.iter().flatten().map(|(_, bytes)| &bytes[..]).collect();
        let fits = cases.len() == 1 || distinct.iter().map(|bytes| bytes.len()).sum::<usize>() <= MOST_BYTES;
        fits.then_some(tables)
    }

    fn cases(&mut self, table: &Table, needs: &Needs, by: [Selector; 2]) -> Option<Vec<Case>> {
        let count = by[0].cases * by[1].cases;
        if u64::from(count) > MOST_CASES {
            return None;
        }
        let range = |&id: &InputId| (Variable::Input(id), self.model[id].domain.least..=self.model[id].domain.most);
        let ranges: Vec<_> = needs.inputs.iter().rev().map(range).collect();
        let cases = (0..count).map(|case| {
            let inputs = inputs_of(&ranges, case.into());
            let holds = |&position: &usize| {
                self.model.eval(&self.model.requires[position].condition, &inputs).is_ok_and(|holds| !holds.is_zero())
            };
            let outcomes = if needs.requires.iter().all(holds) {
                Some(self.flatten(false, |flattener, _| flattener.block(&table.body, &inputs))?)
            } else {
                None
            };
            Some((inputs, outcomes))
        });
        cases.collect()
    }
}
