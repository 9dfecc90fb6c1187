//! What the odds engine, a table's list of items and the story of a roll must say, given every outcome.

use std::collections::BTreeMap;
use std::ops::Range;

use lootc::Config;
use lootc::internals::model::{DropView, Env, Model, Scope, Variable};
use lootc::internals::odds::{Case, Counted, Figure, Kind, Roll, Selection, Split, Summary};
use lootc::internals::{Analysis, Number, Teller, engine_values, whole};
use lootrt::{Rng, RollOptions, Rules};

use super::every_outcome::{Joint, Made, buffer, made};

/// `LOOT_SEEDS=1000..50000` tries other rule sets than the usual ones.
pub fn seeds(usual: &str) -> Range<u64> {
    let seeds = std::env::var("LOOT_SEEDS").unwrap_or_else(|_| usual.into());
    let (first, end) = seeds.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

/// The distribution of the total count of the drops that match.
fn totals(joint: &Joint, counted: Counted, matches: impl Fn(&DropView) -> bool) -> BTreeMap<i128, Number> {
    let mut totals = BTreeMap::<_, Number>::new();
    for (outcome, chance) in joint {
        let parts = outcome.drops.iter().flat_map(|drop| &drop.parts).filter(|_| counted != Counted::Drops);
        let all = outcome.drops.iter().filter(|_| counted != Counted::Parts).chain(parts);
        *totals.entry(all.filter(|it| matches(&it.view)).map(|it| i128::from(it.count)).sum()).or_default() += chance;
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

pub fn check_odds(model: &Model, env: &Env, joint: &Joint) {
    let case = Case::from(env);
    let roll = Roll::new(model, model.table_named("t").unwrap(), &case);
    let or_nothing = |found: Option<&Summary>| found.cloned().unwrap_or(Summary::NOTHING);
    let items: BTreeMap<_, _> = roll.items().into_iter().collect();
    let parts = roll.split(&Selection { counted: Counted::Parts, ..Selection::default() }, Split::ITEMS).unwrap();
    for (item, about) in model.items() {
        let (name, totals) = (&about.about.name, |counted| totals(joint, counted, |drop| drop.item == item));
        assert_eq!(or_nothing(items.get(&item)), summary(&totals(Counted::Drops)), "{name}");
        let as_part = parts.get(&Kind { item: Some(item), ..Kind::default() });
        assert_eq!(or_nothing(as_part), summary(&totals(Counted::Parts)), "{name} as a part");
        let counts = roll.counts(&Selection::item(item)).unwrap();
        assert_eq!(counts.iter().collect::<BTreeMap<_, _>>(), totals(Counted::Both), "the counts of {name}");
    }
    for counted in [Counted::Drops, Counted::Both] {
        let all = Selection { counted, ..Selection::default() };
        assert_eq!(roll.total(&all).unwrap(), summary(&totals(joint, counted, |_| true)), "all {counted:?}");
        for (property, declared) in model.properties().skip(2) {
            let split = roll.split(&all, Split { property: Some(property), ..Split::default() }).unwrap();
            for value in (declared.domain.least..=declared.domain.most).map(Some) {
                let found = or_nothing(split.get(&Kind { value, ..Kind::default() }));
                let expected = summary(&totals(joint, counted, |drop| drop.get(model, property) == value));
                assert_eq!(found, expected, "{counted:?} with {} = {value:?}", declared.about.name);
            }
        }
    }
    let mut states = BTreeMap::<_, Number>::new();
    for (after, chance) in roll.next_states().unwrap() {
        let value = |(id, _)| {
            whole(&after.env().value(Variable::State(id)).or(env.value(Variable::State(id))).unwrap()).unwrap()
        };
        *states.entry(model.states().map(value).collect::<Vec<_>>()).or_default() += chance.exact().unwrap();
    }
    joint.iter().for_each(|(outcome, chance)| *states.entry(outcome.state.clone()).or_default() -= chance);
    assert!(states.values().all(Number::is_zero), "the state afterwards differs by {states:?}");
}

pub fn check_listed(analysis: &Analysis, joint: &Joint) {
    let rules = Rules::from_bytes(analysis.bytes.as_ref().unwrap()).unwrap();
    let listed: Vec<_> = rules.can_drop(rules.table("t").unwrap(), &lootrt::Switches::<0>::new()).unwrap().collect();
    let mut drops = joint.keys().flat_map(|outcome| &outcome.drops);
    assert!(drops.all(|drop| listed.contains(&analysis.model[drop.view.item].id)), "a drop is not listed");
}

fn with_parts(Made { view, count, parts }: Made) -> (DropView, u32) {
    (DropView { parts: parts.into_iter().map(|part| part.view).collect(), ..view }, count)
}

pub fn check_stories(analysis: &Analysis, config: &Config, env: &Env) {
    let (model, rules) = (&analysis.model, Rules::from_bytes(analysis.bytes.as_ref().unwrap()).unwrap());
    let (table, (inputs, mut state)) = (rules.table("t").unwrap(), engine_values(model, &rules, env).unwrap());
    let mut teller = Teller::new(analysis, config, model.table_named("t").unwrap(), env.clone()).unwrap();
    let (mut told, mut untold, mut drops) = (Rng::new(1), Rng::new(1), buffer(table));
    for _ in 0..6 {
        let mut story = teller.roll(&mut told).expect("the notes should fit the rules");
        story.drops.retain(|(drop, _)| model[drop.item].active);
        story.drops.iter_mut().for_each(|(drop, _)| drop.parts.retain(|part| model[part.item].active));
        rules.roll_with(table, &inputs, &mut untold, &mut drops, RollOptions::new().state(&mut state)).unwrap();
        assert_eq!(story.drops, drops.iter().map(|drop| with_parts(made(model, drop))).collect::<Vec<_>>());
        assert_eq!(told, untold);
    }
}
