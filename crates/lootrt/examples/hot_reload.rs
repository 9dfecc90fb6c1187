//! A server that swaps its rules while players roll on several threads.
//!
//! Start it with `cargo run -p lootrt --example hot_reload -- loot.lootb TABLE`, rebuild the file
//! as it runs, and press Enter to stop.

use std::error::Error;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, RwLock};
use std::time::Duration;

use lootrt::{Drops, Inputs, Rng, RollOptions, Rules, State, Table};

pub type Loot = Drops<64>;

/// One version of the rules, with all that was looked up in it.
struct Version {
    rules: Rules<Vec<u8>>,
    table: Table,
    inputs: Inputs<16>,
    fresh_state: State<16>,
}

impl Version {
    /// Whatever can be wrong with a file goes wrong here, before any player rolls it.
    fn load(path: &Path, table: &str) -> Result<Self, Box<dyn Error>> {
        let rules = Rules::from_bytes(std::fs::read(path)?)?;
        let (table, inputs, fresh_state) = (rules.table(table)?, Inputs::new(&rules)?, State::new(&rules)?);
        // A trial roll finds a buffer that is now too small, or a new input that we never set.
        let mut state = fresh_state;
        rules
            .roll_with(table, &inputs, &mut Rng::new(0), &mut Loot::new(), RollOptions::new().state(&mut state))
            .map_err(|error| rules.describe(error).to_string())?;
        Ok(Self { rules, table, inputs, fresh_state })
    }
}

pub struct Server {
    world_seed: u64,
    table: String,
    current: RwLock<Arc<Version>>,
}

pub struct Player {
    id: u64,
    kills: u64,
    /// The version that `state` belongs to. It is freed when its last player has moved on.
    version: Arc<Version>,
    state: State<16>,
}

impl Server {
    pub fn start(path: &Path, table: &str, world_seed: u64) -> Result<Self, Box<dyn Error>> {
        Ok(Self { world_seed, table: table.into(), current: RwLock::new(Arc::new(Version::load(path, table)?)) })
    }

    /// Tells whether the rules changed. After an error the old ones stay.
    pub fn reload(&self, path: &Path) -> Result<bool, Box<dyn Error>> {
        let next = Arc::new(Version::load(path, &self.table)?);
        let changed = next.rules.fingerprint() != self.current().rules.fingerprint();
        if changed {
            *self.current.write().unwrap() = next;
        }
        Ok(changed)
    }

    fn current(&self) -> Arc<Version> {
        self.current.read().unwrap().clone()
    }

    pub fn join(&self, id: u64) -> Player {
        let version = self.current();
        Player { id, kills: 0, state: version.fresh_state, version }
    }

    pub fn kill(&self, player: &mut Player, loot: &mut Loot) -> Result<(), lootrt::Error> {
        let current = self.current();
        if !Arc::ptr_eq(&current, &player.version) {
            player.move_to(current)?;
        }
        let Version { rules, table, inputs, .. } = &*player.version;
        let mut rng = Rng::for_keys(self.world_seed, &[player.kills, player.id]);
        player.kills += 1;
        rules.roll_with(*table, inputs, &mut rng, loot, RollOptions::new().state(&mut player.state))
    }
}

impl Player {
    fn move_to(&mut self, next: Arc<Version>) -> Result<(), lootrt::Error> {
        self.state.migrate(&self.version.rules, &next.rules, |change| eprintln!("player {}: {change:?}", self.id))?;
        self.version = next;
        Ok(())
    }
}

fn play(server: &Server, id: u64, stop: &AtomicBool) {
    let (mut player, mut loot) = (server.join(id), Loot::new());
    while !stop.load(Ordering::Relaxed) {
        match server.kill(&mut player, &mut loot) {
            Ok(()) => {
                let name = |item| player.version.rules.item_name(item).unwrap_or("?");
                let drops: Vec<_> =
                    loot.iter().map(|drop| format!("{} x {}", name(drop.item()), drop.count())).collect();
                println!("player {id}: {}", drops.join(", "));
            }
            Err(error) => eprintln!("player {id}: {error}"),
        }
        std::thread::sleep(Duration::from_millis(500));
    }
}

fn watch(server: &Server, path: &Path, stop: &AtomicBool) {
    while !stop.load(Ordering::Relaxed) {
        match server.reload(path) {
            Ok(true) => eprintln!("reloaded {}", path.display()),
            Ok(false) => {}
            Err(error) => eprintln!("keeping the old rules: {error}"),
        }
        std::thread::sleep(Duration::from_millis(500));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [path, table] = &arguments[..] else { return Err("give a .lootb file and a table's name".into()) };
    let (server, stop) = (&Server::start(path.as_ref(), table, 2024)?, &AtomicBool::new(false));
    std::thread::scope(|threads| {
        for id in 0..4 {
            threads.spawn(move || play(server, id, stop));
        }
        threads.spawn(|| watch(server, path.as_ref(), stop));
        _ = std::io::stdin().read_line(&mut String::new());
        stop.store(true, Ordering::Relaxed);
    });
    Ok(())
}
