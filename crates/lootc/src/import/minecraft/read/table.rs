//! Tables, pools and entries.

use super::Reader;
use crate::import::minecraft::id::Id;
use crate::import::minecraft::json::Node;
use crate::import::minecraft::loot::{Entry, EntryKind, Gift, Leaf, LootTable, Pool};
use crate::import::minecraft::pack::{self, Kind};
use crate::import::minecraft::rules::Quantity;
use crate::import::problem::Parsed;
use crate::import::text;

const TABLE_FIELDS: &[&str] = &["type", "pools", "functions", "random_sequence"];
const POOL_FIELDS: &[&str] = &["rolls", "bonus_rolls", "entries", "conditions", "functions", "name"];
const LEAF_FIELDS: &[&str] = &["type", "name", "value", "expand", "weight", "quality", "conditions", "functions"];
const COMPOSITE_FIELDS: &[&str] = &["type", "children", "conditions"];

impl Reader<'_> {
    pub(super) fn table(&mut self, table: &Node) -> Parsed<LootTable> {
        self.check_fields(table, "a table", TABLE_FIELDS)?;
        let pools = table.list_at("pools")?.iter().map(|pool| self.pool(pool)).collect::<Parsed<_>>()?;
        Ok(LootTable { pools, functions: self.functions_of(table)? })
    }

    /// The game passes over a field that it does not know, which is often a slip.
    fn check_fields(&mut self, node: &Node, what: &str, known: &[&str]) -> Parsed<()> {
        for (key, field) in node.fields()? {
            if known.contains(&key) || key.starts_with(['_', '$']) || key == "comment" {
                continue;
            }
            let key = text::excerpt(key);
            if self.version.is_unknown() {
                return Err(field.problem(format!("there is no knowing what `{key}` on {what} does")));
            }
            if matches!(&*key, "condition" | "modifier" | "function") {
                return Err(field.problem(format!("{what} has no `{key}` in any version that lootc knows")).help(
                    "up to 26.2 it is a list under `conditions` or `functions`; the newer format of 26.3 is not read",
                ));
            }
            self.note(format!("`{key}` on {what} is ignored, as the unmodded game ignores it"));
        }
        Ok(())
    }

    fn pool(&mut self, pool: &Node) -> Parsed<Pool> {
        self.check_fields(pool, "a pool", POOL_FIELDS)?;
        let mut rolls = self.whole(&pool.require("rolls")?)?;
        if let Some(bonus) = pool.get("bonus_rolls") {
            rolls = rolls + self.lucky_rolls(&bonus)?;
        }
        Ok(Pool {
            when: self.conditions_of(pool)?,
            rolls: rolls.not_negative(),
            entries: self.entries(&pool.require("entries")?.list()?)?,
            functions: self.functions_of(pool)?,
        })
    }

    fn entries(&mut self, entries: &[Node]) -> Parsed<Vec<Entry>> {
        entries.iter().map(|entry| self.inside(entry, |reader| reader.entry(entry))).collect()
    }

    fn entry(&mut self, entry: &Node) -> Parsed<Entry> {
        let kind = entry.require("type")?;
        let when = self.conditions_of(entry)?;
        let composite = match kind.id()?.as_str() {
            "alternatives" => EntryKind::Alternatives,
            "sequence" => EntryKind::Sequence,
            "group" => EntryKind::Group,
            _ => return Ok(Entry { when, kind: EntryKind::Leaf(self.leaf(entry, &kind)?) }),
        };
        self.check_fields(entry, "an entry with children", COMPOSITE_FIELDS)?;
        Ok(Entry { when, kind: composite(self.entries(&entry.list_at("children")?)?) })
    }

    fn leaf(&mut self, entry: &Node, kind: &Node) -> Parsed<Leaf> {
        let gift = match kind.id()?.as_str() {
            "item" => Gift::Items([entry.require("name")?.id()?].into()),
            "empty" => Gift::Items([].into()),
            "dynamic" => Gift::Items([self.placeholder(entry.require("name")?.id()?)].into()),
            "tag" => self.tag_gift(entry)?,
            "loot_table" => self.table_gift(&entry.require_any(&["value", "name"])?)?,
            other => return Err(kind.problem(format!("there is no knowing what an entry of type `{other}` gives"))),
        };
        self.check_fields(entry, "an entry", LEAF_FIELDS)?;
        let mut functions = self.functions_of(entry)?;
        if matches!(gift, Gift::OneOf(_)) && !functions.is_empty() {
            self.note("the functions on an expanded tag are skipped, as the game skips them".to_owned());
            functions.clear();
        }
        let mut weight = Quantity::plain(entry.integer_or("weight", 1)?);
        let quality = entry.integer_or("quality", 0)?;
        if quality != 0 {
            weight = weight + Quantity::plain(quality) * self.luck();
        }
        Ok(Leaf { weight: weight.not_negative(), gift, functions })
    }

    fn placeholder(&mut self, name: Id) -> Id {
        let item = name.with_path(&format!("dynamic_{}", name.path()));
        self.note(format!("the item `{item}` is a placeholder: the engine fills in the block's `{name}`"));
        item
    }

    fn tag_gift(&mut self, entry: &Node) -> Parsed<Gift> {
        let name = entry.require("name")?;
        let tag = name.id()?;
        let members = self.data.tag(Kind::ItemTag, &tag)?.ok_or_else(|| pack::missing(&name, "item tag", &tag))?;
        Ok(if entry.bool_or("expand", false)? { Gift::OneOf(members) } else { Gift::Items(members) })
    }

    fn table_gift(&mut self, value: &Node) -> Parsed<Gift> {
        if value.value.is_object() {
            return Ok(Gift::Inline(self.table(value)?));
        }
        let table = value.id()?;
        // Before 1.21.2 the game has this table built in.
        if table.as_str() == "empty" && self.data.get(Kind::LootTable, &table).is_none() {
            return Ok(Gift::Items([].into()));
        }
        self.findings.rolls.push((table.clone(), pack::missing(value, "loot table", &table)));
        Ok(Gift::Table(table))
    }
}
