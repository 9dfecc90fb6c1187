//! The chain of a player's progress: the rules' state, with what is still missing.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::need::Need;
use crate::odds::budget::{Budget, STEPS};
use crate::odds::chain::{Absorbing, Row, merged};
use crate::odds::inquiry::Inquiry;
use crate::odds::step::{Halt, Joint, MOST_STATES, Move, Stepper, Trail, rows_in_strides};
use crate::odds::{Figure, Roll};

/// The most moves of one chain, and what each costs in steps.
const MOST_MOVES: u64 = 1_500_000;
const MOVE_STEPS: u64 = 2;
/// More could not be merged, and so would be too many to put together.
const MOST_STAGED_MOVES: u64 = 450_000;
/// The most counts that are followed together, besides those of `each`.
const MOST_COUNTS: usize = 24;

/// The chain of some needs together, as much of it as `steps` can explore. It adds to the trail.
pub(super) fn chain(roll: Roll, needs: &[Need], steps: u64, trail: &mut Trail) -> Result<Absorbing, Halt> {
    let is_collected = |need: &&Need| {
        let has_parts = need.selection.reads_from(roll.model, roll.table).adds_parts;
        need.each && need.selection.filter.is_none() && !has_parts && u32::try_from(need.count).is_ok()
    };
    let (collected, counted): (Vec<_>, Vec<_>) = needs.iter().partition(is_collected);
    let counted: Vec<_> = counted.into_iter().flat_map(Need::singly).collect();
    if counted.len() > MOST_COUNTS {
        return Ok(Absorbing::new(Vec::new()));
    }
    // The engine learns from the terms whether containers are opened, so there is always one.
    let idle = needs.first().filter(|_| counted.is_empty()).map(|need| need.of_items(Vec::new()));
    let selections: Vec<_> = counted.iter().chain(&idle).map(|need| need.selection.clone()).collect();
    let collections: Vec<_> = collected.iter().map(|need| (need.items().to_vec(), need.count as u32)).collect();
    let inquiry =
        Inquiry::of_terms(roll.model, roll.table, &selections).of_every_count().carrying().collecting(&collections);
    let mut explore = |stages: Vec<Option<usize>>, most_moves| {
        let mut explorer = Explorer {
            stepper: Stepper::new(&inquiry, roll.case),
            enough: counted.iter().map(|need| need.count).collect(),
            collections: collections.len(),
            moves: FxHashMap::default(),
            is_complete: Vec::new(),
        };
        let rows = explorer.rows(&stages, steps, most_moves);
        trail.open.extend(&explorer.stepper.trail.open);
        trail.steps += explorer.stepper.trail.steps;
        rows
    };
    let staged = inquiry.stages(roll.case).and_then(|lines| {
        let rows = explore(lines.iter().copied().map(Some).collect(), MOST_STAGED_MOVES);
        rows_in_strides(rows.ok()?, lines.len())
    });
    Ok(Absorbing::new(staged.map_or_else(|| explore(vec![None], MOST_MOVES), Ok)?))
}

struct Explorer<'a> {
    stepper: Stepper<'a, Joint>,
    enough: Vec<u64>,
    collections: usize,
    /// For each stage's line and state of the rules, once a player has rolled from there.
    moves: FxHashMap<(Option<usize>, usize), Vec<Move>>,
    /// For each state of the rules: every collection is complete.
    is_complete: Vec<bool>,
}

impl Explorer<'_> {
    /// Nearest first, so that a chain which is cut short is right about the early rolls.
    fn rows(&mut self, stages: &[Option<usize>], steps: u64, most_moves: u64) -> Result<Vec<Row>, Halt> {
        let mut places = IndexSet::<_, FxBuildHasher>::from_iter([(0, 0, self.enough.clone())]);
        let (mut rows, mut size) = (Vec::new(), 0);
        while let Some((stage, state, missing)) = places.get_index(rows.len()).cloned() {
            if self.stepper.trail.steps > steps || size > most_moves {
                break;
            }
            let (from, next) = ((stages[stage], state), (stage + 1) % stages.len());
            if !self.moves.contains_key(&from) {
                match (self.moves.len() < MOST_STATES).then(|| self.step(stages[stage], state)) {
                    Some(Ok(moves)) => _ = self.moves.insert(from, moves),
                    None | Some(Err(Halt::TooLarge)) => break,
                    Some(Err(halt)) => return Err(halt),
                }
            }
            let (mut moves, mut done) = (Vec::new(), Figure::ZERO);
            for step in &self.moves[&from] {
                for (gains, chance) in self.stepper.outcomes[step.outcome].ways() {
                    let mut left = missing.clone();
                    gains.iter().for_each(|gain| left[gain.count] = left[gain.count].saturating_sub(gain.amount));
                    if self.is_complete[step.to] && left.iter().all(|left| *left == 0) {
                        done = &done + &(&step.chance * chance);
                    } else {
                        moves.push((places.insert_full((next, step.to, left)).0, &step.chance * chance));
                    }
                }
            }
            size += moves.len() as u64 + 4;
            self.stepper.trail.steps += MOVE_STEPS * moves.len() as u64;
            rows.push(Row { moves: merged(moves), done: done.as_chance() });
        }
        Ok(rows)
    }

    fn step(&mut self, stage: Option<usize>, state: usize) -> Result<Vec<Move>, Halt> {
        let budget = Budget::new(STEPS);
        let moves =
            self.stepper.step(stage, state, &|reading, node| Joint::read(reading, node, &self.enough, &budget))?;
        let Stepper { inquiry, states, outcomes, trail, .. } = &self.stepper;
        // Whether a goal is certain or endless hangs on which moves there are, so none may be in doubt.
        if !moves.iter().flat_map(|step| outcomes[step.outcome].ways()).all(|(_, chance)| chance.is_positive()) {
            return Err(trail.doubt());
        }
        let new = states.iter().skip(self.is_complete.len());
        self.is_complete.extend(new.map(|state| (0..self.collections).all(|each| inquiry.missing(state, each) == 0)));
        Ok(moves)
    }
}
