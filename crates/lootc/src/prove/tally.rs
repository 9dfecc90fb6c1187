//! What the shape of the lines alone says of their drops: how few there can be, and of which items.

use std::collections::BTreeSet;

use super::context::{Context, Use};
use super::haul::Role;
use super::search::Values;
use crate::model::{Action, Expr, ExprKind, ItemId, Line, Part, Pick, PickKind, TableId};
use crate::number::{Number, whole};

/// The least that a count can be, where that is plain to see.
pub(super) fn least_count(count: &Expr) -> u64 {
    match count.kind() {
        ExprKind::Range { least, .. } => least_count(least),
        _ => count.as_constant().and_then(whole).map_or(0, |count| count.max(0).unsigned_abs()),
    }
}

fn is_certain(line: &Line) -> bool {
    line.condition.is_none() && line.chance.as_ref().is_none_or(|chance| chance.as_constant() == Some(&Number::ONE))
}

impl Context<'_> {
    /// The fewest drops that a table makes, if nothing around it cuts or blocks them.
    pub(super) fn fewest_of_table(&self, table: TableId) -> u64 {
        *self.tallies[table.index()].get_or_init(|| self.fewest_of_lines(&self.model[table].body))
    }

    pub(super) fn fewest_of_lines(&self, lines: &[Line]) -> u64 {
        lines.iter().filter(|line| is_certain(line)).map(|line| self.fewest(&line.action)).fold(0, u64::saturating_add)
    }

    fn fewest(&self, action: &Action) -> u64 {
        let block = |lines: &[Line]| self.fewest_of_lines(lines);
        match action {
            Action::Drop { count, .. } | Action::AddPart { count, .. } => least_count(count).min(1),
            Action::Block(body) | Action::Expanded { body, .. } => block(body),
            Action::Roll { table, .. } => self.fewest_of_table(*table),
            Action::Repeat { times, body } => least_count(times).saturating_mul(block(body)),
            Action::First(lines) => {
                let tried = || lines.iter().filter(|line| !matches!(line.action, Action::Let { .. }));
                let Some(last) = tried().position(is_certain) else { return 0 };
                tried().take(last + 1).map(|line| self.fewest(&line.action)).min().unwrap_or(0)
            }
            Action::Pick(pick) => self.fewest_of_pick(pick),
            Action::If { then, otherwise, .. } => block(then).min(otherwise.as_deref().map_or(0, block)),
            Action::Match(choice) => {
                choice.arms.iter().map(|arm| block(std::slice::from_ref(&arm.body))).min().unwrap_or(0)
            }
            Action::Limit { most, body } => least_count(most).min(block(body)),
            Action::Try { times, body, otherwise } => {
                let by_body = if least_count(times) > 0 { block(body) } else { 0 };
                by_body.max(otherwise.as_deref().map_or(0, block).min(1))
            }
            Action::Distinct(distinct) => block(&distinct.body).min(distinct.set.is_none().into()),
            Action::Let { .. }
            | Action::Nothing
            | Action::EmptySet(_)
            | Action::Set { .. }
            | Action::SetProperty { .. }
            | Action::Invalid => 0,
        }
    }

    fn fewest_of_pick(&self, pick: &Pick) -> u64 {
        let is_positive = |odds: &Expr| odds.as_constant().is_some_and(|odds| *odds > Number::ZERO);
        let always_there = pick.rows.iter().filter(|row| row.condition.is_none());
        let sure_rows = always_there.clone().filter(|row| row.odds.as_ref().is_some_and(is_positive)).count() as u64;
        let has_winner = match pick.kind {
            PickKind::Items => true,
            PickKind::Weights => sure_rows > 0,
            PickKind::Shares => {
                pick.rows.iter().all(|row| row.odds.is_some()) || always_there.clone().any(|row| row.odds.is_none())
            }
        };
        let times = if has_winner { least_count(&pick.times) } else { 0 };
        let times = if pick.distinct { times.min(sure_rows.max(1)) } else { times };
        times.saturating_mul(pick.rows.iter().map(|row| self.fewest(&row.action)).min().unwrap_or(0))
    }

    /// Adds the items that an action's lines name, and those that the tables it rolls can drop.
    /// False if it can drop others, which only the roll decides.
    pub(super) fn named_drops(&self, action: &Action, items: &mut BTreeSet<ItemId>) -> bool {
        if let Action::Drop { item, .. } | Action::AddPart { item, .. } = action {
            items.extend(item.as_constant().map(ItemId::from_value));
            return item.as_constant().is_some();
        }
        if let Action::Roll { table, arguments, .. } = action {
            let constants = arguments.iter().map(|argument| argument.as_constant().cloned().map(Values::exactly));
            let constants: Option<Vec<_>> = constants.collect();
            let is_known = constants.is_some();
            let constants = constants.filter(|_| !arguments.is_empty());
            if is_known {
                items.extend(self.haul(&Use::general(*table), constants.as_deref()).of(Role::Drop));
            }
            return is_known;
        }
        let mut is_known = true;
        let mut look = |part: Part| {
            if let Part::Action(inner) = part {
                is_known &= self.named_drops(inner, items);
            }
        };
        match action {
            Action::Expanded { body, .. } => body.iter().for_each(|line| line.each_part(&mut look)),
            other => other.each_part(&mut look),
        }
        is_known
    }
}
