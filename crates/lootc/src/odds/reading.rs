//! A table that is unrolled for a case, ready to be measured.

use std::any::{Any, TypeId};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::budget::OverBudget;
use super::distribution::{Distribution, any_value};
use super::evaluate::{Evaluator, Failure};
use super::flow::Flow;
use super::fold::{Kept, Statistic, Tally, fold, of_leaf};
use super::graph::{Graph, Leaf, NodeId, Role};
use super::memo::Workspace;
use super::memory::{Cell, Memory};
use super::survey::{ByAddress, Survey, Term};
use super::{Case, Figure, Kind};
use crate::model::Variable;
use crate::number::whole;

/// The most values that a property known only by bounds is listed under.
const LISTED_VALUES: i64 = 1_000;

/// What shared tables came to, for each statistic and for the values that the selection reads.
#[derive(Default)]
pub(super) struct Tallies(RefCell<FxHashMap<(TypeId, Case), Box<dyn Any>>>);

pub(super) struct Reading<'a> {
    survey: &'a Survey<'a>,
    graph: &'a Graph,
    tallies: &'a Tallies,
    case: &'a Case,
    pub flow: &'a Flow<Memory>,
    root: OnceCell<NodeId>,
    /// How many entries measuring may take, if there is a limit.
    room: Option<usize>,
    /// The open variables that the graph depends on.
    open: BTreeSet<Variable>,
    /// Those that the selection's expressions did, and their first fault.
    found: RefCell<(BTreeSet<Variable>, Option<Failure>)>,
}

impl<'a> Reading<'a> {
    pub(super) fn new(
        survey: &'a Survey<'a>,
        workspace: &'a Workspace,
        case: &'a Case,
        flow: &'a Flow<Memory>,
        room: Option<usize>,
        open: BTreeSet<Variable>,
    ) -> Self {
        let (graph, tallies) = (&workspace.graph, &workspace.tallies);
        Self { survey, graph, tallies, case, flow, root: OnceCell::new(), room, open, found: RefCell::default() }
    }

    /// The open variables that the figures so far may depend on, and the first fault in the selection.
    pub(super) fn findings(self) -> (BTreeSet<Variable>, Option<Failure>) {
        let (open, failure) = self.found.into_inner();
        (&open | &self.open, failure)
    }

    pub(super) fn tally<S: Statistic>(&self) -> Result<Tally<Kind, S>, OverBudget> {
        self.tally_of(*self.root.get_or_init(|| self.graph.drops_of(self.flow)))
    }

    /// Of drops that are not told apart.
    pub(super) fn total<S: Statistic>(&self) -> Result<S, OverBudget> {
        Ok(self.tally()?.into_values().next().unwrap_or_else(S::zero))
    }

    pub(super) fn tally_of<S: Statistic>(&self, node: NodeId) -> Result<Tally<Kind, S>, OverBudget> {
        let reads = &self.survey.plan.reads;
        let seen = self.case.only(&Vec::from_iter(reads.variables.iter().copied()));
        let seen = if reads.sets.is_empty() { seen.with_sets_of(&Case::default()) } else { seen };
        let mut tallies = self.tallies.0.borrow_mut();
        let kept = tallies.entry((TypeId::of::<S>(), seen)).or_insert_with(|| {
            self.graph.budget.hold(512);
            Box::new(Kept::<Kind, S>::default())
        });
        let kept: &mut Kept<Kind, S> = kept.downcast_mut().expect("the key names the type");
        kept.keeps_recent = self.flow.len() > 1 && self.root.get() != Some(&node);
        let mut tally = fold(self.graph, node, self.room, kept, &mut |leaf| self.count(leaf))?;
        let alike = &self.survey.plan.slice.alike;
        if !alike.samples.is_empty() {
            let kinds: FxHashMap<_, _> =
                alike.samples.iter().map(|(kind, sample)| (*sample, alike.kind(*kind))).collect();
            let sampled = tally.iter().filter_map(|(key, value)| Some((key, value, *kinds.get(&key.item?)?)));
            let copies = sampled.flat_map(|(key, value, items)| {
                items.iter().map(|item| (Kind { item: Some(*item), ..key.clone() }, value.clone()))
            });
            tally.extend(copies.collect::<Vec<_>>());
        }
        Ok(tally)
    }

