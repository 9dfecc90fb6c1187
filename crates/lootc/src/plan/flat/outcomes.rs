//! A distribution over short lists of drops, in whole weights.

use dashu_base::Gcd;
use lootrt::format::data::{Packed, Slot, WIDE};

use crate::number::Number;
use crate::plan::notes::{Answer, Answers, Question};

/// A bundle takes up to 44 bytes.
pub(super) const MOST_BUNDLES: usize = 24;

/// A state variable's new value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub state: u16,
    pub value: i16,
}

/// One way through the lines. Two ways with the same drops stay apart, so that the dice of a roll
/// say which was taken.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outcome {
    pub weight: u64,
    slots: [Slot; WIDE],
    width: usize,
    /// The state that it leaves, each variable once.
    pub changes: Vec<Change>,
    pub answers: Answers,
}

impl Outcome {
    pub(crate) fn slots(&self) -> &[Slot] {
        &self.slots[..self.width]
    }

    /// One that gives no drop, if it has none.
    pub(super) fn first_slot(&self) -> Slot {
        self.slots().first().copied().unwrap_or(Slot { item: 0, least: 0, span: 1 })
    }

    /// The position and span of the slot with the largest die.
    pub(crate) fn widest(&self) -> (usize, u16) {
        self.slots().iter().map(|slot| slot.span).enumerate().max_by_key(|(_, span)| *span).unwrap_or((0, 1))
    }

    /// The same, with one slot's count narrowed, or without the slot if that leaves it at 0.
    fn narrowed(&self, position: usize, least: u16, span: u16) -> Self {
        let mut narrowed = self.clone();
        narrowed.slots[position] = Slot { least, span, ..self.slots[position] };
        for (_, answer) in &mut narrowed.answers {
            match answer {
                Answer::Die { slot, .. } if *slot == position && span == 1 => *answer = Answer::Is(least.into()),
                Answer::Die { slot, least: old } if *slot == position => *old = least,
                _ => {}
            }
        }
        if least == 0 {
            narrowed.slots.copy_within(position + 1.., position);
            narrowed.width -= 1;
        }
        narrowed
    }

    /// The ways that it can go with at most one die left and no count of 0, weighed among themselves.
    fn with_one_die(&self) -> Option<Vec<Self>> {
        let (mut ways, widest) = (vec![Self { weight: 1, ..self.clone() }], self.widest().0);
        for (position, &Slot { least, span, .. }) in self.slots().iter().enumerate().rev() {
            let parts: Vec<(u16, u16)> = match (position == widest, least) {
                (true, 0) if span > 1 => vec![(0, 1), (1, span - 1)],
                (true, _) => vec![(least, span)],
                (false, _) if usize::from(span) * ways.len() > MOST_BUNDLES => return None,
                (false, _) => (least..least.checked_add(span)?).map(|count| (count, 1)).collect(),
            };
            let split = ways.iter().flat_map(|way| {
                parts.iter().map(|&(least, span)| Self {
                    weight: way.weight * u64::from(span),
                    ..way.narrowed(position, least, span)
                })
            });
            ways = split.collect();
        }
        Some(ways)
    }

    fn then(&self, next: &Self) -> Option<Self> {
        let mut both =
            Self { weight: self.weight.checked_mul(next.weight)?, width: self.width + next.width, ..self.clone() };
        both.slots.get_mut(self.width..both.width)?.copy_from_slice(next.slots());
        both.changes.retain(|earlier| next.changes.iter().all(|later| later.state != earlier.state));
        both.changes.extend(&next.changes);
        both.answers.extend(next.answers.iter().map(|(question, answer)| match *answer {
            Answer::Die { slot, least } => (*question, Answer::Die { slot: self.width + slot, least }),
            _ => (*question, answer.clone()),
        }));
        Some(both)
    }
}

/// The weights are above 0, have no common factor, and add up to `total`.
#[derive(Clone, Debug)]
pub(crate) struct Outcomes {
    pub list: Vec<Outcome>,
    pub total: u64,
}

pub(super) fn lcm(a: u64, b: u64) -> Option<u64> {
    if a.is_multiple_of(b) { Some(a) } else { (a / a.gcd(b)).checked_mul(b) }
}

/// Whole numbers in the proportions of `weights`, which are above 0.
pub(crate) fn whole_weights<'a>(weights: impl Iterator<Item = &'a Number>) -> Option<Vec<u64>> {
    let pairs = weights
        .map(|weight| Some((u64::try_from(weight.numerator()).ok()?, u64::try_from(weight.denominator()).ok()?)));
    let pairs: Vec<(u64, u64)> = pairs.collect::<Option<_>>()?;
    let common = pairs.iter().try_fold(1, |common, &(_, denominator)| lcm(common, denominator))?;
    let mut whole: Vec<u64> = pairs
        .iter()
        .map(|(numerator, denominator)| numerator.checked_mul(common / denominator))
        .collect::<Option<_>>()?;
    let factor = common_factor(whole.iter().copied());
    whole.iter_mut().for_each(|weight| *weight /= factor);
    Some(whole)
}

fn common_factor(weights: impl Iterator<Item = u64>) -> u64 {
    weights.reduce(|factor, weight| if factor == 1 { 1 } else { factor.gcd(weight) }).unwrap_or(1)
}

