//! One instruction after another. Nothing here recurses, and every step is counted.

use super::arithmetic::{self, compare_products, divide, modulo, multiply_divide};
use super::{Output, Shortcut};
use crate::Error;
use crate::dice::Dice;
use crate::format::data::{self, Alias, WIDE, column_bytes};
use crate::format::facts::Facts;
use crate::format::instruction::Instruction;
use crate::format::{FEW_REGISTERS, REGISTERS, Section, UNSET, View};

#[inline(always)]
pub fn run(
    view: View,
    facts: &Facts,
    inputs: &[i64],
    state: &mut [i64],
    dice: &mut impl Dice,
    out: &mut Output,
) -> Result<(), Error> {
    let (mut few, mut many);
    let registers: &mut [i64] = if facts.many_registers {
        many = [0; REGISTERS];
        &mut many
    } else {
        few = [0; FEW_REGISTERS];
        &mut few
    };
    let mut machine =
        Machine { view, inputs, state, registers, steps_left: 1 << facts.steps_log2, refusal: Error::Fault };
    machine.execute(facts.entry as usize, dice, out).ok_or(machine.refusal)
}

/// Its methods give `None` to stop the roll with `refusal`.
struct Machine<'a> {
    view: View<'a>,
    inputs: &'a [i64],
    state: &'a mut [i64],
    registers: &'a mut [i64],
    steps_left: u32,
    refusal: Error,
}

#[inline(always)]
fn draw(dice: &mut impl Dice, sides: u64) -> u64 {
    dice.batch(sides);
    dice.die(sides)
}

#[inline(always)]
fn chance(dice: &mut impl Dice, wins: u64, sides: u64) -> bool {
    dice.batch(sides);
    dice.under(wins, sides)
}

/// `least + die(span)`, `wins` times in `sides`, and otherwise 0.
#[inline(always)]
fn count_by_chance(dice: &mut impl Dice, least: u16, span: u16, wins: u64, sides: u32) -> u32 {
    dice.batch(u64::from(sides) * u64::from(span));
    let passed = dice.under(wins, sides.into());
    core::hint::select_unpredictable(passed, u32::from(least) + dice.die(span.into()) as u32, 0)
}

