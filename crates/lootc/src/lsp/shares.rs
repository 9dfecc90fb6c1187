//! The share of each row of the picks in a stretch of text.

use std::collections::BTreeMap;

use crate::model::{Action, Expr, ExprKind, LocalId, Model, Part, Pick, PickKind, Reads, Variable};
use crate::odds::{Case, Figure, Space, row_shares};
use crate::source::Span;

use super::places::touches;

/// Rows times combinations of inputs that one pick may cost, and the most combinations.
const WORK: usize = 20_000;
const MOST_CASES: usize = 128;

/// A pick in a private table is met once for each use, and its shares cover them all.
pub(super) struct Share {
    /// The least and the most that it can be.
    pub figure: Figure,
    /// The one combination of inputs that it is for, where there are too many to try.
    pub only_at: Option<Case>,
    /// For a `pick from`, which has one share to cover its rows: the most items that it is among.
    pub among: Option<usize>,
}

pub(super) fn shares(model: &Model, within: Span) -> BTreeMap<Span, Share> {
    let mut search = Search { model, within, lets: Vec::new(), found: BTreeMap::new() };
    for table in &model.tables {
        search.lets.clear();
        table.body.iter().for_each(|line| search.visit(&line.action));
    }
    search.found
}

struct Search<'m> {
    model: &'m Model,
    within: Span,
    /// Those met so far that draw nothing.
    lets: Vec<(LocalId, &'m Expr)>,
    found: BTreeMap<Span, Share>,
}

impl<'m> Search<'m> {
    fn visit(&mut self, action: &'m Action) {
        match action {
            Action::Let { local, value } if !value.draws() => self.lets.push((*local, value)),
            Action::Pick(pick) if pick.rows.iter().any(|row| touches(row.span, self.within)) => self.measure(pick),
            _ => {}
        }
        action.each_part(&mut |part| {
            if let Part::Action(inner) = part {
                self.visit(inner);
            }
        });
    }

    fn measure(&mut self, pick: &Pick) {
        // A row with a mistake has no weight, so the others' shares would be wrong.
        if pick.rows.iter().any(|row| matches!(row.action, Action::Invalid)) {
            return;
        }
        let (mut pick, mut reads) = (pick.clone(), Reads::default());
        for expr in pick.rows.iter_mut().flat_map(|row| row.condition.iter_mut().chain(&mut row.odds)) {
            *expr = self.with_its_lets(expr.clone());
            reads.add_expr(expr);
        }
        let space = Space::new(self.model, reads.variables);
        let every = space.every((WORK / pick.rows.len()).clamp(1, MOST_CASES));
        let only_at = every.is_none().then(|| space.example(&Case::default())).flatten();
        for case in every.iter().flatten().chain(&only_at) {
            let mut shares: Vec<_> =
                pick.rows.iter().map(|row| row.span).zip(row_shares(self.model, &pick, case)).collect();
            let is_from_items = pick.kind == PickKind::Items;
            shares.retain(|(_, figure)| !(is_from_items && figure.is_zero()));
            let among = is_from_items.then_some(shares.len());
            for (row, figure) in shares {
                let share = Share { figure: figure.clone(), only_at: only_at.clone(), among };
                let known = self.found.entry(if is_from_items { pick.span } else { row }).or_insert(share);
                (known.figure, known.among) = (known.figure.hull(&figure), known.among.max(among));
            }
        }
    }

    fn with_its_lets(&self, mut body: Expr) -> Expr {
        let mut reads = Reads::of_expr(&body);
        for &(local, value) in self.lets.iter().rev() {
            if reads.variables.contains(&Variable::Local(local)) {
                reads.add_expr(value);
                let (ty, span) = (body.ty(), body.span());
                body = Expr::new(ExprKind::Let { local, value: value.clone(), body }, ty, span);
            }
        }
        body
    }
}
