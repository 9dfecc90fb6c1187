//! Chances, weights and counts.

use crate::number::{self, Number};

use super::figure::{self, DecimalMark, Doubt};
use super::grid::Cell;
use super::header::folded;

/// What a bare number in a chance column means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Scale {
    /// This number is certainty.
    OutOf(Number),
    /// N means one time in N.
    OneIn,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Chance {
    pub value: Number,
    /// It was written as one, and should stay one.
    pub is_fraction: bool,
    /// Its cell also gave a number of tries.
    pub has_tries: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Count {
    pub least: u32,
    pub most: u32,
}

const CERTAIN: [&str; 7] = ["always", "guaranteed", "sempre", "garantido", "siempre", "toujours", "immer"];
/// Each with the decimal mark of its language, where there is just one.
const OUT_OF: [(&str, Option<DecimalMark>); 8] = [
    (" in ", Some(DecimalMark::Point)),
    (" out of ", Some(DecimalMark::Point)),
    (" em ", Some(DecimalMark::Comma)),
    (" sur ", Some(DecimalMark::Comma)),
    (" von ", Some(DecimalMark::Comma)),
    (" en ", None),
    (" de ", None),
    ("/", None),
];
const UP_TO: [&str; 8] = ["...", "..", "-", " to ", " a ", " à ", " até ", " bis "];
const MONTHS: &str =
    "jan feb mar apr may jun jul aug sep oct nov dec fev abr mai ago set out dez ene dic avr jui aou mrz okt";

impl Scale {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let whole = match text.to_lowercase().as_str() {
            "one-in" => return Ok(Self::OneIn),
            "fraction" => 1,
            "percent" | "%" => 100,
            other => other.replace(',', "").parse::<u32>().unwrap_or(0),
        };
        if whole == 0 {
            return Err("write fraction, percent, one-in, or the number that means certain, such as 10000".to_owned());
        }
        Ok(Self::OutOf(whole.into()))
    }

    /// `Chance (%)`, `Rate per 10,000`, `Chance (0-1)`, `1 in`.
    pub(super) fn stated_in(header: &str) -> Option<Self> {
        let header = folded(&figure::plain(header));
        let has = |words: &[&str]| words.iter().any(|word| header.contains(word));
        let after = |word: &str| {
            let rest = header.split_once(word)?.1.trim_start_matches([' ', '_']);
            let (digits, rest) =
                rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && !" ,.".contains(c)).unwrap_or(rest.len()));
            let whole: u32 = digits.replace([' ', ',', '.'], "").parse().ok()?;
            let whole = whole.checked_mul(if rest.starts_with('k') { 1000 } else { 1 })?;
            (whole > 0).then(|| Self::OutOf(whole.into()))
        };
        match () {
            () if has(&["1 in", "1 em", "1/n", "1/x"]) => Some(Self::OneIn),
            () if has(&["‰", "permille", "per mille"]) => Some(Self::OutOf(1000.into())),
            () if let Some(scale) = ["per", "por", "out of", "/"].into_iter().find_map(after) => Some(scale),
            () if has(&["%", "percent", "pct", "porcent"]) => Some(Self::OutOf(100.into())),
            () => ["0-", "0..", "0 to"].into_iter().find_map(after),
        }
    }
}

/// `14-Apr`, `abr/14`, `2024-04-14`, `14.04.2024`, `04/14`.
fn looks_like_date(text: &str) -> bool {
    let text = folded(text);
    let parts: Vec<_> = text.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty()).collect();
    let is_number = |part: &&str| part.bytes().all(|digit| digit.is_ascii_digit());
    let has_month = parts.iter().any(|part| !is_number(part) && MONTHS.split(' ').any(|month| part.starts_with(month)))
        && !text.contains(" out of ");
    let has_three = ['-', '/', '.'].iter().any(|&mark| {
        let pieces: Vec<_> = text.split(' ').next().unwrap_or_default().split(mark).collect();
        pieces.len() == 3 && pieces.iter().all(|piece| matches!(piece.len(), 1 | 2 | 4) && is_number(piece))
    });
    let is_padded = parts.len() == 2 && text.len() == 5 && text.starts_with('0') && text.contains('/');
    has_three || is_padded || (has_month && parts.iter().any(is_number))
}

fn text_of(cell: &Cell) -> Result<Option<String>, Doubt> {
    match cell {
        Cell::Text(text) if looks_like_date(text) => Err(Doubt::Date),
        Cell::Text(text) => Ok(Some(figure::plain(text))),
        _ => Ok(None),
    }
}

