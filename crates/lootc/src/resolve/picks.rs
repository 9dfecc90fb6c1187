//! `pick { rows }`: whether the odds are weights or shares, and the rules for each.

use super::Resolver;
use super::index::SymbolKind;
use super::lines::{Place, opening, optional};
use super::value::{Literal, PLAIN};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{Action, Expr, Pick, PickKind, Row};
use crate::source::Span;
use crate::syntax::ast::{self, Action as Written, Odds};

#[derive(Clone, Copy, PartialEq)]
enum OddsKind {
    Unwritten,
    Weight,
    Share,
    Rest,
    /// A literal 0 is as good a share as a weight.
    Zero,
}

impl OddsKind {
    fn describe(self) -> &'static str {
        match self {
            Self::Unwritten => "no odds",
            Self::Weight | Self::Zero => "a weight",
            Self::Share => "a share",
            Self::Rest => "the rest of the shares",
        }
    }

    fn goes_with(self, other: Self) -> bool {
        match (self, other) {
            (Self::Unwritten, _) | (_, Self::Unwritten) => self == other,
            (Self::Zero, _) | (_, Self::Zero) => true,
            _ => (self == Self::Weight) == (other == Self::Weight),
        }
    }
}

/// A row whose odds were understood.
type Kinded<'a> = (OddsKind, &'a ast::Line);

impl Resolver<'_> {
    pub(super) fn pick(
        &mut self,
        times: &Option<ast::Expr>,
        distinct: Option<Span>,
        block: &ast::Block,
        span: Span,
        place: Place,
    ) -> Option<Action> {
        let span = span.to(opening(block));
        let times = self.count(times, span);
        let mark = self.frame.mark();
        let mut kinds = Vec::with_capacity(block.lines.len());
        let rows: Vec<_> = block.lines.iter().map(|line| self.row(line, place, &mut kinds)).collect();
        self.frame.release(mark);
        let whole = rows.iter().all(Option::is_some);
        let kind = self.pick_kind(&kinds, distinct, whole)?;
        let mut rows: Vec<_> =
            rows.into_iter().zip(&block.lines).map(|(row, line)| row.unwrap_or_else(|| invalid(line))).collect();
        if !whole {
            // What the shares add up to is not known, but the other rows can still be proved.
            rows.iter_mut().for_each(|row| _ = row.odds.get_or_insert_with(|| Expr::constant(1, PLAIN, span)));
        }
        let kind = if whole { kind } else { PickKind::Weights };
        Some(Action::Pick(Box::new(Pick { times: times?, distinct: distinct.is_some(), kind, rows, span })))
    }

    fn row<'l>(&mut self, line: &'l ast::Line, place: Place, kinds: &mut Vec<Kinded<'l>>) -> Option<Row> {
        if let Written::Let { name, .. } | Written::Invalid { binds: Some(name) } = &line.action {
            self.action(line, place);
            self.bind(SymbolKind::Let, name, line.span, None);
            self.saw_invalid = true;
            return None;
        }
        self.step(line.span, |this| {
            let condition = optional(&line.condition, |condition| this.condition(condition));
            let odds = this.row_odds(line);
            if !matches!(line.action, Written::Invalid { .. }) {
                kinds.extend(odds.as_ref().map(|(kind, _)| (*kind, line)));
            }
            let (plain, action) = (this.check_has_else(line, "pick"), this.action(line, place));
            plain.and(Some(Row { condition: condition?, odds: odds?.1, action: action?, span: line.span }))
        })
    }

    fn row_odds(&mut self, line: &ast::Line) -> Option<(OddsKind, Option<Expr>)> {
        let (kind, odds) = match &line.odds {
            None => (OddsKind::Unwritten, Expr::constant(1, PLAIN, line.action_span)),
            Some(Odds::Rest(_)) => return Some((OddsKind::Rest, None)),
            Some(Odds::Weight(weight)) => (OddsKind::Weight, self.certain(weight, PLAIN, "the odds of a row")?),
            Some(Odds::Value(written)) => {
                let value = self.value(written)?;
                let odds = self.take(&value, PLAIN)?;
                self.refuse_draws(written.span, &odds, "the odds of a row")?;
                let kind = match odds.ty() {
                    _ if value.literal == Literal::Zero => OddsKind::Zero,
                    PLAIN => OddsKind::Weight,
                    _ => OddsKind::Share,
                };
                (kind, odds)
            }
        };
        Some((kind, self.scaled(line, Some(odds), PLAIN)?))
    }

    /// `whole` says that no row is missing from `rows`.
    fn pick_kind(&mut self, rows: &[Kinded], distinct: Option<Span>, whole: bool) -> Option<PickKind> {
        let Some(first) = rows.iter().find(|(kind, _)| *kind != OddsKind::Zero) else { return Some(PickKind::Weights) };
        if let Some(odd) = rows.iter().find(|(kind, _)| !kind.goes_with(first.0)) {
            return self.report(mixed_odds(*odd, *first));
        }
        if matches!(first.0, OddsKind::Unwritten | OddsKind::Weight) {
            return Some(PickKind::Weights);
        }
        if let Some(distinct) = distinct {
            let title = "`distinct` needs weights, since shares would no longer add up once a row is taken";
            let diagnostic =
                Diagnostic::new(codes::DISTINCT_SHARES, distinct, title).related(odds_span(first.1), "this is a share");
            return self.report(diagnostic.help("write plain numbers, such as `25:` for `25%:`"));
        }
        let has_rest = rows.iter().any(|(kind, line)| *kind == OddsKind::Rest && line.condition.is_none());
        match rows.iter().find_map(|(_, line)| line.condition.as_ref()) {
            Some(condition) if whole && !has_rest => self.report(
                Diagnostic::new(
                    codes::NO_REST_ROW,
                    condition.span,
                    "when this condition fails, no row takes its share",
                )
                .help("add a `rest:` row with no condition, such as `rest: nothing`, or use weights"),
            ),
            _ => Some(PickKind::Shares),
        }
    }
}

fn invalid(line: &ast::Line) -> Row {
    Row { condition: None, odds: None, action: Action::Invalid, span: line.span }
}

fn odds_span(line: &ast::Line) -> Span {
    match &line.odds {
        Some(Odds::Value(odds) | Odds::Weight(odds)) => odds.span,
        Some(Odds::Rest(span)) => *span,
        None => line.action_span,
    }
}

fn mixed_odds((kind, line): Kinded, (first_kind, first): Kinded) -> Diagnostic {
    let (title, help) = if kind == OddsKind::Unwritten || first_kind == OddsKind::Unwritten {
        ("some rows of this `pick` have odds and some have none", "give odds to every row, or to none for equal odds")
    } else {
        (
            "this `pick` mixes weights and shares",
            "make all of them plain numbers, or all percentages and fractions; `weight 1/2:` makes a fraction a weight",
        )
    };
    Diagnostic::new(codes::MIXED_ODDS, odds_span(line), title)
        .label(format!("this row has {}", kind.describe()))
        .related(odds_span(first), format!("this row has {}", first_kind.describe()))
        .help(help)
}
