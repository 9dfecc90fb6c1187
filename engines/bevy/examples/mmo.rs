//! A game in the terminal on `rules/mmo`: kill things, and see what they drop and how likely that was. A quest pays
//! only once, even after a restart. Edit the rules while it runs.

use std::hash::{BuildHasher, RandomState};
use std::io::{ErrorKind, IsTerminal};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

use bevy::app::ScheduleRunnerPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy_lootrt::lootrt::{ItemOdds, Rng};
use bevy_lootrt::{LootPlugin, LootReady, LootRoller, LootRules, Rolled, Value};

const SAVE: &str = "mmo.save";
const USAGE: &str = "Type `kill NAME` or `odds NAME`. A boss needs a level and a place: `kill boss 55 raid`.";
const TERMINAL_COLOURS: [(&str, u8); 5] =
    [("grey", 250), ("green", 77), ("blue", 75), ("epic", 177), ("legendary", 214)];

#[derive(Resource)]
struct Typed(Mutex<Receiver<String>>);

fn main() -> AppExit {
    let (sender, typed) = channel();
    std::thread::spawn(move || std::io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    App::new()
        .add_plugins(MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(20))))
        .add_plugins((LogPlugin::default(), AssetPlugin { file_path: "../../rules".into(), ..default() }, LootPlugin))
        .insert_resource(Typed(typed.into()))
        .add_systems(Startup, spawn_player)
        .add_systems(Update, read_command.run_if(|player: Single<&LootRoller>| player.rules().is_ok()))
        .add_observer(list_targets)
        .run()
}

fn spawn_player(mut commands: Commands, assets: Res<AssetServer>) -> Result {
    let player = LootRoller::new(assets.load("mmo/loot.toml"), Rng::new(RandomState::new().hash_one(())));
    commands.spawn(match std::fs::read(SAVE) {
        Err(error) if error.kind() == ErrorKind::NotFound => player,
        saved => player.with_save(saved?),
    });
    Ok(())
}

fn list_targets(ready: On<LootReady>) {
    let rules = &ready.rules;
    println!("Loaded the rules {:016x}.", rules.fingerprint());
    for change in ready.changes() {
        println!("  state: {change:?}");
    }
    for tag in ["#mob", "#boss", "#quest"] {
        let tables = rules.tag(tag).into_iter().flat_map(|tag| tag.tables());
        println!("  {tag}: {}", tables.filter_map(|table| rules.table_name(table)).collect::<Vec<_>>().join(" "));
    }
    println!("{USAGE}");
}

fn read_command(mut typed: ResMut<Typed>, mut player: Single<&mut LootRoller>, mut exit: MessageWriter<AppExit>) {
    match typed.0.get_mut().map_or(Err(TryRecvError::Disconnected), |typed| typed.try_recv()) {
        Ok(line) => obey(&line, &mut player).unwrap_or_else(|error| println!("{}", error.to_string().trim_end())),
        Err(TryRecvError::Disconnected) => _ = exit.write(AppExit::Success),
        Err(TryRecvError::Empty) => {}
    }
}

fn obey(line: &str, player: &mut LootRoller) -> Result {
    let words: Vec<_> = line.split_whitespace().collect();
    let (verb, table, inputs): (_, _, &[(&str, Value)]) = match words[..] {
        [verb, table] => (verb, table, &[]),
        [verb, table, level, place] => {
            (verb, table, &[("level", level.parse::<i64>().map_err(|_| USAGE)?.into()), ("source", place.into())])
        }
        _ => return Err(USAGE.into()),
    };
    match verb {
        "odds" => show_odds(player, table, inputs),
        "kill" => kill(player, table, inputs),
        _ => Err(USAGE.into()),
    }
}

fn show_odds(player: &LootRoller, table: &str, inputs: &[(&str, Value)]) -> Result {
    let (rules, mut all) = (player.rules()?, player.odds(table, inputs)?);
    all.sort_by_key(|odds| std::cmp::Reverse(odds.chance));
    println!("{table} can drop {} items", all.len());
    for odds in all {
        let colour = rules.item_value(odds.item, rules.property("colour")?)?;
        println!("  {:>8} {}", percent(odds.chance), painted(rules, odds.item, colour));
    }
    Ok(())
}

fn kill(player: &mut LootRoller, table: &str, inputs: &[(&str, Value)]) -> Result {
    // Asked first, as the roll may change the state that they depend on.
    let all_odds = player.odds(table, inputs)?;
    let Rolled { rules, drops } = player.roll(table, inputs)?;
    println!("{table} drops {}", if drops.is_empty() { "nothing" } else { "this:" });
    for drop in drops.iter() {
        let colour = drop.value(rules, rules.property("colour")?)?;
        let chance = all_odds.iter().find(|odds| odds.item == drop.item()).map_or(0, |odds| odds.chance);
        println!("  {:>4} {}, a chance of {}", drop.count(), painted(rules, drop.item(), colour), percent(chance));
    }
    player.save().map(|saved| std::fs::write(SAVE, saved)).transpose()?;
    Ok(())
}

fn percent(chance: u64) -> String {
    format!("{}%", chance as f64 / (ItemOdds::CERTAIN / 100) as f64)
}

/// An item's label, in its colour or else followed by it.
fn painted(rules: &LootRules, item: u32, colour: Option<i64>) -> String {
    let label = rules.item_label(item).or(rules.item_name(item)).unwrap_or("?");
    let is_its = |name| rules.variant("Colour", name).ok().map(i64::from) == colour;
    match TERMINAL_COLOURS.into_iter().find(|(name, _)| is_its(name)) {
        Some((_, code)) if std::io::stdout().is_terminal() => format!("\x1b[38;5;{code}m{label}\x1b[0m"),
        Some((name, _)) => format!("{label} ({name})"),
        None => label.to_owned(),
    }
}
