//! What the sheets say about items: a catalogue's rows, and the same columns beside a drop.

use std::collections::{BTreeSet, HashSet};

use crate::number;

use super::figure::{self, Doubt};
use super::grid::{Cell, Row};
use super::header::{Role, folded};
use super::layout::Column;
use super::reader::Reader;
use super::register::{Mention, slug};
use crate::import::problem::{Parsed, Problem};
use crate::import::text::excerpt;

pub(super) const ITEM: [Role; 3] = [Role::Item, Role::ItemId, Role::ItemLabel];
/// A column of more words than this, or of longer ones, is prose and no set of kinds.
const MOST_VARIANTS: usize = 64;
const LONGEST_WORD: usize = 40;
const BUILT_IN: [&str; 3] = ["id", "active", "rarity"];

#[derive(Default)]
pub(super) struct Catalogue {
    /// One for each entry of the register of items.
    pub facts: Vec<Facts>,
    /// The rarity is one of them.
    pub properties: Vec<Property>,
}

#[derive(Default)]
pub(super) struct Facts {
    pub is_listed: bool,
    pub is_inactive: bool,
    pub doc: Option<String>,
    pub tags: BTreeSet<String>,
    /// By position in `properties`.
    pub values: Vec<(usize, Value)>,
}

pub(super) struct Property {
    pub name: String,
    /// In the order met.
    pub values: Vec<Value>,
    seen: HashSet<Value>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Value {
    Whole(i64),
    Truth(bool),
    Word(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Whole,
    Truth,
    Word,
}

pub(super) fn truth(cell: &Cell) -> Option<bool> {
    match folded(&cell.to_string()).as_str() {
        "true" | "yes" | "y" | "t" | "1" | "sim" | "verdadeiro" | "si" | "verdadero" | "oui" | "vrai" | "ja"
        | "wahr" | "x" | "✓" | "✔" | "1.0" => Some(true),
        "false" | "no" | "n" | "f" | "0" | "nao" | "falso" | "non" | "faux" | "nein" | "falsch" | "0.0" => Some(false),
        _ => None,
    }
}

impl Reader<'_, '_> {
    pub(super) fn catalogue(&mut self) {
        let layout = self.layout;
        self.book.problems.extend(layout.rivals.iter().cloned());
        let columns: Vec<_> = layout.others.iter().filter_map(|column| self.property_column(column)).collect();
        let mut listed = HashSet::new();
        for row in layout.rows() {
            let outcome = self.catalogue_row(row, &columns, &mut listed);
            self.keep(outcome);
        }
    }

    fn catalogue_row(
        &mut self,
        row: &Row,
        columns: &[(usize, String, Kind)],
        listed: &mut HashSet<usize>,
    ) -> Parsed<()> {
        let place = self.layout.sheet.row_place(row);
        self.layout.check(row, false)?;
        let mention =
            Mention::read(self.layout, row, ITEM)?.ok_or_else(|| Problem::new(&place, "this row names no item"))?;
        let item = self.item(row, &mention, &place)?;
        if !listed.insert(item) {
            return Err(Problem::new(place, format!("the catalogue lists `{}` twice", mention.shown())).help(
                "if these rows are drops, name their columns: --column 'table=HEADER' --column 'chance=HEADER'",
            ));
        }
        let facts = &mut self.book.catalogue.facts[item];
        facts.is_listed = true;
        facts.doc = self.layout.figure(row, Role::Note).map(|(cell, _)| cell.to_string()).or(facts.doc.take());
        facts.is_inactive |= !self.layout.is_active(row)?;
        for (column, name, kind) in columns {
            let Some(cell) = row.get(*column).filter(|cell| !cell.is_placeholder()) else { continue };
            let value = match kind {
                Kind::Whole => self.settle(self.whole(cell), "a number", row, (cell, *column)).map(Value::Whole),
                Kind::Truth => truth(cell).map(Value::Truth),
                Kind::Word => Some(Value::Word(slug(&cell.to_string()))),
            };
            value.into_iter().try_for_each(|value| self.book.catalogue.set(item, name, value, &place))?;
        }
        Ok(())
    }

    fn whole(&self, cell: &Cell) -> Result<i64, Doubt> {
        number::whole(&figure::signed(cell, self.mark)?)
            .filter(|_| !matches!(cell, Cell::Share(_)))
            .ok_or(Doubt::NotWhole)
    }

    /// A column's position, property and kind. None, with a note, if no property can hold it.
    fn property_column(&mut self, column: &Column) -> Option<(usize, String, Kind)> {
        let cells: Vec<_> =
            self.layout.rows().filter_map(|row| row.get(column.index)).filter(|cell| !cell.is_placeholder()).collect();
        let words: HashSet<_> = cells.iter().map(|cell| slug(&cell.to_string())).collect();
        let is_word = |word: &String| word.len() <= LONGEST_WORD && word.starts_with(char::is_alphabetic);
        let name = slug(&column.header);
        let kind = match &cells[..] {
            [] => return None,
            _ if self.layout.header.get(column.index).is_none() => None,
            _ if cells.iter().any(|cell| matches!(cell, Cell::Error(_) | Cell::Uncalculated(_))) => None,
            _ if !is_word(&name) || BUILT_IN.contains(&name.as_str()) => None,
            _ if cells.iter().all(|cell| matches!(self.whole(cell), Ok(_) | Err(Doubt::Thousands))) => {
                Some(Kind::Whole)
            }
            _ if cells.iter().all(|cell| truth(cell).is_some()) => Some(Kind::Truth),
            _ if words.len() <= MOST_VARIANTS && words.iter().all(is_word) => Some(Kind::Word),
            _ => None,
        };
        if kind.is_none() {
            let header = excerpt(&column.header);
            self.note(format!("`{header}` is left out: a property has a name of its own, and holds whole numbers, yes and no, or a few words"));
        }
        Some((column.index, name, kind?))
    }

    /// The item that a row names, with the tags and the rarity that the row gives it.
    pub(super) fn item(&mut self, row: &Row, mention: &Mention, place: &str) -> Parsed<usize> {
        let item = self.book.items.enter(mention, self.layout.has_drops, place)?;
        let catalogue = &mut self.book.catalogue;
        catalogue.facts.resize_with(self.book.items.entries.len(), Facts::default);
        let word = |text: &str| match slug(text) {
            word if word.len() <= LONGEST_WORD => Ok(word),
            _ => Err(Problem::new(place, format!("`{}` is too long for a tag or a rarity", excerpt(text)))),
        };
        if let Some((cell, _)) = self.layout.figure(row, Role::Tags) {
            let text = cell.to_string();
            let marks: &[char] = if text.contains([',', ';', '|', '#']) { &[',', ';', '|', '#'] } else { &[' '] };
            for tag in text.split(marks).filter(|tag| !tag.trim().is_empty()) {
                catalogue.facts[item].tags.insert(word(tag.trim())?);
            }
        }
        if let Some((cell, _)) = self.layout.figure(row, Role::Rarity) {
            let tier = word(&cell.to_string())?;
            let tier = if tier.starts_with(char::is_numeric) { format!("tier_{tier}") } else { tier };
            catalogue.set(item, "rarity", Value::Word(tier), place)?;
        }
        Ok(item)
    }
}

impl Catalogue {
    fn set(&mut self, item: usize, name: &str, value: Value, place: &str) -> Parsed<()> {
        let known = self.properties.iter().position(|property| property.name == name);
        let index = known.unwrap_or(self.properties.len());
        self.properties.extend(known.is_none().then(|| Property {
            name: name.to_owned(),
            values: Vec::new(),
            seen: HashSet::new(),
        }));
        let property = &mut self.properties[index];
        if property.values.first().is_some_and(|first| std::mem::discriminant(first) != std::mem::discriminant(&value))
        {
            return Err(Problem::new(
                place,
                format!("`{name}` holds another kind of value here than in an earlier sheet"),
            ));
        }
        match self.facts[item].values.iter().find(|(other, _)| *other == index) {
            Some((_, earlier)) if *earlier == value => return Ok(()),
            Some(_) => return Err(Problem::new(place, format!("an earlier row gives this item another `{name}`"))),
            None => self.facts[item].values.push((index, value.clone())),
        }
        property.values.extend(property.seen.insert(value.clone()).then_some(value));
        Ok(())
    }
}
