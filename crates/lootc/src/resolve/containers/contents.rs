//! The containers that a table may drop. Only constants rule a line out, so that the answer is the
//! same whether a table is shared or copied.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::model::{Action, Expr, ExprKind, ItemId, Line, LocalId, Model, Scope, TableId, Type, Variable};
use crate::number::Number;

/// The lists of arguments that one table is followed with, before its numbers are taken as unknown.
const MOST_USES: usize = 256;

type Containers = BTreeSet<ItemId>;

/// What is known of a local.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Known {
    value: Option<Number>,
    /// The containers that it may be.
    containers: Containers,
}

pub(super) struct Contents<'m> {
    model: &'m Model,
    locals: FxHashMap<LocalId, Known>,
    tables: FxHashMap<TableId, FxHashMap<Vec<Known>, Rc<Containers>>>,
}

impl Scope for Contents<'_> {
    fn value(&self, variable: Variable) -> Option<Number> {
        let Variable::Local(local) = variable else { return None };
        self.locals.get(&local)?.value.clone()
    }
}

impl<'m> Contents<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        Self { model, locals: FxHashMap::default(), tables: FxHashMap::default() }
    }

    pub(super) fn of_table(&mut self, table: TableId, mut arguments: Vec<Known>) -> Rc<Containers> {
        let uses = self.tables.entry(table).or_default();
        if uses.len() >= MOST_USES && !uses.contains_key(&arguments) {
            arguments.iter_mut().for_each(|argument| argument.value = None);
        }
        if let Some(known) = uses.get(&arguments) {
            return known.clone();
        }
        self.locals.extend(self.model[table].parameters.iter().copied().zip(arguments.iter().cloned()));
        let mut found = Containers::new();
        self.model[table].body.iter().for_each(|line| self.line(line, &mut found));
        self.tables.entry(table).or_default().entry(arguments).or_insert(Rc::new(found)).clone()
    }

    fn is_zero(&self, expr: &Expr) -> bool {
        self.model.eval(expr, self).is_ok_and(|value| value.is_zero())
    }

    fn line(&mut self, line: &Line, found: &mut Containers) {
        if !line.condition.iter().chain(&line.chance).any(|gate| self.is_zero(gate)) {
            self.action(&line.action, found);
        }
    }

    fn action(&mut self, action: &Action, found: &mut Containers) {
        let blocks = match action {
            Action::Let { local, value } => {
                let known = self.known(value);
                return drop(self.locals.insert(*local, known));
            }
            Action::Drop { item, .. } => return found.extend(self.known(item).containers),
            Action::Roll { table, arguments, .. } => {
                let arguments = arguments.iter().map(|argument| self.known(argument)).collect();
                return found.extend(self.of_table(*table, arguments).iter());
            }
            Action::Pick(pick) => {
                for row in &pick.rows {
                    if !row.condition.iter().chain(&row.odds).any(|gate| self.is_zero(gate)) {
                        self.action(&row.action, found);
                    }
                }
                return;
            }
            Action::Match(choice) => {
                let taken = self.model.eval(&choice.value, self).ok().and_then(|value| choice.arm_for(&value));
                return taken
                    .map_or(&choice.arms[..], std::slice::from_ref)
                    .iter()
                    .for_each(|arm| self.line(&arm.body, found));
            }
            Action::If { condition, then, otherwise } => {
                let holds = self.model.eval(condition, self).ok().map(|value| !value.is_zero());
                [Some(then).filter(|_| holds != Some(false)), otherwise.as_ref().filter(|_| holds != Some(true))]
            }
            Action::Block(body)
            | Action::First(body)
            | Action::Expanded { body, .. }
            | Action::Repeat { body, .. }
            | Action::Limit { body, .. } => [Some(body), None],
            Action::Try { body, otherwise, .. } => [Some(body), otherwise.as_ref()],
            Action::Distinct(distinct) => [Some(&distinct.body), None],
            // A part is not opened.
            Action::AddPart { .. }
            | Action::Nothing
            | Action::Set { .. }
            | Action::EmptySet(_)
            | Action::SetProperty { .. }
            | Action::Invalid => return,
        };
        blocks.into_iter().flatten().flat_map(|block| block.iter()).for_each(|line| self.line(line, found));
    }

    fn known(&mut self, expr: &Expr) -> Known {
        let value = self.model.eval(expr, self).ok();
        let mut containers = match (&value, expr.kind()) {
            _ if expr.ty() != Type::Item => Containers::new(),
            (Some(item), _) => [ItemId::from_value(item)].into(),
            (_, ExprKind::Variable(Variable::Local(local))) => {
                self.locals.get(local).cloned().unwrap_or_default().containers
            }
            (_, ExprKind::PickItem(candidates)) => {
                let open = candidates
                    .iter()
                    .filter(|it| !it.condition.iter().chain([&it.weight]).any(|gate| self.is_zero(gate)));
                open.map(|candidate| candidate.item).collect()
            }
            (_, ExprKind::If { then, otherwise, .. }) => self.any_of([then, otherwise]),
            (_, ExprKind::Match(choice)) => self.any_of(choice.arms.iter().map(|arm| &arm.body)),
            (_, ExprKind::Let { local, value, body }) => {
                let known = self.known(value);
                self.locals.insert(*local, known);
                self.known(body).containers
            }
            _ => Containers::new(),
        };
        containers.retain(|item| self.model[*item].opens.is_some());
        Known { value, containers }
    }

    fn any_of<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Containers {
        exprs.into_iter().flat_map(|expr| self.known(expr).containers).collect()
    }
}
