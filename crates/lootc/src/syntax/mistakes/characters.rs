//! Slips that can happen anywhere: signs from other languages, odd numbers, odd names.

use super::{Hint, Stuck, short};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::source::Span;
use crate::syntax::node::Rule;
use crate::syntax::quote::{quote_label, quote_name};
use crate::syntax::scan::Kind;

pub(super) const HINTS: &[Hint] = &[
    comment,
    digit_comma,
    bare_point,
    foreign_sign,
    single_quotes,
    odd_number,
    dashed_type,
    odd_name,
    stray_character,
];

/// What was typed, and what to type. Where one starts another, the longer is first.
#[rustfmt::skip]
const RESPELLINGS: &[(&str, &str)] = &[
    ("...", ".."), ("..=", ".."), ("…", ".."), ("—", ".."), ("~", ".."),
    ("===", "=="), ("!==", "!="), ("<>", "!="), ("≠", "!="), ("≤", "<="), ("=<", "<="), ("≥", ">="),
    ("&&", "and"), ("&", "and"), ("||", "or"), ("!=", "!="), ("!", "not"),
    ("**", "^"), ("×", "*"), ("·", "*"), ("÷", "/"), ("=>", ":"), ("->", ":"), (":=", "="),
    ("：", ":"), ("，", ","), ("；", ";"), ("％", "%"), ("（", "("), ("）", ")"), ("＝", "="), ("＃", "#"),
];

fn comment(stuck: &Stuck) -> Option<Diagnostic> {
    let rest = stuck.source(stuck.span(0).to(stuck.span(stuck.tokens.len())));
    let mark = ["--", "#"].into_iter().find(|mark| rest.starts_with(mark))?;
    let span = Span { end: stuck.span(0).start + mark.len() as u32, ..stuck.span(0) };
    let mistake = Diagnostic::new(codes::COMMENT_STYLE, span, format!("a comment starts with `//`, not `{mark}`"));
    let mistake = mistake.fix("if this is a comment, write `//`", span, "//");
    Some(match stuck.kind(0) {
        Some(Kind::Tag) if stuck.is_line() => {
            mistake.note(format!("to drop an item with this tag, write `pick from {}`", short(stuck.word(0))))
        }
        Some(Kind::Tag) => mistake.note(format!("to declare a tag, write `tag {}`", short(stuck.word(0)))),
        _ => mistake,
    })
}

fn digit_comma(stuck: &Stuck) -> Option<Diagnostic> {
    let scanned = stuck.reader.scanned;
    let outside_parentheses = scanned.outer_tokens(stuck.entry);
    let mut commas =
        outside_parentheses.filter(|&index| scanned.word(index) == "," && scanned.is_between_digits(index));
    let comma = commas.find(|&index| {
        scanned.word(index + 2) != "%" || scanned.word(index + 3) == ":" && index > stuck.tokens[0] + 1
    })?;
    let span = stuck.reader.token_span(comma);
    let title = "a comma between two digits could be a decimal comma or the end of an entry";
    let mistake =
        Diagnostic::new(codes::AMBIGUOUS_NUMBER, span, title).fix("to end the entry, add a space", span, ", ");
    Some(if scanned.kind(comma - 1) == Some(Kind::Number) {
        mistake.fix("for a decimal, write a point", span, ".")
    } else {
        mistake
    })
}

fn bare_point(stuck: &Stuck) -> Option<Diagnostic> {
    let is_number = |position| stuck.kind(position) == Some(Kind::Number);
    (stuck.found() == "." && stuck.word(stuck.before()) != "..").then_some(())?;
    let title = "a decimal point needs a digit on each side";
    match (is_number(stuck.before()) && stuck.is_joined(stuck.at), is_number(stuck.at + 1)) {
        (false, true) => Some(stuck.error(stuck.at, title).fix("add a zero", stuck.span(stuck.at), "0.")),
        (true, false) => Some(stuck.error(stuck.at, title).fix("leave it out", stuck.span(stuck.at), "")),
        _ => None,
    }
}

fn foreign_sign(stuck: &Stuck) -> Option<Diagnostic> {
    let starts =
        [stuck.before(), stuck.at].into_iter().filter(|&position| position == stuck.at || stuck.is_joined(stuck.at));
    let respelling = starts.map(|position| stuck.span(position)).find_map(|start| {
        let rest = stuck.source(start.to(stuck.span(stuck.tokens.len())));
        let (typed, meant) = RESPELLINGS.iter().find(|(typed, _)| rest.starts_with(typed))?;
        Some((Span { end: start.start + typed.len() as u32, ..start }, *typed, *meant))
    });
    let (span, typed, meant) = match (respelling, stuck.found()) {
        (Some(found @ (_, typed, meant)), _) if typed != meant && (typed != "×" || stuck.wants(Rule::operator)) => {
            found
        }
        (_, "=") if stuck.wants(Rule::operator) || stuck.wants(Rule::comparison) => {
            return Some(stuck.respell(stuck.span(stuck.at), "to compare two values, write `==`", "=="));
        }
        (_, "to") if stuck.wants(Rule::operator) || stuck.wants(Rule::dots) => (stuck.span(stuck.at), "to", ".."),
        _ => return None,
    };
    let padded = if meant.starts_with(char::is_alphabetic) { padded(stuck, span, meant) } else { meant.to_owned() };
    Some(stuck.respell(span, format!("`{typed}` is written `{meant}` in loot rules"), &padded))
}

