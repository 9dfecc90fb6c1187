//! Looks names up, and says what an unknown one was probably meant to be.

use super::Resolver;
use super::index::{Mention, SymbolId, SymbolKind};
use super::names::{Entry, Namespace};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{EnumId, PropertyId, TagId};
use crate::syntax::ast::Name;
use crate::text::spelling;

/// How many names one run compares with unknown ones. Past that, messages make no guess.
pub(super) const GUESSES: usize = 1_000_000;

impl<'a> Resolver<'a> {
    /// Notes a use of `symbol`. None if its declaration had a mistake.
    pub(super) fn mention(&mut self, name: &Name, symbol: SymbolId) -> Option<()> {
        // A template's names were noted when it was checked on its own.
        if self.reporter.uses.is_empty() {
            self.index.mentions.push(Mention { span: name.span, symbol });
        }
        (!self.broken.contains(&symbol)).then_some(())
    }

    pub(super) fn look_up<T>(
        &mut self,
        namespace: &'a Namespace<T>,
        kind: SymbolKind,
        name: &Name,
    ) -> Option<(usize, &'a Entry<T>)> {
        let Some((position, entry)) = namespace.find(&name.text) else {
            return self.unknown(kind, name, namespace.symbols());
        };
        self.mention(name, entry.symbol)?;
        Some((position, entry))
    }

    pub(super) fn tag(&mut self, name: &Name) -> Option<TagId> {
        self.look_up(&self.names.tags, SymbolKind::Tag, name).map(|(position, _)| TagId(position as u32))
    }

    pub(super) fn property(&mut self, name: &Name) -> Option<PropertyId> {
        if let Some((position, _)) = self.names.texts.find(&name.text) {
            return self.text_in_rule(name, position);
        }
        let Some((position, entry)) = self.names.properties.find(&name.text) else {
            return self.unknown(
                SymbolKind::Property,
                name,
                self.names.properties.symbols().chain(self.names.texts.symbols()),
            );
        };
        self.mention(name, entry.symbol).map(|()| PropertyId(position as u32))
    }

    pub(super) fn unknown<T>(
        &mut self,
        kind: SymbolKind,
        name: &Name,
        known: impl Iterator<Item = SymbolId>,
    ) -> Option<T> {
        let text = &name.text;
        let (shown, declaration) = match kind {
            SymbolKind::Tag => (format!("#{text}"), format!("tag #{text}")),
            SymbolKind::Table => (text.to_string(), format!("table {text} {{ … }}")),
            SymbolKind::Enum => (text.to_string(), format!("enum {text} {{ … }}")),
            SymbolKind::Band => (text.to_string(), format!("band {text} {{ … }}")),
            SymbolKind::Property if &**text == "rarity" => (text.to_string(), "rarity { common, rare }".into()),
            SymbolKind::Property => (text.to_string(), format!("property {text}: 0..100")),
            SymbolKind::State => (text.to_string(), format!("state {text}: 0..100 = 0")),
            SymbolKind::Formula => (text.to_string(), format!("formula {text}(…) = …")),
            _ => (text.to_string(), format!("{} {text}", kind.noun())),
        };
        let help = self.other_meaning(kind, name).unwrap_or_else(|| format!("declare it: `{declaration}`"));
        self.report_unknown(name, format!("there is no {} `{shown}`", kind.noun()), known, help)
    }

    /// A variant or a column that its owner lacks.
    pub(super) fn unknown_member<T, U>(&mut self, owner: SymbolId, members: &Namespace<U>, name: &Name) -> Option<T> {
        let owner = &self.index[owner];
        let noun = if owner.kind == SymbolKind::Band { "column" } else { "variant" };
        let title = format!("`{}` has no {noun} `{}`", owner.about.name, name.text);
        let listed = spelling::hint("", members.entries.iter().take(100).map(|entry| &*entry.name));
        self.report_unknown(name, title, members.symbols(), listed.unwrap_or_else(|| format!("add the {noun} to it")))
    }

    pub(super) fn unknown_variant<T>(&mut self, owner: EnumId, name: &Name) -> Option<T> {
        let entry = &self.names.enums.entries[owner.index()];
        self.unknown_member(entry.symbol, &entry.syntax, name)
    }

