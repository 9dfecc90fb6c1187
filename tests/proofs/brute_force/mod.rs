//! Runs a table in every way that it can go, one concrete case after another.

mod drops;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use lootc::internals::Number;
use lootc::internals::Span;
use lootc::internals::model::*;

use drops::Around;

#[derive(Default)]
pub struct Truth {
    /// The codes of the failures that end some roll.
    pub failures: BTreeSet<&'static str>,
    pub drops: BTreeSet<ItemId>,
    /// Lines and rows that some roll comes to, those that pass, and the condition of each.
    pub met: BTreeSet<Span>,
    pub run: BTreeSet<Span>,
    pub conditions: BTreeSet<(Span, Span)>,
    /// The first line of each `try` block that some round leaves without a drop.
    pub failed_tries: BTreeSet<Span>,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct World {
    values: BTreeMap<Variable, Number>,
    drop: Option<DropView>,
    members: BTreeSet<(SetId, ItemId)>,
    /// Outermost first.
    around: Vec<Around>,
}

type Worlds = BTreeSet<World>;

struct Explorer<'a> {
    model: &'a Model,
    truth: Truth,
    withs: Vec<&'a Lines>,
}

pub fn explore(model: &Model, table: TableId) -> Truth {
    let mut worlds = vec![World::default()];
    let inputs = model.inputs().map(|(id, slot)| (Variable::Input(id), slot));
    for (variable, slot) in inputs.chain(model.states().map(|(id, slot)| (Variable::State(id), slot))) {
        let values = slot.domain.least..=slot.domain.most;
        worlds =
            worlds.iter().flat_map(|world| values.clone().map(|value| world.with(variable, value.into()))).collect();
    }
    for member in model.sets().flat_map(|(id, set)| set.members.iter().map(move |item| (id, *item))) {
        let mut holding = worlds.clone();
        holding.iter_mut().for_each(|world| _ = world.members.insert(member));
        worlds.extend(holding);
    }
    let mut explorer = Explorer { model, truth: Truth::default(), withs: Vec::new() };
    worlds.retain(|world| {
        model.requires.iter().all(|require| explorer.values(&require.condition, world).contains(&Number::ONE))
    });
    explorer.block(&model[table].body, worlds.into_iter().collect());
    explorer.truth
}

impl World {
    fn with(&self, variable: Variable, value: Number) -> Self {
        let mut world = self.clone();
        world.values.insert(variable, value);
        world
    }
}

impl<'a> Explorer<'a> {
    fn check(&mut self, holds: bool, code: &'static str) -> bool {
        self.truth.failures.extend((!holds).then_some(code));
        holds
    }

    /// The ways that a line's or a row's condition can go.
    fn meets(&mut self, condition: &Option<Expr>, span: Span, world: &World) -> BTreeSet<bool> {
        self.truth.met.insert(span);
        let Some(condition) = condition else { return [true].into() };
        self.truth.conditions.insert((span, condition.span()));
        self.values(condition, world).iter().map(Number::is_one).collect()
    }

    /// The worlds after the line has passed, and those where it has not.
    fn line(&mut self, line: &'a Line, worlds: Worlds) -> (Worlds, Worlds) {
        let (mut passed, mut failed) = (Worlds::new(), Worlds::new());
        for world in worlds {
            let mut ways = self.meets(&line.condition, line.span, &world);
            if ways.contains(&true) && self.is_blocked(&line.action, &world) {
                ways = [false].into();
            }
            if let Some(chance) = line.chance.as_ref().filter(|_| ways.remove(&true)) {
                ways.extend(self.tosses(chance, &world));
            }
            if ways.contains(&true) {
                self.truth.run.insert(line.span);
                passed.extend(self.action(&line.action, &world));
            }
            failed.extend(ways.contains(&false).then_some(world));
        }
        if matches!(line.action, Action::Let { .. }) { (failed, passed) } else { (passed, failed) }
    }

    fn block(&mut self, lines: &'a [Line], worlds: Worlds) -> Worlds {
        let after = lines.iter().fold(worlds, |worlds, line| {
            let (passed, failed) = self.line(line, worlds);
            &passed | &failed
        });
        without_lets(lines, after)
    }

