//! The drops that a question is about.

use std::collections::BTreeSet;

use super::{Rules, names};
use crate::failure::{Failure, Fallible};
use crate::model::{Expr, ExprKind, ItemId, Model, PropertyId};
use crate::odds::{Case, Mistake, Selection, explain_fault};
use crate::pipeline::Analysis;
use crate::resolve::Purpose;

/// The drops of an item or a `#tag`, or of every item, that meet a `--where`.
pub(super) fn select(rules: &mut Rules, items: Option<&str>, filter: Option<&str>) -> Fallible<Selection> {
    let filter = filter.map(|text| rules.expression("--where", text, Purpose::DropCondition)).transpose()?;
    let items = items.map(|typed| names::items(rules.model(), typed)).transpose()?;
    Ok(with_properties(rules.model(), Selection { items, filter, ..Selection::default() }))
}

/// Those that it reads of the drop, and not of its parts.
fn add_own_properties(expr: &Expr, properties: &mut BTreeSet<PropertyId>) {
    match expr.kind() {
        ExprKind::DropProperty(property) => properties.extend([property]),
        ExprKind::Holds { .. } => {}
        kind => kind.each_child(|child| add_own_properties(child, properties)),
    }
}

/// Leaves out the items that lack a property which the selection reads and no `with` rolls.
pub(crate) fn with_properties(model: &Model, mut selection: Selection) -> Selection {
    let mut properties = BTreeSet::new();
    selection.filter.iter().chain(&selection.weight).for_each(|expr| add_own_properties(expr, &mut properties));
    properties.retain(|property| model[*property].default.is_none());
    properties.retain(|property| model.tables.iter().all(|table| !table.reads.sets_properties.contains(property)));
    if !properties.is_empty() {
        let has = |item: &ItemId| properties.iter().all(|property| model.declared(*item, *property).is_some());
        let items = selection.items.unwrap_or_else(|| model.items().map(|(id, _)| id).collect());
        selection.items = Some(items.into_iter().filter(has).collect());
    }
    selection
}

pub(crate) fn mistake(analysis: &Analysis, mistake: Mistake, case: &Case) -> Failure {
    let model = &analysis.model;
    let with = if case.is_empty() { String::new() } else { format!(", with {}", case.show(model)) };
    Failure::failed(format!("`{}` {}{with}", analysis.files.text(mistake.span), explain_fault(model, mistake.fault)))
}
