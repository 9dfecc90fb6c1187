//! Runs a table in every way that it can go, one concrete case after another.

use std::collections::{BTreeMap, BTreeSet};

use lootc::internals::Span;
use lootc::internals::model::*;
use lootc::internals::{Number, truth, whole};

#[derive(Default)]
pub struct Truth {
    /// The codes of the failures that end some roll.
    pub failures: BTreeSet<&'static str>,
    pub drops: BTreeSet<ItemId>,
    /// Lines and rows that some roll comes to, those that pass, and the condition of each.
    pub met: BTreeSet<Span>,
    pub run: BTreeSet<Span>,
    pub conditions: BTreeSet<(Span, Span)>,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct World {
    values: BTreeMap<Variable, Number>,
    drop: Option<DropView>,
    /// What each `limit` has left, outermost first.
    room: Vec<i64>,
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

    fn or_fail(&mut self, value: Result<Number, Fault>) -> Vec<Number> {
        let code = match value {
            Ok(value) => return vec![value],
            Err(Fault::DivisionByZero) => "division-by-zero",
            Err(Fault::BadPower) => "bad-power",
            Err(Fault::ReversedClamp) => "reversed-clamp",
            Err(Fault::MissingProperty(..)) => "missing-property",
            Err(fault) => panic!("{fault:?}"),
        };
        self.check(false, code);
        Vec::new()
    }

    fn wholes(&mut self, expr: &Expr, world: &World) -> Vec<i64> {
        let values = self.values(expr, world);
        values.iter().filter(|value| self.check(value.is_int(), "fractional-number")).filter_map(whole).collect()
    }

    fn counts(&mut self, expr: &Expr, world: &World) -> Vec<i64> {
        self.wholes(expr, world).into_iter().filter(|count| self.check(*count >= 0, "negative-number")).collect()
    }

    fn chances(&mut self, expr: &Expr, world: &World) -> Vec<Number> {
        let values = self.values(expr, world).into_iter();
        values.filter(|value| self.check((Number::ZERO..=Number::ONE).contains(value), "chance-range")).collect()
    }

    /// The ways that a try at the chance can go.
    fn tosses(&mut self, chance: &Expr, world: &World) -> BTreeSet<bool> {
        self.chances(chance, world).iter().flat_map(|chance| [!chance.is_zero(), chance.is_one()]).collect()
    }

    fn arm<T>(&mut self, choice: &'a Match<T>, key: &Number) -> Option<&'a T> {
        let takers = choice.arms.iter().filter(|arm| arm.ranges.iter().any(|range| range.contains(key))).count();
        let arm = choice.arm_for(key);
        (self.check(takers < 2, "overlapping-patterns") && self.check(arm.is_some(), "uncovered-value"))
            .then(|| &arm.unwrap().body)
    }

    fn values(&mut self, expr: &Expr, world: &World) -> BTreeSet<Number> {
        let mut found = BTreeSet::new();
        match expr.kind() {
            ExprKind::Variable(variable) => found.extend([world.values[variable].clone()]),
            ExprKind::Unary(operator, only) => {
                found.extend(self.values(only, world).iter().map(|value| operator.apply(value)))
            }
            ExprKind::Binary(operator, left, right) => {
                for left in self.values(left, world) {
                    if operator.is_decided_by(&left) {
                        found.insert(left);
                        continue;
                    }
                    for right in self.values(right, world) {
                        found.extend(self.or_fail(operator.apply(&left, &right)));
                    }
                }
            }
            ExprKind::If { condition, then, otherwise } => {
                for holds in self.values(condition, world) {
                    found.extend(self.values(if holds.is_one() { then } else { otherwise }, world));
                }
            }
            // The generated ones have an `else`, and no overlap.
            ExprKind::Match(choice) => {
                for key in self.values(&choice.value, world) {
                    found.extend(self.values(&choice.arm_for(&key).unwrap().body, world));
                }
            }
            ExprKind::Clamp { value, least, most } => {
                let [values, leasts, mosts] = [value, least, most].map(|operand| self.values(operand, world));
                for (value, least) in pairs(&values, &leasts) {
                    mosts
                        .iter()
                        .for_each(|most| found.extend(self.or_fail(clamp(value.clone(), least.clone(), most.clone()))));
                }
            }
            ExprKind::Range { least, most } => {
                for (least, most) in pairs(&self.wholes(least, world), &self.wholes(most, world)) {
                    self.check(least <= most, "empty-range");
                    found.extend((*least..=*most).map(Number::from));
                }
            }
            ExprKind::Binomial { tries, chance } => {
                for (tries, chance) in pairs(&self.counts(tries, world), &self.chances(chance, world)) {
                    let (least, most) =
                        (if chance.is_one() { *tries } else { 0 }, if chance.is_zero() { 0 } else { *tries });
                    found.extend((least..=most).map(Number::from));
                }
            }
            ExprKind::RoundRandom(value) => {
                found.extend(
                    self.values(value, world).iter().flat_map(|value| [value.floor(), value.ceil()]).map(Number::from),
                );
            }
            ExprKind::Chance(chance) => found.extend(self.tosses(chance, world).into_iter().map(truth)),
            _ => found.extend(self.or_fail(
                self.model.eval(expr, &Env { values: Vec::new(), drop: world.drop.clone(), sets: Vec::new() }),
            )),
        }
        found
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
            Action::AddPart { .. } | Action::Try { .. } | Action::Distinct(_) | Action::EmptySet(_) => todo!("prover"),
            Action::Nothing => return here(),
            Action::Let { local, value } => {
                after.extend(
                    self.values(value, world).into_iter().map(|value| world.with(Variable::Local(*local), value)),
                );
            }
            Action::Drop { item, count, with } => {
                let item = ItemId::from_value(item.as_constant().unwrap());
                for count in self.counts(count, world) {
                    after.extend(if count == 0 { Some(world.clone()) } else { self.drop(item, with.as_ref(), world) });
                }
            }
            Action::Block(lines) => return self.block(lines, here()),
            Action::Roll { table, with, .. } => return self.roll(&self.model[*table].body, with.as_ref(), here()),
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
                for most in self.counts(most, world) {
                    let inside = World { room: [&world.room[..], &[most]].concat(), ..world.clone() };
                    let ends = self.block(body, [inside].into()).into_iter();
                    after.extend(ends.map(|end| World { room: end.room[..world.room.len()].to_vec(), ..end }));
                }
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

    fn drop(&mut self, item: ItemId, own: Option<&'a Lines>, world: &World) -> Option<World> {
        let blocks: Vec<_> = own.into_iter().chain(self.withs.iter().rev().copied()).collect();
        let holding = Worlds::from([World { drop: Some(DropView::new(item)), ..world.clone() }]);
        blocks.into_iter().fold(holding, |worlds, lines| self.block(lines, worlds)).first()?;
        let mut world = world.clone();
        for room in world.room.iter_mut().rev() {
            if *room == 0 {
                return Some(world);
            }
            *room -= 1;
        }
        self.truth.drops.insert(item);
        Some(world)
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
                let rows =
                    offer.iter().filter(|(_, odds)| odds.as_ref().map_or(!total.is_one(), |odds| !odds.is_zero()));
                let rows: Vec<_> = rows.map(|(index, _)| *index).collect();
                after.extend(rows.is_empty().then(|| (world.clone(), *taken)));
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
