//! Locals: a drawn value that several lines must agree on is followed down each of its branches.

use super::Unroller;
use crate::model::{Candidate, Expr, ExprKind, Line, LocalId, Type, Variable};
use crate::number::ratio;
use crate::odds::Figure;
use crate::odds::budget::OverBudget;
use crate::odds::distribution::{Distribution, Run, any_value};
use crate::odds::evaluate::SHORT_RUN;
use crate::odds::flow::{Flow, Flowing};
use crate::odds::memory::{Known, Memory};

/// `let`s followed down their branches inside one another.
const DEPTH: usize = 2_000;
/// Overlapping runs with no more values than this are listed, which merges them.
const LISTED: u128 = 4_096;

/// The lines that a local is bound for.
pub(super) type Rest<'s, 'a> = &'s mut dyn FnMut(&mut Unroller<'a>, &Memory) -> Flowing<Memory>;

pub(super) enum Binding<'a> {
    /// One value, or a draw that is read just once and so can wait until then.
    Known(Known),
    Drawn(Known),
    /// An item, where items are counted by kind.
    Picked(&'a [Candidate]),
}

impl<'a> Unroller<'a> {
    /// For a `let` among `lines`.
    pub(super) fn binding(&mut self, lines: &[Line], local: LocalId, value: &'a Expr, memory: &Memory) -> Binding<'a> {
        match value.kind() {
            ExprKind::PickItem(candidates) if self.is_exact() && self.slice.marks() => Binding::Picked(candidates),
            _ => {
                let known = self.known(value, memory, || Distribution::Value(any_value()));
                self.binding_of(lines, local, known)
            }
        }
    }

    pub(super) fn binding_of(&self, lines: &[Line], local: LocalId, known: Known) -> Binding<'a> {
        if matches!(known.distribution, Distribution::Value(_)) {
            return Binding::Known(known);
        }
        let item = self.survey.model[local].ty == Type::Item;
        // Under `distinct`, a line looks at its item before it drops it.
        if !((item && self.slice.marks()) || self.survey.uses(lines).get(&local).is_some_and(|uses| uses.many)) {
            return Binding::Known(known);
        }
        if self.is_exact() {
            return Binding::Drawn(known);
        }
        let distribution = if item {
            let items = known.distribution.parts().into_iter();
            Distribution::mix(items.map(|(_, item)| (Figure::any_chance(), item)).collect())
        } else {
            Distribution::Value(known.distribution.hull())
        };
        Binding::Known(Known { distribution, ..known.non_linear() })
    }

    pub(super) fn bound(
        &mut self,
        local: LocalId,
        binding: Binding,
        memory: &Memory,
        rest: Rest<'_, 'a>,
    ) -> Flowing<Memory> {
        match binding {
            Binding::Known(known) => self.with_local(local, known, memory, rest),
            Binding::Drawn(drawn) => self.each_value(local, drawn, memory, rest),
            Binding::Picked(candidates) => self.each_candidate(local, candidates, memory, rest),
        }
    }

    pub(super) fn with_local(
        &mut self,
        local: LocalId,
        known: Known,
        memory: &Memory,
        rest: Rest<'_, 'a>,
    ) -> Flowing<Memory> {
        if self.depth == DEPTH {
            return Err(OverBudget);
        }
        self.depth += 1;
        self.values.locals.push((local, known));
        let flow = rest(self, memory);
        self.values.locals.pop();
        self.depth -= 1;
        flow
    }

    fn each_value(&mut self, local: LocalId, drawn: Known, memory: &Memory, rest: Rest<'_, 'a>) -> Flowing<Memory> {
        let budget = &self.graph.budget;
        let Known { distribution, causes } = drawn.non_linear();
        self.causes.extend(&causes);
        let mut waiting = match distribution.runs(budget) {
            Some(runs) if runs.len() > 1 && distribution.size() <= LISTED => distribution
                .points_or_hull(budget)
                .into_iter()
                .map(|(chance, value)| (chance, Distribution::Value(value)))
                .collect(),
            Some(runs) => runs,
            None if distribution.is_sharp() => return Err(OverBudget),
            None => Distribution::Value(distribution.hull()).parts(),
        };
        let mut flows = Vec::new();
        while let Some((chance, distribution)) = waiting.pop() {
            self.spend(1)?;
            match &distribution {
                Distribution::Run(run)
                    if run.len > SHORT_RUN
                        && let Some(flow) = self.whole_run(local, run, memory, rest)? =>
                {
                    flows.push((chance, flow));
                }
                Distribution::Run(run) => waiting.extend(run.halves().map(|(share, half)| (&chance * &share, half))),
                _ => flows.push((chance, self.with_local(local, Known::new(distribution, &causes), memory, rest)?)),
            }
        }
        self.graph.choose(flows)
    }

    /// The lines for a whole run of values at once. That works if they do the same for all, or if
    /// only their counts differ and in a straight line: the run's two ends, evenly mixed, then
    /// have the same chance, mean, least and most as the run.
    fn whole_run(
        &mut self,
        local: LocalId,
        run: &Run,
        memory: &Memory,
        rest: Rest<'_, 'a>,
    ) -> Result<Option<Flow<Memory>>, OverBudget> {
        let variable = Variable::Local(local);
        let open = Known::open(Distribution::between(run.first.clone(), run.last()), variable);
        let (flow, causes) = self.watching(|this| this.with_local(local, open, memory, rest));
        let flow = flow?;
        if causes.iter().all(|cause| cause.variable != variable) {
            self.causes.extend(causes);
            return Ok(Some(flow));
        }
        if causes.iter().any(|cause| cause.variable == variable && !cause.linear) {
            return Ok(None);
        }
        let ends = [run.first.clone(), run.last()].into_iter();
        let ends = ends.map(|end| {
            Ok((ratio(1, 2).into(), self.with_local(local, Distribution::exactly(end).into(), memory, rest)?))
        });
        let ends = ends.collect::<Result<_, _>>()?;
        self.graph.choose(ends).map(Some)
    }
}
