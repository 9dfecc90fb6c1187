//! An app with the plugin, on a folder of assets that it watches.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::asset::AssetLoadFailedEvent;
use bevy::prelude::*;
use bevy_lootrt::lootrt::{Inputs, ItemOdds, Rng};
use bevy_lootrt::{LootError, LootPlugin, LootReady, LootRoller, LootRules, Value};

const BEFORE: &str = include_str!("../../../tests/hosts/rules/before.loot");
const AFTER: &str = include_str!("../../../tests/hosts/rules/after.loot");
const COLLECTION: &str = include_str!("../../../tests/hosts/rules/collection.loot");

/// The changes of each `LootReady`, and the message of each failed load.
#[derive(Resource, Default)]
struct Heard {
    ready: Vec<String>,
    failures: Vec<String>,
}

struct Game {
    app: App,
    player: Entity,
    folder: tempfile::TempDir,
}

impl Game {
    /// The player rolls the first of the files.
    fn new(files: &[(&str, &[u8])]) -> Self {
        let mut game = Self { app: App::new(), player: Entity::PLACEHOLDER, folder: tempfile::tempdir().unwrap() };
        files.iter().for_each(|(path, bytes)| game.write(path, bytes));
        let file_path = game.folder.path().to_str().unwrap().to_owned();
        game.app
            .add_plugins((MinimalPlugins, AssetPlugin { file_path, ..default() }, LootPlugin))
            .init_resource::<Heard>()
            .add_observer(|ready: On<LootReady>, mut heard: ResMut<Heard>| {
                heard.ready.push(format!("{:?}", ready.changes()));
            })
            .add_systems(
                Update,
                |mut failed: MessageReader<AssetLoadFailedEvent<LootRules>>, mut heard: ResMut<Heard>| {
                    heard.failures.extend(failed.read().map(|failure| failure.error.to_string()));
                },
            );
        let handle = game.load(files[0].0);
        game.player = game.app.world_mut().spawn(LootRoller::new(handle, Rng::new(1))).id();
        game
    }

    fn ready(rules: &str) -> Self {
        let mut game = Self::new(&[("rules.lootb", &table(rules))]);
        game.until(|game| game.roller().rules().is_ok());
        game
    }

    fn load(&self, path: &str) -> Handle<LootRules> {
        self.app.world().resource::<AssetServer>().load(path.to_owned())
    }

    fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        std::fs::write(self.path(path), bytes).unwrap();
    }

    fn roller(&mut self) -> &mut LootRoller {
        self.app.world_mut().get_mut::<LootRoller>(self.player).unwrap().into_inner()
    }

    fn replace_roller(&mut self, change: impl FnOnce(LootRoller) -> LootRoller) {
        let roller = change(LootRoller::new(self.roller().handle.clone(), Rng::new(1)));
        self.app.world_mut().entity_mut(self.player).insert(roller);
        self.app.world_mut().flush();
    }

    fn heard(&self) -> &Heard {
        self.app.world().resource()
    }

    fn kills(&mut self) -> i64 {
        let (rules, state) = self.roller().state().unwrap();
        state.get(rules, "kills").unwrap()
    }

    /// The drops, or the refusal.
    fn roll(&mut self, table: &str, inputs: &[(&str, Value)]) -> String {
        let rolled = match self.roller().roll(table, inputs) {
            Ok(rolled) => rolled,
            Err(error) => return error.to_string(),
        };
        let name = |item| rolled.rules.item_name(item).unwrap();
        rolled
            .drops
            .iter()
            .map(|drop| format!("{} x {}", name(drop.item()), drop.count()))
            .collect::<Vec<_>>()
            .join(", ")
    }

    #[track_caller]
    fn until(&mut self, condition: impl Fn(&mut Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            assert!(start.elapsed() < Duration::from_secs(60), "in vain, after {:#?}", self.heard().failures);
            std::thread::sleep(Duration::from_millis(10));
            self.app.update();
        }
    }

    #[track_caller]
    fn until_it_fails_with(&mut self, message: &str) {
        self.until(|game| game.heard().failures.iter().any(|failure| failure.contains(message)));
    }
}

fn table(rules: &str) -> Vec<u8> {
    lootc::compile(&lootc::Sources::single("rules.loot", rules), &lootc::Config::default()).unwrap().into_bytes()
}

