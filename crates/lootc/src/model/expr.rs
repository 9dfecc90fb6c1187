//! Expressions. All values are exact numbers; types were checked when names were resolved.

use std::sync::Arc;

use super::{Comparison, InputId, ItemId, LocalId, PropertyId, SetId, StateId, TagId, Type};
use crate::number::Number;
use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Variable {
    Input(InputId),
    State(StateId),
    Local(LocalId),
}

/// Cheap to clone. Subtrees may be shared, and [`Expr::size`] counts each use.
#[derive(Clone, Debug)]
pub struct Expr(Arc<Node>);

#[derive(Debug)]
struct Node {
    kind: ExprKind,
    ty: Type,
    span: Span,
    draws: bool,
    size: u32,
    depth: u32,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Constant(Number),
    Variable(Variable),
    Unary(Unary, Expr),
    /// The left is evaluated first. `and` and `or` skip the right once the left decides.
    Binary(Binary, Expr, Expr),
    If {
        condition: Expr,
        then: Expr,
        otherwise: Expr,
    },
    /// A `match`, or one column of a band.
    Match(Box<Match<Expr>>),
    /// Evaluates `value` once: a formula's argument, or an operand that is used twice.
    Let {
        local: LocalId,
        value: Expr,
        body: Expr,
    },
    /// `clamp(value, least, most)`; an error if `least` is above `most`.
    Clamp {
        value: Expr,
        least: Expr,
        most: Expr,
    },
    /// A whole number from `least` to `most`, uniformly.
    Range {
        least: Expr,
        most: Expr,
    },
    Binomial {
        tries: Expr,
        chance: Expr,
    },
    RoundRandom(Expr),
    Chance(Expr),
    /// The drop that a `with` block or an assertion is looking at. In the `where`, `weight` and
    /// `x` of a `pick from` the item is known, so it is a constant there. In a part's own `with`,
    /// and in the filter of `Holds`, this and `DropProperty` are about the part.
    DropItem,
    /// A property of `item`, as declared. An error if it has none.
    ItemProperty {
        item: Expr,
        property: PropertyId,
    },
    ItemHasTag {
        item: Expr,
        tag: TagId,
    },
    /// The value that `with` has set on the drop so far, or else as its item declares it.
    DropProperty(PropertyId),
    /// Whether the drop has, so far, a part that is one of `items` and passes `filter`. A part counts
    /// once it is made, active or not. It is false of a part, which has no parts.
    Holds {
        /// Sorted. Outside tables it has only active items, as only those reach the player.
        items: Arc<[ItemId]>,
        /// Evaluated for each such part in turn, which it reads through `DropItem` and `DropProperty`. Never draws.
        filter: Option<Expr>,
    },
    /// Whether `item` is in the set now. False for an item that it cannot hold.
    InSet {
        item: Expr,
        set: SetId,
    },
    /// How many items are in the set now.
    SetSize(SetId),
    /// Draws an item by weight, among the candidates whose conditions hold, and pays no heed to
    /// `Distinct`. It must never come up empty. It stands only as the whole value of an `Action::Let`.
    PickItem(Arc<[Candidate]>),
}

/// An item of a `let … = pick from` whose `where` is not constantly false. They are in order of item.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub item: ItemId,
    /// Never draws.
    pub condition: Option<Expr>,
    /// Never draws, and is evaluated only if the condition holds.
    pub weight: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unary {
    Negate,
    Not,
    Floor,
    Ceil,
    Round,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    /// `a - b * floor(a / b)`.
    Mod,
    Min,
    Max,
    Compare(Comparison),
    And,
    Or,
}

/// A choice among arms by a value, of an expression or of lines.
#[derive(Clone, Debug)]
pub struct Match<T> {
    pub value: Expr,
    pub arms: Vec<Arm<T>>,
    pub origin: MatchOrigin,
}

#[derive(Clone, Debug)]
pub enum MatchOrigin {
    Match,
    /// The band's name, and where it is declared.
    Band(Arc<str>, Span),
    /// `.weight` of a rarity tier. A tier without a weight has no arm.
    RarityWeight,
}

#[derive(Clone, Debug)]
pub struct Arm<T> {
    /// None at all is `else`, which takes what no other arm does.
    pub ranges: Vec<PatternRange>,
    pub pattern_span: Span,
    pub body: T,
}

/// Both ends are included.
#[derive(Clone, Debug)]
pub struct PatternRange {
    pub least: Number,
    pub most: Option<Number>,
}

impl PatternRange {
    pub fn contains(&self, value: &Number) -> bool {
        self.least <= *value && self.most.as_ref().is_none_or(|most| value <= most)
    }
}

impl<T> Match<T> {
    /// The arm that takes `value`. That no second one does is left to the prover.
    pub fn arm_for(&self, value: &Number) -> Option<&Arm<T>> {
        let listed = self.arms.iter().find(|arm| arm.ranges.iter().any(|range| range.contains(value)));
        listed.or_else(|| self.arms.iter().find(|arm| arm.ranges.is_empty()))
    }
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        use ExprKind::{Binomial, Chance, PickItem, Range, RoundRandom};
        let mut draws = matches!(kind, Range { .. } | Binomial { .. } | RoundRandom(_) | Chance(_) | PickItem(_));
        let (mut size, mut depth) = (1u32, 1);
        kind.each_child(|child| {
            draws |= child.draws();
            size = size.saturating_add(child.size());
            depth = depth.max(child.depth() + 1);
        });
        Self(Arc::new(Node { kind, ty, span, draws, size, depth }))
    }

    pub fn constant(value: impl Into<Number>, ty: Type, span: Span) -> Self {
        Self::new(ExprKind::Constant(value.into()), ty, span)
    }

    pub fn kind(&self) -> &ExprKind {
        &self.0.kind
    }

    pub fn ty(&self) -> Type {
        self.0.ty
    }

    pub fn span(&self) -> Span {
        self.0.span
    }

    /// Whether evaluating it may draw.
    pub fn draws(&self) -> bool {
        self.0.draws
    }

    /// How many nodes a walk over it visits.
    pub fn size(&self) -> u32 {
        self.0.size
    }

    pub fn depth(&self) -> u32 {
        self.0.depth
    }

    pub fn as_constant(&self) -> Option<&Number> {
        match self.kind() {
            ExprKind::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// Tells this node from every other that is alive.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }
}

impl ExprKind {
    /// Visits the operands in the order that they are evaluated.
    pub fn each_child<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        match self {
            Self::Constant(_) | Self::Variable(_) | Self::DropItem | Self::DropProperty(_) | Self::SetSize(_) => {}
            Self::Holds { filter, .. } => filter.iter().for_each(visit),
            Self::PickItem(candidates) => {
                candidates.iter().flat_map(|it| it.condition.iter().chain([&it.weight])).for_each(visit);
            }
            Self::Unary(_, only)
            | Self::RoundRandom(only)
            | Self::Chance(only)
            | Self::InSet { item: only, .. }
            | Self::ItemProperty { item: only, .. }
            | Self::ItemHasTag { item: only, .. } => visit(only),
            Self::Binary(_, first, second)
            | Self::Let { value: first, body: second, .. }
            | Self::Range { least: first, most: second }
            | Self::Binomial { tries: first, chance: second } => [first, second].into_iter().for_each(visit),
            Self::If { condition: first, then: second, otherwise: third }
            | Self::Clamp { value: first, least: second, most: third } => {
                [first, second, third].into_iter().for_each(visit);
            }
            Self::Match(choice) => {
                visit(&choice.value);
                choice.arms.iter().for_each(|arm| visit(&arm.body));
            }
        }
    }
}
