//! Tables that differ only in their items become calls of one private table.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::syntax::quote_name;

use super::Writer;
use crate::import::minecraft::id::Id;
use crate::import::minecraft::rules::{Table, snake_case};
use crate::import::writer::{self, beside_or_below};
use crate::text::words::count;

/// Stands on each side of an item's number in a template. No name holds it.
const MARK: char = '\u{1}';
const FEWEST_TABLES: usize = 3;
const MOST_PARAMETERS: usize = 4;
/// A shorter template reads better than a call would.
const SHORTEST: usize = 32;

/// A table's lines, with numbers in place of its items.
pub(super) struct Body {
    pub template: String,
    pub items: Vec<Id>,
}

impl Body {
    pub(super) fn filled(&self, name: impl Fn(usize) -> String) -> String {
        let parts = self.template.split(MARK).enumerate();
        parts
            .map(|(index, part)| part.parse().ok().filter(|_| index % 2 == 1).map_or_else(|| part.to_owned(), &name))
            .collect()
    }
}

/// Numbers items in order of first mention.
#[derive(Default)]
pub(super) struct Slots {
    numbers: HashMap<Id, usize>,
    items: Vec<Id>,
}

impl Slots {
    pub(super) fn mark(&mut self, item: &Id) -> String {
        let number = *self.numbers.entry(item.clone()).or_insert(self.items.len());
        if number == self.items.len() {
            self.items.push(item.clone());
        }
        format!("{MARK}{number}{MARK}")
    }

    pub(super) fn take(&mut self) -> Vec<Id> {
        std::mem::take(self).items
    }
}

impl Writer<'_> {
    /// Rewrites the bodies that share a shape, and gives the shapes' declarations.
    pub(super) fn share(&self, tables: &[&Table], bodies: &mut [Body]) -> Vec<String> {
        let mut groups: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, body) in bodies.iter().enumerate().filter(|(_, body)| body.template.len() >= SHORTEST) {
            groups.entry(&body.template).or_default().push(index);
        }
        let mut groups: Vec<_> = groups.into_values().filter(|group| group.len() >= FEWEST_TABLES).collect();
        // The largest group has first choice of a name.
        groups.sort_by_key(|group| (usize::MAX - group.len(), group[0]));

        let mut taken: HashSet<String> = tables.iter().map(|table| table.id.to_string()).collect();
        let mut shapes = BTreeMap::new();
        for group in groups {
            let members: Vec<_> = group.iter().map(|&index| (&tables[index].id, &bodies[index])).collect();
            let (example, model) = members[0];
            let varies = |&slot: &usize| members.iter().any(|(_, body)| body.items[slot] != model.items[slot]);
            let slots: Vec<_> = (0..model.items.len()).filter(varies).collect();
            if slots.len() > MOST_PARAMETERS {
                continue;
            }
            let kind = usual_last_word(members.iter().map(|(table, _)| *table)).map(|word| format!("{word}_drops"));
            let name = unused(kind, &format!("like_{}", example.last_segment()), |name| taken.insert(name.to_owned()));
            let parameters = self.parameters(&members, &slots);
            let lines = model
                .filled(|slot| parameters.get(&slot).cloned().unwrap_or_else(|| self.item(model.items[slot].as_str())));
            let doc = format!("The shape of `{example}` and {}.", count(group.len() - 1, "other table"));
            let head = call(&name, parameters.into_values());
            shapes
                .insert(name.clone(), writer::documented(&doc, &writer::table(&head, true, &beside_or_below(&lines))));

            let template = writer::roll(&call(&name, slots.iter().map(|slot| format!("{MARK}{slot}{MARK}"))));
            group.iter().for_each(|&index| bodies[index].template.clone_from(&template));
        }
        shapes.into_values().collect()
    }

    fn parameters(&self, members: &[(&Id, &Body)], slots: &[usize]) -> BTreeMap<usize, String> {
        let model = members[0].1;
        // A parameter must not hide anything that the shape's lines mention.
        let mut taken: HashSet<_> =
            model.template.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_owned).collect();
        taken.extend(model.items.iter().map(Id::to_string));
        let mut name = |slot: usize| {
            let is_block = members.iter().all(|(table, body)| table.own_block().as_ref() == Some(&body.items[slot]));
            let word = if is_block {
                Some("block".to_owned())
            } else {
                usual_last_word(members.iter().map(|(_, body)| &body.items[slot]))
            };
            unused(word, "drop", |name| {
                !self.names.is_taken(name) && quote_name(name) == name && taken.insert(name.to_owned())
            })
        };
        slots.iter().map(|&slot| (slot, name(slot))).collect()
    }
}

fn call(name: &str, arguments: impl Iterator<Item = String>) -> String {
    let arguments = arguments.collect::<Vec<_>>().join(", ");
    if arguments.is_empty() { name.to_owned() } else { format!("{name}({arguments})") }
}

/// The word that at least two in three of the names end in.
fn usual_last_word<'a>(ids: impl ExactSizeIterator<Item = &'a Id>) -> Option<String> {
    let total = ids.len();
    let mut tally: HashMap<&str, usize> = HashMap::new();
    ids.for_each(|id| *tally.entry(id.last_segment().rsplit('_').next().unwrap_or_default()).or_default() += 1);
    tally.into_iter().find(|(_, count)| count * 3 >= total * 2).map(|(word, _)| word.to_owned())
}

/// `best` if `claim` grants it, or else `fallback`, numbered if need be.
fn unused(best: Option<String>, fallback: &str, mut claim: impl FnMut(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{fallback}_{number}"));
    let candidates = best.into_iter().chain([fallback.to_owned()]).chain(numbered);
    candidates.map(|name| snake_case(&name)).find(|name| claim(name)).unwrap_or_default()
}
