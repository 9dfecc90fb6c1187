//! Lines that come out in few ways over their inputs and state: a map gives the class of equal odds,
//! and the class an alias table of whole outcomes. No branch depends on an input or on luck.

mod digits;

use indexmap::{IndexMap, IndexSet};
use lootrt::format::classes::{BUNDLED_ITEMS, FORBIDDEN, Stretch};
use lootrt::format::data::AliasHeader;
use lootrt::format::wire::Field;

use self::digits::Cases;
pub(super) use self::digits::{enum_reading, start_of_map};
use super::int::Int;
use super::{Builder, Lowered};
use crate::config::Optimise;
use crate::model::{Action, Expr, Line, Needs};
use crate::number::Number;
use crate::plan::code::{Cost, DataId, I, Op};
use crate::plan::flat::{ClassTable, Layout, Outcomes, class_tables};
use crate::plan::notes::Note;

/// The bytes that a map with its alias tables may take for each node of the lines that it stands for.
#[derive(Clone, Copy)]
struct Room {
    slots: usize,
    bundles: usize,
}

const OF_SOME_LINES: Room = Room { slots: 12, bundles: 12 };
/// A table that is one pick is rolled in its caller's code, which is worth far more.
const OF_A_TABLE: Room = Room { slots: 48, bundles: 128 };
const MOST_BYTES: usize = 3_584;
/// Each value of a counter is a class of its own, and few tables have one.
const ROOM_FOR_STATE: usize = 4;
const MOST_LINES: usize = 8;

/// Some lines as one pick.
struct ByClass {
    lines: usize,
    cases: Cases,
    layout: Layout,
    items: Vec<u32>,
    most_drops: usize,
    header: AliasHeader,
    /// For each case.
    tables: Vec<ClassTable>,
    map: Vec<u8>,
}

/// The readings, the place of what each case has, and then each of those once.
fn map_of<'a>(mut bytes: Vec<u8>, cases: impl ExactSizeIterator<Item = &'a Vec<u8>>) -> Option<Vec<u8>> {
    let (mut places, mut end) = (IndexMap::<&[u8], usize>::new(), bytes.len() + 2 * cases.len());
    for class in cases {
        let place = *places.entry(class).or_insert_with(|| {
            end += class.len();
            end - class.len()
        });
        u16::try_from(place).ok().filter(|&place| place < FORBIDDEN)?.write(&mut bytes);
    }
    bytes.extend(places.into_keys().flatten());
    Some(bytes)
}

impl Builder<'_, '_> {
    /// Makes one pick of as many of the first lines as it can, and tells how many that is.
    pub(super) fn sample_by_class(&mut self, lines: &[Line]) -> Lowered<usize> {
        self.longest_by_class(lines).map_or(Ok(0), |found| self.pick_by_class(found))
    }

    /// The same for all the lines of a public table, or none.
    pub(super) fn whole_by_class(&mut self, lines: &[Line]) -> Lowered<bool> {
        let is_short = self.planner.aim == Optimise::Speed && lines.len() <= MOST_LINES;
        let cases = is_short.then(|| self.with_lines(&Cases::default(), lines)).flatten().filter(|it| it.count() > 1);
        let found = cases.and_then(|cases| self.by_class(lines, &cases, OF_A_TABLE));
        found.map_or(Ok(false), |found| self.pick_by_class(found).map(|_| true))
    }

