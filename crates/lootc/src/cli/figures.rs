//! What `odds`, `eval`, `sources` and `diff` share: their questions' parts, and figures as JSON and as bars.

use crate::model::{Expr, ItemId, Model, PropertyId, Reads, Type, Variable};
use crate::odds::{Case, Figure, Mistake, Selection, Space, Summary, explain_fault, show, show_values};
use crate::pipeline::Analysis;
use crate::resolve::Purpose;
use serde_json::{Map, Value, json};

use crate::cli::console::Console;
use crate::cli::{rules, values};
use crate::failure::{Failure, Fallible};
use crate::text::grid::{Align, Grid};

/// The most cases that are listed, and the samples that are taken past that; without and with `--sweep`.
const CASES: [[usize; 2]; 2] = [[400, 24], [20_000, 200]];
const BAR_WIDTH: f64 = 32.0;

pub const BOUNDS_NOTE: &str =
    "Figures with `≈`, `to` or `within` are guaranteed bounds: the exact ones are too long to work out.";

pub type Object = Map<String, Value>;

/// The inputs and state that a question is asked for.
pub struct Setting {
    pub given: Case,
    pub swept: Vec<Variable>,
}

impl Setting {
    pub fn new(model: &Model, assignments: &[String], swept: &[String]) -> Fallible<Self> {
        let given = Case::from(&values::given(model, assignments)?);
        let swept = swept.iter().map(|typed| {
            let name = values::name(typed);
            let known = model.inputs.iter().chain(&model.states).map(|slot| &*slot.about.name);
            match model.variable_named(&name).ok_or_else(|| Failure::unknown("input or state", &name, known))? {
                variable if given.has(variable) => Err(Failure::usage(format!("`{name}` is both given and swept"))),
                variable => Ok(variable),
            }
        });
        Ok(Self { swept: swept.collect::<Fallible<_>>()?, given })
    }

    /// Narrows a space to what is given, and to the default of whatever else is not swept.
    pub fn narrow<'m>(&self, space: Space<'m>) -> Fallible<Space<'m>> {
        let fixed = space.variables.iter().copied().filter(|variable| !self.swept.contains(variable));
        let case = self.given.clone().or_defaults(space.model, fixed);
        values::check_requires(space.model, &case.env())?;
        allowed(space.given(&case))
    }

    /// The limits for [`Space::cover`].
    pub fn limits(&self) -> [usize; 2] {
        CASES[usize::from(!self.swept.is_empty())]
    }
}

/// Fails if what is given leaves no way to meet the `require`s.
pub fn allowed(space: Space) -> Fallible<Space> {
    match space.example(&space.given) {
        Some(_) => Ok(space),
        None => Err(Failure::usage(format!("the rules allow no combination with {}", space.given.show(space.model)))),
    }
}

/// An expression from the command line. Its mistakes are printed.
pub fn expression(
    analysis: &mut Analysis,
    origin: &str,
    text: &str,
    purpose: Purpose,
    console: &mut Console,
) -> Fallible<Expr> {
    analysis.expression(origin, text, purpose).map_err(|mistakes| {
        console.diagnostics(&mistakes, &analysis.files);
        Failure::usage(format!("{origin} has a mistake"))
    })
}

/// The drops of an item or a `#tag`, or of every item, that meet a `--where`.
pub fn selection(
    analysis: &mut Analysis,
    items: Option<&str>,
    filter: Option<&str>,
    console: &mut Console,
) -> Fallible<Selection> {
    let filter =
        filter.map(|text| expression(analysis, "--where", text, Purpose::DropCondition, console)).transpose()?;
    let model = &analysis.model;
    let items = items.map(|typed| match typed.strip_prefix('#') {
        None => Ok(vec![rules::item(model, typed)?]),
        Some(tag) => {
            let name = values::name(tag);
            let found = model.tags().find(|(_, tag)| *tag.about.name == name);
            let (tag, _) =
                found.ok_or_else(|| Failure::unknown("tag", &name, model.tags.iter().map(|tag| &*tag.about.name)))?;
            Fallible::Ok(model.items().filter(|(_, item)| item.tags.contains(&tag)).map(|(id, _)| id).collect())
        }
    });
    Ok(with_properties(model, Selection { items: items.transpose()?, filter, weight: None }))
}

