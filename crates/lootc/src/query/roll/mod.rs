//! Rolls a compiled table, exactly as the game would.

mod printer;
mod setup;
mod story;

use std::fmt;

use lootrt::{Rng, RollOptions};
use serde::Deserialize;
use serde_json::Value;

use self::printer::Printer;
use self::setup::Setup;
use self::story::Stories;
use super::compiled::{self, Drops, Loaded};
use crate::explain::Story;
use crate::failure::Fallible;

/// The question of `lootc roll`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RollQuestion {
    pub table: String,
    /// Inputs, and the state to start from, each as `name=value`.
    pub values: Vec<String>,
    /// With `keys`, as `Rng::for_keys` takes them.
    pub seed: u64,
    pub keys: Vec<u64>,
    /// The items that are switched off.
    pub off: Vec<String>,
    /// Tell each roll as a story.
    pub explain: bool,
}

/// One roll after another, with the state carried along.
pub(crate) struct Rolls<'a> {
    rules: &'a compiled::Rules,
    setup: Setup,
    stories: Option<Stories<'a>>,
    printer: Printer<'a>,
    rng: Rng,
    drops: Drops,
    made: u64,
}

/// The latest roll.
pub(crate) struct Rolled<'a, 'b> {
    rolls: &'b Rolls<'a>,
    story: Option<Story>,
}

impl<'a> Rolls<'a> {
    pub(crate) fn new(loaded: &'a Loaded, asked: &RollQuestion) -> Fallible<Self> {
        let (rules, setup) = (&loaded.rules, Setup::new(loaded, asked)?);
        let stories = asked.explain.then(|| Stories::new(loaded, asked)).transpose()?;
        let (rng, drops) = (Rng::for_keys(asked.seed, &asked.keys), compiled::buffer(setup.table));
        Ok(Self { rules, setup, stories, printer: Printer::new(rules), rng, drops, made: 0 })
    }

    /// In place of the question's seed.
    pub(crate) fn with_generator(self, rng: Rng) -> Self {
        Self { rng, ..self }
    }

    pub(crate) fn roll(&mut self) -> Fallible<Rolled<'a, '_>> {
        let story = self.stories.as_mut().map(|stories| stories.next(&self.rng)).transpose()?;
        let Setup { table, inputs, state, switches } = &mut self.setup;
        let options = RollOptions::new().state(state).switches(switches);
        self.rules.roll_with(*table, inputs, &mut self.rng, &mut self.drops, options)?;
        self.made += 1;
        Ok(Rolled { rolls: self, story })
    }

    /// What to type to go on from here, if the table uses state.
    pub(crate) fn state(&self) -> Option<String> {
        self.setup.table.uses_state().then(|| self.printer.state_text(&self.setup.state))
    }
}

impl Rolled<'_, '_> {
    pub(crate) fn json(&self, seed: Option<u64>) -> Value {
        let Rolls { setup, printer, drops, stories, .. } = self.rolls;
        let mut roll = printer.json(drops, setup.table.uses_state().then_some(&setup.state));
        if let Some(seed) = seed {
            roll["seed"] = seed.into();
        }
        if let Some((stories, story)) = stories.as_ref().zip(self.story.as_ref()) {
            roll["story"] = stories.json(story);
        }
        roll
    }
}

impl fmt::Display for Rolled<'_, '_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Rolls { printer, drops, stories, made, .. } = self.rolls;
        out.write_str(&match stories.as_ref().zip(self.story.as_ref()) {
            Some((stories, story)) => stories.text(*made, story, &printer.text(drops)),
            None => printer.text(drops),
        })
    }
}
