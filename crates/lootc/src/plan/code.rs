//! Code before it has a place in a file.

use std::rc::Rc;

use lootrt::format::instruction::{Instruction, MapOperands, Operands};
use rustc_hash::FxHashMap;

use super::notes::Note;

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) struct $name(pub u32);

        impl $name {
            pub(crate) fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}
ids!(Register, Label, DataId, RoutineId);

/// Operands while there are as many registers as a routine likes.
pub(crate) struct Virtual;

impl Operands for Virtual {
    type In = Register;
    type Out = Register;
    type InOut = Register;
    type Label = Label;
    type Data = DataId;
    type Routine = RoutineId;
}

pub(crate) type I = Instruction<Virtual>;

#[derive(Clone)]
pub(crate) enum Op {
    Do(I),
    Label(Label),
    Switch { index: Register, labels: Vec<Label> },
    Cases { map: DataId, labels: Vec<Label> },
    Call(RoutineId),
    Return,
    Note(Box<Note>),
}

#[derive(Clone, Copy)]
pub(crate) enum Use {
    Read(Register),
    Write(Register),
    Label(Label),
    Data(DataId),
}

struct Visitor<F>(F);

impl<F: FnMut(Use)> MapOperands<Virtual, Virtual> for Visitor<F> {
    fn read(&mut self, register: Register) -> Register {
        self.0(Use::Read(register));
        register
    }

    fn write(&mut self, register: Register) -> Register {
        self.0(Use::Write(register));
        register
    }

    fn update(&mut self, register: Register) -> Register {
        self.read(register)
    }

    fn label(&mut self, label: Label) -> Label {
        self.0(Use::Label(label));
        label
    }

    fn data(&mut self, data: DataId) -> DataId {
        self.0(Use::Data(data));
        data
    }

    fn routine(&mut self, routine: RoutineId) -> RoutineId {
        routine
    }
}

impl Op {
    pub(crate) fn each_use(&self, mut visit: impl FnMut(Use)) {
        match self {
            Self::Do(instruction) => _ = instruction.map(&mut Visitor(visit)),
            Self::Switch { index, labels } => {
                visit(Use::Read(*index));
                labels.iter().copied().map(Use::Label).for_each(visit);
            }
            Self::Cases { map, labels } => {
                visit(Use::Data(*map));
                labels.iter().copied().map(Use::Label).for_each(visit);
            }
            Self::Note(note) => note.registers().map(Use::Read).for_each(visit),
            Self::Label(_) | Self::Call(_) | Self::Return => {}
        }
    }
}

/// The most that one run of some code can take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub drops: u64,
    pub properties: u64,
    /// On any one drop.
    pub properties_each: u64,
    pub steps: u64,
}

impl Cost {
    pub(crate) fn drops(drops: u64) -> Self {
        Self { drops, ..Self::default() }
    }

    pub(crate) fn steps(steps: u64) -> Self {
        Self { steps, ..Self::default() }
    }

    fn combine(self, other: Self, combine: fn(u64, u64) -> u64) -> Self {
        Self {
            drops: combine(self.drops, other.drops),
            properties: combine(self.properties, other.properties),
            properties_each: self.properties_each.max(other.properties_each),
            steps: combine(self.steps, other.steps),
        }
    }

    pub(crate) fn then(self, next: Self) -> Self {
        self.combine(next, u64::saturating_add)
    }

    pub(crate) fn or(self, other: Self) -> Self {
        self.combine(other, u64::max)
    }

    pub(crate) fn times(self, times: u64) -> Self {
        self.combine(Self { drops: times, properties: times, properties_each: 0, steps: times }, u64::saturating_mul)
    }

    pub(crate) fn keeping(self, most: u64) -> Self {
        let drops = self.drops.min(most);
        Self { drops, properties: self.properties.min(drops.saturating_mul(self.properties_each)), ..self }
    }
}

pub(crate) struct Routine {
    pub ops: Vec<Op>,
    /// The runtime's register for each of the routine's own.
    pub places: Vec<u8>,
    /// Otherwise it is a public table's entry.
    pub is_called: bool,
    /// Holds where to return to. The routines that it calls use only registers below it.
    pub link: u8,
    /// How many of the runtime's registers it and those routines use.
    pub registers: usize,
    pub cost: Cost,
    /// What lowering it took: a measure of its size that notes do not change.
    pub work: usize,
    /// The longest chain of calls from it.
    pub depth: u32,
}

/// Alias tables, lookups and long chances. Equal ones are kept once.
#[derive(Default)]
pub(crate) struct DataPool {
    blocks: Vec<Rc<[u8]>>,
    ids: FxHashMap<Rc<[u8]>, DataId>,
}

impl DataPool {
    pub(crate) fn add(&mut self, bytes: &[u8]) -> DataId {
        if let Some(&id) = self.ids.get(bytes) {
            return id;
        }
        let (id, block) = (DataId(self.blocks.len() as u32), Rc::<[u8]>::from(bytes));
        self.blocks.push(block.clone());
        self.ids.insert(block, id);
        id
    }

    pub(crate) fn get(&self, id: DataId) -> &[u8] {
        &self.blocks[id.index()]
    }
}
