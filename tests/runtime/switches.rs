//! Items that the engine switches off.

use std::collections::BTreeSet;

use lootrt::{Drops, Inputs, Rng, RollOptions, State, Switches};

use super::{VARIED, contents, rules};

#[test]
fn switching_an_item_off_removes_it_and_shifts_nothing() {
    let rules = rules(VARIED);
    let mut inputs = Inputs::<8>::new(&rules).unwrap();
    inputs.set(rules.input("level").unwrap(), 40).unwrap();
    let mut removed = 0;
    for (table, item) in rules.tables().flat_map(|table| rules.items().map(move |item| (table, item))) {
        let mut switches = Switches::<1>::new();
        switches.switch_off(item).unwrap();
        let [all_on, one_off] = [Switches::new(), switches].map(|switches| {
            let (mut rng, mut state, mut drops) = (Rng::new(3), State::<3>::new(&rules).unwrap(), Drops::<1024>::new());
            for _ in 0..20 {
                let options = RollOptions::new().state(&mut state).switches(&switches).append();
                rules.roll_with(table, &inputs, &mut rng, &mut drops, options).unwrap();
            }
            (contents(&drops), rng, state)
        });
        let (mut expected, rng, state) = all_on;
        removed += expected.extract_if(.., |drop| drop.0 == item).count();
        assert_eq!(
            one_off,
            (expected, rng, state),
            "{:?} without {:?}",
            rules.table_name(table),
            rules.item_name(item)
        );
    }
    assert!(removed > 200);
}

#[test]
fn the_listing_is_what_rolls_give() {
    let rules = rules(
        "item ruby { id = 3 }; item opal { id = 1 }; item jade { id = 2 }; item relic { active = false }; item unused
        table chest { pick { ruby, opal, relic }; 10%: jade; 0%: unused }",
    );
    let (chest, inputs) = (rules.table("chest").unwrap(), Inputs::<0>::new(&rules).unwrap());
    let (mut rng, mut drops, mut switches) = (Rng::new(0), Drops::<2>::new(), Switches::<2>::new());
    let mut check = |switches: &Switches<2>, expected: &[u32]| {
        let mut seen = BTreeSet::new();
        for _ in 0..300 {
            rules.roll_with(chest, &inputs, &mut rng, &mut drops, RollOptions::new().switches(switches)).unwrap();
            seen.extend(drops.iter().map(|drop| drop.item()));
        }
        assert_eq!(Vec::from_iter(seen), expected);
        assert_eq!(Vec::from_iter(rules.can_drop(chest, switches).unwrap()), expected);
    };
    check(&switches, &[1, 2, 3]);
    switches.switch_off(3).unwrap();
    switches.switch_off(2).unwrap();
    check(&switches, &[1]);
    switches.switch_on(3);
    switches.switch_on(rules.item("relic").unwrap());
    check(&switches, &[1, 3]);
    switches.clear();
    check(&switches, &[1, 2, 3]);
}

#[test]
fn drops_that_were_already_in_the_buffer_stay() {
    let rules = rules("item ruby { id = 3 }; table chest { ruby }");
    let (chest, inputs) = (rules.table("chest").unwrap(), Inputs::<0>::new(&rules).unwrap());
    let (mut rng, mut drops, mut switches) = (Rng::new(0), Drops::<2>::new(), Switches::<1>::new());
    rules.roll(chest, &inputs, &mut rng, &mut drops).unwrap();
    switches.switch_off(3).unwrap();
    rules.roll_with(chest, &inputs, &mut rng, &mut drops, RollOptions::new().switches(&switches).append()).unwrap();
    assert_eq!(contents(&drops), [(3, 1, vec![])]);
}
