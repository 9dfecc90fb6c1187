//! Lowers lines to register code, working out ahead all that can be.

mod catalogue;
mod chance;
mod classes;
mod condition;
mod distinct;
mod drops;
mod entry;
mod expression;
mod gate;
mod int;
mod items;
mod lines;
mod long;
mod matching;
mod pick;
mod pool;
mod retry;
mod sample;
mod scope;
mod shape;
mod subroutine;
mod tabulate;
mod value;
mod weigh;
mod whole;
mod with;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub(super) use distinct::Sameness;
pub(super) use entry::entry;
use lootrt::format::REGISTERS;
use rustc_hash::FxHashMap;
pub(super) use subroutine::Subroutine;

use self::distinct::Memory;
use self::items::Candidates;
use self::scope::Bindings;
use self::with::Decorating;
use super::code::{ARGUMENTS, Cost, DataPool, I, Label, Op, Register, Routine, Use};
use super::notes::Note;
use super::refusal::{MOST_LENGTH, MOST_WORK, Reason, Refusal};
use super::{Planner, cleanup, registers};
use crate::model::{ItemId, Lines, Model, Variable};

type Lowered<T = ()> = Result<T, Refusal>;

/// One routine while it is being written.
struct Builder<'a, 'p> {
    model: &'a Model,
    planner: &'p Planner<'a>,
    /// Whether a table with parameters may be lowered for more arguments than it is given.
    widens: bool,
    data: DataPool,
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
    /// How many arguments it has, and a bit for each register past those that it passes one in.
    parameters: u32,
    clobbers: u64,
    /// The locals whose ranges follow from those of the arguments, and whether the cost does.
    from_arguments: BTreeSet<Variable>,
    is_loose: bool,
    candidates: FxHashMap<Register, Candidates>,
    /// What the items that were last turned into ids may be. `None` is any.
    stored: Vec<Option<Arc<[ItemId]>>>,
    /// The open `distinct` blocks, outermost first.
    memories: Vec<Memory>,
    may_be_long: bool,
    /// The words of each long fraction that waits on the stack.
    waiting: Vec<u64>,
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

impl Fragment {
    fn jumps_to(&self, label: Label) -> bool {
        let mut found = false;
        self.ops.iter().for_each(|op| op.each_use(|used| found |= matches!(used, Use::Label(it) if it == label)));
        found
    }
}

impl<'a, 'p> Builder<'a, 'p> {
    fn new(planner: &'p Planner<'a>, widens: bool) -> Self {
        let model = planner.model;
        Self {
            model,
            planner,
            widens,
            data: DataPool::default(),
            ops: Vec::new(),
            cost: Cost::default(),
            registers: ARGUMENTS,
            labels: 0,
            work: 0,
            effort: 0,
            steps_if_passed: 0,
            bindings: Bindings::new(model),
            parameters: 0,
            clobbers: 0,
            from_arguments: BTreeSet::new(),
            is_loose: false,
            candidates: FxHashMap::default(),
            stored: Vec::new(),
            memories: Vec::new(),
            may_be_long: false,
            waiting: Vec::new(),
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

    fn finish(mut self, last: Op) -> Lowered<Arc<Routine>> {
        let is_called = matches!(last, Op::Return);
        self.push(last);
        let (registers, labels) = (self.registers as usize, self.labels as usize);
        // Taken before the cleanup, which notes could sway.
        let called = || self.ops.iter().filter_map(Op::callee);
        let depth = called().map(|routine| routine.depth + 1).max().unwrap_or(0);
        let arguments = called().map(|routine| routine.arguments).fold(self.parameters, u32::max);
        cleanup::clean(&mut self.ops, registers, labels);
        self.hash_variants();
        let Self { planner, mut ops, data, clobbers, cost, is_loose, work, .. } = self;
        let link = registers::link(&mut ops);
        let allocated = registers::allocate(&ops, registers, labels, link, is_called);
        let (places, registers) =
            allocated.filter(|(_, used)| used + arguments as usize <= REGISTERS).ok_or(Reason::Registers)?;
        if planner.length.fetch_add(ops.len(), Relaxed) + ops.len() > MOST_LENGTH {
            return Err(Reason::Length.into());
        }
        ops.shrink_to_fit();
        let link = link as u8;
        Ok(Arc::new(Routine { ops, places, data, link, registers, arguments, clobbers, cost, is_loose, work, depth }))
    }
}