    fn pick_by_class(&mut self, found: ByClass) -> Lowered<usize> {
        self.spend(found.lines + found.map.len() / 256)?;
        let ByClass { layout, items, most_drops, header, .. } = found;
        let headed = |map: &[u8]| {
            let mut bytes = Vec::new();
            header.write(&mut bytes);
            [&bytes, map].concat()
        };
        if self.with_notes() {
            // Equal drops may come by different lines, so each case needs notes of its own.
            let mut numbered = found.cases.readings(self.model).unwrap_or_default();
            (0..found.tables.len() as u16).for_each(|case| case.write(&mut numbered));
            let (map, work, mut tables) = (self.data.add(&numbered), self.work, found.tables.into_iter());
            let case = self.compute([], [0, found.cases.count() as i128 - 1], |to, []| I::Class { to, map })?;
            let arms = self.switch(case, |this, _| {
                let Some(table) = tables.next() else { return Ok(()) };
                let map =
                    this.data.add(&headed(&map_of(start_of_map(&[]), [&table.bytes].into_iter()).unwrap_or_default()));
                this.push(Op::PickBy { layout, map, items: items.clone(), inputs: Vec::new() });
                this.note(|| Note::Sampled { times: None, least: 1, span: 1, columns: table.notes });
                Ok(())
            })?;
            self.arms(arms.into_iter().map(|(label, code, ())| (label, code)));
            self.work = work;
        } else {
            let map = self.data.add(&headed(&found.map));
            self.push(Op::PickBy { layout, map, items, inputs: found.cases.inputs() });
        }
        self.add_cost(Cost::drops(most_drops as u64));
        if let Layout::Settings(_) = layout {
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
                let Some(longer) = self.by_class(&lines[..count], &cases, OF_SOME_LINES) else { break };
                found = Some(longer);
            }
        }
        found
    }

    fn by_class(&mut self, lines: &[Line], cases: &Cases, room: Room) -> Option<ByClass> {
        let (mut all, mut items) = (Vec::<Outcomes>::new(), IndexSet::new());
        for case in 0..cases.count() {
            let mut outcomes = self.in_case(cases, case, |this| {
                this.flatten(false, |flattener, scope| flattener.setting_state().block(lines, scope))
            })?;
            outcomes.rename(|item| items.insert_full(item).0 as u32);
            all.push(outcomes);
        }
        let changes = all.iter().flat_map(|outcomes| &outcomes.list).flat_map(|outcome| &outcome.changes);
        let states = changes.map(|change| change.state);
        let bytes = |each: usize| (each * cases.nodes).min(MOST_BYTES);
        let most_drops = all.iter().map(Outcomes::width).max()?;
        let (layout, most_items, room) = match (states.clone().min().zip(states.max()), most_drops > 1) {
            (None, false) => (Layout::Slots, u8::MAX.into(), bytes(room.slots)),
            (None, true) => (Layout::Bundles, BUNDLED_ITEMS, bytes(room.bundles)),
            (Some(states), false) => {
                (Layout::Settings(states.into()), u8::MAX.into(), ROOM_FOR_STATE * bytes(room.slots))
            }
            (Some(_), true) => return None,
        };
        (items.len() <= most_items).then_some(())?;
        let (header, tables) = class_tables(&all, layout, self.with_notes())?;
        let map = map_of(cases.readings(self.model)?, tables.iter().map(|table| &table.bytes))?;
        (map.len() <= room).then_some(())?;
        // An outcome with no drop still names the first item.
        let items = if items.is_empty() { vec![0] } else { items.into_iter().collect() };
        Some(ByClass { lines: lines.len(), cases: cases.clone(), layout, items, most_drops, header, tables, map })
    }

    fn in_case<T>(&mut self, cases: &Cases, case: usize, work_out: impl FnOnce(&mut Self) -> T) -> T {
        let bound = self.bindings.len();
        cases.sample(case).for_each(|(variable, value)| self.bindings.bind(variable, Int::constant(value)));
        let result = work_out(self);
        self.bindings.truncate(bound);
        result
    }

    /// A map that gives the stretch of some rows that is open in each case of these expressions.
    pub(super) fn stretches<'e>(
        &mut self,
        exprs: impl Iterator<Item = &'e Expr>,
        open: impl Fn(&Self) -> Option<Stretch>,
    ) -> Option<DataId> {
        let cases = self.cases_of(exprs)?;
        let each = (0..cases.count()).map(|case| {
            let mut bytes = Vec::new();
            self.in_case(&cases, case, |this| open(this))?.write(&mut bytes);
            Some(bytes)
        });
        let stretches: Vec<_> = each.collect::<Option<_>>()?;
        Some(self.data.add(&map_of(cases.readings(self.model)?, stretches.iter())?))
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
