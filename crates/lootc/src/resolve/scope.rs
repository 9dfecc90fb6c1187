//! Parameters and `let`s, and what `item` stands for.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Resolver;
use super::index::{Symbol, SymbolId, SymbolKind};
use super::report::Use;
use super::value::Value;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{Expr, ExprKind, Local, LocalId, SetId, StateId, TagId, Type, Variable};
use crate::source::Span;
use crate::syntax::ast::Name;

/// What the text of one declaration can see.
#[derive(Default)]
pub(super) struct Frame {
    bindings: FxHashMap<Arc<str>, Binding>,
    /// The names in the order that they were bound, each with what it hid.
    bound: Vec<(Arc<str>, Option<Binding>)>,
    /// The `let`s whose blocks have closed.
    pub ended: FxHashMap<Arc<str>, SymbolId>,
    pub item: ItemInHand,
    /// A template is being checked on its own, so its parameters have no values and what is
    /// built is thrown away.
    pub on_trial: bool,
}

#[derive(Clone)]
pub(super) struct Binding {
    pub symbol: SymbolId,
    /// None if it had a mistake, or is a parameter on trial.
    pub bound: Option<Bound>,
    /// How many drops were in hand where it was bound.
    pub drops_in_hand: u32,
}

/// What a parameter or a `let` stands for.
#[derive(Clone)]
pub(super) enum Bound {
    Value(Value),
    Alias(Alias),
}

/// A declaration itself, given as an argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Alias {
    Tag(TagId),
    State(StateId),
    Set(SetId),
    /// A `state` parameter on trial.
    SomeState,
}

impl Bound {
    pub(super) fn value(&self) -> Option<&Value> {
        match self {
            Self::Value(value) => Some(value),
            Self::Alias(_) => None,
        }
    }
}

/// What the keyword `item` stands for.
#[derive(Clone, Default)]
pub(super) enum ItemInHand {
    #[default]
    Nothing,
    /// Only the use of the template can tell.
    Unknown,
    /// The item, as declared.
    Declared(Expr),
    /// A drop, with the properties that were rolled for it.
    Drop,
}

impl Frame {
    pub(super) fn on_trial(item: ItemInHand) -> Self {
        Self { item, on_trial: true, ..Self::default() }
    }

    pub(super) fn get(&self, name: &str) -> Option<&Binding> {
        self.bindings.get(name)
    }

    /// The latest first.
    pub(super) fn symbols(&self) -> impl Iterator<Item = SymbolId> {
        self.bound.iter().rev().filter_map(|(name, _)| self.get(name)).map(|binding| binding.symbol)
    }

    /// A frame with the same names, whose values have gone through `change`.
    pub(super) fn mapped(&self, change: impl Fn(&Expr) -> Expr) -> Self {
        let mut bindings = self.bindings.clone();
        for binding in bindings.values_mut() {
            if let Some(Bound::Value(value)) = &mut binding.bound {
                *value = value.map(&change);
            }
        }
        Self { bindings, item: self.item.clone(), ..Self::default() }
    }

    pub(super) fn mark(&self) -> usize {
        self.bound.len()
    }

    /// Forgets the names that were bound since `mark`.
    pub(super) fn release(&mut self, mark: usize) {
        for (name, hidden) in self.bound.drain(mark..).rev() {
            let ended = match hidden {
                Some(hidden) => self.bindings.insert(name.clone(), hidden),
                None => self.bindings.remove(&name),
            };
            self.ended.extend(ended.map(|binding| (name, binding.symbol)));
        }
    }
}

/// A local, and the value to give it.
pub(super) type Let = (LocalId, Expr);

