//! Terms multiplied out, over the terms that algebra cannot see into.

use std::collections::BTreeMap;

use super::term::{Term, Terms, weight};
use super::values::Values;
use crate::number::{self, Number};

/// Sorted, with a term once for each power of it.
pub(super) type Monomial = Vec<Term>;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Polynomial(pub BTreeMap<Monomial, Number>);

const MOST_MONOMIALS: usize = 128;
const HIGHEST_DEGREE: usize = 24;
/// Of the coefficients that bounding a polynomial computes.
const MOST_CORNERS: usize = 512;

pub(super) fn values_of(terms: &Terms, monomial: &[Term]) -> Values {
    let powers = monomial.chunk_by(Term::eq).map(|run| terms.values(run[0]).power(run.len() as i32));
    powers.reduce(|product, power| product.times(&power)).unwrap_or_else(|| Values::exactly(Number::ONE))
}

impl Polynomial {
    pub(super) fn constant(value: Number) -> Self {
        Self::monomial(Vec::new()).scaled(&value)
    }

    pub(super) fn monomial(monomial: Monomial) -> Self {
        Self(BTreeMap::from([(monomial, Number::ONE)]))
    }

    pub(super) fn degree(&self) -> usize {
        self.0.keys().map(Vec::len).max().unwrap_or(0)
    }

    pub(super) fn scaled(&self, factor: &Number) -> Self {
        Self::default().plus(self, factor)
    }

    /// Adds `other` times `factor`.
    pub(super) fn plus(mut self, other: &Self, factor: &Number) -> Self {
        for (monomial, coefficient) in &other.0 {
            *self.0.entry(monomial.clone()).or_default() += coefficient * factor;
        }
        self.0.retain(|_, coefficient| !coefficient.is_zero());
        self
    }

    /// None if it would be too large to be of use.
    pub(super) fn times(&self, other: &Self, terms: &mut Terms) -> Option<Self> {
        if self.degree() + other.degree() > HIGHEST_DEGREE || self.0.len() * other.0.len() > 8 * MOST_MONOMIALS {
            return None;
        }
        let mut product = Self::default();
        for (left, own) in &self.0 {
            for (right, its) in &other.0 {
                let mut monomial = [&left[..], right].concat();
                monomial.sort_unstable();
                let coefficient = own * its;
                terms.steps += 3 * weight(number::bits(&coefficient));
                *product.0.entry(monomial).or_default() += coefficient;
            }
        }
        product.0.retain(|_, coefficient| !coefficient.is_zero());
        (product.0.len() <= MOST_MONOMIALS).then_some(product)
    }

    /// The highest power of each term in it.
    pub(super) fn degrees(&self) -> BTreeMap<Term, usize> {
        let mut degrees = BTreeMap::new();
        for run in self.0.keys().flat_map(|monomial| monomial.chunk_by(Term::eq)) {
            let degree = degrees.entry(run[0]).or_default();
            *degree = run.len().max(*degree);
        }
        degrees
    }

    /// Whether it is surely negative, or surely not positive if `or_zero`, between the ends of its
    /// terms. It lies among its Bernstein coefficients, which at the corners are its values.
    pub(super) fn stays_negative(&self, terms: &mut Terms, or_zero: bool) -> bool {
        terms.steps += 4 * self.0.len() as u64;
        let tops = self.0.iter().map(|(monomial, coefficient)| values_of(terms, monomial).ends_times(coefficient).1);
        let top = tops.fold(Number::ZERO, |sum, top| sum + top);
        if top < Number::ZERO || (or_zero && top.is_zero()) {
            return true;
        }
        let degrees = self.degrees();
        let corners = degrees.values().fold(1usize, |corners, degree| corners.saturating_mul(degree + 1));
        let Some((term, degree)) = degrees.first_key_value().filter(|_| self.degree() > 1) else { return false };
        corners <= MOST_CORNERS
            && self.bernstein(terms, *term, *degree).iter().all(|inner| inner.stays_negative(terms, or_zero))
    }

    /// The Bernstein coefficients along one term, as polynomials in the others.
    fn bernstein(&self, terms: &mut Terms, term: Term, degree: usize) -> Vec<Self> {
        let mut by_power = vec![Self::default(); degree + 1];
        for (monomial, coefficient) in &self.0 {
            let others: Monomial = monomial.iter().copied().filter(|other| *other != term).collect();
            by_power[monomial.len() - others.len()].0.insert(others, coefficient.clone());
        }
        let values = terms.values(term).clone();
        terms.steps += (3 * self.0.len() * (degree + 1)) as u64 * weight(values.size() * degree);
        // Horner's rule: times the term, which runs straight from one end to the other, plus the next.
        let mut coefficients: Vec<Self> = by_power.pop().into_iter().collect();
        for next in by_power.into_iter().rev() {
            let order = coefficients.len();
            let raised = (0..=order).map(|index| {
                let share = number::ratio(index as i64, order as u64);
                let mut sum = next.clone();
                if index < order {
                    sum = sum.plus(&coefficients[index], &((Number::ONE - &share) * &values.least));
                }
                if index > 0 {
                    sum = sum.plus(&coefficients[index - 1], &(share * &values.most));
                }
                sum
            });
            coefficients = raised.collect();
        }
        coefficients
    }
}
