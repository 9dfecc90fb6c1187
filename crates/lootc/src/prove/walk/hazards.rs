//! Rules out each hazard on the path where it arises, or finds the case that shows it.

use super::Walk;
use super::branches::Reach;
use crate::model::{Expr, ItemId, MatchOrigin, Type};
use crate::number::Number;
use crate::prove::findings::{Clue, Example, Failure, MOST_USES, Missed, Mistake};
use crate::prove::search::{Hazard, Origin, Point, STEPS, Solution, Term, Trouble, Visit};
use crate::prove::words::covers;
use crate::source::Span;

/// For all of one table's proofs, beyond its allowance.
const ALL_PROOF_STEPS: u64 = 3 * STEPS;
/// For one proof over many uses at once. If that is too few, they are proved one by one.
const HULL_STEPS: u64 = STEPS / 40;
/// A proof gets this many steps even when the table has none left.
const FEWEST_STEPS: u64 = 5_000;
/// How many members of one set an example lists.
const MOST_MEMBERS: usize = 4;
/// How many variants or items are tried, to name all those at fault.
const MOST_NAMED: u64 = 256;

impl Walk<'_> {
    /// The expression's term, once its hazards are dealt with.
    pub(crate) fn value(&mut self, expr: &Expr) -> Term {
        let term = self.symbols.lower(expr);
        self.settle();
        term
    }

    /// Deals with what lowering has come across.
    pub(super) fn settle(&mut self) {
        let mut too_long = false;
        for hazard in std::mem::take(&mut self.symbols.hazards) {
            // Whatever is made from a number that is nearly too long is too long as well.
            let is_length = matches!(hazard.trouble, Trouble::Oversized);
            if ((is_length && too_long) || !self.rule_out(&hazard)) && hazard.trouble.spoils_value() {
                too_long |= is_length;
                let unless = self.symbols.terms.not(hazard.when);
                self.path.excuse(unless);
            }
        }
        for visit in std::mem::take(&mut self.symbols.visits) {
            self.visit(&visit);
        }
    }

    fn visit(&mut self, Visit { pattern, key, value, asked, taken }: &Visit) {
        if matches!(key.origin, MatchOrigin::RarityWeight) || self.found.reached.contains(pattern) {
            return;
        }
        let reached = self.reach(*taken) != Reach::Never;
        if reached || self.reach(*asked) != Reach::Never {
            self.note_reach(*pattern, reached, |walk| Missed::Pattern {
                band: key.band().cloned(),
                key: key.span,
                ty: key.ty,
                extent: walk.extent(*value, *asked),
            });
        }
    }

    fn rule_out(&mut self, hazard: &Hazard) -> bool {
        if self.is_lost() {
            return false;
        }
        let mistake = Mistake::new(&hazard.trouble, self.located(hazard.span));
        let earlier = self.mistakes.get(&mistake).into_iter().flatten().map(|position| &self.found.failures[*position]);
        let (shown, undecided): (Vec<_>, Vec<_>) = earlier.partition(|failure| failure.example.is_some());
        let is_here =
            |failure: &&Failure| (failure.line, failure.roll) == (self.located(self.line), self.outermost_roll);
        if shown.len() >= MOST_USES || shown.iter().any(is_here) {
            return false;
        }
        let hopeless = !undecided.is_empty() || self.context.has_given_up_on(&mistake);
        let most = if self.found.is_exact { STEPS } else { HULL_STEPS };
        let steps = if hopeless { 0 } else { self.steps_left(ALL_PROOF_STEPS).min(most) };
        let example = match self.path.ask_of_failure(&mut self.symbols, hazard.when, steps.max(FEWEST_STEPS)) {
            (Solution::Impossible, _) => return true,
            (Solution::Possible(point), formula) if self.found.is_exact => Some(self.example(hazard, formula, point)),
            _ => None,
        };
        self.fail(hazard.trouble.clone(), hazard.span, example);
        false
    }

    pub(super) fn give_up(&mut self, trouble: Trouble, span: Span) {
        self.fail(trouble, span, None);
    }

    /// The text of a shared `pick from` stands in several places. This is the one that was rolled.
    fn located(&self, span: Span) -> Span {
        self.rolled_at.filter(|(_, call)| !covers(*call, span)).map_or(span, |(table, call)| table.locate(span, call))
    }

    pub(super) fn fail(&mut self, trouble: Trouble, span: Span, example: Option<Example>) {
        let span = self.located(span);
        let mistake = Mistake::new(&trouble, span);
        let failure = Failure { trouble, span, line: self.located(self.line), roll: self.outermost_roll, example };
        let failures = &mut self.found.failures;
        let positions = self.mistakes.entry(mistake).or_default();
        match positions.first() {
            Some(_) if failure.example.is_none() => {}
            Some(position) if failures[*position].example.is_none() => failures[*position] = failure,
            _ => {
                positions.push(failures.len());
                failures.push(failure);
            }
        }
    }

    fn example(&mut self, hazard: &Hazard, formula: Term, mut point: Point) -> Example {
        self.symbols.terms.simplify_example(formula, &mut point);
        let mut example = Example { value: self.symbols.terms.value_at(hazard.value, &point), ..Example::default() };
        let mut shown = vec![formula, hazard.value];
        match &hazard.trouble {
            Trouble::ReversedClamp { most } | Trouble::EmptyRange { most } => {
                example.most = self.symbols.terms.value_at(*most, &point);
                shown.push(*most);
            }
            Trouble::Gap { key, .. } | Trouble::Overlap { key, .. } => {
                example.runs = self.runs(hazard, key.ty, &example.value);
                example.extent = self.extent(hazard.value, Term::TRUE);
            }
            _ => {}
        }
        example.clues = self.clues(&shown, &point);
        example
    }

    fn clues(&mut self, terms: &[Term], point: &Point) -> Vec<Clue> {
        let mut unknowns: Vec<_> =
            terms.iter().flat_map(|term| self.path.unknowns(&mut self.symbols, *term).to_vec()).collect();
        unknowns.sort_unstable();
        unknowns.dedup();
        let drop = self.symbols.item.map(|item| ItemId::from_value(&self.symbols.terms.value_at(item, point)));
        let mut clues = Vec::from_iter(drop.or(self.candidate).map(Clue::Item));
        for unknown in unknowns {
            clues.push(match *self.symbols.origin(unknown) {
                Origin::Variable(variable) => {
                    let term = self.symbols.initial(variable);
                    Clue::Variable(variable, self.symbols.terms.value_at(term, point))
                }
                Origin::Draw { span, result, ty } => Clue::Draw(span, ty, self.symbols.terms.value_at(result, point)),
                Origin::Luck { span, taken } => Clue::Luck(span, self.symbols.terms.holds_at(taken, point)),
                Origin::Member { set, item, is_in } => {
                    Clue::Member(set, item, self.symbols.terms.holds_at(is_in, point))
                }
                Origin::Blur | Origin::Parameter => continue,
            });
        }
        for (set, _) in self.context.model.sets() {
            let is_member = |clue: &Clue| matches!(clue, Clue::Member(of, ..) if *of == set);
            if clues.iter().filter(|clue| is_member(clue)).count() > MOST_MEMBERS {
                let held =
                    clues.extract_if(.., |clue| is_member(clue)).filter(|it| matches!(it, Clue::Member(.., true)));
                let held = held.count();
                clues.push(Clue::Members(set, held));
            }
        }
        clues
    }

    /// The values of a key that bring the hazard about: one run of numbers, or each variant by itself.
    fn runs(&mut self, hazard: &Hazard, ty: Type, example: &Number) -> Vec<(Number, Number)> {
        let values = self.symbols.terms.values(hazard.value).clone();
        let mut runs = Vec::new();
        if matches!(ty, Type::Number(_)) {
            runs.extend(self.extent(hazard.value, hazard.when));
        } else {
            let candidates = (0..values.count().min(MOST_NAMED))
                .map(|index| &values.least + values.step.clone().unwrap_or_default() * Number::from(index));
            for value in candidates {
                let is_it = self.symbols.terms.is(hazard.value, &value);
                let test = self.symbols.terms.and(is_it, hazard.when);
                runs.extend((self.reach(test) == Reach::Surely).then(|| (value.clone(), value)));
            }
        }
        if runs.is_empty() { vec![(example.clone(), example.clone())] } else { runs }
    }

    /// The least and the most that `term` can be where `test` holds, if both can be found.
    pub(super) fn extent(&mut self, term: Term, test: Term) -> Option<(Number, Number)> {
        let negated = self.symbols.terms.negate(term);
        Some((-self.most(negated, test)?, self.most(term, test)?))
    }

    fn most(&mut self, term: Term, test: Term) -> Option<Number> {
        let mut values = self.symbols.terms.values(term).clone();
        let mut probe = values.most.clone();
        while values.single().is_none() {
            let step = values.step.clone().filter(|_| values.count() < u64::MAX)?;
            let reaches = self.symbols.terms.reaches(term, &probe);
            let test = self.symbols.terms.and(test, reaches);
            values = match self.reach(test) {
                Reach::Surely => values.within(&probe, &values.most)?,
                Reach::Never => values.within(&values.least, &(probe - step))?,
                Reach::Maybe => return None,
            };
            probe = values.first_from(&((&values.least + &values.most) / Number::from(2)), true).unwrap_or_default();
        }
        Some(values.least)
    }
}
