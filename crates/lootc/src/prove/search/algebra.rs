//! Arithmetic on terms. Like parts are collected as terms are built, so `p + (1 - p)` is 1.

use super::term::{MERGED_PARTS, Node, Term, Terms};
use crate::limits::NUMBER_BITS;
use crate::number::{self, Number};

/// Past this, a power is not merged with the factors around it.
const MERGED_EXPONENT: i32 = 64;

impl Terms {
    /// `constant` plus each term times its factor.
    pub(crate) fn linear(&mut self, mut constant: Number, addends: impl IntoIterator<Item = (Term, Number)>) -> Term {
        let mut parts: Vec<(Term, Number)> = Vec::new();
        for (term, factor) in addends {
            match &*self.node(term) {
                Node::Constant(value) => constant += value * factor,
                Node::Sum(offset, inner) if inner.len() <= MERGED_PARTS => {
                    constant += offset * &factor;
                    parts.extend(inner.iter().map(|(part, own)| (*part, own * &factor)));
                }
                _ => parts.push((term, factor)),
            }
        }
        parts.sort_by_key(|(part, _)| *part);
        parts.dedup_by(|later, kept| {
            let alike = later.0 == kept.0;
            if alike {
                kept.1 += &later.1;
            }
            alike
        });
        parts.retain(|(_, factor)| !factor.is_zero());
        match &parts[..] {
            [] => self.constant(constant),
            [(only, factor)] if factor.is_one() && constant.is_zero() => *only,
            _ => self.intern(Node::Sum(constant, parts)),
        }
    }

    pub(crate) fn sum(&mut self, addends: impl IntoIterator<Item = Term>) -> Term {
        self.linear(Number::ZERO, addends.into_iter().map(|term| (term, Number::ONE)))
    }

    pub(crate) fn offset(&mut self, term: Term, by: impl Into<Number>) -> Term {
        let by = by.into();
        if by.is_zero() { term } else { self.linear(by, [(term, Number::ONE)]) }
    }

    pub(crate) fn subtract(&mut self, left: Term, right: Term) -> Term {
        self.linear(Number::ZERO, [(left, Number::ONE), (right, Number::NEG_ONE)])
    }

    pub(crate) fn negate(&mut self, term: Term) -> Term {
        self.subtract(Term::ZERO, term)
    }

    /// Each base to the power of its exponent, multiplied together.
    pub(crate) fn product(&mut self, powers: impl IntoIterator<Item = (Term, i32)>) -> Term {
        let mut scale = Number::ONE;
        let mut factors = Vec::new();
        for (base, exponent) in powers {
            let (factor, base) = self.without_factor(base);
            if factor.is_zero() {
                return Term::ZERO;
            }
            scale *= if exponent < 0 { Number::ONE / factor } else { factor }.pow(exponent.unsigned_abs() as isize);
            let is_low = |(_, own): &(Term, i32)| (own * exponent).abs() <= MERGED_EXPONENT;
            match &*self.node(base) {
                Node::Constant(_) => {}
                Node::Product(inner) if inner.len() <= MERGED_PARTS && inner.iter().all(is_low) => {
                    factors.extend(inner.iter().map(|(base, own)| (*base, own * exponent)));
                }
                _ => factors.push((base, exponent)),
            }
        }
        factors.sort_unstable();
        factors.dedup_by(|later, kept| {
            let alike = later.0 == kept.0;
            kept.1 += if alike { later.1 } else { 0 };
            alike
        });
        factors.retain(|(_, exponent)| *exponent != 0);
        let product = match factors[..] {
            [] => Term::ONE,
            [(only, 1)] => only,
            _ => self.intern(Node::Product(factors)),
        };
        self.linear(Number::ZERO, [(product, scale)])
    }

    /// A number and a term whose product is `term`, the same term for all its multiples.
    fn without_factor(&mut self, term: Term) -> (Number, Term) {
        match &*self.node(term) {
            Node::Constant(value) => (value.clone(), Term::ONE),
            Node::Sum(_, parts) if !parts[0].1.is_one() => {
                (parts[0].1.clone(), self.linear(Number::ZERO, [(term, Number::ONE / &parts[0].1)]))
            }
            _ => (Number::ONE, term),
        }
    }

