//! Rolls of a draw or two, which are made in the caller's own code.

use super::by_class::{self, Picks};
use super::sample::{between, by_inputs, by_ratio, face, put};
use super::straight;
use crate::dice::Hasty;
use crate::format::UNSET;
use crate::format::cases::{Faces, Pair, both};
use crate::format::classes::{Map, MapHeader, STATE};
use crate::format::data::{Alias, AliasHeader, BUNDLES, Linear, SLOTS, WIDE};
use crate::format::facts::Facts;
use crate::format::instruction::{Instruction, each, window};
use crate::format::wire::read_at;
use crate::{Rng, Stack};

const FACES: u16 = 1;
const PICK_WIDE: u16 = 2;
const BY_INPUTS: u16 = 4;
const PICK: u16 = 8;
/// Any number of `DropBetween` and `DropByRatio`, on two inputs at most.
const LINEARS: u16 = 16;
const PICK_BY: u16 = 32;
const WIDE_BY: u16 = 64;
const SETTING_BY: u16 = 128;
const AMONG_BY: u16 = 256;
const BY_CLASS: u16 = PICK_BY | WIDE_BY | SETTING_BY | AMONG_BY;

/// A table's one instruction, decoded ahead. An enum would be slower: all that its variants
/// share would be loaded and spilled, ahead of a jump through a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Shortcut {
    /// One of the bits above, or none.
    kind: u16,
    /// The file offset of the alias table, the faces, the map or the instruction.
    at: u32,
    header: AliasHeader,
    map: MapHeader,
    /// Two inputs or state variables. As a [`Pair`] they would be loaded together, and then taken apart.
    first: u16,
    second: u16,
    stride: u8,
    most_drops: u8,
    /// The file offset of the items, or the rows, that a class chooses among.
    items: u32,
}

impl Shortcut {
    pub(crate) fn at(bytes: &[u8], Facts { entry, uses_state, most_drops, .. }: Facts) -> Option<Self> {
        let code = || straight::code(bytes, entry);
        let is_need = |instruction: &Instruction| matches!(instruction, Instruction::Need { .. });
        let mut draws = code().skip_while(|(_, instruction)| is_need(instruction));
        let (place, first) = draws.next()?;
        let mut needs =
            code().map_while(|(_, it)| if let Instruction::Need { input } = it { Some(input) } else { None });
        let is_only = matches!(draws.next(), Some((_, Instruction::End {})));
        let to = |kind, at| Some(Self { kind, at, most_drops: most_drops.try_into().ok()?, ..Self::default() });
        let mut by_class = |kind, at, items| {
            let map = Map::at(bytes, at)?;
            let is_read = |input| map.readings().flatten().any(|it| it.kind != STATE && it.variable == input);
            (is_only && needs.all(is_read)).then_some(Self { map: map.header, items, ..to(kind, at)? })
        };
        let mut picks = |kind, at| {
            let map = Picks::at(bytes, at).map(|picks| (picks.header, Picks::map_after(at)))?;
            Some(Self { header: map.0, ..by_class(kind, map.1, place.end)? })
        };
        match first {
            Instruction::PickSettingBy { map, first, second, .. } => {
                Some(Self { first, second, ..picks(SETTING_BY, map)? })
            }
            // No other would refuse a roll that lacks state.
            _ if uses_state => None,
            Instruction::PickBy { map, .. } => picks(PICK_BY, map),
            Instruction::PickWideBy { map, .. } => picks(WIDE_BY, map),
            Instruction::DropAmongBy { map, rows } => by_class(AMONG_BY, map, rows),
            Instruction::DropBetween { .. } | Instruction::DropByRatio { .. } => {
                to(LINEARS, place.start)?.of_linears(bytes, entry)
            }
            _ if place.start != entry => None,
            Instruction::Faces { by: Pair { first, second, stride }, faces, .. } => {
                Some(Self { first, second, stride, ..to(FACES, faces)? })
            }
            _ if !is_only => None,
            Instruction::PickWide { alias } => {
                Some(Self { header: read_at(bytes, alias as usize)?, ..to(PICK_WIDE, alias)? })
            }
            Instruction::Pick { alias } => to(PICK, alias),
            Instruction::DropByInputs { .. } => to(BY_INPUTS, entry),
            _ => None,
        }
    }

    fn of_linears(self, bytes: &[u8], entry: u32) -> Option<Self> {
        let (mut next, mut read, mut drops) = (entry as usize, [None; 2], 0u8);
        let mut reads = |input| read.iter_mut().find(|it| it.is_none_or(|it| it == input)).map(|it| *it = Some(input));
        loop {
            match Instruction::take(bytes, &mut next)? {
                Instruction::Need { input } if drops == 0 => reads(input)?,
                Instruction::DropBetween { least: first, span: second, .. }
                | Instruction::DropByRatio { wins: first, sides: second, .. } => {
                    drops = reads(first.input).and(reads(second.input)).and(drops.checked_add(1))?;
                }
                Instruction::End {} if drops == self.most_drops => break,
                _ => return None,
            }
        }
        Some(Self { first: read[0]?, second: read[1].or(read[0])?, ..self })
    }