    /// A name in an expression.
    pub(super) fn unknown_value<T>(&mut self, name: &Name) -> Option<T> {
        let (names, text) = (self.names, &name.text);
        if let Some(&ended) = self.frame.ended.get(text) {
            self.guessed.push(ended);
            let diagnostic = Diagnostic::new(codes::UNKNOWN_NAME, name.span, format!("`{text}` cannot be used here"))
                .related(self.index[ended].about.span?, "this `let` lasts only to the end of its block");
            return self.report(diagnostic.help("move the `let` above that block"));
        }
        let locals: Vec<_> = self.frame.symbols().take(100).collect();
        let known = (locals.into_iter().chain(names.inputs.symbols()).chain(names.states.symbols()))
            .chain(names.formulas.symbols())
            .chain(names.enums.entries.iter().flat_map(|entry| entry.syntax.symbols()))
            .chain(names.items.symbols());
        let help = self.other_meaning(SymbolKind::Let, name);
        let help = help.unwrap_or_else(|| format!("if the engine sets it, declare it: `input {text}: 0..100`"));
        self.report_unknown(name, format!("nothing is named `{text}`"), known, help)
    }

    /// Help for a name that exists, but as another kind of thing than is `wanted`.
    fn other_meaning(&self, wanted: SymbolKind, name: &Name) -> Option<String> {
        use SymbolKind::{Enum, Item, Let, Property, Table, Tag};
        let text = &name.text;
        let others = [Item, Property, Table, Tag, Enum].into_iter().filter_map(|kind| self.names.taken(kind, text));
        let found = others.map(|symbol| self.index[symbol].kind).find(|kind| *kind != wanted)?;
        Some(match (wanted, found) {
            (Item, Table) => format!("`{text}` is a table: write `roll {text}`, or declare `item {text}`"),
            (Item, Tag) => format!("`#{text}` is a tag: write `#{text}`, or `pick from #{text}` to drop one"),
            (Table, Item) => format!("`{text}` is an item: a line drops it without `roll`"),
            (Let, Property) => format!("`{text}` is a property: write `item.{text}`"),
            (Let, Tag) => format!("`#{text}` is a tag: write `item has #{text}`"),
            (Property, SymbolKind::State) => format!("`{text}` is a state variable: write `set {text} = …`"),
            _ => format!("`{text}` is {}, which cannot stand here", found.a_noun()),
        })
    }

    pub(super) fn report_unknown<T>(
        &mut self,
        name: &Name,
        title: String,
        known: impl Iterator<Item = SymbolId>,
        otherwise: String,
    ) -> Option<T> {
        let doubtful = self.names.all_doubtful || self.names.doubtful.contains(&name.text);
        let clashing = self.reporter.clashing.contains(&name.text);
        if doubtful || clashing || self.reporter.would_ignore(codes::UNKNOWN_NAME, name.span) {
            return None;
        }
        let diagnostic = Diagnostic::new(codes::UNKNOWN_NAME, name.span, title);
        let Some(guess) = self.guess(name, known) else { return self.reporter.report(diagnostic.help(otherwise)) };
        // It was probably meant, so it is not unused.
        self.guessed.push(guess);
        let guess = &self.index[guess];
        let replacement = guess.typed();
        self.reporter.report(diagnostic.fix(format!("did you mean `{}`?", guess.shown()), name.span, replacement))
    }

    fn guess(&mut self, name: &Name, known: impl Iterator<Item = SymbolId>) -> Option<SymbolId> {
        let known: Vec<_> = known.take(self.guesses_left).collect();
        // Comparing costs the product of the two lengths.
        let cost = known.len().saturating_mul(1 + name.text.len().pow(2) / 256);
        let left = self.guesses_left.checked_sub(cost);
        self.guesses_left = left.unwrap_or(self.guesses_left - known.len());
        left.filter(|left| *left > 0)?;
        let text = |symbol: &SymbolId| &*self.index[*symbol].about.name;
        let nearest = spelling::nearest(&name.text, known.iter().map(text))?;
        known.iter().copied().find(|symbol| text(symbol) == nearest)
    }
}
