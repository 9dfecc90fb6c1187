//! One routine as bytes.

use lootrt::format::FEW_REGISTERS;
use lootrt::format::instruction::{Encoded, Instruction, MapOperands};
use lootrt::format::wire::Field;
use rustc_hash::FxHashMap;

use crate::plan::code::{DataId, I, Label, Layout, Op, Register, Routine, Virtual};

/// File offsets.
#[derive(Default)]
pub(super) struct Offsets<'a> {
    pub data: FxHashMap<&'a [u8], u32>,
    pub routines: FxHashMap<*const Routine, u32>,
}

#[derive(Default)]
pub(super) struct Placed {
    pub bytes: Vec<u8>,
    /// Each note's position in the routine's ops, and its offset in `bytes`.
    pub notes: Vec<(usize, usize)>,
    /// The items that the code expects in the registers after its own.
    pub held: Vec<u32>,
}

/// With `hold_items`, plain drops take their items from registers, while spare ones last.
pub(super) fn place(routine: &Routine, offsets: &Offsets, hold_items: bool) -> Placed {
    let room = if hold_items { FEW_REGISTERS.saturating_sub(routine.registers) } else { 0 };
    let mut placer = Placer { routine, offsets, labels: FxHashMap::default(), at: 0, held: Vec::new(), room };
    let mut placed = Placed::default();
    // The first pass finds the labels, whose distances take the same room whatever they are.
    for _ in 0..2 {
        placed.bytes.clear();
        placed.notes.clear();
        for (position, op) in routine.ops.iter().enumerate() {
            placer.at = placed.bytes.len();
            placed.notes.extend(matches!(op, Op::Note(_)).then_some((position, placer.at)));
            placer.write(op, &mut placed.bytes);
        }
    }
    Placed { held: placer.held, ..placed }
}

struct Placer<'a> {
    routine: &'a Routine,
    offsets: &'a Offsets<'a>,
    labels: FxHashMap<Label, usize>,
    /// Where the instruction starts in the routine.
    at: usize,
    held: Vec<u32>,
    /// How many items may be held.
    room: usize,
}

impl Placer<'_> {
    fn hold(&mut self, item: u32) -> Option<u8> {
        if !self.held.contains(&item) && self.held.len() < self.room {
            self.held.push(item);
        }
        self.held.iter().position(|&held| held == item).map(|position| (self.routine.registers + position) as u8)
    }

    fn write(&mut self, op: &Op, out: &mut Vec<u8>) {
        match op {
            Op::Do(I::DropOne { item }) if let Some(item) = self.hold(*item) => {
                Instruction::DropOneHeld { item }.write(out)
            }
            Op::Do(I::DropCount { item, count }) if let Some(item) = self.hold(*item) => {
                Instruction::DropCountHeld { item, count: self.read(*count) }.write(out);
            }
            // The shortest way to copy a register.
            &Op::Do(I::Scale { to, a, scale: 1, offset: 0 }) => I::Max { to, a, b: a }.map(self).write(out),
            Op::Do(instruction) => instruction.map(self).write(out),
            Op::Label(label) => _ = self.labels.insert(*label, self.at),
            Op::Switch { index, labels } => {
                I::Switch { index: *index, cases: labels.len() as u32 }.map(self).write(out);
                labels.iter().for_each(|&label| self.label(label).write(out));
            }
            Op::Branch { alias, labels } => {
                I::Branch { alias: *alias, cases: labels.len() as u32 }.map(self).write(out);
                labels.iter().for_each(|&label| self.label(label).write(out));
            }
            Op::PickBy { layout, map, items: listed, .. } => {
                let (map, items) = (self.data(*map), listed.len() as u8);
                match layout {
                    Layout::Slots => Instruction::PickBy { map, items }.write(out),
                    Layout::Bundles => Instruction::PickWideBy { map, items }.write(out),
                    &Layout::Settings([first, second]) => {
                        Instruction::PickSettingBy { map, first, second, items }.write(out)
                    }
                }
                listed.iter().for_each(|item| item.write(out));
            }
            Op::Call(callee) | Op::TailCall(callee) => {
                let link = callee.link + u8::from(matches!(op, Op::TailCall(_)));
                Instruction::Call { link, routine: self.offsets.routines[&std::sync::Arc::as_ptr(callee)] }.write(out);
            }
            Op::Return => Instruction::Return { link: self.routine.link }.write(out),
            Op::Note(_) => Instruction::Jump { target: 1 + i32::SIZE as i32 }.write(out),
        }
    }
}

impl MapOperands<Virtual, Encoded> for Placer<'_> {
    fn read(&mut self, register: Register) -> u8 {
        self.routine.places[register.index()]
    }

    fn write(&mut self, register: Register) -> u8 {
        self.read(register)
    }

    fn update(&mut self, register: Register) -> u8 {
        self.read(register)
    }

    fn label(&mut self, label: Label) -> i32 {
        self.labels.get(&label).map_or(0, |&target| target as i32 - self.at as i32)
    }

    fn data(&mut self, data: DataId) -> u32 {
        self.offsets.data[self.routine.data.get(data)]
    }

    /// Calls are ops of their own.
    fn routine(&mut self, (): ()) -> u32 {
        0
    }
}
