//! Numbers as people and spreadsheets write them.

use std::str::FromStr;

use crate::number::Number;
use dashu_int::UBig;
use unicode_normalization::UnicodeNormalization;

use super::grid::Cell;

/// A spreadsheet keeps 15 digits. One that uses them all is showing the end of a division.
const DIGITS: usize = 12;
const LONGEST: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    Comma,
    Point,
}

/// Why a cell has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Doubt {
    Unreadable,
    /// `1,500`: one and a half, or fifteen hundred?
    Thousands,
    Date,
    Negative,
    /// A chance with nothing to say what it is out of.
    Scale,
    AboveCertain,
    NotWhole,
    TooLarge,
    Backwards,
}

/// A cell's text without the variety of dashes, digits and cases.
pub(super) fn plain(text: &str) -> String {
    let simple = |c| match c {
        '‐'..='―' | '−' | '~' | '〜' => '-',
        '⁄' | '∕' => '/',
        '×' => 'x',
        '’' => '\'',
        other => other,
    };
    text.nfkc().map(simple).collect::<String>().to_lowercase().trim_start_matches('\'').to_owned()
}

pub(super) fn from_float(float: f64) -> Option<Number> {
    let rounded = |digits: usize| scientific(&format!("{:.*e}", digits - 1, float.abs()));
    let short = rounded(DIGITS)?;
    let simplest =
        Number::simplest_from_f64(float.abs()).filter(|simple| *simple.denominator() <= UBig::from(1_000_000u32));
    let size = simplest.unwrap_or(short);
    Some(if float < 0.0 { -size } else { size })
}

/// `12.5` or `1.25e-3`, exactly.
fn scientific(text: &str) -> Option<Number> {
    let (digits, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (units, places) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = format!("{units}{places}");
    let whole =
        Number::from(UBig::from_str(&digits).ok().filter(|_| digits.bytes().all(|digit| digit.is_ascii_digit()))?);
    let exponent = i32::from(exponent.parse::<i8>().ok()?) - places.len() as i32;
    let power = Number::from(UBig::from(10u8).pow(exponent.unsigned_abs() as usize));
    Some(if exponent < 0 { whole / power } else { whole * power })
}

/// The mark that a number shows to be its decimal one, or else whether it could be either.
fn own_mark(digits: &str) -> Result<Option<DecimalMark>, Doubt> {
    let mark = |c| if c == ',' { DecimalMark::Comma } else { DecimalMark::Point };
    let marks: Vec<_> = digits.char_indices().filter(|(_, c)| matches!(c, ',' | '.')).collect();
    match marks[..] {
        [] => Ok(None),
        [(at @ 1..=3, _)] if digits.len() == at + 4 && !digits.starts_with('0') => Err(Doubt::Thousands),
        [(_, first), .., (_, last)] if first == last => Ok(Some(mark(if last == ',' { '.' } else { ',' }))),
        [.., (_, last)] => Ok(Some(mark(last))),
    }
}

/// The decimal mark that the cells show, if they agree on one.
pub(super) fn usual_mark<'a>(cells: impl Iterator<Item = &'a Cell>) -> Option<DecimalMark> {
    let mut marks = cells.filter_map(|cell| {
        let Cell::Text(text) = cell else { return None };
        let digits = text.trim_end_matches(['%', ' ']);
        own_mark(digits).ok().flatten().filter(|_| unsigned(digits, None).is_ok())
    });
    let first = marks.next()?;
    marks.all(|mark| mark == first).then_some(first)
}

/// `mark` decides only what could be read either way.
pub(super) fn unsigned(text: &str, mark: Option<DecimalMark>) -> Result<Number, Doubt> {
    let text = text.trim().trim_start_matches('+');
    if let Some(size) = text.strip_prefix('-') {
        return Err(if size.starts_with(|c: char| c.is_ascii_digit()) { Doubt::Negative } else { Doubt::Unreadable });
    }
    let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    if text.len() > LONGEST || !digits.chars().all(|c| c.is_ascii_digit() || " ',.".contains(c)) {
        return Err(Doubt::Unreadable);
    }
    let mark = match own_mark(digits) {
        Err(_) if !exponent.is_empty() => Some(mark_in(digits)),
        Err(doubt) => Some(mark.ok_or(doubt)?),
        Ok(own) => own,
    };
    let (units, places) =
        digits.split_once(if mark == Some(DecimalMark::Comma) { ',' } else { '.' }).unwrap_or((digits, ""));
    let groups: Vec<_> = units.split([' ', '\'', ',', '.']).collect();
    if groups.len() > 1 && !(matches!(groups[0].len(), 1..=3) && groups[1..].iter().all(|group| group.len() == 3)) {
        return Err(Doubt::Unreadable);
    }
    let text = format!("{}.{places}{exponent}", groups.concat());
    let exact = scientific(&text).ok_or(Doubt::Unreadable)?;
    let is_a_float = places.trim_matches('0').len() > DIGITS;
    Ok(text.parse().ok().filter(|_| is_a_float).and_then(from_float).unwrap_or(exact))
}

/// The one mark in a number, taken as its decimal one.
pub(crate) fn mark_in(digits: &str) -> DecimalMark {
    if digits.contains(',') { DecimalMark::Comma } else { DecimalMark::Point }
}

pub(crate) fn signed(cell: &Cell, mark: Option<DecimalMark>) -> Result<Number, Doubt> {
    match cell {
        Cell::Number(value) | Cell::Share(value) => Ok(value.clone()),
        Cell::Text(text) => {
            let text = plain(text);
            text.strip_prefix('-').map_or_else(|| unsigned(&text, mark), |size| unsigned(size, mark).map(|size| -size))
        }
        Cell::Date(_) => Err(Doubt::Date),
        Cell::Error(_) | Cell::Uncalculated(_) => Err(Doubt::Unreadable),
    }
}

#[cfg(test)]
mod tests {
    use crate::number::ratio;

    use super::*;

    #[test]
    fn numbers_are_read_in_any_locale() {
        let cases = [
            ("0,3", ratio(3, 10)),
            (".5", ratio(1, 2)),
            ("0.125", ratio(1, 8)),
            ("1.234,5", ratio(2469, 2)),
            ("1,234.5", ratio(2469, 2)),
            ("1.000.000", ratio(1_000_000, 1)),
            ("10 000", ratio(10_000, 1)),
            ("2,5e-03", ratio(1, 400)),
            ("0.30000000000000004", ratio(3, 10)),
        ];
        for (text, value) in cases {
            assert_eq!(unsigned(text, None), Ok(value), "{text}");
        }
        for text in ["", ".", "1 2", "1,2,3", "e5", "1e", "1_0", "4.14.2024"] {
            assert_eq!(unsigned(text, None), Err(Doubt::Unreadable), "{text}");
        }
    }

    #[test]
    fn a_thousand_or_one_needs_the_mark() {
        assert_eq!(unsigned("1.500", None), Err(Doubt::Thousands));
        assert_eq!(unsigned("1.500", Some(DecimalMark::Comma)), Ok(ratio(1500, 1)));
        assert_eq!(unsigned("1.500", Some(DecimalMark::Point)), Ok(ratio(3, 2)));
    }

    #[test]
    fn floats_lose_their_noise() {
        assert_eq!(from_float(0.07 * 100.0), Some(ratio(7, 1)));
        assert_eq!(from_float(1.0 / 3.0), Some(ratio(1, 3)));
        assert_eq!(from_float(1e-9), Some(ratio(1, 1_000_000_000)));
    }
}
