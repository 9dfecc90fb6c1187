//! An edit sees only the patched tables' own lines, so it warns of what their rolls still drop unchanged.

use rustc_hash::{FxHashMap, FxHashSet};

use super::bulk::{self, Bulk};
use super::catalogue::Cover;
use super::search::{self, Found};
use crate::diagnostic::{Diagnostic, codes};
use crate::syntax::ast::{Action, Edit, Expr, ExprKind, ItemScope, Items, Line, Table, Target};

/// The tables, as one layer sees them.
pub(super) struct Layer<'a> {
    pub table: &'a dyn Fn(&str) -> Option<&'a Table>,
    /// Whether some patch of the layer edits it. That patch answers for what it rolls.
    pub is_patched: &'a dyn Fn(&Table) -> bool,
}

fn roll(line: &Line) -> Option<(&str, &[Expr])> {
    if let Action::Roll { table, arguments, .. } = &line.action { Some((&table.text, arguments)) } else { None }
}

pub(super) fn warn(bulk: &mut Bulk, edit: &Edit, target: &Target, found: &[Found]) {
    if matches!(target, Target::Roll(_)) {
        return;
    }
    let is_edited = |table: &str| {
        bulk.edits
            .iter()
            .filter_map(bulk::target)
            .any(|other| matches!(other, Target::Roll(name) if *name.text == *table))
    };
    let (mut known, mut warned, mut warnings) = (FxHashMap::default(), FxHashSet::default(), Vec::new());
    let (catalogue, layer, name) = (bulk.catalogue, bulk.layer, bulk::spelt(target));
    // An argument may be what the rolled table drops.
    let is_passed = |argument: &Expr| match &*argument.kind {
        ExprKind::Name(item) => {
            !matches!(target, Target::All(_)) && catalogue.of_name(&item.text, target, &[]) == Cover::All
        }
        ExprKind::Tag(tag) => {
            let items = Items { scope: ItemScope::Tagged(tag.clone()), filter: None, span: tag.span };
            catalogue.of_items(&items, target, &[]) != Cover::None
        }
        _ => false,
    };
    let unpatched = |name: &str| (layer.table)(name).filter(|table| !(layer.is_patched)(table));
    let mut drops = |start: &str| {
        let (mut waiting, mut seen) = (Vec::from_iter(unpatched(start)), FxHashSet::default());
        while let Some(table) = waiting.pop() {
            let (drops, rolled) = known.entry(&*table.name.text).or_insert_with(|| {
                let found = search::find(table, &table.body, target, catalogue);
                let rolls = || found.rolls.iter().filter_map(|line| roll(line));
                let drops = found.is_any()
                    || rolls().any(|(name, arguments)| unpatched(name).is_some() && arguments.iter().any(is_passed));
                (drops, rolls().filter_map(|(name, _)| unpatched(name)).collect::<Vec<_>>())
            });
            if *drops {
                return true;
            }
            waiting.extend(rolled.iter().filter(|table| seen.insert(&*table.name.text)));
        }
        false
    };
    for line in found.iter().flat_map(|found| &found.rolls) {
        let Some((table, arguments)) = roll(line).filter(|(table, _)| !warned.contains(table) && !is_edited(table))
        else {
            continue;
        };
        if (unpatched(table).is_some() && arguments.iter().any(is_passed)) || drops(table) {
            warned.insert(table);
            let title = format!("`{table}` drops `{name}` too, and this edit does not reach it");
            let diagnostic =
                Diagnostic::new(codes::PATCH_MISSES, edit.span, title).related(line.action_span, "it is rolled here");
            let help = format!("give it a `patch table {table}` of its own, or edit its `roll {table}` lines");
            warnings.push(diagnostic.help(help).about([table.to_owned()]));
        }
    }
    bulk.warner.diagnostics.extend(warnings);
}
