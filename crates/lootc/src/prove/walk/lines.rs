//! Lines and the actions that only choose among them.

use dashu_base::Abs;

use super::Walk;
use super::branches::Reach;
use crate::model::{Action, Domain, Expr, Line, Lines, Match};
use crate::number::{Number, ratio};
use crate::prove::findings::{Doubt, Missed};
use crate::prove::search::{Cell, Quantity, Store, Term, Trouble};
use crate::source::Span;

/// A chance with more decimal places than this is not taken for a rounded one.
const MOST_DECIMALS: u32 = 10;

/// Under what a line's action runs.
#[derive(Clone, Copy)]
struct Gate {
    condition: Term,
    /// When its condition holds, and `distinct` may let it by.
    open: Term,
    chance: Term,
    may: Term,
    must: Term,
}

impl<'a> Walk<'a> {
    pub(super) fn block(&mut self, lines: &'a [Line]) {
        let mark = self.path.mark();
        let mut chances = Vec::new();
        for line in lines {
            let Some((gate, after)) = self.line(line) else { continue };
            if let Some(after) = after {
                self.join_by_luck((gate.may, gate.must), line.span, &after);
            }
            if line.condition.is_none() && gate.chance != Term::ONE && gate.chance != Term::ZERO {
                chances.push((gate.chance, line.span));
            }
        }
        self.path.back_to(mark);
        if let [(_, first), others @ ..] = &chances[..]
            && !others.is_empty()
            && let Some(total) = self.total_if_whole(chances.iter().map(|(chance, _)| *chance).collect())
        {
            self.found.doubts.insert(*first, Doubt::AddsUp(others.iter().map(|(_, span)| *span).collect(), total));
        }
    }

    /// What the chances add up to, if that is 100%, or would be had they not been rounded.
    fn total_if_whole(&mut self, chances: Vec<Term>) -> Option<Number> {
        let terms = &mut self.symbols.terms;
        let total = terms.sum(chances.iter().copied());
        let total = terms.as_constant(total)?.clone();
        let miss = (&total - Number::ONE).abs();
        if miss.is_zero() || miss > ratio(1, 50) {
            return miss.is_zero().then_some(total);
        }
        let written: Vec<_> = chances.iter().map(|chance| terms.as_constant(*chance)).collect::<Option<_>>()?;
        let is_unit = |parts: &u64| written.iter().all(|chance| (*chance * Number::from(*parts)).is_int());
        let parts = (2..=MOST_DECIMALS).map(|digits| 10u64.pow(digits)).find(is_unit)?;
        // Whole percentages are mostly meant as written, unless they are equal shares.
        let looks_rounded = parts > 100 || (written.len() > 2 && written.iter().all(|chance| *chance == written[0]));
        (looks_rounded && miss <= ratio(written.len() as i64, 2 * parts).min(ratio(2, parts))).then_some(total)
    }

    /// The line's gate, and the store that its action leaves if it can pass. None for a `let`,
    /// and for a line with a mistake.
    fn line(&mut self, line: &'a Line) -> Option<(Gate, Option<Store>)> {
        self.begin(line.span);
        match &line.action {
            Action::Let { local, value } => {
                let value = self.value(value);
                self.symbols.locals.insert(*local, value);
                self.new_scope(true);
                self.found.reached.insert(line.span);
                return None;
            }
            Action::Invalid => return None,
            _ => {}
        }
        let mark = self.path.mark();
        let gate = self.gate(line);
        let after = self.branch(gate.may, |walk| walk.action(&line.action));
        self.note_reach(line.span, after.is_some(), |walk| walk.why_closed(&line.condition, gate.condition, gate.open));
        self.path.back_to(mark);
        Some((gate, after))
    }

    fn gate(&mut self, line: &Line) -> Gate {
        let condition = line.condition.as_ref().map_or(Term::TRUE, |condition| self.value(condition));
        let blocked = self.blocked(&line.action, condition);
        let terms = &mut self.symbols.terms;
        let (open, surely_open) = (terms.and_not(condition, blocked.surely), terms.and_not(condition, blocked.at_all));
        let mut gate = Gate { condition, open, chance: Term::ONE, may: open, must: surely_open };
        if let Some(expr) = &line.chance {
            gate.chance = self.symbols.given(open, |symbols| {
                let chance = symbols.lower(expr);
                let (may, must) = symbols.expect_chance(chance, expr.span());
                (gate.may, gate.must) = (symbols.terms.and(open, may), symbols.terms.and(surely_open, must));
                chance
            });
            self.settle();
        }
        gate
    }

    /// Why a line or row never passes: its condition, which is `test`, `distinct`, or else its odds.
    pub(super) fn why_closed(&mut self, condition: &Option<Expr>, test: Term, open: Term) -> Missed {
        match condition {
            Some(condition) if self.reach(test) == Reach::Never => Missed::Condition(condition.span()),
            _ if open != test && self.reach(open) == Reach::Never => Missed::AlreadyDropped,
            _ => Missed::NoOdds,
        }
    }

