//! Plays a goal out with seeded rolls.

use rustc_hash::FxHashMap;

use crate::model::TableId;
use crate::number::Number;
use crate::odds::{Case, Figure, Rolls, Selection, Split, Timing};
use crate::query::Rules;
use crate::query::estimate::{Counter, EFFORT, Estimate, Roller, Sample, is_loose, is_loose_wait};

/// So many players are always tried, so many more if several times the effort allows, and no more than the last.
const PLAYERS: [u64; 3] = [32, 2_000, 200_000];
const STRETCH: u64 = 5;

pub(super) struct Waits {
    /// Of those who finished.
    sample: Sample,
    players: u64,
    finished: u64,
    longest: u64,
}

/// Each is there only where the bounds are loose.
pub(super) struct Estimates {
    pub players: u64,
    /// How many had not finished when they were given up on.
    pub unfinished: u64,
    pub mean: Option<Estimate>,
    pub ever: Option<Estimate>,
    pub rolls_for: Vec<Option<Estimate>>,
    pub curve: Vec<(u64, Figure)>,
}

/// `counts` are the selections, each with whether it is about each item, and how many it needs.
pub(super) fn run(
    rules: &Rules,
    table: TableId,
    case: &Case,
    counts: &[(&Selection, bool, u64)],
    players: Option<u64>,
) -> Option<Waits> {
    let counters = counts
        .iter()
        .map(|(selection, items, _)| Counter { selection, split: Split { items: *items, ..Split::default() } });
    let counters: Vec<_> = counters.collect();
    let mut roller = Roller::new(rules, table, case, &counters)?;
    let (mut slots, mut needed) = (FxHashMap::default(), Vec::new());
    for (position, (selection, each, count)) in counts.iter().enumerate() {
        let items = selection.items.iter().flatten().copied().filter(|_| *each).map(Some);
        for item in items.chain((!each).then_some(None)) {
            slots.insert((position, item), needed.len());
            needed.push(*count as f64);
        }
    }
    let (mut waits, mut tried) = (Vec::new(), 0);
    loop {
        let (spent, allowed) = (roller.effort() as f64, EFFORT as f64);
        let share = |players: u64| tried as f64 / players as f64;
        let usual =
            share(PLAYERS[2]).max((spent / allowed).min(share(PLAYERS[1]))).max(spent / allowed / STRETCH as f64);
        let done = players.map_or(usual, share).min(share(PLAYERS[0].min(players.unwrap_or(u64::MAX))));
        if done >= 1.0 {
            break;
        }
        if tried < PLAYERS[1] || tried % 256 == 0 {
            rules.report("rolling for an estimate", Some(done));
        }
        let patience = roller.effort() + EFFORT * STRETCH / PLAYERS[0];
        let (mut missing, mut open, mut rolls) = (needed.clone(), needed.len(), 0u64);
        roller.restart();
        while open > 0 && roller.effort() < patience {
            rolls += 1;
            roller.roll(&mut |(position, kind, _), amount| {
                let missing = &mut missing[slots[&(*position, kind.item)]];
                open -= usize::from(*missing > 0.0 && *missing <= amount);
                *missing -= amount;
            })?;
        }
        waits.extend((open == 0).then_some(rolls));
        tried += 1;
    }
    let (finished, longest) = (waits.len() as u64, waits.iter().copied().max().unwrap_or(0));
    Some(Waits {
        sample: Sample::new(waits.into_iter().map(|rolls| rolls as f64).collect(), tried),
        players: tried,
        finished,
        longest,
    })
}

impl Estimates {
    /// If `is_forced` they are given for every figure, as the rolls alone make them.
    pub(super) fn new(waits: &Waits, timing: &Timing, shares: &[Number], is_forced: bool) -> Self {
        let (sample, unfinished) = (&waits.sample, waits.players - waits.finished);
        let fitted = |estimate: Option<Estimate>, bounds: &Rolls| match estimate {
            _ if is_forced => estimate,
            _ => estimate.filter(|_| is_loose_wait(bounds)).map(|estimate| estimate.within_wait(bounds)),
        };
        let rolls_for = shares.iter().zip(&timing.rolls_for).map(|(share, bounds)| {
            let most =
                bounds.finite().filter(|_| !is_forced).map_or(f64::INFINITY, |bounds| bounds.high().to_f64().value());
            fitted(sample.percentile(share, f64::INFINITY, [1.0, most]), bounds)
        });
        let rolls_for: Vec<_> = rolls_for.collect();
        // Whoever was given up on may yet finish.
        let ever = sample.share_up_to(f64::INFINITY).filter(|_| is_loose(&timing.ever));
        let ever = ever.map(|ever| Estimate { range: ever.range.hull(&Figure::ONE), ..ever }.within(&timing.ever));
        let rolls = std::iter::successors(Some(1u64), |roll| {
            (*roll < waits.longest).then(|| roll + 10u64.pow(roll.ilog10().saturating_sub(2)))
        });
        let is_drawn = timing.rolls_for.iter().any(is_loose_wait);
        let curve =
            rolls.filter(|_| is_drawn).filter_map(|roll| Some((roll, sample.share_up_to(roll as f64)?.value.into())));
        let mean = fitted(sample.mean(waits.longest as f64).filter(|_| unfinished == 0), &timing.mean);
        Self { players: waits.players, unfinished, mean, ever, rolls_for, curve: curve.collect() }
    }
}
