//! The one writer of `.loot` text. Names and expressions come to it as the rules spell them.

use std::fmt::{self, Display};

use super::output::File;
use crate::limits;
use crate::number::Number;
use crate::syntax::{quote_label, quote_name};
use crate::text::number::{decimal, show_chance};

/// Past this a file is continued in another, well within the compiler's limit.
const PART_BYTES: usize = limits::FILE_BYTES / 16;
/// What is longer than this goes on lines of its own.
const SHORT: usize = 72;

pub(super) const NOTHING: &str = "nothing";
pub(super) const REST: &str = "rest";

/// `ODDS: ACTION if CONDITION // REMARK`.
#[derive(Clone, Default)]
pub(super) struct Line {
    pub odds: Option<String>,
    pub action: String,
    pub condition: Option<String>,
    pub remark: Option<String>,
    /// It can never happen, and is kept as a comment.
    pub is_off: bool,
}

impl Line {
    pub(super) fn new(odds: Option<String>, action: impl Into<String>) -> Self {
        Self { odds, action: action.into(), ..Self::default() }
    }

    /// The row of a pick that takes what the shares leave.
    pub(super) fn rest(action: impl Into<String>) -> Self {
        Self::new(Some(REST.to_owned()), action)
    }
}

impl Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if self.is_off { "// " } else { "" })?;
        self.odds.iter().try_for_each(|odds| write!(out, "{odds}: "))?;
        out.write_str(&if self.is_off { self.action.replace('\n', "\n// ") } else { self.action.clone() })?;
        self.condition.iter().try_for_each(|condition| write!(out, " if {condition}"))?;
        self.remark.iter().try_for_each(|remark| write!(out, " // {}", comment(remark)))
    }
}

pub(super) fn lines(lines: &[impl Display]) -> String {
    lines.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

/// Lines, indented between braces.
pub(super) fn braces(lines: &str) -> String {
    format!("{{\n  {}\n}}", lines.replace('\n', "\n  "))
}

/// Lines between braces: beside them if there is one short line, or else indented.
pub(super) fn beside_or_below(lines: &str) -> String {
    match lines {
        "" => "{}".to_owned(),
        _ if lines.len() <= SHORT && !lines.contains(['\n', '{']) && !lines.contains("//") => format!("{{ {lines} }}"),
        _ => braces(lines),
    }
}

pub(super) fn drop(item: &str, count: &str) -> String {
    if count == "1" { item.to_owned() } else { format!("{item} x {count}") }
}

pub(super) fn roll(table: &str) -> String {
    format!("roll {table}")
}

pub(super) fn repeat(times: &str, lines: &str) -> String {
    format!("repeat {times} {}", beside_or_below(lines))
}

/// One action, so many times.
pub(super) fn repeated(times: &str, action: String) -> String {
    if times == "1" { action } else { repeat(times, &action) }
}

pub(super) fn pick(times: &str, rows: &str) -> String {
    if times == "1" { format!("pick {}", braces(rows)) } else { format!("pick {times} {}", braces(rows)) }
}

pub(super) fn first(lines: &str) -> String {
    format!("first {}", braces(lines))
}

/// `block` has its braces.
pub(super) fn when(condition: &str, block: &str) -> String {
    format!("if {condition} {block}")
}

/// An action for a row that keeps its share of a pick, and gives nothing, where the condition fails.
pub(super) fn only_if(condition: &str, action: &str) -> String {
    format!("{{ {action} if {condition} }}")
}

pub(super) fn range(least: u32, most: u32) -> String {
    if least == most { least.to_string() } else { format!("{least}..{most}") }
}

/// The odds of a line that is rolled by itself, which needs none if it is certain.
pub(super) fn chance(value: &Number) -> Option<String> {
    (*value < Number::ONE).then(|| show_chance(value))
}

/// `1.125` could be read as over a thousand, so it gets another digit.
pub(super) fn weight(value: &Number) -> String {
    let has_three_places = |decimal: &str| decimal.split_once('.').is_some_and(|(_, places)| places.len() == 3);
    match decimal(value) {
        Some(decimal) if has_three_places(&decimal) && *value > Number::ONE => decimal + "0",
        Some(decimal) => decimal,
        None => format!("weight {value}"),
    }
}

/// A name, and its label if it has one.
pub(super) fn labelled(name: &str, label: Option<&str>) -> String {
    label.map_or_else(|| name.to_owned(), |label| format!("{name} {}", quote_label(label)))
}

/// `block` has its braces.
pub(super) fn table(head: &str, is_private: bool, block: &str) -> String {
    format!("{}table {head} {block}", if is_private { "private " } else { "" })
}

/// `head` is the name, the label and the tags.
pub(super) fn item(head: &str, values: &[(&str, String)]) -> String {
    let values: Vec<_> = values.iter().map(|(name, value)| format!("{} = {value}", quote_name(name))).collect();
    if values.is_empty() { format!("item {head}") } else { format!("item {head} {{ {} }}", values.join(", ")) }
}

pub(super) fn input(doc: &str, name: &str, kind: &str, default: &str) -> String {
    documented(doc, &format!("input {name}: {kind} = {default}"))
}

pub(super) fn property(name: &str, kind: &str) -> String {
    format!("property {name}: {kind}")
}

pub(super) fn documented(doc: &str, declaration: &str) -> String {
    format!("/// {}\n{declaration}", comment(doc))
}

/// A comment may quote a source's own text, which must not end its line or reorder it.
fn comment(text: &str) -> String {
    let is_unsafe = |c: char| {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{200b}'..='\u{200f}' | '\u{feff}')
    };
    text.chars().fold(String::new(), |mut safe, c| {
        if is_unsafe(c) {
            safe.extend(c.escape_unicode())
        } else {
            safe.push(c)
        }
        safe
    })
}

/// The enum that holds the values of the input or property `of`.
pub(super) fn enum_for<'a>(of: &str, variants: impl IntoIterator<Item = &'a str>) -> String {
    enumeration(&format!("enum {}", type_name(of)), variants)
}

