//! Diagnostics as the designer types, and which files are checked together.

use serde_json::json;

use super::editor::Editor;

#[test]
fn an_unsaved_edit_shows_its_mistakes_in_every_file() {
    let mut editor = Editor::with(&[("items.loot", "item gem"), ("mobs/wolf.loot", "table wolf \"🐺é\" { 5%: gem }")]);
    editor.shows("items.loot", &[]);
    editor.edit("items.loot", "gem", "gems");
    let found = editor.shows("mobs/wolf.loot", &["unknown-name"]);
    assert_eq!(found[0]["range"], editor.range("mobs/wolf.loot", "gem"));
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("items.loot") } }));
    editor.shows("mobs/wolf.loot", &[]);
}

#[test]
fn every_stage_reports_and_half_written_text_hides_no_other_mistake() {
    let text = "item gem\ninput luck: 0..9\ntable a { 5% * luck: gem }\nassert max of gem from a == 1 when luck > 0\n";
    let mut editor = Editor::with(&[("a.loot", text)]);
    editor.shows("a.loot", &[]);
    editor.edit("a.loot", ": gem", ": gem x 2");
    editor.shows("a.loot", &["assertion-failed"]);
    editor.edit("a.loot", "5%", "50%");
    editor.edit("a.loot", "> 0\n", "> 0\ntable b {\n  gem x max(1,");
    editor.shows("a.loot", &["chance-range", "unclosed", "unclosed"]);
}

#[test]
fn files_that_change_on_disk_are_read_again() {
    let mut editor = Editor::with(&[("a.loot", "table a { gem }")]);
    editor.shows("a.loot", &["unknown-name"]);
    editor.folder.write("b.loot", "item gem");
    editor
        .notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": editor.uri("b.loot"), "type": 1 }] }));
    editor.shows("a.loot", &[]);
}

#[test]
fn folders_are_one_rule_set_unless_their_names_clash() {
    Editor::with(&[("mobs/a.loot", "table a { gem }"), ("items/a.loot", "item gem")]).shows("mobs/a.loot", &[]);
    let game = "item gem; table a { gem }";
    let mut editor = Editor::with(&[("one/a.loot", game), ("two/a.loot", game)]);
    editor.open("two/a.loot", game);
    editor.shows("one/a.loot", &[]);
    editor.shows("two/a.loot", &[]);
}

#[test]
fn settings_apply_and_an_excluded_file_is_checked_as_a_patch() {
    let settings = "exclude = [\"events\"]\n[lints]\nwarnings = \"deny\"";
    let (base, event) = ("item gem, ore; table a { 5%: gem }", "patch table a { scale gem by 2; add { ore } }");
    let mut editor = Editor::with(&[("a.loot", base), ("events/b.loot", event), ("loot.toml", settings)]);
    assert_eq!(editor.shows("a.loot", &["never-drops"])[0]["severity"], 1);
    editor.open("events/b.loot", event);
    editor.shows("events/b.loot", &[]);
    let shown = editor.ask("hover", "events/b.loot", "table a");
    assert!(shown["contents"]["value"].as_str().unwrap().contains("10%"), "{shown}");
}

#[test]
fn a_mistake_in_the_settings_is_shown_there() {
    Editor::with(&[("a.loot", "table a {}"), ("loot.toml", "optimise = 7")]).shows("loot.toml", &["bad-setting"]);
}

#[test]
fn buffers_that_were_never_saved_are_checked() {
    let mut editor = Editor::with(&[("a.loot", "item gem; table a { gem }")]);
    editor.open("new.loot", "table b { gem; ore }");
    editor.shows("new.loot", &["unknown-name"]);
    editor.open("untitled:Untitled-1", "\u{FEFF}table b { gem }");
    let found = editor.shows("untitled:Untitled-1", &["unknown-name"]);
    assert_eq!(found[0]["range"], editor.range("untitled:Untitled-1", "gem"));
}

#[test]
fn a_slow_assertion_holds_up_nothing_else() {
    let slow = "assert that mod(a * b, 1009) + mod(-a * b, 1009) <= 1009 and mod(a * b * b, 999983) != 999982 + a\n";
    let inputs = "input a: 1..1000000; input b: 1..1000000\nitem gem; table t { 5%: gem }\n";
    let mut editor = Editor::with(&[("a.loot", &format!("{inputs}{}", slow.repeat(20)))]);
    // The assertions end as undecided, so an empty list was sent while they were still running.
    editor.shows("a.loot", &[]);
    editor.edit("a.loot", "5%", "500%");
    editor.shows("a.loot", &["chance-range"]);
    editor.edit("a.loot", "500%", "50%");
    assert!(editor.ask("hover", "a.loot", "table t")["contents"]["value"].as_str().unwrap().contains("50%"));
}

#[test]
fn a_file_keeps_its_warnings_however_the_editor_spells_its_address() {
    let idle = "item idle";
    let mut editor = Editor::with(&[("a.loot", "item gem; table a { gem }"), ("b.loot", idle)]);
    editor.shows("b.loot", &["never-drops"]);
    let escaped = editor.uri("b.loot").replace("b.loot", "%62.loot");
    editor.open(&escaped, idle);
    editor.shows(&escaped, &["never-drops"]);
    // Anything that was sent with that has come by the time that this is answered.
    editor.ask("definition", "a.loot", "{ gem");
    editor.shows("b.loot", &["never-drops"]);
}

#[test]
fn a_length_that_no_message_has_is_passed_over() {
    let mut editor = Editor::with(&[("a.loot", "item gem; table a { gem }")]);
    for length in ["99999999999999", "18446744073709551615", "999999999999999999999999", "-1"] {
        editor
            .send_bytes(format!("Content-Length: {length}\r\n\r\n{{\"padding\": \"{}\"}}", "x".repeat(999)).as_bytes());
        assert_eq!(editor.ask("definition", "a.loot", "{ gem")["range"], editor.range("a.loot", "gem"));
    }
}
