//! The runtime's numbers as GDScript has them: an `int`, a `bool`, or a variant's name.

use godot::prelude::*;
use lootrt::{Error, InputsIn, Kind, Variable};

use crate::{Fallible, Version, about, names};

pub(crate) type Inputs = InputsIn<Vec<i64>>;

pub(crate) fn to_godot(variable: Variable, value: i64) -> Variant {
    match variable.kind() {
        Kind::Bool => (value != 0).to_variant(),
        Kind::Enum => {
            let variant = variable.variants().find(|variant| i64::from(variant.id()) == value);
            names::shown(variant.and_then(lootrt::Variant::name), value).to_variant()
        }
        _ => value.to_variant(),
    }
}

pub(crate) fn from_godot(variable: Variable, value: &Variant) -> Fallible<i64> {
    let refusal = |wanted: &str| format!("{} is not {wanted}", godot::global::var_to_str(value));
    match variable.kind() {
        Kind::Bool => value.try_to::<bool>().map(i64::from).map_err(|_| refusal("true or false")),
        Kind::Enum => variant_id(variable, value).ok_or_else(|| {
            let names: Vec<_> = variable.variants().map(|it| format!("\"{}\"", name_of_variant(it))).collect();
            refusal(&format!("one of {}", names.join(", ")))
        }),
        _ => whole_number(value).ok_or_else(|| refusal("a whole number")),
    }
}

fn name_of_variant(variant: lootrt::Variant) -> GString {
    names::shown(variant.name(), variant.id())
}

/// An `int` is refused: it would be the position in a GDScript enum, and no id.
fn variant_id(variable: Variable, value: &Variant) -> Option<i64> {
    let name = text(value)?.to_string();
    let named = variable.variants().find(|variant| variant.is_named(&name));
    named.or_else(|| variable.variants().find(|variant| name.parse() == Ok(variant.id()))).map(|it| it.id().into())
}

fn text(value: &Variant) -> Option<GString> {
    matches!(value.get_type(), VariantType::STRING | VariantType::STRING_NAME).then(|| value.stringify())
}

/// Sliders and JSON give floats, which will do where they are exact.
fn whole_number(value: &Variant) -> Option<i64> {
    let is_exact = |float: &f64| float.fract() == 0.0 && float.abs() < 2f64.powi(53);
    value.try_to().ok().or_else(|| value.try_to().ok().filter(is_exact).map(|float| float as i64))
}

pub(crate) fn inputs(rules: &Version, given: &VarDictionary) -> Fallible<Inputs> {
    let mut inputs = Inputs::with_storage(rules, vec![0; rules.inputs().count()]).map_err(about("inputs"))?;
    for (name, value) in given.iter_shared() {
        let input = names::input(rules, &name.stringify())?;
        let variable = rules.inputs().nth(input.position()).ok_or(Error::UnknownInput).map_err(about(&name))?;
        inputs.set(input, from_godot(variable, &value).map_err(about(&name))?).map_err(about(&name))?;
    }
    Ok(inputs)
}

/// An item's text, or its value unless another was rolled.
pub(crate) fn of_item(rules: &Version, item: u32, property: &GString, rolled: &[(u32, i64)]) -> Fallible<Variant> {
    if let Ok(text) = rules.text_property(&property.to_string()) {
        return Ok(rules.item_text(item, text).map(|text| text.to_variant()).unwrap_or_default());
    }
    let variable = names::property(rules, property)?;
    let value = match rolled.iter().find(|(id, _)| *id == variable.id()) {
        Some(&(_, value)) => Some(value),
        None => rules.item_value(item, variable.id()).map_err(about(property))?,
    };
    Ok(value.map(|value| to_godot(variable, value)).unwrap_or_default())
}

pub(crate) fn describe(variable: Variable) -> VarDictionary {
    let mut description = VarDictionary::new();
    let mut put = |key: &str, value: Variant| description.set(key, &value);
    put("name", names::of_variable(variable).to_variant());
    put("default", variable.default().map(|value| to_godot(variable, value)).unwrap_or_default());
    let kind = match variable.kind() {
        Kind::Number { least, most } => {
            put("least", least.to_variant());
            put("most", most.to_variant());
            VariantType::INT
        }
        Kind::Bool => VariantType::BOOL,
        _ => {
            let mut variants = VarDictionary::new();
            variable.variants().for_each(|variant| variants.set(&name_of_variant(variant), variant.id()));
            put("variants", variants.to_variant());
            VariantType::STRING
        }
    };
    put("type", kind.ord().to_variant());
    description
}
