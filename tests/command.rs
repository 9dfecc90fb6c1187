//! What every subcommand shares: finding the rules, exit statuses and message formats.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::support::{Scratch, json_lines, lootc};

const WOLF: &str = "item gold\ntable wolf { gold x 3 }\n";
const MISSPELT: &str = "item gold\ntable wolf { gold }\ntable bear { glod }\n";

#[test]
fn every_subcommand_has_examples_in_its_help() {
    let help = lootc("--help").succeeds().prints("Examples:").stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(names.contains(&"build"), "{names:?}");
    for name in names {
        lootc(&format!("{name} --help")).succeeds().prints("Example").prints(&format!("lootc {name}"));
    }
}

#[test]
fn the_status_tells_bad_rules_from_bad_usage() {
    let scratch = Scratch::with(&[("good.loot", WOLF), ("bad.loot", MISSPELT), ("empty/notes.txt", "")]);
    let run = scratch.lootc("check good.loot").succeeds().says("checked 1 table, 1 item and 0 assertions");
    assert_eq!(run.stdout, "");
    assert_eq!(scratch.lootc("check bad.loot").exits(1).says("bad.loot:3:").stdout, "");
    scratch.lootc("check missing.loot").exits(2).says("cannot read missing.loot");
    scratch.lootc("check empty").exits(2).says("there are no .loot files in empty");
    scratch.lootc("check good.loot --patch missing").exits(2).says("cannot read missing");
    scratch.lootc("check good.loot --frobnicate").exits(2);
    scratch.lootc("").exits(2).says("Usage:");
}

#[test]
fn a_newcomers_slips_get_the_advice_that_works() {
    let scratch = Scratch::with(&[("r/wolf.loot", WOLF), ("r/bear.loot.txt", ""), ("only/a.LOOT.rtf", "")]);
    scratch.lootc("check r").succeeds().says("bear.loot.txt is not read");
    scratch.lootc("check only").exits(2).says("a.LOOT.rtf is not read");
    scratch.lootc("odds wolf").exits(2).says("the rules come first");
    scratch.lootc("odds r wolf --level 12").exits(2).says("write 'level=VALUE'");
    scratch.lootc("roll r wolf --level=12").exits(2).says("write 'level=VALUE'");
    scratch.lootc("roll r wolf --sede 1").exits(2).says("'--seed'");
    scratch.write("r/loot.toml", "exclude = [\"bear.loot.txt\"]");
    assert!(!scratch.lootc("check r").succeeds().stderr.contains("not read"));
}

#[test]
fn a_folder_is_searched_to_any_depth_but_for_hidden_names() {
    let files = [
        ("r/a/b/items.LOOT", "item gold"),
        ("r/mobs.loot", "table wolf { gold }"),
        ("r/.backup/mobs.loot", "table wolf { gold }"),
        ("r/._mobs.loot", "\0\0"),
        ("r/mobs.loot~", "?"),
    ];
    Scratch::with(&files).lootc("check r").succeeds().says("1 table, 1 item");
}

#[cfg(unix)]
#[test]
fn links_are_followed_once_and_special_files_are_refused() {
    use std::os::unix::fs::symlink;
    let scratch = Scratch::with(&[("r/mobs.loot", "table wolf { gold }"), ("shared/items.loot", "item gold")]);
    for (target, link) in [(".", "r/again"), ("../shared", "r/shared"), ("mobs.loot", "r/twin.loot"), ("o", "r/o")] {
        symlink(target, scratch.path(link)).unwrap();
    }
    scratch.lootc("check r").succeeds().says("1 table, 1 item");

    let _socket = std::os::unix::net::UnixListener::bind(scratch.path("r/s.loot")).unwrap();
    scratch.lootc("check r").exits(2).says("r/s.loot is not an ordinary file");
    symlink("nowhere", scratch.path("r/broken.loot")).unwrap();
    scratch.lootc("check r").exits(2).says("cannot read r/broken.loot");
}

#[test]
fn oversized_rules_are_refused_unread() {
    let scratch = Scratch::with(&[("many/a.loot", "")]);
    let hollow = |path: &str, size| std::fs::File::create(scratch.path(path)).unwrap().set_len(size).unwrap();
    hollow("huge.loot", (16 << 20) + 1);
    scratch.lootc("check huge.loot").exits(1).says("huge.loot is too large: the limit for one file is 16 MiB");
    (0..5).for_each(|n| hollow(&format!("many/{n}.loot"), 15 << 20));
    scratch.lootc("check many").exits(1).says("the limit for all files together is 64 MiB");
}

#[test]
fn json_messages_are_all_that_stderr_holds() {
    let scratch = Scratch::rules("item poção\ntable wolf { poção; pocão }\n");
    let messages = json_lines(&scratch.lootc("check rules.loot --message-format json").exits(1).stderr);
    let [message] = &messages[..] else { panic!("{messages:?}") };
    assert_eq!([&message["severity"], &message["file"]], ["error", "rules.loot"]);
    assert_eq!(["line", "column", "end_line", "end_column"].map(|key| &message[key]), [2, 21, 2, 26]);
    assert_eq!(message["fixes"][0]["replacement"], "poção");

    let messages = json_lines(&scratch.lootc("check gone --message-format json").exits(2).stderr);
    assert!(messages[0]["message"].as_str().unwrap().starts_with("cannot read gone"));
}

