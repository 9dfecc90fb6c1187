//! Removes what can never happen, and the braces that add nothing. The odds stay as they are.

use super::{Action, Condition, Line, Quantity, Shape};

/// The work that one table may spend on finding dead lines. Those it misses are only warnings.
const STEPS: usize = 2_000_000;
/// The most facts remembered about the lines above and around.
const FACTS: usize = 64;

pub(crate) fn tidy(lines: Vec<Line>) -> Vec<Line> {
    Tidier { spent: 0 }.block(lines, &Condition::Always)
}

struct Tidier {
    spent: usize,
}

impl Tidier {
    fn can_hold(&mut self, known: &Condition, condition: Condition) -> bool {
        condition != Condition::Never && (self.spent > STEPS || known.and(&condition).is_possible(&mut self.spent))
    }

    /// `condition` without the parts that the rest of it, or `known`, already says.
    fn simplify(&mut self, condition: &Condition, known: &Condition) -> Condition {
        if !self.can_hold(known, condition.clone()) {
            return Condition::Never;
        }
        let mut parts = condition.conjuncts().to_vec();
        let mut index = 0;
        while index < parts.len() && self.spent <= STEPS {
            let part = parts.remove(index);
            self.spent += parts.len();
            if self.can_hold(&known.and(&Condition::all(parts.clone())), !part.clone()) {
                parts.insert(index, part);
                index += 1;
            }
        }
        Condition::all(parts)
    }

    /// None if the line is never reached.
    fn line(&mut self, line: Line, known: &Condition) -> Option<Line> {
        let when = if line.when == Condition::Always { line.when } else { self.simplify(&line.when, known) };
        (when != Condition::Never).then(|| {
            let action = self.action(line.action, &remember(known, &when));
            Line { weight: line.weight, when, action }
        })
    }

    fn action(&mut self, action: Action, known: &Condition) -> Action {
        match action {
            Action::Drop { count, .. } if count.is(0) => Action::Nothing,
            Action::Drop { item, count, mut with } => {
                with.iter_mut().for_each(|setting| setting.when = self.simplify(&setting.when, known));
                with.retain(|setting| setting.when != Condition::Never);
                Action::Drop { item, count, with }
            }
            Action::Block(lines) => repeated(Quantity::plain(1), self.block(lines, known)),
            Action::Repeat(times, lines) => repeated(times, self.block(lines, known)),
            Action::First(lines) => self.first(lines, known),
            Action::Pick(times, rows) => self.pick(times, rows, known),
            other => other,
        }
    }

    fn block(&mut self, lines: Vec<Line>, known: &Condition) -> Vec<Line> {
        let mut kept: Vec<Line> = Vec::new();
        // Backwards, so that a `let` is met after the lines that might use it.
        for line in lines.into_iter().rev() {
            let Some(line) = self.line(line, known).map(unwrapped) else { continue };
            match line.action {
                Action::Nothing => {}
                Action::Let(ref name, _) if !kept.iter().any(|later| later.mentions(name)) => {}
                Action::Block(inner) if line.when == Condition::Always => kept.extend(inner.into_iter().rev()),
                _ => kept.push(line),
            }
        }
        kept.reverse();
        kept
    }

    fn first(&mut self, lines: Vec<Line>, known: &Condition) -> Action {
        let mut known = known.clone();
        let mut kept = Vec::new();
        for line in lines {
            let Some(line) = self.line(line, &known) else { continue };
            let ends = line.when == Condition::Always;
            known = remember(&known, &!line.when.clone());
            kept.push(line);
            if ends {
                break;
            }
        }
        while kept.pop_if(|line| matches!(line.action, Action::Nothing)).is_some() {}
        // Nothing follows the last line, so it no longer matters whether it counts as passing.
        match kept.pop().map(unwrapped) {
            Some(Line { when: Condition::Always, action: Action::First(inner), .. }) => kept.extend(inner),
            last => kept.extend(last),
        }
        if kept.len() > 1 { Action::First(kept) } else { repeated(Quantity::plain(1), kept) }
    }

    fn pick(&mut self, times: Quantity, rows: Vec<Line>, known: &Condition) -> Action {
        let weighty = rows.into_iter().filter(|row| !row.weight.as_ref().is_some_and(|weight| weight.is(0)));
        let mut rows: Vec<_> = weighty.filter_map(|row| self.line(row, known)).collect();
        match &mut rows[..] {
            _ if times.is(0) => Action::Nothing,
            rows if rows.iter().all(|row| matches!(row.action, Action::Nothing)) => Action::Nothing,
            [only] if only.weight.as_ref().is_none_or(|weight| weight.least > 0.into()) => {
                only.weight = None;
                repeated(times, rows.into_iter().map(unwrapped).collect())
            }
            _ => Action::Pick(times, rows),
        }
    }
}

fn remember(known: &Condition, fact: &Condition) -> Condition {
    if known.conjuncts().len() + fact.conjuncts().len() <= FACTS { known.and(fact) } else { known.clone() }
}

/// Moves what makes a line drop nothing out to its condition: that of the only line in its block,
/// or the chance of a single unit.
fn unwrapped(line: Line) -> Line {
    match line.action {
        Action::Drop { item, count, with } => match &*count.shape {
            Shape::BuiltIn("binomial", arguments) if arguments[0].is(1) => {
                let when = line.when.and(&Condition::chance(arguments[1].clone()));
                Line::new(when, Action::Drop { item, count: Quantity::plain(1), with })
            }
            _ => Line::new(line.when, Action::Drop { item, count, with }),
        },
        Action::Block(mut inner) if inner.len() == 1 => {
            let only = inner.remove(0);
            Line::new(line.when.and(&only.when), only.action)
        }
        _ => line,
    }
}

fn repeated(times: Quantity, mut lines: Vec<Line>) -> Action {
    match &lines[..] {
        [] => Action::Nothing,
        _ if times.is(0) => Action::Nothing,
        [Line { when: Condition::Always, action, .. }] => match action {
            _ if times.is(1) => lines.remove(0).action,
            Action::Pick(once, rows) if once.is(1) => Action::Pick(times, rows.clone()),
            Action::Block(inner) => Action::Repeat(times, inner.clone()),
            _ => Action::Repeat(times, lines),
        },
        _ if times.is(1) => Action::Block(lines),
        _ => Action::Repeat(times, lines),
    }
}
