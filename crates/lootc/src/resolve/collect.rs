//! Gathers the declared names, and reports those that are declared twice.

use super::index::{Index, Symbol, SymbolId, SymbolKind};
use super::names::{BandSyntax, Names, Namespace, PropertySyntax, VariantOf, Variants};
use super::report::Reporter;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::EnumId;
use crate::patch::Patched;
use crate::source::{Files, Span};
use crate::syntax::ast::{self, Declaration, DeclarationKind, Name};

pub(super) fn collect<'a>(files: &Files, rules: &'a Patched, index: &mut Index, reporter: &mut Reporter) -> Names<'a> {
    let is_text = |it: &Declaration| matches!(&it.kind, DeclarationKind::Enum { name, .. } if &*name.text == "text");
    let has_own_text = rules.declarations.iter().any(|it| is_text(it));
    let mut collector = Collector { files, names: Names::default(), has_own_text, index, reporter };
    for (name, syntax) in [("id", PropertySyntax::Id), ("active", PropertySyntax::Active)] {
        let name = name.into();
        let symbol = Symbol { built_in: true, ..Symbol::new(SymbolKind::Property, std::sync::Arc::clone(&name), None) };
        collector.names.properties.push(&name, collector.index.declare(symbol), syntax);
    }
    for declaration in &rules.declarations {
        if collector.declaration(declaration).is_none() {
            collector.names.rejected.push(declaration);
        }
    }
    let mut names = collector.names;
    names.all_doubtful = rules.damaged;
    put_in_order(&mut names);
    names
}

fn put_in_order(names: &mut Names) {
    names.enums.sort(0);
    names.tags.sort(0);
    names.properties.sort(2);
    names.inputs.sort(0);
    names.states.sort(0);
    names.sets.sort(0);
    names.texts.sort(0);
    names.formulas.sort(0);
    names.bands.sort(0);
    names.tables.sort(0);
    for (owner, entry) in (0..).map(EnumId).zip(&names.enums.entries) {
        for (position, variant) in entry.syntax.entries.iter().enumerate() {
            let meanings = names.variants.entry(variant.name.clone()).or_default();
            meanings.push(VariantOf { owner, position, symbol: variant.symbol });
        }
    }
    if names.properties.find("rarity").is_some_and(|(_, entry)| matches!(entry.syntax, PropertySyntax::Rarity)) {
        names.rarity = names.enums.find("Rarity").map(|(position, _)| EnumId(position as u32));
    }
}

struct Collector<'a, 'b> {
    files: &'b Files,
    names: Names<'a>,
    /// The rules declare an enum named `text`, which comes before the built-in type.
    has_own_text: bool,
    index: &'b mut Index,
    reporter: &'b mut Reporter,
}

