//! `lootc import sheet`, on xlsx.

use super::sheets::{assert_out_is_the_mobs, mob_rows};
use super::{import, odds, refused, zipped};
use crate::support::Scratch;

/// The number formats that a cell can name, as in `0.25@1`: none, `0.00%`, a date, and a `%` that is only shown.
const STYLES: &str = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0&quot;%&quot;"/></numFmts>
<cellXfs><xf numFmtId="0"/><xf numFmtId="10"/><xf numFmtId="16"/><xf numFmtId="164"/></cellXfs></styleSheet>"#;

/// Each sheet is a name and lines of cells parted by `|`. A `?` before a name or a line hides it, a cell
/// that holds `^` is merged with the one above, and `=FORMULA;RESULT` is a formula.
fn workbook(sheets: &[(&str, &str)]) -> Scratch {
    let cell = |row: usize, (column, text): (usize, &str)| {
        let place = format!("{}{}", char::from(b'A' + column as u8), row + 1);
        match text.split_once('@') {
            _ if text == "^" => String::new(),
            _ if let Some((formula, result)) = text.strip_prefix('=').and_then(|rest| rest.split_once(';')) => {
                format!(r#"<c r="{place}" s="1"><f>{formula}</f><v>{result}</v></c>"#)
            }
            Some((number, style)) => format!(r#"<c r="{place}" s="{style}"><v>{number}</v></c>"#),
            None => format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        }
    };
    let row = |(row, line): (usize, &str)| {
        let cells: String = line.trim_start_matches('?').split('|').enumerate().map(|text| cell(row, text)).collect();
        format!(r#"<row hidden="{}">{cells}</row>"#, line.starts_with('?'))
    };
    let (mut list, mut links, mut files) = (String::new(), String::new(), Vec::new());
    let schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    for (n, (name, lines)) in sheets.iter().enumerate() {
        let (name, state) = name.strip_prefix('?').map_or((*name, "visible"), |name| (name, "hidden"));
        list += &format!(r#"<sheet name="{name}" state="{state}" sheetId="{n}" r:id="r{n}"/>"#);
        links += &format!(r#"<Relationship Id="r{n}" Type="{schema}/worksheet" Target="worksheets/{n}.xml"/>"#);
        let rows: String = lines.lines().enumerate().map(row).collect();
        files.push((
            format!("xl/worksheets/{n}.xml"),
            format!("<worksheet><sheetData>{rows}</sheetData>{}</worksheet>", merges(lines)),
        ));
    }
    let root = format!(
        r#"<Relationships><Relationship Id="r" Type="{schema}/officeDocument" Target="xl/workbook.xml"/></Relationships>"#
    );
    files.push(("_rels/.rels".into(), root));
    files.push((
        "xl/workbook.xml".into(),
        format!(r#"<workbook xmlns:r="{schema}"><sheets>{list}</sheets></workbook>"#),
    ));
    files.push(("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")));
    files.push(("xl/styles.xml".into(), STYLES.into()));
    let scratch = Scratch::with(&[]);
    scratch.write(
        "book.xlsx",
        zipped(&files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect::<Vec<_>>()),
    );
    scratch
}

fn merges(lines: &str) -> String {
    let grid: Vec<Vec<_>> = lines.lines().map(|line| line.split('|').collect()).collect();
    let is_merged = |row: usize, column: usize| grid.get(row).and_then(|cells| cells.get(column)) == Some(&"^");
    let mut merges = String::new();
    for (top, column) in (0..grid.len()).flat_map(|row| (0..grid[row].len()).map(move |column| (row, column))) {
        let below = (top + 1..).take_while(|&row| is_merged(row, column)).count();
        if below > 0 && !is_merged(top, column) {
            let letter = char::from(b'A' + column as u8);
            merges += &format!(r#"<mergeCell ref="{letter}{}:{letter}{}"/>"#, top + 1, top + 1 + below);
        }
    }
    format!("<mergeCells>{merges}</mergeCells>")
}

#[test]
fn a_merged_cell_counts_for_all_its_rows() {
    let scratch =
        workbook(&[("Drops", "Mob|Pool|Item|Weight|Count\nelk|meat|rib|1@0|2@0\n^|^|ham|3@0|^\n^|rest|horn|1@0|")]);
    import(&scratch, "sheet book.xlsx");
    assert_eq!(odds(&scratch, "elk"), "ham 3/4 3/2, horn 1 1, rib 1/4 1/2");
}

#[test]
fn a_formula_needs_its_result() {
    let with_chance = |chance: &str| workbook(&[("Drops", &format!("Mob|Item|Chance\nelk|hide|{chance}"))]);
    refused(&with_chance("=1/5;"), "sheet book.xlsx")
        .says("row 2, column C: the formula `=1/5` has never been calculated");
    with_chance("=1/5;0").lootc("import sheet book.xlsx -o out").succeeds().says("every formula (C2) holds 0");
    let scratch = with_chance("=1/5;0.2");
    import(&scratch, "sheet book.xlsx");
    assert_eq!(odds(&scratch, "elk"), "hide 1/5 1/5");
}

#[test]
fn what_is_hidden_is_imported_with_a_note_or_left_out() {
    let drops = "Mob|Item|Chance\nfox|fur|10%\n?elk|horn|20%\n|hide|30%";
    let scratch = workbook(&[("Drops", drops), ("?Retired", "Mob|Item|Chance\nyak|wool|5%\nfox|fur|15%")]);
    import(&scratch, "sheet book.xlsx")
        .says("`Retired`: hidden")
        .says("unless --skip-hidden is given: 3")
        .says("3 tables");
    assert_eq!(odds(&scratch, "elk"), "hide 3/10 3/10, horn 1/5 1/5");
    import(&scratch, "sheet book.xlsx --skip-hidden").says("2 tables");
    assert_eq!(odds(&scratch, "elk"), "hide 3/10 3/10");
}

#[test]
fn the_ten_mobs_come_in_from_percent_cells() {
    let line = |[table, item, least, most, percent]: [&str; 5]| {
        format!("{table}|{item}|{least}@0|{most}@0|{}@1\n", percent.parse::<f64>().unwrap() * 0.01)
    };
    let drops = format!("Loot\n\nMob|Item|Min|Max|Chance (%)\n{}", mob_rows().map(line).collect::<String>());
    let scratch = workbook(&[("Read me", "Ask before changing anything"), ("Drops", &drops), ("Blank", "")]);
    import(&scratch, "sheet book.xlsx").says("sheet `Read me`: left out");
    assert_out_is_the_mobs(&scratch);
}

#[test]
fn a_sheet_without_a_table_column_is_one_table() {
    let scratch = workbook(&[("Wolf", "Item|Chance\nfang|12.5@3"), ("Bear", "Item|Chance\npelt|0.5@0")]);
    refused(&scratch, "sheet book.xlsx").says("sheet `Bear`, row 2, column B: is the chance `0.5`");
    import(&scratch, "sheet book.xlsx --sheet wolf").says("Imported 1 table");
    assert_eq!(odds(&scratch, "wolf"), "fang 1/8 1/8");
    scratch.lootc("import sheet book.xlsx -o other --sheet Wulf").exits(2).says("did you mean `Wolf`?");
}

#[test]
fn a_range_that_became_a_date_is_named_as_such() {
    let scratch = workbook(&[("Drops", "Mob|Item|Chance|Count\nwolf|copper|1@1|45396@2")]);
    refused(&scratch, "sheet book.xlsx").says("row 2, column D: `2024-04-14` is a date, not a count");
}

#[test]
fn a_zip_that_is_no_workbook_is_refused() {
    let scratch = Scratch::with(&[]);
    scratch.write("book.ods", zipped(&[("content.xml", b"<x/>")]));
    refused(&scratch, "sheet book.ods").says("save it as .xlsx or as CSV");
}