impl Resolver<'_> {
    /// Makes `name` stand for `value` in the text of `extent`.
    pub(super) fn bind(&mut self, kind: SymbolKind, name: &Name, extent: Span, bound: Option<Bound>) {
        let symbol = match self.local_symbols.get(&name.span) {
            Some(symbol) => *symbol,
            None => {
                self.check_hiding(kind, name);
                let symbol = Symbol { extent: Some(extent), ..Symbol::new(kind, name.text.clone(), Some(name.span)) };
                let symbol = self.index.declare(symbol);
                self.local_symbols.insert(name.span, symbol);
                symbol
            }
        };
        let hidden =
            self.frame.bindings.insert(name.text.clone(), Binding { symbol, bound, drops_in_hand: self.drops_in_hand });
        self.frame.bound.push((name.text.clone(), hidden));
    }

    fn check_hiding(&mut self, kind: SymbolKind, name: &Name) -> Option<()> {
        let global = || self.names.global(&name.text).filter(|global| global.kind != SymbolKind::Item);
        let hidden = self.frame.get(&name.text).map(|binding| binding.symbol).or_else(|| Some(global()?.symbol))?;
        self.guessed.push(hidden);
        let hidden = &self.index[hidden];
        let title = format!("this {} would hide the {} `{}`", kind.noun(), hidden.kind.noun(), name.text);
        let help = match (kind, hidden.kind) {
            (SymbolKind::Let, SymbolKind::State) => format!("give it another name, or write `set {} = …`", name.text),
            _ => "give it another name: only an item may be hidden".into(),
        };
        let diagnostic = Diagnostic::new(codes::HIDDEN_NAME, name.span, title);
        self.report(diagnostic.related(hidden.about.span?, "declared here").help(help))
    }

    pub(super) fn new_local(&mut self, name: Arc<str>, ty: Type, span: Span) -> (LocalId, Expr) {
        let local = LocalId(self.model.locals.len() as u32);
        self.model.locals.push(Local { name, ty, span });
        (local, Expr::new(ExprKind::Variable(Variable::Local(local)), ty, span))
    }

    /// Arranges for `value` to be evaluated once, by adding to `lets`, and gives what its uses
    /// become. A reading that is `stable` is used as it is.
    pub(super) fn hold(
        &mut self,
        name: &Name,
        value: &Value,
        stable: fn(&Expr) -> bool,
        lets: &mut Vec<Let>,
    ) -> Option<Value> {
        Some(self.drawn_once(value.clone())?.map(|expr| {
            if stable(expr) {
                return expr.clone();
            }
            let (local, variable) = self.new_local(name.text.clone(), expr.ty(), name.span);
            lets.push((local, expr.clone()));
            variable
        }))
    }

    /// Leaves one reading of a value that draws, as each is evaluated on its own and would draw again.
    pub(super) fn drawn_once(&mut self, value: Value) -> Option<Value> {
        if value.readings().len() > 1 && value.readings().iter().any(|reading| reading.expr.draws()) {
            return Some(Value::new(self.settle(&value)?, value.span));
        }
        Some(value)
    }

    /// Resolves the text of another declaration, which sees none of this one's names.
    pub(super) fn inside<T>(&mut self, template: SymbolId, span: Span, work: impl FnOnce(&mut Self) -> T) -> T {
        let frame = Frame { item: self.frame.item.clone(), on_trial: self.frame.on_trial, ..Frame::default() };
        let outer = std::mem::replace(&mut self.frame, frame);
        self.reporter.uses.push(Use { template, name: self.index[template].about.name.clone(), span });
        let result = work(self);
        self.reporter.uses.pop();
        self.frame = outer;
        result
    }

    pub(super) fn holding<T>(&mut self, item: ItemInHand, work: impl FnOnce(&mut Self) -> T) -> T {
        let drops = self.drops_in_hand;
        self.drops_in_hand += u32::from(matches!(item, ItemInHand::Drop));
        let outer = std::mem::replace(&mut self.frame.item, item);
        let result = work(self);
        (self.frame.item, self.drops_in_hand) = (outer, drops);
        result
    }
}

/// Whether a value is the same wherever it is used, even after other lines have run.
pub(super) fn never_changes(expr: &Expr) -> bool {
    matches!(expr.kind(), ExprKind::Constant(_) | ExprKind::DropItem)
}
