//! Rolled tables, each worked out once for the arguments, inputs and state that it sees.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lets::Binding;
use super::live::Live;
use super::{Context, Precision, Shared, Unroller};
use crate::model::{Expr, ItemId, LocalId, TableId, TableOrigin, Type, Variable};
use crate::odds::budget::{BYTES_PER_STEP, OverBudget};
use crate::odds::distribution::{Distribution, any_value};
use crate::odds::flow::{Flow, Flowing, certainly, rename};
use crate::odds::memory::{Cause, Cell, Known, Memory};
use crate::odds::survey::Key;
use crate::odds::{Case, Routes};
use crate::source::Span;

type WithArguments = (TableId, Vec<Known>);

/// The tables that have been rolled for a question, in any case.
#[derive(Default)]
pub(crate) struct Calls {
    results: RefCell<FxHashMap<Call, Rolled>>,
    /// For tables that only take room: how many drops they make, if that is the same for all inputs.
    drops: RefCell<FxHashMap<WithArguments, Option<u128>>>,
    views: RefCell<FxHashMap<(TableId, bool), Rc<View>>>,
}

/// All that a table's outcome depends on.
#[derive(PartialEq, Eq, Hash)]
struct Call {
    table: TableId,
    precision: Precision,
    arguments: Vec<Known>,
    /// The ends of the variables that it reads from the case.
    given: Vec<(i64, i64)>,
    sets: Option<Case>,
    memory: Memory,
    context: Context,
    live: Live,
}

struct Rolled {
    flow: Flow<Memory>,
    /// Why it is not sharp.
    causes: BTreeSet<Cause>,
    good_up_to: u64,
}

/// What a table can see.
#[derive(Default)]
struct View {
    variables: Vec<Variable>,
    /// What it reads or changes of the memory; sorted.
    keys: Vec<Key>,
}

impl<'a> Unroller<'a> {
    /// `line` is the whole line, and `call` the `roll` in it.
    pub(super) fn call(
        &mut self,
        table: TableId,
        arguments: &[Expr],
        [line, call]: [Span; 2],
        memory: &Memory,
    ) -> Flowing<Memory> {
        let callee = &self.survey.model[table];
        let values: Vec<_> = arguments.iter().map(|argument| self.argument(argument, memory)).collect();
        let roll = |this: &mut Self| this.bind_parameters(table, &callee.parameters, &values, memory);
        match (self.survey.plan.focus.split.routes, callee.origin) {
            (Routes::None, _) => roll(self),
            // To a designer this is no table, but the line that drops the item.
            (_, TableOrigin::PickFrom(_)) => self.within(|context| context.place = Some(call), roll),
            _ => self.by_way_of(line, roll),
        }
    }

    pub(super) fn by_way_of<T>(&mut self, line: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        self.route.push(line);
        let result = work(self);
        self.route.pop();
        result
    }

    fn argument(&mut self, argument: &Expr, memory: &Memory) -> Known {
        let known = self.known(argument, memory, || Distribution::Value(any_value()));
        if self.is_exact() || !self.graph.budget.is_spent() {
            return known;
        }
        // Each path may bring other arguments, and there can be exponentially many. From here on, all look the same.
        match argument.ty() {
            Type::Item => Distribution::between(0, self.survey.model.items.len() - 1),
            Type::Bool => Distribution::between(0, 1),
            Type::Number(_) | Type::Enum(_) => Distribution::Value(any_value()),
        }
        .into()
    }

    fn bind_parameters(
        &mut self,
        table: TableId,
        parameters: &[LocalId],
        values: &[Known],
        memory: &Memory,
    ) -> Flowing<Memory> {
        let bound = self.values.locals.len();
        let mut flow = None;
        for (position, (parameter, value)) in parameters.iter().zip(values).enumerate() {
            match self.binding_of(&self.survey.model[table].body, *parameter, value.clone()) {
                Binding::Known(known) => self.values.locals.push((*parameter, known)),
                drawn => {
                    let (parameters, values) = (&parameters[position + 1..], &values[position + 1..]);
                    let rest =
                        &mut |this: &mut Self, memory: &Memory| this.bind_parameters(table, parameters, values, memory);
                    flow = Some(self.bound(*parameter, drawn, memory, rest));
                    break;
                }
            }
        }
        let flow = flow.unwrap_or_else(|| self.table(table, memory));
        self.values.locals.truncate(bound);
        flow
    }

