//! `pick from ITEMS`, which becomes a row or a candidate for each item.

use std::rc::Rc;

use super::Resolver;
use super::extent::Extent;
use super::fold::{self, PerItem};
use super::lines::{Place, optional};
use super::parts::drop_or_part;
use super::scope::ItemInHand;
use super::value::PLAIN;
use crate::model::{
    Action, Candidate, Expr, ExprKind, Fault, ItemId, Lines, LocalId, Pick, PickKind, Row, TagId, Type,
};
use crate::number::Number;
use crate::source::Span;
use crate::syntax::ast::{self, ItemScope};

/// The items that are written before a `where`.
pub(super) enum Scope {
    /// It may be a parameter or a `let`.
    Item(Expr),
    /// Those with a tag, or all.
    Many(Option<TagId>),
}

/// What decides whether an item is picked.
struct Odds {
    filter: Option<PerItem>,
    weight: PerItem,
}

/// What the rows have in common.
pub(super) struct RowPattern {
    times: Expr,
    odds: Odds,
    count: PerItem,
    pub with: Option<Lines>,
    pub span: Span,
}

impl RowPattern {
    fn per_item(&self) -> impl Iterator<Item = &PerItem> {
        self.odds.filter.iter().chain([&self.odds.weight, &self.count])
    }

    pub(super) fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.per_item().map(|it| &it.expr).chain([&self.times])
    }

    /// Whether a local stands for each item in turn.
    pub(super) fn is_item(&self, local: LocalId) -> bool {
        self.per_item().any(|it| it.item == local)
    }
}

