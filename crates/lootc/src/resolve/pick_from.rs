//! `pick from ITEMS`, which becomes a row for each item.

use super::Resolver;
use super::extent::Extent;
use super::fold::PerItem;
use super::lines::{Place, optional};
use super::scope::ItemInHand;
use super::value::PLAIN;
use crate::model::{Action, Expr, ItemId, Lines, LocalId, Pick, PickKind, Row, Type};
use crate::source::Span;
use crate::syntax::ast::{self, ItemScope};

/// What the rows have in common.
pub(super) struct RowPattern {
    /// The local that stands for each item in turn.
    pub item: LocalId,
    times: Expr,
    filter: Option<PerItem>,
    weight: PerItem,
    count: PerItem,
    pub with: Option<Lines>,
    pub span: Span,
}

impl RowPattern {
    pub(super) fn exprs(&self) -> impl Iterator<Item = &Expr> {
        let per_item = self.filter.iter().chain([&self.weight, &self.count]).map(|it| &it.expr);
        per_item.chain([&self.times])
    }
}

impl Resolver<'_> {
    pub(super) fn pick_from(&mut self, pick: &ast::PickFrom, span: Span, place: Place) -> Option<Action> {
        let allowed = self.outside_with(span.to(pick.items.span), "`pick from` drops an item", place);
        let pattern = self.row_pattern(pick, span, place);
        let distinct = pick.distinct.is_some();
        let tag = match &pick.items.scope {
            ItemScope::Named(name) => {
                let item = self.named_item(name)?;
                return self.pick_among([Candidate::Named(item)].into_iter(), allowed.and(pattern)?, distinct);
            }
            ItemScope::Tagged(tag) => Some(self.tag(tag)?),
            ItemScope::All => None,
        };
        let (pattern, items) = (allowed.and(pattern)?, self.item_lists.of(tag));
        let listed = items.iter().map(|item| Candidate::Listed(*item));
        if place.with.is_some() || !self.is_worth_lifting(items.len()) {
            return self.pick_among(listed, pattern, distinct);
        }
        self.lifted(tag, &pattern, |this| {
            let pattern = this.row_pattern(pick, span, place)?;
            this.pick_among(listed, pattern, distinct)
        })
    }

    fn pick_among(
        &mut self,
        items: impl ExactSizeIterator<Item = Candidate>,
        pattern: RowPattern,
        distinct: bool,
    ) -> Option<Action> {
        let span = pattern.span;
        let filter_size = pattern.filter.as_ref().map_or(0, |filter| filter.expr.size() as usize);
        self.spend_time(items.len() * filter_size, span)?;
        let with_size = pattern.with.as_ref().map_or(0, |with| Extent::of(with, &self.extents).size);
        let mut rows = Vec::new();
        for item in items {
            if let Some(row) = self.item_row(&pattern, item)? {
                self.spend_shared(with_size, span)?;
                rows.push(row);
            }
        }
        // The items that it should have found may be those that could not be read.
        if rows.is_empty() && self.model.damaged {
            return None;
        }
        Some(Action::Pick(Box::new(Pick { times: pattern.times, distinct, kind: PickKind::Items, rows, span })))
    }

    /// The items that a tag or `items` stands for, or the one that is named, in order of id.
    pub(super) fn items_in(&mut self, scope: &ItemScope) -> Option<std::rc::Rc<[ItemId]>> {
        match scope {
            ItemScope::All => Some(self.item_lists.all.clone()),
            ItemScope::Tagged(tag) => self.tag(tag).map(|tag| self.item_lists.by_tag[tag.index()].clone()),
            ItemScope::Named(name) => {
                let item = self.named_item(name)?;
                Some([ItemId::from_value(&self.constant(&item, name.span, "the item of an assertion")?)].into())
            }
        }
    }

    fn named_item(&mut self, name: &ast::Name) -> Option<Expr> {
        let item = self.name(name, Some(Type::Item))?;
        let item = self.take(&item, Type::Item)?;
        self.refuse_draws(name.span, &item, "this item").map(|()| item)
    }

    fn row_pattern(&mut self, pick: &ast::PickFrom, span: Span, place: Place) -> Option<RowPattern> {
        let times = self.count(&pick.times, span);
        let (local, item) = self.new_local("item".into(), Type::Item, span);
        let (filter, weight, count) = self.holding(ItemInHand::Declared(item), |this| {
            let filter = optional(&pick.items.filter, |filter| this.certain(filter, Type::Bool, "a `where`"));
            let weight = optional(&pick.weight, |weight| this.certain(weight, PLAIN, "a weight"));
            (filter, weight, this.count(&pick.count, span))
        });
        let with = self.with(&pick.with, place);
        if self.frame.on_trial {
            return None;
        }
        let per_item = |expr| PerItem::new(expr, local);
        let weight = weight?.unwrap_or_else(|| Expr::constant(1, PLAIN, span));
        Some(RowPattern {
            item: local,
            times: times?,
            filter: filter?.map(per_item),
            weight: per_item(weight),
            count: per_item(count?),
            with,
            span,
        })
    }

    /// The inner None is an item that the `where` rules out.
    fn item_row(&mut self, pattern: &RowPattern, candidate: Candidate) -> Option<Option<Row>> {
        let span = pattern.span;
        let item = match candidate {
            Candidate::Named(item) => item,
            Candidate::Listed(item) => Expr::constant(item.0, Type::Item, span),
        };
        let mut condition = None;
        if let Some(filter) = &pattern.filter {
            let holds = filter.value(&self.model, &item).or_else(|| {
                let filter = filter.for_item(&self.model, &item);
                filter.as_constant().cloned().or_else(|| condition.replace(filter).and(None))
            });
            if holds.is_some_and(|holds| holds.is_zero()) {
                return Some(None);
            }
        }
        let [odds, count] = [&pattern.weight, &pattern.count].map(|expr| expr.for_item(&self.model, &item));
        self.spend_time((pattern.weight.expr.size() + pattern.count.expr.size()) as usize, span)?;
        self.spend(
            1 + [&odds, &count].into_iter().chain(&condition).map(|expr| expr.size() as usize).sum::<usize>(),
            span,
        )?;
        let action = Action::Drop { item, count, with: pattern.with.clone() };
        Some(Some(Row { condition, odds: Some(odds), action, span }))
    }
}

enum Candidate {
    Listed(ItemId),
    /// It may be a parameter or a `let`.
    Named(Expr),
}
