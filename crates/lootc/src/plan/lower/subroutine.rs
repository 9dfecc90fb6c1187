//! Code that many places share: rolled tables, and `with` blocks.
//!
//! A table with parameters is lowered for the widest kind of each argument, and not for the values
//! that its callers give, so that an edit to one caller changes no other's dice.

use std::sync::Arc;

use super::distinct::Sameness;
use super::int::Int;
use super::value::Value;
use super::{Builder, Lowered};
use crate::config::Optimise;
use crate::model::{Expr, ItemId, Table, TableId, Type, Variable};
use crate::number::Number;
use crate::plan::code::{ARGUMENTS, Op, Register, Routine};

/// A routine of at most this much work is copied to where it is used, when speed is the aim.
const SMALL: usize = 100;
/// Below this much work, a copy for each set of arguments is better than long fractions.
const WORTH_LONG_FRACTIONS: usize = 2_000;
/// Each level of calls takes a register, so deeper tables are copied instead.
const MOST_DEPTH: u32 = 100;
/// The ends of the kinds of whole number.
const WIDTHS: [i64; 3] = [i16::MAX as i64, i32::MAX as i64, i64::MAX];

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Subroutine {
    Table {
        id: TableId,
        parameters: Vec<Parameter>,
        /// The `distinct` blocks around it, and whether each has a `limit` inside it.
        memories: Vec<(Arc<Sameness>, Option<crate::model::SetId>, bool)>,
        widens: bool,
    },
    /// The addresses of `with` blocks, and all that they can tell of the item.
    With { blocks: Vec<usize>, of_part: bool, item: Option<ItemId>, declared: Vec<Option<i64>> },
}

/// What a routine knows of an argument.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Parameter {
    /// `factor * top / bottom`, with the ends of each. One that varies comes in a register.
    Number { factor: Number, top: [i64; 2], bottom: [i64; 2] },
    /// The id of one of these items, or of any.
    Item(Option<Arc<[ItemId]>>),
}

/// How a table is to be called.
#[derive(Default)]
struct Call {
    parameters: Vec<Parameter>,
    arguments: Vec<Int>,
}

impl Call {
    fn number(&mut self, factor: Number, parts: [Int; 2], [top, bottom]: [[i64; 2]; 2]) {
        let varying = parts.into_iter().zip([top, bottom]).filter(|(_, [least, most])| least < most);
        self.arguments.extend(varying.map(|(part, _)| part));
        self.parameters.push(Parameter::Number { factor, top, bottom });
    }
}

fn width(int: Int) -> i64 {
    WIDTHS.into_iter().find(|&width| -width <= int.least && int.most <= width).unwrap_or(i64::MAX)
}

impl Builder<'_, '_> {
    pub(super) fn subroutine(
        &mut self,
        key: Subroutine,
        lower: impl FnOnce(&mut Builder) -> Lowered,
    ) -> Lowered<Arc<Routine>> {
        self.planner.subroutines.get(key, || {
            let mut builder = Builder::new(self.planner, self.widens);
            lower(&mut builder).and_then(|()| builder.finish(Op::Return))
        })
    }

    /// A routine leaves its own arguments as it found them, so one that is passed on costs nothing.
    pub(super) fn call(&mut self, routine: Arc<Routine>, arguments: &[Int]) {
        let moved: Vec<(Register, Int)> =
            (0..).map(Register).zip(arguments.iter().copied()).filter(|&(to, int)| int.held() != Some(to)).collect();
        let changed = moved.iter().fold(routine.clobbers, |changed, (to, _)| changed | 1 << to.0);
        let own = (0..self.parameters).map(Register).filter(|own| changed >> own.0 & 1 == 1);
        let saved: Vec<_> = own.map(|own| (own, self.copy(Int::anything_in(own)))).collect();
        for (to, int) in moved {
            self.assign(to, saved.iter().fold(int, |int, &(own, copy)| int.moved(own, copy)));
        }
        self.clobbers |= changed >> self.parameters << self.parameters;
        self.is_loose |= routine.is_loose && !self.from_arguments.is_empty();
        self.add_cost(routine.cost);
        self.push(Op::Call(routine));
        saved.into_iter().for_each(|(own, copy)| self.assign(own, Int::anything_in(copy)));
    }

