//! A roll's working memory, and its allowance of steps. `None` means that a bound was broken.

pub(crate) struct Registers<'a>(pub &'a mut [i64]);

impl Registers<'_> {
    #[inline(always)]
    pub(crate) fn get(&self, register: u8) -> Option<i64> {
        self.0.get(usize::from(register)).copied()
    }

    /// A register that must hold a count, a position or a number of sides.
    #[inline(always)]
    pub(crate) fn unsigned<T: TryFrom<i64>>(&self, register: u8) -> Option<T> {
        self.get(register)?.try_into().ok()
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, register: u8, value: i64) -> Option<()> {
        *self.0.get_mut(usize::from(register))? = value;
        Some(())
    }

    /// Takes `amount` from a register, and tells whether that overdrew it.
    #[inline(always)]
    pub(crate) fn spend(&mut self, register: u8, amount: i64) -> Option<bool> {
        let left = self.get(register)?.checked_sub(amount)?;
        self.set(register, left)?;
        Some(left < 0)
    }
}

pub(crate) struct Steps(pub u32);

impl Steps {
    #[inline(always)]
    pub(crate) fn charge(&mut self, steps: u32) -> Option<()> {
        self.0 = self.0.checked_sub(steps)?;
        Some(())
    }
}
