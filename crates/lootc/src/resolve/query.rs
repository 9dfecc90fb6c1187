//! One more expression or goal, typed on a command line, against rules that are already resolved.

use super::scope::{Frame, ItemInHand};
use super::value::PLAIN;
use super::{Resolver, with_declarations};
use crate::diagnostic::Diagnostic;
use crate::model::{Expr, Goal, Model, Type};
use crate::patch::Patched;
use crate::source::Files;
use crate::syntax::ast;

/// What an expression is for, which decides what it may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Of any type, and it may draw.
    Value,
    /// A condition on a drop, like an assertion's `where`.
    DropCondition,
    /// A number for a drop, like an assertion's `weight`.
    DropWeight,
}

/// `model` must be what `rules` resolved to. It gains the locals that the expression needs.
pub(crate) fn resolve_expression(
    files: &Files,
    rules: &Patched,
    model: &mut Model,
    written: &ast::Expr,
    purpose: Purpose,
) -> Result<Expr, Vec<Diagnostic>> {
    resolve_one(files, rules, model, |resolver| match purpose {
        Purpose::Value => resolver.value(written).and_then(|value| resolver.settle(&value)),
        Purpose::DropCondition => {
            resolver.holding(ItemInHand::Drop, |this| this.certain(written, Type::Bool, "a condition on a drop"))
        }
        Purpose::DropWeight => resolver.holding(ItemInHand::Drop, |this| this.certain(written, PLAIN, "a weight")),
    })
}

/// As [`resolve_expression`].
pub(crate) fn resolve_goal(
    files: &Files,
    rules: &Patched,
    model: &mut Model,
    written: &ast::Goal,
) -> Result<Goal, Vec<Diagnostic>> {
    resolve_one(files, rules, model, |resolver| resolver.goal(written))
}

fn resolve_one<T>(
    files: &Files,
    rules: &Patched,
    model: &mut Model,
    work: impl FnOnce(&mut Resolver) -> Option<T>,
) -> Result<T, Vec<Diagnostic>> {
    with_declarations(files, rules, |mut resolver| {
        resolver.reporter.forget();
        resolver.model.locals = std::mem::take(&mut model.locals);
        resolver.start(Frame::default());
        let resolved = work(&mut resolver);
        model.locals = resolver.model.locals;
        resolved.ok_or(resolver.reporter.diagnostics)
    })
}
