//! Turns a table, for one case, into a graph of independent draws.
//!
//! Whatever ties one line to another (a `let`, state, a rolled property, a `limit`, what has dropped)
//! is followed down each of its branches here, for as long as a later line reads it, so that the
//! graph can be measured in one sparse pass.

mod assign;
mod blocks;
mod calls;
mod choices;
mod class_urns;
mod containers;
mod distinct;
mod drops;
mod lets;
mod limits;
mod live;
mod picks;
mod shares;
mod stages;
mod start;
mod thread;
mod tries;
mod urns;
mod values;
mod with;

use std::collections::BTreeSet;

pub(super) use calls::Calls;
use distinct::Scope;
use live::Frame;
pub(super) use shares::by_weight;
pub use shares::row_shares;
pub(super) use stages::stages;
pub(super) use start::{case_at, start};
use values::{not_negative, several};

use super::budget::OverBudget;
use super::distribution::{Distribution, any_value};
use super::evaluate::Evaluator;
use super::flow::{Flow, Flowing, certainly};
use super::graph::{Graph, NOTHING};
use super::memory::{Cause, Cell, Memory};
use super::survey::{Slice, Survey};
use super::{Case, Figure};
use crate::model::{Action, Line, TableId, Variable};
use crate::source::Span;

/// The most sets that one question can depend on. The other marks of an item are for `distinct` blocks.
const SETS: usize = 32;

/// How closely a table is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Precision {
    /// Down every branch, while the budget lasts.
    Exact,
    /// Each line once, with bounds for what ties lines together. It never fails.
    Rough,
}

pub(super) struct Unrolled {
    pub flow: Flow<Memory>,
    /// The inputs and state that the case leaves open and that the drops may depend on.
    pub open: BTreeSet<Variable>,
}

/// What a question's rolls have in common.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub survey: &'a Survey<'a>,
    pub graph: &'a Graph,
    pub calls: &'a Calls,
}

impl Shared<'_> {
    /// The whole table, or one of its [`stages`].
    pub(super) fn unroll(
        self,
        table: TableId,
        stage: Option<usize>,
        case: &Case,
        start: &Memory,
    ) -> Result<Unrolled, OverBudget> {
        if self.survey.plan.slice.sets.len() > SETS {
            return Err(OverBudget);
        }
        Unroller::new(self, case, Precision::Exact).roll(table, stage, start)
    }

    pub(super) fn unroll_roughly(self, table: TableId, case: &Case) -> Result<Unrolled, OverBudget> {
        let mut case = case.clone();
        for table in self.survey.plan.slice.containers.iter().chain([&table]) {
            let reads = &self.survey.model[*table].reads;
            reads.sets_state.iter().for_each(|state| case.remove(Variable::State(*state)));
            reads.changes_sets.iter().for_each(|set| case.open_set(*set));
        }
        Unroller::new(self, &case, Precision::Rough).roll(table, None, &Memory::default())
    }
}

/// What the lines around a line mean for its drops.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Context {
    /// Every drop matters, as it takes room under a `limit`, ends a `try` or will be given parts.
    counting: bool,
    /// A `with` is still to run on the drops.
    decorating: bool,
    /// That `with` adds parts that count.
    carrying_parts: bool,
    scopes: Vec<Scope>,
    /// How many `limit`s keep their room in the memory.
    rooms: u8,
    /// How many of an item's marks are in use.
    bits: u8,
    /// Where the shared `pick from` that is being rolled is said, if routes are asked for.
    place: Option<Span>,
}

struct Unroller<'a> {
    survey: &'a Survey<'a>,
    slice: &'a Slice,
    graph: &'a Graph,
    calls: &'a Calls,
    values: Evaluator<'a>,
    precision: Precision,
    context: Context,
    /// What is read after this line, outermost first.
    frames: Vec<Frame>,
    route: Vec<Span>,
    /// Why the graph so far is not sharp.
    causes: BTreeSet<Cause>,
    /// In a rough `with`: all that its lines may have set.
    rough_writes: Vec<(Cell, Figure)>,
    /// How many `let`s are being followed down their branches.
    depth: usize,
}

fn stay(memory: &Memory) -> Flow<Memory> {
    certainly(memory.clone(), NOTHING)
}

impl<'a> Unroller<'a> {
    fn new(Shared { survey, graph, calls }: Shared<'a>, case: &'a Case, precision: Precision) -> Self {
        let slice = &survey.plan.slice;
        let mut values = Evaluator::new(survey.model, case, &graph.budget);
        values.forced = survey.plan.focus.forced;
        values.slice = (precision == Precision::Exact).then_some(slice);
        Self {
            survey,
            slice,
            graph,
            calls,
            values,
            precision,
            context: Context { bits: slice.sets.len().min(SETS) as u8, ..Context::default() },
            frames: Vec::new(),
            route: Vec::new(),
            causes: BTreeSet::new(),
            rough_writes: Vec::new(),
            depth: 0,
        }
    }

