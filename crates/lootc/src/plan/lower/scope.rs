//! What is known about each variable at a point in the code.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::int::Int;
use super::value::Value;
use super::{Builder, Lowered};
use crate::model::{Expr, LocalId, Model, Reads, Scope, Type, Variable};
use crate::number::Number;
use crate::plan::code::{Cost, I};
use crate::plan::refusal::Reason;

/// The most nodes that a deferred `let` may stand for.
const MOST_DEFERRED: u32 = 10_000;

#[derive(Clone)]
pub(super) enum Binding {
    Value(Value),
    Deferred(Deferred),
    /// State that may have been set since it was known.
    Stale,
}

/// A `let` too long for registers. It is worked out again wherever it is read, which may be a place
/// that knows more.
#[derive(Clone)]
pub(super) struct Deferred {
    expr: Expr,
    /// Of all that it stands for.
    size: u32,
    /// The state that it reads, as it was.
    state: Vec<(Variable, Value)>,
}

/// A later binding hides an earlier one.
pub(super) struct Bindings<'a> {
    model: &'a Model,
    list: Vec<(Variable, Binding)>,
}

impl<'a> Bindings<'a> {
    pub(super) fn new(model: &'a Model) -> Self {
        Self { model, list: Vec::new() }
    }

    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.list.truncate(len);
    }

    pub(super) fn bind(&mut self, variable: Variable, value: impl Into<Value>) {
        self.list.push((variable, Binding::Value(value.into())));
    }

    /// Its value, unless that is deferred or must be read.
    pub(super) fn held(&self, variable: Variable) -> Option<Value> {
        if let Binding::Value(value) = self.get(variable)? { Some(value.clone()) } else { None }
    }

    pub(super) fn get(&self, variable: Variable) -> Option<&Binding> {
        self.list.iter().rfind(|(bound, _)| *bound == variable).map(|(_, binding)| binding)
    }

    pub(super) fn forget_state(&mut self) {
        for (_, binding) in self.list.iter_mut().filter(|(variable, _)| matches!(variable, Variable::State(_))) {
            *binding = Binding::Stale;
        }
    }

    /// Those of `variables` that are not known ahead, looking through deferred `let`s.
    pub(super) fn unknown(&self, variables: BTreeSet<Variable>) -> Vec<Variable> {
        let (mut waiting, mut seen) = (Vec::from_iter(variables), BTreeSet::new());
        let mut unknown = Vec::new();
        while let Some(variable) = waiting.pop() {
            match self.get(variable) {
                _ if !seen.insert(variable) => {}
                Some(Binding::Deferred(Deferred { expr, state, .. })) if state.is_empty() => {
                    waiting.extend(Reads::of_expr(expr).variables);
                }
                Some(Binding::Value(value)) if value.known().is_some() => {}
                _ => unknown.push(variable),
            }
        }
        // Locals are numbered in the order of files, which must not show in the code.
        unknown.sort_by_key(|&variable| match variable {
            Variable::Local(_) => (self.list.iter().rposition(|(bound, _)| *bound == variable), None),
            _ => (None, Some(variable)),
        });
        unknown
    }

    /// The ends of a variable that holds a whole number or a variant.
    pub(super) fn range(&self, variable: Variable) -> Option<RangeInclusive<i64>> {
        match self.get(variable) {
            _ if self.model.variable_type(variable) == Type::Item => None,
            Some(Binding::Value(value)) => value.int().map(|int| int.least..=int.most),
            Some(Binding::Deferred(..)) => None,
            _ => self.model.slot(variable).map(|slot| slot.domain.least..=slot.domain.most),
        }
    }
}

/// How many values a range has.
pub(super) fn size(range: &RangeInclusive<i64>) -> u64 {
    range.end().abs_diff(*range.start()).saturating_add(1)
}

impl Scope for Bindings<'_> {
    fn value(&self, variable: Variable) -> Option<Number> {
        match self.get(variable)? {
            Binding::Value(value) => value.known().cloned(),
            Binding::Deferred(Deferred { expr, state, .. }) => {
                state.is_empty().then(|| self.model.eval(expr, self).ok())?
            }
            Binding::Stale => None,
        }
    }
}

