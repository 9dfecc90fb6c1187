//! A chain that ends when a goal is met.

use rustc_hash::FxHashMap;

use super::linear::{Factored, Problem, solve};
use super::lump::lump;
use super::order::{edges, finishing_order, longest_paths};
use super::{Interval, Matrix, Meter, Rolls, Weight};
use crate::number::Number;
use crate::odds::Figure;

/// One roll from one state. The chances add up to 1, and none may be zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    /// No state twice. One that has no row was not explored.
    pub moves: Vec<(usize, Figure)>,
    pub done: Figure,
}

/// The ways to leave the chain from one state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Ends {
    pub done: Figure,
    /// To where the goal can no longer be met.
    pub stuck: Figure,
    /// To a state that was not explored.
    pub lost: Figure,
}

/// It starts in state 0, and has only states that it can reach and from which it may yet be done.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Absorbing {
    pub(super) moves: Matrix,
    pub(super) ends: Vec<Ends>,
}

/// What the equations of a chain give.
pub(crate) struct Solved {
    pub ever: Figure,
    pub mean: Rolls,
    /// From each state.
    pub(super) means: Vec<Interval>,
}

impl Absorbing {
    pub(crate) fn new(mut rows: Vec<Row>) -> Self {
        let explored = rows.len();
        let mut ends: Vec<_> = (rows.iter_mut())
            .map(|row| {
                let lost = row.moves.extract_if(.., |(to, _)| *to >= explored).map(|(_, chance)| chance).sum();
                Ends { done: row.done.clone(), stuck: Figure::ZERO, lost }
            })
            .collect();
        let mut moves: Matrix = rows.into_iter().map(|row| row.moves).collect();
        let [forward, backward] = edges(&moves);
        let (mut hopeful, mut reached) = (vec![false; explored], vec![false; explored]);
        let can_end = |state: &usize| !(ends[*state].done.is_zero() && ends[*state].lost.is_zero());
        finishing_order(&backward, (0..explored).filter(can_end), &mut hopeful);
        if hopeful.first() != Some(&true) {
            let [stuck, lost] = if explored == 0 { [Figure::ZERO, Figure::ONE] } else { [Figure::ONE, Figure::ZERO] };
            return Self { moves: vec![Vec::new()], ends: vec![Ends { done: Figure::ZERO, stuck, lost }] };
        }
        finishing_order(&forward, [0], &mut reached);
        let kept: Vec<_> = (0..explored).filter(|state| reached[*state] && hopeful[*state]).collect();
        if kept.len() < explored {
            for (row, ends) in moves.iter_mut().zip(&mut ends) {
                ends.stuck = row.extract_if(.., |(to, _)| !hopeful[*to]).map(|(_, chance)| chance).sum();
                row.iter_mut().for_each(|(to, _)| *to = kept.partition_point(|state| state < to));
            }
            moves = kept.iter().map(|state| std::mem::take(&mut moves[*state])).collect();
            ends = kept.iter().map(|state| ends[*state].clone()).collect();
        }
        match lump(&moves, ends.iter()) {
            Some((moves, firsts)) => Self { moves, ends: firsts.iter().map(|state| ends[*state].clone()).collect() },
            None => Self { moves, ends },
        }
    }

    /// The most rolls from any of the states to the end. None if there is no such number.
    pub(crate) fn longest(rows: &[Row]) -> Option<u64> {
        let moves: Vec<Vec<_>> = rows.iter().map(|row| row.moves.iter().map(|(to, _)| (*to, ())).collect()).collect();
        longest_paths(&moves).into_iter().try_fold(0, |longest, path| Some(longest.max(path?)))
    }

    pub(crate) fn states(&self) -> usize {
        self.moves.len()
    }

    pub(crate) fn first_chance(&self) -> &Figure {
        &self.ends[0].done
    }

    /// Whether every state that it reaches was explored.
    pub(crate) fn is_whole(&self) -> bool {
        self.ends.iter().all(|ends| ends.lost.is_zero())
    }

    pub(crate) fn can_stick(&self) -> bool {
        self.ends.iter().any(|ends| !ends.stuck.is_zero())
    }

