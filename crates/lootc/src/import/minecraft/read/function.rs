//! Functions: those that change a drop's count or item, and those that only decorate it.

use std::rc::Rc;

use crate::number::{self, Number};

use super::Reader;
use super::number::Real;
use crate::import::minecraft::id::Id;
use crate::import::minecraft::json::Node;
use crate::import::minecraft::loot::{Effect, Function, Yield};
use crate::import::minecraft::pack::{self, Kind};
use crate::import::minecraft::rules::{Condition, Property, Quantity, Setting, Value};
use crate::import::minecraft::version::FULL_STACK;
use crate::import::problem::Parsed;

/// These change neither the item nor its count.
const LEFT_OUT: &[&str] = &[
    "copy_components",
    "copy_custom_data",
    "copy_name",
    "copy_nbt",
    "copy_state",
    "exploration_map",
    "fill_player_head",
    "modify_contents",
    "set_attributes",
    "set_banner_pattern",
    "set_book_cover",
    "set_components",
    "set_contents",
    "set_custom_data",
    "set_custom_model_data",
    "set_firework_explosion",
    "set_fireworks",
    "set_instrument",
    "set_loot_table",
    "set_lore",
    "set_name",
    "set_nbt",
    "set_random_dyes",
    "set_random_potion",
    "set_stew_effect",
    "set_writable_book_pages",
    "set_written_book_pages",
    "toggle_tooltips",
];

impl Reader<'_> {
    /// All that the node lists under `functions`.
    pub(super) fn functions_of(&mut self, node: &Node) -> Parsed<Vec<Function>> {
        self.functions(&node.list_at("functions")?)
    }

    fn functions(&mut self, nodes: &[Node]) -> Parsed<Vec<Function>> {
        nodes.iter().filter_map(|node| self.function(node).transpose()).collect()
    }

    /// None if the rules do not carry it.
    fn function(&mut self, node: &Node) -> Parsed<Option<Function>> {
        self.inside(node, |reader| {
            if node.value.is_array() {
                return Ok(sequence(reader.functions(&node.list()?)?).map(Function::always));
            }
            let Some(effect) = reader.effect(node)? else { return Ok(None) };
            if node.require("function")?.id()?.as_str() == "sequence" && !reader.version.is_unknown() {
                if !node.list_at("conditions")?.is_empty() {
                    reader.note(
                        "the `conditions` of a `sequence` function are ignored, as the game ignores them".to_owned(),
                    );
                }
                return Ok(Some(Function::always(effect)));
            }
            Ok(Some(Function { when: reader.conditions_of(node)?, effect: effect.into() }))
        })
    }

    fn effect(&mut self, node: &Node) -> Parsed<Option<Effect>> {
        let name = node.require("function")?;
        let id = name.id()?;
        Ok(Some(match id.as_str() {
            "set_count" => self.set_count(node)?,
            "limit_count" => {
                let (least, most) = self.limits(&node.require("limit")?)?;
                Effect::Clamp { least, most }
            }
            "apply_bonus" => self.apply_bonus(node)?,
            "enchanted_count_increase" | "looting_enchant" => self.enchanted_increase(node)?,
            "explosion_decay" => Effect::Decay(self.explosion_survival()),
            "furnace_smelt" if !self.version.smelts_by_count() => Effect::Smelt(Yield::SameCount),
            "furnace_smelt" if node.bool_or("use_input_count", true)? => Effect::Smelt(Yield::ForEach),
            "furnace_smelt" => Effect::Smelt(Yield::ForAll),
            "set_item" => Effect::SetItem(node.require("item")?.id()?),
            "discard" => Effect::Discard,
            "filtered" => return self.filtered(node),
            "sequence" => return Ok(sequence(self.functions_of(node)?)),
            "reference" => {
                let parts = self.referred(Kind::ItemModifier, &node.require("name")?, Self::function)?;
                return Ok(sequence(parts.into_iter().flatten().collect()));
            }
            "enchant_randomly" => enchant(vec![setting(Property::EnchantRandomly, options(node)?)]),
            "enchant_with_levels" => {
                let levels =
                    node.require("levels").map(|levels| self.decoration(&id, Property::EnchantLevels, &levels))?;
                enchant(levels.into_iter().chain([setting(Property::EnchantOptions, options(node)?)]).collect())
            }
            "set_enchantments" => {
                self.findings.left_out.insert(id);
                Effect::EnchantBook { keeps_count: true }
            }
            _ => return self.decorate(id, node, &name),
        }))
    }

    fn set_count(&mut self, node: &Node) -> Parsed<Effect> {
        let (count, adds) = (self.whole(&node.require("count")?)?, node.bool_or("add", false)?);
        if !self.version.caps_set_count() {
            return Ok(match adds {
                true => Effect::Add(count),
                false if self.version.keeps_negative_counts() => Effect::SetSignedCount(count),
                false => Effect::SetCount(count),
            });
        }
        if adds || count.most > Number::ONE {
            self.note(format!(
                "from 1.17 to 1.20.4 `set_count` stops at a full stack, which is taken to be {FULL_STACK}: \
                 some items stack lower, to 16 or 1, and packs do not say which"
            ));
        }
        let full = Quantity::plain(FULL_STACK);
        Ok(match adds {
            true => Effect::Sequence(
                [Effect::Add(count), Effect::Clamp { least: None, most: Some(full) }].map(Function::always).into(),
            ),
            false => Effect::SetCount(count.at_most(full)),
        })
    }

    fn decorate(&mut self, id: Id, node: &Node, name: &Node) -> Parsed<Option<Effect>> {
        let setting = match id.as_str() {
            "set_potion" => Some(setting(Property::Potion, Value::Variant(node.require("id")?.id()?.as_str().into()))),
            "set_ominous_bottle_amplifier" => self.decoration(&id, Property::Amplifier, &node.require("amplifier")?),
            "set_damage" => self.durability(node)?.map(|left| setting(Property::Durability, Value::Number(left))),
            known if LEFT_OUT.contains(&known) => None,
            other => {
                return Err(name.problem(format!("there is no knowing what the function `{other}` does to a drop")));
            }
        };
        if setting.is_none() {
            self.findings.left_out.insert(id);
        }
        Ok(setting.map(|setting| Effect::Decorate(vec![setting])))
    }

    /// A decoration whose number cannot be written is no reason to lose the table.
    fn decoration(&mut self, function: &Id, property: Property, number: &Node) -> Option<Setting> {
        let number = self.whole(number).ok();
        if number.is_none() {
            self.findings.left_out.insert(function.clone());
        }
        number.map(|number| setting(property, Value::Number(number)))
    }

    fn durability(&mut self, node: &Node) -> Parsed<Option<Quantity>> {
        let percent =
            |part: Number| Quantity::plain(number::round(&(part.clamp(Number::ZERO, Number::ONE) * Number::from(100))));
        Ok(match self.real(&node.require("damage")?) {
            _ if node.bool_or("add", false)? => None,
            Ok(Real::Between(least, most)) => Some(Quantity::range(percent(least), percent(most))),
            Ok(Real::Exact(part)) => part.constant().cloned().map(percent),
            Err(_) => None,
        })
    }

    fn filtered(&mut self, node: &Node) -> Parsed<Option<Effect>> {
        let pass = self.functions(node.get("on_pass").or_else(|| node.get("modifier")).as_slice())?;
        let fail = self.functions(node.get("on_fail").as_slice())?;
        if pass.is_empty() && fail.is_empty() {
            return Ok(None);
        }
        let filter = node.require("item_filter")?;
        match &filter.fields()?[..] {
            [] => Ok(sequence(pass)),
            [("items", names)] => Ok(Some(Effect::Filter { items: self.items(names)?, pass, fail })),
            _ => {
                Err(filter
                    .problem("only a filter on `items` alone can be written: the rules do not know a drop's data"))
            }
        }
    }

    fn items(&mut self, names: &Node) -> Parsed<Rc<[Id]>> {
        let mut items = Vec::new();
        for name in names.one_or_many() {
            match name.tag()? {
                Some(tag) => {
                    let members = self.data.tag(Kind::ItemTag, &tag)?;
                    items.extend_from_slice(&members.ok_or_else(|| pack::missing(&name, "item tag", &tag))?);
                }
                None => items.push(name.id()?),
            }
        }
        self.findings.parts += items.len();
        Ok(items.into())
    }
}

