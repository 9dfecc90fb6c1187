//! `try`, `distinct`, sets, parts, containers, text and goals, as the later stages receive them.

use lootc::internals::model::{Action, Claim, DropView, Env, ItemId, Model, WaitStatistic};
use lootc::internals::{FileId, Purpose, Sharing, format, ratio};

use super::{actions, analysed, resolved};

const EVERY_FORM: &str = include_str!("../fixtures/every_collection.loot");
const SHARINGS: [Sharing; 2] = [Sharing::Never, Sharing::Always];

fn names(model: &Model, items: &[ItemId]) -> String {
    let mut names: Vec<_> = items.iter().map(|item| &*model[*item].about.name).collect();
    names.sort_unstable();
    names.join(" ")
}

/// The items of each class of a `distinct` block.
fn classes(head: &str) -> Vec<String> {
    let model = resolved(
        &format!(
            "tag #t\nproperty g: 0..9\nitem a #t {{ g = 1 }}\nitem b #t {{ g = 1 }}\nitem c {{ g = 3 }}\nitem d #t\nitem e
             state s: set of items where item.g == 1\ntable t {{ distinct {head} {{ a }} }}"
        ),
        Sharing::Never,
    );
    let Action::Distinct(block) = actions(&model, "t")[0] else { panic!() };
    let members =
        |class| model.items().map(|(id, _)| id).filter(|id| block.class(*id) == Some(class)).collect::<Vec<_>>();
    let mut classes: Vec<_> = (0..block.class_count() as u32).map(|class| names(&model, &members(class))).collect();
    classes.sort();
    classes
}

#[test]
fn a_distinct_block_sorts_items_into_classes() {
    assert_eq!(classes(""), ["a", "b", "c", "d", "e"]);
    assert_eq!(classes("#t"), ["a", "b", "d"]);
    assert_eq!(classes("by item.g"), ["a b", "c", "d", "e"]);
    assert_eq!(classes("#t by item.g"), ["a b", "d"]);
    assert_eq!(classes("by item has #t"), ["a b d", "c e"]);
    assert_eq!(classes("in s"), ["a", "b"]);
}

#[test]
fn one_table_gives_drops_outside_with_and_parts_inside() {
    let text = "property q: 0..9 = 0\nitem ring, gem\nprivate table both { gem }\nprivate table inside { gem if item.q > 0; roll both }
        private table mixed { gem; q = 1 }\ntable t { roll both; ring with { roll inside; roll mixed } }";
    for model in SHARINGS.map(|sharing| resolved(text, sharing)) {
        let count = |test: fn(&Action) -> bool| actions(&model, "t").into_iter().filter(|action| test(action)).count();
        assert_eq!(count(|action| matches!(action, Action::AddPart { .. })), 3);
        assert_eq!(count(|action| matches!(action, Action::Roll { .. })), 1);
    }
}

#[test]
fn holds_looks_at_each_part() {
    let text = "tag #gem\nproperty q: 0..9 = 0\nitem ring\nitem ruby #gem { q = 2 }\nitem jet #gem { active = false }\nitem opal #gem
        formula with_a(kind) = item holds kind";
    let mut analysis = analysed(text, Sharing::Never);
    let view = |name| DropView::new(analysis.model.item_named(name).unwrap());
    let env = Env { drop: Some(DropView { parts: vec![view("jet"), view("ruby")], ..view("ring") }), ..Env::default() };
    for (condition, holds) in [
        ("item holds ruby", true),
        ("item holds opal", false),
        ("item holds jet", false),
        ("with_a(#gem) and not with_a(opal)", true),
        ("item holds (#gem where item.q == 2) and item.q == 0", true),
        ("item holds (items where item.q == 0)", false),
    ] {
        let expr = analysis.expression("<typed>", condition, Purpose::DropCondition).unwrap();
        assert_eq!(analysis.model.eval(&expr, &env), Ok(u8::from(holds).into()), "{condition}");
    }
}

