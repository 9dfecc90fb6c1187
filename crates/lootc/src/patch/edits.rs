//! The edits of one `patch table`, each of which sees what those before it did.

use rustc_hash::FxHashMap;

use super::splice::Splices;
use super::targets::GUESSES;
use super::{Scale, Scales};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::source::Span;
use crate::syntax::ast::{Action, Block, Edit, EditKind, Line, Odds, Table, Target};
use crate::syntax::walk;
use crate::text::spelling;

/// The most lines that a message about an ambiguous target points at.
const SHOWN_LINES: usize = 6;

/// What a line does, as far as a patch can name it: whether it rolls, and which item or table.
type Key<'t> = (bool, &'t str);

/// The table's body once it is edited.
pub(super) fn edit<'a>(
    table: &Table,
    edits: &'a [Edit],
    scales: &mut Scales<'a>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Block {
    let mut editor = Editor {
        table,
        body: &table.body,
        lines: FxHashMap::default(),
        splices: Splices::default(),
        has_invalid: false,
        missed: 0,
        diagnostics,
    };
    editor.learn(&table.body.lines);
    let failed = edits.iter().filter(|edit| editor.apply(edit, scales).is_none()).count() > 0;
    let mut body = editor.splices.apply(editor.body, editor.diagnostics);
    if let Some(edit) = edits.first().filter(|_| failed) {
        // The table is not what was meant, so its odds prove nothing.
        body.lines.push(super::splice::line(Action::Invalid { binds: None }, edit.span));
    }
    body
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
    diagnostics: &'d mut Vec<Diagnostic>,
}

fn key(line: &Line) -> Option<Key<'_>> {
    match &line.action {
        Action::Drop { item, .. } => Some((false, &item.text)),
        Action::Roll { table, .. } => Some((true, &table.text)),
        _ => None,
    }
}

impl<'t> Editor<'t, '_> {
    fn apply<'a: 't>(&mut self, edit: &'a Edit, scales: &mut Scales<'a>) -> Option<()> {
        match &edit.kind {
            EditKind::Scale { target, by } => {
                let line = self.find(target)?;
                self.check_scalable(line, edit.span)?;
                scales.entry(line.span).or_default().push(Scale { by, span: edit.span });
            }
            EditKind::Replace { target, lines } => {
                let old = self.find(target)?;
                self.warn_of_shedding(old, lines, scales.contains_key(&old.span), edit.span);
                self.forget(old);
                self.learn(&lines.lines);
                self.splices.replaced.insert(old.span, &lines.lines);
            }
            EditKind::Remove(target) => {
                let old = self.find(target)?;
                self.forget(old);
                self.splices.replaced.insert(old.span, &[]);
            }
            EditKind::AddBeside { target, lines } => {
                let beside = self.find(target)?;
                self.learn(&lines.lines);
                self.splices.after.entry(beside.span).or_default().push(lines);
            }
            EditKind::Add(lines) => {
                self.warn_beside_pick(lines, edit.span);
                self.learn(&lines.lines);
                self.splices.appended.push(lines);
            }
            EditKind::ReplaceAll(body) => {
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
        let (Target::Item(name) | Target::Roll(name)) = target else { todo!("importer") };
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
        self.diagnostics.push(diagnostic);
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
        self.diagnostics.push(diagnostic.help("scale the other rows, or `replace` this one"));
        None
    }

    fn warn_of_shedding(&mut self, old: &Line, new: &Block, scaled: bool, edit: Span) {
        let lines = || new.lines.iter().filter(|line| !matches!(line.action, Action::Let { .. } | Action::Nothing));
        // If the same item comes back, that line is the heir. Otherwise any of them may be.
        let returns = lines().any(|line| key(line) == key(old));
        let heirs: Vec<_> = lines().filter(|line| !returns || key(line) == key(old)).collect();
        let has_condition =
            |line: &&Line| line.condition.is_some() || matches!(line.action, Action::If { .. } | Action::Match { .. });
        let odds = (old.odds.is_some() || scaled) && !heirs.iter().any(|line| line.odds.is_some());
        let condition = old.condition.as_ref().filter(|_| !heirs.iter().any(has_condition));
        let (lost, help) = match (odds, condition) {
            _ if heirs.is_empty() || heirs.iter().any(|line| matches!(line.action, Action::Invalid { .. })) => return,
            (true, Some(_)) => (
                "odds and condition",
                "write them on the new line too; `100%:` and `if true` say that they are meant to go",
            ),
            (true, None) => {
                ("odds", "write odds on the new line too; `100%:` says that it is meant to drop every time")
            }
            (false, Some(_)) => ("condition", "write it on the new line too; `if true` says that it is meant to go"),
            (false, None) => return,
        };
        let title = format!("this replacement leaves out the old line's {lost}");
        let diagnostic =
            Diagnostic::new(codes::SHEDS_ODDS, edit, title).related(old.span, "the whole of this line is replaced");
        let subjects = [&*self.table.name.text].into_iter().chain(key(old).map(|key| key.1)).map(str::to_string);
        self.diagnostics.push(diagnostic.help(help).about(subjects).about(self.tags()));
    }

    fn warn_beside_pick(&mut self, added: &Block, edit: Span) {
        let mut lines = self.body.lines.iter().filter(|line| !matches!(line.action, Action::Let { .. }));
        let (Some(only), None) = (lines.next(), lines.next()) else { return };
        let help = match &only.action {
            _ if added.lines.is_empty() => return,
            Action::Pick { rows, .. } => match rows.lines.iter().find_map(key) {
                Some((rolls, name)) => format!(
                    "to add rows to the pick, write `add beside {}{name} {{ … }}`",
                    if rolls { "roll " } else { "" }
                ),
                None => "to change the pick's rows, use `replace all { … }`".into(),
            },
            Action::PickFrom(_) => "to add an item to the pick, give it the tag: `patch item name #tag`".into(),
            _ => return,
        };
        let name = &self.table.name.text;
        let title = format!("these lines drop as well as the `pick` of `{name}`, not as choices in it");
        let pick = Span { end: only.action_span.start + "pick".len() as u32, ..only.action_span };
        let diagnostic = Diagnostic::new(codes::ADDS_BESIDE_PICK, edit, title).related(pick, "the table's only line");
        self.diagnostics.push(diagnostic.help(help).about([name.to_string()]).about(self.tags()));
    }

    fn tags(&self) -> Vec<String> {
        self.table.tags.iter().map(|tag| format!("#{}", tag.text)).collect()
    }
}
