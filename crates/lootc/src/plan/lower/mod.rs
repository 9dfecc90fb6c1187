//! Lowers lines to register code, working out ahead all that can be.

mod cases;
mod chance;
mod condition;
mod drops;
mod entry;
mod expression;
mod int;
mod lines;
mod matching;
mod pick;
mod retry;
mod sample;
mod scope;
mod shape;
mod specialise;
mod subroutine;
mod tabulate;
mod value;
mod weigh;

pub(super) use entry::entry;
pub(super) use subroutine::Subroutine;

use self::drops::Decorating;
use self::scope::Bindings;
use super::code::{Cost, I, Label, Op, Register, Routine, RoutineId};
use super::notes::Note;
use super::refusal::{MOST_LENGTH, MOST_WORK, Reason, Refusal};
use super::{Planner, cleanup, registers};
use crate::model::{ItemId, Lines, Model};

type Lowered<T = ()> = Result<T, Refusal>;

/// One routine while it is being written.
struct Builder<'a, 'p> {
    model: &'a Model,
    planner: &'p mut Planner<'a>,
    ops: Vec<Op>,
    /// Of `ops`.
    cost: Cost,
    registers: u32,
    labels: u32,
    work: usize,
    /// Spent on listing outcomes. It counts against the limit on work, but adds no code.
    effort: usize,
    /// Of the line last lowered, the steps that it takes only if it passes.
    steps_if_passed: u64,
    bindings: Bindings<'a>,
    /// A register holds an item as its position here, which other tables' items do not move.
    items: Vec<ItemId>,
    /// The `with` blocks that each drop must go through, outermost first.
    withs: Vec<Lines>,
    /// The drop whose `with` blocks are being lowered.
    decorating: Option<Decorating>,
    /// How many loops are open.
    loops: u32,
}

/// Code that is written but not yet placed.
#[derive(Clone, Default)]
struct Fragment {
    ops: Vec<Op>,
    cost: Cost,
}

impl<'a, 'p> Builder<'a, 'p> {
    fn new(planner: &'p mut Planner<'a>) -> Self {
        let model = planner.model;
        Self {
            model,
            planner,
            ops: Vec::new(),
            cost: Cost::default(),
            registers: 0,
            labels: 0,
            work: 0,
            effort: 0,
            steps_if_passed: 0,
            bindings: Bindings::new(model),
            items: Vec::new(),
            withs: Vec::new(),
            decorating: None,
            loops: 0,
        }
    }

    fn push(&mut self, op: Op) {
        self.add_cost(Cost::steps(1));
        self.ops.push(op);
    }

    fn emit(&mut self, instruction: I) {
        self.push(Op::Do(instruction));
    }

    fn add_cost(&mut self, cost: Cost) {
        self.cost = self.cost.then(cost);
    }

    fn register(&mut self) -> Register {
        self.registers += 1;
        Register(self.registers - 1)
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    fn place(&mut self, label: Label) {
        self.ops.push(Op::Label(label));
    }

    fn with_notes(&self) -> bool {
        self.planner.story.is_some()
    }

    fn note(&mut self, note: impl FnOnce() -> Note) {
        if self.with_notes() {
            self.push(Op::Note(Box::new(note())));
        }
    }

    fn spend(&mut self, work: usize) -> Lowered {
        self.work += work;
        if self.work + self.effort > MOST_WORK { Err(Reason::Work.into()) } else { Ok(()) }
    }

    /// Lowers something aside. What it binds ends with it.
    fn fragment<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<(Fragment, T)> {
        let (ops, cost, bound) = (std::mem::take(&mut self.ops), std::mem::take(&mut self.cost), self.bindings.len());
        let result = lower(self);
        self.bindings.truncate(bound);
        let fragment =
            Fragment { ops: std::mem::replace(&mut self.ops, ops), cost: std::mem::replace(&mut self.cost, cost) };
        Ok((fragment, result?))
    }

    fn append(&mut self, mut fragment: Fragment) {
        self.ops.append(&mut fragment.ops);
        self.add_cost(fragment.cost);
    }

    /// Lowers something in place, or leaves no trace if it is refused.
    fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let (written, cost, bound) = (self.ops.len(), self.cost, self.bindings.len());
        let result = lower(self);
        self.bindings.truncate(bound);
        if result.is_err() {
            self.ops.truncate(written);
            self.cost = cost;
        }
        result
    }

    /// Places the arms of a choice, of which one roll runs one, and joins them after the last.
    fn arms(&mut self, arms: impl IntoIterator<Item = (Label, Fragment)>) {
        let (end, mut worst) = (self.label(), Cost::default());
        for (label, mut arm) in arms {
            self.place(label);
            self.ops.append(&mut arm.ops);
            self.ops.push(Op::Do(I::Jump { target: end }));
            worst = worst.or(arm.cost);
        }
        self.place(end);
        self.add_cost(worst.then(Cost::steps(1)));
    }

    /// Marks a path that the prover showed no roll takes.
    fn unreachable(&mut self) {
        self.emit(I::Fault {});
    }

    fn finish(mut self, last: Op) -> Lowered<RoutineId> {
        let is_called = matches!(last, Op::Return);
        self.push(last);
        let Self { planner, mut ops, cost, work, .. } = self;
        let (registers, labels) = (self.registers as usize, self.labels as usize);
        // Taken before the cleanup, which notes could sway.
        let called = || {
            ops.iter()
                .filter_map(|op| if let Op::Call(id) = op { Some(&planner.plan.routines[id.index()]) } else { None })
        };
        let link = called().map(|routine| routine.registers).max().unwrap_or(0);
        let depth = called().map(|routine| routine.depth + 1).max().unwrap_or(0);
        cleanup::clean(&mut ops, registers, labels);
        let (places, registers) =
            registers::allocate(&ops, registers, labels, link, is_called).ok_or(Reason::Registers)?;
        planner.length += ops.len();
        if planner.length > MOST_LENGTH {
            return Err(Reason::Length.into());
        }
        ops.shrink_to_fit();
        planner.plan.routines.push(Routine { ops, places, is_called, link: link as u8, registers, cost, work, depth });
        Ok(RoutineId(planner.plan.routines.len() as u32 - 1))
    }
}
