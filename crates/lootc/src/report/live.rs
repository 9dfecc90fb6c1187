//! The views' figures for any inputs, as they are asked for.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::catalogue::{self, Audience, Catalogue};
use super::checks::Checks;
use super::data::{Odds, within};
use super::goals::Goal;
use super::pools::Pools;
use super::view::{Depth, Subject, View, tags_among};
use super::{changes, thinning, waits};
use crate::error::Error;
use crate::failure::{Failure, Fallible};
use crate::model::TableId;
use crate::odds::{Best, Case, Memo, Roll, Selection, Space};
use crate::pipeline::{Analysis, History, Proved};
use crate::query::compiled::Loaded;
use crate::query::roll::{RollQuestion, Rolls};
use crate::query::selection::mistake;
use crate::query::{Rules, SolveQuestion, UntilQuestion, names, sources, values};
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
///
/// It proves only the tables that a question reaches, so a mistake in one leaves the others their odds.
pub struct Live {
    /// Nothing in these is proved.
    named: Rules,
    proved: OnceCell<Rules>,
    history: History,
    memo: Memo,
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
    /// Those that assertions set.
    Goals {
        table: String,
        values: Vec<String>,
    },
    Until {
        question: UntilQuestion,
    },
    Solve {
        question: SolveQuestion,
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
    /// With an `earlier` state of the same rules, it does again only what the edits reach.
    pub fn new(sources: &Sources, config: &Config, earlier: Option<Self>) -> Self {
        let history = earlier.map(|earlier| earlier.history).unwrap_or_default();
        let named = Rules::of(history.names(sources, config), config);
        Self { named, proved: OnceCell::new(), history, memo: Memo::default() }
    }

    /// With every table proved.
    pub fn rules(&self) -> Result<&Rules, Error> {
        self.proved().map_err(Error::in_question)
    }

    pub fn ask(&self, question: &Value) -> Result<Value, Error> {
        let question = Question::deserialize(question).map_err(|error| Failure::usage(error.to_string()));
        with_deep_stack(|| self.answer(question?)).map_err(Error::in_question)
    }

    /// What has changed since `old`, which the page calls `name`.
    pub fn changes(&self, old: &Rules, name: &str) -> Result<Value, Error> {
        let model = self.rules()?.model();
        Ok(with_deep_stack(|| json!(changes::between(old.model(), model, name.to_owned()))))
    }

    fn proved(&self) -> Fallible<&Rules> {
        let Rules { analysis, config, .. } = sound(&self.named)?;
        sound(self.proved.get_or_init(|| Rules::of(self.history.proofs(analysis, config).analysis, config)))
    }

    fn answer(&self, question: Question) -> Fallible<Value> {
        let model = sound(&self.named)?.model();
        Ok(match question {
            Question::Catalogue => json!(Catalogue::new(&self.named.analysis, Audience::Author)),
            Question::Checks => json!(Checks::new(&self.proved()?.analysis)),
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
                let (subject, case) = self.setting(&table, &values)?;
                self.named.asserted_goals(subject.table).iter().map(|goal| json!(Goal::asserted(goal, &case))).collect()
            }
            Question::Until { question } => {
                let contents = model.items.iter().filter_map(|item| item.opens).filter(|_| question.open);
                self.prove(&Vec::from_iter([self.table(&question.table)?].into_iter().chain(contents)))?;
                json!(Goal::of(&self.named.until(&question)?))
            }
            Question::Solve { question } => self.named.solve(&question)?.to_string().into(),
            Question::Ideas { table } => json!(self.ideas(self.table(&table)?)?),
            Question::Unknowns => {
                let symbols = self.named.analysis.index.symbols.iter();
                let constants =
                    symbols.filter(|it| it.kind == SymbolKind::Formula && it.parameters.is_empty() && !it.built_in);
                json!({
                    "formulas": Vec::from_iter(constants.map(|formula| &*formula.about.name)),
                    "assertions": Vec::from_iter(model.assertions.iter().flat_map(|assertion| &assertion.name)),
                })
            }
            Question::Sources { item } => self.sources(&item)?,
            Question::Roll { table, values, seed, skip, count } => {
                let compiled = self.compiled(names::table(model, &table)?)?;
                let asked = RollQuestion { table, values, seed, explain: true, ..RollQuestion::default() };
                let mut rolls = Rolls::new(&compiled, &asked)?;
                (0..skip).try_for_each(|_| rolls.roll().map(drop))?;
                (0..count).map(|_| Ok(rolls.roll()?.json(None))).collect::<Fallible<_>>()?
            }
        })
    }

