//! Rows that hold several drops, under repeated columns such as `Item1, Chance1, Item2, Chance2`.

use std::collections::{BTreeMap, HashMap};

use super::header::{self, Role, folded};
use super::layout::Column;

/// The columns of one of a row's drops.
pub(super) type Slot = BTreeMap<Role, Column>;

const REPEATABLE: [Role; 11] = [
    Role::Item,
    Role::ItemId,
    Role::ItemLabel,
    Role::NestedTable,
    Role::Chance,
    Role::Weight,
    Role::Count,
    Role::Min,
    Role::Max,
    Role::Group,
    Role::Rolls,
];

/// A column's number if it has one, and how many of its role and number are to its left.
type Key = (Option<u32>, usize);

/// Takes the repeated columns out of `found`. A column that no drop can be found for stays.
pub(super) fn take(found: &mut Vec<(Option<Role>, Column)>) -> Vec<Slot> {
    let mut by_role: BTreeMap<Role, Vec<&Column>> = BTreeMap::new();
    for (role, column) in found.iter() {
        if let Some(role) =
            role.or_else(|| header::numbered_role(&column.header)).filter(|role| REPEATABLE.contains(role))
        {
            by_role.entry(role).or_default().push(column);
        }
    }
    let of = |role| by_role.get(&role).map_or(&[][..], Vec::as_slice);
    let items = if of(Role::ItemId).len() > of(Role::Item).len() { of(Role::ItemId) } else { of(Role::Item) };
    let repeat = items.iter().any(|column| header::number(&column.header).is_some())
        || items.iter().all(|column| column.is_mapped)
        || items.iter().all(|column| folded(&column.header) == folded(&items[0].header));
    if items.len() < 2 || !repeat || (of(Role::Chance).is_empty() && of(Role::Weight).is_empty()) {
        return Vec::new();
    }
    let positions: HashMap<Key, usize> = keys(items).into_iter().zip(0..).collect();
    let mut slots = vec![Slot::new(); items.len()];
    for (&role, columns) in &by_role {
        let keys = keys(columns);
        let slot_of: Vec<_> = match keys.iter().map(|key| positions.get(key).copied()).collect::<Vec<_>>() {
            // Headers that are numbered in another way, or not at all, pair off in order.
            matched if columns.len() == items.len() && matched.contains(&None) => (0..items.len()).map(Some).collect(),
            // There is no telling which of several like headers it goes with.
            _ if columns.len() != items.len() && positions.contains_key(&(None, 1)) && role != Role::Item => {
                vec![None; columns.len()]
            }
            matched => matched,
        };
        for (&column, slot) in columns.iter().zip(slot_of) {
            slot.map(|slot| slots[slot].insert(role, column.clone()));
        }
    }
    let taken: std::collections::HashSet<_> = slots.iter().flat_map(Slot::values).map(|column| column.index).collect();
    found.retain(|(_, column)| !taken.contains(&column.index));
    // A role that some drops have a column for is not for the rest to share.
    for (role, _) in found.iter_mut() {
        role.take_if(|role| slots.iter().any(|slot| slot.contains_key(role)));
    }
    slots
}

fn keys(columns: &[&Column]) -> Vec<Key> {
    let mut seen: HashMap<Option<u32>, usize> = HashMap::new();
    let key = |column: &&Column| {
        let number = header::number(&column.header);
        let earlier = seen.entry(number).or_default();
        *earlier += 1;
        (number, *earlier - 1)
    };
    columns.iter().map(key).collect()
}
