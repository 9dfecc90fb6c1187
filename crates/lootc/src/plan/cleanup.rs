//! Removes instructions that change nothing. It never touches one that draws.

use lootrt::format::data::{Linear, Slot};

use super::code::{ARGUMENTS, I, Label, Op, Register, Use};

pub(super) fn clean(ops: &mut Vec<Op>, registers: usize, labels: usize) {
    shorten_jumps(ops, labels);
    remove_unreachable(ops, labels);
    fuse_input_chances(ops, registers);
    remove_unread(ops, registers);
    shorten_jumps(ops, labels);
    remove_repeated_checks(ops, registers);
}

/// A jump to the next instruction goes, and a jump to the end becomes the end.
fn shorten_jumps(ops: &mut Vec<Op>, labels: usize) {
    // Walking backwards: for each label, how many instructions follow it, and the first of them if it ends the routine.
    let mut after: Vec<Option<(usize, Option<Op>)>> = vec![None; labels];
    let (mut following, mut ending) = (0, None);
    let mut kept = Vec::with_capacity(ops.len());
    for mut op in ops.drain(..).rev() {
        if let Op::Do(I::Jump { target }) = op
            && let Some((count, end)) = &after[target.index()]
        {
            if *count == following {
                continue;
            }
            op = end.clone().unwrap_or(op);
        }
        if let Op::Label(label) = op {
            after[label.index()] = Some((following, ending.clone()));
        } else {
            following += 1;
            ending = matches!(op, Op::Return | Op::Do(I::End {})).then(|| op.clone());
        }
        kept.push(op);
    }
    kept.reverse();
    *ops = kept;
}

/// A loop is entered from above, so one pass from the top finds all that can be reached.
fn remove_unreachable(ops: &mut Vec<Op>, labels: usize) {
    let mut wanted = vec![false; labels];
    let mut reachable = true;
    ops.retain(|op| {
        if let Op::Label(Label(label)) = op {
            reachable |= wanted[*label as usize];
        }
        let keep = reachable;
        if keep {
            op.each_use(|used| {
                if let Use::Label(label) = used {
                    wanted[label.index()] = true;
                }
            });
            reachable = !matches!(
                op,
                Op::Switch { .. }
                    | Op::Branch { .. }
                    | Op::Return
                    | Op::Do(I::Jump { .. } | I::End {} | I::Fault {} | I::Refuse { .. })
            );
        }
        keep
    });
}

/// Makes one instruction of a drop whose chance is a product of two inputs, each scaled and shifted.
fn fuse_input_chances(ops: &mut [Op], registers: usize) {
    let mut writers: Vec<(u32, Option<I>)> = vec![(0, None); registers];
    writers[..ARGUMENTS as usize].fill((2, None));
    for op in ops.iter() {
        op.each_use(|used| {
            if let (Use::Write(register), Op::Do(instruction)) = (used, op) {
                writers[register.index()] = (writers[register.index()].0 + 1, Some(*instruction));
            }
        });
    }
    let writer = |register: Register| Some(writers[register.index()]).filter(|(count, _)| *count == 1)?.1;
    let linear = |register| match writer(register)? {
        I::Input { input, .. } => Some(Linear { input, scale: 1, offset: 0 }),
        I::ScaledInput { input, scale, offset, .. } => Some(Linear { input, scale, offset }),
        _ => None,
    };
    let product = |register| match writer(register)? {
        I::Multiply { a, b, .. } => Some((linear(a)?, linear(b)?)),
        _ => linear(register).map(|only| (only, Linear { scale: 0, offset: 1, ..only })),
    };
    let scaled_product = |register| match writer(register)? {
        I::Scale { a, scale, offset: 0, .. } => {
            let (first, second) = product(a)?;
            Some((
                Linear { scale: first.scale.checked_mul(scale)?, offset: first.offset.checked_mul(scale)?, ..first },
                second,
            ))
        }
        _ => product(register),
    };
    for op in ops {
        if let Op::Do(I::DropIf { item, least, span, wins, sides }) = *op
            && let Some((first, second)) = scaled_product(wins)
        {
            *op = Op::Do(I::DropByInputs { slot: Slot { item, least, span }, first, second, sides });
        }
    }
}

/// Whether all it does is to write a register. An enum input's id is checked as it is read.
fn only_computes(op: &Op) -> bool {
    use lootrt::format::instruction::Instruction::*;
    matches!(
        op,
        Op::Do(
            Constant { .. }
                | LongConstant { .. }
                | Input { .. }
                | ScaledInput { .. }
                | State { .. }
                | Scale { .. }
                | Add { .. }
                | Subtract { .. }
                | Multiply { .. }
                | Divide { .. }
                | Modulo { .. }
                | Min { .. }
                | Max { .. }
                | Less { .. }
                | Equal { .. }
                | MultiplyDivide { .. }
                | CompareProducts { .. }
                | Lookup { .. }
                | DivideBy { .. }
                | AtLeast { .. }
                | AtMost { .. }
                | Rank { .. }
                | Find { .. }
                | CountDrops { .. }
                | CountEntries { .. }
        )
    )
}

fn remove_unread(ops: &mut Vec<Op>, registers: usize) {
    let mut reads = vec![0i32; registers];
    reads[..ARGUMENTS as usize].fill(1);
    let count = |op: &Op, reads: &mut [i32], change| {
        op.each_use(|used| {
            if let Use::Read(register) = used {
                reads[register.index()] += change;
            }
        });
    };
    ops.iter().for_each(|op| count(op, &mut reads, 1));
    ops.reverse();
    ops.retain(|op| {
        let mut needed = !only_computes(op);
        op.each_use(|used| needed |= matches!(used, Use::Write(register) if reads[register.index()] > 0));
        if !needed {
            count(op, &mut reads, -1);
        }
        needed
    });
    ops.reverse();
}

/// Reading an input refuses the roll just as its guard does, so long as nothing has happened yet.
fn remove_repeated_checks(ops: &mut Vec<Op>, registers: usize) {
    let mut checked = rustc_hash::FxHashSet::default();
    for op in ops.iter() {
        match op {
            Op::Do(I::Input { input, .. } | I::ScaledInput { input, .. }) => checked.extend([*input]),
            Op::Do(
                I::DropByInputs { first, second, .. }
                | I::DropBetween { least: first, span: second, .. }
                | I::DropByRatio { wins: first, sides: second, .. },
            ) => checked.extend([first.input, second.input]),
            Op::PickBy { inputs, .. } => checked.extend(inputs),
            _ => {}
        }
        if !only_computes(op) && !matches!(op, Op::Label(_) | Op::Do(I::Need { .. } | I::VariantInput { .. })) {
            break;
        }
    }
    let mut is_read = vec![false; registers];
    for op in ops.iter() {
        op.each_use(|used| {
            if let Use::Read(register) = used {
                is_read[register.index()] = true;
            }
        });
    }
    ops.retain(|op| match op {
        Op::Do(I::Need { input }) => !checked.contains(input),
        Op::Do(I::VariantInput { to, input }) => is_read[to.index()] || !checked.contains(input),
        _ => true,
    });
}
