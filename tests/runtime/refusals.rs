//! A refused roll leaves the generator, the state and the drops as they were.

use lootrt::{Drops, Error, Inputs, Rng, RollOptions, Rules, State, Table};

use super::{bytes_for_each_aim, contents, rules};

/// `boss` rolls, drops and sets state before it comes to its inputs.
const RULES: &str = "
    enum Source { dungeon = 0, raid = 128 }
    property quality: 1..9 = 1
    item gold, sword
    input level: 1..60
    input source: Source = dungeon
    input solo: bool = false
    input party: 1..8 = 1
    require not (solo and party > 1)
    state kills: 0..100 = 0

    table coin { gold x 1..1000 }
    table boss {
      set kills = min(100, kills + 1)
      gold x 1..1000
      1/1000000: sword with { quality = 1..9 }
      gold x level * party if source == raid
    }";

#[derive(Clone)]
struct Game {
    rules: Rules<Vec<u8>>,
    boss: Table,
    inputs: Inputs<4>,
    state: State<1>,
}

fn games() -> [Game; 3] {
    bytes_for_each_aim(RULES).map(|bytes| {
        let rules = Rules::from_bytes(bytes).unwrap();
        let (inputs, state) = (Inputs::new(&rules).unwrap(), State::new(&rules).unwrap());
        Game { boss: rules.table("boss").unwrap(), inputs, state, rules }
    })
}

impl Game {
    fn set(mut self, name: &str, value: i64) -> Self {
        self.inputs.set(self.rules.input(name).unwrap(), value).unwrap();
        self
    }

    /// Rolls `boss` into a buffer that already holds a drop.
    #[track_caller]
    fn refusal<const N: usize, const P: usize>(mut self, options: RollOptions<'static>) -> Error {
        let (mut rng, mut drops) = (Rng::new(1), Drops::<N, P>::new());
        let coin = self.rules.table("coin").unwrap();
        self.rules.roll(coin, &Inputs::<4>::new(&self.rules).unwrap(), &mut rng, &mut drops).unwrap();
        let before = (rng.clone(), self.state, contents(&drops));
        let options = options.state(&mut self.state);
        let error = self.rules.roll_with(self.boss, &self.inputs, &mut rng, &mut drops, options).unwrap_err();
        assert_eq!((rng, self.state, contents(&drops)), before, "{error}");
        error
    }

    #[track_caller]
    fn message(self) -> String {
        self.rules.describe(self.clone().refusal::<8, 8>(RollOptions::new())).to_string()
    }
}

#[test]
fn a_roll_that_might_not_fit_is_refused_however_unlikely_that_is() {
    for game in games().map(|game| game.set("level", 1)) {
        assert_eq!(game.clone().refusal::<2, 8>(RollOptions::new()), Error::NoRoomForDrops { needed: 3, room: 2 });
        assert_eq!(game.clone().refusal::<3, 0>(RollOptions::new()), Error::NoRoomForProperties { needed: 1, room: 0 });
        assert_eq!(game.refusal::<3, 1>(RollOptions::new().append()), Error::NoRoomForDrops { needed: 4, room: 3 });
    }
}

#[test]
fn an_unset_input_is_refused_even_on_a_path_that_does_not_read_it() {
    for game in games() {
        assert_eq!(game.message(), "the input `level` has no default and is not set");
    }
}

#[test]
fn forbidden_inputs_are_refused_with_the_rule_that_they_break() {
    for game in games() {
        let game = game.set("level", 1).set("solo", 1).set("party", 2);
        assert_eq!(game.message(), "the inputs break `require not (solo and party > 1)`");
    }
}

#[test]
fn a_number_that_is_no_variant_is_refused_by_set_or_by_the_roll() {
    for game in games().map(|game| game.set("level", 1)) {
        for value in (-2..=130).filter(|value| ![0, 128].contains(value)) {
            let mut game = game.clone();
            let set = game.inputs.set(game.rules.input("source").unwrap(), value);
            assert_eq!(
                set.err().unwrap_or_else(|| game.refusal::<8, 8>(RollOptions::new())),
                Error::NotAVariant { value }
            );
        }
    }
}

#[test]
fn a_value_out_of_range_leaves_the_old_one() {
    let [Game { rules, mut inputs, mut state, .. }, ..] = games();
    let party = rules.input("party").unwrap();
    for value in [i64::MIN, 0, 9, i64::MAX] {
        assert_eq!(inputs.set(party, value), Err(Error::OutOfRange { value, least: 1, most: 8 }));
    }
    assert_eq!(state.set(&rules, "kills", -1), Err(Error::OutOfRange { value: -1, least: 0, most: 100 }));
    assert_eq!((inputs.get(party), state.get(&rules, "kills")), (Ok(Some(1)), Ok(0)));
}

#[test]
fn whatever_was_made_for_other_rules_is_refused() {
    let [mut game, ..] = games().map(|game| game.set("level", 1));
    let other = rules(&RULES.replace("1/1000000", "1/999999"));
    let (boss, inputs, state) =
        (other.table("boss").unwrap(), Inputs::new(&other).unwrap(), State::new(&other).unwrap());
    for mixed in [Game { boss, ..game.clone() }, Game { inputs, ..game.clone() }, Game { state, ..game.clone() }] {
        assert_eq!(mixed.refusal::<8, 8>(RollOptions::new()), Error::OtherRules);
    }
    assert_eq!(game.inputs.set(other.input("level").unwrap(), 1), Err(Error::OtherRules));
    assert_eq!(state.get(&game.rules, "kills"), Err(Error::OtherRules));
    assert_eq!(state.save(&game.rules, &mut [0; 64]), Err(Error::OtherRules));
    assert_eq!(game.rules.can_drop(boss, &lootrt::Switches::<0>::new()).err(), Some(Error::OtherRules));
    assert_eq!(game.rules.table_name(boss), None);
}

#[test]
fn too_little_room_and_missing_state_are_refused() {
    let [Game { rules, boss, inputs, .. }, ..] = games().map(|game| game.set("level", 1));
    assert_eq!(Inputs::<3>::new(&rules), Err(Error::NoRoomForInputs { needed: 4, room: 3 }));
    assert_eq!(State::<0>::new(&rules), Err(Error::NoRoomForState { needed: 1, room: 0 }));
    assert_eq!(rules.roll(boss, &inputs, &mut Rng::new(1), &mut Drops::<8>::new()), Err(Error::NeedsState));
}
