//! Checks that values have the types that their places need.

use super::value::{Literal, PLAIN, Reading, Value, joined, same_sort};
use super::{Resolver, fold};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{Expr, ExprKind, NumberKind, Type};
use crate::source::Span;
use crate::syntax::ast;

pub(super) const PERCENTAGE: Type = Type::Number(NumberKind::Percentage);

impl Resolver<'_> {
    /// An expression that must be a `ty`, or any number if that is one.
    pub(super) fn typed(&mut self, expr: &ast::Expr, ty: Type) -> Option<Expr> {
        let value = self.value_for(expr, Some(ty))?;
        self.take(&value, ty)
    }

    pub(super) fn number(&mut self, expr: &ast::Expr) -> Option<Expr> {
        self.typed(expr, PLAIN)
    }

    pub(super) fn condition(&mut self, expr: &ast::Expr) -> Option<Expr> {
        self.typed(expr, Type::Bool)
    }

    /// A percentage, a fraction, or a plain number that is no more than `allowed`.
    pub(super) fn chance(&mut self, expr: &ast::Expr, allowed: Literal) -> Option<Expr> {
        let value = self.value(expr)?;
        let chance = self.take(&value, PLAIN)?;
        if chance.ty() != PLAIN || value.literal <= allowed {
            return Some(chance);
        }
        let text = self.quote(expr.span);
        let diagnostic =
            Diagnostic::new(codes::NOT_A_CHANCE, expr.span, format!("{text} is a plain number, not a chance"));
        let ast::ExprKind::Number { value, .. } = &*expr.kind else {
            return self.report(
                diagnostic.help("a chance is a percentage, such as `25%` or `luck * 1%`, or a fraction, such as `1/4`"),
            );
        };
        let percent = format!("{}%", crate::text::number::show(value));
        let diagnostic =
            diagnostic.help("a chance is a percentage or a fraction; a weight belongs inside `pick { … }`");
        let diagnostic = match crate::number::whole(value) {
            Some(2..) => diagnostic.fix(format!("for one time in {value}"), expr.span, format!("1/{value}")),
            _ if *value > 1.into() => diagnostic,
            _ => diagnostic.fix("for that part of all rolls", expr.span, crate::text::number::show_chance(value)),
        };
        if *value > 100.into() {
            return self.report(diagnostic);
        }
        self.report(diagnostic.fix("for that many in a hundred", expr.span, percent))
    }

    /// Chooses the reading that is a `ty`.
    pub(super) fn take(&mut self, value: &Value, ty: Type) -> Option<Expr> {
        match value.reading(ty) {
            Some(reading) => Some(self.choose(reading)),
            None => {
                let diagnostic = self.mismatch(value, ty);
                self.report(diagnostic)
            }
        }
    }

    fn choose(&mut self, reading: &Reading) -> Expr {
        self.index.mentions.extend(&reading.mentions);
        reading.expr.clone()
    }

    /// Chooses a reading where the place asks for no type.
    pub(super) fn settle(&mut self, value: &Value) -> Option<Expr> {
        let types: Vec<_> = value.readings().iter().map(|reading| reading.expr.ty()).collect();
        let ty = self.only_type(value, &types)?;
        self.take(value, ty)
    }

    /// One of `types`, unless the choice would be between enums.
    pub(super) fn only_type(&mut self, value: &Value, types: &[Type]) -> Option<Type> {
        let [Type::Enum(_), _, ..] = types else { return types.first().copied() };
        let bare = value.readings()[0].mentions.first().map_or(value.span, |mention| mention.span);
        let text = self.files.text(bare);
        let title = format!("{} is a variant of more than one enum, and nothing here says which", self.quote(bare));
        let mut diagnostic = Diagnostic::new(codes::AMBIGUOUS_VARIANT, bare, title);
        for ty in types.iter().take(4) {
            if let Type::Enum(id) = ty {
                let name = crate::syntax::quote_name(&self.model[*id].about.name);
                diagnostic = diagnostic.fix(format!("if it is the one in `{name}`"), bare, format!("{name}.{text}"));
            }
        }
        self.report(diagnostic)
    }

    /// The types that all of `values` can have, to be added, compared or chosen among. Never empty.
    pub(super) fn common_types(&mut self, values: &[&Value]) -> Option<Vec<Type>> {
        let (first, rest) = values.split_first()?;
        let mut types: Vec<_> = first.readings().iter().map(|reading| reading.expr.ty()).collect();
        for value in rest {
            let wanted = types[0];
            types.retain_mut(|ty| value.reading(*ty).map(|reading| *ty = joined(*ty, reading.expr.ty())).is_some());
            if types.is_empty() {
                let label = format!("this is {}", self.describe(wanted));
                let diagnostic = self.mismatch(value, wanted).related(first.span, label);
                return self.report(diagnostic);
            }
        }
        if types.contains(&PERCENTAGE) {
            self.check_kinds(values)?;
        }
        Some(types)
    }

    fn check_kinds(&mut self, values: &[&Value]) -> Option<()> {
        let Some(plain) = values.iter().find(|value| value.is_plain()) else { return Some(()) };
        let is_percentage = |reading: &Reading| reading.expr.ty() == PERCENTAGE;
        let percentage = values.iter().find(|value| value.readings().iter().any(is_percentage))?;
        let (text, quoted) = (self.files.text(plain.span), self.quote(plain.span));
        let diagnostic = Diagnostic::new(codes::MIXED_NUMBERS, plain.span, "a plain number is mixed with a percentage")
            .label("this is a plain number, in which 1 would be 100%")
            .related(percentage.span, "this is a percentage");
        let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
        self.report(if text.chars().all(|c| c.is_ascii_digit() || c == '.') {
            diagnostic.fix("if it is a percentage too", plain.span, format!("{text}%"))
        } else if text.chars().all(is_word) {
            diagnostic.fix("if it counts percentage points", plain.span, format!("({text} * 1%)"))
        } else {
            diagnostic.help(format!("if {quoted} counts percentage points, multiply it by `1%`"))
        })
    }

    /// One of `branches`, with a reading for each type that they share.
    pub(super) fn one_of(
        &mut self,
        branches: &[&Value],
        span: Span,
        build: impl Fn(Vec<Expr>) -> ExprKind,
    ) -> Option<Value> {
        let reading = |ty: Type, this: &Self| {
            let parts = || branches.iter().filter_map(|branch| branch.reading(ty));
            let kind = build(parts().map(|part| part.expr.clone()).collect());
            let mentions = parts().flat_map(|part| &part.mentions).copied().collect();
            Reading { expr: fold::node(&this.model, kind, ty, span), mentions }
        };
        let readings = self.common_types(branches)?.into_iter().map(|ty| reading(ty, self)).collect();
        Value::among(readings, branches.iter().map(|branch| branch.literal).max()?, span)
    }

    fn mismatch(&self, value: &Value, wanted: Type) -> Diagnostic {
        let (text, found) = (self.quote(value.span), value.first().ty());
        let title = format!("{text} is {}, but {} is needed here", self.describe(found), self.describe(wanted));
        let help = match (found, wanted) {
            (Type::Number(NumberKind::Plain), Type::Bool) => "compare it with something, as in `level > 0`".into(),
            (Type::Number(_), Type::Bool) => "for a condition that holds by luck, write `chance(25%)`".into(),
            (_, Type::Bool) => "a condition is `true`, `false` or a comparison, such as `a == b`".into(),
            (Type::Bool, Type::Number(_)) => "turn it into a number with `if … then 1 else 0`".into(),
            (Type::Enum(_), Type::Number(_)) => "give each variant a number, with a `match` or a band".into(),
            (Type::Item, Type::Number(_)) => "read one of its properties, as in `item.value`".into(),
            (_, Type::Number(_)) => "write a number".into(),
            (_, Type::Item) => "name an item, or a parameter or `let` that holds one".into(),
            (_, Type::Enum(id)) => {
                let variants = self.model[id].variants.iter().take(100).map(|variant| &*variant.about.name);
                crate::text::spelling::hint("", variants).unwrap_or_else(|| "give the enum some variants".into())
            }
        };
        debug_assert!(!same_sort(found, wanted));
        Diagnostic::new(codes::WRONG_TYPE, value.span, title).help(help)
    }

    pub(super) fn describe(&self, ty: Type) -> String {
        match ty {
            Type::Bool => "a condition".into(),
            Type::Number(_) => "a number".into(),
            Type::Item => "an item".into(),
            Type::Enum(id) => format!("a variant of `{}`", self.model[id].about.name),
        }
    }

    /// The text in backticks if it is short, or else `this`.
    pub(super) fn quote(&self, span: Span) -> String {
        let text = self.files.text(span);
        if text.len() > 40 || text.contains('\n') { "this".into() } else { format!("`{}`", text.replace('`', "")) }
    }
}
