//! What changed in the odds between two rule sets. Tables, items and inputs are matched by name.

mod compare;
mod declarations;
mod joint;
mod schedule;
mod shape;
mod table;

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use joint::Joint;
use shape::{Shaper, Shapes};

use super::{Case, Counted, Figure, Memo, Roll, Selection, Space, Split, Summary};
use crate::model::{Model, TableId};

#[derive(Clone, Debug, Default)]
pub struct Diff {
    pub settings: Vec<Setting>,
    /// In order of name, without those whose rules are the same but for layout and order.
    pub tables: Vec<TableDiff>,
    /// The items that some table gives now and none gave before, in order of name.
    pub gained: Vec<Arc<str>>,
    pub lost: Vec<Arc<str>>,
}

/// A difference outside the tables: in a range, a default, a `require`, an id, a property or a tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    pub what: String,
    pub old: String,
    pub new: String,
}

#[derive(Clone, Debug)]
pub struct TableDiff {
    pub name: Arc<str>,
    pub fate: Fate,
    /// In order of item, then of inputs.
    pub changes: Vec<Change>,
    /// Every combination that both versions allow was compared, and not just samples.
    pub complete: bool,
    /// False if it only reaches an edit, and the budget ran out before it.
    pub compared: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Added,
    Removed,
    Changed,
    /// It is written differently, but every figure that is compared is equal in every case.
    Rewritten,
    /// No difference was found, but one cannot be ruled out.
    Unsure,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub subject: Subject,
    /// Each variable that matters, with its values as typed: `3`, `1..19` or `dungeon|raid`.
    pub inputs: Vec<(String, String)>,
    pub detail: Detail,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Subject {
    Item(Arc<str>),
    /// An item, a property, and a value of it.
    Rolled(Arc<str>, Arc<str>, String),
    /// An item over endless rolls.
    LongRun(Arc<str>),
    /// All drops together. It is looked at where no item's own odds changed.
    Everything,
    State,
}

/// Each pair is the old, then the new.
#[derive(Clone, Debug, PartialEq)]
pub enum Detail {
    Odds(Box<[Summary; 2]>),
    /// The chance, mean and range are the same, but not the chance of this outcome.
    Outcome(String, Box<[Figure; 2]>),
    /// The figures are past the budget, and their bounds do not tell them apart.
    Unknown,
}

impl Diff {
    /// Whether all that is compared is known to be equal.
    pub fn is_empty(&self) -> bool {
        self.settings.is_empty() && self.tables.iter().all(|table| table.fate == Fate::Rewritten)
    }
}

/// For each table, the position of the first among them that reads the same and is sure to roll alike.
#[cfg(feature = "report")]
pub(crate) fn twins(model: &Model, tables: &[TableId]) -> Vec<usize> {
    let (shapes, mut first) = (Shapes::default(), rustc_hash::FxHashMap::default());
    let mut shaper = Shaper::new(model, &shapes);
    let key = |table: &TableId| (shaper.table(*table), &model[*table].reads.variables, &model[*table].reads.sets);
    tables.iter().map(key).enumerate().map(|(position, key)| *first.entry(key).or_insert(position)).collect()
}

/// Both must be free of errors. Where an edit reaches many large tables, only some are compared.
pub fn diff(old: &Model, new: &Model) -> Diff {
    diff_within(old, new, schedule::GLANCES)
}

/// The same, with a budget for the glances at large tables.
pub fn diff_within(old: &Model, new: &Model, glances: usize) -> Diff {
    let (joint, shapes) = (Joint::new(old, new), Shapes::default());
    let mut shapers = [old, new].map(|model| Shaper::new(model, &shapes));
    let names: BTreeSet<_> =
        old.public_tables().chain(new.public_tables()).map(|(_, table)| &table.about.name).collect();
    let (mut tables, mut edited) = (Vec::new(), IndexMap::<_, ([TableId; 2], Vec<_>)>::new());
    for name in names {
        let whole = |fate, changes| TableDiff { name: name.clone(), fate, changes, complete: true, compared: true };
        match [old, new].map(|model| model.table_named(name).filter(|table| model[*table].public)) {
            [Some(before), Some(after)] => {
                let pair = [shapers[0].table(before), shapers[1].table(after)];
                if pair[0] != pair[1] {
                    // Tables that are alike on both sides are compared once.
                    edited.entry(pair).or_insert(([before, after], Vec::new())).1.push(name);
                }
            }
            [Some(before), None] => {
                tables.push(whole(Fate::Removed, contents(old, before, |odds| [odds, Summary::NOTHING])))
            }
            [None, Some(after)] => {
                tables.push(whole(Fate::Added, contents(new, after, |odds| [Summary::NOTHING, odds])))
            }
            [None, None] => {}
        }
    }
    let pairs: Vec<_> = edited.values().map(|(pair, _)| *pair).collect();
    for ((_, names), found) in edited.values().zip(schedule::compare_all(&joint, &mut shapers, &pairs, glances)) {
        let compared = found.is_some();
        let (fate, changes, complete) = found.unwrap_or((Fate::Unsure, Vec::new(), false));
        let each = names.iter().map(|name| TableDiff {
            name: Arc::clone(name),
            fate,
            changes: changes.clone(),
            complete,
            compared,
        });
        tables.extend(each);
    }
    tables.sort_by(|one, other| one.name.cmp(&other.name));
    let [gained, lost] = [(old, 0), (new, 1)].map(|(without, side)| nowhere_in(without, &tables, side));
    let settings = [joint.settings(new), declarations::settings([old, new])].concat();
    Diff { settings, tables, gained, lost }
}

/// Every item, as a drop or as a part.
fn everything() -> Selection {
    Selection { counted: Counted::Both, ..Selection::default() }
}

/// The items of a table that only one side has, with bounds over all its inputs.
fn contents(model: &Model, table: TableId, pair: impl Fn(Summary) -> [Summary; 2]) -> Vec<Change> {
    let space = Space::of_table(model, table);
    let cases = space.regions(200, |case| Roll::new(model, table, case).open(&everything(), Split::ITEMS));
    let found = cases.unwrap_or_else(|| vec![Case::default()]).into_iter().flat_map(|case| {
        let items = Roll::new(model, table, &case).split(&everything(), Split::ITEMS).unwrap_or_default().into_iter();
        items
            .filter_map(|(kind, odds)| Some((kind.item?, odds)))
            .map(|(item, odds)| {
                (Subject::Item(model[item].about.name.clone()), case.clone(), Detail::Odds(Box::new(pair(odds))))
            })
            .collect::<Vec<_>>()
    });
    table::gather(&space, found.collect(), true)
}

/// Of the items that some change shows absent on one side, those that no table of that side gives.
fn nowhere_in(model: &Model, tables: &[TableDiff], side: usize) -> Vec<Arc<str>> {
    let changes = tables.iter().flat_map(|table| &table.changes);
    let mut absent: BTreeSet<_> = changes
        .filter_map(|change| match (&change.subject, &change.detail) {
            (Subject::Item(item), Detail::Odds(odds)) if odds[side].chance.is_zero() => Some(item.clone()),
            _ => None,
        })
        .collect();
    let items = model.items().filter(|(_, item)| absent.contains(&item.about.name)).map(|(id, _)| id);
    let selection = Selection { items: Some(items.collect()), ..everything() };
    let memo = Memo::default();
    for (table, _) in model.public_tables() {
        if absent.is_empty() {
            break;
        }
        let cases = Space::of_table(model, table)
            .regions(200, |case| Roll::new(model, table, case).sharing(&memo).open(&selection, Split::ITEMS));
        for mut case in cases.unwrap_or_else(|| vec![Case::default()]) {
            model[table].reads.sets.iter().for_each(|set| case.open_set(*set));
            let given = Roll::new(model, table, &case)
                .sharing(&memo)
                .split(&selection, Split::ITEMS)
                .unwrap_or_default()
                .into_keys();
            given.filter_map(|kind| kind.item).for_each(|item| _ = absent.remove(&model[item].about.name));
        }
    }
    absent.into_iter().collect()
}
