//! Alias tables for the classes of one map. They all roll the same dice, and each column holds both its outcomes.

use dashu_base::Gcd;
use lootrt::format::classes::{KEEP, ListedBundle, ListedSlot, Setting};
use lootrt::format::data::{AliasHeader, Packed, Slot};
use lootrt::format::wire::Field;

use super::Outcomes;
use super::alias::MOST_PRODUCT;
use super::outcomes::{Outcome, lcm};
use crate::plan::notes::Answers;

/// What the outcomes are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Layout {
    Slots,
    Bundles,
    /// Of these state variables, which may be the same one.
    Settings([u16; 2]),
}

pub(crate) struct ClassTable {
    pub bytes: Vec<u8>,
    /// As an alias table's, with each column's other outcome in an entry past the columns.
    pub notes: Vec<(usize, Answers)>,
}

/// The header, and a table for each of `all`, if they fit the short fields. Their items are places in a list.
pub(crate) fn class_tables(
    all: &[Outcomes],
    layout: Layout,
    with_notes: bool,
) -> Option<(AliasHeader, Vec<ClassTable>)> {
    let split = |it: &Outcomes| if layout == Layout::Bundles { it.with_one_die() } else { Some(it.clone()) };
    let all: Vec<Outcomes> = all.iter().map(split).collect::<Option<_>>()?;
    let columns = u64::from(u8::try_from(all.iter().map(|it| it.list.len() - 1).max()?.max(1)).ok()?);
    let height = all.iter().try_fold(1, |height, it| lcm(height, it.total / it.total.gcd(columns)))?;
    let area = u64::from(u32::try_from(height).ok()?) * columns;
    let spans = all.iter().flat_map(|it| &it.list).try_fold(1, |spans, it| lcm(spans, it.widest().1.into()))?;
    let product = area.checked_mul(spans).filter(|&product| product <= MOST_PRODUCT)?;
    let table = |Outcomes { list, total }: &Outcomes| {
        let packed = pack(list.iter().map(|outcome| outcome.weight * (area / total)).collect(), height);
        let mut bytes = Vec::new();
        for &(cut, both) in &packed {
            (cut as u32).write(&mut bytes);
            both.into_iter().try_for_each(|outcome| write(&list[outcome], layout, &mut bytes))?;
        }
        let sides = [0, 1].into_iter().flat_map(|side| packed.iter().map(move |(_, both)| both[side]));
        let notes = (packed.len()..).zip(sides).filter(|_| with_notes);
        Some(ClassTable {
            bytes,
            notes: notes.map(|(other, outcome)| (other, list[outcome].answers.clone())).collect(),
        })
    };
    let header = AliasHeader { product, shape: Packed::new(height, columns as usize) };
    Some((header, all.iter().map(table).collect::<Option<_>>()?))
}

/// Fills columns of that height, each with a cut and two outcomes. The areas may be one more than the
/// columns that they add up to: the least and the greatest then always fill one between them.
fn pack(mut areas: Vec<u64>, height: u64) -> Vec<(u64, [usize; 2])> {
    let column = || {
        let left = || (0..areas.len()).filter(|&outcome| areas[outcome] > 0);
        let (least, most) = (left().min_by_key(|&it| areas[it])?, left().max_by_key(|&it| areas[it])?);
        let cut = areas[least].min(height);
        areas[least] -= cut;
        areas[most] -= height - cut;
        Some((cut, [least, most]))
    };
    std::iter::from_fn(column).collect()
}

fn write(outcome: &Outcome, layout: Layout, bytes: &mut Vec<u8>) -> Option<()> {
    let listed = |Slot { item, least, span }| {
        Some(ListedSlot { item: item.try_into().ok()?, span: span.try_into().ok()?, least })
    };
    match layout {
        Layout::Slots => listed(outcome.first_slot())?.write(bytes),
        Layout::Bundles => bundle(outcome)?.write(bytes),
        Layout::Settings(states) => {
            outcome.changes.iter().all(|change| states.contains(&change.state) && change.value != KEEP).then_some(())?;
            let change = |state| outcome.changes.iter().find(|change| change.state == state);
            let [first, second] = states.map(|state| change(state).map_or(KEEP, |change| change.value));
            Setting { slot: listed(outcome.first_slot())?, first, second }.write(bytes);
        }
    }
    Some(())
}

fn bundle(outcome: &Outcome) -> Option<ListedBundle> {
    let (mut items, mut counts, (varied, span)) = (0, 0, outcome.widest());
    for (position, slot) in outcome.slots().iter().enumerate() {
        u8::try_from(slot.least.checked_add(slot.span - 1)?).ok()?;
        items |= (slot.item as u16) << (4 * position);
        counts |= u32::from(slot.least) << (8 * position);
    }
    let shape = (32 * outcome.slots().len() + 8 * varied) as u8;
    Some(ListedBundle { counts, items, span: span.try_into().ok()?, shape })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_outcome_gets_exactly_its_area_of_the_columns() {
        let cases: [&[u64]; 5] = [&[1], &[3, 1], &[1, 1, 1], &[1, 999_999_999], &[5, 90, 1, 1, 30, 7, 7, 64]];
        for (weights, columns) in
            cases.into_iter().flat_map(|it| ((it.len() as u64 - 1).max(1)..12).map(move |n| (it, n)))
        {
            let (areas, height) = (Vec::from_iter(weights.iter().map(|weight| weight * columns)), weights.iter().sum());
            let (packed, mut found) = (pack(areas.clone(), height), vec![0; weights.len()]);
            for (cut, [own, other]) in &packed {
                found[*own] += cut;
                found[*other] += height - cut;
            }
            assert_eq!((packed.len() as u64, found), (columns, areas));
        }
    }
}
