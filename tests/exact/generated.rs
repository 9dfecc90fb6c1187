//! On generated rules: each way of compiling gives the same joint distribution, the odds engine
//! agrees with it, and so does the story of a roll.

use std::collections::BTreeMap;

use lootc::internals::model::{DropView, Env, Model, Scope, Variable};
use lootc::internals::odds::{Case, Figure, Kind, Roll, Selection, Split, Summary};
use lootc::internals::{Analysis, with_deep_stack};
use lootc::internals::{Number, whole};
use lootc::internals::{Teller, engine_values};
use lootrt::{Rng, RollOptions, Rules};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Dxsm;

use super::every_outcome::{AIMS, Joint, buffer, compiled, config, env, joint, view};
use super::generator::Generator;

const MOST_ROLLS: usize = 3_000;

/// The distribution of the total count of the drops that match.
fn totals(joint: &Joint, matches: impl Fn(&DropView) -> bool) -> BTreeMap<i128, Number> {
    let mut totals = BTreeMap::<_, Number>::new();
    for ((drops, _), chance) in joint {
        *totals
            .entry(drops.iter().filter(|(drop, _)| matches(drop)).map(|(_, count)| i128::from(*count)).sum())
            .or_default() += chance;
    }
    totals
}

fn summary(totals: &BTreeMap<i128, Number>) -> Summary {
    let end = |end: Option<&i128>| Figure::Exact(Number::from(*end.unwrap()));
    Summary {
        chance: Figure::Exact(Number::ONE - totals.get(&0).cloned().unwrap_or_default()),
        mean: Figure::Exact(
            totals.iter().fold(Number::ZERO, |mean, (total, chance)| mean + Number::from(*total) * chance),
        ),
        least: end(totals.keys().next()),
        most: end(totals.keys().last()),
    }
}

fn check_odds(model: &Model, env: &Env, joint: &Joint) {
    let case = Case::from(env);
    let roll = Roll::new(model, model.table_named("t").unwrap(), &case);
    let items: BTreeMap<_, _> = roll.items().into_iter().collect();
    for (item, _) in model.items() {
        let totals = totals(joint, |drop| drop.item == item);
        assert_eq!(
            items.get(&item).cloned().unwrap_or(Summary::NOTHING),
            summary(&totals),
            "{}",
            model[item].about.name
        );
        assert_eq!(roll.counts(&Selection::item(item)).unwrap().iter().collect::<BTreeMap<_, _>>(), totals);
    }
    let nothing = Summary::NOTHING;
    let all = Selection::default();
    assert_eq!(roll.total(&all).unwrap(), summary(&totals(joint, |_| true)));
    for (property, declared) in model.properties().skip(2) {
        let split = roll.split(&all, Split { property: Some(property), ..Split::default() }).unwrap();
        for value in (declared.domain.least..=declared.domain.most).map(Some) {
            let found = split.get(&Kind { value, ..Kind::default() }).unwrap_or(&nothing);
            assert_eq!(
                found,
                &summary(&totals(joint, |drop| drop.get(model, property) == value)),
                "{} = {value:?}",
                declared.about.name
            );
        }
    }
    let mut states = BTreeMap::<_, Number>::new();
    for (after, chance) in roll.next_states().unwrap() {
        let value = |(id, _)| {
            whole(&after.env().value(Variable::State(id)).or(env.value(Variable::State(id))).unwrap()).unwrap()
        };
        *states.entry(model.states().map(value).collect::<Vec<_>>()).or_default() += chance.exact().unwrap();
    }
    joint.iter().for_each(|((_, state), chance)| *states.entry(state.clone()).or_default() -= chance);
    assert!(states.values().all(Number::is_zero), "the state afterwards differs by {states:?}");
}

fn check_listed(analysis: &Analysis, joint: &Joint) {
    let rules = Rules::from_bytes(analysis.bytes.as_ref().unwrap()).unwrap();
    let listed: Vec<_> = rules.can_drop(rules.table("t").unwrap(), &lootrt::Switches::<0>::new()).unwrap().collect();
    assert!(joint.keys().flat_map(|(drops, _)| drops).all(|(drop, _)| listed.contains(&analysis.model[drop.item].id)));
}

fn check_stories(analysis: &Analysis, aim: lootc::Optimise, env: &Env) {
    let (model, rules) = (&analysis.model, Rules::from_bytes(analysis.bytes.as_ref().unwrap()).unwrap());
    let (table, (inputs, mut state)) = (rules.table("t").unwrap(), engine_values(model, &rules, env).unwrap());
    let mut teller = Teller::new(analysis, &config(aim), model.table_named("t").unwrap(), env.clone()).unwrap();
    let (mut told, mut untold, mut drops) = (Rng::new(1), Rng::new(1), buffer(table));
    for _ in 0..6 {
        let mut story = teller.roll(&mut told).expect("the notes should fit the rules");
        story.drops.retain(|(drop, _)| model[drop.item].active);
        rules.roll_with(table, &inputs, &mut untold, &mut drops, RollOptions::new().state(&mut state)).unwrap();
        assert_eq!(story.drops, drops.iter().map(|drop| view(model, drop)).collect::<Vec<_>>());
        assert_eq!(told, untold);
    }
}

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
    let builds = AIMS.map(|aim| compiled(&text, aim));
    let mut enumerated = 0;
    for _ in 0..2 {
        let n = rng.random_range(0..=3);
        let wide = *[-50, -8, -1, 0, 1, 2, 3, 7, 1000].choose(&mut rng).unwrap();
        let [zone, dry, last] = [(); 3].map(|()| rng.random_range(0..3));
        let flag = i64::from(n < 3 && rng.random());
        let values = [("n", n), ("flag", flag), ("zone", zone), ("wide", wide), ("dry", dry), ("last", last)];
        context.0 += &format!("{values:?}\n");
        let env = env(&builds[0].model, &values);
        AIMS.iter().zip(&builds).for_each(|(aim, build)| check_stories(build, *aim, &env));
        let Some(reference) = joint(&builds[0], &env, false, MOST_ROLLS) else { continue };
        let optimised = builds[1..].iter().map(|build| joint(build, &env, false, 4 * MOST_ROLLS));
        let Some(optimised) = optimised.collect::<Option<Vec<_>>>() else { continue };
        optimised.iter().for_each(|joint| assert_eq!(joint, &reference));
        check_odds(&builds[0].model, &env, &reference);
        check_listed(&builds[0], &reference);
        enumerated += 1;
    }
    enumerated
}

/// `LOOT_SEEDS=1000..50000` tries other rule sets.
#[test]
fn optimiser_odds_and_story_agree_with_the_plain_runtime() {
    let seeds = std::env::var("LOOT_SEEDS").unwrap_or_else(|_| "0..60".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let seeds = first.parse::<u64>().unwrap()..end.parse().unwrap();
    let enumerated: usize = with_deep_stack(|| seeds.clone().map(check).sum());
    assert!(enumerated > seeds.count(), "only {enumerated} cases were small enough");
}