#[test]
fn a_refused_roll_says_why_and_changes_nothing() {
    let mut game = Game::ready(BEFORE);
    let before = (game.roller().save(), game.roller().rng.save());
    let level = ("level", 1.into());
    let cases: [(&[(&str, Value)], _); 6] = [
        (&[("level", 61.into())], "`level`: 61 is outside 1..60"),
        (&[("level", true.into())], "`level` is not a bool"),
        (&[("levle", 1.into())], "`levle`: the rules have no input of that name"),
        (&[level, ("source", "riad".into())], "`source = riad`: the rules have no such variant"),
        (
            &[level, ("solo", true.into()), ("source", "raid".into())],
            "`boss`: the inputs break `require not (solo and source == raid)`",
        ),
        (&[], "`boss`: the input `level` has no default and is not set"),
    ];
    for (inputs, message) in cases {
        assert_eq!(game.roll("boss", inputs), message);
    }
    assert_eq!(game.roll("bos", &[]), "`bos`: the rules have no public table of that name");
    assert_eq!((game.roller().save(), game.roller().rng.save()), before);

    assert_eq!(game.roll("boss", &[("level", 7.into())]), "gold x 7, sword x 1, poção x 2");
    assert_eq!(game.kills(), 1);
}

#[test]
fn sets_switches_and_many_rolls() {
    let mut game = Game::ready(COLLECTION);
    let (rules, state) = game.roller().state_mut().unwrap();
    for card in ["ace", "queen"] {
        state.insert(rules, "owned", rules.item(card).unwrap()).unwrap();
    }
    let totals = game.roller().roll_many("pack", &[], 3).unwrap();
    assert_eq!(totals.iter().map(|total| (total.item(), total.count())).collect::<Vec<_>>(), [(2, 1), (4, 10)]);

    game.roller().set_item_enabled(7, false);
    game.roller().set_item_enabled(5, false);
    assert_eq!(game.roll("forge", &[]), "");
    game.roller().set_item_enabled(7, true);
    assert_eq!(game.roll("forge", &[]), "chest x 1");
}

#[test]
fn odds_and_receipts_follow_the_inputs_and_the_state() {
    let rules = "item gem; input luck: 1..4; state done: bool = false
        table quest { if not done { luck * 10%: gem x 2; set done = true } }";
    let folder = lootc::Folder::new(&[("loot.toml", b"odds = ['quest']"), ("a.loot", rules.as_bytes())], &[]).unwrap();
    let compiled = lootc::compile(&folder.sources, &folder.config).unwrap();
    let mut game = Game::new(&[("rules.lootb", compiled.bytes())]);
    game.until(|game| game.roller().rules().is_ok());
    let luck = [("luck", 3.into())];
    let odds = game.roller().odds("quest", &luck).unwrap()[0];
    assert_eq!((odds.chance, odds.mean), (ItemOdds::CERTAIN / 10 * 3, ItemOdds::ONE / 10 * 6));
    let receipt = game.roller().receipt("quest", &luck).unwrap();
    assert_eq!(game.roller().receipt("quest", &luck).unwrap(), receipt);
    game.roll("quest", &luck);
    assert_eq!(game.roller().odds("quest", &luck), Ok(vec![]));
    assert_ne!(game.roller().receipt("quest", &luck).unwrap(), receipt);
}

#[test]
fn state_moves_to_a_reloaded_table_and_outlasts_a_damaged_one() {
    let mut game = Game::ready(BEFORE);
    let (rules, state) = game.roller().state_mut().unwrap();
    state.set(rules, "kills", 50).unwrap();
    let (old_table, old_inputs) = (rules.table("lucky").unwrap(), Inputs::<3>::new(rules).unwrap());

    game.write("rules.lootb", &table(AFTER)[..100]);
    game.until_it_fails_with("but is 100");
    assert_eq!(game.roll("boss", &[("level", 2.into())]), "gold x 2, sword x 1, poção x 2");

    game.write("rules.lootb", table(AFTER));
    game.until(|game| game.kills() == 10);
    let changes = r#"[Added { name: "fresh" }, Clamped { name: "kills", saved: 51, now: 10 }, Reset { name: "last" }, Removed { name: "old" }]"#;
    assert_eq!(game.heard().ready, ["[]", changes]);
    let stale = game.roller().roll_table(old_table, &old_inputs).unwrap_err();
    assert_eq!(stale.to_string(), "a handle, the inputs or the state were made for other rules");
}

