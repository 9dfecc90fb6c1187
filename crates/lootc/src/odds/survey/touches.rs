//! What the needed pieces of the rules read and write.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::needed::Needed;
use super::{Survey, constant_item, remembered};
use crate::model::{Action, Expr, ExprKind, InputId, ItemId, Line, LocalId, Reads, SetId, Variable};
use crate::odds::memory::Cell;

/// Something that a line can depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Key {
    Input(InputId),
    Local(LocalId),
    Cell(Cell),
    Set(SetId),
    /// Whether an item has dropped, in any `distinct` block or set.
    Item(ItemId),
    /// The same of an item that is not known yet. Once the kinds are, they stand in its place.
    AnyItem,
    /// That drops leave marks at all.
    Marks,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Touches {
    pub reads: BTreeSet<Key>,
    /// Apart from the marks of drops, which are read too.
    pub writes: BTreeSet<Key>,
}

impl Touches {
    fn include(&mut self, other: &Self) {
        self.reads.extend(&other.reads);
        self.writes.extend(&other.writes);
    }
}

pub(crate) struct BlockTouches {
    /// For each line, whether it has to be run.
    pub needed: Vec<bool>,
    /// The position of the last line that reads each key.
    pub last_reads: FxHashMap<Key, usize>,
    pub all: Rc<Touches>,
}

impl<'m> Survey<'m> {
    /// In a `first`, a line that does not matter can still keep a later one from being reached.
    pub(crate) fn touches_of_block(&self, lines: &'m [Line], counting: bool, first: bool) -> Rc<BlockTouches> {
        remembered(&self.plan.blocks, (lines.as_ptr(), counting, first), || {
            let (mut needed, mut last_reads) = (vec![false; lines.len()], FxHashMap::default());
            let (mut all, mut later) = (Touches::default(), false);
            for (position, line) in lines.iter().enumerate().rev() {
                needed[position] = match &line.action {
                    Action::Let { local, .. } => all.reads.remove(&Key::Local(*local)),
                    action => counting || (first && later) || self.matters(action),
                };
                if needed[position] {
                    let mut own = Touches::default();
                    self.add(Needed::Line(line, counting), &mut own);
                    own.reads.iter().for_each(|key| _ = last_reads.entry(*key).or_insert(position));
                    all.include(&own);
                    later = true;
                }
            }
            Rc::new(BlockTouches { needed, last_reads, all: Rc::new(all) })
        })
    }

    pub(crate) fn touches_of_action(&self, action: &'m Action, counting: bool) -> Rc<Touches> {
        remembered(&self.plan.actions, (std::ptr::from_ref(action), counting), || {
            let mut touches = Touches::default();
            self.add(Needed::Action(action, counting), &mut touches);
            Rc::new(touches)
        })
    }

    /// What the question reads.
    pub(crate) fn asked(&self) -> &Rc<Touches> {
        self.plan.asked.get_or_init(|| {
            let (focus, mut touches) = (&self.plan.focus, Touches::default());
            focus.exprs().for_each(|expr| self.add_expr(expr, &mut touches));
            touches.reads.extend(focus.split.property.map(Cell::Property).map(Key::Cell));
            Rc::new(touches)
        })
    }

    pub(super) fn add(&self, piece: Needed<'m>, touches: &mut Touches) {
        match piece {
            Needed::Expr(expr) => self.add_expr(expr, touches),
            Needed::Item(item) => {
                self.add_expr(item, touches);
                if self.plan.slice.marks() {
                    self.add_item(constant_item(item), &mut touches.reads);
                }
            }
            Needed::Table(table, _) if self.is_plain(table) => {
                touches.reads.extend(self.model[table].reads.inputs().map(Key::Input));
            }
            Needed::Block(lines, counting) | Needed::First(lines, counting) => {
                touches.include(&self.touches_of_block(lines, counting, matches!(piece, Needed::First(..))).all);
            }
            Needed::Table(table, _) => {
                self.inside(piece, &mut |body| self.add(body, touches));
                self.model[table].parameters.iter().for_each(|local| _ = touches.reads.remove(&Key::Local(*local)));
            }
            Needed::Action(action, _) => {
                self.add_effect(action, touches);
                self.inside(piece, &mut |inner| self.add(inner, touches));
            }
            Needed::Line(..) | Needed::Row(..) => self.inside(piece, &mut |inner| self.add(inner, touches)),
        }
    }

