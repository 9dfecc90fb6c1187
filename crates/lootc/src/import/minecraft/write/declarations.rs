//! The inputs, properties and formulas that the tables mention.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::number::Number;

use super::Writer;
use crate::import::minecraft::rules::{Domain, Input, Name, Property, Setting, Test, Value};
use crate::import::writer::{self, type_name};

/// Most numbered block states end here or sooner, so the engine can pass one on as it is.
const USUAL_TOP_STATE: i64 = 15;

#[derive(Default)]
pub(super) struct Mentions {
    inputs: BTreeMap<Name, (Rc<Input>, Values)>,
    properties: BTreeMap<Property, Values>,
    /// Each one's whole declaration.
    pub formulas: BTreeMap<Name, String>,
}

/// The values that are mentioned with an input or a property.
#[derive(Default)]
struct Values {
    variants: BTreeSet<Name>,
    numbers: BTreeSet<Number>,
}

impl Mentions {
    /// Gives the input's name.
    pub(super) fn input(&mut self, input: &Rc<Input>, test: Option<&Test>) -> String {
        let (_, values) = self.inputs.entry(input.name.clone()).or_insert_with(|| (input.clone(), Values::default()));
        match test {
            Some(Test::Is(variant)) => values.variants.extend([variant.clone()]),
            Some(&Test::Within(least, most)) => {
                let beyond = if most == input.domain.ends().1 { least } else { most + 1 };
                values.numbers.insert(beyond.into());
            }
            _ => {}
        }
        input.name.to_string()
    }

    pub(super) fn setting(&mut self, setting: &Setting) {
        let values = self.properties.entry(setting.property).or_default();
        match &setting.value {
            Value::Variant(variant) => values.variants.extend([variant.clone()]),
            Value::Number(number) => values.numbers.extend([number.least.clone(), number.most.clone()]),
            Value::Truth(_) => {}
        }
    }
}

impl Values {
    fn span(&self, least: i64, most: i64) -> String {
        let (least, most) = (Number::from(least), Number::from(most));
        let all = self.numbers.iter().chain([&least, &most]);
        format!("{}..{}", all.clone().min().unwrap_or(&least), all.max().unwrap_or(&most))
    }
}

impl Writer<'_> {
    pub(super) fn inputs(&self) -> Vec<String> {
        let declare = |(input, values): &(Rc<Input>, Values)| {
            let Input { name, doc, domain } = &**input;
            let declaration = |kind: &str, default: &str| writer::input(doc, name, kind, default);
            match *domain {
                Domain::Flag => declaration("bool", "false"),
                Domain::Between(least, most) => declaration(&format!("{least}..{most}"), "0"),
                Domain::Counter => declaration(&values.span(0, USUAL_TOP_STATE), "0"),
                Domain::Choice => {
                    let variants = ["other"].into_iter().chain(values.variants.iter().map(|variant| &**variant));
                    enumeration(name, variants) + &declaration(&type_name(name), &self.variant(name, "other"))
                }
            }
        };
        self.mentions.inputs.values().map(declare).collect()
    }

    pub(super) fn properties(&self) -> Vec<String> {
        let declare = |(property, values): (&Property, &Values)| {
            let (name, doc) = property.name_and_doc();
            let declaration = |kind: &str| writer::documented(doc, &writer::property(name, kind));
            match property {
                Property::Durability => declaration("0..100"),
                _ if values.variants.is_empty() => declaration(&values.span(0, 0)),
                _ => {
                    enumeration(name, values.variants.iter().map(|variant| &**variant)) + &declaration(&type_name(name))
                }
            }
        };
        self.mentions.properties.iter().map(declare).collect()
    }

    pub(super) fn formulas(&self) -> Vec<String> {
        self.mentions.formulas.values().cloned().collect()
    }
}

fn enumeration<'a>(of: &str, variants: impl Iterator<Item = &'a str>) -> String {
    writer::enum_for(of, variants) + "\n"
}
