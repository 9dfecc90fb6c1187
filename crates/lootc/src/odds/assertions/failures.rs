//! What is said when an assertion is false: the table, the inputs, the figure and the line.

use std::collections::BTreeSet;

use super::blame::{band_rows, dropping_lines, named_items, setting_lines};
use super::measured::{Measured, Trouble};
use super::obtainable::{Culprit, Hunt, Missing};
use super::search::SearchResult;
use super::wording::{Wording, names};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{
    Binary, Claim, Comparison, Env, Expr, ExprKind, ItemId, MatchOrigin, Measure, Model, TableId, TableSet,
};
use crate::odds::evaluate::Failure;
use crate::odds::{Case, Figure, Kind, Roll, Routes, Selection, Split, Summary, show, show_values};
use crate::source::Span;

/// The most places of one sort that a message points at.
const PLACES: usize = 3;

impl Wording<'_> {
    pub(super) fn failed(&self, span: Span, what: &str) -> Diagnostic {
        let title = match &self.assertion.name {
            Some(name) => format!("\"{name}\" fails: {what}"),
            None => format!("an assertion fails: {what}"),
        };
        self.at(codes::FAILED, span, title)
    }

    pub(super) fn outcome(&self, claim: &Measured, table: TableId, outcome: &SearchResult) -> Diagnostic {
        let (SearchResult::Fails(case) | SearchResult::TooRough(case)) = outcome else {
            return self.too_wide(Some(table));
        };
        let expected =
            claim.expected.iter().map(|(comparison, expr)| Ok((*comparison, claim.expectation(expr, case)?.0)));
        let expected = match expected.collect::<Result<Vec<_>, Failure>>() {
            Ok(expected) => expected,
            Err(failure) => return self.faulty((&failure).into(), case),
        };
        let diagnostic = match claim.sight(table, case).figure {
            Err(Trouble::Mistake(mistake)) => return self.faulty(mistake, case),
            Err(Trouble::TooManyStates) => self.too_many_states(table),
            Ok(figure) if matches!(outcome, SearchResult::Fails(_)) => {
                self.broken(claim, table, case, &figure, &expected)
            }
            figure => {
                let known = figure.map_or("cannot be worked out within the budget".to_owned(), |figure| {
                    format!("is known only by bounds, which do not settle it: {}", measured(claim.measure, &figure))
                });
                let help = "compare it with a range, as in `in 85%..86%`; or make the table smaller";
                self.undecided(Some(table)).label(format!("the figure {known}")).help(help)
            }
        };
        self.with_case(diagnostic, case)
    }

    fn broken(
        &self,
        claim: &Measured,
        table: TableId,
        case: &Case,
        figure: &Figure,
        expected: &[(Comparison, Figure)],
    ) -> Diagnostic {
        let roll = Roll::new(self.model, table, case);
        let split = Split { routes: Routes::Whole, ..Split::ITEMS };
        let mut paths: Vec<_> = roll.split(&claim.selection, split).unwrap_or_default().into_iter().collect();
        paths.sort_by(|(_, left), (_, right)| right.mean.high().cmp(left.mean.high()));
        let chance = || measured(Measure::Chance, &roll.total(&claim.selection).unwrap_or(Summary::NOTHING).chance);
        let name = self.table(table);
        let what = match &self.assertion.claim {
            Claim::Never { items, .. } => {
                let found: BTreeSet<_> = paths.iter().filter_map(|(kind, _)| kind.item).collect();
                let which =
                    if items.filter.is_some() { self.quote(items.span) } else { item_names(self.model, &found, "and") };
                format!("{name} can drop {which}, with a chance of {}", chance())
            }
            Claim::Always { items, .. } => {
                format!("{name} drops {} with a chance of {}, not always", self.quote(items.span), chance())
            }
            Claim::Measure { items, .. } => {
                let measure = match claim.measure {
                    Measure::Chance => "chance",
                    Measure::Mean => "mean",
                    Measure::Min => "least count",
                    Measure::Max => "greatest count",
                };
                let (long_run, found) =
                    (if claim.long_run { "long-run " } else { "" }, measured(claim.measure, figure));
                let wanted = expectation(claim.measure, expected);
                let weight =
                    claim.selection.weight.as_ref().map(|weight| format!(" weighted by {}", self.quote(weight.span())));
                let items = self.quote(items.span) + &weight.unwrap_or_default();
                format!("the {long_run}{measure} of {items} from {name} is {found}, but should be {wanted}")
            }
            Claim::Obtainable { .. } | Claim::Wait { .. } | Claim::That(_) => String::new(),
        };
        let mut diagnostic = match paths.first().filter(|_| !claim.long_run) {
            Some(_) => self.along_paths(&what, claim.measure == Measure::Mean, &paths),
            None => self.at_lines(&what, claim, table),
        };
        for span in setting_lines(self.model, table, &claim.selection.reads().properties).into_iter().take(PLACES) {
            diagnostic = diagnostic.related(span, "this rolls a property that the assertion reads");
        }
        if let [(span, band)] = &band_rows(self.model, table, case)[..] {
            diagnostic = diagnostic.related(*span, format!("the row of `{band}` for these inputs"));
        }
        diagnostic.help("change the rules; or, if these are the odds that you want, the assertion")
    }

    /// Points at the lines that give the drops, the one that gives most first.
    fn along_paths(&self, what: &str, mean: bool, paths: &[(Kind, Summary)]) -> Diagnostic {
        let label = |(kind, summary): &(Kind, Summary)| {
            let item = kind.item.map(|item| &*self.model[item].about.name).unwrap_or_default();
            match mean {
                true => format!("`{item}` drops here: {} on average", show::amount(&summary.mean)),
                false => format!("`{item}` drops here: {}", show::percent(&summary.chance)),
            }
        };
        let own_line = |path: &(Kind, Summary)| path.0.route.last().copied().unwrap_or(self.assertion.span);
        let mut diagnostic = self.failed(own_line(&paths[0]), what).label(label(&paths[0]));
        for span in paths[0].0.route.iter().rev().skip(1).rev().take(PLACES) {
            diagnostic = diagnostic.related(*span, "by way of this line");
        }
        let mut seen = BTreeSet::from([own_line(&paths[0])]);
        let others = paths.iter().filter(|path| seen.insert(own_line(path))).take(PLACES);
        others.fold(diagnostic, |diagnostic, path| diagnostic.related(own_line(path), label(path)))
    }

    /// Points at the lines that name the items, where no single roll tells the story.
    fn at_lines(&self, what: &str, claim: &Measured, table: TableId) -> Diagnostic {
        let label = if claim.long_run { "it drops here" } else { "this line gives none in this case" };
        match &dropping_lines(self.model, table, &claim.selection)[..] {
            [] => self
                .failed(self.model[table].about.span.unwrap_or(self.assertion.span), what)
                .label("no line of this table drops it"),
            [first, others @ ..] => {
                let diagnostic = self.failed(*first, what).label(label);
                others.iter().take(PLACES).fold(diagnostic, |diagnostic, span| diagnostic.related(*span, label))
            }
        }
    }

    pub(super) fn untrue(&self, condition: &Expr, example: &Env) -> Diagnostic {
        let mut part = condition;
        while let ExprKind::Binary(Binary::And, left, right) = part.kind() {
            part = if self.model.eval(left, example).is_ok_and(|holds| holds.is_zero()) { left } else { right };
        }
        let mut diagnostic = self.failed(part.span(), &format!("{} is not always true", self.quote(part.span())));
        if let ExprKind::Binary(Binary::Compare(comparison), left, right) = part.kind()
            && let [Ok(left), Ok(right)] =
                [left, right].map(|side| self.model.eval(side, example).map(|value| self.model.show(&value, side.ty())))
        {
            diagnostic = diagnostic.label(format!("this comes to {left} {} {right}", comparison.symbol()));
        }
        self.with_case(diagnostic, &Case::from(example))
    }

    pub(super) fn unobtainable(&self, hunt: &Hunt, missing: Missing, tables: &TableSet) -> Vec<Diagnostic> {
        if let Some((mistake, case)) = missing.mistake {
            return vec![self.faulty(mistake, &case.unwrap_or_default())];
        }
        let unsure = (!missing.unsure.is_empty()).then(|| {
            let note = format!("no combination was found that gives {}", item_names(self.model, &missing.unsure, "or"));
            self.too_wide(None).note(note)
        });
        let mut found = Vec::from_iter(unsure);
        let mut lost: BTreeSet<_> = missing.items.difference(&missing.unsure).copied().collect();
        if lost.is_empty() {
            return found;
        }
        let what = |items: &BTreeSet<ItemId>| {
            let giver = match &tables.tables[..] {
                [only] => format!("{} never gives", self.table(*only)),
                _ if self.files.text(tables.span).starts_with('#') => {
                    format!("no {} table can give", self.quote(tables.span))
                }
                _ => "no table can give".to_owned(),
            };
            let condition =
                hunt.selection.filter.as_ref().map(|filter| format!(" where {}", self.quote(filter.span())));
            format!("{giver} {}{}", item_names(self.model, items, "or"), condition.unwrap_or_default())
        };
        for culprit in hunt.culprits(&lost, &tables.tables) {
            lost.retain(|item| !culprit.gives.contains(item));
            found.push(self.never_taken(&culprit, &what(&culprit.gives)));
        }
        for (container, table) in self.model.items().filter_map(|(id, item)| Some((id, item.opens?))) {
            let drops = hunt.proofs.tables[table.index()].drops.iter().filter(|_| missing.sealed.contains(&table));
            let inside: BTreeSet<_> = drops.copied().filter(|item| lost.remove(item)).collect();
            found.extend(self.model[container].about.span.filter(|_| !inside.is_empty()).map(|span| {
                self.failed(span, &what(&inside)).label("it would come from this container, which cannot be had")
            }));
        }
        let named = named_items(self.model, &tables.tables);
        let (named, unnamed): (BTreeSet<_>, BTreeSet<_>) = lost.into_iter().partition(|item| named.contains(item));
        let groups = [named, unnamed].into_iter().filter(|items| !items.is_empty());
        found.extend(groups.map(|items| self.never_dropped(&what(&items), &items, tables)));
        found
    }

    fn never_taken(&self, culprit: &Culprit, what: &str) -> Diagnostic {
        let (row, them) = match &culprit.origin {
            MatchOrigin::Band(name, _) => (format!("row of `{name}`"), "row"),
            _ => ("arm".to_owned(), "arm"),
        };
        let mut diagnostic =
            self.failed(culprit.pattern, what).label(format!("the chance is 0%, because this {row} is never taken"));
        if let ExprKind::Variable(variable) = culprit.value.kind()
            && let Some(slot) = self.model.slot(*variable)
        {
            let values = show_values(self.model, slot.domain.ty, slot.domain.least..=slot.domain.most);
            diagnostic = diagnostic.note(format!("`{}` can be {values}", slot.about.name));
        }
        diagnostic.help(format!("move the {them} to values that can happen"))
    }

    fn never_dropped(&self, what: &str, items: &BTreeSet<ItemId>, tables: &TableSet) -> Diagnostic {
        let selection = Selection { items: Some(items.iter().copied().collect()), ..Selection::default() };
        match tables.tables.iter().find_map(|table| dropping_lines(self.model, *table, &selection).into_iter().next()) {
            Some(line) => self.failed(line, what).label("the chance of that here is 0%, for every allowed combination"),
            None => {
                let declared =
                    items.first().and_then(|item| self.model[*item].about.span).unwrap_or(self.assertion.span);
                self.failed(declared, what)
                    .label("no line drops this")
                    .help("add it to a table, or give it `active = false`")
            }
        }
    }
}

