//! A question about odds with its names resolved, and what each row of its answer is about.

use super::OddsQuestion;
use crate::failure::{Failure, Fallible};
use crate::model::{ItemId, Model, PropertyId, Reads, TableId, TagId};
use crate::number::Number;
use crate::odds::{Counted, Kind, Routes, Selection, Space, Split};
use crate::query::cases::Setting;
use crate::query::selection::{select, with_properties};
use crate::query::{Rules, names, shares};
use crate::resolve::Purpose;
use crate::source::Span;
use crate::syntax::quote_name;

/// The most rolls whose total is asked for.
const MOST_ROLLS: u64 = 1_000_000_000_000;

/// What the figures are of.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Horizon {
    One,
    Many(u64),
    LongRun,
}

pub(super) struct Question {
    pub setting: Setting,
    pub selection: Selection,
    /// Each item or tag that was asked for, if there were several.
    pub together: Vec<Selection>,
    pub named_tags: Vec<TagId>,
    pub by: Option<PropertyId>,
    pub tags: bool,
    /// Each `--total` as typed, and the drops with its weight.
    pub totals: Vec<(String, Selection)>,
    pub shares: Vec<Number>,
    pub explain: bool,
    pub counts: bool,
    pub horizon: Horizon,
    pub disclosure: bool,
    pub exact: bool,
}

#[derive(Clone, PartialEq)]
pub(super) enum Subject {
    Item(ItemId),
    /// An item as a part of other drops.
    Part(ItemId),
    Value(ItemId, PropertyId, Option<i64>),
    /// The `roll`s that lead to the item, then its own line.
    Path(ItemId, Vec<Span>),
    Tag(TagId),
    /// The drops of one rarity.
    Tier(PropertyId, i64),
    /// All that the question selects.
    Any,
    /// One or more of each thing that was asked for. It counts as 1 or 0.
    All,
    Total(String),
}

impl Subject {
    pub(super) fn item(&self) -> Option<ItemId> {
        match self {
            Self::Item(item) | Self::Part(item) | Self::Value(item, ..) | Self::Path(item, _) => Some(*item),
            _ => None,
        }
    }

    pub(super) fn name(&self, model: &Model) -> String {
        let value = |property: PropertyId, value: Option<i64>| {
            let value = value.map_or("none".to_owned(), |value| model.show(&value.into(), model[property].domain.ty));
            format!("{} = {value}", model[property].about.name)
        };
        match self {
            Self::Item(item) | Self::Path(item, _) => model[*item].about.name.to_string(),
            Self::Part(item) => format!("{} as a part", model[*item].about.name),
            Self::Value(item, property, own) => format!("{} with {}", model[*item].about.name, value(*property, *own)),
            Self::Tag(tag) => format!("#{}", model[*tag].about.name),
            Self::Tier(rarity, tier) => value(*rarity, Some(*tier)),
            Self::Any => "any of these".to_owned(),
            Self::All => "all of these".to_owned(),
            Self::Total(weight) => format!("total {weight}"),
        }
    }

    /// The subject of the same sort for a kind of drop.
    pub(super) fn of_kind(&self, kind: Kind) -> Option<Self> {
        Some(match self {
            Self::Item(_) => Self::Item(kind.item?),
            Self::Part(_) => Self::Part(kind.item?),
            Self::Value(_, property, _) => Self::Value(kind.item?, *property, kind.value),
            Self::Path(..) => Self::Path(kind.item?, kind.route),
            Self::Tier(rarity, _) => Self::Tier(*rarity, kind.value?),
            Self::Tag(_) | Self::Any | Self::All | Self::Total(_) => self.clone(),
        })
    }
}

