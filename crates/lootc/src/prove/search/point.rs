//! The value of a term when every unknown has one.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::term::{Node, Term, Terms, Unknown, weight};
use super::values::two_to;
use crate::limits::NUMBER_BITS;
use crate::model::Binary;
use crate::number::{self, Number, truth};

/// An unknown that is left out has its least value.
pub(crate) type Point = BTreeMap<Unknown, Number>;

/// Working out a value is quicker than a step of reasoning.
const VALUES_PER_STEP: u64 = 2;

/// A power that is too large to compute counts as a number that is just oversized.
pub(super) fn power(base: &Number, exponent: &Number) -> Number {
    Binary::Power.apply(base, exponent).unwrap_or_else(|_| two_to(NUMBER_BITS))
}

impl Terms {
    pub(crate) fn value_at(&mut self, term: Term, point: &Point) -> Number {
        let mut evaluation = Evaluation { terms: self, point, done: FxHashMap::default(), steps: 0 };
        let value = evaluation.value(term);
        self.steps += evaluation.steps.div_ceil(VALUES_PER_STEP);
        value
    }

    /// Like `value_at`, for terms that are shared, and so count no steps.
    pub(crate) fn evaluate(&self, term: Term, point: &Point) -> Number {
        Evaluation { terms: self, point, done: FxHashMap::default(), steps: 0 }.value(term)
    }

    /// About how many steps it takes to evaluate the term at so many points.
    pub(super) fn cost_of_trying(&mut self, term: Term, points: u64) -> u64 {
        let each: u64 = self.inside(term).into_iter().map(|inner| weight(self.values(inner).size())).sum();
        each.div_ceil(VALUES_PER_STEP).saturating_mul(points)
    }

    pub(crate) fn holds_at(&mut self, test: Term, point: &Point) -> bool {
        !self.value_at(test, point).is_zero()
    }
}

struct Evaluation<'a> {
    terms: &'a Terms,
    point: &'a Point,
    done: FxHashMap<Term, Number>,
    steps: u64,
}

impl Evaluation<'_> {
    fn value(&mut self, term: Term) -> Number {
        // Shallow terms are quicker to compute again than to look up.
        let worth_keeping = self.terms.depth(term) > 2;
        if worth_keeping && let Some(value) = self.done.get(&term) {
            return value.clone();
        }
        let value = self.compute(self.terms.peek(term));
        self.steps += weight(number::bits(&value));
        if worth_keeping {
            self.done.insert(term, value.clone());
        }
        value
    }

    fn compute(&mut self, node: &Node) -> Number {
        match node {
            Node::Constant(value) => value.clone(),
            Node::Unknown(unknown, values) => self.point.get(unknown).unwrap_or(&values.least).clone(),
            Node::Sum(constant, parts) => {
                parts.iter().fold(constant.clone(), |sum, (part, factor)| sum + self.value(*part) * factor)
            }
            Node::Product(factors) => factors.iter().fold(Number::ONE, |product, (base, exponent)| {
                let factor = self.value(*base).pow(exponent.unsigned_abs() as isize);
                if *exponent < 0 && !factor.is_zero() { product / factor } else { product * factor }
            }),
            Node::Floor(inner) => self.value(*inner).floor().into(),
            Node::Power(base, exponent) => power(&self.value(*base), &self.value(*exponent)),
            Node::Choice { test, then, otherwise, .. } => {
                let taken = if self.value(*test).is_zero() { otherwise } else { then };
                self.value(*taken)
            }
            Node::Capped(inner) => {
                Some(self.value(*inner)).filter(|value| number::bits(value) <= NUMBER_BITS).unwrap_or_default()
            }
            Node::Held(inner) | Node::Remainder(_, _, inner) => self.value(*inner),
            Node::Above(form, cut) => truth(cut.admits(&self.value(*form))),
            Node::Oversized(inner) => truth(number::bits(&self.value(*inner)) > NUMBER_BITS),
            Node::Not(inner) => truth(self.value(*inner).is_zero()),
            Node::All(members) => truth(members.iter().all(|member| !self.value(*member).is_zero())),
        }
    }
}