impl<'a> Collector<'a, '_> {
    fn declaration(&mut self, declaration: &'a Declaration) -> Option<()> {
        let symbol = |kind, name: &Name| {
            let mut symbol = Symbol::new(kind, name.text.clone(), Some(name.span));
            symbol.about.doc = declaration.doc.clone();
            Symbol { extent: Some(declaration.span), ..symbol }
        };
        match &declaration.kind {
            DeclarationKind::Enum { name, variants } => self.enumeration(symbol(SymbolKind::Enum, name), variants)?,
            DeclarationKind::Rarity { keyword, tiers } => {
                let implied = |kind, text: &str| Symbol {
                    built_in: true,
                    ..symbol(kind, &Name { text: text.into(), span: *keyword })
                };
                self.enumeration(implied(SymbolKind::Enum, "Rarity"), tiers)?;
                let id = self.claim(implied(SymbolKind::Property, "rarity"))?;
                self.names.properties.push(&"rarity".into(), id, PropertySyntax::Rarity);
            }
            DeclarationKind::Tags(tags) => {
                for tag in tags {
                    if let Some(id) = self.claim(symbol(SymbolKind::Tag, tag)) {
                        self.names.tags.push(&tag.text, id, ());
                    }
                }
            }
            DeclarationKind::Items(items) => {
                for item in items {
                    if let Some(id) = self.claim(labelled(symbol(SymbolKind::Item, &item.name), &item.label)) {
                        self.names.items.push(&item.name.text, id, item);
                    }
                }
            }
            DeclarationKind::Property(property) => {
                let id = self.claim(symbol(SymbolKind::Property, &property.name))?;
                if matches!(&property.ty, ast::Type::Named(ty) if &*ty.text == "text") && !self.has_own_text {
                    self.names.texts.push(&property.name.text, id, property);
                } else {
                    self.names.properties.push(&property.name.text, id, PropertySyntax::Written(property));
                }
            }
            DeclarationKind::Input(input) => {
                let id = self.claim(symbol(SymbolKind::Input, &input.name))?;
                self.names.inputs.push(&input.name.text, id, input);
            }
            DeclarationKind::State(state) => {
                let id = self.claim(symbol(SymbolKind::State, &state.name))?;
                match &state.ty {
                    ast::Type::Set(items) => self.names.sets.push(&state.name.text, id, items),
                    _ => self.names.states.push(&state.name.text, id, state),
                }
            }
            DeclarationKind::Formula(formula) => {
                let id = self.claim(taking(symbol(SymbolKind::Formula, &formula.name), &formula.parameters))?;
                self.names.formulas.push(&formula.name.text, id, formula);
            }
            DeclarationKind::Band(band) => self.band(symbol(SymbolKind::Band, &band.name), band)?,
            DeclarationKind::Table(table) => {
                let symbol = labelled(symbol(SymbolKind::Table, &table.name), &table.label);
                let id = self.claim(taking(symbol, &table.parameters))?;
                self.names.tables.push(&table.name.text, id, table);
            }
            DeclarationKind::Invalid { names } => {
                self.names.doubtful.extend(names.iter().map(|name| name.text.clone()))
            }
            DeclarationKind::Require(_) | DeclarationKind::Assert(_) | DeclarationKind::Patch(_) => {}
        }
        Some(())
    }

    fn enumeration(&mut self, symbol: Symbol, written: &'a [ast::Variant]) -> Option<()> {
        let name = symbol.about.name.clone();
        let claimed = if &*name == "bool" { self.built_in_name(&symbol) } else { self.claim(symbol) };
        let Some(owner) = claimed else {
            self.names.doubtful.extend(written.iter().map(|variant| variant.name.text.clone()));
            return None;
        };
        let mut variants = Variants::default();
        for variant in written {
            let mut symbol = member(SymbolKind::Variant, &variant.name, owner);
            symbol.about.doc = variant.doc.clone();
            // Text that could not be read may be several variants that lack their commas.
            if let Some(unread) = variant.id.as_ref().filter(|id| matches!(*id.kind, ast::ExprKind::Invalid)) {
                self.names.doubtful.extend(self.files.text(unread.span).split_whitespace().map(Into::into));
            }
            if let Some(id) = self.declare(symbol, variants.symbol(&variant.name.text)) {
                variants.push(&variant.name.text, id, variant);
            }
        }
        self.names.enums.push(&name, owner, variants);
        Some(())
    }

    fn band(&mut self, symbol: Symbol, band: &'a ast::Band) -> Option<()> {
        let owner = self.claim(Symbol { parameters: vec![band.key.text.clone()], ..symbol })?;
        let mut columns = Namespace::default();
        for (position, column) in band.columns.iter().enumerate() {
            if let Some(id) = self.declare(member(SymbolKind::Column, column, owner), columns.symbol(&column.text)) {
                columns.push(&column.text, id, position);
            }
        }
        self.names.bands.push(&band.name.text, owner, BandSyntax { band, columns });
        Some(())
    }

    fn claim(&mut self, symbol: Symbol) -> Option<SymbolId> {
        let earlier = self.names.taken(symbol.kind, &symbol.about.name);
        self.declare(symbol, earlier)
    }

    fn declare(&mut self, symbol: Symbol, earlier: Option<SymbolId>) -> Option<SymbolId> {
        let Some(earlier) = earlier else { return Some(self.index.declare(symbol)) };
        let earlier = &self.index[earlier];
        let Some(first) = earlier.about.span else { return self.built_in_name(&symbol) };
        let diagnostic = declared_twice(&symbol, earlier, first)?;
        if earlier.kind != symbol.kind {
            self.reporter.clashing.insert(symbol.about.name.clone());
        }
        self.reporter.report(diagnostic)
    }

    fn built_in_name(&mut self, symbol: &Symbol) -> Option<SymbolId> {
        let title = format!("`{}` is built in, so it cannot be declared", symbol.about.name);
        let diagnostic = Diagnostic::new(codes::DUPLICATE, symbol.about.span?, title);
        self.reporter.report(diagnostic.help("remove this declaration, or give it another name"))
    }
}

fn declared_twice(symbol: &Symbol, earlier: &Symbol, first: Span) -> Option<Diagnostic> {
    let (name, noun) = (symbol.shown(), symbol.kind.noun());
    let title = if earlier.kind == symbol.kind {
        format!("the {noun} `{name}` is declared twice")
    } else {
        format!("`{name}` is already the name of {}", earlier.kind.a_noun())
    };
    let diagnostic = Diagnostic::new(codes::DUPLICATE, symbol.about.span?, title).related(first, "first declared here");
    Some(match symbol.kind {
        _ if earlier.kind != symbol.kind => {
            diagnostic.help("rename one: items, inputs, state, formulas and bands share one set of names")
        }
        SymbolKind::Table | SymbolKind::Item | SymbolKind::Formula | SymbolKind::Band => diagnostic
            .help(format!("remove or rename one; to change the first from elsewhere, write `patch {noun} {name}`")),
        _ if symbol.built_in || earlier.built_in => {
            diagnostic.help("remove one: `rarity { … }` declares both the enum `Rarity` and the property `rarity`")
        }
        _ => diagnostic.help("remove or rename one"),
    })
}

fn member(kind: SymbolKind, name: &Name, owner: SymbolId) -> Symbol {
    Symbol { owner: Some(owner), ..Symbol::new(kind, name.text.clone(), Some(name.span)) }
}

fn labelled(mut symbol: Symbol, label: &Option<ast::Text>) -> Symbol {
    symbol.about.label = label.as_ref().map(|label| label.text.clone());
    symbol
}

fn taking(symbol: Symbol, parameters: &[ast::Parameter]) -> Symbol {
    let shown =
        |it: &ast::Parameter| if it.is_state { format!("state {}", it.name.text).into() } else { it.name.text.clone() };
    Symbol { parameters: parameters.iter().map(shown).collect(), ..symbol }
}