fn item_names(model: &Model, items: &BTreeSet<ItemId>, joiner: &str) -> String {
    let mut sorted: Vec<_> = items.iter().map(|item| &*model[*item].about.name).collect();
    sorted.sort_unstable();
    names(sorted.into_iter(), joiner)
}

/// With enough digits to tell it from what was expected.
pub(super) fn measured(measure: Measure, figure: &Figure) -> String {
    let (scale, unit) = if measure == Measure::Chance { (100, "%") } else { (1, "") };
    let digits = if show::fraction(figure).is_some() { 6 } else { 12 };
    let rounded = match show::digits(&(figure * &scale.into()), digits) {
        text if measure == Measure::Chance && !figure.is_one() && text.ends_with("100") => show::percent(figure),
        text => text + unit,
    };
    show::with_fraction(rounded, figure)
}

pub(super) fn expectation(measure: Measure, expected: &[(Comparison, Figure)]) -> String {
    let each = expected.iter().map(|(comparison, figure)| {
        let words = match comparison {
            Comparison::Equal => "",
            Comparison::NotEqual => "anything but ",
            Comparison::Less => "below ",
            Comparison::AtMost => "at most ",
            Comparison::Greater => "above ",
            Comparison::AtLeast => "at least ",
        };
        format!("{words}{}", measured(measure, figure))
    });
    each.collect::<Vec<_>>().join(" and ")
}
