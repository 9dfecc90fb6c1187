//! Phrases and comments to rows of text, not yet aligned.

use std::iter::Peekable;
use std::slice::Iter;

use super::align::{Row, Shape};
use super::spelling::{has_space_before, spell};
use crate::source::Span;
use crate::syntax::outline::{Form, Outline, Phrase, Role, Word};
use crate::syntax::{is_line_end, is_lone_comma};

pub(super) fn print(text: &str, outline: &Outline) -> Vec<Row> {
    let (phrases, comments) = (outline.phrases.iter().peekable(), outline.comments.iter().peekable());
    let mut printer = Printer { text, phrases, comments, rows: Vec::new(), done: 0, opens_block: true };
    printer.one_to_a_row(text.len(), 0, false);
    printer.rows
}

struct Printer<'a> {
    text: &'a str,
    phrases: Peekable<Iter<'a, Phrase>>,
    comments: Peekable<Iter<'a, Span>>,
    rows: Vec<Row>,
    /// How much of `text` is printed.
    done: usize,
    /// The next row is the first of its block, so no blank line goes before it.
    opens_block: bool,
}

impl<'a> Printer<'a> {
    fn row(&mut self) -> &mut Row {
        self.rows.last_mut().expect("a row is started before it is written to")
    }

    fn line_ends_before(&self, next: usize) -> usize {
        let gap = &self.text[self.done..next];
        gap.matches(is_line_end).count() - gap.matches("\r\n").count()
    }

