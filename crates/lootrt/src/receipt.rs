//! A line for the log, from which `lootc explain` tells a roll's story.

use core::fmt::{self, Write};

use crate::error::size;
use crate::format::receipt::{CHECK_DIGITS, DIGITS, FIRST_CHECKSUM, MORE, PREFIX, checked};
use crate::format::{Section, UNSET};
use crate::{Error, InputsIn, Rng, Rules, Situation, Table};

/// All that decides one roll. It prints as one word of about 80 letters and digits.
///
/// It holds the generator, from which later rolls can be foretold: keep it from players.
#[derive(Debug)]
pub struct Receipt<'a, B, S: ?Sized> {
    rules: &'a Rules<B>,
    table: Table,
    inputs: &'a InputsIn<S>,
    generator: [u8; Rng::SAVED_BYTES],
    situation: Situation<'a>,
}

impl<B: AsRef<[u8]>> Rules<B> {
    /// The receipt of the roll that is about to be made, so take it first. It refuses what the roll would.
    pub fn receipt<'a, S: AsRef<[i64]> + ?Sized>(
        &'a self,
        table: Table,
        inputs: &'a InputsIn<S>,
        rng: &Rng,
        situation: Situation<'a>,
    ) -> Result<Receipt<'a, B, S>, Error> {
        situation.check(self, table, inputs)?;
        Ok(Receipt { rules: self, table, inputs, generator: rng.save(), situation })
    }
}

impl<B: AsRef<[u8]>, S: AsRef<[i64]> + ?Sized> Receipt<'_, B, S> {
    /// Its text, at the start of `buffer`, for where there is nothing to print to.
    pub fn write<'b>(&self, buffer: &'b mut [u8]) -> Result<&'b str, Error> {
        let mut filler = Filler { buffer, needed: 0 };
        write!(filler, "{self}").map_err(|_| Error::Fault)?;
        let (needed, room) = (size(filler.needed), size(filler.buffer.len()));
        let text = filler.buffer.get(..filler.needed).ok_or(Error::NoRoomToSave { needed, room })?;
        str::from_utf8(text).map_err(|_| Error::Fault)
    }
}

impl<B: AsRef<[u8]>, S: AsRef<[i64]> + ?Sized> fmt::Display for Receipt<'_, B, S> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { rules, table, situation, .. } = *self;
        out.write_str(PREFIX)?;
        let mut digits = Digits { out, checksum: FIRST_CHECKSUM };
        digits.bytes(rules.fingerprint().to_le_bytes().into_iter().chain(self.generator))?;
        digits.number(table.position() as u64)?;

        let defaults = rules.inputs().map(|input| input.default().unwrap_or(UNSET));
        digits.changes(self.inputs.values.as_ref().iter().copied().zip(defaults))?;
        let words = if table.uses_state() { crate::sets::state_words(rules.view()) } else { 0 };
        let initial = rules.view().variables(Section::States).iter().map(|variable| variable.default);
        digits.changes(situation.state.iter().copied().zip(initial.chain(core::iter::repeat(0))).take(words))?;

        let items = rules.item_list(table).map_err(|_| fmt::Error)?;
        for item in items.filter(|item| situation.switched_off.binary_search(item).is_ok()) {
            digits.number(item.into())?;
        }
        let checksum = digits.checksum;
        (1..=CHECK_DIGITS).try_for_each(|place| digits.digit((checksum >> (32 - 5 * place)) as u8))
    }
}

struct Digits<'a, 'b> {
    out: &'a mut fmt::Formatter<'b>,
    checksum: u32,
}

impl Digits<'_, '_> {
    /// Of the lowest five bits.
    fn digit(&mut self, bits: u8) -> fmt::Result {
        self.checksum = checked(self.checksum, bits % 32);
        self.out.write_char(DIGITS[usize::from(bits % 32)].into())
    }

    /// Lowest bit first. They come to a whole number of digits.
    fn bytes(&mut self, bytes: impl Iterator<Item = u8>) -> fmt::Result {
        let (mut bits, mut held) = (0u16, 0);
        for byte in bytes {
            (bits, held) = (bits | u16::from(byte) << held, held + 8);
            while held >= 5 {
                self.digit(bits as u8)?;
                (bits, held) = (bits >> 5, held - 5);
            }
        }
        Ok(())
    }

    fn number(&mut self, mut value: u64) -> fmt::Result {
        while value >= MORE.into() {
            self.digit(value as u8 | MORE)?;
            value /= u64::from(MORE);
        }
        self.digit(value as u8)
    }

    /// Each value that is not the usual one, after its position plus one; then 0.
    fn changes(&mut self, values: impl Iterator<Item = (i64, i64)>) -> fmt::Result {
        for (place, (value, _)) in (1..).zip(values).filter(|(_, (value, usual))| value != usual) {
            self.number(place)?;
            self.number(((value << 1) ^ (value >> 63)) as u64)?;
        }
        self.number(0)
    }
}

/// Writes what fits, and counts it all.
struct Filler<'a> {
    buffer: &'a mut [u8],
    needed: usize,
}

impl Write for Filler<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if let Some(room) = self.buffer.get_mut(self.needed..self.needed + text.len()) {
            room.copy_from_slice(text.as_bytes());
        }
        self.needed += text.len();
        Ok(())
    }
}
