//! Tables, as declared and as shared among their uses.

use super::{About, Action, Lines, LocalId, Part, Reads, TagId};
use crate::source::Span;

/// No table rolls itself, directly or through others.
#[derive(Clone, Debug)]
pub struct Table {
    pub about: About,
    pub origin: TableOrigin,
    pub public: bool,
    /// Sorted.
    pub tags: Vec<TagId>,
    /// The locals that hold its arguments. It reads no other local that it does not bind itself.
    pub parameters: Vec<LocalId>,
    pub body: Lines,
    /// What it and the tables that it rolls read and set, apart from its parameters.
    pub reads: Reads,
    /// It, or a table that it rolls, holds an [`Action::Invalid`](super::Action::Invalid).
    pub damaged: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableOrigin {
    /// Written without parameters.
    Declared,
    /// A table with parameters, for the uses whose value arguments have the same types and whose tag
    /// and state arguments are the same. It is private, and means something only for the arguments
    /// that some `Roll` gives it.
    Instance,
    /// A large `pick from`, for every place that says the same. It is private, its one line is the
    /// `Pick`, and its parameters stand for what that reads from the text around it. To a designer it
    /// is no table, so nothing should show its name. The span is that of the first place.
    PickFrom(Span),
}

impl Table {
    /// Whether the resolver made it, to stand for several uses.
    pub fn is_shared(&self) -> bool {
        self.origin != TableOrigin::Declared
    }

    /// Visits its own actions in the order written, outer before inner.
    pub fn each_action<'a>(&'a self, visit: &mut impl FnMut(&'a Action)) {
        fn within<'a>(action: &'a Action, visit: &mut impl FnMut(&'a Action)) {
            visit(action);
            action.each_part(&mut |part| {
                if let Part::Action(inner) = part {
                    within(inner, visit);
                }
            });
        }
        self.body.iter().for_each(|line| within(&line.action, visit));
    }

    /// Where to show a span from inside this table, when the `Roll` with the span `call` rolled it.
    /// Only the text of a shared `pick from` stands in several places, and it is the same in each.
    pub fn locate(&self, span: Span, call: Span) -> Span {
        match self.origin {
            TableOrigin::PickFrom(first)
                if span.file == first.file && first.start <= span.start && span.end <= first.end =>
            {
                Span { start: span.start - first.start + call.start, end: span.end - first.start + call.start, ..call }
            }
            _ => span,
        }
    }
}
