//! Lines: what a table does.

use std::sync::Arc;

use super::{Expr, ItemId, LocalId, Match, PropertyId, SetId, StateId, TableId};
use crate::number::Number;
use crate::source::Span;

/// A block. A `let` in it lasts to its end.
pub type Lines = Arc<[Line]>;

/// The condition is tested first, then the chance, and only then is the action drawn.
#[derive(Clone, Debug)]
pub struct Line {
    pub condition: Option<Expr>,
    /// May draw, before it is tested.
    pub chance: Option<Expr>,
    pub action: Action,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Action {
    /// Its line has neither a condition nor a chance. It never stands as a pick's row. In
    /// `first` it is not a line that can pass: it binds, and the search goes on.
    Let {
        local: LocalId,
        value: Expr,
    },
    /// A count of 0 is no drop: `with` does not run, and `limit` does not count it.
    Drop {
        item: Expr,
        count: Expr,
        with: Option<Lines>,
    },
    /// A drop written inside `with`: it adds a part to the drop being made. A count of 0 is no part.
    /// `Limit`, `Try` and any `Distinct` outside that `with` do not see it.
    AddPart {
        item: Expr,
        count: Expr,
        /// Sets the part's own properties, and adds no parts.
        with: Option<Lines>,
    },
    Nothing,
    Block(Lines),
    /// `with` runs on each of the table's drops, after the drop's own. It reads no state that
    /// the table sets, so it may run as each drop is made.
    Roll {
        table: TableId,
        /// One for each of the table's parameters. Each is evaluated once, in order, before its first line.
        arguments: Vec<Expr>,
        with: Option<Lines>,
        /// The use: the action without the line's chance or condition, and without the `with` of a `roll`.
        span: Span,
    },
    /// The lines of a table, put in place: one that is rolled inside `with`, or one with parameters that is
    /// not shared. They start with a `let` for each argument that is not a constant. `with` is as for `Roll`.
    Expanded {
        table: Arc<str>,
        body: Lines,
        with: Option<Lines>,
    },
    Repeat {
        times: Expr,
        body: Lines,
    },
    First(Lines),
    Pick(Box<Pick>),
    /// `else if` is an `If` alone in `otherwise`.
    If {
        condition: Expr,
        then: Lines,
        otherwise: Option<Lines>,
    },
    Match(Box<Match<Line>>),
    /// `most` is drawn first. Inactive items count towards it.
    Limit {
        most: Expr,
        body: Lines,
    },
    /// `times` is drawn first. `body` then runs up to that often, until a round makes a drop; if none
    /// does, `otherwise` runs. A drop is made if its count is above 0 and no `Limit` inside `body` cuts
    /// it, even if its item is inactive or a `Limit` outside cuts it. What a failed round sets stays.
    Try {
        times: Expr,
        body: Lines,
        otherwise: Option<Lines>,
    },
    Distinct(Box<Distinct>),
    /// `set NAME = nothing`. It stands only where `Set` may.
    EmptySet(SetId),
    Set {
        state: StateId,
        value: Expr,
    },
    /// Under `with` only, where there is no `Drop`, `Roll`, `Limit` or `Try`, and no state is set.
    SetProperty {
        property: PropertyId,
        value: Expr,
    },
    /// Stands for a line with an error that is already reported. It has no condition or chance.
    Invalid,
}

/// A block that makes no two drops of one class, at any depth and through rolled tables. Inside `with`
/// it is about that drop's parts. Nested blocks all apply.
///
/// It remembers the class of each drop that [`Action::Try`] would count as made. A line or row whose own
/// action is a `Drop` or `AddPart` of a remembered class acts as if its condition had failed: in `first` the
/// search goes on, a weight leaves its pick, a share goes to the `rest:` rows or to nothing, and a `pick from`
/// with no row left drops nothing. Any other action is chosen as usual. The item of such a line never draws
/// (the resolver sees to it), and is looked at after the line's condition and before its chance or odds.
#[derive(Clone, Debug)]
pub struct Distinct {
    /// By [`ItemId`]. None is free to repeat, and equal numbers are the same. The numbers are dense from 0.
    pub classes: Arc<[Option<u32>]>,
    /// With a set, the memory is that set, and a class is a position among its members. It then stands only
    /// where `Set` may. Without one, the memory starts empty each time that the block is entered.
    pub set: Option<SetId>,
    pub body: Lines,
    /// From the keyword to the brace.
    pub span: Span,
}

impl Distinct {
    pub fn class(&self, item: ItemId) -> Option<u32> {
        self.classes[item.index()]
    }

