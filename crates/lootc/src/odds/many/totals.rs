//! The distribution of a total, exactly or within bounds.

use dashu_ratio::Relaxed;

use crate::number::Number;
use crate::odds::chain::Interval;
use crate::odds::{Counts, Figure};

#[derive(Clone, Debug, PartialEq)]
pub struct Totals(Form);

#[derive(Clone, Debug, PartialEq)]
enum Form {
    Exact(Counts),
    Bounded {
        /// Ascending.
        values: Vec<(i128, Interval)>,
        /// The chance that was too thinly spread to follow, which may belong to any value.
        lost: Interval,
        /// No total lies outside them.
        ends: (i128, i128),
    },
}

impl From<Counts> for Totals {
    fn from(counts: Counts) -> Self {
        Self(Form::Exact(counts))
    }
}

impl Totals {
    pub(super) fn bounded(values: Vec<(i128, Interval)>, lost: Interval, ends: (i128, i128)) -> Self {
        Self(Form::Bounded { values, lost: lost.or_less(), ends })
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.0, Form::Exact(_))
    }

    pub fn ends(&self) -> (i128, i128) {
        match &self.0 {
            Form::Exact(counts) => counts.ends(),
            Form::Bounded { ends, .. } => *ends,
        }
    }

    /// Each value, ascending, with its chance. Bounds leave out values whose chances are negligible.
    pub fn list(&self) -> Vec<(i128, Figure)> {
        match &self.0 {
            Form::Exact(counts) => counts.iter().map(|(value, chance)| (value, Figure::Exact(chance))).collect(),
            Form::Bounded { values, lost, .. } => {
                values.iter().map(|(value, own)| (*value, (*own + *lost).chance())).collect()
            }
        }
    }

    /// The same in floating point, for drawing.
    pub fn sketch(&self) -> Vec<(i128, f64)> {
        match &self.0 {
            Form::Exact(counts) => {
                let (ways, total) = counts.ways();
                ways.iter()
                    .map(|(value, ways)| {
                        (*value, Relaxed::from_parts(ways.clone().into(), total.clone()).to_f64_fast())
                    })
                    .collect()
            }
            Form::Bounded { values, .. } => values.iter().map(|(value, chance)| (*value, chance.high)).collect(),
        }
    }

    pub fn chance_between(&self, least: i128, most: i128) -> Figure {
        match &self.0 {
            Form::Exact(counts) => Figure::Exact(counts.chance_between(least, most)),
            Form::Bounded { ends, .. } if least <= ends.0 && ends.1 <= most => Figure::ONE,
            Form::Bounded { values, lost, .. } => {
                let inside = values.iter().filter(|(value, _)| (least..=most).contains(value));
                (inside.map(|(_, chance)| *chance).sum::<Interval>() + *lost).chance()
            }
        }
    }

    /// The least total that this share of players do not pass.
    pub fn percentile(&self, share: &Number) -> Figure {
        let (least, most) = self.ends();
        let first = |end: fn(&Figure) -> &Number| {
            let (mut short, mut enough) = (least - 1, most);
            while enough - short > 1 {
                let middle = short + (enough - short) / 2;
                *(if end(&self.chance_between(least, middle)) >= share { &mut enough } else { &mut short }) = middle;
            }
            Number::from(enough)
        };
        let high = first(Figure::low);
        Figure::between(if self.is_exact() { high.clone() } else { first(Figure::high) }, high)
    }
}
