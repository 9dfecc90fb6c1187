//! The rules as text. Only what a table mentions is declared, so nothing is unused.

mod declarations;
mod expression;
mod lines;
mod shapes;

use std::collections::{BTreeMap, BTreeSet};

use crate::syntax::{quote_name, quote_table_name};

use self::declarations::Mentions;
use self::shapes::Body;
use super::convert::Conversion;
use super::id::Id;
use super::rules::{Action, Names, Table};
use crate::import::output::{self, File};
use crate::import::text;

struct Writer<'a> {
    names: &'a Names,
    items: BTreeSet<&'a str>,
    mentions: Mentions,
    /// The items of the table in hand, in order of first mention.
    slots: shapes::Slots,
}

/// The files, and how many items they declare.
pub(super) fn drafts(conversion: &Conversion) -> (Vec<File>, usize) {
    let tables: Vec<_> = conversion.tables.values().collect();
    let mut items = BTreeSet::new();
    for table in &tables {
        table.each_action(|action| {
            if let Action::Drop { item, .. } = action {
                items.insert(item.as_str());
            }
        });
    }
    let mut writer =
        Writer { names: &conversion.names, items, mentions: Mentions::default(), slots: Default::default() };
    let mut bodies: Vec<_> = tables.iter().map(|table| writer.body(table)).collect();
    let shapes = writer.share(&tables, &mut bodies);

    let mut files: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (table, body) in tables.iter().zip(&bodies) {
        files.entry(file_stem(&table.id)).or_default().push(writer.table(table, body));
    }
    let items = writer.items.iter().map(|item| format!("item {}", writer.item(item)));
    let mut drafts = output::drafts(
        "items",
        "The items that can drop, and what a drop can carry.",
        writer.properties().into_iter().chain(items),
    );
    drafts.extend(output::drafts(
        "inputs",
        "What the engine tells a roll. Each default is the plain case.",
        writer.inputs(),
    ));
    drafts.extend(output::drafts(
        "shared",
        "What several tables have in common.",
        writer.formulas().into_iter().chain(shapes),
    ));
    for (stem, tables) in files {
        drafts.extend(output::drafts(&stem, "Imported from Minecraft loot tables.", tables));
    }
    (drafts, writer.items.len())
}

/// A file for each top folder of each namespace.
fn file_stem(table: &Id) -> String {
    let safe = |name: &str| if name.is_empty() { "_".to_owned() } else { name.replace('.', "_") };
    let folder = table.path().split_once('/').map_or("tables", |(folder, _)| folder);
    format!("{}/{}", safe(table.namespace()), safe(folder))
}

impl Writer<'_> {
    /// An item keeps its namespace if the short name belongs to an input or a formula.
    fn item(&self, item: &str) -> String {
        if self.names.is_taken(item) { format!("`minecraft:{item}`") } else { quote_name(item).into() }
    }

    fn table(&self, table: &Table, body: &Body) -> String {
        let lines = body.filled(|item| self.item(body.items[item].as_str()));
        let name = quote_table_name(table.id.as_str());
        let declaration = match &table.copy {
            Some(doc) => format!("/// {doc}\nprivate table {name} {}", beside_or_below(&lines)),
            None => format!("table {name} {}", beside_or_below(&lines)),
        };
        let left_out = crate::text::words::some_of(&table.left_out, usize::MAX);
        match declaration.contains('\n') {
            _ if left_out.is_empty() => declaration,
            true => format!("// Left out: {left_out}.\n{declaration}"),
            false => format!("{declaration} // Left out: {left_out}."),
        }
    }
}

/// Lines between braces: beside them if there is one short line, or else indented.
fn beside_or_below(lines: &str) -> String {
    const SHORT: usize = 72;
    match lines {
        "" => "{}".to_owned(),
        _ if lines.len() <= SHORT && !lines.contains(['\n', '{']) => format!("{{ {lines} }}"),
        _ => text::braces(lines),
    }
}
