//! The items, or the tables, that the rows speak of, and the names that they get in the rules.

use std::collections::{BTreeMap, HashMap};

use crate::syntax::is_name;
use unicode_normalization::UnicodeNormalization;

use super::grid::{Cell, Row};
use super::header::Role;
use super::layout::Layout;
use crate::import::problem::{Parsed, Problem};
use crate::import::text::excerpt;

/// What one row calls a thing.
#[derive(Clone, Default)]
pub(super) struct Mention {
    pub id: Option<u32>,
    pub name: Option<String>,
    pub label: Option<String>,
}

#[derive(Default)]
pub(super) struct Register {
    pub entries: Vec<Mention>,
    by_id: HashMap<u32, usize>,
    by_name: HashMap<String, Vec<usize>>,
    by_label: HashMap<String, Vec<usize>>,
}

/// Spellings that differ only in case, in width, in a full stop at the end or in spaces for
/// underscores mean the same thing.
pub(super) fn key(text: &str) -> String {
    let lower =
        text.nfkc().collect::<String>().to_lowercase().replace(['`', '’'], "'").replace(['\u{200c}', '\u{200d}'], "");
    let words: Vec<_> = lower.trim_end_matches('.').split([' ', '_']).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { lower } else { words.join("_") }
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
                Cell::Error(_) => return refuse("is a formula's error, where a name belongs"),
                _ if mention.id.is_none()
                    && mention.name.is_none()
                    && digits.bytes().all(|digit| digit.is_ascii_digit()) =>
                {
                    let Ok(id) = digits.parse() else { return refuse("is too large for an id") };
                    mention.id = Some(id);
                }
                _ if mention.name.is_some() => mention.label = Some(text),
                _ if is_name(&format!("{}_{}", key(&text), u32::MAX)) => mention.name = Some(text),
                _ => return refuse("cannot be a name: it is too long, or holds an invisible character"),
            }
        }
        let given = layout.cell(row, label).map(|(cell, _)| cell.to_string());
        mention.label = given.or(mention.label);
        Ok((mention.id.is_some() || mention.name.is_some()).then_some(mention))
    }

    pub(super) fn shown(&self) -> String {
        self.name.clone().or_else(|| self.id.map(|id| id.to_string())).unwrap_or_default()
    }
}

impl Register {
    pub(super) fn named(&self, name: &str) -> &[usize] {
        self.by_name.get(&key(name)).map_or(&[], Vec::as_slice)
    }

    /// The entry that a row means, added if it is new. A label will do for a name if `by_label`.
    pub(super) fn enter(&mut self, mention: &Mention, by_label: bool, place: &str) -> Parsed<usize> {
        let name = mention.name.as_deref().unwrap_or_default();
        let labelled = self.by_label.get(&key(name)).filter(|_| by_label).map_or(&[][..], Vec::as_slice);
        let namesakes = if self.named(name).is_empty() { labelled } else { self.named(name) };
        let found = match (mention.id, namesakes) {
            (Some(id), _) if let Some(&known) = self.by_id.get(&id) => match &self.entries[known].name {
                Some(other) if mention.name.is_some() && !namesakes.contains(&known) && !labelled.contains(&known) => {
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
        let entry = &mut self.entries[index];
        if let (None, Some(id)) = (entry.id, mention.id) {
            entry.id = Some(id);
            self.by_id.insert(id, index);
        }
        for (own, given, lookup) in [
            (&mut entry.name, &mention.name, &mut self.by_name),
            (&mut entry.label, &mention.label, &mut self.by_label),
        ] {
            if let (None, Some(text)) = (&own, given) {
                *own = Some(text.clone());
                lookup.entry(key(text)).or_default().push(index);
            }
        }
        Ok(index)
    }

    /// The sets of names that differ only in punctuation, and may be one thing typed two ways.
    pub(super) fn lookalikes(&self) -> Vec<Vec<&str>> {
        let mut sets: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for name in self.entries.iter().filter(|entry| entry.id.is_none()).filter_map(|entry| entry.name.as_deref()) {
            sets.entry(slug(name)).or_default().push(name);
        }
        sets.into_values().filter(|names| names.len() > 1).collect()
    }

    /// Each entry's name in the rules, and its label if that says more. Entries that would come
    /// to the same name keep their punctuation, or else take their ids.
    pub(super) fn spellings(&self, kind: &str) -> Vec<(String, Option<String>)> {
        let numbered =
            |stem: &str, entry: &Mention| entry.id.map_or_else(|| stem.to_owned(), |id| format!("{stem}_{id}"));
        let mut names: Vec<_> = self
            .entries
            .iter()
            .map(|entry| entry.name.as_deref().map_or_else(|| numbered(kind, entry), slug))
            .collect();
        let punctuated = |name: &str, entry: &Mention| entry.name.as_deref().map_or_else(|| name.to_owned(), key);
        for respell in [&punctuated as &dyn Fn(&str, &Mention) -> String, &numbered] {
            let mut uses: HashMap<String, usize> = HashMap::new();
            names.iter().for_each(|name| *uses.entry(name.clone()).or_default() += 1);
            for (name, entry) in names.iter_mut().zip(&self.entries).filter(|(name, _)| uses[*name] > 1) {
                *name = respell(name, entry);
            }
        }
        let labelled = |(name, entry): (String, &Mention)| {
            let label = entry.label.clone().or_else(|| entry.name.clone()).filter(|label| *label != name);
            (name, label)
        };
        names.into_iter().zip(&self.entries).map(labelled).collect()
    }
}
