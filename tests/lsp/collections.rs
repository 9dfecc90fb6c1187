//! The server on sets, parts, containers and shared tables.

use serde_json::json;

use super::all;
use super::editor::Editor;

const RULES: &str = "tag #gem
property icon: text = \"none\"
property shiny: bool = false
item ruby #gem; item opal #gem; item ring
item chest opens hoard
/// What the player has found.
state owned: set of #gem
state pity: 0..9 = 0
table draw(state seen, kind) { distinct in seen { pick from kind } }
table hoard {
  try 2 { roll draw(owned, #gem) } else { ring with { ruby; shiny = item holds ruby } }
  let prize = pick from #gem
  pick { weight 1 + size(owned): prize; 1: nothing }
}
table bear { 5%: chest; set pity = 0 }
assert mean rolls for chest from bear <= 20
";

fn editor() -> Editor {
    Editor::with(&[("a.loot", RULES)])
}

#[test]
fn the_new_words_are_completed() {
    let mut editor = editor();
    let mut offered = |needle| {
        let list = editor.ask("completion", "a.loot", needle);
        all(&list["items"], "label").into_iter().map(String::from).collect::<Vec<_>>()
    };
    for (needle, wanted, unwanted) in [
        ("chest opens ", "hoard", "ruby"),
        ("item chest ", "opens", "shiny"),
        ("{ distinct ", "by", "ruby"),
        ("distinct in ", "seen", "ruby"),
        ("item holds ", "#gem", "pity"),
        ("state owned: ", "set", "text"),
        ("set of ", "#gem", "pity"),
        ("property icon: ", "text", "set"),
        ("table hoard {\n  ", "try", "opens"),
        ("rolls for ", "each", "bear"),
    ] {
        let words = offered(needle);
        assert!(words.contains(&wanted.into()) && !words.contains(&unwanted.into()), "after {needle:?}: {words:?}");
    }
}

#[test]
fn a_set_or_a_table_is_renamed_wherever_the_new_forms_name_it() {
    let mut editor = editor();
    for (needle, old) in
        [("state owned", "owned"), ("table hoard", "hoard"), ("tag #gem", "gem"), ("state seen", "seen")]
    {
        let edit = editor.try_ask("rename", "a.loot", needle, json!({ "newName": "other" })).unwrap();
        let renamed = editor.applied("a.loot", &edit["changes"][editor.uri("a.loot")]);
        assert_eq!(renamed, editor.text("a.loot").replace(old, "other"));
    }
}

#[test]
fn a_set_is_in_the_outline_and_has_a_hover() {
    let mut editor = editor();
    let outline = editor.ask("documentSymbol", "a.loot", "tag");
    assert!(["icon", "owned", "chest"].iter().all(|name| all(&outline, "name").contains(name)), "{outline}");
    let hover = editor.ask("hover", "a.loot", "size(owned").to_string();
    assert!(hover.contains("/// What the player has found.\\nstate owned: set of #gem"), "{hover}");
    assert!(editor.ask("hover", "a.loot", "5%: chest").to_string().contains("item chest opens hoard"));
}

#[test]
fn a_free_word_is_a_keyword_only_where_it_is_one() {
    let text = "item try, holds\nitem box opens t\ntable u { try { 5%: try } else { holds } }\ntable t { holds with { if item holds try { try } } }";
    let mut editor = Editor::with(&[("a.loot", text)]);
    let data: Vec<usize> =
        serde_json::from_value(editor.ask("semanticTokens/full", "a.loot", "item")["data"].take()).unwrap();
    let (lines, mut at, mut keywords) = (Vec::from_iter(text.lines()), (0, 0), Vec::new());
    for token in data.chunks(5) {
        at = (at.0 + token[0], if token[0] == 0 { at.1 + token[1] } else { token[1] });
        keywords.extend(
            (lootc::lsp::Session::TOKEN_TYPES[token[3]] == "keyword").then(|| &lines[at.0][at.1..][..token[2]]),
        );
    }
    assert_eq!(keywords, ["item", "item", "opens", "table", "try", "else", "table", "with", "if", "item", "holds"]);
}

#[test]
fn shares_cover_every_filling_of_a_set() {
    let mut editor = editor();
    let text = editor.text("a.loot");
    let hints = editor.ask("inlayHint", "a.loot", &text);
    assert_eq!(all(&hints, "label"), ["2 items, 50% each", "2 items, 50% each", "50% to 75%", "25% to 50%"]);
}

#[test]
fn shares_in_a_shared_table_cover_its_uses() {
    let items: String = (1..=100).map(|n| format!("item g{n} #gear {{ level = {n} }}\n")).collect();
    let padding = "1%: g1\n".repeat(60);
    let text = format!(
        "tag #gear; property level: 1..100\n{items}table either(w) {{\npick {{ weight w: g1; 1: g2 }}\n{padding}}}
        table outer(w) {{ roll either(w + 1) }}
        table a {{ roll outer(0); roll either(3); pick from #gear where item.level <= 100 }}
        table b {{ pick from #gear where item.level <= 100 }}"
    );
    let mut editor = Editor::with(&[("a.loot", &text)]);
    let hints = editor.ask("inlayHint", "a.loot", &text);
    assert_eq!(all(&hints, "label"), ["50% to 75%", "25% to 50%", "100 items, 1% each", "100 items, 1% each"]);
}
