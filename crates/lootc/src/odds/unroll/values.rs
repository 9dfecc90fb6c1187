//! The expressions of lines, as chances and amounts.

use super::Unroller;
use crate::limits::COUNT;
use crate::model::{Action, Expr, Line};
use crate::number::Number;
use crate::odds::Figure;
use crate::odds::distribution::Distribution;
use crate::odds::memory::{Known, Memory};

impl Unroller<'_> {
    /// The proofs rule out faults, so one here comes from bounds that are too loose.
    pub(super) fn known(&mut self, expr: &Expr, memory: &Memory, fallback: impl FnOnce() -> Distribution) -> Known {
        self.graph.budget.charge(expr.size() as usize / 4);
        self.values
            .eval(expr, memory)
            .unwrap_or_else(|failed| Known { distribution: fallback(), causes: failed.causes }.non_linear())
    }

    /// The distribution of an expression that shapes the graph.
    pub(super) fn distribution(
        &mut self,
        expr: &Expr,
        memory: &Memory,
        fallback: impl FnOnce() -> Distribution,
    ) -> Distribution {
        let known = self.known(expr, memory, fallback).non_linear();
        self.causes.extend(known.causes);
        known.distribution
    }

    /// A count, or a number of times.
    pub(super) fn amount(&mut self, expr: &Expr, memory: &Memory) -> Distribution {
        not_negative(self.distribution(expr, memory, || Distribution::between(0, COUNT)))
    }

    /// The chance that a condition holds, or that a chance comes up.
    pub(super) fn chance(&mut self, expr: Option<&Expr>, memory: &Memory) -> Figure {
        expr.map_or(Figure::ONE, |expr| {
            self.distribution(expr, memory, || Distribution::between(0, 1)).mean().as_chance()
        })
    }

    /// The chance that a line or a row takes part.
    pub(super) fn admits(&mut self, condition: Option<&Expr>, action: &Action, memory: &Memory) -> Figure {
        let holds = self.chance(condition, memory);
        if holds.is_zero() || self.context.scopes.is_empty() { holds } else { &holds * &self.is_new(action, memory) }
    }

    pub(super) fn passes(&mut self, line: &Line, memory: &Memory) -> Figure {
        let holds = self.admits(line.condition.as_ref(), &line.action, memory);
        if holds.is_zero() { holds } else { &holds * &self.chance(line.chance.as_ref(), memory) }
    }
}

/// Bounds may reach below zero where the values cannot.
pub(super) fn not_negative(distribution: Distribution) -> Distribution {
    match distribution.hull() {
        hull if *hull.low() < Number::ZERO => Distribution::Value(hull.max(&Figure::ZERO)),
        _ => distribution,
    }
}

/// Whether a number of times may be more than one.
pub(super) fn several(times: &Distribution) -> bool {
    *times.hull().high() > Number::ONE
}
