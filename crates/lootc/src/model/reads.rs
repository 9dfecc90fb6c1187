//! What a piece of the model depends on.

use std::collections::BTreeSet;

use super::{Action, Expr, ExprKind, InputId, Line, LocalId, Model, Part, PropertyId, StateId, Variable};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reads {
    /// Inputs, state, and locals that are bound outside the piece.
    pub variables: BTreeSet<Variable>,
    pub sets_state: BTreeSet<StateId>,
    /// Read from the drop by `item.NAME`.
    pub properties: BTreeSet<PropertyId>,
    pub sets_properties: BTreeSet<PropertyId>,
    /// It reads the drop's item or one of its properties.
    pub drop: bool,
}

impl Reads {
    pub fn of_expr(expr: &Expr) -> Self {
        let mut reads = Self::default();
        reads.add_expr(expr);
        reads
    }

    /// The tables that the lines roll must have their own `reads` by now.
    pub fn of_lines(model: &Model, lines: &[Line]) -> Self {
        let mut reads = Self::default();
        let mut bound = Vec::new();
        for line in lines {
            line.each_part(&mut |part| reads.add_part(model, part, &mut bound));
        }
        reads.without(bound)
    }

    pub fn of_action(model: &Model, action: &Action) -> Self {
        let mut reads = Self::default();
        let mut bound = Vec::new();
        reads.add_part(model, Part::Action(action), &mut bound);
        reads.without(bound)
    }

    pub fn inputs(&self) -> impl Iterator<Item = InputId> {
        self.variables.iter().filter_map(|variable| match variable {
            Variable::Input(id) => Some(*id),
            _ => None,
        })
    }

    /// The state variables that it reads or sets.
    pub fn states(&self) -> BTreeSet<StateId> {
        let read = self.variables.iter().filter_map(|variable| match variable {
            Variable::State(id) => Some(*id),
            _ => None,
        });
        read.chain(self.sets_state.iter().copied()).collect()
    }

    pub fn add_expr(&mut self, expr: &Expr) {
        match expr.kind() {
            ExprKind::Variable(variable) => {
                self.variables.insert(*variable);
            }
            ExprKind::DropItem => self.drop = true,
            ExprKind::DropProperty(property) => {
                self.drop = true;
                self.properties.insert(*property);
            }
            kind => {
                kind.each_child(|child| self.add_expr(child));
                if let ExprKind::Let { local, .. } = kind {
                    self.variables.remove(&Variable::Local(*local));
                }
            }
        }
    }

    fn add_part(&mut self, model: &Model, part: Part, bound: &mut Vec<LocalId>) {
        let action = match part {
            Part::Expr(expr) => return self.add_expr(expr),
            Part::Action(action) => action,
        };
        match action {
            Action::Let { local, .. } => bound.push(*local),
            Action::Set { state, .. } => self.sets_state.extend([state]),
            Action::SetProperty { property, .. } => self.sets_properties.extend([property]),
            Action::Roll { table, .. } => {
                let rolled = &model[*table].reads;
                self.variables.extend(&rolled.variables);
                self.sets_state.extend(&rolled.sets_state);
                self.properties.extend(&rolled.properties);
                self.sets_properties.extend(&rolled.sets_properties);
                self.drop |= rolled.drop;
            }
            _ => {}
        }
        action.each_part(&mut |part| self.add_part(model, part, bound));
    }

    fn without(mut self, bound: Vec<LocalId>) -> Self {
        for local in bound {
            self.variables.remove(&Variable::Local(local));
        }
        self
    }
}

/// The inputs that a roll needs, and the `require`s that tie them together.
#[derive(Clone, Debug, Default)]
pub struct Needs {
    pub inputs: BTreeSet<InputId>,
    /// Positions in [`Model::requires`], ascending.
    pub requires: Vec<usize>,
}

impl Model {
    /// Whatever reads one input of a `require` needs them all, and so on through the others.
    pub fn needs(&self, read: impl IntoIterator<Item = InputId>) -> Needs {
        let mut needs = Needs { inputs: read.into_iter().collect(), requires: Vec::new() };
        if needs.inputs.is_empty() {
            return needs;
        }
        let mut waiting: Vec<_> =
            self.requires.iter().map(|require| Reads::of_expr(&require.condition)).enumerate().collect();
        while let Some(next) = waiting.iter().position(|(_, reads)| reads.inputs().any(|id| needs.inputs.contains(&id)))
        {
            let (position, reads) = waiting.swap_remove(next);
            needs.inputs.extend(reads.inputs());
            needs.requires.push(position);
        }
        needs.requires.sort_unstable();
        needs
    }
}
