//! What the language's reference says that rules mean, as the plainest of interpreters. It rolls once
//! for each way that the dice can fall, and shares no code with the compiler or the runtime.

use std::collections::{BTreeMap, BTreeSet};

use dashu_ratio::RBig;

use super::tree::{Action, Argument, Catalogue, Fraction, ITEMS, Line, Lines, Name, Num, Odds, Program, TAGS, Test};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Dropped {
    pub item: usize,
    pub count: i64,
    pub grade: Option<i64>,
    pub parts: Vec<Dropped>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    pub counters: [i64; 2],
    pub sets: [BTreeSet<usize>; 2],
}

/// A block that a drop passes through on its way out, innermost last.
#[derive(Clone)]
enum Around<'a> {
    Limit { room: i64 },
    Try { made: bool },
    Distinct { tag: Option<usize>, by_group: bool, seen: Vec<usize> },
    DistinctIn(usize),
    With(&'a Lines, Locals),
}

type Locals = BTreeMap<u32, i64>;

/// Where lines run: for the roll itself, or inside the `with` of one drop, whose parts they then make.
#[derive(Default)]
struct Level<'a> {
    around: Vec<Around<'a>>,
    /// The drop being made. At the top it stands for the roll, and its parts are the drops.
    whole: Dropped,
}

struct Roll<'a> {
    program: &'a Program,
    input: i64,
    state: State,
    /// The way that each choice goes, and how many ways it has.
    path: Vec<(usize, usize)>,
    chosen: usize,
    chance: RBig,
}

/// Every outcome with its chance, unless there are more than `most` ways to roll.
pub fn outcomes(
    program: &Program,
    input: i64,
    start: &State,
    most: usize,
) -> Option<BTreeMap<(Vec<Dropped>, State), RBig>> {
    let (mut outcomes, mut path) = (BTreeMap::<_, RBig>::new(), Vec::new());
    for _ in 0..most {
        let mut roll = Roll { program, input, state: start.clone(), path, chosen: 0, chance: RBig::ONE };
        let mut top = Level::default();
        roll.lines(&program.body, &mut Locals::new(), &mut top);
        let mut drops = top.whole.parts;
        drops.retain(|drop| ITEMS[drop.item].active);
        drops.iter_mut().for_each(|drop| drop.parts.retain(|part| ITEMS[part.item].active));
        *outcomes.entry((drops, roll.state)).or_default() += roll.chance;
        path = roll.path;
        while path.pop_if(|(way, ways)| *way + 1 == *ways).is_some() {}
        let Some((way, _)) = path.last_mut() else { return Some(outcomes) };
        *way += 1;
    }
    None
}

pub fn has_tag(item: usize, tag: usize) -> bool {
    ITEMS[item].tags.contains(&TAGS[tag])
}

fn named(name: Name, locals: &Locals, current: &Dropped) -> usize {
    match name {
        Name::Known(position, _) => position,
        Name::Local(local) => locals[&local] as usize,
        Name::Current => current.item,
    }
}

fn plain(item: usize) -> Dropped {
    Dropped { item, ..Dropped::default() }
}

impl<'a> Roll<'a> {
    /// One of the things, by their weights, unless none weighs anything.
    fn choose<T>(&mut self, mut things: Vec<(T, RBig)>) -> Option<T> {
        things.retain(|(_, weight)| *weight > RBig::ZERO);
        let total = things.iter().fold(RBig::ZERO, |total, (_, weight)| total + weight);
        if things.len() < 2 {
            return things.pop().map(|(thing, _)| thing);
        }
        if self.chosen == self.path.len() {
            self.path.push((0, things.len()));
        }
        let (thing, weight) = things.swap_remove(self.path[self.chosen].0);
        self.chosen += 1;
        self.chance *= weight / total;
        Some(thing)
    }

    fn luck(&mut self, Fraction(wins, sides): Fraction) -> bool {
        self.choose(vec![(true, wins.into()), (false, (sides - wins).into())]).unwrap()
    }

    fn number(&mut self, number: &Num, locals: &Locals, current: &Dropped) -> i64 {
        match number {
            Num::Constant(value) => *value,
            Num::Input => self.input,
            Num::Local(local) => locals[local],
            Num::Counter(name) => self.state.counters[named(*name, locals, current)],
            Num::Size(set) => self.state.sets[named(*set, locals, current)].len() as i64 % 3,
            Num::Group(item) => ITEMS[named(*item, locals, current)].group,
            Num::Grade => current.grade.unwrap_or(0),
            Num::Die(least) => least + i64::from(self.luck(Fraction(1, 2))),
            Num::If(parts) => [parts.2, parts.1][usize::from(self.test(&parts.0, locals, current))],
        }
    }

