//! CSV and TSV. The separator is whichever one makes the best header.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::grid::{self, Cell, Row, Sheet};
use super::{SheetOptions, Source, header};
use crate::import::problem::{Parsed, Problem};

const SEPARATORS: [u8; 4] = *b"|,;\t";
/// Put on a line after the text: a quote that is never closed swallows it.
const END: &str = "\0";

fn likeliest_encoding(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

pub(super) fn read(&Source { name: file, bytes }: &Source, options: &SheetOptions) -> Parsed<Sheet> {
    let (text, encoding, is_malformed) = options.encoding.unwrap_or_else(|| likeliest_encoding(bytes)).decode(bytes);
    if is_malformed || text.contains('\0') {
        return Err(Problem::new(
            file,
            format!("this is neither text nor an xlsx workbook, if it is read as {}", encoding.name()),
        )
        .help("save it as .xlsx or as CSV in UTF-8, or name its encoding, as in --encoding utf-16le"));
    }
    // The end-of-file mark of old Windows programs.
    let text = text.trim_end_matches('\u{1a}').replace("\r\n", "\n").replace('\r', "\n") + "\n" + END;
    let merit = |separator: &u8| {
        let top: Vec<_> = rows(&text, *separator).take(header::SEARCHED_ROWS).collect();
        let best = top.iter().map(|row| header::merit(row, &options.columns)).max();
        (best, top.iter().filter(|row| row.cells.len() > 1).count())
    };
    let separator = match text.trim_start_matches('"').as_bytes() {
        [b's', b'e', b'p', b'=', stated, ..] => *stated,
        _ => SEPARATORS.into_iter().max_by_key(merit).unwrap_or(b','),
    };

    let mut sheet = Sheet { file: file.to_owned(), ..Sheet::default() };
    // UTF-16 is the other encoding that is written back as UTF-8.
    sheet.legacy_encoding = (encoding.output_encoding() != UTF_8).then(|| encoding.name());
    let (mut cells, mut last) = (0, (1, false));
    for record in records(&text, separator) {
        let row = row_of(&record, &text);
        last = (row.number, record.len() == 1 && &record[0] == END);
        cells += row.cells.len();
        if cells > grid::CELLS {
            return Err(grid::too_many_cells(file));
        }
        sheet.rows.extend((!row.cells.is_empty()).then_some(row));
    }
    match last {
        (_, true) => Ok(sheet),
        (number, false) => {
            Err(Problem::new(format!("{file}, row {number}"), "a quotation mark opens here and never closes"))
        }
    }
}

fn records(text: &str, separator: u8) -> impl Iterator<Item = csv::StringRecord> {
    let reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    reader.into_records().flatten()
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    records(text, separator).map(|record| row_of(&record, text)).filter(|row| !row.cells.is_empty())
}

fn row_of(record: &csv::StringRecord, text: &str) -> Row {
    // A record's position is that of the empty lines before it.
    let number = record.position().map_or(0, |start| {
        let rest = text.as_bytes().get(start.byte() as usize..).unwrap_or_default();
        start.line() as usize + rest.iter().take_while(|&&byte| byte == b'\n').count()
    });
    // After `, ` the quotes are not the field's first character, so they are still there.
    let unquoted = |field: &str| match field.trim().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(inner) if field.starts_with(' ') => Cell::text(inner),
        _ => Cell::text(field),
    };
    let cells = record.iter().enumerate().filter_map(|(column, field)| Some((column, unquoted(field)?)));
    Row { number, is_hidden: false, width: Some(record.len()), cells: cells.collect() }
}
