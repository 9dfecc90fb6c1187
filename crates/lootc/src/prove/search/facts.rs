//! The comparisons that a formula states outright, and what they tell of its unknowns.

use std::collections::BTreeMap;

use super::term::{Cut, Domains, Node, Term, Terms};
use crate::number::Number;

/// The tightest cuts that a term is known to be above and below.
#[derive(Default)]
pub(super) struct Sides {
    pub above: Option<Cut>,
    pub below: Option<Cut>,
}

#[derive(Default)]
pub(super) struct Facts {
    pub bounds: BTreeMap<Term, Sides>,
    /// The formula's other conjuncts.
    pub rest: Vec<Term>,
}

/// How many levels into a term its bounds are followed.
const NARROWING_DEPTH: u32 = 6;

impl Terms {
    /// A comparison or its denial, as the term, the cut and whether it is above.
    pub(super) fn as_comparison(&self, test: Term) -> Option<(Term, Cut, bool)> {
        match &*self.node(test) {
            Node::Above(form, cut) => Some((*form, cut.clone(), true)),
            Node::Not(inner) => self.as_comparison(*inner).map(|(form, cut, _)| (form, cut, false)),
            _ => None,
        }
    }
}

impl Facts {
    /// None if they contradict one another.
    pub(super) fn of(terms: &Terms, formula: Term) -> Option<Self> {
        let mut facts = Self::default();
        for conjunct in terms.conjuncts(formula) {
            let Some((form, cut, above)) = terms.as_comparison(conjunct) else {
                facts.rest.push(conjunct);
                continue;
            };
            match facts.decide(form, &cut) {
                Some(known) if known != above => return None,
                Some(_) => {}
                None if above => facts.bounds.entry(form).or_default().above = Some(cut),
                None => facts.bounds.entry(form).or_default().below = Some(cut),
            }
        }
        (formula != Term::FALSE).then_some(facts)
    }

    /// Whether `form` is above `cut`, if that follows.
    pub(super) fn decide(&self, form: Term, cut: &Cut) -> Option<bool> {
        let sides = self.bounds.get(&form)?;
        if sides.above.as_ref().is_some_and(|above| cut <= above) {
            return Some(true);
        }
        sides.below.as_ref().is_some_and(|below| cut >= below).then_some(false)
    }

    /// Whether `test` holds, if it is constant or a comparison that follows.
    pub(super) fn settle(&self, terms: &Terms, test: Term) -> Option<bool> {
        match terms.as_comparison(test) {
            Some((form, cut, above)) => self.decide(form, &cut).map(|known| known == above),
            None => terms.as_constant(test).map(Number::is_one),
        }
    }

    /// Takes from the domains what the facts rule out. None if that leaves nothing.
    pub(super) fn narrow(&self, terms: &mut Terms, domains: &mut Domains) -> Option<()> {
        for (form, sides) in &self.bounds {
            let values = terms.values(*form);
            let least = sides.above.as_ref().map_or(&values.least, |cut| &cut.bound).clone();
            // A cut lies on the grid, so the last value below it is a step down.
            let below = |cut: &Cut| values.step.as_ref().map_or_else(|| cut.bound.clone(), |step| &cut.bound - step);
            let most = sides.below.as_ref().map_or_else(|| values.most.clone(), below);
            confine(terms, *form, (&least, &most), domains, NARROWING_DEPTH)?;
        }
        Some(())
    }
}

fn confine(terms: &mut Terms, term: Term, ends: (&Number, &Number), domains: &mut Domains, depth: u32) -> Option<()> {
    let values = terms.values(term).clone();
    if depth == 0 || (*ends.0 <= values.least && values.most <= *ends.1) {
        return Some(());
    }
    terms.steps += 4;
    let kept = values.within(ends.0, ends.1)?;
    match &*terms.node(term) {
        Node::Unknown(unknown, _) => {
            let domain = domains.entry(*unknown).or_insert(values);
            *domain = domain.within(&kept.least, &kept.most)?;
        }
        Node::Sum(_, parts) => {
            let (may_fall, may_rise) = (&values.most - &kept.least, &kept.most - &values.least);
            for (part, factor) in parts {
                let (low, high) = terms.values(*part).ends_times(factor);
                let (first, second) = ((high - &may_fall) / factor, (low + &may_rise) / factor);
                let ends = if *factor < Number::ZERO { (&second, &first) } else { (&first, &second) };
                confine(terms, *part, ends, domains, depth - 1)?;
            }
        }
        Node::Floor(inner) => confine(terms, *inner, (&kept.least, &(&kept.most + Number::ONE)), domains, depth - 1)?,
        Node::Choice { then, otherwise, least: true, .. } => {
            for side in [*then, *otherwise] {
                let most = terms.values(side).most.clone();
                confine(terms, side, (&kept.least, &most), domains, depth - 1)?;
            }
        }
        _ => {}
    }
    Some(())
}
