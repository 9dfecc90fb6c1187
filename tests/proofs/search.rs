//! The search, as assertions ask it.

use lootc::internals::Analysis;
use lootc::internals::Number;
use lootc::internals::Purpose;
use lootc::internals::model::{Fault, Scope};
use lootc::internals::search::{Found, STEPS, Verdict, decide, find};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::generated::Generator;
use super::proved;

const WIDE: &str = "input a: 0..1000000000; input b: 0..1000000000; input c: 0..9; require c <= b";

fn ask(analysis: &mut Analysis, assumption: &str, claim: &str, steps: u64) -> Verdict {
    let [assumption, claim] =
        [assumption, claim].map(|text| analysis.expression("claim", text, Purpose::Value).unwrap());
    decide(&analysis.model, &[assumption], &claim, steps)
}

#[test]
fn an_example_shows_where_trouble_starts_and_meets_the_requires() {
    let mut analysis = proved(WIDE);
    let Verdict::Refuted(example) = ask(&mut analysis, "c >= 4", "a / (a + 250) < 1/2", STEPS) else { panic!() };
    let value = |name| example.value(analysis.model.variable_named(name).unwrap());
    assert_eq!(["a", "b", "c"].map(value), [250, 4, 4].map(|value| Some(Number::from(value))));
}

#[test]
fn faults_are_told_from_false_claims() {
    let mut analysis = proved(WIDE);
    let verdict = ask(&mut analysis, "true", "1 / a > 0", STEPS);
    assert!(matches!(verdict, Verdict::Faulty { fault: Fault::DivisionByZero, .. }), "{verdict:?}");
    assert!(matches!(ask(&mut analysis, "a > 0", "1 / a > 0", STEPS), Verdict::Proved));
    let never = analysis.expression("when", "1 / a == 0", Purpose::Value).unwrap();
    assert!(matches!(find(&analysis.model, &[never], STEPS), Found::Nothing));
}

#[test]
fn it_does_not_guess_past_its_budget() {
    let verdict = ask(&mut proved(WIDE), "a > 0", "a * a != 2 * b * b", 20_000);
    assert!(matches!(verdict, Verdict::Undecided), "{verdict:?}");
}

/// The inputs are just too many for the search to try them all, so that its reasoning is what is tested.
#[test]
fn it_agrees_with_trying_every_case() {
    let mut analysis = proved("input a: -4..11; input b: 0..14");
    let inputs = ["a", "b"].map(|name| analysis.model.variable_named(name).unwrap());
    let mut rng = Pcg64::seed_from_u64(7);
    let mut proofs = 0;
    for _ in 0..super::generated::rounds(80) {
        let mut generator = Generator::without_draws(rng.random());
        let (assumption, number) = (generator.condition(1), generator.number(3));
        let exprs = [&assumption, &number].map(|text| analysis.expression("claim", text, Purpose::Value).unwrap());
        let (mut values, mut faulty) = (Vec::new(), false);
        for (a, b) in (-4..=11).flat_map(|a| (0..=14).map(move |b| (a, b))) {
            let case = lootc::internals::model::Env {
                values: vec![(inputs[0], a.into()), (inputs[1], b.into())],
                drop: None,
                sets: Vec::new(),
            };
            match analysis
                .model
                .eval(&exprs[0], &case)
                .map(|met| met.is_one().then(|| analysis.model.eval(&exprs[1], &case)))
            {
                Ok(Some(Ok(value))) => values.push(value),
                Ok(None) => {}
                _ => faulty = true,
            }
        }
        let most = values.iter().max().cloned().unwrap_or_default();
        let absent = values.first().cloned().unwrap_or_default() + Number::ONE;
        let claims = [("<=", &most, true), ("<", &most, values.is_empty()), ("!=", &absent, !values.contains(&absent))];
        for (operator, bound, holds) in claims {
            let claim = format!("{number} {operator} {bound}");
            match ask(&mut analysis, &assumption, &claim, STEPS) {
                Verdict::Proved if holds && !faulty => proofs += 1,
                Verdict::Refuted(_) if !holds && !faulty => {}
                Verdict::Faulty { .. } if faulty => {}
                verdict => panic!("{claim} when {assumption}: {verdict:?}"),
            }
        }
    }
    assert!(proofs > 50, "only {proofs} claims were true");
}
