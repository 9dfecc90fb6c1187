//! State as bytes that outlast changes to the rules.

use xxhash_rust::xxh64::xxh64;

use crate::error::{Error, size};
use crate::format::extensions::MemberRecord;
use crate::format::wire::{Field, records, take};
use crate::sets::state_words;
use crate::{Kind, Rules, State, StateIn, StateSet, Variable};

const MAGIC: u32 = u32::from_le_bytes(*b"LOOS");
/// Version 2 adds sets. Rules with none write version 1, which every release loads.
const VERSION: u16 = 2;
/// The kind of a set's entry. Its value is the length of its members, which follow its name.
const SET: u8 = 3;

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

    /// The item's name follows it.
    Member {
        item: u32,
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
    /// The set `name` can no longer hold this item, which has left it.
    MemberRemoved { name: &'a str, member: &'a str },
    /// No item of the set `name` has the member's name, but one has its id, and stays in the set.
    MemberRenamed { name: &'a str, member: &'a str, now: &'a str },
}

/// What the rules keep under one name.
#[derive(Clone, Copy)]
enum Kept<'a> {
    Variable(Variable<'a>),
    Set(StateSet<'a>),
}

/// The variables and the sets, in order of name.
fn kept(rules: &Rules<impl AsRef<[u8]>>) -> impl Iterator<Item = (&str, Kept<'_>)> {
    let mut variables =
        rules.state_variables().map(|it| (it.name().unwrap_or_default(), Kept::Variable(it))).peekable();
    let mut sets = rules.state_sets().map(|set| (set.name(), Kept::Set(set))).peekable();
    core::iter::from_fn(move || {
        let next = variables.peek().map(|(name, _)| *name);
        sets.next_if(|(name, _)| next.is_none_or(|next| *name < next)).or_else(|| variables.next())
    })
}

/// The bytes that some members of a set take in a save.
fn members_length(set: StateSet, members: impl Iterator<Item = MemberRecord>) -> usize {
    members.map(|member| Member::SIZE + set.member_name(member).len()).fold(0, usize::saturating_add)
}

fn name_length(name: &str) -> Result<u16, Error> {
    name.len().try_into().map_err(|_| Error::Malformed { field: "state variable" })
}

fn kind_code(variable: Variable) -> u8 {
    match variable.kind() {
        Kind::Number { .. } => 0,
        Kind::Bool => 1,
        Kind::Enum => 2,
    }
}

/// The kind and the value of a variable's entry.
fn saved_value(variable: Variable, value: i64) -> (u8, i64) {
    (kind_code(variable), variable.variant_at(value).map_or(value, |variant| variant.name_id().into()))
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

fn take_name<'a>(bytes: &mut &'a [u8], length: u16) -> Option<&'a str> {
    str::from_utf8(bytes.split_off(..length.into())?).ok()
}

/// A name, its entry, and the members if it is a set.
fn take_entry<'a>(entries: &mut &'a [u8], version: u16) -> Option<(&'a str, Entry, &'a [u8])> {
    let entry: Entry = take(entries)?;
    let name = take_name(entries, entry.name_length)?;
    let length = if entry.kind == SET && version > 1 { entry.value.try_into().ok()? } else { 0 };
    Some((name, entry, entries.split_off(..length)?))
}

fn take_member<'a>(members: &mut &'a [u8]) -> Option<(&'a str, u32)> {
    let member: Member = take(members)?;
    Some((take_name(members, member.name_length)?, member.item))
}

/// The entries and the version of a save, once all of it is known to be whole and in order of name.
fn open(saved: &[u8]) -> Result<(&[u8], u16), Error> {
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
        let mut members;
        (last, _, members) =
            take_entry(&mut unread, header.version).filter(|(name, ..)| last < *name).ok_or(Error::NotAState)?;
        while !members.is_empty() {
            take_member(&mut members).ok_or(Error::NotAState)?;
        }
    }
    Ok((entries, header.version))
}

impl<B: AsRef<[u8]>> Rules<B> {
    /// The most that a saved state of these rules takes: that with every set full.
    pub fn saved_state_bytes(&self) -> usize {
        self.save_length(|set| members_length(set, set.members.iter()))
    }

    fn save_length(&self, members: impl Fn(StateSet) -> usize) -> usize {
        let entries = kept(self).map(|(name, _)| Entry::SIZE + name.len());
        entries.chain(self.state_sets().map(members)).fold(Header::SIZE + u64::SIZE, usize::saturating_add)
    }
}