    fn test(&mut self, test: &Test, locals: &Locals, current: &Dropped) -> bool {
        let name = |name: &Name| named(*name, locals, current);
        match test {
            Test::Chance(fraction) => self.luck(*fraction),
            Test::Less(left, right) => self.number(left, locals, current) < self.number(right, locals, current),
            Test::Precious(item) => ITEMS[name(item)].worth == 5,
            Test::In(item, set) => self.state.sets[name(set)].contains(&name(item)),
            Test::Holds(item) => current.parts.iter().any(|part| part.item == name(item)),
            Test::HoldsTagged(tag, filter) => current.parts.iter().any(|part| {
                has_tag(part.item, name(tag)) && filter.as_ref().is_none_or(|filter| self.test(filter, locals, part))
            }),
            Test::Not(test) => !self.test(test, locals, current),
            Test::Or(tests) => tests.iter().any(|test| self.test(test, locals, current)),
        }
    }

    fn is_double(&self, item: usize, level: &Level) -> bool {
        level.around.iter().any(|around| match around {
            Around::Distinct { tag, by_group, seen } => {
                let is_same = |other: &usize| *other == item || (*by_group && ITEMS[*other].group == ITEMS[item].group);
                tag.is_none_or(|tag| has_tag(item, tag)) && seen.iter().any(is_same)
            }
            Around::DistinctIn(set) => self.state.sets[*set].contains(&item),
            _ => false,
        })
    }

    /// Whether a line or a row takes part.
    fn is_open(&mut self, line: &Line, locals: &Locals, level: &Level) -> bool {
        line.condition.as_ref().is_none_or(|condition| self.test(condition, locals, &level.whole))
            && !matches!(line.action, Action::Drop { item, .. } if self.is_double(named(item, locals, &level.whole), level))
    }

    /// Whether it passed.
    fn line(&mut self, line: &'a Line, locals: &mut Locals, level: &mut Level<'a>) -> bool {
        let passes = self.is_open(line, locals, level) && !matches!(line.odds, Odds::Chance(odds) if !self.luck(odds));
        if passes {
            self.act(&line.action, locals, level);
        }
        passes && !matches!(line.action, Action::Let(..) | Action::LetPick(..))
    }

    fn lines(&mut self, lines: &'a Lines, locals: &mut Locals, level: &mut Level<'a>) {
        lines.0.iter().for_each(|line| _ = self.line(line, locals, level));
    }

