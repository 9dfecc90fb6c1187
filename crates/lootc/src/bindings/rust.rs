//! Bindings for Rust: `item::COPPER`, `variant::source::RAID`.

use super::groups::{Entry, Group, Groups, Value};
use super::names::{Scope, lower_snake, startable, upper_snake};
use super::{NOTICE, indented};
use crate::diagnostic::Diagnostic;

const LANGUAGE: &str = "Rust";
/// An outer attribute on each module, since `include!` allows no inner one.
const ALLOW: &str = "#[allow(dead_code, missing_docs, nonstandard_style, clippy::all, clippy::pedantic, rustdoc::all)]";
const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait \
    true try type typeof unsafe unsized use virtual where while yield";

pub(super) fn lines(groups: &Groups, clashes: &mut Vec<Diagnostic>) -> Vec<String> {
    let mut lines = vec![format!("// {NOTICE}")];
    for group in &groups.kinds {
        lines.extend([String::new()].into_iter().chain(doc(&group.heading)).chain([ALLOW.to_owned()]));
        lines.extend(module(group.heading.name, constants(group, clashes)));
    }
    let mut scope = Scope::new(LANGUAGE);
    let mut enums = Vec::new();
    for group in &groups.enums {
        let mut name = startable(lower_snake(group.heading.name));
        if KEYWORDS.split(' ').any(|keyword| keyword == name) {
            name.push('_');
        }
        enums.extend(doc(&group.heading));
        enums.extend(module(&scope.claim(name, &group.heading, clashes), constants(group, clashes)));
    }
    lines.extend(["", "/// A module for each enum.", ALLOW].map(str::to_owned));
    lines.extend(module("variant", enums));
    lines
}

fn module(name: &str, body: Vec<String>) -> Vec<String> {
    if body.is_empty() {
        return vec![format!("pub mod {name} {{}}")];
    }
    [format!("pub mod {name} {{")].into_iter().chain(indented(body)).chain(["}".to_owned()]).collect()
}

fn constants(group: &Group, clashes: &mut Vec<Diagnostic>) -> Vec<String> {
    let mut scope = Scope::new(LANGUAGE);
    let mut lines = Vec::new();
    for (entry, value) in &group.constants {
        let name = scope.claim(startable(upper_snake(entry.name)), entry, clashes);
        lines.extend(doc(entry));
        lines.push(match value {
            Value::Id(id) => format!("pub const {name}: u32 = {id};"),
            Value::Variant(id) => format!("pub const {name}: i64 = {id};"),
            Value::Name(text) => format!("pub const {name}: &str = \"{}\";", text.escape_default()),
            Value::Size(size) => format!("pub const {name}: usize = {size};"),
        });
    }
    lines
}

/// Rustdoc would run a fenced block as a test, and pass HTML through.
fn doc(entry: &Entry) -> impl Iterator<Item = String> {
    let escape = |line: &String, special| line.replace(special, &format!("\\{special}"));
    let escaped = move |line: &String| "\\`~<[".chars().fold(line.clone(), |line, special| escape(&line, special));
    entry.doc.iter().map(move |line| format!("/// {}", escaped(line)))
}
