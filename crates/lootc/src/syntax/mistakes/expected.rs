//! What could have stood where the grammar gave up, and how such an entry is written.

use super::{Stuck, short};
use crate::diagnostic::Diagnostic;
use crate::syntax::node::Rule;
use crate::text::spelling::nearest;
use crate::text::words::joined;

const ACTION: &str = "an item, or a word such as `pick` or `roll`";
const VALUE: &str = "a value";
const END: &str = "the end of the line";

pub(super) fn explain(stuck: &Stuck) -> Diagnostic {
    let wanted = wanted(stuck);
    let list = if wanted.is_empty() { END.to_owned() } else { joined(&wanted, "or") };
    let mistake = match stuck.found() {
        "" => {
            let last = stuck.span(stuck.before());
            let after = if stuck.word(stuck.before()) == "{" { "}" } else { stuck.source(last) };
            stuck.error(stuck.at, format!("the line ends too soon, after `{}`", short(after)))
        }
        found => stuck.error(stuck.at, format!("`{}` does not belong here", short(found))),
    };
    let mut mistake = mistake.label(format!("expected {list}"));
    mistake.help = form(stuck).map(|form| format!("write it like this: {form}"));
    let words = wanted.iter().filter_map(|word| word.strip_prefix('`')?.strip_suffix('`'));
    match nearest(stuck.found(), words.filter(|word| word.starts_with(char::is_alphabetic))) {
        Some(word) => mistake.fix(format!("write `{word}`"), stuck.span(stuck.at), word),
        None => mistake,
    }
}

fn wanted(stuck: &Stuck) -> Vec<String> {
    if stuck.is_line() && stuck.wants(Rule::kw_nothing) {
        return vec![ACTION.to_owned()];
    }
    let wants_value = stuck.wants(Rule::number) && !stuck.wants(Rule::kw_never);
    let mut wanted: Vec<String> = Vec::new();
    for &rule in stuck.expected.iter().rev() {
        let starts_value = matches!(
            rule,
            Rule::name
                | Rule::open
                | Rule::kw_item
                | Rule::kw_match
                | Rule::kw_true
                | Rule::kw_false
                | Rule::tag
                | Rule::text
        );
        let words = if wants_value && starts_value { vec![VALUE.to_owned()] } else { describe(rule, wants_value) };
        wanted.extend(words.into_iter().filter(|word| !wanted.contains(word)).collect::<Vec<_>>());
    }
    wanted.sort_by_key(|word| (word == END, word.starts_with('`')));
    wanted
}

fn describe(rule: Rule, wants_value: bool) -> Vec<String> {
    let words: &[&str] = match rule {
        // These could carry on any value, and would bury what is really missing.
        Rule::operator
        | Rule::arithmetic
        | Rule::dot
        | Rule::kw_has
        | Rule::kw_holds
        | Rule::open_square
        | Rule::and_up => &[],
        Rule::open | Rule::weight_as_keyword | Rule::wait | Rule::item_pick | Rule::set_type => &[],
        Rule::number if !wants_value => &["a share such as `90%`"],
        Rule::EOI => &[END],
        Rule::expr | Rule::sum | Rule::number | Rule::prefix => &[VALUE],
        Rule::name | Rule::field_name | Rule::item | Rule::parameter => &["a name"],
        Rule::table_name => &["a table's name"],
        Rule::bounds => &["a range such as `1..10`"],
        Rule::odds => &["a chance or a weight"],
        Rule::pattern | Rule::choice => &["a value, a range or `else`"],
        Rule::items | Rule::held | Rule::term | Rule::goal => &["an item", "a `#tag`", "`items`"],
        Rule::target => &["an item", "a `#tag`", "`items`", "`roll`"],
        Rule::tag => &["a `#tag`"],
        Rule::text => &["a \"label\""],
        Rule::comparison => &["a comparison such as `==`"],
        Rule::measure | Rule::measured => &["`chance`", "`mean`", "`min`", "`max`", "`long_run`"],
        Rule::times => &["`x`"],
        Rule::braces => &["`{`"],
        Rule::close => &["`)`"],
        Rule::close_square => &["`]`"],
        Rule::colon => &["`:`"],
        Rule::comma => &["`,`"],
        Rule::dots => &["`..`"],
        Rule::equals => &["`=`"],
        Rule::pipe => &["`|`"],
        Rule::table => &["`table`"],
        _ => return format!("{rule:?}").strip_prefix("kw_").map(|word| format!("`{word}`")).into_iter().collect(),
    };
    words.iter().map(|&word| word.to_owned()).collect()
}

