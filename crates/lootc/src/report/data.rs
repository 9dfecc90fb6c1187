//! What the page is given. `page/types.d.ts` describes the same for its script.

use serde::{Serialize, Serializer};

/// A figure as it is read, and as it is drawn.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Shown(pub String, pub Length);

/// The bits of an `f32`, so that it can be hashed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Length(u32);

impl From<f64> for Length {
    fn from(value: f64) -> Self {
        Self((value as f32).min(f32::MAX).to_bits())
    }
}

impl Serialize for Length {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f32(f32::from_bits(self.0))
    }
}

#[derive(Serialize)]
pub(super) struct Report {
    pub title: String,
    #[serde(flatten)]
    pub contents: Contents,
    pub assertions: Vec<Assertion>,
    pub warnings: Vec<Message>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,
}

/// Rows refer to `odds`, `bars` and `waits` by position, since most are alike.
#[derive(Serialize)]
pub(super) struct Contents {
    pub tiers: Vec<String>,
    pub items: Vec<Item>,
    pub tables: Vec<Table>,
    pub odds: Vec<Odds>,
    pub bars: Vec<Vec<(String, Shown)>>,
    pub waits: Vec<Wait>,
}

#[derive(Serialize)]
pub(super) struct Named {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doc: Option<String>,
    pub tags: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Item {
    #[serde(flatten)]
    pub named: Named,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<i64>,
    pub active: bool,
    pub properties: Vec<(String, String)>,
    pub sources: Vec<Source>,
}

#[derive(Serialize)]
pub(super) struct Source {
    pub table: usize,
    /// The table's case, and the odds there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub best: Option<(usize, usize)>,
}

#[derive(Serialize)]
pub(super) struct Table {
    #[serde(flatten)]
    pub named: Named,
    pub place: String,
    pub text: String,
    pub remembers: bool,
    pub controls: Vec<Control>,
    pub cases: Vec<Case>,
    pub complete: bool,
    pub views: Vec<View>,
}

#[derive(Serialize)]
pub(super) struct Control {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doc: Option<String>,
    pub state: bool,
    pub values: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub places: Option<Vec<i64>>,
    pub partial: bool,
}

#[derive(Serialize)]
pub(super) struct Case {
    pub at: Vec<usize>,
    pub view: usize,
}

#[derive(Serialize)]
pub(super) struct View {
    pub rows: Vec<Row>,
    pub nothing: Shown,
}

#[derive(Serialize)]
pub(super) struct Row {
    pub item: usize,
    pub odds: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counts: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wait: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub properties: Vec<(String, usize)>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Odds {
    pub chance: Shown,
    pub one_in: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fraction: Option<String>,
    pub mean: Shown,
    pub range: String,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub(super) struct Wait {
    pub facts: Vec<(String, String)>,
    pub curve: Vec<(Shown, Shown)>,
}

#[derive(Serialize)]
pub(super) struct Assertion {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub text: String,
    pub place: String,
    pub failures: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct Message {
    pub title: String,
    pub text: String,
}

#[derive(Serialize)]
pub(super) struct Changes {
    pub against: String,
    pub headline: String,
    pub notes: Vec<String>,
    pub tables: Vec<ChangedTable>,
}

#[derive(Serialize)]
pub(super) struct ChangedTable {
    pub name: String,
    pub remark: &'static str,
    pub changes: Vec<Change>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Change {
    pub subject: String,
    pub is_item: bool,
    pub inputs: String,
    /// The chance and its factor, the mean and its factor, the count, and a note.
    pub cells: [String; 6],
}
