//! Which needs of a goal are independent of one another.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::need::Need;
use crate::model::{Action, Expr, ExprKind, ItemId, Line, LocalId, Model, Part, Reads, SetId, TableId, Type, Variable};
use crate::odds::group::group_by_key;

/// What can tie the drops of one line to those of another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Tie {
    Item(ItemId),
    /// Any item at all, where the rules work out which.
    Unknown,
    Variable(Variable),
    Set(SetId),
}

/// A table, and the items that each of its arguments can be.
type Use = (TableId, Vec<Option<Vec<ItemId>>>);

/// What one line was found to involve.
#[derive(Default)]
struct Knot {
    ties: Vec<Tie>,
    reads: Reads,
    entered: BTreeSet<Use>,
}

/// Which items come from lines that share no draw and no state.
pub(super) struct Ties<'m> {
    model: &'m Model,
    opened: bool,
    /// All that the table and its containers read and change.
    reads: Reads,
    /// The locals whose values change from roll to roll.
    drawn: BTreeSet<LocalId>,
    wanted: BTreeSet<ItemId>,
    /// The items that each local can stand for, where that is known.
    bound: FxHashMap<LocalId, Option<Vec<ItemId>>>,
    entered: BTreeSet<Use>,
    parents: FxHashMap<Tie, Tie>,
    /// The wanted items that some line names, as a drop or a part.
    pub named: BTreeSet<ItemId>,
    /// It may drop items that no line names.
    pub has_unknown: bool,
}

impl<'m> Ties<'m> {
    pub(super) fn new(model: &'m Model, table: TableId, needs: &[Need]) -> Self {
        let mut reads = Reads::default();
        needs.iter().for_each(|need| reads.include(&need.selection.reads_from(model, table)));
        let mut ties = Self {
            model,
            opened: needs.iter().any(|need| need.selection.opened),
            reads,
            drawn: BTreeSet::new(),
            wanted: needs.iter().flat_map(Need::items).copied().collect(),
            bound: FxHashMap::default(),
            entered: BTreeSet::new(),
            parents: FxHashMap::default(),
            named: BTreeSet::new(),
            has_unknown: false,
        };
        model[table].body.iter().for_each(|line| ties.line(line));
        if ties.has_unknown {
            ties.join(ties.wanted.clone().into_iter().map(Tie::Item).chain([Tie::Unknown]));
        }
        for need in needs {
            let shared = ties.changing(&need.selection.reads());
            if !need.each || !shared.is_empty() {
                ties.join(need.items().iter().copied().map(Tie::Item).chain(shared));
            }
        }
        ties
    }

    /// The needs in groups that are independent of one another, each with whether it hangs on state.
    pub(super) fn groups(&mut self, needs: &[Need]) -> Vec<(Vec<Need>, bool)> {
        let state = self.reads.sets_state.iter().map(|state| Tie::Variable(Variable::State(*state)));
        let state: Vec<_> = state.chain(self.reads.changes_sets.iter().copied().map(Tie::Set)).collect();
        let stateful: Vec<_> = state.into_iter().map(|tie| self.root(tie)).collect();
        let mut pieces = Vec::new();
        for need in needs {
            let items = group_by_key(need.items().iter().map(|item| (self.root(Tie::Item(*item)), *item)));
            pieces.extend(items.into_iter().map(|(root, items)| (Some(root), need.of_items(items))));
            pieces.extend(need.items().is_empty().then(|| (None, need.clone())));
        }
        let groups = group_by_key(pieces).into_iter();
        groups.map(|(root, needs)| (needs, root.is_some_and(|root| stateful.contains(&root)))).collect()
    }

    fn root(&mut self, tie: Tie) -> Tie {
        let path: Vec<_> = std::iter::successors(Some(tie), |tie| self.parents.get(tie).copied()).collect();
        let root = path[path.len() - 1];
        self.parents.extend(path[..path.len() - 1].iter().map(|tie| (*tie, root)));
        root
    }

    fn join(&mut self, ties: impl IntoIterator<Item = Tie>) {
        let roots: Vec<_> = ties.into_iter().map(|tie| self.root(tie)).collect();
        self.parents.extend(roots.iter().filter(|root| **root != roots[0]).map(|root| (*root, roots[0])));
    }

    /// What it reads or sets that is not the same on every roll.
    fn changing(&self, reads: &Reads) -> Vec<Tie> {
        let variables = reads.variables.iter().copied().chain(reads.sets_state.iter().copied().map(Variable::State));
        let variables = variables.filter(|variable| match variable {
            Variable::Input(_) => false,
            Variable::State(state) => self.reads.sets_state.contains(state),
            Variable::Local(local) => self.drawn.contains(local),
        });
        let sets = reads.sets.union(&reads.changes_sets).filter(|set| self.reads.changes_sets.contains(set));
        variables.map(Tie::Variable).chain(sets.copied().map(Tie::Set)).collect()
    }