    /// Any statistic of a node, from that of each drop and part that counts.
    pub(super) fn fold_leaves<S: Statistic>(
        &self,
        node: NodeId,
        mut own: impl FnMut(&Leaf) -> S,
    ) -> Result<S, OverBudget> {
        let count = &mut |leaf: &Leaf| (Tally::from_iter(counts(leaf).then(|| ((), own(leaf)))), false);
        Ok(fold(self.graph, node, self.room, &mut Kept::default(), count)?.remove(&()).unwrap_or_else(S::zero))
    }

    /// The chance that a drop or a part counts for the selection at this position.
    pub(super) fn matches(&self, term: usize, leaf: &Leaf) -> Figure {
        self.meets(&self.survey.plan.focus.terms[term], leaf, &mut true)
    }

    fn meets(&self, term: &Term, leaf: &Leaf, sure: &mut bool) -> Figure {
        let listed = |item| self.survey.plan.as_one || term.has(item, leaf.role == Role::Part);
        if !counts(leaf) || !leaf.drop.item.is_some_and(listed) {
            return Figure::ZERO;
        }
        self.value(term.filter.as_ref(), &leaf.drop, sure).mean().as_chance()
    }

    /// With whether that is all there is to tell: nothing is open in the selection, and nothing faulty.
    fn count<S: Statistic>(&self, leaf: &Leaf) -> (Tally<Kind, S>, bool) {
        let (focus, mut sure) = (&self.survey.plan.focus, true);
        let (split, term) = (focus.split, &focus.terms[0]);
        let matches = self.meets(term, leaf, &mut sure);
        let weight = if matches.is_zero() {
            Distribution::ZERO
        } else {
            self.value(term.weight.as_ref(), &leaf.drop, &mut sure)
        };
        let Some(item) = leaf.drop.item.filter(|_| weight != Distribution::ZERO) else {
            return (Tally::default(), sure);
        };
        let (values, matches) = match split.property.map(|property| (property, leaf.drop.get(Cell::Property(property))))
        {
            None => (vec![None], matches),
            Some((property, None)) => (vec![self.survey.model.declared(item, property)], matches),
            Some((_, Some(rolled))) => {
                let rolled = rolled.distribution.hull();
                let [least, most] =
                    [rolled.low().ceil(), rolled.high().floor()].map(|end| whole(&end.into()).unwrap_or_default());
                let values = (least..=most.min(least.saturating_add(LISTED_VALUES))).map(Some).collect();
                (values, if least == most { matches } else { matches.hull(&Figure::ZERO) })
            }
        };
        let own: S = of_leaf(leaf, &matches, &weight, &self.graph.budget);
        let kind = |value| Kind { item: split.items.then_some(item), value, route: leaf.route.clone() };
        (values.into_iter().map(|value| (kind(value), own.clone())).collect(), sure)
    }

    fn value(&self, expr: Option<&ByAddress>, drop: &Memory, sure: &mut bool) -> Distribution {
        let Some(ByAddress(expr)) = expr else { return Distribution::ONE };
        let mut values = Evaluator::new(self.survey.model, self.case, &self.graph.budget);
        values.unproved = true;
        let (open, first_failure) = &mut *self.found.borrow_mut();
        match values.eval(expr, drop) {
            Ok(known) => {
                *sure &= known.causes.is_empty();
                open.extend(known.causes.iter().map(|cause| cause.variable));
                known.distribution
            }
            Err(failure) => {
                *sure = false;
                open.extend(failure.causes.iter().map(|cause| cause.variable));
                first_failure.get_or_insert(failure);
                Distribution::Value(any_value())
            }
        }
    }
}

fn counts(leaf: &Leaf) -> bool {
    matches!(leaf.role, Role::Counted | Role::Part)
}
