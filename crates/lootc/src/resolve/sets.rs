//! State, as a line or an argument names it, and the sets among it.

use super::Resolver;
use super::index::SymbolKind;
use super::lines::Place;
use super::scope::{Alias, Bound, Frame};
use super::value::{PLAIN, Value};
use crate::diagnostic::{Diagnostic, codes};
use crate::model::{Action, Expr, ExprKind, ItemId, SetId, StateId, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

impl Resolver<'_> {
    /// Works out what each set can hold, once the items are known.
    pub(super) fn complete_sets(&mut self) {
        for (position, entry) in self.names.sets.entries.iter().enumerate() {
            self.start(Frame::default());
            match self.members(entry.syntax) {
                Some(members) => self.model.sets[position].members = members,
                None => self.give_up_on(entry.symbol),
            }
        }
    }

    fn members(&mut self, written: &ast::Items) -> Option<Vec<ItemId>> {
        let (scope, place) = (self.scope(&written.scope), "the `where` of a set");
        let Some(condition) = &written.filter else { return self.listed(scope?).map(|items| items.to_vec()) };
        let filter = self.per_item(condition.span, |this| this.certain(condition, Type::Bool, place));
        let (items, filter) = (self.listed(scope?)?, filter?);
        let passes = self.declared_values(&filter, &items, condition.span, place)?;
        let members = items.iter().zip(passes).filter(|(_, passes)| passes.as_ref().is_some_and(|it| !it.is_zero()));
        Some(members.map(|(item, _)| *item).collect())
    }

    /// The state variable or the set that a name stands for.
    pub(super) fn state(&mut self, name: &Name) -> Option<Alias> {
        if let Some(binding) = self.frame.get(&name.text).cloned() {
            self.mention(name, binding.symbol);
            if let Some(Bound::Alias(alias @ (Alias::State(_) | Alias::Set(_) | Alias::SomeState))) = binding.bound {
                return Some(alias).filter(|alias| *alias != Alias::SomeState);
            }
            let declared = &self.index[binding.symbol];
            let (kind, span) = (declared.kind, declared.about.span?);
            let title = format!("`{}` is {}, which holds a value and is not state", name.text, kind.a_noun());
            let diagnostic = Diagnostic::new(codes::WRONG_TYPE, name.span, title);
            return self.report(match kind {
                SymbolKind::Parameter => {
                    diagnostic.fix("to take a state variable itself", Span { end: span.start, ..span }, "state ")
                }
                _ => diagnostic.related(span, "declared here").help("name the state variable itself"),
            });
        }
        let Some(global) = self.names.global(&name.text).filter(|global| global.kind == SymbolKind::State) else {
            return self.unknown(SymbolKind::State, name, self.names.states.symbols().chain(self.names.sets.symbols()));
        };
        self.mention(name, global.symbol)?;
        let position = global.position as u32;
        Some(if global.is_set { Alias::Set(SetId(position)) } else { Alias::State(StateId(position)) })
    }

    pub(super) fn may_be_set(&self, name: &Name) -> bool {
        match self.frame.get(&name.text) {
            Some(binding) => matches!(binding.bound, Some(Bound::Alias(Alias::Set(_) | Alias::SomeState))),
            None => self.names.sets.find(&name.text).is_some(),
        }
    }

    /// `help` is for a name that stands for something else.
    pub(super) fn set(&mut self, name: &Name, help: &str) -> Option<SetId> {
        let binding = self.frame.get(&name.text).map(|binding| binding.symbol);
        let is_parameter = binding.is_some_and(|symbol| self.index[symbol].kind == SymbolKind::Parameter);
        let Some(symbol) = binding.or_else(|| Some(self.names.global(&name.text)?.symbol)) else {
            let declare = format!("declare it: `state {}: set of #tag`", name.text);
            return self.report_unknown(
                name,
                format!("there is no set `{}`", name.text),
                self.names.sets.symbols(),
                declare,
            );
        };
        if (is_parameter || self.may_be_set(name))
            && let Alias::Set(set) = self.state(name)?
        {
            return Some(set);
        }
        self.mention(name, symbol)?;
        self.not_a_set(name.span, help)
    }

    pub(super) fn not_a_set<T>(&mut self, span: Span, help: &str) -> Option<T> {
        self.report(Diagnostic::new(codes::WRONG_TYPE, span, format!("{} is not a set", self.quote(span))).help(help))
    }

    pub(super) fn set_as_value<T>(&mut self, name: &Name) -> Option<T> {
        let title = format!("`{}` is a set, so it has no value of its own", name.text);
        let help =
            format!("write `size({0})` or `gem in {0}`; to pass it on, write `state` before the parameter", name.text);
        self.report(Diagnostic::new(codes::WRONG_TYPE, name.span, title).help(help))
    }

    pub(super) fn set_size(&mut self, name: &Name, span: Span) -> Option<Value> {
        let set = self.set(name, "`size` counts the items in a set, as in `size(owned)`")?;
        Some(Value::new(Expr::new(ExprKind::SetSize(set), PLAIN, span), span))
    }

    pub(super) fn in_set(&mut self, item: &ast::Expr, set: &Name, span: Span) -> Option<Expr> {
        let set = self.set(set, "after `in` comes a set, or both ends of a range: `level in 10..19`");
        let item = if set.is_some() { self.typed(item, Type::Item) } else { self.value(item).and(None) };
        Some(Expr::new(ExprKind::InSet { item: item?, set: set? }, Type::Bool, span))
    }

    pub(super) fn set_state(&mut self, name: &Name, value: &ast::Expr, span: Span, place: Place) -> Option<Action> {
        let state = match self.state(name) {
            Some(Alias::State(state)) => Some(state),
            Some(_) => {
                let title = format!("`{}` is a set, so `set` can only empty it", name.text);
                let help =
                    format!("write `set {0} = nothing`; to add what drops, write `distinct in {0} {{ … }}`", name.text);
                return self.report(Diagnostic::new(codes::WRONG_TYPE, span, title).help(help));
            }
            None => None,
        };
        // On trial, the names in the value must still be noted.
        let value = match state {
            None if self.frame.on_trial && self.frame.get(&name.text).is_some() => self.value(value).and(None),
            _ => self.value_of(value, state.map(|state| self.model[state].domain.ty)),
        };
        self.check_may_set(span, "this line sets state", place)?;
        Some(Action::Set { state: state?, value: value? })
    }

    pub(super) fn empty_set(&mut self, name: &Name, span: Span, place: Place) -> Option<Action> {
        let set = self.set(name, "only a set can hold `nothing`; give other state a value, such as `0`");
        self.check_may_set(span, "this line sets state", place)?;
        Some(Action::EmptySet(set?))
    }
}