    /// Makes the roll, and tells how many drops it put in `room`. For anything unusual it changes
    /// nothing and gives `None`, which keeps calls out of the caller's code.
    #[inline(always)]
    pub(crate) fn roll(
        &self,
        bytes: &[u8],
        inputs: &[i64],
        state: &mut [i64],
        rng: &mut Rng,
        room: &mut [Stack],
    ) -> Option<usize> {
        let Self { kind, at, .. } = *self;
        if kind & FACES != 0 {
            let by = Pair { first: self.first, second: self.second, stride: self.stride };
            let (faces, mut dice) = (Faces::read(bytes, at, by.case(inputs)?)?, Hasty::new(rng));
            let (place, stack) = (room.first_mut()?, face(faces, &mut dice));
            // No word is sure of a die with no sides, so a forbidden case is turned down.
            dice.keep_used_up(rng).map(|()| only(stack, place))
        } else if kind & PICK_WIDE != 0 {
            let (alias, mut dice) = (Alias::<BUNDLES>::after(self.header, bytes, at)?, Hasty::new(rng));
            let (places, picked) = (room.first_chunk_mut::<WIDE>()?, alias.started(&mut dice).pick(&mut dice)?);
            dice.keep(rng)?;
            picked.write(places)
        } else if kind & BY_CLASS != 0 {
            self.by_class(bytes, inputs, state, rng, room)
        } else if kind & BY_INPUTS != 0 {
            let (drop, mut dice) = (each::DropByInputs::take(window(bytes, at as usize)?, &mut 0)?, Hasty::new(rng));
            let (place, stack) = (room.first_mut()?, by_inputs(drop, inputs, &mut dice)?);
            dice.keep_used_up(rng).map(|()| only(stack, place))
        } else if kind & PICK != 0 {
            let (alias, mut dice) = (Alias::<SLOTS>::read(bytes, at)?, Hasty::new(rng));
            let (place, stack) = (room.first_mut()?, alias.started(&mut dice).pick(&mut dice)?);
            dice.keep(rng).map(|()| only(stack, place))
        } else if kind & LINEARS != 0 {
            self.linears(bytes, inputs, rng, room)
        } else {
            None
        }
    }

    #[inline(always)]
    fn by_class(
        &self,
        bytes: &[u8],
        inputs: &[i64],
        state: &mut [i64],
        rng: &mut Rng,
        room: &mut [Stack],
    ) -> Option<usize> {
        let picks = Picks { header: self.header, map: Map { header: self.map, bytes: bytes.get(self.at as usize..)? } };
        let (class, items) = (picks.map.class(inputs, state).ok()?, || bytes.get(self.items as usize..));
        let mut dice = Hasty::new(rng);
        if self.kind & PICK_BY != 0 {
            let (place, stack) = (room.first_mut()?, picks.slot(class, items()?, &mut dice)?);
            dice.keep(rng).map(|()| only(stack, place))
        } else if self.kind & SETTING_BY != 0 {
            let (place, (stack, values)) = (room.first_mut()?, picks.setting(class, items()?, &mut dice)?);
            state.get(usize::from(self.first)).and_then(|_| dice.keep(rng))?;
            by_class::set(state, [self.first, self.second], values);
            Some(only(stack, place))
        } else if self.kind & WIDE_BY != 0 {
            let (places, bundle) = (room.get_mut(..self.most_drops.into())?, picks.bundle(class, &mut dice)?);
            dice.keep(rng)?;
            Some(bundle.write(items()?, places)?.min(places.len()))
        } else {
            let (place, stack) = (room.first_mut()?, by_class::among(picks.map, class, items()?, &mut dice)?);
            // With no rows open there was no batch, and so no word to be sure of.
            dice.keep_used_up(rng).map(|()| only(stack, place))
        }
    }

    #[inline(always)]
    fn linears(&self, bytes: &[u8], inputs: &[i64], rng: &mut Rng, room: &mut [Stack]) -> Option<usize> {
        both(inputs, self.first, self.second).filter(|&(a, b)| a != UNSET && b != UNSET)?;
        // Only a forged table can overflow.
        let linear = |Linear { input, scale, offset }| {
            Some(inputs.get(usize::from(input))?.wrapping_mul(scale.into()).wrapping_add(offset.into()))
        };
        let (room, mut code) = (room.get_mut(..self.most_drops.into())?, bytes.get(self.at as usize..)?);
        let (mut words, mut count) = (rng.clone(), 0);
        for _ in 0..room.len() {
            let (window, mut length, mut dice) = (code.first_chunk()?, 0, Hasty::new(&words));
            let stack = if window[0] == each::DropBetween::OPCODE {
                let each::DropBetween { item, least, span } = each::DropBetween::take(window, &mut length)?;
                between(item, (linear(least)?, linear(span)?), &mut dice)
            } else {
                let each::DropByRatio { slot, wins, sides } = each::DropByRatio::take(window, &mut length)?;
                by_ratio(slot, (linear(wins)?, linear(sides)?), &mut dice)
            };
            dice.keep_used_up(&mut words)?;
            (code, count) = (&code[length..], put(stack, room, count));
        }
        *rng = words;
        Some(count)
    }
}

#[inline(always)]
fn only(stack: Stack, place: &mut Stack) -> usize {
    *place = stack;
    usize::from(stack.count != 0)
}
