//! Applies patch layers to the declarations that they name.

mod edits;
mod splice;
mod targets;

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::diagnostic::Diagnostic;
use crate::source::{Files, Span};
use crate::syntax::ast::{self, Declaration, DeclarationKind, Patch};
use targets::{Place, Targets};

/// Every declaration of the rule set, with no patch left among them.
#[derive(Default)]
pub(crate) struct Patched<'a> {
    pub declarations: Vec<Cow<'a, Declaration>>,
    pub scales: Scales<'a>,
    /// What declarations said before they were patched.
    pub superseded: Vec<Cow<'a, Declaration>>,
    /// Every patch, applied or not.
    pub patches: Vec<&'a Patch>,
    /// Some file could not be read at all, so a missing name proves nothing.
    pub damaged: bool,
    /// Some patch could not be applied.
    pub incomplete: bool,
}

/// The `scale`s of each line, by its span. The resolver applies them, as it alone knows whether
/// the line's odds are a chance or a weight.
pub(crate) type Scales<'a> = FxHashMap<Span, Vec<Scale<'a>>>;

pub(crate) struct Scale<'a> {
    pub by: &'a ast::Expr,
    pub span: Span,
}

pub(crate) fn apply<'a>(
    files: &Files,
    trees: &[&'a ast::SourceFile],
    diagnostics: &mut Vec<Diagnostic>,
) -> Patched<'a> {
    let mut rules = Patched { damaged: trees.len() < files.iter().count(), ..Patched::default() };
    let mut targets = Targets::default();
    for layer in trees.chunk_by(|a, b| files.get(a.id).layer == files.get(b.id).layer) {
        let mut patches = Vec::new();
        for declaration in layer.iter().flat_map(|tree| &tree.declarations) {
            match &declaration.kind {
                DeclarationKind::Patch(patch) => patches.push((patch, declaration)),
                _ => rules.declarations.push(Cow::Borrowed(declaration)),
            }
        }
        if !patches.is_empty() {
            targets.start_layer(&rules.declarations);
        }
        for (patch, whole) in patches {
            rules.patches.push(patch);
            match targets.claim(patch, whole.span) {
                Ok(place) => rules.patch(place, patch, whole, diagnostics),
                Err(diagnostic) => {
                    diagnostics.extend(diagnostic.filter(|_| !rules.damaged).map(|diagnostic| *diagnostic));
                    rules.incomplete = true;
                }
            }
        }
    }
    rules
}

impl<'a> Patched<'a> {
    fn patch(&mut self, place: Place, patch: &'a Patch, whole: &Declaration, diagnostics: &mut Vec<Diagnostic>) {
        let old = &mut self.declarations[place.declaration];
        let (kind, span) = match (patch, &old.kind) {
            (Patch::Table { edits, .. }, DeclarationKind::Table(table)) => {
                let body = edits::edit(table, edits, &mut self.scales, diagnostics);
                let ast::Table { private, name, parameters, label, tags, body: _ } = table;
                let (name, parameters, label, tags) = (name.clone(), parameters.clone(), label.clone(), tags.clone());
                (
                    DeclarationKind::Table(ast::Table { private: *private, name, parameters, label, tags, body }),
                    old.span,
                )
            }
            (Patch::Item(changes), _) => {
                if let DeclarationKind::Items(items) = &mut old.to_mut().kind {
                    let kind = DeclarationKind::Items(vec![items[place.item].clone()]);
                    self.superseded.push(Cow::Owned(Declaration { doc: None, kind, span: whole.span }));
                    patch_item(&mut items[place.item], changes);
                }
                return;
            }
            (Patch::Formula(formula), _) => (DeclarationKind::Formula(formula.clone()), whole.span),
            (Patch::Band(band), _) => (DeclarationKind::Band(band.clone()), whole.span),
            (Patch::Assert(assertion), _) => (DeclarationKind::Assert(assertion.clone()), whole.span),
            (Patch::Table { .. } | Patch::Tables { .. }, _) => return,
        };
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
