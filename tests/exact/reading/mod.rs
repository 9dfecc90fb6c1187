//! On generated rules: the runtime, the odds engine and the assertions each agree with a plain reading
//! of the language's reference. All of those share the resolver, and the reading does not.

mod choices;
mod claims;
mod grow;
mod meaning;
mod tree;

use std::panic::{AssertUnwindSafe, catch_unwind};

use lootc::Optimise;
use lootc::internals::model::{DropView, Env, Model};
use lootc::internals::{Goal, with_deep_stack};

use self::choices::{Choices, shrink};
use self::grow::Grower;
use self::meaning::{Dropped, State, has_tag, outcomes};
use self::tree::{COUNTERS, ITEMS, SETS, declarations};
use super::agreement::{check_listed, check_odds, check_stories, seeds};
use super::every_outcome::{AIMS, Joint, Made, Outcome, SHARINGS, analysed, built, config, env, joint};

const MOST_ROLLS: usize = 1_500;

/// Rules, where a roll of them starts, and what the reading says comes of it.
struct Example {
    text: String,
    input: i64,
    start: State,
    outcomes: std::collections::BTreeMap<(Vec<Dropped>, State), lootc::internals::Number>,
}

impl Example {
    fn grow(choices: &mut Choices) -> Option<Self> {
        let input = choices.below(3) as i64;
        let counters = COUNTERS.map(|_| choices.below(3) as i64);
        let sets = [0, 1].map(|set| (0..ITEMS.len()).filter(|item| has_tag(*item, set) && choices.one_in(3)).collect());
        let (start, program) = (State { counters, sets }, Grower::program(choices));
        let outcomes = outcomes(&program, input, &start, MOST_ROLLS)?;
        Some(Self { text: program.to_string(), input, start, outcomes })
    }

    fn source(&self) -> String {
        declarations() + &self.text
    }

    fn env(&self, model: &Model) -> Env {
        let [dry, wet] = self.start.counters;
        let sets = SETS.iter().zip(&self.start.sets);
        let sets = sets.map(|(name, held)| (model.set_named(name).unwrap(), members(model, held)));
        Env { sets: sets.collect(), ..env(model, &[("n", self.input), ("dry", dry), ("wet", wet)]) }
    }

    fn joint(&self, model: &Model) -> Joint {
        let outcome = |(drops, state): &(Vec<Dropped>, State)| Outcome {
            drops: drops.iter().map(|drop| made(model, drop)).collect(),
            state: state.counters.into(),
            sets: state.sets.iter().map(|held| members(model, held)).collect(),
        };
        self.outcomes.iter().map(|(end, chance)| (outcome(end), chance.clone())).collect()
    }
}

pub fn rules(seed: u64) -> String {
    declarations() + &Grower::program(&mut Choices::seeded(seed)).to_string()
}

fn members<'a>(model: &Model, held: impl IntoIterator<Item = &'a usize>) -> Vec<lootc::internals::model::ItemId> {
    let mut members: Vec<_> = held.into_iter().map(|item| model.item_named(ITEMS[*item].name).unwrap()).collect();
    members.sort();
    members
}

fn made(model: &Model, drop: &Dropped) -> Made {
    let mut view = DropView::new(model.item_named(ITEMS[drop.item].name).unwrap());
    let (grade, _) = model.properties().find(|(_, property)| &*property.about.name == "grade").unwrap();
    drop.grade.into_iter().for_each(|value| view.set(grade, value));
    Made { view, count: drop.count as u32, parts: drop.parts.iter().map(|part| made(model, part)).collect() }
}

