//! Applies patch layers to the declarations that they name.

mod bulk;
mod catalogue;
mod edits;
mod rolled;
mod search;
mod splice;
mod targets;
mod warnings;

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use self::bulk::Bulk;
use self::catalogue::Catalogue;
use self::targets::{Place, Targets};
use self::warnings::Warner;
use crate::diagnostic::Diagnostic;
use crate::source::{Files, Span};
use crate::syntax::ast::{self, Action, Block, Declaration, DeclarationKind, Edit, Patch, Target};

/// Every declaration of the rule set, with no patch left among them.
#[derive(Default)]
pub(crate) struct Patched<'a> {
    pub declarations: Vec<Cow<'a, Declaration>>,
    /// What declarations said before they were patched.
    pub superseded: Vec<Cow<'a, Declaration>>,
    /// Every patch, applied or not.
    pub patches: Vec<&'a Patch>,
    /// Some file could not be read at all, so a missing name proves nothing.
    pub damaged: bool,
    /// Some patch could not be applied.
    pub incomplete: bool,
}

/// A table that is being edited.
struct Draft<'t> {
    table: &'t ast::Table,
    body: Block,
}

struct Patcher<'a, 'p> {
    rules: Patched<'a>,
    files: &'p Files,
    diagnostics: &'p mut Vec<Diagnostic>,
    targets: Targets,
    /// The items as the layer in hand leaves them, if an edit has asked.
    catalogue: OnceCell<Catalogue>,
    /// The names and the tags of the tables that the layer in hand patches.
    patched: [FxHashSet<&'a str>; 2],
    lines_left: usize,
}

pub(crate) fn apply<'a>(
    files: &Files,
    trees: &[&'a ast::SourceFile],
    diagnostics: &mut Vec<Diagnostic>,
) -> Patched<'a> {
    let mut patcher = Patcher {
        rules: Patched { damaged: trees.len() < files.iter().count(), ..Patched::default() },
        files,
        diagnostics,
        targets: Targets::default(),
        catalogue: OnceCell::new(),
        patched: Default::default(),
        lines_left: bulk::MOST_LINES,
    };
    trees.chunk_by(|a, b| files.get(a.id).layer == files.get(b.id).layer).for_each(|layer| patcher.layer(layer));
    patcher.rules
}

fn table<'d>(declarations: &'d [Cow<Declaration>], place: Place) -> Option<&'d ast::Table> {
    if let DeclarationKind::Table(table) = &declarations[place.declaration].kind { Some(table) } else { None }
}