/// `head` is `enum Name` or `rarity`.
pub(super) fn enumeration<'a>(head: &str, variants: impl IntoIterator<Item = &'a str>) -> String {
    let variants: Vec<_> = variants.into_iter().map(quote_name).collect();
    match variants.join(", ") {
        short if short.len() <= SHORT + 8 => format!("{head} {{ {short} }}"),
        _ => format!("{head} {}", braces(&variants.join("\n"))),
    }
}

/// A value of the input or property `of`, with its enum if something else has its name.
pub(super) fn variant(of: &str, variant: &str, is_ambiguous: bool) -> String {
    if is_ambiguous { format!("{}.{}", type_name(of), quote_name(variant)) } else { quote_name(variant).into() }
}

/// `SheepColor` for `sheep_color`. Different names give different types.
pub(super) fn type_name(of: &str) -> String {
    let word = |word: &str| match word.chars().next() {
        Some(initial) if initial.is_lowercase() => initial.to_uppercase().chain(word.chars().skip(1)).collect(),
        _ => format!("_{word}"),
    };
    quote_name(&of.split('_').map(word).collect::<String>()).into()
}

/// `stem.loot` holding the declarations under a heading, and `stem.2.loot` and so on if they are
/// very many. A declaration of several lines has an empty line on each side.
pub(super) fn files(stem: &str, heading: &str, declarations: impl IntoIterator<Item = String>) -> Vec<File> {
    let mut drafts: Vec<File> = Vec::new();
    let mut wants_gap = false;
    for declaration in declarations {
        if drafts.last().is_none_or(|draft| draft.text.len() > PART_BYTES) {
            let part = if drafts.is_empty() { String::new() } else { format!(".{}", drafts.len() + 1) };
            drafts.push(File { path: format!("{stem}{part}.loot"), text: format!("// {heading}\n") });
            wants_gap = true;
        }
        let is_tall = declaration.contains('\n');
        if let Some(File { text, .. }) = drafts.last_mut() {
            text.extend([if wants_gap || is_tall { "\n" } else { "" }, &declaration, "\n"]);
        }
        wants_gap = is_tall;
    }
    drafts
}
