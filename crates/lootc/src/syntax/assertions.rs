//! `assert …`.

use super::ast::{Assertion, Claim, Expected, Goal, GoalTerm, Measure, Statistic, Tables};
use super::node::{Node, Rule};
use super::operators::comparison;
use super::reader::Reader;

impl Reader<'_> {
    pub(super) fn assertion(&mut self, node: &Node) -> Assertion {
        let mut parts = node.parts();
        parts.next_if(Rule::kw_assert);
        parts.next_if(Rule::text);
        Assertion {
            name: self.label(node),
            claim: self.claim(&parts.take_one()),
            when: self.clause(&parts, Rule::when),
        }
    }

    fn claim(&mut self, node: &Node) -> Claim {
        if node.rule() == Rule::that {
            return Claim::That(self.expression_of(node));
        }
        if node.rule() == Rule::wait {
            let statistic = match node.parts().take_one() {
                word if word.rule() == Rule::measure => Statistic::Measure(measure(word.text()), word.span()),
                share => Statistic::Share(self.primary(&share)),
            };
            let (goal, tables) = (self.goal(&node.need(Rule::goal)), self.tables(&node.need(Rule::tables)));
            return Claim::Wait { statistic, goal, tables, expected: self.expected(node) };
        }
        let items = self.items(node);
        match (node.rule(), node.part(Rule::tables).map(|tables| self.tables(&tables))) {
            (Rule::never, Some(tables)) => Claim::Never { items, tables },
            (Rule::always, Some(tables)) => Claim::Always { items, tables },
            (Rule::measured, Some(tables)) => Claim::Measure {
                long_run: node.part(Rule::kw_long_run).is_some(),
                measure: measure(node.need(Rule::measure).text()),
                items,
                weight: self.clause(&node.parts(), Rule::weight),
                tables,
                expected: self.expected(node),
            },
            (_, tables) => Claim::Obtainable { items, tables },
        }
    }

    pub(super) fn lone_goal(&mut self) -> Option<Goal> {
        let entry = self
            .whole_text("there is nothing here to wait for", "give a goal, such as `steel x 30, key` or `each #set`")?;
        self.read(&entry, Rule::goal_entry, |reader, parts| reader.goal(&parts.need(Rule::goal)))
    }

    fn goal(&mut self, node: &Node) -> Goal {
        let term = |term: Node| GoalTerm {
            each: term.part(Rule::kw_each).is_some(),
            items: self.items(&term),
            count: self.count(&term.parts()),
            span: term.span(),
        };
        Goal { terms: node.parts().only(Rule::term).map(term).collect() }
    }

    fn tables(&mut self, node: &Node) -> Tables {
        match node.part(Rule::tag) {
            Some(tag) => Tables::Tagged(self.name(&tag)),
            None => Tables::Named(self.name(&node.need(Rule::table_name))),
        }
    }

    fn expected(&mut self, node: &Node) -> Expected {
        if let Some(sign) = node.part(Rule::comparison) {
            return Expected::Compare(comparison(sign.text()), self.expression_of(node));
        }
        let (least, most) = self.bounds(&node.need(Rule::bounds));
        Expected::Within { least, most }
    }
}

fn measure(word: &str) -> Measure {
    match word {
        "chance" => Measure::Chance,
        "mean" => Measure::Mean,
        "min" => Measure::Min,
        _ => Measure::Max,
    }
}
