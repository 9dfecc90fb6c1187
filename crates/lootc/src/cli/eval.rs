//! `lootc eval`.

use std::io::Write;

use crate::model::{Model, NumberKind, Type};
use crate::number::Number;
use crate::odds::{Cover, Figure, Space, ValueOdds, show, value_odds, value_odds_over};
use crate::pipeline::Goal;
use crate::resolve::Purpose;
use crate::text::number::decimal;
use serde_json::{Value, json};

use crate::cli::console::Console;
use crate::cli::figures::{self, BOUNDS_NOTE, Object, Setting, case_cell, histogram, json_case, put, varying};
use crate::cli::rules::RulesArgs;
use crate::failure::Fallible;
use crate::text::grid::{Align, Grid};
use crate::text::words::printable;

/// The most values that are listed: as text, and as JSON.
const VALUES: [usize; 2] = [200, 100_000];

/// Work out a formula or any expression: its value, or the chance of each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    #[command(flatten)]
    rules: RulesArgs,
    /// As it would be written in the rules
    #[arg(value_name = "EXPRESSION", allow_hyphen_values = true)]
    expression: String,
    /// Inputs and state. One that is not given takes its default, and one with no default is shown case by case
    #[arg(value_name = "NAME=VALUE")]
    values: Vec<String>,
    /// Show it across an input or a state variable, joining equal cases
    #[arg(long, value_name = "INPUT", value_delimiter = ',')]
    sweep: Vec<String>,
    /// Print JSON, with exact fractions
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = "\
Examples:
  lootc eval loot 'ore_bonus(1)' fortune=3
  lootc eval loot 'keys[level].colour'
  lootc eval loot effective_luck --sweep magic_find
  lootc eval loot '(1..6) + (1..6)'";

pub(super) fn run(args: &Args, console: &mut Console) -> Fallible {
    let mut analysis = args.rules.analyse(Goal::Proofs, console)?;
    let expr = figures::expression(&mut analysis, "the expression", &args.expression, Purpose::Value, console)?;
    let model = &analysis.model;
    let setting = Setting::new(model, &args.values, &args.sweep)?;
    let space = setting.narrow(Space::of_expr(model, &expr))?;
    let cover = space.cover(
        setting.limits(),
        |case| value_odds_over(model, &expr, case, 0).1,
        |case| {
            let found = value_odds(model, &expr, case, VALUES[usize::from(args.json)]);
            found.map_err(|mistake| figures::mistake(&analysis, mistake, &space.example(case).unwrap_or_default()))
        },
    )?;
    if !cover.complete {
        console.status(
            "there are too many cases to list, so these are samples: give all inputs but one, and `--sweep` that",
        );
    }
    let kind = Kind { model, ty: expr.ty() };
    match &cover.cases[..] {
        _ if args.json => {
            let cases = cover.cases.iter().map(|(case, found)| {
                let mut entry = json_case(model, case, &space.example(case).unwrap_or_default());
                entry.extend(kind.json(found));
                entry
            });
            return console.json(&json!({ "expression": args.expression, "cases": cases.collect::<Vec<_>>() }));
        }
        [(_, only)] => write!(console, "{}", kind.alone(only))?,
        _ => write!(console, "{}", kind.by_case(&space, &cover))?,
    }
    if cover
        .cases
        .iter()
        .any(|(_, found)| [&found.mean, &found.least, &found.most].iter().any(|figure| !figure.is_exact()))
    {
        writeln!(console, "{BOUNDS_NOTE}")?;
    }
    Ok(())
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

    fn by_case(&self, space: &Space, cover: &Cover<ValueOdds>) -> String {
        let variables = varying(space, cover.cases.iter().map(|(case, _)| case));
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