/// Runs `check` on the example of each seed. One that fails is shrunk, and shown.
fn on_examples(usual: &str, check: impl Fn(&Example)) {
    let failure = |example: &Example| {
        let panic = catch_unwind(AssertUnwindSafe(|| check(example))).err()?;
        Some(panic.downcast::<String>().map_or_else(|_| "a panic".to_owned(), |message| *message))
    };
    let kind = |message: &str| String::from_iter(message.chars().take(16));
    let mut checked = 0;
    for seed in seeds(usual) {
        let mut choices = Choices::seeded(seed);
        let Some(example) = Example::grow(&mut choices) else { continue };
        checked += 1;
        let Some(first) = with_deep_stack(|| failure(&example)) else { continue };
        let smallest = shrink(choices.made, |script| {
            let mut choices = Choices::repeating(script);
            let message = with_deep_stack(|| failure(&Example::grow(&mut choices)?))?;
            (kind(&message) == kind(&first)).then_some(choices.made)
        });
        let example = Example::grow(&mut Choices::repeating(&smallest)).unwrap();
        let (message, Example { text, input, start, .. }) = (failure(&example).unwrap(), &example);
        panic!("seed {seed} shrinks to:\n{text}from n = {input} and {start:?}\n{message}");
    }
    assert!(checked >= seeds(usual).count() / 4, "only {checked} examples were small enough");
}

#[test]
fn every_table_rolls_what_the_reading_says() {
    on_examples("0..40", |example| {
        for (aim, sharing) in AIMS.into_iter().flat_map(|aim| SHARINGS.map(|sharing| (aim, sharing))) {
            let build = built(&example.source(), &config(aim, sharing));
            let expected = example.joint(&build.model);
            let Some(found) = joint(&build, &example.env(&build.model), false, 8 * MOST_ROLLS) else { continue };
            let differs = found.keys().chain(expected.keys()).find(|end| found.get(end) != expected.get(end));
            if let Some(end) = differs {
                let [found, expected] = [&found, &expected].map(|joint| joint.get(end).cloned().unwrap_or_default());
                panic!(
                    "the table's odds ({aim:?}, {sharing:?}) are {found}, not {expected}, for {}",
                    end.show(&build.model)
                );
            }
            check_listed(&build, &found);
        }
    });
}

#[test]
fn the_odds_are_what_the_reading_says() {
    on_examples("1000..1050", |example| {
        for sharing in SHARINGS {
            let model = &analysed(&example.source(), &config(Optimise::None, sharing), Goal::Proofs).model;
            check_odds(model, &example.env(model), &example.joint(model));
        }
    });
}

#[test]
fn assertions_pass_and_fail_as_the_reading_says() {
    on_examples("2000..2020", |example| SHARINGS.into_iter().for_each(|sharing| claims::check(example, sharing)));
}

#[test]
fn stories_tell_the_roll_that_is_made() {
    on_examples("3000..3012", |example| {
        for (aim, sharing) in AIMS.into_iter().flat_map(|aim| SHARINGS.map(|sharing| (aim, sharing))) {
            let build = built(&example.source(), &config(aim, sharing));
            check_stories(&build, &config(aim, sharing), &example.env(&build.model));
        }
    });
}

/// The examples that `.ci/checks/generated` runs would prove little if some form never came up inside another.
#[test]
fn each_form_is_grown_inside_each_that_may_hold_it() {
    let texts = Vec::from_iter((0..150).filter_map(|seed| Example::grow(&mut Choices::seeded(seed))).map(|it| it.text));
    let is_inside = |text: &str, outer: &str, inner: &str| {
        text.match_indices(outer).any(|(start, _)| {
            let mut depth = 0;
            let block = text[start..].chars().skip_while(|next| *next != '{').take_while(|next| {
                depth += i32::from(*next == '{') - i32::from(*next == '}');
                depth > 0
            });
            String::from_iter(block).contains(inner)
        })
    };
    let anywhere = ["distinct {", "= pick from", "roll t", "pick {", "first", "repeat"];
    for outer in ["try", "distinct {", "distinct in", "limit", "repeat", "first", "with", "private table"] {
        let others: &[&str] = match outer {
            "with" => &["holds", "with"],
            "limit" => &["try", "limit"],
            _ => &["try", "limit", "distinct in", "with"],
        };
        for inner in anywhere.iter().chain(others) {
            assert!(texts.iter().any(|text| is_inside(text, outer, inner)), "no {inner} inside {outer}");
        }
    }
}
