//! A wait, as JSON.

use serde_json::{Value, json};

use super::{Until, prose};
use crate::odds::Rolls;
use crate::query::estimate::{is_loose_wait, put_estimate};
use crate::query::figures::{Object, json_case, json_whole, put};
use crate::query::shares;

/// About how many points the curve has.
const CURVE: usize = 100;

/// With null for an upper bound that was not found. None if it is exact, or endless.
fn bounds(rolls: &Rolls) -> Option<Value> {
    let most = rolls.finite().map(|figure| figure.high().to_string());
    let least = rolls.least().filter(|_| rolls.finite().is_none_or(|figure| !figure.is_exact()))?;
    Some(json!([least.to_string(), most]))
}

fn put_mean(object: &mut Object, mean: &Rolls) {
    object.insert("mean".to_owned(), json!(mean.finite().and_then(|mean| mean.exact()).map(ToString::to_string)));
    object.extend(bounds(mean).map(|bounds| ("mean_bounds".to_owned(), bounds)));
}

pub(super) fn json(until: &Until) -> Object {
    let (model, timing, estimates) = (until.rules.model(), &until.timing, until.estimates.as_ref());
    let mut object = Object::from_iter([("table".to_owned(), json!(*model[until.table].about.name))]);
    object.extend(json_case(model, &until.case, &until.case));
    put_mean(&mut object, &timing.mean);
    put_estimate(&mut object, "mean", estimates.and_then(|it| it.mean.as_ref()));
    object.insert("worst".to_owned(), json!(timing.worst.whole()));
    object.extend(bounds(&timing.worst).map(|bounds| ("worst_bounds".to_owned(), bounds)));
    put(&mut object, "ever", &timing.ever);
    put_estimate(&mut object, "ever", estimates.and_then(|it| it.ever.as_ref()));

    let [mut rolls_for, mut bounded, mut estimated] = [(); 3].map(|()| Object::new());
    for (position, (share, rolls)) in until.shares.iter().zip(&timing.rolls_for).enumerate() {
        let (key, estimate) = (shares::key(share), estimates.and_then(|it| it.rolls_for[position].as_ref()));
        // Between close bounds, the upper is surely enough.
        let shown =
            if is_loose_wait(rolls) { estimate.map(|it| &it.value) } else { rolls.finite().map(|it| it.high()) };
        object.extend((shown.is_some() && is_loose_wait(rolls)).then(|| ("estimated".to_owned(), json!(true))));
        rolls_for.insert(key.clone(), shown.map_or(Value::Null, json_whole));
        bounded.extend(bounds(rolls).map(|bounds| (key.clone(), bounds)));
        estimated.extend(estimate.map(|estimate| (key, estimate.json())));
    }
    let parts = [("rolls_for", rolls_for), ("rolls_for_bounds", bounded), ("rolls_for_estimate", estimated)];
    object.extend(
        parts.into_iter().filter(|(_, part)| !part.is_empty()).map(|(name, part)| (name.to_owned(), part.into())),
    );
    object.extend(estimates.map(|estimates| ("players".to_owned(), json!(estimates.players))));

    let terms = until.terms.iter().map(|(typed, term)| {
        let mut entry = Object::from_iter([("term".to_owned(), json!(typed))]);
        put_mean(&mut entry, &term.timing.mean);
        put(&mut entry, "ever", &term.timing.ever);
        entry.extend(term.item.map(|item| ("item".to_owned(), json!(*model[item].about.name))));
        entry.extend(prose::reason(until, typed, term).map(|reason| ("reason".to_owned(), json!(reason))));
        Value::Object(entry)
    });
    object.insert("terms".to_owned(), terms.collect());
    let curve = until.sketch(CURVE).into_iter().map(|(roll, done)| {
        let mut point = Object::from_iter([("roll".to_owned(), json!(roll))]);
        put(&mut point, "by_then", &done);
        point.extend(until.is_curve_estimated().then(|| ("estimated".to_owned(), json!(true))));
        Value::Object(point)
    });
    object.insert("curve".to_owned(), curve.collect());
    object
}
