//! The items as they are written, which is enough to tell what a target such as `#herb` covers.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::number::Number;
use crate::syntax::ast::{
    Comparison, Declaration, DeclarationKind, Expr, ExprKind, Item, ItemScope, Items, Operator, Target,
};

/// How many of the items that a line can drop are a target's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cover {
    None,
    Some,
    All,
    /// It depends on an argument or a `let`.
    Unknown,
}

/// The parameters and `let`s in sight, the innermost last.
pub(super) type Locals<'t> = [(&'t str, Cover)];

#[derive(Default)]
pub(super) struct Catalogue {
    items: Vec<Item>,
    by_name: FxHashMap<Arc<str>, usize>,
    by_tag: FxHashMap<Arc<str>, Vec<usize>>,
    defaults: FxHashMap<Arc<str>, Expr>,
    /// Each enum's variants, and their positions.
    enums: Vec<FxHashMap<Arc<str>, usize>>,
    /// The names of inputs, state and formulas.
    varying: FxHashSet<Arc<str>>,
}

/// A value that is written in place.
enum Literal<'a> {
    Number(&'a Number),
    Bool(bool),
    /// Of a variant or an item.
    Name(&'a str),
}

fn has_tag(item: &Item, tag: &str) -> bool {
    item.tags.iter().any(|own| *own.text == *tag)
}

impl Catalogue {
    pub(super) fn of(declarations: &[Cow<Declaration>]) -> Self {
        let mut catalogue = Self::default();
        for declaration in declarations {
            match &declaration.kind {
                DeclarationKind::Items(items) => catalogue.items.extend(items.iter().cloned()),
                DeclarationKind::Property(property) => {
                    catalogue
                        .defaults
                        .extend(property.default.clone().map(|value| (property.name.text.clone(), value)));
                }
                DeclarationKind::Enum { variants, .. } | DeclarationKind::Rarity { tiers: variants, .. } => {
                    catalogue.enums.push(variants.iter().map(|variant| variant.name.text.clone()).zip(0..).collect());
                }
                DeclarationKind::Input(variable) | DeclarationKind::State(variable) => {
                    catalogue.varying.insert(variable.name.text.clone());
                }
                DeclarationKind::Formula(formula) => _ = catalogue.varying.insert(formula.name.text.clone()),
                _ => {}
            }
        }
        for (position, item) in catalogue.items.iter().enumerate() {
            catalogue.by_name.insert(item.name.text.clone(), position);
            item.tags.iter().for_each(|tag| catalogue.by_tag.entry(tag.text.clone()).or_default().push(position));
        }
        catalogue
    }

    pub(super) fn tags(&self) -> impl Iterator<Item = &str> {
        self.by_tag.keys().map(|tag| &**tag)
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(|name| &**name)
    }

    /// Of a drop of `name`.
    pub(super) fn of_name(&self, name: &str, target: &Target, locals: &Locals) -> Cover {
        let local = locals.iter().rfind(|(local, _)| *local == name).map(|(_, cover)| *cover);
        let holds = |is_covered| if is_covered { Cover::All } else { Cover::None };
        match (target, local) {
            (Target::Roll(_), _) => Cover::None,
            (Target::All(_), _) => Cover::All,
            (_, Some(cover)) => cover,
            (Target::Item(item), None) => holds(*item.text == *name),
            (Target::Tagged(tag), None) => {
                holds(self.by_name.get(name).is_some_and(|&item| has_tag(&self.items[item], &tag.text)))
            }
        }
    }

    /// Of a `pick from`. An item counts unless its `where` fails on what is written of it.
    pub(super) fn of_items(&self, items: &Items, target: &Target, locals: &Locals) -> Cover {
        let positions: Box<dyn Iterator<Item = usize>> = match (&items.scope, target) {
            (_, Target::Roll(_)) => return Cover::None,
            (_, Target::All(_)) => return Cover::All,
            (ItemScope::Named(name), _) => return self.of_name(&name.text, target, locals),
            (ItemScope::Tagged(tag), _) => Box::new(self.by_tag.get(&tag.text).into_iter().flatten().copied()),
            (ItemScope::All, _) => Box::new(0..self.items.len()),
        };
        let is_possible =
            |item: &&Item| items.filter.as_ref().is_none_or(|filter| self.holds(filter, item, locals) != Some(false));
        let (mut inside, mut outside) = (false, false);
        for item in positions.map(|position| &self.items[position]).filter(is_possible) {
            match self.of_name(&item.name.text, target, &[]) {
                Cover::All => inside = true,
                _ => outside = true,
            }
            if inside && outside {
                return Cover::Some;
            }
        }
        if inside { Cover::All } else { Cover::None }
    }

    /// None if that takes more than the item's tags and the values that are written in place.
    fn holds(&self, condition: &Expr, item: &Item, locals: &Locals) -> Option<bool> {
        let holds = |inner| self.holds(inner, item, locals);
        match &*condition.kind {
            ExprKind::Parenthesised(inner) => holds(inner),
            ExprKind::Not(inner) => holds(inner).map(|holds| !holds),
            ExprKind::Has { item: of, tag } => matches!(*of.kind, ExprKind::Item).then(|| has_tag(item, &tag.text)),
            ExprKind::Binary { operator: operator @ (Operator::And | Operator::Or), left, right } => {
                let (decisive, sides) = (*operator == Operator::Or, [holds(left), holds(right)]);
                if sides.contains(&Some(decisive)) { Some(decisive) } else { sides[0].and(sides[1]) }
            }
            ExprKind::Binary { operator: Operator::Compare(comparison), left, right } => {
                self.compare(*comparison, [left, right], item, locals)
            }
            ExprKind::In { value, least, most } => Some(
                self.compare(Comparison::AtLeast, [value, least], item, locals)?
                    && self.compare(Comparison::AtMost, [value, most], item, locals)?,
            ),
            _ => match self.literal(condition, item, locals)? {
                Literal::Bool(holds) => Some(holds),
                Literal::Number(_) | Literal::Name(_) => None,
            },
        }
    }

    fn compare(&self, comparison: Comparison, sides: [&Expr; 2], item: &Item, locals: &Locals) -> Option<bool> {
        let order = match (self.literal(sides[0], item, locals)?, self.literal(sides[1], item, locals)?) {
            (Literal::Number(left), Literal::Number(right)) => left.cmp(right),
            (Literal::Bool(left), Literal::Bool(right)) => left.cmp(&right),
            (Literal::Name(left), Literal::Name(right))
                if matches!(comparison, Comparison::Equal | Comparison::NotEqual) =>
            {
                left.cmp(right)
            }
            (Literal::Name(left), Literal::Name(right)) => {
                let mut orders =
                    self.enums.iter().filter_map(|variants| Some(variants.get(left)?.cmp(variants.get(right)?)));
                orders.next().filter(|first| orders.all(|order| order == *first))?
            }
            _ => return None,
        };
        Some(match comparison {
            Comparison::Equal => order == Ordering::Equal,
            Comparison::NotEqual => order != Ordering::Equal,
            Comparison::Less => order == Ordering::Less,
            Comparison::AtMost => order != Ordering::Greater,
            Comparison::Greater => order == Ordering::Greater,
            Comparison::AtLeast => order != Ordering::Less,
        })
    }

    fn literal<'a>(&'a self, value: &'a Expr, item: &'a Item, locals: &Locals) -> Option<Literal<'a>> {
        match &*value.kind {
            ExprKind::Item => Some(Literal::Name(&item.name.text)),
            ExprKind::Field { of, name } if matches!(*of.kind, ExprKind::Item) => {
                let own =
                    item.properties.iter().find(|(property, _)| property.text == name.text).map(|(_, value)| value);
                self.written(own.or_else(|| self.defaults.get(&name.text))?, &[])
            }
            _ => self.written(value, locals),
        }
    }

    fn written<'a>(&self, value: &'a Expr, locals: &Locals) -> Option<Literal<'a>> {
        let varies = |name: &str| self.varying.contains(name) || locals.iter().any(|(local, _)| *local == name);
        match &*value.kind {
            ExprKind::Number { value, .. } => Some(Literal::Number(value)),
            ExprKind::Bool(holds) => Some(Literal::Bool(*holds)),
            ExprKind::Name(name) if !varies(&name.text) => Some(Literal::Name(&name.text)),
            // `Colour.epic`.
            ExprKind::Field { of, name } => match &*of.kind {
                ExprKind::Name(kind) if !varies(&kind.text) && !self.by_name.contains_key(&kind.text) => self
                    .enums
                    .iter()
                    .any(|variants| variants.contains_key(&name.text))
                    .then_some(Literal::Name(&name.text)),
                _ => None,
            },
            _ => None,
        }
    }
}
