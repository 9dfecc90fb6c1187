//! Warns of declarations that nothing mentions, after noting the names in text that patches set aside.

use super::Resolver;
use super::index::{Symbol, SymbolKind};
use super::scope::{Frame, ItemInHand};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::patch::Patched;
use crate::syntax::ast::{self, DeclarationKind, EditKind, Name, Patch, Target};

impl Resolver<'_> {
    /// Text that was patched away is still in the files, so a rename must reach it, and what it
    /// uses is not unused. Its mistakes no longer matter.
    pub(super) fn note_text_set_aside(&mut self, rules: &Patched) {
        self.reporter.muted = true;
        let damaged = self.model.damaged;
        for declaration in rules.superseded.iter().map(|it| &**it).chain(self.names.rejected.iter().copied()) {
            self.start(Frame::on_trial(ItemInHand::Unknown));
            match &declaration.kind {
                DeclarationKind::Table(table) => self.try_table(table, false),
                DeclarationKind::Items(items) => items.iter().for_each(|item| self.note_item(item)),
                DeclarationKind::Assert(assertion) => _ = self.assertion(assertion, declaration.span),
                DeclarationKind::Formula(formula) => {
                    self.note(SymbolKind::Formula, &formula.name);
                    self.formula_body(None, formula, Vec::new());
                }
                DeclarationKind::Band(band) => self.note_band(band),
                _ => {}
            }
        }
        rules.patches.iter().for_each(|patch| self.note_patch(patch));
        self.model.damaged = damaged;
        self.reporter.muted = false;
    }

    fn note(&mut self, kind: SymbolKind, name: &Name) {
        if let Some(symbol) = self.names.taken(kind, &name.text) {
            self.mention(name, symbol);
        }
    }

    fn note_item(&mut self, item: &ast::Item) {
        self.note(SymbolKind::Item, &item.name);
        self.tags(&item.tags);
        item.opens.iter().for_each(|table| self.note(SymbolKind::Table, table));
        for (name, value) in &item.properties {
            let ty = self.property(name).map(|property| self.model[property].domain.ty);
            self.value_of(value, ty);
        }
    }

    fn note_band(&mut self, band: &ast::Band) {
        self.note(SymbolKind::Band, &band.name);
        self.try_band(band);
        let Some((_, entry)) = self.names.bands.find(&band.name.text) else { return };
        for column in &band.columns {
            entry.syntax.columns.symbol(&column.text).and_then(|symbol| self.mention(column, symbol));
        }
    }

    fn note_patch(&mut self, patch: &Patch) {
        self.start(Frame::on_trial(ItemInHand::Unknown));
        let (kind, name, edits) = match patch {
            Patch::Table { name, edits } => (SymbolKind::Table, name, edits),
            Patch::Tables { tag, edits } => (SymbolKind::Tag, tag, edits),
            Patch::Item(item) => return self.note_item(item),
            _ => return,
        };
        self.note(kind, name);
        for edit in edits {
            match &edit.kind {
                EditKind::Scale { target, .. }
                | EditKind::Replace { target, .. }
                | EditKind::AddBeside { target, .. }
                | EditKind::Remove(target) => match target {
                    Target::Item(name) => self.note(SymbolKind::Item, name),
                    Target::Roll(name) => self.note(SymbolKind::Table, name),
                    Target::Tagged(tag) => self.note(SymbolKind::Tag, tag),
                    Target::All(_) => {}
                },
                EditKind::ReplaceAll(_) | EditKind::Add(_) | EditKind::Invalid => {}
            }
        }
    }

    pub(super) fn warn_of_unused(&mut self) {
        let mut used = vec![false; self.index.symbols.len()];
        let uses =
            self.index.mentions.iter().filter(|mention| self.index[mention.symbol].about.span != Some(mention.span));
        for symbol in uses.map(|mention| mention.symbol).chain(self.guessed.iter().chain(&self.broken).copied()) {
            // An enum is used when one of its variants is.
            for symbol in std::iter::once(symbol).chain(self.index[symbol].owner) {
                used[symbol.0 as usize] = true;
            }
        }
        let tiers = self.names.rarity.map(|tiers| self.names.enums.entries[tiers.index()].symbol);
        let tiers_used = tiers.is_some_and(|tiers| used[tiers.0 as usize]);
        for (symbol, _) in self.index.symbols.iter().zip(used).filter(|(_, used)| !used) {
            let warn = match symbol.kind {
                SymbolKind::Table => self.model.table_named(&symbol.about.name).is_none_or(|id| !self.model[id].public),
                // An item that nothing drops is the prover's to find.
                SymbolKind::Item | SymbolKind::Variant | SymbolKind::Column | SymbolKind::Parameter => false,
                SymbolKind::Property if symbol.built_in => !tiers_used,
                _ => !symbol.built_in,
            };
            self.reporter.diagnostics.extend(unused(symbol).filter(|_| warn));
        }
    }
}

fn unused(symbol: &Symbol) -> Option<Diagnostic> {
    let (noun, help) = match symbol.kind {
        SymbolKind::Table => ("private table", "roll it from another table, or remove it"),
        SymbolKind::Input => {
            ("input", "the engine can set it, but that changes nothing: read it in a table, or remove it")
        }
        kind => (kind.noun(), "use it, or remove it"),
    };
    let title = format!("the {noun} `{}` is never used", symbol.shown());
    Some(Diagnostic::new(codes::UNUSED, symbol.about.span?, title).help(help).about([symbol.shown()]))
}
