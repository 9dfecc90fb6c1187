//! One question about one table, ready to be asked of any case.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::budget::{Budget, OverBudget, STEPS};
use super::distribution::{Distribution, any_value};
use super::evaluate::{Evaluator, Failure};
use super::flow::Flow;
use super::fold::{Counted, Statistic, Tally, fold};
use super::graph::{Graph, Leaf, NodeId};
use super::memory::{Cell, Memory};
use super::unroll::{Focus, Precision, Routes, Survey, unroll};
use super::walk::each_part;
use super::{Case, Figure};
use crate::model::{Expr, ExprKind, ItemId, ItemSet, Model, PropertyId, Reads, StateId, TableId, Variable};
use crate::number::whole;
use crate::source::Span;

/// Entries that measuring may take, for each step that unrolling may.
const ROOM_PER_STEP: u64 = 3;
/// The most values that a property known only by bounds is listed under.
const LISTED_VALUES: i64 = 1_000;

/// Which drops count, and as how much. The default is every drop, by its count.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Sorted. None is every item.
    pub items: Option<Vec<ItemId>>,
    /// A `where`: it reads the drop, and the inputs and state that the roll starts with.
    pub filter: Option<Expr>,
    /// Multiplies each count, and reads the same.
    pub weight: Option<Expr>,
}

impl Selection {
    pub fn item(item: ItemId) -> Self {
        Self { items: Some(vec![item]), ..Self::default() }
    }

    pub fn of_set(set: &ItemSet) -> Self {
        Self { items: Some(set.items.clone()), filter: set.filter.clone(), weight: None }
    }

    fn times_read(&self, property: PropertyId) -> usize {
        let mut times = 0;
        for expr in self.filter.iter().chain(&self.weight) {
            each_part(expr, &mut |part| {
                times += usize::from(matches!(part.kind(), ExprKind::DropProperty(id) if *id == property))
            });
        }
        times
    }

    /// What its filter and its weight read.
    pub fn reads(&self) -> Reads {
        let mut reads = Reads::default();
        self.filter.iter().chain(&self.weight).for_each(|expr| reads.add_expr(expr));
        reads
    }
}

/// How drops are told apart. The default takes them all together.
#[derive(Clone, Copy, Debug, Default)]
pub struct Split {
    pub items: bool,
    pub property: Option<PropertyId>,
    pub routes: Routes,
}

impl Split {
    pub const ITEMS: Self = Self { items: true, property: None, routes: Routes::None };
}

/// The drops that a [`Split`] takes together.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Kind {
    pub item: Option<ItemId>,
    /// The property's value, as rolled or else as declared. None if the drop has none.
    pub value: Option<i64>,
    /// The `roll`s that lead to the drop, outermost first, then its own line.
    pub route: Vec<Span>,
}

pub(super) struct Inquiry<'m> {
    survey: Survey<'m>,
    table: TableId,
    selection: &'m Selection,
    split: Split,
}

pub(super) struct Answer<T> {
    pub value: T,
    /// The variables that the case leaves open and that the answer may depend on.
    pub open: BTreeSet<Variable>,
    /// The first fault in the selection's own expressions. It is sure only if nothing is open.
    pub failure: Option<Failure>,
    pub precision: Precision,
    pub steps: u64,
}

impl<'m> Inquiry<'m> {
    pub(super) fn new(model: &'m Model, table: TableId, selection: &'m Selection, split: Split) -> Self {
        let reads = selection.reads();
        let own = &model[table].reads;
        let read = |state: &&StateId| own.variables.contains(&Variable::State(**state));
        let once = |property: &&PropertyId| {
            selection.times_read(**property) == 1
                && split.property != Some(**property)
                && !own.properties.contains(property)
        };
        let read_once = reads.properties.iter().filter(once).copied().collect();
        let focus = Focus {
            items: selection.items.as_deref(),
            as_one: !reads.drop && !split.items && split.property.is_none(),
            properties: reads.properties.into_iter().chain(split.property).collect(),
            states: own.sets_state.iter().filter(read).copied().collect(),
            read_once,
            routes: split.routes,
            ..Focus::default()
        };
        Self { survey: Survey::new(model, table, focus), table, selection, split }
    }

    /// For asking about whole distributions.
    pub(super) fn of_every_count(mut self) -> Self {
        self.survey.focus.every_count = true;
        self
    }

    /// Follows just this state, to the end of the roll. Any other that the table sets must be left open.
    pub(super) fn following(mut self, states: BTreeSet<StateId>) -> Self {
        self.survey.focus.states = states;
        self
    }