    /// Rolls a table whose arguments are the last locals.
    pub(super) fn table(&mut self, table: TableId, memory: &Memory) -> Flowing<Memory> {
        let (graph, callee) = (self.graph, &self.survey.model[table]);
        let locals = &self.values.locals;
        let arguments = locals[locals.len() - callee.parameters.len()..].iter().map(|(_, known)| known.clone());
        let key = (table, arguments.collect());
        let matters = self.survey.table_matters(table) || self.context.carrying_parts;
        if !matters && let Some(drops) = self.fixed_drops(&key)? {
            return Ok(certainly(memory.clone(), graph.repeat(Distribution::exactly(drops), graph.filler())));
        }
        let view = self.view(table);
        let (call, unseen) = self.split_call(key, &view, memory);
        // Whole routes differ from call to call.
        let reusable = !matters || self.survey.plan.focus.split.routes != Routes::Whole;
        let results = self.calls.results.borrow();
        let flow = if let Some(rolled) = results.get(&call).filter(|rolled| graph.budget.accepts(rolled.good_up_to)) {
            self.causes.extend(&rolled.causes);
            graph.copy(&rolled.flow)?
        } else {
            drop(results);
            let body = |this: &mut Self| this.apart(call.live.clone(), |this| this.block(&callee.body, &call.memory));
            let (flow, causes) = self.watching(body);
            let flow = flow?;
            self.causes.extend(&causes);
            if reusable {
                flow.iter().for_each(|branch| graph.share(branch.node));
                let key_bytes = size_of_val(&call.arguments[..]) + size_of_val(&*call.live) + call.memory.bytes();
                graph.budget.hold(2 * size_of::<(Call, Rolled)>() + key_bytes);
                let rolled = Rolled { flow: graph.kept(&flow), causes, good_up_to: graph.budget.good_up_to() };
                self.calls.results.borrow_mut().insert(call, rolled);
            }
            flow
        };
        if unseen == Memory::default() {
            return Ok(flow);
        }
        self.spend(flow.len() * unseen.bytes() / BYTES_PER_STEP)?;
        Ok(rename(flow, |exit| {
            let mut after = unseen.clone();
            exit.cells.into_iter().for_each(|(cell, known)| after.set(cell, known));
            exit.marked.entries().iter().for_each(|entry| after.marked.add(*entry));
            after
        }))
    }

    /// The call, and the part of the memory that the table cannot see.
    fn split_call(&self, (table, arguments): (TableId, Vec<Known>), view: &View, memory: &Memory) -> (Call, Memory) {
        let sees = |key: Key| view.keys.binary_search(&key).is_ok();
        let mut unseen = memory.clone();
        let cells = unseen.cells.extract_if(.., |(cell, _)| matches!(cell, Cell::Room(_)) || sees(Key::Cell(*cell)));
        let cells = cells.collect();
        let marked = unseen.marked.split_off(|kind: ItemId| sees(Key::Item(kind)));
        let memory = Memory { cells, marked, ..Memory::default() };
        let (model, case) = (self.survey.model, self.values.case);
        let from_case =
            |variable: &&Variable| !matches!(variable, Variable::State(id) if memory.get(Cell::State(*id)).is_some());
        let given = view.variables.iter().filter(from_case).map(|variable| case.ends(model, *variable)).collect();
        let sets = (!self.is_exact() && !model[table].reads.sets.is_empty()).then(|| case.only(&[]));
        let keys = if self.is_exact() { &view.keys[..] } else { &[] };
        self.graph.budget.charge(keys.len() / 8);
        let live = keys.iter().filter_map(|key| Some((*key, self.liveness(*key)?))).collect();
        let (precision, context) = (self.precision, self.context.clone());
        (Call { table, precision, arguments, given, sets, memory, context, live }, unseen)
    }

    fn view(&self, table: TableId) -> Rc<View> {
        let (survey, counting) = (self.survey, self.context.counting);
        let new = || {
            let mut view = View::default();
            if !self.slice.is_tied() || survey.is_plain(table) {
                view.variables.extend(&survey.model[table].reads.variables);
                return Rc::new(view);
            }
            let touches = &survey.touches_of_block(&survey.model[table].body, counting, false).all;
            for key in touches.reads.union(&touches.writes) {
                match key {
                    Key::Input(input) => view.variables.push(Variable::Input(*input)),
                    Key::Cell(Cell::State(state)) if touches.reads.contains(key) => {
                        view.variables.push(Variable::State(*state))
                    }
                    _ => {}
                }
                let kept = match key {
                    Key::Cell(cell) => !cell.is_of_drop() && survey.follows(*cell),
                    _ => matches!(key, Key::Item(_)),
                };
                view.keys.extend(kept.then_some(key));
            }
            Rc::new(view)
        };
        self.calls.views.borrow_mut().entry((table, counting)).or_insert_with(new).clone()
    }

    /// How many drops a table makes that only takes room, if no input or state changes that. Most
    /// of a large game is such tables, when the question is about one item.
    fn fixed_drops(&mut self, key: &(TableId, Vec<Known>)) -> Result<Option<u128>, OverBudget> {
        let (graph, callee) = (self.graph, &self.survey.model[key.0]);
        if self.slice.marks() || !callee.reads.sets.is_empty() || callee.reads.variables.is_empty() {
            return Ok(None);
        }
        if let Some(drops) = self.calls.drops.borrow().get(key) {
            return Ok(*drops);
        }
        let anything = Case::default();
        let mut rough =
            Unroller::new(Shared { survey: self.survey, graph, calls: self.calls }, &anything, Precision::Rough);
        rough.context.counting = true;
        rough.values.locals = callee.parameters.iter().copied().zip(key.1.iter().cloned()).collect();
        let (least, most) = graph.drops(graph.drops_of(&rough.block(&callee.body, &Memory::default())?));
        let drops = (least == most).then_some(least);
        if drops.is_none() {
            self.spend(0)?;
        }
        graph.budget.hold(BYTES_PER_STEP + size_of_val(&key.1[..]));
        self.calls.drops.borrow_mut().insert(key.clone(), drops);
        Ok(drops)
    }
}
