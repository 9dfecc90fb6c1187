//! Rules as the reading sees them. `Display` writes them as source.

use std::fmt::{Display, Formatter, Result};

pub struct Item {
    pub name: &'static str,
    pub tags: &'static [&'static str],
    pub worth: i64,
    pub group: i64,
    pub active: bool,
}

/// `b` and `c` are alike, so that the odds engine may count them. Each tag has an item of worth 5.
pub const ITEMS: [Item; 6] = [
    Item { name: "a", tags: &["gem"], worth: 5, group: 0, active: true },
    Item { name: "b", tags: &["gem"], worth: 1, group: 1, active: true },
    Item { name: "c", tags: &["gem"], worth: 1, group: 1, active: true },
    Item { name: "d", tags: &["metal"], worth: 5, group: 0, active: true },
    Item { name: "e", tags: &["metal", "gem"], worth: 0, group: 2, active: true },
    Item { name: "off", tags: &["metal"], worth: 1, group: 1, active: false },
];
/// The set at each position holds the items of the tag at that position.
pub const TAGS: [&str; 2] = ["gem", "metal"];
pub const SETS: [&str; 2] = ["owned", "spare"];
pub const COUNTERS: [&str; 2] = ["dry", "wet"];

/// An item, a tag, a counter or a set: by its position, or as a `let` or parameter holds it.
#[derive(Clone, Copy)]
pub enum Name {
    Known(usize, &'static str),
    Local(u32),
    /// The word `item`.
    Current,
}

/// Always from 0 to 2.
#[derive(Clone)]
pub enum Num {
    Constant(i64),
    Input,
    Local(u32),
    Counter(Name),
    Size(Name),
    Group(Name),
    /// Of `item`, as rolled so far.
    Grade,
    Die(i64),
    If(Box<(Test, i64, i64)>),
}

#[derive(Clone)]
pub enum Test {
    Chance(Fraction),
    Less(Num, Num),
    Precious(Name),
    In(Name, Name),
    Holds(Name),
    HoldsTagged(Name, Option<Box<Test>>),
    Not(Box<Test>),
    Or(Box<[Test; 2]>),
}

#[derive(Clone, Copy)]
pub struct Fraction(pub i64, pub i64);

#[derive(Clone)]
pub enum Odds {
    Certain,
    Chance(Fraction),
    Weight(Num),
    Rest,
}

#[derive(Clone)]
pub struct Line {
    pub odds: Odds,
    pub action: Action,
    pub condition: Option<Test>,
}

#[derive(Clone)]
pub struct Lines(pub Vec<Line>);

/// `#tag [where …] [weight 1 + …]`.
#[derive(Clone)]
pub struct Catalogue {
    pub tag: Name,
    pub filter: Option<Test>,
    pub weight: Option<Num>,
}

#[derive(Clone)]
pub enum Argument {
    Number(Num),
    Name(Name),
    Tag(Name),
}

#[derive(Clone)]
pub enum Action {
    Nothing,
    Drop { item: Name, count: Num, with: Option<Lines> },
    Block(Lines),
    Repeat(Num, Lines),
    First(Lines),
    If(Test, Lines, Lines),
    Limit(Num, Lines),
    Pick { times: Num, distinct: bool, rows: Lines },
    PickFrom { times: Num, distinct: bool, from: Catalogue, count: Num, with: Option<Lines> },
    Roll { table: usize, arguments: Vec<Argument>, with: Option<Lines> },
    Let(u32, Num),
    LetPick(u32, Catalogue),
    Try(Num, Lines, Option<Lines>),
    Distinct { tag: Option<Name>, by_group: bool, body: Lines },
    DistinctIn(Name, Lines),
    Set(Name, Num),
    Empty(Name),
    Grade(Num),
}

pub struct Table {
    /// Each with whether it is written `state`.
    pub parameters: Vec<(u32, bool)>,
    pub body: Lines,
}

pub struct Program {
    pub tables: Vec<Table>,
    pub body: Lines,
}

pub fn declarations() -> String {
    let items = ITEMS.iter().map(|Item { name, tags, worth, group, active }| {
        format!("item {name} #{} {{ worth = {worth}, group = {group}, active = {active} }}\n", tags.join(" #"))
    });
    "tag #gem, #metal\nproperty worth: 0..9\nproperty group: 0..2\nproperty grade: 0..2 = 0\ninput n: 0..2\n\
     state dry: 0..2 = 0\nstate wet: 0..2 = 0\nstate owned: set of #gem\nstate spare: set of #metal\n"
        .to_owned()
        + &String::from_iter(items)
}

fn maybe(word: &str, value: &Option<impl Display>) -> String {
    value.as_ref().map(|value| format!("{word}{value}")).unwrap_or_default()
}

fn unless_one(word: &str, number: &Num) -> String {
    if matches!(number, Num::Constant(1)) { String::new() } else { format!("{word}{number}") }
}

fn bracketed(parts: impl Iterator<Item = String>) -> String {
    let parts = Vec::from_iter(parts);
    if parts.is_empty() { String::new() } else { format!("({})", parts.join(", ")) }
}

fn tag(name: Name) -> String {
    if matches!(name, Name::Known(..)) { format!("#{name}") } else { name.to_string() }
}

impl Display for Name {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Known(_, name) => write!(out, "{name}"),
            Self::Local(local) => write!(out, "v{local}"),
            Self::Current => write!(out, "item"),
        }
    }
}

