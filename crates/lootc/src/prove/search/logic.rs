//! Conditions as terms, which are 1 where they hold and 0 elsewhere.

use rustc_hash::FxHashSet;

use super::term::{Cut, MERGED_PARTS, Node, Term, Terms};
use crate::limits::NUMBER_BITS;
use crate::model::Comparison;
use crate::number::{self, Number};

/// A comparison looks through the rounding of a term no deeper than this.
const UNROUNDED_DEPTH: u32 = 128;

fn truth(holds: bool) -> Term {
    if holds { Term::TRUE } else { Term::FALSE }
}

impl Terms {
    fn is_condition(&self, term: Term) -> bool {
        term <= Term::ONE
            || matches!(*self.node(term), Node::Above(..) | Node::Oversized(_) | Node::Not(_) | Node::All(_))
    }

    /// Whether `term` is on the upper side of `cut`. Comparisons that mean the same get the same term.
    pub(super) fn above(&mut self, term: Term, cut: Cut) -> Term {
        let values = self.values(term);
        if cut.admits(&values.least) || !cut.admits(&values.most) {
            return truth(cut.admits(&values.least));
        }
        if self.is_condition(term) {
            return term;
        }
        let cut = values.first_from(&cut.bound, cut.strict).map_or(cut, |bound| Cut { bound, strict: false });
        match &*self.node(term) {
            Node::Sum(constant, parts) if !constant.is_zero() || !parts[0].1.is_one() => {
                let lead = &parts[0].1;
                let form = self.linear(Number::ZERO, parts.iter().map(|(part, factor)| (*part, factor / lead)));
                let turned = *lead < Number::ZERO;
                let above =
                    self.above(form, Cut { bound: (cut.bound - constant) / lead, strict: cut.strict != turned });
                if turned { self.not(above) } else { above }
            }
            Node::Floor(inner) if self.depth(term) <= UNROUNDED_DEPTH => self.above(*inner, cut),
            _ => self.intern(Node::Above(term, cut)),
        }
    }

    pub(crate) fn reaches(&mut self, term: Term, bound: &Number) -> Term {
        self.above(term, Cut { bound: bound.clone(), strict: false })
    }

    pub(crate) fn exceeds(&mut self, term: Term, bound: &Number) -> Term {
        self.above(term, Cut { bound: bound.clone(), strict: true })
    }

    pub(crate) fn is_below(&mut self, term: Term, bound: &Number) -> Term {
        let reaches = self.reaches(term, bound);
        self.not(reaches)
    }

    /// Also turns a 0 or 1 that is not yet a condition into one.
    pub(crate) fn is_positive(&mut self, term: Term) -> Term {
        self.exceeds(term, &Number::ZERO)
    }

    /// Both ends are included.
    pub(crate) fn is_within(&mut self, term: Term, least: &Number, most: Option<&Number>) -> Term {
        let past = most.map_or(Term::FALSE, |most| self.exceeds(term, most));
        if past == Term::TRUE {
            return Term::FALSE;
        }
        let reaches = self.reaches(term, least);
        self.and_not(reaches, past)
    }

    pub(crate) fn is(&mut self, term: Term, value: &Number) -> Term {
        self.is_within(term, value, Some(value))
    }

    pub(crate) fn is_fractional(&mut self, term: Term) -> Term {
        if self.values(term).is_whole() {
            return Term::FALSE;
        }
        let floor = self.floor(term);
        self.compare(term, Comparison::Greater, floor)
    }

    pub(crate) fn at_most(&mut self, left: Term, right: Term) -> Term {
        self.compare(left, Comparison::AtMost, right)
    }

