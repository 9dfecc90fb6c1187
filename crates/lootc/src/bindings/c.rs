//! Bindings for C and C++: `LOOT_ITEM_COPPER`, `LOOT_VARIANT_SOURCE_RAID`.

use super::NOTICE;
use super::groups::{Entry, Groups, Value};
use super::names::{Scope, upper_snake};
use crate::diagnostic::Diagnostic;

pub(super) fn lines(groups: &Groups, prefix: &str, clashes: &mut Vec<Diagnostic>) -> Vec<String> {
    let prefix = upper_snake(prefix);
    let guard = format!("{prefix}_CONSTANTS_H");
    let mut lines = vec![format!("/* {NOTICE} */"), format!("#ifndef {guard}"), format!("#define {guard}")];
    let mut scope = Scope::new("C");
    let kinds = groups.kinds.iter().map(|group| (prefix.clone(), group));
    for (start, group) in kinds.chain(groups.enums.iter().map(|group| (format!("{prefix}_VARIANT"), group))) {
        if !group.constants.is_empty() {
            lines.extend([String::new()].into_iter().chain(comment("/*", &group.heading)));
        }
        for (entry, value) in &group.constants {
            let name = format!("{start}_{}_{}", upper_snake(group.heading.name), upper_snake(entry.name));
            lines.extend(comment("/**", entry));
            lines.push(format!("#define {} {}", scope.claim(name, entry, clashes), literal(*value)));
        }
    }
    lines.extend([String::new(), "#endif".to_owned()]);
    lines
}

fn literal(value: Value) -> String {
    match value {
        Value::Id(id) => format!("{id}u"),
        Value::Variant(id) => id.to_string(),
        Value::Size(size) => size.to_string(),
        // Octal escapes give UTF-8 whatever the compiler's code page, and `?` could start a trigraph.
        Value::Name(text) => {
            let is_safe = |byte: u8| (b' '..=b'~').contains(&byte) && !b"\"\\?".contains(&byte);
            let escape = |byte| if is_safe(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") };
            format!("\"{}\"", text.bytes().map(escape).collect::<String>())
        }
    }
}

/// The text cannot close it. A backslash that ends a line joins only the next line's space to it.
fn comment(opening: &str, entry: &Entry) -> Option<String> {
    let defused = |line: &String| line.replace("*/", "* /").replace("/*", "/ *").replace("??/", "?? /");
    let lines: Vec<_> = entry.doc.iter().map(defused).collect();
    (!lines.is_empty()).then(|| format!("{opening} {} */", lines.join("\n * ")))
}