    pub(super) fn action(&mut self, action: &'a Action) {
        match action {
            Action::Nothing | Action::Invalid | Action::Let { .. } => {}
            Action::Drop { item, count, with } => self.drop(item, count, with.as_ref()),
            Action::Block(lines) => self.block(lines),
            Action::Roll { table, arguments, with, span } => self.roll(*table, arguments, with.as_ref(), *span),
            Action::Expanded { body, with, .. } => self.rolling(with.as_ref(), |walk| walk.block(body)),
            Action::Repeat { times, body } => {
                let first = body.first().map(|line| line.span);
                self.repeat(action, (times, Quantity::Repeats), first, &mut |walk, _| walk.block(body));
            }
            Action::First(lines) => self.first(lines),
            Action::Pick(pick) => self.pick(action, pick),
            Action::If { condition, then, otherwise } => self.either(condition, then, otherwise.as_ref()),
            Action::Match(choice) => self.choose(choice),
            Action::AddPart { item, count, with } => self.add_part(item, count, with.as_ref()),
            Action::Try { times, body, otherwise } => self.attempt(action, times, body, otherwise.as_ref()),
            Action::Distinct(distinct) => self.distinct(distinct),
            Action::EmptySet(set) => self.symbols.empty(*set),
            Action::Limit { most, body } => self.limit(most, body),
            Action::Set { state, value } => {
                let rules = (Quantity::State(*state), Trouble::OutsideState(*state));
                self.set(Cell::State(*state), value, self.context.model[*state].domain, rules);
            }
            Action::SetProperty { property, value } => {
                let rules = (Quantity::Property(*property), Trouble::OutsideProperty(*property));
                self.set(Cell::Property(*property), value, self.context.model[*property].domain, rules);
                self.symbols.write(Cell::Has(*property), Term::TRUE);
            }
        }
    }

    fn first(&mut self, lines: &'a [Line]) {
        let mark = self.path.mark();
        let mut passing = Vec::new();
        let mut last: Option<Span> = None;
        for line in lines {
            if let Some(last) = last {
                self.note_reach(line.span, false, |_| Missed::EarlierLine(last));
            } else if let Some((gate, Some(after))) = self.line(line) {
                passing.push((gate, line.span, after));
                let fails = self.symbols.terms.not(gate.must);
                last = (!self.enter(fails)).then_some(line.span);
            }
        }
        self.path.back_to(mark);
        for (gate, span, after) in passing.iter().rev() {
            // The line that ends the search is taken whenever it is reached.
            let odds = if last == Some(*span) { (Term::TRUE, Term::TRUE) } else { (gate.may, gate.must) };
            self.join_by_luck(odds, *span, after);
        }
    }

    fn either(&mut self, condition: &Expr, then: &'a Lines, otherwise: Option<&'a Lines>) {
        let test = self.value(condition);
        let denial = self.symbols.terms.not(test);
        let sides = [
            (test, Some(then), Missed::Condition(condition.span())),
            (denial, otherwise, Missed::ConditionAlwaysHolds(condition.span())),
        ];
        let [then, otherwise] = sides.map(|(test, lines, why)| {
            let first = lines?.first()?;
            let after = self.branch(test, |walk| walk.block(lines.map_or(&[], |lines| lines)));
            if after.is_none() {
                self.note_reach(first.span, false, |_| why);
            }
            after
        });
        if let Some(otherwise) = otherwise {
            if then.is_some() {
                self.symbols.store = otherwise;
            } else {
                self.join(denial, &otherwise);
            }
        }
        if let Some(then) = then {
            self.join(test, &then);
        }
    }

    fn choose(&mut self, choice: &'a Match<Line>) {
        let key = self.value(&choice.value);
        let tests = self.symbols.cases(choice, key);
        self.settle();
        let mut outcomes = Vec::new();
        for (arm, test) in choice.arms.iter().zip(tests) {
            let after = self.branch(test, |walk| walk.block(std::slice::from_ref(&arm.body)));
            self.note_reach(arm.pattern_span, after.is_some(), |walk| Missed::Pattern {
                band: None,
                key: choice.value.span(),
                ty: choice.value.ty(),
                extent: walk.extent(key, Term::TRUE),
            });
            outcomes.extend(after.map(|after| (test, after)));
        }
        if let Some((_, last)) = outcomes.pop() {
            self.symbols.store = last;
        }
        for (test, after) in outcomes {
            self.join(test, &after);
        }
    }

    fn set(&mut self, cell: Cell, expr: &Expr, domain: Domain, (quantity, trouble): (Quantity, Trouble)) {
        let value = self.symbols.lower(expr);
        let value = self.symbols.expect_whole(value, quantity, expr.span());
        let (least, most) = (Number::from(domain.least), Number::from(domain.most));
        let terms = &mut self.symbols.terms;
        let fits = terms.is_within(value, &least, Some(&most));
        let (outside, least, most) = (terms.not(fits), terms.constant(least), terms.constant(most));
        let kept = terms.clamp(value, least, most);
        self.symbols.risk(trouble, expr.span(), value, outside);
        self.settle();
        self.keep(cell, kept);
    }
}
