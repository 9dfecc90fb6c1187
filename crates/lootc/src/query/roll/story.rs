//! `--explain`: each roll as a story.

use crate::explain::{Story, Teller};
use crate::pipeline::Analysis;
use lootrt::Rng;
use serde_json::{Value, json};

use super::RollQuestion;
use crate::failure::{Failure, Fallible};
use crate::query::compiled::Loaded;
use crate::query::{names, values};
use crate::text::grid::{Align, Grid};
use crate::text::words::printable;

pub(super) struct Stories<'a> {
    analysis: &'a Analysis,
    teller: Teller<'a>,
    /// The table and what it was given.
    heading: String,
}

fn untellable() -> Failure {
    Failure::failed("this roll is too long to tell").help("roll it without `--explain`")
}

impl<'a> Stories<'a> {
    pub(super) fn new(loaded: &'a Loaded, asked: &RollQuestion) -> Fallible<Self> {
        let Some(crate::query::Rules { analysis, config, .. }) = &loaded.source else {
            return Err(Failure::usage("a compiled table does not keep its lines, so `--explain` has none to tell")
                .help("give the rules that it was built from: the same seed and `--optimise` roll the same drops"));
        };
        let model = &analysis.model;
        let id = names::table(model, &asked.table)?;
        let about = &model[id].about;
        let env = values::complete(model, values::given(model, &asked.values)?, &about.name, &model[id].reads)?;
        let mut heading =
            about.label.as_ref().map_or_else(|| about.name.to_string(), |label| format!("{label} ({})", about.name));
        for (input, value) in
            env.values.iter().filter(|(variable, _)| matches!(variable, crate::model::Variable::Input(_)))
        {
            heading += &format!(" {}={}", model.variable_name(*input), model.show(value, model.variable_type(*input)));
        }
        Ok(Self { analysis, teller: Teller::new(analysis, config, id, env).ok_or_else(untellable)?, heading })
    }

    /// The story of the roll that `rng` is about to make.
    pub(super) fn next(&mut self, rng: &Rng) -> Fallible<Story> {
        self.teller.roll(&mut rng.clone()).ok_or_else(untellable)
    }

    pub(super) fn text(&self, number: u64, story: &Story, result: &str) -> String {
        let mut grid = Grid::new([("", Align::Left), ("", Align::Left)]).indented(2);
        for event in &story.events {
            let path = &self.analysis.files.get(event.span.file).path;
            let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
            let line = self.analysis.files.position(event.span).0;
            grid.row([format!("{file}:{line}"), "  ".repeat(event.depth) + &event.text]);
        }
        if story.untold > 0 {
            grid.row([String::new(), format!("… and {} more steps", story.untold)]);
        }
        let gap = if number > 1 { "\n" } else { "" };
        format!("{gap}roll {number}: {}\n{grid}  result: {result}", printable(&self.heading))
    }

    pub(super) fn json(&self, story: &Story) -> Value {
        let files = &self.analysis.files;
        let events = story.events.iter().map(|event| {
            let (file, line) = (&files.get(event.span.file).path, files.position(event.span).0);
            json!({ "file": file, "line": line, "depth": event.depth, "text": event.text })
        });
        events.collect()
    }
}
