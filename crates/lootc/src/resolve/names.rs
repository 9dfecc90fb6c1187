//! What each name stands for. Tables, tags, properties and types each have their own names;
//! items, inputs, state, formulas and bands share one set.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::index::{SymbolId, SymbolKind};
use crate::model::EnumId;
use crate::syntax::ast;

pub(super) struct Entry<T> {
    pub name: Arc<str>,
    pub symbol: SymbolId,
    pub syntax: T,
}

/// Things of one kind. Once sorted, a position here is the id in the model, except for items and tables.
pub(super) struct Namespace<T> {
    pub entries: Vec<Entry<T>>,
    positions: FxHashMap<Arc<str>, usize>,
}

impl<T> Default for Namespace<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), positions: FxHashMap::default() }
    }
}

impl<T> Namespace<T> {
    pub(super) fn find(&self, name: &str) -> Option<(usize, &Entry<T>)> {
        self.positions.get(name).map(|&position| (position, &self.entries[position]))
    }

    pub(super) fn symbol(&self, name: &str) -> Option<SymbolId> {
        self.find(name).map(|(_, entry)| entry.symbol)
    }

    pub(super) fn symbols(&self) -> impl Iterator<Item = SymbolId> {
        self.entries.iter().map(|entry| entry.symbol)
    }

    pub(super) fn push(&mut self, name: &Arc<str>, symbol: SymbolId, syntax: T) {
        self.positions.insert(name.clone(), self.entries.len());
        self.entries.push(Entry { name: name.clone(), symbol, syntax });
    }

    /// Puts all but the first `fixed` in order of name.
    pub(super) fn sort(&mut self, fixed: usize) {
        self.entries[fixed..].sort_unstable_by(|a, b| a.name.cmp(&b.name));
        self.positions.extend(self.entries.iter().enumerate().map(|(position, entry)| (entry.name.clone(), position)));
    }
}

pub(super) type Variants<'a> = Namespace<&'a ast::Variant>;

pub(super) enum PropertySyntax<'a> {
    Id,
    Active,
    Rarity,
    Written(&'a ast::Variable),
}

pub(super) struct BandSyntax<'a> {
    pub band: &'a ast::Band,
    /// Each with its position among a row's cells.
    pub columns: Namespace<usize>,
}

/// One meaning of a bare variant.
#[derive(Clone, Copy)]
pub(super) struct VariantOf {
    pub owner: EnumId,
    pub position: usize,
    pub symbol: SymbolId,
}

/// A name of the shared set, as a position in its own namespace.
#[derive(Clone, Copy)]
pub(super) struct Global {
    pub kind: SymbolKind,
    /// It is a state variable, and its position is among the sets.
    pub is_set: bool,
    pub position: usize,
    pub symbol: SymbolId,
}

#[derive(Default)]
pub(super) struct Names<'a> {
    pub enums: Namespace<Variants<'a>>,
    pub tags: Namespace<()>,
    pub properties: Namespace<PropertySyntax<'a>>,
    /// The properties of type `text`.
    pub texts: Namespace<&'a ast::Variable>,
    pub items: Namespace<&'a ast::Item>,
    pub inputs: Namespace<&'a ast::Variable>,
    pub states: Namespace<&'a ast::Variable>,
    pub sets: Namespace<&'a ast::Items>,
    pub formulas: Namespace<&'a ast::Formula>,
    pub bands: Namespace<BandSyntax<'a>>,
    pub tables: Namespace<&'a ast::Table>,
    pub variants: FxHashMap<Arc<str>, Vec<VariantOf>>,
    /// The enum that `rarity` declares.
    pub rarity: Option<EnumId>,
    /// Names that text with a syntax error may have declared.
    pub doubtful: FxHashSet<Arc<str>>,
    /// A whole file could not be read, so it may have declared anything.
    pub all_doubtful: bool,
    /// Second declarations of a name, which are left out.
    pub rejected: Vec<&'a ast::Declaration>,
}

impl Names<'_> {
    pub(super) fn global(&self, name: &str) -> Option<Global> {
        fn among<T>(namespace: &Namespace<T>, kind: SymbolKind, name: &str) -> Option<Global> {
            namespace.find(name).map(|(position, entry)| Global { kind, is_set: false, position, symbol: entry.symbol })
        }
        among(&self.items, SymbolKind::Item, name)
            .or_else(|| among(&self.inputs, SymbolKind::Input, name))
            .or_else(|| among(&self.states, SymbolKind::State, name))
            .or_else(|| among(&self.sets, SymbolKind::State, name).map(|global| Global { is_set: true, ..global }))
            .or_else(|| among(&self.formulas, SymbolKind::Formula, name))
            .or_else(|| among(&self.bands, SymbolKind::Band, name))
    }

    /// The symbol that already has `name` in the set that `kind` belongs to.
    pub(super) fn taken(&self, kind: SymbolKind, name: &str) -> Option<SymbolId> {
        match kind {
            SymbolKind::Table => self.tables.symbol(name),
            SymbolKind::Tag => self.tags.symbol(name),
            SymbolKind::Property => self.properties.symbol(name).or_else(|| self.texts.symbol(name)),
            SymbolKind::Enum => self.enums.symbol(name),
            _ => self.global(name).map(|global| global.symbol),
        }
    }

    pub(super) fn variants_named(&self, name: &str) -> &[VariantOf] {
        self.variants.get(name).map_or(&[], Vec::as_slice)
    }

    pub(super) fn variants_of(&self, id: EnumId) -> &Variants<'_> {
        &self.enums.entries[id.index()].syntax
    }

    /// The formula that `name(…)` calls. One that is named like a built-in function takes only
    /// the calls that fit it, so `formula max = 60` leaves `max(a, b)` alone.
    pub(super) fn formula_called(&self, name: &str, arguments: usize) -> Option<usize> {
        let (position, entry) = self.formulas.find(name)?;
        let fits = entry.syntax.parameters.len() == arguments;
        (fits || super::functions::Function::named(name).is_none()).then_some(position)
    }
}