    pub(super) fn roll(&mut self, id: TableId, arguments: &[Expr]) -> Lowered {
        let table = &self.model[id];
        self.scoped(|this| {
            for (&parameter, argument) in table.parameters.iter().zip(arguments) {
                this.bind_local(parameter, argument, Self::operand)?;
            }
            let Some((routine, arguments)) = this.routine_for(id)? else { return this.block(&table.body) };
            this.call(routine, &arguments);
            if table.reads.changes_state() {
                this.bindings.forget_state();
            }
            Ok(())
        })
    }

    /// The routine to call with the parameters as they are bound, unless the lines are better copied.
    fn routine_for(&mut self, id: TableId) -> Lowered<Option<(Arc<Routine>, Vec<Int>)>> {
        let table = &self.model[id];
        let kinds: &[bool] = if self.widens && !table.parameters.is_empty() { &[true, false] } else { &[false] };
        for &wide in kinds {
            let Some(mut call) = self.signature(table, wide).filter(|_| self.withs.is_empty()) else { continue };
            call.arguments.extend(self.memories.iter().flat_map(|memory| memory.from.into_iter().chain(memory.until)));
            if call.arguments.len() > ARGUMENTS as usize {
                continue;
            }
            let routine = match self.lower_table(id, call.parameters) {
                Ok(routine) => routine,
                Err(refusal) if refusal.ends_the_plan() && !wide => return Err(refusal),
                // What is known here may bound what is too large on its own.
                Err(_) => continue,
            };
            if wide && (routine.is_loose || (routine.uses_long() && routine.work < WORTH_LONG_FRACTIONS)) {
                continue;
            }
            let is_small = routine.work <= SMALL && routine.depth == 0 && self.planner.aim == Optimise::Speed;
            return Ok((!is_small && routine.depth < MOST_DEPTH).then_some((routine, call.arguments)));
        }
        Ok(None)
    }

    /// `None` if an argument is too long for registers.
    fn signature(&mut self, table: &Table, wide: bool) -> Option<Call> {
        let mut call = Call::default();
        for &local in &table.parameters {
            let value = self.bindings.held(Variable::Local(local))?;
            let ty = self.model[local].ty;
            if ty == Type::Item && (wide || value.known().is_none()) {
                call.parameters.push(Parameter::Item(self.candidates(&value).filter(|_| !wide)));
                call.arguments.push(self.item_id(&value).ok()?);
            } else if let Some((top, bottom)) = value.pair().ok().filter(|_| wide) {
                let ends = match ty {
                    Type::Bool => [0, 1],
                    Type::Enum(id) => [0, self.model[id].variants.len() as i64 - 1],
                    _ => [if top.least < 0 { -width(top) } else { 0 }, width(top)],
                };
                call.number(
                    Number::ONE,
                    [top, bottom],
                    [ends, [1, if bottom == Int::ONE { 1 } else { width(bottom) }]],
                );
            } else {
                let parts = [value.top, value.bottom];
                call.number(value.factor, parts, parts.map(|part| [part.least, part.most]));
            }
        }
        Some(call)
    }

    fn lower_table(&mut self, id: TableId, parameters: Vec<Parameter>) -> Lowered<Arc<Routine>> {
        let (table, mut memories) = (&self.model[id], self.memories.clone());
        let key = Subroutine::Table {
            id,
            parameters: parameters.clone(),
            memories: memories.iter().map(|it| (it.sameness.clone(), it.set, it.until.is_some())).collect(),
            widens: self.widens,
        };
        self.subroutine(key, |callee| {
            for (&local, parameter) in table.parameters.iter().zip(parameters) {
                let value = match parameter {
                    Parameter::Number { factor, top, bottom } => {
                        Value::new(factor, callee.parameter(top), callee.parameter(bottom))
                    }
                    Parameter::Item(items) => {
                        let id = callee.parameter([0, u32::MAX.into()]);
                        callee.item_with_id(id, items, None)
                    }
                };
                callee.from_arguments.extend(value.known().is_none().then_some(Variable::Local(local)));
                callee.bindings.bind(Variable::Local(local), value);
            }
            for position in memories.iter_mut().flat_map(|memory| memory.from.iter_mut().chain(&mut memory.until)) {
                *position = callee.parameter([0, i64::MAX]);
            }
            callee.memories = memories;
            callee.block(&table.body)
        })
    }

    /// The next argument, unless it has only one value.
    fn parameter(&mut self, [least, most]: [i64; 2]) -> Int {
        if least == most {
            return Int::constant(least);
        }
        self.parameters += 1;
        Int::register(Register(self.parameters - 1), least, most)
    }
}
