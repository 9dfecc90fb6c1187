//! Where the players of an absorbing chain stand after so many rolls, in floating point.

use rustc_hash::FxHashMap;

use super::{Absorbing, Interval, Meter};

/// A state with less than this chance is dropped, and the bounds widen by as much.
const NEGLIGIBLE: f64 = 1e-40;
/// The largest chain whose matrix is raised to powers.
const POWERED_STATES: usize = 300;
/// Products that cost one unit of a meter.
const PER_UNIT: u64 = 8;

/// A row of a kernel is the position that one state leads to.
#[derive(Clone, Debug, Default)]
struct Position {
    mass: Vec<(u32, Interval)>,
    done: Interval,
    stuck: Interval,
    /// Of which nothing more is known.
    lost: Interval,
    /// Once the work has run out: bounds on the share of each state's mass that every roll leaves.
    decay: Option<Interval>,
}

impl Position {
    fn waiting(&self) -> Interval {
        self.mass.iter().map(|(_, mass)| *mass).sum()
    }
}

pub(crate) struct Walk {
    once: Vec<Position>,
    /// The kernel for each longer stride that was used.
    powers: FxHashMap<u64, Vec<Position>>,
    moves: u64,
    /// It is sure to be done in the end.
    is_sure: bool,
    /// The least chance that any state has of staying as it is.
    stay: f64,
    now: Position,
    before: Position,
    scratch: Vec<Interval>,
}

impl Walk {
    pub(crate) fn new(chain: &Absorbing) -> Self {
        let rows = chain.moves.iter().zip(&chain.ends).map(|(moves, ends)| Position {
            mass: moves.iter().map(|(to, chance)| (*to as u32, chance.into())).collect(),
            done: (&ends.done).into(),
            stuck: (&ends.stuck).into(),
            lost: (&ends.lost).into(),
            decay: None,
        });
        let once: Vec<_> = rows.collect();
        let stays = once.iter().zip(0..).map(|(row, state)| row.mass.iter().find(|(to, _)| *to == state));
        Self {
            moves: once.iter().map(|row| row.mass.len() as u64 + 1).sum(),
            is_sure: chain.is_whole() && !chain.can_stick(),
            stay: stays.map(|stay| stay.map_or(0.0, |(_, chance)| chance.low)).fold(1.0, f64::min),
            scratch: vec![Interval::ZERO; once.len()],
            once,
            powers: FxHashMap::default(),
            now: Position { mass: vec![(0, Interval::ONE)], ..Position::default() },
            before: Position::default(),
        }
    }

    /// The chances of being done, and of not being done.
    pub(crate) fn chances(&self) -> [Interval; 2] {
        let lost = self.now.lost.or_less();
        let (done, left) = (self.now.done + lost, self.now.waiting() + self.now.stuck + lost);
        [done.and(left.complement()), left.and(done.complement())]
    }

    /// The chance that later rolls can still be seen to change.
    pub(crate) fn waiting(&self) -> Interval {
        self.now.waiting()
    }

    /// The chance of being done on exactly the next roll.
    pub(crate) fn next(&self) -> Interval {
        let known = self.now.mass.iter().map(|(state, mass)| *mass * self.once[*state as usize].done);
        known.sum::<Interval>() + self.now.lost.or_less()
    }

    /// Bounds on [`next`](Self::next) all through a stride, given its values at the two ends.
    pub(super) fn next_within(&self, [first, last]: [Interval; 2], rolls: u64) -> Interval {
        let kept = Interval { low: self.stay, high: 1.0 }.pow(rolls);
        Interval { low: (first * kept).low, high: (last * kept.reciprocal()).high }
    }

    /// The mean of the rolls still to come, given those from each state.
    pub(super) fn rolls_left(&self, means: &[Interval]) -> Interval {
        let longest = means.iter().fold(Interval::ZERO, |longest, mean| longest.hull(*mean));
        let known = self.now.mass.iter().map(|(state, mass)| *mass * means[*state as usize]);
        known.sum::<Interval>() + self.now.lost.or_less() * longest
    }

    /// Takes back the last [`advance`](Self::advance).
    pub(super) fn retreat(&mut self) {
        std::mem::swap(&mut self.now, &mut self.before);
    }