impl Display for Num {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Constant(value) => write!(out, "{value}"),
            Self::Input => write!(out, "n"),
            Self::Local(local) => write!(out, "v{local}"),
            Self::Counter(name) => write!(out, "{name}"),
            Self::Size(set) => write!(out, "mod(size({set}), 3)"),
            Self::Group(item) => write!(out, "{item}.group"),
            Self::Grade => write!(out, "item.grade"),
            Self::Die(least) => write!(out, "({least}..{})", least + 1),
            Self::If(parts) => write!(out, "(if {} then {} else {})", parts.0, parts.1, parts.2),
        }
    }
}

impl Display for Test {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::Chance(Fraction(wins, sides)) => write!(out, "chance({wins}/{sides})"),
            Self::Less(left, right) => write!(out, "{left} < {right}"),
            Self::Precious(item) => write!(out, "{item}.worth == 5"),
            Self::In(item, set) => write!(out, "{item} in {set}"),
            Self::Holds(item) => write!(out, "item holds {item}"),
            Self::HoldsTagged(name, None) => write!(out, "item holds {}", tag(*name)),
            Self::HoldsTagged(name, Some(filter)) => write!(out, "item holds ({} where {filter})", tag(*name)),
            Self::Not(test) => write!(out, "not ({test})"),
            Self::Or(tests) => write!(out, "({} or {})", tests[0], tests[1]),
        }
    }
}

impl Display for Catalogue {
    fn fmt(&self, out: &mut Formatter) -> Result {
        write!(out, "from {}{}{}", tag(self.tag), maybe(" where ", &self.filter), maybe(" weight 1 + ", &self.weight))
    }
}

impl Display for Lines {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let lines = self.0.iter().map(|Line { odds, action, condition }| {
            let odds = match odds {
                Odds::Certain => String::new(),
                Odds::Chance(Fraction(wins, sides)) => format!("{wins}/{sides}: "),
                Odds::Weight(weight) => format!("weight {weight}: "),
                Odds::Rest => "rest: ".to_owned(),
            };
            format!("{odds}{action}{}", maybe(" if ", condition))
        });
        write!(out, "{{ {} }}", Vec::from_iter(lines).join("; "))
    }
}

impl Display for Action {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let pick =
            |times, distinct| format!("pick{}{}", unless_one(" ", times), if distinct { " distinct" } else { "" });
        match self {
            Self::Nothing => write!(out, "nothing"),
            Self::Drop { item, count, with } => {
                write!(out, "{item}{}{}", unless_one(" x ", count), maybe(" with ", with))
            }
            Self::Block(body) => write!(out, "{body}"),
            Self::Repeat(times, body) => write!(out, "repeat {times} {body}"),
            Self::First(body) => write!(out, "first {body}"),
            Self::If(test, then, otherwise) => write!(out, "if {test} {then} else {otherwise}"),
            Self::Limit(most, body) => write!(out, "limit {most} {body}"),
            Self::Pick { times, distinct, rows } => write!(out, "{} {rows}", pick(times, *distinct)),
            Self::PickFrom { times, distinct, from, count, with } => {
                write!(out, "{} {from}{}{}", pick(times, *distinct), unless_one(" x ", count), maybe(" with ", with))
            }
            Self::Roll { table, arguments, with } => {
                let arguments = arguments.iter().map(|argument| match argument {
                    Argument::Number(number) => number.to_string(),
                    Argument::Name(name) => name.to_string(),
                    Argument::Tag(name) => tag(*name),
                });
                write!(out, "roll t{table}{}{}", bracketed(arguments), maybe(" with ", with))
            }
            Self::Let(local, value) => write!(out, "let v{local} = {value}"),
            Self::LetPick(local, from) => write!(out, "let v{local} = pick {from}"),
            Self::Try(times, body, otherwise) => {
                write!(out, "try{} {body}{}", unless_one(" ", times), maybe(" else ", otherwise))
            }
            Self::Distinct { tag, by_group, body } => {
                write!(out, "distinct{}{} {body}", maybe(" #", tag), if *by_group { " by item.group" } else { "" })
            }
            Self::DistinctIn(set, body) => write!(out, "distinct in {set} {body}"),
            Self::Set(counter, value) => write!(out, "set {counter} = {value}"),
            Self::Empty(set) => write!(out, "set {set} = nothing"),
            Self::Grade(value) => write!(out, "grade = {value}"),
        }
    }
}

impl Display for Program {
    fn fmt(&self, out: &mut Formatter) -> Result {
        for (position, Table { parameters, body }) in self.tables.iter().enumerate() {
            let parameters =
                parameters.iter().map(|(v, is_state)| format!("{}v{v}", if *is_state { "state " } else { "" }));
            writeln!(out, "private table t{position}{} {body}", bracketed(parameters))?;
        }
        writeln!(out, "table t {}", self.body)
    }
}