impl Machine<'_> {
    #[inline(always)]
    fn get(&self, register: u8) -> Option<i64> {
        self.registers.get(usize::from(register)).copied()
    }

    /// A register that must hold a count, an id, a position or a number of sides.
    #[inline(always)]
    fn unsigned<T: TryFrom<i64>>(&self, register: u8) -> Option<T> {
        self.get(register)?.try_into().ok()
    }

    #[inline(always)]
    fn set(&mut self, register: u8, value: i64) -> Option<()> {
        *self.registers.get_mut(usize::from(register))? = value;
        Some(())
    }

    /// Takes `amount` from a register, and tells whether that overdrew it.
    #[inline(always)]
    fn spend(&mut self, register: u8, amount: i64) -> Option<bool> {
        let left = self.get(register)?.checked_sub(amount)?;
        self.set(register, left)?;
        Some(left < 0)
    }

    #[inline(always)]
    fn charge(&mut self, steps: u32) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    #[inline(always)]
    fn refuse<T>(&mut self, error: Error) -> Option<T> {
        core::hint::cold_path();
        self.refusal = error;
        None
    }

    #[inline(always)]
    fn input(&mut self, input: u16) -> Option<i64> {
        match *self.inputs.get(usize::from(input))? {
            UNSET => self.refuse(Error::InputNotSet { input }),
            value => Some(value),
        }
    }

    #[inline(always)]
    fn variant_input(&mut self, input: u16) -> Option<i64> {
        let value = self.input(input)?;
        let (position, variants) = find_variant(self.view, input, value)?;
        self.charge(variants)?;
        position.or_else(|| self.refuse(Error::NotAVariant { value }))
    }

    #[inline(always)]
    fn sample<const COLUMN: usize>(
        &mut self,
        alias: u32,
        least: u8,
        span: u8,
        dice: &mut impl Dice,
        out: &mut Output,
    ) -> Option<()> {
        let alias = Alias::<COLUMN>::read(self.view.bytes, alias)?;
        let picks = u32::from(least) + if span > 1 { draw(dice, span.into()) as u32 } else { 0 };
        self.charge(picks)?;
        for _ in 0..picks {
            alias.sample(dice, out)?;
        }
        Some(())
    }

    #[inline(always)]
    fn execute(&mut self, entry: usize, dice: &mut impl Dice, out: &mut Output) -> Option<()> {
        use Instruction as I;
        let bytes = self.view.bytes;
        let mut code = bytes.get(entry..)?;
        loop {
            let at = bytes.len() - code.len();
            let jump = |label: i32| bytes.get(at.wrapping_add_signed(label as isize)..);
            macro_rules! jump_if {
                ($condition:expr, $label:expr) => {
                    if $condition {
                        code = jump($label)?
                    }
                };
            }
            self.charge(1)?;
            dice.watch(at, self.registers);
            match Instruction::take(&mut code)? {
                I::Fault {} => return None,
                I::End {} => return Some(()),
                I::Refuse { require } => return self.refuse(Error::Forbidden { require }),
                I::Need { input } => _ = self.input(input)?,

                I::Constant { to, value } => self.set(to, value.into())?,
                I::LongConstant { to, value } => self.set(to, value)?,
                I::Input { to, input } => self.input(input).and_then(|value| self.set(to, value))?,
                I::ScaledInput { to, input, scale, offset } => {
                    let value = self.input(input)?;
                    self.set(to, arithmetic::scale(value, scale, offset)?)?;
                }
                I::VariantInput { to, input } => self.variant_input(input).and_then(|value| self.set(to, value))?,
                I::State { to, state } => self.set(to, *self.state.get(usize::from(state))?)?,
                I::SetState { state, value } => *self.state.get_mut(usize::from(state))? = self.get(value)?,

                I::Scale { to, a, scale, offset } => self.set(to, arithmetic::scale(self.get(a)?, scale, offset)?)?,
                I::Add { to, a, b } => self.set(to, self.get(a)?.checked_add(self.get(b)?)?)?,
                I::Subtract { to, a, b } => self.set(to, self.get(a)?.checked_sub(self.get(b)?)?)?,
                I::Multiply { to, a, b } => self.set(to, self.get(a)?.checked_mul(self.get(b)?)?)?,
                I::Divide { to, a, b } => self.set(to, divide(self.get(a)?, self.get(b)?)?)?,
                I::Modulo { to, a, b } => self.set(to, modulo(self.get(a)?, self.get(b)?)?)?,
                I::Min { to, a, b } => self.set(to, self.get(a)?.min(self.get(b)?))?,
                I::Max { to, a, b } => self.set(to, self.get(a)?.max(self.get(b)?))?,
                I::Less { to, a, b } => self.set(to, (self.get(a)? < self.get(b)?).into())?,
                I::Equal { to, a, b } => self.set(to, (self.get(a)? == self.get(b)?).into())?,
                I::MultiplyDivide { to, a, b, c } => {
                    self.set(to, multiply_divide(self.get(a)?, self.get(b)?, self.get(c)?)?)?
                }
                I::CompareProducts { to, a, b, c, d } => {
                    self.set(to, compare_products(self.get(a)?, self.get(b)?, self.get(c)?, self.get(d)?))?;
                }
                I::Lookup { to, index, values } => self.set(to, data::lookup(bytes, values, self.unsigned(index)?)?)?,
                I::SetBit { bits, bit } => self.set(bits, self.get(bits)? | 1 << (bit % 64))?,

                I::Jump { target } => code = jump(target)?,
                I::JumpIfZero { a, target } => jump_if!(self.get(a)? == 0, target),
                I::JumpIfNotZero { a, target } => jump_if!(self.get(a)? != 0, target),
                I::JumpIfLess { a, than, target } => jump_if!(self.get(a)? < than.into(), target),
                I::JumpIfAtLeast { a, than, target } => jump_if!(self.get(a)? >= than.into(), target),
                I::JumpIfBit { bits, bit, target } => jump_if!(self.get(bits)? >> (bit % 64) & 1 == 1, target),
                switch @ I::Switch { index, .. } => {
                    let label = switch.take_list(&mut code)?.get(self.unsigned::<usize>(index)?)?;
                    code = jump(i32::from_le_bytes(*label))?;
                }
                I::Spend { left, amount, target } => jump_if!(self.spend(left, self.get(amount)?)?, target),
                I::CountDown { left, target } => jump_if!(self.spend(left, 1)?, target),
                I::Call { link, routine } => {
                    self.set(link, (bytes.len() - code.len()) as i64)?;
                    code = bytes.get(routine as usize..)?;
                }
                I::Return { link } => code = bytes.get(self.unsigned::<usize>(link)?..)?,

                I::Draw { to, sides } => self.set(to, draw(dice, self.unsigned(sides)?) as i64)?,
                I::Range { to, least, span } => self.set(to, i64::from(least) + draw(dice, span.into()) as i64)?,
                I::Binomial { to, tries, wins, sides } => {
                    let (tries, wins, sides) = (self.unsigned(tries)?, self.unsigned(wins)?, self.unsigned(sides)?);
                    self.charge(tries)?;
                    self.set(to, (0..tries).map(|_| i64::from(chance(dice, wins, sides))).sum())?;
                }
                I::Choose { to, alias } => {
                    self.set(to, Alias::<{ column_bytes(0) }>::read(bytes, alias)?.choose(dice)? as i64)?
                }
                I::Chance { wins, sides, target } => {
                    jump_if!(!chance(dice, self.unsigned(wins)?, self.unsigned(sides)?), target)
                }
                I::FixedChance { wins, sides, target } => jump_if!(!chance(dice, wins.into(), sides.into()), target),
                I::LongChance { chance, target } => {
                    let [wins, sides] = data::long_chance(bytes, chance)?;
                    self.charge(wins.len() as u32)?;
                    jump_if!(!dice.long_chance(wins, sides), target);
                }

                I::DropOne { item } => out.push(item, 1),
                I::DropRange { item, least, span } => out.push(item, u32::from(least) + draw(dice, span.into()) as u32),
                I::DropCount { item, count } => out.push(item, self.unsigned(count)?),
                I::DropOneHeld { item } => out.push(self.get(item)? as u32, 1),
                I::DropCountHeld { item, count } => out.push(self.get(item)? as u32, self.unsigned(count)?),
                I::DropChance { item, least, span, wins, sides } => {
                    out.push(item, count_by_chance(dice, least, span, wins.into(), sides.into()));
                }
                I::DropIf { item, least, span, wins, sides } => {
                    out.push(item, count_by_chance(dice, least, span, self.unsigned(wins)?, sides));
                }
                I::Sample { alias, least, span } => {
                    self.sample::<{ column_bytes(1) }>(alias, least, span, dice, out)?
                }
                I::SampleWide { alias, least, span } => {
                    self.sample::<{ column_bytes(WIDE) }>(alias, least, span, dice, out)?
                }
                instruction @ I::Shortcut { .. } => {
                    let shortcut = Shortcut::at(bytes, at as u32)?;
                    if let Some(alias) = shortcut.choose(bytes, self.inputs) {
                        return shortcut.sample(bytes, alias, dice, out);
                    }
                    instruction.take_list(&mut code)?;
                }
                I::Attach { property, value } => out.attach(property, self.get(value)?)?,
                I::CountDrops { to } => self.set(to, out.count() as i64)?,
                I::Keep { most } => out.keep(self.unsigned::<u64>(most)?.try_into().unwrap_or(usize::MAX)),
            }
        }
    }
}

/// The position of the variant with that id, and how many were looked at. All are, so that no
/// branch depends on which it is.
#[inline(never)]
fn find_variant(view: View, input: u16, id: i64) -> Option<(Option<i64>, u32)> {
    let variants = view.variants(view.variables(Section::Inputs).get(input.into())?.kind)?;
    let mut found = -1;
    for (position, variant) in (0..).zip(variants.iter()) {
        found = core::hint::select_unpredictable(i64::from(variant.id) == id, position, found);
    }
    Some(((found >= 0).then_some(found), variants.count() as u32))
}
