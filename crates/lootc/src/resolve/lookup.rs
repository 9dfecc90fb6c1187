//! Names in expressions, and what follows a `.`.

use super::index::{Mention, SymbolKind};
use super::names::Global;
use super::scope::{Alias, Binding, Bound, ItemInHand};
use super::value::{Literal, PLAIN, Reading, Value, joined, same_sort};
use super::{Resolver, fold};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{Arm, EnumId, Expr, ExprKind, InputId, Match, MatchOrigin, PatternRange, StateId, Type, Variable};
use crate::source::Span;
use crate::syntax::ast::{self, ExprKind as Written, Name};

impl Resolver<'_> {
    pub(super) fn name(&mut self, name: &Name, expected: Option<Type>) -> Option<Value> {
        let variants = self.names.variants_named(&name.text);
        let (symbol, declared) = if let Some(binding) = self.frame.get(&name.text) {
            (binding.symbol, self.bound_value(binding.clone(), name))
        } else if let Some(global) =
            self.names.global(&name.text).filter(|it| variants.is_empty() || self.has_value(*it, name))
        {
            (global.symbol, self.global(global, name))
        } else if !variants.is_empty() {
            return self.with_variants(name, Vec::new(), Literal::No);
        } else {
            return match expected {
                Some(Type::Item) => self.unknown_item(name),
                Some(Type::Enum(owner)) if self.names.properties.find(&name.text).is_none() => {
                    self.unknown_beside_variants(owner, name)
                }
                _ => self.unknown_value(name),
            };
        };
        let Some(declared) = declared.clone().filter(|_| !variants.is_empty() && !self.broken.contains(&symbol)) else {
            return self.mention(name, symbol).and(declared);
        };
        let mut readings = declared.readings().to_vec();
        readings.iter_mut().for_each(|reading| reading.mentions.push(Mention { span: name.span, symbol }));
        self.with_variants(name, readings, declared.literal)
    }

    fn bound_value(&mut self, binding: Binding, name: &Name) -> Option<Value> {
        match binding.bound? {
            Bound::Value(value) => {
                if binding.drops_in_hand < self.drops_in_hand && matches!(value.first().kind(), ExprKind::DropItem) {
                    return self.whole_in_part(name);
                }
                Some(value.named_at(name.span))
            }
            Bound::Alias(Alias::State(state)) => Some(self.variable(Variable::State(state), name.span)),
            Bound::Alias(Alias::Set(_)) => self.set_as_value(name),
            Bound::Alias(Alias::Tag(_)) => self.misplaced_tag(name.span),
            Bound::Alias(Alias::SomeState) => None,
        }
    }

    fn variable(&self, variable: Variable, span: Span) -> Value {
        Value::new(Expr::new(ExprKind::Variable(variable), self.model.variable_type(variable), span), span)
    }

    /// Whether the name alone gives a value. If not, a variant of that name is meant.
    fn has_value(&self, global: Global, name: &Name) -> bool {
        match global.kind {
            SymbolKind::Item => !self.item_ids.is_empty(),
            SymbolKind::Formula => {
                let formula = self.names.formulas.entries[global.position].syntax;
                formula.parameters.is_empty() && !self.order.cuts.contains(&name.span)
            }
            kind => kind != SymbolKind::Band && !global.is_set,
        }
    }

    fn with_variants(&mut self, name: &Name, mut readings: Vec<Reading>, literal: Literal) -> Option<Value> {
        let declared = readings.len();
        for variant in self.names.variants_named(&name.text) {
            let ty = Type::Enum(variant.owner);
            if !readings[..declared].iter().any(|reading| same_sort(reading.expr.ty(), ty)) {
                let mentions = vec![Mention { span: name.span, symbol: variant.symbol }];
                readings.push(Reading { expr: Expr::constant(variant.position, ty, name.span), mentions });
            }
        }
        if let [only] = &mut readings[..] {
            let mentions = std::mem::take(&mut only.mentions);
            self.index.mentions.extend(mentions.into_iter().filter(|_| self.reporter.uses.is_empty()));
        }
        Value::among(readings, literal, name.span)
    }

    fn global(&mut self, global: Global, name: &Name) -> Option<Value> {
        if self.reporter.clashing.contains(&name.text) {
            return None;
        }
        let (id, span) = (global.position as u32, name.span);
        let variable = match global.kind {
            SymbolKind::Input => Variable::Input(InputId(id)),
            SymbolKind::State if global.is_set => return self.set_as_value(name),
            SymbolKind::State => Variable::State(StateId(id)),
            SymbolKind::Formula => return self.formula(global.position, name, &[], span),
            SymbolKind::Item => {
                let Some(item) = self.item_ids.get(global.position) else { return self.too_early(span, "an item") };
                return Some(Value::new(Expr::constant(item.0, Type::Item, span), span));
            }
            _ => return self.incomplete_lookup(global.position, span),
        };
        Some(self.variable(variable, span))
    }

    pub(super) fn too_early<T>(&mut self, span: Span, what: &str) -> Option<T> {
        let diagnostic = Diagnostic::new(codes::NOT_CONSTANT, span, format!("this declaration cannot read {what}"));
        self.report(diagnostic.help("put the shared number in a `formula`, and use that in both places"))
    }

    fn unknown_item<T>(&mut self, name: &Name) -> Option<T> {
        let locals: Vec<_> = self.frame.symbols().take(100).collect();
        self.unknown(SymbolKind::Item, name, locals.into_iter().chain(self.names.items.symbols()))
    }

    /// Where a variant is expected, the slip may as well be in the name of something that holds one.
    fn unknown_beside_variants<T>(&mut self, owner: EnumId, name: &Name) -> Option<T> {
        let holders = self.frame.symbols().chain(self.names.inputs.symbols()).chain(self.names.states.symbols());
        let holders = holders.take(100).map(|symbol| &*self.index[symbol].about.name);
        match crate::text::spelling::nearest(&name.text, holders) {
            Some(_) => self.unknown_value(name),
            None => self.unknown_variant(owner, name),
        }
    }

    pub(super) fn item_in_hand(&mut self, span: Span) -> Option<Expr> {
        self.item_reads += 1;
        match &self.frame.item {
            ItemInHand::Declared(item) => Some(fold::moved(item, span)),
            ItemInHand::Drop => Some(Expr::new(ExprKind::DropItem, Type::Item, span)),
            ItemInHand::Unknown => None,
            ItemInHand::Nothing => self.report(
                Diagnostic::new(codes::MISPLACED, span, "there is no item for `item` to stand for here")
                    .help("`item` can be used after `where`, `weight` and `x`, and inside `with { … }`"),
            ),
        }
    }

    pub(super) fn field(&mut self, of: &ast::Expr, name: &Name, span: Span) -> Option<Value> {
        match &*of.kind {
            Written::Index { band, key } => return self.band_cell(band, key, name, span),
            Written::Name(owner) if self.names_an_enum(owner, name) => return self.variant(owner, name, span),
            _ => {}
        }
        let Some(value) = self.value(of) else {
            // On trial, the property can be checked although the item is not known.
            let is_local = matches!(&*of.kind, Written::Name(of) if self.frame.get(&of.text).is_some());
            let may_be_tier = &*name.text == "weight" && self.names.properties.find("weight").is_none();
            if matches!(*of.kind, Written::Item) || (is_local && !may_be_tier) {
                self.property(name);
            }
            return None;
        };
        let tier =
            self.names.rarity.map(Type::Enum).filter(|ty| &*name.text == "weight" && value.reading(*ty).is_some());
        let read = match tier {
            Some(ty) => {
                let tier = self.take(&value, ty)?;
                self.tier_weight(tier, span)?
            }
            None => self.item_property(&value, name, span)?,
        };
        Some(Value::new(read, span))
    }

    /// Whether `owner.name` is a variant, or a slip for one.
    fn names_an_enum(&self, owner: &Name, name: &Name) -> bool {
        let is_value = self.frame.get(&owner.text).is_some() || self.names.global(&owner.text).is_some();
        match self.names.enums.find(&owner.text) {
            Some((_, entry)) => !is_value || entry.syntax.find(&name.text).is_some(),
            None => {
                !is_value
                    && self.names.variants_named(&owner.text).is_empty()
                    && self.names.variants.contains_key(&name.text)
            }
        }
    }

    fn variant(&mut self, owner: &Name, name: &Name, span: Span) -> Option<Value> {
        let (id, entry) = self.look_up(&self.names.enums, SymbolKind::Enum, owner)?;
        let id = EnumId(id as u32);
        let Some((position, variant)) = entry.syntax.find(&name.text) else { return self.unknown_variant(id, name) };
        self.mention(name, variant.symbol)?;
        Some(Value::new(Expr::constant(position, Type::Enum(id), span), span))
    }

    fn item_property(&mut self, of: &Value, name: &Name, span: Span) -> Option<Expr> {
        if of.reading(Type::Item).is_none() {
            let title =
                format!("{} is {}, so it has no `.{}`", self.quote(of.span), self.describe(of.first().ty()), name.text);
            let help = "only items have properties, and only a `rarity` tier has a `.weight`";
            return self.report(Diagnostic::new(codes::WRONG_TYPE, span, title).help(help));
        }
        let (item, property) = (self.take(of, Type::Item)?, self.property(name)?);
        let kind = match item.kind() {
            ExprKind::DropItem => ExprKind::DropProperty(property),
            _ => ExprKind::ItemProperty { item, property },
        };
        Some(self.node(kind, self.model[property].domain.ty, span))
    }

    fn tier_weight(&mut self, tier: Expr, span: Span) -> Option<Expr> {
        let Some(weights) = &self.tier_weights else { return self.too_early(span, "the weight of a tier") };
        if weights.damaged {
            return None;
        }
        let arms = weights.given.iter().map(|(position, weight)| Arm {
            ranges: vec![PatternRange { least: (*position).into(), most: Some((*position).into()) }],
            pattern_span: weight.span(),
            body: weight.clone(),
        });
        let choice = Match { value: tier, arms: arms.collect(), origin: MatchOrigin::RarityWeight };
        let ty = choice.arms.iter().fold(PLAIN, |ty, arm| joined(ty, arm.body.ty()));
        self.spend_shared(choice.arms.len(), span)?;
        Some(self.node(ExprKind::Match(Box::new(choice)), ty, span))
    }
}