/// A word, with spaces to keep it from its neighbours.
fn padded(stuck: &Stuck, span: Span, word: &str) -> String {
    let text = stuck.reader.scanned.text;
    let space = |has_one: bool| if has_one { "" } else { " " };
    let before = space(text[..span.start as usize].ends_with([' ', '(']));
    format!("{before}{word}{}", space(text[span.end as usize..].starts_with(' ')))
}

fn single_quotes(stuck: &Stuck) -> Option<Diagnostic> {
    let is_quote = |&position: &usize| matches!(stuck.word(position), "'" | "‘" | "’" | "«" | "»");
    Some(stuck.at).filter(|at| is_quote(at) && !stuck.is_joined(*at))?;
    let (open, close) = (stuck.span(stuck.at), stuck.span((stuck.at + 1..stuck.tokens.len()).rfind(is_quote)?));
    let label = quote_label(&stuck.reader.scanned.text[open.end as usize..close.start as usize]);
    Some(stuck.respell(open.to(close), "a label goes in double quotes", &label))
}

fn odd_number(stuck: &Stuck) -> Option<Diagnostic> {
    let found = stuck.found();
    let is_tag = found.starts_with('#') && stuck.kind(stuck.at) == Some(Kind::Other);
    let letters = found.trim_start_matches(|found: char| found.is_ascii_digit());
    (is_tag || stuck.kind(stuck.at) == Some(Kind::Number) && letters.contains(char::is_alphabetic)).then_some(())?;
    let mistake = stuck.error(stuck.at, format!("`{}` is neither a number nor a name", short(found)));
    let digits = &found[..found.len() - letters.len()];
    let after = |mark: char| letters.strip_prefix(mark).filter(|figures| figures.parse::<u32>().is_ok());
    let span = stuck.span(stuck.at);
    Some(if let Some(sides) = after('d') {
        mistake.help(format!("one die is `1..{sides}`; add several as `(1..{sides}) + (1..{sides})`"))
    } else if let Some(power) = after('e') {
        mistake.fix("write the power of ten", span, format!("({digits} * 10^{power})"))
    } else if letters == "x" {
        mistake.help(format!("the count comes after the item: `gem x {digits}`"))
    } else {
        let name = if is_tag { format!("#`{}`", &found[1..]) } else { format!("`{found}`") };
        mistake.fix("a name that starts with a digit goes in backticks", span, name)
    })
}

fn dashed_type(stuck: &Stuck) -> Option<Diagnostic> {
    let dash = (stuck.action() + 1..stuck.at).rfind(|&position| stuck.word(position) == "-")?;
    (stuck.wants(Rule::dots) && stuck.kind(dash - 1) == Some(Kind::Number)).then_some(())?;
    let mistake = Diagnostic::new(codes::AMBIGUOUS_RANGE, stuck.span(dash), "this is a subtraction, not a range");
    Some(mistake.fix("write a range with two dots", stuck.span(dash), ".."))
}

/// `iron-sword`, `mymod:ruby` or `wolf's_tooth`, where a name is declared or dropped.
fn odd_name(stuck: &Stuck) -> Option<Diagnostic> {
    let joins = |position: usize| {
        matches!(stuck.word(position), "-" | ":" | "." | "/" | "'" | "’")
            && (stuck.is_joined(position) && stuck.is_joined(position + 1))
            && matches!(stuck.kind(position + 1), Some(Kind::Word | Kind::Keyword | Kind::Number))
    };
    (joins(stuck.at) && matches!(stuck.kind(stuck.before()), Some(Kind::Word | Kind::Tag))).then_some(())?;
    let last = (stuck.at..).step_by(2).take_while(|&position| joins(position)).last()? + 1;
    let span = stuck.span(stuck.before()).to(stuck.span(last));
    let written = stuck.source(span);
    let name = written.trim_start_matches('#');
    let quoted = format!("{}{}", &written[..written.len() - name.len()], quote_name(name));
    let mistake =
        Diagnostic::new(codes::SYNTAX, span, format!("a name with `{}` in it goes in backticks", stuck.found()));
    Some(mistake.fix("add them", span, quoted))
}

fn stray_character(stuck: &Stuck) -> Option<Diagnostic> {
    let found = stuck.found().chars().next().filter(|_| stuck.kind(stuck.at) == Some(Kind::Other))?;
    let span = stuck.span(stuck.at);
    let error = |title: String| Diagnostic::new(codes::BAD_CHARACTER, span, title);
    Some(match found {
        '.' | '×' => return None,
        '%' => stuck
            .error(stuck.at, "`%` can only follow a number")
            .help("write `luck * 1%` for a percentage, and `mod(a, b)` for a remainder"),
        '?' => stuck
            .error(stuck.at, "`?` means nothing in loot rules")
            .help("to choose between two values, write `if condition then a else b`"),
        _ if found.is_ascii_graphic() => {
            error(format!("`{found}` means nothing in loot rules")).help("a name that holds it goes in backticks")
        }
        _ => error(format!("the character U+{:04X} means nothing in loot rules", u32::from(found)))
            .help("delete it, or put the name that holds it in backticks")
            .fix("delete it", span, ""),
    })
}
