//! What a game shows: the catalogue, the odds in the table, and receipts.

use lootrt::{Drops, Error, Inputs, ItemOdds, Rng, RollOptions, Rules, Situation, State, StateChange, Switches};
use serde_json::json;

use crate::support::{Scratch, repository};

const CRYPT: &str = r#"
tag #key, #boss
enum Colour { grey = 7, gold = 3 }
enum Mood { calm = 9, wild = 2 }
property colour: Colour = grey
property worth: 0..999
property icon: text
item grey_key #key { worth = 1 }
item gold_key #key { colour = gold, icon = "key.png" }
item dust
input level: 1..60
input mood: Mood = calm
state dry: 0..9 = 0
state last: Mood = calm
table lich #boss {
  first { (dry + 1) * 10%: { gold_key; set dry = 0 } if level >= 40; { 1/3: grey_key; set dry = min(9, dry + 1) } }
  dust x 1..4 with { colour = gold } if mood == wild or last == wild
  set last = mood
}
table mote { 1/10000000000000000000000: dust; 99.999999999999999999%: grey_key }
"#;

fn crypt(settings: &str, flags: &str) -> (Scratch, Rules<Vec<u8>>) {
    let scratch = Scratch::with(&[("loot/crypt.loot", CRYPT), ("loot/loot.toml", settings)]);
    scratch.lootc(&format!("build loot -o crypt.lootb {flags}")).succeeds();
    let rules = Rules::from_bytes(scratch.bytes("crypt.lootb")).unwrap();
    (scratch, rules)
}

#[test]
fn the_page_s_fragments_do_what_it_says() -> Result<(), Error> {
    let (scratch, rules) = crypt("odds = ['#boss']", "");
    let (lich, mut inputs, mut state) = (rules.table("lich")?, Inputs::<2>::new(&rules)?, State::<2>::new(&rules)?);
    let (switches, mut rng, mut drops) = (Switches::<1>::new(), Rng::new(1), Drops::<8>::new());
    inputs.set(rules.input("level")?, 45)?;
    state.set(&rules, "dry", 9)?;

    let now = Situation::new().state(&state).switches(&switches);
    let shown: Vec<ItemOdds> = rules.odds(lich, &inputs, now)?.collect();
    let percent = shown[0].chance as f64 * 100.0 / ItemOdds::CERTAIN as f64;

    let receipt = rules.receipt(lich, &inputs, &rng, now)?.to_string();
    rules.roll_with(lich, &inputs, &mut rng, &mut drops, RollOptions::new().state(&mut state))?;

    let drop = drops.iter().next().unwrap();
    let colour = drop.value(&rules, rules.property("colour")?)?;
    let icon = rules.item_text(drop.item(), rules.text_property("icon")?);
    let is_key = rules.tag("#key")?.has_item(drop.item());

    assert_eq!((shown.len(), percent, colour, icon, is_key), (1, 100.0, Some(3), Some("key.png"), true));
    scratch.lootc(&format!("explain loot {receipt}")).succeeds().says("level=45 dry=9").prints("result: gold_key");
    Ok(())
}

#[test]
fn the_catalogue_has_what_is_declared_unless_it_is_stripped() -> Result<(), Error> {
    for flags in ["", "--strip names,labels"] {
        let (_, rules) = crypt("", flags);
        let [grey, gold, dust] = ["grey_key", "gold_key", "dust"].map(lootrt::name_id);
        let value = |item, property| rules.item_value(item, rules.property(property).unwrap()).unwrap();
        assert_eq!([value(grey, "colour"), value(gold, "colour")], [Some(7), Some(3)]);
        assert_eq!([value(grey, "worth"), value(gold, "worth")], [Some(1), None]);
        assert_eq!(rules.item_value(12_345, rules.property("colour")?), Err(Error::UnknownItem));
        assert_eq!(Vec::from_iter(rules.tag("key")?.items()), [grey.min(gold), grey.max(gold)]);
        assert_eq!(Vec::from_iter(rules.tag("boss")?.tables()), [rules.table("lich")?]);
        assert_eq!([gold, dust].map(|item| rules.item_tags(item).count()), [1, 0]);
    }
    let (scratch, rules) = crypt("strip = ['catalogue']", "--emit json=all.json");
    assert_eq!(rules.item_value(rules.item("gold_key")?, rules.property("colour")?), Err(Error::NoCatalogue));
    assert_eq!((rules.tags().count(), rules.text_properties().count()), (0, 0));
    let all: serde_json::Value = serde_json::from_str(&scratch.text("all.json")).unwrap();
    assert_eq!(all["fingerprint"], format!("{:016x}", rules.fingerprint()));
    let dumped = crypt("", "").0.lootc("dump crypt.lootb --json").json();
    for all in [all, dumped] {
        let gold = all["items"].as_array().unwrap().iter().find(|item| item["name"] == "gold_key").unwrap();
        assert_eq!(
            [&gold["properties"], &gold["tags"]],
            [&json!({ "colour": "gold", "icon": "key.png" }), &json!(["key"])]
        );
    }
    Ok(())
}

