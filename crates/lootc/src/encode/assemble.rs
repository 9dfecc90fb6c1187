//! Lays out the data and the code. Routines that come out the same are written once.

use lootrt::format::instruction::{Encoded, Instruction, MapOperands};
use lootrt::format::layout::HEADER_BYTES;
use lootrt::format::wire::Field;
use rustc_hash::FxHashMap;

use crate::plan::Plan;
use crate::plan::code::{DataId, I, Label, Op, Register, Routine, RoutineId, Use, Virtual};

/// An instruction that does nothing, and stands for a note.
pub struct Anchor {
    pub offset: usize,
    pub routine: RoutineId,
    /// The note's position in the routine's ops.
    pub op: usize,
}

pub struct Assembled {
    pub data: Vec<u8>,
    pub code: Vec<u8>,
    /// The file offset of each of the plan's entries.
    pub entries: Vec<u32>,
    pub anchors: Vec<Anchor>,
}

/// File offsets, by id.
#[derive(Default)]
struct Offsets {
    data: FxHashMap<DataId, u32>,
    routines: Vec<u32>,
}

pub fn assemble(plan: &Plan) -> Assembled {
    let used = used_routines(plan);
    let routines = || (0..).map(RoutineId).zip(&plan.routines).filter(|(id, _)| used[id.index()]);
    let mut offsets = Offsets { routines: vec![0; used.len()], ..Offsets::default() };
    let mut data = Vec::new();
    for op in routines().flat_map(|(_, routine)| &routine.ops) {
        op.each_use(|used| {
            if let Use::Data(id) = used {
                offsets.data.entry(id).or_insert_with(|| {
                    data.extend(plan.data.get(id));
                    (HEADER_BYTES + data.len() - plan.data.get(id).len()) as u32
                });
            }
        });
    }
    let (mut code, mut anchors) = (Vec::new(), Vec::new());
    let mut written = FxHashMap::default();
    for (id, routine) in routines() {
        let (bytes, notes) = write_routine(plan, routine, &offsets);
        let next = HEADER_BYTES + data.len() + code.len();
        let offset = if notes.is_empty() { *written.entry(bytes.clone()).or_insert(next) } else { next };
        if offset == next {
            code.extend(bytes);
        }
        anchors.extend(notes.into_iter().map(|(op, at)| Anchor { offset: offset + at, routine: id, op }));
        offsets.routines[id.index()] = offset as u32;
    }
    let entries = plan.entries.iter().map(|(_, routine)| offsets.routines[routine.index()]).collect();
    Assembled { data, code, entries, anchors }
}

/// A routine that was copied to every place that uses it is left out.
fn used_routines(plan: &Plan) -> Vec<bool> {
    let mut used = vec![false; plan.routines.len()];
    plan.entries.iter().for_each(|(_, routine)| used[routine.index()] = true);
    for (position, routine) in plan.routines.iter().enumerate().rev() {
        for op in &routine.ops {
            if let (Op::Call(called), true) = (op, used[position]) {
                used[called.index()] = true;
            }
        }
    }
    used
}

/// The routine's bytes, and the position and offset of each of its notes.
fn write_routine(plan: &Plan, routine: &Routine, offsets: &Offsets) -> (Vec<u8>, Vec<(usize, usize)>) {
    let mut placer = Placer { routine, offsets, labels: FxHashMap::default(), at: 0 };
    let (mut bytes, mut notes) = (Vec::new(), Vec::new());
    // The first pass finds the labels, whose distances take the same room whatever they are.
    for _ in 0..2 {
        bytes.clear();
        notes.clear();
        for (position, op) in routine.ops.iter().enumerate() {
            placer.at = bytes.len();
            notes.extend(matches!(op, Op::Note(_)).then_some((position, placer.at)));
            placer.write(plan, op, &mut bytes);
        }
    }
    (bytes, notes)
}

struct Placer<'a> {
    routine: &'a Routine,
    offsets: &'a Offsets,
    labels: FxHashMap<Label, usize>,
    /// Where the instruction starts in the routine.
    at: usize,
}

impl Placer<'_> {
    fn write(&mut self, plan: &Plan, op: &Op, out: &mut Vec<u8>) {
        match op {
            Op::Do(instruction) => instruction.map(self).write(out),
            Op::Label(label) => _ = self.labels.insert(*label, self.at),
            Op::Switch { index, labels } => {
                I::Switch { index: *index, cases: labels.len() as u32 }.map(self).write(out);
                labels.iter().for_each(|&label| self.label(label).write(out));
            }
            Op::Shortcut { by: [first, second], wide, cases } => {
                Instruction::Shortcut { first: *first, second: *second, wide: (*wide).into() }.write(out);
                cases.iter().for_each(|case| case.map_or(0, |alias| self.data(alias)).write(out));
            }
            Op::Call(id) => {
                Instruction::Call { link: plan.routines[id.index()].link, routine: self.routine(*id) }.write(out)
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
        self.offsets.data[&data]
    }

    fn routine(&mut self, routine: RoutineId) -> u32 {
        self.offsets.routines[routine.index()]
    }
}
