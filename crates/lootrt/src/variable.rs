//! Descriptions of inputs, state variables and properties.

use crate::format::records::{EnumRecord, KIND_BOOL, KIND_NUMBER, VariableRecord, VariantRecord};
use crate::format::{Section, UNSET, View};
use crate::{Error, Rules, name_id};

/// What a variable holds, as the engine sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// 0 or 1.
    Bool,
    /// A whole number, with both ends included.
    #[allow(missing_docs)]
    Number { least: i64, most: i64 },
    /// The id of one of [`Variable::variants`].
    Enum,
}

/// An input, a state variable or a property.
#[derive(Clone, Copy, Debug)]
pub struct Variable<'a> {
    view: View<'a>,
    section: Section,
    pub(crate) position: usize,
    pub(crate) record: VariableRecord,
}

/// One of an enum's variants.
#[derive(Clone, Copy, Debug)]
pub struct Variant<'a> {
    view: View<'a>,
    record: VariantRecord,
}

impl<'a> Variant<'a> {
    /// The number that stands for it in inputs, state and properties.
    pub fn id(self) -> u32 {
        self.record.id
    }

    /// Its name, unless names are stripped.
    pub fn name(self) -> Option<&'a str> {
        self.view.name(self.record.name)
    }

    /// Whether it has that name, even if names are stripped.
    pub fn is_named(self, name: &str) -> bool {
        self.view.compare_name(self.record.name, name).is_eq()
    }

    pub(crate) fn name_id(self) -> u32 {
        self.view.name_id(self.record.name)
    }
}

impl<'a> Variable<'a> {
    pub(crate) fn all(view: View<'a>, section: Section) -> impl Iterator<Item = Self> {
        view.variables(section).iter().enumerate().map(move |(position, record)| Self {
            view,
            section,
            position,
            record,
        })
    }

    pub(crate) fn find(view: View<'a>, section: Section, name: &str) -> Option<Self> {
        Self::all(view, section).find(|variable| match section {
            Section::States => variable.name() == Some(name),
            _ => view.compare_name(variable.record.name, name).is_eq(),
        })
    }

    /// Its name, unless names are stripped. State keeps its names.
    pub fn name(self) -> Option<&'a str> {
        if self.section == Section::States {
            self.view.text(self.record.name)
        } else {
            self.view.name(self.record.name)
        }
    }

    /// The [`name_id`] of its name. For a property, this is the id that drops carry.
    pub fn id(self) -> u32 {
        self.name().map_or(self.record.name, name_id)
    }

    /// What it holds.
    pub fn kind(self) -> Kind {
        match self.record.kind {
            KIND_BOOL => Kind::Bool,
            KIND_NUMBER => Kind::Number { least: self.record.least, most: self.record.most },
            _ => Kind::Enum,
        }
    }

    /// Its default, or for state its initial value.
    pub fn default(self) -> Option<i64> {
        self.seen_by_engine(self.record.default).filter(|&value| value != UNSET)
    }

    /// Its enum's variants as they were written, or none.
    pub fn variants(self) -> impl Iterator<Item = Variant<'a>> {
        let view = self.view;
        let records = view.variants(self.record.kind).into_iter().flat_map(|variants| variants.iter());
        records.map(move |record| Variant { view, record })
    }

    pub(crate) fn variant_at(self, position: i64) -> Option<Variant<'a>> {
        let record = self.view.variants(self.record.kind)?.get(position.try_into().ok()?)?;
        Some(Variant { view: self.view, record })
    }

    /// Inside a roll a variant is its position; the engine sees its id.
    pub(crate) fn seen_by_engine(self, value: i64) -> Option<i64> {
        if self.kind() == Kind::Enum { self.variant_at(value).map(|variant| variant.id().into()) } else { Some(value) }
    }

    pub(crate) fn seen_by_roll(self, value: i64) -> Result<i64, Error> {
        let VariableRecord { least, most, .. } = self.record;
        if self.kind() == Kind::Enum {
            let position = self.variants().position(|variant| i64::from(variant.id()) == value);
            position.map(|position| position as i64).ok_or(Error::NotAVariant { value })
        } else if (least..=most).contains(&value) {
            Ok(value)
        } else {
            Err(Error::OutOfRange { value, least, most })
        }
    }
}

impl<B: AsRef<[u8]>> Rules<B> {
    /// Every input.
    pub fn inputs(&self) -> impl Iterator<Item = Variable<'_>> {
        Variable::all(self.view(), Section::Inputs)
    }

    /// Every state variable.
    pub fn state_variables(&self) -> impl Iterator<Item = Variable<'_>> {
        Variable::all(self.view(), Section::States)
    }

    /// Every property that the rules declare.
    pub fn properties(&self) -> impl Iterator<Item = Variable<'_>> {
        Variable::all(self.view(), Section::Properties)
    }

    /// The id by which drops carry the property of that name.
    pub fn property(&self, name: &str) -> Result<u32, Error> {
        Variable::find(self.view(), Section::Properties, name).map(Variable::id).ok_or(Error::UnknownProperty)
    }

    /// The id of a variant: `rules.variant("Source", "raid")`.
    pub fn variant(&self, of_enum: &str, name: &str) -> Result<u32, Error> {
        let view = self.view();
        let found = view
            .list::<EnumRecord>(Section::Enums)
            .iter()
            .find(|record| view.compare_name(record.name, of_enum).is_eq());
        let variants = found.and_then(|record| view.variants_of(record)).ok_or(Error::UnknownVariant)?;
        let variant = variants.iter().find(|variant| view.compare_name(variant.name, name).is_eq());
        variant.map(|variant| variant.id).ok_or(Error::UnknownVariant)
    }
}
