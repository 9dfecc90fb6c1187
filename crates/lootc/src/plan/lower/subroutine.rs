//! Code that many places share: rolled tables, and `with` blocks.

use std::sync::Arc;

use super::{Builder, Lowered};
use crate::config::Optimise;
use crate::model::{ItemId, Lines, Reads, TableId, Variable};
use crate::plan::code::{Op, RoutineId};

/// A routine of at most this much work is copied to where it is used, when speed is the aim.
const SMALL: usize = 100;
/// Each level of calls takes a register, so deeper tables are copied instead.
const MOST_DEPTH: u32 = 100;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Subroutine {
    Table(TableId),
    /// The addresses of `with` blocks, and all that they can tell of the item.
    With {
        blocks: Vec<usize>,
        item: Option<ItemId>,
        declared: Vec<Option<i64>>,
    },
}

impl Builder<'_, '_> {
    fn subroutine(&mut self, key: Subroutine, lower: impl FnOnce(&mut Builder) -> Lowered) -> Lowered<RoutineId> {
        if let Some(known) = self.planner.subroutines.get(&key) {
            return *known;
        }
        let mut builder = Builder::new(self.planner);
        let routine = lower(&mut builder).and_then(|()| builder.finish(Op::Return));
        self.planner.subroutines.insert(key, routine);
        routine
    }

    fn call(&mut self, routine: RoutineId) {
        self.push(Op::Call(routine));
        self.add_cost(self.planner.plan.routines[routine.index()].cost);
    }

    pub(super) fn roll(&mut self, id: TableId) -> Lowered {
        let table = &self.model[id];
        if !self.withs.is_empty() {
            return self.block(&table.body);
        }
        let routine = match self.subroutine(Subroutine::Table(id), |builder| builder.table_body(table)) {
            // What is known here may bound what is too large on its own.
            Err(refusal) if !refusal.ends_the_plan() => return self.block(&table.body),
            routine => routine?,
        };
        let called = &self.planner.plan.routines[routine.index()];
        let is_small = called.work <= SMALL && called.depth == 0 && self.planner.aim == Optimise::Speed;
        if is_small || called.depth >= MOST_DEPTH {
            return self.table_body(table);
        }
        self.call(routine);
        if !table.reads.sets_state.is_empty() {
            self.bindings.forget_state();
        }
        Ok(())
    }

    /// Gives the last drop its properties.
    pub(super) fn decorate(&mut self, item: ItemId, withs: &[Lines]) -> Lowered {
        let model = self.model;
        let all: Vec<_> = withs.iter().flat_map(|lines| lines.iter().cloned()).collect();
        let (reads, size) = (Reads::of_lines(model, &all), size_and_item(&all));
        self.spend(size.0 / 16)?;
        if reads.variables.iter().any(|variable| matches!(variable, Variable::Local(_))) {
            return self.decorate_in_place(item, withs, &reads);
        }
        let key = Subroutine::With {
            blocks: withs.iter().map(|lines| Arc::as_ptr(lines).addr()).collect(),
            item: size.1.then_some(item),
            declared: reads.properties.iter().map(|&property| model.declared(item, property)).collect(),
        };
        let routine = self.subroutine(key, |builder| builder.decorate_in_place(item, withs, &reads))?;
        self.call(routine);
        Ok(())
    }
}

/// How many nodes some lines have, and whether any of them is the drop's item itself.
fn size_and_item(lines: &[crate::model::Line]) -> (usize, bool) {
    use crate::model::{ExprKind, Part};
    fn visit(part: Part, found: &mut (usize, bool)) {
        found.0 += 1;
        match part {
            Part::Action(action) => action.each_part(&mut |part| visit(part, found)),
            Part::Expr(expr) => {
                found.1 |= matches!(expr.kind(), ExprKind::DropItem);
                expr.kind().each_child(|child| visit(Part::Expr(child), found));
            }
        }
    }
    let mut found = (0, false);
    lines.iter().for_each(|line| line.each_part(&mut |part| visit(part, &mut found)));
    found
}