    /// A negative or fractional exponent counts as the whole number below it, or 0.
    pub(crate) fn power(&mut self, base: Term, exponent: Term) -> Term {
        let exponent = self.floor(exponent);
        let exponent = self.max(exponent, Term::ZERO);
        if let (Some(base), Some(exponent)) = (self.as_constant(base), self.as_constant(exponent)) {
            let value = super::point::power(base, exponent);
            return self.constant(value);
        }
        match self.as_constant(exponent).and_then(number::whole) {
            Some(0) => Term::ONE,
            Some(times)
                if times <= MERGED_EXPONENT.into() && self.values(base).size() * times as usize <= NUMBER_BITS =>
            {
                self.product([(base, times as i32)])
            }
            _ => self.intern(Node::Power(base, exponent)),
        }
    }

    pub(crate) fn floor(&mut self, term: Term) -> Term {
        let values = self.values(term);
        if values.is_whole() {
            return term;
        }
        if values.step.as_ref().is_some_and(Number::is_int) {
            let excess = &values.least - Number::from(values.least.floor());
            return self.offset(term, -excess);
        }
        // With its whole constant outside, `floor(x + 1)` cancels against `floor(x)`.
        let whole = match &*self.node(term) {
            Node::Sum(constant, _) => Number::from(constant.floor()),
            _ => Number::ZERO,
        };
        let inner = self.offset(term, -&whole);
        let floor = self.intern(Node::Floor(inner));
        self.offset(floor, whole)
    }

    pub(crate) fn ceil(&mut self, term: Term) -> Term {
        let negated = self.negate(term);
        let floor = self.floor(negated);
        self.negate(floor)
    }

    pub(crate) fn remainder(&mut self, value: Term, divisor: Term) -> Term {
        let quotient = self.product([(value, 1), (divisor, -1)]);
        let quotient = self.floor(quotient);
        let multiple = self.product([(quotient, 1), (divisor, 1)]);
        let spelt = self.subtract(value, multiple);
        let plain = self.as_constant(quotient).is_some() || self.values(divisor).least <= Number::ZERO;
        if plain { spelt } else { self.intern(Node::Remainder(value, divisor, spelt)) }
    }

    pub(crate) fn min(&mut self, left: Term, right: Term) -> Term {
        let (then, otherwise) = (left.min(right), left.max(right));
        for (lesser, greater) in [(then, otherwise), (otherwise, then)] {
            if self.values(lesser).most <= self.values(greater).least {
                return lesser;
            }
        }
        match self.at_most(then, otherwise) {
            Term::TRUE => then,
            Term::FALSE => otherwise,
            test => self.intern(Node::Choice { test, then, otherwise, least: true }),
        }
    }

    pub(crate) fn max(&mut self, left: Term, right: Term) -> Term {
        if self.values(left).least >= self.values(right).most {
            return left;
        }
        let (left, right) = (self.negate(left), self.negate(right));
        let least = self.min(left, right);
        self.negate(least)
    }

    pub(crate) fn clamp(&mut self, value: Term, least: Term, most: Term) -> Term {
        let lowered = self.min(value, most);
        self.max(lowered, least)
    }

    pub(crate) fn capped(&mut self, term: Term) -> Term {
        match self.oversized(term) {
            Term::FALSE => term,
            Term::TRUE => Term::ZERO,
            _ => self.intern(Node::Capped(term)),
        }
    }

    /// Marks a whole number that is kept from one line to the next.
    pub(crate) fn held(&mut self, term: Term) -> Term {
        let plain = self.depth(term) < 2 || matches!(*self.node(term), Node::Held(_));
        if plain { term } else { self.intern(Node::Held(term)) }
    }

    /// The term of the last step whose start `key` has reached. The steps ascend, and the first
    /// has no start.
    pub(crate) fn staircase(&mut self, key: Term, steps: &[(Number, Term)]) -> Term {
        match steps {
            [] => Term::ZERO,
            [(_, only)] => *only,
            _ => {
                let (lower, upper) = steps.split_at(steps.len() / 2);
                let test = self.reaches(key, &upper[0].0);
                let (then, otherwise) = (self.staircase(key, upper), self.staircase(key, lower));
                self.choice(test, then, otherwise)
            }
        }
    }
}