pub(super) fn weight(cell: &Cell, mark: Option<DecimalMark>) -> Result<Number, Doubt> {
    let value = match text_of(cell)?.as_ref().and_then(|text| text.strip_suffix('%')) {
        Some(percent) => figure::unsigned(percent, Some(figure::mark_in(percent)))? / Number::from(100),
        None => figure::signed(cell, mark)?,
    };
    match value {
        _ if value < Number::ZERO => Err(Doubt::Negative),
        _ if number::bits(&value) > 62 => Err(Doubt::TooLarge),
        _ => Ok(value),
    }
}

pub(super) fn chance(cell: &Cell, scale: Option<&Scale>, mark: Option<DecimalMark>) -> Result<Chance, Doubt> {
    let text = text_of(cell)?.unwrap_or_default();
    // No chance is thousands of percent, so there the mark can only be the decimal one.
    let part =
        |digits: &str, whole: u32| Ok(figure::unsigned(digits, Some(figure::mark_in(digits)))? / Number::from(whole));
    let ratio =
        |times: Number, tries: Number| if tries == Number::ZERO { Err(Doubt::Unreadable) } else { Ok(times / tries) };
    let (value, is_fraction) = match (cell, scale) {
        (Cell::Share(value), _) => (value.clone(), false),
        _ if CERTAIN.contains(&text.as_str()) => (Number::ONE, false),
        _ if let Some(digits) = text.strip_suffix('%').or_else(|| text.strip_prefix('%')) => {
            (part(digits, 100)?, false)
        }
        _ if let Some(digits) = text.strip_suffix('‰') => (part(digits, 1000)?, false),
        _ if let Some(((times, tries), usual)) =
            OUT_OF.iter().find_map(|(word, usual)| Some((text.split_once(word)?, *usual))) =>
        {
            (ratio(figure::unsigned(times, mark.or(usual))?, figure::unsigned(tries, mark.or(usual))?)?, true)
        }
        (Cell::Text(_), Some(Scale::OutOf(whole))) if *whole < Number::from(1000) => (part(&text, 1)? / whole, false),
        (_, Some(Scale::OutOf(whole))) => (figure::signed(cell, mark)? / whole, false),
        (_, Some(Scale::OneIn)) => (ratio(Number::ONE, figure::signed(cell, mark)?)?, true),
        (_, None) => match figure::signed(cell, mark) {
            Ok(value) if value <= Number::ZERO => (value, false),
            Ok(_) | Err(Doubt::Thousands) => return Err(Doubt::Scale),
            Err(doubt) => return Err(doubt),
        },
    };
    match value {
        _ if value < Number::ZERO => Err(Doubt::Negative),
        _ if value > Number::ONE => Err(Doubt::AboveCertain),
        _ if number::bits(&value) > 62 => Err(Doubt::TooLarge),
        _ => Ok(Chance { value, is_fraction, has_tries: false }),
    }
}

/// A percentage, a fraction or `always`: what needs no scale to be read as a chance.
pub(super) fn is_plainly_a_chance(cell: &Cell) -> bool {
    let cell = tries(cell).map_or_else(|| cell.clone(), |(_, cell)| cell);
    let exact =
        if let Cell::Text(text) = &cell { Cell::text(text.trim_start_matches(['~', '≈'])) } else { Some(cell) };
    exact.is_some_and(|cell| match chance(&cell, None, Some(DecimalMark::Point)) {
        Ok(chance) => chance.value > Number::ZERO,
        Err(doubt) => {
            doubt == Doubt::AboveCertain && (matches!(cell, Cell::Share(_)) || cell.to_string().ends_with('%'))
        }
    })
}

/// The two parts of `2 x 1/512`, or of `1/512 x 2`.
pub(super) fn tries(cell: &Cell) -> Option<(Count, Cell)> {
    let Cell::Text(text) = cell else { return None };
    let (left, right) = text.split_once(['x', 'X', '×', '*'])?;
    let read = |times: &str, chance: &str| {
        let times = times.trim().parse().ok()?;
        // In `2 x 5` there is no telling which is which.
        let chance = Cell::text(chance).filter(|_| chance.trim().parse::<u32>().is_err())?;
        Some((Count { least: times, most: times }, chance))
    };
    read(left, right).or_else(|| read(right, left))
}

