//! Fair dice that also write down what they decided.

use std::collections::VecDeque;

use lootrt::Rng;
use lootrt::dice::{Batch, Dice, Fair};
use rustc_hash::FxHashMap;

use crate::encode::Anchor;
use crate::model::Model;
use crate::number::Number;
use crate::plan::code::Op;
use crate::plan::notes::Question;

/// The answers to each question, in the order that it came up.
pub(super) type Answers = FxHashMap<Question, VecDeque<Number>>;

/// A plan's notes, by their offsets in its bytes.
pub(super) struct Noted<'a> {
    model: &'a Model,
    anchors: FxHashMap<usize, Anchor>,
}

impl<'a> Noted<'a> {
    pub(super) fn new(model: &'a Model, anchors: Vec<Anchor>) -> Self {
        Self { model, anchors: anchors.into_iter().map(|anchor| (anchor.offset, anchor)).collect() }
    }
}

pub(super) struct Witness<'a> {
    noted: &'a Noted<'a>,
    dice: Fair<'a, Rng>,
    /// What the dice of the last instruction showed.
    shown: Vec<u64>,
    pub answers: Answers,
}

impl<'a> Witness<'a> {
    pub(super) fn new(noted: &'a Noted, dice: Fair<'a, Rng>) -> Self {
        Self { noted, dice, shown: Vec::new(), answers: Answers::default() }
    }
}

impl Batch for Witness<'_> {
    fn batch(&mut self, product: u64) {
        self.dice.batch(product);
    }

    fn die(&mut self, sides: u64) -> u64 {
        let face = self.dice.die(sides);
        self.shown.push(face);
        face
    }

    fn under(&mut self, cut: u64, sides: u64) -> bool {
        let under = self.dice.under(cut, sides);
        self.shown.push(under.into());
        under
    }
}

impl Dice for Witness<'_> {
    fn set_aside(&mut self, product: u64) -> u64 {
        self.dice.set_aside(product)
    }

    fn resume(&mut self, rest: u64) {
        self.dice.resume(rest);
    }

    fn long_chance(&mut self, wins: &[[u8; 8]], sides: &[[u8; 8]]) -> bool {
        self.dice.long_chance(wins, sides)
    }

    fn watch(&mut self, at: usize, registers: &[i64]) {
        if let Some(anchor) = self.noted.anchors.get(&at) {
            let routine = &anchor.routine;
            if let Op::Note(note) = &routine.ops[anchor.op] {
                let register =
                    |register: crate::plan::code::Register| registers[usize::from(routine.places[register.index()])];
                note.read(self.noted.model, register, &self.shown, |question, answer| {
                    self.answers.entry(question).or_default().push_back(answer)
                });
            }
        }
        self.shown.clear();
    }
}