impl<'a> Patcher<'a, '_> {
    fn layer(&mut self, trees: &[&'a ast::SourceFile]) {
        let mut patches = Vec::new();
        for declaration in trees.iter().flat_map(|tree| &tree.declarations) {
            match &declaration.kind {
                DeclarationKind::Patch(patch) => patches.push((patch, declaration)),
                _ => self.rules.declarations.push(Cow::Borrowed(declaration)),
            }
        }
        if patches.is_empty() {
            return;
        }
        self.targets.start_layer(&self.rules.declarations);
        (self.catalogue, self.patched) = Default::default();
        // Items get their tags before edits look for them, and the order of the files decides nothing.
        patches.sort_by_key(|(patch, _)| match patch {
            Patch::Table { name, .. } => (1, &*name.text),
            Patch::Tables { tag, .. } => (2, &*tag.text),
            _ => (0, ""),
        });
        for (patch, _) in &patches {
            match patch {
                Patch::Table { name, .. } => _ = self.patched[0].insert(&name.text),
                Patch::Tables { tag, .. } => _ = self.patched[1].insert(&tag.text),
                _ => {}
            }
        }
        for (patch, whole) in patches {
            self.rules.patches.push(patch);
            match (self.targets.claim(patch, whole.span), patch) {
                (Ok(places), Patch::Table { edits, .. }) => self.edit_tables(&places, edits, None),
                (Ok(places), Patch::Tables { tag, edits }) => self.edit_tables(&places, edits, Some(&tag.text)),
                (Ok(places), _) => self.replace(places[0], patch, whole),
                (Err(diagnostic), _) => {
                    self.diagnostics.extend(diagnostic.filter(|_| !self.rules.damaged).map(|diagnostic| *diagnostic));
                    self.rules.incomplete = true;
                }
            }
        }
    }

    fn edit_tables(&mut self, places: &[Place], edits: &[Edit], tag: Option<&str>) {
        let Self { rules, files, diagnostics, targets, catalogue, patched: [names, tags], lines_left } = self;
        let declarations = &rules.declarations;
        let tables = places.iter().filter_map(|place| table(declarations, *place));
        let mut drafts: Vec<_> = tables.map(|table| Draft { table, body: table.body.clone() }).collect();
        let named = |name: &str| table(declarations, targets.table(name)?);
        let is_patched = |table: &ast::Table| {
            names.contains(&*table.name.text) || table.tags.iter().any(|tag| tags.contains(&*tag.text))
        };
        let layer = rolled::Layer { table: &named, is_patched: &is_patched };
        let is_bulk =
            |edit: &Edit| tag.is_some() || matches!(bulk::target(edit), Some(Target::Tagged(_) | Target::All(_)));
        let mut is_whole = true;
        for run in edits.chunk_by(|a, b| is_bulk(a) == is_bulk(b)) {
            let warner = Warner { files, diagnostics };
            if is_bulk(&run[0]) {
                let catalogue = catalogue.get_or_init(|| Catalogue::of(declarations));
                let subject =
                    tag.map_or_else(|| format!("`{}`", drafts[0].table.name.text), |tag| format!("any `#{tag}` table"));
                let mut bulk = Bulk { catalogue, layer: &layer, edits, subject, lines_left, warner };
                run.iter().for_each(|edit| is_whole &= bulk.apply(edit, &mut drafts).is_some());
            } else {
                let (body, is_made) = edits::edit(drafts[0].table, &drafts[0].body, run, warner);
                (drafts[0].body, is_whole) = (body, is_whole && is_made);
            }
        }
        let finished = |Draft { table, mut body }| {
            // The table is not what was meant, so its odds prove nothing.
            let failed = edits.first().filter(|_| !is_whole);
            body.lines.extend(failed.map(|edit| splice::line(Action::Invalid { binds: None }, edit.span)));
            let ast::Table { private, name, parameters, label, tags, body: _ } = table;
            ast::Table {
                private: *private,
                name: name.clone(),
                parameters: parameters.clone(),
                label: label.clone(),
                tags: tags.clone(),
                body,
            }
        };
        for (place, table) in places.iter().zip(drafts.into_iter().map(finished).collect::<Vec<_>>()) {
            let span = rules.declarations[place.declaration].span;
            rules.supersede(*place, DeclarationKind::Table(table), span);
        }
    }

    /// Anything but a table.
    fn replace(&mut self, place: Place, patch: &Patch, whole: &Declaration) {
        let old = &mut self.rules.declarations[place.declaration];
        let warner = Warner { files: self.files, diagnostics: self.diagnostics };
        let (kind, name) = match patch {
            Patch::Item(changes) => {
                let DeclarationKind::Items(items) = &mut old.to_mut().kind else { return };
                let item = &mut items[place.item];
                for (property, value) in &changes.properties {
                    let earlier = item.properties.iter().find(|(own, _)| own.text == property.text);
                    let what = format!("the `{}` of `{}`", property.text, item.name.text);
                    let clash = earlier.and_then(|(_, earlier)| warner.clash(&what, earlier.span, value.span));
                    warner.diagnostics.extend(clash.map(|clash| clash.about([item.name.text.to_string()])));
                }
                let kind = DeclarationKind::Items(vec![item.clone()]);
                self.rules.superseded.push(Cow::Owned(Declaration { doc: None, kind, span: whole.span }));
                return patch_item(item, changes);
            }
            Patch::Formula(formula) => (DeclarationKind::Formula(formula.clone()), Some(&formula.name.text)),
            Patch::Band(band) => (DeclarationKind::Band(band.clone()), Some(&band.name.text)),
            Patch::Assert(assertion) => (DeclarationKind::Assert(assertion.clone()), None),
            Patch::Table { .. } | Patch::Tables { .. } => return,
        };
        let clash = name
            .and_then(|name| Some(warner.clash(&format!("`{name}`"), old.span, whole.span)?.about([name.to_string()])));
        warner.diagnostics.extend(clash);
        self.rules.supersede(place, kind, whole.span);
    }
}

impl Patched<'_> {
    fn supersede(&mut self, place: Place, kind: DeclarationKind, span: Span) {
        let old = &mut self.declarations[place.declaration];
        // A comment above a patch tells why the patch was made, not what the thing is.
        let new = Declaration { doc: old.doc.clone(), kind, span };
        self.superseded.push(std::mem::replace(old, Cow::Owned(new)));
    }
}

fn patch_item(item: &mut ast::Item, changes: &ast::Item) {
    item.label = changes.label.clone().or(item.label.take());
    item.tags.extend(changes.tags.iter().cloned());
    item.opens = changes.opens.clone().or(item.opens.take());
    item.properties.retain(|(name, _)| changes.properties.iter().all(|(changed, _)| changed.text != name.text));
    item.properties.extend(changes.properties.iter().cloned());
}