/// The two parts of `5-15 (noted)`. Brackets that hold a number are no mere remark.
pub(super) fn remark(cell: &Cell) -> Option<(Cell, String)> {
    let Cell::Text(text) = cell else { return None };
    let (figure, remark) = text.strip_suffix(')')?.split_once('(')?;
    Some((Cell::text(figure)?, remark.to_owned())).filter(|_| !remark.contains(char::is_numeric))
}

fn whole(value: &Number) -> Result<u32, Doubt> {
    match number::whole(value) {
        _ if *value < Number::ZERO => Err(Doubt::Negative),
        _ if !value.is_int() => Err(Doubt::NotWhole),
        whole => whole.and_then(|whole| whole.try_into().ok()).ok_or(Doubt::TooLarge),
    }
}

pub(super) fn count(cell: &Cell, mark: Option<DecimalMark>) -> Result<Count, Doubt> {
    let Some(text) = text_of(cell)? else {
        return whole(&figure::signed(cell, mark)?).map(|exact| Count { least: exact, most: exact });
    };
    let text = text.trim_matches(['x', ' ', '(', ')', '[', ']']);
    let ends = UP_TO.iter().find_map(|word| text.split_once(word)).filter(|(least, _)| !least.is_empty());
    let (least, most) = ends.unwrap_or((text, text));
    let end = |digits| match figure::unsigned(digits, mark) {
        Err(Doubt::Unreadable) if text.split('/').all(|part| matches!(part.parse(), Ok(1..=31))) => Err(Doubt::Date),
        value => whole(&value?),
    };
    Count::new(end(least)?, end(most)?)
}

impl Count {
    pub(super) const ONE: Self = Self { least: 1, most: 1 };

    pub(super) fn new(least: u32, most: u32) -> Result<Self, Doubt> {
        if least > most { Err(Doubt::Backwards) } else { Ok(Self { least, most }) }
    }
}

#[cfg(test)]
mod tests {
    use crate::number::ratio;

    use super::*;

    fn cell(text: &str) -> Cell {
        Cell::text(text).unwrap()
    }

    #[test]
    fn chances_are_read_as_people_write_them() {
        let cases = [
            ("0,3 %", ratio(3, 1000)),
            ("12.500%", ratio(1, 8)),
            ("1 in 512", ratio(1, 512)),
            ("1 IN 1,000", ratio(1, 1000)),
            ("1 em 2.500", ratio(1, 2500)),
            ("3 out of 4", ratio(3, 4)),
            ("1/20", ratio(1, 20)),
            ("5‰", ratio(1, 200)),
            ("Always", ratio(1, 1)),
        ];
        for (text, value) in cases {
            assert_eq!(chance(&cell(text), None, None).map(|chance| chance.value), Ok(value), "{text}");
        }
        let doubts = [
            ("25", Doubt::Scale),
            ("0.5", Doubt::Scale),
            ("jan/20", Doubt::Date),
            ("101%", Doubt::AboveCertain),
            ("1 in 0", Doubt::Unreadable),
            ("1:5", Doubt::Unreadable),
        ];
        for (text, doubt) in doubts {
            assert_eq!(chance(&cell(text), None, None), Err(doubt), "{text}");
        }
    }

    #[test]
    fn headers_can_state_the_scale() {
        let out_of = |whole: u32| Some(Scale::OutOf(whole.into()));
        let cases = [
            ("Chance (%)", out_of(100)),
            ("drop_percent", out_of(100)),
            ("Rate per 10,000", out_of(10_000)),
            ("chance_per_10k", out_of(10_000)),
            ("Chance (0–1)", out_of(1)),
            ("Odds (1 in N)", Some(Scale::OneIn)),
            ("Chance per kill", None),
        ];
        for (header, scale) in cases {
            assert_eq!(Scale::stated_in(header), scale, "{header}");
        }
    }

    #[test]
    fn counts_are_ranges_and_never_dates() {
        for text in ["4–14", "4 - 14", "4..14", "x4-14", "4 to 14", "4 a 14", "4~14", "'4-14", "4.0-14.0"] {
            assert_eq!(count(&cell(text), None), Count::new(4, 14), "{text}");
        }
        for text in
            ["14-Apr", "abr/14", "2024-04-14", "14/04/2024", "14.04.24", "4/14", "01. Mär", "2024-04-14 00:00:00"]
        {
            assert_eq!(count(&cell(text), None), Err(Doubt::Date), "{text}");
        }
        assert_eq!(count(&cell("14-4"), None), Err(Doubt::Backwards));
        assert_eq!(count(&cell("-4"), None), Err(Doubt::Negative));
    }
}
