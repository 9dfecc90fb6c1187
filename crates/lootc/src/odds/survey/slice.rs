//! The backward slice of a table: the state, properties and marks that a question depends on.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::alike::Alike;
use super::needed::Needed;
use super::{ByAddress, ClassCache, Classes, Focus, Key, Plan, Survey, Touches};
use crate::model::{Action, ExprKind, ItemId, Model, PropertyId, Reads, SetId, TableId};
use crate::odds::Case;
use crate::odds::memory::Cell;
use crate::odds::walk::{each_action, each_part, opened_tables};

/// Each round finds what the last one's finds depend on. After so many, all that is set is taken.
const ROUNDS: usize = 12;

/// It is empty if nothing ties one line to another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Slice {
    /// What lines can change, and the question depends on.
    pub needed: BTreeSet<Key>,
    /// The question counts parts, and the table has some.
    pub counts_parts: bool,
    /// The sets that it depends on. An item's mark for one is the bit at its position here.
    pub sets: Vec<SetId>,
    /// Those of them whose members the case leaves open.
    pub open_sets: Vec<SetId>,
    /// The classes of every `distinct` block.
    pub classes: Vec<Classes>,
    /// The `holds` conditions that it depends on.
    pub watchers: Vec<ByAddress>,
    /// The properties that are read just once for each drop, so that they can stay undrawn until then.
    pub read_once: BTreeSet<PropertyId>,
    /// For cells that are only compared with constants: the values at which a comparison can change.
    pub cuts: BTreeMap<Cell, Vec<i64>>,
    pub alike: Alike,
    /// The tables of the containers that may be opened.
    pub containers: Vec<TableId>,
}

impl Slice {
    /// Of the case, only its sets are looked at.
    pub(crate) fn new(model: &Model, table: TableId, focus: &Rc<Focus>, case: &Case, cache: &Rc<ClassCache>) -> Self {
        let tables = if focus.opened { opened_tables(model, table) } else { vec![table] };
        let (asked, mut reads) = (focus.reads(), Reads::default());
        tables.iter().for_each(|table| reads.include(&model[*table].reads));
        let counts_parts = reads.adds_parts && focus.counts_parts();
        let mut slice = Self { counts_parts, containers: tables[1..].to_vec(), ..Self::default() };
        let sees_with = asked.drop || focus.split.property.is_some() || counts_parts;
        let has_with = reads.adds_parts || !reads.sets_properties.is_empty();
        let remembers = reads.changes_state() || reads.distinct || !reads.sets.is_empty();
        if !(remembers || (sees_with && has_with) || focus.needs_kinds()) {
            return slice;
        }
        for table in tables.iter().filter(|table| model[**table].reads.distinct) {
            each_action(model, *table, &mut |action| {
                if let Action::Distinct(block) = action {
                    slice.classes.extend(Some(cache.of(block)).filter(|new| !slice.classes.contains(new)));
                }
            });
        }
        let roots = || tables.iter().map(|table| Needed::Table(*table, false));
        let mut round = 0;
        let survey = loop {
            let survey = Survey { model, plan: Plan::new(focus.clone(), slice.clone(), cache.clone()) };
            let mut touches = survey.wanted();
            roots().for_each(|root| survey.add(root, &mut touches));
            round += 1;
            if round == ROUNDS {
                touches.reads.extend(reads.sets_state.iter().map(|state| Key::Cell(Cell::State(*state))));
                touches.reads.extend(reads.sets_properties.iter().map(|property| Key::Cell(Cell::Property(*property))));
                touches.reads.insert(Key::AnyItem);
            }
            if !slice.grow(&survey, touches.reads, &reads, case) {
                break survey;
            }
        };
        slice.cuts = survey.cuts(roots().collect());
        slice.read_once = read_once(focus, &asked, &reads);
        if slice.marks() {
            slice.alike = Alike::new(&survey, roots().collect(), case);
        }
        slice
    }

    /// Tells whether any of the keys is new.
    fn grow(&mut self, survey: &Survey, keys: BTreeSet<Key>, table: &Reads, case: &Case) -> bool {
        let before = self.needed.len();
        for key in keys {
            let changes = match key {
                Key::Input(_) | Key::Local(_) => false,
                Key::Cell(Cell::State(state)) => table.sets_state.contains(&state),
                Key::Cell(Cell::Property(property)) => table.sets_properties.contains(&property),
                Key::Cell(Cell::Holds(_)) => table.adds_parts,
                Key::Cell(Cell::Size(_) | Cell::Room(_)) | Key::Set(_) | Key::Item(_) | Key::AnyItem | Key::Marks => {
                    true
                }
            };
            match key {
                _ if !changes || !self.needed.insert(key) => {}
                Key::Cell(Cell::Holds(address)) => {
                    self.watchers.push(ByAddress(survey.plan.holds.borrow()[&address].clone()));
                }
                Key::Set(set) => {
                    self.sets.push(set);
                    self.open_sets.extend(case.members(set).is_none().then_some(set));
                }
                _ => {}
            }
        }
        // In order of place and not of address, so that the work is the same on every run.
        self.watchers.sort_by_key(|holds| holds.0.span());
        self.needed.len() > before
    }

    pub(crate) fn is_tied(&self) -> bool {
        !self.needed.is_empty()
    }

    /// Whether drops leave marks.
    pub(crate) fn marks(&self) -> bool {
        self.needed.last() == Some(&Key::Marks)
    }

    /// The items whose marks a drop of this one may read and change.
    pub(crate) fn marked_for(&self, item: ItemId) -> impl Iterator<Item = ItemId> {
        self.classes.iter().filter_map(move |classes| classes.leader(item)).chain([item])
    }

    /// The bit that marks the members of a set, if they are known.
    pub(crate) fn bit_of(&self, set: SetId) -> Option<u8> {
        let position = self.sets.iter().position(|own| *own == set).filter(|_| !self.open_sets.contains(&set))?;
        u8::try_from(position).ok()
    }
}

impl Survey<'_> {
    /// What has to be known after the roll.
    fn wanted(&self) -> Touches {
        let focus = &self.plan.focus;
        // One roll's question sees the state from before it; but the next roll's sees this one's.
        let asked = self
            .asked()
            .reads
            .iter()
            .filter(|key| focus.carrying || matches!(key, Key::Cell(cell) if cell.is_of_drop()));
        let states = focus.states.iter().map(|state| Key::Cell(Cell::State(*state)));
        let collected = focus.collected.iter().flat_map(|(items, _)| items);
        let collected = collected.map(|item| Key::Item(*item)).chain(focus.needs_kinds().then_some(Key::Marks));
        Touches { reads: asked.copied().chain(states).chain(collected).collect(), ..Touches::default() }
    }
}

fn read_once(focus: &Focus, asked: &Reads, table: &Reads) -> BTreeSet<PropertyId> {
    let once = |property: &&PropertyId| {
        let mut times = 0;
        for expr in focus.exprs() {
            each_part(expr, &mut |part| {
                times += usize::from(matches!(part.kind(), ExprKind::DropProperty(id) if id == *property));
            });
        }
        times == 1 && focus.split.property != Some(**property) && !table.properties.contains(property)
    };
    asked.properties.iter().filter(once).copied().collect()
}
