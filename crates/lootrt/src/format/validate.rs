//! Checks every offset and bound once, in time proportional to the file's length.
//!
//! What depends on values (registers, alias columns, arithmetic, steps) is checked as it is used.

use core::ops::Range;

use super::cases::{Faces, MOST_FACES, Pair, classes};
use super::classes::{ENUM_INPUT, Map, NUMBER_INPUT, Reading, RowsHeader, STATE};
use super::data::{Alias, AliasHeader, BARE, BUNDLES, SLOTS, long_chance, lookup_values};
use super::extensions::{ContainerRecord, Extension, MemberRecord, SetRecord, TagRecord, TextRecord, ValueRecord};
use super::facts::Facts;
use super::instruction::{Encoded, Instruction, LAST_OF_FORMAT_1, MapOperands, take_list};
use super::records::*;
use super::search::Dictionary;
use super::wire::{Field, List, read_at};
use super::{LONG_WORDS, MOST_VARIABLES, Section, UNSET, View};
use crate::sets::state_words;
use crate::{Error, StateSet};

fn ensure(holds: bool, field: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::Malformed { field }) }
}

fn ensure_all<T: Field>(list: List<T>, field: &'static str, mut holds: impl FnMut(T) -> bool) -> Result<(), Error> {
    ensure(!list.has_leftovers() && list.iter().all(&mut holds), field)
}

/// A test that each id that it is given is above the last.
fn ascending<T: Copy + Ord>() -> impl FnMut(T) -> bool {
    let mut last = None;
    move |id| last.replace(id) < Some(id)
}

