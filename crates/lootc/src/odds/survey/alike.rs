//! Kinds of items: swapping two of a kind changes neither the rules nor the question, so it is
//! enough to count them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::needed::Needed;
use super::shape::{Shape, Token};
use super::{Survey, constant_item, own_drop, remembered};
use crate::model::{Action, Binary, Expr, ExprKind, ItemId, Match, Pick, PickKind, PropertyId, Row, TagId, Type};
use crate::number::{Number, whole};
use crate::odds::group::group_by_key;
use crate::odds::{Case, Routes};

/// Every item that the needed rules mention, by kind.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Alike {
    /// Each is sorted, and goes by its first item.
    kinds: Vec<Vec<ItemId>>,
    /// The position of each item's kind; sorted.
    positions: Vec<(ItemId, usize)>,
    /// Where figures are wanted item by item: the item that is singled out to stand for a kind, by that kind's first.
    pub samples: BTreeMap<ItemId, ItemId>,
}

/// The rows of a pick that are drawn as one.
pub(crate) enum Group {
    Row(usize),
    /// By the kind's first item, with the position of the row of each of its items.
    Kind(ItemId, Vec<usize>),
}

impl Alike {
    pub(super) fn new<'m>(survey: &Survey<'m>, roots: Vec<Needed<'m>>, case: &Case) -> Self {
        let focus = &survey.plan.focus;
        let mut mentions = Mentions::default();
        mentions.properties.extend(focus.split.property);
        focus.exprs().chain(focus.conditions.iter().map(|expr| &expr.0)).for_each(|expr| mentions.expr(expr, None));
        survey.walk(roots, |piece, waiting| mentions.piece(survey, piece, waiting));
        let reads_sets = !survey.plan.reads.sets.is_empty();
        // A `with` on a rolled table sees its drops when they have lost their names, and so does the next roll.
        let apart = (mentions.decorates && mentions.identifies) || (focus.carrying && reads_sets);
        let by_member = (focus.split.items || reads_sets).then_some(case);
        let items: BTreeSet<_> = mentions.rows.keys().chain(&mentions.named).copied().collect();
        let signatures = items.into_iter().map(|item| {
            let signature = mentions.signature(survey, item, by_member).filter(|_| !apart);
            (signature.ok_or(item), item)
        });
        let mut alike = Self::default();
        for (_, mut kind) in group_by_key(signatures) {
            if focus.split.items && kind.len() > 1 && [false, true].iter().any(|part| survey.watches(kind[0], *part)) {
                let sample = kind.remove(0);
                alike.samples.insert(kind[0], sample);
                alike.kinds.push(vec![sample]);
            }
            alike.kinds.push(kind);
        }
        let kinds = alike.kinds.iter().enumerate();
        alike.positions = kinds.flat_map(|(at, kind)| kind.iter().map(move |item| (*item, at))).collect();
        alike.positions.sort_unstable();
        alike
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = &[ItemId]> {
        self.kinds.iter().map(Vec::as_slice)
    }

    /// Empty for an item that is not mentioned.
    pub(crate) fn kind(&self, item: ItemId) -> &[ItemId] {
        let found = self.positions.binary_search_by_key(&item, |(item, _)| *item);
        found.map_or(&[], |found| &self.kinds[self.positions[found].1])
    }

    pub(crate) fn leader(&self, item: ItemId) -> ItemId {
        self.kind(item).first().copied().unwrap_or(item)
    }

    /// Whether its figures are copied from another item's.
    pub(crate) fn is_copied(&self, item: ItemId) -> bool {
        !self.samples.is_empty() && self.samples.contains_key(&self.leader(item))
    }

    pub(crate) fn has_crowds(&self) -> bool {
        self.kinds.len() < self.positions.len()
    }
}

impl Survey<'_> {
    /// The groups of the pick at `address`, whose rows drop these items.
    pub(crate) fn groups(&self, address: usize, items: impl Iterator<Item = Option<ItemId>>) -> Rc<[Group]> {
        let alike = &self.plan.slice.alike;
        remembered(&self.plan.groups, address, || {
            let rows = items.enumerate().map(|(position, item)| {
                let crowd = item.map(|item| alike.kind(item)).filter(|kind| kind.len() > 1);
                (crowd.map(|kind| kind[0]).ok_or(position), (item, position))
            });
            let groups = group_by_key(rows).into_iter().flat_map(|(kind, mut rows)| {
                rows.sort_unstable();
                let positions = rows.iter().map(|(_, position)| *position);
                match kind {
                    Ok(kind) if rows.iter().filter_map(|row| row.0).eq(alike.kind(kind).iter().copied()) => {
                        vec![Group::Kind(kind, positions.collect())]
                    }
                    _ => positions.map(Group::Row).collect(),
                }
            });
            groups.collect()
        })
    }
}

/// All that can tell an item from another.
#[derive(Default)]
struct Mentions {
    /// For each item, the picks that have a row for it, and the shape of that row; both by number.
    rows: FxHashMap<ItemId, Vec<(usize, usize)>>,
    picks: FxHashMap<(usize, bool), usize>,
    shapes: FxHashMap<Vec<Token>, usize>,
    draws_seen: FxHashSet<usize>,
    /// The items that stand anywhere else.
    named: BTreeSet<ItemId>,
    properties: BTreeSet<PropertyId>,
    tags: BTreeSet<TagId>,
    /// A rolled table has a `with`.
    decorates: bool,
    /// An item that is not a constant is looked up in a set, or compared with another.
    identifies: bool,
}

