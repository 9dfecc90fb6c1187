//! The items, or the tables, that the rows speak of, and the names that they get in the rules.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexSet;

use crate::syntax::is_name;
use unicode_normalization::UnicodeNormalization;

use super::grid::{Cell, Row};
use super::header::Role;
use super::layout::Layout;
use super::options::Spellings;
use crate::import::problem::{Parsed, Problem};
use crate::import::text::excerpt;

/// What one row calls a thing.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Mention {
    pub id: Option<u32>,
    pub name: Option<String>,
    pub label: Option<String>,
}

#[derive(Default)]
pub(super) struct Register {
    pub entries: Vec<Mention>,
    /// Each name that was taken for an entry's own, and that entry.
    pub respelt: IndexSet<(String, usize)>,
    rule: Option<Spellings>,
    by_id: HashMap<u32, usize>,
    by_name: HashMap<String, Vec<usize>>,
    by_label: HashMap<String, Vec<usize>>,
}

/// Spellings that differ only in case, in width, in a full stop at the end or in a space for an
/// underscore mean the same thing.
fn tight_key(text: &str) -> String {
    let lower =
        text.nfkc().collect::<String>().to_lowercase().replace(['`', '’'], "'").replace(['\u{200c}', '\u{200d}'], "");
    match lower.trim_end_matches('.').trim() {
        "" => lower,
        trimmed => trimmed.replace(' ', "_"),
    }
}

/// The same, without stray underscores, by which some games tell items apart.
pub(super) fn key(text: &str) -> String {
    let tight = tight_key(text);
    let words: Vec<_> = tight.split('_').filter(|word| !word.is_empty()).collect();
    if words.is_empty() { tight } else { words.join("_") }
}

/// `Poção de Vida` becomes `poção_de_vida`. A name such as `mymod:ruby` is kept.
pub(super) fn slug(text: &str) -> String {
    let is_kept = |c: char| unicode_ident::is_xid_continue(c) || (":/".contains(c) && !text.contains(' '));
    let plain = key(&key(text).replace('\'', "").replace(|c| !is_kept(c), " "));
    if plain.trim().is_empty() { key(text) } else { plain }
}

impl Mention {
    /// From a row's cells for the roles of name, id and label. An id that is a word is the
    /// name, and the name beside it is then a label.
    pub(super) fn read(layout: &Layout, row: &Row, [name, id, label]: [Role; 3]) -> Parsed<Option<Self>> {
        let mut mention = Self::default();
        for (cell, column) in [id, name].into_iter().filter_map(|role| layout.cell(row, role)) {
            let text = cell.to_string();
            let refuse = |why: &str| Err(layout.sheet.problem(row, column, format!("`{}` {why}", excerpt(&text))));
            let digits = text.strip_suffix(".0").unwrap_or(&text);
            match cell {
                Cell::Date(_) => return refuse("is a date, where a name belongs: the spreadsheet may have changed it"),
                _ if mention.id.is_none()
                    && mention.name.is_none()
                    && digits.bytes().all(|digit| digit.is_ascii_digit()) =>
                {
                    let Ok(id) = digits.parse() else { return refuse("is too large for an id") };
                    mention.id = Some(id);
                }
                _ if mention.name.is_some() => mention.label = Some(text),
                _ if is_name(&format!("{}_{}", tight_key(&text), u32::MAX)) => mention.name = Some(text),
                _ => return refuse("cannot be a name: it is too long, or holds an invisible character"),
            }
        }
        let given = layout.cell(row, label).map(|(cell, _)| cell.to_string());
        mention.label = given.or(mention.label);
        Ok((mention.id.is_some() || mention.name.is_some()).then_some(mention))
    }

    pub(super) fn named(name: String) -> Self {
        Self { name: Some(name), ..Self::default() }
    }

    pub(super) fn shown(&self) -> String {
        self.name.clone().or_else(|| self.id.map(|id| id.to_string())).unwrap_or_default()
    }
}

impl Register {
    pub(super) fn new(rule: Option<Spellings>) -> Self {
        Self { rule, ..Self::default() }
    }

    fn key(&self, text: &str) -> String {
        match self.rule {
            Some(Spellings::Merge) => key(text),
            Some(Spellings::Apart) | None => tight_key(text),
            Some(Spellings::Exact) => text.to_owned(),
        }
    }

