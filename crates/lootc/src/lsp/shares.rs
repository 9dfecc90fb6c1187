//! The share of each row of the picks in a stretch of text.

use std::collections::BTreeMap;

use crate::model::{Action, Candidate, Expr, ExprKind, Model, Pick, PickKind, Reads, Row, TableId, TableOrigin};
use crate::odds::{Case, Figure, Space, row_shares};
use crate::source::Span;

use super::places::touches;
use super::uses::{Lets, Uses, under};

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
    let is_lifted = |table: TableId| matches!(model[table].origin, TableOrigin::PickFrom(_));
    let (mut uses, sites) = Uses::find(model, |table, action| {
        if let Action::Pick(pick) = action {
            !is_lifted(table) && pick.rows.iter().any(|row| touches(row.span, within))
        } else if let Action::Roll { table, span, .. } = action {
            is_lifted(*table) && touches(*span, within)
        } else {
            matches!(action, Action::Let { value, .. } if as_pick(value).is_some() && touches(value.span(), within))
        }
    });
    let mut found = BTreeMap::new();
    for site in sites {
        let pick = match site.action {
            Action::Pick(pick) => Some(Pick::clone(pick)),
            Action::Let { value, .. } => as_pick(value),
            Action::Roll { table, span, .. } => match &model[*table].body[0].action {
                Action::Pick(pick) => Some(Pick { span: *span, ..Pick::clone(pick) }),
                _ => None,
            },
            _ => None,
        };
        // A row with a mistake has no weight, so the others' shares would be wrong.
        let is_sound =
            |pick: &Pick| !pick.rows.is_empty() && !pick.rows.iter().any(|row| matches!(row.action, Action::Invalid));
        let Some(pick) = pick.filter(is_sound) else { continue };
        let mut each = uses.at(&site);
        if each.len() * pick.rows.len() > WORK * MOST_CASES / 8 {
            each = vec![Lets::new()];
        }
        for lets in &each {
            measure(model, pick.clone(), lets, WORK / each.len().isqrt(), &mut found);
        }
    }
    found
}

/// A `let … = pick from`, as a pick that drops nothing.
fn as_pick(value: &Expr) -> Option<Pick> {
    let ExprKind::PickItem(candidates) = value.kind() else { return None };
    let span = value.span();
    let row = |Candidate { condition, weight, .. }: &Candidate| Row {
        condition: condition.clone(),
        odds: Some(weight.clone()),
        action: Action::Nothing,
        span,
    };
    let (times, rows) = (Expr::constant(1, value.ty(), span), candidates.iter().map(row).collect());
    Some(Pick { times, distinct: false, kind: PickKind::Items, rows, span })
}

fn measure(model: &Model, mut pick: Pick, lets: &Lets, work: usize, found: &mut BTreeMap<Span, Share>) {
    let mut reads = Reads::default();
    for expr in pick.rows.iter_mut().flat_map(|row| row.condition.iter_mut().chain(&mut row.odds)) {
        *expr = under(lets, expr.clone());
        reads.add_expr(expr);
    }
    let space = Space::new(model, reads.variables);
    let every = space.every((work / pick.rows.len()).clamp(1, MOST_CASES));
    let only_at = every.is_none().then(|| space.example(&Case::default())).flatten();
    for case in every.iter().flatten().chain(&only_at) {
        let mut case = case.clone();
        reads.sets.iter().for_each(|set| case.open_set(*set));
        let mut shares: Vec<_> = pick.rows.iter().map(|row| row.span).zip(row_shares(model, &pick, &case)).collect();
        let is_from_items = pick.kind == PickKind::Items;
        shares.retain(|(_, figure)| !(is_from_items && figure.is_zero()));
        let among = is_from_items.then_some(shares.len());
        for (row, figure) in shares {
            let share = Share { figure: figure.clone(), only_at: only_at.clone(), among };
            let known = found.entry(if is_from_items { pick.span } else { row }).or_insert(share);
            (known.figure, known.among) = (known.figure.hull(&figure), known.among.max(among));
        }
    }
}
