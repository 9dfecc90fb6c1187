//! What a predicate asks of an entity or of the damage that killed it.

use super::Reader;
use super::predicate::{Subject, capitalised};
use crate::import::minecraft::json::Node;
use crate::import::minecraft::pack::Kind;
use crate::import::minecraft::rules::Condition;
use crate::import::problem::Parsed;

/// The types of table that always come with a `this`.
const ENTITY_CONTEXTS: &[&str] = &[
    "entity",
    "shearing",
    "gift",
    "barter",
    "fishing",
    "equipment",
    "selector",
    "advancement_reward",
    "advancement_entity",
];

fn direct_attacker() -> Subject {
    Subject::new("direct_attacker", "the direct attacker")
}

impl Reader<'_> {
    pub(super) fn entity_properties(&mut self, node: &Node) -> Parsed<Condition> {
        let Some(predicate) = node.get("predicate") else { return Ok(Condition::Always) };
        let subject = match node.require("entity")?.text()? {
            "this" => Subject::new("entity", "the entity"),
            "attacker" | "killer" => Subject::attacker(),
            "direct_attacker" | "direct_killer" => direct_attacker(),
            "attacking_player" | "killer_player" => Subject::new("player", "the attacking player"),
            "target_entity" => Subject::new("target", "the target"),
            "interacting_entity" => Subject::new("user", "the interacting entity"),
            _ => return Ok(self.unknown("entity_properties", node)),
        };
        self.entity(&subject, &predicate)
    }

    /// No predicate holds of an entity that is not there, not even an empty one. The inputs of
    /// an absent entity are all neutral, so only a test that they would pass has to ask.
    fn entity(&mut self, entity: &Subject, predicate: &Node) -> Parsed<Condition> {
        let mut parts = Vec::new();
        let mut kind = None;
        for (key, value) in predicate.fields()? {
            // From 26.2 the keys are namespaced, and the kind is a part of the key.
            let key = key.strip_prefix("minecraft:").unwrap_or(key);
            let specific = match key {
                "type_specific" => Some(value.require("type")?.id()?.to_string()),
                "fishing_hook" | "player" | "lightning_bolt" => Some(key.to_owned()),
                _ => key.strip_prefix("type_specific/").map(|kind| kind.escape_debug().to_string()),
            };
            parts.push(self.inside(&value, |reader| match &specific {
                Some(kind) => reader.type_specific(entity, kind, &value),
                None => reader.entity_field(entity, key, &value),
            })?);
            kind = kind.or(specific.filter(|_| parts.last().is_some_and(Condition::holds_by_default)));
        }
        // "Not sheared" holds only of a sheep, which a test of its colour already shows it to be.
        let components = predicate.get("components").or_else(|| predicate.get("minecraft:components"));
        let components = components.map_or(Ok(Vec::new()), |components| components.fields())?;
        if let Some(kind) = kind.filter(|kind| !components.iter().any(|(key, _)| key.contains(&format!("{kind}/")))) {
            let doc = capitalised(&format!("{} is a `{kind}`.", entity.noun));
            parts.insert(0, self.flag(&entity.name(&format!("is_{kind}")), doc));
        }
        let matches = Condition::all(parts);
        let exists = match entity.prefix.as_str() {
            "player" => self.killed_by_player(),
            "entity" if self.context_is(ENTITY_CONTEXTS) => Condition::Always,
            _ if !matches.holds_by_default() => Condition::Always,
            "entity" => self.flag("has_entity", "An entity caused the roll: a player broke the block, say."),
            prefix => self.flag(&format!("has_{prefix}"), capitalised(&format!("{} exists.", entity.noun))),
        };
        Ok(exists.and(&matches))
    }

    fn entity_field(&mut self, entity: &Subject, key: &str, value: &Node) -> Parsed<Condition> {
        let mut parts = Vec::new();
        match key {
            "type" | "entity_type" => {
                let doc = format!("The type of {}.", entity.noun);
                parts.push(self.one_of(&entity.name("type"), &doc, Kind::EntityTag, value)?);
            }
            "flags" | "components" => {
                for (name, wanted) in value.fields()? {
                    parts.push(self.entity_state(entity, name, &wanted)?);
                }
            }
            "equipment" => {
                for (slot, item) in value.fields()? {
                    parts.push(self.item(&entity.holding(&slot.escape_debug().to_string()), &item)?);
                }
            }
            "vehicle" | "passenger" | "targeted_entity" => parts.push(self.entity(&entity.part(key), value)?),
            "location" => parts.push(self.place(entity, value)?),
            _ => parts.push(self.opaque_part(entity, key, value)),
        }
        Ok(Condition::all(parts))
    }

    fn entity_state(&mut self, entity: &Subject, key: &str, wanted: &Node) -> Parsed<Condition> {
        let key = key.strip_prefix("minecraft:").unwrap_or(key);
        let name = key.replace("is_on_", "on_");
        let stands_alone = entity.prefix == "entity" && (key.starts_with("is_") || key.contains('/'));
        let name = if stands_alone { name } else { entity.name(&name) };
        self.state(&name, &format!("The `{}` of {}.", key.escape_debug(), entity.noun), wanted)
    }

    fn type_specific(&mut self, entity: &Subject, kind: &str, tests: &Node) -> Parsed<Condition> {
        let mut parts = Vec::new();
        for (key, wanted) in tests.fields()?.into_iter().filter(|(key, _)| *key != "type") {
            parts.push(self.entity_state(entity, &format!("{kind}/{key}"), &wanted)?);
        }
        Ok(Condition::all(parts))
    }

    pub(super) fn damage_source(&mut self, node: &Node) -> Parsed<Condition> {
        let mut parts = Vec::new();
        for (key, value) in node.get("predicate").map_or(Ok(Vec::new()), |predicate| predicate.fields())? {
            match key {
                "source_entity" => parts.push(self.entity(&Subject::attacker(), &value)?),
                "direct_entity" => parts.push(self.entity(&direct_attacker(), &value)?),
                "tags" => {
                    for tag in value.list()? {
                        parts.push(self.damage_is(tag.require("id")?.id()?.as_str(), tag.require("expected")?.bool()?));
                    }
                }
                _ if value.value.is_boolean() => parts.push(self.damage_is(key, value.bool()?)),
                _ => parts.push(self.opaque_part(&Subject::new("damage", "the damage"), key, &value)),
            }
        }
        let matches = Condition::all(parts);
        if !matches.holds_by_default() || self.context_is(&["entity"]) {
            return Ok(matches);
        }
        Ok(self.flag("has_damage_source", "The roll is for a death.").and(&matches))
    }

    fn damage_is(&mut self, tag: &str, wanted: bool) -> Condition {
        self.flag_is(wanted, &format!("damage_{tag}"), format!("The killing blow counts as `{}`.", tag.escape_debug()))
    }
}
