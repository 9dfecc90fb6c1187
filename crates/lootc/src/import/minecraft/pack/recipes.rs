//! What a furnace makes of each item.

use std::collections::HashMap;

use super::{Data, Kind};
use crate::import::minecraft::id::Id;
use crate::import::minecraft::json::Node;
use crate::import::problem::{Parsed, Problem};

impl Data {
    /// The recipe's item and count.
    pub(crate) fn smelted(&self, item: &Id) -> Parsed<Option<(Id, i64)>> {
        let recipes = self.smelting.get_or_init(|| self.read_smelting()).as_ref().map_err(Problem::clone)?;
        Ok(recipes.get(item).cloned())
    }

    fn read_smelting(&self) -> Parsed<HashMap<Id, (Id, i64)>> {
        let mut results = HashMap::new();
        for (_, file) in self.all(Kind::Recipe) {
            let recipe = match file.root() {
                Ok(recipe) => recipe,
                Err(problem) if String::from_utf8_lossy(&file.bytes).contains("smelting") => return Err(problem),
                // Emptying a recipe's file is a common way to switch it off.
                Err(_) => continue,
            };
            if recipe.get("type").and_then(|kind| kind.id().ok()) != Some(Id::vanilla("smelting")) {
                continue;
            }
            let result = recipe.require("result")?;
            let count = result.integer_or("count", 1)?;
            let result = if result.value.is_object() { result.require_any(&["id", "item"])? } else { result }.id()?;
            for ingredient in recipe.require("ingredient")?.one_or_many() {
                for item in self.ingredient(&ingredient)? {
                    results.entry(item).or_insert_with(|| (result.clone(), count));
                }
            }
        }
        Ok(results)
    }

    /// A mod's own kind of ingredient, or a tag that is absent, matches nothing here. An item
    /// that is left without a recipe is reported where it is smelted.
    fn ingredient(&self, ingredient: &Node) -> Parsed<Vec<Id>> {
        let tag = match (ingredient.get("item"), ingredient.get("tag")) {
            (Some(item), _) => return Ok(vec![item.id()?]),
            (_, Some(tag)) => tag.id()?,
            _ if ingredient.value.is_object() => return Ok(Vec::new()),
            _ => match ingredient.tag()? {
                Some(tag) => tag,
                None => return Ok(vec![ingredient.id()?]),
            },
        };
        Ok(self.tag(Kind::ItemTag, &tag).ok().flatten().map(|members| members.to_vec()).unwrap_or_default())
    }
}
