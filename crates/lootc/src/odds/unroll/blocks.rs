//! Blocks, `first`, and the `let`s that tie their lines together.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Precision, Unroller, stay};
use crate::model::{Action, Expr, Line, LocalId, Type, Variable};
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

/// One run of a block.
struct Block<'l> {
    lines: &'l [Line],
    /// How many locals were bound before it.
    outer: usize,
    /// What came of its lines, for the values of its own locals that they still read.
    known: FxHashMap<(Range<usize>, Vec<Known>, Memory), Flow<Memory>>,
}

type Scope<'s, 'a> = &'s mut dyn FnMut(&mut Unroller<'a>) -> Flowing<Memory>;

impl<'a> Unroller<'a> {
    pub(super) fn block(&mut self, lines: &[Line], memory: &Memory) -> Flowing<Memory> {
        let mut block = Block { lines, outer: self.values.locals.len(), known: FxHashMap::default() };
        self.stretch(&mut block, 0..lines.len(), memory)
    }

    fn stretch(
        &mut self,
        block: &mut Block,
        Range { mut start, end }: Range<usize>,
        memory: &Memory,
    ) -> Flowing<Memory> {
        let (graph, lines, bound) = (self.graph, block.lines, self.values.locals.len());
        let end = (start..end).rfind(|at| self.matters(&lines[*at].action)).map_or(start, |last| last + 1);
        let mut flow = stay(memory);
        while start < end {
            let line = &lines[start];
            start += 1;
            let Action::Let { local, value } = &line.action else {
                if self.matters(&line.action) {
                    flow = graph.then(flow, |memory| self.line(line, memory))?;
                }
                continue;
            };
            if let [only] = &flow[..]
                && let Ok(known) = self.binding(lines, *local, value, &only.exit)
            {
                self.values.locals.push((*local, known));
                continue;
            }
            let scope = start..self.scope_end(lines, start - 1).min(end);
            start = scope.end;
            flow = graph.then(flow, |memory| {
                let rest: Scope = &mut |this| this.remembered(block, scope.clone(), memory);
                match self.binding(lines, *local, value, memory) {
                    Ok(known) => self.with_local(*local, known, rest),
                    Err(drawn) => self.each_value(*local, drawn, rest),
                }
            })?;
        }
        self.values.locals.truncate(bound);
        Ok(flow)
    }

    /// Past the last line that reads the `let` at `position`, or one that is bound before that line.
    fn scope_end(&self, lines: &[Line], mut position: usize) -> usize {
        let uses = self.survey.uses(lines);
        let mut last = position;
        while position <= last {
            if let Action::Let { local, .. } = &lines[position].action {
                last = last.max(uses.get(local).map_or(0, |uses| uses.last));
            }
            position += 1;
        }
        position
    }

    /// Branches that agree on all that is still to be read share the rest of the block.
    fn remembered(&mut self, block: &mut Block, scope: Range<usize>, memory: &Memory) -> Flowing<Memory> {
        let uses = self.survey.uses(block.lines);
        let own = &self.values.locals[block.outer..];
        let live = own.iter().filter(|(local, _)| uses.get(local).is_some_and(|uses| uses.last >= scope.start));
        let key = (scope.clone(), live.map(|(_, known)| known.clone()).collect::<Vec<_>>(), memory.clone());
        self.spend(1 + own.len() / 8)?;
        if let Some(flow) = block.known.get(&key) {
            return Ok(flow.clone());
        }
        let (flow, causes) = self.watching(|this| this.stretch(block, scope, memory));
        let flow = flow?;
        if causes.is_empty() && key.1.len() < self.values.locals.len() - block.outer {
            block.known.insert(key, flow.clone());
        }
        self.causes.extend(causes);
        Ok(flow)
    }

    pub(super) fn first(&mut self, lines: &[Line], start: usize, memory: &Memory) -> Flowing<Memory> {
        let bound = self.values.locals.len();
        let end = (start..lines.len()).rfind(|at| self.matters(&lines[*at].action)).map_or(start, |last| last + 1);
        let (mut left, mut rest, mut flows) = (Figure::ONE, stay(memory), Vec::new());
        for (position, line) in lines.iter().enumerate().take(end).skip(start) {
            if let Action::Let { local, value } = &line.action {
                match self.binding(lines, *local, value, memory) {
                    Ok(known) => self.values.locals.push((*local, known)),
                    Err(drawn) => {
                        rest = self.each_value(*local, drawn, &mut |this| this.first(lines, position + 1, memory))?;
                        break;
                    }
                }
                continue;
            }
            let chance = self.passes(line, memory);
            if !chance.is_zero() {
                flows.push((&left * &chance, self.action(&line.action, line.span, memory)?));
                left = self.graph.budget.keep(&left * &chance.complement());
            }
            if left.is_zero() {
                break;
            }
        }
        self.values.locals.truncate(bound);
        flows.extend((!left.is_zero()).then_some((left, rest)));
        self.graph.choose(flows)
    }

    /// What a `let` can be bound to at once; or else its draw, which several lines must agree on.
    fn binding(&mut self, lines: &[Line], local: LocalId, value: &Expr, memory: &Memory) -> Result<Known, Known> {
        let known = self.known(value, memory, || Distribution::Value(any_value()));
        if matches!(known.distribution, Distribution::Value(_))
            || !self.survey.uses(lines).get(&local).is_some_and(|uses| uses.many)
        {
            return Ok(known);
        }
        if self.precision == Precision::Exact {
            return Err(known);
        }
        let distribution = match value.ty() {
            Type::Item => Distribution::mix(
                known.distribution.parts().into_iter().map(|(_, item)| (Figure::any_chance(), item)).collect(),
            ),
            _ => Distribution::Value(known.distribution.hull()),
        };
        Ok(Known { distribution, ..known.non_linear() })
    }

    fn with_local(&mut self, local: LocalId, known: Known, scope: Scope<'_, 'a>) -> Flowing<Memory> {
        if self.depth == DEPTH {
            return Err(OverBudget);
        }
        self.depth += 1;
        self.values.locals.push((local, known));
        let flow = scope(self);
        self.values.locals.pop();
        self.depth -= 1;
        flow
    }

    fn each_value(&mut self, local: LocalId, drawn: Known, scope: Scope<'_, 'a>) -> Flowing<Memory> {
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
                        && let Some(flow) = self.whole_run(local, run, scope)? =>
                {
                    flows.push((chance, flow));
                }
                Distribution::Run(run) => waiting.extend(run.halves().map(|(share, half)| (&chance * &share, half))),
                _ => flows.push((chance, self.with_local(local, Known::new(distribution, &causes), scope)?)),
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
        scope: Scope<'_, 'a>,
    ) -> Result<Option<Flow<Memory>>, OverBudget> {
        let variable = Variable::Local(local);
        let open = Known::open(Distribution::between(run.first.clone(), run.last()), variable);
        let (flow, causes) = self.watching(|this| this.with_local(local, open, scope));
        let flow = flow?;
        if causes.iter().all(|cause| cause.variable != variable) {
            self.causes.extend(causes);
            return Ok(Some(flow));
        }
        if causes.iter().any(|cause| cause.variable == variable && !cause.linear) {
            return Ok(None);
        }
        let ends = [run.first.clone(), run.last()].into_iter();
        let ends =
            ends.map(|end| Ok((ratio(1, 2).into(), self.with_local(local, Distribution::exactly(end).into(), scope)?)));
        let ends = ends.collect::<Result<_, _>>()?;
        self.graph.choose(ends).map(Some)
    }
}
