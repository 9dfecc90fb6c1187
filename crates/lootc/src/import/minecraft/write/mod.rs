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
use crate::import::output::File;
use crate::import::writer::{self, beside_or_below};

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
    let mut printer =
        Writer { names: &conversion.names, items, mentions: Mentions::default(), slots: Default::default() };
    let mut bodies: Vec<_> = tables.iter().map(|table| printer.body(table)).collect();
    let shapes = printer.share(&tables, &mut bodies);

    let mut files: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (table, body) in tables.iter().zip(&bodies) {
        files.entry(file_stem(&table.id)).or_default().push(printer.table(table, body));
    }
    let items = printer.items.iter().map(|item| writer::item(&printer.item(item), &[]));
    let mut drafts = writer::files(
        "items",
        "The items that can drop, and what a drop can carry.",
        printer.properties().into_iter().chain(items),
    );
    drafts.extend(writer::files(
        "inputs",
        "What the engine tells a roll. Each default is the plain case.",
        printer.inputs(),
    ));
    drafts.extend(writer::files(
        "shared",
        "What several tables have in common.",
        printer.formulas().into_iter().chain(shapes),
    ));
    for (stem, tables) in files {
        drafts.extend(writer::files(&stem, "Imported from Minecraft loot tables.", tables));
    }
    (drafts, printer.items.len())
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
        let declaration = writer::table(&name, table.copy.is_some(), &beside_or_below(&lines));
        let declaration = table.copy.iter().fold(declaration, |declaration, doc| writer::documented(doc, &declaration));
        let left_out = crate::text::words::some_of(&table.left_out, usize::MAX);
        match declaration.contains('\n') {
            _ if left_out.is_empty() => declaration,
            true => format!("// Left out: {left_out}.\n{declaration}"),
            false => format!("{declaration} // Left out: {left_out}."),
        }
    }
}
