//! Conditions that compare one key with constants, as `item.level <= level` does in each row of a
//! `pick from`. Sorted by their bounds, the rows that pass are neighbours.

use lootrt::format::search::SEARCH_STEPS;

use super::int::Int;
use super::shape::shape;
use super::{Builder, Lowered};
use crate::model::{Binary, Comparison, Expr, ExprKind, Type};
use crate::number::Number;
use crate::plan::code::{Cost, I};

/// A key with at most this many values for each row is looked up, and not searched for.
const VALUES_A_ROW: u64 = 4;

/// A condition, taken apart.
#[derive(Default)]
pub(super) struct Gate<'e> {
    /// It is whole, and must lie within `bounds`.
    pub key: Option<&'e Expr>,
    pub bounds: [i64; 2],
    /// These must hold too, in order.
    pub others: Vec<&'e Expr>,
}

fn conjuncts<'e>(condition: &'e Expr, all: &mut Vec<&'e Expr>) {
    if let ExprKind::Binary(Binary::And, left, right) = condition.kind() {
        conjuncts(left, all);
        conjuncts(right, all);
    } else {
        all.push(condition);
    }
}

fn saturated(bound: dashu_int::IBig) -> i64 {
    i64::try_from(&bound).unwrap_or(if bound < dashu_int::IBig::ZERO { i64::MIN } else { i64::MAX })
}

impl Builder<'_, '_> {
    /// `None` if it is known to be false.
    pub(super) fn gate<'e>(&self, condition: Option<&'e Expr>) -> Option<Gate<'e>> {
        let (mut gate, mut all) = (Gate { bounds: [i64::MIN, i64::MAX], ..Gate::default() }, Vec::new());
        condition.into_iter().for_each(|condition| conjuncts(condition, &mut all));
        for conjunct in all {
            if let Some(holds) = self.known(conjunct) {
                (!holds.is_zero()).then_some(())?;
                continue;
            }
            // The key is worked out before the others, which may be what keeps it from failing.
            let fits = |key: &Expr| match gate.key {
                Some(first) => shape(first) == shape(key),
                None => gate.others.is_empty() || matches!(key.kind(), ExprKind::Variable(_)),
            };
            match self.bounds(conjunct).filter(|(key, _)| fits(key)) {
                Some((key, [least, most])) => {
                    (gate.key, gate.bounds) = (Some(key), [gate.bounds[0].max(least), gate.bounds[1].min(most)]);
                }
                None => gate.others.push(conjunct),
            }
        }
        (gate.bounds[0] <= gate.bounds[1]).then_some(gate)
    }

    /// A comparison as the ends of a whole key, from which constants are moved to the other side.
    fn bounds<'e>(&self, condition: &'e Expr) -> Option<(&'e Expr, [i64; 2])> {
        let ExprKind::Binary(Binary::Compare(comparison), left, right) = condition.kind() else { return None };
        let (mut key, mut comparison, mut bound) = match self.known(right) {
            Some(bound) => (left, *comparison, bound),
            None => (right, comparison.mirrored(), self.known(left)?),
        };
        while let ExprKind::Binary(operator @ (Binary::Add | Binary::Subtract), left, right) = key.kind() {
            (key, comparison, bound) = match (operator, self.known(left), self.known(right)) {
                (Binary::Add, Some(term), _) => (right, comparison, bound - term),
                (Binary::Add, _, Some(term)) => (left, comparison, bound - term),
                (_, Some(term), _) => (right, comparison.mirrored(), term - bound),
                (_, _, Some(term)) => (left, comparison, bound + term),
                _ => break,
            };
        }
        let [floor, ceiling] = [bound.floor(), bound.ceil()].map(saturated);
        let bounds = match comparison {
            Comparison::Equal => [ceiling, floor],
            Comparison::Less => [i64::MIN, saturated(bound.ceil() - 1)],
            Comparison::AtMost => [i64::MIN, floor],
            Comparison::Greater => [saturated(bound.floor() + 1), i64::MAX],
            Comparison::AtLeast => [ceiling, i64::MAX],
            Comparison::NotEqual => return None,
        };
        (i64::try_from(bound.floor()).is_ok_and(|it| it < i64::MAX) && self.is_whole(key)).then_some((key, bounds))
    }

    fn is_whole(&self, expr: &Expr) -> bool {
        use crate::model::Unary::{Ceil, Floor, Round};
        match expr.kind() {
            _ if expr.ty() == Type::Item => false,
            ExprKind::Constant(value) => value.is_int(),
            ExprKind::Variable(variable) => self.bindings.range(*variable).is_some(),
            ExprKind::Unary(Floor | Ceil | Round, _) | ExprKind::DropProperty(_) | ExprKind::ItemProperty { .. } => {
                true
            }
            ExprKind::Binary(
                Binary::Add | Binary::Subtract | Binary::Multiply | Binary::Min | Binary::Max,
                left,
                right,
            ) => self.is_whole(left) && self.is_whole(right),
            _ => false,
        }
    }

    /// The first row that a key lets through, and the end of those. Both bounds ascend along the rows.
    pub(super) fn passing_rows(&mut self, key: &Expr, bounds: &[[i64; 2]]) -> Lowered<[Int; 2]> {
        let key = self.floor_of(key, false)?;
        let (index, starts): (Int, Vec<i64>) = if key.size() <= VALUES_A_ROW * bounds.len() as u64 {
            (key.affine(1, -key.least)?, (key.least..=key.most).collect())
        } else {
            let edges = bounds.iter().flat_map(|&[least, most]| [least, most.saturating_add(1)]);
            let mut edges: Vec<i64> = edges.filter(|&edge| key.least < edge && edge <= key.most).collect();
            edges.sort_unstable();
            edges.dedup();
            let values = self.add_lookup(&edges);
            self.add_cost(Cost::steps(SEARCH_STEPS.into()));
            let rank = self.compute([key], [0, edges.len() as i128], |to, [key]| I::Rank { to, key, values })?;
            (rank, [key.least].into_iter().chain(edges).collect())
        };
        let count = |passes: fn(&[i64; 2], i64) -> bool| -> Vec<i64> {
            starts.iter().map(|&key| bounds.partition_point(|row| passes(row, key)) as i64).collect()
        };
        let (first, end) = (count(|row, key| row[1] < key), count(|row, key| row[0] <= key));
        Ok([self.lookup_ints(index, &first)?, self.lookup_ints(index, &end)?])
    }

    /// A weight as a constant times the rest, so that rows which differ only in the constant go together.
    pub(super) fn factored<'e>(&self, weight: &'e Expr) -> (Number, Option<&'e Expr>) {
        if let Some(known) = self.known(weight) {
            return (known, None);
        }
        let ExprKind::Binary(Binary::Multiply, left, right) = weight.kind() else { return (Number::ONE, Some(weight)) };
        let positive = |expr| self.known(expr).filter(|factor| *factor > Number::ZERO);
        match positive(left).map(|factor| (factor, right)).or_else(|| Some((positive(right)?, left))) {
            Some((factor, rest)) => {
                let (inner, rest) = self.factored(rest);
                (factor * inner, rest)
            }
            None => (Number::ONE, Some(weight)),
        }
    }
}
