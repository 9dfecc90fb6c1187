//! Properties of type `text`, which the rules hand to the engine and never read.

use std::sync::Arc;

use super::Resolver;
use crate::diagnostic::{Diagnostic, codes};
use crate::model::Type;
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind as Written, Name};
use crate::syntax::{is_name, quote_label};

impl Resolver<'_> {
    /// By position among the text properties.
    pub(super) fn default_texts(&mut self) -> Vec<Option<Arc<str>>> {
        let properties = self.names.texts.entries.iter().map(|entry| entry.syntax);
        properties.map(|property| self.text(&property.name, property.default.as_ref()?)).collect()
    }

    pub(super) fn item_texts(&mut self, item: &ast::Item, defaults: &[Option<Arc<str>>]) -> Vec<(u32, Arc<str>)> {
        let mut texts = defaults.to_vec();
        for (name, value) in &item.properties {
            if let Some((position, entry)) = self.names.texts.find(&name.text) {
                self.mention(name, entry.symbol);
                texts[position] = self.text(name, value);
            }
        }
        (0..).zip(texts).filter_map(|(position, text)| Some((position, text?))).collect()
    }

    fn text(&mut self, property: &Name, value: &ast::Expr) -> Option<Arc<str>> {
        match &*value.kind {
            Written::Text(text) => Some(text.as_str().into()),
            Written::Invalid => None,
            _ => {
                let title = format!("`{}` is a `text` property, so its value goes in quotes", property.text);
                let quoted = quote_label(self.files.text(value.span));
                self.report(Diagnostic::new(codes::WRONG_TYPE, value.span, title).fix("add them", value.span, quoted))
            }
        }
    }

    /// Text in quotes where a value is `expected`.
    pub(super) fn misplaced_text<T>(&mut self, text: &str, expected: Option<Type>, span: Span) -> Option<T> {
        let title =
            format!("this is text, but {} is needed here", expected.map_or("a value".into(), |ty| self.describe(ty)));
        let diagnostic =
            Diagnostic::new(codes::WRONG_TYPE, span, title).note("only a property of type `text` holds text");
        let is_value = is_name(text) || text.parse::<i64>().is_ok() || matches!(text, "true" | "false");
        self.report(if is_value {
            diagnostic.fix("remove the quotes", span, text)
        } else {
            diagnostic.help("write the value with no quotes")
        })
    }

    /// A text property that a rule reads or rolls.
    pub(super) fn text_in_rule<T>(&mut self, name: &Name, position: usize) -> Option<T> {
        let entry = &self.names.texts.entries[position];
        self.mention(name, entry.symbol);
        let title = format!("`{}` is text, so the rules cannot read it or roll it", name.text);
        let diagnostic =
            Diagnostic::new(codes::WRONG_TYPE, name.span, title).related(entry.syntax.name.span, "declared here");
        self.report(
            diagnostic.help("text is only for the engine; for the rules to tell items apart, use an enum or a tag"),
        )
    }
}
