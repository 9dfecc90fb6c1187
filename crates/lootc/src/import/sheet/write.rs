//! A [`Book`] as rules.

use std::collections::{BTreeSet, HashSet};

use crate::number::Number;
use crate::syntax::{quote_label, quote_name, quote_table_name, quote_tag};

use super::amounts::Count;
use super::catalogue::{Facts, Property, Value};
use super::drops::{Drop, Gift, Odds, Part};
use super::header::folded;
use super::reader::Book;
use crate::import::output::{self, File};
use crate::import::text::{braces, enumeration, type_name};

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

struct Writer<'a> {
    book: &'a Book,
    items: Vec<Spelling>,
    item_names: HashSet<String>,
    tables: Vec<Spelling>,
}

/// The files, and a note for each thing in them that a person should look at.
pub(super) fn drafts(book: &Book) -> (Vec<File>, Vec<String>) {
    let items = book.items.spellings("item");
    let item_names = items.iter().map(|(name, _)| name.clone()).collect();
    let writer = Writer { book, items, item_names, tables: book.table_names.spellings("table") };
    let mut notes = Vec::new();

    let facts = &book.catalogue.facts;
    let tags: BTreeSet<_> = facts.iter().flat_map(|facts| &facts.tags).collect();
    let tags = tags.into_iter().map(|tag| format!("tag {}", quote_tag(tag)));
    let properties: Vec<_> = book.catalogue.properties.iter().map(|property| declare(property, &mut notes)).collect();
    let items = facts.iter().enumerate().map(|(index, facts)| writer.item(index, facts));
    let mut drafts =
        output::drafts("items", "Imported from a spreadsheet.", properties.into_iter().chain(tags).chain(items));
    drafts.extend(output::drafts(
        "tables",
        "Imported from a spreadsheet.",
        (0..book.tables.len()).map(|table| writer.table(table)),
    ));
    (drafts, notes)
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
        (Some(least), Some(most)) => format!("property {name}: {}..{}", least.min(0), most.max(0)),
        _ if words.is_empty() => format!("property {name}: bool"),
        _ => {
            let kind = type_name(&property.name);
            format!("{}\nproperty {name}: {kind}", enumeration(&format!("enum {kind}"), words))
        }
    }
}

fn label((_, label): &Spelling) -> String {
    label.as_ref().map(|label| format!(" {}", quote_label(label))).unwrap_or_default()
}

fn range(count: Count) -> String {
    if count.least == count.most { count.least.to_string() } else { format!("{}..{}", count.least, count.most) }
}

/// `1.125` could be read as over a thousand, so it gets another digit.
fn weight(value: &Number) -> String {
    match crate::text::number::decimal(value) {
        Some(decimal)
            if decimal.split_once('.').is_some_and(|(_, places)| places.len() == 3) && *value > Number::ONE =>
        {
            decimal + "0"
        }
        Some(decimal) => decimal,
        None => format!("weight {value}"),
    }
}

impl Writer<'_> {
    fn item(&self, index: usize, facts: &Facts) -> String {
        let mut values: Vec<_> = self.book.items.entries[index].id.iter().map(|id| format!("id = {id}")).collect();
        values.extend(facts.is_inactive.then(|| "active = false".to_owned()));
        for (property, value) in &facts.values {
            let name = &self.book.catalogue.properties[*property].name;
            let value = match value {
                Value::Whole(whole) => whole.to_string(),
                Value::Truth(truth) => truth.to_string(),
                Value::Word(word) if self.item_names.contains(word) => {
                    format!("{}.{}", type_name(name), quote_name(word))
                }
                Value::Word(word) => quote_name(word).into(),
            };
            values.push(format!("{} = {value}", quote_name(name)));
        }
        let doc = facts.doc.as_ref().map(|doc| format!("/// {doc}\n")).unwrap_or_default();
        let tags: String = facts.tags.iter().map(|tag| format!(" {}", quote_tag(tag))).collect();
        let values = if values.is_empty() { String::new() } else { format!(" {{ {} }}", values.join(", ")) };
        format!("{doc}item {}{}{tags}{values}", quote_name(&self.items[index].0), label(&self.items[index]))
    }

    fn table(&self, index: usize) -> String {
        let parts: Vec<_> = self.book.tables[index].parts.iter().map(|part| self.part(part)).collect();
        let spelling = &self.tables[index];
        format!("table {}{} {}", quote_table_name(&spelling.0), label(spelling), braces(&parts.join("\n")))
    }

    fn part(&self, part: &Part) -> String {
        let mut lines: Vec<_> = part.rows.iter().map(|drop| self.line(drop, part.is_pick)).collect();
        let total = part.total_chance();
        if part.is_pick && total > Number::ZERO && total < Number::ONE {
            lines.push("rest: nothing".to_owned());
        }
        let times = part.rolls.filter(|rolls| *rolls != Count::ONE).map(|rolls| range(rolls) + " ");
        match (lines.join("\n"), times) {
            (text, _) if lines.iter().all(|line| line.starts_with("//")) => text,
            (text, times) if part.is_pick => format!("pick {}{}", times.unwrap_or_default(), braces(&text)),
            (text, Some(times)) => format!("repeat {times}{}", braces(&text)),
            (text, None) => text,
        }
    }

    /// A row that can never happen is kept as a comment.
    fn line(&self, drop: &Drop, is_in_pick: bool) -> String {
        let (odds, size) = match &drop.odds {
            Odds::Chance(chance) if chance.value == Number::ONE && !is_in_pick => (String::new(), &chance.value),
            Odds::Chance(chance) if chance.is_fraction && !chance.value.is_int() => {
                (format!("{}: ", chance.value), &chance.value)
            }
            Odds::Chance(chance) => (format!("{}: ", crate::text::number::show_chance(&chance.value)), &chance.value),
            Odds::Weight(value) => (format!("{}: ", weight(value)), value),
        };
        let action = match &drop.gift {
            Gift::Nothing => "nothing".to_owned(),
            Gift::Item(item) if drop.count == Count::ONE => quote_name(&self.items[*item].0).into(),
            Gift::Item(item) => format!("{} x {}", quote_name(&self.items[*item].0), range(drop.count)),
            Gift::Table(name) => {
                let roll = format!("roll {}", quote_table_name(&self.tables[self.book.table_names.named(name)[0]].0));
                if drop.count == Count::ONE { roll } else { format!("repeat {} {{ {roll} }}", range(drop.count)) }
            }
        };
        let note = drop.note.as_ref().map(|note| format!(" // {note}")).unwrap_or_default();
        format!("{}{odds}{action}{note}", if *size == Number::ZERO { "// " } else { "" })
    }
}
