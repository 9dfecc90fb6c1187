//! Settles what a sheet holds, drops or items, and which column gives what.

use std::collections::{BTreeMap, BTreeSet};

use super::amounts::{self, Scale};
use super::catalogue::truth;
use super::grid::{self, Cell, Row, Sheet};
use super::header::{self, Role};
use super::{SheetOptions, slots};
use crate::import::problem::{Parsed, Problem};
use crate::import::text::excerpt;

#[derive(Clone)]
pub(super) struct Column {
    pub index: usize,
    pub header: String,
    /// A flag gave it its role, or gave that role to another.
    pub is_mapped: bool,
    /// What its header says that its numbers are out of.
    pub scale: Option<Scale>,
}

#[derive(Clone)]
pub(super) struct Layout<'a> {
    pub sheet: &'a Sheet,
    pub header: &'a Row,
    /// Every column that holds something. One with no header is called `column E`, say.
    pub headers: Vec<(usize, String)>,
    /// The rows below the header.
    pub body: &'a [Row],
    skips_hidden: bool,
    columns: BTreeMap<Role, Column>,
    pub conditions: Vec<Column>,
    /// Among drops, an `id` that does not say of what.
    pub bare_id: Option<Column>,
    /// The columns with no role: a catalogue's properties.
    pub others: Vec<Column>,
    /// A layout for each of a row's drops, if it holds several.
    slots: Vec<Self>,
    /// In one of those, the columns that are for its drop alone.
    own: Vec<Column>,
    /// The questions about columns that have one role.
    pub rivals: Vec<Problem>,
    pub has_drops: bool,
}