#[test]
fn state_moves_to_another_handle() {
    let mut game = Game::ready(BEFORE);
    game.roll("boss", &[("level", 1.into())]);
    let after = LootRules::from_bytes(table(AFTER)).unwrap();
    game.roller().handle = game.app.world_mut().resource_mut::<Assets<LootRules>>().add(after.clone());
    game.app.update();
    assert_eq!((game.roller().rules().unwrap().fingerprint(), game.kills()), (after.fingerprint(), 1));
}

#[test]
fn a_save_waits_for_the_rules_and_a_damaged_one_is_not_lost() {
    let mut yesterday = Game::ready(BEFORE);
    yesterday.roll("boss", &[("level", 1.into())]);
    let saved = yesterday.roller().save().unwrap();

    let mut game = Game::new(&[("rules.lootb", &table(BEFORE))]);
    assert_eq!((game.roll("lucky", &[]).as_str(), game.roller().save()), ("the loot rules have not loaded", None));
    game.replace_roller(|roller| roller.with_save(&*saved));
    assert_eq!(game.roller().save().as_ref(), Some(&saved));
    game.until(|game| game.roller().rules().is_ok());
    assert_eq!(game.kills(), 1);

    game.replace_roller(|roller| roller.with_save(&saved[1..]));
    game.app.update();
    assert!(matches!(game.roller().roll("lucky", &[]), Err(LootError::BadSave(_))));
    assert_eq!(game.roller().save().unwrap(), saved[1..]);

    game.replace_roller(|roller| roller);
    assert_eq!(game.kills(), 0, "a new roller is ready with no frame between");
}

#[cfg(not(feature = "source"))]
#[test]
fn source_asks_for_the_feature() {
    for path in ["rules.loot", "rules/loot.toml"] {
        Game::new(&[(path, b"")]).until_it_fails_with("feature `source`");
    }
}

#[cfg(feature = "source")]
mod source {
    use super::Game;

    impl Game {
        #[track_caller]
        fn until_a_rat_drops(&mut self, drops: &str) {
            self.until(|game| game.roll("rat", &[]) == drops);
        }
    }

    #[test]
    fn a_lone_file_reloads() {
        let mut game = Game::new(&[("rat.loot", b"item tail; table rat { tial }")]);
        game.until_it_fails_with("rat.loot:1:24");
        game.write("rat.loot", "item tail; table rat { tail }");
        game.until_a_rat_drops("tail x 1");
    }

    #[test]
    fn a_folder_reloads_when_any_file_is_mended_added_or_removed() {
        let mut game = Game::new(&[
            ("my rules/loot.toml", b"patches = ['live']\nexclude = ['drafts']"),
            ("my rules/drafts/broken.loot", b"}"),
            ("my rules/live/a.loot", b""),
            ("my rules/mobs/rat #1.loot", b"item tail; table rat { tial }"),
        ]);
        game.until_it_fails_with("mobs/rat #1.loot:1:24");
        game.write("my rules/mobs/rat #1.loot", "item tail; table rat { tail }");
        game.until_a_rat_drops("tail x 1");

        game.write("my rules/live/b.loot", "patch table rat { add { tooth } }");
        game.until_it_fails_with("live/b.loot:1:25");
        game.until_a_rat_drops("tail x 1");
        game.write("my rules/live/b.loot", "patch table rat { add { tail x 2 } }");
        game.until_a_rat_drops("tail x 1, tail x 2");
        std::fs::remove_file(game.path("my rules/live/b.loot")).unwrap();
        game.until_a_rat_drops("tail x 1");

        game.write("my rules/loot.toml", "odds = 3");
        game.until_it_fails_with("loot.toml:1:8");
        game.until_a_rat_drops("tail x 1");
    }

    #[test]
    fn the_assets_folder_itself_can_be_the_rule_set() {
        Game::new(&[("loot.toml", b""), ("rat.loot", b"item tail; table rat { tail }")]).until_a_rat_drops("tail x 1");
    }

    #[cfg(unix)]
    #[test]
    fn a_circle_of_links_is_an_error() {
        let mut game = Game::new(&[("rules/loot.toml", b""), ("rules/rat.loot", b"item tail; table rat { tail }")]);
        game.until_a_rat_drops("tail x 1");
        std::os::unix::fs::symlink(".", game.path("rules/again")).unwrap();
        game.until_it_fails_with("folders deep");
    }
}
