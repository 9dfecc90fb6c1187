//! Lays out the data and the code. Routines that come out the same are written once, and so are
//! tables that differ only in their items.

use std::sync::Arc;

use lootrt::format::instruction::Instruction;
use lootrt::format::layout::HEADER_BYTES;
use rustc_hash::{FxHashMap, FxHashSet};

use super::placer::{Offsets, Placed, place};
use crate::plan::Plan;
use crate::plan::code::{Op, Routine, Use};

/// An instruction that does nothing, and stands for a note.
pub(crate) struct Anchor {
    pub offset: usize,
    pub routine: Arc<Routine>,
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
    let (entries, mut called) = (|| plan.entries.iter().map(|(_, routine)| routine), Vec::new());
    let mut seen = FxHashSet::default();
    entries().for_each(|routine| add_callees(routine, &mut seen, &mut called));
    let (mut offsets, mut file) = (Offsets::default(), Assembled::default());
    for routine in called.iter().copied().chain(entries()) {
        for op in &routine.ops {
            op.each_use(|used| {
                if let Use::Data(id) = used {
                    offsets.data.entry(routine.data.get(id)).or_insert_with_key(|bytes| {
                        file.data.extend(*bytes);
                        (HEADER_BYTES + file.data.len() - bytes.len()) as u32
                    });
                }
            });
        }
    }
    for routine in called {
        let offset = file.add(routine, place(routine, &offsets, false));
        offsets.routines.insert(Arc::as_ptr(routine), offset);
    }

    let shapes: Vec<Placed> = entries().map(|routine| place(routine, &offsets, true)).collect();
    let mut alike = FxHashMap::<&[u8], usize>::default();
    shapes.iter().for_each(|shape| *alike.entry(&shape.bytes).or_default() += 1);
    for (routine, shape) in entries().zip(&shapes) {
        let plain = place(routine, &offsets, false);
        let (tables, stub) = (alike[&shape.bytes[..]], stub(routine, shape, 0).len());
        let is_smaller =
            tables > 1 && !shape.held.is_empty() && shape.bytes.len() + tables * stub < tables * plain.bytes.len();
        let entry = if is_smaller { file.add_shared(routine, shape) } else { file.add(routine, plain) };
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

    fn add(&mut self, routine: &Arc<Routine>, placed: Placed) -> u32 {
        // Equal bytes may stand for different notes.
        if !placed.notes.is_empty() {
            self.written.clear();
        }
        let offset = self.write_once(&placed.bytes);
        self.anchors.extend(placed.notes.into_iter().map(|(op, at)| Anchor {
            offset: offset + at,
            routine: routine.clone(),
            op,
        }));
        offset as u32
    }

    fn add_shared(&mut self, routine: &Routine, shape: &Placed) -> u32 {
        let shared = self.write_once(&shape.bytes);
        let entry = self.next_offset();
        self.code.extend(stub(routine, shape, entry - shared));
        entry as u32
    }
}

/// Lists the routines that one calls, each after those that it calls in turn.
fn add_callees<'a>(routine: &'a Routine, seen: &mut FxHashSet<*const Routine>, all: &mut Vec<&'a Arc<Routine>>) {
    for callee in routine.ops.iter().filter_map(Op::callee) {
        if seen.insert(Arc::as_ptr(callee)) {
            add_callees(callee, seen, all);
            all.push(callee);
        }
    }
}