    fn action(&mut self, action: &'a Action, world: &World) -> Worlds {
        let here = || Worlds::from([world.clone()]);
        let mut after = Worlds::new();
        match action {
            Action::Nothing => return here(),
            Action::Let { local, value } => {
                after.extend(
                    self.values(value, world).into_iter().map(|value| world.with(Variable::Local(*local), value)),
                );
            }
            Action::Drop { item, count, with } | Action::AddPart { item, count, with } => {
                for (item, count) in pairs(&self.values(item, world), &self.counts(count, world)) {
                    match action {
                        _ if *count == 0 => after.extend(here()),
                        Action::Drop { .. } => after.extend(self.drop(values::item(item), with.as_ref(), world)),
                        _ => after.extend(self.add_part(values::item(item), with.as_ref(), world)),
                    }
                }
            }
            Action::Block(lines) => return self.block(lines, here()),
            Action::Roll { table, arguments, with, .. } => {
                let (table, mut bound) = (&self.model[*table], here());
                for (local, argument) in table.parameters.iter().zip(arguments) {
                    let values = self.values(argument, world);
                    let each =
                        pairs(&bound, &values).map(|(world, it)| world.with(Variable::Local(*local), it.clone()));
                    bound = each.collect();
                }
                for mut end in self.roll(&table.body, with.as_ref(), bound) {
                    table.parameters.iter().for_each(|local| _ = end.values.remove(&Variable::Local(*local)));
                    after.insert(end);
                }
            }
            Action::Expanded { body, with, .. } => return self.roll(body, with.as_ref(), here()),
            Action::Repeat { times, body } => {
                for times in self.counts(times, world) {
                    after.extend((0..times).fold(here(), |worlds, _| self.block(body, worlds)));
                }
            }
            Action::First(lines) => {
                let left = lines.iter().fold(here(), |worlds, line| {
                    let (passed, failed) = self.line(line, worlds);
                    after.extend(passed);
                    failed
                });
                return without_lets(lines, &after | &left);
            }
            Action::Pick(pick) => {
                for times in self.counts(&pick.times, world) {
                    let start = BTreeSet::from([(world.clone(), 0)]);
                    let ends =
                        (0..times).fold(start, |ways, _| ways.iter().flat_map(|way| self.pick(pick, way)).collect());
                    after.extend(ends.into_iter().map(|(world, _)| world));
                }
            }
            Action::If { condition, then, otherwise } => {
                for holds in self.values(condition, world) {
                    after.extend(self.block(if holds.is_one() { then } else { otherwise.as_ref().unwrap() }, here()));
                }
            }
            Action::Match(choice) => {
                for key in self.values(&choice.value, world) {
                    after.extend(
                        self.arm(choice, &key)
                            .into_iter()
                            .flat_map(|line| self.block(std::slice::from_ref(line), here())),
                    );
                }
            }
            Action::Limit { most, body } => {
                for room in self.counts(most, world) {
                    after.extend(self.inside(Around::Limit { room }, body, world).into_iter().map(|(end, _)| end));
                }
            }
            Action::Try { times, body, otherwise } => {
                for times in self.counts(times, world) {
                    let (made, failed) = self.attempt(times, body, world);
                    after.extend(made);
                    after.extend(self.block(otherwise.as_deref().unwrap_or_default(), failed));
                }
            }
            Action::Distinct(distinct) => {
                let fresh = Around::Distinct { classes: distinct.classes.clone(), seen: BTreeSet::new() };
                let ends = self.inside(distinct.set.map_or(fresh, Around::Set), &distinct.body, world);
                after.extend(ends.into_iter().map(|(end, _)| end));
            }
            Action::EmptySet(set) => {
                let members = world.members.iter().copied().filter(|(of, _)| of != set).collect();
                after.insert(World { members, ..world.clone() });
            }
            Action::Set { state, value } => {
                for value in self.fitting(value, self.model[*state].domain, world) {
                    after.insert(world.with(Variable::State(*state), value.into()));
                }
            }
            Action::SetProperty { property, value } => {
                for value in self.fitting(value, self.model[*property].domain, world) {
                    let mut world = world.clone();
                    world.drop.as_mut().unwrap().set(*property, value);
                    after.insert(world);
                }
            }
            Action::Invalid => unreachable!("never generated"),
        }
        after
    }

