//! Rolls a compiled table once for each way that its dice can fall.

use std::collections::{BTreeMap, BTreeSet};

use dashu_int::UBig;
use lootc::internals::engine_values;
use lootc::internals::model::{DropView, Env, ItemId, Model, Type, Variable};
use lootc::internals::{Analysis, Goal, Sharing, analyse};
use lootc::internals::{Number, ratio};
use lootc::{Config, Optimise, Sources};
use lootrt::dice::{Batch, Dice};
use lootrt::{Dropped, DropsIn, RollOptions, RolledProperty, Rules, Stack};

pub const AIMS: [Optimise; 3] = [Optimise::None, Optimise::Speed, Optimise::Size];

/// Tables and picks copied out at each use, and shared by all.
pub const SHARINGS: [Sharing; 2] = [Sharing::Never, Sharing::Always];

/// A drop or a part. The view holds no parts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Made {
    pub view: DropView,
    pub count: u32,
    pub parts: Vec<Made>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outcome {
    pub drops: Vec<Made>,
    pub state: Vec<i64>,
    pub sets: Vec<Vec<ItemId>>,
}

pub type Joint = BTreeMap<Outcome, Number>;

impl Made {
    fn show(&self, model: &Model) -> String {
        let properties = self.view.properties.iter().map(|(id, value)| format!("{}={value}", model[*id].about.name));
        let with = Vec::from_iter(properties.chain(self.parts.iter().map(|part| part.show(model))));
        let with = if with.is_empty() { String::new() } else { format!("({})", with.join(" ")) };
        format!("{}{}{with}", model[self.view.item].about.name, self.count)
    }
}

impl Outcome {
    /// As `a3 b1(grade=2 c1)`.
    pub fn show_drops(&self, model: &Model) -> String {
        Vec::from_iter(self.drops.iter().map(|drop| drop.show(model))).join(" ")
    }

    pub fn show(&self, model: &Model) -> String {
        let names = |set: &Vec<ItemId>| Vec::from_iter(set.iter().map(|item| &model[*item].about.name));
        format!(
            "[{}], then {:?} and {:?}",
            self.show_drops(model),
            self.state,
            Vec::from_iter(self.sets.iter().map(names))
        )
    }
}

pub fn config(aim: Optimise, sharing: Sharing) -> Config {
    let mut config = Config::default();
    (config.optimise, config.sharing) = (aim, sharing);
    config
}

pub fn compiled(text: &str, aim: Optimise) -> Analysis {
    built(text, &config(aim, Sharing::default()))
}

pub fn built(text: &str, config: &Config) -> Analysis {
    analysed(text, config, Goal::Table)
}

pub fn analysed(text: &str, config: &Config, goal: Goal) -> Analysis {
    let mut analysis = analyse(&Sources::single("rules.loot", text), config, goal);
    analysis.diagnostics.retain(|diagnostic| diagnostic.is_error());
    assert!(!analysis.has_errors(), "{}", analysis.messages());
    analysis
}

pub fn env(model: &Model, values: &[(&str, i64)]) -> Env {
    let values = values.iter().map(|(name, value)| (model.variable_named(name).unwrap(), Number::from(*value)));
    Env { values: values.collect(), drop: None, sets: Vec::new() }
}

/// Counts through the faces of the dice as an odometer does, the last die fastest.
#[derive(Default)]
struct Odometer {
    /// The face that each die of this roll shows, and how many it has.
    wheels: Vec<(u64, u64)>,
    turned: usize,
    chance: Number,
    /// What is left of the batch's product. Each die must divide it, or the word would be biased.
    room: u64,
    /// Whether a comparison with a cut is tried face by face, rather than as its two results.
    every_face: bool,
}

impl Odometer {
    fn face(&mut self, faces: u64) -> u64 {
        if self.turned == self.wheels.len() {
            self.wheels.push((0, faces));
        }
        self.turned += 1;
        self.wheels[self.turned - 1].0
    }

    fn take_room(&mut self, sides: u64) {
        assert!(sides > 0 && self.room.is_multiple_of(sides), "a d{sides} does not divide its batch");
        self.room /= sides;
    }

    fn either(&mut self, chance: Number) -> bool {
        if chance.is_zero() || chance >= Number::ONE {
            return !chance.is_zero();
        }
        let won = self.face(2) == 1;
        self.chance *= if won { chance } else { Number::ONE - chance };
        won
    }

