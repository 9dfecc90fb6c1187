//! Goals, and what an assertion says of the wait for one.

use super::Resolver;
use super::value::PLAIN;
use crate::diagnostic::{Diagnostic, codes};
use crate::model::{Domain, Goal, GoalTerm, Measure, WaitStatistic};
use crate::number::Number;
use crate::syntax::ast::{self, ExprKind as Written, Statistic};

const COUNT: Domain = Domain { ty: PLAIN, least: 1, most: crate::limits::COUNT as i64 };

impl Resolver<'_> {
    pub(super) fn goal(&mut self, written: &ast::Goal) -> Option<Goal> {
        let terms: Vec<_> = written.terms.iter().map(|term| self.goal_term(term)).collect();
        Some(Goal { terms: terms.into_iter().collect::<Option<_>>()? })
    }

    fn goal_term(&mut self, written: &ast::GoalTerm) -> Option<GoalTerm> {
        let items = self.item_set(&written.items, Some("a goal"));
        let count =
            written.count.as_ref().map_or(Some(1), |count| self.member(count, COUNT, &|| "the count of a goal".into()));
        Some(GoalTerm { items: items?, each: written.each, count: count? as u64, span: written.span })
    }

    pub(super) fn statistic(&mut self, written: &Statistic) -> Option<WaitStatistic> {
        let help = "write `mean`, `max`, or a share of players such as `90%`";
        let share = match written {
            Statistic::Measure(Measure::Mean, _) => return Some(WaitStatistic::Mean),
            Statistic::Measure(Measure::Max, _) => return Some(WaitStatistic::Max),
            Statistic::Measure(Measure::Chance | Measure::Min, span) => {
                let title = format!("{} cannot stand before `rolls for`", self.quote(*span));
                return self.report(Diagnostic::new(codes::MISPLACED, *span, title).help(help));
            }
            Statistic::Share(share) => share,
        };
        let Written::Number { value, percent } = &*share.kind else { return None };
        let text = self.quote(share.span);
        if !percent {
            let diagnostic = Diagnostic::new(
                codes::NOT_A_CHANCE,
                share.span,
                format!("{text} is a plain number, not a share of players"),
            );
            return self.report(diagnostic.help(help));
        }
        if value.is_zero() || *value > Number::ONE {
            let diagnostic =
                Diagnostic::new(codes::BAD_CONSTANT, share.span, format!("a share of players cannot be {text}"));
            return self.report(diagnostic.help("write a share above 0%, and at most 100%"));
        }
        Some(WaitStatistic::Share(value.clone()))
    }
}
