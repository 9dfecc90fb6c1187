//! The views' figures for any inputs, as they are asked for.

use std::cell::OnceCell;

use serde::Deserialize;
use serde_json::{Value, json};

use super::catalogue::{self, Audience, Catalogue};
use super::checks::Checks;
use super::data::{Odds, within};
use super::pools::Pools;
use super::view::{Depth, Subject, View, tags_among};
use super::{changes, thinning, waits};
use crate::error::Error;
use crate::failure::{Failure, Fallible};
use crate::model::TableId;
use crate::odds::{Case, Memo, Selection, Space, sources_among};
use crate::pipeline::{Goal, analyse};
use crate::query::compiled::Loaded;
use crate::query::roll::{RollQuestion, Rolls};
use crate::query::{Rules, names, values};
use crate::resolve::SymbolKind;
use crate::stack::with_deep_stack;
use crate::syntax::quote_name;
use crate::{Config, Sources};

/// The rows of all the points on one curve, and the fewest and the most points.
const CURVE_ROWS: usize = 4_000;
const CURVE_POINTS: [usize; 2] = [12, 100];
/// How many items, and how many tags, are offered as goals.
const IDEAS: usize = 4;

/// Rules that answer the studio. Questions and answers are JSON in the shapes that its views of the
/// same version use; [`query`](crate::query) has the stable ones.
pub struct Live {
    rules: Rules,
    sources: Sources,
    memo: Memo,
    compiled: OnceCell<Loaded>,
}

/// Each of `values` is `name=value`.
#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
enum Question {
    Catalogue,
    Checks,
    Odds {
        table: String,
        values: Vec<String>,
        depth: Depth,
    },
    LongRun {
        table: String,
        values: Vec<String>,
    },
    Along {
        table: String,
        values: Vec<String>,
        axis: usize,
    },
    Goals {
        table: String,
        values: Vec<String>,
    },
    /// Goals that a table may meet.
    Ideas {
        table: String,
    },
    /// What can be solved for, and what for.
    Unknowns,
    Sources {
        item: String,
    },
    /// Makes `skip` rolls, and tells the next `count`.
    Roll {
        table: String,
        values: Vec<String>,
        seed: u64,
        skip: u64,
        count: u64,
    },
}

