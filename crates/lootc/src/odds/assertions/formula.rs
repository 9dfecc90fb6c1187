//! A table's chance or mean as an expression of its inputs, for the prover's algebra.
//!
//! Ranges of inputs cannot show that two formulas are equal everywhere; this can. It covers
//! tables whose lines are independent, and gives up on any other.

use rustc_hash::FxHashMap;

use crate::model::{
    Action, Arm, Binary, Comparison, DropView, Env, Expr, ExprKind, ItemId, Line, Match, Measure, Model, NumberKind,
    Pick, PickKind, TableId, Type,
};
use crate::number::Number;
use crate::odds::survey::Survey;
use crate::odds::{Counted, Selection};
use crate::source::Span;

const NUMBER: Type = Type::Number(NumberKind::Fraction);
/// The most lines that go into one formula, which is as deep as it is long.
const LINES: usize = 1_000;
/// The most nodes in one formula, in which a shared table counts for each use.
const NODES: u32 = 4_000_000;

pub(super) fn of_table(model: &Model, table: TableId, selection: &Selection, measure: Measure) -> Option<Expr> {
    let (reads, own) = (selection.reads(), &model[table].reads);
    let independent = !own.changes_state() && reads.properties.is_disjoint(&own.sets_properties);
    let parts = own.adds_parts && (reads.parts || selection.counted != Counted::Drops);
    if !independent || parts || !matches!(measure, Measure::Chance | Measure::Mean) {
        return None;
    }
    let survey = Survey::of(model, table, selection, false);
    let (span, mean) = (model[table].about.span?, measure == Measure::Mean);
    let mut writer = Writer { survey, selection, mean, span, tables: FxHashMap::default(), left: LINES };
    writer.block(&model[table].body).filter(|figure| figure.size() <= NODES)
}

struct Writer<'m> {
    survey: Survey<'m>,
    selection: &'m Selection,
    /// The mean, and not the chance.
    mean: bool,
    span: Span,
    tables: FxHashMap<TableId, Expr>,
    left: usize,
}

fn fixed(expr: &Expr) -> Option<Expr> {
    (!expr.draws()).then(|| expr.clone())
}

