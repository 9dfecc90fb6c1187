//! Conditions: draws, logic, and questions about the world, which become inputs.

use super::Reader;
use super::predicate::Subject;
use crate::import::minecraft::json::Node;
use crate::import::minecraft::pack::Kind;
use crate::import::minecraft::rules::{Condition, Domain, Quantity};
use crate::import::problem::Parsed;

/// The largest in the vanilla game is the wither's 7.
const EXPLOSION_RADIUS: i64 = 8;
const TOOLLESS_CONTEXTS: &[&str] = &[
    "chest",
    "entity",
    "gift",
    "barter",
    "equipment",
    "command",
    "selector",
    "advancement_reward",
    "advancement_entity",
];

impl Reader<'_> {
    /// All that the node lists under `conditions`.
    pub(super) fn conditions_of(&mut self, node: &Node) -> Parsed<Condition> {
        Ok(Condition::all(self.conditions(&node.list_at("conditions")?)?))
    }

    fn conditions(&mut self, nodes: &[Node]) -> Parsed<Vec<Condition>> {
        nodes.iter().map(|node| self.condition(node)).collect()
    }

    fn condition(&mut self, node: &Node) -> Parsed<Condition> {
        self.inside(node, |reader| match node.value.is_array() {
            true => Ok(Condition::all(reader.conditions(&node.list()?)?)),
            false => reader.named_condition(node),
        })
    }

    fn named_condition(&mut self, node: &Node) -> Parsed<Condition> {
        let id = node.require("condition")?.id()?;
        Ok(match id.as_str() {
            "inverted" => !self.condition(&node.require("term")?)?,
            "any_of" | "alternative" => Condition::any(self.conditions(&node.require("terms")?.list()?)?),
            "all_of" => Condition::all(self.conditions(&node.require("terms")?.list()?)?),
            "reference" => Condition::all(self.referred(Kind::Predicate, &node.require("name")?, Self::condition)?),
            "random_chance" => self.chance(&node.require("chance")?)?,
            "table_bonus" => self.table_bonus(node)?,
            "random_chance_with_looting" => self.chance_with_looting(node)?,
            "random_chance_with_enchanted_bonus" => self.chance_with_enchantment(node)?,
            "survives_explosion" => Condition::chance(self.explosion_survival()),
            "killed_by_player" => self.killed_by_player(),
            "match_tool" => self.match_tool(node)?,
            "block_state_property" => self.block_state(node)?,
            "entity_properties" => self.entity_properties(node)?,
            "damage_source_properties" => self.damage_source(node)?,
            "location_check" => self.location(node)?,
            "weather_check" => self.weather(node)?,
            "value_check" => self.value_check(node)?,
            "time_check" | "entity_scores" | "enchantment_active_check" | "environment_attribute_check" => {
                self.unknown(id.as_str(), node)
            }
            _ => self.unknown(&format!("{}_{}", id.namespace(), id.path()), node),
        })
    }

    pub(super) fn explosion_survival(&mut self) -> Quantity {
        let doc = "The radius of the explosion that broke the block: 0 for none, 3 for a creeper, 4 for TNT.";
        let radius = Quantity::input(&self.names.input("explosion_radius", Domain::Between(0, EXPLOSION_RADIUS), doc));
        let doc = "The chance that a drop outlasts the explosion, if there is one.";
        let chance = Quantity::plain(1).divided_by(radius.at_least(Quantity::plain(1)));
        chance.into_formula(self.names.claim("survives_explosion", doc), doc, Vec::new())
    }

    pub(super) fn killed_by_player(&mut self) -> Condition {
        self.flag("killed_by_player", "A player hurt the victim shortly before it died.")
    }

    /// A bare hand counts as a tool.
    pub(super) fn has_tool(&mut self) -> Condition {
        if !self.context_is(TOOLLESS_CONTEXTS) {
            return Condition::Always;
        }
        self.flag("has_tool", "A tool is in play. The game passes none to chests, mobs and gifts.")
    }

    fn match_tool(&mut self, node: &Node) -> Parsed<Condition> {
        let matches = node.get("predicate").map_or(Ok(Condition::Always), |item| self.item(&Subject::tool(), &item))?;
        Ok(if matches.holds_by_default() { self.has_tool().and(&matches) } else { matches })
    }

    fn block_state(&mut self, node: &Node) -> Parsed<Condition> {
        let block = node.require("block")?.id()?;
        let mut parts = Vec::new();
        if self.block.as_ref() != Some(&block) {
            parts.push(self.choice(
                "which_block",
                "The block, for a table that is not named after it.",
                block.as_str(),
            ));
        }
        for (name, value) in node.get("properties").map_or(Ok(Vec::new()), |properties| properties.fields())? {
            parts.push(self.state(
                &format!("block_{name}"),
                &format!("The block's `{}`.", name.escape_debug()),
                &value,
            )?);
        }
        Ok(Condition::all(parts))
    }

    fn location(&mut self, node: &Node) -> Parsed<Condition> {
        let Some(predicate) = node.get("predicate") else { return Ok(Condition::Always) };
        let offset = [node.integer_or("offsetX", 0)?, node.integer_or("offsetY", 0)?, node.integer_or("offsetZ", 0)?];
        let place = match offset {
            [0, 0, 0] => Subject::new("", "the place"),
            [0, 1, 0] => Subject::new("above", "the place above"),
            [0, -1, 0] => Subject::new("below", "the place below"),
            [x, y, z] => Subject::new("nearby", &format!("the place at the offset {x}, {y}, {z}")),
        };
        self.place(&place, &predicate)
    }

    fn weather(&mut self, node: &Node) -> Parsed<Condition> {
        let mut parts = Vec::new();
        for state in ["raining", "thundering"] {
            if let Some(wanted) = node.get(state) {
                parts.push(self.flag_is(wanted.bool()?, state, format!("It is {state}.")));
            }
        }
        Ok(Condition::all(parts))
    }

    /// A score or a stored number is for the engine to look up.
    fn value_check(&mut self, node: &Node) -> Parsed<Condition> {
        let (value, range) = (node.require("value")?, node.require("range")?);
        let read = self.whole(&value).and_then(|value| Ok((value, self.limits(&range)?)));
        Ok(match read {
            Ok((value, (Some(least), None))) => Condition::at_least(value, least),
            Ok((value, (None, Some(most)))) => Condition::at_least(most, value),
            Ok((_, (None, None))) => Condition::Always,
            Ok((value, (Some(least), Some(most)))) => self.is_between(value, least, most),
            Err(_)
                if ["score", "storage", "enchantment_level", "environment_attribute"]
                    .iter()
                    .any(|kind| node.value.to_string().contains(kind)) =>
            {
                self.unknown("value_check", node)
            }
            Err(problem) => return Err(problem),
        })
    }

    /// A formula, because it must test one draw against both ends.
    fn is_between(&mut self, value: Quantity, least: Quantity, most: Quantity) -> Condition {
        if [&value, &least, &most].iter().all(|part| part.constant().is_some()) {
            return Condition::constant(least.least <= value.least && value.least <= most.least);
        }
        let any = Quantity::range(Quantity::plain(i64::MIN), Quantity::plain(i64::MAX));
        let [count, lower, upper] = ["count", "least", "most"].map(|name| any.held_in(name));
        let inside = Condition::at_least(count.clone(), lower).and(&Condition::at_least(upper, count));
        let doc = "1 if `count` is from `least` to `most`, or else 0.";
        let arguments = vec![("count".into(), value), ("least".into(), least), ("most".into(), most)];
        let body = Quantity::choose(inside, Quantity::plain(1), Quantity::plain(0));
        Condition::at_least(body.into_formula(self.names.claim("is_between", doc), doc, arguments), Quantity::plain(1))
    }

    /// A number, or `{min, max}` with either end left open.
    pub(super) fn limits(&mut self, range: &Node) -> Parsed<(Option<Quantity>, Option<Quantity>)> {
        if !range.value.is_object() {
            let exact = Quantity::plain(range.integer()?);
            return Ok((Some(exact.clone()), Some(exact)));
        }
        let mut end = |key| range.get(key).map(|end| self.whole(&end)).transpose();
        Ok((end("min")?, end("max")?))
    }
}
