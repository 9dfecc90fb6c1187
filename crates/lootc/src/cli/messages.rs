//! Errors and warnings for people, for programs and for GitHub.

use crate::diagnostic::{Colours, Diagnostic, render_all};
use crate::source::{Files, Span};
use annotate_snippets::{Group, Level, Renderer};
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum MessageFormat {
    #[default]
    Human,
    Json,
    Github,
}

impl MessageFormat {
    pub fn write_diagnostics(self, all: &[Diagnostic], files: &Files, colours: Colours, write: &mut dyn FnMut(&str)) {
        let line = match self {
            Self::Human => return write(&render_all(all, files, colours)),
            Self::Json => json_line,
            Self::Github => annotation,
        };
        for batch in all.chunks(256) {
            write(&batch.iter().map(|diagnostic| line(diagnostic, files)).collect::<String>());
        }
    }

    /// An error that has no place in the rules.
    pub fn failure(self, message: &str, help: Option<&str>, colours: Colours) -> String {
        match self {
            Self::Human => {
                let error = Level::ERROR.primary_title(message);
                let titles = [error].into_iter().chain(help.map(|help| Level::HELP.primary_title(help)));
                let renderer = if colours == Colours::Ansi { Renderer::styled() } else { Renderer::plain() };
                titles.map(|title| renderer.render(&[Group::with_title(title)]) + "\n").collect()
            }
            Self::Json => format!("{}\n", json!({ "severity": "error", "message": message, "help": help })),
            Self::Github => {
                let help = help.map(|help| format!("\nhelp: {help}")).unwrap_or_default();
                format!("::error::{}\n", escape_message(&format!("{message}{help}")))
            }
        }
    }
}

fn severity(diagnostic: &Diagnostic) -> &'static str {
    if diagnostic.is_error() { "error" } else { "warning" }
}

/// The line and column of the first character, and of the one after the last.
fn ends(span: Span, files: &Files) -> [(usize, usize); 2] {
    [span, Span { start: span.end, ..span }].map(|end| files.position(end))
}

fn json_line(diagnostic: &Diagnostic, files: &Files) -> String {
    let placed = |mut object: Value, span: Span| {
        let [(line, column), (end_line, end_column)] = ends(span, files);
        object["file"] = json!(files.get(span.file).path);
        for (key, number) in [("line", line), ("column", column), ("end_line", end_line), ("end_column", end_column)] {
            object[key] = json!(number);
        }
        object
    };
    let head = json!({ "severity": severity(diagnostic), "code": diagnostic.code.name, "message": diagnostic.title });
    let mut object = placed(head, diagnostic.primary.span);
    object["label"] = json!(diagnostic.primary.text);
    object["notes"] = json!(diagnostic.notes);
    object["help"] = json!(diagnostic.help);
    object["related"] = diagnostic.related.iter().map(|to| placed(json!({ "label": to.text }), to.span)).collect();
    object["fixes"] = (diagnostic.fixes.iter())
        .map(|fix| placed(json!({ "title": fix.title, "replacement": fix.replacement }), fix.span))
        .collect();
    format!("{object}\n")
}

/// A workflow command, which GitHub Actions shows beside the line in a pull request.
fn annotation(diagnostic: &Diagnostic, files: &Files) -> String {
    let span = diagnostic.primary.span;
    let [(line, column), (end_line, end_column)] = ends(span, files);
    // Columns are allowed only within one line.
    let columns = if line == end_line { format!(",col={column},endColumn={end_column}") } else { String::new() };
    let mut lines = vec![diagnostic.title.clone()];
    lines.extend(Some(diagnostic.primary.text.clone()).filter(|label| !label.is_empty()));
    lines.extend(diagnostic.related.iter().map(|label| format!("{}: {}", files.place(label.span), label.text)));
    lines.extend(diagnostic.notes.iter().map(|note| format!("note: {note}")));
    let fixes = diagnostic.fixes.iter().map(|fix| &fix.title);
    lines.extend(diagnostic.help.iter().chain(fixes).map(|help| format!("help: {help}")));
    // GitHub keeps ten annotations a step. Of the others, its log shows the message alone.
    lines.push(format!("at {}:{column}", files.place(span)));
    format!(
        "::{} file={},line={line},endLine={end_line}{columns},title={}::{}\n",
        severity(diagnostic),
        escape_property(&files.get(span.file).path.replace(std::path::MAIN_SEPARATOR, "/")),
        diagnostic.code.name,
        escape_message(&lines.join("\n")),
    )
}

fn escape_message(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn escape_property(text: &str) -> String {
    escape_message(text).replace(':', "%3A").replace(',', "%2C")
}
