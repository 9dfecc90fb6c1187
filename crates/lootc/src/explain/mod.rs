//! Tells a roll as a story: its lines, chances, candidates and results.
//!
//! The runtime rolls a copy of the table that has notes in it but the same dice, so a seed gives the
//! same drops told or untold. The narrator then reads the rules with what those dice decided.

mod drops;
mod narrator;
mod pick;
mod witness;

use lootrt::dice::Fair;
use lootrt::{DropsIn, InputsIn, Rng, RollOptions, RolledProperty, Rules, Stack, StateIn};

use self::narrator::Narrator;
use self::witness::{Noted, Witness};
use crate::config::Config;
use crate::encode::encode_with_anchors;
use crate::model::{DropView, Env, Model, Scope, TableId, Type, Variable};
use crate::number::whole;
use crate::pipeline::Analysis;
use crate::plan::plan_with_notes;
use crate::source::Span;

/// One thing that happened.
#[derive(Clone, Debug)]
pub struct Event {
    pub span: Span,
    /// How many lines it is inside.
    pub depth: usize,
    pub text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Story {
    pub events: Vec<Event>,
    /// How many more happened than are told.
    pub untold: usize,
    /// With their counts, before inactive items vanish.
    pub drops: Vec<(DropView, u32)>,
}

/// Tells the rolls of one table for one set of inputs, carrying state along.
pub struct Teller<'a> {
    analysis: &'a Analysis,
    table: TableId,
    noted: Noted<'a>,
    rules: Rules<Vec<u8>>,
    inputs: InputsIn<Vec<i64>>,
    state: StateIn<Vec<i64>>,
    env: Env,
}

impl<'a> Teller<'a> {
    /// `env` has every input and state variable that the table needs.
    pub fn new(analysis: &'a Analysis, config: &Config, table: TableId, mut env: Env) -> Option<Self> {
        let model = &analysis.model;
        let unlisted: Vec<_> = model.sets().filter(|(set, _)| env.members(*set).is_none()).collect();
        env.sets.extend(unlisted.into_iter().map(|(set, _)| (set, Vec::new())));
        let plan = plan_with_notes(model, config, table, &env)?;
        let (bytes, anchors) = encode_with_anchors(model, &analysis.proofs, &plan, config);
        let rules = Rules::from_bytes(bytes).ok()?;
        let (inputs, state) = engine_values(model, &rules, &env)?;
        Some(Self { analysis, table, noted: Noted::new(model, anchors), rules, inputs, state, env })
    }

    /// Moves `rng` on just as the untold roll does.
    pub fn roll(&mut self, rng: &mut Rng) -> Option<Story> {
        let table = self.rules.table_at(0)?;
        let properties = vec![RolledProperty::default(); table.most_properties()];
        let mut drops = DropsIn::with_storage(vec![Stack::default(); table.most_drops()], properties);
        let mut witness = Witness::new(&self.noted, Fair::new(rng));
        self.rules
            .roll_dice(table, &self.inputs, &mut witness, &mut drops, RollOptions::new().state(&mut self.state))
            .ok()?;
        Narrator::tell(self.analysis, self.table, &mut self.env, witness.answers)
    }
}

pub(crate) type EngineValues = (InputsIn<Vec<i64>>, StateIn<Vec<i64>>);

/// The inputs and state in `env`, as an engine would hand them to the runtime.
pub fn engine_values(model: &Model, rules: &Rules<impl AsRef<[u8]>>, env: &Env) -> Option<EngineValues> {
    let mut inputs = InputsIn::with_storage(rules, vec![0; model.inputs.len()]).ok()?;
    let mut state = StateIn::with_storage(rules, vec![0; rules.capacities().state]).ok()?;
    for &(variable, _) in &env.values {
        let (name, mut value) = (model.variable_name(variable), whole(&env.value(variable)?)?);
        if let Type::Enum(id) = model.variable_type(variable) {
            value = model[id].variants.get(usize::try_from(value).ok()?)?.id.into();
        }
        match variable {
            Variable::State(_) => state.set(rules, name, value).ok()?,
            _ => inputs.set(rules.input(name).ok()?, value).ok()?,
        }
    }
    for (id, set) in model.sets() {
        for &item in env.members(id).unwrap_or_default() {
            state.insert(rules, &set.about.name, model[item].id).ok()?;
        }
    }
    Some((inputs, state))
}
