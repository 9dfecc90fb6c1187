//! Rolls that are one pick from an alias table, and so skip the interpreter.

use super::Output;
use crate::dice::Dice;
use crate::format::data::{Alias, Selector, WIDE, column_bytes};
use crate::format::instruction::Instruction;
use crate::format::wire::read_at;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shortcut {
    first: Selector,
    second: Selector,
    wide: bool,
    /// The file offset of the list of alias tables.
    list: u32,
    /// The alias table, if there is only one case; otherwise 0.
    only: u32,
}

impl Shortcut {
    /// The instruction at `at`, if it is a shortcut.
    pub fn at(bytes: &[u8], at: u32) -> Option<Self> {
        let mut code = bytes.get(at as usize..)?;
        let instruction = Instruction::take(&mut code)?;
        let Instruction::Shortcut { first, second, wide } = instruction else { return None };
        let only = if instruction.list_length() == 1 { read_at(code, 0)? } else { 0 };
        Some(Self { first, second, wide: wide != 0, list: (bytes.len() - code.len()) as u32, only })
    }

    /// The alias table for these inputs, if they have one.
    #[inline(always)]
    pub fn choose(&self, bytes: &[u8], inputs: &[i64]) -> Option<u32> {
        if self.only != 0 {
            return Some(self.only);
        }
        let case = case(self.first, inputs)? * usize::from(self.second.cases) + case(self.second, inputs)?;
        read_at(bytes, (self.list as usize).checked_add(case.checked_mul(4)?)?).filter(|&alias| alias != 0)
    }

    #[inline(always)]
    pub fn sample(&self, bytes: &[u8], alias: u32, dice: &mut impl Dice, out: &mut Output) -> Option<()> {
        if self.wide {
            Alias::<{ column_bytes(WIDE) }>::read(bytes, alias)?.sample(dice, out)
        } else {
            Alias::<{ column_bytes(1) }>::read(bytes, alias)?.sample(dice, out)
        }
    }
}

#[inline(always)]
fn case(selector: Selector, inputs: &[i64]) -> Option<usize> {
    if selector.cases == 1 {
        return Some(0);
    }
    let case = inputs.get(usize::from(selector.input))?.wrapping_sub(selector.least.into()) as u64;
    (case < selector.cases.into()).then_some(case as usize)
}