    pub(super) fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(&self.key(name)).map_or(&[], Vec::as_slice)
    }

    pub(super) fn is_same(&self, one: &Mention, other: &Mention) -> bool {
        let name = |mention: &Mention| mention.name.as_deref().map(|name| self.key(name));
        one.id == other.id && (one.id.is_some() || one.name == other.name || name(one) == name(other))
    }

    /// The entry that is meant, if there is just one.
    pub(super) fn only(&self, mention: &Mention) -> Option<usize> {
        let name = mention.name.as_deref().unwrap_or_default();
        match self.named(name) {
            &[only] => Some(only),
            [] => self.by_id.get(&mention.id.or_else(|| name.parse().ok())?).copied(),
            _ => None,
        }
    }

    /// Adds an entry that is called what another is.
    pub(super) fn add_namesake(&mut self, entry: usize) {
        let namesake = self.entries[entry].clone();
        namesake.id.map(|id| self.by_id.remove(&id));
        if let Some(name) = &namesake.name {
            self.by_name.entry(self.key(name)).or_default().push(self.entries.len());
        }
        self.entries.push(namesake);
    }

    /// The entry that a row means, added if it is new. A label will do for a name if `by_label`.
    pub(super) fn enter(&mut self, mention: &Mention, by_label: bool, place: &str) -> Parsed<usize> {
        let name = mention.name.as_deref().unwrap_or_default();
        let labelled = self.by_label.get(&self.key(name)).filter(|_| by_label).map_or(&[][..], Vec::as_slice);
        let namesakes = if self.named(name).is_empty() { labelled } else { self.named(name) };
        let found = match (mention.id, namesakes) {
            (Some(id), _) if let Some(&known) = self.by_id.get(&id) => match &self.entries[known].name {
                Some(other) if mention.name.is_some() && key(other) != key(name) && !labelled.contains(&known) => {
                    return Err(Problem::new(place, format!("the id {id} is given to both `{other}` and `{name}`")));
                }
                _ => Some(known),
            },
            (Some(_), &[only]) if self.entries[only].id.is_none() => Some(only),
            (Some(_), _) | (None, []) => None,
            (None, &[only]) => Some(only),
            (None, several) => {
                let message = format!("`{name}` could be any of the {} that are called that", several.len());
                return Err(Problem::new(place, message).help("give its id or its own name instead"));
            }
        };
        let index = found.unwrap_or(self.entries.len());
        self.entries.extend(found.is_none().then(Mention::default));
        let keys = [&mention.name, &mention.label].map(|text| text.as_deref().map(|text| self.key(text)));
        let entry = &mut self.entries[index];
        if mention.id.is_none() && entry.name.as_deref().is_some_and(|own| own != name && key(own) == key(name)) {
            self.respelt.insert((name.to_owned(), index));
        }
        if let (None, Some(id)) = (entry.id, mention.id) {
            entry.id = Some(id);
            self.by_id.insert(id, index);
        }
        let slots = [
            (&mut entry.name, &mention.name, &mut self.by_name),
            (&mut entry.label, &mention.label, &mut self.by_label),
        ];
        for ((own, given, lookup), key) in slots.into_iter().zip(keys) {
            if let (None, Some(key)) = (&own, key) {
                own.clone_from(given);
                lookup.entry(key).or_default().push(index);
            }
        }
        Ok(index)
    }

    /// The sets of names that differ only in stray underscores, with no ids to tell them apart.
    pub(super) fn doubtful(&self) -> Vec<Vec<&str>> {
        let mut sets: BTreeMap<String, (IndexSet<&str>, bool)> = BTreeMap::new();
        for (name, entry) in self.entries.iter().filter_map(|entry| Some((entry.name.as_deref()?, entry))) {
            let (names, lacks_id) = sets.entry(key(name)).or_default();
            names.insert(name);
            *lacks_id |= entry.id.is_none();
        }
        let sets = sets.into_values().filter(|(names, lacks_id)| *lacks_id && names.len() > 1 && self.rule.is_none());
        sets.map(|(names, _)| names.into_iter().collect()).collect()
    }

    /// The sets of names that differ only in punctuation, and may be one thing typed two ways.
    pub(super) fn lookalikes(&self) -> Vec<Vec<&str>> {
        let mut sets: BTreeMap<String, IndexSet<&str>> = BTreeMap::new();
        for name in self.entries.iter().filter(|entry| entry.id.is_none()).filter_map(|entry| entry.name.as_deref()) {
            sets.entry(slug(name)).or_default().insert(name);
        }
        sets.into_values().filter(|names| names.len() > 1).map(|names| names.into_iter().collect()).collect()
    }

    /// Each entry's name in the rules, and its label if that says more. Entries that would come
    /// to the same name keep their punctuation, or else take their ids, or else are numbered.
    pub(super) fn spellings(&self, kind: &str) -> Vec<(String, Option<String>)> {
        let numbered =
            |stem: &str, entry: &Mention| entry.id.map_or_else(|| stem.to_owned(), |id| format!("{stem}_{id}"));
        let mut names: Vec<_> = self
            .entries
            .iter()
            .map(|entry| entry.name.as_deref().map_or_else(|| numbered(kind, entry), slug))
            .collect();
        let punctuated = |name: &str, entry: &Mention| entry.name.as_deref().map_or_else(|| name.to_owned(), key);
        let underscored = |name: &str, entry: &Mention| {
            entry.name.as_deref().filter(|_| entry.id.is_none()).map_or_else(|| name.to_owned(), tight_key)
        };
        for respell in [&punctuated as &dyn Fn(&str, &Mention) -> String, &numbered, &underscored] {
            let mut uses: HashMap<String, usize> = HashMap::new();
            names.iter().for_each(|name| *uses.entry(name.clone()).or_default() += 1);
            for (name, entry) in names.iter_mut().zip(&self.entries).filter(|(name, _)| uses[*name] > 1) {
                *name = respell(name, entry);
            }
        }
        let mut taken: HashSet<_> = names.iter().cloned().collect();
        let mut next: HashMap<String, usize> = HashMap::new();
        for name in &mut names {
            let number = next.entry(name.clone()).and_modify(|number| *number += 1).or_insert(1);
            while *number > 1 && !taken.insert(format!("{name}_{number}")) {
                *number += 1;
            }
            if *number > 1 {
                *name = format!("{name}_{number}");
            }
        }
        let labelled = |(name, entry): (String, &Mention)| {
            let label = entry.label.clone().or_else(|| entry.name.clone()).filter(|label| *label != name);
            (name, label)
        };
        names.into_iter().zip(&self.entries).map(labelled).collect()
    }
}
