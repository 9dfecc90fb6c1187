//! Data packs, laid over one another as the game does it.

mod meta;
mod recipes;
mod store;
mod tags;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::rc::Rc;

use serde_json::Value;

use self::meta::Meta;
use self::store::Store;
use super::id::Id;
use super::json::{self, Node};
use super::version::Version;
use crate::import::problem::{Parsed, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum Kind {
    LootTable,
    Predicate,
    ItemModifier,
    Recipe,
    Enchantment,
    ItemTag,
    EntityTag,
    EnchantmentTag,
    BiomeTag,
}

/// Each kind's folder. Before format 45 most had an `s` on the end.
const FOLDERS: [(Kind, &str); 9] = [
    (Kind::LootTable, "loot_table"),
    (Kind::Predicate, "predicate"),
    (Kind::ItemModifier, "item_modifier"),
    (Kind::Recipe, "recipe"),
    (Kind::Enchantment, "enchantment"),
    (Kind::ItemTag, "tags/item"),
    (Kind::EntityTag, "tags/entity_type"),
    (Kind::EnchantmentTag, "tags/enchantment"),
    (Kind::BiomeTag, "tags/worldgen/biome"),
];

type Key = (Kind, Id);

pub(super) struct File {
    /// As messages show it.
    pub place: String,
    pub version: Version,
    /// Its path under `data/NAMESPACE/`.
    path: String,
    bytes: Vec<u8>,
    json: OnceCell<Parsed<Value>>,
}

impl File {
    /// Files are parsed when first needed, so one that no table uses cannot stop an import.
    pub(super) fn root(&self) -> Parsed<Node<'_>> {
        let parsed = self.json.get_or_init(|| json::parse(&self.bytes, &self.place));
        parsed.as_ref().map(|value| Node::root(value, &self.place)).map_err(Problem::clone)
    }
}

/// What the packs hold between them.
#[derive(Default)]
pub(super) struct Data {
    /// Every pack's version of each file, earliest first.
    files: BTreeMap<Key, Vec<File>>,
    tags: RefCell<HashMap<Key, Rc<[Id]>>>,
    smelting: OnceCell<Parsed<HashMap<Id, (Id, i64)>>>,
    pub warnings: Vec<String>,
    pub notes: Vec<String>,
}

impl Data {
    /// `given` is the game's format. Without it the first pack that states one chooses the overlays,
    /// and each pack's tables follow its own.
    pub(super) fn load(packs: &[PathBuf], given: Option<i64>) -> Parsed<Self> {
        let mut format = given;
        let mut data = Self::default();
        let mut bytes_left = store::ALL_BYTES;
        for path in packs {
            let mut store = Store::open(path)?;
            let meta = Meta::read(&mut store, &mut bytes_left)?;
            format = format.or(meta.format);
            let version = given.or(meta.format).or(format).map_or_else(Version::default, Version);
            if version.is_unknown() {
                let pack = path.display();
                data.warnings
                    .push(format!("{pack} is for {}; its tables are read by those rules", version.as_unknown()));
            }
            data.files.retain(|(_, id), versions| {
                versions.retain(|file| !meta.hides(id.namespace(), &file.path));
                !versions.is_empty()
            });
            let mut roots = vec!["data/".to_owned()];
            for overlay in &meta.overlays {
                let applies = format.is_some_and(|format| overlay.formats.contains(&format));
                let verb = if applies { "applies" } else { "does not apply" };
                let format =
                    format.map_or("an unknown pack format".to_owned(), |format| format!("pack format {format}"));
                data.notes.push(format!(
                    "the overlay `{}` {verb} at {format}; --pack-format chooses another",
                    overlay.directory
                ));
                roots.extend(applies.then(|| format!("{}/data/", overlay.directory)));
            }
            for root in roots {
                let plural = format.is_some_and(|format| Version(format).has_plural_folders());
                for ((kind, id), (name, path)) in data.choose_files(&store, &root, plural)? {
                    let bytes = store.read(&name, &mut bytes_left)?;
                    let file = File { place: store.place(&name), version, path, bytes, json: OnceCell::new() };
                    data.files.entry((kind, id)).or_default().push(file);
                }
            }
        }
        Ok(data)
    }

    /// The files under `root` that bear on loot: each one's name in the pack, and in its namespace.
    /// A pack for several versions has both spellings of a folder, and `plural` says which wins.
    fn choose_files(&mut self, store: &Store, root: &str, plural: bool) -> Parsed<BTreeMap<Key, (String, String)>> {
        let mut chosen = BTreeMap::new();
        for name in store.list(root)? {
            let Some((namespace, path)) = name[root.len()..].split_once('/') else { continue };
            if path.starts_with("loot_modifiers/") && !path.ends_with("/global_loot_modifiers.json") {
                self.notes.push(format!("{} is a mod loader's loot modifier, and is not applied", store.place(&name)));
            }
            let Some((kind, is_plural, file)) = classify(path) else { continue };
            match file.strip_suffix(".json").and_then(|stem| Id::parse(&format!("{namespace}:{stem}"))) {
                Some(id) if is_plural == plural || !chosen.contains_key(&(kind, id.clone())) => {
                    chosen.insert((kind, id), (name.clone(), path.to_owned()));
                }
                None if kind == Kind::LootTable => self.notes.push(format!(
                    "{} is passed over, as in the game: a table's file has a lower-case name that ends in .json",
                    store.place(&name)
                )),
                _ => {}
            }
        }
        Ok(chosen)
    }

    pub(super) fn get(&self, kind: Kind, id: &Id) -> Option<&File> {
        self.files.get(&(kind, id.clone()))?.last()
    }

    /// In order of name.
    pub(super) fn all(&self, kind: Kind) -> impl Iterator<Item = (&Id, &File)> {
        let of_kind = self.files.iter().filter(move |((other, _), _)| *other == kind);
        of_kind.filter_map(|((_, id), versions)| Some((id, versions.last()?)))
    }
}

/// A path's kind, whether its folder has the old plural name, and the rest of it.
fn classify(path: &str) -> Option<(Kind, bool, &str)> {
    FOLDERS.iter().find_map(|&(kind, folder)| {
        let rest = path.strip_prefix(folder)?;
        let plural = rest.strip_prefix("s/").map(|file| (kind, true, file));
        plural.or_else(|| rest.strip_prefix('/').map(|file| (kind, false, file)))
    })
}

pub(super) fn missing(reference: &Node, what: &str, id: &Id) -> Problem {
    reference
        .problem(format!("the {what} `{id}` is missing: none of the packs has it"))
        .help("correct the name, or add the pack that has it to the command (the game's jar holds the vanilla data)")
}
