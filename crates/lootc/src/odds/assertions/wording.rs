//! What is said when an assertion cannot be checked at all.

use crate::diagnostic::codes;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::NUMBER_BITS;
use crate::model::{Assertion, Expr, Fault, ItemSet, Model, TableId, TableSet};
use crate::odds::{Case, MOST_STATES, Mistake};
use crate::source::{Files, Span};

/// The most names that one sentence lists.
const NAMES: usize = 4;

pub(super) struct Wording<'m> {
    pub files: &'m Files,
    pub model: &'m Model,
    pub assertion: &'m Assertion,
}

/// What went wrong in an expression, to follow "it".
pub fn explain_fault(model: &Model, fault: Fault) -> String {
    match fault {
        Fault::DivisionByZero => "divides by zero".to_owned(),
        Fault::BadPower => "has a power that is negative or not whole".to_owned(),
        Fault::TooLarge => format!("makes a number of more than {NUMBER_BITS} bits"),
        Fault::ReversedClamp => "clamps between a least that is above its most".to_owned(),
        Fault::NoArm => "looks up a value that no arm or band row takes".to_owned(),
        Fault::MissingProperty(item, property) => {
            format!("reads `{}`, which `{}` does not have", model[property].about.name, model[item].about.name)
        }
        Fault::Unknown => "draws from a range, a number of tries or a chance that cannot be".to_owned(),
    }
}

/// `a`, `a and b`, `a, b, c, d and 3 more`; each in backticks.
pub(super) fn names<'a>(names: impl ExactSizeIterator<Item = &'a str>, joiner: &str) -> String {
    let more = names.len().saturating_sub(NAMES);
    let mut names: Vec<_> = names.take(NAMES).map(|name| format!("`{name}`")).collect();
    names.extend((more > 0).then(|| format!("{more} more")));
    let last = names.pop().unwrap_or_default();
    if names.is_empty() { last } else { format!("{} {joiner} {last}", names.join(", ")) }
}

impl Wording<'_> {
    /// The source at a place, on one line and in backticks.
    pub(super) fn quote(&self, span: Span) -> String {
        format!("`{}`", self.files.text(span).split_whitespace().collect::<Vec<_>>().join(" "))
    }

    pub(super) fn subject(&self) -> String {
        self.assertion.name.as_ref().map_or("this assertion".to_owned(), |name| format!("the assertion \"{name}\""))
    }

    pub(super) fn table(&self, table: TableId) -> String {
        format!("`{}`", self.model[table].about.name)
    }

    pub(super) fn with_case(&self, diagnostic: Diagnostic, case: &Case) -> Diagnostic {
        if case.is_empty() { diagnostic } else { diagnostic.note(format!("with {}", case.show(self.model))) }
    }

    pub(super) fn also(&self, tables: impl ExactSizeIterator<Item = TableId>) -> String {
        format!("nor does it hold for {}", names(tables.map(|table| &*self.model[table].about.name), "and"))
    }

    fn covers_nothing(&self, what: &str, span: Span, label: String) -> Diagnostic {
        let title = format!("{} covers no {what}, so it proves nothing", self.subject());
        Diagnostic::new(codes::COVERS_NOTHING, span, title).label(label)
    }

    pub(super) fn no_table(&self, tables: &TableSet) -> Diagnostic {
        let label = if self.files.text(tables.span).starts_with('#') {
            "no public table has this tag"
        } else {
            "there is no public table"
        };
        self.covers_nothing("table", tables.span, label.to_owned())
            .help("tag the tables that it is about, or remove it")
    }

    pub(super) fn no_item(&self, items: &ItemSet) -> Diagnostic {
        let (label, help) = match items.items.is_empty() {
            true => ("there is no such item", "tag the items that it is about, or remove it"),
            false => ("no item meets this `where`", "mend the condition, or remove the assertion"),
        };
        self.covers_nothing("item", items.span, label.to_owned()).help(help)
    }

    pub(super) fn no_active_item(&self, items: &ItemSet) -> Diagnostic {
        self.covers_nothing("item", items.span, "every item that this names is inactive".to_owned())
            .help("make one active again, or assert `never` instead")
    }

    pub(super) fn no_combination(&self, when: &Expr) -> Diagnostic {
        self.covers_nothing("combination of inputs", when.span(), "this is never true".to_owned())
            .help("compare it with the ranges of the inputs, and with each `require`")
    }

    pub(super) fn faulty(&self, mistake: Mistake, case: &Case) -> Diagnostic {
        let title = format!("{} {}", self.subject(), explain_fault(self.model, mistake.fault));
        let help = match mistake.fault {
            Fault::MissingProperty(..) => "give the property a default, or name only items that have it",
            _ => "leave that case out with `when`",
        };
        self.with_case(self.at(codes::FAULTY, mistake.span, title), case).help(help)
    }

    /// A message at some place, which also shows the assertion if that is elsewhere.
    pub(super) fn at(&self, code: Code, span: Span, title: String) -> Diagnostic {
        let own = self.assertion.span;
        let inside = span.file == own.file && own.start <= span.start && span.end <= own.end;
        let diagnostic = Diagnostic::new(code, span, title);
        if inside { diagnostic } else { diagnostic.related(own, "the assertion") }
    }

    pub(super) fn undecided(&self, table: Option<TableId>) -> Diagnostic {
        let table = table.map(|table| format!(" for {}", self.table(table))).unwrap_or_default();
        Diagnostic::new(codes::UNDECIDED, self.assertion.span, format!("{} cannot be decided{table}", self.subject()))
    }

    pub(super) fn too_wide(&self, table: Option<TableId>) -> Diagnostic {
        self.undecided(table)
            .label("it covers too many combinations that have to be looked at one by one")
            .help("narrow it with `when`, give the inputs narrower ranges, or leave more room in the comparison")
    }

    pub(super) fn too_many_states(&self, table: TableId) -> Diagnostic {
        self.undecided(Some(table))
            .label("the table's state takes too many values to follow")
            .note(format!(
                "`long_run` follows up to {} combinations of the state that the drops depend on",
                MOST_STATES
            ))
            .help("give that state a narrower range")
    }
}
