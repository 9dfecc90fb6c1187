//! Edits that are allowed, and probably do not do what was meant.

use super::edits::key;
use crate::diagnostic::{Diagnostic, codes};
use crate::source::{Files, Span};
use crate::syntax::ast::{Action, Block, Line, Table};
use crate::syntax::walk;

pub(super) struct Warner<'f, 'd> {
    pub files: &'f Files,
    pub diagnostics: &'d mut Vec<Diagnostic>,
}

impl Warner<'_, '_> {
    /// Gives a warning that `loot.toml` can silence by the table's name or tags.
    pub(super) fn about(&mut self, table: &Table, diagnostic: Diagnostic) {
        let tags = table.tags.iter().map(|tag| format!("#{}", tag.text));
        self.diagnostics.push(diagnostic.about([table.name.text.to_string()]).about(tags));
    }

    /// The warning for a patch that takes away `what`, if a `--patch` before its own wrote that at `earlier`.
    pub(super) fn clash(&self, what: &str, earlier: Span, patch: Span) -> Option<Diagnostic> {
        let layer = |span: Span| self.files.get(span.file).layer;
        (1..layer(patch)).contains(&layer(earlier)).then(|| {
            Diagnostic::new(codes::PATCH_OVERWRITES, patch, format!("this undoes what an earlier patch did to {what}"))
                .related(earlier, "this no longer has any effect")
                .note("the last layer wins, so the result depends on the order of the `--patch` flags")
        })
    }

    /// An edit replaces or removes these lines.
    pub(super) fn overwriting(&mut self, table: &Table, old: &[Line], edit: Span) {
        let mut written = Vec::new();
        walk::each_line(old, &mut |line, _| {
            written.extend(line.scales.iter().map(|scale| scale.span).chain([line.span]));
            if let Action::PickFrom(pick) = &line.action {
                written.extend(pick.weight.iter().chain(&pick.items.filter).map(|part| part.span));
            }
        });
        let what = format!("`{}`", table.name.text);
        if let Some(diagnostic) = written.into_iter().find_map(|earlier| self.clash(&what, earlier, edit)) {
            self.about(
                table,
                diagnostic.help("to keep both changes, use `scale` or `add beside`, or join the two patches"),
            );
        }
    }

    pub(super) fn shedding(&mut self, table: &Table, old: &Line, new: &Block, scaled: bool, edit: Span) {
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
        self.about(table, diagnostic.help(help).about(key(old).map(|key| key.1.to_owned())));
    }

    pub(super) fn beside_pick(&mut self, table: &Table, body: &Block, added: &Block, edit: Span) {
        let mut lines = body.lines.iter().filter(|line| !matches!(line.action, Action::Let { .. }));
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
        let name = &table.name.text;
        let title = format!("these lines drop as well as the `pick` of `{name}`, not as choices in it");
        let pick = Span { end: only.action_span.start + "pick".len() as u32, ..only.action_span };
        let diagnostic = Diagnostic::new(codes::ADDS_BESIDE_PICK, edit, title).related(pick, "the table's only line");
        self.about(table, diagnostic.help(help));
    }
}
