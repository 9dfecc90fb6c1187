//! Lays out the data and the code. Routines that come out the same are written once, and so are
//! tables that differ only in their items.

use lootrt::format::instruction::Instruction;
use lootrt::format::layout::HEADER_BYTES;
use rustc_hash::FxHashMap;

use super::placer::{Offsets, Placed, place};
use crate::plan::Plan;
use crate::plan::code::{Op, Routine, RoutineId, Use};

/// An instruction that does nothing, and stands for a note.
pub(crate) struct Anchor {
    pub offset: usize,
    pub routine: RoutineId,
    /// The note's position in the routine's ops.
    pub op: usize,
}

#[derive(Default)]
pub(super) struct Assembled {
    pub data: Vec<u8>,
    pub code: Vec<u8>,
    /// The file offset of each of the plan's entries.
    pub entries: Vec<u32>,
    pub anchors: Vec<Anchor>,
    written: FxHashMap<Vec<u8>, usize>,
}

pub(super) fn assemble(plan: &Plan) -> Assembled {
    let used = used_routines(plan);
    let routines = || (0..).map(RoutineId).zip(&plan.routines).filter(|(id, _)| used[id.index()]);
    let mut offsets = Offsets { routines: vec![0; used.len()], ..Offsets::default() };
    let mut file = Assembled::default();
    for op in routines().flat_map(|(_, routine)| &routine.ops) {
        op.each_use(|used| {
            if let Use::Data(id) = used {
                offsets.data.entry(id).or_insert_with(|| {
                    file.data.extend(plan.data.get(id));
                    (HEADER_BYTES + file.data.len() - plan.data.get(id).len()) as u32
                });
            }
        });
    }
    for (id, routine) in routines().filter(|(_, routine)| routine.is_called) {
        offsets.routines[id.index()] = file.add(id, place(plan, routine, &offsets, false));
    }

    let entries = || plan.entries.iter().map(|&(_, id)| (id, &plan.routines[id.index()]));
    let shapes: Vec<Placed> = entries().map(|(_, routine)| place(plan, routine, &offsets, true)).collect();
    let mut alike = FxHashMap::<&[u8], usize>::default();
    shapes.iter().for_each(|shape| *alike.entry(&shape.bytes).or_default() += 1);
    for ((id, routine), shape) in entries().zip(&shapes) {
        let plain = place(plan, routine, &offsets, false);
        let (tables, stub) = (alike[&shape.bytes[..]], stub(routine, shape, 0).len());
        let is_smaller =
            tables > 1 && !shape.held.is_empty() && shape.bytes.len() + tables * stub < tables * plain.bytes.len();
        let entry = if is_smaller { file.add_shared(routine, shape) } else { file.add(id, plain) };
        file.entries.push(entry);
    }
    file
}

/// Loads a table's items, then jumps to the shared code `distance` bytes before the stub.
fn stub(routine: &Routine, shape: &Placed, distance: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (to, &item) in (routine.registers..).zip(&shape.held) {
        Instruction::Constant { to: to as u8, value: item as i32 }.write(&mut bytes);
    }
    Instruction::Jump { target: -((distance + bytes.len()) as i32) }.write(&mut bytes);
    bytes
}

impl Assembled {
    fn next_offset(&self) -> usize {
        HEADER_BYTES + self.data.len() + self.code.len()
    }

    fn write_once(&mut self, bytes: &[u8]) -> usize {
        let next = self.next_offset();
        *self.written.entry(bytes.to_vec()).or_insert_with(|| {
            self.code.extend(bytes);
            next
        })
    }

    fn add(&mut self, routine: RoutineId, placed: Placed) -> u32 {
        // Equal bytes may stand for different notes.
        if !placed.notes.is_empty() {
            self.written.clear();
        }
        let offset = self.write_once(&placed.bytes);
        self.anchors.extend(placed.notes.into_iter().map(|(op, at)| Anchor { offset: offset + at, routine, op }));
        offset as u32
    }

    fn add_shared(&mut self, routine: &Routine, shape: &Placed) -> u32 {
        let shared = self.write_once(&shape.bytes);
        let entry = self.next_offset();
        self.code.extend(stub(routine, shape, entry - shared));
        entry as u32
    }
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
