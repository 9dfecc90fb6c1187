//! What a predicate asks of an item or a place, as tests of inputs.

use serde_json::Value;

use super::Reader;
use crate::import::minecraft::id::Id;
use crate::import::minecraft::json::Node;
use crate::import::minecraft::pack::Kind;
use crate::import::minecraft::rules::{Condition, Domain, Test, snake_case};
use crate::import::problem::Parsed;
use crate::import::text;

const LONGEST_NAME: usize = 48;

/// The thing that a predicate is about.
pub(super) struct Subject {
    /// What the names of its inputs start with.
    pub prefix: String,
    /// What their comments call it.
    pub noun: String,
}

impl Subject {
    pub(super) fn new(prefix: &str, noun: &str) -> Self {
        Self { prefix: prefix.to_owned(), noun: noun.to_owned() }
    }

    pub(super) fn tool() -> Self {
        Self::new("tool", "the tool")
    }

    pub(super) fn attacker() -> Self {
        Self::new("attacker", "the attacker")
    }

    pub(super) fn name(&self, rest: &str) -> String {
        format!("{}_{rest}", self.prefix)
    }

    pub(super) fn part(&self, part: &str) -> Self {
        Self { prefix: self.name(part), noun: format!("{}'s {part}", self.noun) }
    }

    pub(super) fn holding(&self, slot: &str) -> Self {
        match (self.prefix.as_str(), slot) {
            ("direct_attacker", "mainhand") => Self::new("weapon", "the direct attacker's weapon"),
            _ => self.part(slot),
        }
    }
}

