//! The rows of one export.

use super::entry::Row;
use crate::import::Source;
use crate::import::problem::{Parsed, Problem};
use crate::import::sheet::grid::{self, Sheet};
use crate::import::sheet::{figure, read_export};
use crate::import::text::{excerpt, quoted};
use crate::number::{self, Number};

const COLUMNS: [&str; 9] =
    ["Entry", "Item", "Reference", "Chance", "QuestRequired", "LootMode", "GroupId", "MinCount", "MaxCount"];
const COMMENT: &str = "Comment";
/// Columns that give another core away.
const FOREIGN: [(&str, &str); 4] = [
    ("ChanceOrQuestChance", "MaNGOS, CMaNGOS or an early TrinityCore"),
    ("mincountOrRef", "MaNGOS, CMaNGOS or an early TrinityCore"),
    ("condition_id", "MaNGOS or CMaNGOS"),
    ("ItemType", "a later TrinityCore"),
];

pub(super) struct Export {
    pub rows: Vec<Row>,
    pub legacy_encoding: Option<&'static str>,
}

fn position(header: &grid::Row, name: &str) -> Option<usize> {
    header.cells.iter().find(|(_, cell)| cell.to_string().eq_ignore_ascii_case(name)).map(|(column, _)| *column)
}

/// Whether the row heads a loot template of any core.
pub(crate) fn is_header(row: &grid::Row) -> bool {
    let has = |name| position(row, name).is_some();
    has("Entry") && has("Item") && has("GroupId") && (has("LootMode") || FOREIGN.iter().any(|(name, _)| has(name)))
}

pub(super) fn rows(source: &Source) -> Result<Export, Vec<Problem>> {
    let sheet = read_export(source).map_err(|problem| vec![Problem::new(problem.place, problem.message)])?;
    let mut export = Export { rows: Vec::new(), legacy_encoding: sheet.legacy_encoding };
    // Some tools write nothing at all for an empty table.
    let Some(first) = sheet.rows.first() else { return Ok(export) };
    let header = sheet.rows.iter().take(10).find(|row| is_header(row)).unwrap_or(first);
    let columns = columns(&sheet, header).map_err(|problem| vec![problem])?;
    let comment = position(header, COMMENT);
    let mut problems = Vec::new();
    for row in sheet.rows.iter().filter(|row| row.number > header.number && row.cells != header.cells) {
        match read(&sheet, row, &columns, comment) {
            Ok(row) => export.rows.push(row),
            Err(problem) => problems.push(problem),
        }
        // A comment can hold separators and shift nothing; a decimal comma shifts a number into its place.
        let has_words = comment
            .and_then(|column| row.get(column))
            .is_some_and(|cell| cell.to_string().contains(char::is_alphabetic));
        if row.width > header.width && !has_words {
            problems.push(Problem::new(sheet.row_place(row), "this row has more cells than the header"));
        }
    }
    if problems.is_empty() { Ok(export) } else { Err(problems) }
}

fn columns(sheet: &Sheet, header: &grid::Row) -> Parsed<Vec<usize>> {
    let refuse = |message: String| Problem::new(sheet.row_place(header), message);
    let expected = format!("AzerothCore's are {}", quoted(COLUMNS.iter().chain([&COMMENT]), usize::MAX));
    if let Some((name, core)) = FOREIGN.iter().find(|(name, _)| position(header, name).is_some()) {
        return Err(refuse(format!(
            "`{name}` is a column of {core}, which rolls by other rules; only AzerothCore's are imported"
        ))
        .help(expected));
    }
    let missing: Vec<_> = COLUMNS.iter().filter(|name| position(header, name).is_none()).collect();
    if !missing.is_empty() {
        let help = format!("export every column, with the row of headers; {expected}");
        return Err(refuse(format!("the header lacks {}", quoted(missing, usize::MAX))).help(help));
    }
    let known: Vec<_> = COLUMNS.iter().chain([&COMMENT]).filter_map(|name| position(header, name)).collect();
    match header.cells.iter().find(|(column, _)| !known.contains(column)) {
        Some((_, cell)) => {
            Err(refuse(format!("there is no knowing what `{}` does to the odds", excerpt(&cell.to_string())))
                .help(format!("take the column out if it does nothing; {expected}")))
        }
        None => Ok(known),
    }
}

fn read(sheet: &Sheet, row: &grid::Row, columns: &[usize], comment: Option<usize>) -> Parsed<Row> {
    let unfit = |field: usize, what: &str| {
        let found =
            row.get(columns[field]).map_or("a blank".to_owned(), |cell| format!("`{}`", excerpt(&cell.to_string())));
        sheet.problem(row, columns[field], format!("{found} is not {what}, as `{}` must be", COLUMNS[field]))
    };
    let text =
        |field: usize| if let Some(grid::Cell::Text(text)) = row.get(columns[field]) { text.as_str() } else { "" };
    let whole = |field: usize| text(field).parse::<u32>().map_err(|_| unfit(field, "a whole number from 0"));
    // No database writes marks for thousands.
    let chance = row.get(columns[3]).and_then(|cell| figure::signed(cell, Some(figure::mark_in(text(3)))).ok());
    let chance = chance.filter(|chance| number::bits(chance) <= 100).ok_or_else(|| unfit(3, "a number"))?;
    Ok(Row {
        number: row.number,
        entry: whole(0)?,
        item: whole(1)?,
        reference: text(2).parse().map_err(|_| unfit(2, "a whole number"))?,
        chance: chance / Number::from(100),
        needs_quest: whole(4)? != 0,
        modes: u16::try_from(whole(5)?).map_err(|_| unfit(5, "below 65,536"))?.max(1),
        group: whole(6)?,
        least: whole(7)?,
        most: whole(8)?,
        comment: comment.and_then(|column| row.get(column)).map(ToString::to_string),
    })
}
