//! Builds a formula again over narrower unknowns, so that all that is now decided folds away.

use rustc_hash::FxHashMap;

use super::facts::Facts;
use super::term::{Domains, Node, Term, Terms, Unknown};
use super::values::Values;

pub(super) struct Rewriter<'a> {
    terms: &'a mut Terms,
    facts: &'a Facts,
    domains: &'a Domains,
    /// Held values become new unknowns, which makes the formula easier to meet.
    forgetful: bool,
    done: FxHashMap<Term, Term>,
}

impl<'a> Rewriter<'a> {
    pub(super) fn new(terms: &'a mut Terms, facts: &'a Facts, domains: &'a Domains) -> Self {
        Self { terms, facts, domains, forgetful: false, done: FxHashMap::default() }
    }

    pub(super) fn forgetful(self) -> Self {
        Self { forgetful: true, ..self }
    }

    /// The formula that the facts came from. A fact decides comparisons inside others, never itself.
    pub(super) fn formula(mut self) -> Term {
        let mut conjuncts = Vec::new();
        for (form, sides) in &self.facts.bounds {
            let form = self.term(*form);
            conjuncts.extend(sides.above.clone().map(|cut| self.terms.above(form, cut)));
            if let Some(cut) = sides.below.clone() {
                let above = self.terms.above(form, cut);
                conjuncts.push(self.terms.not(above));
            }
        }
        conjuncts.extend(self.facts.rest.iter().map(|conjunct| self.term(*conjunct)));
        self.terms.all(conjuncts)
    }

    pub(super) fn term(&mut self, term: Term) -> Term {
        if let Some(done) = self.done.get(&term) {
            return *done;
        }
        self.terms.steps += 1;
        let rewritten = self.rebuild(term);
        self.done.insert(term, rewritten);
        rewritten
    }

    fn rebuild(&mut self, term: Term) -> Term {
        let node = self.terms.node(term);
        match &*node {
            Node::Unknown(unknown, values) => {
                let narrowed = self.domains.get(unknown).filter(|domain| *domain != values);
                return narrowed.map_or(term, |domain| self.terms.intern(Node::Unknown(*unknown, domain.clone())));
            }
            Node::Held(inner) if self.forgetful => return self.terms.unknown(self.terms.values(*inner).clone()).1,
            Node::Held(inner) => return self.term(*inner),
            Node::Above(form, cut) => {
                if let Some(known) = self.facts.decide(*form, cut) {
                    return if known { Term::TRUE } else { Term::FALSE };
                }
            }
            Node::Choice { test, then, otherwise, .. } => match self.term(*test) {
                Term::TRUE => return self.term(*then),
                Term::FALSE => return self.term(*otherwise),
                _ => {}
            },
            Node::All(members) if members.iter().any(|member| self.term(*member) == Term::FALSE) => return Term::FALSE,
            _ => {}
        }
        let (mut children, mut changed) = (Vec::new(), false);
        node.each_child(|child| {
            let rewritten = self.term(child);
            changed |= rewritten != child;
            children.push(rewritten);
        });
        if changed { with_children(self.terms, &node, children) } else { term }
    }
}

/// Builds terms again in a store of their own, perhaps over narrower unknowns.
pub(crate) struct Copier<'a> {
    from: &'a Terms,
    domains: Domains,
    done: FxHashMap<Term, Term>,
    pub copies: Terms,
}

impl<'a> Copier<'a> {
    pub(crate) fn new(from: &'a Terms, narrowed: impl IntoIterator<Item = (Unknown, Values)>) -> Self {
        let mut copies = Terms::new();
        copies.unknowns = from.unknowns;
        Self { from, domains: narrowed.into_iter().collect(), done: FxHashMap::default(), copies }
    }

    pub(crate) fn term(&mut self, term: Term) -> Term {
        if let Some(done) = self.done.get(&term) {
            return *done;
        }
        let copy = match self.from.peek(term) {
            Node::Constant(value) => self.copies.constant(value.clone()),
            Node::Unknown(unknown, values) => {
                self.copies.intern(Node::Unknown(*unknown, self.domains.get(unknown).unwrap_or(values).clone()))
            }
            Node::Held(inner) => self.term(*inner),
            node => {
                let mut children = Vec::new();
                node.each_child(|child| children.push(self.term(child)));
                with_children(&mut self.copies, node, children)
            }
        };
        self.done.insert(term, copy);
        copy
    }
}

fn with_children(terms: &mut Terms, node: &Node, new: Vec<Term>) -> Term {
    match node {
        Node::Constant(_) | Node::Unknown(..) | Node::Held(_) => unreachable!("rebuilt without its children"),
        Node::Sum(constant, parts) => {
            terms.linear(constant.clone(), new.into_iter().zip(parts.iter().map(|(_, factor)| factor.clone())))
        }
        Node::Product(factors) => terms.product(new.into_iter().zip(factors.iter().map(|(_, exponent)| *exponent))),
        Node::Floor(_) => terms.floor(new[0]),
        Node::Power(..) => terms.power(new[0], new[1]),
        Node::Choice { least: true, .. } => terms.min(new[1], new[2]),
        Node::Choice { .. } => terms.choice(new[0], new[1], new[2]),
        Node::Remainder(..) => terms.remainder(new[0], new[1]),
        Node::Capped(_) => terms.capped(new[0]),
        Node::Above(_, cut) => terms.above(new[0], cut.clone()),
        Node::Oversized(_) => terms.oversized(new[0]),
        Node::Not(_) => terms.not(new[0]),
        Node::All(_) => terms.all(new),
    }
}
