//! Drops, their rolled properties, and `set`.

use rustc_hash::FxHashMap;

use super::{Precision, Routes, Unroller, not_negative, stay};
use crate::limits::COUNT;
use crate::model::{Expr, Line, Reads, Variable};
use crate::number::Number;
use crate::odds::Figure;
use crate::odds::budget::OverBudget;
use crate::odds::distribution::{Distribution, any_value};
use crate::odds::evaluate::anything_in;
use crate::odds::flow::{Flowing, certainly};
use crate::odds::graph::{Leaf, NOTHING, NodeId};
use crate::odds::memory::{Cell, Known, Memory};
use crate::source::Span;

impl Unroller<'_> {
    pub(super) fn drop(
        &mut self,
        item: &Expr,
        count: &Expr,
        with: Option<&[Line]>,
        span: Span,
        memory: &Memory,
    ) -> Flowing<Memory> {
        let (graph, focus) = (self.graph, &self.survey.focus);
        let item = self.distribution(item, memory, || Distribution::Value(any_value()));
        let count = self.count(count, memory);
        let route = match focus.routes {
            Routes::None => Vec::new(),
            Routes::OwnLine => vec![span],
            Routes::Whole => [&self.route[..], &[span]].concat(),
        };
        let mut parts = Vec::new();
        for (chance, item) in self.values.items(&item) {
            let node = if self.survey.watches(item) {
                let stand_in = focus.items.filter(|_| focus.as_one).map_or(item, |items| items[0]);
                let leaf = Leaf { drop: Memory::of_item(stand_in), count: count.clone(), route: route.clone() };
                self.decorate(&leaf, with.unwrap_or_default(), memory, &mut FxHashMap::default())?
            } else if self.counting {
                let filler = graph.leaf(Leaf { drop: Memory::default(), count: Distribution::ONE, route: Vec::new() });
                graph.maybe(count.chance_of_some(&graph.budget), filler)
            } else {
                NOTHING
            };
            parts.push((chance, node));
        }
        Ok(certainly(memory.clone(), graph.one_of(parts)))
    }

    fn count(&mut self, expr: &Expr, memory: &Memory) -> Distribution {
        let count = self.known(expr, memory, || Distribution::between(0, COUNT));
        // Two ends tell all about a count only if it is no likelier to be zero at one of them.
        let straight = !self.survey.focus.every_count
            && (count.causes.is_empty() || count.distribution.chance_of_some(&self.graph.budget).is_exact());
        let count = if straight { count } else { count.non_linear() };
        self.causes.extend(count.causes);
        not_negative(count.distribution)
    }

    /// Runs a table's lines, then `with` on each of their drops.
    pub(super) fn rolled(
        &mut self,
        with: Option<&[Line]>,
        span: Span,
        memory: &Memory,
        lines: impl FnOnce(&mut Self) -> Flowing<Memory>,
    ) -> Flowing<Memory> {
        self.route.push(span);
        let flow = lines(self);
        self.route.pop();
        let mut flow = flow?;
        if let Some(with) = with.filter(|with| self.survey.any_matters(with)) {
            let mut known = FxHashMap::default();
            for branch in &mut flow {
                branch.node =
                    self.graph.map_leaves(branch.node, |leaf| self.decorate(leaf, with, memory, &mut known))?;
            }
        }
        Ok(flow)
    }

    /// A drop after `with` has run on it. `known` keeps what came of each drop so far.
    fn decorate(
        &mut self,
        leaf: &Leaf,
        with: &[Line],
        memory: &Memory,
        known: &mut FxHashMap<Memory, Vec<(Figure, Memory)>>,
    ) -> Result<NodeId, OverBudget> {
        let graph = self.graph;
        if leaf.drop.item.is_none() || leaf.count == Distribution::ZERO || !self.survey.any_matters(with) {
            return Ok(graph.leaf(leaf.clone()));
        }
        if !known.contains_key(&leaf.drop) {
            known.insert(leaf.drop.clone(), self.properties(&leaf.drop, with, memory)?);
        }
        let drops = &known[&leaf.drop];
        self.spend(drops.len())?;
        let leaf_of = |drop: &Memory| {
            graph.leaf(Leaf { drop: drop.clone(), count: leaf.count.clone(), route: leaf.route.clone() })
        };
        Ok(graph.one_of(drops.iter().map(|(chance, drop)| (chance.clone(), leaf_of(drop))).collect()))
    }

    fn properties(
        &mut self,
        drop: &Memory,
        with: &[Line],
        memory: &Memory,
    ) -> Result<Vec<(Figure, Memory)>, OverBudget> {
        let model = self.survey.model;
        let mut start = drop.clone();
        if self.precision == Precision::Rough {
            for property in Reads::of_lines(model, with).sets_properties {
                start.set(Cell::Property(property), anything_in(model[property].domain).into());
            }
            return Ok(vec![(Figure::ONE, start)]);
        }
        memory.cells.iter().for_each(|(cell, known)| start.set(*cell, known.clone()));
        let counting = std::mem::take(&mut self.counting);
        let flow = self.block(with, &start);
        self.counting = counting;
        let drops = flow?.into_iter().map(|mut branch| {
            branch.exit.cells.retain(|(cell, _)| matches!(cell, Cell::Property(_)));
            self.causes.extend(branch.exit.cells.iter().flat_map(|(_, known)| &known.causes));
            (branch.chance, branch.exit)
        });
        Ok(drops.collect())
    }

    pub(super) fn set(&mut self, cell: Cell, value: &Expr, memory: &Memory) -> Flowing<Memory> {
        let model = self.survey.model;
        let domain = match cell {
            Cell::State(state) if self.precision == Precision::Exact && self.survey.focus.states.contains(&state) => {
                model[state].domain
            }
            Cell::State(_) => return Ok(stay(memory)),
            Cell::Property(property) => model[property].domain,
        };
        let Known { distribution, causes } = self.known(value, memory, || anything_in(domain)).non_linear();
        if matches!(cell, Cell::Property(property) if self.survey.focus.read_once.contains(&property))
            && distribution.is_sharp()
        {
            let mut after = memory.clone();
            after.set(cell, distribution.into());
            return Ok(certainly(after, NOTHING));
        }
        // An open input matters only if the cell is read later, but a local will be gone by then.
        let drawn = !matches!(distribution, Distribution::Value(_));
        self.causes.extend(causes.iter().filter(|cause| drawn || matches!(cause.variable, Variable::Local(_))));
        let points = match distribution.points(&self.graph.budget) {
            None if distribution.is_sharp() => return Err(OverBudget),
            points => points.unwrap_or_else(|| vec![(Figure::ONE, distribution.hull())]),
        };
        self.spend(points.len())?;
        let flows = points.into_iter().map(|(chance, value)| {
            let mut after = memory.clone();
            let value = value.within(&Number::from(domain.least), &Number::from(domain.most));
            after.set(cell, Known::new(Distribution::Value(value), &causes));
            (chance, certainly(after, NOTHING))
        });
        self.graph.choose(flows.collect())
    }
}
