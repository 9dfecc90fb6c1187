//! A program that names all of the first release's Rust API, with its types. It must compile as it is, so add to it and change nothing.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use lootc::{Build, Compiled, Config, Language, Message, Optimise, Sources};
use lootrt::*;

const RULES: &str = "enum Mood { calm, wild }\nitem gem \"Gem\"\nproperty cut: 0..9 = 0\ninput mood: Mood = calm
    state dry: 0..9 = 0\ntable cave \"Cave\" { gem x 2 with { cut = 3 } if mood == wild; set dry = 4 }";

fn plain<T: Copy + Debug + Eq + Send + Sync + Unpin>() {}
fn key<T: Copy + Debug + Eq + Hash + Send + Sync>() {}
fn shared<T: Clone + Debug + Send + Sync + std::panic::RefUnwindSafe>() {}
fn error<T: std::error::Error + Send + Sync + 'static>() {}

#[test]
fn the_compiler() -> Result<(), lootc::Error> {
    error::<lootc::Error>();
    plain::<Language>();
    plain::<Optimise>();
    plain::<lootc::Capacities>();
    shared::<Config>();
    shared::<Sources>();
    shared::<Build>();
    let mut config = Config::default();
    (config.optimise, config.strip_names, config.strip_labels) = (Optimise::Size, false, false);
    let lootc::Capacities { inputs, state, drops, properties, .. } = &mut config.capacities;
    [*inputs, *state, *drops, *properties] = [Some(8u32); 4];
    let _ = [Optimise::Speed, Optimise::None];

    let mut sources = Sources::new();
    sources.add("cave.loot", RULES).start_layer().add(String::from("more.loot"), b"item spare".to_vec());
    let compiled: Compiled = lootc::compile(&sources, &config)?;
    for language in [Language::Rust, Language::C, Language::CSharp] {
        assert!(compiled.bindings(language)?.to_lowercase().contains("cave"));
    }
    assert_eq!(compiled.warnings().len(), 1);
    assert_eq!(compiled.bytes().to_vec(), compiled.into_bytes());

    let mistake = lootc::compile(&Sources::single("a.loot", "table t { gem }"), &config).unwrap_err();
    let message: Message = mistake.messages().next().unwrap();
    let told: (bool, &'static str, &str, (usize, usize)) =
        (message.is_error(), message.code(), message.path(), message.position());
    assert_eq!(told, (true, "unknown-name", "a.loot", (1, 11)));
    assert!(format!("{message} {message:?}").contains(message.title()));

    let build = Build::new("nowhere").patch("nor_here").deny_warnings(true);
    let _: fn(&Build, &str) -> Result<(), lootc::Error> = Build::write_to_out_dir;
    assert!(build.compile().is_err());
    Ok(())
}

#[test]
fn the_runtime() -> Result<(), Error> {
    error::<Error>();
    plain::<Error>();
    plain::<Kind>();
    plain::<Capacities>();
    plain::<StateChange>();
    key::<Table>();
    key::<Input>();
    key::<Stack>();
    key::<RolledProperty>();
    key::<State<1>>();
    plain::<Inputs<1>>();
    shared::<Rules<Vec<u8>>>();
    shared::<Rng>();
    shared::<Drops<1>>();
    shared::<Switches<1>>();
    shared::<Variable>();
    shared::<Variant>();
    shared::<Dropped>();
    const GEM: u32 = name_id("gem");
    const EMPTY: (Drops<2, 2>, Switches<2>) = (Drops::new(), Switches::new());

    let bytes = lootc::compile(&Sources::single("cave.loot", RULES), &Config::default()).unwrap().into_bytes();
    let rules: Rules<&[u8]> = Rules::from_bytes(&bytes[..])?;
    let Capacities { inputs, state, drops, properties, .. } = rules.capacities();
    assert_eq!(([inputs, state, drops, properties], rules.fingerprint() & 1), ([1usize; 4], 1u64));
    assert_eq!((rules.item("gem")?, rules.item_name(GEM), rules.item_label(GEM)), (GEM, Some("gem"), Some("Gem")));
    let cave: Table = rules.table("cave")?;
    assert_eq!((rules.tables().next(), rules.table_at(cave.position())), (Some(cave), Some(cave)));
    assert_eq!((rules.table_name(cave), rules.table_label(cave)), (Some("cave"), Some("Cave")));
    assert_eq!((cave.most_drops(), cave.most_properties(), cave.uses_state()), (1usize, 1usize, true));

    let (mood, wild): (Input, u32) = (rules.input("mood")?, rules.variant("Mood", "wild")?);
    let about: Variable = rules.inputs().next().unwrap();
    let calm: Variant = about.variants().next().unwrap();
    assert_eq!((about.name(), about.id(), about.default()), (Some("mood"), name_id("mood"), Some(calm.id().into())));
    assert_eq!((calm.name(), calm.is_named("calm"), rules.input_at(mood.position())), (Some("calm"), true, Some(mood)));
    let kinds = rules.inputs().chain(rules.state_variables()).chain(rules.properties()).map(Variable::kind);
    assert!(kinds.filter(|kind| *kind != Kind::Bool).eq([
        Kind::Enum,
        Kind::Number { least: 0, most: 9 },
        Kind::Number { least: 0, most: 9 }
    ]));

    let mut inputs = InputsIn::with_storage(&rules, vec![0i64])?;
    let unsized_inputs: &mut InputsIn<[i64]> = &mut Inputs::<1>::new(&rules)?;
    unsized_inputs.reset(&rules)?;
    inputs.set(mood, wild.into())?;
    assert_eq!(inputs.get(mood)?, Some(i64::from(wild)));
    let mut state = StateIn::with_storage(&rules, [0i64])?;
    state.set(&rules, "dry", 1)?;
    let (mut drops, mut switches) = EMPTY;
    switches.switch_off(GEM)?;
    assert_eq!((switches.off(), rules.can_drop(cave, &switches)?.count()), (&[GEM][..], 0));
    switches.switch_on(GEM);
    SwitchesIn::with_storage(vec![0u32]).clear();
    assert!(rules.can_drop(cave, &Switches::<0>::default())?.eq(rules.items()));

    let saved: [u8; Rng::SAVED_BYTES] = Rng::for_keys(1, &[]).save();
    let mut rng = Rng::restore(&saved)?;
    assert_eq!(rng, Rng::new(1));
    assert_eq!(rules.roll(cave, &inputs, &mut rng, &mut Drops::<1>::default()), Err(Error::NeedsState));
    let mut roomy = DropsIn::with_storage(vec![Stack::default()], vec![RolledProperty::default()]);
    assert_eq!(rules.roll_append(cave, &inputs, &mut rng, &mut roomy), Err(Error::NeedsState));
    let options: RollOptions = RollOptions::new().state(&mut state).switches(&switches).append();
    rules.roll_with(cave, &inputs, &mut rng, &mut drops, options)?;
    let (drop, cut) = (drops.iter().next().unwrap(), rules.property("cut")?);
    assert_eq!((drop.item(), drop.count(), drop.property(cut), drop.properties().len()), (GEM, 2u32, Some(3i64), 1));
    assert_eq!(drop.properties().map(|rolled| (rolled.id(), rolled.value())).next(), Some((cut, 3)));
    assert!(drop == drop && drops == drops.clone() && drops.len() == drops.iter().len());
    drops.clear();
    assert!(drops.is_empty());

    let mut buffer = vec![0u8; rules.saved_state_bytes()];
    let saved: &[u8] = state.save(&rules, &mut buffer)?;
    assert_eq!(State::<1>::load(&rules, saved, |change| panic!("{change:?}"))?.get(&rules, "dry")?, 4);
    state.reset(&rules)?;
    assert_eq!(state, State::new(&rules)?);
    state.restore(&rules, saved, |_: StateChange| ())?;
    let _: &dyn Display = &rules.describe(Error::Fault);
    Ok(())
}

#[test]
fn every_variant() {
    use Error::*;
    let (name, needed, room, value) = ("", 1u32, 0u32, 0i64);
    let changes = [StateChange::Added { name }, StateChange::Removed { name }, StateChange::Reset { name }];
    assert!(!changes.contains(&StateChange::Clamped { name, saved: value, now: value }));
    #[rustfmt::skip]
    let errors = [
        NotATable, NewerFormat { found: 0u16, supported: 0u16 }, WrongLength { expected: needed, found: room }, Checksum,
        Malformed { field: name }, UnknownTable, UnknownInput, UnknownState, UnknownItem, UnknownProperty, UnknownVariant, OtherRules,
        NoRoomForInputs { needed, room }, NoRoomForState { needed, room }, NoRoomForDrops { needed, room },
        NoRoomForProperties { needed, room }, NoRoomForSwitches { room }, NoRoomToSave { needed, room },
        OutOfRange { value, least: value, most: value }, NotAVariant { value }, InputNotSet { input: 0u16 }, Forbidden { require: 0u16 },
        NeedsState, Fault, NotAState, NotAGenerator,
    ];
    assert_eq!(std::collections::BTreeSet::from_iter(errors.map(|error| error.to_string())).len(), errors.len());
}
