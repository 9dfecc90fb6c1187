//! The outcomes of lines. Anything unknown or past the budget gives `None`.

use std::sync::Arc;

use lootrt::format::data::Slot;

use super::Outcomes;
use super::outcomes::{Change, MOST_BUNDLES};
use super::values::either;
use crate::model::{
    Action, Env, Expr, ExprKind, ItemId, Line, Model, Pick, Reads, Scope, StateId, TableId, Variable, WithLocal,
};
use crate::number::{Number, truth, whole};
use crate::plan::memo::Memo;
use crate::plan::notes::{Answer, Question};

/// The outcomes of tables that read nothing.
pub(in crate::plan) type Flattened = Memo<TableId, Option<Arc<Outcomes>>>;

/// How much room some lines deserve.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Heat {
    /// Only what is no larger flat: picks of plain rows.
    Cold,
    Once,
    Repeated,
}

const STEPS: usize = 4_000;

pub(crate) struct Flattener<'a> {
    model: &'a Model,
    flattened: &'a Flattened,
    may_set_state: bool,
    heat: Heat,
    with_notes: bool,
    steps_left: usize,
}

type Found = Option<Outcomes>;

impl<'a> Flattener<'a> {
    pub(in crate::plan) fn new(model: &'a Model, flattened: &'a Flattened, heat: Heat, with_notes: bool) -> Self {
        Self { model, flattened, may_set_state: false, heat, with_notes, steps_left: STEPS }
    }

    /// From now on an outcome may set state, if nothing later in the lines reads it.
    pub(crate) fn setting_state(&mut self) -> &mut Self {
        self.may_set_state = true;
        self
    }

    fn sets_what_is_read(&self, outcomes: &Outcomes, later: &[Line]) -> bool {
        outcomes.sets_state() && {
            let read = Reads::of_lines(self.model, later).variables;
            let mut changes = outcomes.list.iter().flat_map(|outcome| &outcome.changes);
            changes.any(|change| read.contains(&Variable::State(StateId(change.state.into()))))
        }
    }

    /// How many outcomes of one drop there may be, beyond a pick's own rows.
    fn room(&self) -> usize {
        match self.heat {
            Heat::Cold => 1,
            Heat::Once => 64,
            Heat::Repeated => 512,
        }
    }

    pub(crate) fn steps_taken(&self) -> usize {
        STEPS - self.steps_left
    }

    pub(super) fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    pub(super) fn value(&mut self, expr: &Expr, scope: &dyn Scope) -> Option<Number> {
        self.spend(expr.size() as usize - 1)?;
        self.model.eval(expr, scope).ok()
    }

    fn answered(&self, outcomes: Outcomes, question: Question, value: &Number) -> Outcomes {
        if self.with_notes { outcomes.after(question, &Answer::Is(value.clone())) } else { outcomes }
    }

    /// One of `choices`, each a value and its weight. `own` of the outcomes are rows that were written.
    fn branch(
        &mut self,
        question: Question,
        choices: Vec<(Number, Number)>,
        own: usize,
        mut next: impl FnMut(&mut Self, &Number) -> Found,
    ) -> Found {
        let mut parts = Vec::with_capacity(choices.len());
        let mut count = 0;
        for (value, weight) in choices {
            let part = next(self, &value)?;
            count += part.list.len();
            if count > self.room() + own {
                return None;
            }
            parts.push((weight, self.answered(part, question, &value)));
        }
        Outcomes::mix(parts).filter(Outcomes::is_short)
    }

    /// What follows from each value of `expr`.
    fn given(&mut self, expr: &Expr, scope: &dyn Scope, mut next: impl FnMut(&mut Self, &Number) -> Found) -> Found {
        if !expr.draws() {
            let value = self.value(expr, scope)?;
            return next(self, &value);
        }
        let values = self.values(expr, scope)?;
        self.branch(Question::value_of(expr), values, 0, next)
    }

    /// `first` and then `next`, if that is still short.
    pub(crate) fn sequence(&self, first: &Outcomes, next: &Outcomes) -> Found {
        let count = first.list.len() * next.list.len();
        let is_blank = |outcomes: &Outcomes| outcomes.list.len() == 1 && outcomes.width() == 0;
        if is_blank(first) || is_blank(next) || (self.heat != Heat::Cold && count <= MOST_BUNDLES) {
            first.then(next).filter(Outcomes::is_short)
        } else {
            None
        }
    }

