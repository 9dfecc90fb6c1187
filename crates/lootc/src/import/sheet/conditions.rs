//! Columns that say when a row applies. They become inputs.

use indexmap::{IndexMap, IndexSet};

use super::catalogue::truth;
use super::grid::{Cell, Row};
use super::header::Role;
use super::reader::Reader;
use super::register::slug;
use crate::import::problem::Parsed;
use crate::import::text::excerpt;
use crate::syntax::is_name;

const MOST_MODES: usize = 64;
const LONGEST: usize = 120;
/// These restrict nothing.
const ANY: [&str; 9] = ["any", "all", "both", "always", "none", "*", "todos", "tous", "alle"];

#[derive(Default)]
pub(super) struct Inputs {
    /// Each yes-or-no input's name, and what it stands for.
    pub flags: IndexMap<String, String>,
    /// The header of the column of modes.
    pub mode: Option<String>,
    pub modes: IndexSet<String>,
}

impl Inputs {
    /// A single mode could not be left, so it gets a second, for all others.
    pub(super) fn mode_count(&self) -> usize {
        if self.modes.len() == 1 { 2 } else { self.modes.len() }
    }
}

/// When a row applies, by positions in [`Inputs`].
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct When {
    /// All of these hold.
    pub flags: Vec<usize>,
    /// The mode is one of these, if there are any.
    pub modes: Vec<usize>,
}

impl Reader<'_, '_> {
    pub(super) fn when(&mut self, row: &Row) -> Parsed<When> {
        let layout = self.layout;
        let inputs = &mut self.book.inputs;
        let restricts =
            |cell: &&Cell| !cell.is_placeholder() && !ANY.contains(&cell.to_string().to_lowercase().as_str());
        let name = |header: &str, text: &str, column| {
            let name =
                if text.starts_with(char::is_alphabetic) { slug(text) } else { slug(&format!("{header} {text}")) };
            let unfit = || layout.sheet.problem(row, column, format!("`{}` cannot name an input", excerpt(text)));
            Some(name).filter(|name| name.len() <= LONGEST && is_name(name)).ok_or_else(unfit)
        };
        let mut when = When::default();
        for column in &layout.conditions {
            let Some(cell) = row.get(column.index).filter(restricts) else { continue };
            let (text, doc) = match truth(cell) {
                Some(false) => continue,
                Some(true) => (column.header.clone(), format!("Lets the rows marked under `{}` drop.", column.header)),
                None => (cell.to_string(), format!("Lets the rows whose `{}` is `{cell}` drop.", column.header)),
            };
            let entry = inputs.flags.entry(name(&column.header, &text, column.index)?);
            when.flags.push(entry.index());
            entry.or_insert(doc);
        }
        if let Some(column) = layout.column(Role::Mode)
            && let Some(cell) = row.get(column.index).filter(restricts)
        {
            let refuse = |message: String| Err(layout.sheet.problem(row, column.index, message));
            let header = inputs.mode.get_or_insert_with(|| column.header.clone());
            if name("mode", header, column.index)? != slug(&column.header) && *header != column.header {
                return refuse(format!(
                    "an earlier sheet has its modes under `{header}`, and there can be one such column"
                ));
            }
            for mode in cell.to_string().split([',', ';', '|', '/']).map(str::trim).filter(|mode| !mode.is_empty()) {
                if inputs.modes.len() > MOST_MODES {
                    return refuse(format!("there are more than {MOST_MODES} modes"));
                }
                when.modes.push(inputs.modes.insert_full(name(&column.header, mode, column.index)?).0);
            }
        }
        for list in [&mut when.flags, &mut when.modes] {
            list.sort_unstable();
            list.dedup();
        }
        Ok(when)
    }
}
