//! Phrases that errors and warnings share.

use super::findings::Clue;
use crate::model::{About, ItemId, Model, NumberKind, TagId, Type, Variable};
use crate::number::Number;
use crate::source::{Files, Span};
use crate::text::number::show;
use crate::text::words::listed;

/// Longer text is not quoted.
const LONGEST_QUOTE: usize = 48;

#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub files: &'a Files,
    pub model: &'a Model,
}

pub(super) fn covers(outer: Span, inner: Span) -> bool {
    outer.file == inner.file && outer.start <= inner.start && inner.end <= outer.end
}

impl<'a> Words<'a> {
    /// The text at `span`, or `…` if it is too long to repeat.
    pub(super) fn text(self, span: Span) -> &'a str {
        Some(self.files.text(span)).filter(|text| text.len() <= LONGEST_QUOTE && !text.contains('\n')).unwrap_or("…")
    }

    /// The text at `span` in backticks, or `otherwise` if it is too long to repeat.
    pub(super) fn quoted(self, span: Span, otherwise: &str) -> String {
        match self.text(span) {
            "…" => otherwise.into(),
            text => format!("`{text}`"),
        }
    }

    /// A line up to its first brace.
    pub(super) fn opening(self, line: Span) -> Span {
        let opening = self.files.text(line).split('{').next().unwrap_or_default().trim_end();
        if opening.is_empty() { line } else { Span { end: line.start + opening.len() as u32, ..line } }
    }

    /// Exactly where that is short.
    pub(super) fn value(self, value: &Number, ty: Type) -> String {
        let (value, unit) = match ty {
            Type::Enum(_) | Type::Item | Type::Bool => return format!("`{}`", self.model.show(value, ty)),
            Type::Number(NumberKind::Percentage) => (value * Number::from(100), "%"),
            Type::Number(_) => (value.clone(), ""),
        };
        let (exact, rough) = (show(&value), value.to_f64().value());
        match rough.abs() {
            _ if exact.len() <= 20 && (unit.is_empty() || !exact.contains('/')) => exact + unit,
            // Rounded, a hair over 100% would look fine.
            _ if !unit.is_empty() && (rough - 100.0).abs() < 0.001 => {
                format!("just {} 100%", if value > Number::from(100) { "over" } else { "under" })
            }
            0.001..1e9 => format!("about {rough:.3}{unit}"),
            f64::INFINITY => "a number of over 300 digits".into(),
            _ => format!("about {rough:.3e}{unit}"),
        }
    }

    /// `3`, or `3 to 9`.
    pub(super) fn run(self, (least, most): &(Number, Number), ty: Type) -> String {
        let first = self.value(least, ty);
        if least == most { first } else { format!("{first} to {}", self.value(most, ty)) }
    }

    /// What a key can be, if that says more than its text does.
    pub(super) fn extent(self, key: Span, ty: Type, extent: &Option<(Number, Number)>) -> Option<String> {
        let (extent, name) = (extent.as_ref()?, self.quoted(key, "this"));
        let run = self.run(extent, ty);
        match ty {
            _ if run.trim_matches('`') == self.text(key) => None,
            _ if extent.0 == extent.1 => Some(format!("{name} is always {run}")),
            Type::Number(_) => Some(format!("{name} can be {run}")),
            _ => None,
        }
    }

    pub(super) fn item(self, item: ItemId) -> String {
        format!("`{}`", self.model[item].about.name)
    }

    /// The case that shows a failure, unless every case does.
    pub(super) fn case(self, clues: &[Clue]) -> Option<String> {
        let phrase = |alike: &[Clue]| match alike.len() {
            1 => self.clue(&alike[0]),
            times => format!("{} {times} times", self.clue(&alike[0])),
        };
        let parts: Vec<_> = clues.chunk_by(Clue::eq).map(phrase).collect();
        (!parts.is_empty()).then(|| format!("for example when {}", listed(&parts, "and")))
    }

    fn clue(self, clue: &Clue) -> String {
        let line = |span: &Span| self.files.position(*span).0;
        match clue {
            Clue::Variable(variable, value) => {
                let verb = if matches!(variable, Variable::State(_)) { "starts as" } else { "is" };
                let value = self.value(value, self.model.variable_type(*variable));
                format!("`{}` {verb} {value}", self.model.variable_name(*variable))
            }
            Clue::Draw(span, ty, value) => {
                let draw = self.quoted(*span, &format!("the draw on line {}", line(span)));
                format!("{draw} comes up {}", self.value(value, *ty))
            }
            Clue::Luck(span, true) => format!("line {} has been taken", line(span)),
            Clue::Luck(span, false) => format!("line {} has been passed over", line(span)),
            Clue::Member(set, item, is_in) => {
                let verb = if *is_in { "starts in" } else { "does not start in" };
                format!("{} {verb} `{}`", self.item(*item), self.model[*set].about.name)
            }
            Clue::Members(set, count) => format!(
                "`{}` starts with {}",
                self.model[*set].about.name,
                match count {
                    0 => "nothing".into(),
                    1 => "1 item".into(),
                    _ => format!("{count} items"),
                }
            ),
            Clue::Item(item) => format!("the item is {}", self.item(*item)),
        }
    }

    /// The name and tags by which `loot.toml` can silence a warning.
    pub(super) fn subjects(self, about: &About, tags: &[TagId]) -> Vec<String> {
        let tags = tags.iter().map(|tag| format!("#{}", self.model[*tag].about.name));
        std::iter::once(about.name.to_string()).chain(tags).collect()
    }
}
