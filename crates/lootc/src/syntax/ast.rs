//! One file as it was written. Names are in NFC and without backticks; nothing is resolved.

use std::sync::Arc;

use crate::number::Number;
use crate::source::{FileId, Span};

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub id: FileId,
    pub declarations: Vec<Declaration>,
    /// Every `//` and `///` comment, in order.
    pub comments: Vec<Span>,
    /// It had too many mistakes to be read to its end.
    pub cut_short: bool,
}

/// For a tag, `text` leaves out the `#` and `span` covers it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name {
    pub text: Arc<str>,
    pub span: Span,
}

/// Quoted text, without its quotes and escapes.
#[derive(Clone, Debug)]
pub struct Text {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    /// The `///` lines above it, without the slashes.
    pub doc: Option<String>,
    pub kind: DeclarationKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum DeclarationKind {
    Enum {
        name: Name,
        variants: Vec<Variant>,
    },
    Rarity {
        keyword: Span,
        tiers: Vec<Variant>,
    },
    Tags(Vec<Name>),
    Property(Variable),
    /// `item a, b, c` is one declaration of three.
    Items(Vec<Item>),
    Input(Variable),
    State(Variable),
    Require(Expr),
    Formula(Formula),
    Band(Band),
    Table(Table),
    Assert(Assertion),
    Patch(Patch),
    /// Text with a syntax error, already reported. Uses of the names that it seems to declare
    /// are not reported again.
    Invalid {
        names: Vec<Name>,
    },
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub doc: Option<String>,
    pub name: Name,
    pub id: Option<Expr>,
    /// In `rarity` only.
    pub weight: Option<Expr>,
}

/// A property, input or state variable.
#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub ty: Type,
    pub default: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Type {
    /// `bool`, an enum, or `text`.
    Named(Name),
    /// `set of ITEMS`, for state only.
    Set(Items),
    Range {
        least: Expr,
        most: Expr,
    },
}

#[derive(Clone, Debug)]
pub struct Item {
    pub name: Name,
    pub label: Option<Text>,
    pub tags: Vec<Name>,
    pub opens: Option<Name>,
    pub properties: Vec<(Name, Expr)>,
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: Name,
    /// Written `state NAME`: it takes a state variable itself.
    pub is_state: bool,
}

#[derive(Clone, Debug)]
pub struct Band {
    pub name: Name,
    /// The heading of the first column, which holds the patterns.
    pub key: Name,
    pub columns: Vec<Name>,
    pub rows: Vec<BandRow>,
    /// A row had a syntax error and is missing, so gaps prove nothing.
    pub damaged: bool,
}

#[derive(Clone, Debug)]
pub struct BandRow {
    pub pattern: Pattern,
    /// One for each of the band's `columns`.
    pub cells: Vec<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub private: bool,
    pub name: Name,
    pub parameters: Vec<Parameter>,
    pub label: Option<Text>,
    pub tags: Vec<Name>,
    pub body: Block,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub lines: Vec<Line>,
    /// From brace to brace.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub odds: Option<Odds>,
    pub action: Action,
    pub action_span: Span,
    /// The trailing `if`.
    pub condition: Option<Expr>,
    pub span: Span,
    /// Patches put these here. The resolver applies them, as it alone knows what kind of odds the line has.
    pub scales: Vec<Scale>,
}

#[derive(Clone, Debug)]
pub struct Scale {
    pub by: Expr,
    /// The edit.
    pub span: Span,
    /// It takes a chance no further than 100%.
    pub stops_at_certain: bool,
}

/// What stands before a line's `:`.
#[derive(Clone, Debug)]
pub enum Odds {
    /// A chance, a share or a weight: its kind of number decides.
    Value(Expr),
    /// `weight EXPR`.
    Weight(Expr),
    Rest(Span),
}

#[derive(Clone, Debug)]
pub enum Action {
    /// Its line has neither odds nor a condition.
    Let {
        name: Name,
        value: Expr,
    },
    /// `item` names an item, or a parameter or `let` that holds one.
    Drop {
        item: Name,
        count: Option<Expr>,
        with: Option<Block>,
    },
    Nothing,
    Block(Block),
    Roll {
        table: Name,
        arguments: Vec<Expr>,
        with: Option<Block>,
    },
    Repeat {
        times: Expr,
        body: Block,
    },
    First(Block),
    Pick {
        times: Option<Expr>,
        distinct: Option<Span>,
        rows: Block,
    },
    PickFrom(Box<PickFrom>),
    /// `if`, then each `else if`.
    If {
        branches: Vec<(Expr, Block)>,
        otherwise: Option<Block>,
    },
    /// An arm's line has no odds.
    Match {
        value: Expr,
        arms: Vec<Arm<Line>>,
    },
    Limit {
        most: Expr,
        body: Block,
    },
    Try {
        times: Option<Expr>,
        body: Block,
        otherwise: Option<Block>,
    },
    Distinct {
        memory: Box<Memory>,
        body: Block,
    },
    /// `set NAME = nothing`.
    EmptySet(Name),
    Set {
        state: Name,
        value: Expr,
    },
    /// `PROPERTY = EXPR`, a leaf of a `with` block.
    SetProperty {
        property: Name,
        value: Expr,
    },
    /// A line with a syntax error, already reported. `binds` is the name of a broken `let`.
    Invalid {
        binds: Option<Name>,
    },
}

/// What a `distinct` block remembers.
#[derive(Clone, Debug)]
pub enum Memory {
    Block { tag: Option<Name>, by: Option<Expr> },
    Set(Name),
}

#[derive(Clone, Debug)]
pub struct PickFrom {
    pub times: Option<Expr>,
    pub distinct: Option<Span>,
    pub items: Items,
    pub weight: Option<Expr>,
    pub count: Option<Expr>,
    pub with: Option<Block>,
}

#[derive(Clone, Debug)]
pub struct Items {
    pub scope: ItemScope,
    /// The `where`.
    pub filter: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ItemScope {
    Named(Name),
    Tagged(Name),
    All,
}

#[derive(Clone, Debug)]
pub struct Arm<T> {
    pub pattern: Pattern,
    pub body: T,
}

#[derive(Clone, Debug)]
pub struct Pattern {
    /// Joined by `or`. None at all is `else`.
    pub choices: Vec<Choice>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Choice {
    Value(Expr),
    /// `a..b`, or `a..` and `a+`.
    Range {
        least: Expr,
        most: Option<Expr>,
    },
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: Box<ExprKind>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// `25%` has the value 1/4.
    Number {
        value: Number,
        percent: bool,
    },
    Bool(bool),
    Name(Name),
    /// The keyword `item`.
    Item,
    /// `item.rarity`, `Colour.epic`, and `.world` after `keys[level]`.
    Field {
        of: Expr,
        name: Name,
    },
    /// `keys[level]`.
    Index {
        band: Name,
        key: Expr,
    },
    /// A formula or a built-in function.
    Call {
        name: Name,
        arguments: Vec<Expr>,
    },
    /// `item has #tag`.
    Has {
        item: Expr,
        tag: Name,
    },
    /// `item holds #gem`.
    Holds {
        drop: Expr,
        parts: Box<Items>,
    },
    /// `card in owned`.
    InSet {
        item: Expr,
        set: Name,
    },
    /// `pick from …`, as the whole value of a `let`.
    PickItem {
        items: Box<Items>,
        weight: Option<Expr>,
    },
    /// As a whole argument only.
    Tag(Name),
    /// As the whole value or default of a property only.
    Text(String),
    Parenthesised(Expr),
    Negate(Expr),
    Not(Expr),
    Binary {
        operator: Operator,
        left: Expr,
        right: Expr,
    },
    /// `value in least..most`.
    In {
        value: Expr,
        least: Expr,
        most: Expr,
    },
    /// The draw `least..most`.
    Range {
        least: Expr,
        most: Expr,
    },
    If {
        condition: Expr,
        then: Expr,
        otherwise: Expr,
    },
    Match {
        value: Expr,
        arms: Vec<Arm<Expr>>,
    },
    /// A mistake that is already reported.
    Invalid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Compare(Comparison),
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Debug)]
pub struct Assertion {
    pub name: Option<Text>,
    pub claim: Claim,
    pub when: Option<Expr>,
}

#[derive(Clone, Debug)]
pub enum Claim {
    Never { items: Items, tables: Tables },
    Always { items: Items, tables: Tables },
    Obtainable { items: Items, tables: Option<Tables> },
    Measure { long_run: bool, measure: Measure, items: Items, weight: Option<Expr>, tables: Tables, expected: Expected },
    Wait { statistic: Statistic, goal: Goal, tables: Tables, expected: Expected },
    That(Expr),
}

/// What stands before `rolls for`.
#[derive(Clone, Debug)]
pub enum Statistic {
    Measure(Measure, Span),
    Share(Expr),
}

#[derive(Clone, Debug)]
pub struct Goal {
    pub terms: Vec<GoalTerm>,
}

#[derive(Clone, Debug)]
pub struct GoalTerm {
    pub each: bool,
    pub items: Items,
    pub count: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Tables {
    Named(Name),
    Tagged(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Measure {
    Chance,
    Mean,
    Min,
    Max,
}

#[derive(Clone, Debug)]
pub enum Expected {
    Compare(Comparison, Expr),
    Within { least: Expr, most: Expr },
}

#[derive(Clone, Debug)]
pub enum Patch {
    Table {
        name: Name,
        edits: Vec<Edit>,
    },
    /// `patch table #tag`.
    Tables {
        tag: Name,
        edits: Vec<Edit>,
    },
    Item(Item),
    Formula(Formula),
    Band(Band),
    Assert(Assertion),
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub kind: EditKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum EditKind {
    Scale {
        target: Target,
        by: Expr,
    },
    Replace {
        target: Target,
        lines: Block,
    },
    ReplaceAll(Block),
    Remove(Target),
    Add(Block),
    AddBeside {
        target: Target,
        lines: Block,
    },
    /// An edit with a syntax error, already reported.
    Invalid,
}

#[derive(Clone, Debug)]
pub enum Target {
    Item(Name),
    Roll(Name),
    Tagged(Name),
    /// `items`.
    All(Span),
}
