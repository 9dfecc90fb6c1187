//! Finds the declaration that a patch names.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::source::Span;
use crate::syntax::ast::{Declaration, DeclarationKind, Patch};
use crate::text::spelling;

/// How many missing targets get a guess at what was meant, since each reads every name.
pub(super) const GUESSES: usize = 20;

/// The word after `patch`, and the name.
type Key = (&'static str, Arc<str>);

#[derive(Clone, Copy)]
pub(super) struct Place {
    pub declaration: usize,
    /// Among the items of that declaration.
    pub item: usize,
}

/// What this layer and the earlier ones declare.
#[derive(Default)]
pub(super) struct Targets {
    /// One for a name, and for a tag each table that has it.
    places: FxHashMap<Key, Vec<Place>>,
    /// Names that text with a syntax error may have declared.
    doubtful: FxHashSet<Arc<str>>,
    declarations_seen: usize,
    patched_in_layer: FxHashMap<Key, Span>,
    missed: usize,
}

impl Targets {
    pub(super) fn start_layer(&mut self, declarations: &[Cow<Declaration>]) {
        self.patched_in_layer.clear();
        for (position, declaration) in declarations.iter().enumerate().skip(self.declarations_seen) {
            let mut add = |keyword, name: &Arc<str>, item| {
                let places = self.places.entry((keyword, name.clone())).or_default();
                if places.last().is_none_or(|last| keyword == "tag" && last.declaration != position) {
                    places.push(Place { declaration: position, item });
                }
            };
            match &declaration.kind {
                DeclarationKind::Table(table) => {
                    add("table", &table.name.text, 0);
                    table.tags.iter().for_each(|tag| add("tag", &tag.text, 0));
                }
                DeclarationKind::Formula(formula) => add("formula", &formula.name.text, 0),
                DeclarationKind::Band(band) => add("band", &band.name.text, 0),
                DeclarationKind::Items(items) => {
                    items.iter().enumerate().for_each(|(position, item)| add("item", &item.name.text, position));
                }
                DeclarationKind::Assert(assertion) => {
                    assertion.name.iter().for_each(|name| add("assert", &name.text.as_str().into(), 0));
                }
                DeclarationKind::Invalid { names } => {
                    self.doubtful.extend(names.iter().map(|name| name.text.clone()).chain(["".into()]));
                }
                _ => {}
            }
        }
        self.declarations_seen = declarations.len();
    }

    pub(super) fn table(&self, name: &str) -> Option<Place> {
        self.places.get(&("table", name.into()))?.first().copied()
    }

    /// The error is None if its cause is already reported.
    pub(super) fn claim(&mut self, patch: &Patch, whole: Span) -> Result<Vec<Place>, Option<Box<Diagnostic>>> {
        let (key, span): (Key, _) = match patch {
            Patch::Table { name, .. } => (("table", name.text.clone()), name.span),
            Patch::Tables { tag, .. } => (("tag", tag.text.clone()), tag.span),
            Patch::Item(item) => (("item", item.name.text.clone()), item.name.span),
            Patch::Formula(formula) => (("formula", formula.name.text.clone()), formula.name.span),
            Patch::Band(band) => (("band", band.name.text.clone()), band.name.span),
            Patch::Assert(assertion) => match &assertion.name {
                Some(name) => (("assert", name.text.as_str().into()), name.span),
                None => return Err(Some(Box::new(nameless(whole)))),
            },
        };
        let Some(places) = self.places.get(&key).cloned() else { return Err(self.missing(&key, span).map(Box::new)) };
        let Some(first) = self.patched_in_layer.insert(key.clone(), span) else { return Ok(places) };
        let diagnostic =
            Diagnostic::new(codes::PATCHED_TWICE, span, format!("{} is patched twice in one layer", describe(&key)))
                .related(first, "also patched here")
                .note("the order of files and declarations never matters, so neither patch comes first");
        Err(Some(Box::new(diagnostic.help("join the two, or move one to a later `--patch`"))))
    }

    fn missing(&mut self, key: &Key, span: Span) -> Option<Diagnostic> {
        let (keyword, name) = key;
        // A broken assertion leaves no name behind.
        if self.doubtful.contains(name) || (*keyword == "assert" && !self.doubtful.is_empty()) {
            return None;
        }
        self.missed += 1;
        let title = match *keyword {
            "tag" => format!("no table has the tag `#{name}`, so there is nothing to patch"),
            _ => format!("{} is not declared, so it cannot be patched", describe(key)),
        };
        let diagnostic = Diagnostic::new(codes::MISSING_TARGET, span, title);
        let known = self.places.keys().filter(|(other, _)| other == keyword).map(|(_, name)| &**name);
        Some(match (self.missed <= GUESSES).then(|| spelling::nearest(name, known)).flatten() {
            Some(guess) if *keyword == "assert" => diagnostic.help(format!("did you mean \"{guess}\"?")),
            Some(guess) if *keyword == "tag" => diagnostic.help(format!("did you mean `#{guess}`?")),
            None if *keyword == "tag" => {
                diagnostic.help("a table's tags stand after its name, as in `table wolf #mob { … }`")
            }
            Some(guess) => diagnostic.help(format!("did you mean `{guess}`?")),
            None => diagnostic
                .note("a patch sees its own layer and the earlier ones")
                .help("if the base rules dropped it, remove this patch; to add it, declare it without `patch`"),
        })
    }
}

fn describe((keyword, name): &Key) -> String {
    match *keyword {
        "assert" => format!("the assertion \"{name}\""),
        "tag" => format!("the tag `#{name}`"),
        _ => format!("the {keyword} `{name}`"),
    }
}

fn nameless(span: Span) -> Diagnostic {
    Diagnostic::new(codes::MISSING_TARGET, span, "this patch does not say which assertion it replaces")
        .help("write its name in quotes after `patch assert`")
}
