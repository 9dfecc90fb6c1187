//! Puts formulas in place.

use super::functions::{FUNCTIONS, Function};
use super::index::{SymbolId, SymbolKind};
use super::scope::{Bound, Let};
use super::value::Value;
use super::{Resolver, fold};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::Expr;
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl Resolver<'_> {
    pub(super) fn call(&mut self, name: &Name, arguments: &[ast::Expr], span: Span) -> Option<Value> {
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
            self.value(expr);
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

    /// With no `values`, the template is on trial.
    pub(super) fn bind_parameters(&mut self, parameters: &[Name], values: Vec<Bound>, extent: Span) {
        let mut values = values.into_iter();
        parameters.iter().for_each(|parameter| self.bind(SymbolKind::Parameter, parameter, extent, values.next()));
    }

    /// What each parameter is given.
    pub(super) fn arguments(
        &mut self,
        template: SymbolId,
        parameters: &[Name],
        arguments: &[ast::Expr],
        span: Span,
    ) -> Option<Vec<Bound>> {
        let values: Vec<_> = arguments.iter().map(|argument| self.value(argument)).collect();
        if parameters.len() != arguments.len() {
            let about = &self.index[template].about;
            let parameters: Vec<_> = parameters.iter().map(|parameter| &*parameter.text).collect();
            let diagnostic = wrong_arguments(&about.name, &parameters, arguments.len(), span);
            return self.report(diagnostic.related(about.span?, "declared here"));
        }
        if arguments.len() > crate::limits::EXPANDED_DEPTH as usize {
            return self.too_deep(span);
        }
        values.into_iter().map(|value| self.drawn_once(value?).map(Bound::Value)).collect()
    }

    /// What each parameter stands for in a copy. Arguments that are not `stable` are added to `lets`.
    pub(super) fn hold_arguments(
        &mut self,
        parameters: &[Name],
        arguments: Vec<Bound>,
        stable: fn(&Expr) -> bool,
        lets: &mut Vec<Let>,
    ) -> Option<Vec<Bound>> {
        let held = parameters.iter().zip(arguments).map(|(parameter, argument)| match argument {
            Bound::Value(value) => self.hold(parameter, &value, stable, lets).map(Bound::Value),
            Bound::Alias(_) => Some(argument),
        });
        held.collect()
    }
}

pub(super) fn wrong_arguments(name: &str, parameters: &[&str], given: usize, span: Span) -> Diagnostic {
    let count = |number: usize| match number {
        0 => "no values".to_string(),
        1 => "1 value".to_string(),
        _ => format!("{number} values"),
    };
    let title = format!("`{name}` takes {}, but is given {}", count(parameters.len()), count(given));
    let usage = if parameters.is_empty() { name.to_string() } else { format!("{name}({})", parameters.join(", ")) };
    Diagnostic::new(codes::WRONG_ARGUMENTS, span, title).help(format!("write `{usage}`"))
}
