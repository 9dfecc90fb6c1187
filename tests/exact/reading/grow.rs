//! Grows rules that nest every kind of line in every other, and are sound by the way that they are made.

use super::choices::Choices;
use super::tree::*;

/// What a drop would be here.
#[derive(Clone, Copy, PartialEq)]
enum Makes {
    Drops,
    /// In a table that is rolled both inside and outside `with`.
    Either,
    Parts,
    /// In the `with` of a part.
    Nothing,
}

#[derive(Clone, Copy, PartialEq)]
enum Holding {
    Number,
    Item,
    Tag,
    Counter,
    Set,
}

/// What a line may be and read where it stands.
#[derive(Clone)]
struct Place {
    depth: u32,
    makes: Makes,
    may_read_state: bool,
    may_set: bool,
    /// Inside `distinct in`, no `with` may read the set.
    fills_a_set: bool,
    /// Whether `item` is a drop being made, a part that `holds` looks at, or a candidate.
    has_item: bool,
    has_grade: bool,
    has_parts: bool,
    /// How much deeper tables may be rolled.
    calls: u32,
    locals: Vec<(u32, Holding)>,
}

pub struct Grower<'a> {
    choices: &'a mut Choices,
    tables: Vec<Table>,
    /// For each table, what it was grown for, and its parameters.
    signatures: Vec<(Place, Vec<Holding>)>,
    locals: u32,
}

