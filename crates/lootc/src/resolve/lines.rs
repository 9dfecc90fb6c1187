//! Blocks, lines and their actions.

use super::Resolver;
use super::index::SymbolKind;
use super::scope::{Bound, Let, never_changes};
use super::types::PERCENTAGE;
use super::value::{Literal, PLAIN};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::limits::EXPANDED_DEPTH;
use crate::model::{Action, Binary, Expr, ExprKind, Line, Lines, MatchOrigin, PropertyId, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Action as Written, Name, Odds};
use crate::syntax::is_lone_comma;

/// What encloses a line, in its own table or in those that put it in place.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub with: Option<Span>,
    /// That `with` is a part's own.
    pub is_part: bool,
    pub limit: Option<Span>,
}

pub(super) fn bare(action: Action, span: Span) -> Line {
    Line { condition: None, chance: None, action, span }
}

pub(super) fn let_lines(lets: Vec<Let>, span: Span) -> impl Iterator<Item = Line> {
    lets.into_iter().map(move |(local, value)| bare(Action::Let { local, value }, span))
}

/// The opening brace.
pub(super) fn opening(block: &ast::Block) -> Span {
    Span { end: block.span.start + 1, ..block.span }
}

/// Resolves a part that may be absent. The outer None is a mistake.
pub(super) fn optional<W, T>(written: &Option<W>, resolve: impl FnOnce(&W) -> Option<T>) -> Option<Option<T>> {
    written.as_ref().map_or(Some(None), |written| resolve(written).map(Some))
}

