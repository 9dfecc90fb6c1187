//! Slips in declarations.

use super::{Hint, Stuck, end_of, short, start_of};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::syntax::keywords::{self, Position};
use crate::syntax::node::Rule;
use crate::syntax::scan::Kind;
use crate::text::spelling::nearest;

pub(super) const HINTS: &[Hint] =
    &[not_a_declaration, empty_cell, keyword_as_name, missing_sign, label_out_of_place, spaced_name];

fn not_a_declaration(stuck: &Stuck) -> Option<Diagnostic> {
    (stuck.rule == Rule::declaration_entry && stuck.at == 0).then_some(())?;
    let found = stuck.found();
    if let Some(word) = nearest(found, keywords::at(&[Position::Declaration]).chain(["private"])) {
        return Some(stuck.respell(stuck.span(0), format!("no declaration starts with `{}`", short(found)), word));
    }
    if found == "let" {
        return Some(stuck.respell(stuck.span(0), "outside a table, a named value is a `formula`", "formula"));
    }
    if stuck.reader.fits_as_line(stuck.entry) {
        let mistake = Diagnostic::new(
            codes::SYNTAX,
            stuck.span(0).to(stuck.span(stuck.tokens.len() - 1)),
            "this line is outside any table",
        );
        return Some(mistake.help("put it between the braces of a `table NAME { … }`"));
    }
    let mistake = stuck.error(0, format!("no declaration starts with `{}`", short(found)));
    let words: Vec<_> = keywords::at(&[Position::Declaration]).collect();
    Some(mistake.help(format!("start with one of: {}; a comment starts with `//`", words.join(", "))))
}

fn empty_cell(stuck: &Stuck) -> Option<Diagnostic> {
    let is_empty = stuck.found() == "|" || stuck.found() == "-" || stuck.word(stuck.before()) == "-";
    (matches!(stuck.rule, Rule::row_entry | Rule::heading_entry) && is_empty).then_some(())?;
    let cell =
        (0..stuck.at).rfind(|&position| stuck.word(position) != "-").filter(|&position| stuck.word(position) == "|")?;
    let mistake = Diagnostic::new(codes::BAND_SHAPE, stuck.span(cell).to(stuck.span(stuck.at)), "this cell is empty");
    Some(mistake.help("every column needs a heading, and every cell a value, such as `0`"))
}

fn keyword_as_name(stuck: &Stuck) -> Option<Diagnostic> {
    let is_reserved = |position| stuck.kind(position) == Some(Kind::Keyword);
    let wants_name =
        [Rule::name, Rule::table_name, Rule::item, Rule::parameter, Rule::target].iter().any(|&rule| stuck.wants(rule));
    let ends_soon = |position: usize| matches!(stuck.word(position + 1), "" | "x" | "×" | "=" | "|" | ":" | "," | ")");
    let action = stuck.action();
    let position = if stuck.is_line() && is_reserved(action) && stuck.at <= action + 2 && stuck.word(action + 1) == "x"
    {
        action
    } else if is_reserved(stuck.at)
        && (wants_name && !stuck.is_line() || ends_soon(stuck.at) && !stuck.wants(Rule::EOI))
    {
        stuck.at
    } else {
        return None;
    };
    let (word, span) = (stuck.word(position), stuck.span(position));
    let mistake = Diagnostic::new(
        codes::KEYWORD_AS_NAME,
        span,
        format!("`{word}` is a keyword, so it cannot be a name as it stands"),
    );
    (word != "else").then(|| mistake.fix("put it in backticks", span, format!("`{word}`")))
}

fn missing_sign(stuck: &Stuck) -> Option<Diagnostic> {
    let (found, span) = (stuck.found(), stuck.span(stuck.at));
    if stuck.wants(Rule::equals) && matches!(found, ":" | "==") {
        let gap = end_of(stuck.span(stuck.before())).to(span);
        return Some(stuck.error(stuck.at, format!("a value is given with `=`, not `{found}`")).fix(
            "write `=`",
            gap,
            " =",
        ));
    }
    if stuck.word(0) == "tag" && stuck.rule == Rule::declaration_entry && stuck.kind(stuck.at) == Some(Kind::Word) {
        return Some(stuck.error(stuck.at, "a tag starts with `#`").fix("add it", start_of(span), "#"));
    }
    let is_variable = stuck.rule == Rule::declaration_entry && stuck.wants(Rule::colon);
    if is_variable && stuck.find(":").is_none() && matches!(stuck.kind(stuck.at), Some(Kind::Number | Kind::Word)) {
        let mistake = stuck.error(stuck.at, "a `:` is missing between the name and its type");
        return Some(mistake.fix("add it", end_of(stuck.span(stuck.before())), ":"));
    }
    None
}

fn label_out_of_place(stuck: &Stuck) -> Option<Diagnostic> {
    (stuck.kind(stuck.at) == Some(Kind::Text)).then_some(())?;
    if stuck.rule == Rule::declaration_entry && stuck.kind(stuck.before()) == Some(Kind::Tag) {
        return Some(stuck.error(stuck.at, "the label goes before the tags").help("write `item gem \"Gem\" #rare`"));
    }
    (!stuck.wants(Rule::EOI) && !stuck.wants(Rule::braces) || stuck.wants(Rule::name)).then(|| {
        stuck.error(stuck.at, "text in quotes is only ever a label, or the value of a `text` property").help(
            "write a name with no quotes, or in backticks if it has spaces; a label follows the name that it is for",
        )
    })
}

/// `health potion`.
fn spaced_name(stuck: &Stuck) -> Option<Diagnostic> {
    let is_word = |position| stuck.kind(position) == Some(Kind::Word) && !is_times(stuck.word(position));
    let first = stuck.before();
    let is_named_here = match stuck.rule {
        Rule::declaration_entry => {
            stuck.word(0) != "assert" && (first == 1 || stuck.word(first.wrapping_sub(1)) == ",")
        }
        Rule::heading_entry | Rule::variant_entry | Rule::tier_entry => true,
        _ => stuck.is_line() && first == stuck.action() && stuck.find("{").is_none(),
    };
    (is_named_here && is_word(first) && is_word(stuck.at)).then_some(())?;
    let last = (stuck.at..).take_while(|&position| is_word(position)).last()?;
    let span = stuck.span(first).to(stuck.span(last));
    let words: Vec<&str> = (first..=last).map(|position| stuck.word(position).trim_matches('`')).collect();
    let mistake =
        Diagnostic::new(codes::SYNTAX, span, format!("`{}` is more than one word", short(stuck.source(span))));
    let mistake = mistake.fix("for one name, join them", span, words.join("_"));
    let could_be_list =
        stuck.is_line() || stuck.word(0) == "item" || matches!(stuck.rule, Rule::variant_entry | Rule::tier_entry);
    Some(if could_be_list { mistake.fix("for several, add commas", span, words.join(", ")) } else { mistake })
}

fn is_times(word: &str) -> bool {
    word.trim_end_matches(|found: char| found.is_ascii_digit()).eq_ignore_ascii_case("x")
}
