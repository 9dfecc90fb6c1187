//! Looks for a point where a formula holds: by narrowing, by trying points, by algebra, and at
//! last by splitting the question in parts.

use super::facts::Facts;
use super::point::Point;
use super::rewrite::Rewriter;
use super::split::{self, Split};
use super::term::{Domains, Term, Terms};
use super::values::Values;
use super::{refute, repair, trial};

#[derive(Clone, Debug)]
pub(crate) enum Solution {
    Impossible,
    Possible(Point),
    Undecided,
}

/// Narrowing can creep a step a round for ever, as with `a < b and b < a`.
const NARROWING_ROUNDS: usize = 6;
/// No more points than this are quicker to try than to reason about.
const FEW_POINTS: u64 = 48;
/// Splits inside one another.
const DEEPEST: usize = 1_000;
/// The search recurses over terms, so it leaves alone those that might not fit on the stack.
const DEEPEST_TERM: u32 = 20_000;

impl Terms {
    pub(crate) fn solve(&mut self, formula: Term, steps: u64) -> Solution {
        if self.depth(formula) > DEEPEST_TERM {
            return Solution::Undecided;
        }
        self.scratch(|terms| {
            let deadline = terms.steps.saturating_add(steps);
            let (no_facts, no_domains) = (Facts::default(), Domains::new());
            let mut plain = formula;
            if terms.has_held(formula) {
                let easier = Rewriter::new(terms, &no_facts, &no_domains).forgetful().term(formula);
                if let Solution::Impossible = Search::run(terms, easier, terms.steps + steps / 4) {
                    return Solution::Impossible;
                }
                plain = Rewriter::new(terms, &no_facts, &no_domains).term(formula);
            }
            Search::run(terms, plain, deadline)
        })
    }
}

fn points(domains: &Domains) -> u64 {
    domains.values().fold(1, |points, values| points.saturating_mul(values.count()))
}

struct Search {
    goal: Term,
    deadline: u64,
}

#[derive(Clone)]
struct Part {
    formula: Term,
    domains: Domains,
    depth: usize,
    /// How many times in a row it was only halved, which leaves algebra little new to find.
    halvings: usize,
}

impl Search {
    /// Reasoning gets the first turn. If that is slow and every point can be tried, they are.
    fn run(terms: &mut Terms, goal: Term, deadline: u64) -> Solution {
        if let Some(point) = repair::point(terms, goal) {
            return Solution::Possible(point);
        }
        let whole = Part { formula: goal, domains: Domains::new(), depth: 0, halvings: 0 };
        let turn = terms.steps + deadline.saturating_sub(terms.steps) / 16;
        let outcome = Self { goal, deadline: turn }.explore(terms, whole.clone());
        if !matches!(outcome, Solution::Undecided) {
            return outcome;
        }
        let (search, mut narrowed) = (Self { goal, deadline }, whole);
        if narrowed.settle(terms).is_none() {
            return Solution::Impossible;
        }
        let open = terms.unknowns_in(narrowed.formula);
        if terms.cost_of_trying(narrowed.formula, points(&open)) <= deadline.saturating_sub(terms.steps) {
            return search.try_all(terms, &narrowed, &open);
        }
        search.explore(terms, narrowed)
    }

    fn try_all(&self, terms: &mut Terms, part: &Part, open: &Domains) -> Solution {
        let found = trial::every_point(terms, part.formula, open);
        found.map_or(Solution::Impossible, |point| self.confirm(terms, part, point))
    }

    fn explore(&self, terms: &mut Terms, mut part: Part) -> Solution {
        if terms.steps > self.deadline || part.depth > DEEPEST {
            return Solution::Undecided;
        }
        let Some(facts) = part.settle(terms) else { return Solution::Impossible };
        let open = terms.unknowns_in(part.formula);
        if points(&open) <= FEW_POINTS {
            return self.try_all(terms, &part, &open);
        }
        if let Some(point) = trial::likely_points(terms, part.formula, &open, part.depth == 0) {
            return self.confirm(terms, &part, point);
        }
        let split = split::choose(terms, &facts, part.formula, &open, part.depth);
        let worth_algebra = part.depth == 0 || !matches!(split, Split::Test(_));
        if worth_algebra && refute::is_contradictory(terms, &facts, part.halvings.is_multiple_of(8)) {
            return Solution::Impossible;
        }
        let mut outcome = Solution::Impossible;
        for smaller in part.divide(terms, split) {
            match terms.scratch(|terms| self.explore(terms, smaller)) {
                Solution::Impossible => {}
                Solution::Undecided => outcome = Solution::Undecided,
                found => return found,
            }
        }
        outcome
    }

    /// Rewriting may change what a division by zero gives, so a point is checked against the goal.
    fn confirm(&self, terms: &mut Terms, part: &Part, mut point: Point) -> Solution {
        for (unknown, values) in &part.domains {
            point.entry(*unknown).or_insert_with(|| values.least.clone());
        }
        if terms.holds_at(self.goal, &point) { Solution::Possible(point) } else { Solution::Undecided }
    }
}

impl Part {
    /// Narrows and rewrites until little changes. None if the formula cannot hold.
    fn settle(&mut self, terms: &mut Terms) -> Option<Facts> {
        terms.steps += self.domains.len() as u64;
        let mut facts = Facts::of(terms, self.formula)?;
        for _ in 0..NARROWING_ROUNDS {
            facts.narrow(terms, &mut self.domains)?;
            let rewritten = Rewriter::new(terms, &facts, &self.domains).formula();
            if rewritten == self.formula {
                break;
            }
            self.formula = rewritten;
            facts = Facts::of(terms, rewritten)?;
        }
        Some(facts)
    }

    fn divide(self, terms: &mut Terms, split: Split) -> Vec<Part> {
        let deeper = Part { depth: self.depth + 1, ..self };
        let over = |unknown, pieces: Vec<Values>, halvings| {
            let parts = pieces.into_iter().map(|piece| {
                let mut part = Part { halvings, ..deeper.clone() };
                part.domains.insert(unknown, piece);
                part
            });
            parts.collect()
        };
        match split {
            Split::Halves(unknown, pieces) => over(unknown, pieces, deeper.halvings + 1),
            Split::Remainders(unknown, pieces) => over(unknown, pieces, 0),
            Split::Test(test) => [terms.and_not(deeper.formula, test), terms.and(deeper.formula, test)]
                .map(|formula| Part { formula, halvings: 0, ..deeper.clone() })
                .into(),
        }
    }
}