    pub(crate) fn block(&mut self, lines: &[Line], scope: &dyn Scope) -> Found {
        let mut so_far: Found = None;
        for (position, line) in lines.iter().enumerate() {
            let next = match &line.action {
                Action::Let { local, value } => self.given(value, scope, |this, value| {
                    this.spend(8)?;
                    this.block(&lines[position + 1..], &WithLocal { outer: scope, local: *local, value: value.clone() })
                }),
                _ => self.line(line, scope),
            }?;
            if self.sets_what_is_read(&next, &lines[position + 1..]) && !matches!(line.action, Action::Let { .. }) {
                return None;
            }
            so_far = Some(match so_far {
                Some(so_far) => self.sequence(&so_far, &next)?,
                None => next,
            });
            if matches!(line.action, Action::Let { .. }) {
                break;
            }
        }
        so_far.or_else(|| Some(Outcomes::nothing()))
    }

    pub(crate) fn line(&mut self, line: &Line, scope: &dyn Scope) -> Found {
        self.line_or(line, scope, &mut |_| Some(Outcomes::nothing()))
    }

    fn line_or(&mut self, line: &Line, scope: &dyn Scope, otherwise: &mut dyn FnMut(&mut Self) -> Found) -> Found {
        self.spend(2)?;
        let mut after_condition = |this: &mut Self, holds: &Number| match &line.chance {
            _ if holds.is_zero() => otherwise(this),
            None => this.action(&line.action, scope),
            Some(chance) => this.given(chance, scope, |this, chance| {
                let choices = either(chance.clone(), truth(false), truth(true))?;
                this.branch(Question::passed(line), choices, 0, |this, passed| {
                    if passed.is_zero() { otherwise(this) } else { this.action(&line.action, scope) }
                })
            }),
        };
        match &line.condition {
            Some(condition) => self.given(condition, scope, after_condition),
            None => after_condition(self, &Number::ONE),
        }
    }

    fn first(&mut self, lines: &[Line], scope: &dyn Scope) -> Found {
        let Some((line, later)) = lines.split_first() else { return Some(Outcomes::nothing()) };
        self.spend(8)?;
        match &line.action {
            Action::Let { local, value } => self.given(value, scope, |this, value| {
                this.first(later, &WithLocal { outer: scope, local: *local, value: value.clone() })
            }),
            _ => self.line_or(line, scope, &mut |this| this.first(later, scope)),
        }
    }

    pub(crate) fn action(&mut self, action: &Action, scope: &dyn Scope) -> Found {
        match action {
            Action::Nothing => Some(Outcomes::nothing()),
            Action::Drop { item, count, with: None } => {
                self.given(item, scope, |this, item| this.drop(this.model[ItemId::from_value(item)].id, count, scope))
            }
            Action::Block(lines) | Action::Expanded { body: lines, with: None, .. } => self.block(lines, scope),
            Action::Roll { table, arguments, with: None, .. } => self.roll(*table, arguments, scope),
            Action::Set { state, value } if self.may_set_state => self.given(value, scope, |_, value| {
                Some(Outcomes::setting(Change { state: state.0 as u16, value: whole(value)?.try_into().ok()? }))
            }),
            Action::First(lines) => self.first(lines, scope),
            Action::If { condition, then, otherwise } => self.given(condition, scope, |this, holds| {
                this.block(if holds.is_zero() { otherwise.as_deref().unwrap_or_default() } else { then }, scope)
            }),
            Action::Match(choice) => {
                self.given(&choice.value, scope, |this, value| this.line(&choice.arm_for(value)?.body, scope))
            }
            Action::Repeat { times, body } => self.given(times, scope, |this, times| {
                let times = few(times)?;
                let once = if times == 0 { Outcomes::nothing() } else { this.block(body, scope)? };
                (times <= 1 || !once.sets_state()).then_some(())?;
                (0..times).try_fold(Outcomes::nothing(), |so_far, _| this.sequence(&so_far, &once))
            }),
            Action::Pick(pick) => {
                self.given(&pick.times, scope, |this, times| this.picks(pick, few(times)?, &[], scope))
            }
            Action::Drop { .. }
            | Action::Roll { .. }
            | Action::Expanded { .. }
            | Action::Let { .. }
            | Action::Limit { .. }
            | Action::Set { .. }
            | Action::SetProperty { .. }
            | Action::AddPart { .. }
            | Action::Try { .. }
            | Action::Distinct(_)
            | Action::EmptySet(_)
            | Action::Invalid => None,
        }
    }