impl Resolver<'_> {
    pub(super) fn pick_from(&mut self, pick: &ast::PickFrom, span: Span, place: Place) -> Option<Action> {
        let allowed = self.outside_part(span.to(pick.items.span), place);
        let (pattern, scope) = (self.row_pattern(pick, span, place), self.scope(&pick.items.scope));
        let (pattern, scope) = (allowed.and(pattern)?, scope?);
        let distinct = pick.distinct.is_some();
        match scope {
            Scope::Many(tag) if place.with.is_none() && self.is_worth_lifting(self.item_lists.of(tag).len()) => self
                .lifted(tag, &pattern, |this| {
                    let pattern = this.row_pattern(pick, span, place)?;
                    this.pick_among(scope, pattern, distinct, place)
                }),
            _ => self.pick_among(scope, pattern, distinct, place),
        }
    }

    fn pick_among(&mut self, scope: Scope, pattern: RowPattern, distinct: bool, place: Place) -> Option<Action> {
        let span = pattern.span;
        let items = match scope {
            Scope::Item(item) => vec![item],
            Scope::Many(tag) => {
                self.item_lists.of(tag).iter().map(|item| Expr::constant(item.0, Type::Item, span)).collect()
            }
        };
        let with_size = pattern.with.as_ref().map_or(0, |with| Extent::of(with, &self.extents).size);
        let mut rows = Vec::new();
        for (item, condition, odds) in self.weigh(items, &pattern.odds, span)? {
            let count = pattern.count.for_item(&self.model, &item);
            self.spend_time(pattern.count.expr.size() as usize, span)?;
            self.spend(count.size() as usize, span)?;
            self.spend_shared(with_size, span)?;
            let action = drop_or_part(item, count, pattern.with.clone(), place);
            rows.push(Row { condition, odds: Some(odds), action, span });
        }
        Some(Action::Pick(Box::new(Pick { times: pattern.times, distinct, kind: PickKind::Items, rows, span })))
    }

    /// `let NAME = pick from …`.
    pub(super) fn pick_item(&mut self, written: &ast::Items, weight: &Option<ast::Expr>, span: Span) -> Option<Expr> {
        let (scope, odds) = (self.scope(&written.scope), self.odds(written, weight, span));
        let odds = odds.filter(|_| !self.frame.on_trial)?;
        let items = self.listed(scope?)?.iter().map(|item| Expr::constant(item.0, Type::Item, span)).collect();
        let candidates = self.weigh(items, &odds, span)?.into_iter().map(|(item, condition, weight)| {
            Some(Candidate { item: ItemId::from_value(item.as_constant()?), condition, weight })
        });
        Some(Expr::new(ExprKind::PickItem(candidates.collect::<Option<_>>()?), Type::Item, span))
    }

    pub(super) fn scope(&mut self, scope: &ItemScope) -> Option<Scope> {
        let name = match scope {
            ItemScope::All => return Some(Scope::Many(None)),
            ItemScope::Tagged(tag) => return Some(Scope::Many(Some(self.tag(tag)?))),
            ItemScope::Named(name) => name,
        };
        if let Some(tag) = self.tag_parameter(name) {
            return Some(Scope::Many(Some(tag)));
        }
        let item = self.name(name, Some(Type::Item))?;
        let item = self.take(&item, Type::Item)?;
        self.refuse_draws(name.span, &item, "this item").map(|()| Scope::Item(item))
    }

    /// The items of a scope that must be known now, in order of id.
    pub(super) fn listed(&mut self, scope: Scope) -> Option<Rc<[ItemId]>> {
        match scope {
            Scope::Many(tag) => Some(self.item_lists.of(tag)),
            Scope::Item(item) => Some([ItemId::from_value(&self.constant(&item, item.span(), "this item")?)].into()),
        }
    }

    /// Resolves an expression in which `item` is one declared item after another.
    pub(super) fn per_item(&mut self, span: Span, work: impl FnOnce(&mut Self) -> Option<Expr>) -> Option<PerItem> {
        let (local, item) = self.new_local("item".into(), Type::Item, span);
        Some(PerItem::new(self.holding(ItemInHand::Declared(item), work)?, local))
    }

    /// The value of `expr` for each item, or None for one that lacks a property which it reads.
    pub(super) fn declared_values(
        &mut self,
        expr: &PerItem,
        items: &[ItemId],
        written: Span,
        place: &str,
    ) -> Option<Vec<Option<Number>>> {
        if expr.expr.draws() || fold::find(&expr.expr, &super::constants::is_state).is_some() {
            return self.no_value(Fault::Unknown, &expr.expr, written, place);
        }
        self.spend_time(items.len() * expr.expr.size() as usize, written)?;
        let values = items.iter().map(|item| match expr.eval(&self.model, item.0.into()) {
            Err(Fault::MissingProperty(..)) => Ok(None),
            value => value.map(Some),
        });
        let values: Result<_, _> = values.collect();
        values.map_or_else(|fault| self.no_value(fault, &expr.expr, written, place), Some)
    }

    fn odds(&mut self, items: &ast::Items, weight: &Option<ast::Expr>, span: Span) -> Option<Odds> {
        let filter =
            optional(&items.filter, |it| self.per_item(span, |this| this.certain(it, Type::Bool, "a `where`")));
        let weight = self.per_item(span, |this| match weight {
            Some(weight) => this.certain(weight, PLAIN, "a weight"),
            None => Some(Expr::constant(1, PLAIN, span)),
        });
        Some(Odds { filter: filter?, weight: weight? })
    }

    fn row_pattern(&mut self, pick: &ast::PickFrom, span: Span, place: Place) -> Option<RowPattern> {
        let (times, odds) = (self.count(&pick.times, span), self.odds(&pick.items, &pick.weight, span));
        let (count, with) = (self.per_item(span, |this| this.count(&pick.count, span)), self.with(&pick.with, place));
        Some(RowPattern { times: times?, odds: odds?, count: count?, with, span }).filter(|_| !self.frame.on_trial)
    }

    /// Each item that the `where` does not rule out, with its condition and its weight.
    fn weigh(&mut self, items: Vec<Expr>, odds: &Odds, span: Span) -> Option<Vec<(Expr, Option<Expr>, Expr)>> {
        self.spend_time(items.len() * odds.filter.as_ref().map_or(0, |filter| filter.expr.size() as usize), span)?;
        let mut weighed = Vec::new();
        for item in items {
            let mut condition = None;
            if let Some(filter) = &odds.filter {
                let holds = filter.value(&self.model, &item).or_else(|| {
                    let filter = filter.for_item(&self.model, &item);
                    filter.as_constant().cloned().or_else(|| condition.replace(filter).and(None))
                });
                if holds.is_some_and(|holds| holds.is_zero()) {
                    continue;
                }
            }
            let weight = odds.weight.for_item(&self.model, &item);
            self.spend_time(odds.weight.expr.size() as usize, span)?;
            self.spend(1 + condition.iter().chain([&weight]).map(|expr| expr.size() as usize).sum::<usize>(), span)?;
            weighed.push((item, condition, weight));
        }
        // The items that it should have found may be those that could not be read.
        Some(weighed).filter(|weighed| !(weighed.is_empty() && self.model.damaged))
    }
}
