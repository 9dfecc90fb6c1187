//! What the views are given. `page/types.d.ts` describes the same for their script.

use serde::{Serialize, Serializer};

use crate::model::{Model, Variable};
use crate::odds::{Case, Figure, Summary, show};

/// A figure as it is read, and as it is drawn.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Shown(pub String, pub Length);

impl Shown {
    pub(super) fn chance(chance: &Figure) -> Self {
        Self(show::percent(chance), Length::of(chance))
    }

    pub(super) fn amount(amount: &Figure) -> Self {
        Self(show::amount(amount), Length::of(amount))
    }
}

/// The bits of an `f32`, so that it can be hashed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Length(u32);

impl Length {
    /// To as many digits as are shown, so that figures that read alike are held once.
    fn of(figure: &Figure) -> Self {
        let rounded = format!("{:.3e}", figure.approximate()).parse().unwrap_or(0f32);
        Self(rounded.min(f32::MAX).to_bits())
    }
}

impl Serialize for Length {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f32(f32::from_bits(self.0))
    }
}

/// A number that JavaScript would round is text.
#[derive(Clone, Copy)]
pub(super) struct Whole(pub i64);

impl Serialize for Whole {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.unsigned_abs() < 1 << 53 { serializer.serialize_i64(self.0) } else { serializer.collect_str(&self.0) }
    }
}

/// What a case says of one variable.
#[derive(Clone, Serialize)]
#[serde(untagged)]
pub(super) enum Within {
    Any,
    Only(Whole),
    Between(Whole, Whole),
}

pub(super) fn within(model: &Model, case: &Case, variables: &[Variable]) -> Vec<Within> {
    let each = variables.iter().map(|variable| match case.ends(model, *variable) {
        _ if !case.has(*variable) => Within::Any,
        (least, most) if least == most => Within::Only(Whole(least)),
        (least, most) => Within::Between(Whole(least), Whole(most)),
    });
    each.collect()
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Odds {
    chance: Shown,
    one_in: String,
    mean: Shown,
    range: String,
    pub fraction: Option<String>,
}

impl Odds {
    pub(super) fn of(Summary { chance, mean, least, most }: &Summary) -> Self {
        Self {
            chance: Shown::chance(chance),
            one_in: show::one_in(chance),
            mean: Shown::amount(mean),
            range: show::range(least, most),
            fraction: show::fraction(chance),
        }
    }
}

/// As a list, since there may be very many.
impl Serialize for Odds {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { chance, one_in, mean, range, fraction } = self;
        match fraction {
            Some(fraction) => (&chance.0, chance.1, one_in, &mean.0, mean.1, range, fraction).serialize(serializer),
            None => (&chance.0, chance.1, one_in, &mean.0, mean.1, range).serialize(serializer),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Histogram {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub property: Option<String>,
    pub bars: Vec<(String, Shown)>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Wait {
    pub facts: Vec<(String, String)>,
    pub curve: Vec<(Shown, Shown)>,
}

pub(super) fn is_false(flag: &bool) -> bool {
    !flag
}
