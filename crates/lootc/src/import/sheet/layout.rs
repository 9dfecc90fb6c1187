//! Settles what a sheet holds, drops or items, and which column gives what.

use std::collections::BTreeMap;

use super::grid::{self, Cell, Row, Sheet};
use super::header::{self, Mapping, Role};
use crate::import::problem::{Parsed, Problem};
use crate::import::text::excerpt;
use crate::text::words::some_of;

#[derive(Clone)]
pub(super) struct Column {
    pub index: usize,
    pub header: String,
    /// A flag gave it its role.
    pub is_mapped: bool,
}

pub(super) struct Layout<'a> {
    pub sheet: &'a Sheet,
    pub header: &'a Row,
    /// The rows below the header.
    body: &'a [Row],
    columns: BTreeMap<Role, Column>,
    /// The columns with no role: a catalogue's properties.
    pub others: Vec<Column>,
    pub has_drops: bool,
}

const DROP_ROLES: [Role; 9] = [
    Role::Table,
    Role::TableId,
    Role::TableLabel,
    Role::Weight,
    Role::Count,
    Role::Min,
    Role::Max,
    Role::Group,
    Role::Rolls,
];

impl<'a> Layout<'a> {
    /// None if no row looks like a header.
    pub(super) fn of(sheet: &'a Sheet, mappings: &[Mapping]) -> Parsed<Option<Self>> {
        let Some(position) = header::find(sheet, mappings) else { return Ok(None) };
        let (header, body) = (&sheet.rows[position], &sheet.rows[position + 1..]);
        let mut layout = Self { sheet, header, body, columns: BTreeMap::new(), others: Vec::new(), has_drops: false };
        let mut vague = Vec::new();
        for (index, cell) in &header.cells {
            let found = header::role_of(&cell.to_string(), mappings);
            let column =
                Column { index: *index, header: cell.to_string(), is_mapped: found.is_some_and(|(_, mapped)| mapped) };
            match found {
                Some((Role::Ignore, _)) => {}
                Some((role @ (Role::Name | Role::Label | Role::Id), _)) => vague.push((role, column)),
                Some((Role::Property, _)) | None => layout.others.push(column),
                Some((role, _)) => layout.assign(role, column)?,
            }
        }
        let is_mapped = |role| layout.column(role).is_some_and(|column| column.is_mapped);
        let has_figures = [Role::Weight, Role::Count, Role::Min].into_iter().any(|role| layout.has(role));
        let is_about_items = [Role::Rarity, Role::Tags, Role::Active].into_iter().any(|role| layout.has(role));
        layout.has_drops = layout.has(Role::Chance)
            || DROP_ROLES.into_iter().any(is_mapped)
            || (layout.has_table() && (has_figures || !is_about_items));
        vague.sort_by_key(|(role, _)| *role);
        vague.into_iter().try_for_each(|(role, column)| layout.place_vague(role, column))?;
        if !layout.has_drops {
            layout.others.extend(DROP_ROLES.iter().filter_map(|role| layout.columns.remove(role)));
            layout.others.sort_by_key(|column| column.index);
        }
        Ok(Some(layout))
    }

    fn assign(&mut self, role: Role, column: Column) -> Parsed<()> {
        let Some(earlier) = self.columns.get(&role) else {
            self.columns.insert(role, column);
            return Ok(());
        };
        if earlier.is_mapped == column.is_mapped && role != Role::Note {
            let message =
                format!("both `{}` and `{}` could be the {} column", earlier.header, column.header, role.name());
            return Err(self.question(message, role.name(), &earlier.header));
        }
        let loser = if column.is_mapped { self.columns.insert(role, column) } else { Some(column) };
        self.others.extend(loser);
        Ok(())
    }

