//! `distinct` blocks and sets. A block without a set keeps nothing of its own: it looks back over
//! the drops that were made since it began.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use lootrt::format::data::Words;
use lootrt::format::search::SEARCH_STEPS;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::int::Int;
use super::items::dictionary;
use super::value::Value;
use super::{Builder, Fragment, Lowered};
use crate::model::{Action, Comparison, Distinct, Expr, ItemId, Model, SetId};
use crate::plan::code::{Cost, I, Label};

/// Which items a block takes for the same. Blocks that agree on it share the routines that they call.
pub(crate) struct Sameness {
    classes: Arc<[Option<u32>]>,
    /// The class of each item for a set. Otherwise, of those that share theirs: the rest go by id.
    dictionary: Vec<u8>,
    sizes: FxHashMap<u32, u32>,
    hash: u64,
}

impl Sameness {
    fn new(model: &Model, distinct: &Distinct) -> Self {
        let mut sizes = FxHashMap::default();
        distinct.classes.iter().flatten().for_each(|&class| *sizes.entry(class).or_default() += 1);
        let classed = model.items().filter_map(|(id, item)| Some((item.id, distinct.class(id)?)));
        let dictionary = dictionary(classed.filter(|(_, class)| distinct.set.is_some() || sizes[class] > 1));
        Self { classes: distinct.classes.clone(), dictionary, sizes, hash: FxBuildHasher.hash_one(&distinct.classes) }
    }
}

impl PartialEq for Sameness {
    fn eq(&self, other: &Self) -> bool {
        self.classes == other.classes
    }
}

impl Eq for Sameness {}

impl Hash for Sameness {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.hash.hash(hasher);
    }
}

/// An open `distinct` block.
#[derive(Clone)]
pub(super) struct Memory {
    pub sameness: Arc<Sameness>,
    pub set: Option<SetId>,
    /// Without a set: how many drops, or entries inside `with`, there were when it began.
    pub from: Option<Int>,
    /// From this position on, a `limit` inside it cuts the drops.
    pub until: Option<Int>,
}

impl Builder<'_, '_> {
    pub(super) fn count_drops(&mut self) -> Lowered<Int> {
        self.compute([], [0, i128::from(i64::MAX / 2)], |to, []| I::CountDrops { to })
    }

    pub(super) fn count_entries(&mut self) -> Lowered<Int> {
        self.compute([], [0, i128::from(i64::MAX / 2)], |to, []| I::CountEntries { to })
    }

    pub(super) fn distinct(&mut self, distinct: &Distinct) -> Lowered {
        let key = (Arc::as_ptr(&distinct.classes).addr(), distinct.set.is_some());
        let sameness = self.planner.samenesses.get(key, || Arc::new(Sameness::new(self.model, distinct)));
        let from = match distinct.set {
            Some(_) => None,
            None if self.decorating.is_some() => Some(self.count_entries()?),
            None => Some(self.count_drops()?),
        };
        self.memories.push(Memory { sameness, set: distinct.set, from, until: None });
        let lowered = self.fragment(|this| this.block(&distinct.body));
        self.memories.pop();
        let (code, ()) = lowered?;
        // Looks at parts are counted when their drop is done.
        let is_about_drops = from.is_some() && self.decorating.is_none();
        let cost = if is_about_drops { code.cost.looking_at(code.cost.drops) } else { code.cost };
        self.append(Fragment { cost, ..code });
        Ok(())
    }