fn known(names: &[&'static str]) -> Vec<Name> {
    names.iter().enumerate().map(|(position, name)| Name::Known(position, name)).collect()
}

impl Place {
    const TOP: Self = Self {
        depth: 3,
        makes: Makes::Drops,
        may_read_state: true,
        may_set: true,
        fills_a_set: false,
        has_item: false,
        has_grade: false,
        has_parts: false,
        calls: 2,
        locals: Vec::new(),
    };

    fn candidate(&self) -> Self {
        Self { has_item: true, has_grade: false, has_parts: false, ..self.clone() }
    }
}

impl Grower<'_> {
    pub fn program(choices: &mut Choices) -> Program {
        let mut this = Grower { choices, tables: Vec::new(), signatures: Vec::new(), locals: 0 };
        let uses_state = this.choices.one_in(2);
        let body = this.lines(&Place { may_read_state: uses_state, may_set: uses_state, ..Place::TOP });
        Program { tables: this.tables, body }
    }

    fn name(&mut self, holding: Holding, place: &Place) -> Name {
        let mut names = match holding {
            Holding::Tag => known(&TAGS),
            Holding::Counter => known(&COUNTERS),
            Holding::Set => known(&SETS),
            _ => known(&ITEMS.map(|item| item.name)),
        };
        let locals = place.locals.iter().filter(|(_, held)| *held == holding);
        let often = names.len();
        names.extend(locals.flat_map(|(local, _)| vec![Name::Local(*local); often]));
        self.choices.of(&names)
    }

    fn item(&mut self, place: &Place) -> Name {
        if place.has_item && !self.choices.one_in(3) { Name::Current } else { self.name(Holding::Item, place) }
    }

    fn local(&mut self, holding: Holding, place: &mut Place) -> u32 {
        self.locals += 1;
        place.locals.push((self.locals, holding));
        self.locals
    }

    fn maybe<T>(&mut self, one_in: usize, grow: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.choices.one_in(one_in).then(|| grow(self))
    }

    fn number(&mut self, place: &Place, may_draw: bool) -> Num {
        let local = place.locals.iter().rfind(|(_, held)| *held == Holding::Number);
        match (self.choices.below(16), local) {
            (0 | 1, _) => Num::Constant(1),
            (2, _) => Num::Constant(0),
            (3, _) => Num::Input,
            (4..=7, Some((local, _))) => Num::Local(*local),
            (8, _) if place.may_read_state => Num::Counter(self.name(Holding::Counter, place)),
            (9, _) if place.may_read_state => Num::Size(self.name(Holding::Set, place)),
            (10, _) => Num::Group(self.item(place)),
            (11 | 7, _) if place.has_grade => Num::Grade,
            (12 | 13, _) if may_draw => Num::Die(self.choices.of(&[0, 1])),
            (14, _) => Num::If(Box::new((self.test(place, may_draw), 2, self.choices.of(&[0, 1])))),
            _ => Num::Constant(2),
        }
    }

    fn usually_one(&mut self, place: &Place) -> Num {
        self.maybe(3, |this| this.number(place, true)).unwrap_or(Num::Constant(1))
    }

    fn fraction(&mut self) -> Fraction {
        self.choices.of(&[Fraction(1, 2), Fraction(1, 3), Fraction(1, 5)])
    }

    fn test(&mut self, place: &Place, may_draw: bool) -> Test {
        match self.choices.below(12) {
            0 | 1 if may_draw => Test::Chance(self.fraction()),
            0 | 2 => Test::Precious(self.item(place)),
            3..=5 if place.may_read_state => Test::In(self.item(place), self.name(Holding::Set, place)),
            6 if place.has_parts => Test::Holds(self.choices.of(&known(&ITEMS.map(|item| item.name)))),
            5 | 7 | 8 if place.has_parts => {
                let part = Place { has_parts: false, ..place.clone() };
                Test::HoldsTagged(self.choices.of(&known(&TAGS)), self.maybe(2, |this| this.test(&part, false).into()))
            }
            9 => Test::Not(self.test(place, may_draw).into()),
            10 => Test::Or([self.test(place, may_draw), self.test(place, may_draw)].into()),
            _ => Test::Less(self.number(place, false), self.number(place, may_draw)),
        }
    }

    fn catalogue(&mut self, place: &Place) -> Catalogue {
        let place = &place.candidate();
        let never_empty = |test| Test::Or([test, Test::Precious(Name::Current)].into());
        Catalogue {
            tag: self.name(Holding::Tag, place),
            filter: self.maybe(3, |this| never_empty(this.test(place, false))),
            weight: self.maybe(3, |this| this.number(place, false)),
        }
    }

    fn lines(&mut self, place: &Place) -> Lines {
        let (mut place, mut lines) = (place.clone(), Vec::new());
        for position in 0..3 {
            if position > 0 && !self.choices.one_in(position + 1) {
                break;
            }
            let binding = match self.choices.below(12) {
                10 => Some((self.number(&place, true), self.local(Holding::Number, &mut place)))
                    .map(|(value, local)| Action::Let(local, value)),
                11 => Some((self.catalogue(&place), self.local(Holding::Item, &mut place)))
                    .map(|(from, local)| Action::LetPick(local, from)),
                _ => None,
            };
            lines.extend(binding.map(|action| Line { odds: Odds::Certain, action, condition: None }));
            let odds = self.maybe(3, |this| Odds::Chance(this.fraction())).unwrap_or(Odds::Certain);
            lines.push(self.line(odds, &place, true));
        }
        Lines(lines)
    }

    fn line(&mut self, odds: Odds, place: &Place, may_fail: bool) -> Line {
        let action = self.action(place);
        let may_fail = may_fail && !matches!(action, Action::If(..));
        Line { odds, action, condition: may_fail.then(|| self.maybe(5, |this| this.test(place, true))).flatten() }
    }

    fn with(&mut self, place: &Place) -> Option<Lines> {
        let has_parts = place.makes == Makes::Drops;
        let makes = if has_parts { Makes::Parts } else { Makes::Nothing };
        let depth = if has_parts { place.depth.clamp(1, 2) } else { place.depth.min(1) };
        let inner = Place { depth, makes, may_set: false, has_item: true, has_grade: true, has_parts, ..place.clone() };
        let inner = Place { may_read_state: place.may_read_state && !place.fills_a_set, ..inner };
        self.maybe(4, |this| this.lines(&inner))
    }

    fn leaf(&mut self, place: &Place) -> Action {
        match self.choices.below(12) {
            _ if place.makes == Makes::Nothing => Action::Grade(self.number(place, true)),
            4 => Action::Nothing,
            5..=7 if place.makes == Makes::Parts => Action::Grade(self.number(place, true)),
            5 if place.may_set => Action::Set(self.name(Holding::Counter, place), self.number(place, true)),
            6 if place.may_set && self.choices.one_in(2) => Action::Empty(self.name(Holding::Set, place)),
            8 | 9 => Action::PickFrom {
                times: self.usually_one(place),
                distinct: self.choices.one_in(4),
                from: self.catalogue(place),
                count: self.usually_one(&place.candidate()),
                with: self.with(place),
            },
            10 | 11 if place.calls > 0 => self.roll(place),
            _ => Action::Drop {
                item: self.name(Holding::Item, place),
                // After `x`, the word `item` would be the one that drops.
                count: self.usually_one(&Place { has_item: false, ..place.candidate() }),
                with: self.with(place),
            },
        }
    }

    fn action(&mut self, place: &Place) -> Action {
        let Some(depth) = place.depth.checked_sub(1) else { return self.leaf(place) };
        let inner = &Place { depth, ..place.clone() };
        match self.choices.below(20) {
            4 => Action::Block(self.lines(inner)),
            5 | 6 => Action::Repeat(self.number(place, true), self.lines(inner)),
            7 => Action::First(Lines([self.lines(inner).0, self.lines(inner).0].concat())),
            8 => Action::If(self.test(place, true), self.lines(inner), self.lines(inner)),
            9 | 10 => self.pick(inner),
            11 | 12 if place.makes == Makes::Drops => {
                Action::Limit(self.number(place, true), self.lines(&Place { may_set: false, ..inner.clone() }))
            }
            13 | 14 if place.makes == Makes::Drops => {
                Action::Try(self.number(place, true), self.lines(inner), self.maybe(2, |this| this.lines(inner)))
            }
            15 | 16 if place.may_set => Action::DistinctIn(
                self.name(Holding::Set, place),
                self.lines(&Place { fills_a_set: true, ..inner.clone() }),
            ),
            15..=19 if place.makes != Makes::Nothing => Action::Distinct {
                tag: self.maybe(3, |this| this.choices.of(&known(&TAGS))),
                by_group: self.choices.one_in(3),
                body: Lines([self.lines(inner).0, self.lines(inner).0].concat()),
            },
            _ => self.leaf(place),
        }
    }

    fn pick(&mut self, place: &Place) -> Action {
        let (times, kind) = (self.usually_one(place), self.choices.below(4));
        let half = Odds::Chance(Fraction(1, 2));
        let rows = match kind {
            0 => vec![(Odds::Certain, true); 2],
            1 => [(); 3].map(|()| (Odds::Weight(self.number(place, false)), true)).into(),
            2 => vec![(half.clone(), false), (half, false)],
            _ => vec![(Odds::Chance(self.fraction()), true), (Odds::Rest, false), (Odds::Rest, true)],
        };
        let rows = Lines(rows.into_iter().map(|(odds, may_fail)| self.line(odds, place, may_fail)).collect());
        Action::Pick { times, distinct: kind < 2 && self.choices.one_in(3), rows }
    }

    /// Of a table that is there already, so that it is shared, or of a new one.
    fn roll(&mut self, place: &Place) -> Action {
        let fits = |grown: &Place| {
            (grown.makes == place.makes || grown.makes == Makes::Either)
                && (grown.fills_a_set || !place.fills_a_set)
                && (place.may_set || !grown.may_set)
                && (place.may_read_state || !grown.may_read_state)
        };
        let fitting: Vec<_> = (0..self.tables.len()).filter(|table| fits(&self.signatures[*table].0)).collect();
        let table =
            if fitting.is_empty() || self.choices.one_in(4) { self.table(place) } else { self.choices.of(&fitting) };
        let (grown, parameters) = self.signatures[table].clone();
        let arguments = parameters.into_iter().map(|holding| match holding {
            Holding::Number => Argument::Number(self.number(place, true)),
            Holding::Tag => Argument::Tag(self.name(holding, place)),
            _ => Argument::Name(self.name(holding, place)),
        });
        let arguments = arguments.collect();
        // A `with` may not read what its table sets, and is for drops, not for lines that set properties.
        let outer = Place { may_read_state: place.may_read_state && !grown.may_set, ..place.clone() };
        Action::Roll { table, arguments, with: (place.makes == Makes::Drops).then(|| self.with(&outer)).flatten() }
    }

    fn table(&mut self, caller: &Place) -> usize {
        let mut place =
            Place { depth: caller.depth.clamp(1, 2), calls: caller.calls - 1, locals: Vec::new(), ..caller.clone() };
        if caller.makes == Makes::Either || self.choices.one_in(3) {
            place = Place {
                depth: place.depth,
                calls: place.calls,
                makes: Makes::Either,
                may_set: false,
                may_read_state: place.may_read_state,
                fills_a_set: place.fills_a_set,
                ..Place::TOP
            };
        }
        let mut holdings = vec![Holding::Number, Holding::Item, Holding::Tag];
        holdings.extend([Holding::Counter, Holding::Set].into_iter().filter(|_| place.may_read_state));
        holdings.retain(|_| self.choices.one_in(2));
        let parameters = holdings
            .iter()
            .map(|held| (self.local(*held, &mut place), matches!(held, Holding::Counter | Holding::Set)))
            .collect();
        let body = self.lines(&place);
        self.tables.push(Table { parameters, body });
        self.signatures.push((place, holdings));
        self.tables.len() - 1
    }
}