    /// How many classes there are. It looks at every item.
    pub fn class_count(&self) -> usize {
        self.classes.iter().flatten().max().map_or(0, |last| *last as usize + 1)
    }
}

/// For each pick: the conditions of the rows that are still there, in order, then the odds of
/// the rows that passed, then one row.
#[derive(Clone, Debug)]
pub struct Pick {
    pub times: Expr,
    pub distinct: bool,
    pub kind: PickKind,
    pub rows: Vec<Row>,
    /// From the keyword to the brace, or the whole of a `pick from`.
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PickKind {
    /// With no row left, nothing drops. Rows written without odds weigh 1.
    Weights,
    Shares,
    /// Weights, from `pick from`: it must never come up empty. There is a row for each item
    /// whose `where` is not constantly false, and the `where` is its condition.
    Items,
}

#[derive(Clone, Debug)]
pub struct Row {
    /// May draw.
    pub condition: Option<Expr>,
    /// Never draws. None is `rest:`; the `rest:` rows that pass split what is left equally.
    pub odds: Option<Expr>,
    pub action: Action,
    pub span: Span,
}

impl Pick {
    /// Under `distinct`, a round that picks nothing is the last that could, unless a condition draws.
    pub fn most_rounds(&self) -> Option<i64> {
        let draws = self.rows.iter().any(|row| row.condition.as_ref().is_some_and(Expr::draws));
        (self.distinct && !draws).then_some(self.rows.len() as i64)
    }

    /// The chance of each row that can win, given the rows whose conditions passed with their odds.
    pub fn shares(&self, rows: Vec<(usize, Option<Number>)>) -> Vec<(usize, Number)> {
        let written = rows.iter().filter_map(|(_, odds)| odds.as_ref()).fold(Number::ZERO, |sum, odds| sum + odds);
        let whole = if self.kind == PickKind::Shares { Number::ONE } else { written.clone() };
        let rest = (&whole - written) / Number::from(rows.iter().filter(|(_, odds)| odds.is_none()).count().max(1));
        let weighed = rows.into_iter().map(|(position, odds)| (position, odds.unwrap_or_else(|| rest.clone())));
        let can_win = weighed.filter(|(_, weight)| *weight > Number::ZERO && whole > Number::ZERO);
        can_win.map(|(position, weight)| (position, weight / &whole)).collect()
    }
}

/// What lies directly inside an action.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Expr(&'a Expr),
    Action(&'a Action),
}

impl Line {
    pub fn each_part<'a>(&'a self, visit: &mut impl FnMut(Part<'a>)) {
        self.condition.iter().chain(&self.chance).for_each(|expr| visit(Part::Expr(expr)));
        visit(Part::Action(&self.action));
    }
}

impl Action {
    /// Visits the expressions and actions one level down. It does not follow a `Roll`.
    pub fn each_part<'a>(&'a self, visit: &mut impl FnMut(Part<'a>)) {
        let (exprs, blocks) = match self {
            Self::Nothing | Self::EmptySet(_) | Self::Invalid => return,
            Self::Let { value, .. } | Self::Set { value, .. } | Self::SetProperty { value, .. } => {
                ([Some(value), None], [None, None])
            }
            Self::Drop { item, count, with } | Self::AddPart { item, count, with } => {
                ([Some(item), Some(count)], [with.as_ref(), None])
            }
            Self::Try { times, body, otherwise } => ([Some(times), None], [Some(body), otherwise.as_ref()]),
            Self::Distinct(distinct) => ([None, None], [Some(&distinct.body), None]),
            Self::Block(body) | Self::First(body) => ([None, None], [Some(body), None]),
            Self::Roll { arguments, with, .. } => {
                arguments.iter().for_each(|argument| visit(Part::Expr(argument)));
                ([None, None], [with.as_ref(), None])
            }
            Self::Expanded { body, with, .. } => ([None, None], [Some(body), with.as_ref()]),
            Self::Repeat { times: count, body } | Self::Limit { most: count, body } => {
                ([Some(count), None], [Some(body), None])
            }
            Self::If { condition, then, otherwise } => ([Some(condition), None], [Some(then), otherwise.as_ref()]),
            Self::Match(choice) => {
                visit(Part::Expr(&choice.value));
                return choice.arms.iter().for_each(|arm| arm.body.each_part(visit));
            }
            Self::Pick(pick) => {
                visit(Part::Expr(&pick.times));
                for row in &pick.rows {
                    row.condition.iter().chain(&row.odds).for_each(|expr| visit(Part::Expr(expr)));
                    visit(Part::Action(&row.action));
                }
                return;
            }
        };
        exprs.into_iter().flatten().for_each(|expr| visit(Part::Expr(expr)));
        blocks.into_iter().flatten().flat_map(|block| block.iter()).for_each(|line| line.each_part(visit));
    }
}
