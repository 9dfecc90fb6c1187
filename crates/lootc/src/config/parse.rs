//! Reads a `loot.toml`. Each setting is deserialised by itself, so that one run finds every mistake.

use std::path::PathBuf;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue, ValueDeserializer};
use unicode_normalization::UnicodeNormalization;

use super::{Capacities, Lint, Lints, Manifest};
use crate::diagnostic::codes;
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::{FileId, Span};
use crate::text::spelling;

const SETTINGS: [&str; 8] = ["output", "patches", "exclude", "optimise", "strip", "odds", "capacities", "lints"];
const CAPACITIES: [&str; 4] = ["inputs", "state", "drops", "properties"];
/// In `[lints]`, this stands for every code.
const ALL_WARNINGS: &str = "warnings";
const LEVELS: &str = r#""allow", "warn" or "deny""#;

type Key<'a> = Spanned<DeString<'a>>;
type Entry<'a> = (&'a Key<'a>, &'a Spanned<DeValue<'a>>);

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Strip {
    Names,
    Labels,
    Catalogue,
}

/// Not empty, and free of control characters: TOML reads the `\n` of `"build\new"` as a line end.
#[derive(Deserialize)]
#[serde(try_from = "String")]
struct PlainPath(PathBuf);

impl TryFrom<String> for PlainPath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if text.is_empty() || text.contains(char::is_control) { Err(text) } else { Ok(Self(text.into())) }
    }
}

