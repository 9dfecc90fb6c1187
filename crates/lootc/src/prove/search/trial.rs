//! Tries a formula at chosen points.

use super::point::Point;
use super::term::{Domains, Term, Terms};
use super::values::Values;
use crate::number::{Number, ratio};

/// How many scattered points a search begins with.
const SCATTERED: u64 = 12;

fn point_of(domains: &Domains, mut value: impl FnMut(&Values) -> Number) -> Point {
    domains.iter().map(|(unknown, values)| (*unknown, value(values))).collect()
}

pub(super) fn every_point(terms: &mut Terms, formula: Term, domains: &Domains) -> Option<Point> {
    let mut point = point_of(domains, |values| values.least.clone());
    'points: while !terms.holds_at(formula, &point) {
        for (value, values) in point.values_mut().zip(domains.values()).rev() {
            if *value < values.most {
                *value += values.step.as_ref()?;
                continue 'points;
            }
            value.clone_from(&values.least);
        }
        return None;
    }
    Some(point)
}

/// Mistakes gather at the corners.
pub(super) fn likely_points(terms: &mut Terms, formula: Term, domains: &Domains, thorough: bool) -> Option<Point> {
    let mut scatter = 0u64;
    let points = (0..if thorough { SCATTERED } else { 2 }).map(|attempt| {
        point_of(domains, |values| {
            scatter = scatter.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            match if attempt < 2 { attempt } else { (scatter >> 32) % 3 } {
                0 => values.least.clone(),
                1 => values.most.clone(),
                _ => along(values, &ratio((scatter >> 44) as i64, 1 << 20)),
            }
        })
    });
    points.into_iter().find(|point| terms.holds_at(formula, point))
}

/// The value that lies this share of the way up.
pub(super) fn along(values: &Values, share: &Number) -> Number {
    let exact = &values.least + (&values.most - &values.least) * share;
    values.last_to(&exact).unwrap_or(exact)
}

impl Terms {
    /// Moves a point where `formula` holds towards zero, so that an example shows where trouble starts.
    pub(crate) fn simplify_example(&mut self, formula: Term, point: &mut Point) {
        /// Each unknown costs a search of its own.
        const MOST_UNKNOWNS: usize = 16;
        for (unknown, values) in self.unknowns_in(formula).into_iter().take(MOST_UNKNOWNS) {
            let mut good = point.get(&unknown).unwrap_or(&values.least).clone();
            let nearest = values.first_from(&Number::ZERO, false).unwrap_or_default();
            let mut next = nearest.clamp(values.least.clone(), values.most.clone());
            let mut bad = None;
            while next != good && Some(&next) != bad.as_ref() {
                point.insert(unknown, next.clone());
                if self.holds_at(formula, point) {
                    good = next;
                } else {
                    bad = Some(next);
                }
                let middle = (&good + bad.as_ref().unwrap_or(&good)) / Number::from(2);
                next = values.last_to(&middle).unwrap_or(middle);
            }
            point.insert(unknown, good);
        }
    }
}
