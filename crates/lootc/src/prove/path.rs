//! The conditions under which a place is reached, and questions asked under them.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::search::{Origin, Solution, Symbols, Term, Unknown};

#[derive(Default)]
pub(super) struct Path {
    conditions: Vec<Term>,
    /// How many conditions there were when it first stopped being sure that they can all hold.
    unsure_from: Option<usize>,
    /// Rule out the cases whose failure is already reported.
    excuses: Vec<Term>,
    /// Differs for each set of conditions that it has held.
    serial: u64,
    serials: u64,
    unknowns: FxHashMap<Term, Rc<[Unknown]>>,
    answers: FxHashMap<Term, Solution>,
}

#[derive(Clone, Copy)]
pub(super) struct Mark {
    conditions: usize,
    unsure_from: Option<usize>,
    excuses: usize,
    serial: u64,
}

/// On a path longer than this, a proof is first tried from this many of its latest conditions.
const RECENT: usize = 24;

impl Path {
    pub(super) fn mark(&self) -> Mark {
        let Self { unsure_from, serial, .. } = *self;
        Mark { conditions: self.conditions.len(), unsure_from, excuses: self.excuses.len(), serial }
    }

    pub(super) fn back_to(&mut self, mark: Mark) {
        self.conditions.truncate(mark.conditions);
        self.excuses.truncate(mark.excuses);
        (self.unsure_from, self.serial) = (mark.unsure_from, mark.serial);
    }

    /// `sure` says that the path can be taken with `test` too.
    pub(super) fn assume(&mut self, symbols: &Symbols, test: Term, sure: bool) {
        if test == Term::TRUE {
            return;
        }
        if !sure {
            self.unsure_from.get_or_insert(self.conditions.len());
        }
        self.conditions.extend(symbols.terms.conjuncts(test));
        self.serials += 1;
        self.serial = self.serials;
    }

    pub(super) fn excuse(&mut self, unless: Term) {
        self.excuses.push(unless);
    }

    pub(super) fn is_sure(&self) -> bool {
        self.unsure_from.is_none()
    }

    pub(super) fn serial(&self) -> u64 {
        self.serial
    }

    pub(super) fn unknowns(&mut self, symbols: &mut Symbols, term: Term) -> Rc<[Unknown]> {
        self.unknowns.entry(term).or_insert_with(|| symbols.terms.unknowns_in(term).into_keys().collect()).clone()
    }

    pub(super) fn is_blurred(&mut self, symbols: &mut Symbols, term: Term) -> bool {
        self.unknowns(symbols, term).iter().any(|unknown| matches!(symbols.origin(*unknown), Origin::Blur))
    }

    /// The conditions that bear on `terms`, directly or through one another.
    pub(super) fn bearing_on(&mut self, symbols: &mut Symbols, terms: &[Term]) -> Vec<Term> {
        self.connected(symbols, terms, self.conditions.clone())
    }

    /// Those among the conditions and the conjuncts of `test` that do.
    pub(super) fn bearing_with(&mut self, symbols: &mut Symbols, terms: &[Term], test: Term) -> Vec<Term> {
        let all = [self.conditions.clone(), symbols.terms.conjuncts(test)].concat();
        self.connected(symbols, terms, all)
    }

    fn connected(&mut self, symbols: &mut Symbols, terms: &[Term], mut waiting: Vec<Term>) -> Vec<Term> {
        let mut found = Vec::new();
        if waiting.is_empty() {
            return found;
        }
        let mut unknowns: BTreeSet<_> = terms.iter().flat_map(|term| self.unknowns(symbols, *term).to_vec()).collect();
        loop {
            let known = unknowns.len();
            symbols.terms.steps += waiting.len() as u64;
            waiting.retain(|condition| {
                let own = self.unknowns(symbols, *condition);
                let bears = own.is_empty() || own.iter().any(|unknown| unknowns.contains(unknown));
                if bears {
                    unknowns.extend(own.iter());
                    found.push(*condition);
                }
                !bears
            });
            if unknowns.len() == known {
                return found;
            }
        }
    }

    fn solve(&mut self, symbols: &mut Symbols, formula: Term, steps: u64) -> Solution {
        if let Some(answer) = self.answers.get(&formula) {
            return answer.clone();
        }
        let answer = symbols.terms.solve(formula, steps);
        if !matches!(answer, Solution::Undecided) {
            self.answers.insert(formula, answer.clone());
        }
        answer
    }

    /// Whether `test` can hold here, and the formula that was asked.
    pub(super) fn ask(&mut self, symbols: &mut Symbols, test: Term, steps: u64) -> (Solution, Term) {
        let bearing = self.bearing_on(symbols, &[test]);
        let formula = symbols.terms.all(bearing.into_iter().chain([test]));
        (self.solve(symbols, formula, steps), formula)
    }

    /// Like `ask`, but outside the excused cases, and an example is one that can really come about.
    pub(super) fn ask_of_failure(&mut self, symbols: &mut Symbols, test: Term, steps: u64) -> (Solution, Term) {
        if let Some(start) = self.conditions.len().checked_sub(RECENT) {
            let recent = self.connected(symbols, &[test], self.conditions[start..].to_vec());
            let formula = symbols.terms.all(recent.into_iter().chain([test]));
            if let Solution::Impossible = self.solve(symbols, formula, steps / 100) {
                return (Solution::Impossible, formula);
            }
        }
        let mut seeds = vec![test];
        loop {
            let bearing = self.connected(symbols, &seeds, [&self.conditions[..], &self.excuses].concat());
            let formula = symbols.terms.all(bearing.into_iter().chain([test]));
            match (self.solve(symbols, formula, steps), self.unsure_from) {
                (Solution::Impossible, _) => return (Solution::Impossible, formula),
                (_, Some(start)) if seeds.len() == 1 => seeds.extend(&self.conditions[start..]),
                (Solution::Possible(_), _) if self.is_blurred(symbols, formula) => {
                    return (Solution::Undecided, formula);
                }
                (outcome, _) => return (outcome, formula),
            }
        }
    }
}
