//! Edits that each mean one line of one table. Each sees what those before it did.

use rustc_hash::FxHashMap;

use super::splice::{Change, Splices};
use super::targets::GUESSES;
use super::warnings::Warner;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::source::Span;
use crate::syntax::ast::{Action, Block, Edit, EditKind, Line, Odds, Scale, Table, Target};
use crate::syntax::walk;
use crate::text::spelling;

/// The most lines that a message about an ambiguous target points at.
const SHOWN_LINES: usize = 6;

/// What a line does, as far as a patch can name it: whether it rolls, and which item or table.
pub(super) type Key<'t> = (bool, &'t str);

/// The body once it is edited, and whether every edit could be made.
pub(super) fn edit(table: &Table, body: &Block, edits: &[Edit], warner: Warner) -> (Block, bool) {
    let (lines, splices) = (FxHashMap::default(), Splices::default());
    let mut editor = Editor { table, body, lines, splices, has_invalid: false, missed: 0, warner };
    editor.learn(&body.lines);
    let failures = edits.iter().filter(|edit| editor.apply(edit).is_none()).count();
    (editor.splices.apply(editor.body, editor.warner.diagnostics), failures == 0)
}

struct Editor<'t, 'd> {
    table: &'t Table,
    body: &'t Block,
    /// The lines that are there now.
    lines: FxHashMap<Key<'t>, Vec<&'t Line>>,
    splices: Splices<'t>,
    /// Some line could not be read, and may be the one that an edit names.
    has_invalid: bool,
    missed: usize,
    warner: Warner<'t, 'd>,
}

pub(super) fn key(line: &Line) -> Option<Key<'_>> {
    match &line.action {
        Action::Drop { item, .. } => Some((false, &item.text)),
        Action::Roll { table, .. } => Some((true, &table.text)),
        _ => None,
    }
}

impl<'t> Editor<'t, '_> {
    fn apply(&mut self, edit: &'t Edit) -> Option<()> {
        match &edit.kind {
            EditKind::Scale { target, by } => {
                let line = self.find(target)?;
                self.check_scalable(line, edit.span)?;
                let scale = Scale { by: by.clone(), span: edit.span, stops_at_certain: false };
                self.splices.changed.entry(line.span).or_default().push(Change::Scale(scale));
            }
            EditKind::Replace { target, lines } => {
                let old = self.find(target)?;
                let is_scaled = !old.scales.is_empty() || self.splices.changed.contains_key(&old.span);
                self.warner.shedding(self.table, old, lines, is_scaled, edit.span);
                self.warner.overwriting(self.table, std::slice::from_ref(old), edit.span);
                self.forget(old);
                self.learn(&lines.lines);
                self.splices.replaced.insert(old.span, &lines.lines);
            }
            EditKind::Remove(target) => {
                let old = self.find(target)?;
                self.warner.overwriting(self.table, std::slice::from_ref(old), edit.span);
                self.forget(old);
                self.splices.replaced.insert(old.span, &[]);
            }
            EditKind::AddBeside { target, lines } => {
                let beside = self.find(target)?;
                self.learn(&lines.lines);
                self.splices.after.entry(beside.span).or_default().push(lines);
            }
            EditKind::Add(lines) => {
                self.warner.beside_pick(self.table, self.body, lines, edit.span);
                self.learn(&lines.lines);
                self.splices.appended.push(lines);
            }
            EditKind::ReplaceAll(body) => {
                self.warner.overwriting(self.table, &self.body.lines, edit.span);
                (self.body, self.lines, self.splices) = (body, FxHashMap::default(), Splices::default());
                self.learn(&body.lines);
            }
            EditKind::Invalid => {
                self.has_invalid = true;
                return None;
            }
        }
        Some(())
    }

    fn learn(&mut self, lines: &'t [Line]) {
        walk::each_line(lines, &mut |line, _| {
            self.has_invalid |= matches!(line.action, Action::Invalid { .. });
            if let Some(key) = key(line) {
                self.lines.entry(key).or_default().push(line);
            }
        });
    }

    /// Forgets a line that is gone, and those in its `with`, where earlier edits may have put more.
    fn forget(&mut self, gone: &'t Line) {
        let mut waiting = vec![std::slice::from_ref(gone)];
        while let Some(lines) = waiting.pop() {
            walk::each_line(lines, &mut |line, _| {
                if let Some(alike) = key(line).and_then(|key| self.lines.get_mut(&key)) {
                    alike.retain(|other| other.span != line.span);
                }
                if line.span != gone.span {
                    waiting.extend(self.splices.put_at(line.span));
                }
            });
        }
    }

    fn find(&mut self, target: &'t Target) -> Option<&'t Line> {
        let (Target::Item(name) | Target::Roll(name)) = target else { return None };
        let key = (matches!(target, Target::Roll(_)), &*name.text);
        let (table, does) = (&self.table.name.text, format!("{} `{}`", if key.0 { "rolls" } else { "drops" }, key.1));
        let diagnostic = match self.lines.get(&key).map_or(&[][..], Vec::as_slice) {
            [only] => return Some(only),
            [] if self.has_invalid => return None,
            [] => {
                self.missed += 1;
                Diagnostic::new(codes::MISSING_TARGET, name.span, format!("no line of `{table}` {does}"))
                    .related(self.table.name.span, "the table is declared here")
                    .help(self.help_for_missing(key))
            }
            several => {
                let title = format!("more than one line of `{table}` {does}, so this edit could mean any of them");
                let diagnostic = Diagnostic::new(codes::AMBIGUOUS_TARGET, name.span, title);
                let shown = several.iter().take(SHOWN_LINES);
                shown
                    .fold(diagnostic, |diagnostic, line| diagnostic.related(line.span, format!("this line {does}")))
                    .help("use `replace all { … }`, or give the line a private table of its own in the base rules")
            }
        };
        self.warner.diagnostics.push(diagnostic);
        None
    }

    fn help_for_missing(&self, (rolls, name): Key) -> String {
        let present = |key: &Key| self.lines.get(key).is_some_and(|lines| !lines.is_empty());
        let known = self.lines.keys().filter(|key| key.0 == rolls && present(key)).map(|key| key.1);
        if present(&(!rolls, name)) {
            return format!("write `{}{name}`", if rolls { "" } else { "roll " });
        }
        match (self.missed <= GUESSES).then(|| spelling::nearest(name, known)).flatten() {
            Some(guess) => format!("did you mean `{guess}`?"),
            None => "an edit sees this table's own lines, not those of the tables it rolls; if the line is gone, remove the edit".into(),
        }
    }

    fn check_scalable(&mut self, line: &Line, edit: Span) -> Option<()> {
        let Some(Odds::Rest(rest)) = line.odds else { return Some(()) };
        let diagnostic = Diagnostic::new(codes::SCALES_REST, edit, "a `rest:` row has no odds of its own to scale")
            .related(rest, "it takes what the other rows leave");
        self.warner.diagnostics.push(diagnostic.help("scale the other rows, or `replace` this one"));
        None
    }
}