    fn add_effect(&self, action: &Action, touches: &mut Touches) {
        let sizes = self.plan.slice.sets.iter().map(|set| Key::Cell(Cell::Size(*set)));
        match action {
            Action::Set { state, .. } => touches.writes.extend([Key::Cell(Cell::State(*state))]),
            Action::SetProperty { property, .. } => touches.writes.extend([Key::Cell(Cell::Property(*property))]),
            Action::EmptySet(set) => {
                touches.writes.insert(Key::Cell(Cell::Size(*set)));
                self.add_item(None, &mut touches.writes);
            }
            Action::Distinct(distinct) => {
                touches.reads.extend(distinct.set.map(Key::Set).into_iter().chain([Key::Marks]))
            }
            Action::Drop { .. } => touches.writes.extend(sizes),
            Action::AddPart { item, .. } => {
                let all = self.plan.slice.watchers.iter().map(|holds| &holds.0);
                let watchers: Vec<_> =
                    constant_item(item).map_or_else(|| all.collect(), |item| self.watchers(item).collect());
                for holds in watchers {
                    touches.writes.insert(Key::Cell(Cell::Holds(holds.address())));
                    if !is_late(holds) {
                        holds.kind().each_child(|filter| self.add_expr(filter, touches));
                    }
                }
            }
            Action::Pick(_) => {
                // Of a set whose members are open, the size may still show that a pick cannot run out.
                touches.reads.extend(self.plan.slice.open_sets.iter().map(|set| Key::Cell(Cell::Size(*set))));
            }
            Action::Let { .. }
            | Action::Nothing
            | Action::Block(_)
            | Action::Roll { .. }
            | Action::Expanded { .. }
            | Action::Repeat { .. }
            | Action::First(_)
            | Action::If { .. }
            | Action::Match(_)
            | Action::Limit { .. }
            | Action::Try { .. }
            | Action::Invalid => {}
        }
    }

    fn add_item(&self, item: Option<ItemId>, keys: &mut BTreeSet<Key>) {
        let slice = &self.plan.slice;
        match item {
            Some(item) => keys.extend(slice.marked_for(item).map(|item| Key::Item(slice.alike.leader(item)))),
            None => {
                slice.alike.kinds().for_each(|kind| self.add_item(Some(kind[0]), keys));
                keys.insert(Key::AnyItem);
            }
        }
    }

    fn add_expr(&self, expr: &Expr, touches: &mut Touches) {
        expr.kind().each_child(|child| self.add_expr(child, touches));
        let reads = &mut touches.reads;
        match expr.kind() {
            ExprKind::Variable(Variable::Input(input)) => reads.extend([Key::Input(*input)]),
            ExprKind::Variable(Variable::Local(local)) => reads.extend([Key::Local(*local)]),
            ExprKind::Variable(Variable::State(state)) => reads.extend([Key::Cell(Cell::State(*state))]),
            ExprKind::Let { local, .. } => _ = reads.remove(&Key::Local(*local)),
            ExprKind::DropProperty(property) => reads.extend([Key::Cell(Cell::Property(*property))]),
            ExprKind::Holds { .. } => {
                reads.insert(Key::Cell(Cell::Holds(expr.address())));
                self.plan.holds.borrow_mut().insert(expr.address(), expr.clone());
            }
            ExprKind::InSet { item, set } => {
                reads.extend([Key::Set(*set), Key::Marks]);
                self.add_item(constant_item(item), reads);
            }
            ExprKind::SetSize(set) => reads.extend([Key::Set(*set), Key::Cell(Cell::Size(*set)), Key::Marks]),
            ExprKind::PickItem(candidates) if self.plan.slice.marks() => {
                candidates.iter().for_each(|candidate| self.add_item(Some(candidate.item), reads));
            }
            _ => {}
        }
    }
}

/// Whether a `holds` reads what may differ between the making of a part and the test. The parts
/// are then listed; otherwise one flag says whether any has met it.
pub(crate) fn is_late(holds: &Expr) -> bool {
    let reads = Reads::of_expr(holds);
    reads.inputs().count() < reads.variables.len() || !reads.sets.is_empty()
}
