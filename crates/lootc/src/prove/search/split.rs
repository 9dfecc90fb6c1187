//! Chooses how to part a question that is too hard to answer whole.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::facts::Facts;
use super::term::{Domains, Node, Term, Terms, Unknown};
use super::trial::along;
use super::values::Values;
use crate::number::{Number, ratio};

pub(super) enum Split {
    /// Where the condition fails, and where it holds.
    Test(Term),
    Halves(Unknown, Vec<Values>),
    /// By the remainder of a division, which is what decides whether `n * (n + 1) / 2` is whole.
    Remainders(Unknown, Vec<Values>),
}

/// An unknown that is compared more often than this is halved, to settle many comparisons at once.
const MANY_COMPARISONS: usize = 8;
/// The largest divisor whose remainders are tried one by one.
const LARGEST_DIVISOR: u64 = 1_000;

/// `open` holds the formula's unknowns, of which there is at least one.
pub(super) fn choose(terms: &mut Terms, facts: &Facts, formula: Term, open: &Domains, depth: usize) -> Split {
    let inside = terms.inside(formula);
    if let Some(unknown) = most_compared(terms, &inside) {
        return halves(unknown, &open[&unknown]);
    }
    let mut seen = FxHashSet::default();
    let mut roots = facts.rest.iter().rev().chain(facts.bounds.keys().rev());
    if let Some(test) = roots.find_map(|root| open_test(terms, facts, *root, &mut seen)) {
        return Split::Test(test);
    }
    inside.iter().find_map(|term| remainders(terms, *term)).unwrap_or_else(|| {
        let (unknown, values) = open.iter().nth(depth % open.len()).expect("there is an unknown");
        halves(*unknown, values)
    })
}

fn halves(unknown: Unknown, values: &Values) -> Split {
    let middle = along(values, &ratio(1, 2));
    let next = values.first_from(&middle, true).unwrap_or_else(|| middle.clone());
    let pieces = [values.within(&values.least, &middle), values.within(&next, &values.most)];
    Split::Halves(unknown, pieces.into_iter().flatten().collect())
}

fn most_compared(terms: &Terms, inside: &[Term]) -> Option<Unknown> {
    let mut comparisons = BTreeMap::<Unknown, usize>::new();
    for term in inside {
        if let Node::Above(form, _) = *terms.node(*term)
            && let Node::Unknown(unknown, _) = *terms.node(form)
        {
            *comparisons.entry(unknown).or_default() += 1;
        }
    }
    let (unknown, count) = comparisons.into_iter().max_by_key(|(_, count)| *count)?;
    (count > MANY_COMPARISONS).then_some(unknown)
}

/// An undecided comparison with no other inside it, or else the sign of a divisor.
fn open_test(terms: &mut Terms, facts: &Facts, term: Term, seen: &mut FxHashSet<Term>) -> Option<Term> {
    if !seen.insert(term) {
        return None;
    }
    let node = terms.node(term);
    let mut inner = None;
    node.each_child(|child| inner = inner.or_else(|| open_test(terms, facts, child, seen)));
    inner.or_else(|| match &*node {
        Node::Above(..) => Some(term),
        Node::Product(factors) => factors.iter().filter(|(_, exponent)| *exponent < 0).find_map(|(divisor, _)| {
            let signs = [terms.is_positive(*divisor), terms.reaches(*divisor, &Number::ZERO)];
            signs.into_iter().find(|sign| terms.as_comparison(*sign).is_some() && facts.settle(terms, *sign).is_none())
        }),
        _ => None,
    })
}

/// If `term` sets a rounded number against what it was made from, a split that removes the rounding.
fn remainders(terms: &mut Terms, term: Term) -> Option<Split> {
    let Node::Sum(_, parts) = &*terms.node(term) else { return None };
    parts.iter().find_map(|(part, _)| {
        let Node::Floor(inner) = *terms.node(*part) else { return None };
        terms.steps += parts.len() as u64;
        parts.iter().find(|(other, _)| other != part && terms.may_share_unknowns(*other, inner))?;
        let divisor = u64::try_from(terms.values(inner).step.as_ref()?.denominator()).ok()?;
        let prime = (2..=divisor.min(LARGEST_DIVISOR)).find(|factor| divisor.is_multiple_of(*factor))?;
        let unknowns = terms.unknowns_in(inner).into_iter().filter(|(_, values)| values.count() > prime);
        let (unknown, values) = unknowns.min_by_key(|(_, values)| values.step.clone())?;
        let step = values.step.as_ref().filter(|step| **step < Number::from(LARGEST_DIVISOR))?;
        let stride = step * Number::from(prime);
        let pieces = (0..prime).map(|remainder| {
            let least = &values.least + step * Number::from(remainder);
            let most = &least + &stride * Number::from(((&values.most - &least) / &stride).floor());
            Values::on_grid(least, most, stride.clone())
        });
        Some(Split::Remainders(unknown, pieces.collect()))
    })
}
