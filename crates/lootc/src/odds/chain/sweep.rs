//! Follows several chains through time together, with strides that grow as the rolls do.

use super::absorbing::Solved;
use super::{Interval, Meter, Runner, Walk};

/// No player is followed past this many rolls.
const HORIZON: u64 = 1 << 62;
/// A chain with less than this still waiting is not followed further.
const SETTLED: f64 = 1e-17;
/// The share of the mean that the rolls not yet followed may leave in doubt.
const TOLERANCE: f64 = 1e-11;
/// Units of work after which single rolls give way to strides.
const SINGLE_WORK: u64 = 2_000_000;

pub(super) struct Swept {
    pub mean: Interval,
    /// For each share: no earlier roll can reach it, and the second, if there is one, surely does.
    pub reached: Vec<(u64, Option<u64>)>,
    /// The chance of being done by each roll that has at most three significant digits.
    pub curve: Vec<(u64, Interval)>,
}

struct Lane<'a> {
    walk: Walk,
    means: &'a [Interval],
    copies: Interval,
    is_settled: bool,
    /// The chances of being done and of not being done, and of being done on the next roll.
    chances: [Interval; 2],
    next: Interval,
}

/// Groups are independent of one another. Of the lanes within a group nothing is assumed.
struct Field<'a> {
    groups: Vec<Vec<Lane<'a>>>,
    meter: Meter,
}

/// `shares` must each be reached in the end, or be in doubt. Without `needs_mean`, the strides are long.
pub(super) fn sweep(groups: &[Vec<(&Runner, Solved)>], shares: &[Interval], needs_mean: bool, work: u64) -> Swept {
    let lanes = groups.iter().map(|group| group.iter().map(|(runner, solved)| Lane::new(runner, solved)).collect());
    let mut field = Field { groups: lanes.collect(), meter: Meter::new(work) };
    let mut swept = Swept { mean: Interval::ZERO, reached: vec![(0, None); shares.len()], curve: Vec::new() };
    let (mut now, mut done) = (0, Interval::ZERO);
    loop {
        let is_placed = swept.reached.iter().all(|(_, most)| most.is_some());
        let is_known = |sum: Interval| sum.low * TOLERANCE > 1.0 - done.low && field.rolls_left().high < sum.low * 1e-9;
        if now >= HORIZON || field.is_settled() || (is_placed && (!needs_mean || is_known(swept.mean))) {
            break;
        }
        let is_single = needs_mean && work - field.meter.left() < SINGLE_WORK.min(work / 2);
        let stride = if is_single {
            1
        } else if needs_mean {
            round_down(now / 4_000)
        } else {
            u64::MAX
        };
        let stride = stride.min(10u64.pow(now.max(1).ilog10().saturating_sub(2)));
        let rolls = stride - now % stride;
        let mut slope = field.advance(rolls);
        let mut after = field.done();
        for (share, (least, most)) in shares.iter().zip(&mut swept.reached) {
            if *least == 0 && after.high >= share.low {
                *least = now + field.first(rolls, |done| done.high >= share.low);
            }
            if most.is_none() && after.low >= share.high {
                *most = Some(now + field.first(rolls, |done| done.low >= share.high));
            }
        }
        after.low = after.low.max(done.low);
        slope = slope.and(after.less(done).or_less());
        swept.mean += stride_sum([done.complement(), after.complement()], slope, rolls);
        (now, done) = (now + rolls, after);
        if now % 10u64.pow(now.ilog10().saturating_sub(2)) == 0 {
            swept.curve.push((now, done));
        }
        field.retire();
    }
    swept.reached.iter_mut().filter(|(least, _)| *least == 0).for_each(|(least, _)| *least = now + 1);
    swept.mean += field.rolls_left();
    swept
}

/// The greatest of 1, 2, 5, 10, 20 and so on that is not above a number.
fn round_down(most: u64) -> u64 {
    let unit = 10u64.pow(most.max(1).ilog10());
    [5, 2].into_iter().map(|digit| digit * unit).find(|round| *round <= most).unwrap_or(unit)
}

/// The sum over a stride of a figure that falls from `first` to `last`, by an amount within `slope` on each roll.
fn stride_sum([first, last]: [Interval; 2], slope: Interval, rolls: u64) -> Interval {
    if rolls == 1 {
        return first;
    }
    let [fewer, all, more] = [rolls - 1, rolls, rolls + 1].map(Interval::whole);
    let falling = Interval { low: (first + fewer * last).low, high: (all * first).high };
    let straight = (first * more + last * fewer) * Interval::whole(2).reciprocal();
    let bend = (slope.less(slope) * fewer * more * Interval::whole(6).reciprocal()).or_less();
    falling.and(straight.less(bend).hull(straight + bend))
}

