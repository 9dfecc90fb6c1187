//! The tables, items, tags and variables, as the views list them. Other data names them by position.

use serde::Serialize;

use super::data::{Whole, is_false};
use super::written;
use crate::model::{About, ItemId, Model, PropertyId, SetId, TableId, TableOrigin, TagId, Type, Variable};
use crate::odds::{Case, Space};
use crate::pipeline::Analysis;
use crate::query::cases::carries_state;
use crate::source::Span;

/// Where the rules declare no `rarity`, an enum property of one of these names gives the colours.
const TIER_NAMES: [&str; 6] = ["rarity", "colour", "color", "tier", "quality", "grade"];

/// Who a catalogue is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    /// It has private tables too, and no text, which the author has already.
    Author,
    Team,
    /// It has no text, no places and no comments, and does not name inactive items.
    Public,
}

#[derive(Serialize)]
pub(super) struct Catalogue {
    tiers: Vec<String>,
    tags: Vec<Named>,
    /// In order of id. One that is withheld is null.
    items: Vec<Option<Item>>,
    variables: Vec<Control>,
    tables: Vec<Table>,
}

#[derive(Serialize)]
struct Named {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    doc: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
}

#[derive(Serialize)]
struct Item {
    #[serde(flatten)]
    named: Named,
    #[serde(skip_serializing_if = "Option::is_none")]
    tier: Option<i64>,
    active: bool,
    properties: Vec<(String, String)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    opens: Option<String>,
}

#[derive(Serialize)]
struct Control {
    #[serde(flatten)]
    named: Named,
    state: bool,
    #[serde(flatten)]
    values: Values,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Values {
    Numbers(Whole, Whole),
    Choices(Vec<String>),
    Members(Vec<String>),
}

#[derive(Serialize)]
struct Table {
    #[serde(flatten)]
    named: Named,
    #[serde(skip_serializing_if = "is_false")]
    private: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    places: Vec<(String, usize, usize)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    variables: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    usual: Option<Vec<String>>,
    remembers: bool,
}

/// The tables that a catalogue has, in its order.
pub(super) fn tables(model: &Model, audience: Audience) -> Vec<TableId> {
    let is_listed = |table: &crate::model::Table| {
        table.public || audience == Audience::Author && matches!(table.origin, TableOrigin::Declared)
    };
    model.tables().filter(|(_, table)| is_listed(table)).map(|(id, _)| id).collect()
}

/// Inputs come first, then state, then sets.
pub(super) fn position(model: &Model, variable: Variable) -> usize {
    match variable {
        Variable::Input(id) => id.index(),
        Variable::State(id) => model.inputs.len() + id.index(),
        Variable::Local(_) => unreachable!("a table's space has no locals"),
    }
}

/// A table's controls for sets follow those for its [`Space`].
pub(super) fn sets(model: &Model, table: TableId) -> Vec<SetId> {
    model[table].reads.sets.iter().copied().collect()
}

/// The value of each of a table's controls, as it is typed.
pub(super) fn typed(space: &Space, table: TableId, case: &Case) -> Vec<String> {
    let model = space.model;
    let value = |variable: &Variable| model.show(&case.ends(model, *variable).0.into(), model.variable_type(*variable));
    let members = |set| {
        let names = case.members(set).unwrap_or_default().iter().map(|item| &*model[*item].about.name);
        names.collect::<Vec<_>>().join(",")
    };
    space.variables.iter().map(value).chain(sets(model, table).into_iter().map(members)).collect()
}

impl Catalogue {
    pub(super) fn new(analysis: &Analysis, audience: Audience) -> Self {
        let (model, lister) = (&analysis.model, Lister { model: &analysis.model, audience });
        let (tier, tiers) = tiers(model).unzip();
        let mut written = if audience == Audience::Public { Default::default() } else { written::tables(analysis) };
        let lines = |span: Span| {
            let [first, last] = [span, Span { start: span.end, ..span }].map(|at| analysis.files.position(at).0);
            (analysis.files.get(span.file).path.clone(), first, last)
        };
        let tables = tables(model, audience).into_iter().map(|id| {
            let (space, written) = (Space::of_table(model, id), written.remove(&*model[id].about.name));
            let scalars = space.variables.iter().map(|variable| position(model, *variable));
            let sets = sets(model, id).into_iter().map(|set| model.inputs.len() + model.states.len() + set.index());
            Table {
                named: lister.named(&model[id].about, &model[id].tags),
                private: !model[id].public,
                places: written.iter().flat_map(|written| &written.places).copied().map(lines).collect(),
                text: written.filter(|_| audience == Audience::Team).map(|written| written.text),
                variables: scalars.chain(sets).collect(),
                usual: space.example(&Case::default()).map(|usual| typed(&space, id, &usual)),
                remembers: carries_state(model, id),
            }
        });
        let tag =
            |tag: &crate::model::Tag| Named { name: format!("#{}", tag.about.name), ..lister.named(&tag.about, &[]) };
        Self {
            tiers: tiers.unwrap_or_default(),
            tags: model.tags.iter().map(tag).collect(),
            items: model.items().map(|(id, _)| lister.shows(id).then(|| lister.item(id, tier))).collect(),
            variables: lister.controls(),
            tables: tables.collect(),
        }
    }
}

/// The property that colours the bars, and the names of its values.
fn tiers(model: &Model) -> Option<(PropertyId, Vec<String>)> {
    let title = |about: &About| about.label.clone().unwrap_or_else(|| about.name.to_string());
    let named =
        TIER_NAMES.iter().filter_map(|name| model.properties().find(|(_, property)| &*property.about.name == *name));
    model.rarity.into_iter().chain(named.map(|(id, _)| id)).find_map(|id| match model[id].domain.ty {
        Type::Enum(variants) => {
            Some((id, model[variants].variants.iter().map(|variant| title(&variant.about)).collect()))
        }
        _ => None,
    })
}

struct Lister<'a> {
    model: &'a Model,
    audience: Audience,
}

