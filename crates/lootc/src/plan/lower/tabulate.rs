//! Expressions of one small variable, as lookups.

use lootrt::format::wire::Field;

use super::int::Int;
use super::scope::size;
use super::value::Value;
use super::{Builder, Lowered};
use crate::config::Optimise;
use crate::model::{Expr, ExprKind, Reads, Type, Variable};
use crate::number::Number;
use crate::plan::code::{DataId, I};
use crate::plan::refusal::Reason;

/// The most values in a lookup for what does not fit in registers.
const MOST_VALUES: u64 = 4_096;
/// Below this many nodes, arithmetic is as quick.
const WORTH_A_LOOKUP: u32 = 7;
/// A lookup that is only quicker may have this many values for each node that it replaces.
const VALUES_A_NODE: u64 = 4;

impl Builder<'_, '_> {
    pub(super) fn tabulate_if_quicker(&mut self, expr: &Expr) -> Lowered<Option<Value>> {
        let wanted = self.planner.aim != Optimise::None && (WORTH_A_LOOKUP..=512).contains(&expr.size());
        // A choice would cost a mispredicted branch as well.
        let weight = if matches!(expr.kind(), ExprKind::Match(_)) { 4 * VALUES_A_NODE } else { VALUES_A_NODE };
        if wanted { self.tabulate(expr, (weight * u64::from(expr.size())).min(256)) } else { Ok(None) }
    }

    pub(super) fn tabulate_anyway(&mut self, expr: &Expr) -> Lowered<Option<Value>> {
        self.tabulate(expr, MOST_VALUES)
    }

    fn tabulate(&mut self, expr: &Expr, most: u64) -> Lowered<Option<Value>> {
        if expr.draws() || expr.ty() == Type::Item {
            return Ok(None);
        }
        let reads = Reads::of_expr(expr);
        let [variable] = self.bindings.unknown(reads.variables)[..] else { return Ok(None) };
        let Some(range) =
            self.bindings.range(variable).filter(|range| size(range) <= most && !reads.drop && reads.sets.is_empty())
        else {
            return Ok(None);
        };
        self.spend((size(&range) * u64::from(expr.size()) / 64) as usize)?;
        let (least, values) = (*range.start(), range.map(|value| self.known_at(expr, variable, value)).collect());
        let looked_up = self.scoped(|this| {
            let index = this.read(variable)?;
            let index = this.floor(&index)?.affine(1, -least)?;
            this.lookup(index, values)
        });
        Ok(looked_up.ok())
    }

    pub(super) fn known_at(&mut self, expr: &Expr, variable: Variable, value: i64) -> Option<Number> {
        let bound = self.bindings.len();
        self.bindings.bind(variable, Number::from(value));
        let known = self.known(expr);
        self.bindings.truncate(bound);
        known
    }

    /// What `value` gives for `key`. It gives `None` only where no roll comes.
    pub(super) fn lookup_each(&mut self, key: Int, value: impl Fn(i64) -> Option<Number>) -> Lowered<Value> {
        if key.size() > MOST_VALUES {
            return Err(Reason::Number.into());
        }
        self.spend(key.size() as usize / 16)?;
        self.lookup(key.affine(1, -key.least)?, (key.least..=key.most).map(value).collect())
    }

    pub(super) fn lookup(&mut self, index: Int, values: Vec<Option<Number>>) -> Lowered<Value> {
        let filler = values.iter().flatten().next().cloned().unwrap_or_default();
        if values.iter().flatten().all(|value| *value == filler) {
            return Ok(filler.into());
        }
        let values: Vec<Value> =
            values.into_iter().map(|value| value.unwrap_or_else(|| filler.clone()).into()).collect();
        let constants = |ints: &[Int]| ints.iter().map(|int| int.least).collect::<Vec<_>>();
        // One lookup over a common denominator, unless that is so long that little could be done with it.
        if let Ok((multiples, unit)) = self.align(&values)
            && (unit.factor.is_int() || multiples.iter().all(|multiple| multiple.most.abs() < 1 << 24))
        {
            return Ok(Value::new(unit.factor, self.lookup_ints(index, &constants(&multiples))?, Int::ONE));
        }
        let (tops, bottoms): (Vec<_>, Vec<_>) = values.iter().map(Value::pair).collect::<Lowered<_>>()?;
        Ok(Value::new(
            Number::ONE,
            self.lookup_ints(index, &constants(&tops))?,
            self.lookup_ints(index, &constants(&bottoms))?,
        ))
    }

    pub(super) fn lookup_ints(&mut self, index: Int, values: &[i64]) -> Lowered<Int> {
        let end = usize::try_from(index.most).map_or(0, |most| most + 1).min(values.len());
        let reached = values.get(index.least.max(0) as usize..end).unwrap_or_default().iter();
        let (least, most) = (reached.clone().min().map_or(0, |it| *it), reached.max().map_or(0, |it| *it));
        if least == most {
            return Ok(Int::constant(least));
        }
        let values = self.add_lookup(values);
        self.compute([index], [least.into(), most.into()], |to, [index]| I::Lookup { to, index, values })
    }

    pub(super) fn add_lookup(&mut self, values: &[i64]) -> DataId {
        let reach = values.iter().fold(0, |reach, &value| reach | value.max(!value));
        let width = [1, 2, 4].into_iter().find(|width| reach < 1 << (8 * width - 1)).unwrap_or(8);
        let mut bytes = vec![width as u8];
        (values.len() as u32).write(&mut bytes);
        values.iter().for_each(|value| bytes.extend(&value.to_le_bytes()[..width]));
        self.data.add(&bytes)
    }

    /// Notes that the cost rests on how large a count can be.
    pub(super) fn bounds_cost(&mut self, expr: &Expr, lowered: Int) {
        self.is_loose |= lowered.known().is_none() && self.follows_from_arguments(expr);
    }

    /// The most that a number of repeats can be. Ranges alone overrate `100 * n / (n + 5)`.
    pub(super) fn most_times(&mut self, expr: &Expr, lowered: Int) -> u64 {
        self.bounds_cost(expr, lowered);
        let top = if let ExprKind::Range { most, .. } = expr.kind() { most } else { expr };
        let reads = Reads::of_expr(top);
        let mut most = lowered.most;
        if let [variable] = self.bindings.unknown(reads.variables)[..]
            && let Some(range) = self.bindings.range(variable).filter(|range| size(range) <= MOST_VALUES)
            && !top.draws()
            && !reads.drop
            && reads.sets.is_empty()
            && top.size() > 1
        {
            self.work += (size(&range) * u64::from(top.size()) / 64) as usize;
            let values = range.filter_map(|value| self.known_at(top, variable, value));
            most =
                values.max().and_then(|value| i64::try_from(value.floor()).ok()).map_or(most, |exact| exact.min(most));
        }
        most.max(0) as u64
    }
}