impl Resolver<'_> {
    pub(super) fn block(&mut self, block: &ast::Block, place: Place) -> Lines {
        block.lines.windows(2).for_each(|pair| self.check_comma(&pair[0], &pair[1]));
        self.lines(block, place)
    }

    /// `2%: pelt, potion` reads as one chance of both, but the potion always drops.
    fn check_comma(&mut self, line: &ast::Line, next: &ast::Line) {
        // After a block, the braces show where the chance ends.
        let is_open_ended = matches!(
            line.action,
            Written::Drop { .. }
                | Written::Roll { .. }
                | Written::Set { .. }
                | Written::EmptySet(_)
                | Written::SetProperty { .. }
        );
        let gap = Span { start: line.span.end, end: next.span.start, ..line.span };
        // A patch may have put either line here.
        let are_neighbours = line.span.file == next.span.file && gap.start < gap.end;
        if let (Some(Odds::Value(chance)), None) = (&line.odds, &next.odds)
            && is_open_ended
            && are_neighbours
            && is_lone_comma(self.files.text(gap))
        {
            let diagnostic = Diagnostic::new(codes::CHANCE_ENDS_AT_COMMA, next.span, "the chance before the comma does not cover this")
                .related(chance.span, "this chance ends at the comma")
                .help("for one chance of both, put them in braces, as in `2%: { pelt; potion }`; to keep them apart, write `;`");
            self.report::<()>(diagnostic);
        }
    }

    fn lines(&mut self, block: &ast::Block, place: Place) -> Lines {
        let mark = self.frame.mark();
        let mut lines = Vec::with_capacity(block.lines.len());
        for line in &block.lines {
            let rest = Span { start: line.span.end, ..block.span };
            match &line.action {
                Written::Let { name, value } => self.let_line(name, value, line.span, rest, &mut lines),
                written => {
                    if let Written::Invalid { binds: Some(name) } = written {
                        self.bind(SymbolKind::Let, name, rest, None);
                    }
                    lines.push(self.line(line, place));
                }
            }
        }
        self.frame.release(mark);
        lines.into()
    }

    fn let_line(&mut self, name: &Name, value: &ast::Expr, span: Span, rest: Span, lines: &mut Vec<Line>) {
        let mut lets = Vec::new();
        let held = self.value(value).and_then(|value| self.hold(name, &value, never_changes, &mut lets));
        match &held {
            None => lines.push(bare(Action::Invalid, span)),
            // Its uses became the constant, but the story of a roll still tells of it.
            Some(held) if lets.is_empty() => {
                lets.push((self.new_local(name.text.clone(), held.first().ty(), name.span).0, held.first().clone()));
            }
            Some(_) => {}
        }
        lines.extend(let_lines(lets, span));
        // A patch may have put the line here from another file.
        self.bind(SymbolKind::Let, name, if rest.file == span.file { rest } else { span }, held.map(Bound::Value));
    }

    fn line(&mut self, line: &ast::Line, place: Place) -> Line {
        let resolved = self.step(line.span, |this| {
            let condition = optional(&line.condition, |condition| this.condition(condition));
            let chance = optional(&line.odds, |odds| this.line_chance(odds));
            let chance = chance.and_then(|chance| this.scaled(line, chance, PERCENTAGE));
            let action = this.action(line, place);
            Some(Line { condition: condition?, chance: chance?, action: action?, span: line.span })
        });
        resolved.unwrap_or_else(|| bare(Action::Invalid, line.span))
    }

    fn line_chance(&mut self, odds: &Odds) -> Option<Expr> {
        let (span, what) = match odds {
            Odds::Value(chance) => return self.chance(chance, Literal::Zero),
            Odds::Weight(weight) => {
                self.value(weight);
                (weight.span, "a weight")
            }
            Odds::Rest(span) => (*span, "`rest:`"),
        };
        let diagnostic = Diagnostic::new(codes::MISPLACED, span, format!("{what} only has a meaning inside `pick`"));
        self.report(
            diagnostic.help("put the lines to choose among in `pick { … }`, or give this one a chance, such as `25%`"),
        )
    }

    /// The odds of a line after the `scale`s of patches. A line without odds counts as a `whole` 1.
    pub(super) fn scaled(&mut self, line: &ast::Line, odds: Option<Expr>, whole: Type) -> Option<Option<Expr>> {
        if line.scales.is_empty() {
            return Some(odds);
        }
        let start = odds.unwrap_or_else(|| Expr::constant(1, whole, line.action_span));
        let scaled = line.scales.iter().try_fold(start, |odds, scale| {
            let (by, ty) = (self.certain(&scale.by, PLAIN, "a `scale`")?, odds.ty());
            let product = self.node(ExprKind::Binary(Binary::Multiply, odds, by), ty, scale.span);
            if !scale.stops_at_certain || whole != PERCENTAGE {
                return Some(product);
            }
            Some(self.node(ExprKind::Binary(Binary::Min, Expr::constant(1, ty, scale.span), product), ty, scale.span))
        });
        scaled.map(Some)
    }

    pub(super) fn action(&mut self, line: &ast::Line, place: Place) -> Option<Action> {
        let span = line.action_span;
        Some(match &line.action {
            Written::Nothing => Action::Nothing,
            Written::Block(body) => Action::Block(self.block(body, place)),
            Written::Drop { item, count, with } => self.drop(item, count, with, span, place)?,
            Written::Roll { table, arguments, with } => self.roll(table, arguments, with, span, place)?,
            Written::Pick { times, distinct, rows } => self.pick(times, *distinct, rows, span, place)?,
            Written::PickFrom(pick) => self.pick_from(pick, span, place)?,
            Written::If { branches, otherwise } => self.branching(branches, otherwise, span, place)?,
            Written::Set { state, value } => self.set_state(state, value, span, place)?,
            Written::SetProperty { property, value } => self.set_property(property, value, span, place)?,
            Written::Repeat { times, body } => {
                let (times, body) = (self.number(times), self.block(body, place));
                Action::Repeat { times: times?, body }
            }
            Written::First(body) => {
                let plain = body.lines.iter().filter(|line| self.check_has_else(line, "first").is_none()).count() == 0;
                Some(Action::First(self.lines(body, place))).filter(|_| plain)?
            }
            Written::Match { value, arms } => {
                let heads = self.match_heads(value, arms);
                let bodies = arms.iter().map(|arm| self.line(&arm.body, place)).collect();
                Action::Match(heads?.with_bodies(bodies, MatchOrigin::Match))
            }
            Written::Limit { most, body } => {
                let allowed = self.outside_with(span.to(most.span), "`limit` counts drops", place);
                let inner = Place { limit: Some(span.to(most.span)), ..place };
                let (most, body) = (self.number(most), self.block(body, inner));
                allowed.and(Some(Action::Limit { most: most?, body }))?
            }
            Written::Try { times, body, otherwise } => {
                let allowed = self.outside_with(span.to(opening(body)), "`try` waits for a drop", place);
                let (times, body) = (self.count(times, span), self.block(body, place));
                let otherwise = otherwise.as_ref().map(|otherwise| self.block(otherwise, place));
                allowed.and(Some(Action::Try { times: times?, body, otherwise }))?
            }
            Written::Distinct { memory, body } => self.distinct(memory, body, span, place)?,
            Written::EmptySet(set) => self.empty_set(set, span, place)?,
            Written::Let { name, value } => {
                self.value(value);
                let diagnostic =
                    Diagnostic::new(codes::MISPLACED, span, "a `let` cannot be one of the things to choose from");
                return self.report(diagnostic.help(format!("move `let {} = …` to a line above", name.text)));
            }
            Written::Invalid { .. } => {
                self.saw_invalid = true;
                return None;
            }
        })
    }

    /// A number that is 1 where it is not written.
    pub(super) fn count(&mut self, count: &Option<ast::Expr>, span: Span) -> Option<Expr> {
        match count {
            Some(count) => self.number(count),
            None => Some(Expr::constant(1, PLAIN, span)),
        }
    }

    fn branching(
        &mut self,
        branches: &[(ast::Expr, ast::Block)],
        otherwise: &Option<ast::Block>,
        span: Span,
        place: Place,
    ) -> Option<Action> {
        let resolved: Vec<_> =
            branches.iter().map(|(condition, body)| (self.condition(condition), self.block(body, place))).collect();
        let mut otherwise = otherwise.as_ref().map(|body| self.block(body, place));
        if branches.len() > EXPANDED_DEPTH as usize {
            return self.too_deep(span);
        }
        for ((condition, then), (written, _)) in resolved.into_iter().zip(branches).rev() {
            let action = Action::If { condition: condition?, then, otherwise };
            otherwise = Some([bare(action, Span { start: written.span.start, ..span })].into());
        }
        Some(otherwise?.first()?.action.clone())
    }

    /// In `first` and `pick`, `if c { a }` reads like `a if c`, but is chosen even when `c` fails.
    pub(super) fn check_has_else(&mut self, line: &ast::Line, keyword: &str) -> Option<()> {
        let Written::If { branches, otherwise: None } = &line.action else { return Some(()) };
        let ((condition, body), span) = (branches.first()?, line.action_span);
        let title = format!("inside `{keyword}`, an `if` with no `else` is chosen even when its condition fails");
        let diagnostic = Diagnostic::new(codes::IF_WITHOUT_ELSE, span.to(condition.span), title).help(
            "to skip the line when it fails, put the `if` after it; to drop nothing then, add `else { nothing }`",
        );
        if branches.len() > 1 || line.condition.is_some() {
            return self.report(diagnostic);
        }
        let action = match &body.lines[..] {
            [only]
                if only.span == only.action_span
                    && matches!(only.action, Written::Drop { .. } | Written::Roll { .. }) =>
            {
                only.span
            }
            _ => body.span,
        };
        let trailing = format!("{} if {}", self.files.text(action), self.files.text(condition.span));
        self.report(diagnostic.fix("use a trailing `if`", span, trailing))
    }

    pub(super) fn check_may_set(&mut self, span: Span, problem: &str, place: Place) -> Option<()> {
        let (keyword, enclosing) = match place {
            Place { with: Some(with), .. } => ("with", with),
            Place { limit: Some(limit), .. } => ("limit", limit),
            _ => return Some(()),
        };
        let diagnostic = Diagnostic::new(codes::MISPLACED_SET, span, format!("{problem} under `{keyword}`"))
            .related(enclosing, "a drop could be lost here, and the state would still count it");
        self.report(diagnostic.help(format!("move it out of the `{keyword}`")))
    }

    fn set_property(&mut self, name: &Name, value: &ast::Expr, span: Span, place: Place) -> Option<Action> {
        let property = self.property(name);
        let value = self.value_of(value, property.map(|property| self.model[property].domain.ty));
        let (title, help) = match property? {
            PropertyId::ID | PropertyId::ACTIVE => (
                format!("`{}` belongs to the item, so a drop cannot change it", name.text),
                "set it where the item is declared",
            ),
            property if place.with.is_some() => return Some(Action::SetProperty { property, value: value? }),
            _ => (
                format!("there is no drop here to set `{}` on", name.text),
                "put this in an item's `with { … }`, or in a private table of such lines alone",
            ),
        };
        self.report(Diagnostic::new(codes::MISPLACED, span, title).help(help))
    }

    /// The value for a state variable or a property, whose type is None if its name had a mistake.
    pub(super) fn value_of(&mut self, value: &ast::Expr, ty: Option<Type>) -> Option<Expr> {
        if ty.is_none() && !matches!(*value.kind, ast::ExprKind::Name(_)) {
            self.value(value);
        }
        self.typed(value, ty?)
    }
}