impl Reader<'_> {
    pub(super) fn flag_is(&mut self, wanted: bool, name: &str, doc: impl Into<String>) -> Condition {
        let flag = self.flag(name, doc);
        if wanted { flag } else { !flag }
    }

    pub(super) fn choice(&mut self, name: &str, doc: &str, variant: &str) -> Condition {
        let variant = if variant == "other" { "minecraft:other" } else { variant };
        Condition::Input(self.names.input(name, Domain::Choice, doc), Test::Is(variant.into()))
    }

    /// A test of a block's or an entity's state. The value asked for shows the input's type.
    pub(super) fn state(&mut self, name: &str, doc: &str, value: &Node) -> Parsed<Condition> {
        let spelt = |node: &Node| node.value.as_str().map_or_else(|| node.value.to_string(), str::to_owned);
        let number = |node: &Node| spelt(node).parse::<u16>().ok().map(i64::from);
        let ends = match value.value {
            Value::Object(fields) if fields.keys().all(|key| key == "min" || key == "max") => {
                let end = |key, open| value.get(key).map_or(Some(open), |end| number(&end));
                end("min", 0).zip(end("max", i64::MAX))
            }
            _ => number(value).map(|exact| (exact, exact)),
        };
        Ok(match (ends, spelt(value).as_str()) {
            (Some((least, most)), _) => Condition::within(self.names.input(name, Domain::Counter, doc), least, most),
            (_, wanted @ ("true" | "false")) => self.flag_is(wanted == "true", name, doc),
            (_, word) => match Id::parse(word).filter(|_| value.value.is_string()) {
                Some(variant) => self.choice(name, doc, variant.as_str()),
                None => self.opaque(name, doc.trim_end_matches('.'), value),
            },
        })
    }

    /// An id, a list of them, or a `#tag`, against the input `name`.
    pub(super) fn one_of(&mut self, name: &str, doc: &str, kind: Kind, set: &Node) -> Parsed<Condition> {
        let mut parts = Vec::new();
        for member in set.one_or_many() {
            parts.push(match member.tag()? {
                Some(tag) => self.in_tag(name, doc, kind, &tag)?,
                None => self.choice(name, doc, member.id()?.as_str()),
            });
        }
        Ok(Condition::any(parts))
    }

    fn in_tag(&mut self, name: &str, doc: &str, kind: Kind, tag: &Id) -> Parsed<Condition> {
        let (test, meaning) = (format!("{name}_in_{tag}"), format!("{} is in `#{tag}`.", doc.trim_end_matches('.')));
        let Some(members) = self.data.tag(kind, tag)? else { return Ok(self.absent_tag(&test, meaning, tag)) };
        self.findings.parts += members.len();
        let any = Condition::any(members.iter().map(|member| self.choice(name, doc, member.as_str())));
        Ok(self.named(&test, meaning, any))
    }

    fn absent_tag(&mut self, name: &str, doc: String, tag: &Id) -> Condition {
        let input = self.names.input(name, Domain::Flag, doc);
        self.note(format!("no pack has the tag `#{tag}`, so the input `{}` stands for it", input.name));
        Condition::Input(input, Test::Set)
    }

    fn named(&mut self, name: &str, doc: String, condition: Condition) -> Condition {
        match condition {
            Condition::Any(_) => Condition::Named(self.names.claim(name, &doc), doc.into(), condition.into()),
            simple => simple,
        }
    }

    pub(super) fn item(&mut self, item: &Subject, predicate: &Node) -> Parsed<Condition> {
        let doc = capitalised(&format!("{}.", item.noun));
        let mut parts = Vec::new();
        for (key, value) in predicate.fields()? {
            match key {
                "item" | "items" => parts.push(self.one_of(&item.prefix, &doc, Kind::ItemTag, &value)?),
                "tag" => parts.push(self.in_tag(&item.prefix, &doc, Kind::ItemTag, &value.id()?)?),
                "enchantments" => parts.push(self.enchantments(item, &value)?),
                "predicates" => {
                    for (key, value) in value.fields()? {
                        parts.push(match key {
                            "enchantments" | "minecraft:enchantments" => self.enchantments(item, &value)?,
                            _ => self.opaque_part(item, key, &value),
                        });
                    }
                }
                _ => parts.push(self.opaque_part(item, key, &value)),
            }
        }
        Ok(Condition::all(parts))
    }

    fn enchantments(&mut self, item: &Subject, tests: &Node) -> Parsed<Condition> {
        let mut parts = Vec::new();
        for test in tests.list()? {
            let Some(names) = test.get("enchantments").or_else(|| test.get("enchantment")) else {
                parts.push(self.opaque_part(item, "enchanted", &test));
                continue;
            };
            let (least, most) = test.get("levels").map_or(Ok((1, i64::MAX)), |levels| levels.bounds())?;
            let choices = names.one_or_many().into_iter().map(|name| self.enchanted(item, &name, least.max(1), most));
            parts.push(Condition::any(choices.collect::<Parsed<Vec<_>>>()?));
        }
        Ok(Condition::all(parts))
    }

    fn enchanted(&mut self, item: &Subject, name: &Node, least: i64, most: i64) -> Parsed<Condition> {
        let Some(tag) = name.tag()? else { return self.has_level(item, &name.id()?, least, most) };
        let levels = match (least, most) {
            (1, 255..) => String::new(),
            (_, 255..) => format!(" at level {least} or more"),
            _ => format!(" at level {least} to {most}"),
        };
        let test = item.name(tag.as_str());
        let doc = capitalised(&format!("{} has an enchantment from `#{tag}`{levels}.", item.noun));
        let Some(members) = self.data.tag(Kind::EnchantmentTag, &tag)? else {
            return Ok(self.absent_tag(&test, doc, &tag));
        };
        self.findings.parts += members.len();
        let each = members.iter().map(|member| self.has_level(item, member, least, most));
        let any = Condition::any(each.collect::<Parsed<Vec<_>>>()?);
        Ok(self.named(&test, doc, any))
    }

    fn has_level(&mut self, item: &Subject, enchantment: &Id, least: i64, most: i64) -> Parsed<Condition> {
        let level = self.level(item, enchantment)?;
        if least > level.domain.ends().1 {
            let remedy = if level.domain == Domain::Flag { "" } else { "; --max-level widens it" };
            self.note(format!("`{}` never reaches {least}, so what needs that level is left out{remedy}", level.name));
        }
        Ok(Condition::within(level, least, most))
    }

    pub(super) fn place(&mut self, place: &Subject, predicate: &Node) -> Parsed<Condition> {
        let mut parts = Vec::new();
        for (key, value) in predicate.fields()? {
            let doc = |what| format!("The {what} of {}.", place.noun);
            parts.push(match key {
                "biome" | "biomes" => self.one_of(&place.name("biome"), &doc("biome"), Kind::BiomeTag, &value)?,
                "dimension" => self.choice(&place.name(key), &doc(key), value.id()?.as_str()),
                _ => self.opaque_part(place, key, &value),
            });
        }
        Ok(Condition::all(parts))
    }

    /// A whole condition that the engine must decide.
    pub(super) fn unknown(&mut self, name: &str, condition: &Node) -> Condition {
        self.opaque(name, "This condition holds", condition)
    }

    pub(super) fn opaque_part(&mut self, subject: &Subject, key: &str, value: &Node) -> Condition {
        let key = key.strip_prefix("minecraft:").unwrap_or(key);
        self.opaque(&subject.name(key), &format!("The `{}` of {} matches", key.escape_debug(), subject.noun), value)
    }

    /// An input that stands for a test which the rules cannot make. Equal tests share one.
    fn opaque(&mut self, name: &str, meaning: &str, test: &Node) -> Condition {
        let mut sorted = test.value.clone();
        sorted.sort_all_objects();
        let mut words: Vec<_> = snake_case(name).split('_').map(str::to_owned).collect();
        let mut details = Vec::new();
        telling_words(&sorted, &mut details);
        self.findings.parts += details.len();
        for word in details {
            if !words.contains(&word) && words.join("_").len() + word.len() < LONGEST_NAME {
                words.push(word);
            }
        }
        let json = sorted.to_string();
        let input = self.names.input(&words.join("_"), Domain::Flag, format!("{meaning}: {json}"));
        self.note(format!(
            "the engine must decide the input `{}`, which stands for {}",
            input.name,
            text::excerpt(&json)
        ));
        Condition::Input(input, Test::Set)
    }
}

/// The words that tell one test from another of its kind: its values, and the keys of those that
/// say little alone.
fn telling_words(value: &Value, words: &mut Vec<String>) {
    let add = |text: &str, words: &mut Vec<String>| {
        let name = snake_case(&format!("a {}", text.trim_start_matches('#').trim_start_matches("minecraft:")));
        words.extend(name.split('_').skip(1).map(str::to_owned));
    };
    match value {
        Value::Object(fields) => {
            for (key, field) in fields.iter().filter(|(key, _)| *key != "condition") {
                if field.is_number() || field.is_boolean() {
                    add(key, words);
                }
                telling_words(field, words);
            }
        }
        Value::Array(elements) => elements.iter().for_each(|element| telling_words(element, words)),
        Value::String(text) => add(text, words),
        Value::Bool(true) | Value::Null => {}
        scalar => add(&scalar.to_string(), words),
    }
}

pub(super) fn capitalised(sentence: &str) -> String {
    let mut sentence = sentence.to_owned();
    sentence.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    sentence
}