fn sequence(functions: Vec<Function>) -> Option<Effect> {
    (!functions.is_empty()).then_some(Effect::Sequence(functions))
}

fn setting(property: Property, value: Value) -> Setting {
    Setting { property, value, when: Condition::Always }
}

fn enchant(settings: Vec<Setting>) -> Effect {
    let effects = [Effect::EnchantBook { keeps_count: false }, Effect::Decorate(settings)];
    Effect::Sequence(effects.map(Function::always).into())
}

/// The enchantments to choose from, as a name for the engine to look up.
fn options(function: &Node) -> Parsed<Value> {
    let listed = function.get("options").or_else(|| function.get("enchantments"));
    let name = |node: &Node| Ok(node.tag()?.map_or_else(|| node.id(), Ok)?.to_string());
    let names = listed.iter().flat_map(Node::one_or_many).map(|node| name(&node)).collect::<Parsed<Vec<_>>>()?;
    let unlisted = match function.get("treasure").map(|treasure| treasure.bool()).transpose()? {
        Some(false) => "non_treasure",
        _ => "any",
    };
    let name = match names.join("_or_") {
        _ if names.is_empty() => unlisted.to_owned(),
        joined if crate::syntax::is_name(&joined) => joined,
        joined => format!("{}_and_{}_more_{:08x}", names[0], names.len() - 1, lootrt::name_id(&joined)),
    };
    Ok(Value::Variant(name.into()))
}
