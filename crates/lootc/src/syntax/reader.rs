//! Hands entries to the grammar, and reports those that it refuses.

use super::layout::{Entry, Level};
use super::node::{Nodes, Rule, Skeleton};
use super::outline::Phrase;
use super::report::Report;
use super::scan::{Kind, Scanned};
use super::{limits, mistakes};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::limits::NESTING;
use crate::source::Span;

/// Builds one file's tree. Each kind of node has its methods in a file of its own.
pub(super) struct Reader<'a> {
    pub scanned: &'a Scanned<'a>,
    pub report: &'a mut Report,
    /// Operators and `else if`s around the value that is being built.
    pub chain: usize,
    /// Between `(` and `)`, where a comma separates arguments.
    pub in_parentheses: bool,
    /// Entries of this declaration that were refused. One may be why a later `}` closes nothing.
    pub refusals: usize,
    /// Kept only for an outline.
    pub phrases: Option<Vec<Phrase>>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(scanned: &'a Scanned<'a>, report: &'a mut Report) -> Self {
        Self { scanned, report, chain: 0, in_parentheses: false, refusals: 0, phrases: None }
    }

    pub(super) fn source(&self, span: Span) -> &'a str {
        &self.scanned.text[span.range()]
    }

    pub(super) fn token_span(&self, index: usize) -> Span {
        self.report.span(self.scanned.tokens[index].range())
    }

    pub(super) fn entry_span(&self, entry: &Entry) -> Span {
        self.token_span(entry.tokens.start).to(self.token_span(entry.tokens.end - 1))
    }

    /// Calls `visit` with each entry between a `{` and its `}`.
    pub(super) fn each_inside(&mut self, brace: usize, level: Level, mut visit: impl FnMut(&mut Self, &Entry)) {
        let outer = std::mem::take(&mut self.in_parentheses);
        let mut refused: Option<Entry> = None;
        for entry in self.scanned.entries(self.scanned.inside(brace), level) {
            if self.report.is_full() {
                break;
            }
            if refused.as_ref().is_some_and(|above| self.hangs_from(&entry, above)) {
                continue;
            }
            let before = self.refusals;
            visit(self, &entry);
            refused = (self.refusals > before && self.braces_of(&entry).is_empty()).then_some(entry);
        }
        self.in_parentheses = outer;
    }

    /// Whether an entry is indented under another, like the rows of a `pick` that lacks its `{`.
    fn hangs_from(&self, entry: &Entry, above: &Entry) -> bool {
        let [entry, above] = [entry, above].map(|entry| entry.tokens.start);
        let starts_line = |index: usize| self.scanned.tokens[index].starts_line;
        starts_line(entry) && starts_line(above) && self.scanned.indent(entry) > self.scanned.indent(above)
    }

    /// Whether the grammar would take this as a line of a table.
    pub(super) fn fits_as_line(&self, entry: &Entry) -> bool {
        let skeleton = Skeleton::new(self.scanned, entry, self.entry_span(entry).file);
        [Rule::odds_line_entry, Rule::line_entry].into_iter().any(|rule| skeleton.parse(rule).is_ok())
    }

    /// Whether the end of these braces is only a guess.
    pub(super) fn is_unclosed(&self, brace: usize) -> bool {
        self.scanned.word(self.scanned.inside(brace).end).is_empty()
    }

    /// The `{` of each pair of braces in an entry.
    pub(super) fn braces_of(&self, entry: &Entry) -> Vec<usize> {
        self.scanned.own_tokens(entry).filter(|&index| self.scanned.kind(index) == Some(Kind::OpenBrace)).collect()
    }

    /// What `build` makes of the entry, or nothing if it does not fit `rule`, which is then reported.
    pub(super) fn read<T>(
        &mut self,
        entry: &Entry,
        rule: Rule,
        build: impl FnOnce(&mut Self, Nodes) -> T,
    ) -> Option<T> {
        let mistake = match self.vet(entry) {
            Err(mistake) => mistake.map(|mistake| *mistake),
            Ok(()) => match Skeleton::new(self.scanned, entry, self.entry_span(entry).file).parse(rule) {
                Ok(parts) => {
                    self.record(rule, &parts);
                    return Some(build(self, parts));
                }
                Err(failure) => Some(mistakes::explain(self, entry, rule, &failure)),
            },
        };
        if let Some(mistake) = mistake {
            self.report.add(mistake);
        }
        self.refusals += 1;
        None
    }

    /// Refuses what must not reach the grammar, with a mistake unless one was reported already.
    fn vet(&self, entry: &Entry) -> Result<(), Option<Box<Diagnostic>>> {
        let scanned = self.scanned;
        if scanned.own_tokens(entry).any(|index| scanned.kind(index) == Some(Kind::Bad)) {
            return Err(None);
        }
        let mut open_ifs = 0usize;
        for (count, index) in scanned.own_tokens(entry).enumerate() {
            let token = scanned.tokens[index];
            let refuse = |code, title: String, help: &str| {
                Err(Some(Box::new(self.report.error(code, token.range(), title).help(help))))
            };
            match (token.kind, scanned.word(index)) {
                (Kind::StrayBrace, _) if self.refusals > 0 => return Err(None),
                (Kind::StrayBrace, _) => {
                    return refuse(
                        codes::UNCLOSED,
                        "this `}` closes nothing".into(),
                        "remove it, or add the `{` above",
                    );
                }
                (Kind::Open, bracket) if token.partner == 0 => {
                    let help = format!("add a `{}`", if bracket == "(" { ')' } else { ']' });
                    return refuse(codes::UNCLOSED, format!("this `{bracket}` is never closed"), &help);
                }
                (Kind::Keyword, "if") => open_ifs += 1,
                (Kind::Keyword, "else") => open_ifs = open_ifs.saturating_sub(1),
                _ => {}
            }
            if open_ifs > NESTING {
                let title = format!("`if`s are nested more than {NESTING} deep");
                return refuse(codes::TEXT_LIMIT, title, "move the inner part into a formula");
            }
            if count == limits::ENTRY_TOKENS {
                let title = format!("this line has more than {} words and signs", limits::ENTRY_TOKENS);
                return refuse(codes::TEXT_LIMIT, title, "split it into several");
            }
        }
        Ok(())
    }

    /// Runs `build` under `links` more operators, unless the tree would grow too deep.
    pub(super) fn chained<T>(&mut self, links: usize, span: Span, build: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.chain + links > limits::CHAIN {
            let title = format!("more than {} operators or `else if`s are chained here", limits::CHAIN);
            let start = Span { end: span.start, ..span };
            let mistake = Diagnostic::new(codes::TEXT_LIMIT, start, title);
            self.report.add(mistake.help("use a `match` or a band, or split it into formulas"));
            return None;
        }
        self.chain += links;
        let built = build(self);
        self.chain -= links;
        Some(built)
    }
}
