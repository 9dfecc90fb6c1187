//! Assertions made from what the reading says: each one that is true, and a near miss of it.

use std::collections::BTreeSet;

use lootc::internals::{Goal, Number, Sharing, analyse};
use lootc::{Optimise, Sources};

use super::Example;
use super::meaning::{Dropped, State, has_tag};
use super::tree::{ITEMS, SETS};
use crate::exact::every_outcome::config;

/// How items are written, whether that counts parts, and what it matches.
type Measured = (&'static str, bool, fn(&Dropped, &State) -> bool);

const MEASURED: [Measured; 7] = [
    ("items", false, |_, _| true),
    ("b", true, |drop, _| drop.item == 1),
    ("#gem", true, |drop, _| has_tag(drop.item, 0)),
    ("#metal where item.grade < 2", true, |drop, _| has_tag(drop.item, 1) && drop.grade != Some(2)),
    ("#gem where not (item in owned)", true, |drop, start| {
        has_tag(drop.item, 0) && !start.sets[0].contains(&drop.item)
    }),
    ("items where not (item holds a)", false, |drop, _| drop.parts.iter().all(|part| part.item != 0)),
    ("items where not (item holds (#gem where item.grade < 1))", false, |drop, _| {
        !drop.parts.iter().any(|part| has_tag(part.item, 0) && part.grade.unwrap_or(0) < 1)
    }),
];

fn when(Example { input, start, .. }: &Example) -> String {
    let mut when = format!("when n == {input} and dry == {} and wet == {}", start.counters[0], start.counters[1]);
    for (set, name) in SETS.iter().enumerate() {
        for item in (0..ITEMS.len()).filter(|item| has_tag(*item, set)) {
            let not = if start.sets[set].contains(&item) { "" } else { "not " };
            when += &format!(" and {not}({} in {name})", ITEMS[item].name);
        }
    }
    when
}

/// Each with whether it holds.
fn claims(example: &Example, (items, counts_parts, matches): Measured) -> Vec<(String, bool)> {
    let (mut chance, mut mean, mut totals) = (Number::ZERO, Number::ZERO, BTreeSet::new());
    for ((drops, _), odds) in &example.outcomes {
        let parts = drops.iter().flat_map(|drop| &drop.parts).filter(|_| counts_parts);
        let total: i64 = drops.iter().chain(parts).filter(|it| matches(it, &example.start)).map(|it| it.count).sum();
        chance += odds * Number::from(total.min(1));
        mean += odds * Number::from(total);
        totals.insert(total);
    }
    let (least, most, when) = (*totals.first().unwrap(), *totals.last().unwrap(), when(example));
    let mut claims = vec![
        (format!("never {items} from t {when}"), most == 0),
        (format!("always {items} from t {when}"), least > 0),
        (format!("chance of {items} from t == {chance} {when}"), true),
        (format!("mean of {items} from t == {mean} {when}"), true),
        (format!("min of {items} from t == {least} {when}"), true),
        (format!("max of {items} from t <= {most} {when}"), true),
        // What fails from one start fails without `when` too, whatever shortcut is taken over the others.
        (format!("max of {items} from t < {most}"), false),
        (format!("mean of {items} from t > {mean}"), false),
        (format!("chance of {items} from t < {chance}"), false),
    ];
    claims.extend((most > 0).then(|| (format!("never {items} from t"), false)));
    claims
}

pub fn check(example: &Example, sharing: Sharing) {
    let claims: Vec<_> = MEASURED.into_iter().flat_map(|measured| claims(example, measured)).collect();
    // Names keep apart the messages of claims that fail alike.
    let named = claims.iter().enumerate().map(|(line, (claim, _))| format!("assert \"{line}\" {claim}\n"));
    let assertions = String::from_iter(named);
    let sources = Sources::single("rules.loot", assertions + &example.source());
    let mut analysis = analyse(&sources, &config(Optimise::None, sharing), Goal::Everything);
    analysis.diagnostics.retain(|found| found.is_error());
    let failed: BTreeSet<_> = (analysis.diagnostics.iter().filter(|found| found.code.name == "assertion-failed"))
        .flat_map(|found| found.related.iter().chain([&found.primary]))
        .map(|label| analysis.files.position(label.span).0 - 1)
        .collect();
    analysis.diagnostics.retain(|found| found.code.name != "assertion-failed");
    assert!(!analysis.has_errors(), "{}", analysis.messages());
    for (line, (claim, holds)) in claims.iter().enumerate() {
        assert!(failed.contains(&line) != *holds, "this should be {holds} ({sharing:?}): {claim}");
    }
}
