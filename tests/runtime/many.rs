//! `roll_many`.

use std::collections::BTreeMap;

use lootrt::{Drops, Error, Inputs, Rng, RollOptions, Rules, State, Switches, Totals};

use super::{VARIED, bytes_for_each_aim, rules};

#[test]
fn many_rolls_are_so_many_single_ones() {
    for bytes in bytes_for_each_aim(VARIED) {
        let rules = Rules::from_bytes(bytes).unwrap();
        let (mut inputs, mut switches) = (Inputs::<8>::new(&rules).unwrap(), Switches::<1>::new());
        inputs.set(rules.input("level").unwrap(), 30).unwrap();
        switches.switch_off(rules.item("opal").unwrap()).unwrap();
        let (mut totals, mut expected, mut drops) = (Totals::<64>::new(), BTreeMap::new(), Drops::<256>::new());
        let mut singly = (Rng::new(5), State::<4>::new(&rules).unwrap());
        let mut together = singly.clone();
        for table in rules.tables() {
            for _ in 0..40 {
                let options = RollOptions::new().state(&mut singly.1).switches(&switches);
                rules.roll_with(table, &inputs, &mut singly.0, &mut drops, options).unwrap();
                drops.iter().for_each(|drop| *expected.entry(drop.item()).or_default() += u64::from(drop.count()));
            }
            let options = RollOptions::new().state(&mut together.1).switches(&switches);
            rules.roll_many(table, &inputs, &mut together.0, 40, &mut drops, &mut totals, options).unwrap();
        }
        assert_eq!(together, singly);
        assert!(expected.len() > 3 && totals.iter().map(|total| (total.item(), total.count())).eq(expected));
    }
}

#[test]
fn totals_need_room_for_the_unlikeliest_item_before_anything_changes() {
    let rules = rules(
        "item a { id = 1 }\nitem b, c\ntable rare { a; 1/1000000: b }\ntable other { c }\ntable big { a x 4000000000 }",
    );
    let (inputs, mut rng, mut totals) = (Inputs::<0>::new(&rules).unwrap(), Rng::new(1), Totals::<2>::new());
    let mut roll = |name, totals: &mut Totals<2>| {
        rules.roll_many(
            rules.table(name).unwrap(),
            &inputs,
            &mut rng,
            3,
            &mut Drops::<2>::new(),
            totals,
            RollOptions::new(),
        )
    };
    roll("other", &mut totals).unwrap();
    assert_eq!(roll("rare", &mut totals), Err(Error::NoRoomForTotals { needed: 3, room: 2 }));
    roll("big", &mut totals).unwrap();
    assert_eq!((totals.len(), totals.get(1)), (2, 12_000_000_000));
}
