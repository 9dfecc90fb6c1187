//! Runs a table's code.

mod arithmetic;
mod interpreter;
mod output;
mod registers;
mod sample;
mod shortcut;

pub(crate) use output::Output;
pub(crate) use shortcut::Shortcut;

use self::registers::{Registers, Steps};
use crate::catalogue::is_shown;
use crate::dice::{Dice, Fair};
use crate::drops::Filled;
use crate::error::refuse;
use crate::format::facts::Facts;
use crate::format::{FEW_REGISTERS, REGISTERS, View};
use crate::{Error, Rng};

/// How to start a table: small enough to be passed in one register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(8))]
pub(crate) struct Start {
    entry: u32,
    steps_log2: u8,
    many_registers: bool,
    drops_inactive: bool,
}

impl From<Facts> for Start {
    fn from(Facts { entry, steps_log2, many_registers, drops_inactive, .. }: Facts) -> Self {
        Self { entry, steps_log2, many_registers, drops_inactive }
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
}

impl<'a> Machine<'a> {
    #[inline(always)]
    pub fn new(
        view: View<'a>,
        inputs: &'a [i64],
        state: &'a mut [i64],
        switched_off: &'a [u32],
        out: Output<'a>,
    ) -> Self {
        Self { view, inputs, state, switched_off, out, refusal: Error::Fault }
    }

    /// Not generic, so that every caller shares one interpreter.
    #[inline(never)]
    pub fn run_fairly(&mut self, start: Start, rng: &mut Rng) -> bool {
        self.run(start, &mut Fair::new(rng))
    }

    /// Whether the roll finished.
    #[inline(always)]
    pub fn run(&mut self, start: Start, dice: &mut impl Dice) -> bool {
        let (mut few, mut many);
        let registers: &mut [i64] = if start.many_registers {
            many = [0; REGISTERS];
            &mut many
        } else {
            few = [0; FEW_REGISTERS];
            &mut few
        };
        let ended =
            self.execute(start.entry as usize, Steps(1 << start.steps_log2), Registers(registers), dice).is_some();
        let finished = ended && self.out.fits();
        if finished && (start.drops_inactive || !self.switched_off.is_empty()) {
            self.filter();
        }
        finished
    }

    #[inline(never)]
    fn filter(&mut self) {
        self.out.retain(|item| is_shown(self.view, self.switched_off, item));
    }

    #[inline(always)]
    pub fn result(&self, finished: bool) -> Result<Filled, Error> {
        if finished { Ok(self.out.filled()) } else { refuse(self.refusal) }
    }
}
