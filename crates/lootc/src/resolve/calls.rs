//! Puts formulas in place.

use super::functions::{FUNCTIONS, Function};
use super::index::SymbolKind;
use super::names::Entry;
use super::scope::Bound;
use super::value::Value;
use super::{Resolver, fold};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl Resolver<'_> {
    pub(super) fn call(&mut self, name: &Name, arguments: &[ast::Expr], span: Span) -> Option<Value> {
        // A formula that takes a value could make nothing of a set, so it does not hide `size` here.
        let takes_state = |(_, entry): (_, &Entry<&ast::Formula>)| entry.syntax.parameters.iter().any(|it| it.is_state);
        if &*name.text == "size"
            && let [only] = arguments
            && let ast::ExprKind::Name(set) = &*only.kind
            && self.may_be_set(set)
            && !self.names.formulas.find("size").is_some_and(takes_state)
        {
            return self.set_size(set, span);
        }
        if let Some(position) = self.names.formula_called(&name.text, arguments.len()) {
            self.mention(name, self.names.formulas.entries[position].symbol);
            return self.formula(position, name, arguments, span);
        }
        if let Some(function) = Function::named(&name.text) {
            return self.function(function, &name.text, arguments, span);
        }
        self.check_only(arguments);
        let Some(function) = crate::text::spelling::nearest(&name.text, FUNCTIONS.map(|(name, _)| name)) else {
            return self.unknown(SymbolKind::Formula, name, self.names.formulas.symbols());
        };
        let title = format!("there is no formula `{}`", name.text);
        self.report_unknown(name, title, self.names.formulas.symbols(), format!("did you mean `{function}`?"))
    }

    /// Reports the mistakes in expressions whose values will not be needed.
    pub(super) fn check_only<'e>(&mut self, exprs: impl IntoIterator<Item = &'e ast::Expr>) {
        for expr in exprs {
            match &*expr.kind {
                ast::ExprKind::Name(name) if self.may_be_set(name) => _ = self.state(name),
                _ => _ = self.argument(expr),
            }
        }
    }

    pub(super) fn formula(
        &mut self,
        position: usize,
        name: &Name,
        arguments: &[ast::Expr],
        span: Span,
    ) -> Option<Value> {
        let entry = &self.names.formulas.entries[position];
        let formula = entry.syntax;
        let mut lets = Vec::new();
        let values = self.arguments(entry.symbol, &formula.parameters, arguments, span)?;
        let values = self.hold_arguments(&formula.parameters, values, fold::is_leaf, &mut lets)?;
        if self.order.cuts.contains(&name.span) || self.broken.contains(&entry.symbol) {
            return None;
        }
        if let Some(known) = self.formula_values.get(&position) {
            let value = known.as_ref()?.named_at(span);
            self.spend_shared(value.first().size() as usize - 1, span)?;
            return Some(value);
        }
        let body = self.inside(entry.symbol, span, |this| this.formula_body(Some(position), formula, values))?;
        Some(body.named_at(span).map(|body| self.after(&lets, body)))
    }

    /// Resolves a formula's text. If it is the same at every use, it is kept under `position`.
    pub(super) fn formula_body(
        &mut self,
        position: Option<usize>,
        formula: &ast::Formula,
        values: Vec<Bound>,
    ) -> Option<Value> {
        self.bind_parameters(&formula.parameters, values, formula.body.span);
        let item_reads = self.item_reads;
        let body = self.value(&formula.body);
        if formula.parameters.is_empty() && self.item_reads == item_reads {
            self.formula_values.extend(position.map(|position| (position, body.clone())));
        }
        body
    }
}
