//! Shows by algebra that comparisons cannot all hold, however wide their unknowns are.
//!
//! Each becomes a polynomial that must not be negative. They contradict one another if one is
//! negative everywhere, or if some of them, and their products, add up to less than nothing.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::polynomial::{self, Polynomial};
use super::simplex;
use super::term::{Cut, Node, Term, Terms};
use crate::model::Comparison;
use crate::number::Number;

const MOST_COMPARISONS: usize = 40;
const MOST_MONOMIALS: usize = 48;
const MOST_PREMISES: usize = 300;

/// A polynomial that is at least 0, or above it if `strict`.
#[derive(Clone)]
struct Premise {
    polynomial: Polynomial,
    strict: bool,
}

/// Comparisons are looked at one by one, and `together` too if that is asked for.
pub(super) fn is_contradictory(terms: &mut Terms, facts: &Facts, together: bool) -> bool {
    let mut expander = Expander { terms, facts, done: FxHashMap::default() };
    let mut premises = Vec::new();
    for (form, sides) in facts.bounds.iter().rev().take(MOST_COMPARISONS) {
        premises.extend(sides.above.iter().filter_map(|cut| expander.premise(*form, cut, true)));
        premises.extend(sides.below.iter().filter_map(|cut| expander.premise(*form, cut, false)));
    }
    if premises.iter().any(|premise| premise.polynomial.stays_negative(expander.terms, premise.strict)) {
        return true;
    }
    together && {
        expander.add_definitions(&mut premises);
        !premises.is_empty() && add_up_to_less_than_nothing(terms, premises)
    }
}

/// `top` over the product of `bottom`, each of which is positive and comes with its exponent.
#[derive(Clone)]
struct Fraction {
    top: Polynomial,
    bottom: BTreeMap<Polynomial, u32>,
}

impl From<Polynomial> for Fraction {
    fn from(top: Polynomial) -> Self {
        Self { top, bottom: BTreeMap::new() }
    }
}

struct Expander<'a> {
    terms: &'a mut Terms,
    facts: &'a Facts,
    done: FxHashMap<Term, Fraction>,
}

impl Expander<'_> {
    fn premise(&mut self, form: Term, cut: &Cut, above: bool) -> Option<Premise> {
        let (bound, strict) = match &self.terms.values(form).step {
            Some(step) if !above => (&cut.bound - step, false),
            _ => (cut.bound.clone(), cut.strict == above),
        };
        let fraction = self.fraction(form);
        let excess = self.add(Polynomial::constant(-bound).into(), &fraction, &Number::ONE)?.top;
        Some(Premise { polynomial: if above { excess } else { excess.scaled(&Number::NEG_ONE) }, strict })
    }

    /// Adds what is true of each rounded number and each minimum that the premises mention.
    fn add_definitions(&mut self, premises: &mut Vec<Premise>) {
        let mut defined = BTreeSet::new();
        let mut next = 0;
        while next < premises.len().min(MOST_COMPARISONS) {
            for term in premises[next].polynomial.degrees().into_keys().filter(|term| defined.insert(*term)) {
                let truths = match *self.terms.node(term) {
                    Node::Floor(inner) => {
                        let following = self.terms.offset(term, 1);
                        [self.terms.at_most(term, inner), self.terms.compare(inner, Comparison::Less, following)]
                    }
                    Node::Choice { then, otherwise, least: true, .. } => {
                        [self.terms.at_most(term, then), self.terms.at_most(term, otherwise)]
                    }
                    _ => continue,
                };
                for truth in truths {
                    let comparison = self.terms.as_comparison(truth);
                    premises.extend(comparison.and_then(|(form, cut, above)| self.premise(form, &cut, above)));
                }
            }
            next += 1;
        }
    }

    fn fraction(&mut self, term: Term) -> Fraction {
        if let Some(done) = self.done.get(&term) {
            return done.clone();
        }
        let fraction = self.expand(term).unwrap_or_else(|| Polynomial::monomial(vec![term]).into());
        self.done.insert(term, fraction.clone());
        fraction
    }

    fn expand(&mut self, term: Term) -> Option<Fraction> {
        match &*self.terms.node(term) {
            Node::Sum(constant, parts) => {
                parts.iter().try_fold(Polynomial::constant(constant.clone()).into(), |sum, (part, factor)| {
                    let part = self.fraction(*part);
                    self.add(sum, &part, factor)
                })
            }
            Node::Product(factors) => {
                let mut product = Fraction::from(Polynomial::constant(Number::ONE));
                for (base, exponent) in factors {
                    let factor = if *exponent < 0 { self.reciprocal(*base)? } else { self.fraction(*base) };
                    for _ in 0..exponent.abs() {
                        product.top = product.top.times(&factor.top, self.terms)?;
                        for (divisor, times) in &factor.bottom {
                            *product.bottom.entry(divisor.clone()).or_default() += times;
                        }
                    }
                }
                Some(product)
            }
            Node::Remainder(_, _, spelt) => Some(self.fraction(*spelt)),
            _ => None,
        }
    }

    /// None unless the divisor's sign is known.
    fn reciprocal(&mut self, divisor: Term) -> Option<Fraction> {
        let (positive, negative) = (self.terms.is_positive(divisor), self.terms.is_below(divisor, &Number::ZERO));
        let known = |test| self.facts.settle(self.terms, test) == Some(true);
        let sign = if known(positive) { Number::ONE } else { known(negative).then_some(Number::NEG_ONE)? };
        let Fraction { top, bottom } = self.fraction(divisor);
        let flipped = self.over(&Polynomial::constant(sign.clone()).into(), &bottom)?;
        Some(Fraction { top: flipped, bottom: BTreeMap::from([(top.scaled(&sign), 1)]) })
    }

    /// `left` plus `right` times `factor`.
    fn add(&mut self, left: Fraction, right: &Fraction, factor: &Number) -> Option<Fraction> {
        let mut bottom = left.bottom.clone();
        for (divisor, times) in &right.bottom {
            let common = bottom.entry(divisor.clone()).or_default();
            *common = (*common).max(*times);
        }
        self.terms.steps += 2 * (left.top.0.len() + right.top.0.len()) as u64;
        let top = self.over(&left, &bottom)?.plus(&self.over(right, &bottom)?, factor);
        (top.0.len() <= 4 * MOST_MONOMIALS).then_some(Fraction { top, bottom })
    }

    /// The top that the fraction has over `bottom`, which is a multiple of its own.
    fn over(&mut self, fraction: &Fraction, bottom: &BTreeMap<Polynomial, u32>) -> Option<Polynomial> {
        let mut top = fraction.top.clone();
        for (divisor, times) in bottom {
            for _ in fraction.bottom.get(divisor).copied().unwrap_or(0)..*times {
                top = top.times(divisor, self.terms)?;
            }
        }
        Some(top)
    }
}

