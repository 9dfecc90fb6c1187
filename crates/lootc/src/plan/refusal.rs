//! Sound rules that the runtime, or the engine, has no room for.

use std::collections::hash_map::Entry;

use lootrt::format::{MOST_DROPS, MOST_PROPERTIES, MOST_STEPS_LOG2, MOST_VARIABLES, REGISTERS};
use rustc_hash::FxHashMap;

use super::code::Cost;
use crate::config::Config;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::codes;
use crate::model::{About, Model, Table};
use crate::source::Span;

/// The work of lowering one routine, which is about its number of instructions.
pub(super) const MOST_WORK: usize = 2_000_000;
/// The instructions of a whole rule set.
pub(super) const MOST_LENGTH: usize = 8_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reason {
    /// Lowering the line once for each value of a small variable may still mend this.
    Number,
    /// That was tried.
    NumberInEveryCase,
    /// It asks about an item that may be any, as an argument may. Its callers know more.
    AnyItem,
    Drops,
    Properties,
    Steps,
    Registers,
    Work,
    Length,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Refusal {
    pub reason: Reason,
    /// The innermost expression or line to blame.
    pub span: Option<Span>,
}

impl From<Reason> for Refusal {
    fn from(reason: Reason) -> Self {
        Self { reason, span: None }
    }
}

impl Refusal {
    pub(super) fn at(self, span: Span) -> Self {
        Self { span: self.span.or(Some(span)), ..self }
    }

    /// Whether to stop, rather than spend as long again on each further table.
    pub(super) fn ends_the_plan(self) -> bool {
        matches!(self.reason, Reason::Work | Reason::Length)
    }

    pub(super) fn diagnostic(self, table: &Table) -> Option<Diagnostic> {
        let name = &table.about.name;
        let span = self.span.or(table.about.span)?;
        let too_many = |most, things| {
            Diagnostic::new(codes::TOO_MANY_DROPS, span, format!("one roll can give more than {most} {things}"))
                .label("the most that this can give takes it past the limit")
        };
        Some(match self.reason {
            Reason::Number | Reason::NumberInEveryCase => {
                Diagnostic::new(codes::RUNTIME_NUMBER, span, "this number can be too long for the game to work out exactly")
                    .label("it is not certain to fit")
                    .note("a fraction may have about 1,800 digits above and below, and a whole number that is drawn, rounded or matched may reach 9,223,372,036,854,775,807")
                    .help("round a part of it, as in `floor(1000 * part) / 1000`, or narrow the inputs that it reads")
            }
            Reason::Drops => too_many(MOST_DROPS, "separate drops")
                .help("make it one drop with a count, as in `gem x binomial(2000000, 1/512)`, or put a `limit` around it"),
            Reason::Properties => too_many(MOST_PROPERTIES, "rolled properties").help("repeat it fewer times"),
            Reason::Steps => {
                let title = format!("one roll can take more than {} steps", 1 << MOST_STEPS_LOG2);
                Diagnostic::new(codes::TOO_MANY_STEPS, span, title)
                    .label("at its longest, this would stall the game")
                    .help("cap how often it repeats, as in `repeat min(n, 1000)`")
            }
            Reason::Registers => {
                let title = format!("a roll of `{name}` has to remember more than {REGISTERS} numbers at once");
                Diagnostic::new(codes::TOO_MUCH_MEMORY, span, title)
                    .note("each `let` and rolled property that is still needed takes one, as do each 64 rows of a `pick distinct`")
                    .help("put each `let` just above the lines that read it, or split the `pick`")
            }
            Reason::Work | Reason::Length | Reason::AnyItem => {
                Diagnostic::new(codes::TOO_MUCH_CODE, span, format!("compiling `{name}` makes too much code"))
                    .note(format!("the limit is {MOST_WORK} instructions for a table, and {MOST_LENGTH} for all of them"))
                    .note("a table that is rolled `with` properties is copied to each place that rolls it")
                    .help("move the `with` onto the drops themselves, or split the rules")
            }
        })
    }
}

/// Whether the format can hold the declarations. It also reports what the engine cannot.
pub(super) fn check_declarations(model: &Model, config: &Config, diagnostics: &mut Vec<Diagnostic>) -> bool {
    let kinds = [
        ("inputs", "inputs", &model.inputs, config.capacities.inputs),
        ("state variables", "state", &model.states, config.capacities.state),
    ];
    for (things, key, slots, capacity) in kinds {
        let room = capacity.map_or(MOST_VARIABLES, |capacity| MOST_VARIABLES.min(capacity as usize));
        let mut spans: Vec<Span> = slots.iter().filter_map(|slot| slot.about.span).collect();
        spans.sort();
        if let Some(&span) = spans.get(room) {
            let title = format!("the engine has room for {room} {things}, and the rules have {}", slots.len());
            let diagnostic =
                Diagnostic::new(codes::OVER_CAPACITY, span, title).label("this is the first that does not fit");
            diagnostics.push(if room < MOST_VARIABLES {
                diagnostic.help(raise("remove one", key, slots.len() as u64))
            } else {
                diagnostic
            });
        }
    }
    check_sets(model, config, diagnostics);
    if let Some(require) = model.requires.get(MOST_VARIABLES) {
        let title = format!("the rules have more than {MOST_VARIABLES} `require`s");
        diagnostics
            .push(Diagnostic::new(codes::OVER_CAPACITY, require.condition.span(), title).help("join some with `and`"));
    }
    check_name_ids(model.text_properties.iter(), diagnostics);
    if config.strip_names {
        check_name_ids(model.public_tables().map(|(_, table)| &table.about), diagnostics);
        check_name_ids(model.inputs.iter().map(|input| &input.about), diagnostics);
        check_name_ids(model.enums.iter().map(|declared| &declared.about), diagnostics);
        for declared in &model.enums {
            check_name_ids(declared.variants.iter().map(|variant| &variant.about), diagnostics);
        }
    }
    model.inputs.len().max(model.states.len()).max(model.requires.len()) <= MOST_VARIABLES
}

/// Each set takes a word of the state for each 64 items, after the variables.
fn check_sets(model: &Model, config: &Config, diagnostics: &mut Vec<Diagnostic>) {
    let Some(room) = config.capacities.state.map(|room| room as usize).filter(|&room| model.states.len() <= room)
    else {
        return;
    };
    let ends: Vec<usize> = (model.sets.iter())
        .scan(model.states.len(), |end, set| {
            *end += set.members.len().div_ceil(64);
            Some(*end)
        })
        .collect();
    let first = ends.iter().position(|&end| end > room).and_then(|first| model.sets[first].about.span);
    if let Some((span, needed)) = first.zip(ends.last()) {
        let title = format!("the engine has room for {room} state variables, and the rules need {needed}");
        let diagnostic = Diagnostic::new(codes::OVER_CAPACITY, span, title)
            .label("a set takes one for each 64 items that it can hold");
        diagnostics.push(diagnostic.help(raise("make the set smaller", "state", *needed as u64)));
    }
}

fn check_name_ids<'a>(named: impl Iterator<Item = &'a About>, diagnostics: &mut Vec<Diagnostic>) {
    let mut seen = FxHashMap::<u32, &About>::default();
    for about in named {
        match seen.entry(lootrt::name_id(&about.name)) {
            Entry::Vacant(vacant) => _ = vacant.insert(about),
            Entry::Occupied(first) => {
                let title =
                    format!("with names stripped, the engine cannot tell `{}` from `{}`", about.name, first.get().name);
                diagnostics.extend(about.span.or(first.get().span).map(|span| {
                    Diagnostic::new(codes::STRIPPED_NAME_CLASH, span, title)
                        .label("the two names happen to have the same id")
                        .help("rename one of them")
                }));
            }
        }
    }
}

pub(super) fn check_capacities(table: &Table, cost: Cost, config: &Config) -> impl Iterator<Item = Diagnostic> {
    let kinds =
        [("drops", cost.drops, config.capacities.drops), ("properties", cost.properties, config.capacities.properties)];
    kinds.into_iter().filter_map(|(key, most, capacity)| {
        let room = capacity.filter(|&room| most > room.into())?;
        let title = format!("`{}` needs room for {most} {key}, and the engine has room for {room}", table.about.name);
        let help = raise(&format!("put its lines in `limit {room} {{ … }}`"), key, most);
        let help = if key == "drops" { help } else { raise("roll fewer", key, most) };
        Some(Diagnostic::new(codes::OVER_CAPACITY, table.about.span?, title).help(help))
    })
}

fn raise(or_else: &str, key: &str, needed: u64) -> String {
    format!("{or_else}, or have the engine make room and write `{key} = {needed}` under `[capacities]` in loot.toml")
}
