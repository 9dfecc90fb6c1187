//! Holds each distinct figure, and each distinct set of odds, once.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Serialize, Serializer};

use super::data::{Histogram, Odds, Shown, is_false};
use super::view::{Row, View};
use super::waits::Waiting;
use crate::parallel;

type Pool<T> = IndexSet<T, FxBuildHasher>;

#[derive(Default, Serialize)]
pub(super) struct Pools {
    #[serde(serialize_with = "listed")]
    odds: Pool<Odds>,
    #[serde(serialize_with = "worked_out")]
    waits: Pool<Waiting>,
    #[serde(serialize_with = "listed")]
    histograms: Pool<Vec<Histogram>>,
    #[serde(serialize_with = "listed")]
    views: Pool<PackedView>,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
struct PackedView {
    rows: Vec<PackedRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    parts: Vec<PackedRow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    totals: Vec<PackedRow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    nothing: Option<Shown>,
    #[serde(skip_serializing_if = "is_false")]
    brief: bool,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
enum PackedRow {
    Brief(u32, u32),
    Waited(u32, u32, u32),
    Charted(u32, u32, Option<u32>, u32),
}

impl Pools {
    /// Gives its position among the views.
    pub(super) fn add(&mut self, View { rows, parts, totals, nothing, brief }: View) -> usize {
        let [rows, parts] =
            [rows, parts].map(|rows| rows.into_iter().map(|row| self.row(row.subject.0, row)).collect());
        let totals = totals.into_iter().map(|row| self.row(row.subject.0, row)).collect();
        self.views.insert_full(PackedView { rows, parts, totals, nothing, brief }).0
    }

    fn row<S>(&mut self, subject: u32, Row { odds, wait, histograms, .. }: Row<S>) -> PackedRow {
        let odds = self.odds.insert_full(odds).0 as u32;
        match (wait.map(|wait| self.waits.insert_full(wait).0 as u32), histograms.is_empty()) {
            (None, true) => PackedRow::Brief(subject, odds),
            (Some(wait), true) => PackedRow::Waited(subject, odds, wait),
            (wait, false) => PackedRow::Charted(subject, odds, wait, self.histograms.insert_full(histograms).0 as u32),
        }
    }
}

fn listed<T: Serialize, S: Serializer>(pool: &Pool<T>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(pool)
}

fn worked_out<S: Serializer>(waits: &Pool<Waiting>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(parallel::map(&Vec::from_iter(waits), |wait| wait.shown()))
}