#[test]
fn a_github_annotation_is_one_escaped_line() {
    let scratch = Scratch::with(&[("a,b/x.loot", "item gold\ntable wolf { 120%: gold }\n")]);
    let run = scratch.lootc("check a,b --message-format github").exits(1);
    let line = run.stderr.lines().next().unwrap();
    assert!(line.starts_with("::error file=a%2Cb/x.loot,line=2,endLine=2,col=14,endColumn=18,title="), "{line}");
    assert!(line.contains("120%25") && line.ends_with("%0Aat a,b/x.loot:2:14"), "{line}");
}

#[test]
fn a_flood_of_messages_is_cut_short_for_people_only() {
    let lines: String = (0..250).map(|n| format!("  missing_{n}\n")).collect();
    let scratch = Scratch::rules(&format!("table t {{\n{lines}}}\n"));
    let run = scratch.lootc("check rules.loot").exits(1).says("... and 50 more").says("250 errors in rules.loot");
    assert_eq!(run.stderr.matches("error[").count(), 200);
    assert_eq!(json_lines(&scratch.lootc("check rules.loot --message-format json").stderr).len(), 250);
}

#[test]
fn a_message_far_along_a_line_has_the_right_column_and_stays_short() {
    let scratch = Scratch::rules(&format!("item gold\ntable t {{{}gold; glod }}\n", " ".repeat(50_000)));
    let run = scratch.lootc("check rules.loot").exits(1).says("rules.loot:2:50016").says("gold; glod");
    assert!(run.stderr.len() < 2_000, "{}", run.stderr);
}

#[test]
fn a_reader_that_leaves_early_is_no_error() {
    let scratch = Scratch::rules(WOLF);
    let mut command = scratch.command("roll rules.loot wolf --seed 1 -n 1000000000000");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 9]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
}

#[test]
fn the_starter_builds_without_a_warning_and_is_never_overwritten() {
    let scratch = Scratch::with(&[]);
    let advice = scratch.lootc("init 'my loot'").succeeds().stderr;
    let commands: Vec<_> = advice.lines().filter_map(|line| line.strip_prefix("  lootc ")).collect();
    assert_eq!(commands.len(), 3);
    for command in commands {
        scratch.lootc(&(command.replace('"', "'") + " --deny-warnings")).succeeds();
    }
    scratch.lootc("roll 'my loot/build/loot.lootb' wolf").succeeds().prints("gold x ");

    scratch.write("my loot/drops.loot", WOLF);
    scratch.lootc("init 'my loot'").exits(2).says("there are rules here already");
    assert_eq!(scratch.text("my loot/drops.loot"), WOLF);
}

#[test]
fn completions_name_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        lootc(&format!("completions {shell}")).succeeds().prints("depfile");
    }
}

struct Stopped(Child);

impl Drop for Stopped {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn watch_follows_edits_and_new_files_and_outlasts_mistakes() {
    let scratch = Scratch::with(&[("r/a.loot", WOLF)]);
    let mut child = Stopped(scratch.command("build r -o r/out.lootb --watch").stderr(Stdio::piped()).spawn().unwrap());
    let (sender, lines) = mpsc::channel();
    let stderr = BufReader::new(child.0.stderr.take().unwrap());
    std::thread::spawn(move || stderr.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
    let wait_for = |text: &str| while !lines.recv_timeout(Duration::from_secs(60)).expect(text).contains(text) {};

    wait_for("wrote r/out.lootb");
    scratch.write("r/more/b.loot", "table bear { honey }");
    wait_for("1 error in r");
    scratch.write("r/loot.toml", "optimise = 3");
    wait_for("`optimise` must be");
    scratch.write("r/more/b.loot", "table bear { gold x 77 }");
    std::fs::remove_file(scratch.path("r/loot.toml")).unwrap();
    wait_for("wrote r/out.lootb");
    scratch.lootc("roll r/out.lootb bear").succeeds().prints("gold x 77");
}

#[test]
fn one_file_of_a_rule_set_points_to_its_folder() {
    let files = [("game/loot.toml", ""), ("game/items.loot", "item gold"), ("game/bear.loot", "table bear { gold }")];
    Scratch::with(&files).lootc("check game/bear.loot").exits(1).says("give its folder, `game`");
}

#[test]
fn a_question_about_one_table_looks_at_what_it_reaches() {
    let rules = "item a, b\nprivate table gems { b }\ntable wolf { roll gems; 0%: a }
        table bear { 120%: a }\ntable boar { 0%: b; a }\nformula spare = 1";
    let scratch = Scratch::rules(rules);
    for command in ["odds", "roll"] {
        let run = scratch.lootc(&format!("{command} rules.loot wolf")).succeeds().says("rules.loot:3:");
        let run = run.says("left to `lootc check`: 2 other tables and 1 warning elsewhere");
        assert!(!run.stderr.contains("rules.loot:5:"), "{}", run.stderr);
        scratch.lootc(&format!("{command} rules.loot bear")).exits(1).says("120%");
    }
    Scratch::rules(&rules.replace("0%: b; a", "c")).lootc("odds rules.loot wolf").exits(1).says("unknown-name");
}