impl<S: AsRef<[i64]> + ?Sized> StateIn<S> {
    /// Writes every variable and member under its name, and gives the part of `buffer` that it used.
    pub fn save<'a>(&self, rules: &Rules<impl AsRef<[u8]>>, buffer: &'a mut [u8]) -> Result<&'a [u8], Error> {
        rules.check(self.fingerprint)?;
        let words = self.values.as_ref();
        let held_length = |set: StateSet| members_length(set, set.held(words));
        let (needed, room) = (rules.save_length(held_length), size(buffer.len()));
        let saved = buffer.get_mut(..needed).ok_or(Error::NoRoomToSave { needed: size(needed), room })?;
        let (body, checksum) = saved.split_at_mut(needed - u64::SIZE);
        let (version, length) = (rules.state_sets().next().map_or(1, |_| VERSION), size(body.len() - Header::SIZE));
        let mut cursor = Cursor(body.iter_mut());
        Header { magic: MAGIC, version, length }.write(&mut cursor);
        for (name, kept) in kept(rules) {
            let (kind, value) = match kept {
                Kept::Set(set) => (SET, held_length(set) as i64),
                Kept::Variable(variable) => {
                    saved_value(variable, *words.get(variable.position).ok_or(Error::OtherRules)?)
                }
            };
            Entry { kind, value, name_length: name_length(name)? }.write(&mut cursor);
            cursor.extend(name.bytes());
            let Kept::Set(set) = kept else { continue };
            for member in set.held(words) {
                let name = set.member_name(member);
                Member { item: member.item, name_length: name_length(name)? }.write(&mut cursor);
                cursor.extend(name.bytes());
            }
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

    /// Moves it from the rules that it belongs to, to reloaded ones, and reports each difference. An error changes nothing.
    pub fn migrate<'a>(
        &mut self,
        from: &'a Rules<impl AsRef<[u8]>>,
        to: &'a Rules<impl AsRef<[u8]>>,
        report: impl FnMut(StateChange<'a>),
    ) -> Result<(), Error> {
        let old = *self;
        self.carry_over(to, &old, from, report)
    }
}

impl<S: AsMut<[i64]> + ?Sized> StateIn<S> {
    /// [`State::load`], in place. Bytes after the save are ignored, and an error changes nothing.
    pub fn restore<'a>(
        &mut self,
        rules: &'a Rules<impl AsRef<[u8]>>,
        saved: &'a [u8],
        report: impl FnMut(StateChange<'a>),
    ) -> Result<(), Error> {
        let (mut unread, version) = open(saved)?;
        let entries = core::iter::from_fn(|| take_entry(&mut unread, version)).map(|(name, entry, members)| {
            let members = move || {
                let mut unread = members;
                core::iter::from_fn(move || take_member(&mut unread))
            };
            (name, entry, members)
        });
        self.fill(rules, entries, report)
    }

    /// Becomes a state of `rules` with the values of `old`, a state of `old_rules`: what saving that and
    /// restoring it would give, with no buffer between. An error changes nothing.
    pub fn carry_over<'a, O: AsRef<[i64]> + ?Sized>(
        &mut self,
        rules: &'a Rules<impl AsRef<[u8]>>,
        old: &StateIn<O>,
        old_rules: &'a Rules<impl AsRef<[u8]>>,
        report: impl FnMut(StateChange<'a>),
    ) -> Result<(), Error> {
        old_rules.check(old.fingerprint)?;
        let words = old.values.as_ref().get(..state_words(old_rules.view())).ok_or(Error::OtherRules)?;
        let entries = kept(old_rules).map(|(name, kept)| {
            let ((kind, value), set) = match kept {
                Kept::Set(set) => ((SET, 0), Some(set)),
                Kept::Variable(it) => (saved_value(it, words.get(it.position).copied().unwrap_or_default()), None),
            };
            let named =
                move |set: StateSet<'a>| set.held(words).map(move |member| (set.member_name(member), member.item));
            (name, Entry { kind, value, name_length: 0 }, move || set.into_iter().flat_map(named))
        });
        self.fill(rules, entries, report)
    }

    /// `entries` are in order of name, each with a way to list its members.
    fn fill<'a, M: Iterator<Item = (&'a str, u32)>>(
        &mut self,
        rules: &'a Rules<impl AsRef<[u8]>>,
        entries: impl Iterator<Item = (&'a str, Entry, impl Fn() -> M)>,
        mut report: impl FnMut(StateChange<'a>),
    ) -> Result<(), Error> {
        self.reset(rules)?;
        let (words, mut entries) = (self.values.as_mut(), entries.peekable());
        for (name, kept) in kept(rules) {
            while let Some((name, ..)) = entries.next_if(|(saved, ..)| *saved < name) {
                report(StateChange::Removed { name });
            }
            let Some((_, entry, members)) = entries.next_if(|(saved, ..)| *saved == name) else {
                report(StateChange::Added { name });
                continue;
            };
            match kept {
                Kept::Set(set) if entry.kind == SET => restore_members(set, members, words, &mut report),
                Kept::Variable(variable) if let Some(now) = fit(variable, entry) => {
                    *words.get_mut(variable.position).ok_or(Error::OtherRules)? = now;
                    if now != entry.value && variable.kind() != Kind::Enum {
                        report(StateChange::Clamped { name, saved: entry.value, now });
                    }
                }
                _ => report(StateChange::Reset { name }),
            }
        }
        entries.for_each(|(name, ..)| report(StateChange::Removed { name }));
        Ok(())
    }
}

fn restore_members<'a, M: Iterator<Item = (&'a str, u32)>>(
    set: StateSet<'a>,
    members: impl Fn() -> M,
    words: &mut [i64],
    report: &mut impl FnMut(StateChange<'a>),
) {
    let name = set.name();
    for (member, item) in members() {
        let by_id = set.find(item);
        let has_name = |(_, record): &(usize, MemberRecord)| set.member_name(*record) == member;
        let by_name = by_id.filter(has_name).or_else(|| set.members.iter().enumerate().find(has_name));
        match (by_name, by_id.map(|(position, record)| (position, set.member_name(record)))) {
            (Some((position, _)), _) => _ = set.put(words, position, true),
            // The id may instead have passed to another item of the save.
            (None, Some((position, now))) if members().all(|(other, _)| other != now) => {
                set.put(words, position, true);
                report(StateChange::MemberRenamed { name, member, now });
            }
            _ => report(StateChange::MemberRemoved { name, member }),
        }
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