/// Leaves out the items that lack a property which the selection reads and no `with` rolls.
pub fn with_properties(model: &Model, mut selection: Selection) -> Selection {
    let Reads { mut properties, .. } = selection.reads();
    properties.retain(|property| model[*property].default.is_none());
    properties.retain(|property| model.tables.iter().all(|table| !table.reads.sets_properties.contains(property)));
    if !properties.is_empty() {
        let has = |item: &ItemId| properties.iter().all(|property| model.declared(*item, *property).is_some());
        let items = selection.items.unwrap_or_else(|| model.items().map(|(id, _)| id).collect());
        selection.items = Some(items.into_iter().filter(has).collect());
    }
    selection
}

pub fn property_named(model: &Model, typed: &str) -> Option<PropertyId> {
    let name = values::name(typed.strip_prefix("item.").unwrap_or(typed));
    model.properties().find(|(_, property)| *property.about.name == name).map(|(id, _)| id)
}

pub fn mistake(analysis: &Analysis, mistake: Mistake, case: &Case) -> Failure {
    let model = &analysis.model;
    let with = if case.is_empty() { String::new() } else { format!(", with {}", case.show(model)) };
    Failure::failed(format!("`{}` {}{with}", analysis.files.text(mistake.span), explain_fault(model, mistake.fault)))
}

/// The variables that differ between some cases of a space, or that one of them narrows.
pub fn varying<'c>(space: &Space, cases: impl Iterator<Item = &'c Case> + Clone) -> Vec<Variable> {
    let varies = |variable: &Variable| !space.given.has(*variable) && cases.clone().any(|case| case.has(*variable));
    space.variables.iter().copied().filter(varies).collect()
}

/// `3`, `1..19`, or `any`.
pub fn case_cell(model: &Model, case: &Case, variable: Variable) -> String {
    let (least, most) = case.ends(model, variable);
    if case.has(variable) { show_values(model, model.variable_type(variable), least..=most) } else { "any".to_owned() }
}

/// A number, a boolean or a variant's name.
pub fn json_value(model: &Model, ty: Type, value: i64) -> Value {
    match ty {
        Type::Bool => json!(value != 0),
        Type::Number(_) => json!(value),
        Type::Enum(_) | Type::Item => json!(model.show(&value.into(), ty)),
    }
}

/// `inputs` and `state` for one combination in a case, and `ranges` for what else the case holds.
pub fn json_case(model: &Model, case: &Case, example: &Case) -> Object {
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
pub fn put(object: &mut Object, name: &str, figure: &Figure) {
    object.insert(name.to_owned(), json!(figure.exact().map(ToString::to_string)));
    if !figure.is_exact() {
        object.insert(format!("{name}_bounds"), json!([figure.low().to_string(), figure.high().to_string()]));
    }
}

pub fn json_summary(summary: &Summary) -> Object {
    let mut object = Object::new();
    for (name, figure) in
        [("chance", &summary.chance), ("mean", &summary.mean), ("min", &summary.least), ("max", &summary.most)]
    {
        put(&mut object, name, figure);
    }
    object
}

/// The headings of [`summary_cells`].
pub const SUMMARY_COLUMNS: [(&str, Align); 5] = [
    ("chance", Align::Right),
    ("", Align::Left),
    ("exactly", Align::Right),
    ("mean", Align::Right),
    ("count", Align::Right),
];

pub fn summary_cells(summary: &Summary) -> [String; 5] {
    let Summary { chance, mean, least, most } = summary;
    let fraction = show::fraction(chance).filter(|_| !chance.is_one() && !chance.is_zero()).unwrap_or_default();
    [show::percent(chance), show::one_in(chance), fraction, show::amount(mean), show::range(least, most)]
}

/// Outcomes with their chances, as bars.
pub fn histogram(outcomes: &[(String, Figure)], indent: usize) -> String {
    let tallest = outcomes.iter().map(|(_, chance)| chance.approximate()).fold(f64::MIN_POSITIVE, f64::max);
    let mut grid =
        Grid::new([Align::Right, Align::Right, Align::Right, Align::Left].map(|align| ("", align))).indented(indent);
    for (outcome, chance) in outcomes {
        let eighths =
            ((chance.approximate() / tallest * BAR_WIDTH * 8.0).round() as usize).max(usize::from(!chance.is_zero()));
        let bar = "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
        grid.row([outcome.clone(), show::percent(chance), show::fraction(chance).unwrap_or_default(), bar]);
    }
    grid.to_string()
}
