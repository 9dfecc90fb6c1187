//! The odds as web pages show them: worked out beforehand for a [`page`], or on demand by [`Live`].
//!
//! Both feed the same views, whose script only looks figures up and draws them.

mod catalogue;
mod changes;
mod checks;
mod data;
mod goals;
mod held;
mod html;
mod live;
mod pools;
mod requires;
mod thinning;
mod view;
mod waits;
mod written;

pub use live::Live;

use self::catalogue::{Audience, Catalogue};
use self::checks::Checks;
use self::pools::Pools;
use crate::diagnostic::Diagnostic;
use crate::parallel;
use crate::query::Rules;
use crate::stack::with_deep_stack;

/// What goes into a page, besides the odds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    pub title: String,
    /// Older rules, with their name, for a page of what has changed since.
    pub against: Option<(Rules, String)>,
    /// Leaves out source, comments, checks, goals and inactive items.
    pub public: bool,
}

#[derive(serde::Serialize)]
struct Report<'a> {
    title: &'a str,
    #[serde(flatten)]
    catalogue: Catalogue,
    held: Vec<held::Held<usize>>,
    #[serde(flatten)]
    pools: Pools,
    requires: Vec<requires::Require>,
    goals: Vec<(usize, goals::Goal)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checks: Option<Checks>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<changes::Changes>,
}

/// The report, as HTML that loads nothing else.
pub fn page(rules: &Rules, options: &Options) -> String {
    with_deep_stack(|| page_and_failures(rules, options).0)
}

pub(crate) fn page_and_failures(rules: &Rules, options: &Options) -> (String, Vec<Diagnostic>) {
    let analysis = &**rules.analysis;
    let (model, audience) = (&analysis.model, if options.public { Audience::Public } else { Audience::Team });
    let (tables, mut pools) = (catalogue::tables(model, audience), Pools::default());
    let (mut checks, held) = parallel::join(|| Checks::new(analysis), || held::all(analysis, &tables, &mut pools));
    let failures = std::mem::take(&mut checks.failures);
    let report = Report {
        title: &options.title,
        catalogue: Catalogue::new(analysis, audience),
        held,
        pools,
        requires: requires::all(model, audience),
        goals: if options.public { Vec::new() } else { goals::all(rules, &tables) },
        checks: (!options.public).then_some(checks),
        changes: options.against.as_ref().map(|(old, name)| changes::between(old.model(), model, name.clone())),
    };
    (html::page(&report), failures)
}
