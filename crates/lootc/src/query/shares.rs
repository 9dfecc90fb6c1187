//! Shares of players, as they are typed and shown.

use crate::failure::{Failure, Fallible};
use crate::number::{Number, ratio};
use crate::text::number::{power, show};

/// `12.5`, `12.5%` or `1/8`, with whether it has the sign.
pub(super) fn parse_number(typed: &str) -> Option<(Number, bool)> {
    let text = typed.trim().trim_end_matches('%').trim_end().replace('_', "");
    let decimal = |text: &str| {
        let (units, decimals) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
        let digits: i128 =
            format!("{units}{decimals}").parse().ok().filter(|_| decimals.bytes().all(|it| it.is_ascii_digit()))?;
        Some(Number::from(digits) * power(-(decimals.len() as isize)))
    };
    let value = match text.split_once('/') {
        Some((above, below)) => decimal(above)? / decimal(below).filter(|below| !below.is_zero())?,
        None => decimal(&text)?,
    };
    Some((value, typed.trim().ends_with('%')))
}

/// Each is typed in percent. They come back ascending; with none, they are `usual`.
pub(super) fn parse(typed: &[String], usual: &[i64]) -> Fallible<Vec<Number>> {
    let each = typed.iter().map(|typed| {
        let share =
            parse_number(typed).filter(|_| !typed.contains('/')).map(|(percent, _)| percent / Number::from(100));
        share.filter(|share| Number::ZERO < *share && *share <= Number::ONE).ok_or_else(|| {
            Failure::usage(format!("`{typed}` is not a share of players"))
                .help("give percentages above 0 and up to 100, as in 50,90,99.9")
        })
    });
    let mut shares = each.collect::<Fallible<Vec<_>>>()?;
    shares.extend(usual.iter().filter(|_| typed.is_empty()).map(|percent| ratio(*percent, 100)));
    shares.sort();
    shares.dedup();
    Ok(shares)
}

/// In percent, without the sign.
pub(super) fn key(share: &Number) -> String {
    show(&(share * Number::from(100)))
}
