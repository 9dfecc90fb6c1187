//! The value of an expression, or the chance of each.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Value, json};

use super::bars::histogram;
use super::cases::{Setting, case_cell, varying};
use super::figures::{BOUNDS_NOTE, Object, json_case, put};
use super::{Rules, selection};
use crate::error::Error;
use crate::model::{Model, NumberKind, Type, Variable};
use crate::number::Number;
use crate::odds::{Case, Cover, Figure, Space, ValueOdds, show, value_odds, value_odds_over};
use crate::resolve::Purpose;
use crate::text::grid::{Align, Grid};
use crate::text::number::decimal;
use crate::text::words::printable;

/// The most values that are listed: usually, and in a long answer.
const VALUES: [usize; 2] = [200, 100_000];

/// The question of `lootc eval`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct EvalQuestion {
    /// As it would be written in the rules.
    pub expression: String,
    /// As in [`OddsQuestion`](super::OddsQuestion).
    pub values: Vec<String>,
    pub sweep: Vec<String>,
    /// List up to 100,000 values, and not 200.
    pub long: bool,
}

impl EvalQuestion {
    pub fn new(expression: impl Into<String>) -> Self {
        Self { expression: expression.into(), ..Self::default() }
    }
}

/// The answer to an [`EvalQuestion`].
pub struct Evaluation {
    rules: Rules,
    expression: String,
    ty: Type,
    varying: Vec<Variable>,
    cover: Cover<ValueOdds>,
    /// One combination in each case.
    examples: Vec<Case>,
}

impl Rules {
    pub fn eval(&self, asked: &EvalQuestion) -> Result<Evaluation, Error> {
        self.answer(|mut rules| {
            let expr = rules.expression("the expression", &asked.expression, Purpose::Value)?;
            let model = rules.model();
            let setting = Setting::new(model, &asked.values, &asked.sweep)?;
            let space = setting.narrow(Space::of_expr(model, &expr))?;
            let example = |case: &Case| space.example(case).unwrap_or_default();
            let cover = space.cover(
                setting.limits(),
                |case| value_odds_over(model, &expr, case, 0).1,
                |case| {
                    let found = value_odds(model, &expr, case, VALUES[usize::from(asked.long)]);
                    found.map_err(|mistake| selection::mistake(&rules.analysis, mistake, &example(case)))
                },
            )?;
            let cases = cover.cases.iter().map(|(case, _)| case);
            let (varying, examples) = (varying(&space, cases.clone()), cases.map(example).collect());
            Ok(Evaluation { rules, expression: asked.expression.clone(), ty: expr.ty(), varying, cover, examples })
        })
    }
}

impl Evaluation {
    /// Whether there are too many cases to list, so that these are samples.
    pub fn is_sampled(&self) -> bool {
        !self.cover.complete
    }

    fn kind(&self) -> Kind<'_> {
        Kind { model: self.rules.model(), ty: self.ty }
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&match &self.cover.cases[..] {
            [(_, only)] => self.kind().alone(only),
            _ => self.kind().by_case(&self.varying, &self.cover),
        })?;
        let mut figures = self.cover.cases.iter().flat_map(|(_, found)| [&found.mean, &found.least, &found.most]);
        if figures.all(Figure::is_exact) { Ok(()) } else { writeln!(out, "{BOUNDS_NOTE}") }
    }
}

impl Serialize for Evaluation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cases = self.cover.cases.iter().zip(&self.examples).map(|((case, found), example)| {
            let mut entry = json_case(self.rules.model(), case, example);
            entry.extend(self.kind().json(found));
            entry
        });
        json!({ "expression": self.expression, "cases": cases.collect::<Vec<_>>() }).serialize(serializer)
    }
}

/// How the values of the expression are written.
struct Kind<'m> {
    model: &'m Model,
    ty: Type,
}

fn only_value(found: &ValueOdds) -> Option<&Number> {
    found.least.exact().filter(|_| found.least == found.most)
}

impl Kind<'_> {
    fn is_number(&self) -> bool {
        matches!(self.ty, Type::Number(_))
    }

    /// Exactly, and then rounded if that is easier to read.
    fn value(&self, value: &Number) -> String {
        let exact = printable(&self.model.show(value, self.ty));
        let rounded = match self.ty {
            Type::Number(NumberKind::Percentage) => show::digits(&Figure::Exact(value * Number::from(100)), 6) + "%",
            _ => show::digits(&Figure::Exact(value.clone()), 6),
        };
        if exact.contains('/') && self.is_number() {
            format!("{exact} {} {rounded}", if decimal(value).is_some() { "=" } else { "≈" })
        } else {
            exact
        }
    }

    fn figure(&self, figure: &Figure) -> String {
        figure
            .exact()
            .filter(|_| show::fraction(figure).is_some())
            .map_or_else(|| show::amount(figure), |value| self.value(value))
    }

    fn alone(&self, found: &ValueOdds) -> String {
        if let Some(value) = only_value(found) {
            return self.value(value) + "\n";
        }
        let values =
            found.values.iter().flatten().map(|(value, chance)| (self.model.show(value, self.ty), chance.clone()));
        let [mean, least, most] = [&found.mean, &found.least, &found.most].map(|figure| self.figure(figure));
        let outline =
            if self.is_number() { format!("from {least} to {most}, with a mean of {mean}\n") } else { String::new() };
        outline + &histogram(&values.collect::<Vec<_>>(), 2)
    }

    fn by_case(&self, variables: &[Variable], cover: &Cover<ValueOdds>) -> String {
        let headings = variables.iter().map(|variable| self.model.variable_name(*variable)).chain(["value", "mean"]);
        let mut grid = Grid::new(headings.map(|heading| (heading, Align::Left)));
        for (case, found) in &cover.cases {
            let cells = match only_value(found) {
                Some(value) => [self.value(value), String::new()],
                None if self.is_number() => [show::range(&found.least, &found.most), self.figure(&found.mean)],
                None => {
                    let each = found
                        .values
                        .iter()
                        .flatten()
                        .map(|(value, chance)| format!("{} {}", self.value(value), show::percent(chance)));
                    [each.collect::<Vec<_>>().join(", "), String::new()]
                }
            };
            grid.row(variables.iter().map(|variable| case_cell(self.model, case, *variable)).chain(cells));
        }
        grid.to_string()
    }

    fn json(&self, found: &ValueOdds) -> Object {
        let text = |value: &Number| if self.is_number() { value.to_string() } else { self.model.show(value, self.ty) };
        let mut entry = Object::from_iter(only_value(found).map(|value| ("value".to_owned(), json!(text(value)))));
        for (name, figure) in [("mean", &found.mean), ("min", &found.least), ("max", &found.most)]
            .into_iter()
            .filter(|_| self.is_number())
        {
            put(&mut entry, name, figure);
        }
        let values = found.values.as_ref().and_then(|values| {
            values
                .iter()
                .map(|(value, chance)| Some((text(value), json!(chance.exact()?.to_string()))))
                .collect::<Option<Object>>()
        });
        entry.insert("distribution".to_owned(), values.map_or(Value::Null, Value::Object));
        entry
    }
}
