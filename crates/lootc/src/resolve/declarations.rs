//! Enums, tags, properties, inputs and state.

use lootrt::name_id;

use super::Resolver;
use super::index::{SymbolId, SymbolKind};
use super::names::{Entry, PropertySyntax};
use super::scope::Frame;
use super::value::PLAIN;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{Domain, Enum, EnumId, Expr, Property, PropertyId, Set, Slot, Tag, Type, Variant};
use crate::syntax::ast;

const BOOL: Domain = Domain { ty: Type::Bool, least: 0, most: 1 };
const ID: Domain = Domain { ty: PLAIN, least: 0, most: u32::MAX as i64 };
/// What the ends of a type may be.
const WIDEST: Domain = Domain { ty: PLAIN, least: -i64::MAX, most: i64::MAX };
/// Stands for a range until its ends are worked out.
const PENDING: Domain = Domain { ty: PLAIN, least: 0, most: 0 };

#[derive(Default)]
pub(super) struct TierWeights {
    /// Each with its tier's position.
    pub given: Vec<(usize, Expr)>,
    pub damaged: bool,
}

/// The number that the engine knows something by.
pub(super) struct Identity {
    pub id: u32,
    pub symbol: SymbolId,
    /// Where the id is written. None if it is the hash of the name.
    pub written: Option<crate::source::Span>,
}

impl<'a> Resolver<'a> {
    /// Gives the model its types. Their ends, ids and defaults come later, as they may use formulas.
    pub(super) fn declare_types(&mut self) {
        let names = self.names;
        for entry in &names.enums.entries {
            let variant = |entry: &Entry<_>| Variant { about: self.index[entry.symbol].about.clone(), id: 0 };
            let variants = entry.syntax.entries.iter().map(variant).collect();
            self.model.enums.push(Enum { about: self.index[entry.symbol].about.clone(), variants });
        }
        self.model.tags = names.tags.symbols().map(|tag| Tag { about: self.index[tag].about.clone() }).collect();
        for (id, entry) in (0..).map(PropertyId).zip(&names.properties.entries) {
            let (domain, default) = match entry.syntax {
                PropertySyntax::Id => (Some(ID), None),
                PropertySyntax::Active => (Some(BOOL), Some(1)),
                PropertySyntax::Written(variable) => (self.outline(&variable.ty), None),
                PropertySyntax::Rarity => {
                    self.model.rarity = Some(id);
                    let span = self.index[entry.symbol].about.span;
                    (names.rarity.zip(span).and_then(|(tiers, span)| self.variants_domain(tiers, span)), None)
                }
            };
            let Slot { about, domain, .. } = self.slot(entry.symbol, domain);
            self.model.properties.push(Property { about, domain, default });
        }
        self.model.text_properties = names.texts.symbols().map(|text| self.index[text].about.clone()).collect();
        let set = |set| Set { about: self.index[set].about.clone(), members: Vec::new() };
        self.model.sets = names.sets.symbols().map(set).collect();
        [self.model.inputs, self.model.states] = [&names.inputs, &names.states].map(|variables| {
            let slots = variables.entries.iter().map(|entry| {
                let domain = self.outline(&entry.syntax.ty);
                self.slot(entry.symbol, domain)
            });
            slots.collect()
        });
    }

    fn slot(&mut self, symbol: SymbolId, domain: Option<Domain>) -> Slot {
        if domain.is_none() {
            self.give_up_on(symbol);
        }
        Slot { about: self.index[symbol].about.clone(), domain: domain.unwrap_or(PENDING), default: None }
    }

    /// Lines that use it become `Invalid`, with no message of their own.
    pub(super) fn give_up_on(&mut self, symbol: SymbolId) {
        self.broken.insert(symbol);
        self.model.damaged = true;
    }

    fn outline(&mut self, ty: &ast::Type) -> Option<Domain> {
        let ast::Type::Named(name) = ty else { return Some(PENDING) };
        if &*name.text == "bool" {
            return Some(BOOL);
        }
        let Some((position, entry)) = self.names.enums.find(&name.text) else {
            let help = match &*name.text {
                "text" => "only a property can be `text`; for one of several words, declare an enum",
                "string" => "a property that holds words is of type `text`",
                _ => "a type is `bool`, an enum, or a range of whole numbers such as `0..100`",
            };
            return self.report_unknown(
                name,
                format!("there is no type `{}`", name.text),
                self.names.enums.symbols(),
                help.into(),
            );
        };
        self.mention(name, entry.symbol)?;
        self.variants_domain(EnumId(position as u32), name.span)
    }

    fn variants_domain(&mut self, id: EnumId, span: crate::source::Span) -> Option<Domain> {
        let Some(last) = self.model[id].variants.len().checked_sub(1) else {
            let title = format!("`{}` has no variants, so nothing can be of that type", self.model[id].about.name);
            return self
                .report(Diagnostic::new(codes::WRONG_TYPE, span, title).help("list its variants between the braces"));
        };
        Some(Domain { ty: Type::Enum(id), least: 0, most: last as i64 })
    }

