//! One instruction after another. Nothing here recurses, and every step is counted.

use super::Machine;
use super::arithmetic::{self, compare_products, divide, modulo, multiply_divide};
use super::by_class;
use super::long::LongStack;
use super::registers::{Registers, Steps};
use super::sample::{Sample, among, between, by_ratio, chance, count_by_chance, draw, face};
use crate::Error;
use crate::dice::Dice;
use crate::drops::{PART, PART_PROPERTY};
use crate::format::cases::{Faces, MOST_CASES, class_of};
use crate::format::classes::Map;
use crate::format::data::{self, Alias, BARE, BUNDLES, Linear, SLOTS};
use crate::format::instruction::{dispatch, take_items, take_list};
use crate::format::search::{Dictionary, SEARCH_STEPS, rank};
use crate::format::{Section, UNSET, View};

impl Machine<'_> {
    #[inline(always)]
    fn refuse<T>(&mut self, error: Error) -> Option<T> {
        core::hint::cold_path();
        self.refusal = error;
        None
    }

    #[inline(always)]
    fn input(&mut self, input: u16) -> Option<i64> {
        match *self.inputs.get(usize::from(input))? {
            UNSET => self.refuse(Error::InputNotSet { input }),
            value => Some(value),
        }
    }

    #[inline(always)]
    fn class(&mut self, map: Map) -> Option<u16> {
        map.class(self.inputs, self.state).map_or_else(|error| self.refuse(error), Some)
    }

    #[inline(always)]
    fn linear(&mut self, Linear { input, scale, offset }: Linear) -> Option<i64> {
        arithmetic::scale(self.input(input)?, scale, offset)
    }

    #[inline(always)]
    fn variant_input(&mut self, input: u16, steps: &mut Steps) -> Option<i64> {
        let value = self.input(input)?;
        let (position, variants) = find_variant(self.view, input, value)?;
        steps.charge(variants)?;
        position.or_else(|| self.refuse(Error::NotAVariant { value }))
    }

    /// `None` stops the roll with `self.refusal`, unless it is only `self.paused`.
    #[inline(never)]
    pub(super) fn execute(
        &mut self,
        entry: usize,
        mut steps: Steps,
        mut registers: Registers,
        mut long: Option<&mut LongStack>,
        dice: &mut impl Dice,
    ) -> Option<()> {
        let (bytes, mut next) = (self.view.bytes, entry);
        loop {
            let at = next;
            let jump = |label: i32| at.wrapping_add_signed(label as isize);
            macro_rules! jump_if {
                ($condition:expr, $label:expr) => {
                    if $condition {
                        next = jump($label)
                    }
                };
            }
            macro_rules! long {
                ($method:ident($($argument:expr),*)) => {{
                    let Some(long) = long.as_deref_mut() else {
                        self.paused = Some((at, Steps(steps.0 + 1)));
                        return None;
                    };
                    let result = long.$method($($argument),*)?;
                    long.charge(&mut steps)?;
                    result
                }};
            }
            steps.charge(1).filter(|()| !dice.is_spent())?;
            dice.watch(at, registers.0);
            dispatch! { bytes, next;
                Fault {} => return None,
                End {} => return Some(()),
                Refuse { require } => return self.refuse(Error::Forbidden { require }),
                Need { input } => _ = self.input(input)?,

                Constant { to, value } => registers.set(to, value.into())?,
                LongConstant { to, value } => registers.set(to, value)?,
                Input { to, input } => self.input(input).and_then(|value| registers.set(to, value))?,
                ScaledInput { to, input, scale, offset } => {
                    let value = self.input(input)?;
                    registers.set(to, arithmetic::scale(value, scale, offset)?)?;
                },
                VariantInput { to, input } => self.variant_input(input, &mut steps).and_then(|value| registers.set(to, value))?,
                State { to, state } => registers.set(to, *self.state.get(usize::from(state))?)?,
                SetState { state, value } => *self.state.get_mut(usize::from(state))? = registers.get(value)?,

                Scale { to, a, scale, offset } => registers.set(to, arithmetic::scale(registers.get(a)?, scale, offset)?)?,
                Add { to, a, b } => registers.set(to, registers.get(a)?.checked_add(registers.get(b)?)?)?,
                Subtract { to, a, b } => registers.set(to, registers.get(a)?.checked_sub(registers.get(b)?)?)?,
                Multiply { to, a, b } => registers.set(to, registers.get(a)?.checked_mul(registers.get(b)?)?)?,
                Divide { to, a, b } => registers.set(to, divide(registers.get(a)?, registers.get(b)?)?)?,
                Modulo { to, a, b } => registers.set(to, modulo(registers.get(a)?, registers.get(b)?)?)?,
                Min { to, a, b } => registers.set(to, registers.get(a)?.min(registers.get(b)?))?,
                Max { to, a, b } => registers.set(to, registers.get(a)?.max(registers.get(b)?))?,
                Less { to, a, b } => registers.set(to, (registers.get(a)? < registers.get(b)?).into())?,
                Equal { to, a, b } => registers.set(to, (registers.get(a)? == registers.get(b)?).into())?,
                MultiplyDivide { to, a, b, c } => {
                    registers.set(to, multiply_divide(registers.get(a)?, registers.get(b)?, registers.get(c)?)?)?
                },
                CompareProducts { to, a, b, c, d } => {
                    registers.set(to, compare_products(registers.get(a)?, registers.get(b)?, registers.get(c)?, registers.get(d)?))?;
                },
                Lookup { to, index, values } => registers.set(to, data::lookup(bytes, values, registers.unsigned(index)?)?)?,
                SetBit { bits, bit } => registers.set(bits, registers.get(bits)? | 1 << (bit % 64))?,

                Jump { target } => next = jump(target),
                JumpIfZero { a, target } => jump_if!(registers.get(a)? == 0, target),
                JumpIfNotZero { a, target } => jump_if!(registers.get(a)? != 0, target),
                JumpIfLess { a, than, target } => jump_if!(registers.get(a)? < than.into(), target),
                JumpIfAtLeast { a, than, target } => jump_if!(registers.get(a)? >= than.into(), target),
                JumpIfBit { bits, bit, target } => jump_if!(registers.get(bits)? >> (bit % 64) & 1 == 1, target),
                Switch { index, cases } => {
                    let label = take_list(bytes, &mut next, cases as usize)?.get(registers.unsigned::<usize>(index)?)?;
                    next = jump(i32::from_le_bytes(*label));
                },
                Spend { left, amount, target } => jump_if!(registers.spend(left, registers.get(amount)?)?, target),
                CountDown { left, target } => jump_if!(registers.spend(left, 1)?, target),
                Call { link, routine } => {
                    registers.set(link, next as i64)?;
                    next = routine as usize;
                },
                Return { link } => next = registers.unsigned(link)?,

                Draw { to, sides } => registers.set(to, draw(dice, registers.unsigned(sides)?) as i64)?,
                Range { to, least, span } => registers.set(to, i64::from(least) + draw(dice, span.into()) as i64)?,
                Binomial { to, tries, wins, sides } => {
                    let (tries, wins, sides) = (registers.unsigned(tries)?, registers.unsigned(wins)?, registers.unsigned(sides)?);
                    steps.charge(tries)?;
                    registers.set(to, (0..tries).map(|_| i64::from(chance(dice, wins, sides))).sum())?;
                },
                Choose { to, alias } => {
                    registers.set(to, Alias::<BARE>::read(bytes, alias)?.started(dice).choose(dice)? as i64)?
                },
                Chance { wins, sides, target } => {
                    jump_if!(!chance(dice, registers.unsigned(wins)?, registers.unsigned(sides)?), target)
                },
                FixedChance { wins, sides, target } => jump_if!(!chance(dice, wins.into(), sides.into()), target),
                LongChance { chance, target } => {
                    let [wins, sides] = data::long_chance(bytes, chance)?;
                    steps.charge(wins.len() as u32)?;
                    jump_if!(!dice.long_chance(wins, sides), target);
                },

                DropOne { item } => self.out.push(item, 1),
                DropRange { item, least, span } => self.out.push(item, u32::from(least) + draw(dice, span.into()) as u32),
                DropCount { item, count } => self.out.push(item, registers.unsigned(count)?),
                DropOneHeld { item } => self.out.push(registers.get(item)? as u32, 1),
                DropCountHeld { item, count } => self.out.push(registers.get(item)? as u32, registers.unsigned(count)?),
                DropChance { item, least, span, wins, sides } => {
                    self.out.push(item, count_by_chance(dice, least, span, wins.into(), sides.into()));
                },
                DropIf { item, least, span, wins, sides } => {
                    self.out.push(item, count_by_chance(dice, least, span, registers.unsigned(wins)?, sides));
                },
                DropByInputs { slot, first, second, sides } => {
                    let (a, b) = (self.input(first.input)?, self.input(second.input)?);
                    let wins = arithmetic::product(first, a, second, b)?;
                    self.out.push(slot.item, count_by_chance(dice, slot.least, slot.span, wins, sides));
                },
                Pick { alias } => self.out.fill(|room| Alias::<SLOTS>::read(bytes, alias)?.once(dice, room, 0))?,
                PickWide { alias } => self.out.fill(|room| Alias::<BUNDLES>::read(bytes, alias)?.once(dice, room, 0))?,
                Picks { alias, times } => {
                    steps.charge(u32::from(times.least) + u32::from(times.span))?;
                    self.out.fill(|room| Alias::<SLOTS>::read(bytes, alias)?.repeatedly(times, dice, room, 0))?;
                },
                PicksWide { alias, times } => {
                    steps.charge(u32::from(times.least) + u32::from(times.span))?;
                    self.out.fill(|room| Alias::<BUNDLES>::read(bytes, alias)?.repeatedly(times, dice, room, 0))?;
                },
                Faces { by, faces, .. } => {
                    if let Some(stack) = Faces::of(bytes, faces, by, self.inputs).map(|faces| face(faces, dice)) {
                        self.out.push(stack.item, stack.count);
                        return Some(());
                    }
                },
                Cases { map, classes } => {
                    steps.charge(MOST_CASES as u32)?;
                    let labels = take_list(bytes, &mut next, classes.into())?;
                    if let Some(label) = class_of(bytes, map, self.inputs).and_then(|class| labels.get(usize::from(class))) {
                        next = jump(i32::from_le_bytes(*label));
                    }
                },
                Attach { property, value } => self.out.attach(0, property, registers.get(value)?)?,
                CountDrops { to } => registers.set(to, self.out.count() as i64)?,
                Keep { most } => self.out.keep(registers.unsigned::<u64>(most)?.try_into().unwrap_or(usize::MAX)),

                DivideBy { to, a, by } => registers.set(to, registers.get(a)?.checked_div_euclid(by.into())?)?,
                AtLeast { to, a, least } => registers.set(to, registers.get(a)?.max(least.into()))?,
                AtMost { to, a, most } => registers.set(to, registers.get(a)?.min(most.into()))?,
                Rank { to, key, values } => {
                    steps.charge(SEARCH_STEPS)?;
                    registers.set(to, rank(bytes, values, registers.get(key)?)? as i64)?;
                },
                Find { to, key, dictionary } => {
                    steps.charge(SEARCH_STEPS)?;
                    registers.set(to, Dictionary::read(bytes, dictionary)?.find(registers.get(key)? as u32))?;
                },
                Branch { alias, cases } => {
                    let labels = take_list(bytes, &mut next, cases as usize)?;
                    next = jump(i32::from_le_bytes(*labels.get(Alias::<BARE>::read(bytes, alias)?.started(dice).choose(dice)?)?));
                },
                Among { to, first, end, totals } => {
                    steps.charge(SEARCH_STEPS)?;
                    registers.set(to, among(bytes, totals, registers.unsigned(first)?, registers.unsigned(end)?, dice)? as i64)?;
                },
                DropListed { index, items } => self.out.push(data::lookup(bytes, items, registers.unsigned(index)?)? as u32, 1),

                Class { to, map } => registers.set(to, self.class(Map::at(bytes, map)?)?.into())?,
                PickBy { map, items } => {
                    let (picks, items) = (by_class::Picks::at(bytes, map)?, take_items(bytes, &mut next, items)?);
                    let stack = picks.slot(self.class(picks.map)?, items, dice)?;
                    self.out.push(stack.item, stack.count);
                },
                PickWideBy { map, items } => {
                    let (picks, items) = (by_class::Picks::at(bytes, map)?, take_items(bytes, &mut next, items)?);
                    let bundle = picks.bundle(self.class(picks.map)?, dice)?;
                    self.out.fill(|room| bundle.write(items, room))?;
                },
                PickSettingBy { map, first, second, items } => {
                    let (picks, items) = (by_class::Picks::at(bytes, map)?, take_items(bytes, &mut next, items)?);
                    let (stack, values) = picks.setting(self.class(picks.map)?, items, dice)?;
                    by_class::set(self.state, [first, second], values);
                    self.out.push(stack.item, stack.count);
                },
                DropAmongBy { map, rows } => {
                    steps.charge(SEARCH_STEPS)?;
                    let map = Map::at(bytes, map)?;
                    let stack = by_class::among(map, self.class(map)?, bytes.get(rows as usize..)?, dice)?;
                    self.out.push(stack.item, stack.count);
                },
                DropBetween { item, least, span } => {
                    let stack = between(item, (self.linear(least)?, self.linear(span)?), dice);
                    self.out.push(stack.item, stack.count);
                },
                DropByRatio { slot, wins, sides } => {
                    let stack = by_ratio(slot, (self.linear(wins)?, self.linear(sides)?), dice);
                    self.out.push(stack.item, stack.count);
                },

                InSet { to, set, member } => {
                    let is_held = self.member(set, registers.get(member)?)?.is_some_and(|(word, bit)| *word & bit != 0);
                    registers.set(to, is_held.into())?;
                },
                AddToSet { set, member } => {
                    if let Some((word, bit)) = self.member(set, registers.get(member)?)? {
                        *word |= bit;
                    }
                },
                SetSize { to, set } => {
                    steps.charge(set.count)?;
                    registers.set(to, self.set(set)?.iter().map(|word| i64::from(word.count_ones())).sum())?;
                },
                EmptySet { set } => {
                    steps.charge(set.count)?;
                    self.set(set)?.fill(0);
                },
                Made { to, class, from, until, classes } => {
                    let (class, from, until) = (registers.get(class)?, registers.unsigned(from)?, registers.unsigned(until)?);
                    registers.set(to, self.made(class, from, until, classes, &mut steps)?.into())?;
                },
                PartMade { to, class, from, classes } => {
                    registers.set(to, self.part_made(registers.get(class)?, registers.unsigned(from)?, classes, &mut steps)?.into())?;
                },
                CountEntries { to } => registers.set(to, self.out.filled().properties as i64)?,
                AddPart { item, count } => self.out.attach(PART, registers.get(item)? as u32, registers.get(count)?)?,
                AttachToPart { property, value } => self.out.attach(PART_PROPERTY, property, registers.get(value)?)?,
                PreviousPart { cursor, item, target } => match self.previous_part(registers.unsigned(cursor)?, &mut steps)? {
                    Some((entry, id)) => registers.set(cursor, entry as i64).and(registers.set(item, id.into()))?,
                    None => next = jump(target),
                },
                PartProperty { to, part, property, otherwise } => {
                    let rolled = self.part_property(registers.unsigned(part)?, property, &mut steps)?;
                    registers.set(to, rolled.or(registers.get(otherwise))?)?;
                },

                Push { top, bottom } => {
                    let (top, bottom) = (registers.get(top)?, registers.unsigned::<u64>(bottom)?);
                    long!(push(top < 0, [top.unsigned_abs()], [bottom]));
                },
                PushLong { fraction } => {
                    let words = data::long_chance(bytes, fraction)?;
                    let [top, bottom] = words.map(|words| words.iter().rev().map(|word| u64::from_le_bytes(*word)));
                    long!(push(false, top, bottom));
                },
                Combine { operator } => long!(combine(operator)),
                Raise { exponent } => long!(raise(registers.unsigned(exponent)?)),
                PopSign { to } => registers.set(to, long!(pop_sign()))?,
                PopFloor { to } => registers.set(to, long!(pop_floor()))?,
                PopRounded { to } => registers.set(to, long!(pop_rounded(dice)))?,
                PopChance { target } => jump_if!(!long!(pop_chance(dice)), target),
                PopWeight { target } => jump_if!(!long!(pop_weight(dice)), target),
            }
        }
    }
}

/// The position of the variant with that id, and how many were looked at. All are, so that no
/// branch depends on which it is.
#[inline(never)]
fn find_variant(view: View, input: u16, id: i64) -> Option<(Option<i64>, u32)> {
    let variants = view.variants(view.variables(Section::Inputs).get(input.into())?.kind)?;
    let mut found = -1;
    for (position, variant) in (0..).zip(variants.iter()) {
        found = core::hint::select_unpredictable(i64::from(variant.id) == id, position, found);
    }
    Some(((found >= 0).then_some(found), variants.count() as u32))
}