impl<'a> Lane<'a> {
    fn new(runner: &Runner, solved: &'a Solved) -> Self {
        let (walk, copies) = (Walk::new(&runner.chain), Interval::whole(runner.copies));
        Self { chances: walk.chances(), next: walk.next(), walk, means: &solved.means, copies, is_settled: false }
    }

    /// It tells the bounds, all through the stride, of the chance of being done and of its slope.
    fn advance(&mut self, rolls: u64, meter: &Meter) -> [Interval; 2] {
        if self.is_settled {
            return [self.chances[0], self.next];
        }
        let (before, first) = (self.chances[0], self.next);
        self.walk.advance(rolls, meter);
        (self.chances, self.next) = (self.walk.chances(), self.walk.next());
        let slope = if rolls == 1 { first } else { self.walk.next_within([first, self.next], rolls) };
        [before.hull(self.chances[0]), slope.and(self.chances[0].less(before).or_less())]
    }
}

impl<'a> Field<'a> {
    fn lanes(&self) -> impl Iterator<Item = &Lane<'a>> {
        self.groups.iter().flatten()
    }

    fn is_settled(&self) -> bool {
        self.lanes().all(|lane| lane.is_settled)
    }

    /// Fixes the bounds of lanes that have all but ended, so that they hold from now on.
    fn retire(&mut self) {
        for lane in self.groups.iter_mut().flatten().filter(|lane| !lane.is_settled) {
            let waiting = lane.walk.waiting().or_less();
            if waiting.high < SETTLED {
                let [done, left] = lane.chances;
                lane.chances = [(done + waiting).and(Interval::ANY_CHANCE), left.less(waiting)];
                (lane.next, lane.is_settled) = (lane.next.or_less() + waiting, true);
            }
        }
    }

    /// The chance that every lane is done.
    fn done(&self) -> Interval {
        let group = |lanes: &Vec<Lane>| match &lanes[..] {
            [only] if only.copies == Interval::ONE => only.chances[0],
            _ => Interval {
                low: lanes.iter().map(|lane| lane.chances[1] * lane.copies).sum::<Interval>().complement().low,
                high: lanes.iter().map(|lane| lane.chances[0].high).fold(1.0, f64::min),
            },
        };
        self.groups.iter().map(group).fold(Interval::ONE, |all, own| all * own).and(Interval::ANY_CHANCE)
    }

    /// It tells the bounds, all through the stride, of the chance that the last lane is done on any one roll.
    fn advance(&mut self, rolls: u64) -> Interval {
        let (mut done, mut slope) = (Interval::ONE, Interval::ZERO);
        for group in &mut self.groups {
            let is_alone = matches!(&group[..], [only] if only.copies == Interval::ONE);
            let last = group.iter_mut().map(|lane| lane.advance(rolls, &self.meter)).fold(None, |_, own| Some(own));
            let [own, own_slope] = last.filter(|_| is_alone).unwrap_or([Interval::ANY_CHANCE; 2]);
            (done, slope) = (done * own, slope * own + done * own_slope);
        }
        slope
    }

    /// The first roll of the stride just taken at which a test passes, as it does at the last.
    fn first(&mut self, rolls: u64, passes: impl Fn(Interval) -> bool) -> u64 {
        let (mut failed, mut passed) = (0, rolls);
        while passed - failed > 1 {
            let middle = failed.midpoint(passed);
            self.retake(middle);
            *(if passes(self.done()) { &mut passed } else { &mut failed }) = middle;
        }
        if rolls > 1 {
            self.retake(rolls);
        }
        passed
    }

    fn retake(&mut self, rolls: u64) {
        self.groups.iter_mut().flatten().filter(|lane| !lane.is_settled).for_each(|lane| lane.walk.retreat());
        self.advance(rolls);
    }

    /// The mean of the rolls that the last lane has still to go.
    fn rolls_left(&self) -> Interval {
        let each = self.lanes().map(|lane| (lane.walk.rolls_left(lane.means), lane));
        each.fold(Interval::ZERO, |all, (own, lane)| Interval {
            low: if lane.is_settled { all.low } else { all.low.max(own.low) },
            high: (all + own * lane.copies).high,
        })
    }
}
