//! Rolls of a single draw, which are made in the caller's own code.

use super::by_class::{self, alias_of};
use super::sample::{by_inputs, face};
use crate::dice::Hasty;
use crate::format::cases::{Faces, Pair};
use crate::format::data::{Alias, AliasHeader, BUNDLES, SLOTS, WIDE};
use crate::format::instruction::{Instruction, each, take_list, window};
use crate::format::wire::read_at;
use crate::{Rng, Stack};

const FACES: u8 = 1;
/// `PickWide`, then `End`.
const PICK_WIDE: u8 = 2;
/// `DropByInputs`, then `End`.
const BY_INPUTS: u8 = 4;
/// `Pick`, then `End`.
const PICK: u8 = 8;
/// `PickBy`, then `End`.
const PICK_BY: u8 = 16;
/// `PickSettingBy`, then `End`.
const SETTING_BY: u8 = 32;

/// A table's first instruction, decoded ahead. An enum would be slower: all that its variants
/// share would be loaded and spilled, ahead of a jump through a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shortcut {
    /// One of the bits above, or none.
    kind: u8,
    /// The file offset of the alias table, the faces, the map or the instruction.
    at: u32,
    /// Of `PickWide`, the commonest kind.
    header: AliasHeader,
    /// Of `Faces`. As a [`Pair`] they would be loaded together, and then taken apart.
    first: u16,
    second: u16,
    stride: u8,
    /// The file offset of the items of a pick by class, and their number.
    items: u32,
    item_count: u8,
}

impl Shortcut {
    pub(crate) fn at(bytes: &[u8], entry: u32, uses_state: bool) -> Option<Self> {
        let mut next = entry as usize;
        let first = Instruction::take(bytes, &mut next)?;
        let items = next as u32;
        take_list(bytes, &mut next, first.list_length())?;
        let is_last = matches!(Instruction::take(bytes, &mut next), Some(Instruction::End {}));
        let to = |kind, at| Self { kind, at, ..Self::default() };
        match first {
            Instruction::PickSettingBy { map, items: item_count } if is_last => {
                Some(Self { items, item_count, ..to(SETTING_BY, map) })
            }
            // No other would refuse a roll that lacks state.
            _ if uses_state => None,
            Instruction::PickBy { map, items: item_count } if is_last => {
                Some(Self { items, item_count, ..to(PICK_BY, map) })
            }
            Instruction::PickWide { alias } if is_last => {
                Some(Self { header: read_at(bytes, alias as usize)?, ..to(PICK_WIDE, alias) })
            }
            Instruction::Pick { alias } if is_last => Some(to(PICK, alias)),
            Instruction::Faces { by: Pair { first, second, stride }, faces, .. } => {
                Some(Self { first, second, stride, ..to(FACES, faces) })
            }
            Instruction::DropByInputs { .. } if is_last => Some(to(BY_INPUTS, entry)),
            _ => None,
        }
    }

    /// Makes the roll, and tells how many drops it put in `room`. For anything unusual it changes
    /// nothing and gives `None`, which keeps calls and loops out of the caller's code.
    #[inline(always)]
    pub(crate) fn roll(
        self,
        bytes: &[u8],
        inputs: &[i64],
        state: &mut [i64],
        rng: &mut Rng,
        room: &mut [Stack],
    ) -> Option<usize> {
        let Self { kind, at, header, first, second, stride, items, item_count } = self;
        if kind & FACES != 0 {
            let faces = Faces::read(bytes, at, Pair { first, second, stride }.case(inputs)?)?;
            // No word is sure of a die with no sides, so a forbidden case is turned down.
            only::<true>(rng, room, |dice| Some(face(faces, dice)))
        } else if kind & PICK_WIDE != 0 {
            let (places, alias) = (room.first_chunk_mut::<WIDE>()?, Alias::<BUNDLES>::after(header, bytes, at)?);
            Hasty::roll::<false, _>(rng, |dice| alias.started(dice).pick(dice))?.write(places)
        } else if kind & BY_INPUTS != 0 {
            let drop = each::DropByInputs::take(window(bytes, at as usize)?, &mut 0)?;
            only::<true>(rng, room, |dice| by_inputs(drop, inputs, dice))
        } else if kind & PICK != 0 {
            let alias = Alias::<SLOTS>::read(bytes, at)?;
            only::<false>(rng, room, |dice| alias.started(dice).pick(dice))
        } else if kind & PICK_BY != 0 {
            let (items, alias) =
                (take_list(bytes, &mut (items as usize), item_count.into())?, alias_of(bytes, at, inputs, &[]).ok()?);
            only::<false>(rng, room, |dice| by_class::slot(alias, items, dice))
        } else if kind & SETTING_BY != 0 && !state.is_empty() {
            let (items, alias) =
                (take_list(bytes, &mut (items as usize), item_count.into())?, alias_of(bytes, at, inputs, state).ok()?);
            let place = room.first_mut()?;
            let (stack, setting) = Hasty::roll::<false, _>(rng, |dice| by_class::setting(alias, items, dice))?;
            *place = stack;
            setting.apply(state);
            Some(usize::from(stack.count != 0))
        } else {
            None
        }
    }
}

#[inline(always)]
fn only<const USED_UP: bool>(
    rng: &mut Rng,
    room: &mut [Stack],
    roll: impl FnOnce(&mut Hasty) -> Option<Stack>,
) -> Option<usize> {
    let place = room.first_mut()?;
    *place = Hasty::roll::<USED_UP, _>(rng, roll)?;
    Some(usize::from(place.count != 0))
}
