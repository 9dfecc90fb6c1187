//! Turns a table, for one case, into a graph of independent draws.
//!
//! Whatever ties one line to another (a `let`, state, a rolled property, a `limit`) is followed
//! down each of its branches here, so that the graph can be measured in one sparse pass.

mod blocks;
mod drops;
mod focus;
mod limit;
mod picks;
mod shares;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

pub use focus::Routes;
pub(super) use focus::{Focus, Survey};
pub use shares::row_shares;

use super::budget::OverBudget;
use super::distribution::{Distribution, any_value};
use super::evaluate::Evaluator;
use super::flow::{Flow, Flowing, certainly};
use super::graph::{Graph, NOTHING};
use super::memory::{Cause, Cell, Known, Memory};
use super::{Case, Figure};
use crate::limits::COUNT;
use crate::model::{Action, Expr, Line, TableId, Variable};
use crate::source::Span;

/// How closely a table is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Precision {
    /// Down every branch, while the budget lasts.
    Exact,
    /// Each line once, with bounds for what ties lines together. It needs no budget.
    Rough,
}

pub(super) struct Unrolled {
    pub flow: Flow<Memory>,
    /// The inputs and state that the case leaves open and that the drops may depend on.
    pub open: BTreeSet<Variable>,
}

pub(super) fn unroll(
    survey: &Survey,
    table: TableId,
    case: &Case,
    graph: &Graph,
    precision: Precision,
) -> Result<Unrolled, OverBudget> {
    let mut case = case.clone();
    if precision == Precision::Rough {
        survey.model[table].reads.sets_state.iter().for_each(|state| case.remove(Variable::State(*state)));
    }
    let mut values = Evaluator::new(survey.model, &case, &graph.budget);
    values.forced = survey.focus.forced;
    let mut start = Memory::default();
    for state in &survey.focus.states {
        start.set(Cell::State(*state), values.variable(Variable::State(*state), &Memory::default()));
    }
    let mut unroller = Unroller {
        survey,
        graph,
        values,
        precision,
        counting: false,
        route: Vec::new(),
        causes: BTreeSet::new(),
        tables: FxHashMap::default(),
        depth: 0,
    };
    let flow = unroller.block(&survey.model[table].body, &start)?;
    Ok(Unrolled { flow, open: unroller.causes.iter().map(|cause| cause.variable).collect() })
}

/// What came of a table, and why that is not sharp.
type Rolled = (Flow<Memory>, BTreeSet<Cause>);

struct Unroller<'a> {
    survey: &'a Survey<'a>,
    graph: &'a Graph,
    values: Evaluator<'a>,
    precision: Precision,
    /// Under `limit`, where every drop matters because it takes up room.
    counting: bool,
    route: Vec<Span>,
    /// Why the graph so far is not sharp.
    causes: BTreeSet<Cause>,
    tables: FxHashMap<(TableId, Memory, bool), Rolled>,
    /// How many `let`s are being followed down their branches.
    depth: usize,
}

fn stay(memory: &Memory) -> Flow<Memory> {
    certainly(memory.clone(), NOTHING)
}

