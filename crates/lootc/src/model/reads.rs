//! What a piece of the model depends on.

use std::collections::BTreeSet;

use super::{Action, Expr, ExprKind, InputId, Line, LocalId, Model, Part, PropertyId, SetId, StateId, Variable};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reads {
    /// Inputs, state, and locals that are bound outside the piece.
    pub variables: BTreeSet<Variable>,
    pub sets_state: BTreeSet<StateId>,
    /// The sets that it reads, as `distinct in` does too.
    pub sets: BTreeSet<SetId>,
    /// The sets that it adds to or empties.
    pub changes_sets: BTreeSet<SetId>,
    /// Read by `item.NAME`, from the drop or from a part.
    pub properties: BTreeSet<PropertyId>,
    /// Set on the drop or on a part.
    pub sets_properties: BTreeSet<PropertyId>,
    /// It reads the item, a property or the parts of the drop or of a part.
    pub drop: bool,
    /// It asks what the drop `holds`.
    pub parts: bool,
    pub adds_parts: bool,
    /// It has a `distinct` block.
    pub distinct: bool,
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

    /// Whether it sets a state variable or changes a set.
    pub fn changes_state(&self) -> bool {
        !(self.sets_state.is_empty() && self.changes_sets.is_empty())
    }

    pub fn include(&mut self, other: &Self) {
        let Self {
            variables,
            sets_state,
            sets,
            changes_sets,
            properties,
            sets_properties,
            drop,
            parts,
            adds_parts,
            distinct,
        } = other;
        self.variables.extend(variables);
        self.sets_state.extend(sets_state);
        self.sets.extend(sets);
        self.changes_sets.extend(changes_sets);
        self.properties.extend(properties);
        self.sets_properties.extend(sets_properties);
        self.drop |= drop;
        self.parts |= parts;
        self.adds_parts |= adds_parts;
        self.distinct |= distinct;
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
                match kind {
                    ExprKind::Let { local, .. } => {
                        self.variables.remove(&Variable::Local(*local));
                    }
                    ExprKind::InSet { set, .. } | ExprKind::SetSize(set) => self.sets.extend([set]),
                    ExprKind::Holds { .. } => (self.drop, self.parts) = (true, true),
                    _ => {}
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
            Action::Roll { table, .. } => self.include(&model[*table].reads),
            Action::AddPart { .. } => self.adds_parts = true,
            Action::EmptySet(set) => self.changes_sets.extend([set]),
            Action::Distinct(distinct) => {
                self.distinct = true;
                self.sets.extend(distinct.set);
                self.changes_sets.extend(distinct.set);
            }
            Action::Drop { .. }
            | Action::Nothing
            | Action::Block(_)
            | Action::Expanded { .. }
            | Action::Repeat { .. }
            | Action::First(_)
            | Action::Pick(_)
            | Action::If { .. }
            | Action::Match(_)
            | Action::Limit { .. }
            | Action::Try { .. }
            | Action::Invalid => {}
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
