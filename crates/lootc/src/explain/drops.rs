//! The story of drops and parts, and of the blocks that count or remember them.

use super::narrator::{Narrator, Told};
use crate::model::{Action, Distinct, DropView, Expr, ItemId, Line, SetId};
use crate::number::whole;
use crate::source::Span;
use crate::text::words::with_noun;

/// An open `distinct` block.
#[derive(Clone)]
pub(super) struct Memory<'a> {
    block: &'a Distinct,
    made: Vec<ItemId>,
    /// From this position on, a `limit` inside it cuts the drops.
    until: usize,
}

impl<'a> Narrator<'a> {
    /// A drop or, inside `with`, a part.
    pub(super) fn drop(&mut self, item: &Expr, count: &Expr, span: Span) -> Told {
        let item = ItemId::from_value(&self.value(item)?);
        let how_many = u32::try_from(whole(&self.value(count)?)?).ok()?;
        self.say(span, |this| {
            let (name, vanishes) = (&this.model[item].about.name, how_many > 0 && !this.model[item].active);
            let verb = if this.env.drop.is_some() { "adds" } else { "drops" };
            let drops = match how_many {
                0 => format!("{verb} no {name}"),
                1 => format!("{verb} {name}"),
                _ => format!("{verb} {name} x {how_many}"),
            };
            this.with_origin(drops, count) + if vanishes { ", which is inactive and vanishes" } else { "" }
        });
        if how_many == 0 {
            return Some(());
        }
        let owner = self.env.drop.replace(DropView::new(item));
        let (withs, memories) = (std::mem::take(&mut self.withs), std::mem::take(&mut self.memories));
        self.inside(|this| withs.iter().rev().try_for_each(|lines| this.block(lines)))?;
        (self.withs, self.memories) = (withs, memories);
        let made = std::mem::replace(&mut self.env.drop, owner)?;
        self.remember(item, span)?;
        match &mut self.env.drop {
            Some(owner) => owner.parts.push(made),
            None => self.story.drops.push((made, how_many)),
        }
        Some(())
    }

    fn remember(&mut self, item: ItemId, span: Span) -> Told {
        let (position, mut sets) = (self.story.drops.len(), Vec::new());
        for memory in self.memories.iter_mut().filter(|it| position < it.until && it.block.class(item).is_some()) {
            memory.made.push(item);
            sets.extend(memory.block.set);
        }
        for set in sets {
            let members = self.members(set)?;
            if let Err(place) = members.binary_search(&item) {
                members.insert(place, item);
                self.say(span, |this| format!("{} joins {}", this.model[item].about.name, this.model[set].about.name));
            }
        }
        Some(())
    }

    pub(super) fn members(&mut self, set: SetId) -> Told<&mut Vec<ItemId>> {
        self.env.sets.iter_mut().rfind(|(listed, _)| *listed == set).map(|(_, members)| members)
    }

    /// Why an open `distinct` block forbids an action, if one does.
    pub(super) fn forbidden(&self, action: &Action) -> Option<String> {
        let (Action::Drop { item, .. } | Action::AddPart { item, .. }) = action else { return None };
        let item = ItemId::from_value(&self.model.eval(item, self.env).ok()?);
        self.memories.iter().find_map(|Memory { block, made, .. }| {
            let class = block.class(item)?;
            if let Some(set) = block.set {
                return self
                    .env
                    .members(set)?
                    .contains(&item)
                    .then(|| format!("it is in {}", self.model[set].about.name));
            }
            let earlier = *made.iter().find(|&&earlier| block.class(earlier) == Some(class))?;
            let name = &self.model[earlier].about.name;
            Some(if earlier == item {
                "it is there already".to_owned()
            } else {
                format!("it counts as the same as {name}")
            })
        })
    }

    pub(super) fn distinct(&mut self, block: &'a Distinct) -> Told {
        self.say(block.span, |this| {
            format!("allows no doubles: `{}`", this.quote(block.span).trim_end_matches([' ', '{']))
        });
        self.memories.push(Memory { block, made: Vec::new(), until: usize::MAX });
        self.inside(|this| this.block(&block.body))?;
        self.memories.pop().map(|_| ())
    }

    pub(super) fn attempt(
        &mut self,
        times: &Expr,
        body: &'a [Line],
        otherwise: Option<&'a [Line]>,
        span: Span,
    ) -> Told {
        let (rounds, before) = (whole(&self.value(times)?)?, self.story.drops.len());
        for round in 1..=rounds {
            self.say(span, |this| this.with_origin(format!("try {round} of {rounds}"), times));
            self.inside(|this| this.block(body))?;
            if self.story.drops.len() > before {
                return Some(());
            }
        }
        self.say(span, |_| format!("no try made a drop{}", if otherwise.is_some() { ", so `else` runs" } else { "" }));
        self.inside(|this| this.block(otherwise.unwrap_or_default()))
    }

    pub(super) fn limit(&mut self, most: &Expr, body: &'a [Line], span: Span) -> Told {
        let (room, before) = (whole(&self.value(most)?)?, self.story.drops.len());
        self.say(span, |this| {
            this.with_origin(format!("keeps at most {}", with_noun(&room.to_string(), "drop")), most)
        });
        let ceiling = before.saturating_add(usize::try_from(room).unwrap_or(usize::MAX));
        let outer: Vec<usize> = self.memories.iter().map(|memory| memory.until).collect();
        self.memories.iter_mut().for_each(|memory| memory.until = memory.until.min(ceiling));
        self.inside(|this| this.block(body))?;
        self.memories.iter_mut().zip(outer).for_each(|(memory, until)| memory.until = until);
        let lost = self.story.drops.len().saturating_sub(ceiling);
        if lost > 0 {
            self.say(span, |_| format!("the limit discards {}", with_noun(&lost.to_string(), "drop")));
            self.story.drops.truncate(ceiling);
        }
        Some(())
    }
}
