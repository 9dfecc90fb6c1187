use godot::prelude::*;
use lootrt::{Rules, SwitchesIn};

use crate::{Fallible, Version, about, names, reported, values};

pub(crate) type Switches = SwitchesIn<Vec<u32>>;

/// A compiled set of loot rules, which a `LootRoller` rolls. It emits `changed` when it is reloaded.
#[derive(GodotClass)]
#[class(init, tool, base = Resource)]
pub(crate) struct LootRules {
    /// The compiled table. Setting it calls `reload`.
    #[var(set = set_bytes, usage_flags = [STORAGE])]
    bytes: PackedByteArray,
    version: Option<Version>,
    #[init(val = Switches::with_storage(Vec::new()))]
    pub(crate) switches: Switches,
    base: Base<Resource>,
}

#[godot_api]
impl LootRules {
    /// Takes the bytes of a `.lootb` file. If they are no table it prints why, keeps the old rules and gives `false`.
    #[func]
    fn reload(&mut self, bytes: PackedByteArray) -> bool {
        let loaded = Rules::from_bytes(bytes.to_vec()).map_err(|error| error.to_string());
        let Some(rules) = reported(loaded.map(Some)) else { return false };
        if self.version.as_ref().is_none_or(|old| old.fingerprint() != rules.fingerprint()) {
            (self.bytes, self.version) = (bytes, Some(rules.into()));
            self.base_mut().emit_changed();
        }
        true
    }

    #[func]
    fn set_bytes(&mut self, bytes: PackedByteArray) {
        // Godot copies an empty resource by setting its empty bytes.
        if bytes != self.bytes {
            self.reload(bytes);
        }
    }

    /// Sixteen hexadecimal digits that tell these rules from others.
    #[func]
    fn get_fingerprint(&self) -> GString {
        self.ask(|rules| Ok(GString::from(&format!("{:016x}", rules.fingerprint()))))
    }

    /// The names of the public tables: all of them, or those with a tag.
    #[func]
    fn get_tables(&self, #[opt(default = "")] tag: GString) -> PackedStringArray {
        self.ask(|rules| {
            let tag = find_tag(rules, &tag)?;
            let tables = rules.tables().filter(|&table| tag.is_none_or(|tag| tag.has_table(table)));
            Ok(tables.map(|table| names::of_table(rules, table)).collect())
        })
    }

    /// A table's label, or else its name.
    #[func]
    fn get_table_label(&self, table: GString) -> GString {
        self.ask(|rules| Ok(rules.table_label(names::table(rules, &table)?).map_or(table.clone(), GString::from)))
    }

    /// Whether `odds` in `loot.toml` names the table, as `LootRoller.get_odds` needs.
    #[func]
    fn has_odds(&self, table: GString) -> bool {
        self.ask(|rules| Ok(rules.has_odds(names::table(rules, &table)?)))
    }

    /// The items that a table can drop for any inputs and state, less those that are switched off.
    #[func]
    fn get_possible_drops(&self, table: GString) -> PackedStringArray {
        self.ask(|rules| {
            let items = rules.can_drop(names::table(rules, &table)?, &self.switches).map_err(about(&table))?;
            Ok(items.map(|item| names::of_item(rules, item)).collect())
        })
    }

    /// The names of the items: all of them, or those with a tag.
    #[func]
    fn get_items(&self, #[opt(default = "")] tag: GString) -> PackedStringArray {
        self.ask(|rules| {
            let tag = find_tag(rules, &tag)?;
            let items = rules.items().filter(|&item| tag.is_none_or(|tag| tag.has_item(item)));
            Ok(items.map(|item| names::of_item(rules, item)).collect())
        })
    }

    /// Whether there is an item of that name. One in a saved inventory may since have left the rules.
    #[func]
    fn has_item(&self, item: GString) -> bool {
        self.ask(|rules| Ok(names::item(rules, &item).is_ok()))
    }

    /// An item's id.
    #[func]
    fn get_item_id(&self, item: GString) -> u32 {
        self.ask(|rules| names::item(rules, &item))
    }

    /// An item's label, or else its name.
    #[func]
    fn get_item_label(&self, item: GString) -> GString {
        self.ask(|rules| Ok(names::label_of_item(rules, names::item(rules, &item)?)))
    }

    /// What an item declares for a property, or else the property's default, or else `null`.
    #[func]
    fn get_item_value(&self, item: GString, property: GString) -> Variant {
        self.ask(|rules| values::of_item(rules, names::item(rules, &item)?, &property, &[]))
    }

    /// An item's tags, with no `#`.
    #[func]
    fn get_item_tags(&self, item: GString) -> PackedStringArray {
        self.ask(|rules| {
            Ok(rules.item_tags(names::item(rules, &item)?).map(|tag| names::shown(tag.name(), tag.id())).collect())
        })
    }

    /// The table that a container opens, or `""` for any other item.
    #[func]
    fn get_opened_table(&self, item: GString) -> GString {
        self.ask(|rules| {
            Ok(rules.opens(names::item(rules, &item)?).map(|table| names::of_table(rules, table)).unwrap_or_default())
        })
    }

    /// Switches an item off or on, for every roller and across reloads. No other item's odds move.
    #[func]
    fn set_item_enabled(&mut self, item: GString, enabled: bool) {
        let Some(id) = self.ask(|rules| names::item(rules, &item).map(Some)) else { return };
        let off: Vec<_> = self.switches.off().iter().copied().chain([id]).filter(|&it| it != id || !enabled).collect();
        self.switches = Switches::with_storage(vec![0; off.len()]);
        reported(off.into_iter().try_for_each(|id| self.switches.switch_off(id)).map_err(about(&item)));
    }

    /// Each input's `name`, `default` and `type`: `TYPE_BOOL`, `TYPE_INT` with `least` and `most`, or `TYPE_STRING`
    /// with `variants`, which maps their names to their ids.
    #[func]
    fn get_inputs(&self) -> Array<VarDictionary> {
        self.ask(|rules| Ok(rules.inputs().map(values::describe).collect()))
    }

    /// The same as `get_inputs`, for the properties other than texts.
    #[func]
    fn get_properties(&self) -> Array<VarDictionary> {
        self.ask(|rules| Ok(rules.properties().map(values::describe).collect()))
    }

    /// The same as `get_inputs`, for the state variables other than sets.
    #[func]
    fn get_state_variables(&self) -> Array<VarDictionary> {
        self.ask(|rules| Ok(rules.state_variables().map(values::describe).collect()))
    }
}

impl LootRules {
    pub(crate) fn version(&self) -> Fallible<&Version> {
        self.version.as_ref().ok_or_else(|| match self.base().get_path().to_string() {
            path if path.ends_with(".loot") => format!(
                "{path} is one file of a rule set: put an empty `rules.lootset` beside its loot.toml, and load that"
            ),
            _ => "these LootRules hold no table: load an imported file, or call `reload`".to_owned(),
        })
    }

    fn ask<T: Default>(&self, question: impl FnOnce(&Version) -> Fallible<T>) -> T {
        reported(self.version().and_then(question))
    }
}

/// An empty name is no tag.
fn find_tag<'a>(rules: &'a Version, name: &GString) -> Fallible<Option<lootrt::Tag<'a>>> {
    (!name.is_empty()).then(|| rules.tag(&name.to_string()).map_err(about(name))).transpose()
}
