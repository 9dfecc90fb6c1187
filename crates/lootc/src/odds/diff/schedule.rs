//! Decides how closely each edited table is looked at, so that an edit under a whole game ends in good time.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::everything;
use super::joint::Joint;
use super::shape::Shaper;
use super::table::{Comparison, Pair};
use crate::model::{Action, ItemId, Model, TableId};
use crate::odds::budget::STEPS;
use crate::odds::{Memo, Selection};
use crate::prove::reach;

/// A table that rolls more than this many, directly or not, is large.
const LARGE: usize = 100;
/// So few large tables are compared in full, as small ones are. More each get a glance.
const FEW: usize = 3;
/// The usual budget. A glance costs the tables that one rolls, times the items that are looked at.
pub(super) const GLANCES: usize = 3_000_000;
/// How many tables share one memo, and one core.
const BATCH: usize = 128;
/// Once a batch has taken so many steps, the rest of its tables get a glance too.
const BATCH_STEPS: u64 = 3 * STEPS;

/// The finding for each pair, or None where the budget ran out. The smallest go first: they are nearest to the edit.
pub(super) fn compare_all(
    joint: &Joint,
    shapers: &mut [Shaper; 2],
    pairs: &[[TableId; 2]],
    mut budget: usize,
) -> Vec<Option<Comparison>> {
    let mut sized: Vec<_> =
        pairs.iter().enumerate().map(|(at, pair)| (reach(&joint.model, &pair[1..]).len(), at)).collect();
    sized.sort_unstable();
    let has_many_large = sized.iter().filter(|(size, _)| *size > LARGE).count() > FEW;
    let near = (pairs.len() > FEW).then(|| near_the_edits([joint.old, &joint.model], shapers));
    let batch_steps = if budget == usize::MAX { u64::MAX } else { BATCH_STEPS };
    let items = near.iter().flatten().flat_map(|selection| &selection.items).map(Vec::len).max().unwrap_or(0).max(1);
    let is_glanced = |size: usize| has_many_large && size > LARGE;
    sized.retain(|(size, _)| {
        let is_affordable = !is_glanced(*size) || budget > 0;
        budget = budget.saturating_sub(if is_glanced(*size) { size * items } else { 0 });
        is_affordable
    });
    let batches = crate::parallel::map(&Vec::from_iter(sized.chunks(BATCH)), |batch| {
        let memo = Memo::default();
        let each = batch.iter().map(|(size, at)| {
            let pair = Pair::new(joint, pairs[*at], &memo);
            let glance = near.as_ref().filter(|_| is_glanced(*size) || memo.steps() > batch_steps);
            (*at, glance.map_or_else(|| pair.compare(), |near| pair.glance(near)))
        });
        each.collect::<Vec<_>>()
    });
    let mut found = vec![None; pairs.len()];
    batches.into_iter().flatten().for_each(|(at, comparison)| found[at] = Some(comparison));
    found
}

/// The items under the tables that differ though all that they roll is as it was.
fn near_the_edits(models: [&Model; 2], shapers: &mut [Shaper; 2]) -> [Selection; 2] {
    let shapes = [0, 1].map(|side| Vec::from_iter(models[side].tables().map(|(id, _)| shapers[side].table(id))));
    let mut names = BTreeSet::new();
    for (side, model) in models.into_iter().enumerate() {
        let others = FxHashSet::from_iter(&shapes[1 - side]);
        let differs = |table: TableId| !others.contains(&shapes[side][table.index()]);
        let is_source = |table: &TableId| {
            let mut is_source = differs(*table);
            model[*table].each_action(&mut |action| {
                is_source &= !matches!(action, Action::Roll { table, .. } if differs(*table))
            });
            is_source
        };
        for table in reach(model, &Vec::from_iter(model.tables().map(|(id, _)| id).filter(is_source))) {
            model[table].each_action(&mut |action| {
                if let Action::Drop { item, .. } | Action::AddPart { item, .. } = action {
                    names.extend(item.as_constant().map(|item| &model[ItemId::from_value(item)].about.name));
                }
            });
        }
    }
    models.map(|model| {
        let items = model.items().filter(|(_, item)| names.contains(&item.about.name)).map(|(id, _)| id);
        Selection { items: Some(items.collect()), ..everything() }
    })
}