    pub(crate) fn compare(&mut self, left: Term, comparison: Comparison, right: Term) -> Term {
        let (term, bound) = match self.as_constant(right) {
            Some(bound) => (left, bound.clone()),
            None => (self.subtract(left, right), Number::ZERO),
        };
        let (test, holds) = match comparison {
            Comparison::Equal => (self.is(term, &bound), true),
            Comparison::NotEqual => (self.is(term, &bound), false),
            Comparison::AtLeast => (self.reaches(term, &bound), true),
            Comparison::Less => (self.reaches(term, &bound), false),
            Comparison::Greater => (self.exceeds(term, &bound), true),
            Comparison::AtMost => (self.exceeds(term, &bound), false),
        };
        if holds { test } else { self.not(test) }
    }

    /// Whether the term is past [`NUMBER_BITS`].
    pub(crate) fn oversized(&mut self, term: Term) -> Term {
        match self.as_constant(term) {
            Some(value) => truth(number::bits(value) > NUMBER_BITS),
            None if self.values(term).may_be_oversized() => self.intern(Node::Oversized(term)),
            None => Term::FALSE,
        }
    }

    pub(crate) fn not(&mut self, test: Term) -> Term {
        if test <= Term::ONE {
            return truth(test == Term::FALSE);
        }
        match *self.node(test) {
            Node::Not(inner) => inner,
            _ => self.intern(Node::Not(test)),
        }
    }

    /// The conditions that must all hold for `test` to, sorted.
    pub(crate) fn conjuncts(&self, test: Term) -> Vec<Term> {
        let (mut waiting, mut seen, mut found) = (vec![test], FxHashSet::default(), Vec::new());
        while let Some(test) = waiting.pop() {
            match &*self.node(test) {
                Node::All(members) if seen.insert(test) => waiting.extend(members),
                Node::All(_) => {}
                _ => found.extend((test != Term::TRUE).then_some(test)),
            }
        }
        found.sort_unstable();
        found
    }

    pub(crate) fn all(&mut self, tests: impl IntoIterator<Item = Term>) -> Term {
        let mut members = Vec::new();
        for test in tests.into_iter().filter(|test| *test != Term::TRUE) {
            match &*self.node(test) {
                Node::All(inner) if inner.len() <= MERGED_PARTS => members.extend(inner),
                _ => members.push(test),
            }
        }
        members.sort_unstable();
        members.dedup();
        let denied =
            |member: &Term| matches!(*self.node(*member), Node::Not(inner) if members.binary_search(&inner).is_ok());
        match members[..] {
            [] => Term::TRUE,
            [only] => only,
            [Term::FALSE, ..] => Term::FALSE,
            _ if members.iter().any(denied) => Term::FALSE,
            _ => self.intern(Node::All(members)),
        }
    }

    pub(crate) fn any(&mut self, tests: impl IntoIterator<Item = Term>) -> Term {
        let denials: Vec<_> = tests.into_iter().map(|test| self.not(test)).collect();
        let none = self.all(denials);
        self.not(none)
    }

    pub(crate) fn and(&mut self, left: Term, right: Term) -> Term {
        match (left, right) {
            (Term::FALSE, _) | (_, Term::FALSE) => Term::FALSE,
            (Term::TRUE, other) | (other, Term::TRUE) => other,
            _ => self.all([left, right]),
        }
    }

    pub(crate) fn and_not(&mut self, left: Term, right: Term) -> Term {
        let denial = self.not(right);
        self.and(left, denial)
    }

    pub(crate) fn or(&mut self, left: Term, right: Term) -> Term {
        let denial = self.not(left);
        let neither = self.and_not(denial, right);
        self.not(neither)
    }

    pub(crate) fn choice(&mut self, test: Term, then: Term, otherwise: Term) -> Term {
        if test <= Term::ONE || then == otherwise {
            return if test == Term::TRUE { then } else { otherwise };
        }
        if self.is_condition(then) && self.is_condition(otherwise) {
            let (first, second) = (self.and(test, then), self.and_not(otherwise, test));
            return match (then, otherwise) {
                (Term::TRUE, _) => self.or(test, otherwise),
                _ => self.or(first, second),
            };
        }
        self.intern(Node::Choice { test, then, otherwise, least: false })
    }
}
