//! Code before it has a place in a file.

use std::sync::Arc;

use indexmap::IndexSet;
use lootrt::format::instruction::{Instruction, MapOperands, Operands};

pub(crate) use super::flat::Layout;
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
ids!(Register, Label, DataId);

/// A routine's first so many registers are for arguments, and have the same places in every routine.
pub(crate) const ARGUMENTS: u32 = 32;

/// Operands while there are as many registers as a routine likes.
pub(crate) struct Virtual;

impl Operands for Virtual {
    type In = Register;
    type Out = Register;
    type InOut = Register;
    type Label = Label;
    type Data = DataId;
    type Routine = ();
}

pub(crate) type I = Instruction<Virtual>;

#[derive(Clone)]
pub(crate) enum Op {
    Do(I),
    Label(Label),
    Switch {
        index: Register,
        labels: Vec<Label>,
    },
    Branch {
        alias: DataId,
        labels: Vec<Label>,
    },
    /// With the inputs that its map checks.
    PickBy {
        layout: Layout,
        map: DataId,
        items: Vec<u32>,
        inputs: Vec<u16>,
    },
    Call(Arc<Routine>),
    /// A call of a routine with the same link, which so returns for this one.
    TailCall(Arc<Routine>),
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

    fn routine(&mut self, (): ()) {}
}

impl Op {
    pub(crate) fn callee(&self) -> Option<&Arc<Routine>> {
        if let Self::Call(routine) | Self::TailCall(routine) = self { Some(routine) } else { None }
    }

    pub(crate) fn each_use(&self, mut visit: impl FnMut(Use)) {
        match self {
            Self::Do(instruction) => _ = instruction.map(&mut Visitor(visit)),
            Self::Switch { index, labels } => {
                visit(Use::Read(*index));
                labels.iter().copied().map(Use::Label).for_each(visit);
            }
            Self::PickBy { map, .. } => visit(Use::Data(*map)),
            Self::Branch { alias, labels } => {
                visit(Use::Data(*alias));
                labels.iter().copied().map(Use::Label).for_each(visit);
            }
            Self::Note(note) => note.registers().map(Use::Read).for_each(visit),
            Self::Label(_) | Self::Call(_) | Self::TailCall(_) | Self::Return => {}
        }
    }
}

/// The most that one run of some code can take.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Cost {
    pub drops: u64,
    /// With parts, and theirs.
    pub properties: u64,
    /// On any one drop.
    pub properties_each: u64,
    pub steps: u64,
    /// Further steps for each drop or entry that is looked back at, until it is known how many there are.
    pub looks: u64,
    /// It looks back at what it made, which must then all be stored.
    pub looks_back: bool,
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
            looks: combine(self.looks, other.looks),
            looks_back: self.looks_back || other.looks_back,
        }
    }

    pub(crate) fn then(self, next: Self) -> Self {
        self.combine(next, u64::saturating_add)
    }

    pub(crate) fn or(self, other: Self) -> Self {
        self.combine(other, u64::max)
    }

    pub(crate) fn times(self, times: u64) -> Self {
        let each = Self { drops: times, properties: times, steps: times, looks: times, ..Self::default() };
        self.combine(each, u64::saturating_mul)
    }

    pub(crate) fn looking_at(self, made: u64) -> Self {
        let steps = self.steps.saturating_add(self.looks.saturating_mul(made));
        Self { steps, looks_back: self.looks_back || self.looks > 0, ..self }
    }

    pub(crate) fn keeping(self, most: u64) -> Self {
        if self.looks_back {
            return self;
        }
        let drops = self.drops.min(most);
        Self { drops, properties: self.properties.min(drops.saturating_mul(self.properties_each)), ..self }
    }
}

pub(crate) struct Routine {
    pub ops: Vec<Op>,
    /// The runtime's register for each of the routine's own.
    pub places: Vec<u8>,
    pub data: DataPool,
    /// Holds where to return to. The routines that it calls use only registers below it.
    pub link: u8,
    /// How many of the runtime's registers it and those routines use.
    pub registers: usize,
    /// How many more they use for arguments, from the last register down.
    pub arguments: u32,
    /// A bit for each argument that it may leave changed.
    pub clobbers: u64,
    pub cost: Cost,
    /// Its cost rests on the ranges of its arguments.
    pub is_loose: bool,
    /// What lowering it took: a measure of its size that notes do not change.
    pub work: usize,
    /// The longest chain of calls from it.
    pub depth: u32,
}

impl Routine {
    pub(crate) fn uses_long(&self) -> bool {
        self.ops.iter().any(|op| matches!(op, Op::Do(I::Push { .. })))
    }
}

/// A routine's alias tables, lookups and the like. Equal ones are kept once.
#[derive(Default)]
pub(crate) struct DataPool(IndexSet<Box<[u8]>, rustc_hash::FxBuildHasher>);

impl DataPool {
    pub(crate) fn add(&mut self, bytes: &[u8]) -> DataId {
        DataId(self.0.get_index_of(bytes).unwrap_or_else(|| self.0.insert_full(bytes.into()).0) as u32)
    }

    pub(crate) fn get(&self, id: DataId) -> &[u8] {
        &self.0[id.index()]
    }
}
