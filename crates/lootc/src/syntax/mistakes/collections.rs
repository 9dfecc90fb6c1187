//! Slips around `try`, `distinct`, sets, parts, containers and goals.

use super::{Hint, Stuck, end_of, start_of};
use crate::diagnostic::Diagnostic;
use crate::syntax::node::Rule;
use crate::syntax::scan::Kind;

pub(super) const HINTS: &[Hint] =
    &[wrong_try, wrong_distinct, wrong_set, wrong_item_pick, wrong_holds, wrong_opens, wrong_goal];

impl Stuck<'_> {
    fn is_action(&self, word: &str) -> bool {
        self.is_line() && self.word(self.action()) == word
    }

    fn is_declaration(&self, word: &str) -> bool {
        self.rule == Rule::declaration_entry && self.word(usize::from(self.word(0) == "patch")) == word
    }

    /// From where it stuck to the end of the entry.
    fn rest(&self) -> crate::source::Span {
        self.span(self.at).to(self.span(self.tokens.len()))
    }
}

fn wrong_try(stuck: &Stuck) -> Option<Diagnostic> {
    (stuck.is_action("try") && stuck.find("{").is_some()).then_some(())?;
    match (stuck.word(stuck.before()), stuck.found()) {
        (_, "times") => Some(stuck.error(stuck.at, "the number of tries stands alone").fix(
            "remove the word",
            end_of(stuck.span(stuck.before())).to(stuck.span(stuck.at)),
            "",
        )),
        ("{", "catch" | "or" | "otherwise") => {
            Some(stuck.respell(stuck.span(stuck.at), "what happens when nothing drops follows `else`", "else"))
        }
        ("else", "if" | "try") => {
            let mistake = stuck.error(stuck.at, "the `else` of a `try` needs braces");
            Some(mistake.fix("add them", stuck.rest(), format!("{{ {} }}", stuck.source(stuck.rest()))))
        }
        _ => None,
    }
}

fn wrong_distinct(stuck: &Stuck) -> Option<Diagnostic> {
    stuck.is_action("distinct").then_some(())?;
    let (found, is_first) = (stuck.found(), stuck.at == stuck.action() + 1);
    let (title, help) = match stuck.kind(stuck.at)? {
        _ if is_first && found == "pick" => (
            "`distinct` needs braces, or a place after `pick`",
            "for no row twice, write `pick 2 distinct`; for no item twice, `distinct { pick … }`",
        ),
        kind if stuck.find("in").is_some() && (kind == Kind::Tag || matches!(found, "in" | "by")) => (
            "`distinct in` takes the name of a set, and nothing else",
            "the set's type says which items it is about: `state owned: set of #card`, then `distinct in owned { … }`",
        ),
        Kind::Word if is_first && !matches!(found, "x" | "by") && stuck.find("{").is_some() => (
            "`distinct` is followed by a `#tag`, `by`, `in` or its block",
            "write `distinct #gear { … }`, `distinct by item.group { … }`, or `distinct in owned { … }`",
        ),
        _ => return None,
    };
    Some(stuck.error(stuck.at, title).help(help))
}

fn wrong_set(stuck: &Stuck) -> Option<Diagnostic> {
    let keyword = stuck.action();
    (stuck.rule == Rule::declaration_entry && keyword > 0 && stuck.word(keyword) == "set").then_some(())?;
    if stuck.word(keyword + 1) != "of" {
        let mistake = stuck.error(keyword, "a set must say what it can hold");
        return stuck.is_declaration("state").then(|| mistake.help("write `set of #tag`, or `set of items`"));
    }
    if !stuck.is_declaration("state") {
        let mistake = stuck.error(keyword, "only state can be a set");
        return Some(mistake.fix("the engine can fill a set too, so write `state`", stuck.span(0), "state"));
    }
    (stuck.found() == "=").then(|| {
        let value = end_of(stuck.span(stuck.before())).to(stuck.rest());
        stuck.error(stuck.at, "a set starts empty, so it takes no first value").fix("remove it", value, "")
    })
}

fn wrong_item_pick(stuck: &Stuck) -> Option<Diagnostic> {
    (stuck.is_action("let") && stuck.find("pick").is_some_and(|pick| pick <= stuck.at) && stuck.found() != "if")
        .then_some(())?;
    let is_finished = stuck.wants(Rule::EOI) && stuck.find("from").is_some();
    (is_finished || stuck.wants(Rule::kw_from) || stuck.found() == "pick").then(|| {
        stuck
            .error(stuck.at, "a `let` picks one item, and drops nothing")
            .help("write `let card = pick from #tag where … weight …`, and drop it on a later line: `card x 2`")
    })
}

fn wrong_holds(stuck: &Stuck) -> Option<Diagnostic> {
    if matches!(stuck.found(), "contains" | "hold") && stuck.word(stuck.before()) == "item" {
        return Some(stuck.respell(stuck.span(stuck.at), "the test for a part is `holds`", "holds"));
    }
    (stuck.found() == "where" && stuck.word(stuck.at.wrapping_sub(2)) == "holds").then(|| {
        stuck
            .error(stuck.at, "a part with a condition needs parentheses")
            .help("write `item holds (#prefix where item.level > 5)`")
    })
}

fn wrong_opens(stuck: &Stuck) -> Option<Diagnostic> {
    stuck.is_declaration("item").then_some(())?;
    let opens = (2..=stuck.at).find(|position| stuck.word(*position) == "opens")?;
    (opens == stuck.at || stuck.at > opens + 1 && matches!(stuck.kind(stuck.at), Some(Kind::Tag | Kind::Text))).then(
        || {
            stuck
                .error(stuck.at, "`opens` goes after the label and the tags, and before the braces")
                .help("write `item chest \"Chest\" #rare opens chest_contents { price = 25 }`")
        },
    )
}

fn wrong_goal(stuck: &Stuck) -> Option<Diagnostic> {
    let rolls = stuck.find("rolls").filter(|_| stuck.is_declaration("assert"));
    (stuck.rule == Rule::goal_entry || rolls.is_some_and(|rolls| rolls < stuck.at)).then_some(())?;
    let (span, previous) = (stuck.span(stuck.at), stuck.word(stuck.before()));
    match (stuck.kind(stuck.at)?, stuck.found()) {
        (_, "of" | "until" | "to") if previous == "rolls" => {
            Some(stuck.respell(span, "a goal follows `rolls for`", "for"))
        }
        (_, "and" | "+") if stuck.wants(Rule::comma) => {
            let gap = end_of(stuck.span(stuck.before())).to(span);
            Some(stuck.error(stuck.at, "the terms of a goal are joined by commas").fix("write a comma", gap, ","))
        }
        (Kind::Tag, _) if matches!(previous, "all" | "every") => {
            Some(stuck.respell(stuck.span(stuck.before()), "one of every item with a tag is `each`", "each"))
        }
        (Kind::Number, _) if stuck.wants(Rule::times) => {
            Some(stuck.error(stuck.at, "a count needs an `x` before it").fix("add it", start_of(span), "x "))
        }
        (Kind::Number, count) if matches!(previous, "" | "for" | ",") => {
            Some(stuck.error(stuck.at, "the count comes after the item").help(format!("write `steel x {count}`")))
        }
        _ => None,
    }
}
