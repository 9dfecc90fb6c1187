//! Holds the waits of generated rules to the plain calculation. `WAIT_SEEDS=5000` tries more than the ordinary run.

use lootc::internals::odds::{Case, Figure, Pursuit, Rolls, Timing};
use lootc::internals::{Goal, analyse, ratio, with_deep_stack};
use lootc::query::{Rules, UntilQuestion};
use lootc::{Config, Sources};

use super::float;
use super::markov::{Game, Waits};

const SHARES: [i64; 3] = [50, 90, 99];
/// For the rounding of the plain calculation.
const SLACK: f64 = 1e-10;

fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("WAIT_SEEDS").map_or(120, |seeds| seeds.parse().unwrap())
}

fn holds(figure: &Figure, value: f64) -> bool {
    figure.low().to_f64().value() <= value + SLACK * value.max(1.0)
        && value - SLACK * value.max(1.0) <= figure.high().to_f64().value()
}

/// None is an endless wait.
fn holds_wait(rolls: &Rolls, value: Option<f64>) -> bool {
    match rolls {
        Rolls::Finite(figure) => value.is_some_and(|value| holds(figure, value)),
        Rolls::AtLeast(least) => value.is_none_or(|value| least.to_f64().value() <= value * (1.0 + SLACK)),
        Rolls::Endless => value.is_none(),
    }
}

impl Waits {
    fn ever(&self) -> f64 {
        *self.curve.last().unwrap()
    }

    /// Floating point cannot tell a share that is reached from one that is only approached, so that is left out.
    fn rolls_for(&self, percent: i64) -> Option<Option<f64>> {
        let share = percent as f64 / 100.0;
        ((self.ever() - share).abs() > SLACK)
            .then(|| self.curve.iter().position(|done| *done >= share - 1e-14).map(|roll| roll as f64 + 1.0))
    }

    fn is_within(&self, timing: &Timing) -> bool {
        let by_then = |roll: u64| self.curve.get(roll as usize - 1).copied().unwrap_or(self.ever());
        holds(&timing.ever, self.ever())
            && holds_wait(&timing.mean, self.mean)
            && holds_wait(&timing.worst, self.worst.map(|worst| worst as f64))
            && SHARES
                .iter()
                .zip(&timing.rolls_for)
                .all(|(share, rolls)| self.rolls_for(*share).is_none_or(|own| holds_wait(rolls, own)))
            && timing.curve.iter().all(|(roll, done)| holds(done, by_then(*roll)))
    }
}

fn is_sharp(timing: &Timing) -> bool {
    let is_close = |figure: &Figure| (figure.high() - figure.low()) * ratio(1_000_000, 1) <= *figure.low();
    let mut waits = timing.rolls_for.iter().chain([&timing.mean, &timing.worst]);
    is_close(&timing.ever) && waits.all(|rolls| *rolls == Rolls::Endless || rolls.finite().is_some_and(is_close))
}

#[test]
fn waits_are_those_of_the_plain_calculation_and_inside_the_bounds_on_any_budget() {
    let (mut finite, mut endless, mut loose) = (0, 0, 0);
    for seed in seeds() {
        let game = Game::new(seed);
        let (text, expected) = (game.rules("t"), game.waits());
        let mut analysis = analyse(&Sources::single("rules.loot", text.clone()), &Config::default(), Goal::Proofs);
        assert!(!analysis.has_errors(), "{}", analysis.messages());
        let goal = analysis.goal("goal", &game.goal()).unwrap();
        let (model, shares) = (&analysis.model, SHARES.map(|percent| ratio(percent, 100)));
        // The full budget; no work for fractions; chains that are split; and chains that are cut short.
        for (steps, work) in [(u64::MAX, 10_000_000), (u64::MAX, 0), (1_500, 100_000), (200, 300)] {
            let timing = with_deep_stack(|| {
                let pursuit =
                    Pursuit::within(model, model.table_named("t").unwrap(), &Case::default(), &goal, false, steps);
                pursuit.unwrap().time_within(&shares, true, work)
            });
            let Timing { mean, worst, ever, rolls_for, .. } = &timing;
            let case = format!(
                "seed {seed}, {steps} steps, {work} work: {}\n{text}\n{mean:?} {worst:?} {ever:?} {rolls_for:?}",
                game.goal()
            );
            assert!(
                expected.is_within(&timing),
                "{case}\nnot {:?} {:?} {}",
                expected.mean,
                expected.worst,
                expected.ever()
            );
            assert!(is_sharp(&timing) || work < 10_000_000, "{case}");
            loose += u32::from(!is_sharp(&timing));
        }
        *(if expected.mean.is_some() { &mut finite } else { &mut endless }) += 1;
    }
    assert!(finite > 50 && endless > 5 && loose > 50, "{finite} finite, {endless} endless, {loose} loose");
}

#[test]
fn estimates_hold_the_true_figure_as_often_as_they_claim() {
    let (mut intervals, mut misses, mut widths) = (0.0, 0.0, Vec::new());
    for seed in seeds() {
        let (game, table) = (Game::new(seed), format!("t{seed}"));
        let expected = game.waits();
        let Some(mean) = expected.mean else { continue };
        let rules = Rules::new(&Sources::single("rules.loot", game.rules(&table)), &Config::default()).unwrap();
        let mut question = UntilQuestion::new(table, game.goal());
        question.players = Some([40, 400][seed as usize % 2]);
        let answer = serde_json::to_value(rules.until(&question).unwrap()).unwrap();
        let shares = SHARES.map(|share| {
            (&answer["rolls_for_estimate"][share.to_string()], expected.rolls_for(share).flatten().unwrap())
        });
        for (range, value) in
            shares.into_iter().filter(|(range, _)| !range.is_null()).chain([(&answer["mean_estimate"], mean)])
        {
            intervals += 1.0;
            misses += f64::from(value < float(&range[0]) - SLACK || value > float(&range[1]) + SLACK);
        }
        widths.push((float(&answer["mean_estimate"][1]) - float(&answer["mean_estimate"][0])) / mean);
    }
    widths.sort_by(f64::total_cmp);
    println!("{misses} misses in {intervals} intervals");
    let allowed: f64 = intervals / 1_000.0;
    assert!(intervals > 150.0 && misses <= allowed + 3.0 * allowed.sqrt(), "{misses} misses in {intervals} intervals");
    assert!(widths[widths.len() / 4] < 0.3, "an interval that holds everything says nothing");
}