impl Question {
    pub(super) fn new(asked: &OddsQuestion, rules: &mut Rules) -> Fallible<Self> {
        let setting = Setting::new(rules.model(), &asked.values, &asked.sweep)?;
        let typed_items: Vec<_> = asked.item.iter().chain(&asked.also).collect();
        let mut selection = select(rules, typed_items.first().map(|typed| typed.as_str()), asked.filter.as_deref())?;
        selection.opened = asked.open;
        selection.counted = if typed_items.is_empty() { Counted::Drops } else { Counted::Both };
        let mut together = Vec::new();
        for typed in typed_items.iter().filter(|_| typed_items.len() > 1) {
            let items = Some(names::items(rules.model(), typed)?);
            together.push(with_properties(rules.model(), Selection { items, ..selection.clone() }));
        }
        if let Some(items) = &mut selection.items {
            items.extend(together.iter().flat_map(|one| one.items.iter().flatten()));
            items.sort_unstable();
            items.dedup();
        }
        let mut totals = Vec::new();
        for typed in &asked.totals {
            let property = names::property(rules.model(), typed);
            let text =
                property.map_or(typed.clone(), |id| format!("item.{}", quote_name(&rules.model()[id].about.name)));
            let weight = Some(rules.expression("--total", &text, Purpose::DropWeight)?);
            totals.push((typed.clone(), with_properties(rules.model(), Selection { weight, ..selection.clone() })));
        }
        let model = rules.model();
        let by = asked.by.as_deref().and_then(|typed| names::property(model, typed));
        let by_tag = by.is_none() && asked.by.as_deref() == Some("tag");
        if let Some(typed) = asked.by.as_deref().filter(|_| by.is_none() && !by_tag) {
            let known = model.properties.iter().map(|property| &*property.about.name);
            return Err(Failure::unknown("property", typed, known));
        }
        let is_named = |name: &str| {
            typed_items.iter().any(|typed| typed.strip_prefix('#').is_some_and(|tag| names::name(tag) == name))
        };
        let named_tags = model.tags().filter(|(_, tag)| !together.is_empty() && is_named(&tag.about.name));
        Ok(Self {
            setting,
            selection,
            named_tags: named_tags.map(|(id, _)| id).collect(),
            together,
            by,
            tags: asked.tags || by_tag,
            totals,
            shares: shares::parse(&asked.shares, &[1, 10, 50, 90, 99])?,
            explain: asked.paths,
            counts: asked.counts,
            horizon: horizon(asked)?,
            disclosure: asked.disclosure,
            exact: asked.exact,
        })
    }

    /// Whether it is about only some drops.
    pub(super) fn is_narrowed(&self) -> bool {
        self.selection.items.is_some() || self.selection.filter.is_some()
    }

    pub(super) fn selections(&self) -> impl Iterator<Item = &Selection> {
        std::iter::once(&self.selection).chain(self.totals.iter().map(|(_, selection)| selection))
    }

    /// All that the table, its containers and the question read and set.
    pub(super) fn reads(&self, model: &Model, table: TableId) -> Reads {
        let mut reads = Reads::default();
        self.selections().for_each(|selection| reads.include(&selection.reads_from(model, table)));
        reads
    }

    pub(super) fn space<'m>(&self, model: &'m Model, table: TableId) -> Space<'m> {
        Space::of_table_and(model, table, self.reads(model, table).variables)
    }

    /// The drops that subjects of this sort are about, and how they are told apart.
    pub(super) fn scope(&self, model: &Model, subject: &Subject) -> (Selection, Split) {
        let (all, whole) = (self.selection.clone(), Split::default());
        match subject {
            Subject::Item(_) => (Selection { counted: Counted::Drops, ..all }, Split::ITEMS),
            Subject::Part(_) => (Selection { counted: Counted::Parts, ..all }, Split::ITEMS),
            Subject::Value(_, property, _) => {
                (Selection { counted: Counted::Both, ..all }, Split { property: Some(*property), ..Split::ITEMS })
            }
            Subject::Path(..) => (all, Split { routes: Routes::Whole, ..Split::ITEMS }),
            Subject::Tier(rarity, _) => (all, Split { property: Some(*rarity), ..whole }),
            Subject::Any | Subject::All => (all, whole),
            Subject::Tag(tag) => {
                let mut items = all.items.clone().unwrap_or_else(|| model.items().map(|(id, _)| id).collect());
                items.retain(|item| model[*item].tags.contains(tag));
                (Selection { items: Some(items), counted: Counted::Both, ..all }, whole)
            }
            Subject::Total(typed) => {
                (self.totals.iter().find(|(own, _)| own == typed).map_or(all, |(_, own)| own.clone()), whole)
            }
        }
    }
}

fn horizon(asked: &OddsQuestion) -> Fallible<Horizon> {
    match (asked.rolls, asked.long_run || asked.disclosure) {
        (None, true) => Ok(Horizon::LongRun),
        (Some(_), true) => Err(Failure::usage("the long run has no number of rolls")),
        (None | Some(1), false) => Ok(Horizon::One),
        (Some(rolls @ 2..=MOST_ROLLS), false) => Ok(Horizon::Many(rolls)),
        (Some(_), false) => Err(Failure::usage(format!("the number of rolls must be from 1 to {MOST_ROLLS}"))),
    }
}