fn add_up_to_less_than_nothing(terms: &mut Terms, mut premises: Vec<Premise>) -> bool {
    let mut monomials: BTreeSet<_> = premises.iter().flat_map(|premise| premise.polynomial.0.keys().cloned()).collect();
    monomials.extend(monomials.clone().into_iter().flatten().map(|term| vec![term]));
    monomials.insert(Vec::new());
    if monomials.len() > MOST_MONOMIALS {
        return false;
    }
    let one = Polynomial::constant(Number::ONE);
    for monomial in monomials.iter().filter(|monomial| !monomial.is_empty()) {
        let values = polynomial::values_of(terms, monomial);
        let plain = Polynomial::monomial(monomial.clone());
        let margins = [one.scaled(&values.most).plus(&plain, &Number::NEG_ONE), plain.plus(&one, &-values.least)];
        premises.extend(margins.map(|polynomial| Premise { polynomial, strict: false }));
    }
    if monomials.iter().any(|monomial| monomial.len() > 1) {
        let factors = premises.clone();
        for (index, left) in factors.iter().enumerate() {
            for right in
                factors[index..].iter().filter(|right| left.polynomial.degree().min(right.polynomial.degree()) == 1)
            {
                let product = left.polynomial.times(&right.polynomial, terms);
                let useful = product.filter(|product| product.0.keys().all(|monomial| monomials.contains(monomial)));
                premises.extend(useful.map(|polynomial| Premise { polynomial, strict: left.strict && right.strict }));
            }
        }
        premises.truncate(MOST_PREMISES);
    }
    premises.push(Premise { polynomial: one, strict: true });
    // Weights for the premises that cancel every monomial, yet give some to a strict premise.
    let coefficients = |monomial| premises.iter().map(move |premise| premise.polynomial.0.get(monomial).cloned());
    let mut rows: Vec<Vec<_>> =
        monomials.iter().map(|monomial| coefficients(monomial).map(Option::unwrap_or_default).collect()).collect();
    rows.push(premises.iter().map(|premise| crate::number::truth(premise.strict)).collect());
    simplex::is_solvable(rows, &mut terms.steps)
}
