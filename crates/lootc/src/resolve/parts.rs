//! Drops, the parts that they are made of, and `holds`.

use std::sync::Arc;

use super::Resolver;
use super::lines::{Place, bare, opening, optional};
use super::pick_from::Scope;
use super::scope::ItemInHand;
use crate::diagnostic::{Diagnostic, codes};
use crate::model::{Action, Binary, Comparison, Expr, ExprKind, ItemId, Lines, Type};
use crate::source::Span;
use crate::syntax::ast::{self, Name};

/// A drop, or inside `with` a part.
pub(super) fn drop_or_part(item: Expr, count: Expr, with: Option<Lines>, place: Place) -> Action {
    if place.with.is_some() { Action::AddPart { item, count, with } } else { Action::Drop { item, count, with } }
}

impl Resolver<'_> {
    pub(super) fn drop(
        &mut self,
        name: &Name,
        count: &Option<ast::Expr>,
        with: &Option<ast::Block>,
        span: Span,
        place: Place,
    ) -> Option<Action> {
        let allowed = self.outside_part(name.span, place);
        let item =
            allowed.and_then(|()| self.name(name, Some(Type::Item))).and_then(|item| self.take(&item, Type::Item));
        let in_hand = match &item {
            None => ItemInHand::Unknown,
            // A formula that draws would give another item each time that `item` is read.
            Some(item) if item.draws() => ItemInHand::Nothing,
            Some(item) => ItemInHand::Declared(item.clone()),
        };
        let (count, with) = (self.holding(in_hand, |this| this.count(count, span)), self.with(with, place));
        let (item, count) = (item?, count?);
        if !(item.draws() && self.has_distinct) {
            return Some(drop_or_part(item, count, with, place));
        }
        // `distinct` looks at the item of a line before its chance, so a drawn one gets a line of its own.
        let (local, drawn) = self.new_local(name.text.clone(), Type::Item, name.span);
        let lines = [Action::Let { local, value: item }, drop_or_part(drawn, count, with, place)];
        Some(Action::Block(lines.map(|action| bare(action, span)).into()))
    }

    pub(super) fn with(&mut self, with: &Option<ast::Block>, place: Place) -> Option<Lines> {
        let with = with.as_ref()?;
        let place = Place { with: Some(opening(with)), is_part: place.with.is_some(), ..place };
        Some(self.holding(ItemInHand::Drop, |this| this.block(with, place)))
    }

    pub(super) fn outside_with(&mut self, span: Span, problem: &str, place: Place) -> Option<()> {
        let Some(with) = place.with else { return Some(()) };
        let diagnostic =
            Diagnostic::new(codes::MISPLACED, span, format!("{problem}, so it has no meaning inside `with`"))
                .related(with, "these lines roll the properties and parts of one drop");
        self.report(diagnostic.help("move it out of the `with`"))
    }

    pub(super) fn outside_part(&mut self, span: Span, place: Place) -> Option<()> {
        let Some(with) = place.with.filter(|_| place.is_part) else { return Some(()) };
        let diagnostic = Diagnostic::new(codes::MISPLACED, span, "this adds a part to a part, which can have none")
            .related(with, "these lines roll the properties of one part");
        self.report(diagnostic.help("write `property = value`, or move this line out"))
    }

    /// A name for `item` that was given outside the part that is now in hand.
    pub(super) fn whole_in_part<T>(&mut self, name: &Name) -> Option<T> {
        let title = format!("`{}` stands for the whole drop, which cannot be read from inside a part", name.text);
        let help = "keep what is needed of it on a line above, as in `let level = item.level`";
        self.report(Diagnostic::new(codes::MISPLACED, name.span, title).help(help))
    }

    pub(super) fn holds(&mut self, written: &ast::Expr, parts: &ast::Items, span: Span) -> Option<Expr> {
        let (drop, scope) = (self.typed(written, Type::Item), self.scope(&parts.scope));
        let filter = self
            .holding(ItemInHand::Drop, |this| optional(&parts.filter, |it| this.certain(it, Type::Bool, "a `where`")));
        if !matches!(drop?.kind(), ExprKind::DropItem) || self.drops_in_hand > 1 {
            let what = if self.drops_in_hand > 1 { "a part" } else { "a declared item" };
            let title = format!("{} is {what} here, and only a drop has parts", self.quote(written.span));
            let help = "write `item holds …` inside the drop's `with { … }`, or in the `where` of an assertion";
            return self.report(Diagnostic::new(codes::MISPLACED, span, title).help(help));
        }
        let (items, filter) = match (scope?, filter?) {
            (Scope::Item(item), filter) if item.as_constant().is_none() => {
                if matches!(item.kind(), ExprKind::DropItem) {
                    return self.not_a_part(parts.span);
                }
                let part = Expr::new(ExprKind::DropItem, Type::Item, span);
                let is_it =
                    self.node(ExprKind::Binary(Binary::Compare(Comparison::Equal), part, item), Type::Bool, span);
                let both = |filter| self.node(ExprKind::Binary(Binary::And, is_it.clone(), filter), Type::Bool, span);
                (self.item_lists.of(None), Some(filter.map_or_else(|| is_it.clone(), both)))
            }
            (scope, filter) => (self.listed(scope)?, filter),
        };
        self.spend_time(items.len(), span)?;
        let items: Arc<[ItemId]> =
            items.iter().copied().filter(|item| self.in_table || self.model[*item].active).collect();
        Some(Expr::new(ExprKind::Holds { items, filter }, Type::Bool, span))
    }

    fn not_a_part<T>(&mut self, span: Span) -> Option<T> {
        let title = format!("{} stands for the drop itself, which is not one of its parts", self.quote(span));
        self.report(Diagnostic::new(codes::MISPLACED, span, title).help("name an item or a `#tag`"))
    }
}
