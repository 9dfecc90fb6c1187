//! Every public table and every item, as the page lists them.

use std::collections::BTreeMap;

use crate::model::{About, ItemId, Model, PropertyId, TableId, TagId, Type};
use crate::odds::Summary;
use crate::parallel;
use crate::pipeline::Analysis;
use indexmap::IndexSet;

use super::data;
use super::figures::{self, Bars, Waiting};
use super::measure::{self, Measured};

/// Where the rules declare no `rarity`, an enum property of one of these names gives the colours.
const TIER_NAMES: [&str; 6] = ["rarity", "colour", "color", "tier", "quality", "grade"];
/// A table's text is cut off after this many lines.
const MOST_LINES: usize = 200;

#[derive(Default)]
struct Pools<'a> {
    odds: IndexSet<&'a Summary>,
    bars: IndexSet<&'a Bars>,
    waits: IndexSet<&'a Waiting>,
}

/// A table that can drop an item, and the case in which it does so best.
type Source<'a> = (usize, Option<(usize, &'a Summary)>);

pub(super) fn contents(analysis: &Analysis) -> data::Contents {
    let Analysis { model, proofs, .. } = analysis;
    let ids: Vec<_> = model.public_tables().map(|(id, _)| id).collect();
    let varying = ids.iter().filter(|id| !model[**id].reads.variables.is_empty()).count();
    let measured = parallel::map(&ids, |id| measure::table(model, *id, varying));
    let mut items: Vec<_> = model.items().map(|(id, _)| id).collect();
    items.sort_by_key(|item| &model[*item].about.name);
    let positions: BTreeMap<_, _> = items.iter().copied().zip(0..).collect();
    let mut pools = Pools::default();
    let mut sources = vec![Vec::new(); items.len()];
    let mut tables = Vec::new();
    for (position, (id, measured)) in ids.iter().zip(&measured).enumerate() {
        tables.push(table(analysis, *id, measured, &positions, &mut pools));
        let mut best = best_cases(measured);
        for item in proofs.tables[id.index()].drops.iter().filter(|item| model[**item].active) {
            let best = best.remove(item);
            // The prover may allow for an item that no case gives.
            if best.is_some()
                || !measured.spread.complete
                || tables[position].controls.iter().any(|control| control.partial)
            {
                sources[item.index()].push((position, best));
            }
        }
    }
    let (tier, tiers) = tiers(model).unzip();
    let items = items.into_iter().map(|id| item(model, id, tier, &mut sources[id.index()], &mut pools)).collect();
    data::Contents {
        tiers: tiers.unwrap_or_default(),
        items,
        tables,
        odds: parallel::map(&Vec::from_iter(pools.odds), |each| figures::odds(each)),
        bars: parallel::map(&Vec::from_iter(pools.bars), |each| figures::bars(each)),
        waits: parallel::map(&Vec::from_iter(pools.waits), |each| Waiting::shown(each)),
    }
}

/// The property that colours the bars, and the names of its values.
fn tiers(model: &Model) -> Option<(PropertyId, Vec<String>)> {
    let named =
        TIER_NAMES.iter().filter_map(|name| model.properties().find(|(_, property)| &*property.about.name == *name));
    model.rarity.into_iter().chain(named.map(|(id, _)| id)).find_map(|id| match model[id].domain.ty {
        Type::Enum(variants) => {
            Some((id, model[variants].variants.iter().map(|variant| title(&variant.about)).collect()))
        }
        _ => None,
    })
}

fn title(about: &About) -> String {
    about.label.clone().unwrap_or_else(|| about.name.to_string())
}

fn named(model: &Model, about: &About, tags: &[TagId]) -> data::Named {
    let tags = tags.iter().map(|tag| format!("#{}", model[*tag].about.name)).collect();
    data::Named { name: about.name.to_string(), label: about.label.clone(), doc: about.doc.clone(), tags }
}

fn merit(summary: &Summary) -> impl Ord {
    (summary.chance.low(), summary.mean.low())
}

/// Of equally good cases, the earliest, which is the nearest to the usual one.
fn best_cases(measured: &Measured) -> BTreeMap<ItemId, (usize, &Summary)> {
    let mut best = BTreeMap::<ItemId, (usize, &Summary)>::new();
    for (case, view) in measured.view_of.iter().enumerate() {
        for row in &measured.views[*view].rows {
            if best.get(&row.item).is_none_or(|(_, so_far)| merit(&row.summary) > merit(so_far)) {
                best.insert(row.item, (case, &row.summary));
            }
        }
    }
    best
}

fn item<'a>(
    model: &Model,
    id: ItemId,
    tier: Option<PropertyId>,
    sources: &mut [Source<'a>],
    pools: &mut Pools<'a>,
) -> data::Item {
    sources.sort_by_key(|(_, best)| std::cmp::Reverse(best.map(|(_, summary)| merit(summary))));
    let sources = sources.iter().map(|(table, best)| data::Source {
        table: *table,
        best: best.map(|(case, summary)| (case, pools.odds.insert_full(summary).0)),
    });
    let declared = model[id].properties.iter().map(|(property, value)| {
        (model[*property].about.name.to_string(), model.show(&(*value).into(), model[*property].domain.ty))
    });
    data::Item {
        named: named(model, &model[id].about, &model[id].tags),
        tier: tier.and_then(|tier| model.declared(id, tier)),
        active: model[id].active,
        properties: [("id".to_owned(), model[id].id.to_string())].into_iter().chain(declared).collect(),
        sources: sources.collect(),
    }
}

fn table<'a>(
    analysis: &Analysis,
    id: TableId,
    measured: &'a Measured,
    items: &BTreeMap<ItemId, usize>,
    pools: &mut Pools<'a>,
) -> data::Table {
    let Analysis { model, files, .. } = analysis;
    let mut row = |row: &'a measure::Row| data::Row {
        item: items[&row.item],
        odds: pools.odds.insert_full(&row.summary).0,
        counts: row.counts.as_ref().map(|counts| pools.bars.insert_full(counts).0),
        wait: row.wait.as_ref().map(|wait| pools.waits.insert_full(wait).0),
        properties: (row.properties.iter())
            .map(|(property, bars)| (model[*property].about.name.to_string(), pools.bars.insert_full(bars).0))
            .collect(),
    };
    let views = measured.views.iter().map(|view| data::View {
        rows: view.rows.iter().map(&mut row).collect(),
        nothing: figures::chance(&view.nothing),
    });
    let (controls, settings) = measured.spread.controls(model);
    data::Table {
        named: named(model, &model[id].about, &model[id].tags),
        place: model[id].about.span.map(|span| files.place(span)).unwrap_or_default(),
        text: written(analysis, &model[id].about).unwrap_or_default(),
        remembers: crate::query::cases::carries_state(model, id),
        controls,
        cases: settings.into_iter().zip(&measured.view_of).map(|(at, view)| data::Case { at, view: *view }).collect(),
        complete: measured.spread.complete,
        views: views.collect(),
    }
}

/// A declaration's own text.
fn written(Analysis { files, index, .. }: &Analysis, about: &About) -> Option<String> {
    let name = about.span?;
    let mut lines = files.text(index[index.at(name.file, name.start)?.symbol].extent?).lines();
    let shown: Vec<_> = lines.by_ref().take(MOST_LINES).collect();
    Some(shown.join("\n") + lines.next().map_or("", |_| "\n…"))
}
