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
    pub role: Role,
    /// The item and its rolled properties, as far as anything may still look at them.
    pub drop: Memory,
    pub count: Distribution,
    /// The `roll`s that lead to it and then its own line, if they were asked for.
    pub route: Vec<Span>,
    /// Its parts that count. With any, its count is never zero.
    pub parts: NodeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// A drop that the question is about.
    Counted,
    /// Such a part. It takes no room.
    Part,
    /// A drop that only takes room, and may carry parts.
    Filler,
    /// One that is still to be opened.
    Container,
}

impl Leaf {
    pub(super) const fn new(role: Role, drop: Memory, count: Distribution, route: Vec<Span>) -> Self {
        Self { role, drop, count, route, parts: NOTHING }
    }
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
            Self::Drop(leaf) if leaf.parts != NOTHING => vec![leaf.parts],
            Self::Nothing | Self::Drop(_) => Vec::new(),
            Self::Both(first, second) => vec![*first, *second],
            Self::OneOf(parts) => parts.iter().map(|(_, part)| *part).collect(),
            Self::Repeat(_, body) => vec![*body],
            Self::Distinct(_, rows) => rows.iter().map(|(_, row)| *row).collect(),
        }
    }

    fn bytes(&self) -> usize {
        let own = match self {
            Self::Nothing | Self::Both(..) | Self::Repeat(..) => 0,
            Self::Drop(leaf) => leaf.drop.bytes() + size_of_val(&leaf.route[..]),
            Self::OneOf(parts) => parts.iter().map(|(chance, _)| chance.bytes() + 8).sum(),
            Self::Distinct(_, rows) => size_of_val(&rows[..]),
        };
        own + size_of::<Self>() + 2 * size_of::<Stored>() + 48
    }
}

struct Stored {
    node: Rc<Node>,
    /// The fewest and the most drops that it can make.
    drops: (u128, u128),
    /// It is what a table came to, and so may be met again.
    shared: bool,
}

/// Equal nodes are stored once.
pub(super) struct Graph {
    pub budget: Budget,
    nodes: RefCell<Vec<Stored>>,
    ids: RefCell<FxHashMap<Rc<Node>, NodeId>>,
}

impl Graph {
    pub(super) fn new() -> Self {
        let nothing = Stored { node: Rc::new(Node::Nothing), drops: (0, 0), shared: false };
        Self { budget: Budget::default(), nodes: RefCell::new(vec![nothing]), ids: RefCell::default() }
    }

    pub(super) fn node(&self, id: NodeId) -> Rc<Node> {
        self.nodes.borrow()[id.0 as usize].node.clone()
    }

    /// Bounds on how many drops a node makes.
    pub(super) fn drops(&self, id: NodeId) -> (u128, u128) {
        self.nodes.borrow()[id.0 as usize].drops
    }

    pub(super) fn share(&self, id: NodeId) {
        self.nodes.borrow_mut()[id.0 as usize].shared = id != NOTHING;
    }

    pub(super) fn is_shared(&self, id: NodeId) -> bool {
        self.nodes.borrow()[id.0 as usize].shared
    }

    fn add(&self, node: Node) -> NodeId {
        *self.ids.borrow_mut().entry(Rc::new(node)).or_insert_with_key(|node| {
            self.budget.hold(node.bytes());
            let drops = self.count_drops(node);
            let mut nodes = self.nodes.borrow_mut();
            nodes.push(Stored { node: node.clone(), drops, shared: false });
            NodeId(nodes.len() as u32 - 1)
        })
    }

    fn count_drops(&self, node: &Node) -> (u128, u128) {
        let times = |least: u128, most: u128| {
            let each = node.parts().into_iter().map(|part| self.drops(part));
            let each = each.reduce(|all, own| (all.0.min(own.0), all.1.max(own.1))).unwrap_or_default();
            (each.0.saturating_mul(least), each.1.saturating_mul(most))
        };
        match node {
            Node::Nothing | Node::Drop(Leaf { role: Role::Part, .. }) => (0, 0),
            Node::Drop(leaf) => (leaf.count.hull().is_positive().into(), 1),
            Node::Both(first, second) => {
                let (first, second) = (self.drops(*first), self.drops(*second));
                (first.0.saturating_add(second.0), first.1.saturating_add(second.1))
            }
            Node::OneOf(_) => times(1, 1),
            Node::Repeat(rounds, _) => times(tries(rounds.hull().low()), tries(rounds.hull().high())),
            Node::Distinct(picks, _) => times(*picks as u128, *picks as u128),
        }
    }

    /// A drop that only takes room.
    pub(super) fn filler(&self) -> NodeId {
        self.leaf(Leaf::new(Role::Filler, Memory::default(), Distribution::ONE, Vec::new()))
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

    /// The nodes that make up `root`, each after its parts; but not the parts of those that are `closed`.
    pub(super) fn below(&self, root: NodeId, closed: impl Fn(NodeId) -> bool) -> Vec<NodeId> {
        let mut seen = FxHashSet::from_iter([root]);
        let mut found = vec![root];
        let mut next = 0;
        while let Some(id) = found.get(next) {
            if !closed(*id) {
                found.extend(self.node(*id).parts().into_iter().filter(|part| seen.insert(*part)));
            }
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
        let dropless = |id| self.drops(id).1 == 0;
        for id in self.below(root, dropless) {
            self.budget.charge(1);
            let changed = match &*self.node(id) {
                _ if dropless(id) => id,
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
