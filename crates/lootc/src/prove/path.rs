//! The conditions under which a place is reached, and questions asked under them.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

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

    fn connected(&mut self, symbols: &mut Symbols, terms: &[Term], conditions: Vec<Term>) -> Vec<Term> {
        if conditions.is_empty() {
            return conditions;
        }
        let read: Vec<_> = conditions.iter().map(|condition| self.unknowns(symbols, *condition)).collect();
        let readers = read.iter().enumerate().flat_map(|(position, own)| own.iter().map(move |it| (*it, position)));
        let mut readers: Vec<_> = readers.collect();
        readers.sort_unstable();
        symbols.terms.steps += (conditions.len() + readers.len() / 8) as u64;
        let mut bears: Vec<_> = read.iter().map(|own| own.is_empty()).collect();
        let mut waiting: Vec<_> = terms.iter().flat_map(|term| self.unknowns(symbols, *term).to_vec()).collect();
        let mut seen = FxHashSet::default();
        while let Some(unknown) = waiting.pop() {
            let start = if seen.insert(unknown) { readers.partition_point(|(it, _)| *it < unknown) } else { continue };
            for (_, position) in readers[start..].iter().take_while(|(it, _)| *it == unknown) {
                if !std::mem::replace(&mut bears[*position], true) {
                    waiting.extend(read[*position].iter());
                }
            }
        }
        conditions.into_iter().zip(bears).filter_map(|(condition, bears)| bears.then_some(condition)).collect()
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