impl Live {
    pub fn new(sources: &Sources, config: &Config) -> Result<Self, Error> {
        let rules = Rules::new(sources, config)?;
        Ok(Self { rules, sources: sources.clone(), memo: Memo::default(), compiled: OnceCell::new() })
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn ask(&self, question: &Value) -> Result<Value, Error> {
        let question = Question::deserialize(question).map_err(|error| Failure::usage(error.to_string()));
        with_deep_stack(|| self.answer(question?)).map_err(Error::in_question)
    }

    /// What has changed since `old`, which the page calls `name`.
    pub fn changes(&self, old: &Rules, name: &str) -> Value {
        with_deep_stack(|| json!(changes::between(old.model(), self.rules.model(), name.to_owned())))
    }

    fn answer(&self, question: Question) -> Fallible<Value> {
        let model = self.rules.model();
        Ok(match question {
            Question::Catalogue => json!(Catalogue::new(&self.rules.analysis, Audience::Author)),
            Question::Checks => json!(Checks::new(&self.rules.analysis)),
            Question::Odds { table, values, depth } => match self.setting(&table, &values) {
                Ok((subject, case)) => packed([((), subject.view(&case, depth))]),
                Err(refusal) => json!({ "refused": refusal.message }),
            },
            Question::LongRun { table, values } => {
                let (subject, case) = self.setting(&table, &values)?;
                packed(waits::long_run(subject, &case).map(|(view, _)| ((), view)))
            }
            Question::Along { table, values, axis } => {
                let (subject, case) = self.setting(&table, &values)?;
                let space = Space::of_table(model, subject.table);
                let variable = *space.variables.get(axis).ok_or_else(|| Failure::usage("there is no such input"))?;
                let (open, ask) = (|case: &Case| subject.open(case), |case: &Case| subject.view(case, Depth::Items));
                let most = (CURVE_ROWS / ask(&case).rows.len().max(1)).clamp(CURVE_POINTS[0], CURVE_POINTS[1]);
                let mut line = thinning::along(&space, &case, variable, most, open, ask);
                line.push((case.clone(), ask(&case)));
                packed(line.into_iter().map(|(case, view)| (within(model, &case, &[variable]), view)))
            }
            Question::Goals { table, values } => {
                self.setting(&table, &values)?;
                json!([])
            }
            Question::Ideas { table } => json!(self.ideas(self.table(&table)?)),
            Question::Unknowns => {
                let symbols = self.rules.analysis.index.symbols.iter();
                let constants =
                    symbols.filter(|it| it.kind == SymbolKind::Formula && it.parameters.is_empty() && !it.built_in);
                json!({
                    "formulas": Vec::from_iter(constants.map(|formula| &*formula.about.name)),
                    "assertions": Vec::from_iter(model.assertions.iter().flat_map(|assertion| &assertion.name)),
                })
            }
            Question::Sources { item } => self.sources(&item)?,
            Question::Roll { table, values, seed, skip, count } => {
                let asked = RollQuestion { table, values, seed, explain: true, ..RollQuestion::default() };
                let mut rolls = Rolls::new(self.compiled()?, &asked)?;
                (0..skip).try_for_each(|_| rolls.roll().map(drop))?;
                (0..count).map(|_| Ok(rolls.roll()?.json(None))).collect::<Fallible<_>>()?
            }
        })
    }

    /// It may be private.
    fn table(&self, name: &str) -> Fallible<TableId> {
        self.rules.model().table_named(name).map_or_else(|| names::table(self.rules.model(), name), Ok)
    }

    fn ideas(&self, table: TableId) -> Vec<String> {
        let model = self.rules.model();
        let drops =
            self.rules.analysis.proofs.tables[table.index()].drops.iter().copied().filter(|it| model[*it].active);
        let tags = tags_among(model, drops.clone())
            .into_iter()
            .map(|(tag, _)| format!("each #{}", quote_name(&model[tag].about.name)));
        drops.map(|item| quote_name(&model[item].about.name).to_string()).take(IDEAS).chain(tags.take(IDEAS)).collect()
    }

    fn setting(&self, table: &str, values: &[String]) -> Fallible<(Subject<'_>, Case)> {
        let (model, table) = (self.rules.model(), self.table(table)?);
        let given = values::given(model, values)?;
        let env = values::complete(model, given, &model[table].about.name, &model[table].reads)?;
        Ok((Subject { model, table, memo: &self.memo }, Case::from(&env)))
    }

    /// The best case of each table that drops the item, best first.
    fn sources(&self, item: &str) -> Fallible<Value> {
        let (model, proofs) = (self.rules.model(), &self.rules.analysis.proofs);
        let item = names::item(model, item)?;
        let tables = model.public_tables().map(|(id, _)| id);
        let tables = tables.filter(|id| proofs.tables[id.index()].drops.contains(&item));
        let found = sources_among(model, tables, &Selection::item(item), &Case::default()).unwrap_or_default();
        let mut seen = std::collections::BTreeSet::<TableId>::new();
        let best = found.list.iter().filter(|source| seen.insert(source.table)).map(|source| {
            let space = Space::of_table(model, source.table);
            json!({
                "table": *model[source.table].about.name,
                "odds": Odds::of(&source.odds),
                "values": catalogue::typed(&space, source.table, &source.example),
                "within": within(model, &source.case, &space.variables),
            })
        });
        Ok(best.collect())
    }

    /// With its names, and whether or not its assertions hold.
    fn compiled(&self) -> Fallible<&Loaded> {
        if let Some(compiled) = self.compiled.get() {
            return Ok(compiled);
        }
        let config = Config { strip_names: false, strip_labels: false, ..self.rules.config.clone() };
        let analysis = analyse(&self.sources, &config, Goal::Table);
        let unbuilt = || Failure::reported().because(analysis.diagnostics.clone(), &analysis.files);
        let rules = lootrt::Rules::from_bytes(analysis.bytes.clone().ok_or_else(unbuilt)?)?;
        Ok(self.compiled.get_or_init(|| Loaded { rules, source: Some(Rules::of(analysis, &config)) }))
    }
}

/// The views in pools, and under `cases` each key with its view's position.
fn packed<K: serde::Serialize>(views: impl IntoIterator<Item = (K, View)>) -> Value {
    let mut pools = Pools::default();
    let cases: Vec<_> = views.into_iter().map(|(key, view)| (key, pools.add(view))).collect();
    let mut answer = json!(pools);
    answer["cases"] = json!(cases);
    answer
}
