//! Tables with parameters, and large picks, are resolved once.

use lootc::internals::model::{Action, Model, TableId, TableOrigin};
use lootc::internals::{FileId, Sharing};

use super::{actions, analysed, resolved};
use crate::support::{entries, repository};

fn shared(model: &Model) -> Vec<&str> {
    model.tables.iter().filter(|table| table.is_shared()).map(|table| &*table.about.name).collect()
}

fn rolled(model: &Model, table: &str) -> Vec<TableId> {
    let rolls = actions(model, table).into_iter().filter_map(|action| match action {
        Action::Roll { table, .. } => Some(*table),
        _ => None,
    });
    rolls.collect()
}

/// Each link rolls the next twice, so a copy of the first would have 2^`links` lines.
fn chain(links: usize, last: &str, argument: &str) -> String {
    let link = |n| format!("table t{n}(v) {{ roll t{0}(v); 50%: roll t{0}(v) }}\n", n + 1);
    let links_text: String = (0..links).map(link).collect();
    format!("item gem\n{links_text}table t{links}(v) {{ {last} }}\ntable top {{ roll t0({argument}) }}\n")
}

fn catalogue(items: usize) -> String {
    let items: String = (0..items).map(|n| format!("item i{n} #gear {{ level = {} }}\n", n % 9 + 1)).collect();
    format!("tag #gear\nproperty level: 1..9\n{items}")
}

#[test]
fn a_chain_takes_a_table_for_each_link() {
    let text = chain(60, "gem x v", "3");
    assert_eq!(shared(&resolved(&text, Sharing::Always)).len(), 61);
    assert!((50..61).contains(&shared(&resolved(&text, Sharing::WhereItPays)).len()));
}

#[test]
fn a_signature_is_the_types_the_tags_and_the_state() {
    let model = resolved(
        "tag #a, #b\nitem p #a\nitem q #b\nstate s: 0..9 = 0\nstate u: 0..9 = 0\ninput n: 1..9
         table each(v, kind, state dry) { pick 1 from kind x ceil(v); set dry = 0 }
         table t { roll each(1, p, s); roll each(n + 1, q, s); roll each(5%, p, s); roll each(1, p, u); roll each(1, #a, s)
                   roll each(1, #b, s); roll each(2, #a, s) }",
        Sharing::Always,
    );
    let tables = rolled(&model, "t");
    let first_use = |table| tables.iter().position(|other| other == table).unwrap();
    assert_eq!(tables.iter().map(first_use).collect::<Vec<_>>(), [0, 0, 2, 3, 4, 5, 4]);
    assert_eq!(model[tables[0]].parameters.len(), 2);
    assert_eq!(model[tables[4]].parameters.len(), 1);
    assert!(model[tables[0]].reads.variables.is_empty());
}

#[test]
fn a_table_that_needs_constants_is_copied() {
    for (body, argument) in [
        ("match 1..3 { v: gem; else: nothing }", "2"),
        ("v: gem", "0"),
        ("pick { v: gem; 100%: nothing }", "0"),
        ("5% + v: gem", "0"),
        ("pick from items where item.id > (if v then 0 else 1..2)", "true"),
    ] {
        let model = resolved(&chain(2, body, argument), Sharing::Always);
        assert!(!shared(&model).iter().any(|name| name.starts_with('t')), "{body}");
    }
}

#[test]
fn a_mistake_deep_in_a_chain_is_reported_once_at_the_use() {
    for (last, argument, code) in [("gem x v", "gem", "wrong-type"), ("gme x v", "1", "unknown-name")] {
        let analysis = analysed(&chain(60, last, argument), Sharing::WhereItPays);
        assert_eq!(analysis.diagnostics.iter().map(|found| found.code.name).collect::<Vec<_>>(), [code]);
        assert_eq!(analysis.messages().contains("when `t0` is used here"), code == "wrong-type");
    }
}

#[test]
fn sharing_changes_no_message() {
    for case in entries(&repository("tests/diagnostics/resolve")) {
        if case.extension().is_some_and(|it| it == "loot") && !case.ends_with("expansion_limit.loot") {
            let text = std::fs::read_to_string(&case).unwrap();
            let [copied, shared] = [Sharing::Never, Sharing::Always].map(|sharing| analysed(&text, sharing).messages());
            assert_eq!(copied, shared, "{}", case.display());
        }
    }
}

#[test]
fn an_ambiguous_argument_is_shared_and_mentions_what_it_is_taken_for() {
    let text = "enum Colour { grey, epic }\nrarity { common, epic }\nitem horn { rarity = common }
        table inner(best) { horn if horn.rarity <= best }\ntable outer(best) { roll inner(best) }
        table t { roll outer(epic); roll outer( epic) }";
    let analysis = analysed(text, Sharing::Always);
    assert_eq!(shared(&analysis.model), ["inner", "outer"]);
    for at in ["(epic)", " epic)"].map(|needle| text.find(needle).unwrap() + 1) {
        let variant = &analysis.index[analysis.index.at(FileId(0), at as u32).unwrap().symbol];
        assert_eq!(&*analysis.index[variant.owner.unwrap()].about.name, "Rarity");
    }
    assert!(analysis.index.mentions.iter().all(|mention| (mention.symbol.0 as usize) < analysis.index.symbols.len()));
}

#[test]
fn places_share_a_pick_only_if_they_mean_the_same() {
    let pick = "pick from #gear where item.level <= most";
    let text = format!(
        "{}table t {{ {{ let most = 1..9; {pick} }}; {{ let most = 2..3; 5%: {pick} }}; {{ let most = 4; {pick} }}
         {{ let most = 5; {pick} }}; {{ let most = 4; {pick} }} }}",
        catalogue(90)
    );
    let model = resolved(&text, Sharing::WhereItPays);
    let tables = rolled(&model, "t");
    let rows = |table: &TableId| match &model[*table].body[0].action {
        Action::Pick(pick) => (pick.rows.len(), model[*table].parameters.len()),
        other => panic!("{other:?}"),
    };
    assert_eq!(tables.iter().map(rows).collect::<Vec<_>>(), [(90, 1), (90, 1), (40, 0), (50, 0), (40, 0)]);
    assert_eq!(shared(&model).len(), 3);
    assert!(model[tables[0]].reads.variables.is_empty());

    let mut calls = actions(&model, "t").into_iter().filter(|action| matches!(action, Action::Roll { .. }));
    let (Some(Action::Roll { span: second, .. }), TableOrigin::PickFrom(first)) =
        (calls.nth(1), model[tables[1]].origin)
    else {
        panic!()
    };
    let filter = lootc::internals::Span { start: first.start + 22, ..first };
    let moved = model[tables[1]].locate(filter, *second);
    assert_eq!((&text[moved.range()], moved.end), ("item.level <= most", second.end));
}

#[test]
fn small_tables_and_picks_stay_in_place() {
    let text =
        format!("{}table few(n) {{ i0 x n }}\ntable t {{ roll few(1); roll few(2); pick from #gear }}", catalogue(9));
    assert_eq!(shared(&resolved(&text, Sharing::WhereItPays)), [""; 0]);
}
