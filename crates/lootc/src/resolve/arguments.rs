//! What the parameters of a formula or a table are given: values, tags, or state itself.

use super::Resolver;
use super::index::{SymbolId, SymbolKind};
use super::scope::{Alias, Bound, Let};
use crate::diagnostic::{Diagnostic, codes};
use crate::model::Expr;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind as Written, Name, Parameter};

impl Resolver<'_> {
    /// With no `values`, the template is on trial.
    pub(super) fn bind_parameters(&mut self, parameters: &[Parameter], values: Vec<Bound>, extent: Span) {
        let mut values = values.into_iter();
        for Parameter { name, is_state } in parameters {
            let bound = values.next().or(is_state.then_some(Bound::Alias(Alias::SomeState)));
            self.bind(SymbolKind::Parameter, name, extent, bound);
        }
    }

    /// What each parameter is given.
    pub(super) fn arguments(
        &mut self,
        template: SymbolId,
        parameters: &[Parameter],
        arguments: &[ast::Expr],
        span: Span,
    ) -> Option<Vec<Bound>> {
        if parameters.len() != arguments.len() {
            self.check_only(arguments);
            let about = &self.index[template].about;
            let parameters: Vec<_> = parameters.iter().map(|parameter| &*parameter.name.text).collect();
            let diagnostic = wrong_arguments(&about.name, &parameters, arguments.len(), span);
            return self.report(diagnostic.related(about.span?, "declared here"));
        }
        let given = parameters.iter().zip(arguments).map(|(parameter, argument)| match parameter.is_state {
            true => self.state_argument(&parameter.name, argument).map(Bound::Alias),
            false => self.argument(argument),
        });
        let given: Vec<_> = given.collect();
        if arguments.len() > crate::limits::EXPANDED_DEPTH as usize {
            return self.too_deep(span);
        }
        given.into_iter().collect()
    }

    pub(super) fn argument(&mut self, argument: &ast::Expr) -> Option<Bound> {
        let tag = match &*argument.kind {
            Written::Tag(tag) => Some(self.tag(tag)?),
            Written::Name(name) => self.tag_parameter(name),
            _ => None,
        };
        if let Some(tag) = tag {
            return Some(Bound::Alias(Alias::Tag(tag)));
        }
        let value = self.value(argument)?;
        self.drawn_once(value).map(Bound::Value)
    }

    /// The tag that a name stands for, if it is a parameter that was given one.
    pub(super) fn tag_parameter(&mut self, name: &Name) -> Option<crate::model::TagId> {
        let binding = self.frame.get(&name.text)?;
        let Some(Bound::Alias(Alias::Tag(tag))) = binding.bound else { return None };
        self.mention(name, binding.symbol).map(|()| tag)
    }

    fn state_argument(&mut self, parameter: &Name, argument: &ast::Expr) -> Option<Alias> {
        if let Written::Name(name) = &*argument.kind
            && self
                .names
                .global(&name.text)
                .is_none_or(|global| global.kind == SymbolKind::State || self.frame.get(&name.text).is_some())
        {
            return self.state(name);
        }
        self.argument(argument)?;
        let title =
            format!("`{}` takes a state variable itself, and {} is not one", parameter.text, self.quote(argument.span));
        let diagnostic =
            Diagnostic::new(codes::WRONG_TYPE, argument.span, title).related(parameter.span, "a `state` parameter");
        self.report(diagnostic.help("give the name of a state variable, or remove `state` from the parameter"))
    }

    /// What each parameter stands for in a copy. Arguments that are not `stable` are added to `lets`.
    pub(super) fn hold_arguments(
        &mut self,
        parameters: &[Parameter],
        arguments: Vec<Bound>,
        stable: fn(&Expr) -> bool,
        lets: &mut Vec<Let>,
    ) -> Option<Vec<Bound>> {
        let held = parameters.iter().zip(arguments).map(|(parameter, argument)| match argument {
            Bound::Value(value) => self.hold(&parameter.name, &value, stable, lets).map(Bound::Value),
            Bound::Alias(_) => Some(argument),
        });
        held.collect()
    }

    /// A tag, or a parameter that holds one, where a value is needed.
    pub(super) fn misplaced_tag<T>(&mut self, span: Span) -> Option<T> {
        let title = format!("{} is a tag, but a value is needed here", self.quote(span));
        let help = format!("to drop one of its items, write `pick from {}`", self.files.text(span));
        self.report(Diagnostic::new(codes::WRONG_TYPE, span, title).help(help))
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