impl Outcomes {
    pub(crate) fn nothing() -> Self {
        Self { list: vec![Outcome { weight: 1, ..Outcome::default() }], total: 1 }
    }

    pub(crate) fn drop(slot: Slot) -> Self {
        let mut outcomes = Self::nothing();
        outcomes.list[0].slots[0] = slot;
        outcomes.list[0].width = 1;
        outcomes
    }

    pub(crate) fn setting(change: Change) -> Self {
        let mut outcomes = Self::nothing();
        outcomes.list[0].changes.push(change);
        outcomes
    }

    pub(crate) fn sets_state(&self) -> bool {
        self.list.iter().any(|outcome| !outcome.changes.is_empty())
    }

    pub(crate) fn rename(&mut self, mut name: impl FnMut(u32) -> u32) {
        let slots = self.list.iter_mut().flat_map(|outcome| &mut outcome.slots[..outcome.width]);
        slots.for_each(|slot| slot.item = name(slot.item));
    }

    /// The most drops in one outcome.
    pub(crate) fn width(&self) -> usize {
        self.list.iter().map(|outcome| outcome.width).max().unwrap_or(0)
    }

    /// Whether it gives one drop at most, or takes few bundles.
    pub(crate) fn is_short(&self) -> bool {
        let spans = |outcome: &Outcome| outcome.slots().iter().map(|slot| u64::from(slot.span)).product::<u64>();
        let bundles = self.list.iter().map(|outcome| spans(outcome) / u64::from(outcome.widest().1));
        self.width() <= 1 || bundles.fold(0, u64::saturating_add) <= MOST_BUNDLES as u64
    }

    /// The same distribution, with every die but each outcome's largest listed face by face.
    pub(crate) fn with_one_die(&self) -> Option<Self> {
        let parts = self.list.iter().map(|outcome| {
            let list = outcome.with_one_die()?;
            Some((outcome.weight.into(), Self { total: list.iter().map(|way| way.weight).sum(), list }))
        });
        Self::mix(parts.collect::<Option<_>>()?).filter(|bundles| bundles.list.len() <= 2 * MOST_BUNDLES)
    }

    /// The same distribution of single drops as at most `most` fixed ones, all equally likely.
    pub(crate) fn faces(&self, most: u64) -> Option<Self> {
        let spans = self.list.iter().try_fold(1, |spans, outcome| lcm(spans, outcome.widest().1.into()))?;
        let each = |outcome: &Outcome| outcome.weight.checked_mul(spans / u64::from(outcome.widest().1));
        let copies: Vec<u64> = self.list.iter().map(each).collect::<Option<_>>()?;
        let factor = common_factor(copies.iter().copied());
        let total =
            Some(self.total.checked_mul(spans)? / factor).filter(|&total| total <= most && self.width() <= 1)?;
        let mut list = Vec::new();
        for (outcome, copies) in self.list.iter().zip(copies) {
            let faces = match outcome.slots() {
                [Slot { least, span, .. }] => {
                    (*least..least.checked_add(*span)?).map(|count| outcome.narrowed(0, count, 1)).collect()
                }
                _ => vec![outcome.clone()],
            };
            list.extend(
                faces.into_iter().flat_map(|face| vec![Outcome { weight: 1, ..face }; (copies / factor) as usize]),
            );
        }
        Some(Self { list, total })
    }

    /// Whether a roll of it needs no dice.
    pub(crate) fn is_certain(&self) -> bool {
        matches!(&self.list[..], [only] if only.slots().iter().all(|slot| slot.span == 1))
    }

    /// The same, after a question got this answer.
    pub(crate) fn after(mut self, question: Question, answer: &Answer) -> Self {
        self.list.iter_mut().for_each(|outcome| outcome.answers.insert(0, (question, answer.clone())));
        self
    }

    /// These, then `next`, independently.
    pub(crate) fn then(&self, next: &Self) -> Option<Self> {
        let total = self.total.checked_mul(next.total).filter(|&total| total <= Packed::MOST_HEIGHT)?;
        let list = self.list.iter().flat_map(|first| next.list.iter().map(|second| first.then(second)));
        Some(Self { list: list.collect::<Option<_>>()?, total })
    }

    /// One of `parts`, by weights that are above 0.
    pub(crate) fn mix(mut parts: Vec<(Number, Self)>) -> Option<Self> {
        if parts.len() <= 1 {
            return Some(parts.pop().map_or_else(Self::nothing, |(_, only)| only));
        }
        let weights = whole_weights(parts.iter().map(|(weight, _)| weight))?;
        let common = parts.iter().try_fold(1, |common, (_, part)| lcm(common, part.total))?;
        let mut list = Vec::with_capacity(parts.len());
        for (weight, (_, part)) in weights.into_iter().zip(parts) {
            let scale = weight.checked_mul(common / part.total)?;
            for outcome in part.list {
                list.push(Outcome { weight: outcome.weight.checked_mul(scale)?, ..outcome });
            }
        }
        let factor = common_factor(list.iter().map(|outcome| outcome.weight));
        list.iter_mut().for_each(|outcome| outcome.weight /= factor);
        let total = list.iter().try_fold(0u64, |total, outcome| total.checked_add(outcome.weight))?;
        (total <= Packed::MOST_HEIGHT).then_some(Self { list, total })
    }
}
