//! A file's code, an instruction a line.

use std::collections::BTreeMap;
use std::fmt::Write;

use lootrt::Rules;
use lootrt::format::Section;
use lootrt::format::instruction::{Instruction, take_list};

/// Each line starts with its file offset. A jump's `target` is a distance from there.
pub(crate) fn listing(rules: &Rules<impl AsRef<[u8]>>) -> String {
    let view = rules.view();
    let mut entries = BTreeMap::<usize, Vec<String>>::new();
    for table in view.tables().iter() {
        let name = view
            .name(table.name)
            .map_or_else(|| format!("#{:08x}", table.name), |name| name.escape_debug().to_string());
        entries.entry(view.facts(table).map_or(0, |facts| facts.entry as usize)).or_default().push(name);
    }
    let code = view.layout.range(Section::Code);
    let (mut text, mut next) = (String::new(), code.start);
    while let at = next
        && at < code.end
        && let Some(instruction) = Instruction::take(view.bytes, &mut next)
    {
        if let Some(names) = entries.get(&at) {
            _ = writeln!(text, "{}:", names.join(", "));
        }
        _ = write!(text, "{at:>8}  {instruction}");
        for entry in take_list(view.bytes, &mut next, instruction.list_length()).unwrap_or_default() {
            let entry = i32::from_le_bytes(*entry);
            _ = write!(text, " {}", if instruction.lists_items() { (entry as u32).into() } else { i64::from(entry) });
        }
        text.push('\n');
    }
    text
}
