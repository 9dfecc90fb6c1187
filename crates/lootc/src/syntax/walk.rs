//! Visits the parts of a syntax tree.

use super::ast::{Action, Block, Choice, Expr, ExprKind, Line, Pattern};

/// Visits an expression and all that is inside it.
pub(crate) fn each_expr<'a>(expr: &'a Expr, visit: &mut impl FnMut(&'a Expr)) {
    visit(expr);
    let inner = |expr| each_expr(expr, visit);
    match &*expr.kind {
        ExprKind::Number { .. }
        | ExprKind::Bool(_)
        | ExprKind::Name(_)
        | ExprKind::Item
        | ExprKind::Tag(_)
        | ExprKind::Text(_)
        | ExprKind::Invalid => {}
        ExprKind::Holds { drop, parts } => std::iter::once(drop).chain(&parts.filter).for_each(inner),
        ExprKind::PickItem { items, weight } => items.filter.iter().chain(weight).for_each(inner),
        ExprKind::Field { of: only, .. }
        | ExprKind::Index { key: only, .. }
        | ExprKind::Has { item: only, .. }
        | ExprKind::InSet { item: only, .. }
        | ExprKind::Parenthesised(only)
        | ExprKind::Negate(only)
        | ExprKind::Not(only) => each_expr(only, visit),
        ExprKind::Call { arguments, .. } => arguments.iter().for_each(inner),
        ExprKind::Binary { left: first, right: second, .. } | ExprKind::Range { least: first, most: second } => {
            [first, second].into_iter().for_each(inner);
        }
        ExprKind::In { value: first, least: second, most: third }
        | ExprKind::If { condition: first, then: second, otherwise: third } => {
            [first, second, third].into_iter().for_each(inner);
        }
        ExprKind::Match { value, arms } => {
            let parts = arms.iter().flat_map(|arm| pattern_ends(&arm.pattern).chain([&arm.body]));
            std::iter::once(value).chain(parts).for_each(inner);
        }
    }
}

/// The values and the ends of the ranges in a pattern.
pub(crate) fn pattern_ends(pattern: &Pattern) -> impl Iterator<Item = &Expr> {
    pattern.choices.iter().flat_map(|choice| match choice {
        Choice::Value(value) => std::iter::once(value).chain(None),
        Choice::Range { least, most } => std::iter::once(least).chain(most.as_ref()),
    })
}

/// Visits lines at every depth, saying for each whether it is inside a `with`.
pub(crate) fn each_line<'a>(lines: &'a [Line], visit: &mut impl FnMut(&'a Line, bool)) {
    lines.iter().for_each(|line| descend(line, false, visit));
}

fn descend<'a>(line: &'a Line, in_with: bool, visit: &mut impl FnMut(&'a Line, bool)) {
    visit(line, in_with);
    if let Action::Match { arms, .. } = &line.action {
        arms.iter().for_each(|arm| descend(&arm.body, in_with, visit));
    }
    each_block(line, in_with, |block, in_with| block.lines.iter().for_each(|line| descend(line, in_with, visit)));
}

/// Visits a line's own blocks, in order. The arms of a `match` are not blocks.
pub(crate) fn each_block<'a>(line: &'a Line, in_with: bool, mut enter: impl FnMut(&'a Block, bool)) {
    match &line.action {
        Action::Drop { with, .. } | Action::Roll { with, .. } => with.iter().for_each(|with| enter(with, true)),
        Action::PickFrom(pick) => pick.with.iter().for_each(|with| enter(with, true)),
        Action::Block(body)
        | Action::First(body)
        | Action::Repeat { body, .. }
        | Action::Limit { body, .. }
        | Action::Distinct { body, .. }
        | Action::Pick { rows: body, .. } => enter(body, in_with),
        Action::If { branches, otherwise } => {
            branches.iter().map(|(_, body)| body).chain(otherwise).for_each(|body| enter(body, in_with));
        }
        Action::Try { body, otherwise, .. } => {
            std::iter::once(body).chain(otherwise).for_each(|body| enter(body, in_with))
        }
        Action::Match { .. } => {}
        Action::Let { .. }
        | Action::Nothing
        | Action::Set { .. }
        | Action::EmptySet(_)
        | Action::SetProperty { .. }
        | Action::Invalid { .. } => {}
    }
}