impl Writer<'_> {
    fn node(&self, kind: ExprKind) -> Expr {
        Expr::new(kind, NUMBER, self.span)
    }

    fn number(&self, value: impl Into<Number>) -> Expr {
        Expr::constant(value, NUMBER, self.span)
    }

    fn apply(&self, operator: Binary, left: Expr, right: Expr) -> Expr {
        let is = |expr: &Expr, value: i64| expr.as_constant() == Some(&value.into());
        match operator {
            Binary::Add if is(&left, 0) => right,
            Binary::Multiply if is(&left, 1) || is(&right, 0) => right,
            Binary::Multiply if is(&right, 1) || is(&left, 0) => left,
            Binary::Add | Binary::Subtract if is(&right, 0) => left,
            Binary::Compare(_) => Expr::new(ExprKind::Binary(operator, left, right), Type::Bool, self.span),
            _ => self.node(ExprKind::Binary(operator, left, right)),
        }
    }

    fn complement(&self, chance: Expr) -> Expr {
        self.apply(Binary::Subtract, self.number(1), chance)
    }

    fn only_if(&self, condition: Option<&Expr>, then: Expr) -> Option<Expr> {
        let Some(condition) = condition else { return Some(then) };
        Some(self.node(ExprKind::If { condition: fixed(condition)?, then, otherwise: self.number(0) }))
    }

    fn positive(&self, value: Expr) -> Expr {
        self.apply(Binary::Compare(Comparison::Greater), value, self.number(0))
    }

    fn block(&mut self, lines: &[Line]) -> Option<Expr> {
        self.lines(lines, |this, line, rest| {
            let own = this.line(line)?;
            let overlap =
                if this.mean { this.number(0) } else { this.apply(Binary::Multiply, own.clone(), rest.clone()) };
            Some(this.apply(Binary::Subtract, this.apply(Binary::Add, own, rest), overlap))
        })
    }

    fn first(&mut self, lines: &[Line]) -> Option<Expr> {
        self.lines(lines, |this, line, rest| {
            let chance = line.chance.as_ref().map_or(Some(this.number(1)), |chance| this.mean_of(chance))?;
            let own = this.action(&line.action)?;
            let missed = this.apply(Binary::Multiply, this.complement(chance.clone()), rest.clone());
            let then = this.apply(Binary::Add, this.apply(Binary::Multiply, chance, own), missed);
            let Some(condition) = &line.condition else { return Some(then) };
            Some(this.node(ExprKind::If { condition: fixed(condition)?, then, otherwise: rest }))
        })
    }

    /// Joins each line to the figure of those after it.
    fn lines(&mut self, lines: &[Line], join: impl Fn(&mut Self, &Line, Expr) -> Option<Expr>) -> Option<Expr> {
        let end = lines.iter().rposition(|line| self.survey.matters(&line.action)).map_or(0, |last| last + 1);
        self.left = self.left.checked_sub(end)?;
        lines[..end].iter().rev().try_fold(self.number(0), |rest, line| match &line.action {
            Action::Let { local, value } => {
                Some(self.node(ExprKind::Let { local: *local, value: fixed(value)?, body: rest }))
            }
            _ => join(self, line, rest),
        })
    }

    fn line(&mut self, line: &Line) -> Option<Expr> {
        if !self.survey.matters(&line.action) {
            return Some(self.number(0));
        }
        let chance = line.chance.as_ref().map_or(Some(self.number(1)), |chance| self.mean_of(chance))?;
        let action = self.action(&line.action)?;
        self.only_if(line.condition.as_ref(), self.apply(Binary::Multiply, chance, action))
    }

    fn action(&mut self, action: &Action) -> Option<Expr> {
        match action {
            _ if !self.survey.matters(action) => Some(self.number(0)),
            Action::Drop { item, count, .. } => self.drop(ItemId::from_value(item.as_constant()?), count),
            Action::Block(lines) | Action::Expanded { body: lines, .. } => self.block(lines),
            Action::First(lines) => self.first(lines),
            Action::Roll { table, arguments, .. } => {
                if !self.tables.contains_key(table) {
                    let figure = self.block(&self.survey.model[*table].body)?;
                    self.tables.insert(*table, figure);
                }
                let mut bindings = self.survey.model[*table].parameters.iter().zip(arguments).rev();
                bindings.try_fold(self.tables[table].clone(), |body, (local, value)| {
                    Some(self.node(ExprKind::Let { local: *local, value: fixed(value)?, body }))
                })
            }
            Action::Repeat { times, body } => {
                let once = self.block(body)?;
                self.repeated(times, once)
            }
            Action::Pick(pick) if !pick.distinct => {
                let once = self.pick(pick)?;
                self.repeated(&pick.times, once)
            }
            Action::If { condition, then, otherwise } => {
                let (then, otherwise) = (self.block(then)?, self.block(otherwise.as_deref().unwrap_or_default())?);
                Some(self.node(ExprKind::If { condition: fixed(condition)?, then, otherwise }))
            }
            Action::Match(choice) => {
                let arms = choice.arms.iter().map(|arm| {
                    Some(Arm {
                        ranges: arm.ranges.clone(),
                        pattern_span: arm.pattern_span,
                        body: self.line(&arm.body)?,
                    })
                });
                let arms = arms.collect::<Option<_>>()?;
                Some(self.node(ExprKind::Match(Box::new(Match {
                    value: fixed(&choice.value)?,
                    arms,
                    origin: choice.origin.clone(),
                }))))
            }
            Action::Let { .. }
            | Action::Nothing
            | Action::Pick(_)
            | Action::Limit { .. }
            | Action::Set { .. }
            | Action::SetProperty { .. }
            | Action::AddPart { .. }
            | Action::Try { .. }
            | Action::Distinct(_)
            | Action::EmptySet(_)
            | Action::Invalid => None,
        }
    }

    fn drop(&self, item: ItemId, count: &Expr) -> Option<Expr> {
        if !self.survey.watches(item, false) {
            return Some(self.number(0));
        }
        let drop = Env { drop: Some(DropView::new(item)), ..Env::default() };
        let value = |expr: &Option<Expr>| {
            expr.as_ref().map_or(Some(Number::ONE), |expr| self.survey.model.eval(expr, &drop).ok())
        };
        if value(&self.selection.filter)?.is_zero() || value(&self.selection.weight)?.is_zero() {
            return Some(self.number(0));
        }
        if self.mean {
            return Some(self.apply(
                Binary::Multiply,
                self.number(value(&self.selection.weight)?),
                self.mean_of(count)?,
            ));
        }
        let (least, otherwise) = match count.kind() {
            ExprKind::Range { least, most } => {
                let values = self.apply(Binary::Add, fixed(most)?, self.number(1));
                (least, self.complement(self.apply(Binary::Divide, self.number(1), values)))
            }
            _ => (count, self.number(0)),
        };
        Some(self.node(ExprKind::If { condition: self.positive(fixed(least)?), then: self.number(1), otherwise }))
    }

    fn repeated(&self, times: &Expr, once: Expr) -> Option<Expr> {
        if self.mean || times.as_constant().is_some_and(Number::is_one) {
            return Some(self.apply(Binary::Multiply, self.mean_of(times)?, once));
        }
        Some(self.complement(self.apply(Binary::Power, self.complement(once), fixed(times)?)))
    }

    fn pick(&mut self, pick: &Pick) -> Option<Expr> {
        self.left = self.left.checked_sub(pick.rows.len())?;
        // The total odds and the total of odds times figure: for rows with odds, then for `rest:` rows.
        let mut sums = [(); 2].map(|()| (self.number(0), self.number(0)));
        for row in &pick.rows {
            let odds = row.odds.clone().unwrap_or_else(|| self.number(1));
            let figure = self.action(&row.action)?;
            let part = self.only_if(row.condition.as_ref(), self.apply(Binary::Multiply, odds.clone(), figure))?;
            let (total, sum) = &mut sums[usize::from(row.odds.is_none())];
            *total = self.apply(Binary::Add, total.clone(), self.only_if(row.condition.as_ref(), odds)?);
            *sum = self.apply(Binary::Add, sum.clone(), part);
        }
        let average = |(total, sum): (Expr, Expr)| {
            self.only_if(Some(&self.positive(total.clone())), self.apply(Binary::Divide, sum, total))
        };
        let [own, rest] = sums;
        if pick.kind != PickKind::Shares {
            return average(own);
        }
        Some(self.apply(Binary::Add, own.1, self.apply(Binary::Multiply, self.complement(own.0), average(rest)?)))
    }

    fn mean_of(&self, expr: &Expr) -> Option<Expr> {
        match expr.kind() {
            _ if !expr.draws() => Some(expr.clone()),
            ExprKind::Range { least, most } => Some(self.apply(
                Binary::Divide,
                self.apply(Binary::Add, self.mean_of(least)?, self.mean_of(most)?),
                self.number(2),
            )),
            ExprKind::Binomial { tries, chance } => {
                Some(self.apply(Binary::Multiply, self.mean_of(tries)?, self.mean_of(chance)?))
            }
            ExprKind::RoundRandom(value) => self.mean_of(value),
            ExprKind::Binary(operator @ (Binary::Add | Binary::Subtract | Binary::Multiply), left, right) => {
                Some(self.apply(*operator, self.mean_of(left)?, self.mean_of(right)?))
            }
            ExprKind::Binary(Binary::Divide, left, right) => {
                Some(self.apply(Binary::Divide, self.mean_of(left)?, fixed(right)?))
            }
            ExprKind::If { condition, then, otherwise } => Some(self.node(ExprKind::If {
                condition: fixed(condition)?,
                then: self.mean_of(then)?,
                otherwise: self.mean_of(otherwise)?,
            })),
            ExprKind::Let { local, value, body } => {
                Some(self.node(ExprKind::Let { local: *local, value: fixed(value)?, body: self.mean_of(body)? }))
            }
            _ => None,
        }
    }
}
