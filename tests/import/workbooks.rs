//! `lootc import sheet`, on xlsx.

use super::sheets::{assert_out_is_the_mobs, mob_rows};
use super::{import, odds, refused, zipped};
use crate::support::Scratch;

/// The number formats that a cell can name, as in `0.25@1`: none, `0.00%`, a date, and a `%` that is only shown.
const STYLES: &str = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.0&quot;%&quot;"/></numFmts>
<cellXfs><xf numFmtId="0"/><xf numFmtId="10"/><xf numFmtId="16"/><xf numFmtId="164"/></cellXfs></styleSheet>"#;

/// Each sheet is a name and lines of cells parted by `|`.
fn workbook(sheets: &[(&str, &str)]) -> Scratch {
    let cell = |row: usize, (column, text): (usize, &str)| {
        let place = format!("{}{}", char::from(b'A' + column as u8), row + 1);
        match text.split_once('@') {
            Some((number, style)) => format!(r#"<c r="{place}" s="{style}"><v>{number}</v></c>"#),
            None => format!(r#"<c r="{place}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        }
    };
    let row = |(row, line): (usize, &str)| {
        format!("<row>{}</row>", line.split('|').enumerate().map(|text| cell(row, text)).collect::<String>())
    };
    let (mut list, mut links, mut files) = (String::new(), String::new(), Vec::new());
    let schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    for (n, (name, lines)) in sheets.iter().enumerate() {
        list += &format!(r#"<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>"#);
        links += &format!(r#"<Relationship Id="r{n}" Type="{schema}/worksheet" Target="worksheets/{n}.xml"/>"#);
        let rows: String = lines.lines().enumerate().map(row).collect();
        files.push((format!("xl/worksheets/{n}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")));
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
