use godot::prelude::*;
use lootrt::{Dropped, RolledProperty};

use crate::{Version, names, reported, values};

/// One drop of a roll, or one part of a drop.
#[derive(GodotClass)]
#[class(no_init)]
pub(crate) struct LootDrop {
    /// The item's name.
    #[var(no_set)]
    item: GString,
    /// The item's id.
    #[var(no_set)]
    id: u32,
    /// How many: never 0.
    #[var(no_set)]
    count: u32,
    /// What was dropped inside it, such as its affixes.
    #[var(no_set)]
    parts: Array<Gd<LootDrop>>,
    rolled: Vec<(u32, i64)>,
    rules: Version,
}

#[godot_api]
impl IRefCounted for LootDrop {
    fn to_string(&self) -> GString {
        if self.count == 1 { self.item.clone() } else { GString::from(&format!("{} x {}", self.item, self.count)) }
    }
}

#[godot_api]
impl LootDrop {
    /// The item's label, or else its name.
    #[func]
    fn get_label(&self) -> GString {
        names::label_of_item(&self.rules, self.id)
    }

    /// A property as it was rolled, or else as the item declares it, or else its default, or else `null`.
    #[func]
    fn get_value(&self, property: GString) -> Variant {
        reported(values::of_item(&self.rules, self.id, &property, &self.rolled))
    }

    /// The properties that were rolled for it, by name: what an inventory must keep beside the item.
    #[func]
    fn get_rolled(&self) -> VarDictionary {
        let mut rolled = VarDictionary::new();
        for &(id, value) in &self.rolled {
            if let Some(property) = self.rules.properties().find(|property| property.id() == id) {
                rolled.set(&names::of_variable(property), &values::to_godot(property, value));
            }
        }
        rolled
    }
}

impl LootDrop {
    pub(crate) fn with_parts(rules: &Version, drop: Dropped) -> Gd<Self> {
        let parts = drop.parts().map(|part| Self::new(rules, part.item(), part.count(), part.properties()));
        let parts = parts.map(Gd::from_object).collect();
        Gd::from_object(Self { parts, ..Self::new(rules, drop.item(), drop.count(), drop.properties()) })
    }

    fn new(rules: &Version, id: u32, count: u32, rolled: impl Iterator<Item = RolledProperty>) -> Self {
        let rolled = rolled.map(|property| (property.id(), property.value())).collect();
        Self { item: names::of_item(rules, id), id, count, parts: Array::new(), rolled, rules: rules.clone() }
    }
}
