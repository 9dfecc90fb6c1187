use std::sync::Arc;

use lootc::Config;
use lootrt::{Drops, Error, Input, Inputs, Kind, Rng, Rules, State, Switches, Table, name_id};

use super::{Contents, VARIED, bytes, bytes_with, contents, rules};

fn sample(rules: &Rules<impl AsRef<[u8]>>) -> Contents {
    let (mut inputs, mut rng, mut drops) = (Inputs::<8>::new(rules).unwrap(), Rng::new(5), Drops::<512>::new());
    inputs.set(rules.input("level").unwrap(), 12).unwrap();
    inputs.set(rules.input("source").unwrap(), rules.variant("Source", "world").unwrap().into()).unwrap();
    for name in ["mob", "ore", "chest", "scaled", "large", "branches", "bag"].repeat(3) {
        rules.roll_append(rules.table(name).unwrap(), &inputs, &mut rng, &mut drops).unwrap();
    }
    assert!(drops.len() > 30);
    contents(&drops)
}

#[test]
fn bytes_roll_the_same_at_any_alignment_and_in_any_owner() {
    let bytes = bytes(VARIED);
    let expected = sample(&Rules::from_bytes(Arc::<[u8]>::from(&bytes[..])).unwrap());
    for offset in 0..8 {
        let padded = [&vec![0; offset][..], &bytes].concat();
        assert_eq!(sample(&Rules::from_bytes(&padded[offset..]).unwrap()), expected);
    }
}

#[test]
fn every_cut_and_every_flipped_byte_is_refused() {
    let mut bytes = bytes(VARIED);
    for at in 0..bytes.len() {
        assert!(matches!(Rules::from_bytes(&bytes[..at]), Err(Error::NotATable | Error::WrongLength { .. })));
        bytes[at] ^= 1 << (at % 8);
        assert!(Rules::from_bytes(&bytes).is_err(), "byte {at}");
        bytes[at] ^= 1 << (at % 8);
    }
    bytes.push(0);
    assert!(matches!(Rules::from_bytes(&bytes), Err(Error::WrongLength { .. })));
}

#[test]
fn a_newer_format_is_called_that_whatever_follows_its_version() {
    let error = Rules::from_bytes(b"LOOT\x03\x00 and then anything").unwrap_err();
    assert_eq!(error, Error::NewerFormat { found: 3, supported: 2 });
    assert_eq!(
        error.to_string(),
        "this is in format 3, newer than format 2, the latest that this lootrt reads: update lootrt"
    );
}

#[test]
fn stripped_rules_are_still_looked_up_by_name_and_roll_the_same() {
    let mut config = Config::default();
    (config.strip_names, config.strip_labels) = (true, true);
    let bytes = bytes_with(VARIED, &config);
    let (stripped, named) = (Rules::from_bytes(&bytes).unwrap(), rules(VARIED));
    assert_eq!(sample(&stripped), sample(&named));

    for secret in ["sword", "chest", "level", "quality", "dungeon", "Ouro", "Lobo", "silk"] {
        assert!(!bytes.windows(secret.len()).any(|window| window == secret.as_bytes()), "{secret}");
    }
    let mob = stripped.table("mob").unwrap();
    assert_eq!([stripped.table_name(mob), stripped.table_label(mob), stripped.item_name(1)], [None; 3]);
    assert_eq!((stripped.item("gold"), stripped.table("mobs")), (Err(Error::UnknownItem), Err(Error::UnknownTable)));
    assert_eq!(stripped.property("quality"), Ok(name_id("quality")));
    assert_eq!(State::<3>::new(&stripped).unwrap().get(&stripped, "dry"), Ok(0));
}

#[test]
fn rules_describe_what_was_declared() {
    let rules = rules(VARIED);
    let mob = rules.table("mob").unwrap();
    assert_eq!((rules.table_name(mob), rules.table_label(mob), mob.most_drops()), (Some("mob"), Some("Lobo"), 3));
    assert_eq!((rules.item("gold"), rules.item_label(1)), (Ok(1), Some("Ouro")));
    assert_eq!(rules.item_name(name_id("poção")), Some("poção"));

    let input = |name| rules.inputs().find(|input| input.name() == Some(name)).unwrap();
    assert_eq!((input("level").kind(), input("level").default()), (Kind::Number { least: 1, most: 99 }, None));
    assert_eq!((input("source").kind(), input("source").default()), (Kind::Enum, Some(7)));
    let ids: Vec<_> = input("source").variants().map(|variant| variant.id()).collect();
    assert_eq!(ids, [7, name_id("raid"), 4_000_000_000]);
    assert_eq!((rules.capacities().inputs, rules.capacities().state), (6, 3));
}

/// The check is that this compiles.
const _: fn() = || {
    fn component<T: Send + Sync + Clone + 'static>() {}
    fn handle<T: Copy + Send + Sync + 'static>() {}
    component::<(Rules<Arc<[u8]>>, Inputs<8>, State<8>, Drops<8>, Switches<8>, Rng)>();
    handle::<(Table, Input)>();
};