#[test]
fn odds_follow_the_inputs_the_state_and_the_switches() -> Result<(), Error> {
    let (_, rules) = crypt("odds = ['lich', 'mote']", "");
    let (lich, mut inputs, mut state) = (rules.table("lich")?, Inputs::<2>::new(&rules)?, State::<2>::new(&rules)?);
    let listed = |table, inputs: &Inputs<2>, situation: Situation| {
        let odds =
            rules.odds(table, inputs, situation)?.map(|it| (rules.item_name(it.item).unwrap(), it.chance, it.mean));
        Ok::<_, Error>(std::collections::BTreeSet::from_iter(odds).into_iter().collect::<Vec<_>>())
    };
    assert!(matches!(listed(lich, &inputs, Situation::new().state(&state)), Err(Error::InputNotSet { .. })));
    inputs.set(rules.input("level")?, 39)?;
    assert_eq!(listed(lich, &inputs, Situation::new()), Err(Error::NeedsState));
    assert_eq!(
        listed(lich, &inputs, Situation::new().state(&state))?,
        [("grey_key", 333_333_333_333_333, 333_333_333)]
    );

    inputs.set(rules.input("level")?, 40)?;
    inputs.set(rules.input("mood")?, 2)?;
    state.set(&rules, "dry", 3)?;
    let mut switches = Switches::<1>::new();
    switches.switch_off(rules.item("grey_key")?)?;
    let found = listed(lich, &inputs, Situation::new().state(&state).switches(&switches))?;
    assert_eq!(found, [("dust", ItemOdds::CERTAIN, 2_500_000_000), ("gold_key", 400_000_000_000_000, 400_000_000)]);

    let extremes = listed(rules.table("mote")?, &inputs, Situation::new())?;
    assert_eq!(extremes, [("dust", 1, 1), ("grey_key", ItemOdds::CERTAIN - 1, ItemOdds::ONE)]);
    let (_, plain) = crypt("", "");
    assert_eq!(
        plain.odds(plain.table("mote")?, &Inputs::<2>::new(&plain)?, Situation::new()).err(),
        Some(Error::NoOdds)
    );
    Ok(())
}

#[test]
fn odds_that_cannot_go_in_stop_the_build() {
    let wide = "item a\ninput x: 0..999\ninput y: 1..999\ntable wide { x / (x + y): a }";
    let build = |settings| Scratch::with(&[("r.loot", wide), ("loot.toml", settings)]).lootc("build . -o -").exits(1);
    build("odds = [\"wide\"]").says("`x` and `y` make more than 4,096 cases").says("narrow their ranges");
    build("\nodds = [\"wdie\"]").says("loot.toml:2:10").says("did you mean `wide`?");
}

#[test]
fn the_example_games_show_the_odds_of_the_command_in_every_case() {
    for game in ["mmo", "rarity", "mining"] {
        let set = lootc::internals::RuleSet::find(&repository(&format!("rules/{game}")), &[]).unwrap();
        let (sources, mut config) = (set.read().unwrap(), set.config);
        let asked = lootc::query::Rules::new(&sources, &config).unwrap();
        config.odds = asked.tables().map(str::to_owned).collect();
        let rules = Rules::from_bytes(lootc::compile(&sources, &config).unwrap().into_bytes()).unwrap();
        let mut question = lootc::query::OddsQuestion::default();
        question.sweep =
            rules.inputs().chain(rules.state_variables()).map(|it| it.name().unwrap().to_owned()).collect();
        let answer = serde_json::to_value(asked.odds(&question).unwrap()).unwrap();
        for case in answer["tables"].as_array().unwrap() {
            assert!(case["sample"].is_null());
            (0..2).for_each(|end| compare(&rules, case, end));
        }
    }
}