/// A setting with a mistake keeps its default.
pub(crate) fn parse(file: FileId, text: &str, diagnostics: &mut Vec<Diagnostic>) -> Manifest {
    match DeTable::parse(text) {
        Ok(document) => Reader { file, diagnostics }.manifest(document.get_ref()),
        Err(error) => {
            let span = Span::new(file, error.span().unwrap_or_default());
            let mistake = Diagnostic::new(codes::NOT_TOML, span, "this is not valid TOML").label(error.message());
            diagnostics.push(mistake.help(r#"write a setting as `output = "build/loot.lootb"`, with `/` in paths"#));
            Manifest::default()
        }
    }
}

struct Reader<'d> {
    file: FileId,
    diagnostics: &'d mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn manifest(&mut self, table: &DeTable) -> Manifest {
        let mut manifest = Manifest::default();
        let config = &mut manifest.config;
        for entry @ (key, _) in table {
            match &**key.get_ref() {
                "output" => {
                    let path = self.value::<PlainPath>(entry, r#"a path in quotes, such as "build/loot.lootb""#);
                    manifest.output = path.map(|path| path.0);
                }
                "patches" => manifest.patches = self.paths(entry),
                "exclude" => manifest.exclude = self.paths(entry),
                "optimise" | "optimize" => {
                    config.optimise = self.value(entry, r#""speed" or "size""#).unwrap_or_default();
                }
                "strip" => {
                    let strip = self.list(entry, r#"what to leave out, from ["names", "labels", "catalogue"]"#);
                    config.strip_names = strip.contains(&Strip::Names);
                    config.strip_labels = strip.contains(&Strip::Labels);
                    config.strip_catalogue = strip.contains(&Strip::Catalogue);
                }
                "odds" => config.odds = self.list(entry, r##"tables and tags of tables, such as ["boss", "#mob"]"##),
                "capacities" => config.capacities = self.capacities(entry),
                "lints" => config.lints = self.lints(entry),
                _ => self.unknown(key, "setting", &SETTINGS),
            }
        }
        manifest
    }

    fn capacities(&mut self, section: Entry) -> Capacities {
        let mut capacities = Capacities::default();
        for entry @ (key, _) in self.section(section) {
            let capacity = match &**key.get_ref() {
                "inputs" => &mut capacities.inputs,
                "state" => &mut capacities.state,
                "drops" => &mut capacities.drops,
                "properties" => &mut capacities.properties,
                _ => {
                    self.unknown(key, "capacity", &CAPACITIES);
                    continue;
                }
            };
            *capacity = self.value(entry, "a whole number from 0 to 4294967295, without quotes");
        }
        capacities
    }

    fn lints(&mut self, section: Entry) -> Lints {
        let mut lints = Lints::default();
        for entry @ (key, _) in self.section(section) {
            let name = &**key.get_ref();
            match codes::ALL.iter().find(|code| code.name == name) {
                Some(code) if code.severity == Severity::Warning => {
                    lints.by_code.insert(code.name, self.lint(entry));
                }
                Some(_) => {
                    let title = format!("`{name}` is an error, and only a warning has a level");
                    let mistake = Diagnostic::new(codes::BAD_SETTING, self.span(key), title);
                    self.diagnostics.push(mistake.help("remove this line"));
                }
                None if name == ALL_WARNINGS => lints.all = self.lint(entry),
                None => {
                    let warnings =
                        codes::ALL.iter().filter(|code| code.severity == Severity::Warning).map(|code| code.name);
                    self.unknown(key, "warning", &[ALL_WARNINGS].into_iter().chain(warnings).collect::<Vec<_>>());
                }
            }
        }
        lints
    }

    fn lint(&mut self, entry @ (_, value): Entry) -> Lint {
        let mut lint = Lint::default();
        let Some(table) = value.get_ref().as_table() else {
            lint.level = self.value(entry, &format!(r##"{LEVELS}, or {{ allow = ["name", "#tag"] }}"##));
            return lint;
        };
        for entry @ (key, _) in table {
            match &**key.get_ref() {
                "level" => lint.level = self.value(entry, LEVELS),
                "allow" => {
                    let names: Vec<String> = self.list(entry, r##"names and tags, such as ["ring", "#crafted"]"##);
                    lint.allow = names.iter().map(|name| name.nfc().filter(|c| *c != '`').collect()).collect();
                }
                _ => self.unknown(key, "setting of a warning", &["level", "allow"]),
            }
        }
        lint
    }

    fn section<'a>(&mut self, entry @ (key, value): Entry<'a>) -> Vec<Entry<'a>> {
        let table = value.get_ref().as_table();
        if table.is_none() {
            self.wrong(entry, &format!("a section: write `[{key}]`, and its settings on the lines below"));
        }
        table.into_iter().flatten().collect()
    }

    fn paths(&mut self, entry: Entry) -> Vec<PathBuf> {
        self.list(entry, r#"paths, such as ["events/winter.loot"]"#).into_iter().map(|PlainPath(path)| path).collect()
    }

    fn list<T: DeserializeOwned>(&mut self, entry: Entry, of: &str) -> Vec<T> {
        self.value(entry, &format!("a list of {of}")).unwrap_or_default()
    }

    fn value<T: DeserializeOwned>(&mut self, entry @ (_, value): Entry, expected: &str) -> Option<T> {
        T::deserialize(ValueDeserializer::from(value.clone())).inspect_err(|_| self.wrong(entry, expected)).ok()
    }

    fn wrong(&mut self, (key, value): Entry, expected: &str) {
        let title = format!("`{key}` must be {expected}");
        self.diagnostics.push(Diagnostic::new(codes::BAD_SETTING, self.span(value), title));
    }

    fn unknown(&mut self, key: &Key, kind: &str, known: &[&str]) {
        let (name, span) = (&**key.get_ref(), self.span(key));
        let mut mistake = Diagnostic::new(codes::UNKNOWN_SETTING, span, format!("there is no {kind} named `{name}`"));
        if SETTINGS.contains(&name) {
            mistake = mistake.help("move this line to the top of the file, above the first `[section]`");
        } else if let Some(nearest) = spelling::nearest(name, known.iter().copied()) {
            mistake = mistake.fix(format!("did you mean `{nearest}`?"), span, nearest);
        } else {
            mistake.help = spelling::hint(name, known.iter().copied());
        }
        self.diagnostics.push(mistake);
    }

    fn span<T>(&self, spanned: &Spanned<T>) -> Span {
        Span::new(self.file, spanned.span())
    }
}
