//! On generated rules: each way of compiling gives the same joint distribution, with tables shared or
//! copied, the odds engine agrees with it, and so does the story of a roll.

use lootc::internals::model::Env;
use lootc::internals::with_deep_stack;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Dxsm;

use super::agreement::{check_listed, check_odds, check_stories, seeds};
use super::every_outcome::{AIMS, SHARINGS, built, config, env, joint};
use super::generator::Generator;

const MOST_ROLLS: usize = 3_000;

/// Prints what a failed assertion was about.
struct Context(String);

impl Drop for Context {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.0);
        }
    }
}

/// How many cases were small enough to enumerate.
fn check(seed: u64) -> usize {
    let text = Generator::rules(Pcg64Dxsm::seed_from_u64(seed));
    let mut rng = Pcg64Dxsm::seed_from_u64(!seed);
    let mut context = Context(format!("seed {seed}\n{text}"));
    let configs = Vec::from_iter(AIMS.into_iter().flat_map(|aim| SHARINGS.map(|sharing| config(aim, sharing))));
    let builds = Vec::from_iter(configs.iter().map(|config| built(&text, config)));
    let mut enumerated = 0;
    for _ in 0..2 {
        let n = rng.random_range(0..=3);
        let wide = *[-50, -8, -1, 0, 1, 2, 3, 7, 1000].choose(&mut rng).unwrap();
        let [zone, dry, last] = [(); 3].map(|()| rng.random_range(0..3));
        let flag = i64::from(n < 3 && rng.random());
        let values = [("n", n), ("flag", flag), ("zone", zone), ("wide", wide), ("dry", dry), ("last", last)];
        let model = &builds[0].model;
        let sets = ["owned"].map(|name| model.set_named(name).unwrap());
        let sets =
            sets.map(|set| (set, model[set].members.iter().copied().filter(|_| rng.random_ratio(1, 3)).collect()));
        let env = Env { sets: sets.into(), ..env(model, &values) };
        context.0 += &format!("{values:?} {:?}\n", env.sets);
        configs.iter().zip(&builds).for_each(|(config, build)| check_stories(build, config, &env));
        let Some(reference) = joint(&builds[0], &env, false, MOST_ROLLS) else { continue };
        let optimised = builds[1..].iter().map(|build| joint(build, &env, false, 4 * MOST_ROLLS));
        let Some(optimised) = optimised.collect::<Option<Vec<_>>>() else { continue };
        for (joint, config) in optimised.iter().zip(&configs[1..]) {
            assert!(*joint == reference, "{:?}, {:?} differs", config.optimise, config.sharing);
        }
        builds[..SHARINGS.len()].iter().for_each(|build| check_odds(&build.model, &env, &reference));
        builds.iter().for_each(|build| check_listed(build, &reference));
        enumerated += 1;
    }
    enumerated
}

#[test]
fn optimiser_odds_and_story_agree_with_the_plain_runtime() {
    let seeds = seeds("0..30");
    let enumerated: usize = with_deep_stack(|| seeds.clone().map(check).sum());
    assert!(enumerated > seeds.count(), "only {enumerated} cases were small enough");
}
