//! Enchantment levels, and the chances and bonuses that follow from them.

use std::rc::Rc;

use crate::number::Number;

use super::Reader;
use super::number::{Real, sliced_product};
use super::predicate::Subject;
use crate::import::minecraft::id::Id;
use crate::import::minecraft::json::Node;
use crate::import::minecraft::loot::Effect;
use crate::import::minecraft::pack::Kind;
use crate::import::minecraft::rules::{Condition, Domain, Input, Name, Quantity, Shape};
use crate::import::problem::Parsed;

/// No vanilla enchantment goes higher. It serves where no pack defines the enchantment.
const USUAL_TOP_LEVEL: i64 = 5;
const TOP_LEVEL: i64 = 255;

impl Reader<'_> {
    pub(super) fn level(&mut self, holder: &Subject, enchantment: &Id) -> Parsed<Rc<Input>> {
        let usual = Domain::Between(0, self.widths.level);
        Ok(match (holder.prefix.as_str(), enchantment.as_str()) {
            ("tool", "silk_touch") => self.names.input("silk_touch", Domain::Flag, "The tool has Silk Touch."),
            ("tool", "fortune") => self.names.input("fortune", usual, "The tool's level of Fortune."),
            ("attacker_mainhand", "looting") => self.names.input("looting", usual, "The attacker's level of Looting."),
            (prefix, _) => {
                let defined = self.data.get(Kind::Enchantment, enchantment);
                let top = defined.map_or(Ok(USUAL_TOP_LEVEL), |file| file.root()?.integer_or("max_level", 1))?;
                let domain = Domain::Between(0, top.clamp(self.widths.level, TOP_LEVEL));
                let doc = format!("The level of `{enchantment}` on {}.", holder.noun);
                self.names.input(&format!("{prefix}_{enchantment}"), domain, doc)
            }
        })
    }

    fn tool_level(&mut self, node: &Node) -> Parsed<Rc<Input>> {
        self.level(&Subject::tool(), &node.require("enchantment")?.id()?)
    }

    /// The old forms name no enchantment: they always mean Looting.
    fn attacker_level(&mut self, node: &Node) -> Parsed<Rc<Input>> {
        let enchantment = node.get("enchantment").map_or(Ok(Id::vanilla("looting")), |name| name.id())?;
        self.level(&Subject::attacker().holding("mainhand"), &enchantment)
    }

    pub(super) fn table_bonus(&mut self, node: &Node) -> Parsed<Condition> {
        let chances = node.require("chances")?.list()?.iter().map(Node::float).collect::<Parsed<Vec<_>>>()?;
        if chances.is_empty() {
            return Err(node.problem("`chances` is empty"));
        }
        let level = self.tool_level(node)?;
        Ok(self.chance_by_level(&level, chances))
    }

    pub(super) fn chance_with_looting(&mut self, node: &Node) -> Parsed<Condition> {
        let (base, step) = (node.require("chance")?.float()?, node.require("looting_multiplier")?.float()?);
        let level = Quantity::input(&self.attacker_level(node)?);
        Ok(Condition::chance(Quantity::percent(base) + Quantity::percent(step) * level))
    }

    pub(super) fn chance_with_enchantment(&mut self, node: &Node) -> Parsed<Condition> {
        let level = self.attacker_level(node)?;
        let (plain, enchanted) = (node.require("unenchanted_chance")?.float()?, node.require("enchanted_chance")?);
        let mut chances = vec![plain.clone()];
        for level in 1..=level.domain.ends().1 {
            chances.push(at_level(&enchanted, level)?);
        }
        let step = &chances[1] - &plain;
        if chances.windows(2).all(|pair| &pair[1] - &pair[0] == step) {
            return Ok(Condition::chance(Quantity::percent(plain) + Quantity::percent(step) * Quantity::input(&level)));
        }
        Ok(self.chance_by_level(&level, chances))
    }

    /// The last chance serves for all higher levels too.
    fn chance_by_level(&mut self, level: &Rc<Input>, mut chances: Vec<Number>) -> Condition {
        chances.truncate(level.domain.ends().1 as usize + 1);
        let chances: Vec<_> = chances.into_iter().map(|chance| Quantity::percent(chance).as_probability()).collect();
        if chances.iter().all(|chance| chance.is(0) || chance.is(1)) {
            let last = chances.len() as i64 - 1;
            let certain = (0..).zip(&chances).filter(|(_, chance)| chance.is(1));
            let at = |(from, _)| Condition::within(level.clone(), from, if from == last { TOP_LEVEL } else { from });
            return Condition::any(certain.map(at));
        }
        let names: Vec<Name> = (0..chances.len()).map(|n| self.names.claim(&format!("at_{n}"), "parameter")).collect();
        let ends = chances.iter().map(|chance| &chance.least);
        let (least, most) = (ends.clone().min().cloned().unwrap_or_default(), ends.max().cloned().unwrap_or_default());
        if least == most {
            return Condition::chance(Quantity::percent(least));
        }
        let arms = names.iter().zip(&chances).map(|(name, chance)| chance.held_in(name.clone())).collect();
        let body = Quantity::new(Shape::ByLevel(Quantity::input(level), arms), least, most);
        let name = match chances.len() - 1 {
            3 => format!("by_{}", level.name),
            top => format!("by_{}_to_{top}", level.name),
        };
        let doc = format!("A chance for each level of `{}`.", level.name);
        Condition::chance(body.into_formula(
            self.names.claim(&name, &doc),
            doc,
            names.into_iter().zip(chances).collect(),
        ))
    }

    pub(super) fn apply_bonus(&mut self, node: &Node) -> Parsed<Effect> {
        let input = self.tool_level(node)?;
        let level = Quantity::input(&input);
        let parameter = |name| node.require("parameters")?.require(name);
        let formula = node.require("formula")?;
        match formula.id()?.as_str() {
            "ore_drops" => {
                let die = Quantity::range(Quantity::plain(0), level + Quantity::plain(1));
                let doc = format!("What `{}` multiplies an ore's drops by.", input.name);
                let name = self.names.claim(&format!("{}_multiplier", input.name), &doc);
                Ok(Effect::Multiply(die.at_least(Quantity::plain(1)).into_formula(name, doc, Vec::new())))
            }
            "uniform_bonus_count" => match parameter("bonusMultiplier")?.integer()? {
                ..0 => Err(node.problem("a negative `bonusMultiplier` crashes the game")),
                step => Ok(Effect::Add(Quantity::range(Quantity::plain(0), Quantity::plain(step) * level))),
            },
            "binomial_with_bonus_count" => {
                let tries = (level + Quantity::plain(parameter("extra")?.integer()?)).not_negative();
                let bonus =
                    Quantity::binomial(tries, Quantity::percent(parameter("probability")?.float()?).as_probability());
                // This bonus acts at level 0 too, but the game skips it where there is no tool at all.
                let has_tool = Condition::any([self.has_tool(), Condition::within(input, 1, TOP_LEVEL)]);
                Ok(Effect::Add(Quantity::choose(has_tool, bonus, Quantity::plain(0))))
            }
            other => Err(formula.problem(format!("there is no knowing what the bonus `{other}` does"))),
        }
    }

    /// Looting adds round(level × a real number), so the two ends come up half as often.
    pub(super) fn enchanted_increase(&mut self, node: &Node) -> Parsed<Effect> {
        let input = self.attacker_level(node)?;
        let level = Quantity::input(&input);
        let enchanted = Condition::within(input.clone(), 1, TOP_LEVEL);
        let bonus = match self.real(&node.require("count")?)? {
            Real::Exact(each) if each.constant().is_none_or(Number::is_int) => each * level,
            Real::Exact(each) => (level * each).round(),
            Real::Between(least, most) => {
                let drawn = sliced_product(&level, &least, &most, 2).round();
                let (least, most) = (crate::text::number::show(&least), crate::text::number::show(&most));
                let doc = format!("`{}` times anything from {least} to {most}, rounded.", input.name);
                let name = match (least.as_str(), most.as_str()) {
                    ("0", "1") => format!("{}_bonus", input.name),
                    _ => format!("{}_bonus_{least}_to_{most}", input.name).replace('-', "minus_"),
                };
                let body = Quantity::choose(enchanted.clone(), drawn, Quantity::plain(0));
                body.into_formula(self.names.claim(&name, &doc), doc, Vec::new())
            }
        };
        Ok(match node.integer_or("limit", 0)? {
            ..=0 => Effect::Add(bonus),
            cap => Effect::CappedBonus { bonus, enchanted, cap: Quantity::plain(cap) },
        })
    }
}

/// A level-based value.
fn at_level(node: &Node, level: i64) -> Parsed<Number> {
    if !node.value.is_object() {
        return node.float();
    }
    let float = |key| node.require(key)?.float();
    let inner = |key| at_level(&node.require(key)?, level);
    let kind = node.require("type")?;
    match kind.id()?.as_str() {
        "constant" => float("value"),
        "linear" => Ok(float("base")? + float("per_level_above_first")? * Number::from(level - 1)),
        "levels_squared" => Ok(Number::from(level * level) + float("added")?),
        "clamped" => Ok(inner("value")?.max(float("min")?).min(float("max")?)),
        "fraction" => match inner("denominator")? {
            zero if zero == Number::ZERO => Ok(zero),
            denominator => Ok(inner("numerator")? / denominator),
        },
        "lookup" => match node.require("values")?.value.get(level as usize - 1) {
            Some(_) => node.list_at("values")?[level as usize - 1].float(),
            None => inner("fallback"),
        },
        other => Err(kind.problem(format!("a level-based value of type `{other}` cannot be written exactly"))),
    }
}