impl Lister<'_> {
    fn shows(&self, item: ItemId) -> bool {
        self.model[item].active || self.audience != Audience::Public
    }

    fn named(&self, about: &About, tags: &[TagId]) -> Named {
        Named {
            name: about.name.to_string(),
            label: about.label.clone(),
            doc: about.doc.clone().filter(|_| self.audience != Audience::Public),
            tags: tags.iter().map(|tag| format!("#{}", self.model[*tag].about.name)).collect(),
        }
    }

    fn item(&self, id: ItemId, tier: Option<PropertyId>) -> Item {
        let (model, item) = (self.model, &self.model[id]);
        let declared = item.properties.iter().map(|(property, value)| {
            (model[*property].about.name.to_string(), model.show(&(*value).into(), model[*property].domain.ty))
        });
        let texts = item
            .texts
            .iter()
            .map(|(at, text)| (model.text_properties[*at as usize].name.to_string(), text.to_string()));
        Item {
            named: self.named(&item.about, &item.tags),
            tier: tier.and_then(|tier| model.declared(id, tier)),
            active: item.active,
            properties: [("id".to_owned(), item.id.to_string())].into_iter().chain(declared).chain(texts).collect(),
            opens: item.opens.map(|table| model[table].about.name.to_string()),
        }
    }

    fn controls(&self) -> Vec<Control> {
        let model = self.model;
        let slots = model.inputs.iter().map(|slot| (slot, false)).chain(model.states.iter().map(|slot| (slot, true)));
        let scalars = slots.map(|(slot, state)| {
            let crate::model::Domain { ty, least, most } = slot.domain;
            let values = match ty {
                Type::Number(_) => Values::Numbers(Whole(least), Whole(most)),
                _ => Values::Choices((least..=most).map(|value| model.show(&value.into(), ty)).collect()),
            };
            Control { named: self.named(&slot.about, &[]), state, values }
        });
        let sets = model.sets.iter().map(|set| {
            let members = set.members.iter().filter(|item| self.shows(**item));
            let values = Values::Members(members.map(|item| model[*item].about.name.to_string()).collect());
            Control { named: self.named(&set.about, &[]), state: true, values }
        });
        scalars.chain(sets).collect()
    }
}
