//! Fits a routine's registers into the runtime's, by linear scan.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use lootrt::format::REGISTERS;

use super::code::{ARGUMENTS, Op, Use};

/// Where a routine keeps its link: above the registers of those that it calls. A call just before a
/// return becomes a tail call if the two can have one link.
pub(super) fn link(ops: &mut Vec<Op>) -> usize {
    let returns_next =
        |at: usize| matches!(ops[at + 1..].iter().find(|op| !matches!(op, Op::Label(_))), Some(Op::Return));
    let calls: Vec<_> =
        (0..ops.len()).filter_map(|at| Some((at, ops[at].callee()?.clone(), returns_next(at)))).collect();
    let mut link = 0;
    loop {
        let least = calls.iter().map(|(_, callee, is_last)| {
            if *is_last && usize::from(callee.link) >= link { callee.link.into() } else { callee.registers }
        });
        match least.max() {
            Some(least) if least > link => link = least,
            _ => break,
        }
    }
    for (at, callee, _) in calls.into_iter().filter(|(_, callee, is_last)| *is_last && usize::from(callee.link) == link)
    {
        ops[at] = Op::TailCall(callee);
    }
    ops.dedup_by(|next, op| matches!((op, next), (Op::TailCall(_), Op::Return)));
    link
}

/// For each register a place, and the number of places in use after that. The routines that are
/// called use the places below `link`, and the routine itself keeps `link` if it `is_called`.
pub(super) fn allocate(
    ops: &[Op],
    registers: usize,
    labels: usize,
    link: usize,
    is_called: bool,
) -> Option<(Vec<u8>, usize)> {
    let lives = lifetimes(ops, registers, labels).into_iter().enumerate();
    let mut lives: Vec<_> = lives.filter_map(|(register, life)| Some((life?, register))).collect();
    lives.retain(|&(_, register)| register >= ARGUMENTS as usize);
    lives.sort_unstable();
    let calls: Vec<usize> = (0..ops.len()).filter(|&position| matches!(ops[position], Op::Call(_))).collect();
    let mut places = vec![0; registers];
    places.iter_mut().zip((0..=u8::MAX).rev()).take(ARGUMENTS as usize).for_each(|(place, last)| *place = last);
    let mut in_use = BinaryHeap::<Reverse<(usize, usize)>>::new();
    let mut free: BTreeSet<usize> = (0..link).collect();
    let mut end = link + usize::from(is_called);
    for ((born, dies), register) in lives {
        // An instruction reads before it writes, so it may write where its last operand lay.
        while let Some(&Reverse((death, place))) = in_use.peek()
            && death <= born
        {
            in_use.pop();
            free.insert(place);
        }
        let outlives_a_call = calls.get(calls.partition_point(|&call| call < born)).is_some_and(|&call| call < dies);
        let place = free.range(if outlives_a_call { link } else { 0 }..).next().copied().unwrap_or(end);
        free.remove(&place);
        end = end.max(place + 1);
        places[register] = u8::try_from(place).ok()?;
        in_use.push(Reverse((dies, place)));
    }
    // A tail call puts the offset that it does not need just above the link.
    let end = ops
        .iter()
        .filter_map(Op::callee)
        .fold(end, |end, callee| end.max(callee.registers).max(usize::from(callee.link) + 2));
    (end <= REGISTERS).then_some((places, end))
}

/// From each register's first use to its last, or to the end of a loop that it was born outside.
fn lifetimes(ops: &[Op], registers: usize, labels: usize) -> Vec<Option<(usize, usize)>> {
    let mut last_jump = vec![0; labels];
    for (position, op) in ops.iter().enumerate() {
        op.each_use(|used| {
            if let Use::Label(label) = used {
                last_jump[label.index()] = position;
            }
        });
    }
    let mut lives = vec![None; registers];
    let mut loops: Vec<(usize, usize)> = Vec::new();
    for (position, op) in ops.iter().enumerate() {
        while loops.pop_if(|(_, end)| *end < position).is_some() {}
        if let Op::Label(label) = op
            && last_jump[label.index()] > position
        {
            loops.push((position, last_jump[label.index()]));
        }
        op.each_use(|used| {
            if let Use::Read(register) | Use::Write(register) = used {
                let (born, dies) = lives[register.index()].get_or_insert((position, position));
                let entered_since = loops.iter().rev().take_while(|(start, _)| start > born);
                *dies = entered_since.fold(position.max(*dies), |dies, (_, end)| dies.max(*end));
            }
        });
    }
    lives
}
