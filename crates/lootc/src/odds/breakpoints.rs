//! The values at which a variable's effect may change.

use std::collections::{BTreeMap, BTreeSet};

use super::walk::{each_action, each_expr, each_part};
use crate::model::{Action, Binary, Expr, ExprKind, Match, Model, TableId, Variable};
use crate::number::{Number, whole};

type Marks = BTreeMap<Variable, BTreeSet<i64>>;

/// Both sides of each constant that a variable is compared with, in some tables and conditions.
pub(super) fn breakpoints(model: &Model, tables: &[TableId], conditions: &[Expr]) -> Marks {
    let mut marks = Marks::new();
    conditions.iter().for_each(|condition| each_part(condition, &mut |expr| mark_expr(expr, &mut marks)));
    for table in tables {
        each_expr(model, *table, &mut |expr| mark_expr(expr, &mut marks));
        each_action(model, *table, &mut |action| {
            if let Action::Match(choice) = action {
                mark_arms(choice, &mut marks);
            }
        });
    }
    marks
}

fn mark_expr(expr: &Expr, marks: &mut Marks) {
    match expr.kind() {
        ExprKind::Match(choice) => mark_arms(choice, marks),
        ExprKind::Binary(Binary::Compare(_) | Binary::Min | Binary::Max | Binary::Subtract, left, right) => {
            for (read, value) in [(left, right), (right, left)] {
                value.as_constant().into_iter().for_each(|value| mark(read, value, -1..=1, marks));
            }
        }
        _ => {}
    }
}

fn mark_arms<T>(choice: &Match<T>, marks: &mut Marks) {
    for range in choice.arms.iter().flat_map(|arm| &arm.ranges) {
        mark(&choice.value, &range.least, -1..=0, marks);
        range.most.iter().for_each(|most| mark(&choice.value, most, 0..=1, marks));
    }
}

fn mark(read: &Expr, value: &Number, offsets: std::ops::RangeInclusive<i64>, marks: &mut Marks) {
    if let (ExprKind::Variable(variable), Some(value)) = (read.kind(), whole(&value.floor().into())) {
        marks.entry(*variable).or_default().extend(offsets.map(|offset| value.saturating_add(offset)));
    }
}