/// At the example of a case of `lootc odds`, or at the far end of its ranges.
fn compare(rules: &Rules<Vec<u8>>, case: &serde_json::Value, end: usize) {
    let (mut inputs, mut state) = (Inputs::<16>::new(rules).unwrap(), State::<16>::new(rules).unwrap());
    for variable in rules.inputs().chain(rules.state_variables()) {
        let name = variable.name().unwrap();
        let given = [&case["ranges"][name][1], &case["inputs"][name], &case["state"][name]];
        let Some(value) = given[1 - end..].iter().find(|value| !value.is_null()) else { continue };
        let variant = variable.variants().find(|variant| variant.name() == value.as_str()).map(|it| it.id().into());
        let value = variant.or(value.as_i64()).or(value.as_bool().map(i64::from)).unwrap();
        rules.input(name).map_or_else(|_| state.set(rules, name, value), |input| inputs.set(input, value)).unwrap();
    }
    let table = rules.table(case["table"].as_str().unwrap()).unwrap();
    let shown: Vec<_> = match rules.odds(table, &inputs, Situation::new().state(&state)) {
        Err(Error::Forbidden { .. }) if end == 1 => return,
        shown => shown.unwrap().collect(),
    };
    let items = case["items"].as_array().unwrap();
    assert_eq!(shown.len(), items.len(), "{case}");
    for item in items {
        let odds = shown.iter().find(|odds| rules.item_name(odds.item) == item["item"].as_str()).unwrap();
        for (name, units, in_one) in [("chance", odds.chance, ItemOdds::CERTAIN), ("mean", odds.mean, ItemOdds::ONE)] {
            let exact: lootc::internals::Number = item[name].as_str().unwrap().parse().unwrap();
            let error = exact * lootc::internals::Number::from(in_one) - lootc::internals::Number::from(units);
            assert!(error.to_f64().value().abs() <= 0.5, "{case}");
        }
    }
}

#[test]
fn a_receipt_tells_that_very_roll_however_the_table_was_built() -> Result<(), Error> {
    for flags in ["", "--optimise size --strip names,catalogue"] {
        let (scratch, rules) = crypt("odds = ['lich']", flags);
        let (lich, mut inputs, mut state) = (rules.table("lich")?, Inputs::<2>::new(&rules)?, State::<2>::new(&rules)?);
        let (mut switches, mut rng, mut drops) = (Switches::<1>::new(), Rng::for_keys(5, &[6]), Drops::<8>::new());
        inputs.set(rules.input("level")?, 50)?;
        switches.switch_off(lootrt::name_id("grey_key"))?;
        let mut receipt = String::new();
        for mood in [2, 9, 2, 2, 9] {
            inputs.set(rules.input("mood")?, mood)?;
            let taken = rules.receipt(lich, &inputs, &rng, Situation::new().state(&state).switches(&switches))?;
            assert!(matches!(taken.write(&mut [0; 20]), Err(Error::NoRoomToSave { .. })));
            receipt = taken.write(&mut [0; 100])?.to_owned();
            let options = RollOptions::new().state(&mut state).switches(&switches);
            rules.roll_with(lich, &inputs, &mut rng, &mut drops, options)?;
            let told = scratch.lootc(&format!("explain loot --json 'kill 7: {}.'", receipt.to_uppercase())).json();
            let told = told["drops"].as_array().unwrap().iter();
            let told =
                told.map(|drop| (lootrt::name_id(drop["item"].as_str().unwrap()), drop["count"].as_u64().unwrap()));
            assert!(told.eq(drops.iter().map(|drop| (drop.item(), drop.count().into()))));
        }
        scratch.lootc(&format!("explain loot {}", &receipt[..receipt.len() - 1])).exits(2).says("cut short");
        scratch.write("loot/crypt.loot", CRYPT.replace("1/3", "1/4"));
        scratch.lootc(&format!("explain loot {receipt}")).exits(1).says("made by other rules");
    }
    Ok(())
}

#[test]
fn state_moves_to_reloaded_rules_as_a_save_would() -> Result<(), Error> {
    let load = |text: &str| Rules::from_bytes(crate::runtime::bytes(text));
    let old = load("tag #c; item a #c; item b #c; state dry: 0..9 = 0; state gone: bool = true; state had: set of #c")?;
    let new = load("tag #c; item a; item b #c; state dry: 0..5 = 0; state fresh: 0..3 = 2; state had: set of #c")?;
    let (mut state, mut changes) = (State::<3>::new(&old)?, Vec::new());
    state.set(&old, "dry", 8)?;
    for item in old.items() {
        state.insert(&old, "had", item)?;
    }
    assert_eq!(state.migrate(&new, &old, |_| ()), Err(Error::OtherRules));
    state.migrate(&old, &new, |change| changes.push(change))?;
    let expected = [
        StateChange::Clamped { name: "dry", saved: 8, now: 5 },
        StateChange::Added { name: "fresh" },
        StateChange::Removed { name: "gone" },
        StateChange::MemberRemoved { name: "had", member: "a" },
    ];
    assert_eq!(changes, expected);
    assert_eq!((state.get(&new, "dry")?, Vec::from_iter(state.members(&new, "had")?)), (5, vec![new.item("b")?]));
    Ok(())
}
