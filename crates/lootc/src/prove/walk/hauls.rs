//! Notes what can drop. In a shared table that may depend on the arguments, and then the condition
//! is noted with it.

use std::sync::Arc;

use super::Walk;
use super::branches::Reach;
use crate::prove::context::Use;
use crate::prove::haul::Role;
use crate::prove::search::{Term, Values};

/// A condition that is deeper than this is taken to hold for all arguments.
const DEEPEST_CONDITION: u32 = 2_000;

impl Walk<'_> {
    pub(super) fn note_item(&mut self, role: Role, item: Term, kept: Term) {
        if self.parameters.iter().any(|parameter| parameter.term == item) {
            let condition = self.dependence(kept);
            return self.clauses.entry(condition).or_default().computed.push((role, item));
        }
        for candidate in self.symbols.candidates(item) {
            if self.found.haul.contains(role, candidate) {
                continue;
            }
            let is_it = self.symbols.terms.is(item, &candidate.0.into());
            let dropped = self.symbols.terms.and(kept, is_it);
            let reach = self.reach(dropped);
            match if reach == Reach::Never { Term::FALSE } else { self.dependence(dropped) } {
                Term::FALSE => {}
                Term::TRUE => {
                    Arc::make_mut(&mut self.found.haul).insert(role, candidate);
                    if role == Role::Drop && reach == Reach::Surely && self.is_beyond_doubt() {
                        Arc::make_mut(&mut self.found.sure_drops).insert(role, candidate);
                    }
                }
                condition => self.clauses.entry(condition).or_default().named.insert(role, candidate),
            }
        }
    }

    /// Whether some roll surely gets here, and nothing keeps a drop from it.
    pub(super) fn is_beyond_doubt(&self) -> bool {
        self.found.is_exact && !self.found.blurred && self.path.is_sure() && self.enclosures.is_empty()
    }

    /// Notes all that a use can give, where `kept` holds.
    pub(super) fn note_roll(&mut self, case: &Use, arguments: &[Term], kept: Term) {
        let (condition, varies) = (self.dependence(kept), self.context.findings(case).conditional.is_some());
        if varies && arguments.iter().any(|argument| self.reads_parameters(*argument)) {
            let passed = arguments.iter().map(|argument| match self.reads_parameters(*argument) {
                true if self.symbols.terms.depth(*argument) <= DEEPEST_CONDITION => *argument,
                _ => {
                    let values = self.narrowed(*argument);
                    self.symbols.blur_over(values)
                }
            });
            let roll = (case.clone(), passed.collect());
            let rolls = &mut self.clauses.entry(condition).or_default().rolls;
            return rolls.extend((rolls.last() != Some(&roll)).then_some(roll));
        }
        let values: Vec<_> = arguments.iter().filter(|_| varies).map(|argument| self.narrowed(*argument)).collect();
        let haul = self.context.haul(case, Some(&values));
        match condition {
            Term::TRUE if self.found.haul.is_empty() => self.found.haul = haul,
            Term::TRUE => Arc::make_mut(&mut self.found.haul).include(&haul),
            _ => self.clauses.entry(condition).or_default().named.include(&haul),
        }
    }

    /// The values that a term can have here.
    pub(super) fn narrowed(&mut self, term: Term) -> Values {
        let values = self.symbols.terms.values(term).clone();
        if values.single().is_some() || self.path.bearing_on(&mut self.symbols, &[term]).is_empty() {
            return values;
        }
        self.extent(term, Term::TRUE).and_then(|(least, most)| values.within(&least, &most)).unwrap_or(values)
    }

    /// What getting here and meeting `test` asks of the arguments.
    fn dependence(&mut self, test: Term) -> Term {
        if self.parameters.is_empty() {
            return Term::TRUE;
        }
        let parameters: Vec<_> = self.parameters.iter().map(|parameter| parameter.term).collect();
        let bearing = self.path.bearing_with(&mut self.symbols, &parameters, test);
        let condition = self.symbols.terms.all(bearing);
        if self.symbols.terms.depth(condition) > DEEPEST_CONDITION { Term::TRUE } else { condition }
    }

    /// For each unknown in the term, whether it is a parameter.
    fn parameter_flags(&mut self, term: Term) -> Vec<bool> {
        let unknowns = self.path.unknowns(&mut self.symbols, term);
        unknowns.iter().map(|unknown| self.parameters.iter().any(|parameter| parameter.unknown == *unknown)).collect()
    }

    pub(super) fn reads_parameters(&mut self, term: Term) -> bool {
        !self.parameters.is_empty() && self.parameter_flags(term).contains(&true)
    }

    pub(super) fn reads_only_parameters(&mut self, term: Term) -> bool {
        self.symbols.terms.as_constant(term).is_some() || !self.parameter_flags(term).contains(&false)
    }
}
