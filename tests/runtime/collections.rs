//! Sets in state, parts, containers and texts, as an engine sees them.

use lootrt::{Drops, Error, Inputs, Rng, RollOptions, Rules, State, StateChange, Switches};

use super::{bytes_for_each_aim, bytes_with, rules};

/// `cards` are declarations of the items that the set can hold.
fn album(cards: &str) -> String {
    format!(
        "tag #card\nitem dust\n{cards}\nstate dry: 0..9 = 0\nstate owned: set of #card\nstate wins: 0..9 = 0
        table pack {{ set dry = 1; set wins = 2; try {{ distinct in owned {{ pick from #card }} }} else {{ dust }} }}"
    )
}

fn cards(count: u32) -> String {
    (0..count).map(|id| format!("item c{id} #card {{ id = {id} }}\n")).collect()
}

#[test]
fn a_set_takes_a_bit_for_each_item_and_the_engine_can_change_it() {
    assert_eq!([64, 65].map(|count| rules(&album(&cards(count))).capacities().state), [2 + 1, 2 + 2]);
    for bytes in bytes_for_each_aim(&album(&cards(70))) {
        let rules = Rules::from_bytes(bytes).unwrap();
        assert_eq!(State::<3>::new(&rules), Err(Error::NoRoomForState { needed: 4, room: 3 }));
        let (mut state, dust) = (State::<4>::new(&rules).unwrap(), rules.item("dust").unwrap());
        assert!((0..70).all(|card| state.insert(&rules, "owned", card) == Ok(true)));
        assert_eq!(state.insert(&rules, "owned", 69), Ok(false));
        assert_eq!(state.insert(&rules, "owned", dust), Err(Error::NotInSetType { item: dust }));
        assert_eq!(state.insert(&rules, "dry", 1), Err(Error::UnknownState));
        assert_eq!([66, 66, dust].map(|item| state.remove(&rules, "owned", item)), [Ok(true), Ok(false), Ok(false)]);
        assert_eq!([65, 66].map(|card| state.contains(&rules, "owned", card)), [Ok(true), Ok(false)]);

        let (pack, inputs, mut drops) =
            (rules.table("pack").unwrap(), Inputs::<0>::new(&rules).unwrap(), Drops::<1>::new());
        assert_eq!(rules.roll(pack, &inputs, &mut Rng::new(1), &mut drops), Err(Error::NeedsState));
        let opened = [1, 2].map(|seed| {
            rules
                .roll_with(pack, &inputs, &mut Rng::new(seed), &mut drops, RollOptions::new().state(&mut state))
                .unwrap();
            drops.iter().next().unwrap().item()
        });
        assert_eq!(opened, [66, dust]);
        assert!(state.members(&rules, "owned").unwrap().eq(0..70));
        state.clear_set(&rules, "owned").unwrap();
        assert_eq!((state.members(&rules, "owned").unwrap().count(), state.get(&rules, "wins")), (0, Ok(2)));
    }
}

#[test]
fn a_save_follows_its_members_by_name_and_reports_each_that_it_cannot() {
    let old = rules(&album(
        "item ace #card { id = 1 }\nitem two #card { id = 2 }\nitem six #card { id = 3 }\nitem ten #card { id = 4 }\nitem odd #card { id = 5 }",
    ));
    let mut state = State::<3>::new(&old).unwrap();
    (1..=4).for_each(|card| assert_eq!(state.insert(&old, "owned", card), Ok(true)));
    let mut buffer = vec![0; old.saved_state_bytes()];
    let saved = state.save(&old, &mut buffer).unwrap();
    // `odd` is not held: its id, the length of its name, and its name.
    assert_eq!(saved.len(), old.saved_state_bytes() - (4 + 2 + 3));
    assert_eq!(State::<3>::load(&old, saved, |change| panic!("{change:?}")), Ok(state));

    // `ace` has a new id, `two` a new name, and `ten` has the id of `six`, which is gone.
    let source = album(
        "item ace #card { id = 9 }\nitem deuce #card { id = 2 }\nitem ten #card { id = 3 }\nitem new #card { id = 1 }",
    );
    let mut stripped = lootc::Config::default();
    stripped.strip_names = true;
    let (new, mut changes) = (Rules::from_bytes(bytes_with(&source, &stripped)).unwrap(), Vec::new());
    let state = State::<3>::load(&new, saved, |change| changes.push(change)).unwrap();
    assert_eq!(Vec::from_iter(state.members(&new, "owned").unwrap()), [2, 3, 9]);
    let renamed = StateChange::MemberRenamed { name: "owned", member: "two", now: "deuce" };
    assert_eq!(changes, [renamed, StateChange::MemberRemoved { name: "owned", member: "six" }]);
}

#[test]
fn sets_come_and_go_as_variables_do() {
    let with_set = rules(&album(&cards(2)));
    let with_number = rules("state dry: 0..9 = 0\nstate owned: 0..9 = 0\nstate wins: 0..9 = 0");
    let without = rules("state dry: 0..9 = 0\nstate wins: 0..9 = 0");
    let name = "owned";
    for (from, to, change) in [
        (&without, &with_set, StateChange::Added { name }),
        (&with_set, &without, StateChange::Removed { name }),
        (&with_set, &with_number, StateChange::Reset { name }),
        (&with_number, &with_set, StateChange::Reset { name }),
    ] {
        let (mut state, mut buffer, mut changes) = (State::<3>::new(from).unwrap(), [0; 128], Vec::new());
        state.set(from, "wins", 7).unwrap();
        let loaded =
            State::<3>::load(to, state.save(from, &mut buffer).unwrap(), |change| changes.push(change)).unwrap();
        assert_eq!((changes, loaded.get(to, "wins")), (vec![change], Ok(7)));
    }
}

#[test]
fn parts_stay_apart_from_properties_and_vanish_when_switched_off() {
    let source = "property might: 0..9 = 0
        item ring { id = 1 }\nitem keen { id = 2 }\nitem gem { id = 3 }\nitem coin { id = 4 }
        table t { coin with { gem }; ring x 5 with { might = 1; keen with { might = 2 }; gem x 3 with { might = 4 } }; coin }";
    for bytes in bytes_for_each_aim(source) {
        let rules = Rules::from_bytes(bytes).unwrap();
        let (table, might) = (rules.table("t").unwrap(), rules.property("might").unwrap());
        assert_eq!((table.most_drops(), table.most_properties()), (3, 6));
        let roll = |off: &[u32]| {
            let (mut drops, mut switches) = (Drops::<3, 6>::new(), Switches::<2>::new());
            off.iter().for_each(|&item| switches.switch_off(item).unwrap());
            let options = RollOptions::new().switches(&switches);
            rules.roll_with(table, &Inputs::<0>::new(&rules).unwrap(), &mut Rng::new(0), &mut drops, options).unwrap();
            let parts = |drop: lootrt::Dropped| {
                Vec::from_iter(drop.parts().map(|it| (it.item(), it.count(), it.property(might))))
            };
            Vec::from_iter(
                drops
                    .iter()
                    .map(|drop| (drop.item(), Vec::from_iter(drop.properties().map(|it| it.value())), parts(drop))),
            )
        };
        let ring = |parts: &[_]| (1, vec![1], parts.to_vec());
        let (keen, gems) = ((2, 1, Some(2)), (3, 3, Some(4)));
        assert_eq!(roll(&[]), [(4, vec![], vec![(3, 1, None)]), ring(&[keen, gems]), (4, vec![], vec![])]);
        assert_eq!(roll(&[2, 4]), [ring(&[gems])]);
    }
}

#[test]
fn texts_and_what_a_container_opens_are_there_with_names_stripped() {
    let source = "property icon: text\nproperty sound: text = \"thud\"
        item chest opens contents { id = 1, icon = \"箱.png\" }\nitem coin { id = 2, sound = \"\" }
        table bear { chest }\ntable contents { coin }";
    for strip_names in [false, true] {
        let mut config = lootc::Config::default();
        config.strip_names = strip_names;
        let rules = Rules::from_bytes(bytes_with(source, &config)).unwrap();
        let [icon, sound] = ["icon", "sound"].map(|name| rules.text_property(name).unwrap());
        let texts =
            [(1, icon), (1, sound), (2, icon), (2, sound)].map(|(item, property)| rules.item_text(item, property));
        assert_eq!(texts, [Some("箱.png"), Some("thud"), None, Some("")]);
        assert_eq!(rules.text_property("bear"), Err(Error::UnknownProperty));
        assert_eq!([1, 2].map(|item| rules.opens(item)), [rules.table("contents").ok(), None]);
    }
}
