//! Walks over a table and all that it rolls.

use std::collections::BTreeSet;

use crate::model::{Action, Expr, Model, Part, TableId};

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
