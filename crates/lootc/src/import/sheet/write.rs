//! A [`Book`] as rules.

use std::collections::{BTreeSet, HashSet};

use super::amounts::{Chance, Count};
use super::catalogue::{Facts, Property, Value};
use super::conditions::When;
use super::drops::{Drop, Gift, Odds};
use super::groups::{Block, Part};
use super::header::folded;
use super::reader::Book;
use super::register::slug;
use crate::import::output::{File, Note};
use crate::import::text::quoted;
use crate::import::writer::{self, Line, braces, enumeration, type_name};
use crate::number::Number;
use crate::syntax::{quote_name, quote_table_name, quote_tag};
use crate::text::number::show_chance;

const HEADING: &str = "Imported from a spreadsheet.";
/// The tiers that games agree on the order of, commonest first, in the languages of the headers.
const TIERS: [&str; 7] = [
    "junk poor trash",
    "common normal comum comun commun",
    "uncommon incomum poco_comun peu_commun",
    "rare raro rara",
    "very_rare muito_raro",
    "epic epico epica epique",
    "legendary lendario lendaria legendario legendaire",
];

type Spelling = (String, Option<String>);

struct Printer<'a> {
    book: &'a Book<'a>,
    items: Vec<Spelling>,
    /// The names of the items and the inputs, which are one set.
    values: HashSet<String>,
    tables: Vec<Spelling>,
    flags: Vec<String>,
    /// The input, and its variants.
    mode: (String, Vec<String>),
}

/// The files, and a note for each thing in them that a person should look at.
pub(super) fn drafts(book: &Book, tables: &[Vec<Block>]) -> (Vec<File>, Vec<Note>) {
    let items = book.items.spellings("item");
    let mut values: HashSet<_> = items.iter().map(|(name, _)| name.clone()).collect();
    let mut claim = |mut name: String| {
        while !values.insert(name.clone()) {
            name += "_input";
        }
        name
    };
    let inputs = &book.inputs;
    let flags = inputs.flags.keys().cloned().map(&mut claim).collect();
    let mut modes: Vec<_> = inputs.modes.iter().cloned().collect();
    modes.extend((modes.len() < inputs.mode_count()).then(|| format!("not_{}", modes[0])));
    let mode = inputs.mode.as_deref().map(slug).map(|name| {
        let is_a_property = book.catalogue.properties.iter().any(|property| property.name == name);
        claim(if is_a_property { name + "_input" } else { name })
    });
    let printer = Printer {
        book,
        items,
        values,
        tables: book.table_names.spellings("table"),
        flags,
        mode: (mode.unwrap_or_default(), modes),
    };
    let mut notes = Vec::new();

    let facts = &book.catalogue.facts;
    let tags: BTreeSet<_> = facts.iter().flat_map(|facts| &facts.tags).collect();
    let tags = tags.into_iter().map(|tag| format!("tag {}", quote_tag(tag)));
    let properties: Vec<_> = book.catalogue.properties.iter().map(|property| declare(property, &mut notes)).collect();
    let items = facts.iter().enumerate().map(|(index, facts)| printer.item(index, facts));
    let mut drafts = writer::files("items", HEADING, properties.into_iter().chain(tags).chain(items));
    drafts.extend(writer::files("inputs", HEADING, printer.inputs(&mut notes)));
    drafts.extend(writer::files(
        "tables",
        HEADING,
        tables.iter().enumerate().map(|(index, blocks)| printer.table(index, blocks)),
    ));
    (drafts, notes.into_iter().map(Note::Remark).collect())
}

fn declare(property: &Property, notes: &mut Vec<String>) -> String {
    let mut words: Vec<_> = property
        .values
        .iter()
        .filter_map(|value| if let Value::Word(word) = value { Some(word.as_str()) } else { None })
        .collect();
    let wholes =
        property.values.iter().filter_map(|value| if let Value::Whole(whole) = value { Some(*whole) } else { None });
    let name = quote_name(&property.name);
    if property.name == "rarity" {
        let rank = |tier: &&str| match tier.strip_prefix("tier_").and_then(|number| number.parse::<usize>().ok()) {
            Some(number) => Some(number),
            None => TIERS.iter().position(|names| names.split(' ').any(|name| name == folded(tier))),
        };
        words.sort_by_key(|tier| rank(tier).unwrap_or(usize::MAX));
        if words.iter().any(|tier| rank(tier).is_none() || tier.starts_with("tier_")) {
            notes.push(format!("check that `rarity` in items.loot has the commonest first: {}", words.join(", ")));
        }
        return enumeration("rarity", words);
    }
    match (wholes.clone().min(), wholes.max()) {
        (Some(least), Some(most)) => writer::property(&name, &format!("{}..{}", least.min(0), most.max(0))),
        _ if words.is_empty() => writer::property(&name, "bool"),
        _ => writer::enum_for(&property.name, words) + "\n" + &writer::property(&name, &type_name(&property.name)),
    }
}

fn range(count: Count) -> String {
    writer::range(count.least, count.most)
}

fn share(chance: &Chance) -> String {
    if chance.is_fraction && !chance.value.is_int() { chance.value.to_string() } else { show_chance(&chance.value) }
}

