//! Lines and their actions.

use lootrt::format::MOST_STEPS_LOG2;

use super::chance::uncapped;
use super::int::Int;
use super::{Builder, Fragment, Lowered};
use crate::model::{Action, Comparison, Expr, Line, Lines, Reads};
use crate::number::truth;
use crate::plan::code::{Cost, I, Label, Op};
use crate::plan::notes::{Note, Question};
use crate::plan::refusal::{Reason, Refusal};

/// What bounds a loop, besides its count.
#[derive(Clone, Copy, Default)]
pub(super) struct Rounds {
    pub most_that_drop: Option<u64>,
    /// After this many, a round does nothing at all.
    pub most_that_matter: Option<i64>,
}

impl Builder<'_, '_> {
    pub(super) fn block(&mut self, mut lines: &[Line]) -> Lowered {
        self.scoped(|this| {
            while let Some(line) = lines.first() {
                let sampled = match this.sample_by_class(lines)? {
                    0 => this.sample_lines(lines)?,
                    sampled => sampled,
                };
                if sampled == 0 {
                    this.line(line, None)?;
                }
                lines = &lines[sampled.max(1)..];
            }
            Ok(())
        })
    }

    /// If the line passes and `after_passing` is given, the code goes on there.
    fn line(&mut self, line: &Line, after_passing: Option<Label>) -> Lowered {
        self.spend(1)?;
        let model = self.model;
        let lowered = match &line.action {
            Action::Let { local, value } => self.bind_local(*local, value, Self::operand),
            _ => self.retrying(|| Reads::of_lines(model, std::slice::from_ref(line)), &mut |this| {
                this.tested_line(line, after_passing)
            }),
        };
        let stalls = self.cost.steps > 1 << MOST_STEPS_LOG2;
        lowered
            .and(if stalls { Err(Reason::Steps.into()) } else { Ok(()) })
            .map_err(|refusal: Refusal| refusal.at(line.span))
    }

    fn tested_line(&mut self, line: &Line, after_passing: Option<Label>) -> Lowered {
        let skip = self.label();
        if let Some(condition) = &line.condition {
            if self.known(condition).is_some_and(|holds| holds.is_zero()) {
                return Ok(());
            }
            self.jump_unless(condition, skip)?;
            self.assume(condition, true);
        }
        if let Some(item) = self.forbiddable(&line.action) {
            let item = self.value(item)?;
            self.jump_if_made(&item, skip)?;
        }
        let passed = |passed| move || Note::Is(Question::passed(line), truth(passed));
        match &line.chance {
            None => self.passed_action(&line.action)?,
            Some(chance) => {
                let (chance, failed) = (uncapped(chance), self.label());
                let short = |this: &mut Self| {
                    let chance = this.operand(chance)?;
                    if after_passing.is_none() && this.drop_by_chance(line, &chance)? {
                        return Ok(None);
                    }
                    this.jump_unless_chance(&chance, failed)?;
                    Ok(Some(chance.known().is_none_or(|chance| !chance.is_zero())))
                };
                let long = |this: &mut Self| this.jump_unless_long_chance(chance, failed).map(|()| Some(true));
                let Some(can_pass) = self.short_or_long(short, long)? else {
                    self.place(skip);
                    return Ok(());
                };
                self.note(passed(true));
                if can_pass {
                    self.passed_action(&line.action)?;
                }
                self.emit(I::Jump { target: after_passing.unwrap_or(skip) });
                self.place(failed);
                self.note(passed(false));
                self.emit(I::Jump { target: skip });
            }
        }
        self.emit(I::Jump { target: after_passing.unwrap_or(skip) });
        self.place(skip);
        Ok(())
    }

    /// A line may be lowered once for each of several cases, of which the shortest is noted.
    fn passed_action(&mut self, action: &Action) -> Lowered {
        let (before, shortest) = (self.cost.steps, self.steps_if_passed);
        let lowered = self.action(action);
        self.steps_if_passed = shortest.min(self.cost.steps.saturating_sub(before));
        lowered
    }

    pub(super) fn action(&mut self, action: &Action) -> Lowered {
        self.spend(1)?;
        match action {
            Action::Nothing | Action::Let { .. } => Ok(()),
            Action::Invalid => {
                self.unreachable();
                Ok(())
            }
            Action::Drop { item, count, with } | Action::AddPart { item, count, with } => {
                let item = self.operand(item)?;
                self.under(with, |this| this.drop(&item, count))
            }
            Action::Block(lines) => self.block(lines),
            Action::Roll { table, arguments, with, .. } => self.under(with, |this| this.roll(*table, arguments)),
            Action::Expanded { body, with, .. } => self.under(with, |this| this.block(body)),
            Action::First(lines) => self.scoped(|this| this.first(lines)),
            Action::Repeat { times, body } => {
                if !self.sample_repeatedly(times, |flattener, scope| flattener.block(body, scope)) {
                    self.repeat(times, Rounds::default(), |this| this.block(body))?;
                }
                Ok(())
            }
            Action::Pick(pick) => self.pick(pick),
            Action::If { condition, then, otherwise } => {
                let lines = |holds| if holds { &then[..] } else { otherwise.as_deref().unwrap_or_default() };
                if let Some(holds) = self.known(condition) {
                    return self.block(lines(!holds.is_zero()));
                }
                let otherwise = self.label();
                self.jump_unless(condition, otherwise)?;
                let arms = self.both_ways(condition, otherwise, |this, holds| this.block(lines(holds)))?;
                self.arms(arms.into_iter().map(|(label, code, ())| (label, code)));
                Ok(())
            }
            Action::Match(choice) => {
                let key = self.operand(&choice.value)?;
                let arms = self.match_arms(choice, &key, |this, line| this.block(std::slice::from_ref(line)))?;
                self.arms(arms.into_iter().map(|(label, code, ())| (label, code)));
                Ok(())
            }
            Action::Try { times, body, otherwise } => {
                self.attempt(times, body, otherwise.as_deref().unwrap_or_default())
            }
            Action::Distinct(distinct) => self.distinct(distinct),
            Action::EmptySet(set) => {
                self.empty_set(*set);
                Ok(())
            }
            Action::Limit { most, body } => self.limit(most, body),
            Action::Set { state, value } => {
                let value = self.whole(value)?;
                let value = self.hold(value);
                self.emit(I::SetState { state: state.0 as u16, value });
                self.bindings.forget_state();
                Ok(())
            }
            Action::SetProperty { property, value } => self.set_property(*property, value),
        }
    }

