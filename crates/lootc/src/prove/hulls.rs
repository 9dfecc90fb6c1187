//! The values that each parameter of a shared table can be given, over all its uses.

use super::order::Reached;
use super::search::{Symbols, Values};
use crate::model::{Action, Expr, Model};

/// For each table, one for each parameter. The conditions around a `roll` are not heeded.
pub(super) fn of(model: &Model, reached: &[Reached]) -> Vec<Vec<Values>> {
    let mut hulls: Vec<Vec<Values>> = vec![Vec::new(); model.tables.len()];
    let passes_arguments = |it: &&Reached| it.rolled.iter().any(|inner| !model[*inner].parameters.is_empty());
    for Reached { table, .. } in reached.iter().rev().filter(passes_arguments) {
        let mut symbols = Symbols::new(model);
        symbols.bind_parameters(&model[*table].parameters, &hulls[table.index()]);
        let value = |symbols: &mut Symbols, expr: &Expr| {
            // State may have been set since it was last read.
            symbols.forget_start();
            let term = symbols.lower(expr);
            symbols.hazards.clear();
            symbols.visits.clear();
            term
        };
        model[*table].each_action(&mut |action| {
            if let Action::Let { local, value: expr } = action {
                let term = value(&mut symbols, expr);
                symbols.locals.insert(*local, term);
            } else if let Action::Roll { table, arguments, .. } = action {
                let hull = &mut hulls[table.index()];
                for (position, argument) in arguments.iter().enumerate() {
                    let term = value(&mut symbols, argument);
                    let values = symbols.terms.values(term);
                    match hull.get_mut(position) {
                        Some(known) if known == values => {}
                        Some(known) => *known = known.either(values),
                        None => hull.push(values.clone()),
                    }
                }
            }
        });
    }
    hulls
}
