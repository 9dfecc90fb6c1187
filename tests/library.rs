//! The `lootc` library as a program uses it, and the shape of its source.

use std::path::Path;

use lootc::query::{EvalQuestion, OddsQuestion, Rules, SourcesQuestion};
use lootc::{Config, Sources};

use crate::support::{Scratch, entries, repository};

const WOLF: &str =
    "item pelt, fang\ninput level: 1..9 = 1\ntable wolf { repeat 2 { 50%: pelt }; 10%: fang if level > 5 }";

fn rules(text: &str) -> Result<Rules, lootc::Error> {
    Rules::new(&Sources::single("rules.loot", text), &Config::default())
}

#[test]
fn answers_hold_the_figures() {
    let wolf = rules(WOLF).unwrap();
    let odds = wolf.odds(&OddsQuestion::new("wolf").with("level", 6)).unwrap();
    let rows: Vec<_> = odds.rows().map(|row| (row.name, row.chance.fraction().unwrap(), row.mean.to_f64())).collect();
    assert_eq!(rows, [("pelt".into(), "3/4".into(), 1.0), ("fang".into(), "1/10".into(), 0.1)]);
    let source = wolf.sources(&SourcesQuestion::new("fang")).unwrap().rows().next().unwrap();
    assert_eq!([source.table, source.case, source.chance.percent()], ["wolf", "level=6..9", "10%"]);
    assert_eq!(wolf.eval(&EvalQuestion::new("level * 3")).unwrap().to_string(), "3\n");
    assert!(!wolf.diff(&rules(&WOLF.replace("10%", "9%")).unwrap()).unwrap().is_empty());
}

#[test]
fn an_answer_is_what_the_command_prints() {
    let question: OddsQuestion = serde_json::from_str(r#"{ "table": "wolf", "sweep": ["level"] }"#).unwrap();
    let (odds, scratch) = (rules(WOLF).unwrap().odds(&question).unwrap(), Scratch::rules(WOLF));
    let printed = |format: &str| scratch.lootc(&format!("odds rules.loot wolf --sweep level --format {format}")).stdout;
    assert_eq!([odds.to_string(), odds.markdown(), odds.csv()], ["text", "markdown", "csv"].map(printed));
    assert_eq!(serde_json::to_string(&odds).unwrap() + "\n", printed("json"));
}

#[test]
fn a_wrong_question_says_what_is_wrong() {
    let wolf = rules(WOLF).unwrap();
    let error = wolf.odds(&OddsQuestion::new("wolv")).err().unwrap();
    assert_eq!(error.to_string(), "there is no table named `wolv`\nhelp: did you mean `wolf`?");
    let error = wolf.eval(&EvalQuestion::new("1 + levle")).err().unwrap();
    assert_eq!(error.messages().map(|it| (it.code(), it.position())).collect::<Vec<_>>(), [("unknown-name", (1, 5))]);
    assert_eq!(rules("table t { gem }").unwrap_err().messages().count(), 1);
}

#[test]
fn the_page_s_program_is_the_example() {
    let read = |path| std::fs::read_to_string(repository(path)).unwrap();
    assert!(read("docs/library.md").contains(&read("crates/lootc/examples/odds.rs")));
}

#[test]
fn rules_at_the_nesting_limits_fit_on_any_caller_s_stack() {
    let formulas: String = (1..1_990).map(|n| format!("formula f{n} = f{} + n\n", n - 1)).collect();
    let text = format!("item a\ninput n: 0..3 = 1\nformula f0 = n\n{formulas}table t {{ a x f1989 }}");
    let work = move || {
        lootc::compile(&Sources::single("deep.loot", text.as_str()), &Config::default()).unwrap();
        let odds = rules(&text).unwrap().odds(&OddsQuestion::new("t")).unwrap();
        serde_json::to_value(&odds).unwrap()["tables"][0]["items"][0]["mean"].clone()
    };
    assert_eq!(std::thread::Builder::new().stack_size(96 << 10).spawn(work).unwrap().join().unwrap(), "1990");
}

/// The text of a module, without its comments and tests.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return entries(path).iter().filter(|entry| !entry.ends_with("tests.rs")).map(|entry| code(entry)).collect();
    }
    let text = std::fs::read_to_string(path).ok().filter(|_| path.extension().is_some_and(|it| it == "rs"));
    let lines = text.iter().flat_map(|text| text.lines().take_while(|line| *line != "mod tests {"));
    lines.filter(|line| !line.trim_start().starts_with("//")).collect()
}

#[test]
fn each_module_uses_only_those_above_it_on_the_map() {
    let page = std::fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let map = page.split_once("\n## The compiler\n").unwrap().1.split("\n## ").next().unwrap();
    let rows = map.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    let order: Vec<_> = rows.flat_map(|names| names.split('`').step_by(2)).collect();
    let place = |name: &str| order.iter().position(|known| *known == name);
    for path in entries(&repository("crates/lootc/src")) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if ["lib", "main"].contains(&name) {
            continue;
        }
        let own = place(name).unwrap_or_else(|| panic!("`{name}` is not on the map"));
        for rest in code(&path).split("crate::").skip(1) {
            let ends = |c: char| if rest.starts_with('{') { c == '}' } else { !c.is_alphanumeric() };
            for used in rest.split(ends).next().unwrap().split(['{', ',']) {
                assert!(place(used.trim()) <= Some(own), "`{name}` uses `{used}`");
            }
        }
    }
}
