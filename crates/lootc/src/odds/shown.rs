//! The odds that go into a compiled table, in every case, for the game to show.

use std::collections::BTreeSet;
use std::convert::Infallible;

use lootrt::ItemOdds;
use lootrt::format::extensions::MOST_ODDS_VARIABLES;
use unicode_normalization::UnicodeNormalization;

use super::{Case, Roll, Selection, Space, Split, Summary};
use crate::config::{self, Config};
use crate::diagnostic::{Diagnostic, codes};
use crate::model::{ItemId, Model, TableId, Variable};
use crate::number::Number;
use crate::source::{File, Files, Span};
use crate::text::number::grouped;
use crate::text::spelling;
use crate::text::words::listed;

/// The most cases of one table.
const CASES: usize = 4_096;

pub(crate) struct ShownOdds {
    pub table: TableId,
    /// Those that make a difference.
    pub variables: Vec<Variable>,
    pub cases: Vec<(Case, Vec<(ItemId, Summary)>)>,
}

/// Of the tables that the settings name, which must be sound. The settings' text joins `files` if it has a mistake.
pub(crate) fn shown_odds(
    model: &Model,
    config: &Config,
    files: &mut Files,
    errors: &mut Vec<Diagnostic>,
) -> Vec<ShownOdds> {
    let mut tables = BTreeSet::new();
    for written in &config.odds {
        match named(model, &written.nfc().filter(|c| *c != '`').collect::<String>()) {
            Ok(found) => tables.extend(found),
            Err((title, help)) => {
                errors.push(Diagnostic {
                    help,
                    ..Diagnostic::new(codes::BAD_SETTING, place(config, written, files), title)
                });
            }
        }
    }
    let found =
        crate::parallel::map(&Vec::from_iter(tables), |table| of_table(model, *table).map_err(|it| (*table, it)));
    let found = found.into_iter().filter_map(|found| {
        let (table, (reason, help)) = match found {
            Ok(odds) => return Some(odds),
            Err(refusal) => refusal,
        };
        let about = &model[table].about;
        let title = format!("the odds of `{}` cannot go into the table: {reason}", about.name);
        let help = format!("{help}; or take it out of `odds` in {}", config::FILE_NAME);
        errors.extend(about.span.map(|span| Diagnostic::new(codes::BAD_SETTING, span, title).help(help)));
        None
    });
    found.collect()
}

/// An error is a title and its help.
fn named(model: &Model, name: &str) -> Result<Vec<TableId>, (String, Option<String>)> {
    let Some(tag) = name.strip_prefix('#') else {
        let known = model.public_tables().map(|(_, table)| &*table.about.name);
        let table = model.table_named(name).filter(|table| model[*table].public);
        let title = || format!("`odds` names `{name}`, which is not a public table");
        return table.map(|table| vec![table]).ok_or_else(|| (title(), spelling::hint(name, known)));
    };
    let tables = model.public_tables().filter(|(_, table)| table.tags.iter().any(|it| *model[*it].about.name == *tag));
    let tables: Vec<_> = tables.map(|(id, _)| id).collect();
    let known = model.tags.iter().map(|tag| &*tag.about.name).filter(|known| *known != tag);
    if tables.is_empty() {
        return Err((format!("`odds` names `{name}`, which no public table has"), spelling::hint(tag, known)));
    }
    Ok(tables)
}

/// Where the settings name it. Those that came from no file are shown as if they had.
fn place(config: &Config, written: &str, files: &mut Files) -> Span {
    let made_up =
        || File { path: config::FILE_NAME.into(), text: format!("odds = {:?}", config.odds).into(), layer: 0 };
    let file = config.file.clone().unwrap_or_else(made_up);
    let start = file.text.find(&format!("\"{written}\"")).map(|start| start + 1).or_else(|| file.text.rfind(written));
    Span::new(files.push(file), start.map_or(0..0, |start| start..start + written.len()))
}

/// An error is a reason and what to do about it.
fn of_table(model: &Model, table: TableId) -> Result<ShownOdds, (String, &'static str)> {
    if let Some(set) = model[table].reads.sets.first() {
        let reason = format!("they depend on what is in `{}`", model[*set].about.name);
        return Err((reason, "show the odds of a table that reads no set"));
    }
    let space = Space::of_table(model, table);
    let open = |case: &Case| Roll::new(model, table, case).open(&Selection::default(), Split::ITEMS);
    let Ok(cover) = space.cover([CASES, 0], open, |case| Ok::<_, Infallible>(Roll::new(model, table, case).items()));
    let matters = |variable: &Variable| cover.cases.iter().any(|(case, _)| case.has(*variable));
    let variables: Vec<_> = space.variables.iter().copied().filter(matters).collect();
    if !cover.complete || variables.len() > MOST_ODDS_VARIABLES {
        let names: Vec<_> = space.variables.iter().map(|it| format!("`{}`", model.variable_name(*it))).collect();
        let reason = format!("{} make more than {} cases", listed(&names, "and"), grouped(CASES as u64));
        return Err((reason, "narrow their ranges, or have them act in steps, as in `floor(luck / 10) * 10`"));
    }
    let is_sharp = |(_, odds): &(ItemId, Summary)| {
        let figures = [(&odds.chance, ItemOdds::CERTAIN), (&odds.mean, ItemOdds::ONE)];
        figures.iter().all(|(figure, units)| (figure.high() - figure.low()) * Number::from(*units * 100) < Number::ONE)
    };
    if !cover.cases.iter().flat_map(|(_, items)| items).all(is_sharp) {
        return Err((
            "they are known only within bounds".to_owned(),
            "`lootc odds` shows which, so simplify those lines",
        ));
    }
    Ok(ShownOdds { table, variables, cases: cover.cases })
}