    fn roll(mut self, table: TableId, stage: Option<usize>, start: &Memory) -> Result<Unrolled, OverBudget> {
        self.frames = vec![self.after_the_roll(true)];
        let body = &self.survey.model[table].body;
        let flow = match stage {
            Some(position) => self.stage(&body[position], start)?,
            None => self.block(body, start)?,
        };
        let flow = self.open_containers(flow)?;
        self.frames = vec![self.after_the_roll(false)];
        let flow = self.forget(flow)?;
        Ok(Unrolled { flow, open: self.causes.iter().map(|cause| cause.variable).collect() })
    }

    fn is_exact(&self) -> bool {
        self.precision == Precision::Exact
    }

    fn matters(&self, action: &Action) -> bool {
        self.context.counting || self.survey.matters(action)
    }

    fn spend(&self, steps: usize) -> Result<(), OverBudget> {
        self.graph.budget.spend(steps).or_else(|over| if self.is_exact() { Err(over) } else { Ok(()) })
    }

    /// Runs `work`, and tells which causes it met.
    fn watching<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, BTreeSet<Cause>) {
        let before = std::mem::take(&mut self.causes);
        let result = work(self);
        (result, std::mem::replace(&mut self.causes, before))
    }

    /// Runs `work` in a changed context.
    fn within<T>(&mut self, change: impl FnOnce(&mut Context), work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.context.clone();
        change(&mut self.context);
        let result = work(self);
        self.context = outer;
        result
    }

    fn line(&mut self, line: &'a Line, memory: &Memory) -> Flowing<Memory> {
        if !self.matters(&line.action) {
            return Ok(stay(memory));
        }
        let chance = self.passes(line, memory);
        self.either(chance, memory, |this| this.action(&line.action, line.span, memory), |_| Ok(stay(memory)))
    }

    fn either(
        &mut self,
        chance: Figure,
        memory: &Memory,
        then: impl FnOnce(&mut Self) -> Flowing<Memory>,
        otherwise: impl FnOnce(&mut Self) -> Flowing<Memory>,
    ) -> Flowing<Memory> {
        if chance.is_one() {
            return then(self);
        }
        let otherwise = (chance.complement(), otherwise(self)?);
        let then = if chance.is_zero() { stay(memory) } else { then(self)? };
        self.graph.choose(vec![(chance, then), otherwise])
    }

    fn action(&mut self, action: &'a Action, span: Span, memory: &Memory) -> Flowing<Memory> {
        if !self.matters(action) {
            return Ok(stay(memory));
        }
        self.spend(1 + memory.bytes() / super::budget::BYTES_PER_STEP)?;
        match action {
            Action::Let { .. } | Action::Nothing | Action::Invalid => Ok(stay(memory)),
            Action::Drop { item, count, with } | Action::AddPart { item, count, with } => {
                let part = matches!(action, Action::AddPart { .. });
                self.drop(item, count, drops::Making { with: with.as_deref(), part, span }, memory)
            }
            Action::Block(lines) => self.block(lines, memory),
            Action::First(lines) => self.first(lines, 0, memory),
            Action::Roll { table, arguments, with, span: call } => {
                self.rolled(with.as_deref(), memory, |this| this.call(*table, arguments, [span, *call], memory))
            }
            Action::Expanded { body, with, .. } => {
                self.rolled(with.as_deref(), memory, |this| this.by_way_of(span, |this| this.block(body, memory)))
            }
            Action::Repeat { times, body } => {
                let times = self.amount(times, memory);
                self.repeat(action, &times, body, memory)
            }
            Action::Pick(pick) => {
                let times = self.amount(&pick.times, memory);
                self.pick(action, pick, &times, memory)
            }
            Action::If { condition, then, otherwise } => {
                let chance = self.chance(Some(condition), memory);
                let otherwise = otherwise.as_deref().unwrap_or_default();
                self.either(chance, memory, |this| this.block(then, memory), |this| this.block(otherwise, memory))
            }
            Action::Match(choice) => {
                let value = self.distribution(&choice.value, memory, || Distribution::Value(any_value()));
                let Ok(arms) = self.values.arms(choice, &value) else { return Ok(stay(memory)) };
                let arms = arms.into_iter().map(|(chance, arm)| Ok((chance, self.line(&arm.body, memory)?)));
                let arms = arms.collect::<Result<_, _>>()?;
                self.graph.choose(arms)
            }
            Action::Limit { most, body } => self.limit(most, body, memory),
            Action::Try { times, body, otherwise } => {
                self.attempt(action, times, body, otherwise.as_deref().unwrap_or_default(), memory)
            }
            Action::Distinct(block) => self.distinct(block, memory),
            Action::EmptySet(set) => Ok(self.empty(*set, memory)),
            Action::Set { state, value } => {
                self.set(Cell::State(*state), self.survey.model[*state].domain, value, memory)
            }
            Action::SetProperty { property, value } => {
                self.set(Cell::Property(*property), self.survey.model[*property].domain, value, memory)
            }
        }
    }

    fn repeat(
        &mut self,
        action: &'a Action,
        times: &Distribution,
        body: &'a [Line],
        memory: &Memory,
    ) -> Flowing<Memory> {
        if let Some(flow) = self.repeated_pick(times, body, memory)? {
            return Ok(flow);
        }
        self.looping(action, times, |this| this.graph.again(times, memory, &mut |memory| this.block(body, memory)))
    }
}