impl Unroller<'_> {
    fn matters(&self, action: &Action) -> bool {
        self.counting || self.survey.matters(action)
    }

    fn spend(&self, steps: usize) -> Result<(), OverBudget> {
        if self.precision == Precision::Exact { self.graph.budget.spend(steps) } else { Ok(()) }
    }

    /// The proofs rule out faults, so one here comes from bounds that are too loose.
    fn known(&mut self, expr: &Expr, memory: &Memory, fallback: impl FnOnce() -> Distribution) -> Known {
        let _ = self.spend(expr.size() as usize / 4);
        self.values
            .eval(expr, memory)
            .unwrap_or_else(|failed| Known { distribution: fallback(), causes: failed.causes }.non_linear())
    }

    /// The distribution of an expression that shapes the graph.
    fn distribution(&mut self, expr: &Expr, memory: &Memory, fallback: impl FnOnce() -> Distribution) -> Distribution {
        let known = self.known(expr, memory, fallback).non_linear();
        self.causes.extend(known.causes);
        known.distribution
    }

    /// A count, or a number of times.
    fn amount(&mut self, expr: &Expr, memory: &Memory) -> Distribution {
        not_negative(self.distribution(expr, memory, || Distribution::between(0, COUNT)))
    }

    /// The chance that a condition holds, or that a chance comes up.
    fn chance(&mut self, expr: Option<&Expr>, memory: &Memory) -> Figure {
        expr.map_or(Figure::ONE, |expr| {
            self.distribution(expr, memory, || Distribution::between(0, 1)).mean().as_chance()
        })
    }

    fn passes(&mut self, line: &Line, memory: &Memory) -> Figure {
        let holds = self.chance(line.condition.as_ref(), memory);
        if holds.is_zero() { holds } else { &holds * &self.chance(line.chance.as_ref(), memory) }
    }

    /// Runs `work`, and tells which causes it met.
    fn watching<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, BTreeSet<Cause>) {
        let before = std::mem::take(&mut self.causes);
        let result = work(self);
        (result, std::mem::replace(&mut self.causes, before))
    }

    fn line(&mut self, line: &Line, memory: &Memory) -> Flowing<Memory> {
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

    fn action(&mut self, action: &Action, span: Span, memory: &Memory) -> Flowing<Memory> {
        if !self.matters(action) {
            return Ok(stay(memory));
        }
        self.spend(1)?;
        match action {
            Action::Let { .. } | Action::Nothing | Action::Invalid => Ok(stay(memory)),
            Action::Drop { item, count, with } => self.drop(item, count, with.as_deref(), span, memory),
            Action::Block(lines) => self.block(lines, memory),
            Action::First(lines) => self.first(lines, 0, memory),
            Action::Roll { table, with, .. } => {
                self.rolled(with.as_deref(), span, memory, |this| this.table(*table, memory))
            }
            Action::Expanded { body, with, .. } => {
                self.rolled(with.as_deref(), span, memory, |this| this.block(body, memory))
            }
            Action::Repeat { times, body } => {
                let times = self.amount(times, memory);
                self.graph.again(&times, memory, &mut |memory| self.block(body, memory))
            }
            Action::Pick(pick) => self.pick(pick, memory),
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
            Action::AddPart { .. } | Action::Try { .. } | Action::Distinct(_) | Action::EmptySet(_) => todo!("odds"),
            Action::Limit { most, body } => self.limit(most, body, memory),
            Action::Set { state, value } => self.set(Cell::State(*state), value, memory),
            Action::SetProperty { property, value } => self.set(Cell::Property(*property), value, memory),
        }
    }

    fn table(&mut self, table: TableId, memory: &Memory) -> Flowing<Memory> {
        let key = (table, memory.clone(), self.counting);
        if self.survey.focus.routes == Routes::Whole || !self.tables.contains_key(&key) {
            let body = &self.survey.model[table].body;
            let (flow, causes) = self.watching(|this| this.block(body, memory));
            self.tables.insert(key.clone(), (flow?, causes));
        }
        let (flow, causes) = &self.tables[&key];
        self.causes.extend(causes);
        Ok(flow.clone())
    }

    fn limit(&mut self, most: &Expr, body: &[Line], memory: &Memory) -> Flowing<Memory> {
        let most = self.amount(most, memory);
        let outer = std::mem::replace(&mut self.counting, true);
        let flow = self.block(body, memory);
        self.counting = outer;
        let keep = if self.precision == Precision::Exact { limit::keep_first } else { limit::keep_any };
        let mut flow = flow?;
        for branch in &mut flow {
            branch.node = keep(self.graph, &most, branch.node)?;
        }
        Ok(flow)
    }
}

/// Bounds may reach below zero where the values cannot.
fn not_negative(distribution: Distribution) -> Distribution {
    match distribution.hull() {
        hull if *hull.low() < crate::number::Number::ZERO => Distribution::Value(hull.max(&Figure::ZERO)),
        _ => distribution,
    }
}
