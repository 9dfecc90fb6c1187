//! `match` and bands: when each arm is taken, and the values that none takes, or two.

use super::Term;
use super::hazard::{Key, Trouble, Visit};
use super::symbols::Symbols;
use crate::model::{Expr, Match, PatternRange};
use crate::number::Number;

/// A pattern's range and the position of its arm.
type Entry<'a> = (&'a PatternRange, usize);

fn reaches_further(range: &PatternRange, than: &PatternRange) -> bool {
    than.most.as_ref().is_some_and(|end| range.most.as_ref().is_none_or(|most| most > end))
}

fn sorted_ranges<T>(choice: &Match<T>) -> Vec<Entry<'_>> {
    let arms = choice.arms.iter().enumerate();
    let mut entries: Vec<_> =
        arms.flat_map(|(index, arm)| arm.ranges.iter().map(move |range| (range, index))).collect();
    entries.sort_by(|a, b| a.0.least.cmp(&b.0.least));
    entries
}

fn key_of<T>(choice: &Match<T>) -> Key {
    Key { span: choice.value.span(), ty: choice.value.ty(), origin: choice.origin.clone() }
}

impl Symbols<'_> {
    /// When each arm takes `key`, which is the choice's value.
    pub(crate) fn cases<T>(&mut self, choice: &Match<T>, key: Term) -> Vec<Term> {
        self.check_cover(choice, key);
        self.terms.steps += choice.arms.len() as u64;
        let mut tests: Vec<_> = (choice.arms.iter())
            .map(|arm| {
                let ranges =
                    arm.ranges.iter().map(|range| self.terms.is_within(key, &range.least, range.most.as_ref()));
                let ranges: Vec<_> = ranges.collect();
                self.terms.any(ranges)
            })
            .collect();
        if let Some(otherwise) = choice.arms.iter().position(|arm| arm.ranges.is_empty()) {
            let listed = self.terms.any(tests.clone());
            tests[otherwise] = self.terms.not(listed);
        }
        tests
    }

    fn check_cover<T>(&mut self, choice: &Match<T>, key: Term) {
        let must_cover = choice.arms.iter().all(|arm| !arm.ranges.is_empty());
        let pattern = |arm: usize| choice.arms[arm].pattern_span;
        let mut furthest: Option<Entry> = None;
        for next in sorted_ranges(choice).into_iter().map(Some).chain([None]) {
            match (furthest, next) {
                (Some((earlier, first)), Some((range, second))) if earlier.contains(&range.least) => {
                    let end = if reaches_further(range, earlier) { earlier } else { range };
                    let both = self.terms.is_within(key, &range.least, end.most.as_ref());
                    if first != second {
                        let patterns = [pattern(first), pattern(second)];
                        self.risk(Trouble::Overlap { key: key_of(choice), patterns }, choice.value.span(), key, both);
                    }
                }
                (Some((PatternRange { most: None, .. }, _)), _) => {}
                _ if must_cover => {
                    let after = furthest.and_then(|(range, arm)| Some((range.most.clone()?, pattern(arm))));
                    let before = next.map(|(range, arm)| (range.least.clone(), pattern(arm)));
                    let past = after.as_ref().map_or(Term::TRUE, |(end, _)| self.terms.exceeds(key, end));
                    let reached = before.as_ref().map_or(Term::FALSE, |(start, _)| self.terms.reaches(key, start));
                    let between = self.terms.and_not(past, reached);
                    self.risk(Trouble::Gap { key: key_of(choice), after, before }, choice.value.span(), key, between);
                }
                _ => {}
            }
            furthest = next.filter(|next| furthest.is_none_or(|own| reaches_further(next.0, own.0))).or(furthest);
        }
    }

    pub(super) fn lookup(&mut self, choice: &Match<Expr>) -> Term {
        let key = self.expr(&choice.value);
        let tests = self.cases(choice, key);
        let mut bodies = Vec::new();
        for (arm, test) in choice.arms.iter().zip(&tests) {
            let taken = self.terms.and(self.guard, *test);
            self.visits.push(Visit {
                pattern: arm.pattern_span,
                key: key_of(choice),
                value: key,
                asked: self.guard,
                taken,
            });
            bodies.push((taken != Term::FALSE).then(|| self.expr_if(*test, &arm.body)));
        }
        let otherwise = choice.arms.iter().position(|arm| arm.ranges.is_empty()).and_then(|arm| bodies[arm]);
        let mut steps: Vec<(Number, Term)> = Vec::from_iter(otherwise.map(|body| (Number::ZERO, body)));
        let mut furthest: Option<&PatternRange> = None;
        for (range, arm) in sorted_ranges(choice) {
            let Some(mut body) = bodies[arm] else { continue };
            if furthest.is_some_and(|furthest| !reaches_further(range, furthest)) {
                continue;
            }
            furthest = Some(range);
            if let (Some(otherwise), Some(most)) = (otherwise, &range.most) {
                let past = self.terms.exceeds(key, most);
                body = self.terms.choice(past, otherwise, body);
            }
            steps.push((range.least.clone(), body));
        }
        self.terms.staircase(key, &steps)
    }
}