    fn advance(&mut self) -> bool {
        while self.wheels.pop_if(|(face, faces)| *face + 1 == *faces).is_some() {}
        self.wheels.last_mut().map(|(face, _)| *face += 1).is_some()
    }
}

impl Batch for Odometer {
    fn batch(&mut self, product: u64) {
        self.room = product;
    }

    fn die(&mut self, sides: u64) -> u64 {
        self.take_room(sides);
        if sides == 1 {
            return 0;
        }
        self.chance *= ratio(1, sides);
        self.face(sides)
    }

    fn under(&mut self, cut: u64, sides: u64) -> bool {
        if self.every_face {
            return self.die(sides) < cut;
        }
        self.take_room(sides);
        self.either(Number::from_parts(cut.into(), sides.into()))
    }
}

impl Dice for Odometer {
    fn set_aside(&mut self, product: u64) -> u64 {
        self.take_room(product);
        std::mem::replace(&mut self.room, product)
    }

    fn resume(&mut self, rest: u64) {
        self.room = rest;
    }

    fn long_chance(&mut self, wins: &[[u8; 8]], sides: &[[u8; 8]]) -> bool {
        let number =
            |words: &[[u8; 8]]| words.iter().fold(UBig::ZERO, |high, word| (high << 64) + u64::from_le_bytes(*word));
        self.either(Number::from_parts(number(wins).into(), number(sides)))
    }
}

/// A drop from the runtime, in the model's terms.
pub fn made(model: &Model, drop: Dropped) -> Made {
    let parts = drop.parts().map(|part| Made {
        view: view(model, part.item(), part.properties()),
        count: part.count(),
        parts: Vec::new(),
    });
    Made { view: view(model, drop.item(), drop.properties()), count: drop.count(), parts: parts.collect() }
}

fn item(model: &Model, id: u32) -> ItemId {
    ItemId(model.items.iter().position(|item| item.id == id).unwrap() as u32)
}

fn view(model: &Model, id: u32, properties: impl Iterator<Item = RolledProperty>) -> DropView {
    let mut view = DropView::new(item(model, id));
    for rolled in properties {
        let (id, property) = model.properties().find(|(_, it)| lootrt::name_id(&it.about.name) == rolled.id()).unwrap();
        view.set(id, position(model, property.domain.ty, rolled.value()));
    }
    view
}

fn position(model: &Model, ty: Type, value: i64) -> i64 {
    let Type::Enum(id) = ty else { return value };
    model[id].variants.iter().position(|variant| i64::from(variant.id) == value).unwrap() as i64
}

/// Exactly as long as the table says that it needs.
pub fn buffer(table: lootrt::Table) -> DropsIn<Vec<Stack>, Vec<RolledProperty>> {
    DropsIn::with_storage(
        vec![Stack::default(); table.most_drops()],
        vec![RolledProperty::default(); table.most_properties()],
    )
}

/// The joint distribution of the table `t`, unless that takes more than `most_rolls`.
pub fn joint(analysis: &Analysis, env: &Env, every_face: bool, most_rolls: usize) -> Option<Joint> {
    let (model, rules) = (&analysis.model, Rules::from_bytes(analysis.bytes.as_ref().unwrap()).unwrap());
    let (table, (inputs, start)) = (rules.table("t").unwrap(), engine_values(model, &rules, env).unwrap());
    let (mut dice, mut drops, mut joint) =
        (Odometer { every_face, ..Odometer::default() }, buffer(table), Joint::new());
    for _ in 0..most_rolls {
        (dice.turned, dice.chance) = (0, Number::ONE);
        let mut state = start.clone();
        rules.roll_dice(table, &inputs, &mut dice, &mut drops, RollOptions::new().state(&mut state)).unwrap();
        let after = model.states().map(|(id, slot)| {
            position(model, model.variable_type(Variable::State(id)), state.get(&rules, &slot.about.name).unwrap())
        });
        let sets = model.sets.iter().map(|set| {
            let members = state.members(&rules, &set.about.name).unwrap().map(|id| item(model, id));
            Vec::from_iter(BTreeSet::from_iter(members))
        });
        let drops = drops.iter().map(|drop| made(model, drop)).collect();
        *joint.entry(Outcome { drops, state: after.collect(), sets: sets.collect() }).or_default() += &dice.chance;
        if !dice.advance() {
            return Some(joint);
        }
    }
    None
}