    /// As if the arm with this pattern were always taken.
    pub(super) fn forcing(mut self, pattern: Span) -> Self {
        self.survey.focus.forced = Some(pattern);
        self
    }

    /// The exact answer if `steps` are enough, and otherwise bounds.
    pub(super) fn ask<T>(
        &self,
        case: &Case,
        steps: u64,
        read: impl Fn(&Reading) -> Result<T, OverBudget>,
    ) -> Answer<T> {
        self.attempt(case, steps, Precision::Exact, &read).unwrap_or_else(|OverBudget| {
            let rough =
                self.attempt(case, STEPS, Precision::Rough, &read).expect("a rough reading has no budget to pass");
            Answer { steps: steps + rough.steps, ..rough }
        })
    }

    pub(super) fn attempt<T>(
        &self,
        case: &Case,
        steps: u64,
        precision: Precision,
        read: impl Fn(&Reading) -> Result<T, OverBudget>,
    ) -> Result<Answer<T>, OverBudget> {
        let graph = Graph::new(Budget::new(steps));
        let unrolled = unroll(&self.survey, self.table, case, &graph, precision)?;
        let root = graph.one_of(unrolled.flow.iter().map(|branch| (branch.chance.clone(), branch.node)).collect());
        let room = if precision == Precision::Exact { (steps * ROOM_PER_STEP) as usize } else { usize::MAX };
        let found = RefCell::new((unrolled.open, None));
        let value =
            read(&Reading { inquiry: self, case, graph: &graph, flow: &unrolled.flow, root, room, found: &found })?;
        let (open, failure) = found.into_inner();
        Ok(Answer { value, open, failure, precision, steps: graph.budget.used() })
    }
}

/// A table that is unrolled for a case.
pub(super) struct Reading<'a> {
    inquiry: &'a Inquiry<'a>,
    case: &'a Case,
    graph: &'a Graph,
    pub flow: &'a Flow<Memory>,
    root: NodeId,
    room: usize,
    found: &'a RefCell<(BTreeSet<Variable>, Option<Failure>)>,
}

impl Reading<'_> {
    pub(super) fn tally<S: Statistic>(&self) -> Result<Tally<Kind, S>, OverBudget> {
        self.tally_of(self.root)
    }

    /// Of drops that are not told apart.
    pub(super) fn total<S: Statistic>(&self) -> Result<S, OverBudget> {
        Ok(self.tally()?.into_values().next().unwrap_or_else(S::zero))
    }

    pub(super) fn tally_of<S: Statistic>(&self, node: NodeId) -> Result<Tally<Kind, S>, OverBudget> {
        fold(self.graph, node, self.room, &mut |leaf| self.count(leaf))
    }

    fn count(&self, leaf: &Leaf) -> Vec<Counted<Kind>> {
        let Inquiry { selection, split, survey, .. } = self.inquiry;
        let Some(item) = leaf.drop.item else { return Vec::new() };
        let matches = self.value(selection.filter.as_ref(), &leaf.drop).mean().as_chance();
        let weight =
            if matches.is_zero() { Distribution::ZERO } else { self.value(selection.weight.as_ref(), &leaf.drop) };
        if weight == Distribution::ZERO {
            return Vec::new();
        }
        let counted = |value, matches| {
            let key = Kind { item: split.items.then_some(item), value, route: leaf.route.clone() };
            Counted { key, matches, weight: weight.clone() }
        };
        let Some(property) = split.property else { return vec![counted(None, matches)] };
        let Some(rolled) = leaf.drop.get(Cell::Property(property)).map(|known| known.distribution.hull()) else {
            return vec![counted(survey.model.declared(item, property), matches)];
        };
        let [least, most] =
            [rolled.low().ceil(), rolled.high().floor()].map(|end| whole(&end.into()).unwrap_or_default());
        let matches = if least == most { matches } else { matches.hull(&Figure::ZERO) };
        (least..=most.min(least.saturating_add(LISTED_VALUES)))
            .map(|value| counted(Some(value), matches.clone()))
            .collect()
    }

    fn value(&self, expr: Option<&Expr>, drop: &Memory) -> Distribution {
        let Some(expr) = expr else { return Distribution::ONE };
        let mut values = Evaluator::new(self.inquiry.survey.model, self.case, &self.graph.budget);
        values.unproved = true;
        let (open, first_failure) = &mut *self.found.borrow_mut();
        match values.eval(expr, drop) {
            Ok(known) => {
                open.extend(known.causes.iter().map(|cause| cause.variable));
                known.distribution
            }
            Err(failure) => {
                open.extend(failure.causes.iter().map(|cause| cause.variable));
                first_failure.get_or_insert(failure);
                Distribution::Value(any_value())
            }
        }
    }
}
