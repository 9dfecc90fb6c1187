//! Walks over a table and all that it rolls.

use std::collections::BTreeSet;

use crate::model::{Action, Expr, ExprKind, ItemId, Model, Part, TableId, Type};

/// Visits every action of a table and of the tables that it rolls, each table once.
pub(super) fn each_action<'m>(model: &'m Model, table: TableId, visit: &mut impl FnMut(&'m Action)) {
    let mut seen = BTreeSet::from([table]);
    let mut waiting: Vec<_> = model[table].body.iter().rev().map(|line| &line.action).collect();
    while let Some(action) = waiting.pop() {
        visit(action);
        if let Action::Roll { table, .. } = action
            && seen.insert(*table)
        {
            waiting.extend(model[*table].body.iter().rev().map(|line| &line.action));
        }
        action.each_part(&mut |part| waiting.extend(if let Part::Action(inner) = part { Some(inner) } else { None }));
    }
}

/// Visits every expression of a table and of those that it rolls, and every part of each.
pub(super) fn each_expr<'m>(model: &'m Model, table: TableId, visit: &mut impl FnMut(&'m Expr)) {
    let mut on_part = |part| {
        if let Part::Expr(expr) = part {
            each_part(expr, visit);
        }
    };
    let mut seen = BTreeSet::from([table]);
    model[table].body.iter().for_each(|line| line.each_part(&mut on_part));
    each_action(model, table, &mut |action| {
        action.each_part(&mut on_part);
        if let Action::Roll { table, .. } = action
            && seen.insert(*table)
        {
            model[*table].body.iter().for_each(|line| line.each_part(&mut on_part));
        }
    });
}

pub(super) fn each_part<'m>(expr: &'m Expr, visit: &mut impl FnMut(&'m Expr)) {
    visit(expr);
    expr.kind().each_child(|child| each_part(child, visit));
}

/// A table, and then those of the containers that it or they may drop.
pub(super) fn opened_tables(model: &Model, table: TableId) -> Vec<TableId> {
    let (mut tables, mut seen, mut next) = (vec![table], BTreeSet::new(), 0);
    while let Some(table) = tables.get(next).copied() {
        let mut meet = |item: ItemId| tables.extend(model[item].opens.filter(|table| seen.insert(*table)));
        each_expr(model, table, &mut |expr| match expr.kind() {
            ExprKind::Constant(item) if expr.ty() == Type::Item => meet(ItemId::from_value(item)),
            ExprKind::PickItem(candidates) => candidates.iter().for_each(|candidate| meet(candidate.item)),
            _ => {}
        });
        next += 1;
    }
    tables
}
