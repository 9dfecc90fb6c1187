//! A large `pick from`, lifted into a table that every place which says the same rolls.

use super::fingerprint::Fingerprint;
use crate::config::Sharing;
use crate::model::{About, Action, Expr, ExprKind, LocalId, Reads, TableOrigin, TagId, Variable};
use crate::resolve::Resolver;
use crate::resolve::lines::bare;
use crate::resolve::pick_from::RowPattern;

/// The most items in a `pick from` that stays where it is written.
const FEW: usize = 64;

impl Resolver<'_> {
    pub(in crate::resolve) fn is_worth_lifting(&self, items: usize) -> bool {
        match self.shared.sharing {
            Sharing::Never => false,
            Sharing::WhereItPays => items > FEW,
            Sharing::Always => true,
        }
    }

    /// Rolls the table for `pattern` over the items of `tag`. If there is none yet, `build` resolves the pick.
    pub(in crate::resolve) fn lifted(
        &mut self,
        tag: Option<TagId>,
        pattern: &RowPattern,
        build: impl FnOnce(&mut Self) -> Option<Action>,
    ) -> Option<Action> {
        let span = pattern.span;
        // With the text in the key, a message can quote any of the places.
        let mut fingerprint = Fingerprint::new(format!("{tag:?} {}", self.files.text(span)));
        let mut reads = Reads::of_lines(&self.model, pattern.with.as_deref().unwrap_or_default());
        for expr in pattern.exprs() {
            fingerprint.add_expr(expr);
            reads.add_expr(expr);
        }
        pattern.with.iter().for_each(|with| fingerprint.add_lines(with));
        let (key, mut outer) = fingerprint.finish();
        outer.retain(|local| !pattern.is_item(*local) && reads.variables.contains(&Variable::Local(*local)));
        let table = match self.shared.picks.get(&key) {
            Some(table) => *table,
            None => {
                let (parameters, pick) = self.with_parameters_for(&outer, build);
                let about = About { name: "pick from".into(), label: None, doc: None, span: Some(span) };
                let table =
                    self.shared_table(about, TableOrigin::PickFrom(span), parameters, [bare(pick?, span)].into());
                let table = self.add_table(table);
                self.shared.picks.insert(key, table);
                table
            }
        };
        let argument = |local| Expr::new(ExprKind::Variable(Variable::Local(local)), self.model[local].ty, span);
        Some(Action::Roll { table, arguments: outer.into_iter().map(argument).collect(), with: None, span })
    }

    /// Runs `work` while the names of the `outer` locals stand for new ones, which it gives too.
    fn with_parameters_for<T>(&mut self, outer: &[LocalId], work: impl FnOnce(&mut Self) -> T) -> (Vec<LocalId>, T) {
        let parameters = outer.iter().map(|local| {
            let local = self.model[*local].clone();
            self.new_local(local.name, local.ty, local.span)
        });
        let (parameters, values): (Vec<_>, Vec<_>) = parameters.unzip();
        let renamed = self.frame.mapped(|expr| {
            let is_it =
                |local: &LocalId| matches!(expr.kind(), ExprKind::Variable(it) if *it == Variable::Local(*local));
            outer.iter().position(is_it).map_or(expr, |position| &values[position]).clone()
        });
        let frame = std::mem::replace(&mut self.frame, renamed);
        let result = self.as_declaration(work);
        self.frame = frame;
        (parameters, result)
    }
}