/// An example of what the entry seems meant to be.
fn form(stuck: &Stuck) -> Option<&'static str> {
    let patched = usize::from(stuck.word(0) == "patch");
    Some(match stuck.rule {
        _ if stuck.wants(Rule::kw_then) && !stuck.wants(Rule::braces)
            || stuck.wants(Rule::kw_else) && !stuck.wants(Rule::EOI) =>
        {
            "`if level > 5 then 2 else 1`"
        }
        _ if stuck.find("holds").is_some_and(|word| word > 0 && word < stuck.at && stuck.at <= word + 1) => {
            "`item holds ruby`, `item holds #gem`, or `item holds (#gem where item.size > 2)`"
        }
        Rule::goal_entry => "`steel x 30, key`, or `each #set`",
        Rule::declaration_entry if stuck.word(patched) == "assert" && stuck.find("rolls").is_some() => {
            "`assert mean rolls for steel x 30, key from wolf <= 80`, with `mean`, `max` or a share such as `90%`"
        }
        Rule::declaration_entry => declaration_form(stuck.word(patched))?,
        Rule::line_arm_entry if stuck.at <= stuck.action() || stuck.action() == 0 => "`1..9: gem`, or `else: nothing`",
        Rule::line_entry | Rule::odds_line_entry | Rule::line_arm_entry => line_form(stuck.word(stuck.action())),
        Rule::value_arm_entry => "`1..9: 25%`, or `else: 0`",
        Rule::variant_entry => "`red`, or `red = 7`",
        Rule::tier_entry => "`common`, or `common weight 100`",
        Rule::property_entry => "`price = 25`",
        Rule::heading_entry => "`| level | colour | chance |`: the first row names the columns",
        Rule::row_entry => "`| 1..19 | grey | 15% |`",
        Rule::edit_entry => {
            "`scale gem by 2`, `remove gem`, `replace gem { … }`, `add { … }` or `add beside gem { … }`"
        }
        _ => return None,
    })
}

fn declaration_form(word: &str) -> Option<&'static str> {
    Some(match word {
        "table" | "private" => "`table wolf \"Grey wolf\" #mob { … }`, where the label and tags may be left out",
        "item" => "`item gem \"Gem\" #rare { price = 25 }`, or `item gem, ore, bone`",
        "tag" => "`tag #mob, #rare`",
        "enum" => "`enum Colour { red, green }`",
        "rarity" => "`rarity { common, rare }`",
        "property" => "`property price: 0..999 = 0`, with a range, `bool` or an enum",
        "input" => "`input level: 1..60`, with a range, `bool` or an enum",
        "state" => "`state misses: 0..89 = 0`, with a range, `bool` or an enum",
        "require" => "`require level >= 10 or not raid`",
        "formula" => "`formula bonus(base) = base * 2`",
        "band" => "`band keys { … }`, with a row on each line",
        "assert" => "`assert never gem from wolf`, or `assert chance of gem from wolf == 25%`",
        _ => return None,
    })
}

fn line_form(word: &str) -> &'static str {
    match word {
        "pick" => "`pick { 3: gem; 1: ore }`, or `pick 2 from #tag where … weight … x …`",
        "first" => "`first { … }`",
        "repeat" => "`repeat 3 { … }`",
        "limit" => "`limit 3 { … }`",
        "try" => "`try 3 { … } else { … }`, where the number and the `else` may be left out",
        "distinct" => "`distinct { … }`, `distinct #gear by item.slot { … }`, or `distinct in owned { … }`",
        "match" => "`match level { 1..9: gem; else: ore }`",
        "if" => "`if level > 5 { … } else { … }`",
        "roll" => "`roll chest`, or `roll chest(25%, rare)`",
        "let" => "`let coins = 1..6`",
        "set" => "`set misses = misses + 1`",
        _ => "`25%: gem x 1..3 if level > 5`, where all but the item may be left out",
    }
}