    fn roll(&mut self, body: &'a Lines, with: Option<&'a Lines>, worlds: Worlds) -> Worlds {
        self.withs.extend(with);
        let after = self.block(body, worlds);
        self.withs.truncate(self.withs.len() - with.iter().len());
        after
    }

    fn fitting(&mut self, value: &Expr, domain: Domain, world: &World) -> Vec<i64> {
        self.wholes(value, world)
            .into_iter()
            .filter(|value| self.check(domain.contains(*value), "outside-type"))
            .collect()
    }

    /// One pick. A world comes with a bit for each row that `distinct` has taken.
    fn pick(&mut self, pick: &'a Pick, (world, taken): &(World, u32)) -> Vec<(World, u32)> {
        let mut offers: Vec<Vec<(usize, Option<Number>)>> = vec![Vec::new()];
        for (index, row) in pick.rows.iter().enumerate().filter(|(index, _)| taken >> index & 1 == 0) {
            let ways = self.meets(&row.condition, row.span, world);
            let odds = match &row.odds {
                _ if !ways.contains(&true) => Vec::new(),
                Some(share) if pick.kind == PickKind::Shares => {
                    self.chances(share, world).into_iter().map(Some).collect()
                }
                Some(weight) => {
                    let weights = self.values(weight, world).into_iter();
                    weights.filter(|weight| self.check(*weight >= Number::ZERO, "negative-number")).map(Some).collect()
                }
                None => vec![None],
            };
            let with_it = pairs(&offers, &odds).map(|(offer, odds)| [&offer[..], &[(index, odds.clone())]].concat());
            offers = with_it.chain(offers.iter().filter(|_| ways.contains(&false)).cloned()).collect();
        }
        let (mut after, mut live) = (Vec::new(), BTreeSet::new());
        for offer in offers {
            let total = offer.iter().flat_map(|(_, odds)| odds).fold(Number::ZERO, |total, odds| total + odds);
            if self.check(pick.kind != PickKind::Shares || total <= Number::ONE, "shares-total") {
                let weighs = |(_, odds): &&(usize, Option<Number>)| odds.as_ref().is_some_and(|odds| !odds.is_zero());
                let may_be_empty = pick.kind != PickKind::Items || *taken != 0;
                self.check(may_be_empty || offer.iter().any(|row| weighs(&row)), "empty-pick");
                let open: Vec<_> =
                    offer.iter().filter(|(row, _)| !self.is_blocked(&pick.rows[*row].action, world)).collect();
                let offered = open.iter().flat_map(|(_, odds)| odds).fold(Number::ZERO, |total, odds| total + odds);
                let some_left = pick.kind == PickKind::Shares && !offered.is_one();
                let rests = open.iter().copied().filter(|(_, odds)| odds.is_none() && some_left);
                let rows: Vec<_> =
                    open.iter().copied().filter(weighs).chain(rests.clone()).map(|(row, _)| *row).collect();
                after.extend((rows.is_empty() || (some_left && rests.count() == 0)).then(|| (world.clone(), *taken)));
                live.extend(rows);
            }
        }
        for index in live {
            self.truth.run.insert(pick.rows[index].span);
            let taken = taken | u32::from(pick.distinct) << index;
            after.extend(self.action(&pick.rows[index].action, world).into_iter().map(|world| (world, taken)));
        }
        after
    }
}

fn pairs<'p, A, B>(
    firsts: impl IntoIterator<Item = &'p A>,
    seconds: impl IntoIterator<Item = &'p B> + Copy,
) -> impl Iterator<Item = (&'p A, &'p B)>
where
    A: 'p,
    B: 'p,
{
    firsts.into_iter().flat_map(move |first| seconds.into_iter().map(move |second| (first, second)))
}

fn without_lets(lines: &[Line], worlds: Worlds) -> Worlds {
    let forget = |mut world: World| {
        for line in lines {
            if let Action::Let { local, .. } = line.action {
                world.values.remove(&Variable::Local(local));
            }
        }
        world
    };
    worlds.into_iter().map(forget).collect()
}
