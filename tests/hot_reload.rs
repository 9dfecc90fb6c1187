//! The example server, with its file rewritten under it.

#[allow(dead_code, reason = "its `main` is run by .ci/checks/hosts")]
#[path = "../crates/lootrt/examples/hot_reload.rs"]
mod example;

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

use example::{Loot, Server};

use crate::runtime::bytes;
use crate::support::Scratch;

/// Each kill drops a stack as large as the player's kills so far, of an item whose id is the
/// version. Odd versions have another variable, which moves `kills` to another position.
fn version(number: u32) -> Vec<u8> {
    let extra = if number % 2 == 1 { "state aim: 0..9 = 5" } else { "" };
    bytes(&format!(
        "item token {{ id = {number} }}; state kills: 0..4000000000 = 0; {extra}
        table boss {{ set kills = min(4000000000, kills + 1); token x kills }}"
    ))
}

fn only_drop(loot: &Loot) -> (u32, u32) {
    assert_eq!(loot.len(), 1);
    loot.iter().map(|drop| (drop.item(), drop.count())).next().unwrap()
}

fn start(scratch: &Scratch) -> Server {
    scratch.write("live.lootb", version(1));
    Server::start(&scratch.path("live.lootb"), "boss", 7).unwrap()
}

#[test]
fn players_on_several_threads_see_every_version_and_keep_their_state() {
    let scratch = Scratch::with(&[]);
    let (server, stop, seen) = (&start(&scratch), &AtomicBool::new(false), [0; 4].map(AtomicU32::new));
    let versions: Vec<_> = (2..=6).map(|number| (number, version(number))).collect();
    std::thread::scope(|threads| {
        let players = (0..).zip(&seen).map(|(id, seen)| {
            threads.spawn(move || {
                let (mut player, mut loot) = (server.join(id), Loot::new());
                for kills in (1..).take_while(|_| !stop.load(SeqCst)) {
                    server.kill(&mut player, &mut loot).unwrap();
                    let (version, count) = only_drop(&loot);
                    assert_eq!(count, kills, "a kill was lost or counted twice");
                    assert!(seen.swap(version, SeqCst) <= version, "went back to older rules");
                    std::thread::yield_now();
                }
            })
        });
        let players: Vec<_> = players.collect();
        let swapped = versions.iter().all(|(number, bytes)| {
            scratch.write("live.lootb", bytes);
            let swapped = server.reload(&scratch.path("live.lootb")).is_ok_and(|changed| changed);
            let is_behind = || seen.iter().any(|seen| seen.load(SeqCst) < *number);
            while swapped && is_behind() && !players.iter().any(|player| player.is_finished()) {
                std::thread::yield_now();
            }
            swapped
        });
        stop.store(true, SeqCst);
        assert!(swapped);
    });
    assert_eq!(seen.map(AtomicU32::into_inner), [6; 4]);
}

#[test]
fn a_bad_file_leaves_the_old_rules_in_play() {
    let scratch = Scratch::with(&[]);
    let (server, path) = (start(&scratch), scratch.path("live.lootb"));
    let (mut player, mut loot) = (server.join(0), Loot::new());
    let mut flipped = version(2);
    flipped[100] ^= 1;
    let cases = [
        (Vec::new(), "not a compiled loot table"),
        (version(2)[..100].to_vec(), "bytes long"),
        (flipped, "checksum"),
        (bytes("item gem; table chest { gem }"), "no public table"),
        (bytes("item gem; table boss { repeat 65 { gem } }"), "room for 65 drops"),
        (bytes("item gem; input luck: 1..9; table boss { gem x luck }"), "`luck` has no default"),
    ];
    for (kills, (file, reason)) in (1..).zip(cases) {
        scratch.write("live.lootb", file);
        let error = server.reload(&path).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
        server.kill(&mut player, &mut loot).unwrap();
        assert_eq!(only_drop(&loot), (1, kills));
    }
    assert!(server.reload(&scratch.path("missing.lootb")).is_err());
    scratch.write("live.lootb", version(1));
    assert!(!server.reload(&path).unwrap());
}
