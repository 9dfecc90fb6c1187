//! One stack's way through its functions.
//!
//! A count of zero or less reads back as zero, except up to 1.16, and a later function can raise it again.

use super::Lowering;
use crate::import::minecraft::id::Id;
use crate::import::minecraft::loot::{Effect, Function, Yield};
use crate::import::minecraft::rules::{Action, Condition, Line, Quantity, Setting, Value};
use crate::import::minecraft::version::FULL_STACK;
use crate::import::problem::Parsed;

/// A count with more parts than this goes into a `let` before it is built on.
const LONG: usize = 40;
/// The same, before it is mentioned twice.
const SHORT: usize = 8;
/// Functions that may or may not change one stack's item. Each doubles the lines.
const FORKS: usize = 12;

#[derive(Clone)]
struct Stack {
    item: Id,
    count: Quantity,
    /// The count may stay below zero.
    is_signed: bool,
    with: Vec<Setting>,
    /// The functions still to run, the next one last.
    waiting: Vec<Function>,
    forks: usize,
}

impl Lowering<'_> {
    pub(super) fn drop(&mut self, item: &Id, functions: &[Function]) -> Parsed<Action> {
        let waiting = functions.iter().rev().cloned().collect();
        self.finish(Stack {
            item: item.clone(),
            count: Quantity::plain(1),
            is_signed: false,
            with: Vec::new(),
            waiting,
            forks: 0,
        })
    }

    fn finish(&mut self, mut stack: Stack) -> Parsed<Action> {
        self.spend(1 + stack.with.len() + stack.waiting.len())?;
        let mut lines = Vec::new();
        while let Some(function) = stack.waiting.pop() {
            self.spend(function.when.size() + stack.count.size)?;
            if stack.count.size > LONG {
                self.hold_count(&mut stack, &mut lines);
            }
            let Some((when, changed)) = self.apply(&function, &mut stack, &mut lines)? else { continue };
            match when {
                Condition::Never => {}
                Condition::Always => stack = changed,
                _ if stack.forks >= FORKS => {
                    return Err(
                        self.problem(format!("more than {FORKS} functions may or may not change one drop's item"))
                    );
                }
                _ => {
                    let forks = stack.forks + 1;
                    let (changed, kept) =
                        (self.finish(Stack { forks, ..changed })?, self.finish(Stack { forks, ..stack })?);
                    lines.push(Line::always(Action::First(vec![Line::new(when, changed), Line::always(kept)])));
                    return Ok(Action::Block(lines));
                }
            }
        }
        if stack.count.most > i32::MAX.into() {
            return Err(self.problem(format!("the count of `{}` can grow beyond the game's integers", stack.item)));
        }
        if stack.item.as_str() != "air" {
            lines.push(Line::always(Action::Drop {
                item: stack.item,
                count: stack.count.not_negative(),
                with: stack.with,
            }));
        }
        Ok(Action::Block(lines))
    }

    /// Changes the stack in place, or, for a change of item, gives the other stack and when it applies.
    fn apply(
        &mut self,
        function: &Function,
        stack: &mut Stack,
        lets: &mut Vec<Line>,
    ) -> Parsed<Option<(Condition, Stack)>> {
        let when = function.when.clone();
        let as_item = |item: &str, stack: &Stack| Stack { item: Id::vanilla(item), ..stack.clone() };
        match &*function.effect {
            Effect::SetItem(item) => return Ok(Some((when, Stack { item: item.clone(), ..stack.clone() }))),
            Effect::Discard => return Ok(Some((when, Stack { waiting: Vec::new(), ..as_item("air", stack) }))),
            Effect::EnchantBook { keeps_count } if stack.item.as_str() == "book" => {
                let count = if *keeps_count { stack.count.clone() } else { Quantity::plain(1) };
                return Ok(Some((when, Stack { count, ..as_item("enchanted_book", stack) })));
            }
            Effect::EnchantBook { .. } => {}
            Effect::Smelt(yields) => return self.smelt(*yields, when, stack, lets),
            Effect::Decorate(settings) => {
                let when = if settings.len() > 1 { self.settled(&when, lets) } else { when };
                for setting in settings {
                    stack.with.retain(|earlier| earlier.property != setting.property || when != Condition::Always);
                    stack.with.push(Setting { when: when.clone(), ..setting.clone() });
                }
            }
            Effect::Sequence(functions) => self.schedule(functions, &when, stack, lets),
            Effect::Filter { items, pass, fail } => {
                self.spend(items.len() / 16)?;
                self.schedule(if items.contains(&stack.item) { pass } else { fail }, &when, stack, lets);
            }
            counting => {
                stack.is_signed |= matches!(counting, Effect::SetSignedCount(_));
                let count = self.recount(counting, when, stack, lets);
                stack.count = if stack.is_signed { count } else { count.not_negative() };
            }
        }
        Ok(None)
    }

    /// Puts functions next in line, all under one test of `when`.
    fn schedule(&mut self, functions: &[Function], when: &Condition, stack: &mut Stack, lets: &mut Vec<Line>) {
        let when = if functions.len() > 1 { self.settled(when, lets) } else { when.clone() };
        let guarded =
            functions.iter().map(|inner| Function { when: when.and(&inner.when), effect: inner.effect.clone() });
        stack.waiting.extend(guarded.rev());
    }

    fn recount(&mut self, effect: &Effect, when: Condition, stack: &mut Stack, lets: &mut Vec<Line>) -> Quantity {
        let sometimes =
            |value: &Quantity, otherwise| Quantity::choose(when.clone(), value.clone(), Quantity::plain(otherwise));
        match effect {
            Effect::SetCount(count) | Effect::SetSignedCount(count) => {
                return Quantity::choose(when, count.clone(), stack.count.clone());
            }
            Effect::Add(extra) => return stack.count.clone() + sometimes(extra, 0),
            Effect::Multiply(factor) => return stack.count.clone() * sometimes(factor, 1),
            _ => {}
        }
        // With no bonus, a cap that the count never passes changes nothing anyway.
        let when = match effect {
            Effect::CappedBonus { enchanted, cap, .. } if stack.count.most > cap.least => when.and(enchanted),
            _ => when,
        };
        if when != Condition::Always && stack.count.size > SHORT {
            self.hold_count(stack, lets);
        }
        let count = stack.count.clone();
        let changed = match effect {
            Effect::CappedBonus { bonus, cap, .. } => (count + bonus.clone()).at_most(cap.clone()),
            Effect::Decay(survival) => Quantity::binomial(count.not_negative(), survival.clone()),
            Effect::Clamp { least, most } => {
                let raised = least.iter().cloned().fold(count, Quantity::at_least);
                most.iter().cloned().fold(raised, Quantity::at_most)
            }
            _ => count,
        };
        Quantity::choose(when, changed, stack.count.clone())
    }

    fn hold_count(&mut self, stack: &mut Stack, lets: &mut Vec<Line>) {
        let name = self.local("amount");
        let held = stack.count.held_in(name.clone());
        lets.push(Line::always(Action::Let(name, Value::Number(std::mem::replace(&mut stack.count, held)))));
    }

    fn smelt(
        &mut self,
        yields: Yield,
        mut when: Condition,
        stack: &mut Stack,
        lets: &mut Vec<Line>,
    ) -> Parsed<Option<(Condition, Stack)>> {
        let Some((item, each)) = self.data.smelted(&stack.item)? else {
            self.notes.insert(format!("`{}` stays as it is when smelted: no pack has a recipe for it", stack.item));
            return Ok(None);
        };
        // The game does not smelt an empty stack, which shows if a later function revives it.
        let may_revive = |function: &Function| !matches!(*function.effect, Effect::Decay(_) | Effect::Decorate(_));
        if stack.count.least <= 0.into() && (yields == Yield::ForAll || stack.waiting.iter().any(may_revive)) {
            self.hold_count(stack, lets);
            when = when.and(&Condition::at_least(stack.count.clone(), Quantity::plain(1)));
        }
        let count = match yields {
            Yield::SameCount => stack.count.clone(),
            Yield::ForEach => (stack.count.clone() * Quantity::plain(each)).at_most(Quantity::plain(FULL_STACK)),
            Yield::ForAll => Quantity::plain(each.min(FULL_STACK)),
        };
        Ok(Some((when, Stack { item, count, ..stack.clone() })))
    }
}
