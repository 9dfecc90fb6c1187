//! A roll with its variables worked out: only independent draws are left.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Figure;
use super::budget::Budget;
use super::distribution::{Distribution, tries};
use super::group::group_by_key;
use super::memory::Memory;
use crate::number::Number;
use crate::source::Span;

/// A node's parts always come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct NodeId(u32);

pub(super) const NOTHING: NodeId = NodeId(0);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Leaf {
    /// The item and its rolled properties. With no item, it only takes up room under `limit`.
    pub drop: Memory,
    pub count: Distribution,
    /// The `roll`s that lead to it and then its own line, if they were asked for.
    pub route: Vec<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Nothing,
    Drop(Leaf),
    /// One after the other.
    Both(NodeId, NodeId),
    /// By chances that add up to 1.
    OneOf(Vec<(Figure, NodeId)>),
    Repeat(Distribution, NodeId),
    /// So many of the rows, by weight, none twice. There are at least that many.
    Distinct(usize, Vec<(Number, NodeId)>),
}

impl Node {
    pub(super) fn parts(&self) -> Vec<NodeId> {
        match self {
            Self::Nothing | Self::Drop(_) => Vec::new(),
            Self::Both(first, second) => vec![*first, *second],
            Self::OneOf(parts) => parts.iter().map(|(_, part)| *part).collect(),
            Self::Repeat(_, body) => vec![*body],
            Self::Distinct(_, rows) => rows.iter().map(|(_, row)| *row).collect(),
        }
    }
}

/// Equal nodes are stored once.
pub(super) struct Graph {
    pub budget: Budget,
    /// Each with the most drops that it can make.
    nodes: RefCell<Vec<(Rc<Node>, u128)>>,
    ids: RefCell<FxHashMap<Rc<Node>, NodeId>>,
}

impl Graph {
    pub(super) fn new(budget: Budget) -> Self {
        Self { budget, nodes: RefCell::new(vec![(Rc::new(Node::Nothing), 0)]), ids: RefCell::default() }
    }

    pub(super) fn node(&self, id: NodeId) -> Rc<Node> {
        self.nodes.borrow()[id.0 as usize].0.clone()
    }

    pub(super) fn most_drops(&self, id: NodeId) -> u128 {
        self.nodes.borrow()[id.0 as usize].1
    }

    fn add(&self, node: Node) -> NodeId {
        *self.ids.borrow_mut().entry(Rc::new(node)).or_insert_with_key(|node| {
            let each = node.parts().into_iter().map(|part| self.most_drops(part)).max().unwrap_or(1);
            let most = match &**node {
                Node::Both(first, second) => self.most_drops(*first).saturating_add(self.most_drops(*second)),
                Node::Repeat(times, _) => each.saturating_mul(tries(times.hull().high())),
                Node::Distinct(times, _) => each.saturating_mul(*times as u128),
                _ => each,
            };
            let mut nodes = self.nodes.borrow_mut();
            nodes.push((node.clone(), most));
            NodeId(nodes.len() as u32 - 1)
        })
    }

    pub(super) fn leaf(&self, leaf: Leaf) -> NodeId {
        if leaf.count == Distribution::ZERO { NOTHING } else { self.add(Node::Drop(leaf)) }
    }

    pub(super) fn both(&self, first: NodeId, second: NodeId) -> NodeId {
        if first == NOTHING || second == NOTHING { first.max(second) } else { self.add(Node::Both(first, second)) }
    }

    pub(super) fn one_of(&self, mut parts: Vec<(Figure, NodeId)>) -> NodeId {
        parts.retain(|(chance, _)| !chance.is_zero());
        let first = parts.first().map_or(NOTHING, |(_, first)| *first);
        if parts.iter().all(|(_, part)| *part == first) {
            return first;
        }
        let groups = group_by_key(parts.into_iter().map(|(chance, part)| (part, chance))).into_iter();
        let total = |chances: Vec<Figure>| self.budget.keep(chances.into_iter().sum::<Figure>().as_chance());
        self.add(Node::OneOf(groups.map(|(part, chances)| (total(chances), part)).collect()))
    }

    pub(super) fn maybe(&self, chance: Figure, node: NodeId) -> NodeId {
        self.one_of(vec![(chance.complement(), NOTHING), (chance, node)])
    }

    pub(super) fn repeat(&self, times: Distribution, body: NodeId) -> NodeId {
        match times {
            _ if body == NOTHING || times == Distribution::ZERO => NOTHING,
            _ if times == Distribution::ONE => body,
            _ => self.add(Node::Repeat(times, body)),
        }
    }

    pub(super) fn distinct(&self, times: usize, rows: Vec<(Number, NodeId)>) -> NodeId {
        let empty = times == 0 || rows.iter().all(|(_, row)| *row == NOTHING);
        if empty { NOTHING } else { self.add(Node::Distinct(times.min(rows.len()), rows)) }
    }

    /// The nodes that make up `root`, each after its parts.
    pub(super) fn below(&self, root: NodeId) -> Vec<NodeId> {
        let mut seen = FxHashSet::from_iter([root]);
        let mut found = vec![root];
        let mut next = 0;
        while let Some(id) = found.get(next) {
            found.extend(self.node(*id).parts().into_iter().filter(|part| seen.insert(*part)));
            next += 1;
        }
        found.sort_unstable();
        found
    }

    /// The same draws, with something else in the place of each drop.
    pub(super) fn map_leaves<E>(
        &self,
        root: NodeId,
        mut change: impl FnMut(&Leaf) -> Result<NodeId, E>,
    ) -> Result<NodeId, E> {
        let mut new = FxHashMap::default();
        for id in self.below(root) {
            let changed = match &*self.node(id) {
                Node::Nothing => NOTHING,
                Node::Drop(leaf) => change(leaf)?,
                Node::Both(first, second) => self.both(new[first], new[second]),
                Node::OneOf(parts) => {
                    self.one_of(parts.iter().map(|(chance, part)| (chance.clone(), new[part])).collect())
                }
                Node::Repeat(times, body) => self.repeat(times.clone(), new[body]),
                Node::Distinct(times, rows) => {
                    self.distinct(*times, rows.iter().map(|(weight, row)| (weight.clone(), new[row])).collect())
                }
            };
            new.insert(id, changed);
        }
        Ok(new[&root])
    }
}
