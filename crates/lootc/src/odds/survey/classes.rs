//! The classes of a `distinct` block, each under the name of its first item.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::{Distinct, ItemId};

type Numbers = Arc<[Option<u32>]>;

/// Blocks that class the items alike share one of these, so it is compared by address.
#[derive(Clone, Debug)]
pub(crate) struct Classes(Rc<(Numbers, Vec<(ItemId, usize)>)>);

impl Classes {
    fn new(numbers: &Numbers) -> Self {
        let mut classes = Vec::new();
        for (item, class) in (0..).map(ItemId).zip(numbers.iter()).filter_map(|(item, class)| Some((item, (*class)?))) {
            classes.resize(classes.len().max(class as usize + 1), (item, 0));
            let (first, size) = &mut classes[class as usize];
            (*first, *size) = (if *size == 0 { item } else { *first }, *size + 1);
        }
        Self(Rc::new((numbers.clone(), classes)))
    }

    fn class(&self, item: ItemId) -> Option<(ItemId, usize)> {
        let (numbers, classes) = &*self.0;
        numbers[item.index()].map(|class| classes[class as usize])
    }

    /// The item whose mark stands for this one's class. None if it is free to repeat.
    pub(crate) fn leader(&self, item: ItemId) -> Option<ItemId> {
        self.class(item).map(|(first, _)| first)
    }

    pub(super) fn has_classmates(&self, item: ItemId) -> bool {
        self.class(item).is_some_and(|(_, size)| size > 1)
    }
}

impl PartialEq for Classes {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Classes {}

impl Hash for Classes {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Rc::as_ptr(&self.0).hash(state);
    }
}

#[derive(Default)]
pub(crate) struct ClassCache {
    by_address: RefCell<FxHashMap<*const Option<u32>, Classes>>,
    by_content: RefCell<FxHashMap<Numbers, Classes>>,
}

impl ClassCache {
    pub(crate) fn of(&self, block: &Distinct) -> Classes {
        let new = || self.by_content.borrow_mut().entry(block.classes.clone()).or_insert_with_key(Classes::new).clone();
        self.by_address.borrow_mut().entry(block.classes.as_ptr()).or_insert_with(new).clone()
    }
}
