//! Places whose values may not depend on luck, or on anything at all.

use super::{Resolver, fold};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{Domain, Env, Expr, ExprKind, Fault, Type, Variable};
use crate::number::{self, Number};
use crate::source::Span;
use crate::syntax::ast;

impl Resolver<'_> {
    /// `place` is the subject of a sentence, such as "a `require`".
    pub(super) fn without_draws(&mut self, expr: Expr, place: &str) -> Option<Expr> {
        self.refuse_draws(expr.span(), &expr, place).map(|()| expr)
    }

    /// An expression of type `ty` that draws nothing.
    pub(super) fn certain(&mut self, written: &ast::Expr, ty: Type, place: &str) -> Option<Expr> {
        let expr = self.typed(written, ty)?;
        self.refuse_draws(written.span, &expr, place).map(|()| expr)
    }

    pub(super) fn refuse_draws(&mut self, written: Span, expr: &Expr, place: &str) -> Option<()> {
        if !expr.draws() {
            return Some(());
        }
        let mut draw = expr;
        while !is_draw(draw) {
            draw.kind().each_child(|child| draw = if child.draws() { child } else { draw });
        }
        let help = match self.in_table {
            true => "draw it on a line above, with `let name = …`, and use that name here",
            false => "use a fixed value; only the lines of a table roll dice",
        };
        let diagnostic = Diagnostic::new(codes::MISPLACED_DRAW, written, format!("{place} cannot be random"));
        self.report(pointing(diagnostic, draw.span(), "this is drawn anew each time").help(help))
    }

    pub(super) fn inputs_only(&mut self, expr: Expr, written: Span, place: &str) -> Option<Expr> {
        let Some(state) = fold::find(&expr, &is_state) else { return Some(expr) };
        let diagnostic = Diagnostic::new(codes::MISPLACED, written, format!("{place} can read inputs, but not state"));
        self.report(pointing(diagnostic, state.span(), "this changes from roll to roll").help("leave the state out"))
    }

    /// The value of an expression that must be known when the rules are compiled.
    pub(super) fn constant(&mut self, expr: &Expr, written: Span, place: &str) -> Option<Number> {
        if let Some(value) = expr.as_constant() {
            return Some(value.clone());
        }
        self.refuse_draws(written, expr, place)?;
        self.spend_time(expr.size() as usize, written)?;
        self.model.eval(expr, &Env::default()).map_or_else(|fault| self.no_value(fault, expr, written, place), Some)
    }

    pub(super) fn no_value<T>(&mut self, fault: Fault, expr: &Expr, written: Span, place: &str) -> Option<T> {
        let problem = match fault {
            Fault::Unknown => return self.not_constant(expr, written, place),
            Fault::DivisionByZero => "it divides by zero",
            Fault::BadPower => "a power must be whole and not negative",
            Fault::TooLarge => "the number is too large",
            Fault::ReversedClamp => "the least of a `clamp` is above its most",
            Fault::NoArm => "no arm or band row takes the value",
            Fault::MissingProperty(..) => "the item lacks the property",
        };
        let title = format!("{} has no value: {problem}", self.quote(written));
        self.report(Diagnostic::new(codes::BAD_CONSTANT, written, title).help("correct the numbers that go into it"))
    }

    fn not_constant<T>(&mut self, expr: &Expr, written: Span, place: &str) -> Option<T> {
        let is_slot = |part: &Expr| is_state(part) || matches!(part.kind(), ExprKind::Variable(Variable::Input(_)));
        let varying = fold::find(expr, &is_slot).map_or(written, Expr::span);
        let diagnostic = Diagnostic::new(codes::NOT_CONSTANT, written, format!("{place} must be a fixed value"));
        let help = match place {
            "a pattern" => "to compare with something that varies, use `if`",
            "what follows `by`" | "the `where` of a set" => {
                "read the properties that items declare, as in `item.group`"
            }
            _ => "use numbers, variants, and formulas made of them",
        };
        self.report(pointing(diagnostic, varying, "this is only known during a roll").help(help))
    }

    /// A constant that must lie in `domain`. `place` names what it is the value of.
    pub(super) fn member(&mut self, written: &ast::Expr, domain: Domain, place: &dyn Fn() -> String) -> Option<i64> {
        let expr = self.typed(written, domain.ty)?;
        let value = match expr.as_constant() {
            Some(value) => value.clone(),
            None => self.constant(&expr, written.span, &place())?,
        };
        number::whole(&value).filter(|value| domain.contains(*value)).or_else(|| {
            let title = format!("{} cannot be {}", place(), self.model.show(&value, expr.ty()));
            let help = format!("write a whole number from {} to {}", domain.least, domain.most);
            self.report(Diagnostic::new(codes::BAD_CONSTANT, written.span, title).help(help))
        })
    }

    pub(super) fn check_ascending(&mut self, least: &Number, most: &Number, ty: Type, span: Span) -> Option<()> {
        if least <= most {
            return Some(());
        }
        let (least, most) = (self.model.show(least, ty), self.model.show(most, ty));
        let title = format!("the range from {least} to {most} is empty");
        self.report(Diagnostic::new(codes::BAD_CONSTANT, span, title).fix(
            "put the lesser first",
            span,
            format!("{most}..{least}"),
        ))
    }
}

pub(super) fn is_state(expr: &Expr) -> bool {
    matches!(expr.kind(), ExprKind::Variable(Variable::State(_)) | ExprKind::InSet { .. } | ExprKind::SetSize(_))
}

fn is_draw(expr: &Expr) -> bool {
    use ExprKind::{Binomial, Chance, PickItem, Range, RoundRandom};
    matches!(expr.kind(), Range { .. } | Binomial { .. } | RoundRandom(_) | Chance(_) | PickItem(_))
}

/// Labels `culprit`, which may be all that the diagnostic points at, a part of it, or elsewhere.
fn pointing(diagnostic: Diagnostic, culprit: Span, text: &str) -> Diagnostic {
    if culprit == diagnostic.primary.span { diagnostic.label(text) } else { diagnostic.related(culprit, text) }
}
