//! Names, labels and numbers.

use dashu_int::UBig;
use unicode_normalization::UnicodeNormalization;

use super::ast::{ExprKind, Name, Text};
use super::limits;
use super::node::{Node, Rule};
use super::quote::is_name;
use super::reader::Reader;
use super::scan::{Kind, is_refused};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::number::Number;
use crate::source::Span;

impl Reader<'_> {
    pub(super) fn name(&mut self, node: &Node) -> Name {
        let name = self.name_at(node.span());
        if !is_name(&name.text) {
            let mistake = self.control_character(name.span, "name").unwrap_or_else(|| {
                if name.text.trim().is_empty() {
                    return Diagnostic::new(codes::SYNTAX, name.span, "a name cannot be empty");
                }
                too_long(name.span, "name", limits::NAME_BYTES, "bytes")
            });
            self.report.add(mistake);
        }
        name
    }

    /// Every part of `node` that is a `rule`, as a name.
    pub(super) fn names(&mut self, node: &Node, rule: Rule) -> Vec<Name> {
        node.parts().only(rule).map(|name| self.name(&name)).collect()
    }

    /// What a token of a refused entry would be as a name.
    pub(super) fn seeming_name(&self, index: usize) -> Option<Name> {
        let could_be = matches!(self.scanned.kind(index)?, Kind::Word | Kind::Keyword | Kind::Tag | Kind::Bad);
        could_be.then(|| self.name_at(self.token_span(index)))
    }

    fn name_at(&self, span: Span) -> Name {
        let written = self.source(span);
        let bare = written.strip_prefix('#').unwrap_or(written).trim_matches('`');
        Name { text: if bare.is_ascii() { bare.into() } else { bare.nfc().collect::<String>().into() }, span }
    }

    pub(super) fn label(&mut self, owner: &Node) -> Option<Text> {
        let span = owner.part(Rule::text)?.span();
        let mut inside = self.source(span).chars();
        inside.next();
        inside.next_back();
        let (text, unknown_escape) = unescape(inside.as_str());
        let mistake = if text.len() > limits::LABEL_BYTES {
            Some(too_long(span, "label", limits::LABEL_BYTES, "bytes"))
        } else if let Some(escape) = unknown_escape.filter(|&escape| !is_refused(escape)) {
            let mistake = Diagnostic::new(codes::BAD_CHARACTER, span, format!("`\\{escape}` means nothing in a label"));
            Some(mistake.help("write `\\\\` for a backslash and `\\\"` for a quote; a label is one line"))
        } else {
            self.control_character(span, "label")
        };
        mistake.into_iter().for_each(|mistake| self.report.add(mistake));
        Some(Text { text, span })
    }

    fn control_character(&self, span: Span, place: &str) -> Option<Diagnostic> {
        let (offset, found) = self.source(span).char_indices().find(|&(_, found)| is_refused(found))?;
        let at = span.start as usize + offset;
        let title = format!("a {place} cannot hold the control character U+{:04X}", u32::from(found));
        Some(self.report.error(codes::BAD_CHARACTER, at..at + found.len_utf8(), title).help("delete it"))
    }

    pub(super) fn number(&mut self, node: &Node) -> ExprKind {
        let written = node.text();
        let figures = written.trim_end_matches(['%', ' ']);
        let percent = figures.len() < written.len();
        if !percent && let Ok(whole) = figures.parse::<u64>() {
            return ExprKind::Number { value: whole.into(), percent };
        }
        let mistake = if figures.bytes().filter(u8::is_ascii_digit).count() > limits::DIGITS {
            too_long(node.span(), "number", limits::DIGITS, "digits")
        } else if !percent && looks_grouped(figures) {
            thousand_or_one(node.span(), figures, self.in_parentheses)
        } else if self.in_parentheses && figures.contains(',') {
            one_value_or_two(node.span(), figures)
        } else {
            return ExprKind::Number { value: value_of(figures, percent), percent };
        };
        self.report.add(mistake);
        ExprKind::Invalid
    }
}

/// The text, and the first escape that is not known.
fn unescape(inside: &str) -> (String, Option<char>) {
    let (mut text, mut unknown) = (String::with_capacity(inside.len()), None);
    let mut characters = inside.chars();
    while let Some(character) = characters.next() {
        let escaped = if character == '\\' { characters.next() } else { None };
        unknown = unknown.or(escaped.filter(|escaped| !matches!(escaped, '\\' | '"' | '“' | '”')));
        text.push(escaped.unwrap_or(character));
    }
    (text, unknown)
}

fn value_of(figures: &str, percent: bool) -> Number {
    let digits = |text| str::bytes(text).filter(u8::is_ascii_digit);
    let places = figures.split_once(['.', ',']).map_or(0, |(_, places)| digits(places).count());
    let whole = digits(figures).fold(UBig::ZERO, |sum, digit| sum * 10u8 + (digit - b'0'));
    Number::from_parts(whole.into(), UBig::from(10u8).pow(places + if percent { 2 } else { 0 }))
}

fn too_long(span: Span, what: &str, limit: usize, unit: &str) -> Diagnostic {
    let title = format!("this {what} is longer than the limit of {limit} {unit}");
    Diagnostic::new(codes::TEXT_LIMIT, Span { end: span.start, ..span }, title).help("shorten it")
}

fn looks_grouped(figures: &str) -> bool {
    let Some((first, rest)) = figures.split_once(['.', ',']) else { return false };
    first.len() <= 3
        && !first.starts_with('0')
        && !figures.contains('_')
        && rest.split(['.', ',']).all(|group| group.len() == 3)
}

fn thousand_or_one(span: Span, figures: &str, in_parentheses: bool) -> Diagnostic {
    let whole = figures.replace(['.', ','], "");
    let one_mark = whole.len() + 1 == figures.len();
    let title = if one_mark {
        format!("`{figures}` is a whole number in some countries and a decimal in others")
    } else {
        format!("`{figures}` has marks between its thousands")
    };
    let mut mistake = Diagnostic::new(codes::AMBIGUOUS_NUMBER, span, title);
    mistake = mistake.fix("for the whole number, leave out the mark", span, whole);
    if one_mark {
        mistake = mistake.fix("for the decimal, add a zero", span, figures.replace(',', ".") + "0");
    }
    if in_parentheses && figures.contains(',') {
        mistake = mistake.fix("for separate values, add a space", span, figures.replace(',', ", "));
    }
    mistake
}

fn one_value_or_two(span: Span, figures: &str) -> Diagnostic {
    Diagnostic::new(codes::AMBIGUOUS_NUMBER, span, format!("`{figures}%` could be one value or two"))
        .label("inside parentheses, a comma also separates values")
        .fix("for one value, write a point", span, figures.replace(',', ".") + "%")
        .fix("for two, add a space", span, figures.replace(',', ", ") + "%")
}