    fn is_fixed(&self, expr: &Expr) -> bool {
        !expr.draws() && self.changing(&Reads::of_expr(expr)).is_empty()
    }

    /// Goes into whatever does the same on every roll. The rest is tied together.
    fn line(&mut self, line: &'m Line) {
        let is_certain = line.chance.is_none() && line.condition.iter().all(|condition| self.is_fixed(condition));
        let mut inner: Vec<&'m Line> = Vec::new();
        match &line.action {
            _ if !is_certain => self.tie_up(line),
            Action::Let { local, value } if self.is_fixed(value) => _ = self.bound.insert(*local, self.items(value)),
            Action::Block(body) | Action::Expanded { body, with: None, .. } => inner.extend(body.iter()),
            Action::Repeat { times, body } if self.is_fixed(times) => inner.extend(body.iter()),
            Action::If { condition, then, otherwise } if self.is_fixed(condition) => {
                inner.extend(then.iter().chain(otherwise.iter().flat_map(|lines| lines.iter())));
            }
            Action::Match(choice) if self.is_fixed(&choice.value) => {
                inner.extend(choice.arms.iter().map(|arm| &arm.body))
            }
            Action::Roll { table, arguments, with: None, .. } if arguments.iter().all(|it| self.is_fixed(it)) => {
                let own = self.enter(*table, arguments);
                if self.entered.insert(own) {
                    inner.extend(self.model[*table].body.iter());
                }
            }
            Action::Let { .. }
            | Action::Drop { .. }
            | Action::AddPart { .. }
            | Action::Nothing
            | Action::Roll { .. }
            | Action::Expanded { .. }
            | Action::Repeat { .. }
            | Action::First(_)
            | Action::Pick(_)
            | Action::If { .. }
            | Action::Match(_)
            | Action::Limit { .. }
            | Action::Try { .. }
            | Action::Distinct(_)
            | Action::Set { .. }
            | Action::EmptySet(_)
            | Action::SetProperty { .. }
            | Action::Invalid => self.tie_up(line),
        }
        inner.into_iter().for_each(|line| self.line(line));
    }

    /// The items that an expression can come to.
    fn items(&self, expr: &Expr) -> Option<Vec<ItemId>> {
        match expr.kind() {
            _ if expr.ty() != Type::Item => None,
            ExprKind::Constant(item) => Some(vec![ItemId::from_value(item)]),
            ExprKind::Variable(Variable::Local(local)) => self.bound.get(local)?.clone(),
            ExprKind::PickItem(candidates) => Some(candidates.iter().map(|candidate| candidate.item).collect()),
            ExprKind::If { then, otherwise, .. } => Some([self.items(then)?, self.items(otherwise)?].concat()),
            ExprKind::Match(choice) => {
                Some(choice.arms.iter().map(|arm| self.items(&arm.body)).collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }

    fn enter(&mut self, table: TableId, arguments: &[Expr]) -> Use {
        let items: Vec<_> = arguments.iter().map(|argument| self.items(argument)).collect();
        self.bound.extend(self.model[table].parameters.iter().copied().zip(items.clone()));
        (table, items)
    }

    fn tie_up(&mut self, line: &'m Line) {
        let mut knot = Knot { reads: Reads::of_lines(self.model, std::slice::from_ref(line)), ..Knot::default() };
        if let Action::Let { local, .. } = line.action {
            self.drawn.insert(local);
            knot.ties.push(Tie::Variable(Variable::Local(local)));
        }
        self.gather(&line.action, &mut knot);
        knot.ties.extend(self.changing(&knot.reads));
        self.join(knot.ties);
    }

    fn gather(&mut self, action: &'m Action, knot: &mut Knot) {
        if let Action::Let { local, value } = action {
            self.bound.insert(*local, self.items(value));
        }
        if let Action::Roll { table, arguments, .. } = action {
            self.gather_table(*table, arguments, knot);
        }
        if let Action::Drop { item, .. } | Action::AddPart { item, .. } = action {
            let items = self.items(item);
            if items.is_none() {
                self.has_unknown = true;
                knot.ties.push(Tie::Unknown);
                if self.opened {
                    knot.reads.include(&self.reads);
                }
            }
            for item in items.into_iter().flatten() {
                if self.wanted.contains(&item) {
                    self.named.insert(item);
                    knot.ties.push(Tie::Item(item));
                }
                if let Some(contents) = self.model[item].opens.filter(|_| self.opened) {
                    knot.reads.include(&self.model[contents].reads);
                    self.gather_table(contents, &[], knot);
                }
            }
        }
        action.each_part(&mut |part| {
            if let Part::Action(inner) = part {
                self.gather(inner, knot);
            }
        });
    }

    fn gather_table(&mut self, table: TableId, arguments: &[Expr], knot: &mut Knot) {
        if knot.entered.insert(self.enter(table, arguments)) {
            self.model[table].body.iter().for_each(|line| self.gather(&line.action, knot));
        }
    }
}