impl Builder<'_, '_> {
    /// The value of an expression, if it is the same on every roll that gets here.
    pub(super) fn known(&self, expr: &Expr) -> Option<Number> {
        if expr.draws() { None } else { self.model.eval(expr, &self.bindings).ok() }
    }

    pub(super) fn read(&mut self, variable: Variable) -> Lowered<Value> {
        match self.bindings.get(variable).cloned() {
            Some(Binding::Value(value)) => return Ok(value),
            Some(Binding::Deferred(deferred)) => return self.as_it_was(&deferred, Self::value),
            Some(Binding::Stale) | None => {}
        }
        let Some(domain) = self.model.slot(variable).map(|slot| slot.domain) else {
            self.unreachable();
            return Ok(Number::ZERO.into());
        };
        let range = [domain.least.into(), domain.most.into()];
        Ok(Value::from(match (variable, domain.ty) {
            (Variable::Input(id), Type::Enum(_)) => {
                // The runtime looks at every variant to find the one with the input's id.
                self.add_cost(Cost::steps(domain.size()));
                self.compute([], range, |to, []| I::VariantInput { to, input: id.0 as u16 })?
            }
            (Variable::Input(id), _) => Int::input(id, domain.least, domain.most),
            (Variable::State(id), _) => self.compute([], range, |to, []| I::State { to, state: id.0 as u16 })?,
            (Variable::Local(_), _) => Int::ZERO,
        }))
    }

    /// Binds a `let` to what `lower` makes of its expression.
    pub(super) fn bind_local(
        &mut self,
        local: LocalId,
        expr: &Expr,
        lower: fn(&mut Self, &Expr) -> Lowered<Value>,
    ) -> Lowered {
        let binding = match self.scoped(|this| lower(this, expr)) {
            Ok(value) => Binding::Value(value),
            Err(refusal) if refusal.reason == Reason::Number => match self.deferred(expr)? {
                Some(deferred) => Binding::Deferred(deferred),
                None => Binding::Value(self.allowing_long(|this| lower(this, expr))?),
            },
            Err(refusal) => return Err(refusal),
        };
        if self.follows_from_arguments(expr) {
            self.from_arguments.insert(Variable::Local(local));
        }
        self.bindings.list.push((Variable::Local(local), binding));
        Ok(())
    }

    pub(super) fn follows_from_arguments(&self, expr: &Expr) -> bool {
        !self.from_arguments.is_empty() && !Reads::of_expr(expr).variables.is_disjoint(&self.from_arguments)
    }

    fn deferred(&mut self, expr: &Expr) -> Lowered<Option<Deferred>> {
        let reads = Reads::of_expr(expr);
        let inner = reads.variables.iter().filter_map(|&variable| match self.bindings.get(variable) {
            Some(Binding::Deferred(deferred)) => Some(deferred.size),
            _ => None,
        });
        let size = expr.size().saturating_mul(inner.max().unwrap_or(1));
        // Sets and properties may change between here and where it is read.
        if expr.draws() || reads.drop || !reads.sets.is_empty() || size > MOST_DEFERRED {
            return Ok(None);
        }
        let state = reads.states().into_iter().map(Variable::State).map(|state| Ok((state, self.read(state)?)));
        Ok(Some(Deferred { expr: expr.clone(), size, state: state.collect::<Lowered<_>>()? }))
    }

    pub(super) fn as_it_was<T>(
        &mut self,
        deferred: &Deferred,
        lower: fn(&mut Self, &Expr) -> Lowered<T>,
    ) -> Lowered<T> {
        self.scoped(|this| {
            deferred.state.iter().for_each(|(state, value)| this.bindings.bind(*state, value.clone()));
            lower(this, &deferred.expr)
        })
    }

    /// On this path, a variable lies in `least..=most`.
    pub(super) fn narrow(&mut self, variable: Variable, least: i64, most: i64) {
        let narrowed = match (variable, self.bindings.get(variable), self.model.variable_type(variable)) {
            (Variable::State(_), ..) | (.., Type::Item) | (_, None, Type::Enum(_)) => None,
            (Variable::Input(id), None, _) => {
                Some(Int::input(id, self.model[id].domain.least, self.model[id].domain.most))
            }
            (_, Some(Binding::Value(value)), _) => value.int(),
            _ => None,
        };
        if let Some(int) = narrowed {
            self.bindings.bind(variable, int.within(least, most));
        }
    }
}
