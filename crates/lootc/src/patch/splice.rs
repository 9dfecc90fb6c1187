//! Makes all of a patch's changes to a table's lines in one pass.

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes::EXPANSION_LIMIT;
use crate::limits::EXPANDED_DEPTH;
use crate::source::Span;
use crate::syntax::ast::{Action, Block, Expr, ExprKind, Line, Operator, Scale};

/// Changes to lines, each of which is known by its span. They apply to new lines too.
#[derive(Default)]
pub(super) struct Splices<'t> {
    pub replaced: FxHashMap<Span, &'t [Line]>,
    pub after: FxHashMap<Span, Vec<&'t Block>>,
    pub appended: Vec<&'t Block>,
    pub changed: FxHashMap<Span, Vec<Change>>,
}

/// What is done to a line that stays.
#[derive(Clone)]
pub(super) enum Change {
    Scale(Scale),
    /// A factor for the weight of its `pick from`.
    Weigh(Expr),
    /// A further `where` for its `pick from`.
    Narrow(Expr),
}

impl Change {
    fn apply(&self, line: &mut Line) {
        let (filter, weight) = match (self, &mut line.action) {
            (Self::Scale(scale), _) => return line.scales.push(scale.clone()),
            (_, Action::PickFrom(pick)) => (&mut pick.items.filter, &mut pick.weight),
            (_, Action::Let { value, .. }) => match &mut *value.kind {
                ExprKind::PickItem { items, weight } => (&mut items.filter, weight),
                _ => return,
            },
            _ => return,
        };
        let (slot, operator, right) = match self {
            Self::Weigh(factor) => (weight, Operator::Multiply, factor.clone()),
            Self::Narrow(condition) => (filter, Operator::And, condition.clone()),
            Self::Scale(_) => return,
        };
        let span = right.span;
        let at = |kind| Expr { kind: Box::new(kind), span };
        *slot = Some(match slot.take() {
            Some(old) => at(ExprKind::Binary { operator, left: at(ExprKind::Parenthesised(old)), right }),
            None => right,
        });
    }
}

pub(super) fn line(action: Action, span: Span) -> Line {
    Line { odds: None, action, action_span: span, condition: None, span, scales: Vec::new() }
}

/// Edits of edits have nested lines past the limit, at this line.
struct TooDeep(Span);

impl<'t> Splices<'t> {
    /// The lines that were put in the place of the one at `span`, or after it.
    pub(super) fn put_at(&self, span: Span) -> impl Iterator<Item = &'t [Line]> {
        let after = self.after.get(&span).into_iter().flatten().map(|block| &block.lines[..]);
        self.replaced.get(&span).copied().into_iter().chain(after)
    }

    pub(super) fn apply(&self, body: &Block, diagnostics: &mut Vec<Diagnostic>) -> Block {
        let written = std::iter::once(body).chain(self.appended.iter().copied()).flat_map(|block| &block.lines);
        let lines = self.lines(written.cloned(), 0).unwrap_or_else(|TooDeep(span)| {
            let title = format!("patches have put this line more than {EXPANDED_DEPTH} levels inside other lines");
            diagnostics
                .push(Diagnostic::new(EXPANSION_LIMIT, span, title).help("write the result with `replace all { … }`"));
            vec![line(Action::Invalid { binds: None }, span)]
        });
        Block { lines, span: body.span }
    }

    fn lines(&self, written: impl IntoIterator<Item = Line>, depth: u32) -> Result<Vec<Line>, TooDeep> {
        let mut lines = Vec::new();
        written.into_iter().try_for_each(|line| self.push(line, depth, &mut lines))?;
        Ok(lines)
    }

    fn push(&self, mut line: Line, depth: u32, lines: &mut Vec<Line>) -> Result<(), TooDeep> {
        let span = line.span;
        if depth > EXPANDED_DEPTH {
            return Err(TooDeep(span));
        }
        if !self.replaced.contains_key(&span) {
            self.keep(&mut line, depth)?;
            lines.push(line);
        }
        self.put_at(span).flatten().try_for_each(|new| self.push(new.clone(), depth + 1, lines))
    }

    fn keep(&self, line: &mut Line, depth: u32) -> Result<(), TooDeep> {
        self.changed.get(&line.span).into_iter().flatten().for_each(|change| change.apply(line));
        self.inside(&mut line.action, depth + 1)
    }

    fn inside(&self, action: &mut Action, depth: u32) -> Result<(), TooDeep> {
        let enter = |block: &mut Block| {
            block.lines = self.lines(std::mem::take(&mut block.lines), depth)?;
            Ok(())
        };
        match action {
            Action::Drop { with, .. } | Action::Roll { with, .. } => with.iter_mut().try_for_each(enter),
            Action::PickFrom(pick) => pick.with.iter_mut().try_for_each(enter),
            Action::Block(body)
            | Action::First(body)
            | Action::Repeat { body, .. }
            | Action::Limit { body, .. }
            | Action::Distinct { body, .. }
            | Action::Pick { rows: body, .. } => enter(body),
            Action::If { branches, otherwise } => {
                branches.iter_mut().map(|(_, body)| body).chain(otherwise).try_for_each(enter)
            }
            Action::Try { body, otherwise, .. } => std::iter::once(body).chain(otherwise).try_for_each(enter),
            Action::Match { arms, .. } => {
                arms.iter_mut().try_for_each(|arm| self.arm(&mut arm.body, arm.pattern.span, depth))
            }
            Action::Let { .. }
            | Action::Nothing
            | Action::Set { .. }
            | Action::EmptySet(_)
            | Action::SetProperty { .. }
            | Action::Invalid { .. } => Ok(()),
        }
    }

    /// An arm holds exactly one line, so none or several become a block.
    fn arm(&self, body: &mut Line, pattern: Span, depth: u32) -> Result<(), TooDeep> {
        if self.put_at(body.span).next().is_none() {
            return self.keep(body, depth);
        }
        let span = pattern.to(body.span);
        let old = std::mem::replace(body, line(Action::Nothing, span));
        body.action = Action::Block(Block { lines: self.lines([old], depth)?, span });
        Ok(())
    }
}
