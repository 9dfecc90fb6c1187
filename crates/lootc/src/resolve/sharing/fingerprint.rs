//! Tells apart what one text can resolve to in different places.

use std::fmt::{Debug, Write};
use std::mem::discriminant;

use crate::model::{Action, Arm, Expr, ExprKind, Line, LocalId, Part, Variable};

/// Equal for pieces of the model that differ only in their spans and in the numbers of their locals.
pub(in crate::resolve) struct Fingerprint {
    text: String,
    /// In the order met.
    locals: Vec<LocalId>,
}

impl Fingerprint {
    pub(in crate::resolve) fn new(text: String) -> Self {
        Self { text, locals: Vec::new() }
    }

    pub(in crate::resolve) fn finish(self) -> (String, Vec<LocalId>) {
        (self.text, self.locals)
    }

    fn add(&mut self, detail: impl Debug) {
        _ = write!(self.text, "\0{detail:?}");
    }

    pub(in crate::resolve) fn add_local(&mut self, local: LocalId) {
        let position = self.locals.iter().position(|known| *known == local).unwrap_or(self.locals.len());
        if position == self.locals.len() {
            self.locals.push(local);
        }
        self.add(position);
    }

    fn add_patterns<T>(&mut self, arms: &[Arm<T>]) {
        arms.iter().for_each(|arm| self.add(&arm.ranges));
    }

    pub(in crate::resolve) fn add_expr(&mut self, expr: &Expr) {
        self.add((discriminant(expr.kind()), expr.ty()));
        match expr.kind() {
            ExprKind::Constant(value) => self.add(value.to_string()),
            ExprKind::Variable(Variable::Local(local)) | ExprKind::Let { local, .. } => self.add_local(*local),
            ExprKind::Variable(variable) => self.add(variable),
            ExprKind::Unary(operator, _) => self.add(operator),
            ExprKind::Binary(operator, ..) => self.add(operator),
            ExprKind::Match(choice) => self.add_patterns(&choice.arms),
            ExprKind::ItemProperty { property, .. } | ExprKind::DropProperty(property) => self.add(property),
            ExprKind::ItemHasTag { tag, .. } => self.add(tag),
            ExprKind::Holds { items, .. } => self.add(items),
            ExprKind::InSet { set, .. } | ExprKind::SetSize(set) => self.add(set),
            ExprKind::PickItem(candidates) => {
                candidates.iter().for_each(|it| self.add((it.item, it.condition.is_some())))
            }
            ExprKind::If { .. }
            | ExprKind::Clamp { .. }
            | ExprKind::Range { .. }
            | ExprKind::Binomial { .. }
            | ExprKind::RoundRandom(_)
            | ExprKind::Chance(_)
            | ExprKind::DropItem => {}
        }
        expr.kind().each_child(|child| self.add_expr(child));
        self.text.push(')');
    }

    pub(in crate::resolve) fn add_lines(&mut self, lines: &[Line]) {
        lines.iter().for_each(|line| line.each_part(&mut |part| self.add_part(part)));
    }

    fn add_part(&mut self, part: Part) {
        let action = match part {
            Part::Expr(expr) => return self.add_expr(expr),
            Part::Action(action) => action,
        };
        self.add(discriminant(action));
        match action {
            Action::Let { local, .. } => self.add_local(*local),
            Action::Roll { table, .. } => self.add(table),
            Action::Pick(pick) => self.add(pick.kind),
            Action::Match(choice) => self.add_patterns(&choice.arms),
            Action::Distinct(distinct) => self.add((&distinct.classes, distinct.set)),
            Action::EmptySet(set) => self.add(set),
            Action::Set { state, .. } => self.add(state),
            Action::SetProperty { property, .. } => self.add(property),
            Action::Drop { .. }
            | Action::AddPart { .. }
            | Action::Nothing
            | Action::Block(_)
            | Action::Expanded { .. }
            | Action::Repeat { .. }
            | Action::First(_)
            | Action::If { .. }
            | Action::Limit { .. }
            | Action::Try { .. }
            | Action::Invalid => {}
        }
        action.each_part(&mut |part| self.add_part(part));
        self.text.push(')');
    }
}
