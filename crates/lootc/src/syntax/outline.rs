//! A file as a list of entries and their words: what the formatter lays out and editors colour.

use super::layout::Entry;
use super::node::{Node, Nodes, Rule};
use super::reader::Reader;
use super::report::Report;
use super::scan;
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Span};

pub struct Outline {
    /// Every entry that fits the grammar, in order of where it starts.
    pub phrases: Vec<Phrase>,
    pub comments: Vec<Span>,
    pub mistakes: Vec<Diagnostic>,
}

pub struct Phrase {
    pub form: Form,
    pub span: Span,
    pub words: Vec<Word>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Declaration,
    /// A line, an edit or the arm of a `match` among lines.
    Line,
    /// A variant, an item's property or the arm of a `match` that gives a value.
    Member,
    BandRow,
    /// `|---|---|`, which has no words.
    MarkdownRule,
}

#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub role: Role,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Reserved, or special where it stands.
    Keyword,
    Name,
    Tag,
    Number,
    Label,
    /// `x` or `×`.
    Times,
    Operator,
    Minus,
    /// `..`, an en dash, or the `+` of `50+`.
    Dots,
    Dot,
    /// The `(` or `[` after a name.
    OpenList,
    OpenGroup,
    Close,
    Colon,
    Comma,
    Pipe,
    /// From `{` to `}`. The phrases in between follow this word's own.
    Braces,
}

pub fn outline(id: FileId, text: &str) -> Outline {
    let mut report = Report::new(id);
    let scanned = scan::scan(text, &mut report);
    let mut reader = Reader::new(&scanned, &mut report);
    reader.phrases = Some(Vec::new());
    reader.declarations();
    let mut phrases = reader.phrases.unwrap_or_default();
    phrases.sort_by_key(|phrase| phrase.span.start);
    let mut mistakes = Vec::new();
    report.finish(&mut mistakes);
    Outline { phrases, comments: scanned.comments, mistakes }
}

impl Reader<'_> {
    pub(super) fn record(&mut self, rule: Rule, parts: &Nodes) {
        let Some(mut phrases) = self.phrases.take() else { return };
        let form = match rule {
            Rule::declaration_entry => Form::Declaration,
            Rule::heading_entry | Rule::row_entry => Form::BandRow,
            Rule::variant_entry | Rule::tier_entry | Rule::property_entry | Rule::value_arm_entry => Form::Member,
            _ => Form::Line,
        };
        let mut words = Vec::new();
        self.collect_words(rule, parts.clone(), &mut words);
        phrases.push(Phrase { form, span: parts.entry_span(), words });
        self.phrases = Some(phrases);
    }

    pub(super) fn record_markdown_rule(&mut self, entry: &Entry) {
        let span = self.entry_span(entry);
        if let Some(phrases) = &mut self.phrases {
            phrases.push(Phrase { form: Form::MarkdownRule, span, words: Vec::new() });
        }
    }

    fn collect_words(&self, parent: Rule, parts: Nodes, words: &mut Vec<Word>) {
        for part in parts.filter(|part| part.rule() != Rule::EOI) {
            match part.parts() {
                inner if inner.left() > 0 => self.collect_words(part.rule(), inner, words),
                _ => words.push(Word { role: role(&part, parent), span: part.span() }),
            }
        }
    }
}

fn role(terminal: &Node, parent: Rule) -> Role {
    match (terminal.rule(), terminal.text()) {
        (Rule::name | Rule::field_name | Rule::table_name, _) => Role::Name,
        (Rule::tag, _) => Role::Tag,
        (Rule::number, _) => Role::Number,
        (Rule::text, _) => Role::Label,
        (Rule::times, _) => Role::Times,
        (_, "and" | "or" | "in" | "not") => Role::Keyword,
        (Rule::prefix, _) => Role::Minus,
        (Rule::and_up, _) | (_, ".." | "–") => Role::Dots,
        (Rule::operator | Rule::arithmetic | Rule::comparison | Rule::equals, _) => Role::Operator,
        (Rule::dot, _) => Role::Dot,
        (Rule::open, _) if matches!(parent, Rule::group | Rule::held) => Role::OpenGroup,
        (Rule::open | Rule::open_square, _) => Role::OpenList,
        (Rule::close | Rule::close_square, _) => Role::Close,
        (Rule::colon, _) => Role::Colon,
        (Rule::comma, _) => Role::Comma,
        (Rule::pipe, _) => Role::Pipe,
        (Rule::braces, _) => Role::Braces,
        _ => Role::Keyword,
    }
}