#[test]
fn a_container_holds_itself_only_if_the_constants_let_it() {
    let rules = |limit| {
        format!(
            "tag #box\nproperty tier: 0..9\nitem gem #box {{ tier = 0 }}\nitem small #box opens s {{ tier = 1 }}\nitem big #box opens b {{ tier = 2 }}
             table below(n) {{ pick from #box where item.tier < n }}\ntable one(prize) {{ prize }}
             table s {{ roll below({limit}); roll one(gem) }}\ntable b {{ roll below(2); roll one(small) }}\ntable mob {{ roll one(big) }}"
        )
    };
    for sharing in SHARINGS {
        let model = resolved(&rules(1), sharing);
        assert_eq!(model[model.item_named("big").unwrap()].opens, model.table_named("b"));
        assert!(analysed(&rules(2), sharing).messages().contains("`small` can hold itself"));
    }
}

#[test]
fn texts_have_defaults_and_an_enum_named_text_comes_first() {
    let model = resolved(
        "property key: text\nproperty icon: text = \"?\"\nitem a { key = \"\\\"é\" }\nitem b { icon = \"\" }",
        Sharing::Never,
    );
    let texts = |name| {
        let texts = model[model.item_named(name).unwrap()].texts.iter();
        texts.map(|(at, text)| (&*model.text_properties[*at as usize].name, &**text)).collect::<Vec<_>>()
    };
    assert_eq!(texts("a"), [("icon", "?"), ("key", "\"é")]);
    assert_eq!(texts("b"), [("icon", "")]);
    assert!(resolved("property kind: text = short\nenum text { short }", Sharing::Never).text_properties.is_empty());
}

#[test]
fn goals_are_read_in_assertions_and_alone() {
    let text = "tag #t\nitem a #t\nitem b #t\nitem each\ntable t { a }\nassert 99.9% rolls for a from t in 1..2";
    let mut analysis = analysed(text, Sharing::Never);
    let Claim::Wait { statistic, expected, .. } = &analysis.model.assertions[0].claim else { panic!() };
    assert_eq!((statistic, expected.len()), (&WaitStatistic::Share(ratio(999, 1000)), 2));
    let goal = analysis.goal("<goal>", "each x3, each #t where item != a x 2 * 2, items").unwrap();
    let terms =
        goal.terms.iter().map(|it| (it.each, names(&analysis.model, &it.items.items), it.items.parts, it.count));
    let expected = [(false, "each", true, 3), (true, "a b", true, 4), (false, "a b each", false, 1)];
    assert_eq!(
        terms.collect::<Vec<_>>(),
        expected.map(|(each, items, parts, count)| (each, items.to_owned(), parts, count))
    );
    for (slip, code) in [("", "syntax"), ("a,", "syntax"), ("c", "unknown-name"), ("a x 0", "bad-constant")] {
        assert_eq!(analysis.goal("<goal>", slip).unwrap_err()[0].code.name, code, "{slip}");
    }
}

#[test]
fn every_form_resolves_with_nothing_unused_and_every_name_indexed() {
    for analysis in SHARINGS.map(|sharing| analysed(EVERY_FORM, sharing)) {
        assert_eq!(analysis.messages(), "");
        let words =
            lootc::internals::outline(FileId(0), EVERY_FORM).phrases.into_iter().flat_map(|phrase| phrase.words);
        for word in words.filter(|word| matches!(word.role, lootc::internals::Role::Name | lootc::internals::Role::Tag))
        {
            let text = &EVERY_FORM[word.span.range()];
            let is_indexed = analysis.index.at(FileId(0), word.span.start).is_some_and(|found| found.span == word.span);
            assert!(is_indexed || ["text", "size", "min"].contains(&text), "{text} at {}", word.span.start);
        }
    }
}

#[test]
fn the_formatter_lays_out_every_form() {
    assert_eq!(format(FileId(0), EVERY_FORM).unwrap(), EVERY_FORM);
    let loose = EVERY_FORM
        .replace(' ', "  ")
        .replace("holds  (", "holds(")
        .replace("try  2  {", "try 2\n{")
        .replace("}  else", "}\nelse");
    assert_eq!(format(FileId(0), &loose).unwrap(), EVERY_FORM);
}
