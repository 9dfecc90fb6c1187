//! Where whole outcomes stand in for lines.

use lootrt::format::data::Times;

use super::{Builder, Lowered};
use crate::config::Optimise;
use crate::model::{Action, Expr, Line, Scope};
use crate::plan::code::{Cost, I};
use crate::plan::flat::{AliasTable, Flattener, Heat, Outcomes};
use crate::plan::notes::{Note, Question};

/// Whether one instruction with no alias table does as well.
fn is_plain(line: &Line) -> bool {
    let plain_count = |count: &Expr| !count.draws() || count.size() <= 3;
    line.condition.as_ref().is_none_or(|condition| !condition.draws())
        && match &line.action {
            Action::Drop { item, count, .. } => !item.draws() && plain_count(count),
            action => matches!(action, Action::Nothing),
        }
}

impl Builder<'_, '_> {
    /// Whole outcomes know nothing of `with` or `distinct`.
    pub(super) fn can_flatten(&self) -> bool {
        self.withs.is_empty() && self.decorating.is_none() && self.memories.is_empty()
    }

    pub(super) fn flatten<T>(
        &mut self,
        repeated: bool,
        list: impl FnOnce(&mut Flattener, &dyn Scope) -> Option<T>,
    ) -> Option<T> {
        let heat = match self.planner.aim {
            _ if !self.can_flatten() => return None,
            Optimise::None => return None,
            Optimise::Size => Heat::Cold,
            Optimise::Speed if repeated || self.loops > 0 => Heat::Repeated,
            Optimise::Speed => Heat::Once,
        };
        let with_notes = self.with_notes();
        let mut flattener = Flattener::new(self.model, &self.planner.flattened, heat, with_notes);
        let found = list(&mut flattener, &self.bindings);
        self.effort += flattener.steps_taken() / 16;
        found
    }

    pub(super) fn alias_table(&self, outcomes: &Outcomes) -> Option<AliasTable> {
        AliasTable::new(outcomes, self.with_notes())
    }

    /// One pick.
    pub(super) fn sample(&mut self, table: AliasTable) {
        self.sample_times(table, None, None);
    }

    fn sample_times(&mut self, table: AliasTable, times: Option<Times>, question: Option<Question>) {
        let (least, span) = times.map_or((1, 1), |times| (times.least, times.span));
        let (alias, most) = (self.data.add(&table.bytes), u64::from(least) + u64::from(span) - 1);
        self.work += table.bytes.len() / 64;
        self.emit(match times {
            None if table.wide => I::PickWide { alias },
            None => I::Pick { alias },
            Some(times) if table.wide => I::PicksWide { alias, times },
            Some(times) => I::Picks { alias, times },
        });
        self.add_cost(Cost { steps: 1, ..Cost::drops(table.most_drops as u64) }.times(most).then(Cost::steps(1)));
        self.note(|| Note::Sampled { times: question, least, span, columns: table.notes });
    }

    /// Makes one pick of as many of the first lines as it can, and tells how many that is.
    pub(super) fn sample_lines(&mut self, lines: &[Line]) -> Lowered<usize> {
        let found = self.flatten(false, |flattener, scope| {
            let mut outcomes = flattener.line(&lines[0], scope)?;
            let mut count = 1;
            while let Some(longer) = lines
                .get(count)
                .and_then(|line| flattener.line(line, scope))
                .and_then(|next| flattener.sequence(&outcomes, &next))
            {
                (outcomes, count) = (longer, count + 1);
            }
            Some((outcomes, count))
        });
        let Some((outcomes, count)) = found else { return Ok(0) };
        self.spend(count)?;
        let pointless = outcomes.is_certain() || (count == 1 && is_plain(&lines[0]));
        let Some(table) = self.alias_table(&outcomes).filter(|_| !pointless) else { return Ok(0) };
        self.sample(table);
        Ok(count)
    }

    /// Makes one instruction of a loop, if its rounds are few and one round is flat.
    pub(super) fn sample_repeatedly(
        &mut self,
        times: &Expr,
        once: impl FnOnce(&mut Flattener, &dyn Scope) -> Option<Outcomes>,
    ) -> bool {
        let sampled = self.plain_range(times).and_then(|(least, most)| {
            let (least, span) =
                (u8::try_from(least).ok()?, u8::try_from(most.checked_sub(least)?).ok()?.checked_add(1)?);
            let outcomes = self.flatten(most > 1, once).filter(|outcomes| most > 1 || !outcomes.is_certain())?;
            let question = times.draws().then(|| Question::value_of(times));
            let table = self.alias_table(&outcomes)?;
            let times = if (least, span) == (1, 1) { None } else { Some(table.times(least, span)?) };
            self.sample_times(table, times, question);
            Some(())
        });
        sampled.is_some()
    }
}