    fn phrase_before(&mut self, end: usize) -> Option<&'a Phrase> {
        self.phrases.next_if(|phrase| (phrase.span.start as usize) < end)
    }

    fn has_comment_before(&mut self, end: usize) -> bool {
        self.comments.peek().is_some_and(|comment| (comment.start as usize) < end)
    }

    /// Starts a row for what is at `next`, keeping one blank line of any above it.
    fn start_row(&mut self, next: usize, depth: usize) {
        if !std::mem::take(&mut self.opens_block) && self.line_ends_before(next) > 1 {
            self.rows.push(Row::new(0));
        }
        self.rows.push(Row::new(depth));
    }

    fn comments_before(&mut self, end: usize, depth: usize) {
        while let Some(comment) = self.comments.next_if(|comment| (comment.start as usize) < end) {
            if self.rows.is_empty() || self.line_ends_before(comment.start as usize) > 0 {
                self.start_row(comment.start as usize, depth);
            }
            self.row().comment = self.text[comment.range()].trim_end().to_owned();
            self.done = comment.end as usize;
        }
    }

    /// Whether the comma after `phrase` is one that `chance-ends-at-comma` warns of. It stays, as any
    /// other separator would silence the warning and leave the mistake.
    fn ends_at_doubtful_comma(&mut self, phrase: &Phrase) -> bool {
        let has = |phrase: &Phrase, role| phrase.words.iter().any(|word| word.role == role);
        let is_open_ended = !has(phrase, Role::Braces) || self.has_keyword(&phrase.words, &["with"]);
        self.phrases.peek().is_some_and(|next| {
            let gap = self.text.get(phrase.span.end as usize..next.span.start as usize);
            let has_odds_alone = has(phrase, Role::Colon) && !has(next, Role::Colon);
            phrase.form == Form::Line && has_odds_alone && is_open_ended && gap.is_some_and(is_lone_comma)
        })
    }

    fn has_keyword(&self, words: &[Word], keywords: &[&str]) -> bool {
        words.iter().any(|word| word.role == Role::Keyword && keywords.contains(&&self.text[word.span.range()]))
    }

    /// The phrases and comments up to `end`.
    fn one_to_a_row(&mut self, end: usize, depth: usize, has_chances: bool) {
        while let Some(phrase) = self.phrase_before(end) {
            self.comments_before(phrase.span.start as usize, depth);
            self.start_row(phrase.span.start as usize, depth);
            let first = self.rows.len() - 1;
            let stops = self.phrase(phrase, depth);
            if has_chances
                && self.ends_at_doubtful_comma(phrase)
                && let Some(next) = self.phrase_before(end)
            {
                self.row().text.push_str(", ");
                self.phrase(next, depth);
            }
            let is_one_row = self.rows.len() == first + 1;
            let row = &mut self.rows[first];
            row.shape = match phrase.form {
                Form::MarkdownRule => Shape::Rule,
                Form::BandRow if is_one_row => Shape::Cells(stops),
                Form::Line | Form::Member if stops.len() == 1 && stops[0] < row.text.len() => Shape::Odds(stops[0]),
                _ => Shape::Plain,
            };
        }
        self.comments_before(end, depth);
    }

    /// Returns the places in its first row where padding may go.
    fn phrase(&mut self, phrase: &Phrase, depth: usize) -> Vec<usize> {
        let words = self.tidied(phrase);
        let has_chances =
            !self.has_keyword(&words, &["first", "pick", "match", "patch"]) || self.has_keyword(&words, &["with"]);
        let first_row = self.rows.len();
        let (mut stops, mut open) = (Vec::new(), 0usize);
        self.done = phrase.span.start as usize;
        for (at, word) in words.iter().enumerate() {
            open -= usize::from(word.role == Role::Close);
            if at > 0 {
                let continued = depth + if word.role == Role::Close { open } else { open.max(1) };
                self.before_word(&words, at, continued);
            }
            open += usize::from(matches!(word.role, Role::OpenList | Role::OpenGroup));
            let start = self.row().text.len();
            self.word(word, has_chances);
            match word.role {
                Role::Pipe if at > 0 => stops.push(start),
                Role::Colon if self.rows.len() == first_row => stops.push(start + 1),
                _ => {}
            }
        }
        self.done = self.done.max(words.last().map_or(phrase.span.end, |word| word.span.end) as usize);
        stops
    }

    /// Its words, less any needless last comma, and with a band row's outer bars.
    fn tidied(&self, phrase: &Phrase) -> Vec<Word> {
        let is_needless = |at: usize| {
            let closes_at_once =
                |next: &Word| next.role == Role::Close && !self.spans_lines(phrase.words[at].span.to(next.span));
            phrase.words[at].role == Role::Comma && phrase.words.get(at + 1).is_none_or(closes_at_once)
        };
        let mut words: Vec<Word> =
            (0..phrase.words.len()).filter(|&at| !is_needless(at)).map(|at| phrase.words[at]).collect();
        let bar = |at: u32| Word { role: Role::Pipe, span: Span { start: at, end: at, ..phrase.span } };
        if phrase.form == Form::BandRow && words[0].role != Role::Pipe {
            words.insert(0, bar(phrase.span.start));
        }
        if phrase.form == Form::BandRow && words[words.len() - 1].role != Role::Pipe {
            words.push(bar(phrase.span.end));
        }
        words
    }

    fn spans_lines(&self, span: Span) -> bool {
        self.text[span.range()].contains(is_line_end)
    }

    /// A space, or a new row `depth` levels in where the designer broke the line.
    fn before_word(&mut self, words: &[Word], at: usize, depth: usize) {
        let start = words[at].span.start as usize;
        let follows_block = words[at - 1].role == Role::Braces && &self.text[words[at].span.range()] == "else";
        let joins_up = words[at].role == Role::Braces || follows_block;
        if self.has_comment_before(start) || !joins_up && self.line_ends_before(start) > 0 {
            let depth = depth - usize::from(follows_block);
            self.comments_before(start, depth);
            self.rows.push(Row::new(depth));
        } else if has_space_before(self.text, words, at) {
            self.row().text.push(' ');
        }
    }

    fn word(&mut self, word: &Word, has_chances: bool) {
        match word.role {
            Role::Braces => self.braces(word.span, has_chances),
            Role::Pipe => self.row().text.push('|'),
            role => {
                let spelt = spell(role, &self.text[word.span.range()]);
                self.row().text.push_str(&spelt);
            }
        }
        self.done = word.span.end as usize;
    }

    /// `has_chances` tells that its lines are independent, not rows to choose among.
    fn braces(&mut self, span: Span, has_chances: bool) {
        let end = span.end as usize;
        let holds = self.phrases.peek().filter(|phrase| phrase.span.start < span.end).map(|phrase| phrase.form);
        let is_band = matches!(holds, Some(Form::BandRow | Form::MarkdownRule));
        self.row().text.push('{');
        self.done = span.start as usize + 1;
        if self.has_comment_before(end) || holds.is_some() && (is_band || self.spans_lines(span)) {
            let depth = self.row().depth;
            self.opens_block = true;
            self.one_to_a_row(end, depth + 1, has_chances);
            self.opens_block = false;
            self.rows.push(Row::new(depth));
        } else if holds.is_some() {
            self.on_this_row(end, has_chances);
        }
        self.row().text.push('}');
    }

    fn on_this_row(&mut self, end: usize, has_chances: bool) {
        let mut separator = " ";
        while let Some(phrase) = self.phrase_before(end) {
            self.row().text.push_str(separator);
            self.phrase(phrase, 0);
            let takes_comma = phrase.form == Form::Member || has_chances && self.ends_at_doubtful_comma(phrase);
            separator = if takes_comma { ", " } else { "; " };
        }
        self.row().text.push(' ');
    }
}
