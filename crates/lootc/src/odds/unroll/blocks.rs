//! Blocks and `first`.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lets::Binding;
use super::live::Frame;
use super::{Unroller, stay};
use crate::model::{Action, Line};
use crate::odds::Figure;
use crate::odds::flow::{Flow, Flowing, weight};
use crate::odds::memory::{Known, Memory};
use crate::odds::survey::BlockTouches;

/// One run of a block.
struct Block<'a> {
    lines: &'a [Line],
    touches: Option<Rc<BlockTouches>>,
    /// How many locals were bound before it.
    outer: usize,
    /// What came of its lines, for the values of its own locals that they still read.
    known: FxHashMap<(Range<usize>, Vec<Known>, Memory), Flow<Memory>>,
}

impl<'a> Unroller<'a> {
    pub(super) fn block(&mut self, lines: &'a [Line], memory: &Memory) -> Flowing<Memory> {
        let (touches, outer) = (self.touches(lines, false), self.values.locals.len());
        self.stretch(&mut Block { lines, touches, outer, known: FxHashMap::default() }, 0..lines.len(), memory)
    }

    fn touches(&self, lines: &'a [Line], first: bool) -> Option<Rc<BlockTouches>> {
        self.slice.is_tied().then(|| self.survey.touches_of_block(lines, self.context.counting, first))
    }

    fn stretch(
        &mut self,
        block: &mut Block<'a>,
        Range { mut start, end }: Range<usize>,
        memory: &Memory,
    ) -> Flowing<Memory> {
        let (graph, lines, bound) = (self.graph, block.lines, self.values.locals.len());
        let end = (start..end).rfind(|at| self.matters(&lines[*at].action)).map_or(start, |last| last + 1);
        let mut flow = stay(memory);
        while start < end {
            let (position, line) = (start, &lines[start]);
            start += 1;
            if block.touches.as_ref().is_some_and(|touches| !touches.needed[position]) {
                continue;
            }
            let Action::Let { local, value } = &line.action else {
                if self.matters(&line.action) {
                    let later = block.touches.clone().map(|touches| Frame::Lines(touches, position, self.context.bits));
                    flow = self.before(later, |this| {
                        let flow = graph.then(flow, |memory| this.line(line, memory))?;
                        this.forget(flow)
                    })?;
                }
                continue;
            };
            if let [only] = &flow[..]
                && let Binding::Known(known) = self.binding(lines, *local, value, &only.exit)
            {
                self.values.locals.push((*local, known));
                continue;
            }
            let scope = start..self.scope_end(lines, position).min(end);
            start = scope.end;
            flow = graph.then(flow, |memory| {
                let binding = self.binding(lines, *local, value, memory);
                self.bound(*local, binding, memory, &mut |this, memory| this.remembered(block, scope.clone(), memory))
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
    fn remembered(&mut self, block: &mut Block<'a>, scope: Range<usize>, memory: &Memory) -> Flowing<Memory> {
        let uses = self.survey.uses(block.lines);
        let own = &self.values.locals[block.outer..];
        let live = own.iter().filter(|(local, _)| uses.get(local).is_some_and(|uses| uses.last >= scope.start));
        let key = (scope.clone(), live.map(|(_, known)| known.clone()).collect::<Vec<_>>(), memory.clone());
        self.spend(1 + own.len() / 8)?;
        if let Some(flow) = block.known.get(&key) {
            return self.graph.copy(flow);
        }
        let (flow, causes) = self.watching(|this| this.stretch(block, scope, memory));
        let flow = flow?;
        if causes.is_empty() && key.1.len() < self.values.locals.len() - block.outer {
            self.spend(weight(&flow) / 2 + key.1.len() / 2)?;
            block.known.insert(key, flow.clone());
        }
        self.causes.extend(causes);
        Ok(flow)
    }

    pub(super) fn first(&mut self, lines: &'a [Line], start: usize, memory: &Memory) -> Flowing<Memory> {
        let (bound, touches) = (self.values.locals.len(), self.touches(lines, true));
        let end = (start..lines.len()).rfind(|at| self.matters(&lines[*at].action)).map_or(start, |last| last + 1);
        let (mut left, mut rest, mut flows) = (Figure::ONE, stay(memory), Vec::new());
        for (position, line) in lines.iter().enumerate().take(end).skip(start) {
            if let Action::Let { local, value } = &line.action {
                if touches.as_ref().is_some_and(|touches| !touches.needed[position]) {
                    continue;
                }
                match self.binding(lines, *local, value, memory) {
                    Binding::Known(known) => self.values.locals.push((*local, known)),
                    drawn => {
                        rest = self.bound(*local, drawn, memory, &mut |this, memory| {
                            this.first(lines, position + 1, memory)
                        })?;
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
}
