//! On generated rules: whatever the engine says of many combinations at once holds for each.

use lootc::Optimise;
use lootc::internals::model::{ItemId, Model};
use lootc::internals::odds::diff::diff;
use lootc::internals::odds::{Case, Figure, Roll, Selection, Space, Split, Summary};
use lootc::internals::with_deep_stack;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Dxsm;

use super::every_outcome::compiled;
use super::generator::Generator;

fn of(items: &[(ItemId, Summary)], item: ItemId) -> [Figure; 4] {
    let found = items.iter().find(|(id, _)| *id == item).map_or(Summary::NOTHING, |(_, odds)| odds.clone());
    [found.chance, found.mean, found.least, found.most]
}

fn check_within(model: &Model, bounds: &[(ItemId, Summary)], exact: &[(ItemId, Summary)], context: &str) {
    for (item, about) in model.items() {
        for (bounds, exact) in of(bounds, item).iter().zip(of(exact, item)) {
            let inside = bounds.contains(exact.low()) && bounds.contains(exact.high());
            assert!(inside || !exact.is_exact(), "{}: {exact:?} is outside {bounds:?}\n{context}", about.about.name);
        }
    }
}

fn check(seed: u64) {
    let text = Generator::rules(Pcg64Dxsm::seed_from_u64(seed));
    let model = &compiled(&text, Optimise::None).model;
    let table = model.table_named("t").unwrap();
    let space = Space::of_table(model, table);
    for single in space.samples(20).sample(&mut Pcg64Dxsm::seed_from_u64(seed), 3) {
        let context = format!("seed {seed}, {}\n{text}", single.show(model));
        let roll = Roll::new(model, table, single);
        let exact = roll.items();
        check_within(model, &roll.rough_items(), &exact, &context);
        let halves = space.variables.iter().step_by(2).copied().collect::<Vec<_>>();
        for case in [Case::default(), single.only(&halves)] {
            let open = Roll::new(model, table, &case);
            let bounds = open.items();
            check_within(model, &bounds, &exact, &context);
            assert!(!open.open(&Selection::default(), Split::ITEMS).is_empty() || bounds == exact, "{context}");
        }
    }
    assert!(diff(model, model).tables.is_empty());
}

#[test]
fn bounds_hold_for_every_combination_that_they_cover() {
    with_deep_stack(|| (0..40).for_each(check));
}
