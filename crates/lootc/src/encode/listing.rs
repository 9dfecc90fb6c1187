//! A file's code, an instruction a line.

use std::collections::BTreeMap;
use std::fmt::Write;

use lootrt::Rules;
use lootrt::format::Section;
use lootrt::format::instruction::Instruction;

/// Each line starts with its file offset. A jump's `target` is a distance from there.
pub fn listing(rules: &Rules<impl AsRef<[u8]>>) -> String {
    let view = rules.view();
    let mut entries = BTreeMap::<usize, Vec<String>>::new();
    for table in view.tables().iter() {
        let name = view
            .name(table.name)
            .map_or_else(|| format!("#{:08x}", table.name), |name| name.escape_debug().to_string());
        entries.entry(view.facts(table).map_or(0, |facts| facts.entry as usize)).or_default().push(name);
    }
    let (mut code, end) = (view.section(Section::Code), view.layout.range(Section::Code).end);
    let mut text = String::new();
    loop {
        let at = end - code.len();
        let Some(instruction) = Instruction::take(&mut code) else { return text };
        if let Some(names) = entries.get(&at) {
            _ = writeln!(text, "{}:", names.join(", "));
        }
        _ = write!(text, "{at:>8}  {instruction}");
        for entry in instruction.take_list(&mut code).unwrap_or_default() {
            _ = write!(text, " {}", i32::from_le_bytes(*entry));
        }
        text.push('\n');
    }
}
