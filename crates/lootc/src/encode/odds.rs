//! The sections that hold tables' odds, for a game to show.

use indexmap::IndexMap;
use lootrt::ItemOdds;
use lootrt::format::extensions::*;
use lootrt::format::layout::{HEADER_BYTES, seal};

use super::extensions::{append, records};
use crate::model::{Model, Variable};
use crate::number::{Number, round};
use crate::odds::{Figure, ShownOdds};

/// Appends them to a whole table. They are the last kinds of section, and nothing else points into them.
pub(crate) fn add_odds(mut bytes: Vec<u8>, model: &Model, shown: &[ShownOdds]) -> Vec<u8> {
    let Some(rules) = lootrt::Rules::from_bytes(&bytes[..]).ok().filter(|_| !shown.is_empty()) else { return bytes };
    let position = |odds: &ShownOdds| rules.table(&model[odds.table].about.name).map(lootrt::Table::position).ok();
    let mut shown: Vec<_> = shown.iter().filter_map(|odds| Some((position(odds)? as u32, odds))).collect();
    shown.sort_by_key(|(position, _)| *position);

    let (mut tables, mut ranges, mut cases) = (Vec::new(), Vec::new(), Vec::new());
    // Each list of rows, and where it starts. Equal ones are written once.
    let (mut lists, mut rows) = (IndexMap::<Vec<OddsRowRecord>, u32>::new(), 0);
    for (table, odds) in shown {
        let (first_case, first_range) = (cases.len() as u32, ranges.len() as u32);
        let (count, variables) = (odds.cases.len() as u16, odds.variables.len() as u8);
        tables.push(OddsTableRecord { table, first_case, cases: count, first_range, variables });
        for (case, items) in &odds.cases {
            ranges.extend(odds.variables.iter().map(|variable| {
                let (least, most) = case.ends(model, *variable);
                OddsRangeRecord { variable: place(*variable), least, most }
            }));
            let list = items.iter().map(|(item, odds)| {
                let most = ItemOdds::CERTAIN - u64::from(!odds.chance.is_one());
                let (chance, mean) =
                    (units(&odds.chance, ItemOdds::CERTAIN).min(most), units(&odds.mean, ItemOdds::ONE));
                OddsRowRecord { item: model[*item].id, chance, mean }
            });
            let first_row = *lists.entry(list.collect()).or_insert_with(|| {
                rows += items.len() as u32;
                rows - items.len() as u32
            });
            cases.push(OddsCaseRecord { first_row, rows: items.len() as u32 });
        }
    }
    append(Extension::OddsTables, &records(tables), &mut bytes);
    append(Extension::OddsRanges, &records(ranges), &mut bytes);
    append(Extension::OddsCases, &records(cases), &mut bytes);
    append(Extension::OddsRows, &records(lists.into_keys().flatten()), &mut bytes);
    let length = (bytes.len() as u32).to_le_bytes();
    bytes[HEADER_BYTES - length.len()..HEADER_BYTES].copy_from_slice(&length);
    seal(&mut bytes);
    bytes
}

fn place(variable: Variable) -> u32 {
    match variable {
        Variable::Input(id) => id.0,
        Variable::State(id) => id.0 | RANGE_OF_STATE,
        Variable::Local(_) => unreachable!("a case holds inputs and state"),
    }
}

/// To the nearest, but never 0.
fn units(figure: &Figure, in_one: u64) -> u64 {
    u64::try_from(round(&(figure.low() * Number::from(in_one)))).unwrap_or(u64::MAX).max(1)
}