impl Printer<'_> {
    fn item(&self, index: usize, facts: &Facts) -> String {
        let mut values: Vec<_> = self.book.items.entries[index].id.iter().map(|id| ("id", id.to_string())).collect();
        values.extend(facts.is_inactive.then(|| ("active", "false".to_owned())));
        for (property, value) in &facts.values {
            let name = self.book.catalogue.properties[*property].name.as_str();
            let value = match value {
                Value::Whole(whole) => whole.to_string(),
                Value::Truth(truth) => truth.to_string(),
                Value::Word(word) => writer::variant(name, word, self.values.contains(word)),
            };
            values.push((name, value));
        }
        let (name, label) = &self.items[index];
        let tags: String = facts.tags.iter().map(|tag| format!(" {}", quote_tag(tag))).collect();
        let item = writer::item(&(writer::labelled(&quote_name(name), label.as_deref()) + &tags), &values);
        facts.doc.iter().fold(item, |item, doc| writer::documented(doc, &item))
    }

    fn inputs(&self, notes: &mut Vec<String>) -> Vec<String> {
        let flags = self.flags.iter().zip(self.book.inputs.flags.values());
        let mut inputs: Vec<_> =
            flags.map(|(name, doc)| writer::input(doc, &quote_name(name), "bool", "false")).collect();
        if !inputs.is_empty() {
            notes.push(format!(
                "the rows that have a condition drop only once the engine sets its input: {}",
                quoted(&self.flags, 8)
            ));
        }
        if let (name, modes @ [_, ..]) = (&self.mode.0, &self.mode.1[..]) {
            // With one mode named, the plain case is the other.
            let default = modes.len() - self.book.inputs.modes.len();
            inputs.push(writer::enum_for(name, modes.iter().map(String::as_str)));
            inputs.push(writer::input(
                "Which of the modes is on.",
                &quote_name(name),
                &type_name(name),
                &self.mode(default),
            ));
            notes.push(format!("the input `{name}` is `{}` unless the engine sets it", modes[default]));
        }
        inputs
    }

    fn mode(&self, mode: usize) -> String {
        let (name, modes) = &self.mode;
        writer::variant(name, &modes[mode], self.values.contains(&modes[mode]))
    }

    fn condition(&self, when: &When) -> Option<String> {
        let modes: Vec<_> =
            when.modes.iter().map(|&mode| format!("{} == {}", quote_name(&self.mode.0), self.mode(mode))).collect();
        let mut all: Vec<String> = when.flags.iter().map(|&flag| quote_name(&self.flags[flag]).into()).collect();
        match modes.join(" or ") {
            any if modes.len() > 1 && !all.is_empty() => all.push(format!("({any})")),
            any => all.extend((!any.is_empty()).then_some(any)),
        }
        (!all.is_empty()).then(|| all.join(" and "))
    }

    fn table(&self, index: usize, blocks: &[Block]) -> String {
        let block = |block: &Block| {
            let lines = writer::lines(&block.parts.iter().map(|part| self.part(part)).collect::<Vec<_>>());
            match block.gate.as_ref().filter(|gate| gate.value < Number::ONE) {
                Some(gate) => Line::new(Some(share(gate)), braces(&lines)).to_string(),
                None => lines,
            }
        };
        let (name, label) = &self.tables[index];
        let lines = writer::lines(&blocks.iter().map(block).collect::<Vec<_>>());
        writer::table(&writer::labelled(&quote_table_name(name), label.as_deref()), false, &braces(&lines))
    }

    fn part(&self, part: &Part) -> String {
        let mut lines: Vec<_> = part.rows.iter().map(|drop| self.line(drop, part.is_pick)).collect();
        if lines.iter().all(|line| line.is_off) {
            return writer::lines(&lines);
        }
        let times = range(part.rolls.unwrap_or(Count::ONE));
        if !part.is_pick {
            return writer::repeated(&times, writer::lines(&lines));
        }
        let live = || part.rows.iter().filter(|drop| !drop.is_off);
        let total = part.total_chance();
        if total > Number::ZERO && total < Number::ONE && !live().any(|drop| matches!(drop.odds, Odds::Rest)) {
            lines.push(Line::rest(writer::NOTHING));
        }
        let pick = writer::pick(&times, &writer::lines(&lines));
        let mode = self.condition(&When { flags: Vec::new(), modes: part.mode.into_iter().collect() });
        mode.iter().fold(pick, |pick, mode| writer::when(mode, &braces(&pick)))
    }

    fn line(&self, drop: &Drop, is_in_pick: bool) -> Line {
        let odds = match &drop.odds {
            Odds::Chance(chance) => (is_in_pick || chance.value < Number::ONE).then(|| share(chance)),
            Odds::Weight(value) => Some(writer::weight(value)),
            Odds::Rest => Some(writer::REST.to_owned()),
            Odds::Unknown => None,
        };
        let action = match &drop.gift {
            Gift::Item(item) => writer::drop(&quote_name(&self.items[*item].0), &range(drop.count)),
            Gift::Table(table) => {
                writer::repeated(&range(drop.count), writer::roll(&quote_table_name(&self.tables[*table].0)))
            }
            Gift::Nothing | Gift::Reference(_) => writer::NOTHING.to_owned(),
        };
        let (action, condition) = match self.condition(&drop.when) {
            Some(condition) if is_in_pick && !matches!(drop.odds, Odds::Weight(_)) => {
                (writer::only_if(&condition, &action), None)
            }
            condition => (action, condition),
        };
        Line { odds, action, condition, remark: drop.note.clone(), is_off: drop.is_off }
    }
}
