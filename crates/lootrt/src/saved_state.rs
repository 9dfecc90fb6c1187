//! State as bytes that outlast changes to the rules.

use xxhash_rust::xxh64::xxh64;

use crate::error::{Error, size};
use crate::format::Section;
use crate::format::wire::{Field, records, take};
use crate::{Kind, Rules, State, StateIn, Variable};

const MAGIC: u32 = u32::from_le_bytes(*b"LOOS");
const VERSION: u16 = 1;

records! {
    Header {
        magic: u32,
        version: u16,
        /// The bytes of the entries. An XXH64 of the header and the entries follows them.
        length: u32,
    }

    /// The variable's name follows it.
    Entry {
        kind: u8,
        /// For an enum, the `name_id` of the variant's name, so that ids and order may change.
        value: i64,
        name_length: u16,
    }
}

/// How a save differed from the rules that it was loaded under.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields' names say it")]
pub enum StateChange<'a> {
    /// The save lacks this variable, which starts at its initial value.
    Added { name: &'a str },
    /// The rules no longer have this variable.
    Removed { name: &'a str },
    /// The saved number is outside the variable's range, and became the nearest end.
    Clamped { name: &'a str, saved: i64, now: i64 },
    /// The variable's type changed or its variant is gone, so it starts at its initial value.
    Reset { name: &'a str },
}

fn kind_code(variable: Variable) -> u8 {
    match variable.kind() {
        Kind::Number { .. } => 0,
        Kind::Bool => 1,
        Kind::Enum => 2,
    }
}

/// Fills a buffer that is known to be long enough.
struct Cursor<'a>(core::slice::IterMut<'a, u8>);

impl Extend<u8> for Cursor<'_> {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
        for (byte, slot) in bytes.into_iter().zip(&mut self.0) {
            *slot = byte;
        }
    }
}

fn take_entry<'a>(entries: &mut &'a [u8]) -> Option<(&'a str, Entry)> {
    let entry: Entry = take(entries)?;
    Some((str::from_utf8(entries.split_off(..entry.name_length.into())?).ok()?, entry))
}

/// The entries of a save, once all of it is known to be whole and in order of name.
fn open(saved: &[u8]) -> Result<&[u8], Error> {
    let mut rest = saved;
    let header = take::<Header>(&mut rest).filter(|header| header.magic == MAGIC && header.version > 0);
    let header = header.ok_or(Error::NotAState)?;
    if header.version > VERSION {
        return Err(Error::NewerFormat { found: header.version, supported: VERSION });
    }
    let entries = rest.split_off(..header.length as usize).ok_or(Error::Checksum)?;
    if u64::read(rest) != Some(xxh64(&saved[..Header::SIZE + entries.len()], 0)) {
        return Err(Error::Checksum);
    }
    let (mut unread, mut last) = (entries, "");
    while !unread.is_empty() {
        (last, _) = take_entry(&mut unread).filter(|(name, _)| last < *name).ok_or(Error::NotAState)?;
    }
    Ok(entries)
}

impl<B: AsRef<[u8]>> Rules<B> {
    /// How long a saved state of these rules is.
    pub fn saved_state_bytes(&self) -> usize {
        let entries = self.state_variables().map(|variable| Entry::SIZE + variable.name().map_or(0, str::len));
        entries.fold(Header::SIZE + u64::SIZE, usize::saturating_add)
    }
}

impl<S: AsRef<[i64]> + ?Sized> StateIn<S> {
    /// Writes every variable under its name, and gives the part of `buffer` that it used.
    pub fn save<'a>(&self, rules: &Rules<impl AsRef<[u8]>>, buffer: &'a mut [u8]) -> Result<&'a [u8], Error> {
        rules.check(self.fingerprint)?;
        let (needed, room) = (rules.saved_state_bytes(), size(buffer.len()));
        let saved = buffer.get_mut(..needed).ok_or(Error::NoRoomToSave { needed: size(needed), room })?;
        let (body, checksum) = saved.split_at_mut(needed - u64::SIZE);
        let length = size(body.len() - Header::SIZE);
        let mut cursor = Cursor(body.iter_mut());
        Header { magic: MAGIC, version: VERSION, length }.write(&mut cursor);
        for (variable, &value) in rules.state_variables().zip(self.values.as_ref()) {
            let name = variable.name().unwrap_or_default();
            let value = variable.variant_at(value).map_or(value, |variant| variant.name_id().into());
            let name_length = name.len().try_into().map_err(|_| Error::Malformed { field: "state variable" })?;
            Entry { kind: kind_code(variable), value, name_length }.write(&mut cursor);
            cursor.extend(name.bytes());
        }
        checksum.copy_from_slice(&xxh64(body, 0).to_le_bytes());
        Ok(saved)
    }
}

impl<const N: usize> State<N> {
    /// Loads a save made under these rules or any others, and reports each difference.
    pub fn load<'a>(
        rules: &'a Rules<impl AsRef<[u8]>>,
        saved: &'a [u8],
        report: impl FnMut(StateChange<'a>),
    ) -> Result<Self, Error> {
        let mut state = Self::new(rules)?;
        state.restore(rules, saved, report)?;
        Ok(state)
    }
}

impl<S: AsMut<[i64]> + ?Sized> StateIn<S> {
    /// [`State::load`], in place. Bytes after the save are ignored, and an error changes nothing.
    pub fn restore<'a>(
        &mut self,
        rules: &'a Rules<impl AsRef<[u8]>>,
        saved: &'a [u8],
        mut report: impl FnMut(StateChange<'a>),
    ) -> Result<(), Error> {
        let mut unread = open(saved)?;
        self.reset(rules)?;
        let mut entries = core::iter::from_fn(|| take_entry(&mut unread)).peekable();
        for (variable, value) in Variable::all(rules.view(), Section::States).zip(self.values.as_mut()) {
            let name = variable.name().unwrap_or_default();
            while let Some((name, _)) = entries.next_if(|(saved, _)| *saved < name) {
                report(StateChange::Removed { name });
            }
            let Some((_, entry)) = entries.next_if(|(saved, _)| *saved == name) else {
                report(StateChange::Added { name });
                continue;
            };
            match fit(variable, entry) {
                Some(now) if now == entry.value || variable.kind() == Kind::Enum => *value = now,
                Some(now) => {
                    *value = now;
                    report(StateChange::Clamped { name, saved: entry.value, now });
                }
                None => report(StateChange::Reset { name }),
            }
        }
        entries.for_each(|(name, _)| report(StateChange::Removed { name }));
        Ok(())
    }
}

/// The value nearest to the saved one that the variable can hold.
fn fit(variable: Variable, entry: Entry) -> Option<i64> {
    if entry.kind != kind_code(variable) {
        None
    } else if variable.kind() == Kind::Enum {
        let position = variable.variants().position(|variant| i64::from(variant.name_id()) == entry.value);
        position.map(|position| position as i64)
    } else {
        Some(entry.value.max(variable.record.least).min(variable.record.most))
    }
}
