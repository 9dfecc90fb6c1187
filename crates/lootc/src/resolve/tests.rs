//! What later stages and editors rely on, beyond the meaning of the rules.

use super::*;
use crate::model::{Action, ExprKind, PickKind};
use crate::number::ratio;
use crate::pipeline::{Analysis, Goal, analyse};
use crate::source::FileId;
use crate::{Config, Sources};

fn resolved(text: &str) -> Analysis {
    analyse(&Sources::single("rules.loot", text), &Config::default(), Goal::Proofs)
}

/// How many places mention what is at the first `needle`, and what that is.
fn mentions(analysis: &Analysis, needle: &str) -> (SymbolKind, usize) {
    let offset = analysis.files.get(FileId(0)).text.find(needle).unwrap();
    let symbol = analysis.index.at(FileId(0), offset as u32).unwrap().symbol;
    (analysis.index[symbol].kind, analysis.index.mentions_of(symbol).count())
}

#[test]
fn the_index_tells_apart_things_of_one_name() {
    let analysis = resolved(
        "enum Metal { iron, tin }\nenum Pan { tin }\ntag #iron\nproperty iron: Metal = iron\nitem iron #iron { iron = tin }\n\
         table iron { pick from #iron where item.iron != iron; iron }\ntable smith { roll iron }",
    );
    assert_eq!(mentions(&analysis, "iron, tin"), (SymbolKind::Variant, 3));
    assert_eq!(mentions(&analysis, "tin }\nenum"), (SymbolKind::Variant, 2));
    assert_eq!(mentions(&analysis, "tin }\ntag"), (SymbolKind::Variant, 1));
    assert_eq!(mentions(&analysis, "#iron"), (SymbolKind::Tag, 3));
    assert_eq!(mentions(&analysis, "iron: Metal"), (SymbolKind::Property, 3));
    assert_eq!(mentions(&analysis, "iron #iron"), (SymbolKind::Item, 2));
    assert_eq!(mentions(&analysis, "iron { pick"), (SymbolKind::Table, 2));
}

#[test]
fn the_index_reaches_unused_templates_and_patched_text() {
    let analysis = resolved(
        "item gem, ore\n/// Twice over.\nformula double(base) = base + base\nband zone {\n| level | odds |\n| 1.. | 5% |\n}\n\
         table spare(rate) { let many = double(2); rate: gem x many }\ntable mine { zone[1].odds: gem; ore }\n\
         patch table mine { remove gem }\npatch formula double(n) = n * 2\npatch item gem { active = false }",
    );
    assert_eq!(mentions(&analysis, "gem"), (SymbolKind::Item, 5));
    assert_eq!(mentions(&analysis, "double"), (SymbolKind::Formula, 3));
    assert_eq!(mentions(&analysis, "base"), (SymbolKind::Parameter, 3));
    assert_eq!(mentions(&analysis, "many"), (SymbolKind::Let, 2));
    assert_eq!(mentions(&analysis, "odds"), (SymbolKind::Column, 2));
    assert_eq!(mentions(&analysis, "mine"), (SymbolKind::Table, 2));
    let (_, double) = analysis.index.symbols().find(|(_, symbol)| symbol.kind == SymbolKind::Formula).unwrap();
    assert_eq!((double.signature().as_str(), double.about.doc.as_deref()), ("double(n)", Some("Twice over.")));
}

#[test]
fn a_constant_argument_leaves_only_the_rows_that_match() {
    let model = resolved(
        "rarity { low weight 4, mid weight 2, top }\nitem c { id = 3, rarity = low }\nitem b { id = 2, rarity = top }\n\
         item a { id = 9, rarity = mid }\ntable u(best) { pick from items where item.rarity <= best weight item.rarity.weight }\n\
         table t { roll u(mid) }",
    )
    .model;
    let Action::Expanded { body, .. } = &model.tables[0].body[0].action else { panic!() };
    let Action::Pick(pick) = &body[0].action else { panic!() };
    assert_eq!(pick.kind, PickKind::Items);
    let rows: Vec<_> = pick
        .rows
        .iter()
        .map(|row| (row.condition.is_none(), row.odds.as_ref().unwrap().as_constant().cloned()))
        .collect();
    assert_eq!(rows, [(true, Some(ratio(4, 1))), (true, Some(ratio(2, 1)))]);
}

#[test]
fn a_mistake_damages_the_tables_that_reach_it_and_no_others() {
    let model = resolved("item gem\nprivate table a { gme }\ntable b { roll a }\ntable c { gem }").model;
    assert_eq!(model.tables.iter().map(|table| table.damaged).collect::<Vec<_>>(), [true, true, false]);
}

#[test]
fn an_expression_from_outside_sees_the_patched_rules() {
    let mut analysis = resolved("property size: 0..9 = 1\nformula f(n) = n\npatch formula f(n) = n * n + 1/2");
    let mut resolve =
        |text, purpose| analysis.expression("<typed>", text, purpose).map_err(|mistakes| mistakes[0].code);
    assert_eq!(resolve("f(3)", Purpose::Value).unwrap().as_constant(), Some(&ratio(19, 2)));
    assert!(matches!(resolve("f(1..2)", Purpose::Value).unwrap().kind(), ExprKind::Let { .. }));
    assert!(matches!(resolve("item.size", Purpose::DropWeight).unwrap().kind(), ExprKind::DropProperty(_)));
    assert_eq!(resolve("item.size", Purpose::DropCondition).unwrap_err(), codes::WRONG_TYPE);
    assert_eq!(resolve("item.size", Purpose::Value).unwrap_err(), codes::MISPLACED);
    assert_eq!(resolve("g(1)", Purpose::Value).unwrap_err(), codes::UNKNOWN_NAME);
}

#[test]
fn a_require_is_quoted_on_one_line() {
    let model = resolved("input `a//b`: bool\ninput c: bool\nrequire `a//b` or // either will do\n   c").model;
    assert_eq!(model.requires[0].text, "`a//b` or c");
}
