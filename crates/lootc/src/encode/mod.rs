//! Writes a plan as the bytes that `lootrt` reads. `docs/format.md` gives them one by one.

mod assemble;
mod declarations;
mod extensions;
mod listing;
mod odds;
mod placer;
mod strings;

pub(crate) use assemble::Anchor;
pub(crate) use listing::listing;
use lootrt::format::facts::{Facts, ItemList};
use lootrt::format::instruction::WINDOW;
use lootrt::format::layout::{HEADER_BYTES, MAGIC, NAMES_STRIPPED, VERSION, seal};
use lootrt::format::wire::Field;
use lootrt::format::{FEW_REGISTERS, Section};
pub(crate) use odds::add_odds;
use rustc_hash::FxHashMap;

use crate::config::Config;
use crate::model::{Model, TableId};
use crate::plan::Plan;
use crate::plan::SHARING_STEPS;
use crate::prove::Proofs;

#[derive(Default)]
struct Sections([Vec<u8>; Section::ALL.len()]);

impl Sections {
    fn get(&mut self, section: Section) -> &mut Vec<u8> {
        &mut self.0[section as usize]
    }
}

pub(crate) fn encode(model: &Model, proofs: &Proofs, plan: &Plan, config: &Config) -> Vec<u8> {
    encode_with_anchors(model, proofs, plan, config).0
}

/// The bytes, and where in them the plan's notes belong.
pub(crate) fn encode_with_anchors(
    model: &Model,
    proofs: &Proofs,
    plan: &Plan,
    config: &Config,
) -> (Vec<u8>, Vec<Anchor>) {
    let mut sections = Sections::default();
    let assembled = assemble::assemble(plan);
    let facts = write_facts(model, proofs, plan, &assembled.entries, sections.get(Section::Facts));
    *sections.get(Section::Data) = assembled.data;
    *sections.get(Section::Code) = assembled.code;
    let extensions = declarations::write(model, config, &facts, &mut sections);
    let after_code: usize = sections.0[Section::Code as usize + 1..].iter().map(Vec::len).sum();
    sections.get(Section::Strings).extend(std::iter::repeat_n(0, WINDOW.saturating_sub(after_code)));

    let mut bytes = MAGIC.to_vec();
    VERSION.write(&mut bytes);
    (if config.strip_names { NAMES_STRIPPED } else { 0 }).write(&mut bytes);
    0u64.write(&mut bytes);
    let mut end = HEADER_BYTES;
    for section in &sections.0 {
        end += section.len();
        (end as u32).write(&mut bytes);
    }
    ((end + extensions.len()) as u32).write(&mut bytes);
    sections.0.iter().chain([&extensions]).for_each(|section| bytes.extend(section));
    seal(&mut bytes);
    (bytes, assembled.anchors)
}

/// Gives the offset of each table's facts. Equal facts, and equal lists, are written once.
fn write_facts(model: &Model, proofs: &Proofs, plan: &Plan, entries: &[u32], out: &mut Vec<u8>) -> Vec<(TableId, u32)> {
    let mut written = FxHashMap::default();
    let mut share = |bytes: Vec<u8>| {
        *written.entry(bytes).or_insert_with_key(|bytes| {
            out.extend(bytes);
            (out.len() - bytes.len()) as u32
        })
    };
    let all = plan.entries.iter().zip(entries).map(|(&(table, ref routine), &entry)| {
        let drops = &proofs.tables[table.index()].drops;
        let reads = &model[table].reads;
        let (mut list, mut facts) = (Vec::new(), Vec::new());
        ItemList::write(&drops.iter().map(|item| item.0).collect::<Vec<_>>(), &mut list);
        Facts {
            entry,
            most_drops: routine.cost.drops as u32,
            most_properties: routine.cost.properties as u32,
            steps_log2: (routine.cost.steps + SHARING_STEPS).next_power_of_two().ilog2() as u8,
            many_registers: routine.registers > FEW_REGISTERS || routine.arguments > 0,
            uses_state: !(reads.states().is_empty() && reads.sets.is_empty() && reads.changes_sets.is_empty()),
            drops_inactive: drops.iter().any(|&item| !model[item].active),
            items: share(list),
        }
        .write(&mut facts);
        (table, share(facts))
    });
    all.collect()
}
