//! State variables that hold items, a bit for each.

use crate::format::extensions::{Extension, MemberRecord, SetRecord};
use crate::format::wire::List;
use crate::format::{Section, View};
use crate::{Error, Rules, StateIn};

/// A state variable that is a `set of` items.
#[derive(Clone, Copy, Debug)]
pub struct StateSet<'a> {
    view: View<'a>,
    name: u32,
    pub(crate) members: List<'a, MemberRecord>,
    first_word: usize,
}

impl<'a> StateSet<'a> {
    /// They end early if a set's members are missing.
    pub(crate) fn all(view: View<'a>) -> impl Iterator<Item = Self> {
        let (mut first_word, mut first_member) = (view.variables(Section::States).count(), 0u32);
        view.extension(Extension::Sets).iter().map_while(move |SetRecord { name, members: count }| {
            let members = view.extension(Extension::Members).part(first_member, count)?;
            let set = Self { view, name, members, first_word };
            (first_word, first_member) = (set.words().end, first_member.checked_add(count)?);
            Some(set)
        })
    }

    /// Its name, which is kept even if names are stripped.
    pub fn name(self) -> &'a str {
        self.view.text(self.name).unwrap_or_default()
    }

    /// The ids of the items that it can hold, ascending.
    pub fn items(self) -> impl ExactSizeIterator<Item = u32> + use<'a> {
        (0..self.members.count()).map(move |position| self.members.get(position).map_or(0, |member| member.item))
    }

    /// The name under which a save holds one of those items. It is kept even if names are stripped.
    pub fn item_name(self, item: u32) -> Option<&'a str> {
        self.find(item).map(|(_, member)| self.member_name(member))
    }

    /// Where its bits lie in the state.
    pub(crate) fn words(self) -> core::ops::Range<usize> {
        self.first_word..self.first_word + self.members.count().div_ceil(64)
    }

    pub(crate) fn member_name(self, member: MemberRecord) -> &'a str {
        self.view.text(member.name).unwrap_or_default()
    }

    pub(crate) fn find(self, item: u32) -> Option<(usize, MemberRecord)> {
        self.members.search(|member| member.item.cmp(&item))
    }

    fn has(self, state: &[i64], position: usize) -> bool {
        state.get(self.first_word + position / 64).is_some_and(|word| word >> (position % 64) & 1 == 1)
    }

    /// Tells whether that changed it.
    pub(crate) fn put(self, state: &mut [i64], position: usize, held: bool) -> bool {
        let changes = self.has(state, position) != held;
        if let Some(word) = state.get_mut(self.first_word + position / 64) {
            *word ^= i64::from(changes) << (position % 64);
        }
        changes
    }

    pub(crate) fn held<'s>(self, state: &'s [i64]) -> impl Iterator<Item = MemberRecord> + use<'a, 's> {
        let members = self.members.iter().enumerate();
        members.filter_map(move |(position, member)| self.has(state, position).then_some(member))
    }
}

/// How many words the variables and the sets take.
pub(crate) fn state_words(view: View) -> usize {
    StateSet::all(view).last().map_or(view.variables(Section::States).count(), |set| set.words().end)
}

impl<B: AsRef<[u8]>> Rules<B> {
    /// Every set in the state. [`Rules::state_variables`] has the rest.
    pub fn state_sets(&self) -> impl Iterator<Item = StateSet<'_>> {
        StateSet::all(self.view())
    }

    /// The set of that name.
    pub fn state_set(&self, name: &str) -> Result<StateSet<'_>, Error> {
        self.state_sets().find(|set| set.name() == name).ok_or(Error::UnknownState)
    }

    fn set_in(&self, fingerprint: u64, words: usize, name: &str) -> Result<StateSet<'_>, Error> {
        self.check(fingerprint)?;
        let set = self.state_set(name)?;
        if set.words().end <= words { Ok(set) } else { Err(Error::OtherRules) }
    }
}

impl<S: AsMut<[i64]> + ?Sized> StateIn<S> {
    /// Adds an item to a set, and tells whether it was new there.
    pub fn insert(&mut self, rules: &Rules<impl AsRef<[u8]>>, set: &str, item: u32) -> Result<bool, Error> {
        let words = self.values.as_mut();
        let set = rules.set_in(self.fingerprint, words.len(), set)?;
        let (position, _) = set.find(item).ok_or(Error::NotInSetType { item })?;
        Ok(set.put(words, position, true))
    }

    /// Takes an item out of a set, and tells whether it was there.
    pub fn remove(&mut self, rules: &Rules<impl AsRef<[u8]>>, set: &str, item: u32) -> Result<bool, Error> {
        let words = self.values.as_mut();
        let set = rules.set_in(self.fingerprint, words.len(), set)?;
        Ok(set.find(item).is_some_and(|(position, _)| set.put(words, position, false)))
    }

    /// Empties a set.
    pub fn clear_set(&mut self, rules: &Rules<impl AsRef<[u8]>>, set: &str) -> Result<(), Error> {
        let words = self.values.as_mut();
        let set = rules.set_in(self.fingerprint, words.len(), set)?;
        words[set.words()].fill(0);
        Ok(())
    }
}

impl<S: AsRef<[i64]> + ?Sized> StateIn<S> {
    /// Whether a set holds an item.
    pub fn contains(&self, rules: &Rules<impl AsRef<[u8]>>, set: &str, item: u32) -> Result<bool, Error> {
        let words = self.values.as_ref();
        let set = rules.set_in(self.fingerprint, words.len(), set)?;
        Ok(set.find(item).is_some_and(|(position, _)| set.has(words, position)))
    }

    /// The ids of the items in a set, ascending.
    pub fn members<'a, B: AsRef<[u8]>>(
        &'a self,
        rules: &'a Rules<B>,
        set: &str,
    ) -> Result<impl Iterator<Item = u32> + use<'a, B, S>, Error> {
        let words = self.values.as_ref();
        Ok(rules.set_in(self.fingerprint, words.len(), set)?.held(words).map(|member| member.item))
    }
}
