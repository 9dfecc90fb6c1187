//! Every declared name and every place that mentions it, for editors and for unused warnings.

use std::sync::Arc;

use crate::model::About;
use crate::source::{FileId, Span};
use crate::syntax::{quote_name, quote_table_name, quote_tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SymbolId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SymbolKind {
    Item,
    Table,
    Tag,
    Property,
    Enum,
    Variant,
    Input,
    State,
    Formula,
    Band,
    Column,
    Parameter,
    Let,
}

impl SymbolKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Item => "item",
            Self::Table => "table",
            Self::Tag => "tag",
            Self::Property => "property",
            Self::Enum => "enum",
            Self::Variant => "variant",
            Self::Input => "input",
            Self::State => "state variable",
            Self::Formula => "formula",
            Self::Band => "band",
            Self::Column => "column",
            Self::Parameter => "parameter",
            Self::Let => "`let`",
        }
    }

    /// `an item`, `a table`.
    pub fn a_noun(self) -> String {
        let article = if matches!(self, Self::Item | Self::Enum | Self::Input) { "an" } else { "a" };
        format!("{article} {}", self.noun())
    }
}

#[derive(Clone, Debug)]
pub struct Symbol {
    pub kind: SymbolKind,
    /// A tag's name has no `#`. `span` is the name in its declaration.
    pub about: About,
    /// The language chose its name (`id`, `active`, `bool`, `rarity`, `Rarity`), so it cannot be renamed.
    pub built_in: bool,
    /// The whole declaration; for a parameter or a `let`, the text in which it can be used.
    pub extent: Option<Span>,
    /// A variant's enum, or a column's band.
    pub owner: Option<SymbolId>,
    /// Those of a formula or a table; for a band, the heading of its first column.
    pub parameters: Vec<Arc<str>>,
}

impl Symbol {
    pub(super) fn new(kind: SymbolKind, name: Arc<str>, span: Option<Span>) -> Self {
        let about = About { name, label: None, doc: None, span };
        Self { kind, about, built_in: false, extent: None, owner: None, parameters: Vec::new() }
    }

    /// The name as messages and `loot.toml` show it: a tag has its `#`.
    pub fn shown(&self) -> String {
        format!("{}{}", if self.kind == SymbolKind::Tag { "#" } else { "" }, self.about.name)
    }

    /// The name as it must be typed, with any backticks.
    pub fn typed(&self) -> String {
        match self.kind {
            SymbolKind::Tag => quote_tag(&self.about.name),
            SymbolKind::Table => quote_table_name(&self.about.name).into(),
            _ => quote_name(&self.about.name).into(),
        }
    }

    /// How it is used: `ore_bonus(base)`, `keys[level]`, `bear`.
    pub fn signature(&self) -> String {
        let (name, parameters) = (self.shown(), self.parameters.join(", "));
        match self.kind {
            _ if parameters.is_empty() => name,
            SymbolKind::Band => format!("{name}[{parameters}]"),
            _ => format!("{name}({parameters})"),
        }
    }
}

/// A name in the text. For a tag, the span covers the `#`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub span: Span,
    pub symbol: SymbolId,
}

#[derive(Clone, Debug, Default)]
pub struct Index {
    pub symbols: Vec<Symbol>,
    /// Declarations and uses, in order of place. A bare variant in a template can stand for
    /// several symbols, one for each type that the template is used with.
    pub mentions: Vec<Mention>,
}

impl std::ops::Index<SymbolId> for Index {
    type Output = Symbol;

    fn index(&self, id: SymbolId) -> &Symbol {
        &self.symbols[id.0 as usize]
    }
}

impl Index {
    pub fn symbols(&self) -> impl Iterator<Item = (SymbolId, &Symbol)> {
        (0..).map(SymbolId).zip(&self.symbols)
    }

    /// The name at a byte offset, or just before it.
    pub fn at(&self, file: FileId, offset: u32) -> Option<Mention> {
        let after = self.mentions.partition_point(|mention| (mention.span.file, mention.span.start) <= (file, offset));
        self.mentions[..after].last().copied().filter(|last| last.span.file == file && offset <= last.span.end)
    }

    /// The symbol's declaration and its uses.
    pub fn mentions_of(&self, symbol: SymbolId) -> impl Iterator<Item = Span> {
        self.mentions.iter().filter(move |mention| mention.symbol == symbol).map(|mention| mention.span)
    }

    pub(super) fn declare(&mut self, symbol: Symbol) -> SymbolId {
        let id = SymbolId(self.symbols.len() as u32);
        if let Some(span) = symbol.about.span.filter(|_| !symbol.built_in) {
            self.mentions.push(Mention { span, symbol: id });
        }
        self.symbols.push(symbol);
        id
    }

    pub(super) fn finish(mut self) -> Self {
        self.mentions.sort();
        self.mentions.dedup();
        self
    }
}