    fn inside(
        &mut self,
        around: Around<'a>,
        body: &'a Lines,
        locals: &mut Locals,
        level: &mut Level<'a>,
    ) -> Around<'a> {
        level.around.push(around);
        self.lines(body, locals, level);
        level.around.pop().unwrap()
    }

    fn dress(&mut self, drop: Dropped, with: &'a Lines, locals: &Locals) -> Dropped {
        let mut inner = Level { around: Vec::new(), whole: drop };
        self.lines(with, &mut locals.clone(), &mut inner);
        inner.whole
    }

    fn make(&mut self, item: usize, count: i64, with: &'a Option<Lines>, locals: &Locals, level: &mut Level<'a>) {
        if count == 0 {
            return;
        }
        let mut drop = with.iter().fold(Dropped { count, ..plain(item) }, |drop, with| self.dress(drop, with, locals));
        for around in level.around.iter_mut().rev() {
            match around {
                Around::Limit { room: 0 } => return,
                Around::Limit { room } => *room -= 1,
                Around::Try { made } => *made = true,
                Around::Distinct { tag, seen, .. } => {
                    seen.extend(tag.is_none_or(|tag| has_tag(item, tag)).then_some(item))
                }
                Around::DistinctIn(set) => self.state.sets[*set].extend(has_tag(item, *set).then_some(item)),
                Around::With(with, locals) => drop = self.dress(drop, with, locals),
            }
        }
        level.whole.parts.push(drop);
    }

    fn candidates(&mut self, from: &Catalogue, locals: &Locals) -> Vec<(usize, RBig)> {
        let tagged = (0..ITEMS.len()).filter(|item| has_tag(*item, named(from.tag, locals, &plain(0))));
        let weigh = |item| {
            let matches = from.filter.as_ref().is_none_or(|filter| self.test(filter, locals, &plain(item)));
            let extra = from.weight.as_ref().map_or(0, |weight| self.number(weight, locals, &plain(item)));
            matches.then(|| (item, RBig::from(1 + extra)))
        };
        tagged.filter_map(weigh).collect()
    }

    /// A row that is not `used`, or none.
    fn row(&mut self, rows: &[Line], used: &[usize], locals: &Locals, level: &Level) -> Option<usize> {
        let open: Vec<_> =
            (0..rows.len()).filter(|at| !used.contains(at) && self.is_open(&rows[*at], locals, level)).collect();
        let (mut weighed, mut rests, mut left) = (Vec::new(), Vec::new(), RBig::ONE);
        for at in open {
            match &rows[at].odds {
                Odds::Certain => weighed.push((Some(at), RBig::ONE)),
                Odds::Weight(weight) => weighed.push((Some(at), self.number(weight, locals, &level.whole).into())),
                Odds::Chance(Fraction(wins, sides)) => {
                    let share = RBig::from(*wins) / RBig::from(*sides);
                    left -= &share;
                    weighed.push((Some(at), share));
                }
                Odds::Rest => rests.push(Some(at)),
            }
        }
        if matches!(rows[0].odds, Odds::Chance(_)) {
            rests.extend(rests.is_empty().then_some(None));
            weighed.extend(rests.iter().map(|rest| (*rest, &left / RBig::from(rests.len()))));
        }
        self.choose(weighed).flatten()
    }

    fn act(&mut self, action: &'a Action, locals: &mut Locals, level: &mut Level<'a>) {
        let whole = level.whole.clone();
        match action {
            Action::Nothing => {}
            Action::Drop { item, count, with } => {
                let count = self.number(count, locals, &whole);
                self.make(named(*item, locals, &whole), count, with, locals, level);
            }
            Action::Block(body) => self.lines(body, locals, level),
            Action::Repeat(times, body) => {
                (0..self.number(times, locals, &whole)).for_each(|_| self.lines(body, locals, level))
            }
            Action::First(body) => _ = body.0.iter().any(|line| self.line(line, locals, level)),
            Action::If(test, then, otherwise) => {
                let branch = if self.test(test, locals, &whole) { then } else { otherwise };
                self.lines(branch, locals, level);
            }
            Action::Limit(most, body) => {
                let room = self.number(most, locals, &whole);
                self.inside(Around::Limit { room }, body, locals, level);
            }
            Action::Pick { times, distinct, rows: Lines(rows) } => {
                let mut used = Vec::new();
                for _ in 0..self.number(times, locals, &whole) {
                    let Some(row) = self.row(rows, &used, locals, level) else { continue };
                    used.extend(distinct.then_some(row));
                    self.act(&rows[row].action, locals, level);
                }
            }
            Action::PickFrom { times, distinct, from, count, with } => {
                let mut used = Vec::new();
                for _ in 0..self.number(times, locals, &whole) {
                    let mut candidates = self.candidates(from, locals);
                    candidates.retain(|(item, _)| !used.contains(item) && !self.is_double(*item, level));
                    let Some(item) = self.choose(candidates) else { continue };
                    used.extend(distinct.then_some(item));
                    let count = self.number(count, locals, &plain(item));
                    self.make(item, count, with, locals, level);
                }
            }
            Action::Roll { table, arguments, with } => {
                let table = &self.program.tables[*table];
                let values = arguments.iter().map(|argument| match argument {
                    Argument::Number(number) => self.number(number, locals, &whole),
                    Argument::Name(name) | Argument::Tag(name) => named(*name, locals, &whole) as i64,
                });
                let mut own = table.parameters.iter().map(|(local, _)| *local).zip(values).collect();
                match with {
                    Some(with) => _ = self.inside(Around::With(with, locals.clone()), &table.body, &mut own, level),
                    None => self.lines(&table.body, &mut own, level),
                }
            }
            Action::Let(local, value) => _ = locals.insert(*local, self.number(value, locals, &whole)),
            Action::LetPick(local, from) => {
                let candidates = self.candidates(from, locals);
                locals.insert(*local, self.choose(candidates).unwrap() as i64);
            }
            Action::Try(times, body, otherwise) => {
                let mut rounds = 0..self.number(times, locals, &whole);
                let round = |_| {
                    matches!(self.inside(Around::Try { made: false }, body, locals, level), Around::Try { made: true })
                };
                if !rounds.any(round) {
                    otherwise.iter().for_each(|otherwise| self.lines(otherwise, locals, level));
                }
            }
            Action::Distinct { tag, by_group, body } => {
                let tag = tag.map(|tag| named(tag, locals, &whole));
                self.inside(Around::Distinct { tag, by_group: *by_group, seen: Vec::new() }, body, locals, level);
            }
            Action::DistinctIn(set, body) => {
                _ = self.inside(Around::DistinctIn(named(*set, locals, &whole)), body, locals, level)
            }
            Action::Set(counter, value) => {
                self.state.counters[named(*counter, locals, &whole)] = self.number(value, locals, &whole)
            }
            Action::Empty(set) => self.state.sets[named(*set, locals, &whole)].clear(),
            Action::Grade(value) => level.whole.grade = Some(self.number(value, locals, &whole)),
        }
    }
}
