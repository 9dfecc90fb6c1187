//! Inlay hints: each `pick` row's real share.

use crate::model::Model;
use crate::odds::{Figure, show};
use crate::source::Span;
use serde_json::{Value, json};

use super::places::touches;
use super::requests::Question;
use super::shares::{Share, shares};
use super::wire::Answer;
use crate::text::words::count;

pub(super) fn hints(question: &Question) -> Answer {
    let (model, within) = (&question.view.analysis.model, question.selection()?);
    let is_worth_showing = |(row, share): &(Span, Share)| {
        touches(*row, within) && (share.among.is_some() || share.figure != Figure::any_chance())
    };
    let hint = |(row, share): (Span, Share)| {
        // A row of several lines has its hint where it opens.
        let written = &question.text()[row.range()];
        let opening = written.find('{').filter(|&brace| written[brace..].contains('\n'));
        let end = opening.map_or(row.end, |brace| row.start + brace as u32 + 1);
        json!({
            "position": question.view.places.range(Span { end, ..row }).end,
            "label": label(model, &share),
            "tooltip": tooltip(&share),
            "paddingLeft": true,
        })
    };
    Ok(Value::Array(shares(model, within).into_iter().filter(is_worth_showing).map(hint).collect()))
}

fn label(model: &Model, share: &Share) -> String {
    let percent = show::percent(&share.figure);
    let at = share.only_at.as_ref().map(|case| format!(" at {}", case.show(model))).unwrap_or_default();
    match share.among {
        Some(1) => format!("1 item{at}"),
        Some(items) => format!("{}, {percent} each{at}", count(items, "item")),
        None => percent + &at,
    }
}

fn tooltip(share: &Share) -> String {
    match show::fraction(&share.figure) {
        Some(fraction) => format!("The share of the first pick: exactly {fraction}"),
        None => "The share of the first pick, over the inputs and arguments that it can have".to_owned(),
    }
}
