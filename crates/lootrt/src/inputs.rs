//! What the engine tells a roll.

use crate::error::{Error, refuse, size};
use crate::format::{Section, UNSET};
use crate::{Kind, Rules, Variable};

/// An input. Look it up once and keep it; other rules' inputs refuse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Input {
    fingerprint: u64,
    /// The numbers that it takes, none for an enum: one test passes a good number. These two
    /// serve nothing else, so that they need no register.
    first_number: i64,
    numbers: u64,
    least: i64,
    most: i64,
    /// Bit `value % 64` is set for each id of an enum. A handle has no room for a whole
    /// enum, so the rare wrong id that gets past this is refused by the roll that reads it.
    residues: u64,
    position: u16,
}

impl Input {
    fn new(fingerprint: u64, input: Variable) -> Self {
        let is_enum = input.kind() == Kind::Enum;
        let (least, most, residues) = if is_enum {
            let ids = input.variants().map(|variant| i64::from(variant.id()));
            ids.fold((i64::MAX, 0, 0), |(least, most, residues), id| {
                (id.min(least), id.max(most), residues | 1 << (id % 64))
            })
        } else {
            (input.record.least, input.record.most, 0)
        };
        let numbers = if is_enum { 0 } else { most.abs_diff(least).saturating_add(1) };
        Self { fingerprint, first_number: least, numbers, least, most, residues, position: input.position as u16 }
    }

    /// Its position in [`Rules::inputs`].
    #[inline]
    pub fn position(self) -> usize {
        self.position.into()
    }

    #[inline(always)]
    fn check(self, value: i64) -> Result<(), Error> {
        let Self { first_number, numbers, least, most, residues, .. } = self;
        if (value.wrapping_sub(first_number) as u64) < numbers {
            return Ok(());
        }
        core::hint::cold_path();
        if residues == 0 {
            refuse(Error::OutOfRange { value, least, most })
        } else if (least..=most).contains(&value) && residues >> (value & 63) & 1 == 1 {
            Ok(())
        } else {
            refuse(Error::NotAVariant { value })
        }
    }
}

impl<B: AsRef<[u8]>> Rules<B> {
    /// The input of that name.
    pub fn input(&self, name: &str) -> Result<Input, Error> {
        let input = Variable::find(self.view(), Section::Inputs, name).ok_or(Error::UnknownInput)?;
        Ok(Input::new(self.fingerprint(), input))
    }

    /// The input at a position in [`Rules::inputs`].
    pub fn input_at(&self, position: usize) -> Option<Input> {
        self.inputs().nth(position).map(|input| Input::new(self.fingerprint(), input))
    }
}

/// The values of up to `N` inputs.
pub type Inputs<const N: usize> = InputsIn<[i64; N]>;

/// [`Inputs`] in any storage. Zeroed memory is one that all rules refuse until it is reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct InputsIn<S: ?Sized> {
    pub(crate) fingerprint: u64,
    pub(crate) values: S,
}

impl<const N: usize> Inputs<N> {
    /// Starts at the defaults.
    pub fn new(rules: &Rules<impl AsRef<[u8]>>) -> Result<Self, Error> {
        Self::with_storage(rules, [UNSET; N])
    }
}

impl<S: AsMut<[i64]>> InputsIn<S> {
    /// Starts at the defaults, with room for as many as `values` is long.
    pub fn with_storage(rules: &Rules<impl AsRef<[u8]>>, values: S) -> Result<Self, Error> {
        let mut inputs = Self { fingerprint: 0, values };
        inputs.reset(rules)?;
        Ok(inputs)
    }
}

impl<S: AsMut<[i64]> + ?Sized> InputsIn<S> {
    /// Goes back to the defaults, of these rules or of new ones.
    pub fn reset(&mut self, rules: &Rules<impl AsRef<[u8]>>) -> Result<(), Error> {
        let values = self.values.as_mut();
        let needed = rules.view().variables(Section::Inputs).count();
        if needed > values.len() {
            return Err(Error::NoRoomForInputs { needed: size(needed), room: size(values.len()) });
        }
        for (value, input) in values.iter_mut().zip(rules.inputs()) {
            *value = input.default().unwrap_or(UNSET);
        }
        self.fingerprint = rules.fingerprint();
        Ok(())
    }

    /// Sets a number, 0 or 1 for a `bool`, or a variant's id.
    #[inline(always)]
    pub fn set(&mut self, input: Input, value: i64) -> Result<(), Error> {
        match self.values.as_mut().get_mut(input.position()) {
            Some(slot) if input.fingerprint == self.fingerprint => {
                input.check(value)?;
                *slot = value;
                Ok(())
            }
            _ => refuse(Error::OtherRules),
        }
    }
}

impl<S: AsRef<[i64]> + ?Sized> InputsIn<S> {
    /// An input's value, or `None` if it has no default and is not set.
    pub fn get(&self, input: Input) -> Result<Option<i64>, Error> {
        let value = self.values.as_ref().get(input.position()).filter(|_| input.fingerprint == self.fingerprint);
        value.map(|&value| (value != UNSET).then_some(value)).ok_or(Error::OtherRules)
    }
}
