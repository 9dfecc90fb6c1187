//! Drops and parts, and the blocks that watch them.

use std::collections::BTreeSet;
use std::sync::Arc;

use lootc::internals::model::*;

use super::values::item;
use super::{Explorer, World, Worlds};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Around {
    Limit { room: i64 },
    Try { made: bool },
    Distinct { classes: Arc<[Option<u32>]>, seen: BTreeSet<u32> },
    Set(SetId),
}

impl<'a> Explorer<'a> {
    /// The worlds after `body`, each with what the block had become.
    pub(super) fn inside(&mut self, block: Around, body: &'a Lines, world: &World) -> Vec<(World, Around)> {
        let mut start = world.clone();
        start.around.push(block);
        let leave = |mut end: World| end.around.pop().map(|block| (end, block));
        self.block(body, [start].into()).into_iter().filter_map(leave).collect()
    }

    pub(super) fn attempt(&mut self, times: i64, body: &'a Lines, world: &World) -> (Worlds, Worlds) {
        let (mut made, mut failed) = (Worlds::new(), Worlds::from([world.clone()]));
        for _ in 0..times {
            for world in std::mem::take(&mut failed) {
                for (end, block) in self.inside(Around::Try { made: false }, body, &world) {
                    if block == (Around::Try { made: true }) { &mut made } else { &mut failed }.insert(end);
                }
            }
            self.truth.failed_tries.extend((!failed.is_empty()).then(|| body[0].span));
        }
        (made, failed)
    }

    pub(super) fn is_blocked(&mut self, action: &Action, world: &World) -> bool {
        let (Action::Drop { item: which, .. } | Action::AddPart { item: which, .. }) = action else { return false };
        self.values(which, world).iter().map(item).any(|item| {
            world.around.iter().any(|block| match block {
                Around::Distinct { classes, seen } => classes[item.index()].is_some_and(|class| seen.contains(&class)),
                Around::Set(set) => world.members.contains(&(*set, item)),
                Around::Limit { .. } | Around::Try { .. } => false,
            })
        })
    }

    /// All that the blocks can make of an item.
    fn decorated(&mut self, item: ItemId, blocks: Vec<&'a Lines>, world: &World) -> Vec<DropView> {
        let holding = Worlds::from([World { drop: Some(DropView::new(item)), around: Vec::new(), ..world.clone() }]);
        let ends = blocks.into_iter().fold(holding, |worlds, lines| self.block(lines, worlds));
        ends.into_iter().filter_map(|end| end.drop).collect()
    }

    /// Whether no `limit` cuts it.
    fn pass_on(&self, item: ItemId, world: &mut World) -> bool {
        for block in world.around.iter_mut().rev() {
            match block {
                Around::Limit { room: 0 } => return false,
                Around::Limit { room } => *room -= 1,
                Around::Try { made } => *made = true,
                Around::Distinct { classes, seen } => seen.extend(classes[item.index()]),
                Around::Set(set) => {
                    world.members.extend(self.model[*set].members.contains(&item).then_some((*set, item)))
                }
            }
        }
        true
    }

    pub(super) fn drop(&mut self, item: ItemId, own: Option<&'a Lines>, world: &World) -> Option<World> {
        let blocks = own.into_iter().chain(self.withs.iter().rev().copied()).collect();
        let (made, mut world) = (self.decorated(item, blocks, world), world.clone());
        made.first()?;
        if self.pass_on(item, &mut world) {
            let parts = made.iter().flat_map(|drop| &drop.parts).map(|part| part.item);
            self.truth.drops.extend(parts.chain([item]));
        }
        Some(world)
    }

    pub(super) fn add_part(&mut self, item: ItemId, own: Option<&'a Lines>, world: &World) -> Worlds {
        let with_part = |this: &Self, part| {
            let mut world = world.clone();
            this.pass_on(item, &mut world);
            let parts = &mut world.drop.as_mut().unwrap().parts;
            parts.push(part);
            parts.sort();
            parts.dedup();
            world
        };
        self.decorated(item, Vec::from_iter(own), world).into_iter().map(|part| with_part(self, part)).collect()
    }
}