    /// A count becomes one slot for each run of values that are equally likely.
    fn drop(&mut self, item: u32, count: &Expr, scope: &dyn Scope) -> Found {
        let mut runs: Vec<(i64, i64, Number)> = Vec::new();
        match count.kind() {
            ExprKind::Range { least, most } if !least.draws() && !most.draws() => {
                runs.push((whole(&self.value(least, scope)?)?, whole(&self.value(most, scope)?)?, Number::ONE));
            }
            _ => {
                for (value, chance) in self.values(count, scope)? {
                    let value = whole(&value)?;
                    match runs.last_mut() {
                        Some((_, most, each)) if *most + 1 == value && *each == chance => *most = value,
                        _ => runs.push((value, value, chance)),
                    }
                }
            }
        }
        if runs.len() > self.room() {
            return None;
        }
        let parts = runs.into_iter().map(|(least, most, each)| {
            let span = u16::try_from(most.checked_sub(least)?).ok()?.checked_add(1)?;
            let least = u16::try_from(least).ok()?;
            let mut part = Outcomes::drop(Slot { item, least, span });
            if self.with_notes && count.draws() {
                part = part.after(Question::value_of(count), &Answer::Die { slot: 0, least });
            }
            Some((each * Number::from(span), part))
        });
        Outcomes::mix(parts.collect::<Option<_>>()?)
    }

    /// `arguments` are those that are not yet bound.
    fn roll(&mut self, table: TableId, arguments: &[Expr], scope: &dyn Scope) -> Found {
        let rolled = &self.model[table];
        if self.heat == Heat::Cold || !rolled.reads.variables.iter().all(|&variable| scope.value(variable).is_some()) {
            return None;
        }
        if let Some((argument, later)) = arguments.split_first() {
            let local = rolled.parameters[rolled.parameters.len() - arguments.len()];
            return self.given(argument, scope, |this, value| {
                this.roll(table, later, &WithLocal { outer: scope, local, value: value.clone() })
            });
        }
        if !rolled.reads.variables.is_empty() || !rolled.parameters.is_empty() || rolled.reads.changes_state() {
            return self.block(&rolled.body, scope);
        }
        // With a budget of its own, so that the answer is the same whoever asks first.
        let found = self.flattened.get(table, || {
            let mut own = Flattener::new(self.model, self.flattened, Heat::Repeated, self.with_notes);
            own.block(&rolled.body, &Env::default()).map(Arc::new)
        });
        let found = found.as_deref().filter(|found| found.list.len() <= self.room())?.clone();
        self.spend(found.list.len()).map(|()| found)
    }

    /// `times` picks, of which none may be a row in `taken`.
    pub(crate) fn picks(&mut self, pick: &Pick, times: i64, taken: &[usize], scope: &dyn Scope) -> Found {
        if times == 0 {
            return Some(Outcomes::nothing());
        }
        if times > 1 && (self.heat == Heat::Cold || pick.rows.len() > MOST_BUNDLES) {
            return None;
        }
        let choices = self.weights(pick, taken, scope)?;
        self.branch(Question::row_of(pick), choices, pick.rows.len(), |this, row| {
            let row = whole(row)? as usize;
            let picked = this.action(&pick.rows[row].action, scope)?;
            if times == 1 {
                return Some(picked);
            }
            this.spend(pick.rows.len()).filter(|()| !picked.sets_state())?;
            let taken = if pick.distinct { &[taken, &[row]].concat() } else { taken };
            let later = this.picks(pick, times - 1, taken, scope)?;
            this.sequence(&picked, &later)
        })
    }

    /// The position and weight of each row that can come up.
    fn weights(&mut self, pick: &Pick, taken: &[usize], scope: &dyn Scope) -> Option<Vec<(Number, Number)>> {
        let mut rows = Vec::with_capacity(pick.rows.len());
        for (position, row) in pick.rows.iter().enumerate().filter(|(position, _)| !taken.contains(position)) {
            match &row.condition {
                Some(condition) if condition.draws() => return None,
                Some(condition) if self.value(condition, scope)?.is_zero() => continue,
                _ => {}
            }
            rows.push((
                position,
                match &row.odds {
                    Some(odds) => Some(self.value(odds, scope)?),
                    None => None,
                },
            ));
        }
        Some(pick.shares(rows).into_iter().map(|(position, share)| (position.into(), share)).collect())
    }
}

/// A number of repeats that may still give a short outcome.
fn few(times: &Number) -> Option<i64> {
    whole(times).filter(|times| (0..=4).contains(times))
}