    /// It may be private.
    fn table(&self, name: &str) -> Fallible<TableId> {
        self.named.model().table_named(name).map_or_else(|| names::table(self.named.model(), name), Ok)
    }

    /// Fails with the first mistake in the tables, or in those that they roll.
    fn prove(&self, tables: &[TableId]) -> Fallible<Arc<Proved>> {
        let (proved, files) = (self.named.analysis.prove_reach(tables), &self.named.analysis.files);
        let Some(error) = proved.diagnostics.iter().find(|found| found.is_error()) else { return Ok(proved) };
        Err(Failure::failed(format!("There is a mistake at {}: {}.", files.place(error.primary.span), error.title)))
    }

    fn ideas(&self, table: TableId) -> Fallible<Vec<String>> {
        let (model, proved) = (self.named.model(), self.prove(&[table])?);
        let drops = proved.proofs.tables[table.index()].drops.iter().copied().filter(|it| model[*it].active);
        let tags = tags_among(model, drops.clone()).into_iter();
        let tags = tags.map(|(tag, _)| format!("each #{}", quote_name(&model[tag].about.name)));
        let items = drops.map(|item| quote_name(&model[item].about.name).to_string());
        Ok(items.take(IDEAS).chain(tags.take(IDEAS)).collect())
    }

    fn setting(&self, table: &str, values: &[String]) -> Fallible<(Subject<'_>, Case)> {
        let (model, table) = (self.named.model(), self.table(table)?);
        self.prove(&[table])?;
        let given = values::given(model, values)?;
        let case = Case::from(&values::complete(model, given, &model[table].about.name, &model[table].reads)?);
        // A private table is proved only for the inputs that reach it.
        if !model[table].public {
            let total = Roll::new(model, table, &case).sharing(&self.memo).total(&Selection::default());
            total.map_err(|found| mistake(&self.named.analysis, found, &case))?;
        }
        Ok((Subject { model, table, memo: &self.memo }, case))
    }

    /// The best case of each table that gives the item, best first.
    fn sources(&self, item: &str) -> Fallible<Value> {
        let (analysis, any) = (&self.proved()?.analysis, Case::default());
        let model = &analysis.model;
        let found = sources::find(analysis, Selection::item(names::item(model, item)?), &any);
        let (found, ways) = found.map_err(|found| mistake(analysis, found, &any))?;
        let mut seen = BTreeSet::new();
        let best = found.list.iter().filter(|source| seen.insert((source.table, source.opened))).map(|source| {
            let space = Space::of_table(model, source.table);
            let way = ways.get(&source.table).filter(|_| source.opened).into_iter().flatten();
            json!({
                "table": *model[source.table].about.name,
                "odds": Odds::of(&source.odds),
                "values": catalogue::typed(&space, source.table, &source.example),
                "within": within(model, &source.case, &space.variables),
                "through": Vec::from_iter(way.map(|item| item.0)),
                "unsure": found.abridged.get(&source.table).is_some_and(|best| *best != Best::Proved),
            })
        });
        Ok(best.collect())
    }

    /// The one table with its names, and whether or not the assertions hold.
    fn compiled(&self, table: TableId) -> Fallible<Loaded> {
        let config = Config { strip_names: false, strip_labels: false, ..self.named.config.clone() };
        let (proved, mut analysis) = (self.prove(&[table])?, Analysis::clone(&self.named.analysis));
        analysis.proofs = proved.proofs.clone();
        let bytes = analysis.bytes_of(&[table], &config);
        let rules = lootrt::Rules::from_bytes(bytes.map_err(|why| Failure::reported().because(why, &analysis.files))?)?;
        Ok(Loaded { rules, source: Some(Rules::of(analysis, &config)) })
    }
}

fn sound(rules: &Rules) -> Fallible<&Rules> {
    if rules.analysis.has_errors() { Err(Failure::failed("The rules have mistakes.")) } else { Ok(rules) }
}

/// The views in pools, and under `cases` each key with its view's position.
fn packed<K: serde::Serialize>(views: impl IntoIterator<Item = (K, View)>) -> Value {
    let mut pools = Pools::default();
    let cases: Vec<_> = views.into_iter().map(|(key, view)| (key, pools.add(view))).collect();
    let mut answer = json!(pools);
    answer["cases"] = json!(cases);
    answer
}
