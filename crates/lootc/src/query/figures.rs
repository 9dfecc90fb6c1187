//! Figures as answers give them: to Rust, as JSON and as cells.

use std::fmt;

use serde_json::{Map, Value, json};

pub(crate) use crate::bindings::json_value;
use crate::model::{Model, TableId, Variable};
use crate::odds::{self, Case, Summary, show};
use crate::text::grid::Align;

pub(crate) const BOUNDS_NOTE: &str =
    "Figures with `≈`, `to` or `within` are guaranteed bounds: the exact ones are too long to work out.";

pub(crate) type Object = Map<String, Value>;

/// A chance or an amount: an exact fraction or, where that is too long to work out, guaranteed bounds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Figure(pub(crate) odds::Figure);

impl Figure {
    /// Such as `3/4` or `2`, in lowest terms; if it is exact.
    pub fn fraction(&self) -> Option<String> {
        self.0.exact().map(ToString::to_string)
    }

    /// The least and the most that it can be, each to the nearest `f64`.
    pub fn bounds(&self) -> [f64; 2] {
        [self.0.low(), self.0.high()].map(|end| end.to_f64().value())
    }

    pub fn to_f64(&self) -> f64 {
        self.0.approximate()
    }

    /// Such as `14.29%`. The rare never looks impossible, nor the likely certain.
    pub fn percent(&self) -> String {
        show::percent(&self.0)
    }
}

/// Rounded, such as `1.333`.
impl fmt::Display for Figure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&show::amount(&self.0))
    }
}

/// The odds of an item, or of a total, from one table in one case.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Row {
    pub table: String,
    /// Such as `level=1..19 source=world`. What it leaves out makes no difference.
    pub case: String,
    /// An item's name, or words such as `#gem` or `total value`.
    pub name: String,
    /// Of at least one.
    pub chance: Figure,
    pub mean: Figure,
}

impl Row {
    pub(super) fn new(model: &Model, table: TableId, case: &Case, name: String, odds: &Summary) -> Self {
        let (chance, mean) = (Figure(odds.chance.clone()), Figure(odds.mean.clone()));
        Self { table: model[table].about.name.to_string(), case: case.show(model), name, chance, mean }
    }
}

/// `inputs` and `state` for one combination in a case, and `ranges` for what else the case holds.
pub(crate) fn json_case(model: &Model, case: &Case, example: &Case) -> Object {
    let [mut inputs, mut state, mut ranges] = [(); 3].map(|()| Object::new());
    for (variable, values) in example.iter() {
        let value = |value| json_value(model, model.variable_type(variable), value);
        let name = model.variable_name(variable).to_owned();
        let (least, most) = case.ends(model, variable);
        ranges.extend((least != most).then(|| (name.clone(), json!([value(least), value(most)]))));
        if matches!(variable, Variable::State(_)) { &mut state } else { &mut inputs }
            .insert(name, value(*values.start()));
    }
    let parts = [("inputs", inputs), ("state", state), ("ranges", ranges)].into_iter();
    parts
        .filter(|(name, part)| *name == "inputs" || !part.is_empty())
        .map(|(name, part)| (name.to_owned(), part.into()))
        .collect()
}

/// A fraction; or null, with its bounds under `NAME_bounds`.
pub(crate) fn put(object: &mut Object, name: &str, figure: &odds::Figure) {
    object.insert(name.to_owned(), json!(figure.exact().map(ToString::to_string)));
    if !figure.is_exact() {
        object.insert(format!("{name}_bounds"), json!([figure.low().to_string(), figure.high().to_string()]));
    }
}

/// A number where JSON has one for it, and otherwise text.
pub(crate) fn json_whole(number: &crate::number::Number) -> Value {
    crate::number::whole(number).map_or_else(|| json!(number.to_string()), Value::from)
}

pub(crate) fn json_summary(summary: &Summary) -> Object {
    let mut object = Object::new();
    for (name, figure) in
        [("chance", &summary.chance), ("mean", &summary.mean), ("min", &summary.least), ("max", &summary.most)]
    {
        put(&mut object, name, figure);
    }
    object
}

/// The headings of [`summary_cells`].
pub(crate) const SUMMARY_COLUMNS: [(&str, Align); 5] = [
    ("chance", Align::Right),
    ("", Align::Left),
    ("exactly", Align::Right),
    ("mean", Align::Right),
    ("count", Align::Right),
];

pub(crate) fn summary_cells(summary: &Summary) -> [String; 5] {
    let Summary { chance, mean, least, most } = summary;
    let fraction = show::fraction(chance).filter(|_| !chance.is_one() && !chance.is_zero()).unwrap_or_default();
    [show::percent(chance), show::one_in(chance), fraction, show::amount(mean), show::range(least, most)]
}
