//! Resolves names, checks types and expands templates: syntax in, [`Model`] out.
//!
//! Formulas, bands and tables with parameters have no types of their own, so their text is resolved
//! anew at each use, or for a shared table at the first use with those types. Each is also put on trial once, with its parameters unknown, which finds the
//! mistakes that no use could mend, even if it has none.
//!
//! A method gives None for what has a mistake, after reporting it, and callers pass that on in
//! silence. They resolve every part before they look at any, so one run finds every mistake.

mod arguments;
mod assertions;
mod budget;
mod calls;
mod collect;
mod constants;
mod containers;
mod declarations;
mod distinct;
mod expr;
mod extent;
mod fold;
mod functions;
mod goals;
mod index;
mod items;
mod leaves;
mod lines;
mod lookup;
mod matching;
mod names;
mod order;
mod parts;
mod pick_from;
mod picks;
mod query;
mod report;
mod scope;
mod sets;
mod sharing;
mod tables;
#[cfg(test)]
mod tests;
mod texts;
mod types;
mod unknown;
mod unused;
mod value;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use functions::FUNCTIONS;
pub(crate) use index::{Index, Mention, Symbol, SymbolId, SymbolKind};
pub use query::Purpose;
pub(crate) use query::{resolve_expression, resolve_goal};

use crate::config::Sharing;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{ItemId, Model};
use crate::patch::Patched;
use crate::source::{Files, Span};
use crate::syntax::ast::DeclarationKind;
use order::Template;
use scope::{Frame, ItemInHand};

/// Always gives a model: a line with a mistake is reported, and becomes `Action::Invalid`.
pub(crate) fn resolve(
    files: &Files,
    rules: &Patched,
    sharing: Sharing,
    diagnostics: &mut Vec<Diagnostic>,
) -> (Model, Index) {
    with_declarations(files, rules, |mut resolver| {
        resolver.shared = sharing::Shared::new(sharing);
        resolver.resolve_requires(rules);
        resolver.try_templates();
        resolver.declare_tables();
        resolver.resolve_tables();
        resolver.resolve_containers();
        resolver.resolve_assertions(rules);
        resolver.note_text_set_aside(rules);
        // A use may be in the text that could not be read, or that a limit cut short.
        let cut_short = resolver.reporter.diagnostics.iter().any(|found| found.code == codes::EXPANSION_LIMIT);
        if !(resolver.saw_invalid || cut_short) {
            resolver.warn_of_unused();
        }
        diagnostics.append(&mut resolver.reporter.diagnostics);
        let (mut model, index) = (resolver.model, resolver.index.finish());
        let tables = index.symbols().filter(|(_, symbol)| symbol.kind == SymbolKind::Table);
        let is_public = |name: &str| model.table_named(name).is_some_and(|id| model[id].public);
        model.private_names =
            tables.map(|(_, symbol)| symbol.about.name.clone()).filter(|name| !is_public(name)).collect();
        (model, index)
    })
}

/// Runs `work` with a resolver that knows the types, variables and items.
fn with_declarations<T>(files: &Files, rules: &Patched, work: impl FnOnce(Resolver) -> T) -> T {
    let (mut index, mut reporter) = (Index::default(), report::Reporter::default());
    let names = collect::collect(files, rules, &mut index, &mut reporter);
    let order = order::order(&names, &index, &mut reporter);
    let unreadable =
        rules.damaged || rules.declarations.iter().any(|it| matches!(it.kind, DeclarationKind::Invalid { .. }));
    let mut resolver = Resolver {
        files,
        names: &names,
        order: &order,
        model: Model { damaged: unreadable || rules.incomplete || !names.rejected.is_empty(), ..Model::default() },
        index,
        reporter,
        saw_invalid: unreadable || rules.incomplete,
        guesses_left: unknown::GUESSES,
        item_ids: Vec::new(),
        item_lists: Default::default(),
        tables: Vec::new(),
        extents: Vec::new(),
        shared: Default::default(),
        classes: Default::default(),
        has_distinct: false,
        tier_weights: None,
        formula_values: Default::default(),
        local_symbols: Default::default(),
        broken: Default::default(),
        guessed: Vec::new(),
        frame: Frame::default(),
        budget: Default::default(),
        in_table: false,
        drops_in_hand: 0,
        item_reads: 0,
    };
    resolver.declare_types();
    resolver.complete_types();
    resolver.declare_items();
    // Until now a formula could not name an item.
    resolver.formula_values.clear();
    resolver.complete_sets();
    work(resolver)
}

struct Resolver<'a> {
    // What was written.
    files: &'a Files,
    names: &'a names::Names<'a>,
    order: &'a order::Order,

    // What comes out.
    model: Model,
    index: Index,
    reporter: report::Reporter,

    // What is known so far, by position among the names.
    /// Empty until every item is declared.
    item_ids: Vec<ItemId>,
    item_lists: items::ItemLists,
    tables: Vec<tables::TableFacts>,
    /// By table id.
    extents: Vec<extent::Extent>,
    shared: sharing::Shared,
    classes: distinct::KnownClasses,
    /// Some table has a `distinct` block.
    has_distinct: bool,
    tier_weights: Option<declarations::TierWeights>,
    /// The formulas that are the same at every use.
    formula_values: FxHashMap<usize, Option<value::Value>>,
    /// Parameters and `let`s, by where they are declared.
    local_symbols: FxHashMap<Span, SymbolId>,

    // What keeps one mistake from raising others.
    /// Declarations with a mistake.
    broken: FxHashSet<SymbolId>,
    /// What text with a mistake probably meant.
    guessed: Vec<SymbolId>,
    guesses_left: usize,
    saw_invalid: bool,

    // Where the resolver is.
    frame: Frame,
    budget: budget::Budget,
    in_table: bool,
    /// 1 where `item` is a drop, and 2 where it is a part of one.
    drops_in_hand: u32,
    /// How often `item` has been read, which tells whether a formula depends on it.
    item_reads: usize,
}

impl Resolver<'_> {
    fn report<T>(&mut self, diagnostic: Diagnostic) -> Option<T> {
        self.reporter.report(diagnostic)
    }

    /// Begins a declaration.
    fn start(&mut self, frame: Frame) {
        self.frame = frame;
        self.budget.start_declaration();
    }

    fn try_templates(&mut self) {
        self.formula_values.clear();
        for template in &self.order.templates {
            self.start(Frame::on_trial(ItemInHand::Unknown));
            match *template {
                Template::Band(position) => self.try_band(self.names.bands.entries[position].syntax.band),
                Template::Formula(position) => {
                    self.formula_body(Some(position), self.names.formulas.entries[position].syntax, Vec::new());
                }
            }
        }
    }
}
