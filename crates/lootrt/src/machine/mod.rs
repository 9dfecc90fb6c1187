//! Runs a table's code.

mod arithmetic;
mod by_class;
mod interpreter;
mod long;
mod output;
mod recall;
mod registers;
mod sample;
mod shortcut;
pub(crate) mod straight;

pub(crate) use output::Output;
pub(crate) use shortcut::Shortcut;

use self::long::LongStack;
use self::registers::{Registers, Steps};
use crate::catalogue::is_shown;
use crate::dice::{Dice, Fair};
use crate::drops::Filled;
use crate::error::refuse;
use crate::format::facts::Facts;
use crate::format::{FEW_REGISTERS, REGISTERS, View};
use crate::{Error, Rng};

/// Firmware has less room than time, and the interpreter alone rolls the same drops.
pub(crate) const HAS_FAST_ROUTES: bool = !cfg!(target_os = "none");

/// How to start a table. This and [`Needs`] each fit a register, so that a roll that takes a
/// shortcut pays little for having them at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(8))]
pub(crate) struct Start {
    pub entry: u32,
    steps_log2: u8,
    many_registers: bool,
    drops_inactive: bool,
    /// Whether [`straight::roll`] is worth trying.
    pub is_straight: bool,
}

impl Start {
    pub(crate) fn new(
        bytes: &[u8],
        Facts { entry, steps_log2, many_registers, drops_inactive, uses_state, .. }: Facts,
    ) -> Self {
        let is_straight = HAS_FAST_ROUTES && !drops_inactive && straight::is_at(bytes, entry, uses_state);
        Self { entry, steps_log2, many_registers, drops_inactive, is_straight }
    }
}

/// What a table asks of its caller: the most drops, the most properties, and whether it uses state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Needs(u64);

impl Needs {
    pub(crate) fn new(facts: Facts) -> Self {
        Self(u64::from(facts.most_drops) | u64::from(facts.most_properties) << 32 | u64::from(facts.uses_state) << 63)
    }

    #[inline(always)]
    pub(crate) fn drops(self) -> usize {
        self.0 as u32 as usize
    }

    #[inline(always)]
    pub(crate) fn properties(self) -> usize {
        (self.0 << 1 >> 33) as usize
    }

    #[inline(always)]
    pub(crate) fn state(self) -> bool {
        self.0 >> 63 == 1
    }
}

/// One roll.
pub(crate) struct Machine<'a> {
    view: View<'a>,
    inputs: &'a [i64],
    state: &'a mut [i64],
    switched_off: &'a [u32],
    out: Output<'a>,
    /// Why the roll stopped, if it did not finish.
    refusal: Error,
    /// Where it stopped for want of a stack of long fractions, and the steps that it had left.
    paused: Option<(usize, Steps)>,
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub(crate) fn new(
        view: View<'a>,
        inputs: &'a [i64],
        state: &'a mut [i64],
        switched_off: &'a [u32],
        out: Output<'a>,
    ) -> Self {
        Self { view, inputs, state, switched_off, out, refusal: Error::Fault, paused: None }
    }

    /// Not generic, so that every caller shares one interpreter.
    #[inline(never)]
    pub(crate) fn run_fairly(&mut self, start: Start, rng: &mut Rng) -> bool {
        self.run(start, &mut Fair::new(rng))
    }

    /// Whether the roll finished.
    #[inline(always)]
    pub(crate) fn run(&mut self, start: Start, dice: &mut impl Dice) -> bool {
        let (mut few, mut many);
        let registers: &mut [i64] = if start.many_registers {
            many = [0; REGISTERS];
            &mut many
        } else {
            few = [0; FEW_REGISTERS];
            &mut few
        };
        let steps = Steps(1 << start.steps_log2);
        let ended = self.execute(start.entry as usize, steps, Registers(registers), None, dice).is_some()
            || self.paused.take().is_some_and(|(at, steps)| self.resume(at, steps, Registers(registers), dice));
        let finished = ended && self.out.fits();
        if finished && (start.drops_inactive || !self.switched_off.is_empty()) {
            self.filter();
        }
        finished
    }

    /// Out of line, so that only a roll with long fractions takes the memory for them.
    #[cold]
    #[inline(never)]
    fn resume(&mut self, at: usize, steps: Steps, registers: Registers, dice: &mut impl Dice) -> bool {
        self.execute(at, steps, registers, Some(&mut { LongStack::EMPTY }), dice).is_some()
    }

    #[inline(never)]
    fn filter(&mut self) {
        self.out.retain(|item| is_shown(self.view, self.switched_off, item));
    }

    #[inline(always)]
    pub(crate) fn result(&self, finished: bool) -> Result<Filled, Error> {
        if finished { Ok(self.out.filled()) } else { refuse(self.refusal) }
    }
}
