//! `lootc lsp`, as an editor meets it.

mod checking;
mod collections;
mod editor;
mod incremental;

use editor::Editor;
use serde_json::{Value, json};

const ITEMS: &str = r#"tag #gem
enum Biome { cave, swamp }
input luck: 0..3 = 0
input biome: Biome = cave
/// Red. ``` *Not bold*
item ruby "🗡 Rubí" #gem; item opal #gem
item poção, bone
band purse { | luck | coins |; | 0.. | 2 | }
"#;

const MOBS: &str = r#"table wolf "🐺 Lobo" { 25%: poção x 1..3; 1/8: ruby }
table caves/bat {
  let extra = luck
  pick {
    3: bone x purse[luck].coins
    1: opal
  }
  pick { 1: ruby; weight 1 + extra: nothing if biome == swamp or true }
  pick from #gem
}
"#;

fn editor() -> Editor {
    Editor::with(&[("mobs.loot", MOBS), ("my items.loot", ITEMS)])
}

fn all<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|entry| entry[field].as_str().unwrap()).collect()
}

/// With runs of spaces squeezed.
fn hover(editor: &mut Editor, needle: &str) -> String {
    let text = editor.ask("hover", "mobs.loot", needle)["contents"]["value"].as_str().unwrap().to_owned();
    text.split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

#[test]
fn hovering_a_table_gives_its_odds_as_typed() {
    let mut editor = editor();
    let shown = hover(&mut editor, "table wolf");
    assert!(shown.contains("poção 25% 1 in 4 0.5 0..3\nruby 12.5% 1 in 8 0.125 0..1"), "{shown}");
    editor.edit("mobs.loot", "25%", "50%");
    assert!(hover(&mut editor, "table wolf").contains("poção 50% 1 in 2 1 0..3"));
    editor.edit("mobs.loot", "50%", "150%");
    assert!(hover(&mut editor, "table wolf").contains("Mend the errors"));
    assert_eq!(editor.ask("hover", "mobs.loot", "x 1.."), Value::Null);
}

#[test]
fn hovering_an_item_gives_its_sources_best_first_and_its_text_as_text() {
    let shown = hover(&mut editor(), "1/8: ruby");
    // The bat: one minus a half (the second pick at no luck) times a half (the third).
    assert!(shown.find("caves/bat 75%").unwrap() < shown.find("wolf 12.5%").unwrap(), "{shown}");
    assert!(shown.starts_with("````loot\n/// Red. ``` *Not bold*\nitem ruby \"🗡 Rubí\" #gem\n````"), "{shown}");
}

#[test]
fn each_pick_row_shows_its_real_share() {
    let mut editor = editor();
    let hints = editor.ask("inlayHint", "mobs.loot", MOBS);
    assert_eq!(all(&hints, "label"), ["75%", "25%", "20% to 50%", "50% to 80%", "2 items, 50% each"]);
    assert_eq!(hints[1]["position"], editor.range("mobs.loot", "1: opal")["end"]);
    editor.edit("mobs.loot", "1: opal", "1 opal");
    let text = editor.text("mobs.loot");
    assert_eq!(all(&editor.ask("inlayHint", "mobs.loot", &text), "label").len(), 3);
}

#[test]
fn completion_suits_the_place_in_half_written_text() {
    let mut editor = editor();
    let mut last = "pick from #gem";
    for (typed, offered) in [
        ("7%: poç", &["poção"][..]),
        ("pick from #", &["#gem"]),
        ("roll caves/", &["caves/bat"]),
        ("bone x purse[luck].", &["coins"]),
        ("bone if biome == Biome.", &["cave", "swamp"]),
        ("bone x max(extr", &["extra"]),
        ("repea", &["repeat"]),
        ("bone // ru", &[]),
        ("}\ntabl", &["table"]),
    ] {
        editor.edit("mobs.loot", last, typed);
        let list = editor.ask("completion", "mobs.loot", typed);
        assert_eq!(all(&list["items"], "label"), offered, "{typed}");
        if typed == "roll caves/" {
            assert!(editor.applied("mobs.loot", &json!([list["items"][0]["textEdit"]])).contains("roll caves/bat\n"));
        }
        last = typed;
    }
}

#[test]
fn definitions_and_references_cross_files_past_accents_and_emoji() {
    let mut editor = editor();
    let declared = json!({ "uri": editor.uri("my items.loot"), "range": editor.range("my items.loot", "opal") });
    assert_eq!(editor.ask("definition", "mobs.loot", "opal"), declared);
    let uses = editor
        .try_ask("references", "mobs.loot", "ruby", json!({ "context": { "includeDeclaration": false } }))
        .unwrap();
    assert_eq!((uses.as_array().unwrap().len(), &uses[0]["range"]), (2, &editor.range("mobs.loot", "ruby")));
    assert_eq!(editor.ask("documentHighlight", "mobs.loot", "extra").as_array().unwrap().len(), 2);
}

#[test]
fn rename_reaches_every_file_and_quotes_the_name() {
    let patch = "patch table wolf { scale ruby by 2 }\ntable unused(n) { ruby x n }";
    let settings = "exclude = [\"events\"]";
    let mut editor =
        Editor::with(&[("mobs.loot", MOBS), ("items.loot", ITEMS), ("events/a.loot", patch), ("loot.toml", settings)]);
    for (needle, old, new, typed) in [("ruby", "ruby", "mymod:gem", "`mymod:gem`"), ("#gem", "#gem", "jewel", "#jewel")]
    {
        let changes =
            editor.try_ask("rename", "mobs.loot", needle, json!({ "newName": new })).unwrap()["changes"].take();
        for (file, text) in [("mobs.loot", MOBS), ("items.loot", ITEMS), ("events/a.loot", patch)] {
            let edits = changes.get(editor.uri(file)).cloned().unwrap_or(json!([]));
            assert_eq!(editor.applied(file, &edits), text.replace(old, typed));
        }
    }
}

#[test]
fn rename_refuses_to_change_the_meaning() {
    let mut editor = editor();
    let refusal = |editor: &mut Editor, needle, new| {
        editor.try_ask("rename", "mobs.loot", needle, json!({ "newName": new })).unwrap_err().message
    };
    assert!(refusal(&mut editor, "ruby", "opal").contains("something else"));
    // A `let` may hide an item, so this would compile.
    editor.edit("mobs.loot", "let extra = luck", "let extra = luck; let prize = bone; prize");
    assert!(refusal(&mut editor, "let prize", "opal").contains("something else"));
    assert!(refusal(&mut editor, "ruby", "a`b").contains("no backtick"));
    editor.edit("mobs.loot", "1: opal", "1 ruby");
    assert!(refusal(&mut editor, "ruby", "garnet").contains("mobs.loot:6"));
}

#[test]
fn quick_fixes_and_formatting_edit_the_text() {
    let mut editor = Editor::with(&[("a.loot", "item gem \"💎\"; table t{gem x 4-14}")]);
    assert_eq!(editor.ask("formatting", "a.loot", "gem"), json!([]));
    let actions = editor.ask("codeAction", "a.loot", "4-14");
    let fixed = editor.applied("a.loot", &actions[0]["edit"]["changes"][editor.uri("a.loot")]);
    assert_eq!(fixed, "item gem \"💎\"; table t{gem x 4..14}");
    editor.edit("a.loot", "-", "–");
    let edits = editor.ask("formatting", "a.loot", "gem");
    assert_eq!(editor.applied("a.loot", &edits), "item gem \"💎\"\ntable t { gem x 4..14 }\n");
}

#[test]
fn symbols_list_a_file_and_search_them_all() {
    let mut editor = editor();
    assert_eq!(
        all(&editor.request("workspace/symbol", json!({ "query": "BIO" })).unwrap(), "name"),
        ["Biome", "biome"]
    );
    editor.open("my items.loot", ITEMS);
    let outline = editor.ask("documentSymbol", "my items.loot", "tag");
    assert_eq!(
        all(&outline, "name"),
        ["#gem", "Biome", "luck", "biome", "ruby", "opal", "poção", "bone", "purse[luck]"]
    );
    assert_eq!(all(&outline[1]["children"], "name"), ["cave", "swamp"]);
}

#[test]
fn colours_follow_meaning_and_not_spelling() {
    let mut editor = Editor::with(&[("a.loot", "item x \"🗡\" // é\ntable t { x x 3 }")]);
    let (comment, keyword, number, string, table, item) = (0, 1, 2, 3, 6, 7);
    let first = [[0, 0, 4, keyword, 0], [0, 5, 1, item, 1], [0, 2, 4, string, 0], [0, 5, 4, comment, 0]];
    let second =
        [[1, 0, 5, keyword, 0], [0, 6, 1, table, 1], [0, 4, 1, item, 0], [0, 2, 1, keyword, 0], [0, 2, 1, number, 0]];
    assert_eq!(
        editor.ask("semanticTokens/full", "a.loot", "x")["data"],
        json!([first.concat(), second.concat()].concat())
    );
}

#[test]
fn every_request_is_answered_at_every_stage_of_typing() {
    let whole = include_str!("../fixtures/every_construct.loot");
    let mut editor = Editor::with(&[("a.loot", "")]);
    for end in (0..whole.len()).step_by(97).map(|end| whole.floor_char_boundary(end)) {
        editor.edit("a.loot", &editor.text("a.loot"), &whole[..end]);
        for method in
            ["hover", "inlayHint", "completion", "references", "codeAction", "documentSymbol", "semanticTokens/full"]
        {
            editor.ask(method, "a.loot", &whole[..end]);
        }
    }
}

#[test]
fn bad_messages_are_refused_and_the_server_goes_on() {
    let mut editor = editor();
    editor.send_bytes(b"Content-Length: 5\r\n\r\n{oops");
    editor.notify("textDocument/didChange", json!({ "textDocument": 7 }));
    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err().code, -32602);
    assert_eq!(editor.request("textDocument/teleport", json!({})).unwrap_err().code, -32601);
    let far =
        json!({ "textDocument": { "uri": editor.uri("mobs.loot") }, "position": { "line": 999, "character": 999 } });
    assert_eq!(editor.request("textDocument/hover", far).unwrap(), Value::Null);
    editor.request("shutdown", Value::Null).unwrap();
    assert_eq!(editor.exit_status(), Some(0));
    assert_eq!(self::editor().exit_status(), Some(1));
}

#[test]
fn the_manual_shows_the_settings_that_real_editors_are_tested_with() {
    let manual = include_str!("../../docs/editors.md");
    assert!(manual.contains(include_str!("../../editors/neovim/loot.lua")));
    assert!(manual.contains(include_str!("../../editors/helix/languages.toml")));
}