    /// Lowers what lies inside a `limit`, which cuts the drops from position `ceiling` on.
    pub(super) fn limited<T>(&mut self, ceiling: Int, lower: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<T> {
        let (outer, mut inner) = (self.memories.clone(), self.memories.clone());
        for memory in &mut inner {
            memory.until = Some(memory.until.map_or(Ok(ceiling), |until| self.min(until, ceiling))?);
        }
        self.memories = inner;
        let lowered = lower(self);
        self.memories = outer;
        lowered
    }

    pub(super) fn is_remembered(&self, item: ItemId) -> bool {
        self.memories.iter().any(|memory| memory.sameness.classes[item.index()].is_some())
    }

    /// The item of an action that an open block may forbid.
    pub(super) fn forbiddable<'e>(&self, action: &'e Action) -> Option<&'e Expr> {
        let (Action::Drop { item, .. } | Action::AddPart { item, .. }) = action else { return None };
        let may_be = |item| self.known(item).is_none_or(|known| self.is_remembered(ItemId::from_value(&known)));
        (!self.memories.is_empty() && may_be(item)).then_some(item)
    }

    /// What `Find` gives for an item in a block's dictionary, unless it is known to be free.
    fn class(&mut self, memory: &Memory, item: &Value) -> Lowered<Option<Int>> {
        let (sameness, id) = (&memory.sameness, self.item_id(item)?);
        let Some(known) = item.known() else { return self.find(id, &sameness.dictionary, u32::MAX.into()).map(Some) };
        let class = sameness.classes[ItemId::from_value(known).index()];
        let is_listed = |class| memory.set.is_some() || sameness.sizes[&class] > 1;
        Ok(class.map(|class| Int::constant(if is_listed(class) { class.into() } else { !id.least })))
    }

    /// Jumps if an open block has the item, or one that it takes for the same.
    pub(super) fn jump_if_made(&mut self, item: &Value, target: Label) -> Lowered {
        for memory in self.memories.clone() {
            let (Some(class), next) = (self.class(&memory, item)?, self.label()) else { continue };
            let made = match (memory.set, memory.from) {
                (Some(set), _) => self.holds_member(set, class)?,
                (None, from) => {
                    let is_free =
                        self.int_per_item(item, |item| memory.sameness.classes[item.index()].is_none().into())?;
                    self.jump_by_sign(Comparison::NotEqual, is_free, next)?;
                    self.made(&memory, class, from.unwrap_or(Int::ZERO))?
                }
            };
            self.jump_by_sign(Comparison::NotEqual, made, target)?;
            self.place(next);
        }
        Ok(())
    }

    fn made(&mut self, memory: &Memory, class: Int, from: Int) -> Lowered<Int> {
        let classes = self.data.add(&memory.sameness.dictionary);
        self.add_cost(Cost { looks: SEARCH_STEPS.into(), ..Cost::default() });
        if self.decorating.is_some() {
            return self.compute([class, from], [0, 1], |to, [class, from]| I::PartMade { to, class, from, classes });
        }
        let until = memory.until.unwrap_or(Int::constant(i32::MAX.into()));
        self.compute([class, from, until], [0, 1], |to, [class, from, until]| I::Made {
            to,
            class,
            from,
            until,
            classes,
        })
    }

    pub(super) fn has_open_set(&self) -> bool {
        self.memories.iter().any(|memory| memory.set.is_some())
    }

    /// Adds the drop that was just made to the sets of the open blocks.
    pub(super) fn join_sets(&mut self, item: &Value) -> Lowered {
        for memory in self.memories.clone() {
            let Some(set) = memory.set else { continue };
            let (Some(member), cut) = (self.class(&memory, item)?, self.label()) else { continue };
            if let Some(until) = memory.until {
                let count = self.count_drops()?;
                let is_cut = self.compute([until, count], [0, 1], |to, [a, b]| I::Less { to, a, b })?;
                self.jump_by_sign(Comparison::NotEqual, is_cut, cut)?;
            }
            let member = self.hold(member);
            self.emit(I::AddToSet { set: self.words(set), member });
            self.place(cut);
        }
        Ok(())
    }

    /// Each set starts a new word, after the variables.
    fn words(&self, set: SetId) -> Words {
        let count = |set: &crate::model::Set| set.members.len().div_ceil(64) as u32;
        let before: u32 = self.model.sets[..set.index()].iter().map(count).sum();
        Words { first: self.model.states.len() as u32 + before, count: count(&self.model[set]) }
    }

    fn holds_member(&mut self, set: SetId, member: Int) -> Lowered<Int> {
        let set = self.words(set);
        self.compute([member], [0, 1], |to, [member]| I::InSet { to, set, member })
    }

    pub(super) fn in_set(&mut self, item: &Value, set: SetId) -> Lowered<Int> {
        let member = self.position_among(item, &self.model[set].members)?;
        if member.most < 0 { Ok(Int::ZERO) } else { self.holds_member(set, member) }
    }

    pub(super) fn set_size(&mut self, id: SetId) -> Lowered<Int> {
        let set = self.words(id);
        self.add_cost(Cost::steps(set.count.into()));
        self.compute([], [0, self.model[id].members.len() as i128], |to, []| I::SetSize { to, set })
    }

    pub(super) fn empty_set(&mut self, id: SetId) {
        let set = self.words(id);
        self.add_cost(Cost::steps(set.count.into()));
        self.emit(I::EmptySet { set });
    }
}