    pub(super) fn complete_types(&mut self) {
        let names = self.names;
        self.tier_weights = Some(self.weights_of_tiers());
        for (position, entry) in names.enums.entries.iter().enumerate() {
            let identities: Vec<_> =
                entry.syntax.entries.iter().map(|it| self.identity(it.symbol, it.syntax.id.as_ref())).collect();
            for (variant, identity) in self.model.enums[position].variants.iter_mut().zip(&identities) {
                variant.id = identity.id;
            }
            self.check_distinct(identities);
        }
        for (position, entry) in names.properties.entries.iter().enumerate() {
            if let PropertySyntax::Written(variable) = entry.syntax {
                let completed = self.complete(entry.symbol, variable, self.model.properties[position].domain);
                (self.model.properties[position].domain, self.model.properties[position].default) = completed;
            }
        }
        for (position, entry) in names.inputs.entries.iter().enumerate() {
            let completed = self.complete(entry.symbol, entry.syntax, self.model.inputs[position].domain);
            (self.model.inputs[position].domain, self.model.inputs[position].default) = completed;
        }
        for (position, entry) in names.states.entries.iter().enumerate() {
            self.check_has_initial(entry.syntax);
            let (domain, initial) = self.complete(entry.symbol, entry.syntax, self.model.states[position].domain);
            (self.model.states[position].domain, self.model.states[position].default) =
                (domain, initial.or(Some(domain.least)));
        }
        let properties: Vec<_> = names.properties.symbols().chain(names.texts.symbols()).collect();
        for symbols in [properties, names.states.symbols().chain(names.sets.symbols()).collect()] {
            let identities = symbols.into_iter().map(|symbol| self.identity(symbol, None)).collect();
            self.check_distinct(identities);
        }
    }

    fn check_has_initial(&mut self, state: &ast::Variable) {
        if state.default.is_none() {
            let title = format!("the state variable `{}` has no first value", state.name.text);
            let diagnostic = Diagnostic::new(codes::BAD_CONSTANT, state.name.span, title);
            self.report::<()>(diagnostic.help("say what a new player starts with, as in `state dry: 0..89 = 0`"));
        }
    }

    fn weights_of_tiers(&mut self) -> TierWeights {
        let mut weights = TierWeights::default();
        let Some(tiers) = self.names.rarity else { return weights };
        for (position, tier) in self.names.variants_of(tiers).entries.iter().enumerate() {
            let Some(written) = &tier.syntax.weight else { continue };
            self.start(Frame::default());
            let weight = self.number(written).and_then(|weight| {
                Some(Expr::constant(
                    self.constant(&weight, written.span, "a tier's weight")?,
                    weight.ty(),
                    written.span,
                ))
            });
            weights.damaged |= weight.is_none();
            weights.given.extend(weight.map(|weight| (position, weight)));
        }
        weights
    }

    /// A variable's values and its default.
    fn complete(&mut self, symbol: SymbolId, variable: &ast::Variable, outline: Domain) -> (Domain, Option<i64>) {
        self.start(Frame::default());
        let domain = match &variable.ty {
            ast::Type::Range { least, most } => self.range_type(least, most),
            ast::Type::Named(_) | ast::Type::Set(_) => Some(outline).filter(|_| !self.broken.contains(&symbol)),
        };
        let noun = if self.index[symbol].kind == SymbolKind::State { "first value" } else { "default" };
        let place = || format!("the {noun} of `{}`", variable.name.text);
        let default =
            domain.and_then(|domain| super::lines::optional(&variable.default, |it| self.member(it, domain, &place)));
        if default.is_none() {
            self.give_up_on(symbol);
        }
        (domain.unwrap_or(outline), default.flatten())
    }

    fn range_type(&mut self, least: &ast::Expr, most: &ast::Expr) -> Option<Domain> {
        let span = least.span.to(most.span);
        let [least, most] = [least, most].map(|end| self.member(end, WIDEST, &|| "the end of a type".into()));
        let (least, most) = (least?, most?);
        self.check_ascending(&least.into(), &most.into(), PLAIN, span)?;
        Some(Domain { ty: PLAIN, least, most })
    }

    pub(super) fn identity(&mut self, symbol: SymbolId, written: Option<&ast::Expr>) -> Identity {
        let name = self.index[symbol].about.name.clone();
        let given = written.and_then(|written| {
            self.start(Frame::default());
            Some((self.member(written, ID, &|| format!("the id of `{name}`"))? as u32, written.span))
        });
        Identity {
            id: given.map_or_else(|| name_id(&name), |(id, _)| id),
            symbol,
            written: given.map(|(_, span)| span),
        }
    }

    pub(super) fn check_distinct(&mut self, mut identities: Vec<Identity>) {
        identities.sort_by_key(|identity| identity.id);
        for sharing in identities.chunk_by(|a, b| a.id == b.id) {
            sharing[1..].iter().for_each(|later| _ = self.report_clash(&sharing[0], later));
        }
    }

    fn report_clash(&mut self, first: &Identity, second: &Identity) -> Option<()> {
        let (one, other) = (&self.index[first.symbol], &self.index[second.symbol]);
        let origin =
            |identity: &Identity| if identity.written.is_some() { "given here" } else { "made from this name" };
        let title = format!("`{}` and `{}` have the same id, {}", one.about.name, other.about.name, first.id);
        let help = match one.kind {
            SymbolKind::Item => "give one of them another, as in `{ id = 1001 }`",
            SymbolKind::Variant => "give one of them another, as in `name = 7`",
            _ => "rename one of them",
        };
        let mut diagnostic = Diagnostic::new(codes::ID_CLASH, second.written.or(other.about.span)?, title);
        if let Some(span) = first.written.or(one.about.span) {
            diagnostic = diagnostic.related(span, origin(first));
        }
        self.report(diagnostic.label(origin(second)).help(help))
    }
}