const DROP_ROLES: [Role; 12] = [
    Role::TableChance,
    Role::NestedTable,
    Role::Mode,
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
    pub(super) fn of(sheet: &'a Sheet, options: &SheetOptions) -> Option<Self> {
        let mut layout = Self::bare(sheet, header::find(sheet, &options.columns)?, options.skips_hidden);
        let mut found: Vec<_> = layout
            .headers
            .iter()
            .map(|(index, header)| {
                let role = header::role_of(header, &options.columns);
                let is_mapped = role.is_some_and(|(_, is_mapped)| is_mapped);
                (
                    role.map(|(role, _)| role),
                    Column { index: *index, header: header.clone(), is_mapped, scale: Scale::stated_in(header) },
                )
            })
            .collect();
        layout.find_chances_as_rarity(&mut found);
        let slots = slots::take(&mut found);
        let mut vague = Vec::new();
        for (role, column) in found {
            match role {
                Some(Role::Ignore) => {}
                Some(Role::Condition) => layout.conditions.push(column),
                Some(role @ (Role::Name | Role::Label | Role::Id)) => vague.push((role, column)),
                Some(Role::Property) | None => layout.others.push(column),
                Some(role) => layout.assign(role, column),
            }
        }
        let shared = layout.columns.clone();
        // What is asked of the whole sheet is answered for any of a row's drops.
        layout.columns.extend(slots.iter().rev().flatten().map(|(role, column)| (*role, column.clone())));
        layout.has_drops = !slots.is_empty() || layout.looks_like_drops();
        vague.sort_by_key(|(role, _)| *role);
        vague.into_iter().for_each(|(role, column)| layout.place_vague(role, column));
        if !layout.has_drops {
            layout.others.extend(DROP_ROLES.iter().filter_map(|role| layout.columns.remove(role)));
            layout.others.sort_by_key(|column| column.index);
        }
        let is_shared = |role: &Role| shared.contains_key(role) || !slots.iter().any(|slot| slot.contains_key(role));
        let mut common = Self { headers: Vec::new(), others: Vec::new(), rivals: Vec::new(), ..layout.clone() };
        common.columns.retain(|role, _| is_shared(role));
        for slot in &slots {
            let mut one = Self { own: slot.values().cloned().collect(), ..common.clone() };
            one.columns.extend(slot.clone());
            layout.slots.push(one);
        }
        Some(layout)
    }

    fn bare(sheet: &'a Sheet, position: usize, skips_hidden: bool) -> Self {
        let (header, body) = (&sheet.rows[position], &sheet.rows[position + 1..]);
        let filled = body.iter().flat_map(|row| &row.cells).map(|(column, _)| *column);
        let unheaded: BTreeSet<_> = filled.filter(|column| header.get(*column).is_none()).collect();
        let unheaded = unheaded.into_iter().filter(|column| header.width.is_none_or(|width| *column < width));
        let headers = header.cells.iter().map(|(index, cell)| (*index, cell.to_string()));
        Self {
            sheet,
            header,
            headers: headers.chain(unheaded.map(|index| (index, format!("column {}", grid::letters(index))))).collect(),
            body,
            skips_hidden,
            columns: BTreeMap::new(),
            conditions: Vec::new(),
            bare_id: None,
            others: Vec::new(),
            slots: Vec::new(),
            own: Vec::new(),
            rivals: Vec::new(),
            has_drops: false,
        }
    }

    /// Wikis head their column of chances `Rarity`.
    fn find_chances_as_rarity(&self, found: &mut [(Option<Role>, Column)]) {
        let has_odds = found.iter().any(|(role, _)| matches!(role, Some(Role::Chance | Role::Weight)));
        for (role, column) in found.iter_mut().filter(|(role, column)| *role == Some(Role::Rarity) && !column.is_mapped)
        {
            if has_odds && self.holds_chances(column) {
                *role = None;
            } else if !has_odds && self.rows().filter_map(|row| row.get(column.index)).any(amounts::is_plainly_a_chance)
            {
                *role = Some(Role::Chance);
            }
        }
    }

    fn looks_like_drops(&self) -> bool {
        let is_mapped = |role| self.column(role).is_some_and(|column| column.is_mapped);
        let has_figures = [Role::Weight, Role::Count, Role::Min].into_iter().any(|role| self.has(role));
        let is_about_items = [Role::Rarity, Role::Tags, Role::Active].into_iter().any(|role| self.has(role));
        self.has(Role::Chance)
            || !self.conditions.is_empty()
            || DROP_ROLES.into_iter().any(is_mapped)
            || (self.has_table() && (has_figures || !is_about_items))
            || (self.has(Role::Item)
                && self.is_doubtful()
                && self.others.iter().any(|column| self.holds_chances(column)))
    }

    fn assign(&mut self, role: Role, column: Column) {
        let Some(earlier) = self.columns.get(&role) else {
            self.columns.insert(role, column);
            return;
        };
        if earlier.is_mapped == column.is_mapped && role != Role::Note {
            self.rivals.push(self.ask_which(role, [&earlier.header, &column.header]));
        }
        let loser = if column.is_mapped { self.columns.insert(role, column) } else { Some(column) };
        self.others.extend(loser.map(|column| Column { is_mapped: true, ..column }));
    }

    /// A bare `name`, `label` or `id`. Among drops it fills a gap, or else labels the column to
    /// its left; and there an `id` only numbers the rows.
    fn place_vague(&mut self, role: Role, column: Column) {
        let beside = |role| self.column(role).is_some_and(|other| other.index + 1 == column.index);
        let settled = match role {
            Role::Id if self.has_drops => {
                self.bare_id = Some(column);
                return;
            }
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
            return self.others.push(column);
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

    pub(super) fn is_wide(&self) -> bool {
        !self.slots.is_empty()
    }

    /// The layout of each drop that a row may hold.
    pub(super) fn each_drop(&self) -> impl Iterator<Item = &Self> {
        if self.is_wide() { &self.slots[..] } else { std::slice::from_ref(self) }.iter()
    }

    pub(super) fn own_headers(&self) -> Vec<&str> {
        self.own.iter().map(|column| column.header.as_str()).collect()
    }

    /// The rows below the header, without its repeats.
    pub(super) fn all_rows(&self) -> impl Iterator<Item = &'a Row> + use<'a> {
        let header = self.header;
        self.body.iter().filter(move |row| row.cells != header.cells)
    }

    pub(super) fn skips(&self, row: &Row) -> bool {
        self.skips_hidden && row.is_hidden
    }

    /// Those that are to be imported.
    pub(super) fn rows(&self) -> impl Iterator<Item = &'a Row> {
        self.all_rows().filter(|row| !self.skips(row))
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

    pub(super) fn is_active(&self, row: &Row) -> Parsed<bool> {
        let Some((cell, column)) = self.figure(row, Role::Active) else { return Ok(true) };
        truth(cell).ok_or_else(|| {
            self.sheet.problem(row, column, format!("`{}` is neither yes nor no", excerpt(&cell.to_string())))
        })
    }

    /// What would spoil any reading of the row: a formula with no value in a column that has a role, or
    /// a separator that was meant as part of a cell, which shifts every cell after it.
    pub(super) fn check(&self, row: &Row, is_skipped: bool) -> Parsed<()> {
        let used = self.each_drop().flat_map(|slot| &slot.columns).filter(|(role, _)| **role != Role::Note);
        for column in used.map(|(_, column)| column).chain(&self.conditions).filter(|_| !is_skipped) {
            let (what, help) = match row.get(column.index) {
                Some(Cell::Error(text)) => (format!("`{}` is a formula's error", excerpt(text)), "mend the formula"),
                Some(Cell::Uncalculated(text)) => (
                    format!("the formula `{}` has never been calculated", excerpt(text)),
                    "open the file in a spreadsheet program, recalculate it and save it",
                ),
                _ => continue,
            };
            return Err(self
                .sheet
                .problem(row, column.index, format!("{what}, under `{}`", excerpt(&column.header)))
                .help(help));
        }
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
}