impl Mentions {
    fn piece<'m>(&mut self, survey: &Survey<'m>, piece: Needed<'m>, waiting: &mut Vec<Needed<'m>>) -> bool {
        match piece {
            Needed::Expr(expr) | Needed::Item(expr) => self.expr(expr, None),
            Needed::Row(pick, row, counting) => return self.row(survey, pick, row, counting, waiting).is_none(),
            Needed::Action(Action::Match(choice), _) => self.arms(choice),
            Needed::Action(action @ (Action::Roll { .. } | Action::Expanded { .. }), counting) => {
                self.decorates |= survey.needed_with(action, counting).is_some();
            }
            _ => {}
        }
        true
    }

    /// None if the row cannot be drawn together with others.
    fn row<'m>(
        &mut self,
        survey: &Survey<'m>,
        pick: &Pick,
        row: &'m Row,
        counting: bool,
        waiting: &mut Vec<Needed<'m>>,
    ) -> Option<()> {
        let (item, count) = own_drop(&row.action)?;
        let plain = pick.kind != PickKind::Shares && !row.condition.as_ref().is_some_and(Expr::draws);
        let item = constant_item(item).filter(|_| plain)?;
        let exprs = [row.condition.as_ref(), row.odds.as_ref(), Some(count)];
        exprs.into_iter().flatten().for_each(|expr| self.expr(expr, Some(item)));
        let mut tokens = Shape::new(item, exprs).tokens;
        let with = survey.needed_with(&row.action, counting);
        tokens.extend(with.map(|with| Token::Index(with.as_ptr() as usize)));
        tokens.extend((survey.plan.focus.split.routes != Routes::None).then_some(Token::Place(row.span)));
        waiting.extend(with.map(|with| Needed::Block(with, false)));
        self.add_row(item, (std::ptr::from_ref(pick) as usize, counting), tokens);
        Some(())
    }

    fn add_row(&mut self, item: ItemId, pick: (usize, bool), tokens: Vec<Token>) {
        let (picks, shapes) = (self.picks.len(), self.shapes.len());
        let row = (*self.picks.entry(pick).or_insert(picks), *self.shapes.entry(tokens).or_insert(shapes));
        self.rows.entry(item).or_default().push(row);
    }

    fn expr(&mut self, expr: &Expr, own: Option<ItemId>) {
        let varies = |item: &Expr| item.ty() == Type::Item && item.as_constant().is_none();
        match expr.kind() {
            ExprKind::Constant(_) if expr.ty() == Type::Item => {
                self.named.extend(constant_item(expr).filter(|item| Some(*item) != own));
            }
            ExprKind::Match(choice) => self.arms(choice),
            ExprKind::ItemProperty { property, .. } | ExprKind::DropProperty(property) => {
                self.properties.extend([property])
            }
            ExprKind::ItemHasTag { tag, .. } => self.tags.extend([tag]),
            ExprKind::InSet { item, .. } => self.identifies |= varies(item),
            ExprKind::Binary(Binary::Compare(_), left, right) => self.identifies |= varies(left) && varies(right),
            ExprKind::PickItem(candidates) => {
                let address = candidates.as_ptr() as usize;
                if self.draws_seen.insert(address) {
                    for candidate in candidates.iter() {
                        let exprs = [candidate.condition.as_ref(), Some(&candidate.weight)];
                        exprs.into_iter().flatten().for_each(|expr| self.expr(expr, Some(candidate.item)));
                        self.add_row(candidate.item, (address, false), Shape::new(candidate.item, exprs).tokens);
                    }
                }
                return;
            }
            _ => {}
        }
        expr.kind().each_child(|child| self.expr(child, own));
    }

    fn arms<T>(&mut self, choice: &Match<T>) {
        let id = |end: &Number| whole(end).unwrap_or_default() as u32;
        for range in choice.arms.iter().flat_map(|arm| &arm.ranges).filter(|_| choice.value.ty() == Type::Item) {
            self.named.extend((id(&range.least)..=id(range.most.as_ref().unwrap_or(&range.least))).map(ItemId));
        }
    }

    /// Equal for the items of one kind. None if the item is alone in its own.
    fn signature(&self, survey: &Survey, item: ItemId, case: Option<&Case>) -> Option<Signature> {
        let (model, focus, slice) = (survey.model, &survey.plan.focus, &survey.plan.slice);
        let mut rows = self.rows.get(&item)?.clone();
        rows.sort_unstable();
        let alone = self.named.contains(&item)
            || rows.windows(2).any(|pair| pair[0].0 == pair[1].0)
            || slice.classes.iter().any(|classes| classes.has_classmates(item))
            || (focus.opened && model[item].opens.is_some());
        let lists = |items: &[ItemId]| items.binary_search(&item).is_ok();
        let sets = || slice.sets.iter().chain(&survey.plan.reads.sets);
        let holds = |holds: &Expr| matches!(holds.kind(), ExprKind::Holds { items, .. } if lists(items));
        let flags = (slice.classes.iter().map(|classes| classes.leader(item).is_some()))
            .chain([model[item].active])
            .chain(self.tags.iter().map(|tag| model[item].tags.contains(tag)))
            .chain(sets().map(|set| lists(&model[*set].members)))
            .chain(sets().map(|set| case.and_then(|case| case.members(*set)).is_some_and(lists)))
            .chain(slice.watchers.iter().map(|watcher| holds(&watcher.0)))
            .chain(focus.terms.iter().map(|term| term.items.as_deref().is_none_or(lists)))
            .chain(focus.collected.iter().map(|(items, _)| lists(items)));
        let values = self.properties.iter().map(|property| model.declared(item, *property));
        (!alone).then(|| (rows, flags.collect(), values.collect()))
    }
}

type Signature = (Vec<(usize, usize)>, Vec<bool>, Vec<Option<i64>>);
