//! Values that no comparison tells apart, such as the tiers of an affix that is only tested for being there.

use std::collections::{BTreeMap, BTreeSet};

use super::Survey;
use super::needed::Needed;
use crate::model::{Binary, Comparison, Expr, ExprKind, Variable};
use crate::number::{Number, whole};
use crate::odds::memory::Cell;

/// None for a cell whose very value is read.
type Cuts = BTreeMap<Cell, Option<BTreeSet<i64>>>;

impl<'m> Survey<'m> {
    /// For each cell that is only compared with constants, the least value of each stretch but the first.
    pub(super) fn cuts(&self, roots: Vec<Needed<'m>>) -> BTreeMap<Cell, Vec<i64>> {
        let focus = &self.plan.focus;
        let shown = focus.states.iter().copied().map(Cell::State).chain(focus.split.property.map(Cell::Property));
        let mut cuts: Cuts = shown.map(|cell| (cell, None)).collect();
        focus.exprs().for_each(|expr| add(expr, &mut cuts));
        self.walk(roots, |piece, _| {
            if let Needed::Expr(expr) | Needed::Item(expr) = piece {
                add(expr, &mut cuts);
            }
            true
        });
        let followed = cuts.into_iter().filter(|(cell, _)| self.follows(*cell));
        followed.filter_map(|(cell, starts)| Some((cell, starts?.into_iter().collect()))).collect()
    }
}

fn cell_of(expr: &Expr) -> Option<Cell> {
    match expr.kind() {
        ExprKind::Variable(Variable::State(state)) => Some(Cell::State(*state)),
        ExprKind::DropProperty(property) => Some(Cell::Property(*property)),
        _ => None,
    }
}

fn add(expr: &Expr, cuts: &mut Cuts) {
    if let Some(cell) = cell_of(expr) {
        cuts.insert(cell, None);
        return;
    }
    if let ExprKind::Binary(Binary::Compare(comparison), left, right) = expr.kind() {
        for (read, value, swapped) in [(left, right, false), (right, left, true)] {
            if let (Some(cell), Some(value)) = (cell_of(read), value.as_constant()) {
                let known = cuts.entry(cell).or_insert_with(|| Some(BTreeSet::new()));
                known.iter_mut().for_each(|known| known.extend(starts(*comparison, value, swapped)));
                return;
            }
        }
    }
    expr.kind().each_child(|child| add(child, cuts));
}

/// The whole numbers at which a comparison with `value` turns.
fn starts(comparison: Comparison, value: &Number, swapped: bool) -> impl Iterator<Item = i64> {
    let (at, past) = (value.ceil(), value.floor() + 1);
    let turns = match (comparison, swapped) {
        (Comparison::Equal | Comparison::NotEqual, _) => vec![at, past],
        (Comparison::Less | Comparison::AtLeast, false) | (Comparison::Greater | Comparison::AtMost, true) => vec![at],
        _ => vec![past],
    };
    turns.into_iter().filter_map(|turn| whole(&turn.into()))
}