    pub(super) fn under(&mut self, with: &Option<Lines>, lower: impl FnOnce(&mut Self) -> Lowered) -> Lowered {
        let outer = self.withs.len();
        self.withs.extend(with.clone());
        let lowered = lower(self);
        self.withs.truncate(outer);
        lowered
    }

    /// Only one line runs, though any number of them may be tested.
    fn first(&mut self, lines: &[Line]) -> Lowered {
        let (end, mut worst, mut tests) = (self.label(), Cost::default(), 0u64);
        for line in lines {
            if matches!(line.action, Action::Let { .. }) {
                self.line(line, None)?;
                continue;
            }
            self.steps_if_passed = u64::MAX;
            let (Fragment { mut ops, cost }, ()) = self.fragment(|this| this.line(line, Some(end)))?;
            self.ops.append(&mut ops);
            worst = worst.or(Cost { steps: tests.saturating_add(cost.steps), ..cost });
            tests = tests.saturating_add(cost.steps.checked_sub(self.steps_if_passed).unwrap_or(cost.steps));
            match (&line.condition, &line.chance) {
                _ if self.forbiddable(&line.action).is_some() => {}
                (None, None) => break,
                (Some(condition), None) if self.known(condition).is_some_and(|holds| !holds.is_zero()) => break,
                (Some(condition), None) => self.assume(condition, false),
                _ => {}
            }
        }
        self.place(end);
        self.add_cost(worst);
        Ok(())
    }

    pub(super) fn repeat(
        &mut self,
        times: &Expr,
        rounds: Rounds,
        mut body: impl FnMut(&mut Self) -> Lowered,
    ) -> Lowered {
        let count = self.whole(times)?.at_least(0);
        let count = self.min(count, Int::constant(rounds.most_that_matter.unwrap_or(i64::MAX)))?;
        match count.known() {
            Some(0) => return Ok(()),
            Some(1) => return body(self),
            _ => {}
        }
        let most = self.most_times(times, count);
        let (left, again, done) = (self.copy(count), self.label(), self.label());
        self.bindings.forget_state();
        self.loops += 1;
        let round = self.fragment(|this| {
            this.place(again);
            this.emit(I::CountDown { left, target: done });
            body(this)?;
            this.emit(I::Jump { target: again });
            Ok(())
        });
        self.loops -= 1;
        let (Fragment { mut ops, cost }, ()) = round?;
        self.ops.append(&mut ops);
        self.ops.push(Op::Label(done));
        let Cost { drops, properties, .. } = cost.times(most.min(rounds.most_that_drop.unwrap_or(most)));
        self.add_cost(Cost { drops, properties, ..cost.times(most).then(Cost::steps(1)) });
        Ok(())
    }

    /// Rounds that make no drop leave the buffer as it was, so there is room for one round at most.
    fn attempt(&mut self, times: &Expr, body: &[Line], otherwise: &[Line]) -> Lowered {
        let (before, made) = (self.count_drops()?, self.label());
        let (rounds, ()) = self.fragment(|this| {
            this.repeat(times, Rounds { most_that_drop: Some(1), most_that_matter: None }, |this| {
                this.block(body)?;
                let after = this.count_drops()?;
                let added = this.subtract(after, before)?;
                this.jump_by_sign(Comparison::NotEqual, added, made)
            })
        })?;
        let (fallback, ()) = self.fragment(|this| this.block(otherwise))?;
        let Cost { drops, properties, .. } = rounds.cost.or(fallback.cost);
        let cost = Cost { drops, properties, ..rounds.cost.then(fallback.cost) };
        self.append(Fragment { ops: [rounds.ops, fallback.ops].concat(), cost });
        self.place(made);
        Ok(())
    }

    fn limit(&mut self, most: &Expr, body: &[Line]) -> Lowered {
        let room = self.whole(most)?.at_least(0);
        let most = self.most_times(most, room);
        // No roll takes more steps than this, or so makes more drops.
        let room = self.min(room, Int::constant(1 << MOST_STEPS_LOG2))?;
        let before = self.count_drops()?;
        let sum = self.add(before, room)?;
        let ceiling = self.hold(sum);
        let until = Int::register(ceiling, sum.least, sum.most);
        let (code, ()) = self.fragment(|this| this.limited(until, |this| this.block(body)))?;
        self.append(Fragment { cost: code.cost.keeping(most), ..code });
        self.emit(I::Keep { most: ceiling });
        Ok(())
    }
}
