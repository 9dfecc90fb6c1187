//! `loot.toml`.

use crate::support::{Scratch, json_lines};

const RULES: &str = "tag #crafted\nitem gold, ring\nitem axe #crafted\ntable wolf { gold x 3 }\n";

fn with_settings(settings: &str) -> Scratch {
    Scratch::with(&[("r/rules.loot", RULES), ("r/loot.toml", settings)])
}

/// The exit status, and `severity:line` of each message. `ring` is on line 2, and `axe` on line 3.
fn verdict(settings: &str, flags: &str) -> (i32, Vec<String>) {
    let run = with_settings(settings).lootc(&format!("check r --message-format json {flags}"));
    let messages = json_lines(&run.stderr);
    let found = messages.iter().map(|it| format!("{}:{}", it["severity"].as_str().unwrap(), it["line"]));
    (run.status.unwrap(), found.collect())
}

#[test]
fn warnings_can_be_denied_or_silenced_by_code_name_or_tag() {
    let cases: [(&str, &str, i32, &[&str]); 9] = [
        ("", "", 0, &["warning:2", "warning:3"]),
        ("", "--deny-warnings", 1, &["error:2", "error:3"]),
        ("warnings = 'deny'", "", 1, &["error:2", "error:3"]),
        ("never-drops = 'allow'", "--deny-warnings", 0, &[]),
        ("warnings = 'deny'\nnever-drops = 'warn'", "", 0, &["warning:2", "warning:3"]),
        ("never-drops = { allow = ['#crafted'] }", "", 0, &["warning:2"]),
        ("never-drops = { level = 'deny', allow = ['ring'] }", "", 1, &["error:3"]),
        ("warnings = { allow = ['ring', '#crafted'] }", "", 0, &[]),
        ("never-drops.allow = ['crafted']", "", 0, &["warning:2", "warning:3"]),
    ];
    for (lints, flags, status, messages) in cases {
        let (found_status, found) = verdict(&format!("[lints]\n{lints}"), flags);
        assert_eq!((found_status, found), (status, messages.iter().map(|it| it.to_string()).collect()), "{lints}");
    }
}

#[test]
fn a_denied_warning_stops_the_output() {
    let scratch = with_settings("output = 'out.lootb'\n[lints]\nwarnings = 'deny'");
    scratch.lootc("build r").exits(1).says("`[lints]` in loot.toml denies it");
    assert!(!scratch.path("r/out.lootb").exists());
}

#[test]
fn the_output_is_relative_to_the_settings_and_the_flag_wins() {
    let scratch = with_settings("\u{feff}output = 'built/out.lootb'\r\n");
    scratch.lootc("build r -o other.lootb").succeeds();
    assert!(!scratch.path("r/built").exists());
    scratch.lootc("build r/loot.toml").succeeds();
    assert_eq!(scratch.bytes("r/built/out.lootb"), scratch.bytes("other.lootb"));
}

#[test]
fn a_patch_inside_the_folder_is_applied_once_and_in_its_turn() {
    let scratch = with_settings("patches = ['live']\nexclude = ['events']");
    scratch.write("r/live/a.loot", "patch table wolf { add { ring } }");
    scratch.write("r/events/axes.loot", "patch table wolf { add { axe } }");
    let roll = |flags: &str| scratch.lootc(&format!("roll r wolf {flags}")).succeeds().stdout;
    assert_eq!(roll(""), "gold x 3, ring\n");
    assert_eq!(roll("--patch r/events/axes.loot"), "gold x 3, ring, axe\n");
    assert_eq!(roll("--patch r/events --patch ./r/live"), "gold x 3, axe, ring\n");

    scratch.write("r/loot.toml", "patches = ['live']");
    assert_eq!(roll("--patch r/events/axes.loot"), "gold x 3, ring, axe\n");
}

#[test]
fn stripping_and_capacities_reach_the_compiler() {
    let scratch = with_settings("strip = ['names']");
    scratch.lootc("build r -o out.lootb").succeeds();
    assert!(!scratch.bytes("out.lootb").windows(4).any(|bytes| bytes == b"wolf"));
    scratch.lootc("roll r wolf").succeeds().prints("gold x 3");
    with_settings("[capacities]\ndrops = 1").lootc("check r").succeeds();
    with_settings("[capacities]\ndrops = 0").lootc("check r").exits(1);
}

#[test]
fn mistakes_in_the_settings_stop_the_run() {
    with_settings("optimise = 'fast'").lootc("check r").exits(1).says("r/loot.toml:1:12");
    with_settings("patches = ['gone.loot']").lootc("check r").exits(2).says("cannot read r/gone.loot");
    with_settings(&format!("output = {}", "[".repeat(100_000))).lootc("check r").exits(1).says("not valid TOML");
}
