//! `pack.mcmeta`: a pack's format, its overlays, and what it hides of the packs below it.

use std::ops::RangeInclusive;

use regex_lite::Regex;

use super::store::Store;
use crate::import::minecraft::json::{self, Node};
use crate::import::minecraft::version::NEWEST;
use crate::import::problem::Parsed;

#[derive(Default)]
pub(super) struct Meta {
    pub format: Option<i64>,
    /// Later ones lie over earlier ones.
    pub overlays: Vec<Overlay>,
    filters: Vec<Filter>,
}

pub(super) struct Overlay {
    pub directory: String,
    pub formats: RangeInclusive<i64>,
}

/// A part that is absent matches everything.
struct Filter {
    namespace: Option<Regex>,
    path: Option<Regex>,
}

impl Meta {
    /// Mods often have no such file.
    pub(super) fn read(store: &mut Store, bytes_left: &mut u64) -> Parsed<Self> {
        const NAME: &str = "pack.mcmeta";
        if !store.has(NAME) {
            return Ok(Self::default());
        }
        let place = store.place(NAME);
        let value = json::parse(&store.read(NAME, bytes_left)?, &place)?;
        let root = Node::root(&value, &place);
        let section = |name, list| root.get(name).map_or(Ok(Vec::new()), |section| section.list_at(list));
        Ok(Self {
            format: root.get("pack").map_or(Ok(None), |pack| format(&pack))?,
            overlays: section("overlays", "entries")?.iter().map(overlay).collect::<Parsed<_>>()?,
            filters: section("filter", "block")?.iter().map(filter).collect::<Parsed<_>>()?,
        })
    }

    /// The game asks the entries about the namespace and about the path apart, so two may share a match.
    pub(super) fn hides(&self, namespace: &str, path: &str) -> bool {
        let matches = |pattern: &Option<Regex>, text| pattern.as_ref().is_none_or(|pattern| pattern.is_match(text));
        self.filters.iter().any(|filter| matches(&filter.namespace, namespace))
            && self.filters.iter().any(|filter| matches(&filter.path, path))
    }
}

/// Of a range of formats, the newest that lootc knows. Packs often claim all that are to come.
fn format(pack: &Node) -> Parsed<Option<i64>> {
    let stated = |key| pack.get(key).as_ref().map(major).transpose();
    let (least, most) = (stated("min_format")?, stated("max_format")?);
    let newest_known = most.map(|most| least.map_or(most, |least| most.min(NEWEST.0).max(least)));
    Ok(stated("pack_format")?.or(newest_known).or(least))
}

/// Of `94` or `[94, 1]`.
fn major(format: &Node) -> Parsed<i64> {
    format.one_or_many().first().unwrap_or(format).integer()
}

fn overlay(entry: &Node) -> Parsed<Overlay> {
    let name = entry.require("directory")?;
    let directory = name.text()?;
    let plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.');
    if !directory.chars().all(plain) || directory.chars().all(|c| c == '.') {
        return Err(name.problem("an overlay must be a folder directly inside its pack"));
    }
    let formats = match (entry.get("min_format"), entry.get("max_format")) {
        (Some(least), Some(most)) => major(&least)?..=major(&most)?,
        _ => {
            let formats = entry.require("formats")?;
            match &formats.one_or_many()[..] {
                [least, most] => least.integer()?..=most.integer()?,
                [one] if one.value.is_number() => one.integer()?..=one.integer()?,
                _ => formats.require("min_inclusive")?.integer()?..=formats.require("max_inclusive")?.integer()?,
            }
        }
    };
    Ok(Overlay { directory: directory.to_owned(), formats })
}

fn filter(entry: &Node) -> Parsed<Filter> {
    let compile = |node: Node| {
        Regex::new(node.text()?).map_err(|error| node.problem(format!("cannot read this pattern: {error}")))
    };
    let pattern = |key| entry.get(key).map(compile).transpose();
    Ok(Filter { namespace: pattern("namespace")?, path: pattern("path")? })
}