impl View<'_> {
    /// The strings come first, as every record points into them.
    pub fn validate(self) -> Result<(), Error> {
        let strings = str::from_utf8(self.section(Section::Strings)).unwrap_or_default();
        ensure(strings.starts_with('\0') && strings.ends_with('\0'), "strings")?;
        let is_text = |offset: u32| (offset as usize) < strings.len() && strings.is_char_boundary(offset as usize);
        let is_name = |name: u32| self.layout.names_stripped || is_text(name);

        let mut in_order = ascending();
        ensure_all(self.items(), "item", |item| in_order(item.id) && is_text(item.name))?;
        ensure_all(self.list::<u32>(Section::Inactive), "inactive item", ascending())?;
        let mut in_order = ascending();
        ensure_all(self.list(Section::Labels), "label", |label: LabelRecord| {
            in_order(label.owner) && is_text(label.text)
        })?;
        ensure_all(self.list(Section::Requires), "require", is_text)?;
        ensure_all(self.list(Section::Variants), "variant", |variant: VariantRecord| is_name(variant.name))?;
        ensure_all(self.list(Section::Enums), "enum", |record: EnumRecord| {
            is_name(record.name) && self.variants_of(record).is_some()
        })?;
        for (section, field) in [(Section::Inputs, "input"), (Section::Properties, "property")] {
            ensure_all(self.variables(section), field, |record| is_name(record.name) && self.is_variable(record))?;
        }
        ensure_all(self.variables(Section::States), "state variable", |record| {
            is_text(record.name) && self.is_variable(record) && record.default != UNSET
        })?;
        let most = self.variables(Section::Inputs).count().max(self.variables(Section::States).count());
        ensure(most <= MOST_VARIABLES, "number of variables")?;
        ensure_all(self.tables(), "table", |table| {
            is_name(table.name) && self.facts(table).is_some_and(|facts| self.holds(facts))
        })?;
        self.validate_extensions(is_text, is_name)?;
        self.validate_code()
    }

    fn validate_extensions(self, is_text: impl Fn(u32) -> bool, is_name: impl Fn(u32) -> bool) -> Result<(), Error> {
        let sets = self.extension(Extension::Sets);
        ensure_all(sets, "set", |set: SetRecord| is_text(set.name))?;
        ensure(sets.count() <= MOST_VARIABLES && StateSet::all(self).count() == sets.count(), "set")?;
        ensure_all(self.extension(Extension::Members), "member", |member: MemberRecord| is_text(member.name))?;
        ensure(StateSet::all(self).all(|set| set.items().all(ascending())), "member")?;
        let mut in_order = ascending();
        ensure_all(self.extension(Extension::Containers), "container", |ContainerRecord { item, table }| {
            in_order(item) && (table as usize) < self.tables().count()
        })?;
        ensure_all(self.extension(Extension::TextProperties), "text property", &is_name)?;
        let mut in_order = ascending();
        ensure_all(self.extension(Extension::Texts), "text", |TextRecord { item, property, text }| {
            in_order((item, property)) && is_text(text)
        })?;
        let mut in_order = ascending();
        ensure_all(self.extension(Extension::Values), "value", |it: ValueRecord| in_order((it.item, it.property)))?;
        // Lists that are searched need no order to be safe, and those of the odds are checked as they are read.
        ensure_all(self.extension(Extension::Tags), "tag", |tag: TagRecord| {
            let all = tag.items.checked_add(tag.tables);
            is_name(tag.name)
                && all.and_then(|all| self.extension::<u32>(Extension::Tagged).part(tag.first, all)).is_some()
        })
    }

    fn is_map(self, data: &[u8], at: u32) -> bool {
        let is_read = |reading: Reading| {
            let variables = match reading.kind {
                NUMBER_INPUT | ENUM_INPUT => self.variables(Section::Inputs).count(),
                STATE => self.variables(Section::States).count(),
                _ => 0,
            };
            usize::from(reading.variable) < variables
        };
        Map::at(data, at).is_some_and(|map| map.readings().all(|reading| reading.is_some_and(is_read)))
    }

    fn is_variable(self, record: VariableRecord) -> bool {
        let VariableRecord { least, most, default, .. } = record;
        let fits_kind = match record.kind {
            KIND_NUMBER => UNSET < least,
            KIND_BOOL => (least, most) == (0, 1),
            kind => self.variants(kind).is_some_and(|variants| (least, most) == (0, variants.count() as i64 - 1)),
        };
        fits_kind && least <= most && (default == UNSET || (least..=most).contains(&default))
    }

    fn holds(self, facts: Facts) -> bool {
        self.layout.range(Section::Code).contains(&(facts.entry as usize))
            && (facts.items as usize) < self.section(Section::Facts).len()
    }

    /// Rolls trust this bound, which an enum's ids would not keep.
    fn last_case(self, Pair { first, second, stride }: Pair) -> Option<u32> {
        let most = |input: u16| {
            let record = self.variables(Section::Inputs).get(input.into())?;
            u8::try_from(record.most).ok().filter(|_| matches!(record.kind, KIND_NUMBER | KIND_BOOL)).map(u32::from)
        };
        Some(most(first)? * u32::from(stride) + most(second)?)
    }

    fn validate_code(self) -> Result<(), Error> {
        let range = self.layout.range(Section::Code);
        let data = self.bytes.get(..self.layout.range(Section::Data).end).unwrap_or_default();
        let (inputs, states) = (self.variables(Section::Inputs).count(), self.variables(Section::States).count());
        let words = state_words(self) as u64;
        let is_pick = |at: u32| self.is_map(data, at.saturating_add(AliasHeader::SIZE as u32));
        let mut at = range.start;
        while at < range.end {
            let mut bounds = Bounds { code: &range, at, hold: true };
            let instruction =
                Instruction::take(self.bytes, &mut at).ok_or(Error::Malformed { field: "instruction" })?;
            ensure(self.layout.version > 1 || self.bytes[bounds.at] <= LAST_OF_FORMAT_1, "instruction")?;
            instruction.map(&mut bounds);
            let labels = take_list(self.bytes, &mut at, instruction.list_length())
                .ok_or(Error::Malformed { field: "list of cases" })?;
            let operands_hold = match instruction {
                Instruction::Need { input }
                | Instruction::Input { input, .. }
                | Instruction::ScaledInput { input, .. }
                | Instruction::VariantInput { input, .. } => usize::from(input) < inputs,
                Instruction::State { state, .. } | Instruction::SetState { state, .. } => usize::from(state) < states,
                Instruction::DropByInputs { first, second, .. }
                | Instruction::DropBetween { least: first, span: second, .. }
                | Instruction::DropByRatio { wins: first, sides: second, .. } => {
                    usize::from(first.input.max(second.input)) < inputs
                }
                Instruction::Lookup { values, .. }
                | Instruction::Rank { values, .. }
                | Instruction::Among { totals: values, .. }
                | Instruction::DropListed { items: values, .. } => lookup_values(data, values).is_some(),
                Instruction::LongChance { chance, .. } => long_chance(data, chance).is_some(),
                Instruction::Choose { alias, .. } | Instruction::Branch { alias, .. } => {
                    Alias::<BARE>::is_at(data, alias)
                }
                Instruction::Pick { alias } => Alias::<SLOTS>::is_at(data, alias),
                Instruction::PickWide { alias } => Alias::<BUNDLES>::is_at(data, alias),
                Instruction::Picks { alias, times } => times.batched != 0 && Alias::<SLOTS>::is_at(data, alias),
                Instruction::PicksWide { alias, times } => times.batched != 0 && Alias::<BUNDLES>::is_at(data, alias),
                Instruction::Faces { by, cases, faces } => {
                    let is_die =
                        |case| Faces::read(data, faces, case).is_some_and(|die| die.sides <= MOST_FACES as u32);
                    self.last_case(by).is_some_and(|last| last < cases.into()) && (0..cases.into()).all(is_die)
                }
                Instruction::Cases { map, .. } => {
                    classes(data, map, |selector, _| (usize::from(selector.input) < inputs).then_some(())).is_some()
                }
                Instruction::PushLong { fraction } => {
                    long_chance(data, fraction).is_some_and(|[top, _]| top.len() <= LONG_WORDS)
                }
                Instruction::Find { dictionary, .. }
                | Instruction::Made { classes: dictionary, .. }
                | Instruction::PartMade { classes: dictionary, .. } => Dictionary::read(data, dictionary).is_some(),
                Instruction::Class { map, .. } => self.is_map(data, map),
                Instruction::PickBy { map, .. } | Instruction::PickWideBy { map, .. } => is_pick(map),
                Instruction::PickSettingBy { map, first, second, .. } => {
                    is_pick(map) && usize::from(first.max(second)) < states
                }
                Instruction::DropAmongBy { map, rows } => {
                    self.is_map(data, map) && read_at::<RowsHeader>(data, rows as usize).is_some()
                }
                Instruction::InSet { set, .. }
                | Instruction::AddToSet { set, .. }
                | Instruction::SetSize { set, .. }
                | Instruction::EmptySet { set } => {
                    set.first as usize >= states && u64::from(set.first) + u64::from(set.count) <= words
                }
                _ => true,
            };
            let labels = if instruction.lists_items() { &[] } else { labels };
            ensure(bounds.hold && labels.iter().all(|label| bounds.reaches(i32::from_le_bytes(*label))), "jump")?;
            ensure(operands_hold, "operand")?;
        }
        ensure(at == range.end, "last instruction")
    }
}

/// Checks that one instruction's jumps and calls stay in the code.
struct Bounds<'a> {
    code: &'a Range<usize>,
    at: usize,
    hold: bool,
}

impl Bounds<'_> {
    fn reaches(&self, label: i32) -> bool {
        self.code.contains(&self.at.wrapping_add_signed(label as isize))
    }
}

impl MapOperands<Encoded, Encoded> for Bounds<'_> {
    fn read(&mut self, register: u8) -> u8 {
        register
    }

    fn write(&mut self, register: u8) -> u8 {
        register
    }

    fn update(&mut self, register: u8) -> u8 {
        register
    }

    fn label(&mut self, label: i32) -> i32 {
        self.hold &= self.reaches(label);
        label
    }

    fn data(&mut self, data: u32) -> u32 {
        data
    }

    fn routine(&mut self, routine: u32) -> u32 {
        self.hold &= self.code.contains(&(routine as usize));
        routine
    }
}
