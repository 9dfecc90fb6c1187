//! From a question to what the runtime takes.

use lootrt::{Error, Kind, Rng, RollOptions, SwitchesIn, Table, Variable};

use super::RollQuestion;
use crate::failure::{Failure, Fallible};
use crate::query::compiled::{self, Inputs, Loaded, Rules, State};
use crate::query::names::{self, name};
use crate::query::values::{self, Choices, Declared};

pub(super) struct Setup {
    pub table: Table,
    pub inputs: Inputs,
    pub state: State,
    pub switches: SwitchesIn<Vec<u32>>,
}

/// A position among the inputs, the state variables or the sets.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Input(usize),
    State(usize),
    Set(usize),
}

impl Setup {
    pub(super) fn new(loaded: &Loaded, asked: &RollQuestion) -> Fallible<Self> {
        // The source knows more than its table: which tables are private, and every `require`.
        if let Some(model) = loaded.source.as_ref().map(|source| source.model()) {
            let table = &model[names::table(model, &asked.table)?];
            values::complete(model, values::given(model, &asked.values)?, &table.about.name, &table.reads)?;
        }
        let rules = &loaded.rules;
        let table_name = name(&asked.table);
        let known = rules.tables().filter_map(|table| rules.table_name(table));
        let table = rules.table(&table_name).map_err(|_| Failure::unknown("table", &table_name, known))?;
        let (inputs, state) = compiled::defaults(rules)?;
        let mut setup = Self { table, inputs, state, switches: switches(rules, &asked.off)? };

        let typed: Vec<_> = asked.values.iter().flat_map(|argument| argument.rsplitn(2, '=')).map(name).collect();
        let inputs = rules.inputs().enumerate().map(|(position, input)| (Slot::Input(position), input));
        let state = rules.state_variables().enumerate().map(|(position, state)| (Slot::State(position), state));
        let sets = rules.state_sets().enumerate().map(|(position, set)| {
            let members = set.items().filter_map(|item| Some((set.item_name(item)?.into(), item.into())));
            Declared {
                handle: Slot::Set(position),
                name: set.name().into(),
                choices: Choices::Members(members.collect()),
            }
        });
        let declared: Vec<_> =
            inputs.chain(state).map(|(slot, it)| compiled::declare(slot, it, &typed)).chain(sets).collect();
        for (slot, value) in values::assignments(&asked.values, &declared)? {
            match slot {
                Slot::Input(position) => set_input(rules, &mut setup.inputs, position, value)?,
                Slot::State(position) => {
                    let name = rules.state_variables().nth(position).and_then(Variable::name);
                    setup.state.set(rules, name.ok_or(Error::UnknownState)?, value)?;
                }
                Slot::Set(position) => {
                    if let Some((set, item)) = rules.state_sets().nth(position).zip(u32::try_from(value).ok()) {
                        setup.state.insert(rules, set.name(), item)?;
                    }
                }
            }
        }
        setup.check_inputs(rules, &table_name, &declared)?;
        Ok(setup)
    }

    /// Only a roll finds out which inputs a compiled table needs, and it names one at a time.
    fn check_inputs(&self, rules: &Rules, table_name: &str, declared: &[Declared<Slot>]) -> Fallible {
        let (mut inputs, mut state, mut drops) =
            (self.inputs.clone(), self.state.clone(), compiled::buffer(self.table));
        let mut missing = Vec::new();
        loop {
            let options = RollOptions::new().state(&mut state);
            match rules.roll_with(self.table, &inputs, &mut Rng::new(0), &mut drops, options) {
                Err(Error::InputNotSet { input }) if !missing.contains(&usize::from(input)) => {
                    let variable = rules.inputs().nth(input.into()).ok_or(Error::Fault)?;
                    set_input(rules, &mut inputs, input.into(), first_value(variable))?;
                    missing.push(input.into());
                }
                _ if !missing.is_empty() => {
                    missing.sort_unstable();
                    return Err(values::missing(table_name, missing.iter().map(|position| &declared[*position])));
                }
                Err(error @ Error::Forbidden { .. }) => return Err(Failure::usage(rules.describe(error).to_string())),
                rolled => return Ok(rolled?),
            }
        }
    }
}

fn set_input(rules: &Rules, inputs: &mut Inputs, position: usize, value: i64) -> Result<(), Error> {
    inputs.set(rules.input_at(position).ok_or(Error::UnknownInput)?, value)
}

fn first_value(variable: Variable) -> i64 {
    match variable.kind() {
        Kind::Number { least, .. } => least,
        _ => variable.variants().next().map_or(0, |variant| variant.id().into()),
    }
}

/// An item goes by its name or, since a stripped table has none, by its id.
fn switches(rules: &Rules, off: &[String]) -> Fallible<SwitchesIn<Vec<u32>>> {
    let mut switches = SwitchesIn::with_storage(vec![0; off.len()]);
    for typed in off.iter().map(|typed| name(typed)) {
        let by_id = || rules.items().find(|id| typed.parse() == Ok(*id) || *id == lootrt::name_id(&typed));
        let known = rules.items().filter_map(|id| rules.item_name(id));
        let item = rules.item(&typed).ok().or_else(by_id).ok_or_else(|| Failure::unknown("item", &typed, known))?;
        switches.switch_off(item)?;
    }
    Ok(switches)
}
