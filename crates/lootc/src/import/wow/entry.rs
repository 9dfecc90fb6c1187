//! An entry's rows, sorted as the core rolls them.

use std::collections::BTreeMap;

use crate::number::Number;

pub(super) struct Row {
    /// In its file.
    pub number: usize,
    pub entry: u32,
    /// On a reference, only a key.
    pub item: u32,
    pub reference: i32,
    /// Out of 1.
    pub chance: Number,
    pub needs_quest: bool,
    /// The row is there if any of these bits' modes is on.
    pub modes: u16,
    pub group: u32,
    pub least: u32,
    pub most: u32,
    pub comment: Option<String>,
}

/// An entry of the reference template, or one group of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Target {
    pub entry: u32,
    pub group: Option<u32>,
}

#[derive(Default)]
pub(super) struct Entry {
    /// Each is rolled by itself.
    pub alone: Vec<Row>,
    /// Each gives at most one of its rows.
    pub groups: BTreeMap<u32, Vec<Row>>,
}

impl Row {
    /// Why the core logs the row and does not load it.
    pub(super) fn why_skipped(&self) -> Option<&'static str> {
        match self.reference {
            _ if self.least == 0 => Some("its MinCount is 0"),
            0 if self.most < self.least => Some("its MaxCount is below its MinCount"),
            _ if self.chance < Number::ZERO => Some("its chance is negative"),
            _ if self.chance > Number::ZERO => None,
            0 if self.group != 0 => None,
            0 => Some("its chance is 0, and it is in no group"),
            _ => Some("it is a reference with a chance of 0"),
        }
    }

    pub(super) fn target(&self) -> Option<Target> {
        let group = Some(self.group).filter(|group| *group != 0);
        (self.reference != 0).then_some(Target { entry: self.reference.unsigned_abs(), group })
    }

    /// In a group, it takes an equal part of what the others leave.
    pub(super) fn shares_the_rest(&self) -> bool {
        self.chance == Number::ZERO
    }
}

impl Entry {
    pub(super) fn add(&mut self, row: Row) {
        if row.group == 0 || row.reference > 0 { &mut self.alone } else { self.groups.entry(row.group).or_default() }
            .push(row);
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &Row> {
        self.alone.iter().chain(self.groups.values().flatten())
    }

    /// The rows that a reference runs. None if it names a group that is not here.
    pub(super) fn part(&self, group: Option<u32>) -> Option<Vec<&Row>> {
        group.map_or_else(|| Some(self.rows().collect()), |group| Some(self.groups.get(&group)?.iter().collect()))
    }
}

/// What a group's chances add up to, among the rows that are there when the `modes` are on.
pub(super) fn total(group: &[Row], modes: u16) -> Number {
    group.iter().filter(|row| row.modes & modes != 0).fold(Number::ZERO, |total, row| total + &row.chance)
}
