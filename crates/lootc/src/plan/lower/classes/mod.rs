//! Lines that come out in few ways over their inputs and state: a map gives the class of equal odds,
//! and the class an alias table of whole outcomes. No branch depends on an input or on luck.

mod digits;

use indexmap::{IndexMap, IndexSet};
use lootrt::format::classes::FORBIDDEN;
use lootrt::format::wire::Field;

use self::digits::Cases;
pub(super) use self::digits::enum_reading;
use super::int::Int;
use super::{Builder, Lowered};
use crate::config::Optimise;
use crate::model::{Action, Line, Needs};
use crate::number::Number;
use crate::plan::code::{Cost, I, Op};
use crate::plan::flat::{AliasTable, Layout, Outcomes};
use crate::plan::notes::Note;

/// A map with its alias tables may take this many bytes for each node of the lines that it stands for.
const BYTES_A_NODE: usize = 64;
const MOST_BYTES: usize = 3_072;
/// Each value of a counter is a class of its own, and few tables have one.
const ROOM_FOR_STATE: usize = 4;
const MOST_LINES: usize = 8;

/// Some lines as one pick.
struct ByClass {
    lines: usize,
    cases: Cases,
    layout: Layout,
    items: Vec<u32>,
    /// For each case.
    tables: Vec<AliasTable>,
    map: Vec<u8>,
}

/// The readings, the place of each case's alias table, and then each of those once.
fn map_of(mut bytes: Vec<u8>, tables: &[AliasTable]) -> Option<Vec<u8>> {
    let (mut places, mut end) = (IndexMap::<&[u8], usize>::new(), bytes.len() + 2 * tables.len());
    for table in tables {
        let place = *places.entry(&table.bytes).or_insert_with(|| {
            end += table.bytes.len();
            end - table.bytes.len()
        });
        u16::try_from(place).ok().filter(|&place| place < FORBIDDEN)?.write(&mut bytes);
    }
    bytes.extend(places.into_keys().flatten());
    Some(bytes)
}

impl Builder<'_, '_> {
    /// Makes one pick of as many of the first lines as it can, and tells how many that is.
    pub(super) fn sample_by_class(&mut self, lines: &[Line]) -> Lowered<usize> {
        let Some(found) = self.longest_by_class(lines) else { return Ok(0) };
        self.spend(found.lines + found.map.len() / 256)?;
        let most_drops = found.tables.iter().map(|table| table.most_drops).max().unwrap_or(0);
        let ByClass { layout, items, .. } = found;
        if self.with_notes() {
            // Equal drops may come by different lines, so each case needs notes of its own.
            let mut numbered = found.cases.readings(self.model).unwrap_or_default();
            (0..found.tables.len() as u16).for_each(|case| case.write(&mut numbered));
            let (map, work, mut tables) = (self.data.add(&numbered), self.work, found.tables.into_iter());
            let case = self.compute([], [0, found.cases.count() as i128 - 1], |to, []| I::Class { to, map })?;
            let arms = self.switch(case, |this, _| {
                let Some(table) = tables.next() else { return Ok(()) };
                let map = this.data.add(&map_of(vec![0], std::slice::from_ref(&table)).unwrap_or_default());
                this.push(Op::PickBy { layout, map, items: items.clone(), inputs: Vec::new() });
                this.note(|| Note::Sampled { times: None, least: 1, span: 1, columns: table.notes });
                Ok(())
            })?;
            self.arms(arms.into_iter().map(|(label, code, ())| (label, code)));
            self.work = work;
        } else {
            let map = self.data.add(&found.map);
            self.push(Op::PickBy { layout, map, items, inputs: found.cases.inputs() });
        }
        self.add_cost(Cost::drops(most_drops as u64));
        if layout == Layout::Settings {
            self.bindings.forget_state();
        }
        Ok(found.lines)
    }

    fn longest_by_class(&mut self, lines: &[Line]) -> Option<ByClass> {
        if self.planner.aim != Optimise::Speed || !self.can_flatten() {
            return None;
        }
        let (mut cases, mut count, mut found) = (Cases::default(), 0, None);
        while let Some(line) = lines.get(count).filter(|_| count < MOST_LINES) {
            // A `let` ties together all the lines from there on.
            let end = if matches!(line.action, Action::Let { .. }) { lines.len() } else { count + 1 };
            let Some(more) = self.with_lines(&cases, &lines[count..end]) else { break };
            (cases, count) = (more, end);
            if cases.count() > 1 {
                let Some(longer) = self.by_class(&lines[..count], &cases) else { break };
                found = Some(longer);
            }
        }
        found
    }

    fn by_class(&mut self, lines: &[Line], cases: &Cases) -> Option<ByClass> {
        let (mut all, mut items) = (Vec::<Outcomes>::new(), IndexSet::new());
        for case in 0..cases.count() {
            let mut outcomes = self.in_case(cases, case, |this| {
                this.flatten(false, |flattener, scope| flattener.setting_state().block(lines, scope))
            })?;
            outcomes.rename(|item| items.insert_full(item).0 as u32);
            all.push(outcomes);
        }
        let layout = match (all.iter().any(Outcomes::sets_state), all.iter().any(|outcomes| outcomes.width() > 1)) {
            (false, false) => Layout::Slots,
            (false, true) => Layout::Bundles,
            (true, false) => Layout::Settings,
            (true, true) => return None,
        };
        let tables: Vec<AliasTable> =
            all.iter().map(|it| AliasTable::new(it, layout, self.with_notes())).collect::<Option<_>>()?;
        let room =
            (BYTES_A_NODE * cases.nodes).min(MOST_BYTES) * if layout == Layout::Settings { ROOM_FOR_STATE } else { 1 };
        let map = map_of(cases.readings(self.model)?, &tables).filter(|map| map.len() <= room && items.len() < 256)?;
        // An outcome with no drop still names the first item.
        let items = if items.is_empty() { vec![0] } else { items.into_iter().collect() };
        Some(ByClass { lines: lines.len(), cases: cases.clone(), layout, items, tables, map })
    }

    fn in_case<T>(&mut self, cases: &Cases, case: usize, work_out: impl FnOnce(&mut Self) -> T) -> T {
        let bound = self.bindings.len();
        cases.sample(case).for_each(|(variable, value)| self.bindings.bind(variable, Int::constant(value)));
        let result = work_out(self);
        self.bindings.truncate(bound);
        result
    }

    /// Refuses what the `require`s forbid with one instruction, or tells that it did nothing.
    pub(super) fn require_by_class(&mut self, needs: &Needs) -> Option<()> {
        let conditions = || needs.requires.iter().map(|&position| (position, &self.model.requires[position].condition));
        let conditions: Vec<_> = conditions().collect();
        (self.planner.aim == Optimise::Speed && !conditions.is_empty()).then_some(())?;
        let cases = self.cases_of(conditions.iter().map(|(_, condition)| *condition))?;
        let mut bytes = cases.readings(self.model)?;
        for case in 0..cases.count() {
            let broken = self.in_case(&cases, case, |this| {
                conditions.iter().find(|(_, condition)| this.known(condition).as_ref().is_none_or(Number::is_zero))
            });
            broken
                .map_or(Some(0), |&(position, _)| FORBIDDEN.checked_add(position.try_into().ok()?))?
                .write(&mut bytes);
        }
        let instruction = I::Class { to: self.register(), map: self.data.add(&bytes) };
        self.emit(instruction);
        Some(())
    }
}
