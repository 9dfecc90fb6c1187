//! A table with parameters, resolved once for each signature.

use std::rc::Rc;

use crate::config::Sharing;
use crate::model::{Expr, TableId, TableOrigin, Type};
use crate::resolve::Resolver;
use crate::resolve::index::{Mention, SymbolId};
use crate::resolve::lines::Place;
use crate::resolve::scope::Bound;
use crate::resolve::value::{Literal, Reading, Value};
use crate::source::Span;
use crate::syntax::ast::Parameter;

/// The most lines and operations in a table that is copied to each use, where its constants fold.
const SMALL: usize = 120;

/// A table, by its position among the names, and all that its arguments decide about its text.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Signature(usize, Vec<Argument>);

#[derive(Clone, PartialEq, Eq, Hash)]
enum Argument {
    /// The type of each reading. Each is a parameter of its own.
    Value(Vec<Type>),
    Name(crate::resolve::scope::Alias),
}

#[derive(Clone)]
pub(super) enum Instance {
    /// Its text has a meaning only for constant arguments, as when a parameter is a pattern.
    NeedsConstants,
    Small,
    Shared(Rc<Call>),
}

pub(super) struct Call {
    table: TableId,
    /// The parameters that the text took as the meaning of an ambiguous argument.
    chosen: Vec<usize>,
    /// The mistakes in it that depend on the signature, by position among the diagnostics.
    mistakes: Vec<usize>,
}

impl Instance {
    pub(super) fn table(&self) -> Option<TableId> {
        match self {
            Self::Shared(call) => Some(call.table),
            Self::NeedsConstants | Self::Small => None,
        }
    }
}

/// Stands in a mention for whatever the argument of a parameter mentions.
fn placeholder(parameter: usize) -> SymbolId {
    SymbolId(u32::MAX - parameter as u32)
}

impl Resolver<'_> {
    /// The shared table for a use, and the arguments to give it. None if the use needs a copy.
    pub(in crate::resolve) fn instance(
        &mut self,
        position: usize,
        arguments: &[Bound],
        span: Span,
    ) -> Option<(TableId, Vec<Expr>)> {
        if self.shared.sharing == Sharing::Never {
            return None;
        }
        let argument = |bound: &Bound| match bound {
            Bound::Value(value) => Argument::Value(value.readings().iter().map(|reading| reading.expr.ty()).collect()),
            Bound::Alias(alias) => Argument::Name(*alias),
        };
        let signature = Signature(position, arguments.iter().map(argument).collect());
        let symbol = self.names.tables.entries[position].symbol;
        let instance = match self.shared.instances.get(&signature) {
            Some(Instance::Small) if self.budget.is_running_low() => None,
            known => known.cloned(),
        };
        let instance = instance.unwrap_or_else(|| {
            let instance = self.inside(symbol, span, |this| this.instantiate(position, arguments));
            self.shared.instances.insert(signature, instance.clone());
            instance
        });
        let Instance::Shared(call) = instance else { return None };
        if !call.mistakes.is_empty() {
            self.inside(symbol, span, |this| {
                call.mistakes.iter().for_each(|mistake| this.reporter.blame_uses(*mistake))
            });
        }
        let values = arguments.iter().filter_map(Bound::value);
        let readings = values.flat_map(|value| value.readings().iter().map(|it| (it, value.readings().len() == 1)));
        let passed = readings.enumerate().map(|(parameter, (reading, is_only))| {
            if is_only || call.chosen.contains(&parameter) {
                self.index.mentions.extend(&reading.mentions);
            }
            reading.expr.clone()
        });
        Some((call.table, passed.collect()))
    }

    fn instantiate(&mut self, position: usize, arguments: &[Bound]) -> Instance {
        let entry = &self.names.tables.entries[position];
        let (written, mut parameters) = (entry.syntax, Vec::new());
        let bound = written.parameters.iter().zip(arguments).map(|(Parameter { name, .. }, argument)| {
            let Bound::Value(value) = argument else { return Some(argument.clone()) };
            let readings = value.readings().iter().map(|reading| {
                let (local, expr) = self.new_local(name.text.clone(), reading.expr.ty(), name.span);
                let mention = Mention { span: name.span, symbol: placeholder(parameters.len()) };
                parameters.push(local);
                Reading { expr, mentions: (value.readings().len() > 1).then_some(mention).into_iter().collect() }
            });
            Value::among(readings.collect(), Literal::No, name.span).map(Bound::Value)
        });
        let bound = bound.flatten().collect();
        let (tables, mentions) = (self.model.tables.len(), self.index.mentions.len());
        let attempt = self.reporter.begin_attempt();
        let body = self.as_declaration(|this| {
            this.bind_parameters(&written.parameters, bound, written.body.span);
            this.block(&written.body, Place::default())
        });
        let is_placeholder = |mention: &mut Mention| mention.symbol > placeholder(parameters.len());
        let chosen = self.index.mentions.extract_if(mentions.., is_placeholder);
        let mut chosen: Vec<_> = chosen.map(|mention| (u32::MAX - mention.symbol.0) as usize).collect();
        chosen.sort_unstable();
        chosen.dedup();
        let Some(mistakes) = self.reporter.end_attempt(attempt) else {
            self.keep_tables(tables);
            return Instance::NeedsConstants;
        };
        let table = self.shared_table(self.index[entry.symbol].about.clone(), TableOrigin::Instance, parameters, body);
        if self.shared.sharing == Sharing::WhereItPays && table.1.size <= SMALL && !self.budget.is_running_low() {
            self.keep_tables(tables);
            return Instance::Small;
        }
        Instance::Shared(Rc::new(Call { table: self.add_table(table), chosen, mistakes }))
    }
}