    /// A bare `name`, `label` or `id`. Among drops it fills a gap, or else labels the column to
    /// its left; and there an `id` only numbers the rows.
    fn place_vague(&mut self, role: Role, column: Column) -> Parsed<()> {
        let beside = |role| self.column(role).is_some_and(|other| other.index + 1 == column.index);
        let settled = match role {
            Role::Id if self.has_drops => return Ok(()),
            Role::Id => Role::ItemId,
            Role::Name if self.has_drops && beside(Role::TableId) && !self.has(Role::Table) => Role::Table,
            Role::Name
                if !self.has(Role::Item)
                    && (!self.has(Role::ItemId) || beside(Role::ItemId) || self.has_table() || !self.has_drops) =>
            {
                Role::Item
            }
            Role::Name if self.has_drops && !self.has_table() => Role::Table,
            _ if !self.has_drops || beside(Role::Item) => Role::ItemLabel,
            _ if beside(Role::Table) => Role::TableLabel,
            _ => Role::Property,
        };
        if settled == Role::Property || self.has(settled) {
            self.others.push(column);
            return Ok(());
        }
        self.assign(settled, column)
    }

    pub(super) fn column(&self, role: Role) -> Option<&Column> {
        self.columns.get(&role)
    }

    pub(super) fn has(&self, role: Role) -> bool {
        self.columns.contains_key(&role)
    }

    pub(super) fn has_table(&self) -> bool {
        self.has(Role::Table) || self.has(Role::TableId)
    }

    pub(super) fn has_items(&self) -> bool {
        self.has(Role::Item) || self.has(Role::ItemId)
    }

    /// Whether nothing but one column of names suggests that this is a catalogue.
    pub(super) fn is_doubtful(&self) -> bool {
        let sure = self.columns.keys().filter(|role| **role != Role::Note).count();
        !self.has_drops && sure < 2 && !self.others.iter().any(|column| column.is_mapped)
    }

    /// The rows below the header, without its repeats.
    pub(super) fn rows(&self) -> impl Iterator<Item = &'a Row> + use<'a> {
        let header = self.header;
        self.body.iter().filter(move |row| row.cells != header.cells)
    }

    /// A role's cell and its column, unless the cell is blank.
    pub(super) fn cell(&self, row: &'a Row, role: Role) -> Option<(&'a Cell, usize)> {
        let index = self.column(role)?.index;
        Some((row.get(index)?, index))
    }

    /// As `cell`, but a dash counts as blank.
    pub(super) fn figure(&self, row: &'a Row, role: Role) -> Option<(&'a Cell, usize)> {
        self.cell(row, role).filter(|(cell, _)| !cell.is_placeholder())
    }

    pub(super) fn question(&self, message: impl Into<String>, role: &str, header: &str) -> Problem {
        Problem::new(self.sheet.row_place(self.header), message)
            .help(format!("say which it is: --column '{role}={header}'"))
    }

    pub(super) fn lacks(&self, what: &str, role: Role) -> Problem {
        let headers =
            some_of(self.header.cells.iter().map(|(_, cell)| format!("`{}`", excerpt(&cell.to_string()))), 12);
        self.question(format!("no column is known to hold {what}; the headers are {headers}"), role.name(), "HEADER")
    }

    /// A separator that was meant as part of a cell shifts every cell after it.
    pub(super) fn check_width(&self, row: &Row) -> Parsed<()> {
        match (self.header.width, row.cells.last()) {
            (Some(width), Some((last, cell))) if *last >= width => Err(self
                .sheet
                .problem(
                    row,
                    *last,
                    format!("`{}` lies beyond the header's {width} columns", excerpt(&cell.to_string())),
                )
                .help("put quotation marks around a cell that holds the separator, as in \"0,5%\"")),
            _ => Ok(()),
        }
    }

    /// The columns that hold something and have no header.
    pub(super) fn unheaded(&self) -> Vec<String> {
        let columns = self.body.iter().flat_map(|row| &row.cells).map(|(column, _)| *column);
        let columns: std::collections::BTreeSet<_> =
            columns.filter(|column| self.header.get(*column).is_none()).collect();
        columns.into_iter().map(grid::letters).collect()
    }
}