    /// The last roll on which a player can be done.
    pub(crate) fn last_finish(&self) -> Rolls {
        match longest_paths(&self.moves)[0] {
            Some(longest) => Rolls::between(longest, self.is_whole().then_some(longest)),
            None => Rolls::Endless,
        }
    }

    pub(crate) fn worst(&self) -> Rolls {
        if self.can_stick() { Rolls::Endless } else { self.last_finish() }
    }

    pub(crate) fn solve(&self, work: u64) -> Solved {
        solve(self, &self.moves, work).unwrap_or_else(|| Solved {
            ever: if self.is_whole() && !self.can_stick() { Figure::ONE } else { Figure::any_chance() },
            mean: if self.can_stick() { Rolls::Endless } else { Rolls::AtLeast(Number::ONE) },
            means: vec![Interval { low: 1.0, ..Interval::ANY }; self.states()],
        })
    }

    /// The chance of being done by each roll from the first, as fractions, for as long as the meter lasts.
    pub(crate) fn exact_curve<'a>(&'a self, meter: &'a Meter) -> impl Iterator<Item = Number> + 'a {
        let (mut waiting, mut done) = (vec![(0, Number::ONE)], Number::ZERO);
        let roll = move || {
            let mut next = FxHashMap::default();
            meter.spend(1)?;
            for (state, mass) in waiting.drain(..) {
                let ends: &Ends = &self.ends[state];
                done.gain(&mass, ends.done.exact().filter(|_| ends.lost.is_zero())?, meter)?;
                for (to, chance) in &self.moves[state] {
                    next.entry(*to).or_insert(Number::ZERO).gain(&mass, chance.exact()?, meter)?;
                }
            }
            waiting.extend(next);
            Some(done.clone())
        };
        std::iter::from_fn(roll).fuse()
    }

    /// The chain of two independent ones, which is done when both are. Both must be whole, and never stick.
    pub(super) fn with(&self, other: &Self) -> Self {
        let steps = |chain: &Self, state: usize| match chain.moves.get(state) {
            Some(moves) => moves.iter().cloned().chain([(chain.states(), chain.ends[state].done.clone())]).collect(),
            None => vec![(state, Figure::ONE)],
        };
        let width = other.states() + 1;
        let end = (self.states() + 1) * width - 1;
        let rows = (0..end).map(|state| {
            let (own, their): (Vec<_>, Vec<_>) = (steps(self, state / width), steps(other, state % width));
            let pairs = own.iter().flat_map(|own| their.iter().map(move |their| (own, their)));
            let mut moves: Vec<_> = pairs.map(|(own, their)| (own.0 * width + their.0, &own.1 * &their.1)).collect();
            let done = moves.pop().map_or(Figure::ZERO, |(_, both_done)| both_done);
            moves.retain(|(_, chance)| !chance.is_zero());
            Row { moves, done }
        });
        Self::new(rows.collect())
    }
}

impl Problem for Absorbing {
    type Answer = Solved;

    fn solve<T: Weight>(&self, meter: &Meter) -> Option<Solved> {
        let each = |of: fn(&Ends) -> Figure| self.ends.iter().map(|ends| T::of(&of(ends))).collect::<Option<Vec<_>>>();
        let leaves = each(|ends| &(&ends.done + &ends.stuck) + &ends.lost)?;
        let factored = Factored::new(T::matrix(&self.moves)?, leaves, meter)?;
        let chance = |of| Some(factored.sums(each(of)?, meter)?[0].to_figure()?.as_chance());
        let ever = match (self.is_whole(), self.can_stick()) {
            (true, false) => Figure::ONE,
            (true, true) => chance(|ends| ends.done.clone())?,
            (false, _) => chance(|ends| ends.done.clone())?.hull(&chance(|ends| ends.stuck.clone())?.complement()),
        };
        if self.can_stick() {
            return Some(Solved { ever, mean: Rolls::Endless, means: vec![Interval::ANY; self.states()] });
        }
        let sums = factored.sums(vec![T::WHOLE; self.states()], meter)?;
        let open = if self.is_whole() { Interval::ZERO } else { Interval::ANY };
        let means: Vec<_> = sums.iter().map(|sum| sum.to_interval() + open).collect();
        let mean = sums[0].to_figure().filter(|_| self.is_whole()).map_or_else(|| means[0].into(), Rolls::Finite);
        Some(Solved { ever, mean, means })
    }
}
