//! Finds the lines behind a figure.

use std::collections::BTreeSet;

use crate::model::{Action, Expr, ExprKind, ItemId, Line, MatchOrigin, Model, PropertyId, TableId};
use crate::odds::walk::{each_action, each_expr, each_part};
use crate::odds::{Case, Selection};
use crate::source::Span;

/// Visits every line of a table and of those that it rolls, as its span and its action.
fn each_line<'m>(model: &'m Model, table: TableId, visit: &mut impl FnMut(Span, &'m Action)) {
    let mut lines =
        |lines: &mut dyn Iterator<Item = (Span, &'m Action)>| lines.for_each(|(span, action)| visit(span, action));
    let of = |line: &'m Line| (line.span, &line.action);
    lines(&mut model[table].body.iter().map(of));
    each_action(model, table, &mut |action| {
        let blocks = match action {
            Action::Pick(pick) => return lines(&mut pick.rows.iter().map(|row| (row.span, &row.action))),
            Action::Match(choice) => return lines(&mut choice.arms.iter().map(|arm| of(&arm.body))),
            Action::Roll { table, with, .. } => [Some(&model[*table].body), with.as_ref()],
            Action::Drop { with, .. } | Action::AddPart { with, .. } => [None, with.as_ref()],
            Action::Try { body, otherwise, .. } => [Some(body), otherwise.as_ref()],
            Action::Distinct(distinct) => [Some(&distinct.body), None],
            Action::Expanded { body, with: more, .. } | Action::If { then: body, otherwise: more, .. } => {
                [Some(body), more.as_ref()]
            }
            Action::Block(body) | Action::First(body) | Action::Repeat { body, .. } | Action::Limit { body, .. } => {
                [Some(body), None]
            }
            Action::Let { .. }
            | Action::Nothing
            | Action::Set { .. }
            | Action::EmptySet(_)
            | Action::SetProperty { .. }
            | Action::Invalid => return,
        };
        lines(&mut blocks.into_iter().flatten().flat_map(|block| block.iter()).map(of));
    });
}

fn lines_where(model: &Model, table: TableId, test: impl Fn(&Action) -> bool) -> Vec<Span> {
    let mut found = BTreeSet::new();
    let mut calls = Vec::new();
    each_line(model, table, &mut |span, action| {
        found.extend(test(action).then_some(span));
        if let Action::Roll { table, span, .. } = action {
            calls.push((&model[*table], *span));
        }
    });
    // A shared `pick from` is shown where this table says it.
    let located =
        |span| calls.iter().map(|(table, call)| table.locate(span, *call)).find(|own| *own != span).unwrap_or(span);
    found.into_iter().map(located).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The lines that name one of the selected items, whether or not they can be reached.
pub(super) fn dropping_lines(model: &Model, table: TableId, selection: &Selection) -> Vec<Span> {
    let selected = |item: ItemId| selection.items.as_ref().is_none_or(|items| items.binary_search(&item).is_ok());
    let can_be = |expr: &Expr| {
        let mut found = matches!(expr.kind(), ExprKind::Variable(_));
        each_part(expr, &mut |part| {
            found |=
                part.ty() == expr.ty() && part.as_constant().is_some_and(|item| selected(ItemId::from_value(item)));
        });
        found
    };
    lines_where(
        model,
        table,
        |action| matches!(action, Action::Drop { item, .. } | Action::AddPart { item, .. } if can_be(item)),
    )
}

/// The items that some line of the tables names outright.
pub(super) fn named_items(model: &Model, tables: &[TableId]) -> BTreeSet<ItemId> {
    let mut items = BTreeSet::new();
    for table in tables {
        each_action(model, *table, &mut |action| {
            if let Action::Drop { item, .. } | Action::AddPart { item, .. } = action {
                items.extend(item.as_constant().map(ItemId::from_value));
            }
        });
    }
    items
}

/// The lines that roll one of some properties.
pub(super) fn setting_lines(model: &Model, table: TableId, properties: &BTreeSet<PropertyId>) -> Vec<Span> {
    lines_where(
        model,
        table,
        |action| matches!(action, Action::SetProperty { property, .. } if properties.contains(property)),
    )
}

/// The band rows that the table reads in a case, with the names of their bands.
pub(super) fn band_rows(model: &Model, table: TableId, case: &Case) -> Vec<(Span, String)> {
    let (env, mut rows) = (case.env(), BTreeSet::new());
    each_expr(model, table, &mut |expr| {
        if let ExprKind::Match(choice) = expr.kind()
            && let MatchOrigin::Band(name, _) = &choice.origin
            && let Some(arm) = model.eval(&choice.value, &env).ok().and_then(|key| choice.arm_for(&key))
        {
            rows.insert((arm.pattern_span, name.to_string()));
        }
    });
    rows.into_iter().collect()
}