    pub(crate) fn advance(&mut self, mut rolls: u64, meter: &Meter) {
        std::mem::swap(&mut self.now, &mut self.before);
        let states = self.once.len();
        if rolls > 1 && self.before.decay.is_none() && states <= POWERED_STATES {
            let is_shorter = rolls.saturating_mul(self.moves) >= (states * states) as u64;
            if is_shorter && self.raise(rolls, meter).is_some() {
                let work = apply(&self.powers[&rolls], &self.before, &mut self.now, &mut self.scratch, NEGLIGIBLE);
                meter.spend(work / PER_UNIT);
                return;
            }
        }
        let mut spare = Position::default();
        for turn in 0.. {
            let from = if turn == 0 { &self.before } else { &spare };
            if let Some(decay) = from.decay {
                return self.now = self.decayed(from, decay.pow(rolls));
            }
            let is_last = meter.left() == 0 && states > 1;
            let work =
                apply(&self.once, from, &mut self.now, &mut self.scratch, if is_last { 0.0 } else { NEGLIGIBLE });
            meter.spend(1 + work / PER_UNIT);
            self.now.decay = is_last.then(|| decay(from, &self.now));
            rolls -= 1;
            if rolls == 0 || self.now.mass.is_empty() {
                return;
            }
            std::mem::swap(&mut self.now, &mut spare);
        }
    }

    fn decayed(&self, from: &Position, kept: Interval) -> Position {
        // A state can only grow where the decay is 1, and then all that is known is the total.
        let moved = if kept.high < 1.0 { Interval::ZERO } else { from.waiting() };
        let scaled = from.mass.iter().filter(|_| moved.is_zero()).map(|(state, mass)| (*state, *mass * kept));
        let unknown = if self.is_sure { Interval::ZERO } else { Interval::ANY_CHANCE };
        let (done, stuck) = (from.done + Interval::ANY_CHANCE, from.stuck + unknown);
        Position { mass: scaled.collect(), done, stuck, lost: from.lost + moved, decay: from.decay }
    }

    /// Makes sure of the kernel for a stride.
    fn raise(&mut self, rolls: u64, meter: &Meter) -> Option<()> {
        if rolls == 1 || self.powers.contains_key(&rolls) {
            return Some(());
        }
        let parts = if rolls % 2 == 1 { [rolls - 1, 1] } else { [rolls / 2; 2] };
        self.raise(parts[0], meter)?;
        let [first, second] = parts.map(|rolls| self.powers.get(&rolls).unwrap_or(&self.once));
        let mut rows = vec![Position::default(); first.len()];
        for ((from, row), state) in first.iter().zip(&mut rows).zip(0..) {
            meter.spend(apply(second, from, row, &mut self.scratch, NEGLIGIBLE) / PER_UNIT)?;
            // Where leaving is rare its chance is known far more closely than that of staying.
            let others = row.mass.iter().filter(|(to, _)| *to != state).map(|(_, mass)| *mass);
            let stays = (others.sum::<Interval>() + row.done + row.stuck + row.lost).complement();
            row.mass.iter_mut().filter(|(to, _)| *to == state).for_each(|(_, mass)| *mass = mass.and(stays));
        }
        self.powers.insert(rolls, rows);
        Some(())
    }
}

/// One step of a kernel. It tells how many products that took.
fn apply(kernel: &[Position], from: &Position, into: &mut Position, scratch: &mut [Interval], least: f64) -> u64 {
    (into.done, into.stuck, into.lost, into.decay) = (from.done, from.stuck, from.lost, None);
    into.mass.clear();
    let mut work = 0;
    for (state, mass) in &from.mass {
        let row = &kernel[*state as usize];
        for (to, chance) in &row.mass {
            let sum = &mut scratch[*to as usize];
            if sum.is_zero() {
                into.mass.push((*to, Interval::ZERO));
            }
            sum.add_product(*mass, *chance);
        }
        if row.done.high + row.stuck.high + row.lost.high > 0.0 {
            into.done += *mass * row.done;
            into.stuck += *mass * row.stuck;
            into.lost += *mass * row.lost;
        }
        work += row.mass.len() as u64 + 2;
    }
    into.mass.retain_mut(|(state, mass)| {
        *mass = std::mem::take(&mut scratch[*state as usize]).settled();
        if mass.high < least {
            into.lost += *mass;
        }
        mass.high >= least
    });
    work
}

/// If one roll scales every state's mass by a factor within some bounds, so does each later roll.
fn decay(from: &Position, to: &Position) -> Interval {
    let before: FxHashMap<_, _> = from.mass.iter().copied().collect();
    let factors = to.mass.iter().map(|(state, mass)| before.get(state).map(|before| *mass * before.reciprocal()));
    let hull = factors.map(|factor| factor.unwrap_or(Interval::ANY)).reduce(Interval::hull).unwrap_or(Interval::ZERO);
    let hull = if to.mass.len() == from.mass.len() { hull } else { hull.or_less() };
    hull.and(Interval::ANY_CHANCE)
}
